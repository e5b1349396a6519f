/** A small world with plants and a feature of each kind. It is that of conformance/src/earthworks.rs. */
export const BUILT = `
  version = 2
  seed = 5
  terrain = { height = 'hills', range = [-40, 40] }
  lod = { spacing = 2, cells = 16 }
  plants.fir = { distance = 7, max_slope = 35 }
  layers.ridge = { kind = 'distance', path = [[-90, 0], [0, 30], [90, 10]], amplitude = -0.1 }
  layers.hills = { kind = 'add', inputs = ['ridge', { kind = 'perlin', wavelength = 90, octaves = 3, amplitude = 14 }] }
  features = [
    { kind = 'pad', centre = [12, 12], radius = 6, falloff = 8, biome = 'rock' },
    { kind = 'road', path = [[12, 12], [30, 4], [60, 40]], width = 4, max_grade = 0.08 },
    { kind = 'stamp', polygon = [[0, 24], [20, 26], [8, 40]], layer = 2.5, falloff = 5 },
    { kind = 'hole', centre = [24, 22], radius = 4 },
  ]
`;

/** Ground that rises by a tenth to the east, out of a sea whose shore is at x = 10. */
export const RAMP = `
  version = 2
  terrain = { height = 'ramp', range = [-100, 100], sea_level = 1 }
  layers.ramp = { kind = 'x', amplitude = 0.1 }
`;

/** Its ground is an input. */
export const SURVEY = `
  version = 2
  terrain = { height = 'survey', range = [0, 100] }
  layers.survey.kind = 'input'
`;
