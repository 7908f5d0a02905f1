//! The floor: reads each file and checks that it is JSON, keeping nothing.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for path in std::env::args_os().skip(1) {
        serde_json::from_str::<serde::de::IgnoredAny>(&std::fs::read_to_string(path)?)?;
    }
    Ok(())
}
