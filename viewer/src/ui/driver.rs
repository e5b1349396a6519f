//! Drives the whole app in tests, by a pointer and keys. It needs a GPU, and no window.

use super::App;
use crate::args::Args;
use crate::gpu::{self, Gpu};
use crate::recipe::Document;
use crate::scene::{Opening, Scene};
use clap::Parser;
use eframe::egui::{self, Pos2};
use eframe::egui_wgpu::{RenderState, WgpuConfiguration};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use std::time::{Duration, Instant};

pub(super) const HILLS: &str = r#"version = 1
terrain = { height = "hills", range = [-300, 300] }
lod = { cells = 8, spacing = 8, range = 2000 }
layers.hills = { kind = "perlin", wavelength = 700, octaves = 3, amplitude = 60 }  # low
"#;
/// Only so that a test that would hang fails instead.
pub(super) const FOR_EVER: Duration = Duration::from_secs(300);

pub(super) struct Driver {
    pub(super) gpu: Gpu,
    pub(super) harness: Harness<'static, App>,
    pub(super) discards_edits: bool,
}

/// A test that ends with unsaved edits should leave no file of them behind.
impl Drop for Driver {
    fn drop(&mut self) {
        if self.discards_edits {
            self.harness.state_mut().file_bar.allow_close();
        }
    }
}

impl Driver {
    pub(super) fn start(arguments: &[&str]) -> Self {
        let (args, gpu) =
            (Args::parse_from(["cuesta-viewer"].iter().chain(arguments)), gpu::open().unwrap());
        let mut document = Document::open(&args.recipe).unwrap();
        document.set(&args.overrides()).unwrap();
        let scene =
            Scene::new(&gpu, Opening::new(document.recipe(), &args).unwrap(), &args).unwrap();
        let config = WgpuConfiguration { wgpu_setup: gpu.clone().into(), ..Default::default() };
        let state = pollster::block_on(RenderState::create(
            &config,
            &gpu.instance,
            None,
            Default::default(),
        ))
        .unwrap();
        let app = App::new(&gpu, state, document, scene, Default::default());
        let builder = Harness::builder()
            .with_size([480.0, 900.0])
            .with_pixels_per_point(0.5)
            .with_max_steps(1);
        let mut driver = Self {
            gpu,
            harness: builder.build_ui_state(|ui, app| app.show(ui), app),
            discards_edits: true,
        };
        driver.settle();
        driver
    }

    pub(super) fn app(&self) -> &App {
        self.harness.state()
    }

    pub(super) fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while {
            self.harness.step();
            self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            !is_done(self)
        } {
            assert!(started.elapsed() < FOR_EVER);
        }
    }

    pub(super) fn settle(&mut self) {
        self.until(|driver| driver.app().scene.is_settled());
        assert_eq!(self.app().scene.errors().next(), None);
    }

    pub(super) fn picture(&self) -> Vec<[u8; 3]> {
        self.app().viewport.canvas.read(&self.gpu).unwrap()
    }

    pub(super) fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.harness.run_steps(2);
    }

    pub(super) fn drag(&mut self, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        (1..=4).for_each(|step| self.harness.hover_at(from.lerp(to, step as f32 / 4.0)));
        self.harness.drop_at(to);
        self.harness.step();
    }

    /// Asks the window to close, and says whether it refused.
    pub(super) fn is_held_open(&mut self) -> bool {
        let mut input = egui::RawInput::default();
        let window = input.viewports.entry(egui::ViewportId::ROOT).or_default();
        window.events.push(egui::ViewportEvent::Close);
        let output = egui::Context::default().run_logic(&input, |ctx| {
            eframe::App::logic(self.harness.state_mut(), ctx, &mut eframe::Frame::_new_kittest());
        });
        output
            .viewport_commands
            .values()
            .any(|all| all.contains(&egui::ViewportCommand::CancelClose))
    }

    pub(super) fn ground(&self) -> f32 {
        self.app().scene.stream.world.height_at([130.0, -420.0])
    }
}

pub(super) fn changed_share(before: &[[u8; 3]], after: &[[u8; 3]]) -> f64 {
    let differs = |(a, b): &(&[u8; 3], &[u8; 3])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 3);
    before.iter().zip(after).filter(differs).count() as f64 / before.len() as f64
}

pub(super) fn hills() -> (tempfile::TempPath, Driver) {
    let path = tempfile::Builder::new()
        .prefix("hills")
        .suffix(".toml")
        .tempfile()
        .unwrap()
        .into_temp_path();
    std::fs::write(&path, HILLS).unwrap();
    let driver =
        Driver::start(&[path.to_str().unwrap(), "--mode", "height", "--camera", "0,0,400,0,-50"]);
    (path, driver)
}
