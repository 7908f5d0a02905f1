//! One object's text as the fields that a read of it would give.

use serde_json::{Map, Value, json};
use trueup_sdk::catalogue::Shape;

use super::split::Stanza;
use super::words::{self, Tokens, unquoted};
use crate::catalog::{Place, camel_case};
use crate::element::is_set;
use crate::object::Object;
use crate::scope::Scope;

type Fields = Map<String, Value>;

/// The REST API keeps these words for itself, and puts `tm` before a field that has one.
pub(super) const RESERVED: [(&str, &str); 4] = [
    ("name", "tmName"),
    ("default", "tmDefault"),
    ("options", "tmOptions"),
    ("interface", "tmInterface"),
];

enum Item<'t> {
    /// With its quotes.
    Word(&'t str),
    Block(Vec<Item<'t>>),
    LineEnd,
}

pub(super) fn fields(stanza: &Stanza<'_>, object: &Object, scope: &Scope) -> Fields {
    let text = stanza.inside.replace("\r\n", "\n");
    if stanza.is_rule() || stanza.is_other_script() {
        return Fields::from_iter([("apiAnonymous".into(), text.trim().into())]);
    }
    let mut fields =
        Reader { object, scope }.object(object.place(), "", &block(&mut words::tokens(&text)));
    if object.is_a("ltm/virtual") {
        fields.entry("ipProtocol").or_insert("any".into());
    }
    fields
}

/// `own` over `base`, also inside their objects.
pub(super) fn overlaid(mut base: Fields, own: Fields) -> Fields {
    for (field, value) in own {
        match (base.get_mut(&field), value) {
            (Some(Value::Object(inner)), Value::Object(own)) => {
                *inner = overlaid(std::mem::take(inner), own)
            }
            (_, value) => drop(base.insert(field, value)),
        }
    }
    base
}

/// The splitter has checked the braces and their depth.
fn block<'t>(tokens: &mut Tokens<'t>) -> Vec<Item<'t>> {
    let mut items = Vec::new();
    while let Some(token) = tokens.next() {
        items.push(match token {
            "{" => Item::Block(block(tokens)),
            "}" => break,
            "\n" => Item::LineEnd,
            word => Item::Word(word),
        });
    }
    items
}

fn is_in_lines(items: &[Item<'_>]) -> bool {
    matches!(items.first(), Some(Item::LineEnd))
}

fn leading_words<'t>(items: &[Item<'t>]) -> Vec<&'t str> {
    items
        .iter()
        .map_while(|item| if let Item::Word(word) = item { Some(*word) } else { None })
        .collect()
}

fn field_name(word: &str) -> String {
    let reserved = RESERVED.iter().find(|(name, _)| *name == word);
    reserved.map_or_else(|| camel_case(unquoted(word)), |(_, field)| (*field).to_owned())
}

struct Reader<'r> {
    object: &'r Object,
    scope: &'r Scope,
}

impl Reader<'_> {
    /// `holder` is the field or list that holds these fields; empty at the top.
    fn object(&self, place: Place, holder: &str, mut items: &[Item<'_>]) -> Fields {
        const MOST_VALUE_WORDS: usize = 256;
        let (mut fields, has_lines) = (Fields::new(), is_in_lines(items));
        while let [first, rest @ ..] = items {
            items = rest;
            let Item::Word(word) = first else { continue };
            let field = field_name(word);
            let mut words = leading_words(&items[..items.len().min(MOST_VALUE_WORDS)]);
            if !has_lines {
                words.truncate(value_length(place, &field, &words));
            }
            items = &items[words.len()..];
            let value = match (&words[..], items) {
                ([], [Item::Block(inner), ..]) => self.container(place, &field, inner),
                (["min", _, "of"], [Item::Block(names), ..]) => {
                    let names = names.iter().flat_map(|it| leading_words(std::slice::from_ref(it)));
                    format!("{} {{ {} }}", words.join(" "), Vec::from_iter(names).join(" ")).into()
                }
                // A block after other words belongs to a name, as in `fqdn-set a { ... }`.
                ([name], [Item::Block(inner), ..]) if has_lines => {
                    let element = self.element(place, &field, name, inner);
                    let mut earlier =
                        fields.get(&field).and_then(Value::as_array).cloned().unwrap_or_default();
                    earlier.push(element);
                    earlier.into()
                }
                ([], _) => true.into(),
                ([name, value @ ..], _) if field == "userDefined" && !value.is_empty() => {
                    let raw = fields.entry("apiRawValues").or_insert_with(|| json!({}));
                    if let Some(raw) = raw.as_object_mut() {
                        raw.insert(format!("userDefined {name}"), value.join(" ").into());
                    }
                    continue;
                }
                _ => scalar(place, holder, &field, &words),
            };
            fields.insert(field, value);
        }
        add_defaults(place, &mut fields);
        fields
    }

    fn container(&self, place: Place, field: &str, items: &[Item<'_>]) -> Value {
        let inside = place.inside(field);
        let shape = place.shape(field).unwrap_or_else(|| guess_shape(inside, field, items));
        if shape == Shape::Object {
            return self.object(inside, field, items).into();
        }
        let has_settings = items.iter().any(|it| matches!(it, Item::Block(inner) if inner.iter().any(|it| !matches!(it, Item::LineEnd))));
        let is_named = has_settings || matches!(shape, Shape::Named | Shape::Subcollection);
        let (mut elements, mut rest) = (Vec::new(), items);
        while let Some(first) = rest.first() {
            let length = match first {
                Item::LineEnd => 0,
                _ if field == "regionMembers" => {
                    rest.iter().take_while(|it| matches!(it, Item::Word(_))).count()
                }
                Item::Word(_) => 1,
                Item::Block(_) => 0,
            };
            let name = leading_words(&rest[..length]).join(" ");
            let settings =
                if let Some(Item::Block(inner)) = rest.get(length) { Some(inner) } else { None };
            rest = &rest[(length + usize::from(settings.is_some())).max(1)..];
            elements.push(match settings {
                None if length == 0 => continue,
                Some(settings) if length == 0 => self.object(inside, field, settings).into(),
                _ if is_named => {
                    self.element(place, field, &name, settings.map_or(&[], Vec::as_slice))
                }
                _ => text(field, "", &name).into(),
            });
        }
        elements.into()
    }

    fn element(&self, place: Place, list: &str, name: &str, settings: &[Item<'_>]) -> Value {
        let name = if list == "regionMembers" { name.to_owned() } else { text(list, "name", name) };
        let is_reference =
            !place.targets(list).is_empty() && !self.object.collection.starts_with("gtm/pool");
        let mut fields = if is_reference {
            Object::new("", &self.scope.path(&name)).identity()
        } else {
            Fields::from_iter([("name".into(), name.into())])
        };
        fields.extend(self.object(place.inside(list), list, settings));
        if list == "rules" && self.object.collection == "ltm/policy" {
            fields.entry("ordinal").or_insert(0.into());
        }
        fields.into()
    }
}

/// How many of the words after a field's name are its value, where no line end tells.
fn value_length(place: Place, field: &str, words: &[&str]) -> usize {
    let is_field = |word: &str| place.fields.contains_key(&field_name(word));
    match words {
        [] => 0,
        ["yes" | "no" | "true" | "false", ..] => 1,
        _ if place.shape(field) == Some(Shape::Flag) => 0,
        // An action or a condition is mostly flags.
        [next, ..]
            if field != "tmName" && is_field("values") | is_field("forward") && is_field(next) =>
        {
            0
        }
        ["min", _, "of", ..] => 3,
        [_, _, ..] if field == "userDefined" || field == "lastResortPool" && words[0] != "none" => {
            2
        }
        [_, rest @ ..] => 1 + 2 * rest.chunks_exact(2).take_while(|pair| pair[0] == "and").count(),
    }
}

/// For a field that the catalogue lacks, the layout has to tell.
fn guess_shape(inside: Place, field: &str, items: &[Item<'_>]) -> Shape {
    let has_blocks = items.iter().any(|it| matches!(it, Item::Block(_)));
    let has_values = items.windows(2).any(|pair| matches!(pair, [Item::Word(_), Item::Word(_)]));
    let mut names =
        items.iter().filter_map(|it| if let Item::Word(word) = it { Some(*word) } else { None });
    let Some(first) = names.next() else { return Shape::List };
    let is_like_a_field = first.starts_with(|it: char| it.is_ascii_lowercase())
        && !first.contains(['/', ':', '.', '_']);
    if inside.fields.contains_key(&field_name(first)) || has_values && is_in_lines(items) {
        Shape::Object
    } else if !has_blocks {
        Shape::List
    } else if is_like_a_field && !field.ends_with('s') {
        Shape::Object
    } else {
        Shape::Named
    }
}

fn scalar(place: Place, holder: &str, field: &str, words: &[&str]) -> Value {
    let text = Vec::from_iter(words.iter().map(|word| text(holder, field, word))).join(" ");
    let is_number = place.shape(field) == Some(Shape::Number)
        || place.default(field).is_some_and(Value::is_number);
    match (text.parse::<i64>(), place.shape(field)) {
        (Ok(number), _) if is_number => number.into(),
        (_, Some(Shape::List | Shape::Named | Shape::Subcollection)) if words == ["none"] => {
            json!([])
        }
        (_, Some(Shape::Object)) if words == ["none"] => json!({}),
        _ => text.into(),
    }
}

/// A word without its quotes, and with just the escapes that a read would show.
fn text(holder: &str, field: &str, word: &str) -> String {
    let kept = match field {
        "send" | "recv" | "recvDisable" => return unquoted(word).to_owned(),
        _ if holder == "records" || field == "headerInsert" || field.ends_with("Pattern") => "\\?",
        _ => "",
    };
    let (mut text, mut characters) = (String::new(), unquoted(word).chars());
    while let Some(character) = characters.next() {
        match characters.clone().next().filter(|_| character == '\\') {
            Some(escaped) if "\"\\?#{}".contains(escaped) => {
                text.extend(kept.contains(escaped).then_some('\\'));
                text.extend(characters.next());
            }
            _ => text.push(character),
        }
    }
    text
}

/// tmsh leaves out what is at its default.
fn add_defaults(place: Place, fields: &mut Fields) {
    for (name, field) in place.fields {
        let is_displaced =
            || place.excludes(name).iter().any(|other| fields.get(other).is_some_and(is_set));
        if fields.contains_key(name) || is_displaced() {
            continue;
        }
        if let Some(default) = place.default(name) {
            fields.insert(name.clone(), default.clone());
        } else if field.shape == Some(Shape::Object) {
            let mut inner = Fields::new();
            add_defaults(place.inside(name), &mut inner);
            fields.extend((!inner.is_empty()).then(|| (name.clone(), inner.into())));
        }
    }
}
