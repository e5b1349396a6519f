//! The limits that the reference states: a recipe at one is baked, and one just past it is refused.

use crate::corpus::GROUND;
use crate::patience;
use crate::tally::Tally;
use cuesta::{Recipe, Seed};

/// In `layers`, which `climate.warmth` then shows.
fn layer(keys: &str) -> String {
    format!("climate.warmth = 'b'\nlayers.b = {{ {keys} }}")
}

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(item)).join(", ")
}

fn biomes(rows: usize, kinds: usize, rules: usize, shades: usize) -> String {
    let rows = list(rows, |row| {
        format!("{{ biome = 'b{}', height = {} }}", row % kinds, row as f32 / 4.0)
    });
    let rules = list(rules, |rule| format!("{{ biome = 'b0', above.slope = {rule} }}"));
    let colours =
        list(kinds, |kind| format!("b{kind} = [{}]", list(shades, |_| "'#808080'".into())));
    format!("biomes = {{ rows = [{rows}], rules = [{rules}], colours = {{ {colours} }} }}")
}

struct Limits(Tally);

impl Limits {
    /// `at` and `past` are added to a small recipe.
    #[track_caller]
    fn edge(&mut self, key: &str, at: &str, past: &str) {
        let [at, past] = [at, past].map(|rest| format!("{GROUND}lod.range = 64\n{rest}"));
        Recipe::from_toml(key, &at).unwrap();
        self.0.run(key, &at, Seed::new(0));
        let Err(error) = Recipe::from_toml(key, &past) else {
            panic!("{key} is let past its limit")
        };
        assert!(error.name().starts_with(key), "{key}: {error}");
    }

    /// Each pair is a value at a limit and one past it, for the `#` in `text`.
    #[track_caller]
    fn number(&mut self, key: &str, text: &str, pairs: &[[f64; 2]]) {
        for pair in pairs {
            let [at, past] = pair.map(|value| text.replace('#', &format!("{value:?}")));
            self.edge(key, &at, &past);
        }
    }

    #[track_caller]
    fn count(&mut self, key: &str, most: usize, text: impl Fn(usize) -> String) {
        self.edge(key, &text(most), &text(most + 1));
    }

    #[track_caller]
    fn range(&mut self, key: &str, text: &str, least: f64, most: f64) {
        let nudge = |limit: f64| if limit == 0.0 { 1e-30 } else { limit.abs() * 1e-5 };
        self.number(key, text, &[[least, least - nudge(least)], [most, most + nudge(most)]]);
    }
}

fn check(name: &'static str, try_limits: impl FnOnce(&mut Limits)) {
    let mut limits = Limits(Tally::new(name, patience()));
    try_limits(&mut limits);
    assert_eq!(limits.0.finish(), 1.0);
}

#[test]
fn the_keys_of_layers() {
    let (noise, shaped) = ("wavelength = 8, octaves = 2", "source = 'a'");
    check("layers", |limits| {
        for (kind, rest, key, least, most) in [
            ("perlin", "octaves = 32", "wavelength", 1e-6, 1e15),
            ("perlin", noise, "speed", -1e3, 1e3),
            ("perlin", "wavelength = 8", "period", 8.0, 8.0 * 65_536.0),
            ("perlin", noise, "persistence", 0.0, 2.0),
            ("perlin", noise, "lacunarity", 1.0, 16.0),
            ("perlin", "wavelength = 8, fractal = 'ridged'", "gain", 0.0, 16.0),
            ("perlin", noise, "amplitude", -1e15, 1e15),
            ("perlin", noise, "offset", -1e15, 1e15),
            ("worley", noise, "jitter", 0.0, 1.0),
            ("smooth_voronoi", noise, "smoothness", 0.02, 1.0),
            ("sine", noise, "direction", -360.0, 360.0),
            ("sine", noise, "phase", -360.0, 360.0),
            ("constant", "offset = 0", "value", -1e15, 1e15),
            ("power", "source = 1.5", "exponent", 0.01, 64.0),
            ("gullies", shaped, "spacing", 0.1, 1e5),
            ("gullies", shaped, "strength", 0.0, 4.0),
            ("gullies", shaped, "branching", 0.0, 2.0),
            ("gullies", shaped, "min_slope", 0.1, 45.0),
            ("outcrops", shaped, "size", 0.01, 100.0),
            ("outcrops", shaped, "strength", 0.0, 2.0),
            ("outcrops", shaped, "exposure", 0.0, 1.0),
            ("outcrops", shaped, "roughness", 0.0, 2.0),
            ("outcrops", shaped, "ledges", 0.0, 2.5),
            ("outcrops", shaped, "dip", 0.0, 45.0),
            ("outcrops", shaped, "talus_angle", 10.0, 60.0),
            ("craters", "smallest = 0.1", "largest", 0.1, 1e7),
            ("craters", "largest = 50", "smallest", 0.1, 50.0),
            ("craters", "largest = 50", "density", 0.0, 0.15),
            ("craters", "largest = 50", "transition", 1.0, 1e9),
            ("craters", "largest = 50", "wear", 0.0, 1.0),
            ("craters", "largest = 50", "fresh", 0.0, 0.1),
            ("terrace", "source = 'a', step = 3", "riser", 0.001, 1.0),
        ] {
            let text = layer(&format!("kind = '{kind}', {rest}, {key} = #"));
            limits.range(&format!("layers.b.{key}"), &text, least, most);
        }
        let keys = |count| list(count, |index| format!("[{index}, {}]", index % 3));
        limits.count("layers.b.octaves", 32, |count| {
            layer(&format!(
                "kind = 'simplex', wavelength = 1e-6, lacunarity = 16, octaves = {count}"
            ))
        });
        limits.count("layers.b.inputs", 32, |count| {
            layer(&format!("kind = 'add', inputs = [{}]", list(count, |_| "'a'".into())))
        });
        limits.count("layers.b.keys", 256, |count| {
            layer(&format!("kind = 'curve', {shaped}, keys = [{}]", keys(count)))
        });
        limits.count("layers.b.curves", 32, |count| {
            let curves = list(count, |at| format!("{{ at = {at}, keys = [{}] }}", keys(256)));
            layer(&format!("kind = 'response', {shaped}, control = 'a', curves = [{curves}]"))
        });
    });
}

#[test]
fn the_size_of_a_recipe() {
    let constant = |name: &str| format!("layers.'{name}' = {{ kind = 'constant', value = 1 }}\n");
    // It has 1 + 32 x (1 + 32 x 9) = 9,249 nodes.
    let heavy = "layers.c = { kind = 'perlin', wavelength = 9, octaves = 8 }
        layers.d = { kind = 'fractal', source = { kind = 'fractal', source = 'c', octaves = 32 }, octaves = 32 }\n";
    check("sizes", |limits| {
        limits.count("layers", 64, |letters| constant(&"é".repeat(letters)));
        limits.count("layers", 1023, |count| {
            (0..count).map(|index| constant(&format!("l{index}"))).collect()
        });
        // One for the sum, 9,249, 23 x 32, and 14.
        limits.count("layers.e", 13, |octaves| {
            let noise =
                |octaves| format!("{{ kind = 'value', wavelength = 9, octaves = {octaves} }}");
            let (most, last) = (list(23, |_| noise(31)), noise(octaves));
            format!("{heavy}layers.e = {{ kind = 'add', inputs = ['d', {most}, {last}] }}")
        });
        let product = layer("kind = 'multiply', inputs = [1e15, 1e14, #]");
        limits.number("layers.b", &product, &[[9.999, 10.001], [-9.999, -10.001]]);
        let room = Recipe::MAX_BYTES - GROUND.len() - "lod.range = 64\n".len();
        limits.count("text", room, |bytes| "#".repeat(bytes));
    });
}

#[test]
fn regions_maps_and_planets() {
    check("regions", |limits| {
        let plates = |keys| {
            format!("planet.radius = 9e3\nplates = {{ {keys} }}\n{}", layer("kind = 'plates'"))
        };
        limits.range("plates.land", &plates("cells = 16, land = #"), 0.0, 1.0);
        limits.number(
            "plates.count",
            &plates("cells = 16, count = #"),
            &[[1.0, 0.0], [100.0, 101.0]],
        );
        limits.number("plates.cells", &plates("cells = #"), &[[16.0, 15.0], [192.0, 193.0]]);
        limits.range("time", "time = #", -1e12, 1e12);
        limits.range("region.spacing", "region = { size = 9, spacing = # }", 1e-6, 1e9);
        limits.number("region.size", "region.size = #", &[[32_769.0, 32_770.0], [1.0, 0.0]]);
        let far = "region = { size = 1, spacing = 1, origin = [0, #] }";
        limits.number("region.origin", far, &[[1e12, 1e12 + 1.0], [-1e12, -1e12 - 1.0]]);
        limits.number("region.origin", &far.replace("ng = 1", "ng = 1e-6"), &[[1e15, 1e15 + 1.0]]);
        limits.number("lod.cells", "lod.cells = #", &[[2.0, 0.0], [256.0, 258.0]]);
        limits.range("lod.spacing", "lod.spacing = #", 1e-3, 1e6);
        limits.range("lod.roughness", "lod.roughness = #", 0.0, 1e3);
        limits.range("map.extent", "map.extent = #", 0.01, 1e8);
        limits.number("planet.radius", "planet.radius = #", &[[1e9, 1.00001e9]]);
        limits.number("terrain.range", "planet.radius = #", &[[100.001, 100.0]]);
    });
}

#[test]
fn biomes_and_plants() {
    check("cover", |limits| {
        limits.count("biomes.rows", 256, |rows| biomes(rows, 2, 0, 1));
        limits.count("biomes.colours", 64, |kinds| biomes(256, kinds, 0, 1));
        limits.count("biomes.rules", 64, |rules| biomes(2, 2, rules, 1));
        limits.count("biomes.colours.b0", 16, |shades| biomes(2, 2, 0, shades));
        limits.range("lakes.size", "lakes.size = #", 0.1, 0.5);
        limits.range("lakes.relief", "lakes.relief = #", 0.0, 4.0);
        limits.count("plants", 64, |count| {
            format!("plants = {{ {} }}", list(count, |index| format!("p{index}.distance = 9")))
        });
        limits.count("plants.p.classes", 64, |count| {
            let classes = list(count, |index| format!("{{ kind = 'k{index}' }}"));
            format!("plants.p = {{ distance = 9, classes = [{classes}] }}")
        });
        for (rest, key, least, most) in [
            ("distances = 'a'", "widest", 2.0, 32.0),
            ("pattern = 'grid'", "wander", 0.0, 32.0),
            ("pattern = 'grid'", "jitter", 0.0, 1.0),
            ("density = 1", "clearance", 0.0, 2.0),
            ("density = 1", "weight", 0.0, 1.0),
            ("density = 1", "lean", 0.0, 1.0),
        ] {
            let text = format!("plants.p = {{ distance = 2, {rest}, {key} = # }}");
            limits.range(&format!("plants.p.{key}"), &text, least, most);
        }
        limits.range("plants.p.distance", "plants.p.distance = #", 0.001, 1e6);
        limits.count("scatter.exclude", 1024, |count| {
            let areas = list(count, |x| format!("{{ centre = [{x}, 0], radius = 1 }}"));
            format!("plants.p.distance = 9\nscatter.exclude = [{areas}]")
        });
        limits.count("scatter.exclude.0.polygon", 4096, |count| {
            let corners = list(count, |x| format!("[{x}, {}]", x % 2 * 9));
            format!("plants.p.distance = 9\nscatter.exclude = [{{ polygon = [{corners}] }}]")
        });
    });
}

#[test]
fn climates() {
    const PLANET: &str = "planet.radius = 2000\nclimate.circulation = true";
    check("climates", |limits| {
        for (key, least, most) in [("tilt", 0.0, 90.0), ("lapse_rate", -1e3, 1e3)] {
            let text = format!("{PLANET}\nclimate.rows = 8\nclimate.{key} = #");
            limits.range(&format!("climate.{key}"), &text, least, most);
        }
        let rows = format!("{PLANET}\nclimate.rows = #");
        limits.number("climate.rows", &rows, &[[8.0, 7.0], [224.0, 225.0]]);
        for (key, least, most) in
            [("direction", -360.0, 360.0), ("reach", 1.0, 1e8), ("barrier", 0.01, 1e6)]
        {
            let key = format!("climate.wind.{key}");
            limits.range(&key, &format!("{key} = #\nbiomes.rows = 'koppen'"), least, most);
        }
    });
}

#[test]
fn agents_and_mesas() {
    const MAP: &str = "map = { extent = 64, spacing = 4 }";
    let agent =
        |kind: &str, key: &str| format!("{MAP}\nagents = [{{ kind = '{kind}', {key} = # }}]");
    check("landforms", |limits| {
        for (key, most) in [("strength", 4.0), ("rounding", 1.0), ("deposition", 4.0)] {
            limits.range(&format!("agents.0.{key}"), &agent("erode", key), 0.0, most);
        }
        limits.number("agents.0.radius", &agent("landscape", "radius"), &[[256.0, 256.1]]);
        limits.number("agents.0.radius", &agent("smooth", "radius"), &[[1024.0, 1028.0]]);
        limits.number("agents.0.brush", &agent("droplets", "brush"), &[[1024.0, 1028.0]]);
        limits.count("agents", 16, |count| {
            format!("{MAP}\nagents = [{}]", list(count, |_| "{ kind = 'erode' }".into()))
        });
        for (key, most) in [("rainfall", 1e6), ("hardness", 1.0), ("uplift", 1e3), ("protect", 1.0)]
        {
            let agents = "agents = [{ kind = 'stream_power', uplift = 1 }, { kind = 'erode' }]";
            let text = format!("map = {{ extent = 64, spacing = 4, {key} = # }}\n{agents}");
            limits.range(&format!("map.{key}"), &text, 0.0, most);
        }
        let height = "climate.warmth.kind = 'mesas'";
        limits.range("mesas.size", &format!("{height}\nmesas.size = #"), 0.25, 2.0);
        limits.count("mesas.beds", 32, |count| {
            let beds = list(count, |index| format!("[9, {}]", 30 + index % 2 * 50));
            format!("{height}\nmesas.beds = [{beds}]")
        });
    });
}
