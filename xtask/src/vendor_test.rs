//! A plugin's own tests, in both of the forms that it ships in.

use anyhow::Result;

use crate::tools::{self, cargo, root, target_folder};

pub(crate) const VENDORS: [&str; 3] = ["bigip", "f5os", "azure"];

pub(crate) fn run(name: Option<&str>, with_peers: bool) -> Result<()> {
    let vendors: Vec<_> =
        VENDORS.into_iter().filter(|vendor| name.is_none_or(|name| name == *vendor)).collect();
    eprintln!("== Built in: {}", vendors.join(", "));
    tools::run(
        cargo(&format!("test --tests {}", packages("trueup", &vendors))).env_remove(PLUGIN_DIR),
    )?;
    loaded(&vendors, &packages("trueup", &vendors))?;
    vendors.iter().filter(|_| with_peers).try_for_each(|vendor| crate::peers::run(vendor))
}

/// `built` selects packages as the last `cargo test` did. Another selection would turn on other
/// features of the dependencies, and build them all again.
pub(crate) fn loaded(vendors: &[&str], built: &str) -> Result<()> {
    eprintln!("== Loaded from shared libraries: {}", vendors.join(", "));
    tools::run(&mut cargo(&format!("build {}", packages("trueup-plugin", vendors))))?;
    let mut test = cargo(&format!("test {built}"));
    for vendor in vendors {
        for entry in root().join("plugins").join(vendor).join("tests").read_dir()? {
            let path = entry?.path();
            if path.extension().is_some_and(|it| it == "rs") || path.join("main.rs").exists() {
                test.arg("--test").args(path.file_stem());
            }
        }
    }
    tools::run(test.env(PLUGIN_DIR, target_folder().join("debug")))
}

/// Tells the test kit to load each plugin from this folder.
const PLUGIN_DIR: &str = "TRUEUP_PLUGIN_DIR";

pub(crate) fn packages(prefix: &str, vendors: &[&str]) -> String {
    vendors.iter().map(|vendor| format!("--package {prefix}-{vendor} ")).collect()
}
