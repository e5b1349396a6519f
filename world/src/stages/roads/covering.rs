//! Cuts an area whose sites and roads are wanted into discs that a planner can be asked about.

use crate::domain::{Area, Disc, Domain};
use crate::noise::math::max;
use crate::scatter::Aabb;
use crate::{Error, ErrorKind};
use alloc::vec::Vec;

/// The widest square that may be asked about, in spacings of the sites. Chosen to bound the work.
const WIDEST: f64 = 128.0;

/// Discs that cover `area`, each of which is small beside a territory that is `spacing` wide.
pub(super) fn discs(area: Area, domain: Domain, spacing: f64) -> Result<Vec<Disc>, Error> {
    let Area::Rectangle(area) = area else { return Ok([area.disc(domain)].into()) };
    let (least, sides) = (area.min(), [0, 1].map(|a| area.max()[a] - area.min()[a]));
    let counts = sides.map(|side| max(1.0, libm::ceil(2.0 * side / spacing)));
    if counts[0] * counts[1] > 4.0 * WIDEST * WIDEST {
        let value = format_args!("{:.0} by {:.0} km", sides[0] / 1e3, sides[1] / 1e3);
        let allowed = format_args!(
            "at most {:.0} km square, which is {WIDEST} of `sites.spacing`",
            WIDEST * spacing / 1e3
        );
        return Err(Error::new(ErrorKind::Limit, "area", value, allowed));
    }
    let disc = |block: [usize; 2]| {
        let [low, high] = [0, 1]
            .map(|end| [0, 1].map(|a| least[a] + sides[a] * (block[a] + end) as f64 / counts[a]));
        Ok(domain.disc_around(Aabb::new(low, high)?))
    };
    (0..counts[1] as usize)
        .flat_map(|z| (0..counts[0] as usize).map(move |x| [x, z]))
        .map(disc)
        .collect()
}
