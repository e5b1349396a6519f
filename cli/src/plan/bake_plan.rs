//! What a bake is to write.

use super::engines::engine::Engine;
use super::engines::engine_for;
use super::engines::setting::Setting;
use super::file_names::{INSTANCES_FILE, MESH_FILE, RIVERS_FILE, ROADS_FILE, suffixed};
use super::flags::Flags;
use super::sample_grid::SampleGrid;
use super::tiling::{Piece, TileOrder, Tiling};
use crate::args::bake::{Camera, NODES_NEED_MESH, SIMPLIFY_NEEDS_MESH};
use crate::args::map::Map;
use crate::args::target::Target;
use cuesta::World;
use cuesta::heightfield::Region;
use cuesta::scatter::Aabb;
use miette::{Result, bail, miette};

/// A glTF file with this many samples a side is over a gigabyte.
const MAX_MESH_SIDE: usize = 4097;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Plants {
    None,
    /// The spacing is too wide for any, so their files are empty.
    TooCoarse,
    Placed,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rivers {
    None,
    /// A bounded map's, which refer to each other by number, and so stay in one file.
    Whole,
    /// Endless ones. Each piece has its own.
    Cut,
}

/// Sites and roads.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Roads {
    None,
    /// The spacing is too wide to show any, so their lists are empty.
    TooCoarse,
    Listed,
}

pub(crate) struct BakePlan<'a> {
    pub(crate) world: &'a World,
    pub(crate) flags: &'a Flags,
    pub(crate) tiling: Tiling,
    pub(crate) engine: Option<&'static dyn Engine>,
    pub(crate) maps: Vec<Map>,
    pub(crate) plants: Plants,
    pub(crate) rivers: Rivers,
    pub(crate) roads: Roads,
    /// A planet has one.
    pub(crate) camera: Option<Camera>,
}

impl<'a> BakePlan<'a> {
    /// Refuses what could only fail later, after the slow work.
    pub(crate) fn new(world: &'a World, flags: &'a Flags, grid: SampleGrid) -> Result<Self> {
        let engine = flags.target.and_then(engine_for);
        let order = engine.map_or(TileOrder::USUAL, |engine| engine.rules().order);
        let mut maps = flags.maps.clone();
        let is_made = |map: &Map| map.output().is_none_or(|(name, _)| world.output(name).is_some());
        let for_engines = [Map::Normal, Map::Road, Map::Hole].into_iter().filter(is_made);
        maps.extend(for_engines.filter(|map| engine.is_some() && !flags.maps.contains(map)));
        let tiling = Tiling::new(grid, flags.tile, order)?;
        let plan = Self {
            world,
            flags,
            roads: roads(world, tiling.piece(0)?.region),
            tiling,
            engine,
            maps,
            plants: plants(world, flags, grid),
            rivers: match (world.waters(), world.output("water")) {
                (Some(_), _) => Rivers::Whole,
                (None, Some(_)) => Rivers::Cut,
                (None, None) => Rivers::None,
            },
            camera: world.radius().map(|radius| flags.camera.unwrap_or(orbit(radius))),
        };
        plan.check_outputs()?;
        if plan.camera.is_some() { plan.check_planet() } else { plan.check_flat() }.map(|()| plan)
    }

    fn check_outputs(&self) -> Result<()> {
        let mut outputs = self.maps.iter().filter_map(|map| map.output());
        if let Some((name, maker)) = outputs.find(|(name, _)| self.world.output(name).is_none()) {
            bail!("--maps asks for {name}, but nothing in this recipe makes it; {maker} would");
        }
        if self.flags.simplify.is_some() && self.world.output("hole").is_some() {
            bail!(
                help = "leave out --simplify",
                "a simplified mesh cannot keep this recipe's holes"
            );
        }
        if self.flags.simplify.is_some() && !self.has_mesh() {
            bail!("{SIMPLIFY_NEEDS_MESH}");
        }
        if self.flags.plain_nodes && !self.has_mesh() {
            bail!("{NODES_NEED_MESH}");
        }
        Ok(())
    }

    fn check_planet(&self) -> Result<()> {
        if self.maps.contains(&Map::Vegetation) {
            bail!(
                help = "--camera writes those near one place",
                "a planet has too many plants for a vegetation map"
            );
        }
        if self.flags.simplify.is_some() {
            bail!(
                "--simplify is for flat worlds; a planet's mesh is already coarse away from --camera"
            );
        }
        if self.flags.tile.is_some() && (self.has_mesh() || self.flags.camera.is_some()) {
            bail!("--tile cuts only a planet's maps; bake --for gltf or --camera without it");
        }
        Ok(())
    }

    fn check_flat(&self) -> Result<()> {
        if self.flags.camera.is_some() {
            bail!("--camera is for planets, and this recipe has no [planet]");
        }
        // No piece is larger than the first.
        let first = self.tiling.piece(0)?;
        if self.plants == Plants::Placed {
            let help = "bake a smaller region or --tile, or leave the plants out with --no-plants";
            let area = Aabb::spanned_by(first.area);
            self.world.check_area(area).map_err(|error| miette!(help = help, "{error}"))?;
        }
        if self.has_mesh() {
            check_mesh_size(first.region)?;
        }
        self.engine.map_or(Ok(()), |engine| engine.check(self.world, &self.tiling))
    }

    pub(crate) fn has_mesh(&self) -> bool {
        self.flags.target == Some(Target::Gltf)
    }

    /// The files that every piece has, without its suffix.
    pub(crate) fn piece_files(&self) -> Vec<String> {
        let has_plants = self.plants != Plants::None;
        let others = [
            has_plants.then_some(INSTANCES_FILE),
            (self.rivers == Rivers::Cut).then_some(RIVERS_FILE),
            (self.roads != Roads::None).then_some(ROADS_FILE),
            self.has_mesh().then_some(MESH_FILE),
        ];
        let usual = self.maps.iter().map(|map| map.file_name()).chain(others.into_iter().flatten());
        let mut files: Vec<String> = usual.map(String::from).collect();
        if let Some(engine) = self.engine {
            let own = engine.files(self.world);
            files.push(own.heights.into());
            files.extend(own.layers);
            files.extend(has_plants.then(|| own.plants.into()));
        }
        files
    }

    /// The files that are not cut into pieces. They are written with the first.
    pub(crate) fn whole_files(&self) -> Vec<String> {
        (self.rivers == Rivers::Whole).then(|| RIVERS_FILE.into()).into_iter().collect()
    }

    /// The names of all that is written for `piece`.
    pub(crate) fn files(&self, piece: Piece) -> Vec<String> {
        let suffix = self.suffix(piece);
        let whole = self.whole_files().into_iter().filter(|_| piece.number == 0);
        self.piece_files().iter().map(|name| suffixed(name, &suffix)).chain(whole).collect()
    }

    /// What tells the names of a piece's files from the others'.
    pub(crate) fn suffix(&self, piece: Piece) -> String {
        let [column, row] = piece.index;
        match self.tiling.tile {
            None => String::new(),
            Some(_) => self
                .engine
                .and_then(|engine| engine.suffix(&self.tiling, piece))
                .unwrap_or_else(|| format!("_{column}_{row}")),
        }
    }

    /// What the engine needs to be told, to import `piece`.
    pub(crate) fn settings(&self, piece: Piece) -> Vec<Setting> {
        let Some(engine) = self.engine else { return Vec::new() };
        let (files, suffix) = (engine.files(self.world), self.suffix(piece));
        let name = |file: &str| suffixed(file, &suffix);
        let layers: Vec<_> = files.layers.iter().map(|file| name(file)).collect();
        let plants = (self.plants != Plants::None).then(|| name(files.plants));
        let biomes: Vec<_> = self.world.biomes().iter().map(|biome| biome.name()).collect();
        let kinds: Vec<_> = self.world.kinds().iter().map(|kind| kind.name()).collect();

        let mut settings = vec![Setting::new("heightmap", "Heightmap", name(files.heights))];
        settings.extend(engine.settings(self.world, &self.tiling, piece));
        settings.extend([
            Setting::new("layers", "Layers, in order", biomes),
            Setting::new("layer_maps", "Layer maps", layers),
            Setting::new("kinds", "Plants, in order", kinds),
            Setting::new("plants", "Plant list", plants),
        ]);
        settings
    }
}

fn check_mesh_size(region: Region) -> Result<()> {
    let [width, height] = region.size();
    if region.size().iter().any(|side| !(2..=MAX_MESH_SIDE).contains(side)) {
        bail!(
            "the size is {width} x {height}; a glTF mesh needs 2 to {MAX_MESH_SIDE} samples a side"
        );
    }
    Ok(())
}

fn plants(world: &World, flags: &Flags, grid: SampleGrid) -> Plants {
    match world.radius() {
        _ if flags.no_plants || world.kinds().is_empty() => Plants::None,
        // A whole planet has too many plants, so only those near a camera are placed.
        Some(_) => flags.camera.map_or(Plants::None, |_| Plants::Placed),
        None if world.is_planted_at(grid.spacing[0]) => Plants::Placed,
        None => Plants::TooCoarse,
    }
}

fn roads(world: &World, region: Region) -> Roads {
    match (world.output("site"), world.output("road")) {
        (None, None) => Roads::None,
        (Some(_), _) if !world.is_settled_at(world.footprint_in(region)) => Roads::TooCoarse,
        _ => Roads::Listed,
    }
}

/// Where a planet is seen from with no `--camera`.
fn orbit(radius: f64) -> Camera {
    Camera { latitude: 17.0, longitude: 0.0, altitude: radius / 2.0 }
}
