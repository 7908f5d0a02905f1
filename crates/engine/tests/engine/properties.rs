//! What holds for any document, on seeded random ones.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use trueup_engine::{Action, BodyForm, Diff, Doc, Verdict};

use crate::rules;

/// The name of a member decides what holds for it, at any depth.
const RULES: &str = "
- {path: '**/set', list: set}
- {path: '**/keyed', key: name, list: set, unique: false}
- {path: '**/folded', comparison: insensitive}
- {path: '**/fixed', updatable: false}
- {path: '**/server', read_only: true}
- {path: '**/hush', secret: true}
- {path: '**/skipped', comparison: ignore}
";
const PLAIN_NAMES: &[&str] = &["a", "b", "name", "set", "keyed", "folded"];
const ALL_NAMES: &[&str] =
    &["a", "b", "name", "set", "keyed", "folded", "fixed", "server", "hush", "skipped"];

pub(crate) fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub(crate) fn any_json() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        r#"[a-z"\\\n\x01é😀]{0,20}"#.prop_map(Value::from),
    ];
    scalar.prop_recursive(4, 40, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
            prop::collection::vec((".{0,3}", inner), 0..5).prop_map(Value::from_iter),
        ]
    })
}

/// Few names and few values, so that two documents overlap and keys repeat.
fn config(names: &'static [&'static str]) -> impl Strategy<Value = Value> {
    let object =
        move |inner| prop::collection::vec((select(names), inner), 1..5).prop_map(Value::from_iter);
    let scalar = select(vec![json!("x"), json!("X"), json!("y"), json!(1), json!(2), json!(true)]);
    let value = scalar.clone().prop_recursive(3, 40, 5, move |inner| {
        let named = (scalar.clone(), object(inner.clone())).prop_map(|(name, mut element)| {
            element["name"] = name;
            element
        });
        prop_oneof![
            object(inner.clone()),
            prop::collection::vec(inner, 0..5).prop_map(Value::from),
            prop::collection::vec(named, 0..5).prop_map(Value::from),
        ]
    });
    object(value.boxed())
}

fn diff(want: &Value, have: &Value) -> Diff {
    rules(RULES).try_diff(&Doc::from(want), &Doc::from(have), BodyForm::Whole).unwrap()
}

fn differences(diff: &Diff) -> usize {
    diff.with_verdict(Verdict::Changed).chain(diff.with_verdict(Verdict::NotUpdatable)).count()
}

/// Rotates every set and keyed list, and the members of every object.
fn shuffled(value: &Value, is_unordered: bool, by: usize) -> Value {
    fn rotated<T>(mut items: Vec<T>, by: usize) -> impl Iterator<Item = T> {
        let by = by % items.len().max(1);
        items.rotate_left(by);
        items.into_iter()
    }
    match value {
        Value::Array(elements) => rotated(
            elements.iter().map(|it| shuffled(it, false, by)).collect(),
            if is_unordered { by } else { 0 },
        )
        .collect(),
        Value::Object(members) => {
            let members = members
                .iter()
                .map(|(name, it)| (name, shuffled(it, name == "set" || name == "keyed", by)));
            rotated(members.collect(), by).collect()
        }
        scalar => scalar.clone(),
    }
}

/// The JSON pointer of each scalar.
fn leaves(value: &Value, pointer: &str) -> Vec<String> {
    match value {
        Value::Array(all) => all
            .iter()
            .enumerate()
            .flat_map(|(at, it)| leaves(it, &format!("{pointer}/{at}")))
            .collect(),
        Value::Object(all) => {
            all.iter().flat_map(|(name, it)| leaves(it, &format!("{pointer}/{name}"))).collect()
        }
        _ => vec![pointer.to_owned()],
    }
}

/// The member names of a pointer or a path, each with a slash after it.
fn names(path: &str) -> String {
    let names = path.split('/').map(|step| step.split('[').next().unwrap_or_default());
    names.filter(|name| ALL_NAMES.contains(name)).map(|name| format!("{name}/")).collect()
}

/// Whether every member that `want` leaves out is in `body` as it was in `have`.
fn keeps_the_unmentioned(want: &Value, have: &Value, body: &Value) -> bool {
    let (Some(wanted), Some(live)) = (want.as_object(), have.as_object()) else { return true };
    live.iter().all(|(name, live)| match wanted.get(name) {
        None => body[name] == *live,
        Some(wanted) => keeps_the_unmentioned(wanted, live, &body[name]),
    }) && body.as_object().is_some_and(|body| {
        body.keys().all(|name| wanted.contains_key(name) || live.contains_key(name))
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_value_equals_itself(config in config(ALL_NAMES), any in any_json()) {
        prop_assert_eq!(differences(&diff(&config, &config)), 0);
        let any = json!({"set": any, "a": any});
        prop_assert_eq!(differences(&diff(&any, &any)), 0);
    }

    #[test]
    fn shuffling_a_set_changes_nothing(config in config(ALL_NAMES), by in 1..5_usize) {
        let diff = diff(&config, &shuffled(&config, false, by));
        prop_assert_eq!(differences(&diff), 0, "{:?}", diff);
    }

    #[test]
    fn an_altered_value_is_reported_or_listed_as_not_compared(have in config(ALL_NAMES), pick: Index) {
        let leaves = leaves(&have, "");
        prop_assume!(!leaves.is_empty());
        let (leaf, mut want) = (pick.get(&leaves), have.clone());
        *want.pointer_mut(leaf).unwrap() = "altered".into();
        let diff = diff(&want, &have);
        let is_listed = diff.with_verdict(Verdict::NotCompared).any(|it| names(leaf).starts_with(&names(&it.path)));
        prop_assert!(differences(&diff) > 0 || is_listed, "{} in {:?}", leaf, diff);
    }

    #[test]
    fn after_a_merge_nothing_differs(want in config(ALL_NAMES), have in config(ALL_NAMES)) {
        if let Some(body) = diff(&want, &have).body {
            let after = diff(&want, &body.value);
            prop_assert_eq!(after.action, Action::None, "{} then {:?}", body.value, after);
        }
    }

    #[test]
    fn a_merge_moves_nothing_else(want in config(PLAIN_NAMES), have in config(PLAIN_NAMES)) {
        if let Some(body) = diff(&want, &have).body {
            prop_assert!(keeps_the_unmentioned(&want, &have, &body.value), "{}", body.value);
        }
    }

    #[test]
    fn merging_one_altered_value_changes_just_that_value(have in config(&["a", "b", "folded"]), pick: Index) {
        let leaves = leaves(&have, "");
        prop_assume!(!leaves.is_empty());
        let mut want = have.clone();
        *want.pointer_mut(&leaves[pick.index(leaves.len())]).unwrap() = "altered".into();
        let diff = diff(&want, &have);
        prop_assert_eq!(differences(&diff), 1, "{:?}", diff);
        prop_assert_eq!(diff.body.unwrap().value, want);
    }
}
