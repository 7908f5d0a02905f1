//! The yardstick: parses each file into `serde_json::Value`, and does nothing else.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for path in std::env::args_os().skip(1) {
        let value: serde_json::Value = serde_json::from_str(&std::fs::read_to_string(path)?)?;
        // Freeing the tree is no part of parsing it.
        std::mem::forget(std::hint::black_box(value));
    }
    Ok(())
}
