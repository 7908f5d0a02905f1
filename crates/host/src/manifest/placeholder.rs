//! The syntax of `${source:name}`.

use trueup_engine::Problem;
use trueup_engine::form::{PLACEHOLDER_SOURCES, misspelt_source, needs_escape};

pub(super) const MARKER: &str = "${";

/// Substitutes once: what comes in is never looked at again. Any other `${...}` is left alone,
/// and `$${env:NAME}` is the literal text.
///
/// `value_of` is given a source such as `env:`, and a name. Without a value, the placeholder stays.
pub(super) fn replace(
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
