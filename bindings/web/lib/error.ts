/** Where in a recipe's text an error lies. */
export interface Location {
  /** Counted from 1. */
  line: number;
  /** Counted from 1, in the UTF-16 units that a string is indexed by. */
  column: number;
  /** `text.slice(start, end)` is the part at fault. */
  start: number;
  end: number;
}

/** What is known of an error, beyond its message. */
export interface ErrorDetails {
  /** A wrong value, a name that is not known, something left out, or a size past its limit. */
  kind: "invalid" | "unknown" | "missing" | "limit";
  /** The dotted path of the recipe's key or the argument that is at fault. */
  key: string;
  /** The word that was probably meant. */
  suggestion: string | undefined;
  location: Location | undefined;
}

/** What bad input throws. The world that threw it is still sound. */
export class CuestaError extends Error implements ErrorDetails {
  override readonly name = "CuestaError";
  readonly kind: ErrorDetails["kind"];
  readonly key: string;
  readonly suggestion: string | undefined;
  readonly location: Location | undefined;

  constructor(message: string, details: ErrorDetails) {
    super(message);
    this.kind = details.kind;
    this.key = details.key;
    this.suggestion = details.suggestion;
    this.location = details.location;
  }
}
