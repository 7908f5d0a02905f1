//! What the fuzz targets share.

use std::sync::Arc;

use serde_json::Value;
use trueup_engine::{BodyForm, Diff, Doc, Engine, Level, Options, Resource, Rules};

/// The first `N` lines of the input, of which the last takes the rest. Missing ones are empty.
pub fn lines<const N: usize>(input: &str) -> [&str; N] {
    let mut lines = input.splitn(N, '\n');
    std::array::from_fn(|_| lines.next().unwrap_or_default())
}

/// `None` if the rules have a mistake.
pub fn engine(rules: &Value) -> Option<Engine> {
    Engine::new(Rules::from_docs(&[rules.into()], Level::User).ok()?, Arc::new(())).ok()
}

/// Compares `want` with `have`, with explanations and a body.
pub fn diff(engine: &Engine, resource: Resource<'_>, want: &Value, have: &Value) -> Option<Diff> {
    let (want, have) = (Doc::from(want), Doc::from(have));
    let mut resource = resource;
    resource.config = Some(want.root());
    let mut options = Options::default();
    (options.explain, options.body) = (true, Some(BodyForm::Whole));
    engine.diff(&resource, Some(have.root()), options).ok()
}
