use crate::{heights, recipe, world};
use cuesta::heightfield::Region;
use cuesta::{ErrorKind, Recipe};

/// Layers `a`, `l1`, `l2` and so on, each `link` with `NEXT` as the next, ending in a noise.
fn chain(len: usize, link: &str) -> String {
    let name = |index| if index == 0 { "a".into() } else { format!("l{index}") };
    let layer = |index| match index + 1 {
        next if next < len => link.replace("NEXT", &format!("'{}'", name(next))),
        _ => "kind = 'perlin', wavelength = 50".into(),
    };
    (0..len).map(|index| format!("layers.{} = {{ {} }}\n", name(index), layer(index))).collect()
}

#[track_caller]
fn assert_limit(layers: &str, allowed: &str) {
    let error = recipe(layers).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.allowed().contains(allowed), "{error}");
}

#[test]
fn the_deepest_recipes_run_on_an_ordinary_thread() {
    let links = [
        "kind = 'fractal', source = NEXT, fractal = 'ridged', rotate = true, amplitude = 2, offset = 1".into(),
        "kind = 'warp', source = NEXT, by = [1, 1]".into(),
        "kind = 'select', low = 0, high = NEXT, control = 0, falloff = 1".into(),
        format!("kind = 'add', inputs = [NEXT{}]", ", 1".repeat(31)),
    ];
    let run = move || {
        for link in &links {
            let (world, region) =
                (world(&chain(32, link)), Region::new([0, 0], [200, 70], 1.0).unwrap());
            assert_eq!(heights(&world, region)[[199, 69]], world.height_at([199.0, 69.0]));
            assert_limit(&chain(33, link), "at most 32 layers within each other");
        }
    };
    // The default for a thread that Rust starts.
    std::thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn a_short_recipe_cannot_ask_for_endless_work() {
    assert_limit(&chain(30, "kind = 'add', inputs = [NEXT, NEXT]"), "at most 10000 in a layer");
    assert_limit(&chain(30, "kind = 'warp', source = 0, by = NEXT"), "at most 10000 in a layer");
    assert_limit(
        &chain(4, "kind = 'fractal', source = NEXT, octaves = 32"),
        "at most 10000 in a layer",
    );
    let heavy = chain(3, "kind = 'fractal', source = NEXT, octaves = 32");
    let users =
        (0..200).map(|index| format!("layers.u{index} = {{ kind = 'abs', source = 'a' }}\n"));
    assert_limit(&(heavy + &users.collect::<String>()), "200000 in all");
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let a = "layers.a = { kind = 'abs', source = 1 }\n";
    assert_limit(&chain(1025, "kind = 'abs', source = 1"), "at most 1024");
    assert_limit(&format!("{a}#{}", "x".repeat(Recipe::MAX_BYTES)), "1048576 bytes");
    assert_limit(&format!("{a}region.size = 4000000000"), "32769 x 32769");
    assert_limit(&format!("{a}region.origin = [0, 9223372036854775807]"), "within 1e12 m");
    assert_limit("layers.a = { kind = 'multiply', inputs = [1e15, 1e15, 1e15] }", "within 1e30");
}

#[test]
fn deep_nesting_in_the_text_is_refused_without_overflowing_the_stack() {
    let dotted = vec!["source"; 70].join(".");
    for layers in [
        format!("layers.a = {}", "[".repeat(100_000)),
        format!("layers.a = {}1{}", "{ kind = 'abs', source = ".repeat(70), " }".repeat(70)),
        format!("layers.a = {}1{}", format!("{{ {dotted} = ").repeat(70), " }".repeat(70)),
        format!("[layers{}]", ".a".repeat(100_000)),
    ] {
        assert!(recipe(&layers).unwrap_err().location().is_some());
    }
}
