//! An ARM template, or one expression in a template that has a secure parameter.
#![no_main]

// By path, since its crate would bring a TLS library into every build here.
#[allow(dead_code)]
#[path = "../../plugins/azure/src/id.rs"]
mod id;
#[allow(dead_code)]
#[path = "../../plugins/azure/src/overlap.rs"]
mod overlap;
#[allow(dead_code)]
#[path = "../../plugins/azure/src/template/mod.rs"]
mod template;

use std::collections::HashSet;

use serde_json::json;
use trueup_sdk::Template;

const SECRET: &str = "q7Zr-never-shown";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut input = Template::default();
    input.path = "main.json".into();
    input.scope = "/subscriptions/s/resourceGroups/g".into();
    let mut document = text.to_owned();
    if text.starts_with('[') {
        input.parameters.insert("p".into(), SECRET.into());
        let thing = json!({"type": "A.B/c", "apiVersion": "1", "name": "n", "properties": text});
        let parameters = json!({"p": {"type": "secureString"}});
        document = json!({"parameters": parameters, "resources": [thing]}).to_string();
    }
    let expansion = template::expand_text(&input, &document);
    assert_eq!(json!(expansion), json!(template::expand_text(&input, &document)));

    if let Some(mistake) = &expansion.mistake {
        assert!(expansion.resources.is_empty());
        assert!(text.contains(SECRET) || !mistake.message.contains(SECRET), "{}", mistake.message);
    }
    let mut ids = HashSet::new();
    for resource in &expansion.resources {
        let (id, _) = resource.uri.split_once("?api-version=").unwrap();
        assert!(ids.insert(id.to_lowercase()), "{id} is given twice");
    }
});
