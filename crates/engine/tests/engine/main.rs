//! The engine, through its public API, with no vendor's rules.

mod bodies;
mod comparators;
mod comparisons;
mod documents;
mod facts;
mod kinds;
mod lists;
mod long_lists;
mod precedence;
mod properties;
mod queries;

use std::sync::Arc;

use serde_json::Value;
use trueup_engine::{
    BodyForm, Comparators, Diff, Doc, Engine, Level, Options, Problem, Query, Resource, Rules,
    Verdict,
};

/// One comparison, with everything written in YAML.
#[derive(Default, Clone)]
struct Case {
    rules: String,
    own_rules: Rules,
    query: Option<Query>,
    custom: Option<Arc<dyn Comparators>>,
}

fn rules(rules: &str) -> Case {
    Case { rules: rules.into(), ..Case::default() }
}

fn doc(yaml: &str) -> Doc {
    Doc::parse("test", yaml).unwrap().remove(0)
}

fn value(yaml: &str) -> Value {
    doc(yaml).root().to_value()
}

impl Case {
    fn try_diff(&self, want: &Doc, have: &Doc, form: BodyForm) -> Result<Diff, Problem> {
        let rules = Rules::parse("rules", self.rules.as_str(), Level::Plugin).unwrap();
        let engine =
            Engine::new(rules, self.custom.clone().unwrap_or_else(|| Arc::new(()))).unwrap();
        let mut resource = Resource::default();
        resource.config = Some(want.root());
        resource.rules = self.own_rules.clone();
        resource.query = self.query.as_ref();
        let mut options = Options::default();
        (options.explain, options.body) = (true, Some(form));
        engine.diff(&resource, Some(have.root()), options)
    }

    fn diff(&self, want: &str, have: &str) -> Diff {
        self.try_diff(&doc(want), &doc(have), BodyForm::Whole).unwrap()
    }

    /// Asserts every finding but the explanations: `~` changed, `+` added, `-` removed,
    /// `^` reordered, `!` not updatable and `?` not compared, each before its path.
    #[track_caller]
    fn finds(&self, want: &str, have: &str, expected: &[&str]) -> &Self {
        let diff = self.diff(want, have);
        let found = diff.findings.iter().filter_map(|finding| {
            let sign = match (finding.verdict, &*finding.reason) {
                (Verdict::Changed, "added") => '+',
                (Verdict::Changed, "removed") => '-',
                (Verdict::Changed, "order") => '^',
                (Verdict::Changed, _) => '~',
                (Verdict::NotUpdatable, _) => '!',
                (Verdict::NotCompared, _) => '?',
                _ => return None,
            };
            Some(format!("{sign}{}", finding.path))
        });
        assert_eq!(found.collect::<Vec<_>>(), expected, "want {want}, have {have}");
        self
    }

    #[track_caller]
    fn fails(&self, want: &str, have: &str, expected: &str) -> &Self {
        let problem = self.try_diff(&doc(want), &doc(have), BodyForm::Whole).unwrap_err();
        assert!(problem.message.contains(expected), "{problem}");
        self
    }

    #[track_caller]
    fn sends(&self, form: BodyForm, want: &str, have: &str, expected: &str) -> &Self {
        let diff = self.try_diff(&doc(want), &doc(have), form).unwrap();
        assert_eq!(diff.body.expect("no write").value, value(expected), "want {want}, have {have}");
        self
    }
}
