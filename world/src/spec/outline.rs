//! A circle, a path or a polygon, as a feature, an exclusion or a layer of kind `distance` gives it.

use super::leaf::Leaf;
use super::section::{Section, list, plain, point};
use crate::Error;
use alloc::vec::Vec;
use serde::Serialize;

/// On the map.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum Outline {
    Circle { centre: [f64; 2], radius: f64 },
    Path { path: Vec<[f64; 2]>, width: f64 },
    Polygon { polygon: Vec<[f64; 2]> },
}

impl Outline {
    /// A feature's or an exclusion's, which must have a size.
    pub(super) fn read(keys: &mut Section<'_>) -> Result<Self, Error> {
        Ok(if let Some(path) = keys.optional("path", points)? {
            Self::Path {
                path,
                width: keys.required("width", "the path's width, in metres", plain)?,
            }
        } else if let Some(polygon) = keys.optional("polygon", points)? {
            Self::Polygon { polygon }
        } else {
            Self::Circle {
                centre: keys.required(
                    "centre",
                    "[x, z]; or else a `path` or a `polygon`",
                    point,
                )?,
                radius: keys.required("radius", "the circle's radius, in metres", plain)?,
            }
        })
    }

    /// A layer's, which by default is a bare line or the origin.
    pub(super) fn read_thin(keys: &mut Section<'_>) -> Result<Self, Error> {
        Ok(if let Some(path) = keys.optional("path", points)? {
            Self::Path { path, width: keys.or("width", 0.0)? }
        } else if let Some(polygon) = keys.optional("polygon", points)? {
            Self::Polygon { polygon }
        } else {
            let centre = keys.optional("centre", point)?.unwrap_or_default();
            Self::Circle { centre, radius: keys.or("radius", 0.0)? }
        })
    }
}

fn points(leaf: Leaf<'_>) -> Result<Vec<[f64; 2]>, Error> {
    list(leaf, 1..=4096, "a list of 1 to 4096 points, each [x, z]", point)
}
