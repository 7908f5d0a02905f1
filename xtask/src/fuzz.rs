//! Runs the targets in `fuzz/` under libFuzzer.

use anyhow::{Context, Result};

use crate::tools::{cargo, output, root, run, target_folder};

/// Each with the length of its longest input.
const TARGETS: [(&str, usize); 8] = [
    ("documents", 1024),
    ("paths", 128),
    ("placeholders", 128),
    ("rules", 1024),
    ("templates", 2048),
    ("tmsh", 1024),
    ("uris", 256),
    ("vendor_strings", 256),
];

pub(crate) fn names() -> [&'static str; 8] {
    TARGETS.map(|(name, _)| name)
}

/// One target after another, until one finds something.
pub(crate) fn targets(only: Option<&str>, seconds: u32) -> Result<()> {
    output(&mut cargo("fuzz --version")).context("run `cargo install --locked cargo-fuzz`")?;
    for (name, longest) in TARGETS.iter().filter(|(name, _)| only.is_none_or(|it| it == *name)) {
        let corpus = format!("fuzz/corpus/{name}");
        std::fs::create_dir_all(root().join(&corpus))?;
        // The parsers hold no unsafe code, and without a sanitiser they need no nightly compiler.
        let mut fuzz = cargo("fuzz run --sanitizer none --codegen-units 4 --target-dir");
        fuzz.arg(target_folder().join("fuzz"));
        fuzz.arg(name).args([corpus, format!("fuzz/seeds/{name}")]).args(["--", "-timeout=10"]);
        run(fuzz.args([format!("-max_total_time={seconds}"), format!("-max_len={longest}")]))?;
    }
    Ok(())
}
