//! The C header and the C# bindings are what the Rust source gives. `UPDATE_BINDINGS=1` rewrites them.

use std::{env, fs, path::Path};

fn assert_up_to_date(path: &str, generated: &[u8]) {
    if env::var_os("UPDATE_BINDINGS").is_some() {
        fs::write(path, generated).unwrap();
    }
    // Git may have changed the line endings.
    let stored = fs::read_to_string(path).unwrap();
    let is_same = stored.lines().eq(str::from_utf8(generated).unwrap().lines());
    assert!(is_same, "{path} is out of date: set UPDATE_BINDINGS=1 to rewrite it");
}

#[test]
fn the_header_is_up_to_date() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate();
    let mut header = Vec::new();
    bindings.unwrap().write(&mut header);
    assert_up_to_date("duel.h", &header);
}

#[test]
fn the_csharp_bindings_are_up_to_date() {
    let mut sources: Vec<_> =
        fs::read_dir("src").unwrap().map(|file| file.unwrap().path()).collect();
    sources.sort();
    let generated = Path::new(env!("CARGO_TARGET_TMPDIR")).join("Native.g.cs");
    sources
        .iter()
        .fold(csbindgen::Builder::default(), |builder, source| builder.input_extern_file(source))
        .csharp_namespace("Duels")
        .csharp_class_name("Native")
        .csharp_class_accessibility("public")
        .csharp_dll_name("duel")
        // On iOS, Unity links the static library into the game.
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .csharp_generate_const_filter(|name| name.starts_with("DUEL_"))
        .generate_csharp_file(&generated)
        .unwrap();
    assert_up_to_date("../csharp/Duels/Native.g.cs", &fs::read(generated).unwrap());
}
