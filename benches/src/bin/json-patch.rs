//! A peer: prints how many changes `json-patch` finds between a resource and a reply.

use json_patch::PatchOperation;
use serde_json::Value;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut documents = Vec::<Value>::new();
    for path in std::env::args_os().skip(1) {
        documents.push(serde_json::from_str(&std::fs::read_to_string(path)?)?);
    }
    let [resource, have] = &documents[..] else { return Err("name two files".into()) };
    let patch = json_patch::diff(have, &resource["config"]);
    // What only the device has is no change.
    println!("{}", patch.iter().filter(|it| !matches!(it, PatchOperation::Remove(_))).count());
    std::mem::forget((documents, patch));
    Ok(())
}
