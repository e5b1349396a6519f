//! Sites and roads.

use super::library::cuesta_status;
use super::places::{cuesta_node, cuesta_region, read_node, read_region};
use super::worlds::cuesta_world;
use crate::boundary::{ArrayOut, Failure, Handle, In, Out, Strings, call};
use cuesta::{Road, Site};
use std::ffi::c_char;

/// A level, dry place that a recipe's `[sites]` has chosen, for a village or the like.
#[repr(C)]
pub struct cuesta_site {
    /// No other site of the world has it, and it never depends on what was asked.
    pub id: u64,
    /// Its centre, on its level ground. On a planet this is on the map.
    pub position: [f64; 3],
    /// The same point where a patch has it, which differs only on a planet.
    pub position_in_space: [f64; 3],
    /// The metres round its centre that are level, and clear of plants.
    pub radius: f64,
    /// The name of its kind in the recipe.
    pub kind: *const c_char,
}

/// A whole road: a feature, or one from a site's centre to another's. Roads that have merged share their points exactly.
#[repr(C)]
pub struct cuesta_road {
    /// It is the same in every list.
    pub id: u64,
    /// The ids of the sites at its first and last points, or zeros for a feature.
    pub sites: [u64; 2],
    pub width: f64,
    /// For each point: the `[x, y, z]` of the middle of its surface or its deck. On a planet these are on the map.
    pub points: *const f64,
    /// The same points where a patch has them, which differs only on a planet.
    pub points_in_space: *const f64,
    pub point_count: usize,
    /// For each bridge: the indices of its first and last points. Its deck is yours to draw.
    pub bridges: *const usize,
    pub bridge_count: usize,
}

fn give_sites(out: ArrayOut<cuesta_site>, sites: &[Site]) -> Result<(), Failure> {
    let mut strings = Strings::default();
    let describe = |site: &Site| cuesta_site {
        id: site.id(),
        position: site.position(),
        position_in_space: site.position_in_space(),
        radius: site.radius(),
        kind: strings.add(site.kind()),
    };
    out.give(&sites.iter().map(describe).collect::<Vec<_>>(), strings)
}

fn give_roads(out: ArrayOut<cuesta_road>, roads: Vec<Road>) -> Result<(), Failure> {
    let describe = |road: &Road| cuesta_road {
        id: road.id(),
        sites: road.sites().unwrap_or_default(),
        width: road.width(),
        points: road.points().as_ptr().cast(),
        points_in_space: road.points_in_space().as_ptr().cast(),
        point_count: road.points().len(),
        bridges: road
            .bridges()
            .first()
            .map_or(std::ptr::null(), |_| road.bridges().as_ptr().cast()),
        bridge_count: road.bridges().len(),
    };
    out.give(&roads.iter().map(describe).collect::<Vec<_>>(), roads)
}

/// Lists the sites that touch `region`, in the order of their ids. Its spacing plays no part.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_sites_in(
    world: Handle<cuesta_world>,
    region: In<cuesta_region>,
    sites: Out<*mut cuesta_site>,
    site_size: usize,
    count: Out<usize>,
) -> cuesta_status {
    call(|| {
        let out = ArrayOut::new("sites", sites, site_size, count)?;
        give_sites(out, &world.get("world")?.0.sites_in(read_region(region)?)?)
    })
}

/// The same for roads, with those of features first. It costs by the area.
/// `cuesta_world_prefetch` does the same work, and can be cancelled.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_roads_in(
    world: Handle<cuesta_world>,
    region: In<cuesta_region>,
    roads: Out<*mut cuesta_road>,
    road_size: usize,
    count: Out<usize>,
) -> cuesta_status {
    call(|| {
        let out = ArrayOut::new("roads", roads, road_size, count)?;
        give_roads(out, world.get("world")?.0.roads_in(read_region(region)?)?)
    })
}

/// Lists the sites that touch a node. One whose patch is too coarse to show any has none.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_sites_on(
    world: Handle<cuesta_world>,
    node: In<cuesta_node>,
    sites: Out<*mut cuesta_site>,
    site_size: usize,
    count: Out<usize>,
) -> cuesta_status {
    call(|| {
        let out = ArrayOut::new("sites", sites, site_size, count)?;
        give_sites(out, &world.get("world")?.0.sites_on(read_node(node)?)?)
    })
}

/// Lists the roads that touch a node. Once the node's patch is built, this plans nothing more.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_roads_on(
    world: Handle<cuesta_world>,
    node: In<cuesta_node>,
    roads: Out<*mut cuesta_road>,
    road_size: usize,
    count: Out<usize>,
) -> cuesta_status {
    call(|| {
        let out = ArrayOut::new("roads", roads, road_size, count)?;
        give_roads(out, world.get("world")?.0.roads_on(read_node(node)?)?)
    })
}
