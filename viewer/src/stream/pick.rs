//! What the pointer is on, from the tiles that are held. As for the floor, asking the world could hold up a
//! frame.

use super::Stream;
use super::roads::up_at;
use glam::DVec3;

/// A ray steps by this share of its height above the ground, so it can miss the tip of a slope that is
/// steeper than 75°; and by at least this share of the way that it has come.
const STEP: f64 = 0.25;
const LEAST_STEP: f64 = 0.004;
/// Enough for a ray that skims the ground for 100 km.
const MAX_STEPS: u32 = 4000;

impl Stream {
    /// Where a ray with a unit `direction` meets the ground, which may be under water.
    pub(crate) fn pick(&self, from: DVec3, direction: DVec3) -> Option<DVec3> {
        let clearance = |distance: f64| {
            let at = from + direction * distance;
            Some(self.height_of(at) - self.floor(at, 0.0)?.ground)
        };
        let (mut near, mut far) = (0.0, 0.0);
        (0..MAX_STEPS).find_map(|_| match clearance(far) {
            Some(above) if above > 0.0 && far < 1e12 => {
                (near, far) = (far, far + (STEP * above).max(LEAST_STEP * far).max(0.01));
                None
            }
            last => Some(last.filter(|&above| above <= 0.0)),
        })??;
        for _ in 0..24 {
            let middle = near.midpoint(far);
            (near, far) = if clearance(middle)? > 0.0 { (middle, far) } else { (near, middle) };
        }
        Some(from + direction * far).filter(|&at| self.is_over_ground(at))
    }

    /// The ids and feet of the plants on show within `radius` of `centre`, along the ground.
    pub(crate) fn plants_near(
        &self,
        centre: DVec3,
        radius: f64,
    ) -> impl Iterator<Item = (u64, DVec3)> {
        let up = up_at(&self.world, centre);
        // Tall enough for any slope that plants grow on, and too short to reach a planet's far side.
        let is_near = move |at: DVec3, margin: f64| {
            (at - centre).reject_from_normalized(up).length() <= radius + margin
                && (at - centre).dot(up).abs() <= 4.0 * radius + margin
        };
        let tiles = self.streamer.shown().map(|(_, tile)| tile);
        tiles
            .filter(move |tile| is_near(tile.bounds.0, tile.bounds.1))
            .flat_map(|tile| {
                tile.feet.iter().map(|&(id, foot)| (id, tile.origin + foot.as_dvec3()))
            })
            .filter(move |&(_, foot)| is_near(foot, 0.0))
    }

    /// Metres above height zero.
    pub(crate) fn height_of(&self, at: DVec3) -> f64 {
        self.world.radius().map_or(at.y, |radius| at.length() - radius)
    }

    /// Beyond a map there is a floor, but no ground.
    fn is_over_ground(&self, at: DVec3) -> bool {
        let cuesta::lod::Shape::Square { size } = self.world.tree().shape() else { return true };
        [at.x, at.z].iter().all(|along| (0.0..=size).contains(along))
    }
}
