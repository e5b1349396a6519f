//! Draws a scene: a few shadow maps, and then plants, buildings, water, ground and sky in one pass.
//!
//! The camera is the origin of everything that the graphics card sees. Each tile's offset from it is found
//! in `f64`, and only then narrowed.

mod canvas;
mod cascades;
mod frame;
mod pipelines;
mod uniforms;

pub(crate) use canvas::Canvas;

use crate::gpu::Gpu;
use crate::mode::Mode;
use crate::scene::Scene;
use crate::stream::{Models, Shown};
use anyhow::Result;
use cascades::{CASCADES, Cascade, ShadowMaps};
use frame::{Frame, TileUniforms};
use pipelines::Pipelines;
use std::collections::BTreeSet;
use std::fmt;
use uniforms::Uniforms;

/// A plant that covers fewer pixels than this, or fewer texels of a shadow map, is drawn as its coarse model.
const COARSE_BELOW: f64 = 16.0;
const BACKDROP: wgpu::Color = wgpu::Color { r: 0.1, g: 0.11, b: 0.13, a: 1.0 };
const MAGENTA: wgpu::Color = wgpu::Color { r: 1.0, g: 0.0, b: 1.0, a: 1.0 };

pub(crate) struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    shadow_maps: ShadowMaps,
    /// One for each cascade, and then the camera's.
    frames: Uniforms<Frame>,
    tile_uniforms: Uniforms<TileUniforms>,
}

/// What was in a picture.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Drawn {
    chunks: usize,
    triangles: u64,
    plants: u64,
}

/// A tile that a pass draws.
#[derive(Clone, Copy)]
struct Item<'a> {
    /// Its place among the tiles' uniforms.
    number: usize,
    shown: &'a Shown<'a>,
    /// The pixels or texels that a metre of it covers, at most.
    scale: f64,
}

impl Renderer {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let device = &gpu.device;
        let (frames, tile_uniforms, shadow_maps) =
            (Uniforms::new(device), Uniforms::new(device), ShadowMaps::new(device));
        let pipelines =
            Pipelines::new(device, [&frames.layout, &tile_uniforms.layout, &shadow_maps.layout]);
        Self { gpu: gpu.clone(), pipelines, shadow_maps, frames, tile_uniforms }
    }

    /// Ripples follow `seconds`.
    pub(crate) fn draw(&mut self, scene: &Scene, seconds: f64, canvas: &Canvas) -> Result<Drawn> {
        let Scene { camera, stream, .. } = scene;
        let viewer = camera.viewer(canvas.size())?;
        let gap =
            |shown: &Shown<'_>| shown.tile.bounds.0.distance(camera.position) - shown.tile.bounds.1;
        let mut shown: Vec<_> = stream.shown(&viewer).collect();
        // Nearest first, so that hidden ground is not shaded.
        shown.sort_by(|a, b| gap(a).total_cmp(&gap(b)));

        let cascades = Cascade::all(scene);
        let frame = Frame::new(scene, &cascades, canvas.size(), seconds);
        self.frames
            .write(&self.gpu, (0..CASCADES).map(|cascade| frame.seen_from(cascade)).chain([frame]));
        self.tile_uniforms.write(
            &self.gpu,
            shown.iter().map(|shown| {
                TileUniforms::new(shown, camera, stream.world.tree().spacing(shown.id.level()))
            }),
        );

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        for (layer, cascade) in cascades.iter().enumerate().filter(|_| stream.mode == Mode::Shaded)
        {
            let casters = items(&shown, |shown| {
                cascade.holds(shown.tile.bounds).then_some(1.0 / cascade.texel)
            });
            let mut pass = self.shadow_maps.begin(&mut encoder, layer);
            self.frames.bind(&mut pass, 0, layer);
            self.draw_tiles(&mut pass, &self.pipelines.ground_shadow, &casters);
            self.draw_plants(&mut pass, &self.pipelines.plant_shadow, &casters, &stream.models);
            self.draw_buildings(&mut pass, &self.pipelines.building_shadow, &shown);
        }

        let visible: BTreeSet<_> = stream.visible(&viewer).collect();
        let focal_length =
            f64::from(canvas.size()[1]) / 2.0 / (camera.field_of_view.to_radians() / 2.0).tan();
        let seen = items(&shown, |shown| {
            visible.contains(&shown.id).then(|| focal_length / gap(shown).max(1.0))
        });
        let backdrop = if stream.mode == Mode::Levels { MAGENTA } else { BACKDROP };
        let drawn = self.draw_picture(canvas.begin(&mut encoder, backdrop), scene, &seen, &shown);
        self.gpu.queue.submit([encoder.finish()]);
        Ok(drawn)
    }

    fn draw_picture(
        &self,
        mut pass: wgpu::RenderPass<'_>,
        scene: &Scene,
        seen: &[Item<'_>],
        shown: &[Shown<'_>],
    ) -> Drawn {
        let (pass, pipelines) = (&mut pass, &self.pipelines);
        self.frames.bind(pass, 0, CASCADES);
        self.tile_uniforms.bind(pass, 1, 0);
        pass.set_bind_group(2, &self.shadow_maps.group, &[]);

        let wet: Vec<_> = seen.iter().copied().filter(|item| item.shown.tile.has_water).collect();
        let mut drawn = self.draw_plants(pass, &pipelines.plant, seen, &scene.stream.models);
        drawn.triangles += self.draw_buildings(pass, &pipelines.building, shown);
        drawn.triangles += self.draw_tiles(pass, &pipelines.water, &wet);
        for item in seen {
            let roads = item.shown.tile.roadworks.surface.as_ref();
            pass.set_bind_group(3, roads, &[]);
            let pipeline = if roads.is_some() { &pipelines.road } else { &pipelines.ground };
            drawn.triangles += self.draw_tiles(pass, pipeline, &[*item]);
        }
        match scene.stream.mode {
            Mode::Wireframe => self.draw_wires(pass, seen),
            Mode::Shaded => {
                pass.set_pipeline(&pipelines.sky);
                pass.draw(0..3, 0..1);
            }
            _ => {}
        }
        Drawn { chunks: seen.len(), ..drawn }
    }

    /// Gives the number of triangles.
    fn draw_tiles(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        items: &[Item<'_>],
    ) -> u64 {
        pass.set_pipeline(pipeline);
        for item in items {
            self.draw_indexed(pass, item, &item.shown.indices.triangles, item.shown.indices.count);
        }
        items.iter().map(|item| u64::from(item.shown.indices.count / 3)).sum()
    }

    /// Gives the number of triangles. They are few, and reach beyond their tiles, so none is culled.
    fn draw_buildings(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        shown: &[Shown<'_>],
    ) -> u64 {
        pass.set_pipeline(pipeline);
        let mut triangles = 0;
        for (number, shown) in shown.iter().enumerate() {
            if let Some((vertices, count)) = &shown.tile.roadworks.buildings {
                self.tile_uniforms.bind(pass, 1, number);
                pass.set_vertex_buffer(0, vertices.slice(..));
                pass.draw(0..*count, 0..1);
                triangles += u64::from(count / 3);
            }
        }
        triangles
    }

    fn draw_wires(&self, pass: &mut wgpu::RenderPass<'_>, items: &[Item<'_>]) {
        pass.set_pipeline(&self.pipelines.wire);
        for item in items {
            self.draw_indexed(pass, item, &item.shown.indices.lines, 2 * item.shown.indices.count);
        }
    }

    fn draw_indexed(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        item: &Item<'_>,
        indices: &wgpu::Buffer,
        count: u32,
    ) {
        self.tile_uniforms.bind(pass, 1, item.number);
        pass.set_vertex_buffer(0, item.shown.tile.vertices.slice(..));
        pass.set_vertex_buffer(1, item.shown.tile.colours.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..count, 0, 0..1);
    }

    fn draw_plants(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        items: &[Item<'_>],
        models: &[Models],
    ) -> Drawn {
        let mut drawn = Drawn::default();
        pass.set_pipeline(pipeline);
        for item in items {
            for stand in &item.shown.tile.stands {
                let Models { height, near, distant } = &models[stand.kind];
                let model = match f64::from(*height) * item.scale {
                    ..0.5 => continue,
                    ..COARSE_BELOW => distant,
                    _ => near,
                };
                self.tile_uniforms.bind(pass, 1, item.number);
                pass.set_vertex_buffer(0, model.vertices.slice(..));
                pass.set_vertex_buffer(1, stand.plants.slice(..));
                pass.draw(0..model.count, 0..stand.count);
                drawn.plants += u64::from(stand.count);
                drawn.triangles += u64::from(stand.count) * u64::from(model.count / 3);
            }
        }
        drawn
    }
}

/// The tiles that `scale` gives a scale for.
fn items<'a>(shown: &'a [Shown<'a>], scale: impl Fn(&Shown<'_>) -> Option<f64>) -> Vec<Item<'a>> {
    let item = |(number, shown)| Some(Item { number, shown, scale: scale(shown)? });
    shown.iter().enumerate().filter_map(item).collect()
}

impl fmt::Display for Drawn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} chunks, {} plants, {:.2} million triangles",
            self.chunks,
            self.plants,
            self.triangles as f64 / 1e6
        )
    }
}
