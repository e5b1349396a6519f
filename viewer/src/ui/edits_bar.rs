//! Undo, redo, saving and loading, for the edits of the ground.

use crate::edits::GroundEdits;
use crate::scene::Scene;
use anyhow::Result;
use eframe::egui::{Button, Key, Modifiers, Ui};

#[derive(Default)]
pub(super) struct EditsBar {
    /// Whether saving waits for leave to replace a file.
    is_asking: bool,
}

impl EditsBar {
    /// They work whether or not the buttons are on show. Ctrl+S is left for the recipe if that has changed too.
    pub(super) fn shortcuts(
        &mut self,
        ui: &Ui,
        edits: &mut GroundEdits,
        shares_save: bool,
    ) -> Result<()> {
        let take = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        if !ui.ctx().egui_wants_keyboard_input() {
            if take(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z)
                || take(Modifiers::COMMAND, Key::Y)
            {
                edits.redo();
            } else if take(Modifiers::COMMAND, Key::Z) {
                edits.undo();
            }
        }
        let is_pressed = ui.input(|input| input.modifiers.command && input.key_pressed(Key::S));
        if edits.is_unsaved()
            && if shares_save { is_pressed } else { take(Modifiers::COMMAND, Key::S) }
        {
            self.save(edits)?;
        }
        Ok(())
    }

    pub(super) fn show(&mut self, ui: &mut Ui, scene: &mut Scene) -> Result<()> {
        let (edits, world) = (&mut scene.edits, &scene.stream.unedited);
        ui.horizontal(|ui| {
            if ui.add_enabled(edits.can_undo(), Button::new("Undo")).clicked() {
                edits.undo();
            }
            if ui.add_enabled(edits.can_redo(), Button::new("Redo")).clicked() {
                edits.redo();
            }
            if ui.add_enabled(!edits.edits().is_empty(), Button::new("Clear")).clicked() {
                edits.clear(world);
            }
        });
        let row = |ui: &mut Ui| {
            let [save, load] = ["Save edits", "Load edits"].map(|label| ui.button(label).clicked());
            self.is_asking &= !ui.text_edit_singleline(&mut edits.name).changed();
            match (save, load) {
                (true, _) => self.save(edits),
                (_, true) => edits.load(world),
                _ => Ok(()),
            }
        };
        ui.horizontal(row).inner
    }

    pub(super) fn ask(&mut self, ui: &mut Ui, edits: &mut GroundEdits) -> Result<()> {
        if !self.is_asking {
            return Ok(());
        }
        let question = format!("{} holds something else, so the edits are not saved.", edits.name);
        ui.colored_label(ui.visuals().warn_fg_color, question);
        let buttons =
            |ui: &mut Ui| ["Replace it", "Leave it"].map(|label| ui.button(label).clicked());
        let [replace, leave] = ui.horizontal(buttons).inner;
        self.is_asking = !(replace || leave);
        if replace { edits.save() } else { Ok(()) }
    }

    fn save(&mut self, edits: &mut GroundEdits) -> Result<()> {
        self.is_asking = edits.would_overwrite();
        if self.is_asking { Ok(()) } else { edits.save() }
    }
}
