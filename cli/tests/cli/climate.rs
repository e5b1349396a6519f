//! The climate that the real Earth's heights give.

use cuesta::biome::Koppen;
use cuesta::heightfield::{Context, Grid};
use cuesta::{Maps, Recipe, World};
use std::error::Error;

const RECIPE: &str = "version = 2
    planet.radius = 6371000
    terrain = { height = 'etopo', range = [-11000, 9000], sea_level = 0 }
    region.size = [361, 181]
    layers.etopo.kind = 'input'
    biomes.rows = 'koppen'";

#[test]
#[ignore = "needs the files of CUESTA_REAL_FILES"]
fn real_etopo1_gets_earths_deserts_forests_and_runoff() -> Result<(), Box<dyn Error>> {
    let (folder, name) = (crate::Folder::new(), "ETOPO1_Ice_g_geotiff.resampled-1deg.tif");
    folder.write(name, crate::inputs::real_file(name));
    let etopo = cuesta_formats::read(folder.path(name))?;
    let world = World::builder(&Recipe::from_toml("etopo.toml", RECIPE)?)
        .geographic_heightmap("etopo", etopo.heights(), [-180.0, 90.0], [1.0; 2])
        .build()?;
    let (region, mut maps, mut cx) = (world.region(), Maps::new(), Context::new());
    let mut heights = Grid::filled(region.padded(1)?.size(), 0.0)?;
    world.heights(region.padded(1)?, heights.view_mut(), &mut cx)?;
    world.maps(region, heights.view(), &mut maps, &mut cx)?;
    let class = |at: usize| Koppen::ALL[maps.biome(at)];
    let runoff = world.output("runoff").unwrap();
    let runoff = |at: usize| runoff.sample(region.position([at % 361, at / 361]));

    for (place, north, east, symbol, metres) in [
        ("the western Sahara", 24, -5, "BWh", 0.0..0.005),
        ("the Libyan desert", 26, 22, "BWh", 0.0..0.005),
        ("the Taklamakan", 39, 83, "BWk", 0.0..0.02),
        ("western Australia", -25, 123, "BWh", 0.0..0.01),
        ("Amazonia", -2, -63, "Af", 0.7..1.6),
        ("the Congo", 0, 20, "Af", 0.25..1.0),
        ("Borneo", 0, 111, "Af", 0.8..2.5),
        ("Thailand", 15, 101, "Aw", 0.1..0.8),
        ("Portugal", 39, -8, "Cs", 0.05..0.5),
        ("England", 52, -1, "Cfb", 0.2..0.6),
        ("Georgia", 33, -84, "Cfa", 0.2..0.7),
        ("Manchuria", 46, 127, "Dw", 0.05..0.4),
        ("western Siberia", 62, 75, "Dfc", 0.1..0.4),
        ("Tibet", 34, 88, "ET", 0.0..0.3),
        ("Antarctica", -80, 60, "EF", 0.0..0.1),
    ] {
        let at = ((90 - north) * 361 + east + 180) as usize;
        let found = (class(at).name(), runoff(at));
        assert!(found.0.starts_with(symbol) && metres.contains(&found.1), "{place}: {found:?}");
    }

    let land = (0..361 * 181).filter(|&at| maps.heights()[at] > 0.0);
    let area = |at: usize| region.position([0, at / 361])[1] / 6.371e6;
    let area = |at: usize| cuesta::noise::direction_at(area(at), 0.0)[2] as f32;
    let mean = |value: &dyn Fn(usize) -> f32| {
        land.clone().map(|at| area(at) * value(at)).sum::<f32>()
            / land.clone().map(area).sum::<f32>()
    };
    // About 40,000 km³ a year reach the sea from 149 million km².
    assert!((mean(&runoff) - 0.27).abs() < 0.06, "{}", mean(&runoff));
    // Peel, Finlayson and McMahon (2007)
    for (group, earths) in "ABCDE".chars().zip([0.19, 0.30, 0.13, 0.25, 0.13]) {
        let share = mean(&|at| f32::from(class(at).group() == group));
        assert!((share - earths).abs() < 0.08, "{group}: {share}");
    }
    Ok(())
}
