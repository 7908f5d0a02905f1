//! The engine by itself: compares bytes with a `serde_json::Value`, and builds the body to send.
//!
//!     cargo run -p trueup-engine --example compare

use std::sync::Arc;

use serde_json::json;
use trueup_engine::{BodyForm, Doc, Engine, Level, Options, Resource, Rules, Verdict};

const RULES: &str = "
- {path: /region, comparison: location, updatable: false}
- {path: /members, key: name}
";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engine = Engine::new(Rules::parse("rules", RULES, Level::User)?, Arc::new(()))?;
    let want = Doc::from(&json!({
        "region": "East US",
        "members": [{"name": "b", "ratio": 5}, {"name": "a"}],
    }));
    let reply = br#"{"region": "eastus", "members": [{"name": "a", "ratio": 2}, {"name": "b"}]}"#;
    let have = Doc::from_json("the reply", reply)?;

    let (mut resource, mut options) = (Resource::default(), Options::default());
    resource.config = Some(want.root());
    options.body = Some(BodyForm::Whole);
    let diff = engine.diff(&resource, Some(have.root()), options)?;

    for change in diff.with_verdict(Verdict::Changed) {
        println!("{}: {} -> {}", change.path, json!(change.have), json!(change.want));
    }
    if let Some(body) = diff.body {
        println!("send {}", body.shown);
    }
    Ok(())
}
