//! The host's modules import in one direction, as `ARCHITECTURE.md` lists them.

use std::path::Path;

const LAYERS: [&str; 18] = [
    "text", "uri", "error", "secrets", "source", "http", "options", "vendor", "expand", "manifest",
    "connect", "plan", "apply", "report", "export", "compare", "run", "check",
];

fn source_of(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| source_of(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path.with_extension("rs")).unwrap(),
    }
}

#[test]
fn no_module_imports_a_later_one() {
    for (position, layer) in LAYERS.iter().enumerate() {
        let source = source_of(&Path::new("src").join(layer));
        for later in &LAYERS[position + 1..] {
            let imports = [format!("crate::{later}::"), format!("crate::{later};")];
            assert!(!imports.iter().any(|it| source.contains(it)), "{layer} imports {later}");
        }
    }
}
