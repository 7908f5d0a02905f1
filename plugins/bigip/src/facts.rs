//! What the host learns from the catalogue about one type: its rules, and its fields.

use serde_json::{Value, json};
use trueup_sdk::catalogue::{Field, Shape};
use trueup_sdk::{MemberOutline, ObjectOutline, Outline};

use crate::catalog::{self, ANY, Place};

/// What any object or element may have, as when a reply is pasted into `config`.
const ALWAYS_KNOWN: [&str; 13] = [
    "name",
    "partition",
    "subPath",
    "fullPath",
    "kind",
    "selfLink",
    "generation",
    "*Reference",
    "appService",
    "description",
    "metadata",
    "apiRawValues",
    "ephemeral",
];

/// The friendly names of kinds, which are easily written in a `config`.
const FRIENDLY: [(&str, &str); 9] = [
    ("lb_method", "loadBalancingMode"),
    ("monitors", "monitor"),
    ("protocol", "ipProtocol"),
    ("irules", "rules"),
    ("persistence", "persist"),
    ("parent", "defaultsFrom"),
    ("receive", "recv"),
    ("receive_disable", "recvDisable"),
    ("content", "apiAnonymous"),
];

/// `name` is a collection, followed by its subcollections after spaces.
fn place_of(name: &str) -> Place {
    let mut parts = name.split(' ');
    let top = Place::of(parts.next().unwrap_or_default());
    parts.fold(top, |place, part| place.inside(&catalog::camel_case(part)))
}

pub(crate) fn rule_file(name: &str) -> String {
    let mut paths = Paths::default();
    paths.add(Place::of(ANY), "**");
    paths.add(place_of(name), "");
    let rules = [
        (
            paths.own_references,
            json!({"comparison": ["text", "own-reference", "boolean-or-word"]}),
            "The device writes a reference as a full path.",
        ),
        (
            paths.references,
            json!({"comparison": ["text", "reference", "own-reference", "boolean-or-word"]}),
            "The device writes a reference as a full path, and finds a stock object in /Common.",
        ),
        (paths.read_only, json!({"read_only": true}), "The device keeps this field itself."),
        (paths.secret, json!({"secret": "compared"}), "This is a password."),
    ];
    let rules =
        rules.into_iter().filter(|(paths, ..)| !paths.is_empty()).map(|(paths, mut rule, why)| {
            rule["path"] = paths.into();
            rule["why"] = why.into();
            rule
        });
    json!({"rules": Value::from_iter(rules)}).to_string()
}

#[derive(Default)]
struct Paths {
    references: Vec<String>,
    /// To types that have no stock objects.
    own_references: Vec<String>,
    read_only: Vec<String>,
    secret: Vec<String>,
}

impl Paths {
    fn add(&mut self, place: Place, holder: &str) {
        for (name, field) in place.fields {
            let path = format!("{holder}/{name}");
            if !field.refers_to.is_empty() && !place.takes_names(name) {
                let has_stock = |target: &String| {
                    target == "."
                        || catalog::has_stock(target)
                        || target.ends_with('*') && !target.starts_with("gtm/")
                };
                let list = if field.refers_to.first().is_some_and(has_stock) {
                    &mut self.references
                } else {
                    &mut self.own_references
                };
                list.push(path.clone());
            }
            self.read_only.extend(field.read_only.then(|| path.clone()));
            self.secret.extend(field.secret.then(|| path.clone()));
            if !field.fields.is_empty() {
                let is_list = place.takes_names(name) || field.shape == Some(Shape::List);
                self.add(place.inside(name), &if is_list { path + "[*]" } else { path });
            }
        }
    }
}

/// Even a type with no known field has an outline, so that hyphenated names are understood.
pub(crate) fn outline(name: &str) -> Outline {
    let mut outline = Outline::default();
    outline.takes_hyphens = true;
    add_object(&mut outline, place_of(name));
    outline
}

/// Returns its position.
fn add_object(outline: &mut Outline, place: Place) -> usize {
    let position = outline.objects.len();
    outline.objects.push(ObjectOutline::default());
    let mut object = ObjectOutline::default();
    object.is_partial = place.is_partial || place.fields.is_empty();
    if !place.fields.is_empty() {
        object.members.extend(ALWAYS_KNOWN.map(|name| (name.to_owned(), MemberOutline::default())));
    }
    for (name, Field { instead, fields, .. }) in place.fields {
        let mut member = MemberOutline::default();
        member.instead.clone_from(instead);
        if !fields.is_empty() {
            member.object = Some(add_object(outline, place.inside(name)));
        }
        object.members.insert(name.clone(), member);
    }
    for (friendly, name) in FRIENDLY {
        if place.fields.contains_key(name) && !place.fields.contains_key(friendly) {
            let mut member = MemberOutline::default();
            member.instead = Some(format!("`{name}`; `{friendly}` is a kind's name for it"));
            object.members.insert(friendly.to_owned(), member);
        }
    }
    outline.objects[position] = object;
    position
}
