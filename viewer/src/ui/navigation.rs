//! From keys and the mouse to the camera.

use crate::args::FIELDS_OF_VIEW;
use crate::camera::Camera;
use crate::scene::Scene;
use eframe::egui::{InputState, Key, PointerButton, Response};
use glam::{DVec2, DVec3};

pub(super) const HELP: &str = "Drag to look, or to turn a planet. WASD moves, E and Q rise and sink, and Shift hurries. \
    Drag with the right button to pan, and scroll to zoom. F changes between flying and walking.";

/// Metres.
const EYE_HEIGHT: f64 = 1.7;
/// Metres a second.
const WALK: f64 = 5.0;
const SPRINT_FACTOR: f64 = 5.0;
/// A flyer covers its own altitude in about a second, and is never slower than at this one.
const LOWEST: f64 = 12.0;
/// The share of the altitude that a point of scrolling covers.
const ZOOM: f64 = 0.004;
/// Above this share of a planet's radius, a drag turns the planet.
const ORBIT: f64 = 0.25;
/// Seconds. After a longer frame the camera does not leap.
const LONGEST_STEP: f64 = 0.25;

#[derive(Default)]
pub(super) struct Navigation {
    pub(super) is_walking: bool,
}

impl Navigation {
    /// While `is_brushing`, the left button is not the camera's.
    pub(super) fn steer(&mut self, view: &Response, scene: &mut Scene, is_brushing: bool) {
        // A camera may outrun the tiles, and must still be able to come back.
        let floor = scene.floor().unwrap_or_else(|| scene.stream.world.height_range().min().into());
        let (before, camera) = (scene.camera.position, &mut scene.camera);
        let altitude = (camera.height() - floor).max(LOWEST);
        if !(is_brushing && view.dragged_by(PointerButton::Primary)) {
            Self::drag(view, camera, altitude);
        }
        let has_keys = !view.ctx.egui_wants_keyboard_input();
        let is_pointed_at = view.hovered();
        view.ctx.input(|input| {
            if is_pointed_at {
                self.zoom(input.smooth_scroll_delta.y.into(), camera, altitude);
            }
            if has_keys && !input.modifiers.command {
                self.keys(input, camera, altitude);
            }
        });

        // While a world is still coarse its ground is not where it will be, and a flyer at rest is left alone.
        if (self.is_walking || scene.camera.position != before || scene.is_settled())
            && let Some(floor) = scene.floor()
        {
            let lowest = floor + EYE_HEIGHT;
            if self.is_walking || scene.camera.height() < lowest {
                scene.camera.set_height(lowest);
            }
        }
    }

    fn drag(view: &Response, camera: &mut Camera, altitude: f64) {
        let radians = camera.field_of_view.to_radians() / f64::from(view.rect.height().max(1.0));
        let drag = DVec2::new(view.drag_delta().x.into(), view.drag_delta().y.into()) * radians;
        let orbit = camera.radius.filter(|radius| altitude > ORBIT * radius);
        if view.dragged() && !view.dragged_by(PointerButton::Secondary) && orbit.is_none() {
            camera.turn(1.5 * drag.x, -1.5 * drag.y);
        } else if view.dragged() {
            // The ground stays under the pointer, though the camera is further from the centre than it.
            let lever = camera
                .radius
                .map_or(1.0, |radius| camera.position.length().min(4.0 * radius) / radius);
            camera.travel((camera.ahead * drag.y - camera.axes()[0] * drag.x) * altitude * lever);
        }
    }

    fn zoom(&self, scroll: f64, camera: &mut Camera, altitude: f64) {
        let factor = (-ZOOM * scroll).exp();
        if self.is_walking {
            camera.field_of_view = (camera.field_of_view * factor)
                .clamp(*FIELDS_OF_VIEW.start(), *FIELDS_OF_VIEW.end());
        } else if scroll != 0.0 {
            // Backing away always climbs, so that scrolling alone leads from the ground to orbit.
            let forward = camera.axes()[2];
            let descent = -forward.dot(camera.up());
            let extra = if scroll < 0.0 { (0.5 - descent).max(0.0) } else { 0.0 };
            camera.travel((forward - camera.up() * extra) * altitude * (1.0 - factor));
            camera.keep_planet_in_view();
        }
    }

    fn keys(&mut self, input: &InputState, camera: &mut Camera, altitude: f64) {
        self.is_walking ^= input.key_pressed(Key::F);
        let axis = |more: Key, less: Key| {
            f64::from(i8::from(input.key_down(more)) - i8::from(input.key_down(less)))
        };
        let [right, _, forward] = camera.axes();
        let way: DVec3 = right * axis(Key::D, Key::A)
            + if self.is_walking { camera.ahead } else { forward } * axis(Key::W, Key::S)
            + camera.up() * axis(Key::E, Key::Q);
        if let Some(way) = way.try_normalize() {
            let speed = if self.is_walking { WALK } else { altitude }
                * if input.modifiers.shift { SPRINT_FACTOR } else { 1.0 };
            let step = speed * f64::from(input.stable_dt).min(LONGEST_STEP);
            camera.travel(way * step.min(0.8 * altitude));
        }
    }
}
