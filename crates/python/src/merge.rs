//! `map_and_compare`, which needs no plugin.

use std::sync::Arc;

use pyo3::prelude::*;
use serde_json::{Value, json};
use trueup_engine::{Doc, Engine, Finding, Kind, Problem, Problems, Rules};

use crate::comparators::Functions;
use crate::errors::invalid;

#[pyfunction]
pub(crate) fn map_and_compare(
    py: Python<'_>,
    kind: String,
    params: String,
    old: String,
    comparators: Functions,
) -> PyResult<String> {
    let merge = || -> Result<_, Problems> {
        let kind = Kind::from_node(Doc::from_json("", kind)?.or_named("spec").root())?;
        let engine = Engine::new(Rules::default(), Arc::new(comparators))?;
        let merged = engine.map_and_compare(&kind, &value(&params)?, &value(&old)?)?;
        Ok(json!({
            "body": merged.body,
            "changed": merged.changed,
            "changes": differences(&merged.changes),
            "not_updatable": differences(&merged.warnings),
        }))
    };
    py.detach(|| merge().map(|merged| merged.to_string())).map_err(invalid)
}

fn value(json: &str) -> Result<Value, Problem> {
    serde_json::from_str(json).map_err(|error| Problem::new(error.to_string()))
}

fn differences(findings: &[Finding]) -> Value {
    findings.iter().map(|it| json!({"path": it.path, "have": it.have, "want": it.want})).collect()
}
