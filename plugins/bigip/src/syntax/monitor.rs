//! Monitor rules, and the text that a monitor sends and expects.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::Value;

use crate::scope::Scope;

/// The word for "inherit the monitor".
pub(crate) const INHERITED: &str = "default";
/// The monitor that switches monitoring off.
const NONE: &str = "/Common/none";

/// `a and b`, or `min 1 of { a b }`.
pub(crate) struct MonitorRule {
    /// How many must pass; `None` is all.
    minimum: Option<u32>,
    monitors: Vec<String>,
}

impl MonitorRule {
    /// Reads the device's syntax, or a list of monitors that must all pass.
    pub(crate) fn parse(value: &Value) -> Option<Self> {
        let Some(text) = value.as_str() else {
            let names: Option<Vec<_>> = value.as_array()?.iter().map(Value::as_str).collect();
            return Self::new(None, &names?);
        };
        let spaced = text.replace('{', " { ").replace('}', " } ");
        match &spaced.split_whitespace().collect::<Vec<_>>()[..] {
            ["min", minimum, "of", "{", names @ .., "}"] => {
                Self::new(Some(minimum.parse().ok()?), names)
            }
            words => {
                let terms = words.split(|word| *word == "and");
                let names = terms.map(|term| if let [name] = term { Some(*name) } else { None });
                Self::new(None, &names.collect::<Option<Vec<_>>>()?)
            }
        }
    }

    fn new(minimum: Option<u32>, names: &[&str]) -> Option<Self> {
        let full = |name: &&str| if *name == "none" { NONE } else { name }.to_owned();
        (!names.is_empty()).then(|| Self { minimum, monitors: names.iter().map(full).collect() })
    }

    pub(crate) fn into_monitors(self) -> Vec<String> {
        self.monitors
    }

    pub(crate) fn is_met_by(&self, live: &Self, scope: &Scope) -> bool {
        let (wanted, found) = (&self.monitors, &live.monitors);
        self.minimum == live.minimum
            && wanted.iter().all(|name| found.iter().any(|path| scope.refers_to(name, path)))
            && found.iter().all(|path| wanted.iter().any(|name| scope.refers_to(name, path)))
    }

    /// The same rule, with each monitor named as a write must name it.
    pub(crate) fn pinned(self, scope: &Scope) -> Self {
        self.renamed(|name| scope.pinned(name))
    }

    pub(crate) fn renamed(mut self, rename: impl Fn(&str) -> String) -> Self {
        for name in &mut self.monitors {
            *name = rename(name);
        }
        self
    }
}

impl fmt::Display for MonitorRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.minimum {
            Some(minimum) => {
                write!(formatter, "min {minimum} of {{ {} }}", self.monitors.join(" "))
            }
            None => formatter.write_str(&self.monitors.join(" and ")),
        }
    }
}

/// A send or receive string as the device keeps it: line breaks and quotes are escapes.
pub(crate) fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut is_after_backslash = false;
    for character in text.chars() {
        match character {
            '\r' => escaped.push_str(r"\r"),
            '\n' => escaped.push_str(r"\n"),
            '"' if !is_after_backslash => escaped.push_str(r#"\""#),
            _ => escaped.push(character),
        }
        is_after_backslash = character == '\\' && !is_after_backslash;
    }
    escaped
}

/// An external monitor's variables, from a mapping or from text such as `PORT 80 PATH "/a b"`.
pub(crate) fn variables(value: &Value) -> Option<BTreeMap<String, String>> {
    if let Some(members) = value.as_object() {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        return Some(members.iter().map(|(name, value)| (name.clone(), text(value))).collect());
    }
    let (mut variables, mut rest) = (BTreeMap::new(), value.as_str()?.trim());
    while !rest.is_empty() && rest != "none" {
        let (name, after) = rest.split_once(' ')?;
        let (value, after) = match after.trim_start().strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => after.trim_start().split_once(' ').unwrap_or((after.trim_start(), "")),
        };
        variables.insert(name.to_owned(), value.to_owned());
        rest = after.trim_start();
    }
    Some(variables)
}

pub(crate) fn live_variables(monitor: &Value) -> BTreeMap<String, String> {
    let mut found = variables(&monitor["userDefined"]).unwrap_or_default();
    for (key, value) in monitor["apiRawValues"].as_object().into_iter().flatten() {
        if let Some((name, value)) = key.strip_prefix("userDefined ").zip(value.as_str()) {
            found.insert(name.to_owned(), value.trim_matches('"').to_owned());
        }
    }
    found
}
