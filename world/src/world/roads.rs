//! The questions that a game asks of a world's sites and roads.

use super::World;
use crate::Error;
use crate::chunk::{footprint_of_level, no_such_node};
use crate::domain::Area;
use crate::earthworks::RouteParams;
use crate::heightfield::{Context, Region};
use crate::lod::NodeId;
use crate::scatter::Aabb;
use crate::stages::{Road, Settlements, Site};
use alloc::vec::Vec;

impl World {
    /// The sites whose radius touches `area`, which may be a [`Region`], in the order of their ids. They are the same at any
    /// footprint, and edits do not change them. It plans no road.
    ///
    /// ```
    /// use cuesta::heightfield::Region;
    /// use cuesta::{Preset, World};
    ///
    /// let recipe = Preset::named("meadow")?.draft().set("sites.kinds.farm.radius", "30")?.build()?;
    /// let farms = World::new(&recipe)?.sites_in(Region::new([0, 0], [6, 6], 1000.0)?)?;
    /// assert!(!farms.is_empty() && farms.iter().all(|site| site.kind() == "farm"));
    /// # Ok::<(), cuesta::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the area is over 128 of `sites.spacing` square or is not within ±1e12, or the ground is not finite.
    pub fn sites_in(&self, area: impl Into<Aabb<2>>) -> Result<Vec<Site>, Error> {
        let area = Area::Rectangle(area.into());
        self.settlements().map_or(Ok(Vec::new()), |stage| stage.sites(area))
    }

    /// The roads that touch `area` or come within 2 m of it, each whole, in the order of their ids. They are the same at
    /// any footprint, and edits do not change them.
    ///
    /// It costs by the area, whatever the footprint, so first ask [`World::is_settled_at`] about a coarse one that is only
    /// to be drawn. [`World::prefetch`] does the same work, and can be cancelled.
    ///
    /// # Errors
    ///
    /// As for [`World::sites_in`].
    pub fn roads_in(&self, area: impl Into<Aabb<2>>) -> Result<Vec<Road>, Error> {
        let area = Area::Rectangle(area.into());
        self.roads(self.settlements(), area)
    }

    /// The sites that touch a node of the world's quadtree. A node whose [patch](World::patch) is too coarse to show any
    /// has none, and costs nothing.
    ///
    /// # Errors
    ///
    /// If the tree has no such node, and as for [`World::sites_in`].
    pub fn sites_on(&self, id: NodeId) -> Result<Vec<Site>, Error> {
        let (stage, area) = self.settled_node(id)?;
        stage.map_or(Ok(Vec::new()), |stage| stage.sites(area))
    }

    /// The same for roads, each of which is whole. Once the node's patch is built, little is left to plan.
    ///
    /// # Errors
    ///
    /// As for [`World::sites_on`].
    pub fn roads_on(&self, id: NodeId) -> Result<Vec<Road>, Error> {
        self.settled_node(id).and_then(|(stage, area)| self.roads(stage, area))
    }

    /// Whether the ground shows sites and roads at a `footprint`: the recipe has some, and its `sites.coarsest` is wider.
    pub fn is_settled_at(&self, footprint: f64) -> bool {
        self.settlements().is_some_and(|stage| stage.show_at(footprint))
    }

    /// Finds the way for a road between two positions of the map, over this world's ground at its footprint, round its
    /// lakes and sea, and across its rivers. Any world can do it, and it builds nothing.
    ///
    /// ```
    /// use cuesta::earthworks::RouteParams;
    /// use cuesta::heightfield::Context;
    /// use cuesta::{Recipe, World};
    ///
    /// let world = World::new(&Recipe::preset("meadow")?)?;
    /// let gentle = RouteParams::default().max_grade(0.1);
    /// let lane = world.route([0.0, 0.0], [600.0, 250.0], gentle, &mut Context::new())?;
    /// assert_eq!(lane.points()[0], [0.0, world.height_at([0.0, 0.0]).into(), 0.0]);
    /// # Ok::<(), cuesta::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`RouteParams::build`], if a position is off a bounded map, or if the work is cancelled, which stops it
    /// within about one tile of rivers.
    pub fn route(
        &self,
        from: impl Into<[f64; 2]>,
        to: impl Into<[f64; 2]>,
        params: RouteParams,
        cx: &mut Context<'_>,
    ) -> Result<Road, Error> {
        self.parts.pipeline.route([from.into(), to.into()], params, self.footprint, cx)
    }

    fn settlements(&self) -> Option<&dyn Settlements> {
        self.parts.pipeline.settlements()
    }

    /// Those of features, and then those that `stage` plans.
    fn roads(&self, stage: Option<&dyn Settlements>, area: Area) -> Result<Vec<Road>, Error> {
        let mut roads = self.parts.pipeline.drawn_roads(area);
        roads.extend(stage.map_or(Ok(Vec::new()), |stage| stage.roads(area))?);
        Ok(roads)
    }

    /// The stage, if the node's patch shows sites, and the node's ground.
    fn settled_node(&self, id: NodeId) -> Result<(Option<&dyn Settlements>, Area), Error> {
        let (tree, level) = (self.tree(), id.level());
        if level > tree.depth() || id.tile().is_some() != self.radius().is_some() {
            return Err(no_such_node(id));
        }
        let area = match id.tile() {
            Some(tile) => Area::Tile(tile),
            None => Area::Rectangle(Aabb::spanned_by(Region::chunk(
                id.index(),
                tree.cells(),
                tree.spacing(level),
            )?)),
        };
        let shown =
            self.settlements().filter(|stage| stage.show_at(footprint_of_level(tree, level)));
        Ok((shown, area))
    }
}
