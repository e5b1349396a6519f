use cuesta::{ErrorKind, Recipe};

const REFERENCE: &str = concat!(
    include_str!("../../../docs/recipes.md"),
    include_str!("../../../docs/biomes-and-plants.md"),
    include_str!("../../../docs/building.md"),
    include_str!("../../../docs/villages-and-roads.md"),
    include_str!("../../../docs/climate.md"),
    include_str!("../../../docs/planets-and-detail.md"),
    include_str!("../../../docs/landforms.md")
);

#[test]
fn every_example_in_the_reference_is_a_valid_recipe() {
    // The line may end either way, as a checkout on Windows has it.
    let examples: Vec<_> =
        REFERENCE.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() >= 2);
    for example in examples {
        Recipe::from_toml("recipes.md", example).unwrap();
    }
}

/// The names that an error about an unknown name offers.
fn offered(layers: &str) -> Vec<String> {
    let error = crate::recipe(layers).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unknown, "{error}");
    error.allowed().trim_start_matches("one of ").split(", ").map(String::from).collect()
}

#[test]
fn the_reference_names_every_kind_and_key() {
    let kinds = offered("layers.a.kind = '?'");
    let keys =
        kinds.iter().flat_map(|kind| offered(&format!("layers.a = {{ kind = '{kind}', x = 0 }}")));
    let agents = offered("agents = [{ kind = '?' }]");
    let keys = keys
        .chain(
            agents
                .iter()
                .flat_map(|kind| offered(&format!("agents = [{{ kind = '{kind}', x = 0 }}]"))),
        )
        .chain(agents.clone());
    let tables = [
        "x = 0",
        "region.x = 0",
        "climate.x = 0",
        "climate.wind.x = 0",
        "biomes.x = 0",
        "biomes.blend.x = 0",
        "lakes.x = 0",
        "scatter.x = 0",
        "map.x = 0",
        "rivers.x = 0",
        "mesas.x = 0",
        "sites.x = 0",
        "sites.kinds.a.x = 0",
        "roads.x = 0",
        "layers.a = { kind = 'output', name = '?' }",
        "plates.x = 0",
        "features = [{ kind = '?' }]",
        "features = [{ kind = 'pad', x = 0 }]",
        "features = [{ kind = 'road', x = 0 }]",
        "features = [{ kind = 'stamp', x = 0 }]",
        "layers.a = { kind = 'plates', output = '?' }",
        "layers.a = { kind = 'craters', output = '?' }",
        "planet.x = 0",
        "lod.x = 0",
        "plants.a.x = 0",
        "plants.a = { pattern = 'grid', x = 0 }",
        "kinds.a.x = 0",
        "layers.a = { kind = 'output', name = 'slope', x = 0 }",
        "kinds.a.shape = '?'",
    ];
    for name in keys.chain(kinds.clone()).chain(tables.into_iter().flat_map(offered)) {
        assert!(REFERENCE.contains(&format!("`{name}`")), "`{name}` is not in the reference");
    }
}

/// The same pages are in the crate's rustdoc, where a path into the repository leads nowhere.
#[test]
fn every_link_in_the_reference_has_another_target_for_rustdoc() {
    assert!(REFERENCE.split("](").skip(1).all(|target| target.starts_with('#')));
    let definitions = REFERENCE.lines().filter_map(|line| line.split_once("]: "));
    let labels: Vec<_> =
        definitions.map(|(label, _)| label).filter(|l| l.starts_with('[')).collect();
    assert!(labels.len() > 10);
    for label in labels {
        assert!(
            include_str!("../../src/reference.rs").contains(&format!("/// {label}]: ")),
            "{label}]"
        );
    }
}
