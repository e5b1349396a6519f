//! Checks how a recipe's layers refer to each other, before anything is built.
//!
//! A layer that is used twice is evaluated twice, so a short recipe can describe a huge amount of
//! work. The limits here bound the time for each sample and the depth of the stack.

use super::layer::{Input, Kind, Layer};
use super::output::Output;
use super::suggest::unknown;
use super::top_level::{Spec, Terrain};
use crate::noise::FractalParams;
use crate::{Error, ErrorKind};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// Layers within layers. Each takes up to 48 KiB of stack.
const MAX_DEPTH: usize = 32;
/// The nodes of one layer, with every reference and octave written out.
const MAX_NODES: u64 = 10_000;
/// The same, summed over all layers, which bounds the time to build a world.
const MAX_TOTAL_NODES: u64 = 200_000;
/// What a ready-made landscape, or one of its outputs, counts as.
const LANDSCAPE_NODES: u64 = 32;
/// What a field of craters counts as. A point on its own costs about as much as this many octaves.
const CRATER_NODES: u64 = 200;
/// The layers that gullies or outcrops count as in depth, since they take up to three times the stack.
const LANDFORM_DEPTH: usize = 3;

/// What evaluating a layer takes: stack, as its depth, and time, as its count of nodes.
#[derive(Clone, Copy, Default)]
struct Cost {
    depth: usize,
    nodes: u64,
}

impl Cost {
    fn max(self, other: Self) -> Self {
        Self { depth: self.depth.max(other.depth), nodes: self.nodes.max(other.nodes) }
    }
}

struct Walk<'a> {
    spec: &'a Spec,
    done: BTreeMap<&'a str, Cost>,
    /// The named layers being visited, outermost first.
    open: Vec<&'a str>,
    total_nodes: u64,
    /// What one sample of the ground costs, as far as the walk has shaped it.
    ground: Cost,
}

pub(super) fn check(spec: &Spec) -> Result<(), Error> {
    let mut walk = Walk {
        spec,
        done: BTreeMap::new(),
        open: Vec::new(),
        total_nodes: 0,
        ground: Cost::default(),
    };
    let mut stamps = Cost::default();
    for (path, input) in spec.roots() {
        // Each stamp reads the finished ground. The cover, which starts here, reads them too.
        if path == "climate.moisture" {
            walk.ground = walk.ground.max(stamps);
        }
        let cost = walk.input(input, &path, 0)?;
        if path == Terrain::HEIGHT || path == Terrain::FINISH {
            walk.ground = Cost { nodes: cost.nodes.max(LANDSCAPE_NODES), ..cost };
        } else if path.starts_with("features.") {
            stamps = stamps.max(cost);
        }
    }
    // A layer that nothing uses is checked too, since a program can ask for it by name.
    spec.layers.keys().try_for_each(|name| walk.named(name, "layers", 0).map(drop))
}

impl<'a> Walk<'a> {
    /// `above` is how many layers lie around this input.
    fn input(&mut self, input: &'a Input, path: &str, above: usize) -> Result<Cost, Error> {
        match input {
            Input::Constant(_) => Ok(Cost { depth: 0, nodes: 1 }),
            Input::Named(name) => self.named(name, path, above),
            Input::Inline(layer) => self.layer(layer, path, above),
        }
    }

    fn named(&mut self, name: &'a str, path: &str, above: usize) -> Result<Cost, Error> {
        let layers = &self.spec.layers;
        let layer = layers
            .get(name)
            .ok_or_else(|| unknown(path, name, layers.keys().map(String::as_str)))?;
        if let Some(start) = self.open.iter().position(|&open| open == name) {
            let cycle = self.open[start..].join(" -> ");
            let allowed = format!(
                "a layer that does not lead back here, but this is a cycle: {cycle} -> {name}"
            );
            return Err(Error::invalid(path, format_args!("{name:?}"), allowed));
        }
        if let Some(&cost) = self.done.get(name) {
            return Ok(cost);
        }
        self.open.push(name);
        let cost = self.layer(layer, &format!("layers.{name}"), above)?;
        self.open.pop();
        // An output is whatever its reader's stage has, so its cost changes as the walk goes on.
        if !matches!(layer.kind, Kind::Output { .. }) {
            self.done.insert(name, cost);
        }
        Ok(cost)
    }

    fn layer(&mut self, layer: &'a Layer, path: &str, above: usize) -> Result<Cost, Error> {
        let too_deep = || {
            let allowed = format_args!("at most {MAX_DEPTH} layers within each other");
            Error::new(ErrorKind::Limit, path, "nested too deeply", allowed)
        };
        if above >= MAX_DEPTH {
            return Err(too_deep());
        }
        let mut inner = match layer.kind {
            Kind::Output { name, .. } => self.output(name),
            _ => Cost::default(),
        };
        for (key, input) in layer.kind.inputs(self.spec.dimensions()) {
            let cost = self.input(input, &format!("{path}.{key}"), above + 1)?;
            inner = Cost { depth: inner.depth.max(cost.depth), nodes: inner.nodes + cost.nodes };
        }
        if matches!(layer.kind, Kind::Landform(_)) {
            inner.depth += LANDFORM_DEPTH - 1;
        }
        if above + inner.depth >= MAX_DEPTH {
            return Err(too_deep());
        }
        let nodes = match &layer.kind {
            Kind::Noise(noise) => octaves(noise.fractal),
            Kind::Fractal { params, .. } => octaves(*params) * inner.nodes,
            Kind::Lakes | Kind::Mesas => LANDSCAPE_NODES,
            Kind::Craters(_) => CRATER_NODES,
            Kind::DistanceTo(_) => LANDSCAPE_NODES,
            Kind::Plates(_) => inner.nodes + LANDSCAPE_NODES,
            // It reads its ground at each sample, and at up to about as many nodes of a lattice.
            Kind::Landform(_) => 2 * inner.nodes + LANDSCAPE_NODES,
            _ => inner.nodes,
        } + 1;
        self.total_nodes += nodes;
        if nodes > MAX_NODES || self.total_nodes > MAX_TOTAL_NODES {
            let value = format_args!("{nodes} nodes with its references and octaves written out");
            let allowed =
                format_args!("at most {MAX_NODES} in a layer, and {MAX_TOTAL_NODES} in all");
            return Err(Error::new(ErrorKind::Limit, path, value, allowed));
        }
        Ok(Cost { depth: inner.depth + 1, nodes })
    }

    /// What reading an output costs. Those that evaluate the ground afresh count its layers too.
    fn output(&self, output: Output) -> Cost {
        let has_finish = self.spec.terrain.finish.is_some() || self.spec.has_earthworks();
        let samples_of_ground = match output {
            Output::Slope | Output::Curvature => 1 + 2 * self.spec.dimensions() as u64,
            Output::Ground | Output::Rock | Output::Scree | Output::Gully if has_finish => 1,
            Output::Temperature | Output::Summer | Output::Winter => 1,
            Output::Runoff | Output::Precipitation if self.spec.climate.wind.is_some() => 1,
            // The ground before the finish, and after it.
            Output::Water if has_finish => 2,
            _ => return Cost { depth: 0, nodes: LANDSCAPE_NODES },
        };
        Cost { nodes: samples_of_ground * self.ground.nodes, ..self.ground }
    }
}

/// A count that is out of range counts as one, so that the fractal itself gets to refuse it.
fn octaves(params: FractalParams) -> u64 {
    params.octave_count().unwrap_or(1) as u64
}
