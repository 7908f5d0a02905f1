//! JSON and YAML, as people and devices write them.

use proptest::prelude::*;
use serde_json::{Value, json};
use trueup_engine::{BodyForm, Doc, Shape};

use crate::properties::{any_json, seeded};
use crate::{doc, value};

fn problem(text: &str) -> String {
    Doc::parse("f", text).unwrap_err().to_string()
}

#[test]
fn bare_yaml_words_and_odd_numbers_keep_their_spelling() {
    assert_eq!(
        value("[no, on, 010, 0x1F, 12:30, 1.10, 1e3, 1_000, 7, True, ~, !!str 7]"),
        json!(["no", "on", "010", "0x1F", "12:30", "1.10", "1e3", "1_000", 7, true, null, "7"])
    );
    assert_eq!(doc("1.10").root().shape(), Shape::Number);
}

#[test]
fn repeated_text_keeps_its_own_type_in_each_place_and_document() {
    let numbers = Vec::from_iter((0..1000).map(|number| json!([number, number.to_string(), ""])));
    let rows = (0..1000).map(|number| format!("- [{number}, '{number}', '']\n"));
    let list = String::from_iter(rows);
    for doc in Doc::parse("f", format!("{list}---\n{list}")).unwrap() {
        assert_eq!(doc.root().to_value(), json!(numbers));
    }
}

#[test]
fn anchors_and_merge_keys_work_and_a_mappings_own_keys_win() {
    let merged = value("a: &a {x: 1, y: [1]}\nb: &b {x: 2, z: 2}\nc: {y: 3, <<: [*a, *b]}\nd: *a");
    assert_eq!((&merged["c"], &merged["d"]), (&json!({"y": 3, "x": 1, "z": 2}), &merged["a"]));
}

#[test]
fn accents_in_a_directive_do_not_move_the_check_for_a_missing_colon() {
    for accents in 0..8 {
        for line_end in ["\n", "\r\n"] {
            let file = |body: &str| format!("%X {}\n---\n{body}", "é".repeat(accents));
            let file = |body| file(body).replace('\n', line_end);
            assert_eq!(value(&file("a:\nb: {c: }\n")), json!({"a": null, "b": {"c": null}}));
            assert!(problem(&file("a: {b: c, d}\n")).starts_with("f:3:11: this stands between"));
        }
    }
}

#[test]
fn a_byte_order_mark_and_utf16_are_read() {
    let text = "\u{FEFF}{\"é\": 1}";
    let little: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<_> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.as_bytes().to_vec(), little, big] {
        assert_eq!(Doc::from_json("f", bytes).unwrap().root().to_value(), json!({"é": 1}));
    }
}

#[test]
fn a_syntax_error_has_its_line_and_column() {
    assert_eq!(problem("{\"a\": 1,\n \"b\" 2\n"), "f:2:6: invalid JSON: expected `:`");
    assert!(problem("a: 1\n b: 2").starts_with("f:2:3: invalid YAML"));
    assert!(problem("a: 1\nb:\u{A0}2\nc: 3").contains("non-breaking space"));
    assert!(problem("a: !vault x").contains("a tag, and this one is not supported"));
}

#[test]
fn runaway_nesting_and_aliases_are_refused() {
    assert!(problem(&"[".repeat(100_000)).contains("128 levels"));
    assert!(problem(&"- ".repeat(200)).contains("128 levels"));
    let level =
        |n: usize| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 10].join(", "));
    let bomb = format!("a0: &a0 x\n{}", (1..12).map(level).collect::<String>());
    assert!(problem(&bomb).contains("aliases expand"));
}

#[test]
fn a_value_too_deep_for_a_document_is_not_compared() {
    let nested = |depth| Doc::from(&(0..depth).fold(json!(1), |inner, _| json!([inner])));
    let diff =
        |want, have| crate::rules("").try_diff(&nested(want), &nested(have), BodyForm::Whole);
    assert!(diff(128, 128).is_ok());
    for (want, have) in [(129, 1), (1, 129)] {
        assert!(diff(want, have).unwrap_err().message.contains("128 levels"));
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn json_reads_back_as_it_was_written(value in any_json(), is_pretty: bool) {
        let text = if is_pretty { format!("{value:#}") } else { value.to_string() };
        prop_assert_eq!(Doc::from_json("f", text).unwrap().root().to_value(), value);
    }

    #[test]
    fn damaged_json_gets_serde_jsons_verdict(value in any_json(), at: prop::sample::Index, patch in r#"[\[\]{}",:\\u0-9.\- \na]{0,2}"#) {
        let mut characters: Vec<_> = value.to_string().chars().collect();
        let at = at.index(characters.len());
        characters.splice(at..=at, patch.chars());
        let text: String = characters.into_iter().collect();
        let theirs = serde_json::from_str::<Value>(&text);
        // A number too large for a float is still JSON.
        prop_assume!(!theirs.as_ref().is_err_and(|error| error.to_string().starts_with("number out of range")));
        prop_assert_eq!(Doc::from_json("f", text.as_str()).is_ok(), theirs.is_ok(), "{}", text);
    }
}

#[test]
fn the_types_of_documents_are_still_this_crates_with_each_released_method() {
    use trueup_engine::{Doc, Node, Problem, Problems, Shape};

    let doc = Doc::from_json("a.json", r#"{"l": ["x"]}"#).unwrap();
    assert_eq!(Doc::parse("a.yaml", "l: [x]").unwrap()[0].root().to_value(), doc.root().to_value());
    assert_eq!(Doc::from(&doc.root().to_value()).root().members().count(), 1);
    let first: Node<'_> = doc.root().get("l").unwrap().elements().next().unwrap();
    assert_eq!((first.shape(), first.text()), (Shape::Text, "x"));
    assert_eq!(first.place(Problem::new("odd")), first.problem("odd"));

    let problem = Problem::new("odd").at("a.json", Some((1, 2))).help("mend it");
    assert_eq!(problem.place(), "a.json:1:2");
    let problems = Problems::from(problem);
    let Problem { file, position, message, help, .. } = problems.iter().next().unwrap();
    assert_eq!((&**file, *position, &**message), ("a.json", Some((1, 2)), "odd"));
    assert_eq!(help.as_deref(), Some("mend it"));
}
