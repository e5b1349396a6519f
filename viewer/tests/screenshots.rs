//! The binary, with no window. It needs a GPU.

use cuesta::Preset;
use std::collections::BTreeSet;
use std::process::{Command, Output};

const SIZE: [usize; 2] = [320, 180];

fn viewer(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cuesta-viewer"));
    command.args(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

fn screenshot(preset: &str, arguments: &[&str]) -> Vec<[u8; 3]> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a view.png");
    let mut command =
        viewer(&[preset, "--size", "320x180", "--detail", "2", "--set", "lod.cells=16"]);
    if Preset::named(preset).unwrap().text().contains("\n[map]") {
        command.args(["--set", "region.size=257"]);
    }
    let output = command.args(arguments).arg("--screenshot").arg(&file).output().unwrap();
    assert!(output.status.success(), "{preset}: {output:?}");
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(std::fs::read(file).unwrap())).read_info().unwrap();
    let mut pixels = vec![[0; 3]; SIZE[0] * SIZE[1]];
    reader.next_frame(pixels.as_flattened_mut()).unwrap();
    pixels
}

#[test]
fn every_preset_renders_a_picture_of_its_own() {
    let mut pictures = BTreeSet::new();
    for preset in Preset::all() {
        let pixels = screenshot(preset.name(), &[]);
        // Sky and open sea are smooth, and ground is not.
        let middle = &pixels[70 * SIZE[0]..150 * SIZE[0]];
        let edges = middle.windows(2).filter(|pair| pair[0][1].abs_diff(pair[1][1]) > 4).count();
        assert!(edges > 800, "{} has {edges} edges", preset.name());
        assert!(pictures.insert(pixels));
    }
}

/// The pixels with some magenta backdrop in them that are away from the sky, and the pixels of ground.
fn leaks(pixels: &[[u8; 3]]) -> (usize, usize) {
    let is_backdrop =
        |at: usize| pixels[at][0].min(pixels[at][2]).saturating_sub(pixels[at][1]) > 16;
    let near = |at: usize, reach: usize| {
        let span = move |middle: usize, side: usize| {
            middle.saturating_sub(reach)..(middle + reach + 1).min(side)
        };
        span(at / SIZE[0], SIZE[1])
            .flat_map(move |y| span(at % SIZE[0], SIZE[0]).map(move |x| y * SIZE[0] + x))
    };
    // The sky is what is wholly magenta and joins the top of the picture.
    let (mut sky, mut front) = (vec![false; pixels.len()], Vec::from_iter(0..SIZE[0]));
    while let Some(at) = front.pop() {
        if pixels[at] == [255, 0, 255] && !std::mem::replace(&mut sky[at], true) {
            front.extend(near(at, 1));
        }
    }
    let leaks =
        (0..pixels.len()).filter(|&at| is_backdrop(at) && !near(at, 3).any(|other| sky[other]));
    (leaks.count(), (0..pixels.len()).filter(|&at| !is_backdrop(at)).count())
}

#[test]
fn no_sky_shows_through_the_ground() {
    for preset in Preset::all() {
        let camera = match preset.name() {
            // Where three faces of the cube meet.
            "planet" | "asteroid" => "35.2644,45,12,200,-30",
            // Their horizons are level, and must lie within the picture for the sky to be known.
            "earth" | "moon" => "35.2644,45,12,200,-20",
            "island" => "8000,9000,12,20,-25",
            "alps" => "9500,6300,25,285,-22",
            "mesagen" => "1000,1900,60,0,-8",
            _ => "-100000013,70000021,25,130,-22",
        };
        let mut pixels = screenshot(preset.name(), &["--mode", "levels", "--camera", camera]);
        let (leaked, ground) = leaks(&pixels);
        assert!(
            leaked == 0 && ground > pixels.len() / 3,
            "{}: {leaked} of {ground}",
            preset.name()
        );

        // A crack over half of one pixel would have been found.
        let pixel = &mut pixels[170 * SIZE[0] + 100];
        *pixel = [pixel[0] / 2 + 127, pixel[1] / 2, pixel[2] / 2 + 127];
        assert_eq!(leaks(&pixels).0, 1);
    }
}

#[test]
fn each_mode_draws_something_else() {
    let modes =
        ["shaded", "height", "moisture", "biome", "vegetation", "flow", "wireframe", "levels"];
    let view = |mode| {
        screenshot("meadow", &["--mode", mode, "--camera", "250,300,40", "--set", "lod.range=600"])
    };
    assert_eq!(BTreeSet::from(modes.map(view)).len(), modes.len());
}

#[test]
fn a_failure_names_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("broken.toml"), "version = 1\nterrain = 3").unwrap();
    let mut no_gpu = viewer(&["forest"]);
    no_gpu.env("WGPU_BACKEND", "noop");
    let mut cases = vec![
        (no_gpu, 1, "no GPU was found"),
        (viewer(&["forrest"]), 1, "forest"),
        (viewer(&["broken.toml"]), 1, "broken.toml:2"),
        (viewer(&["forest", "--set", "layers.hills.octaves=99"]), 1, "layers.hills.octaves"),
        (viewer(&["planet", "--camera", "91,0,5"]), 1, "latitude"),
        (viewer(&["forest", "--screenshot", "a.jpg"]), 1, ".png"),
        (viewer(&["forest", "--edits", "broken.toml"]), 1, "cannot load broken.toml"),
        (
            viewer(&["forest", "--edits", "absent", "--screenshot", "a.png"]),
            1,
            "cannot load absent",
        ),
        (viewer(&["forest", "--camera", "1,2"]), 2, "three numbers or five"),
        (viewer(&["forest", "--size", "0x9"]), 2, "from 1 to"),
    ];
    if cfg!(target_os = "linux") {
        cases.push((viewer(&["forest"]), 1, "--screenshot"));
    }
    for (mut command, code, words) in cases {
        let Output { status, stderr, .. } = command.current_dir(&folder).output().unwrap();
        let message = String::from_utf8_lossy(&stderr);
        assert!(status.code() == Some(code) && message.contains(words), "{command:?}: {message}");
    }
}
