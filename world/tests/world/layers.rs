use crate::{patch, recipe, text, world};
use approx::assert_abs_diff_eq;
use cuesta::noise::*;
use cuesta::{Draft, Preset, Recipe, World};

/// The seed of a noise layer: from the world's, the layer's path and the layer's own `seed`.
fn seed(path: &str) -> Seed {
    Seed::new(9).named(path).indexed(0)
}

#[track_caller]
fn assert_is(layer: &str, expected: impl NoiseFn<2>) {
    let world = world(&format!("time = 3\nlayers.a = {{ {layer} }}"));
    for point in [[0.0, 0.0], [12.5, -80.0], [-3e6, 41.0], [7.0, 7.0]] {
        assert_eq!(world.height_at(point), expected.sample(point), "{layer}");
    }
}

#[test]
fn noise_layers_are_the_library_s_noises() -> Result<(), Error> {
    let a = seed("layers.a");
    assert_is("kind = 'perlin', wavelength = 50", Perlin::new(a, 50.0)?);
    assert_is("kind = 'simplex', wavelength = 50, octaves = 3", Simplex::new(a, 50.0)?.fbm(3)?);
    assert_is(
        "kind = 'value', wavelength = 5, amplitude = 2, offset = 1",
        Value::new(a, 5.0)?.scale(2.0).offset(1.0),
    );
    assert_is(
        "kind = 'perlin', wavelength = 50, seed = 4",
        Perlin::new(Seed::new(9).named("layers.a").indexed(4), 50.0)?,
    );
    assert_is(
        "kind = 'perlin', wavelength = 50, fractal = 'ridged', octaves = 4, persistence = 0.6, lacunarity = 3, gain = 1, rotate = true",
        (FractalParams::default().fractal(FractalKind::Ridged).octaves(4).persistence(0.6))
            .lacunarity(3.0)
            .gain(1.0)
            .rotate(true)
            .build(Perlin::new(a, 50.0)?)?,
    );
    assert_is(
        "kind = 'worley', wavelength = 9, feature = 'f2_minus_f1', metric = 'manhattan', jitter = 0.5",
        WorleyParams::default()
            .feature(Feature::F2MinusF1)
            .metric(Metric::Manhattan)
            .jitter(0.5)
            .build(a, 9.0)?,
    );
    assert_is(
        "kind = 'smooth_voronoi', wavelength = 9, smoothness = 0.3",
        SmoothVoronoiParams::default().smoothness(0.3).build(a, 9.0)?,
    );
    assert_is(
        "kind = 'perlin', wavelength = 50, speed = 2",
        Perlin::<3>::new(a, 50.0)?.at_time(6.0),
    );
    assert_is(
        "kind = 'simplex', wavelength = 50, speed = -1",
        Simplex::<3>::new(a, 50.0)?.at_time(-3.0),
    );
    assert_is(
        "kind = 'value', wavelength = 5, period = [20, 30]",
        Value::new(a, 5.0)?.periodic([20.0, 30.0])?,
    );
    assert_is(
        "kind = 'simplex', wavelength = 5, period = 20",
        Torus::new(Simplex::new(a, 5.0)?, [20.0, 20.0])?,
    );
    Ok(())
}

#[test]
fn arithmetic_layers_give_the_values_worked_by_hand() {
    for (layer, value) in [
        ("kind = 'constant', value = 4", 4.0),
        ("kind = 'add', inputs = [1, 2, 4.5]", 7.5),
        ("kind = 'multiply', inputs = [3, { kind = 'add', inputs = [2] }]", 6.0),
        ("kind = 'min', inputs = [3, -2, 5]", -2.0),
        ("kind = 'max', inputs = [3, -2, 5]", 5.0),
        ("kind = 'mix', low = 10, high = 20, weight = 0.25", 12.5),
        ("kind = 'select', low = 10, high = 20, control = 1, threshold = 2", 10.0),
        ("kind = 'select', low = 10, high = 20, control = 0, falloff = 1", 15.0),
        ("kind = 'abs', source = -3", 3.0),
        ("kind = 'clamp', source = -3, min = -1", -1.0),
        ("kind = 'clamp', source = 3, max = 2", 2.0),
        ("kind = 'power', source = -4, exponent = 2", -16.0),
        ("kind = 'terrace', source = 22, step = 10, riser = 0.2", 20.0),
        (
            "kind = 'curve', source = 1, keys = [[0, 0], [4, 8], [5, 0]], interpolation = 'linear'",
            2.0,
        ),
        ("kind = 'fractal', source = -2, fractal = 'billow'", 2.0),
    ] {
        assert_is(layer, constant(value));
    }
}

#[test]
fn domain_layers_move_their_source() -> Result<(), Error> {
    let inner = "source = { kind = 'perlin', wavelength = 50 }";
    let source = Perlin::new(seed("layers.a.source"), 50.0)?;
    assert_is(&format!("kind = 'warp', {inner}, by = [3, -4]"), source.translate([-3.0, 4.0])?);
    assert_is(
        &format!("kind = 'transform', {inner}, stretch = [2, 3], translate = [5, 6]"),
        source.stretch([2.0, 3.0])?.translate([5.0, 6.0])?,
    );
    Ok(())
}

#[test]
fn one_warp_field_is_drawn_afresh_for_each_axis() -> Result<(), Error> {
    // Moving by the same amount along both axes would leave x - z as it was.
    let layers = "layers.f = { kind = 'perlin', wavelength = 50, amplitude = 30 }
        layers.a = { kind = 'warp', source = { kind = 'input', name = 'skew' }, by = BY }";
    let at_origin = |by| {
        let recipe = recipe(&layers.replace("BY", by))?;
        Ok::<_, Error>(
            World::builder(&recipe)
                .noise("skew", from_fn(|[x, z]| (x - z) as f32))
                .build()?
                .height_at([0.0, 0.0]),
        )
    };
    assert_eq!(at_origin("['f', 'f']")?, 0.0);
    assert!(at_origin("'f'")?.abs() > 0.1);
    Ok(())
}

#[test]
fn sine_waves_take_degrees_and_travel_with_time() -> Result<(), Error> {
    let recipe = recipe(
        "layers.a = { kind = 'sine', wavelength = 40, direction = 90, phase = 90, speed = 2 }",
    )?;
    for (time, z, expected) in [(0.0, 0.0, 1.0), (0.0, 20.0, -1.0), (5.0, 10.0, 1.0)] {
        assert_abs_diff_eq!(
            World::builder(&recipe).time(time).build()?.height_at([123.0, z]),
            expected,
            epsilon = 1e-6
        );
    }
    assert_eq!(World::builder(&recipe).time(f64::NAN).build().unwrap_err().name(), "time");
    Ok(())
}

#[test]
fn a_moving_layer_still_tiles() {
    let world = world(
        "time = 7\nlayers.a = { kind = 'worley', wavelength = 10, octaves = 3, period = 50, speed = 1 }",
    );
    assert_eq!(world.height_at([3.0, 4.0]), world.height_at([53.0, -46.0]));
    assert_ne!(world.height_at([3.0, 4.0]), world.height_at([28.0, 4.0]));
}

#[test]
fn adding_a_layer_leaves_the_others_as_they_were() {
    let (a, other) = (
        "layers.a = { kind = 'perlin', wavelength = 50 }\n",
        "layers.0 = { kind = 'perlin', wavelength = 50 }\n",
    );
    let larger = world(&format!("{other}{a}"));
    assert_eq!(patch(&larger), patch(&world(a)));
    assert_ne!(
        larger.layer("0").unwrap().sample([1.0, 2.0]),
        larger.layer("a").unwrap().sample([1.0, 2.0])
    );
    assert!(larger.layer("b").is_none());
}

#[test]
fn ordinary_untidiness_changes_nothing() -> Result<(), Error> {
    let clean = text(
        "[layers.a]\nkind = \"smooth_voronoi\"\nwavelength = 50.0\noctaves = 2\nfractal = \"ridged\"\n",
    );
    let expected = patch(&World::new(&Recipe::from_toml("clean", &clean)?)?);
    for untidy in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace("50.0", "50").replace("= 2", "= 2.0"),
        clean.replace("50.0", "+5_0e0").replace("seed = 9", "seed = 0x09"),
        clean.replace("smooth_voronoi", "SMOOTH_VORONOI").replace("ridged", "Ridged"),
        clean.replace("smooth_voronoi", "SmoothVoronoi"),
        clean.replace("smooth_voronoi", "smooth-voronoi").replace(' ', "\t"),
    ] {
        assert_eq!(
            patch(&World::new(&Recipe::from_toml("untidy", &untidy)?)?),
            expected,
            "{untidy:?}"
        );
    }
    Ok(())
}

#[test]
fn overrides_equal_edits() -> Result<(), Error> {
    let mut draft =
        Draft::from_toml("test", &text("layers.a = { kind = 'add', inputs = [1, 2] }"))?;
    for (path, value) in
        [("layers.a.inputs.1", "b"), ("layers.b.kind", "perlin"), ("layers.b.wavelength", " 50 ")]
    {
        draft = draft.set(path, value)?;
    }
    let edited = world(
        "layers.a = { kind = 'add', inputs = [1, 'b'] }\nlayers.b = { kind = 'perlin', wavelength = 50 }",
    );
    assert_eq!(patch(&World::new(&draft.clone().build()?)?), patch(&edited));
    assert_eq!(draft.set("seed", "18446744073709551615")?.build()?.seed(), Seed::new(u64::MAX));
    Ok(())
}

#[test]
fn a_serialised_recipe_reads_back_as_the_same_world() -> Result<(), Error> {
    let presets = Preset::all().iter().map(|preset| crate::draft(preset.name()).build());
    for recipe in presets
        .chain([Recipe::from_toml("all", include_str!("../../../conformance/every-kind.toml"))])
    {
        let recipe = recipe?;
        let json = serde_json::to_string(&recipe).unwrap();
        let again: Recipe = serde_json::from_str(&json).unwrap();
        assert_eq!(serde_json::to_string(&again).unwrap(), json);
        let build = |recipe: &Recipe| {
            let builder = recipe
                .inputs()
                .into_iter()
                .fold(World::builder(recipe), |builder, name| builder.noise(name, constant(1.0)));
            builder.build().map(|world| patch(&world))
        };
        assert_eq!(build(&again)?, build(&recipe)?);
        let default =
            if json.contains("octaves") { r#""lacunarity":2.0"# } else { r#""lapse_rate":6.5"# };
        assert!(json.contains(default), "defaults are written out");
    }
    Ok(())
}
