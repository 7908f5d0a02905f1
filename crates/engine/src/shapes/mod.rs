//! Secrets that no rule names, known by how they or their names look.
//!
//! This only hides. What is hidden by its shape is compared like any other value.

mod names;
mod template;
mod text;

use serde_json::Value;

pub use self::names::{is_secret_name, may_be_a_credential};
pub(crate) use self::template::{Filled, fill};
pub use self::template::{KEEP_LIVE, KEEP_MARKER, as_template, holes};
pub use self::text::credentials;
use crate::doc::{Node, Shape};
use crate::finding::HIDDEN;

/// The members that hold what the rest of their object describes.
const VALUE_MEMBERS: [&str; 6] = ["value", "values", "defaultValue", "data", "content", "text"];
/// The members that say what such a value is called, beside any that ends in `Name`.
const NAME_MEMBERS: [&str; 3] = ["name", "key", "header"];
/// The flags that call it a secret.
const SECRET_FLAGS: [&str; 9] = [
    "secret",
    "isSecret",
    "secure",
    "isSecure",
    "secured",
    "encrypted",
    "isEncrypted",
    "sensitive",
    "isSensitive",
];
const SECRET_TYPES: [&str; 4] = ["SecureString", "SecureObject", "Secret", "Password"];
/// How the name of a list or map of secrets starts.
const SECRET_COLLECTIONS: [&str; 3] = ["protected", "secret", "secure"];

/// What a value's surroundings say of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Hint {
    #[default]
    None,
    /// It is named like a secret, and is one if it could be.
    Named,
    /// It is named like a collection of secrets.
    Collection,
    /// It is called a secret, and so is everything in it.
    Declared,
}

impl Hint {
    /// The hint for a member of the value that has this one. `holders` are the sides of that value.
    pub(crate) fn of_member(self, name: &str, holders: &[Option<Node<'_>>]) -> Self {
        let is_any_of =
            |names: &[&str], name: &str| names.iter().any(|it| it.eq_ignore_ascii_case(name));
        if self == Self::Declared {
            return self;
        }
        if is_any_of(&VALUE_MEMBERS, name) {
            let mut siblings = holders.iter().flatten().flat_map(|it| it.members());
            let is_declared = |(name, value): &(&str, Node<'_>)| {
                is_any_of(&SECRET_FLAGS, name) && value.text().eq_ignore_ascii_case("true")
                    || name.eq_ignore_ascii_case("type") && is_any_of(&SECRET_TYPES, value.text())
            };
            if siblings.clone().any(|it| is_declared(&it)) {
                return Self::Declared;
            }
            let is_named = |(name, value): (&str, Node<'_>)| {
                (is_any_of(&NAME_MEMBERS, name) || name.ends_with("Name"))
                    && is_secret_name(value.text())
            };
            if self != Self::None || siblings.any(is_named) {
                return Self::Named;
            }
        }
        let starts_with =
            |start: &&str| name.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
        if is_secret_name(name) {
            Self::Named
        } else if SECRET_COLLECTIONS.iter().any(starts_with) {
            Self::Collection
        } else {
            Self::None
        }
    }

    /// Whether a scalar with this hint is a secret as a whole.
    pub(crate) fn covers(self, scalar: Node<'_>) -> bool {
        match (self, scalar.shape()) {
            (Self::Declared, Shape::Text | Shape::Number) => !scalar.text().is_empty(),
            (Self::Named, Shape::Text | Shape::Number) => may_be_a_credential(scalar.text()),
            (_, Shape::Text | Shape::Number) => follows_secret_option(scalar),
            _ => false,
        }
    }
}

/// Whether it is the argument in a command such as `[login, --password, VALUE]`.
pub(crate) fn follows_secret_option(scalar: Node<'_>) -> bool {
    let text = scalar.text();
    option_before(scalar).is_some_and(is_secret_name)
        && !["--", "$(", "${"].iter().any(|start| text.starts_with(start))
        && may_be_a_credential(text)
}

/// The option that an element of a command is the argument of.
pub(crate) fn option_before(element: Node<'_>) -> Option<&str> {
    let before = Node::new(element.doc(), element.index().checked_sub(1)?).text();
    Some(before).filter(|it| it.starts_with('-') && !it.contains([' ', '=']))
}

/// The text with each credential in it hidden, if it has any. They are added to `secrets`.
pub fn hide_credentials(text: &str, secrets: &mut Vec<String>) -> Option<String> {
    let spans = credentials(text);
    secrets.extend(spans.iter().map(|span| text[span.clone()].to_owned()));
    (!spans.is_empty()).then(|| text::replace(text, &spans, |_| HIDDEN))
}

/// A value that no rule has seen, such as a plugin's request, with what looks like a secret hidden.
/// It must not repeat a member's name.
pub fn hidden_tree(node: Node<'_>) -> Value {
    let mut value = node.to_value();
    hide(&mut value, node, Hint::None, &mut Vec::new());
    value
}

/// `node` is the same as `value`.
fn hide(value: &mut Value, node: Node<'_>, hint: Hint, secrets: &mut Vec<String>) {
    match value {
        Value::Object(members) => {
            for (member, (name, inner)) in members.values_mut().zip(node.members()) {
                hide(member, inner, hint.of_member(name, &[Some(node)]), secrets);
            }
        }
        Value::Array(elements) => {
            for (element, inner) in elements.iter_mut().zip(node.elements()) {
                hide(element, inner, hint, secrets);
            }
        }
        _ => {
            if let Some(hidden) = hidden(node, hint, secrets) {
                *value = hidden.into();
            }
        }
    }
}

/// A scalar as it may be shown, unless that is just as it stands.
pub(crate) fn hidden(scalar: Node<'_>, hint: Hint, secrets: &mut Vec<String>) -> Option<String> {
    if hint.covers(scalar) {
        secrets.push(scalar.text().to_owned());
        return Some(HIDDEN.into());
    }
    if scalar.shape() != Shape::Text {
        return None;
    }
    hide_credentials(scalar.text(), secrets)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_is_hidden_by_its_name_its_pair_or_its_siblings() {
        let with = |secret: &str| {
            json!({
                "authKey": secret,
                "command": ["login", "--user", "me", "--password", secret, "--token", "--verbose"],
                "env": [{"name": "DB_PASSWORD", "value": secret}, {"name": "DB_HOST", "value": "db"}],
                "parameter": {"type": "securestring", "value": {"inner": secret}},
                "variable": {"isEncrypted": true, "value": secret},
                "protectedParameters": [{"name": "p", "value": secret}],
                "plain": {"isEncrypted": false, "value": "shown"},
                "aadOrApiKey": {"failureMode": "http403"},
                "requirePassword": "enabled",
                "key": "/Common/default.key",
                "secretName": "db",
            })
        };
        let doc = crate::doc::Doc::from(&with("made-up"));
        assert_eq!(hidden_tree(doc.root()), with(HIDDEN));
    }
}
