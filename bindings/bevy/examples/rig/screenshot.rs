//! With `CUESTA_SCREENSHOT=picture.png`, an example plays by itself, saves that picture and exits. It fails unless the
//! terrain is in the picture, which it finds out by taking another without.

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use cuesta_bevy::Terrain;
use std::path::PathBuf;
use std::time::Duration;

/// The frames that it takes for the shaders to load.
const WARM_UP: u32 = 3;
/// The least share of the picture that the terrain must cover.
const COVERED: f64 = 0.25;

#[derive(Resource)]
pub(crate) struct Photographer {
    /// An example sets this until it has something to show.
    pub(crate) is_waiting: bool,
    path: PathBuf,
    /// Those that have been drawn.
    frames: u32,
    pictures: Vec<Vec<u8>>,
}

impl Photographer {
    pub(super) fn if_wanted() -> Option<Self> {
        let path = std::env::var_os("CUESTA_SCREENSHOT")?.into();
        Some(Self { is_waiting: false, path, frames: 0, pictures: Vec::new() })
    }
}

pub(super) fn photograph(
    mut photographer: ResMut<Photographer>,
    terrain: Single<(&Terrain, &mut Visibility)>,
    mut camera: Single<&mut Camera>,
    mut commands: Commands,
) {
    let (terrain, mut visibility) = terrain.into_inner();
    if terrain.error().is_some() {
        commands.write_message(AppExit::error());
    }
    // A GPU in software is slow, so nothing is drawn until all is there.
    camera.is_active = photographer.frames > 0 || terrain.is_settled() && !photographer.is_waiting;
    if !camera.is_active {
        // Leave the processor to the workers.
        return std::thread::sleep(Duration::from_millis(100));
    }
    photographer.frames += 1;
    match photographer.frames.checked_sub(WARM_UP) {
        Some(0) => {
            let save = save_to_disk(photographer.path.clone());
            commands.spawn(Screenshot::primary_window()).observe(save).observe(compare);
        }
        Some(1) => *visibility = Visibility::Hidden,
        Some(2) => _ = commands.spawn(Screenshot::primary_window()).observe(compare),
        _ => {}
    }
}

fn compare(
    shot: On<ScreenshotCaptured>,
    mut photographer: ResMut<Photographer>,
    mut exit: MessageWriter<AppExit>,
) {
    photographer.pictures.extend(shot.image.data.clone());
    let [with, without] = &photographer.pictures[..] else { return };
    let differ = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 8);
    let changed = with.chunks(4).zip(without.chunks(4)).filter(differ).count();
    let share = changed as f64 / (with.len() / 4) as f64;
    info!("the terrain covers {:.0}% of the picture", 100.0 * share);
    exit.write(if share >= COVERED { AppExit::Success } else { AppExit::error() });
}
