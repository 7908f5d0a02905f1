//! YAML as a person would write it: blocks, bare words where they are safe, and text as lines.

use serde_json::Value;

use crate::text::{escape_active, is_active};

/// Words that some YAML reader takes for something other than text.
const RESERVED: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
const LONGEST_INLINE_LIST: usize = 60;

/// Appends `- value`, as an element of a list at `indent`.
pub(super) fn element(out: &mut String, value: &Value, indent: usize) {
    let start = out.len();
    match value {
        Value::Object(members) if !members.is_empty() => {
            members.iter().for_each(|(name, value)| member(out, name, value, indent + 2));
            out.replace_range(start + indent..=start + indent, "-");
        }
        _ => {
            out.extend([&" ".repeat(indent), "-"]);
            rest(out, value, indent);
        }
    }
}

pub(super) fn comment(out: &mut String, text: &str, indent: usize) {
    let text: String = text.chars().map(|it| if is_active(it) { ' ' } else { it }).collect();
    out.extend([&" ".repeat(indent), "# ", &text, "\n"]);
}

fn member(out: &mut String, name: &str, value: &Value, indent: usize) {
    out.extend([&" ".repeat(indent), &*text(name), ":"]);
    rest(out, value, indent);
}

/// What follows a key or a dash that stands at `indent`.
fn rest(out: &mut String, value: &Value, indent: usize) {
    match (inline(value), value) {
        (Some(line), _) => out.extend([" ", &line, "\n"]),
        (None, Value::String(lines)) => {
            out.push_str(if lines.ends_with('\n') { " |\n" } else { " |-\n" });
            for line in lines.lines() {
                out.extend([&" ".repeat(if line.is_empty() { 0 } else { indent + 2 }), line, "\n"]);
            }
        }
        (None, container) => {
            out.push('\n');
            container
                .as_array()
                .into_iter()
                .flatten()
                .for_each(|value| element(out, value, indent + 2));
            container
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(name, value)| member(out, name, value, indent + 2));
        }
    }
}

fn inline(value: &Value) -> Option<String> {
    match value {
        Value::String(lines) if is_block(lines) => None,
        Value::String(line) => Some(text(line)),
        Value::Object(members) => members.is_empty().then(|| "{}".into()),
        Value::Array(elements) => {
            let scalar = |it: &Value| inline(it).filter(|_| !it.is_array() && !it.is_object());
            // Inside brackets, these end a bare word for some readers.
            let scalars: Vec<_> = elements.iter().map(scalar).collect::<Option<_>>()?;
            let is_safe = scalars.iter().all(|it| it.starts_with('"') || !it.contains([':', '?']));
            Some(format!("[{}]", scalars.join(", ")))
                .filter(|line| is_safe && line.len() <= LONGEST_INLINE_LIST)
        }
        scalar => Some(scalar.to_string()),
    }
}

/// Whether text has several lines, and would come back from a block as it is.
fn is_block(text: &str) -> bool {
    let body = text.strip_suffix('\n').unwrap_or(text);
    body.contains('\n')
        && body.trim() == body
        && body.chars().all(|it| !is_active(it) || it == '\n' || it == '\t')
}

fn text(text: &str) -> String {
    let is_bare = text.starts_with(|it: char| it.is_ascii_alphabetic() || it == '/')
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && text.chars().all(|it| it.is_ascii_alphanumeric() || " /_-.:~=%?@+()".contains(it))
        && !RESERVED.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_bare {
        return text.to_owned();
    }
    escape_active(&Value::from(text).to_string(), |character| match u32::from(character) {
        number @ ..=0xFFFF => format!("\\u{number:04x}"),
        number => format!("\\U{number:08x}"),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;
    use trueup_engine::Doc;

    use super::*;

    fn written(value: &Value) -> String {
        let mut out = String::new();
        element(&mut out, value, 0);
        out
    }

    #[test]
    fn it_reads_as_a_person_would_write_it() {
        let value = json!({"uri": "/a/~b", "config": {"on": "no", "ids": [1, "1.10"], "code": "a {\n\n  b\n}", "l": [{"k": {}}]}});
        let expected = "- uri: /a/~b\n  config:\n    \"on\": \"no\"\n    ids: [1, \"1.10\"]\n    code: |-\n      a {\n\n        b\n      }\n    l:\n      - k: {}\n";
        assert_eq!(written(&value), expected);
    }

    fn any_value() -> impl Strategy<Value = Value> {
        let text = || r#"(no|null|<<|---|[a1e. :#?,\-\[{"'\\\n\r\t\x00\x7f\u{85}\u{a0}\u{2028}\u{e0041}é]){0,8}"#;
        let scalar = prop_oneof![
            text().prop_map(Value::from),
            any::<i64>().prop_map(Value::from),
            Just(Value::Null)
        ];
        scalar.prop_recursive(3, 20, 4, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::vec((text(), inner), 0..4).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn anything_reads_back_as_it_was(value in any_value()) {
            let text = written(&value);
            prop_assert_eq!(Doc::parse("f", text.as_str()).unwrap()[0].root().to_value(), json!([value]), "{}", text);
        }
    }
}
