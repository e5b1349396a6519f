//! A bounding-volume hierarchy: finds the items near a place without visiting the rest.
//!
//! The items are halved at the median of the widest axis, until each is alone. The tree depends only on the
//! items, so any two searches meet those that they share in the same order.

use alloc::vec::Vec;
use cuesta_noise_core::math::{gap, min};
use glam::DVec3;

/// Metres added to every item's box. Derived: over ten times the rounding of the furthest coordinate.
const SLACK: f64 = 0.002;

/// A box along the axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub(crate) low: DVec3,
    pub(crate) high: DVec3,
}

impl Bounds {
    /// The least box that holds the places. It ignores NaN, and with no places it meets nothing.
    pub(crate) fn around(places: impl IntoIterator<Item = DVec3>) -> Self {
        let empty = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };
        places.into_iter().fold(empty, |all, place| all.union(Self::at(place)))
    }

    pub(crate) fn at(place: DVec3) -> Self {
        Self { low: place, high: place }
    }

    #[inline]
    fn union(self, other: Self) -> Self {
        let low = DVec3::select(other.low.cmplt(self.low), other.low, self.low);
        Self { low, high: DVec3::select(other.high.cmpgt(self.high), other.high, self.high) }
    }

    pub(crate) fn padded(self, metres: f64) -> Self {
        Self { low: self.low - metres, high: self.high + metres }
    }

    #[inline]
    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }

    #[inline]
    fn distance_squared(&self, place: DVec3) -> f64 {
        let along = |axis: usize| gap(place[axis], self.low[axis], self.high[axis]);
        DVec3::new(along(0), along(1), along(2)).length_squared()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BoxTree {
    /// Depth first. A subtree of n items has 2n − 1 nodes, so it is a slice and needs no links.
    nodes: Vec<Node>,
}

/// A box, and for a leaf the index of its item.
type Node = (Bounds, usize);

impl BoxTree {
    pub(crate) fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let mut items: Vec<Node> = boxes.map(|bounds| bounds.padded(SLACK)).zip(0..).collect();
        let mut nodes = Vec::with_capacity(2 * items.len());
        if !items.is_empty() {
            build(&mut items, &mut nodes);
        }
        Self { nodes }
    }

    /// A box that holds every item.
    pub(crate) fn bounds(&self) -> Bounds {
        self.nodes.first().map_or(Bounds::around([]), |root| root.0)
    }

    /// Calls `test` on the items whose boxes meet `area` until it holds, and says whether it did.
    pub(crate) fn any(&self, area: Bounds, mut test: impl FnMut(usize) -> bool) -> bool {
        !self.nodes.is_empty() && any(&self.nodes, &area, &mut test)
    }

    /// Calls `visit` on every item whose box meets `area`.
    pub(crate) fn for_each(&self, area: Bounds, mut visit: impl FnMut(usize)) {
        self.any(area, |item| {
            visit(item);
            false
        });
    }

    /// The least that `measure` gives for any item, if that is under `limit`. It must give the square of the
    /// distance from `place` to something in the item's box.
    pub(crate) fn least(
        &self,
        place: DVec3,
        limit: f64,
        mut measure: impl FnMut(usize) -> f64,
    ) -> Option<f64> {
        let mut best = limit;
        if !self.nodes.is_empty() {
            least(&self.nodes, place, &mut best, &mut measure);
        }
        (best < limit).then_some(best)
    }
}

fn build(items: &mut [Node], nodes: &mut Vec<Node>) {
    let all = items.iter().fold(items[0].0, |all, item| all.union(item.0));
    nodes.push((all, items[0].1));
    if items.len() > 1 {
        let size = all.high - all.low;
        let axis =
            (1..3).fold(0, |widest, axis| if size[axis] > size[widest] { axis } else { widest });
        let middle = |item: &Node| item.0.low[axis] + item.0.high[axis];
        let half = items.len() / 2;
        // With no ties, each half is the same set however the standard library selects.
        items.select_nth_unstable_by(half, |a, b| {
            middle(a).total_cmp(&middle(b)).then(a.1.cmp(&b.1))
        });
        let (first, second) = items.split_at_mut(half);
        build(first, nodes);
        build(second, nodes);
    }
}

fn children(nodes: &[Node]) -> [&[Node]; 2] {
    let items = nodes.len().div_ceil(2);
    nodes[1..].split_at(2 * (items / 2) - 1).into()
}

fn any(nodes: &[Node], area: &Bounds, test: &mut impl FnMut(usize) -> bool) -> bool {
    nodes[0].0.meets(area)
        && match nodes {
            [(_, item)] => test(*item),
            _ => children(nodes).into_iter().any(|child| any(child, area, test)),
        }
}

fn least(nodes: &[Node], place: DVec3, best: &mut f64, measure: &mut impl FnMut(usize) -> f64) {
    if let [(_, item)] = nodes {
        *best = min(measure(*item), *best);
        return;
    }
    let [a, b] = children(nodes).map(|child| (child[0].0.distance_squared(place), child));
    for (distance_squared, child) in if a.0 <= b.0 { [a, b] } else { [b, a] } {
        if distance_squared < *best {
            least(child, place, best, measure);
        }
    }
}
