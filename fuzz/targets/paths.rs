//! Paths and wildcards. The input is two lines.
#![no_main]

use serde_json::json;
use trueup_doc::Glob;
use trueup_engine::{Action, Engine, Resource, Rules, Verdict};
use trueup_fuzz::{diff, engine, lines};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let [one, other] = lines(input);
    assert_eq!(Glob::new(one).matches(other), glob_matches(one, other));
    a_resource_pattern_matches_by_segment(one, other);
    // No path may name a key that starts with a zero byte.
    a_reported_path_names_its_value_and_no_other(one, other.trim_start_matches('\0'));

    if let Ok(rules) = Rules::removing(one) {
        let mut resource = Resource::default();
        resource.rules = rules;
        diff(
            &Engine::default(),
            resource,
            &json!({}),
            &json!({"a": [{other: 1}, other], other: 1}),
        );
    }
});

fn a_reported_path_names_its_value_and_no_other(name: &str, key: &str) {
    let keyed = json!({"path": "/*", "key": "id"});
    let side = |value: u8| {
        let list = json!([{"id": key, "v": value}, {"id": format!("{key}x"), "v": value}]);
        json!({name: list, format!("{name}x"): list})
    };
    let changes = |rules| {
        let found =
            diff(&engine(&rules).unwrap(), Resource::default(), &side(1), &side(2)).unwrap();
        found.with_verdict(Verdict::Changed).map(|it| it.path.clone()).collect::<Vec<_>>()
    };
    let all = changes(json!([keyed]));
    assert_eq!(all.len(), 4);
    assert_eq!(changes(json!([keyed, {"path": all[0], "comparison": "ignore"}])), all[1..]);
}

fn a_resource_pattern_matches_by_segment(pattern: &str, uri: &str) {
    let rule = json!([{"resource": format!("/{pattern}"), "path": "/a", "comparison": "ignore"}]);
    let mut resource = Resource::default();
    resource.uri = uri;
    let found = diff(&engine(&rule).unwrap(), resource, &json!({"a": 1}), &json!({"a": 2}));

    let segments = |text: &str| -> Vec<_> {
        let path = text.split('?').next().unwrap_or_default();
        path.split('/').filter(|it| !it.is_empty()).map(str::to_lowercase).collect()
    };
    let pattern = segments(pattern).into_iter().map(|it| (it != "**").then_some(it));
    let expected = fits(pattern, &segments(uri), |glob, segment| glob_matches(glob, segment));
    assert_eq!(found.unwrap().action == Action::None, expected);
}

fn glob_matches(pattern: &str, text: &str) -> bool {
    let mut characters = pattern.chars().peekable();
    let pattern = std::iter::from_fn(|| {
        Some(match characters.next()? {
            '*' => None,
            '\\' => characters.next_if_eq(&'*').or(Some('\\')),
            other => Some(other),
        })
    });
    fits(pattern, &text.chars().collect::<Vec<_>>(), char::eq)
}

/// The textbook table, in which `None` stands for any run of items.
fn fits<P, T>(
    pattern: impl Iterator<Item = Option<P>>,
    items: &[T],
    accepts: impl Fn(&P, &T) -> bool,
) -> bool {
    let mut ends: Vec<_> = (0..=items.len()).map(|end| end == 0).collect();
    for part in pattern {
        let ends_at = |end: usize| match &part {
            None => ends[..=end].contains(&true),
            Some(part) => end > 0 && ends[end - 1] && accepts(part, &items[end - 1]),
        };
        ends = (0..=items.len()).map(ends_at).collect();
    }
    ends[items.len()]
}
