//! From the pointer to strokes on the ground.

use crate::scene::{Ring, Scene};
use anyhow::Result;
use cuesta::World;
use cuesta::earthworks::Stroke;
use eframe::egui::{ComboBox, Key, Pos2, Response, Slider, Ui};
use glam::{DVec2, DVec3};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

const HELP: &str = "Drag on the ground. Hold Alt, or drag with the middle button, to look. \
    [ and ] change the radius, and Esc puts the brush away.";

/// At full strength: the radii that the ground moves by in a second, and how fast the other tools
/// close in on their aim, in e-foldings a second. Both are tuned by eye.
const LIFT_RATE: f64 = 0.8;
const BLEND_RATE: f64 = 16.0;
/// Seconds that one frame of a drag counts for. A click counts for the most.
const LONGEST_DAB: f64 = 0.2;
/// A quick drag is filled in with dabs this many radii apart, each counting for this many seconds.
const DAB_GAP: f64 = 0.25;
const PASSING_DAB: f64 = 0.03;
/// In one frame. A longer leap, as from a ridge to the valley behind it, is not filled in.
const MAX_DABS: f64 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tool {
    Raise,
    Lower,
    Flatten,
    Smooth,
    Paint,
    Fell,
}

const TOOLS: [(Tool, &str); 6] = [
    (Tool::Raise, "Heaps the ground up"),
    (Tool::Lower, "Digs"),
    (Tool::Flatten, "Levels the ground to where the drag began"),
    (Tool::Smooth, "Rounds off bumps"),
    (Tool::Paint, "Paints a biome, with its plants"),
    (Tool::Fell, "Fells the plants in the ring"),
];

pub(super) struct Brush {
    tool: Option<Tool>,
    /// Metres.
    pub(super) radius: f64,
    strength: f64,
    biome: usize,
    drag: Option<Drag>,
}

struct Drag {
    /// Where the last dab was, and the camera and the ray that found that place.
    place: DVec3,
    ray: [DVec3; 2],
    /// Of the ground where it began.
    height: f64,
    /// The edits' number after its last stroke. If that is not theirs now, the next is another step to undo.
    drawn: Option<u64>,
    felled: BTreeSet<u64>,
}

impl Default for Brush {
    fn default() -> Self {
        Self { tool: None, radius: 10.0, strength: 0.5, biome: 0, drag: None }
    }
}

impl Brush {
    pub(super) fn show(&mut self, ui: &mut Ui, world: &World) {
        ui.horizontal_wrapped(|ui| {
            for (tool, help) in TOOLS {
                let is_held = self.tool == Some(tool);
                if ui.selectable_label(is_held, format!("{tool:?}")).on_hover_text(help).clicked() {
                    self.tool = (!is_held).then_some(tool);
                }
            }
        });
        let radius = Slider::new(&mut self.radius, radii(world)).logarithmic(true);
        ui.add(radius.suffix(" m").text("radius"));
        ui.add(Slider::new(&mut self.strength, 0.01..=1.0).text("strength"));
        if self.tool == Some(Tool::Paint) {
            let name = |biome: usize| world.biomes().get(biome).map_or("", |biome| biome.name());
            let count = world.biomes().len().min(256);
            ComboBox::from_label("biome").show_index(ui, &mut self.biome, count, name);
        }
        ui.weak(HELP);
    }

    /// Whether a drag with the left button is the brush's, and not the camera's.
    pub(super) fn has_pointer(&self, view: &Response) -> bool {
        self.tool.is_some() && !view.ctx.input(|input| input.modifiers.alt)
    }

    /// Moves the ring to the pointer, and draws while the left button is down.
    pub(super) fn work(&mut self, view: &Response, scene: &mut Scene) -> Result<()> {
        self.keys(view, &scene.stream.world);
        let (is_down, seconds) =
            view.ctx.input(|input| (input.pointer.primary_down(), f64::from(input.stable_dt)));
        // A click may begin and end within one slow frame.
        let is_drawing = view.is_pointer_button_down_on() && is_down || view.clicked();
        self.drag.take_if(|_| !is_drawing);
        scene.ring = None;
        let pointer = view.interact_pointer_pos().or(view.hover_pos());
        let (Some(tool), Some(pointer)) = (self.tool, pointer.filter(|_| self.has_pointer(view)))
        else {
            return Ok(());
        };
        // Under a still pointer the place stays, or a mound would creep towards the camera as it grew.
        let ray = [scene.camera.position, ray_through(pointer, view, scene)];
        let kept = self.drag.as_ref().filter(|drag| drag.ray == ray).map(|drag| drag.place);
        let Some(place) = kept.or_else(|| scene.stream.pick(ray[0], ray[1])) else { return Ok(()) };
        scene.ring = Some(Ring { centre: place, radius: self.radius });
        if !is_drawing {
            return Ok(());
        }

        let seconds = if self.drag.is_some() { seconds.min(LONGEST_DAB) } else { LONGEST_DAB };
        let height = scene.stream.height_of(place);
        let mut drag = self.drag.take().unwrap_or_else(|| Drag {
            place,
            ray,
            height,
            drawn: None,
            felled: BTreeSet::new(),
        });
        let strokes = self.strokes(tool, &mut drag, place, seconds, scene);
        let drag = self.drag.insert(Drag { place, ray, ..drag });
        if !strokes.is_empty() {
            let goes_on = drag.drawn == Some(scene.edits.number());
            scene.edits.draw(&scene.stream.unedited, &strokes, goes_on)?;
            drag.drawn = Some(scene.edits.number());
        }
        Ok(())
    }

    /// Also keeps the settings within what the world allows, which a new recipe may have changed.
    fn keys(&mut self, view: &Response, world: &World) {
        if !view.ctx.egui_wants_keyboard_input() {
            view.ctx.input(|input| {
                let presses = |key| input.num_presses(key) as i32;
                let steps = presses(Key::CloseBracket) - presses(Key::OpenBracket);
                self.radius *= (f64::from(steps) / 3.0).exp2();
                self.tool.take_if(|_| input.key_pressed(Key::Escape));
            });
        }
        self.radius = self.radius.clamp(*radii(world).start(), *radii(world).end());
        self.biome = self.biome.min(world.biomes().len().saturating_sub(1));
    }

    /// The dabs from the drag's last place to `place`.
    fn strokes(
        &self,
        tool: Tool,
        drag: &mut Drag,
        place: DVec3,
        seconds: f64,
        scene: &Scene,
    ) -> Vec<Stroke<3>> {
        let dabs = (drag.place.distance(place) / (DAB_GAP * self.radius)).ceil().max(1.0);
        let dabs = if dabs > MAX_DABS { 1.0 } else { dabs };
        let effort =
            self.strength * if dabs > 1.0 { PASSING_DAB.max(seconds / dabs) } else { seconds };
        let (radius, metres) = (self.radius, (LIFT_RATE * self.radius * effort) as f32);
        let weight = 1.0 - (-BLEND_RATE * effort).exp() as f32;
        let mut strokes = Vec::new();
        for at in (1..=dabs as u32).map(|dab| drag.place.lerp(place, f64::from(dab) / dabs)) {
            strokes.push(match tool {
                Tool::Raise => Stroke::raise(at, radius, metres).hardness(0.1),
                Tool::Lower => Stroke::lower(at, radius, metres).hardness(0.1),
                Tool::Flatten => Stroke::flatten(at, radius, drag.height as f32).strength(weight),
                Tool::Smooth => Stroke::smooth(at, radius).strength(weight),
                Tool::Paint => Stroke::paint(at, radius, self.biome as u8).strength(weight),
                Tool::Fell => {
                    let standing = scene.stream.plants_near(at, radius);
                    let standing = standing.filter(|&(id, _)| drag.felled.insert(id));
                    strokes.extend(standing.map(|(id, foot)| Stroke::fell(foot, id)));
                    continue;
                }
            });
        }
        strokes
    }
}

/// From the finest cell to the largest stroke that the world's edits take.
fn radii(world: &World) -> RangeInclusive<f64> {
    let largest = world.edits().largest_radius();
    world.tree().spacing(world.tree().depth()).min(largest)..=largest
}

fn ray_through(pointer: Pos2, view: &Response, scene: &Scene) -> DVec3 {
    let aside = (pointer - view.rect.center()) / (view.rect.height() / 2.0).max(1.0);
    scene.camera.ray(DVec2::new(aside.x.into(), (-aside.y).into()))
}
