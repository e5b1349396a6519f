//! The one coarse solve of a planet, from its base to a landscape on each chart.

use super::chart::{CHARTS, Chart};
use super::cube_lattice::CubeLattice;
use super::drainage::Drainage;
use super::partition::Partition;
use super::room::Room;
use super::survey::Survey;
use super::{Planet, Setting, drawn};
use crate::endless::drawn::Drawn;
use crate::endless::reach::Subdivision;
use crate::endless::territory::Territory;
use crate::endless::trunk_network::{Layout, Profiles, TrunkNetwork};
use crate::endless::window::TILE;
use crate::endless::{EndlessRivers, Model};
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use cuesta_heightfield::Context;
use cuesta_noise_core::{Error, Seed};

/// No trunk rises within this many steps of any water at the sea's level. That land is left to finer levels,
/// which see its coast better. Tuned by eye.
const COASTAL_STEPS: u8 = 2;
/// A trunk that its chart stretches to over this many cells is halved. It is the longest that a plane has.
const LONGEST_REACH: f32 = 2.4;

pub(super) fn solve(setting: Setting, cx: &mut Context<'_>) -> Result<Planet, Error> {
    let lattice = CubeLattice::new(setting.cells_along_face());
    let survey = cx.stage(0.0..0.6, |cx| Survey::take(&setting, &lattice, cx))?;
    let drainage = cx.stage(0.6..0.85, |cx| Drainage::solve(&setting, &lattice, &survey, cx))?;
    let profiles = profiles(&setting, &lattice, &survey, &drainage);
    cx.report(0.88)?;

    let charts = Chart::all(setting.radius);
    let partition = Partition::new(&lattice, &charts, &survey.is_sea, (&drainage, &profiles));
    let Room { owners, borders, border_steps, warnings } =
        cx.stage(0.9..0.9, |cx| Room::make(&setting, &lattice, &partition.owners, cx))?;
    let trunks = partition.trunks_under(&owners, &lattice, &survey.is_sea, &drainage);
    let borders = Arc::new(borders);
    cx.report(0.95)?;

    let mut landscapes = Vec::with_capacity(CHARTS);
    for (index, &chart) in charts.iter().enumerate() {
        let mut model = setting.model(index, chart)?;
        let (lattice, survey, drainage, border_steps) =
            (&lattice, &survey, &drainage, &*border_steps);
        let layout = OnChart { chart, seed: model.seed, lattice, survey, drainage, border_steps };
        let own = trunks.iter().map(|&node| node as usize);
        let own = own.filter(|&node| usize::from(owners[node]) == index);
        let network = TrunkNetwork { model: &model, profiles: &profiles, layout };
        let mut territory =
            Territory { outline: chart.outline(index, &borders), trunks: BTreeMap::new() };
        own.for_each(|node| add_trunk(&mut territory, &network, node));
        model.territory = Some(territory);
        let owns = |direction| borders.ownership(direction).chart == index;
        let waters = drawn::on_chart(&setting, chart, owns)?;
        model.drawn = cx.stage(0.95..0.95, |cx| Drawn::new(&model, &waters, cx))?;
        landscapes.push(EndlessRivers(Arc::new(model)));
    }
    cx.report(1.0)?;
    Ok(Planet { setting, charts, landscapes, borders, warnings })
}

fn profiles(
    setting: &Setting,
    lattice: &CubeLattice,
    survey: &Survey,
    drainage: &Drainage,
) -> Profiles {
    let (nodes, cell) = (0..lattice.len(), setting.cell());
    let cells_a_steradian = (setting.radius / cell) * (setting.radius / cell);
    let heights: Vec<f32> = nodes.clone().map(|node| survey.floor(node, setting.sea)).collect();
    let areas: Vec<f32> =
        nodes.clone().map(|node| (lattice.area(node) * cells_a_steradian) as f32).collect();
    let wet = nodes.filter(|&node| survey.is_wet(node));
    let from_water = lattice.neighbours.steps_from(wet, COASTAL_STEPS + 1, |_, _| {});
    let mut profiles = Profiles {
        uncut: Some(heights.clone()),
        heights,
        rain: Some(areas.iter().zip(&survey.rain).map(|(area, rain)| area * rain).collect()),
        areas,
        sources: from_water.iter().map(|&steps| (steps > COASTAL_STEPS).into()).collect(),
    };
    profiles.carve(&setting.params, (setting.sea, cell), drainage.links());
    profiles
}

/// Files the trunk that starts at a node under its tile, with any lake that it ends in.
fn add_trunk(territory: &mut Territory, network: &TrunkNetwork<'_, OnChart<'_>>, node: usize) {
    let Some(reach) = network.reach(node) else { return };
    let (model, lake) = (network.model, network.lake(network.layout.receiver(node)));
    let cell = model.cell(model.coarsest);
    let mut parts = vec![reach];
    if reach.length() > LONGEST_REACH * cell as f32 {
        parts.clear();
        let subdivision =
            Subdivision { model, lakes: lake.as_slice(), cell: cell as f32, bends: false };
        reach.divide(subdivision, LONGEST_REACH * cell as f32, &mut parts);
    }
    for part in parts {
        territory.trunks.entry(tile_of(model, part.upper.position)).or_default().0.push(part);
    }
    if let Some(lake) = lake {
        let (_, lakes) = territory.trunks.entry(tile_of(model, lake.centre)).or_default();
        if lakes.iter().all(|known| known.centre != lake.centre) {
            lakes.push(lake);
        }
    }
}

/// The index of the tile of the coarsest level that holds a position.
fn tile_of(model: &Model, position: [f64; 2]) -> [i64; 2] {
    let cell = model.cell(model.coarsest);
    position.map(|metres| (libm::floor(metres / cell) as i64).div_euclid(TILE))
}

/// The planet's network, as one chart shows it.
struct OnChart<'a> {
    chart: Chart,
    seed: Seed,
    lattice: &'a CubeLattice,
    survey: &'a Survey,
    drainage: &'a Drainage,
    border_steps: &'a [u8],
}

impl Layout for OnChart<'_> {
    /// Derived: the lattice's narrowest cells are 0.7 of the widest.
    const LARGEST_LAKE: f32 = 0.7;

    /// On the lowest ground of its cell. A lake stays in the middle, and so does a river that is near a border.
    fn position(&self, node: usize) -> [f64; 2] {
        let is_lake = self.receiver(node) == node && !self.survey.is_sea[node];
        let is_near_border = self.border_steps[node] < 2 && !self.survey.is_sea[node];
        let thirds = match is_lake || is_near_border {
            true => [0; 2],
            false => self.survey.cells[node].thirds(),
        };
        self.chart.project(self.lattice.beside(node, thirds))
    }

    fn receiver(&self, node: usize) -> usize {
        self.drainage.receiver(node)
    }

    fn donors(&self, node: usize) -> impl Iterator<Item = usize> {
        self.lattice.neighbours.of(node).filter(move |&other| self.receiver(other) == node)
    }

    fn hash(&self, node: usize) -> Seed {
        self.seed.named("trunks").indexed(node as u64)
    }
}
