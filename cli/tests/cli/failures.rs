use crate::Folder;
use std::fs;

#[test]
fn bad_usage_exits_with_two() {
    let folder = Folder::new();
    for flags in [
        "--size big",
        "--size -4",
        "--origin 5",
        "--origin 0.5,1",
        "--spacing 0,5",
        "--seed -1",
        "--set seed",
        "--maps hieght",
        "--threads 0",
    ] {
        folder.fails(
            &format!("bake highlands --out out {flags}"),
            2,
            flags.split(' ').next().unwrap(),
        );
    }
    folder.fails("bake highlands", 2, "--out");
}

#[test]
fn a_failed_bake_leaves_earlier_output_as_it_was() {
    let folder = Folder::new();
    folder.ok("bake highlands --out out --size 9");
    let before = folder.contents("out");
    for (flags, words) in [
        ("--size 0", "`region.size` is [0, 0]"),
        ("--size 20000", "at most 16385 x 16385"),
        ("--size 2000000x1", "1048576 along a side"),
        ("--size 4000000000", "at most 32769 x 32769"),
        ("--spacing 0", "`region.spacing`"),
        ("--spacing NaN", "`region.spacing` is [NaN, NaN]"),
        ("--origin 9223372036854775807,0", "within 1e12 m"),
        ("--origin -100000000000,0 --spacing 10", "one sample to spare"),
        ("--input survey=nowhere.tif", "nowhere.tif"),
    ] {
        folder.fails(&format!("bake highlands --out out --seed 5 {flags}"), 1, words);
        folder.fails(&format!("bake highlands --out new/er {flags}"), 1, words);
    }
    assert!(folder.contents("out") == before && !folder.path("new").exists());
    assert!(
        folder.run("check highlands --set region.size=20000").stderr.contains("cannot be baked")
    );
    folder.fails("bake highlands --out out/height.tif --size 9", 1, "it is a file");
}

#[test]
fn a_file_that_cannot_be_placed_undoes_those_before_it() {
    let folder = Folder::new();
    folder.ok("bake highlands --out out --size 9 --maps height");
    fs::create_dir(folder.path("out/slope.png")).unwrap();
    let before = folder.contents("out");
    folder.fails("bake highlands --out out --size 17 --maps height,preview,slope", 1, "slope.png");
    assert!(folder.contents("out") == before);
}

#[cfg(unix)]
#[test]
fn an_interrupted_bake_leaves_nothing_behind() {
    use std::process::{Command, Stdio};
    let folder = Folder::new();
    let mut bake = folder
        .command("bake highlands --out new/out --size 8000 --threads 1")
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    while !folder.path("new/out").exists() {
        assert!(bake.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", bake.id())]).status().unwrap();
    let output = bake.wait_with_output().unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("cancelled")
    );
    assert!(folder.contents("").is_empty());
}
