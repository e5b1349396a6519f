//! Stone bridges: a deck between parapets, on a row of arches and piers. Every size is in metres, and tuned by
//! eye.

use super::solids::{Material, Solids};
use super::up_at;
use cuesta::World;
use glam::{DVec2, DVec3};

const PARAPET: DVec2 = DVec2::new(0.45, 0.85);
/// The deck lies this far over the road's line, so that the ground at its ends does not show through.
const PAVING: f64 = 0.04;
/// From the deck down to the top of an arch.
const CROWN: f64 = 0.45;
const PIER: f64 = 1.5;
/// How far piers go into the ground, which a coarse tile may draw too low.
const FOOTING: f64 = 4.0;
/// An arch is about this many times as wide as the bridge is high, within these limits.
const SPAN: (f64, [f64; 2]) = (3.0, [7.0, 24.0]);
const ARCH_PIECES: u32 = 10;

/// The part of a road that a bridge carries.
#[derive(Clone, PartialEq)]
pub(crate) struct Deck {
    pub(super) points: Vec<DVec3>,
    pub(super) width: f64,
}

/// A cut across a deck.
#[derive(Clone, Copy)]
struct Section {
    centre: DVec3,
    right: DVec3,
    up: DVec3,
}

impl Section {
    fn at(self, right: f64, up: f64) -> DVec3 {
        self.centre + self.right * right + self.up * up
    }

    fn rectangle(self, [left, right]: [f64; 2], [bottom, top]: [f64; 2]) -> [DVec3; 4] {
        [self.at(left, bottom), self.at(right, bottom), self.at(right, top), self.at(left, top)]
    }
}

impl Deck {
    pub(super) fn middle(&self) -> DVec3 {
        self.points[0].midpoint(self.points[self.points.len() - 1])
    }

    /// The point of its surface that is straight under or over `position`, if there is one.
    pub(crate) fn surface_at(&self, position: DVec3, up: DVec3) -> Option<DVec3> {
        let level = |vector: DVec3| vector.reject_from_normalized(up);
        let nearest = self.points.windows(2).map(|ends| {
            let (step, away) = (level(ends[1] - ends[0]), level(position - ends[0]));
            let share = (away.dot(step) / step.length_squared().max(1e-12)).clamp(0.0, 1.0);
            ((away - step * share).length(), ends[0].lerp(ends[1], share))
        });
        let (aside, on_line) = nearest.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (aside <= self.width / 2.0).then(|| on_line + up * PAVING)
    }

    /// `world` gives the ground to stand on.
    pub(super) fn build(&self, world: &World, solids: &mut Solids) {
        let (up, length) = (up_at(world, self.middle()), self.length());
        solids.begin_building(self.middle(), up, 0.5);
        let over_ground = |along: f64| {
            let at = self.point(along);
            world.ground(at).map_or(0.0, |ground| (at - DVec3::from(ground.position)).dot(up))
        };
        let height =
            (1..8).map(|step| over_ground(length * f64::from(step) / 8.0)).fold(0.0, f64::max);
        let arches = (length / (SPAN.0 * height).clamp(SPAN.1[0], SPAN.1[1])).round().max(1.0);
        let bay = length / arches;
        let pier = PIER.min(bay / 4.0);
        let rise = (0.85 * height - CROWN).max(0.4).min((bay - pier) / 2.0);

        // Along the bridge: how far, and how deep the masonry is there.
        let mut stations = vec![(0.0, CROWN + rise)];
        for arch in (0..arches as u32).map(f64::from) {
            stations.extend((0..=ARCH_PIECES).map(|piece| {
                let angle = std::f64::consts::PI * f64::from(piece) / f64::from(ARCH_PIECES);
                let along = (arch + 0.5) * bay - angle.cos() * (bay - pier) / 2.0;
                (along, CROWN + rise * (1.0 - angle.sin()))
            }));
        }
        stations.push((length, CROWN + rise));
        for pair in stations.windows(2) {
            self.add_length(
                [pair[0], pair[1]].map(|(along, depth)| (self.section(along, up), depth)),
                solids,
            );
        }
        for along in (0..=arches as u32).map(|number| f64::from(number) * bay) {
            let depth = over_ground(along).max(CROWN + rise) + FOOTING;
            self.add_pier(self.section(along, up), pier, [-depth, -CROWN - 0.5 * rise], solids);
        }
        for end in [0.0, length] {
            self.add_posts(self.section(end, up), solids);
        }
    }

    /// The roadway, masonry and parapets between two sections, each with the masonry's depth.
    fn add_length(&self, ends: [(Section, f64); 2], solids: &mut Solids) {
        let (inner, outer) = (self.width / 2.0, self.width / 2.0 + PARAPET.x);
        solids.add(
            ends.map(|(cut, depth)| cut.rectangle([-outer, outer], [-depth, -0.1])),
            Material::Masonry,
        );
        for side in [-1.0, 1.0] {
            let wall =
                ends.map(|(cut, _)| cut.rectangle([side * inner, side * outer], [-0.1, PARAPET.y]));
            solids.add(wall, Material::Masonry);
            let lip = [side * (inner - 0.05), side * (outer + 0.08)];
            solids.add(
                ends.map(|(cut, _)| cut.rectangle(lip, [PARAPET.y, PARAPET.y + 0.13])),
                Material::Coping,
            );
            let course = [side * (outer - 0.1), side * (outer + 0.08)];
            solids.add(ends.map(|(cut, _)| cut.rectangle(course, [-0.2, -0.02])), Material::Coping);
        }
        let [(near, _), (far, _)] = ends;
        let corners = [(near, -inner), (near, inner), (far, inner), (far, -inner)];
        let corners = corners.map(|(cut, aside)| (cut.at(aside, PAVING), DVec2::new(aside, inner)));
        solids.add_face(&corners, near.up, Material::Roadway);
    }

    /// It is pointed up and down the stream, and its points slope back into the wall.
    fn add_pier(&self, cut: Section, thickness: f64, [foot, top]: [f64; 2], solids: &mut Solids) {
        let (ahead, side) =
            (cut.up.cross(cut.right) * thickness / 2.0, self.width / 2.0 + PARAPET.x + 0.02);
        let outline = |point: f64, up: f64| {
            let [left, right] = [-side, side].map(|aside| cut.at(aside, up));
            let tips = [-1.0, 1.0].map(|sign| cut.at(sign * (side + point), up));
            [left - ahead, tips[0], left + ahead, right + ahead, tips[1], right - ahead]
        };
        solids.add(
            [outline(0.7 * thickness, foot), outline(0.7 * thickness, top)],
            Material::Masonry,
        );
        solids.add([outline(0.7 * thickness, top), outline(0.0, top + 0.45)], Material::Coping);
    }

    fn add_posts(&self, cut: Section, solids: &mut Solids) {
        for side in [-1.0, 1.0] {
            let middle = side * (self.width + PARAPET.x) / 2.0;
            let square = |half: f64, up: f64| {
                let ahead = cut.up.cross(cut.right) * half;
                let [left, right] = [middle - half, middle + half].map(|aside| cut.at(aside, up));
                [left - ahead, left + ahead, right + ahead, right - ahead]
            };
            solids.add([square(0.38, -FOOTING), square(0.38, PARAPET.y + 0.3)], Material::Masonry);
            solids.add(
                [square(0.46, PARAPET.y + 0.3), square(0.2, PARAPET.y + 0.55)],
                Material::Coping,
            );
        }
    }

    fn length(&self) -> f64 {
        self.points.windows(2).map(|ends| ends[0].distance(ends[1])).sum()
    }

    fn point(&self, mut along: f64) -> DVec3 {
        for ends in self.points.windows(2) {
            let length = ends[0].distance(ends[1]);
            if along < length {
                return ends[0].lerp(ends[1], along.max(0.0) / length);
            }
            along -= length;
        }
        self.points[self.points.len() - 1]
    }

    fn section(&self, along: f64, up: DVec3) -> Section {
        let ahead = self.point(along + 1.0) - self.point(along - 1.0);
        Section { centre: self.point(along), right: ahead.cross(up).normalize_or_zero(), up }
    }
}
