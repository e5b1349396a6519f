//! What the brush has done to the ground: its history, and its file.

use crate::recipe::write_whole;
use anyhow::{Context, Result, ensure};
use cuesta::earthworks::Stroke;
use cuesta::{Edits, World};
use cuesta_cli::disk::free_name;
use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

/// Steps that can be undone. Each takes only the memory of what it changed.
const MAX_UNDO: usize = 200;
/// Of a file.
const MAX_BYTES: u64 = 1 << 30;

pub(crate) struct GroundEdits {
    now: State,
    past: VecDeque<State>,
    future: Vec<State>,
    last_number: u64,
    /// The number of the state that was last loaded or saved.
    saved: u64,
    /// The file that it came from or went to, and what that held.
    on_disk: Option<(PathBuf, Vec<u8>)>,
    /// Where to save and load, as the user has typed it.
    pub(crate) name: String,
}

#[derive(Clone)]
struct State {
    edits: Edits,
    /// No other state has it.
    number: u64,
}

impl GroundEdits {
    /// None yet, to be saved as `path`.
    pub(crate) fn new(world: &World, path: &Path) -> Self {
        Self {
            now: State { edits: world.edits().clone(), number: 0 },
            past: VecDeque::new(),
            future: Vec::new(),
            last_number: 0,
            saved: 0,
            on_disk: None,
            name: path.display().to_string(),
        }
    }

    /// Those in the file at `path`.
    pub(crate) fn open(world: &World, path: &Path) -> Result<Self> {
        let mut edits = Self::new(world, path);
        edits.load(world)?;
        edits.past.clear();
        Ok(edits)
    }

    pub(crate) fn edits(&self) -> &Edits {
        &self.now.edits
    }

    /// Changes whenever the edits do.
    pub(crate) fn number(&self) -> u64 {
        self.now.number
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.now.number != self.saved && !(self.on_disk.is_none() && self.edits().is_empty())
    }

    /// Makes all of `strokes` or none. Unless they go on with a drag, they are a step to undo. `world` has no edits.
    pub(crate) fn draw(
        &mut self,
        world: &World,
        strokes: &[Stroke<3>],
        goes_on: bool,
    ) -> Result<()> {
        // Empty edits may be those of an earlier recipe, with another shape.
        let mut edits = if self.edits().is_empty() { world.edits() } else { self.edits() }.clone();
        for stroke in strokes {
            world.apply(&mut edits, stroke)?;
        }
        self.replace(edits, goes_on);
        Ok(())
    }

    /// It can be undone. `world` has no edits.
    pub(crate) fn clear(&mut self, world: &World) {
        self.replace(world.edits().clone(), false);
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub(crate) fn undo(&mut self) {
        if let Some(earlier) = self.past.pop_back() {
            self.future.push(std::mem::replace(&mut self.now, earlier));
        }
    }

    pub(crate) fn redo(&mut self) {
        if let Some(later) = self.future.pop() {
            self.past.push_back(std::mem::replace(&mut self.now, later));
        }
    }

    /// It can be undone, and a file that cannot be used changes nothing.
    pub(crate) fn load(&mut self, world: &World) -> Result<()> {
        let path = PathBuf::from(&self.name);
        let read = || -> Result<_> {
            let bytes = read(&path)?;
            let edits = world.read_edits(&bytes)?;
            world.with_edits(&edits)?;
            Ok((edits, bytes))
        };
        let (edits, bytes) = read().with_context(|| format!("cannot load {}", self.name))?;
        self.replace(edits, false);
        (self.saved, self.on_disk) = (self.now.number, Some((path, bytes)));
        Ok(())
    }

    /// Whether saving would replace something other than what was loaded or saved here.
    pub(crate) fn would_overwrite(&self) -> bool {
        let path = Path::new(&self.name);
        let is_ours = |(known, bytes): &(PathBuf, Vec<u8>)| {
            known == path && read(path).is_ok_and(|found| found == *bytes)
        };
        path.exists() && !self.on_disk.as_ref().is_some_and(is_ours)
    }

    pub(crate) fn save(&mut self) -> Result<()> {
        ensure!(!self.name.is_empty(), "the edits need a file's name");
        self.write(PathBuf::from(&self.name))
    }

    /// Writes any unsaved edits to a new file, for when the viewer cannot go on, and says where they are.
    pub(crate) fn rescue(&mut self) -> Option<String> {
        if !self.is_unsaved() {
            return None;
        }
        let beside = Path::new(&self.name).with_extension("edits");
        let elsewhere =
            std::env::temp_dir().join(beside.file_name().unwrap_or("ground.edits".as_ref()));
        let mut copies = [beside, elsewhere].into_iter().map(|path| free_name(&path, "unsaved"));
        Some(match copies.find(|copy| self.write(copy.clone()).is_ok()) {
            Some(copy) => format!("your unsaved edits of the ground are in {}", copy.display()),
            None => "your edits of the ground could not be saved".into(),
        })
    }

    fn write(&mut self, path: PathBuf) -> Result<()> {
        let bytes = self.edits().to_bytes();
        write_whole(&path, &bytes)?;
        (self.saved, self.on_disk) = (self.now.number, Some((path, bytes)));
        Ok(())
    }

    fn replace(&mut self, edits: Edits, is_same_step: bool) {
        self.last_number += 1;
        let before = std::mem::replace(&mut self.now, State { edits, number: self.last_number });
        if !is_same_step {
            self.past.push_back(before);
        }
        if self.past.len() > MAX_UNDO {
            self.past.pop_front();
        }
        self.future.clear();
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let about = fs::metadata(path)?;
    ensure!(about.is_file(), "it is not a file");
    ensure!(about.len() <= MAX_BYTES, "it has {} bytes; expected {MAX_BYTES} at most", about.len());
    Ok(fs::read(path)?)
}
