//! JSON, YAML and their encodings, and the YAML that `import` writes.
#![no_main]

#[allow(dead_code)]
#[path = "../../crates/host/src/text.rs"]
mod text;
#[allow(dead_code)]
#[path = "../../crates/host/src/export/yaml.rs"]
mod written;

use serde_json::Value;
use trueup_doc::form::Form;
use trueup_engine::{Doc, Node, Shape};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = str::from_utf8(bytes).ok().filter(|text| !text.starts_with('\u{FEFF}')) else {
        return drop(values(bytes));
    };
    json_agrees_with_serde_json(text);
    let Some(read) = values(bytes) else { return };

    let marked = format!("\u{FEFF}{text}");
    let utf16: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(values(&utf16).as_ref(), Some(&read), "as UTF-16");
    if !text.contains('\r') {
        assert_eq!(values(text.replace('\n', "\r\n").as_bytes()).as_ref(), Some(&read), "as CRLF");
    }
    // YAML limits a key to 1,024 characters, and escapes can make six of one.
    for value in read.iter().filter(|_| text.len() < 170) {
        let mut yaml = String::new();
        written::element(&mut yaml, value, 0);
        if depth(value) < 128 {
            let again = values(yaml.as_bytes()).unwrap_or_else(|| panic!("unreadable: {yaml}"));
            assert_eq!(&again[0][0], value, "written as {yaml}");
        }
    }
});

/// Also asks each value for its place. `None` if there is a mistake, or too much to copy.
fn values(bytes: &[u8]) -> Option<Vec<Value>> {
    let docs = Doc::parse("f.yaml", bytes).ok()?;
    let (mut form, mut most) = (Form::default(), 10_000);
    for doc in &docs {
        place(doc.root(), &mut most)?;
        form.unique_keys(doc.root());
    }
    form.finish(docs.iter().map(|doc| doc.root().to_value()).collect()).ok()
}

fn place(node: Node<'_>, most: &mut usize) -> Option<()> {
    *most = most.checked_sub(1)?;
    assert!(node.problem("").position.is_some_and(|(line, column)| line > 0 && column > 0));
    node.elements().chain(node.members().map(|(_, it)| it)).try_for_each(|it| place(it, most))
}

fn json_agrees_with_serde_json(text: &str) {
    match (Doc::from_json("f", text), serde_json::from_str::<Value>(text)) {
        (Ok(ours), Ok(theirs)) => assert!(is_same(ours.root(), &theirs)),
        (Err(_), Err(_)) => {}
        // A number too large for a float is still JSON, and serde_json stops one level sooner.
        (Ok(_), Err(error)) => {
            let error = error.to_string();
            assert!(error.starts_with("number out of range") || error.starts_with("recursion"));
        }
        (Err(problem), Ok(_)) => panic!("{problem}"),
    }
}

fn is_same(ours: Node<'_>, theirs: &Value) -> bool {
    match (ours.shape(), theirs) {
        (Shape::Text, Value::String(text)) => ours.text() == text,
        (Shape::Null | Shape::Boolean | Shape::Number, _) => {
            ours.text().parse::<Value>().is_ok_and(|ours| ours == *theirs)
        }
        (Shape::List, Value::Array(all)) => {
            ours.elements().count() == all.len()
                && ours.elements().zip(all).all(|(ours, theirs)| is_same(ours, theirs))
        }
        // Of a repeated name, serde_json keeps the last.
        (Shape::Object, Value::Object(all)) => {
            let last = |name: &str| ours.members().filter(|(it, _)| *it == name).last();
            ours.members().all(|(name, _)| all.contains_key(name))
                && all
                    .iter()
                    .all(|(name, it)| last(name).is_some_and(|(_, ours)| is_same(ours, it)))
        }
        _ => false,
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(all) => 1 + all.iter().map(depth).max().unwrap_or_default(),
        Value::Object(all) => 1 + all.values().map(depth).max().unwrap_or_default(),
        _ => 0,
    }
}
