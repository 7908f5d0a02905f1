//! The syntax of `${source:name}`.

use trueup_doc::Problem;

pub(crate) const MARKER: &str = "${";

/// Substitutes once: what comes in is never looked at again. Any other `${...}` is left alone,
/// and `$${env:NAME}` is the literal text.
///
/// `value_of` is given a source such as `env:`, and a name. Without a value, the placeholder stays.
pub(crate) fn replace(
    text: &str,
    mut value_of: impl FnMut(&str, &str) -> Option<String>,
) -> Result<String, Problem> {
    let (mut result, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once(MARKER) {
        let source = PLACEHOLDER_SOURCES.into_iter().find(|source| after.starts_with(source));
        let unescaped = before.strip_suffix('$').filter(|_| needs_escape(after));
        if unescaped.is_none()
            && let Some(meant) = misspelt_source(after)
        {
            let problem = Problem::new(format!(
                "this is nearly a placeholder; did you mean `${{{meant}NAME}}`?"
            ));
            return Err(problem.help("if it is plain text, start it with `$${`"));
        }
        result += unescaped.unwrap_or(before);
        let Some(source) = source.filter(|_| unescaped.is_none()) else {
            result += MARKER;
            rest = after;
            continue;
        };
        let Some((name, after)) = after[source.len()..].split_once('}') else {
            let problem = Problem::new(format!("`${{{source}` has no closing `}}`"));
            return Err(problem.help(format!("write `$${{{source}` for the literal text")));
        };
        result += &value_of(source, name).unwrap_or_else(|| format!("${{{source}{name}}}"));
        rest = after;
    }
    Ok(result + rest)
}

/// What may follow `${` in a placeholder.
const PLACEHOLDER_SOURCES: [&str; 3] = ["env:", "file:", "var:"];

/// The source that the text after a `${` is a slip away from, such as `env:` for `ENV:NAME}`.
/// A shell's `${var:-default}` and Tcl's `${env::name}` are none.
fn misspelt_source(after: &str) -> Option<&'static str> {
    const LONGEST: usize = 14;
    let end = after.bytes().take(LONGEST).position(|it| b":.}".contains(&it))?;
    let (word, rest) = (after[..end].trim().to_ascii_lowercase(), &after[end..]);
    let is_name_next = rest[1..].starts_with(|it: char| it.is_ascii_alphabetic() || it == '_');
    if PLACEHOLDER_SOURCES.iter().any(|it| after.starts_with(it)) || !is_name_next {
        return None;
    }
    let is_near = |source: &&str| {
        let source = source.trim_end_matches(':');
        match rest.as_bytes()[0] {
            b':' => {
                strsim::damerau_levenshtein(&word, source) <= 1
                    || word == "environment" && source == "env"
            }
            // Terraform's `${var.name}` is common in text that is only passed on.
            b'.' => word == "env" && source == "env",
            _ => false,
        }
    };
    PLACEHOLDER_SOURCES.into_iter().find(is_near)
}

/// Whether the text after a `${` needs its `$` doubled to be read as it stands.
fn needs_escape(after: &str) -> bool {
    PLACEHOLDER_SOURCES.iter().any(|it| after.starts_with(it)) || misspelt_source(after).is_some()
}

/// Doubles the `$` of whatever would be read as a placeholder. Names are never substituted.
pub(crate) fn escape_placeholders(value: &mut serde_json::Value) {
    escape(value, &needs_escape);
}

/// The same for format 2, which has expressions too.
pub(crate) fn escape_expressions(value: &mut serde_json::Value) {
    escape(value, &|after| after.starts_with('{') || needs_escape(after));
}

fn escape(value: &mut serde_json::Value, needs_escape: &dyn Fn(&str) -> bool) {
    match value {
        serde_json::Value::String(text) if text.contains("${") => {
            let mut parts = text.split("${");
            let mut escaped = parts.next().unwrap_or_default().to_owned();
            for after in parts {
                escaped += if needs_escape(after) { "$${" } else { "${" };
                escaped += after;
            }
            *text = escaped;
        }
        serde_json::Value::Array(elements) => {
            for element in elements {
                escape(element, needs_escape);
            }
        }
        serde_json::Value::Object(members) => {
            for member in members.values_mut() {
                escape(member, needs_escape);
            }
        }
        _ => {}
    }
}
