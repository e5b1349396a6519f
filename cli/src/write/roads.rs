//! `roads.json`: sites, and the roads between them.

use cuesta::{Road, Site};
use std::io::{self, Write};

#[derive(serde::Serialize)]
struct SiteJson<'a> {
    id: u64,
    kind: &'a str,
    position: [f64; 3],
    radius: f64,
}

#[derive(serde::Serialize)]
struct RoadJson<'a> {
    id: u64,
    sites: Option<[u64; 2]>,
    points: &'a [[f64; 3]],
    width: f64,
    bridges: &'a [[usize; 2]],
}

#[derive(serde::Serialize)]
struct Document<'a> {
    sites: Vec<SiteJson<'a>>,
    roads: Vec<RoadJson<'a>>,
}

pub(crate) fn write(sites: &[Site], roads: &[Road], writer: &mut impl Write) -> io::Result<()> {
    let sites = sites.iter().map(|site| SiteJson {
        id: site.id(),
        kind: site.kind(),
        position: site.position(),
        radius: site.radius(),
    });
    let roads = roads.iter().map(|road| RoadJson {
        id: road.id(),
        sites: road.sites(),
        points: road.points(),
        width: road.width(),
        bridges: road.bridges(),
    });
    serde_json::to_writer(
        &mut *writer,
        &Document { sites: sites.collect(), roads: roads.collect() },
    )?;
    writeln!(writer)
}
