//! Slips in a manifest that would otherwise be written as passwords.

use trueup_doc::form::Form;
use trueup_doc::{Node, Problem};
use trueup_engine::HIDDEN;
use trueup_engine::inspect::shapes::{self, KEEP_LIVE, KEEP_MARKER};

/// How other tools write a variable, around its name.
const FOREIGN_PLACEHOLDERS: [(&str, &str); 8] = [
    ("{env:", "}"),
    ("${{", "}}"),
    ("${", "}"),
    ("{{", "}}"),
    ("$(", ")"),
    ("%", "%"),
    ("$env:", ""),
    ("#{", "}"),
];

/// Whether a resource as written has anything that [`check`] could object to.
pub(crate) fn may_have_any(source: Node<'_>) -> bool {
    let is_suspect = |node: Node<'_>| {
        let text = node.text();
        node.is_substituted() && (text.trim().is_empty() || text.contains(KEEP_MARKER))
            || text == HIDDEN
            || shows_a_hidden_secret(text)
            || is_foreign_placeholder(text)
            || has_foreign_setting(text)
    };
    // Searching a whole document pays only if this is most of it.
    let is_most = source.descendants() > source.doc().root().descendants() / 2;
    let may_have_sign = !is_most || source.doc().may_contain_either(b'$', b'(');
    let has_sign = |node: Node<'_>| node.bytes().iter().any(|it| matches!(it, b'$' | b'('));
    source.has_odd_text(&is_suspect)
        || may_have_sign && source.texts().any(|node| has_sign(node) && is_suspect(node))
}

/// `secrets` are the texts of the resource's secret fields. `own_placeholder` starts one that the service fills in.
pub(crate) fn check(
    source: Node<'_>,
    secrets: &[String],
    own_placeholder: Option<&str>,
    form: &mut Form,
) {
    let is_the_services = |text: &str| own_placeholder.is_some_and(|start| text.starts_with(start));
    let listed: Vec<_> =
        source.get("secrets").into_iter().flat_map(trueup_doc::form::one_or_many).collect();
    let is_secret = |text: &str| {
        secrets.iter().any(|it| it == text) || listed.iter().any(|it| it.text() == text)
    };
    source.visit(&mut |node| {
        let text = node.text();
        if node.is_substituted() && !is_passed_on_slip(text) {
            if text.trim().is_empty() && is_secret(text) {
                let problem = node.problem("a variable leaves this secret empty");
                form.report(problem.help("set the variable, or write \"\" to clear the secret"));
            }
            for name in missing_variables(text).filter(|_| !is_secret(text)) {
                let hole = hole_for("", name);
                if !names_a_secret(name) && !stands_as_credential(text, &hole) && !is_secret(&hole)
                {
                    form.report(node.place(not_set(name)));
                }
            }
        } else if (is_foreign_placeholder(text) || has_foreign_setting(text))
            && is_secret(text)
            && !is_the_services(text)
        {
            let problem =
                node.problem("this secret looks like a variable, but is not written as one");
            form.report(problem.help(
                "write `${env:NAME}`; a password that really looks like this can come from the environment too",
            ));
        }
    });
}

/// Whether a text has what trueup shows in place of a secret, and not just those words in a sentence.
pub(crate) fn shows_a_hidden_secret(text: &str) -> bool {
    let is_joined = |(at, _): (usize, &str)| text[..at].ends_with(|it: char| !it.is_whitespace());
    text.contains(HIDDEN)
        && (text.match_indices(HIDDEN).any(is_joined) || stands_as_credential(text, HIDDEN))
}

/// Whether a value is another tool's placeholder that a manifest's own variable has passed on.
fn is_passed_on_slip(text: &str) -> bool {
    is_foreign_placeholder(text)
        && text.starts_with(['$', '{'])
        && !["${env:", "${file:", "${var:"].iter().any(|own| text.starts_with(own))
        && !std::env::vars_os().any(|(_, value)| value == text)
}

/// What stands for a variable that is not set, where a run can do without it.
pub(crate) fn hole_for(source: &str, name: &str) -> String {
    format!("{KEEP_MARKER}{source}{name}}}")
}

/// Whether a resource as written has a hole in place of a variable.
pub(crate) fn lacks_a_variable(source: Node<'_>) -> bool {
    let mut is_found = false;
    source.visit(&mut |node| {
        is_found |= node.is_substituted() && missing_variables(node.text()).next().is_some();
    });
    is_found
}

/// The source and name of each such variable, as `env:NAME`.
pub(crate) fn missing_variables(text: &str) -> impl Iterator<Item = &str> {
    let holes =
        shapes::holes(text).into_iter().map(|hole| &text[hole]).filter(|it| *it != KEEP_LIVE);
    holes.map(|hole| &hole[KEEP_MARKER.len()..hole.len() - 1])
}

/// A file goes by its name without folder and extension.
pub(crate) fn names_a_secret(variable: &str) -> bool {
    let name = variable.rsplit([':', '/', '\\']).next().unwrap_or(variable);
    shapes::is_secret_name(name)
        || name.rsplit_once('.').is_some_and(|(stem, _)| shapes::is_secret_name(stem))
}

/// Whether a variable's name and value both say that it is one.
pub(crate) fn is_secret_variable(name: &str, value: &str) -> bool {
    names_a_secret(name) && shapes::may_be_a_credential(value)
}

fn stands_as_credential(text: &str, placeholder: &str) -> bool {
    const SAMPLE: &str = "Sample0Value0";
    let text = text.replace(placeholder, SAMPLE);
    shapes::credentials(&text).into_iter().any(|span| text[span].contains(SAMPLE))
}

/// Whether a placeholder stands for a credential that is just a part of the text.
pub(crate) fn is_credential_inside(text: &str, source: &str, name: &str) -> bool {
    let placeholder = format!("${{{source}{name}}}");
    text.trim() != placeholder && (names_a_secret(name) || stands_as_credential(text, &placeholder))
}

pub(crate) fn empty_credential(name: &str) -> Problem {
    Problem::new(format!("`{name}` is empty, which leaves this text without its credential"))
        .help("set it, or take it out of the text")
}

/// The mistake of using a text that has a hole in place of a variable.
pub(crate) fn first_missing(text: &str) -> Option<Problem> {
    missing_variables(text).next().map(not_set)
}

fn not_set(variable: &str) -> Problem {
    match variable.split_once(':') {
        Some(("file", name)) => Problem::new(format!("cannot read {name}: it does not exist"))
            .help("a path is relative to the manifest's folder"),
        other => super::substitute::not_set(other.map_or(variable, |(_, name)| name)),
    }
}

/// Whether it is a connection string whose credential is written as another tool's variable.
fn has_foreign_setting(text: &str) -> bool {
    let mut settings = text.split(';').filter_map(|setting| setting.split_once('='));
    text.contains(';')
        && !text.contains('\n')
        && settings.any(|(name, value)| {
            shapes::is_secret_name(name) && value.starts_with("${") && is_foreign_placeholder(value)
        })
}

pub(crate) fn is_foreign_placeholder(text: &str) -> bool {
    let text = text.trim();
    if !text.starts_with(['$', '{', '%', '#']) || text.starts_with(KEEP_MARKER) {
        return false;
    }
    let is_name = |name: &str| {
        let is_in_name = |it: char| it.is_ascii_alphanumeric() || "_.:- ".contains(it);
        !name.trim().is_empty() && name.chars().all(is_in_name)
    };
    let is_shell_variable =
        |name: &str| name.len() > 1 && name.bytes().all(|it| it.is_ascii_uppercase() || it == b'_');
    let mut names = FOREIGN_PLACEHOLDERS
        .iter()
        .filter_map(|(start, end)| text.strip_prefix(start)?.strip_suffix(end));
    names.any(is_name) || text.strip_prefix('$').is_some_and(is_shell_variable)
}
