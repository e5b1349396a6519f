use crate::Folder;
use cuesta::Preset;

#[test]
fn every_listed_preset_can_be_written_out_checked_and_baked_alike() {
    let folder = Folder::new();
    let listed = folder.ok("presets");
    assert!(listed.starts_with("island "));
    for name in listed.lines().map(|line| line.split(' ').next().unwrap()) {
        folder.ok(&format!("init {name} mine/{name}.toml"));
        assert!(folder.ok(&format!("check mine/{name}.toml")).contains("valid"));
        folder.ok(&format!("bake mine/{name}.toml --out file/{name} --size 20"));
        // The second time, a folder has the preset's name.
        for _ in 0..2 {
            folder.ok(&format!("bake {name} --out {name} --size 20"));
        }
        assert!(folder.contents(&format!("file/{name}")) == folder.contents(name));
    }
}

#[test]
fn init_replaces_a_file_only_when_forced() {
    let folder = Folder::new();
    folder.write("mine.toml", "precious");
    folder.fails("init highlands mine.toml", 1, "--force");
    assert_eq!(folder.contents("")["mine.toml"].as_deref(), Some(&b"precious"[..]));
    folder.ok("init highlands mine.toml --force");
    folder.ok("check mine.toml");
    folder.fails("init highlands new/", 1, "does not name a file");
}

#[test]
fn the_schema_is_printed_and_a_recipe_may_name_it() {
    let folder = Folder::new();
    let schema: serde_json::Value = serde_json::from_str(&folder.ok("schema")).unwrap();
    assert_eq!(schema["required"], serde_json::json!(["terrain", "version"]));
    let preset = Preset::named("highlands").unwrap().text();
    folder.write("mine.toml", format!("#:schema ./recipe.schema.json\n\n{preset}"));
    folder.ok("check mine.toml");
}

#[test]
fn a_fault_is_shown_with_its_file_and_line() {
    let folder = Folder::new();
    folder.write("bad.toml", "\u{feff}version = 1\r\n[terrain]\r\nhieght = 0\r\n");
    for command in ["check bad.toml", "bake bad.toml --out out"] {
        folder.fails(command, 1, "bad.toml:3: `terrain.hieght` is not a known key; expected one of height, finish, range, sea_level. Did you mean `height`?");
        folder.fails(command, 1, "hieght = 0");
    }
    folder.fails(
        "check highlands --set layers.ridges.wavelength=0",
        1,
        "on the command line: `layers.ridges.wavelength` is 0",
    );
    folder.fails("check higlands", 1, "Did you mean `highlands`?");
    assert!(folder.contents("").keys().eq(["bad.toml"]));
}

#[test]
fn utf16_is_read_and_other_encodings_are_named() {
    let (folder, text) =
        (Folder::new(), format!("\u{feff}# é\n{}", Preset::named("highlands").unwrap().text()));
    for encode in [u16::to_le_bytes, u16::to_be_bytes] {
        folder.write("wide.toml", text.encode_utf16().flat_map(encode).collect::<Vec<_>>());
        folder.ok("check wide.toml");
    }
    folder.write("latin.toml", b"version = 1\n# caf\xE9\n");
    folder.fails("check latin.toml", 1, "line 2 is not UTF-8");
    folder.write("long.toml", vec![b'#'; 2 << 20]);
    folder.fails("check long.toml", 1, "at most 1048576 bytes");
    folder.write("later.json", r#"{ "version": 2 }"#);
    folder.fails("check later.json", 1, "newer cuesta");
}
