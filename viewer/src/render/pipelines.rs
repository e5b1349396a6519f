//! The shaders, and how each is run.

use super::canvas::{COLOUR, DEPTH, SAMPLES};
use crate::stream::{BuildingVertex, Colours, ModelVertex, Plant, Vertex, road_layout};
use wgpu::{PrimitiveTopology, RenderPipeline, VertexStepMode};

const SHADERS: &str = concat!(
    include_str!("shaders/frame.wgsl"),
    include_str!("shaders/grain.wgsl"),
    include_str!("shaders/air.wgsl"),
    include_str!("shaders/light.wgsl"),
    include_str!("shaders/sky.wgsl"),
    include_str!("shaders/ring.wgsl"),
    include_str!("shaders/ground.wgsl"),
    include_str!("shaders/road.wgsl"),
    include_str!("shaders/building.wgsl"),
    include_str!("shaders/water.wgsl"),
    include_str!("shaders/plant.wgsl"),
);

pub(super) struct Pipelines {
    pub(super) ground: RenderPipeline,
    pub(super) ground_shadow: RenderPipeline,
    pub(super) road: RenderPipeline,
    pub(super) building: RenderPipeline,
    pub(super) building_shadow: RenderPipeline,
    pub(super) wire: RenderPipeline,
    pub(super) water: RenderPipeline,
    pub(super) plant: RenderPipeline,
    pub(super) plant_shadow: RenderPipeline,
    pub(super) sky: RenderPipeline,
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Solid,
    Lines,
    Shadow,
}

type Buffer = Option<wgpu::VertexBufferLayout<'static>>;

impl Pipelines {
    /// `groups` are the layouts of the frame, a tile's uniforms and the shadow maps.
    pub(super) fn new(device: &wgpu::Device, groups: [&wgpu::BindGroupLayout; 3]) -> Self {
        let source = wgpu::ShaderSource::Wgsl(SHADERS.into());
        let module =
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let ground = &[
            buffer::<Vertex>(VertexStepMode::Vertex, Vertex::ATTRIBUTES),
            buffer::<Colours>(VertexStepMode::Vertex, Colours::ATTRIBUTES),
        ];
        let plants = &[
            buffer::<ModelVertex>(VertexStepMode::Vertex, ModelVertex::ATTRIBUTES),
            buffer::<Plant>(VertexStepMode::Instance, Plant::ATTRIBUTES),
        ];
        let buildings =
            &[buffer::<BuildingVertex>(VertexStepMode::Vertex, BuildingVertex::ATTRIBUTES)];
        let roads = road_layout(device);
        let with_roads = [groups[0], groups[1], groups[2], &roads].map(Some);
        let make =
            |name, buffers, pass| pipeline(device, &module, &groups.map(Some), name, buffers, pass);
        Self {
            ground: make("ground", ground, Pass::Solid),
            ground_shadow: make("ground", ground, Pass::Shadow),
            road: pipeline(device, &module, &with_roads, "road", ground, Pass::Solid),
            building: make("building", buildings, Pass::Solid),
            building_shadow: make("building", buildings, Pass::Shadow),
            wire: make("wire", ground, Pass::Lines),
            water: make("water", ground, Pass::Solid),
            plant: make("plant", plants, Pass::Solid),
            plant_shadow: make("plant", plants, Pass::Shadow),
            sky: make("sky", &[], Pass::Solid),
        }
    }
}

fn buffer<T>(step_mode: VertexStepMode, attributes: &'static [wgpu::VertexAttribute]) -> Buffer {
    Some(wgpu::VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes })
}

/// Its shaders are `NAME_vertex` and `NAME_fragment`.
fn pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    groups: &[Option<&wgpu::BindGroupLayout>],
    name: &str,
    buffers: &[Buffer],
    pass: Pass,
) -> RenderPipeline {
    let is_shadow = pass == Pass::Shadow;
    let bind_group_layouts = if is_shadow { &groups[..2] } else { groups };
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts,
        ..Default::default()
    });
    let [vertex, fragment] = ["vertex", "fragment"].map(|stage| format!("{name}_{stage}"));
    let blend = (pass == Pass::Lines).then_some(wgpu::BlendState::ALPHA_BLENDING);
    let targets = &[Some(wgpu::ColorTargetState { blend, ..COLOUR.into() })];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(name),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(&vertex),
            compilation_options: Default::default(),
            buffers,
        },
        fragment: (!is_shadow).then(|| wgpu::FragmentState {
            module,
            entry_point: Some(&fragment),
            compilation_options: Default::default(),
            targets,
        }),
        primitive: wgpu::PrimitiveState {
            topology: if pass == Pass::Lines {
                PrimitiveTopology::LineList
            } else {
                PrimitiveTopology::TriangleList
            },
            cull_mode: (pass == Pass::Solid).then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(pass != Pass::Lines),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            // A surface that the sun only grazes would otherwise shade itself in stripes.
            bias: wgpu::DepthBiasState {
                slope_scale: if is_shadow { -1.5 } else { 0.0 },
                ..Default::default()
            },
        }),
        multisample: wgpu::MultisampleState {
            count: if is_shadow { 1 } else { SAMPLES },
            ..Default::default()
        },
        multiview_mask: None,
        cache: None,
    })
}
