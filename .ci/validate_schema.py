"""Holds the JSON Schema for recipes to the reader's verdicts, from the file named."""

import json
import math
import re
import struct
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jsonschema import Draft7Validator

# A limit of each of these follows another key, so the schema lacks it.
MOVING_LIMITS = {
    "alcove_depth",
    "cap",
    "clearance",
    "period",
    "smallest",
    "wander",
    "widest",
}
# Fewer recipes than this for any sort of change would mean that their source is broken.
LEAST = 10

SCHEMA = json.loads(Path("cli/recipe.schema.json").read_text())
VALIDATOR = Draft7Validator(SCHEMA)


def single(number: float) -> Any:
    """Rounds as the reader does for most keys, before it compares with a limit."""
    return (
        struct.unpack("f", struct.pack("f", number))[0]
        if abs(number) < 3e38
        else math.inf
    )


def fault(text: str) -> str | None:
    """The schema's first objection to a recipe."""
    for error in VALIDATOR.iter_errors(tomllib.loads(text.removeprefix("\ufeff"))):
        is_limit = error.validator in ("minimum", "maximum") and isinstance(
            error.instance, float
        )
        if not (is_limit and single(error.instance) == single(error.validator_value)):
            return f"{error.json_path}: {error.message:.200}"
    return None


def written() -> Iterator[dict[str, Any]]:
    """Every recipe in the repository, on its own or in the manual."""
    folders = [
        "world/presets",
        "world/tests/stored",
        "conformance",
        "docs",
        "bindings/c/tests",
    ]
    files = [file for folder in folders for file in Path(folder).rglob("*.toml")]
    texts = [(file, file.read_text()) for file in files]
    for page in [Path("README.md"), *Path("docs").glob("*.md")]:
        examples = re.findall(r"```toml\n(.*?)```", page.read_text(), re.DOTALL)
        texts += [(page, example) for example in examples]
    for file, text in texts:
        if re.search(r"^version = \d+\b", text, re.MULTILINE):
            yield {"change": "written", "path": str(file), "text": text, "error": None}


def main() -> None:
    Draft7Validator.check_schema(SCHEMA)
    counts: Counter[str] = Counter()
    wrong = []
    for verdict in [*written(), *json.loads(Path(sys.argv[1]).read_text())]:
        change, path, error = verdict["change"], verdict["path"], verdict["error"]
        if error is None:
            counts[f"accepted, {change}"] += 1
            if objection := fault(verdict["text"]):
                wrong.append(f"{change} {path}: only the schema says {objection}")
        elif change in ("key", "type", "word", "range"):
            if fault(verdict["text"]):
                counts[f"refused, {change}"] += 1
            elif change != "range" or path.split(".")[-1] not in MOVING_LIMITS:
                wrong.append(f"{change} {path}: only the reader says {error}")
    print(*(f"{count} {what}" for what, count in sorted(counts.items())), sep="\n")
    expected = [
        f"accepted, {change}" for change in ("written", "fuzzed", "spelling", "limit")
    ]
    expected += [f"refused, {change}" for change in ("key", "type", "word", "range")]
    wrong += [f"too few {what}" for what in expected if counts[what] < LEAST]
    if wrong:
        sys.exit("\n".join(wrong))


if __name__ == "__main__":
    main()
