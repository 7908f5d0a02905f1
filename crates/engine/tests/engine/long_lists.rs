//! A long list passes over elements that are laid out alike. That must never change a finding.

use serde_json::{Value, json};
use trueup_engine::{Doc, Engine, Level, Options, Resource, Rules};

use super::value;

const KEY: &str = "{path: /list, key: id}";
const RULES: [&str; 10] = [
    "{path: /other, comparison: insensitive}",
    "{path: '**', comparison: number-or-text}",
    "{path: '**', comparison: number-or-text}, {path: '**/size', masks: ['7']}",
    "{path: '**', comparison: number-or-text}, {path: '**/size', write_only: true, unset: [7]}",
    "{path: '**', comparison: number-or-text, unmentioned: remove}",
    "{path: '**', comparison: number-or-text, unmentioned: remove}, {path: '**/state', read_only: true}",
    "{path: '**', comparison: number-or-text}, {path: '**/config', read_only: true}",
    "{path: '**', comparison: number-or-text}, {path: '**/config', read_from: state}",
    "{path: '**', comparison: number-or-text}, {path: '**/name', secret: true}",
    "{path: '**', comparison: number-or-text}, {path: '**/name', comparison: ignore}",
];
/// Each is near the first, which most elements are.
const WANTED: [&str; 9] = [
    "{config: {name: a, size: '7'}}",
    "{config: {name: a, size: 7}}",
    "{config: {name: b, size: '7'}}",
    "{config: {nome: a, size: '7'}}",
    "{config: {name: a, size: 'true'}}",
    "{config: {name: a, size: null}}",
    "{config: {name: {a: b}}}",
    "{config: {name: a}, size: '7'}",
    "{config: [name, a, size, '7']}",
];
const LIVE: [&str; 10] = [
    "{config: {name: a, size: 7}, state: {up: true}}",
    "{config: {name: a, size: '7'}, state: {up: true}}",
    "{config: {name: a, size: 8}, state: {up: true}}",
    "{config: {name: a, sise: 7}, state: {up: true}}",
    "{config: {name: a, size: true}, state: {up: true}}",
    "{config: {name: a, size: 7}, stale: {up: true}}",
    "{config: {name: a, size: 7}, state: 1, more: 2}",
    "{config: {name: a, size: 7, state: {up: true}}}",
    "{config: {size: 7, name: a}, state: {up: true}}",
    "{config: {name: a, size: 7}}",
];

fn findings(engine: &Engine, pairs: &[[Value; 2]], explain: bool) -> Vec<String> {
    let [want, have] = [0, 1].map(|side| {
        Doc::from(&json!({"list": Value::from_iter(pairs.iter().map(|pair| pair[side].clone()))}))
    });
    let (mut resource, mut options) = (Resource::default(), Options::default());
    resource.config = Some(want.root());
    options.explain = explain;
    let diff = engine.diff(&resource, Some(have.root()), options).unwrap();
    diff.findings.iter().map(|it| format!("{} {:?} {}", it.path, it.verdict, it.reason)).collect()
}

fn pair(id: usize, sides: [&str; 2]) -> [Value; 2] {
    sides.map(|side| {
        let mut element = value(side);
        element["id"] = format!("e{id}").into();
        element
    })
}

#[test]
fn one_odd_element_among_many_alike_has_the_findings_that_it_has_alone() {
    const USUAL: usize = 16;
    for rules in RULES {
        let parsed = Rules::parse("rules", format!("[{KEY}, {rules}]"), Level::Plugin).unwrap();
        let engine = Engine::new(parsed, std::sync::Arc::new(())).unwrap();
        for (usual, explain) in [(0, false), (0, true), (1, false)] {
            let mut pairs = Vec::from_iter((0..USUAL).map(|id| pair(id, [WANTED[usual], LIVE[0]])));
            let mut of_usual = Vec::new();
            for alone in pairs.chunks(1) {
                of_usual.extend(findings(&engine, alone, explain));
            }
            for odd in WANTED.iter().flat_map(|want| LIVE.map(|have| [*want, have])) {
                pairs.truncate(USUAL);
                pairs.push(pair(USUAL, odd));
                let mut expected =
                    [of_usual.clone(), findings(&engine, &pairs[USUAL..], explain)].concat();
                let mut found = findings(&engine, &pairs, explain);
                // What is not compared is told once for a whole list.
                for told in [&mut expected, &mut found] {
                    for line in told.iter_mut().filter(|it| it.contains("NotCompared")) {
                        *line = line.split_once(']').unwrap().1.to_owned();
                    }
                    told.sort();
                    told.dedup();
                }
                assert_eq!(found, expected, "{rules}: {odd:?}");
            }
        }
    }
}
