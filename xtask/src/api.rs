//! The libraries' public API, against that of another revision.

mod surface;

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use self::surface::Surface;
use crate::tools::{self, cargo, root, target_folder};

pub(crate) fn run(revision: &str) -> Result<()> {
    let earlier = tempfile::tempdir()?;
    tools::export(revision, earlier.path())?;
    let now = surfaces(&root())?;
    let mut breaks = 0;
    for (name, before) in surfaces(earlier.path())? {
        let none = Surface::default();
        let after = now.iter().find(|(it, _)| *it == name).map_or(&none, |(_, it)| it);
        let broken = before.broken_by(after);
        println!("{name}: {} added, {} broken", before.added_by(after).len(), broken.len());
        before.added_by(after).iter().for_each(|item| println!("  + {item}"));
        broken.iter().for_each(|item| println!("  ! {item}"));
        breaks += broken.len();
    }
    ensure!(breaks == 0, "a program written against {revision} may no longer compile");
    Ok(())
}

fn surfaces(workspace: &Path) -> Result<Vec<(String, Surface)>> {
    // The setting that allows rustdoc's JSON output would rebuild everything in the usual folder.
    let target = target_folder().join("api");
    let libraries = published_libraries(workspace)?;
    let on_libraries = |action: &str| {
        let mut cargo = cargo(action);
        cargo.args(libraries.iter().flat_map(|name| ["--package", name]));
        cargo.env("RUSTC_BOOTSTRAP", "1").env("RUSTDOCFLAGS", surface::RUSTDOC_FLAGS);
        tools::run(cargo.env("CARGO_TARGET_DIR", &target).current_dir(workspace))
    };
    // Cargo would take one revision's output for the other's.
    on_libraries("clean --quiet")?;
    drop(std::fs::remove_dir_all(target.join("doc")));
    on_libraries("doc --quiet --lib --no-deps --locked")?;
    let read = |name: String| {
        let surface = Surface::read(&target.join(format!("doc/{}.json", name.replace('-', "_"))))?;
        Ok((name, surface))
    };
    libraries.into_iter().map(read).collect()
}

pub(crate) fn published_libraries(workspace: &Path) -> Result<Vec<String>> {
    let mut metadata = cargo("metadata --no-deps --format-version 1");
    let metadata: Value = serde_json::from_str(&tools::output(metadata.current_dir(workspace))?)?;
    let packages = metadata["packages"].as_array().into_iter().flatten();
    let published = packages.filter(|it| it["publish"].is_null());
    let libraries = published.filter(|it| it["targets"][0]["kind"] == json!(["lib"]));
    Ok(libraries.filter_map(|it| Some(it["name"].as_str()?.to_owned())).collect())
}
