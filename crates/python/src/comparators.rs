//! Python functions as the engine's comparators.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use serde_json::{Value, json};
use trueup_host::{Answer, Comparators, Field};

/// Each takes `[want, have]` and returns its answer, both as JSON.
#[derive(FromPyObject)]
pub(crate) struct Functions(BTreeMap<String, Py<PyAny>>);

impl Comparators for Functions {
    fn comparators(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    fn compare(&self, name: &str, field: &Field<'_>) -> Result<Answer, String> {
        // As with a Difference class, what does not exist yet is created as it is wanted.
        let Some(function) = self.0.get(name).filter(|_| !field.have.is_null()) else {
            return Ok(Answer::Default);
        };
        let sides = json!([field.want, field.have]).to_string();
        let answer = Python::attach(|py| {
            let answer = function.call1(py, (sides,)).and_then(|it| it.extract::<String>(py));
            answer.map_err(|error| format!("the comparator `{name}` raised {}", error.value(py)))
        })?;
        Ok(match serde_json::from_str(&answer).map_err(|error| error.to_string())? {
            Value::Null => Answer::Same,
            Value::Object(fields) if fields.is_empty() => Answer::Same,
            Value::Object(fields) => Answer::Fields(fields),
            value => Answer::Value(value),
        })
    }
}
