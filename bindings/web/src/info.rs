//! What a world says of itself and of its places, as plain objects.

use crate::places::write_region;
use crate::record::{floats, list, merged, record, vectors};
use cuesta::erosion::River;
use cuesta::lod::Shape;
use cuesta::noise::Interval;
use cuesta::{Ground, Kind, Probe, Road, Seed, Site, StandIn, World};
use js_sys::Float64Array;
use wasm_bindgen::JsValue;

pub(crate) fn describe(world: &World, seed: Seed) -> JsValue {
    let tree = world.tree();
    let shape = match tree.shape() {
        Shape::Planet { radius } => record! { kind: "planet", radius: radius },
        Shape::Square { size } => record! { kind: "square", size: size },
        Shape::Endless { range } => record! { kind: "endless", range: range },
        _ => JsValue::UNDEFINED,
    };
    let biomes = world.biomes().iter();
    record! {
        seed: seed.value(),
        shape: shape,
        heightRange: interval(world.height_range()),
        seaLevel: world.sea_level(),
        region: write_region(world.region()),
        cells: tree.cells(),
        spacings: list((0..=tree.depth()).map(|level| tree.spacing(level))),
        biomes: list(biomes.map(|biome| record! { name: biome.name(), colour: list(biome.colour()) })),
        kinds: list(world.kinds().iter().map(kind)),
        warnings: list(world.warnings()),
    }
}

fn kind(kind: &Kind) -> JsValue {
    let model = |model: StandIn| {
        record! {
            positions: vectors(model.positions()),
            normals: vectors(model.normals()),
            colours: vectors(model.colours()),
        }
    };
    record! {
        name: kind.name(),
        height: kind.height(),
        trunkRadius: kind.trunk_radius(),
        standIn: model(kind.stand_in()),
        distantStandIn: model(kind.distant_stand_in()),
    }
}

pub(crate) fn interval(interval: Interval) -> JsValue {
    list([interval.min(), interval.max()])
}

pub(crate) fn ground(ground: Ground) -> JsValue {
    record! {
        position: list(ground.position),
        normal: list(ground.normal),
        height: ground.height,
        isHole: ground.is_hole,
    }
}

pub(crate) fn probe(world: &World, probe: Probe<'_>) -> JsValue {
    let cover = record! {
        biome: world.biomes()[probe.biome()].name(),
        weights: list(probe.weights.iter().copied()),
        waterSurface: probe.water_surface,
        current: list(probe.current),
        speed: probe.speed,
    };
    merged(ground(probe.ground), cover)
}

pub(crate) fn river(river: &River) -> JsValue {
    record! {
        points: Float64Array::from(river.points().as_flattened()),
        widths: floats(river.widths()),
        discharges: floats(river.discharges()),
    }
}

pub(crate) fn site(site: &Site) -> JsValue {
    record! {
        id: site.id(),
        kind: site.kind(),
        position: list(site.position_in_space()),
        radius: site.radius(),
    }
}

pub(crate) fn road(road: &Road) -> JsValue {
    record! {
        id: road.id(),
        sites: road.sites().map(list),
        points: Float64Array::from(road.points_in_space().as_flattened()),
        width: road.width(),
        bridges: list(road.bridges().iter().copied().map(list)),
    }
}
