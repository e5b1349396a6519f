//! The class `World`.

use crate::argument::{Argument, check_size};
use crate::fault::Result;
use crate::geometry::{self, Scratch};
use crate::info;
use crate::places::{Area, MAX_SAMPLES, read_area, read_node, read_region, write_node};
use crate::progress::with_progress;
use crate::recipe::Checked;
use crate::record::{floats, list};
use crate::stroke::read_stroke;
use cuesta::heightfield::Grid;
use cuesta::{Edits, Error, Probes, Seed};
use js_sys::{Float64Array, Uint8Array};
use std::cell::Cell;
use wasm_bindgen::prelude::*;

/// Chosen: with its maps and mesh, such a chunk takes most of a gibibyte.
const MAX_CHUNK_SAMPLES: usize = 2049 * 2049;
/// Chosen: each position takes 20 bytes.
const MAX_POSITIONS: usize = 1 << 24;
/// Chosen: edits usually take up to twenty times the memory of their bytes.
const MAX_SAVED_BYTES: usize = 1 << 26;
/// Metres. The library's own limit on a point.
const FURTHEST: f64 = 1e12;

/// Lends `work` the scratch. A call from within it, as by a getter of the caller's, gets a new one.
fn with_scratch<T>(work: impl FnOnce(&mut Scratch) -> T) -> T {
    thread_local!(static SCRATCH: Cell<Scratch> = Cell::default());
    let mut scratch = SCRATCH.take();
    let result = work(&mut scratch);
    SCRATCH.set(scratch);
    result
}

#[wasm_bindgen]
#[derive(Debug)]
pub struct World {
    pub(crate) world: cuesta::World,
    seed: Seed,
}

#[wasm_bindgen]
impl World {
    #[wasm_bindgen(constructor)]
    pub fn new(recipe: JsValue, options: JsValue) -> Result<World> {
        let [progress, cache] =
            Argument::new("options", options).fields(["onProgress", "cacheBytes"])?;
        let (recipe, cache) = (Checked::read(recipe)?, cache.optional(Argument::whole)?);
        Ok(Self {
            world: with_progress(&progress, |cx| recipe.build(cache, cx))?,
            seed: recipe.seed,
        })
    }

    pub fn describe(&self) -> JsValue {
        info::describe(&self.world, self.seed)
    }

    #[wasm_bindgen(js_name = withFootprint)]
    pub fn with_footprint(&self, metres: JsValue) -> Result<World> {
        Ok(Self { world: self.at_footprint(&Argument::new("footprint", metres))?, ..*self })
    }

    #[wasm_bindgen(js_name = heightAt)]
    pub fn height_at(&self, x: JsValue, z: JsValue) -> Result<f32> {
        // This is called by the thousand, so the names are made only for an error.
        let read = |name, value: JsValue| match value.as_f64() {
            Some(metres) => Ok(Error::check(name, metres, -FURTHEST..=FURTHEST)?),
            None => Argument::new(name, value).number(),
        };
        Ok(self.world.height_at([read("x", x)?, read("z", z)?]))
    }

    #[wasm_bindgen(js_name = heightsAt)]
    pub fn heights_at(&self, positions: JsValue) -> Result<JsValue> {
        let (argument, allowed) =
            (Argument::new("positions", positions), "a Float64Array of x, z pairs");
        let numbers: &Float64Array = argument.instance(allowed)?;
        check_size("positions", numbers.length() as usize, 2 * MAX_POSITIONS)?;
        let numbers = numbers.to_vec();
        let (positions, []) = numbers.as_chunks() else { return Err(argument.expected(allowed)) };
        for &metres in &numbers {
            Error::check("positions", metres, -FURTHEST..=FURTHEST)?;
        }
        let mut heights = vec![0.0; positions.len()];
        self.world.heights_at(positions, &mut heights);
        Ok(floats(&heights))
    }

    pub fn heights(&self, region: JsValue, options: JsValue) -> Result<JsValue> {
        let [footprint, exact, progress] =
            Argument::new("options", options).fields(["footprint", "exact", "onProgress"])?;
        let world = footprint.optional(|metres| self.at_footprint(metres))?;
        let world = world.as_ref().unwrap_or(&self.world);
        let is_exact = exact.optional(Argument::flag)?.unwrap_or(false);
        let region = read_region(region, MAX_SAMPLES)?;
        let mut heights = Grid::filled(region.size(), 0.0)?;
        let fill = if is_exact { cuesta::World::true_heights } else { cuesta::World::heights };
        with_progress(&progress, |cx| Ok(fill(world, region, heights.view_mut(), cx)?))?;
        Ok(floats(&heights.into_inner()))
    }

    pub fn chunk(&self, region: JsValue, options: JsValue) -> Result<JsValue> {
        let region = read_region(region, MAX_CHUNK_SAMPLES)?;
        let options = Argument::new("options", options);
        with_scratch(|scratch| geometry::chunk(&self.world, region, &options, scratch))
    }

    pub fn patch(&self, node: JsValue, options: JsValue) -> Result<JsValue> {
        let side = self.world.tree().cells() as usize + 1;
        check_size("a patch", side * side, MAX_CHUNK_SAMPLES)?;
        let (node, options) = (read_node(node)?, Argument::new("options", options));
        with_scratch(|scratch| geometry::patch(&self.world, node, &options, scratch))
    }

    #[wasm_bindgen(js_name = nodeAt)]
    pub fn node_at(&self, point: JsValue, level: JsValue) -> Result<JsValue> {
        let point = Argument::new("point", point).point::<3>()?;
        Ok(write_node(self.world.node_at(point, Argument::new("level", level).whole()?)?))
    }

    pub fn probe(&self, points: JsValue) -> Result<JsValue> {
        let points = Argument::new("points", points).items()?;
        let points = points.iter().map(Argument::point).collect::<Result<Vec<_>>>()?;
        let mut probes = Probes::new();
        with_scratch(|scratch| self.world.probe(&points, &mut probes, &mut scratch.cx))?;
        Ok(list(probes.iter().map(|probe| probe.map(|probe| info::probe(&self.world, probe)))))
    }

    pub fn cast(&self, origin: JsValue, direction: JsValue, range: JsValue) -> Result<JsValue> {
        let origin = Argument::new("origin", origin).point::<3>()?;
        let direction = Argument::new("direction", direction).point::<3>()?;
        let range = Argument::new("range", range).number()?;
        Ok(self.world.cast(origin, direction, range)?.map(info::ground).into())
    }

    pub fn rivers(&self, region: JsValue) -> Result<JsValue> {
        Ok(list(self.world.rivers_in(read_region(region, usize::MAX)?)?.iter().map(info::river)))
    }

    pub fn sites(&self, area: JsValue) -> Result<JsValue> {
        let sites = match read_area(area)? {
            Area::Region(region) => self.world.sites_in(region)?,
            Area::Node(node) => self.world.sites_on(node)?,
        };
        Ok(list(sites.iter().map(info::site)))
    }

    pub fn roads(&self, area: JsValue) -> Result<JsValue> {
        let roads = match read_area(area)? {
            Area::Region(region) => self.world.roads_in(region)?,
            Area::Node(node) => self.world.roads_on(node)?,
        };
        Ok(list(roads.iter().map(info::road)))
    }

    pub fn edit(&self, strokes: JsValue) -> Result<World> {
        let mut edits = self.world.edits().clone();
        for stroke in Argument::new("strokes", strokes).items()? {
            self.world.apply(&mut edits, &read_stroke(&self.world, &stroke)?)?;
        }
        self.showing(&edits)
    }

    #[wasm_bindgen(js_name = saveEdits)]
    pub fn save_edits(&self) -> Vec<u8> {
        self.world.edits().to_bytes()
    }

    #[wasm_bindgen(js_name = withEdits)]
    pub fn with_edits(&self, saved: JsValue) -> Result<World> {
        let saved = Argument::new("saved", saved);
        let bytes: &Uint8Array = saved.instance("a Uint8Array")?;
        check_size("saved", bytes.length() as usize, MAX_SAVED_BYTES)?;
        self.showing(&self.world.read_edits(&bytes.to_vec())?)
    }

    #[wasm_bindgen(js_name = changedSince)]
    pub fn changed_since(&self, earlier: &World, regions: JsValue) -> Result<JsValue> {
        let changes = self.world.edits().changes_since(earlier.world.edits());
        let is_changed = |region: Argument| {
            let region = read_region(region.into_value(), usize::MAX)?;
            Ok(changes.iter().any(|change| self.world.is_region_changed(region, change)))
        };
        let regions = Argument::new("regions", regions).items()?;
        Ok(list(regions.into_iter().map(is_changed).collect::<Result<Vec<_>>>()?))
    }
}

impl World {
    fn showing(&self, edits: &Edits) -> Result<Self> {
        Ok(Self { world: self.world.with_edits(edits)?, ..*self })
    }

    fn at_footprint(&self, metres: &Argument) -> Result<cuesta::World> {
        Ok(self.world.with_footprint(Error::check("footprint", metres.number()?, 0.0..=FURTHEST)?))
    }
}
