//! `${env:NAME}`, `${file:PATH}` and `${var:NAME}` in a manifest's text values.

use std::cell::Cell;
use std::collections::HashMap;
use std::path::Path;

use trueup_engine::Problem;
use trueup_engine::form::{decode_text, suggest};

use super::{files, placeholder};

pub(super) const VARIABLE_MARKER: &str = "${var:";

/// One target's `vars`.
pub(super) struct Variables {
    pub target: String,
    pub values: HashMap<String, String>,
}

/// What placeholders may still bring into a manifest, on all its targets together.
pub(super) struct Allowance(Cell<Option<usize>>);

impl Allowance {
    /// A document's limit, so that no text can outgrow it.
    const BYTES: usize = 512 << 20;

    /// Whether there was that much. Only the first failure is a problem.
    fn spend(&self, bytes: usize, report: &mut impl FnMut(Problem)) -> bool {
        let Some(left) = self.0.get() else { return false };
        self.0.set(left.checked_sub(bytes).filter(|left| *left > 0));
        if self.is_spent() {
            let limit = Self::BYTES >> 20;
            let problem = Problem::new(format!("placeholders expand to over {limit} MiB in all"));
            report(problem.help("repeat less, or choose fewer targets with --target"));
        }
        !self.is_spent()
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

/// A placeholder that fails is reported, and stays.
pub(super) fn substitute(
    text: &str,
    folder: &Path,
    variables: Option<&Variables>,
    allowance: &Allowance,
    mut report: impl FnMut(Problem),
) -> String {
    allowance.spend(text.len(), &mut report);
    let replaced = placeholder::replace(text, |source, name| {
        let value = match source {
            _ if allowance.is_spent() => return None,
            "env:" => environment(name),
            "file:" => file(&folder.join(name), allowance),
            _ => variable(name, variables),
        };
        value.map_err(&mut report).ok().filter(|value| allowance.spend(value.len(), &mut report))
    });
    let replaced = replaced.map_err(report).ok().filter(|_| !allowance.is_spent());
    replaced.unwrap_or_else(|| text.to_owned())
}

fn variable(name: &str, variables: Option<&Variables>) -> Result<String, Problem> {
    let Some(Variables { target, values }) = variables else {
        let problem = Problem::new("`${var:...}` works only in a manifest's resources and scopes");
        return Err(problem.help("write the value, or `$${var:` for the literal text"));
    };
    values.get(name).cloned().ok_or_else(|| {
        let mut known: Vec<_> = values.keys().map(String::as_str).collect();
        known.sort_unstable();
        let help = if known.is_empty() {
            "add it to the target's `vars`".into()
        } else {
            suggest(name, known)
        };
        Problem::new(format!("the target `{target}` has no variable `{name}`")).help(help)
    })
}

fn environment(name: &str) -> Result<String, Problem> {
    std::env::var(name).map_err(|error| {
        let cause = if error == std::env::VarError::NotPresent {
            "is not set"
        } else {
            "is not valid UTF-8"
        };
        Problem::new(format!("the environment variable `{name}` {cause}"))
            .help("export it before running trueup")
    })
}

fn file(path: &Path, allowance: &Allowance) -> Result<String, Problem> {
    let name = files::name(path);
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
        substitute(text, folder.path(), None, &Allowance::default(), |problem| panic!("{problem}"))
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
