//! The window: a view of the world, and a panel beside it.

mod brush;
#[cfg(test)]
mod brush_tests;
mod controls;
mod curve;
#[cfg(test)]
mod driver;
mod edits_bar;
mod file_bar;
mod navigation;
mod readout;
#[cfg(test)]
mod road_tests;
#[cfg(test)]
mod tests;
mod view_options;
mod viewport;

use crate::args::Args;
use crate::gpu::{self, Gpu};
use crate::recipe::Document;
use crate::scene::{Opening, Scene};
use anyhow::{Result, anyhow};
use brush::Brush;
use cuesta_cli::messages::warn;
use edits_bar::EditsBar;
use eframe::egui::{self, Ui};
use eframe::egui_wgpu::RenderState;
use file_bar::FileBar;
use navigation::Navigation;
use std::cell::OnceCell;
use std::rc::Rc;
use viewport::Viewport;

/// Seconds between two looks at the recipe's file.
const POLL: f64 = 0.3;

struct App {
    document: Document,
    /// Of the document, when the scene was last given its recipe.
    revision: u64,
    polled_at: f64,
    scene: Scene,
    viewport: Viewport,
    navigation: Navigation,
    file_bar: FileBar,
    brush: Brush,
    edits_bar: EditsBar,
    /// Why the window closed itself, if it did.
    failure: Rc<OnceCell<String>>,
}

pub(crate) fn run(document: Document, opening: Opening, args: &Args) -> Result<()> {
    // eframe is given no adapter, so it picks one that can draw on the window. On a machine with two
    // graphics cards, the faster may not.
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_inner_size(args.size.map(|side| side as f32)),
        ..Default::default()
    };
    let failure = Rc::<OnceCell<String>>::default();
    let create = |cx: &eframe::CreationContext<'_>| {
        let state = cx.wgpu_render_state.clone().ok_or("the window has no wgpu")?;
        let gpu = gpu::of_window(&state);
        let scene = Scene::new(&gpu, opening, args)?;
        Ok(Box::new(App::new(&gpu, state, document, scene, failure.clone())) as _)
    };
    eframe::run_native("cuesta", options, Box::new(create)).map_err(|error| {
        anyhow!("cannot open a window; --screenshot draws without one: {error}")
    })?;
    failure.get().map_or(Ok(()), |cause| Err(anyhow!("{cause}")))
}

impl App {
    fn new(
        gpu: &Gpu,
        state: RenderState,
        document: Document,
        scene: Scene,
        failure: Rc<OnceCell<String>>,
    ) -> Self {
        Self {
            revision: document.revision(),
            polled_at: 0.0,
            scene,
            viewport: Viewport::new(gpu, state),
            navigation: Navigation::default(),
            file_bar: FileBar::new(&document),
            brush: Brush::default(),
            edits_bar: EditsBar::default(),
            document,
            failure,
        }
    }

    /// A lost graphics card cannot even draw a question, so edits are saved at once and the window closes.
    fn close_if_gpu_is_lost(&mut self, ctx: &egui::Context) {
        let Some(cause) = self.scene.gpu_loss() else { return };
        if self.failure.set(cause.into()).is_ok() {
            self.rescue_edits();
            self.file_bar.allow_close();
            ctx.send_viewport_cmd(egui::ViewportCommand::Close);
        }
    }

    fn rescue_edits(&mut self) {
        for whereabouts in [self.document.rescue(), self.scene.edits.rescue()].into_iter().flatten()
        {
            warn(&whereabouts);
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let now = ui.input(|input| input.time);
        if now > self.polled_at + POLL {
            self.polled_at = now;
            self.document.poll();
        }
        egui::Panel::left("panel")
            .default_size(340.0)
            .min_size(300.0)
            .show(ui, |ui| self.panel(ui));
        if std::mem::replace(&mut self.revision, self.document.revision()) != self.revision {
            self.scene.set_recipe(self.document.recipe());
        }
        egui::CentralPanel::no_frame().show(ui, |ui| {
            let view = ui.allocate_response(ui.available_size(), egui::Sense::click_and_drag());
            self.navigation.steer(&view, &mut self.scene, self.brush.has_pointer(&view));
            self.file_bar.report_failure(self.brush.work(&view, &mut self.scene));
            let drawn = self.viewport.show(ui, view.rect, &mut self.scene, now);
            let errors = [self.document.disk_error(), self.file_bar.error()].into_iter().flatten();
            readout::show(ui, view.rect, &self.scene, drawn, errors.chain(self.scene.errors()));
        });
        // The water never stops.
        ui.ctx().request_repaint();
    }

    fn panel(&mut self, ui: &mut Ui) {
        let (edits, is_edited) = (&mut self.scene.edits, self.document.is_edited());
        let by_key = self.edits_bar.shortcuts(ui, edits, is_edited);
        self.file_bar.show(ui, &self.document);
        self.file_bar.report_failure(by_key.and(self.edits_bar.ask(ui, edits)));
        let unsaved =
            [is_edited.then(|| self.document.name()), edits.is_unsaved().then_some("The ground")];
        self.file_bar.ask_before_closing(ui, unsaved.into_iter().flatten());
        ui.separator();
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            view_options::show(ui, &mut self.scene, &mut self.navigation);
            let title = if self.scene.edits.is_unsaved() { "Brush (edited)" } else { "Brush" };
            egui::CollapsingHeader::new(title).id_salt("brush").show(ui, |ui| {
                self.brush.show(ui, &self.scene.stream.world);
                self.file_bar.report_failure(self.edits_bar.show(ui, &mut self.scene));
            });
            ui.separator();
            let mut settings = self.document.settings().clone();
            controls::show(ui, self.document.recipe(), &mut settings);
            if settings != *self.document.settings() {
                self.file_bar.report(self.document.edit(&settings));
            }
            ui.separator();
            self.file_bar.any_key(ui, &mut self.document);
        });
        self.file_bar.perform(&mut self.document);
    }
}

impl eframe::App for App {
    /// Unlike `ui`, this runs while the window is hidden.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        self.close_if_gpu_is_lost(ctx);
        self.file_bar.hold_close(ctx, self.document.is_edited() || self.scene.edits.is_unsaved());
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if self.failure.get().is_none() {
            self.show(ui);
        }
    }
}

/// egui panics if the graphics card has no room for its own buffers, and eframe stops if it loses the
/// window's surface. Edits outlive both, unless the user has chosen to lose them.
impl Drop for App {
    fn drop(&mut self) {
        if !self.file_bar.may_close() {
            self.rescue_edits();
        }
    }
}
