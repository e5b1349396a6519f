//! The maps that a bake can write.

use super::Staging;
use crate::ground::{Derive, Ground};
use crate::preview;
use clap::ValueEnum;
use cuesta::Error;
use cuesta::heightfield::{Context, Grid, curvature, normals, slope};
use cuesta_formats::{write_png, write_tiff};
use miette::{IntoDiagnostic, Result};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub(crate) enum Map {
    /// height.tif: float32 metres
    Height,
    /// preview.png: shaded relief in colour
    Preview,
    /// normal.png: red east, green north, blue up
    Normal,
    /// slope.png: black is level, white is vertical
    Slope,
    /// curvature.png: ridges light, hollows dark
    Curvature,
}

impl Map {
    pub(super) fn file_name(self) -> &'static str {
        match self {
            Self::Height => "height.tif",
            Self::Preview => "preview.png",
            Self::Normal => "normal.png",
            Self::Slope => "slope.png",
            Self::Curvature => "curvature.png",
        }
    }

    pub(super) fn write(
        self,
        ground: &Ground<'_>,
        staging: &mut Staging,
        cx: &mut Context<'_>,
    ) -> Result<()> {
        let region = ground.world.region();
        let picture = match self {
            Self::Height => {
                let heights = ground.heights().into_diagnostic()?;
                return staging
                    .write(self.file_name(), |writer| write_tiff(writer, heights, region));
            }
            Self::Preview => preview::draw(ground, cx),
            Self::Normal => draw_derived(ground, cx, normals, |[east, up, south]| {
                [east, -south, up].map(|part| 0.5 + 0.5 * part)
            }),
            Self::Slope => {
                draw_derived(ground, cx, slope, |radians| [radians.to_degrees() / 90.0; 3])
            }
            // Times the spacing it is a change of slope, which is as visible at any scale.
            Self::Curvature => draw_derived(ground, cx, curvature, |per_metre| {
                [0.5 + per_metre * region.spacing()[0] as f32; 3]
            }),
        };
        let picture = picture.into_diagnostic()?;
        staging.write(self.file_name(), |writer| write_png(writer, picture.view()))
    }
}

fn draw_derived<T: Clone + Default>(
    ground: &Ground<'_>,
    cx: &Context<'_>,
    derive: Derive<T>,
    colour: impl Fn(T) -> [f32; 3] + Sync,
) -> Result<Grid<[u8; 3]>, Error> {
    ground.draw(cx, |band| Ok(band.derive(derive)?.into_iter().map(&colour).collect()))
}
