//! Saving, and the questions that keep edits from being lost.

use crate::recipe::Document;
use anyhow::{Result, anyhow};
use cuesta_cli::load::values::assignment;
use eframe::egui::{self, Button, Key, Modifiers, TextEdit, Ui, ViewportCommand};
use std::path::Path;

pub(super) struct FileBar {
    new_name: String,
    assignment: String,
    /// Of the last thing that the user tried.
    error: Option<String>,
    action: Option<Action>,
    closing: Closing,
}

#[derive(Clone, Copy)]
enum Action {
    Save,
    SaveAs,
    Overwrite,
    Revert,
}

#[derive(Clone, Copy, PartialEq)]
enum Closing {
    No,
    Asking,
    Agreed,
}

impl FileBar {
    pub(super) fn new(document: &Document) -> Self {
        let name = document.name().trim_end_matches(".toml");
        let new_name =
            if document.has_file() { format!("{name}-copy.toml") } else { format!("{name}.toml") };
        Self {
            new_name,
            assignment: String::new(),
            error: None,
            action: None,
            closing: Closing::No,
        }
    }

    pub(super) fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    pub(super) fn report(&mut self, result: Result<()>) {
        self.error = result.err().map(|error| format!("{error:#}"));
    }

    /// As [`Self::report`], for what is tried every frame: success leaves the last error on show.
    pub(super) fn report_failure(&mut self, result: Result<()>) {
        if result.is_err() {
            self.report(result);
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, document: &Document) {
        if ui.input(|input| input.pointer.any_pressed()) {
            self.error = None;
        }
        ui.heading(format!(
            "{}{}",
            document.name(),
            if document.is_edited() { " (edited)" } else { "" }
        ));
        ui.horizontal(|ui| {
            let by_key = ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::S));
            if ui.add_enabled(document.has_file(), Button::new("Save")).clicked() || by_key {
                self.request(ui, Action::Save);
            }
            if ui.add_enabled(document.is_edited(), Button::new("Revert")).clicked() {
                self.request(ui, Action::Revert);
            }
            if ui.button("Save as").clicked() {
                self.request(ui, Action::SaveAs);
            }
            ui.text_edit_singleline(&mut self.new_name);
        });
        if document.is_in_conflict() {
            self.ask_about_conflict(ui);
        }
    }

    /// For the keys that have no value yet, and so no control.
    pub(super) fn any_key(&mut self, ui: &mut Ui, document: &mut Document) {
        let field =
            ui.add(TextEdit::singleline(&mut self.assignment).hint_text("any.other.key = value"));
        let is_meant = self.action.is_some() || ui.input(|input| input.key_pressed(Key::Enter));
        if field.lost_focus() && is_meant && !self.assignment.is_empty() {
            let change = assignment(&self.assignment).map_err(|error| anyhow!(error));
            self.report(change.and_then(|change| document.set(&[change])));
            if self.error.is_none() {
                self.assignment.clear();
            }
        }
    }

    /// Does what a button asked for. Call it after the controls, so that a value just typed is not left out.
    pub(super) fn perform(&mut self, document: &mut Document) {
        let done = match self.action.take() {
            None => return,
            Some(Action::Save) => document.save(),
            Some(Action::SaveAs) => document.save_as(Path::new(&self.new_name)),
            Some(Action::Overwrite) => document.overwrite(),
            Some(Action::Revert) => document.revert(),
        };
        // Otherwise the reason why that value was refused stays on show.
        self.report_failure(done);
    }

    /// Keeps the window open if it has unsaved edits, and brings it up to ask about them.
    pub(super) fn hold_close(&mut self, ctx: &egui::Context, is_unsaved: bool) {
        let is_asked_to = ctx.input(|input| input.viewport().close_requested());
        if is_asked_to && is_unsaved && !self.may_close() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            ctx.send_viewport_cmd(ViewportCommand::Focus);
            self.closing = Closing::Asking;
        }
    }

    pub(super) fn allow_close(&mut self) {
        self.closing = Closing::Agreed;
    }

    /// Whether the window may close even with unsaved edits.
    pub(super) fn may_close(&self) -> bool {
        self.closing == Closing::Agreed
    }

    /// Also takes the focus from any field, since it gives its value when it loses that.
    fn request(&mut self, ui: &Ui, action: Action) {
        ui.memory_mut(egui::Memory::stop_text_input);
        (self.action, self.error) = (Some(action), None);
    }

    fn ask_about_conflict(&mut self, ui: &mut Ui) {
        ui.colored_label(
            ui.visuals().warn_fg_color,
            "The file has changed on disk, and there are unsaved edits here.",
        );
        ui.horizontal_wrapped(|ui| {
            if ui.button("Load it and lose my edits").clicked() {
                self.request(ui, Action::Revert);
            }
            if ui.button("Overwrite it").clicked() {
                self.request(ui, Action::Overwrite);
            }
        });
    }

    /// `unsaved` has the names of what would be lost.
    pub(super) fn ask_before_closing<'a>(
        &mut self,
        ui: &Ui,
        unsaved: impl Iterator<Item = &'a str>,
    ) {
        if self.closing == Closing::Asking {
            egui::Modal::new(egui::Id::unique("closing")).show(ui.ctx(), |ui| {
                unsaved.for_each(|name| _ = ui.label(format!("{name} has unsaved edits.")));
                ui.horizontal(|ui| {
                    if ui.button("Go back").clicked() {
                        self.closing = Closing::No;
                    }
                    if ui.button("Close and lose them").clicked() {
                        self.closing = Closing::Agreed;
                        ui.ctx().send_viewport_cmd(ViewportCommand::Close);
                    }
                });
            });
        }
    }
}
