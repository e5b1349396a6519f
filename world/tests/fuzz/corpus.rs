//! The valid recipes that cases start from.

use crate::advice;
use crate::tree::{Tree, number, split};
use cuesta::{Preset, Recipe};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::LazyLock;

const PAGES: &str = concat!(
    include_str!("../../../docs/recipes.md"),
    include_str!("../../../docs/biomes-and-plants.md"),
    include_str!("../../../docs/building.md"),
    include_str!("../../../docs/villages-and-roads.md"),
    include_str!("../../../docs/climate.md"),
    include_str!("../../../docs/planets-and-detail.md"),
    include_str!("../../../docs/plates-and-craters.md"),
    include_str!("../../../docs/rock.md"),
    include_str!("../../../docs/landforms.md")
);
const EVERY_KIND: &str = include_str!("../../../conformance/every-kind.toml");

/// Samples along a bounded map, and cells along a patch. Small ones make for many cases.
const MAP_SIDE: u32 = 33;
const PATCH_CELLS: u32 = 8;
/// Of the grid that a planet's climate is solved on.
const CLIMATE_ROWS: u32 = 8;
/// The fewest that plates allow.
const PLATE_CELLS: u32 = 16;
/// Metres between sites, and to each side of a road, which make each search a few hundred nodes.
const SITE_SPACING: f64 = 600.0;
const CORRIDOR: f64 = 80.0;
/// Over the least that endless rivers allow.
const SMALL_BASIN: f64 = 2.0;

pub(crate) const GROUND: &str = "version = 1
terrain = { height = 'a', range = [-100, 100], sea_level = -40 }
layers.a = { kind = 'perlin', wavelength = 200, octaves = 3, amplitude = 100 }
";

/// What the presets and the pages leave out.
const OTHERS: [&str; 9] = [
    "map.extent = 640
     agents = [{ kind = 'erode', keep_shapes = true, smooth_channels = true }]
     features = [
       { kind = 'river', path = [[50, 50], [200, 260], [420, 400]], width = 12 },
       { kind = 'lake', centre = [420, 400], radius = 60, level = 5, depth = 4 },
     ]",
    "planet.radius = 160000
     rivers = {}
     features = [
       { kind = 'river', path = [[0, 0], [30000, 9000]], width = 300 },
       { kind = 'lake', polygon = [[0, 5e4], [3e4, 5e4], [1e4, 8e4]], level = 5 },
     ]",
    "plants.oak = { distance = 3 }
     layers.near = { kind = 'distance', polygon = [[0, 0], [30, 5], [4, 20]] }
     features = [
       { kind = 'pad', centre = [4, 4], radius = 6, height = 12, falloff = 9, biome = 'rock', clear = false },
       { kind = 'road', path = [[-70, 0], [0, 9], [60, -70]], width = 4, max_grade = 0.1 },
       { kind = 'stamp', path = [[0, 0], [-70, -70]], width = 20, layer = 'near', mode = 'min' },
       { kind = 'hole', polygon = [[0, 0], [9, 3], [4, 14]] },
     ]",
    "rivers = { keep_land = true, lakes = 4, deltas = true, surf = 200, river_catchment = 5e4 }
     map = { rainfall = 'a', hardness = 0.3, beds = [[20, 0.1], [8, 0.9]], bed_base = 'a', bed_strength = 0.8, protect = 0.1 }",
    "map = { extent = 400, beds = [[20, 0.1], [8, 0.9]], bed_base = 'a', bed_strength = 0.8, protect = 0.1 }
     agents = [{ kind = 'erode', keep_shapes = true, keep_basins = true, bound_slopes = true, smooth_channels = true, infer_sea = false }, { kind = 'talus' }]",
    "map = { extent = [600, 400], rainfall = 1, hardness = 0.2, uplift = 1 }
     agents = [{ kind = 'stream_power' }, { kind = 'diffusion' }, { kind = 'fill' }]",
    "map.extent = 300
     agents = [{ kind = 'talus' }, { kind = 'droplets' }, { kind = 'smooth', radius = 20 }]
     climate.moisture = { kind = 'output', name = 'wear' }",
    "map = { spacing = 8, hardness = 0.2 }
     agents = [{ kind = 'talus', steps = 1 }, { kind = 'droplets', rounds = 1, steps = 2 }]
     climate.warmth = { kind = 'warp', source = { kind = 'output', name = 'wear' }, by = [3, 4] }",
    "plants.oak = { distance = 3, distances = 'a', widest = 6, clearance = 1, heights = [-90, 90] }
     plants.hut = { distance = 9, pattern = 'grid', wander = 4, above_water = [1, 200] }
     kinds.hut = { shape = 'rock', height = 3, colour = '#807060' }
     scatter.coarsest = 50
     scatter.exclude = [
       { centre = [4, 4], radius = 2 },
       { path = [[0, 0], [9, 3]], width = 1 },
       { polygon = [[0, 0], [-9, 3], [-4, -4]], margin = 1 },
     ]",
];

/// Each as written, and as a tree.
pub(crate) static CORPUS: LazyLock<Vec<(String, Tree)>> = LazyLock::new(|| {
    let presets = Preset::all().iter().map(Preset::text);
    let examples = PAGES.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next());
    let whole = presets.chain(examples).chain([EVERY_KIND]).map(String::from);
    let texts = whole.chain(OTHERS.map(|rest| format!("{GROUND}{rest}")));
    texts.map(|text| (text.clone(), small(&Recipe::from_toml("corpus", &text).unwrap()))).collect()
});

/// Every value in the corpus, by the last step of its path.
pub(crate) static VALUES: LazyLock<BTreeMap<String, Vec<&Value>>> = LazyLock::new(|| {
    let mut values = BTreeMap::<_, Vec<_>>::new();
    for (path, value) in CORPUS.iter().flat_map(|(_, tree)| tree.walk()) {
        values.entry(split(&path).1.into()).or_default().push(value);
    }
    values
});

pub(crate) fn small(recipe: &Recipe) -> Tree {
    let mut tree = Tree::of(recipe).with("lod.cells", PATCH_CELLS.into());
    tree.set("climate.rows", CLIMATE_ROWS.into());
    if tree.get("map.extent").is_some() {
        tree.set("region", serde_json::json!({ "size": MAP_SIDE }));
        tree.remove("map.spacing");
    }
    if tree.get("sites").is_some() && tree.get("rivers").is_some() {
        // Planning reads tens of square kilometres of rivers. The manual has sites on plain noise.
        tree.remove("sites");
        tree.remove("roads");
    } else if tree.get("roads").is_some() {
        tree.set("sites.spacing", number(SITE_SPACING));
        tree.set("roads.corridor", number(CORRIDOR));
        tree.set("roads.step", number(CORRIDOR / 2.0));
    }
    if tree.get("plates").is_some() {
        tree.set("plates.cells", PLATE_CELLS.into());
    }
    if tree.get("planet").is_some() && tree.get("rivers").is_some() {
        // A planet's drainage is solved whole, which is quick only if its radius is a few cells.
        tree.set("planet.radius", number(160_000.0));
        tree.set("rivers.cell_size", number(10_000.0));
    } else if let Some([least, _]) = advice::limits(&tree, "rivers.basin_size") {
        tree.set("rivers.basin_size", number(SMALL_BASIN * least));
    }
    tree
}
