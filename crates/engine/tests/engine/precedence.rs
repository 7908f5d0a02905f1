//! Which rules apply, and which wins.

use std::sync::Arc;

use trueup_engine::{Action, Engine, Level, Options, Problems, Resource, Rules, Verdict};

use crate::doc;

fn engine(levels: &[(Level, &str)]) -> Result<Engine, Problems> {
    let mut rules = Rules::default();
    for (level, text) in levels {
        rules.extend(&Rules::parse("rules", *text, *level)?);
    }
    Engine::new(rules, Arc::new(()))
}

/// Whether `/o/v` ignores case on `PUT /things/a`, whose live `type` is `ip`.
fn folds_case(levels: &[(Level, &str)]) -> bool {
    let (want, have) = (doc("o: {v: A}"), doc("{type: ip, o: {v: a}}"));
    let mut resource = Resource::default();
    (resource.uri, resource.method, resource.model_path) =
        ("/things/a?version=1", "PUT", "/top/list[*]");
    resource.config = Some(want.root());
    let diff = engine(levels).unwrap().diff(&resource, Some(have.root()), Options::default());
    diff.unwrap().action == Action::None
}

#[test]
fn a_rule_holds_only_for_its_resource_and_conditions() {
    for (scope, holds) in [
        ("path: /o/v, resource: /THINGS/*", true),
        ("path: /o/v, resource: /things", false),
        ("path: /o/v, when: {method: put, /type: [ip, ip6]}", true),
        ("path: /o/v, when: {method: PATCH}", false),
        ("path: /o/v, when: {/type: string}", false),
        ("path: /o", true),
        ("path: /v", false),
        ("model: '/top/list[*]/o/v'", true),
        ("model: /o/v", false),
    ] {
        assert_eq!(
            folds_case(&[(Level::Plugin, &format!("[{{{scope}, comparison: insensitive}}]"))]),
            holds,
            "{scope}"
        );
    }
}

#[test]
fn the_stronger_rule_wins_in_either_order() {
    let (plugin, user) = (Level::Plugin, Level::User);
    for (weaker, stronger) in [
        ((plugin, "path: /o/v, resource: /things/a"), (user, "path: '**'")),
        ((user, "path: /o/v"), (Level::Resource, "path: '**'")),
        ((plugin, "path: /o/v"), (Level::Generated, "path: '**/v'")),
        ((Level::Generated, "path: /o/v"), (plugin, "path: '**/v', resource: '**'")),
        ((user, "path: '**/v'"), (user, "path: '/o/**'")),
        ((user, "path: '/o/*'"), (user, "path: /o/v")),
        ((user, "path: /o/v, resource: '/things/*'"), (user, "path: /o/v, resource: /things/a")),
        ((user, "path: /o/v"), (user, "path: /o/v, when: {method: PUT}")),
    ] {
        let weak = (weaker.0, &*format!("[{{{}, comparison: exact}}]", weaker.1));
        let strong = (stronger.0, &*format!("[{{{}, comparison: insensitive}}]", stronger.1));
        assert!(
            folds_case(&[weak, strong]) && folds_case(&[strong, weak]),
            "{stronger:?} over {weaker:?}"
        );
    }
}

#[test]
fn rules_that_conflict_at_one_level_are_refused() {
    let (one, other) = ("[{path: /a, comparison: exact}]", "\n[{path: a, comparison: ignore}]");
    let problems = engine(&[(Level::User, one), (Level::User, other)]).err().unwrap().to_string();
    assert!(problems.starts_with("rules:2:2: `comparison: ignore` conflicts with `comparison: exact` for the same path at rules:1:2"), "{problems}");
    assert!(engine(&[(Level::User, one), (Level::User, one), (Level::Plugin, other)]).is_ok());
}

#[test]
fn a_newer_format_is_refused() {
    let problems = engine(&[(Level::User, "{format: 2, rules: []}")]).err().unwrap().to_string();
    assert!(problems.contains("format `2` is not known"), "{problems}");
}

#[test]
fn on_one_engine_each_resource_gets_its_own_keys_ignore_and_remove() {
    let engine = Engine::default();
    let (want, have) = (doc("{a: 1, b: 1}"), doc("{a: 2, b: 2, c: 2, d: 2}"));
    let changed = |rules| {
        let mut resource = Resource::default();
        (resource.config, resource.rules) = (Some(want.root()), rules);
        let diff = engine.diff(&resource, Some(have.root()), Options::default()).unwrap();
        diff.with_verdict(Verdict::Changed).map(|it| &*it.path).collect::<String>()
    };
    for _ in 0..2 {
        assert_eq!(changed(Rules::ignoring(["a"])), "/b");
        assert_eq!(changed(Rules::ignoring(["b"])), "/a");
        assert_eq!(changed(Rules::removing("/c").unwrap()), "/a/b/c");
        assert_eq!(changed(Rules::removing("/d").unwrap()), "/a/b/d");
    }
}
