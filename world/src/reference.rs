//! The reference for recipes: every table, every key and the limits.
//!
//! Start with [`layers`], which has the top level too.

// These are the manual's own pages. A link's first definition is the one that counts, so those here replace the
// pages' own, which lead into the repository. Their pictures are not in this package, and are hidden.

macro_rules! hide_pictures {
    () => {
        "\n<style>.docblock img { display: none }</style>"
    };
}

/// [bake-limits]: crate::heightfield::Region
/// [biomes-and-plants]: crate::reference::cover
/// [biomes-and-plants-lakes]: crate::reference::cover#lakes
/// [building]: crate::reference::building
/// [building-edits]: crate::reference::building#edits
/// [climate]: crate::reference::climate
/// [concepts]: crate
/// [concepts-chunk]: crate::World::chunk
/// [concepts-footprint]: crate::World::with_footprint
/// [concepts-region]: crate::heightfield::Region
/// [concepts-stage]: crate::reference::layers#stages
/// [landforms]: crate::reference::landforms
/// [landforms-limits]: crate::reference::landforms#limits
/// [landforms-outputs]: crate::reference::landforms#outputs
/// [landforms-the-finish]: crate::reference::landforms#the-finish
/// [noise-picture]: data:image/png,
/// [planets-and-detail]: crate::reference::planets
/// [plates-and-craters]: crate::landform
/// [rock]: crate::landform
/// [villages-and-roads]: crate::reference::villages
///
#[doc = include_str!("../reference/recipes.md")]
#[doc = hide_pictures!()]
pub mod layers {}

/// [building-rivers-and-lakes]: crate::reference::building#rivers-and-lakes
/// [climate]: crate::reference::climate
/// [concepts-bounded]: crate::heightfield::Reach
/// [concepts-cache]: crate::WorldBuilder::cache
/// [concepts-chunk]: crate::World::chunk
/// [concepts-footprint]: crate::World::with_footprint
/// [concepts-region]: crate::heightfield::Region
/// [concepts-stage]: crate::reference::layers#stages
/// [how-rivers-work]: crate::erosion::EndlessRivers
/// [island-picture]: data:image/png,
/// [mesas-picture]: data:image/png,
/// [own-parts]: crate::WorldBuilder
/// [planets-and-detail]: crate::reference::planets#rivers-on-a-planet
/// [recipes]: crate::reference::layers
/// [recipes-versions]: crate::reference::layers#versions
/// [rivers-picture]: data:image/png,
/// [rock]: crate::landform
/// [villages-and-roads]: crate::reference::villages
///
#[doc = include_str!("../reference/landforms.md")]
#[doc = hide_pictures!()]
pub mod landforms {}

/// [biomes-and-plants]: crate::reference::cover
/// [concepts-chunk]: crate::World::chunk
/// [concepts-footprint]: crate::World::with_footprint
/// [concepts-stage]: crate::reference::layers#stages
/// [landforms-outputs]: crate::reference::landforms#outputs
/// [recipes]: crate::reference::layers
///
#[doc = include_str!("../reference/climate.md")]
#[doc = hide_pictures!()]
pub mod climate {}

/// [building]: crate::reference::building
/// [climate]: crate::reference::climate
/// [concepts-chunk]: crate::World::chunk
/// [concepts-patch]: crate::World::patch
/// [concepts-stage]: crate::reference::layers#stages
/// [forest-picture]: data:image/png,
/// [landforms]: crate::reference::landforms
/// [landforms-outputs]: crate::reference::landforms#outputs
/// [own-parts]: crate::WorldBuilder
/// [recipes]: crate::reference::layers
///
#[doc = include_str!("../reference/biomes-and-plants.md")]
#[doc = hide_pictures!()]
pub mod cover {}

/// [building-edits]: crate::reference::building#edits
/// [climate]: crate::reference::climate
/// [concepts-cache]: crate::WorldBuilder::cache
/// [concepts-chunk]: crate::World::chunk
/// [concepts-footprint]: crate::World::with_footprint
/// [concepts-patch]: crate::World::patch
/// [concepts-region]: crate::heightfield::Region
/// [embedding-the-streamer]: crate::Streamer
/// [how-rivers-work]: crate::erosion::EndlessRivers
/// [landforms-endless-rivers]: crate::reference::landforms#endless-rivers
/// [physics]: crate::World::true_heights
/// [planet-picture]: data:image/png,
/// [recipes-inputs]: crate::reference::layers#inputs
/// [streaming]: crate::World::patch
/// [viewer]: crate::World::patch
///
#[doc = include_str!("../reference/planets-and-detail.md")]
#[doc = hide_pictures!()]
pub mod planets {}

/// [biomes-and-plants]: crate::reference::cover
/// [concepts-cache]: crate::WorldBuilder::cache
/// [concepts-chunk]: crate::World::chunk
/// [concepts-footprint]: crate::World::with_footprint
/// [landforms-outputs]: crate::reference::landforms#outputs
/// [planets-and-detail]: crate::reference::planets
/// [villages-and-roads]: crate::reference::villages
///
#[doc = include_str!("../reference/building.md")]
pub mod building {}

/// [biomes-and-plants]: crate::reference::cover
/// [building]: crate::reference::building
/// [concepts-cache]: crate::WorldBuilder::cache
/// [concepts-chunk]: crate::World::chunk
/// [concepts-footprint]: crate::World::with_footprint
/// [concepts-region]: crate::heightfield::Region
/// [frontier-picture]: data:image/png,
/// [landforms-outputs]: crate::reference::landforms#outputs
/// [performance]: crate
///
#[doc = include_str!("../reference/villages-and-roads.md")]
#[doc = hide_pictures!()]
pub mod villages {}
