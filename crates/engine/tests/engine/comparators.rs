//! Comparisons in code, as F5's `Difference` class has them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Map, json};
use trueup_engine::BodyForm::{Changes, Whole};
use trueup_engine::{Answer, Comparators, Field, Side};

use crate::{Case, doc, rules};

#[derive(Default)]
struct Shelf {
    calls: AtomicUsize,
}

impl Comparators for Shelf {
    fn normalisers(&self) -> Vec<String> {
        vec!["rooted".into(), "in-folder".into()]
    }

    fn comparators(&self) -> Vec<String> {
        vec!["by-word".into(), "by-word-alone".into()]
    }

    fn needs_siblings(&self, name: &str) -> bool {
        name == "by-word"
    }

    fn normalise(
        &self,
        name: &str,
        text: &str,
        _: Side,
        _: &str,
    ) -> Result<Option<String>, String> {
        self.calls.fetch_add(1, Ordering::Relaxed);
        if name == "in-folder" {
            let [folder, name]: [Option<String>; 2] = serde_json::from_str(text).unwrap();
            return Ok(name.map(|name| format!("{}/{name}", folder.as_deref().unwrap_or("home"))));
        }
        Ok(Some(format!("/{}", text.trim_start_matches('/'))))
    }

    fn compare(&self, _: &str, field: &Field<'_>) -> Result<Answer, String> {
        // Before a removal there is no wanted value, and the live one decides.
        let word = field.want[field.name].as_str().or(field.have[field.name].as_str());
        Ok(match word.unwrap_or_default() {
            "same" => Answer::Same,
            "value" => Answer::Value(json!([field.have["sibling"], field.differs])),
            "fields" => {
                Answer::Fields(Map::from_iter([("x".into(), json!(1)), ("fixed".into(), json!(1))]))
            }
            "fixed" => Answer::NotUpdatable("it is in use".into()),
            "hidden" => Answer::NotCompared("it is masked".into()),
            "error" => return Err("that is not allowed".into()),
            _ => Answer::Default,
        })
    }
}

fn with_shelf(rule_text: &str) -> (Case, Arc<Shelf>) {
    let shelf = Arc::new(Shelf::default());
    (Case { custom: Some(shelf.clone()), ..rules(rule_text) }, shelf)
}

fn by_word() -> Case {
    with_shelf("[{path: '**/v', comparison: by-word}, {path: /fixed, updatable: false}]").0
}

#[test]
fn a_comparator_can_give_each_answer() {
    let have = "{v: old, sibling: 7}";
    by_word()
        .finds("v: same", have, &[])
        .finds("v: other", have, &["~/v"])
        .finds("v: fixed", have, &["!/v"])
        .finds("v: hidden", have, &["?/v"])
        .finds("v: fields", have, &["+/x", "!/fixed"]);
}

#[test]
fn a_comparators_answer_becomes_the_request() {
    let have = "{v: old, sibling: 7}";
    by_word()
        .sends(Changes, "v: value", have, "v: [7, true]")
        .sends(Changes, "v: fields", have, "x: 1")
        .sends(Whole, "v: fields", have, "{v: old, x: 1, sibling: 7}")
        .sends(Whole, "{v: same, a: 1}", have, "{v: old, a: 1, sibling: 7}");
}

#[test]
fn a_comparator_that_needs_no_siblings_gets_its_field_alone() {
    let (case, _) = with_shelf("[{path: /v, comparison: by-word-alone}]");
    let have = "{v: old, sibling: 7}";
    case.finds("v: same", have, &[]).sends(Changes, "v: value", have, "v: [null, true]");
}

#[test]
fn a_comparator_can_refuse_an_update_a_create_and_a_new_element() {
    for (want, have, path) in [
        ("v: error", "v: old", "/v"),
        ("v: error", "null", "/v"),
        ("l: [{v: error}]", "l: []", "/l[0]/v"),
    ] {
        let problem = by_word().try_diff(&doc(want), &doc(have), Whole).unwrap_err();
        assert_eq!(problem.message, format!("{path}: that is not allowed"));
    }
}

#[test]
fn another_comparison_switches_a_comparator_off() {
    let (case, _) =
        with_shelf("[{path: '**/v', comparison: by-word}, {path: /v, comparison: exact}]");
    case.finds("v: same", "v: old", &["~/v"]);
}

#[test]
fn a_normaliser_works_on_keys_and_is_called_only_where_bytes_differ() {
    let (case, shelf) =
        with_shelf("[{path: /l, key: name}, {path: '**/name', comparison: rooted}]");
    case.finds(
        "l: [{name: /a, v: 1}, {name: /b}]",
        "l: [{name: /b}, {name: /a, v: 2}]",
        &["~/l[/a]/v"],
    );
    assert_eq!(shelf.calls.load(Ordering::Relaxed), 0);
    case.finds("l: [{name: a}, {name: c}]", "l: [{name: /b}, {name: /a}]", &["+/l[c]", "-/l[/b]"]);
}

#[test]
fn remove_goes_by_meaning_and_past_a_comparator() {
    let (mut case, _) = with_shelf(
        "[{path: /l, key: name}, {path: ['**/name', /s], comparison: rooted}, {path: /v, comparison: by-word, single: true}]",
    );
    for path in ["/l[a]", "/s[a]", "/v[x]"] {
        case.own_rules.extend(&trueup_engine::Rules::removing(path).unwrap());
    }
    case.finds("{}", "{l: [{name: /a}, {name: /ab}], s: [/ab, /a]}", &["-/l[/a]", "-/s[1]"]).finds(
        "v: same",
        "v: [same, x]",
        &["-/v[1]"],
    );
}

#[test]
fn a_joined_key_matches_its_parts_and_a_scalar_stands_for_the_last() {
    let (case, _) = with_shelf("[{path: /l, key: {fields: [folder, name], joined_by: in-folder}}]");
    let have = "l: [{folder: home, name: x, ratio: 3}]";
    case.finds("l: [x]", have, &[])
        .finds("l: [{name: x, ratio: 4}]", have, &["~/l[home/x]/ratio"])
        .finds("l: [{folder: away, name: x}]", have, &["+/l[away/x]", "-/l[home/x]"])
        .sends(Changes, "l: [x, y]", have, "l: [{folder: home, name: x, ratio: 3}, y]");
}

#[test]
fn only_not_updatable_holds_back_the_removal_of_a_field() {
    let (case, _) = with_shelf(
        "[{path: /v, comparison: by-word, unmentioned: remove, default: fixed-default}]",
    );
    case.finds("a: 1", "v: fixed", &["+/a", "!/v"])
        .sends(Whole, "a: 1", "v: fixed", "{a: 1, v: fixed}")
        .sends(Whole, "a: 1", "v: same", "a: 1")
        .finds("a: 1", "v: fixed-default", &["+/a"]);
}
