//! Recipes as users stored them with a release, and the worlds that they must always give.
//!
//! Never edit a file of `tests/stored`, or its hash. To add one, copy the line that this test prints.

use cuesta::heightfield::{Context, Region};
use cuesta::noise::{CubeTile, direction_at};
use cuesta::{Chunk, ChunkParams, Error, Preset, Recipe, Road, Site, World};
use std::fs;
use std::path::{Path, PathBuf};

/// FNV-1a.
struct Hash(u64);

impl Hash {
    fn add(&mut self, words: impl IntoIterator<Item = u64>) {
        for byte in words.into_iter().flat_map(u64::to_le_bytes) {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
        }
    }

    fn add_numbers<T: Copy + Into<f64>>(&mut self, numbers: &[T]) {
        self.add(numbers.iter().map(|&number| number.into().to_bits()));
    }

    fn add_settlements(&mut self, sites: &[Site], roads: &[Road]) {
        for site in sites {
            self.add([site.id()]);
            self.add_numbers(&site.position());
        }
        for road in roads {
            self.add([road.id()]);
            self.add(road.bridges().as_flattened().iter().map(|&index| index as u64));
            self.add_numbers(road.points().as_flattened());
        }
    }

    fn add_chunk(&mut self, chunk: &Chunk) {
        let maps = chunk.maps();
        let plain = [
            maps.heights(),
            maps.moisture(),
            maps.temperatures(),
            maps.precipitation(),
            maps.water(),
        ];
        plain.into_iter().chain(maps.weights()).for_each(|map| self.add_numbers(map));
        self.add_numbers(maps.colours().as_flattened());
        self.add_numbers(maps.currents().as_flattened());
        self.add_numbers(maps.hole_distances());
        for plant in chunk.instances() {
            self.add([plant.id, plant.kind as u64]);
            self.add_numbers(&plant.position);
            self.add_numbers(&plant.rotation);
            self.add_numbers(&[plant.scale]);
        }
        for river in chunk.rivers() {
            self.add_numbers(river.points().as_flattened());
            self.add_numbers(river.widths());
            self.add_numbers(river.discharges());
        }
    }
}

/// The regions of a flat world that are hashed, each with its footprint and whether it has plants.
type Views = fn(&World) -> Result<Vec<(Region, f64, bool)>, Error>;

fn whole_region(world: &World) -> Result<Vec<(Region, f64, bool)>, Error> {
    Ok(vec![(world.region(), 0.0, true)])
}

/// A preset's region is too large for a quick test. This is an overview of it, and three close-ups.
fn overview_and_close_ups(world: &World) -> Result<Vec<(Region, f64, bool)>, Error> {
    let (region, step) = (world.region(), 16);
    let overview = Region::oblong(
        region.origin().map(|index| index / step as i64),
        region.size().map(|side| side / step),
        region.spacing().map(|metres| metres * step as f64),
    )?;
    let mut views = vec![(overview, overview.spacing()[0], false)];
    for tenths in [3, 5, 6] {
        let place = region.position(region.size().map(|side| side * tenths / 10));
        views.push((Region::chunk(Region::chunk_at(place, 64, 2.0), 64, 2.0)?, 0.0, true));
    }
    Ok(views)
}

/// The hash of some views of a flat world, or of some patches of a planet, with the counts of what they hold.
fn summary(recipe: &Recipe, views: Views) -> Result<String, Error> {
    let (world, mut chunk, mut cx) = (World::new(recipe)?, Chunk::new(), Context::new());
    let (mut hash, mut plants, mut rivers) = (Hash(0xCBF2_9CE4_8422_2325), 0, 0);
    let (mut sites, mut roads) = (Vec::new(), Vec::new());
    let mut add = |chunk: &Chunk| {
        hash.add_chunk(chunk);
        (plants, rivers) = (plants + chunk.instances().len(), rivers + chunk.rivers().len());
    };
    if world.radius().is_some() {
        for place in 0..12 {
            let direction = direction_at(0.2 * f64::from(place) - 1.1, 0.9 * f64::from(place));
            let level = if place == 0 { 0 } else { world.tree().depth() - 1 };
            let tile = CubeTile::containing(direction, level)?;
            world.patch(
                tile.into(),
                ChunkParams::default().plants(place > 0),
                &mut chunk,
                &mut cx,
            )?;
            add(&chunk);
        }
    } else {
        let far = (Region::chunk([-700_000, 300_000], 16, 50.0)?, 50.0, false);
        for (region, footprint, plants) in views(&world)?.into_iter().chain([far]) {
            let params = ChunkParams::default().plants(plants);
            world.with_footprint(footprint).chunk(region, params, &mut chunk, &mut cx)?;
            add(&chunk);
            if plants {
                sites.extend(world.sites_in(region)?);
                roads.extend(world.roads_in(region)?);
            }
        }
    }
    hash.add_settlements(&sites, &roads);
    let built = match (sites.len(), roads.len()) {
        (0, 0) => String::new(),
        (sites, roads) => format!(", {sites} sites, {roads} roads"),
    };
    Ok(format!("{:016x} {plants} plants, {rivers} rivers{built}", hash.0))
}

fn stored(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(folder)
}

/// The recipes in a folder of `tests/stored`, in the order of their file names.
fn recipes(folder: &str) -> Vec<(String, Recipe)> {
    let names = fs::read_dir(stored(folder)).unwrap().map(|file| file.unwrap().file_name());
    let mut names: Vec<_> = names.filter_map(|name| name.into_string().ok()).collect();
    names.retain(|name| name.ends_with(".toml"));
    names.sort();
    let read = |name: String| {
        let text = fs::read_to_string(stored(folder).join(&name)).unwrap();
        let recipe = Recipe::from_toml(&name, &text).unwrap();
        (name, recipe)
    };
    names.into_iter().map(read).collect()
}

fn assert_hashes_hold(folder: &str, views: Views) {
    let line = |(name, recipe): (_, _)| format!("{name} {}", summary(&recipe, views).unwrap());
    let found: Vec<_> = recipes(folder).into_iter().map(line).collect();
    let recorded = fs::read_to_string(stored(folder).join("hashes.txt")).unwrap();
    assert!(found.iter().eq(recorded.lines()), "found:\n{}", found.join("\n"));
}

#[test]
fn every_stored_recipe_keeps_its_world() {
    assert_hashes_hold("v1", whole_region);
}

#[test]
fn every_released_preset_keeps_its_world() {
    assert_hashes_hold("v1/presets", overview_and_close_ups);
}

#[test]
fn every_stored_recipe_of_version_2_keeps_its_world() {
    assert_hashes_hold("v2", whole_region);
}

#[test]
fn every_preset_of_version_2_keeps_its_world() {
    assert_hashes_hold("v2/presets", |world| {
        // In `frontier` this has a village and its road.
        let village = Region::chunk(Region::chunk_at([27_956.0, 27_856.0], 64, 6.0), 64, 6.0)?;
        let mut views = overview_and_close_ups(world)?;
        if world.is_settled_at(0.0) {
            views.splice(1.., [(village, 0.0, true)]);
        }
        Ok(views)
    });
}

/// A preset's comments and layout may change, but none of its settings.
#[test]
fn every_released_preset_is_still_built_in_with_the_same_settings() {
    let released: Vec<_> = ["v1/presets", "v2/presets"].into_iter().flat_map(recipes).collect();
    assert_eq!(released.len(), 16);
    for (file, recipe) in released {
        let built_in = Preset::named(file.trim_end_matches(".toml")).unwrap().draft().build();
        let [now, then] = [built_in.unwrap(), recipe].map(|r| serde_json::to_value(r).unwrap());
        assert_eq!(now, then, "{file}");
    }
}
