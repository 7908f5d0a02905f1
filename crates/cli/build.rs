//! Has the linker put the code that a comparison runs side by side.
//!
//! Linux maps a program 64 KB or more at a time. Scattered, that code would bring in most of the binary.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

const SCRIPT: &str = "hot-code.ld";

fn main() {
    println!("cargo::rerun-if-changed={SCRIPT}");
    if setting("CARGO_CFG_TARGET_OS") != "linux" || setting("PROFILE") != "release" {
        return;
    }
    let argument = format!("-T{}/{SCRIPT}", setting("CARGO_MANIFEST_DIR"));
    if is_taken_by_linker(&argument) {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
}

/// lld and GNU ld take the script. Another linker may not, and the binary works as well without it.
fn is_taken_by_linker(argument: &str) -> bool {
    let folder = setting("OUT_DIR");
    let source = Path::new(&folder).join("empty.rs");
    let mut rustc = Command::new(setting("RUSTC"));
    rustc.arg(&source).args(["--out-dir", &folder, "--target", &setting("TARGET")]);
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(setting("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    rustc.arg(format!("-Clink-arg={argument}")).stderr(Stdio::null());
    fs::write(&source, "fn main() {}").is_ok() && rustc.status().is_ok_and(|it| it.success())
}

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_default()
}
