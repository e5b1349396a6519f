//! Runs the real binary in scratch folders.

mod bake;
mod building;
mod climate;
mod convert;
mod cost;
mod engines;
mod erode;
mod failures;
mod heightmaps;
mod hill;
mod importers;
mod inputs;
mod living;
mod manifests;
mod meshes;
mod names;
mod painted_maps;
mod placing;
mod planets;
mod reading;
mod recipes;
mod replacing;
mod resuming;
mod stored;
mod tiles;
mod upscale;

use cuesta::heightfield::{Grid, Region};
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

struct Folder(tempfile::TempDir);

struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// Arguments are split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cuesta"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    fn run(&self, arguments: &str) -> Run {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { status: output.status.code(), stdout, stderr }
    }

    /// Expects success with nothing on standard error, and gives standard output.
    #[track_caller]
    fn ok(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!((run.status, &*run.stderr), (Some(0), ""), "{arguments}");
        run.stdout
    }

    /// Expects success, and `words` on standard error.
    #[track_caller]
    fn warns(&self, arguments: &str, words: &str) -> String {
        let run = self.run(arguments);
        assert!(run.status == Some(0) && run.stderr.contains(words), "{arguments}: {}", run.stderr);
        run.stdout
    }

    #[track_caller]
    fn fails(&self, arguments: &str, status: i32, words: &str) {
        let run = self.run(arguments);
        assert_eq!((run.status, &*run.stdout), (Some(status), ""), "{arguments}: {}", run.stderr);
        assert!(run.stderr.contains(words), "{arguments}: {}", run.stderr);
    }

    fn heights(&self, out: &str) -> Grid {
        cuesta_formats::read(self.path(out).join("height.tif")).unwrap().into_heights()
    }

    /// Writes a GeoTIFF with the `height` of each column and row.
    fn heightmap(
        &self,
        name: &str,
        size: [usize; 2],
        spacing: [f64; 2],
        height: impl Fn(usize, usize) -> f32,
    ) {
        let heights = (0..size[0] * size[1]).map(|index| height(index % size[0], index / size[0]));
        let (heights, file) = (
            Grid::new(heights.collect(), size).unwrap(),
            fs::File::create(self.path(name)).unwrap(),
        );
        cuesta_formats::write_tiff(
            file,
            heights.view(),
            Region::oblong([0, 0], size, spacing).unwrap(),
        )
        .unwrap();
    }

    fn picture(&self, name: &str) -> Grid<[u8; 3]> {
        self.png(name)
    }

    /// The bytes of each pixel, which must be `N`.
    fn png<const N: usize>(&self, name: &str) -> Grid<[u8; N]> {
        let file = std::io::BufReader::new(fs::File::open(self.path(name)).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        assert_eq!(reader.info().bytes_per_pixel(), N);
        let size = <[u32; 2]>::from(reader.info().size()).map(|side| side as usize);
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut bytes).unwrap();
        Grid::new(bytes.as_chunks().0.to_vec(), size).unwrap()
    }

    fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_slice(&fs::read(self.path(name)).unwrap()).unwrap()
    }

    fn manifest(&self, out: &str) -> serde_json::Value {
        self.json(&format!("{out}/manifest.json"))
    }

    /// Every entry of a folder, hidden ones too, with the contents of those that are files.
    fn contents(&self, out: &str) -> BTreeMap<String, Option<Vec<u8>>> {
        let entries = fs::read_dir(self.path(out)).unwrap().map(Result::unwrap);
        entries
            .map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).ok()))
            .collect()
    }
}
