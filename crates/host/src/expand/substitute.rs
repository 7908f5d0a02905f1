//! `${env:NAME}`, `${file:PATH}` and `${var:NAME}` in a manifest's text values.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::Path;

use trueup_doc::Problem;
use trueup_doc::form::{decode_text, suggest};

use super::{placeholder, slips};
use crate::source;

pub(crate) const VARIABLE_MARKER: &str = "${var:";

/// One target's `vars`.
pub(crate) struct Variables {
    pub target: String,
    pub values: HashMap<String, serde_json::Value>,
}

/// What the substitutions of one manifest share.
#[derive(Default)]
pub(crate) struct Substitutions {
    allowance: Allowance,
    /// The values of the variables that are named like secrets.
    pub secrets: RefCell<Vec<String>>,
    /// What a template says is secret, however ordinary it looks.
    pub declared_secrets: RefCell<Vec<String>>,
    /// Whether a secret's variable may be missing.
    pub spares_secrets: bool,
    /// Whether placeholders are plain text, as in a manifest that a program made.
    pub is_off: bool,
}

impl Substitutions {
    pub(crate) fn new(spares_secrets: bool, is_off: bool) -> Self {
        Self { spares_secrets, is_off, ..Self::default() }
    }

    /// Counts what an expression has made.
    pub(super) fn spend(&self, bytes: usize) -> Result<(), Problem> {
        if self.allowance.spend(bytes, &mut drop) { Ok(()) } else { Err(Allowance::exceeded()) }
    }
}

/// What placeholders may still bring into a manifest, on all its targets together.
struct Allowance(Cell<Option<usize>>);

impl Allowance {
    /// A document's limit, so that no text can outgrow it.
    const BYTES: usize = 512 << 20;

    /// Whether there was that much. Only the first failure is a problem.
    fn spend(&self, bytes: usize, report: &mut impl FnMut(Problem)) -> bool {
        let Some(left) = self.0.get() else { return false };
        self.0.set(left.checked_sub(bytes).filter(|left| *left > 0));
        if self.is_spent() {
            report(Self::exceeded());
        }
        !self.is_spent()
    }

    fn exceeded() -> Problem {
        Problem::new(format!("placeholders expand to over {} MiB in all", Self::BYTES >> 20))
            .help("repeat less, or choose fewer targets with --target")
    }

    fn is_spent(&self) -> bool {
        self.0.get().is_none()
    }
}

impl Default for Allowance {
    fn default() -> Self {
        Self(Cell::new(Some(Self::BYTES)))
    }
}

/// A placeholder that fails is reported, and stays. With `may_be_missing`, one whose variable or
/// file does not exist becomes a hole instead.
pub(crate) fn substitute(
    text: &str,
    folder: &Path,
    variables: Option<&Variables>,
    may_be_missing: bool,
    Substitutions { allowance, secrets, .. }: &Substitutions,
    mut report: impl FnMut(Problem),
) -> String {
    allowance.spend(text.len(), &mut report);
    let replaced = placeholder::replace(text, |source, name| {
        let value = match source {
            _ if allowance.is_spent() => return None,
            "env:" if may_be_missing && std::env::var_os(name).is_none() => {
                return Some(slips::hole_for(source, name));
            }
            "file:" if may_be_missing && !folder.join(name).exists() => {
                return Some(slips::hole_for(source, name));
            }
            "env:" => environment(name),
            "file:" => file(&folder.join(name), allowance),
            _ => variable(name, variables),
        };
        let value = value.map_err(&mut report).ok()?;
        if !may_be_missing && let Some(problem) = slips::first_missing(&value) {
            report(problem);
        }
        if value.trim().is_empty() && slips::is_credential_inside(text, source, name) {
            report(slips::empty_credential(name));
        }
        if slips::is_secret_variable(name, &value) {
            secrets.borrow_mut().push(value.clone());
        }
        allowance.spend(value.len(), &mut report).then_some(value)
    });
    let replaced = replaced.map_err(report).ok().filter(|_| !allowance.is_spent());
    replaced.unwrap_or_else(|| text.to_owned())
}

fn variable(name: &str, variables: Option<&Variables>) -> Result<String, Problem> {
    let Some(Variables { target, values }) = variables else {
        let problem = Problem::new("`${var:...}` works only in a manifest's resources and scopes");
        return Err(problem.help("write the value, or `$${var:` for the literal text"));
    };
    let value = values.get(name).ok_or_else(|| {
        let mut known: Vec<_> = values.keys().map(String::as_str).collect();
        known.sort_unstable();
        let help = if known.is_empty() {
            "add it to the target's `vars`".into()
        } else {
            suggest(name, known)
        };
        Problem::new(format!("the target `{target}` has no variable `{name}`")).help(help)
    })?;
    match value {
        serde_json::Value::String(text) => Ok(text.clone()),
        scalar if scalar.is_number() || scalar.is_boolean() => Ok(scalar.to_string()),
        _ => Err(Problem::new(format!("the variable `{name}` is not text"))
            .help(format!("add `format: 2`, and write `${{{{ {name} }}}}`"))),
    }
}

fn environment(name: &str) -> Result<String, Problem> {
    std::env::var(name).map_err(|error| match error {
        std::env::VarError::NotPresent => not_set(name),
        _ => Problem::new(format!("the environment variable `{name}` is not valid UTF-8")),
    })
}

pub(crate) fn not_set(name: &str) -> Problem {
    Problem::new(format!("the environment variable `{name}` is not set"))
        .help("export it before running trueup")
}

fn file(path: &Path, allowance: &Allowance) -> Result<String, Problem> {
    let name = source::name(path);
    let bytes = trueup_sdk::read_file(path).map_err(|error| {
        if error.kind() == std::io::ErrorKind::FileTooLarge {
            // It is not read again for each placeholder that names it.
            allowance.0.set(None);
        }
        Problem::new(format!("cannot read {name}: {error}"))
            .help("a path is relative to the manifest's folder")
    })?;
    let text = decode_text(&name, bytes).map_err(|problem| {
        let message = format!("cannot read {}: {}", problem.place(), problem.message);
        Problem::new(message).help(problem.help.unwrap_or_default())
    })?;
    Ok(as_typed(&text))
}

/// An editor ends a password's one line with a line break that is no part of it. Other line ends
/// stay as they are, since a monitor's message may need its CRLF.
fn as_typed(text: &str) -> String {
    let line = text.strip_suffix('\n').map(|line| line.strip_suffix('\r').unwrap_or(line));
    line.filter(|line| !line.contains('\n')).unwrap_or(text).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_file(content: &str, text: &str) -> String {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("f"), content).unwrap();
        substitute(text, folder.path(), None, false, &Substitutions::default(), |problem| {
            panic!("{problem}")
        })
    }

    #[test]
    fn other_placeholders_and_escaped_ones_stay_text() {
        assert_eq!(with_file("x", "${a} $${b} $${file:f} ${file:f}"), "${a} $${b} ${file:f} x");
    }

    #[test]
    fn what_is_substituted_is_not_substituted_again() {
        assert_eq!(with_file("${env:HOME}", "${file:f}"), "${env:HOME}");
    }

    #[test]
    fn only_a_file_of_one_line_loses_its_line_break() {
        assert_eq!(with_file("word\r\n", "${file:f}"), "word");
        assert_eq!(with_file("one\ntwo\n", "${file:f}"), "one\ntwo\n");
    }
}
