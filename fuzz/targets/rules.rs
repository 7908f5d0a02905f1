//! Rules, kinds and queries, read and then used. The input is a mapping of any of `rules`, `kind`,
//! `params`, `query`, `want` and `have`.
#![no_main]

use trueup_doc::form::Form;
use trueup_engine::{Doc, Kind, Query, Resource, Verdict};
use trueup_fuzz::{diff, engine};

libfuzzer_sys::fuzz_target!(|input: &str| {
    // Aliases are the `documents` target's business, and would only slow this one.
    let docs = Doc::parse("f", input).unwrap_or_default();
    let Some(root) = docs.first().map(Doc::root).filter(|_| input.matches('&').count() < 4) else {
        return;
    };
    let mut form = Form::default();
    form.unique_keys(root);
    let Ok(case) = form.finish(root.to_value()) else { return };
    let Some(engine) = engine(&case["rules"]) else { return };
    let (want, have) = (&case["want"], &case["have"]);

    if let Some(kind) = root.get("kind").and_then(|kind| Kind::from_node(kind).ok()) {
        drop(engine.map_and_compare(&kind, &case["params"], have));
    }
    let query = case["query"].as_str().and_then(|query| Query::parse(query).ok());
    let mut resource = Resource::default();
    resource.query = query.as_ref();
    if want.is_object() && have.is_object() {
        diff(&engine, resource, want, have);
        // Without rules, a value is the same as itself.
        let alone = diff(&Default::default(), Resource::default(), want, want);
        assert!(alone.is_none_or(|it| it.with_verdict(Verdict::Changed).next().is_none()));
    }
});
