//! The recipes and commands of the manual's page on painted maps.

use crate::Folder;
use std::fs;

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs");

/// The page's blocks of code in one language.
fn blocks(language: &str) -> Vec<String> {
    let page = fs::read_to_string(format!("{DOCS}/painted-maps.md")).unwrap();
    let fence = format!("```{language}");
    page.split(&fence).skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}

/// A folder with the page's recipes and pictures, and the arguments of each of its commands.
fn checkout() -> (Folder, Vec<String>) {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("docs/examples")).unwrap();
    for name in ["range", "continents", "mountains"] {
        let picture = fs::read(format!("{DOCS}/examples/{name}.png")).unwrap();
        folder.write(&format!("docs/examples/{name}.png"), picture);
    }
    for (name, recipe) in ["level.toml", "world.toml"].into_iter().zip(blocks("toml")) {
        folder.write(name, recipe);
    }
    let arguments = |command: &String| command.replacen("cuesta", "", 1).replace('\\', "");
    (folder, blocks("sh").iter().map(arguments).collect())
}

#[test]
fn the_level_has_its_range_and_a_level_town_where_they_were_sketched() {
    let (folder, commands) = checkout();
    folder.ok(&format!("{} --size 253", commands[0]));
    let heights = folder.heights("level");
    let at = |x: usize, z: usize| heights[[x / 16, z / 16]];
    assert!(at(2900, 600) > at(2900, 1800) + 150.0);
    assert_eq!(at(2700, 2580), at(2780, 2760));
    assert!(!folder.json("level/roads.json")["roads"][0]["bridges"][0].is_null());
}

#[test]
fn the_planet_has_land_and_sea_where_they_were_painted() {
    let (folder, commands) = checkout();
    // Solving a planet's rivers takes seconds, and has tests of its own. Without them there is no `flow` to read.
    let recipe = fs::read_to_string(folder.path("world.toml")).unwrap();
    folder.ok("check world.toml");
    folder.write("world.toml", recipe.replace("rivers = {}", "").replace("flow", "slope"));
    folder.ok(&format!("{} --size 37x19", commands[1]));
    let heights = folder.heights("world");
    // At 30° north, 10° west; and on the equator at 100° west.
    assert!(heights[[17, 6]] > 0.0 && heights[[8, 9]] < -3000.0);
    folder.ok(&commands[2].replace("--size 513", "--size 9"));
    assert!(folder.heights("river")[[4, 4]] > 0.0);
}
