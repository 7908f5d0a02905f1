//! Each fact that a rule can state, once. The reader, the JSON Schema and the tables in
//! `docs/rules.md` all come from here.

use std::sync::Arc;

use serde_json::Value;

use super::Stated;
use super::fact::{
    Fact, Key, KeyFields, Order, ReadFrom, ReadOnly, Secret, Unique, Unmentioned, Updatable,
};
use super::parse::names;
use crate::doc::{Doc, Node, Shape};
use crate::form::{Form, one_or_many};
use crate::glob::Glob;
use crate::members::Names;
use crate::scalar::Comparison;

/// A key that a rule and a kind's field have in common.
pub struct FactKey {
    /// As it is written.
    pub key: &'static str,
    /// What it takes, for people.
    pub values: &'static str,
    /// What it means, in Markdown.
    pub help: &'static str,
    /// What it takes, as JSON Schema in YAML. `is: NAME` refers to a definition.
    pub schema: &'static str,
    /// Whether it only makes sense on a list.
    pub is_for_lists: bool,
    /// Is given the value, and what messages call it.
    reader: fn(Node<'_>, &str, &mut Form) -> Option<Fact>,
}

/// In the order of the manual.
pub static FACTS: [FactKey; 21] = [
    FactKey {
        key: "comparison",
        values: "one or more [comparisons](#comparisons)",
        help: "Two scalars are the same if any of them says so. *Inherited.*",
        schema: "{anyOf: [{is: comparison}, {type: array, items: {is: comparison}}]}",
        is_for_lists: false,
        reader: |node, what, form| {
            Some(Fact::Comparison(
                form.texts(node, what).iter().map(|it| Comparison::named(it.text())).collect(),
            ))
        },
    },
    FactKey {
        key: "updatable",
        values: "`true`, `false`, `upward`",
        help: "`false`: a difference is a warning, and a write keeps the live value. `upward`: \
               a number may only grow, and a flag only be switched on. *Inherited.*",
        schema: "{anyOf: [{is: flag}, {enum: [upward]}]}",
        is_for_lists: false,
        reader: |node, what, form| {
            Some(Fact::Updatable(form.choice(
                node,
                what,
                &[
                    ("true", Updatable::Yes),
                    ("false", Updatable::No),
                    ("upward", Updatable::Upward),
                ],
            )?))
        },
    },
    FactKey {
        key: "read_only",
        values: "`true`, `false`, `objects`, `checked`",
        help: "Never compared or sent. `objects`: only when the value is an object. `checked`: \
               a wanted value that differs from the live one is not updatable.",
        schema: "{anyOf: [{is: flag}, {enum: [objects, checked]}]}",
        is_for_lists: false,
        reader: |node, what, form| {
            let words = [
                ("true", ReadOnly::Yes),
                ("false", ReadOnly::No),
                ("objects", ReadOnly::Objects),
                ("checked", ReadOnly::Checked),
            ];
            Some(Fact::ReadOnly(form.choice(node, what, &words)?))
        },
    },
    FactKey {
        key: "write_only",
        values: "`true`, `false`",
        help: "Not compared when the reply leaves it out or unset, and always sent in a whole \
               body. If the reply has it, it is compared.",
        schema: "{is: flag}",
        is_for_lists: false,
        reader: |node, what, form| Some(Fact::WriteOnly(form.flag(node, what)?)),
    },
    FactKey {
        key: "secret",
        values: "`true`, `encrypted`, `compared`, `scalar`, `false`",
        help: "Never shown. `true`: never compared. `encrypted`: only whether it is set is \
               compared. `compared`: compared as usual. `scalar`: the same, but an object there \
               is plain settings. `false` also overrides a name that looks like a secret's. A \
               boolean is never a secret, nor write-only where this is set. *Inherited.*",
        schema: "{anyOf: [{is: flag}, {enum: [encrypted, compared, scalar]}]}",
        is_for_lists: false,
        reader: |node, what, form| {
            Some(Fact::Secret(form.choice(
                node,
                what,
                &[
                    ("true", Secret::Yes),
                    ("false", Secret::No),
                    ("encrypted", Secret::Encrypted),
                    ("compared", Secret::Compared),
                    ("scalar", Secret::Scalar),
                ],
            )?))
        },
    },
    FactKey {
        key: "masks",
        values: "text patterns",
        help: "Live values that stand for a hidden one, such as `<redacted>`: not compared, and \
               never sent back. `*` is a wildcard and `\\*` an asterisk.",
        schema: "{is: texts}",
        is_for_lists: false,
        reader: |node, what, form| {
            Some(Fact::Masks(
                form.texts(node, what).iter().map(|it| Glob::new(it.text())).collect(),
            ))
        },
    },
    FactKey {
        key: "default",
        values: "any value",
        help: "What an absent value stands for.",
        schema: "{}",
        is_for_lists: false,
        reader: |node, _, _| Some(Fact::Default(Arc::new(Doc::from(&node.to_value())))),
    },
    FactKey {
        key: "unset",
        values: "a list of values",
        help: "Spellings of \"not set\", such as `[\"\", [], none]`. They equal each other, an \
               absent value and the `default`; against a set value they clear it. `false` among \
               them equals an absent value only, and not where there is a `default`.",
        schema: "{}",
        is_for_lists: false,
        reader: |node, _, _| Some(Fact::Unset(values(node))),
    },
    FactKey {
        key: "names",
        values: "`exact`, `insensitive`, `local`",
        help: "When two spellings name one member. `local` drops a `module:` prefix. \
               *Inherited.*",
        schema: "{enum: [exact, insensitive, local]}",
        is_for_lists: false,
        reader: |node, what, form| {
            Some(Fact::Names(form.choice(
                node,
                what,
                &[
                    ("exact", Names::Exact),
                    ("insensitive", Names::Insensitive),
                    ("local", Names::Local),
                ],
            )?))
        },
    },
    FactKey {
        key: "read_from",
        values: "a path of names",
        help: "Where the live value stands when GET and PUT differ in shape: from the root if \
               it starts with `/`, else from the field's holder, with `*` for the field's name. \
               A `config` pasted from a reply may use a `*` form too.",
        schema: "{type: string}",
        is_for_lists: false,
        reader: |node, _, form| Some(Fact::ReadFrom(Arc::new(read_from(node, form)?))),
    },
    FactKey {
        key: "reference",
        values: "a member's name",
        help: "When the live object is nothing but this member, the other wanted members are \
               not compared.",
        schema: "{is: text}",
        is_for_lists: false,
        reader: |node, what, form| Some(Fact::Reference(form.text(node, what)?.into())),
    },
    FactKey {
        key: "unmentioned",
        values: "`keep`, `remove`, `remove-from-mentioned`",
        help: "What becomes of the value at this path if `want` leaves it out. By default a \
               member is kept, and an element of a mentioned list is removed. \
               `remove-from-mentioned` removes a member only if `want` mentions the object that \
               holds it.",
        schema: "{enum: [keep, remove, remove-from-mentioned]}",
        is_for_lists: false,
        reader: |node, what, form| {
            Some(Fact::Unmentioned(form.choice(
                node,
                what,
                &[
                    ("keep", Unmentioned::Keep),
                    ("remove", Unmentioned::Remove),
                    ("remove-from-mentioned", Unmentioned::RemoveFromMentioned),
                ],
            )?))
        },
    },
    FactKey {
        key: "sent_whole",
        values: "`true`, `false`",
        help: "When only changes are sent, this object is still sent complete.",
        schema: "{is: flag}",
        is_for_lists: false,
        reader: |node, what, form| Some(Fact::SentWhole(form.flag(node, what)?)),
    },
    FactKey {
        key: "query_sees_text",
        values: "`true`, `false`",
        help: "At the root: `config_query` sees numbers as text, and no read-only data.",
        schema: "{is: flag}",
        is_for_lists: false,
        reader: |node, what, form| Some(Fact::QuerySeesText(form.flag(node, what)?)),
    },
    FactKey {
        key: "list",
        values: "`ordered`, `set` or `keyed`",
        help: "Whether order counts. With a `key`, order counts only under `list: ordered`.",
        schema: "{enum: [ordered, set, keyed]}",
        is_for_lists: true,
        reader: |node, what, form| {
            Some(Fact::List(form.choice(
                node,
                what,
                &[("ordered", Order::Ordered), ("set", Order::Set), ("keyed", Order::Set)],
            )?))
        },
    },
    FactKey {
        key: "key",
        values: "see below, or `false`",
        help: "Elements are matched by key, then compared field by field. If some wanted \
               element lacks the key, the list is compared as if it had none.",
        schema: "{anyOf: [{is: texts}, {is: key}]}",
        is_for_lists: true,
        reader: |node, _, form| match node.shape() {
            Shape::Boolean if node.text() == "false" => Some(Fact::Key(None)),
            _ => Some(Fact::Key(Some(Arc::new(list_key(node, form)?)))),
        },
    },
    FactKey {
        key: "unique",
        values: "`true`, `false`, or a member's name",
        help: "Whether two wanted elements with one key are a mistake, as they are by default. \
               With a name, only for elements that have that member.",
        schema: "{anyOf: [{is: flag}, {is: text}]}",
        is_for_lists: true,
        reader: |node, what, form| {
            Some(Fact::Unique(match node.shape() {
                Shape::Boolean if node.text() == "true" => Unique::Yes,
                Shape::Boolean => Unique::No,
                _ => Unique::With(form.text(node, what)?.into()),
            }))
        },
    },
    FactKey {
        key: "rank",
        values: "a field's name",
        help: "The field carries the order. Elements that leave it out are ranked by their \
               position, and get it in a write.",
        schema: "{is: text}",
        is_for_lists: true,
        reader: |node, what, form| Some(Fact::Rank(form.text(node, what)?.into())),
    },
    FactKey {
        key: "single",
        values: "`true`, `false`",
        help: "A lone value stands for a list of one.",
        schema: "{is: flag}",
        is_for_lists: true,
        reader: |node, what, form| Some(Fact::Single(form.flag(node, what)?)),
    },
    FactKey {
        key: "server_added",
        values: "element patterns",
        help: "Extra live elements that fit, such as `{name: \"auto-*\"}`, are no change. They \
               are left out of a write.",
        schema: "{is: elements}",
        is_for_lists: true,
        reader: |node, _, form| element_patterns(node, form).map(Fact::ServerAdded),
    },
    FactKey {
        key: "unmanaged",
        values: "element patterns",
        help: "The same, but they stay in a write.",
        schema: "{is: elements}",
        is_for_lists: true,
        reader: |node, _, form| element_patterns(node, form).map(Fact::Unmanaged),
    },
];

impl FactKey {
    pub(crate) fn read(&self, node: Node<'_>, form: &mut Form) -> Option<Stated> {
        let fact = (self.reader)(node, &format!("`{}`", self.key), form)?;
        let written =
            if node.is_container() { node.to_value().to_string() } else { node.text().into() };
        Some(Stated { fact, key: self.key, written })
    }
}

fn values(node: Node<'_>) -> Arc<Doc> {
    Arc::new(Doc::from(&one_or_many(node).map(Node::to_value).collect::<Value>()))
}

fn element_patterns(node: Node<'_>, form: &mut Form) -> Option<Arc<Doc>> {
    for pattern in one_or_many(node) {
        form.mapping(pattern, "an element pattern")?;
    }
    Some(values(node))
}

fn read_from(node: Node<'_>, form: &mut Form) -> Option<ReadFrom> {
    let text = form.text(node, "`read_from`")?;
    let names: Vec<_> = text.trim_start_matches('/').split('/').map(str::to_owned).collect();
    if names.iter().any(|name| name.is_empty() || name.contains(['[', '"'])) {
        let problem = node.problem("`read_from` takes names only");
        form.report(problem.help("write it like /properties/name, or *Reference/items"));
        return None;
    }
    Some(ReadFrom { is_from_root: text.starts_with('/'), names })
}

fn list_key(node: Node<'_>, form: &mut Form) -> Option<Key> {
    if let Some(beside) = node.get("beside") {
        form.fields(node, "`key`", &["beside"])?;
        return Some(Key::Beside(form.text(beside, "`beside`")?.to_owned()));
    }
    let Some(choices) = node.get("first_of") else {
        return Some(Key::FirstOf(vec![key_fields(node, form)?]));
    };
    form.fields(node, "`key`", &["first_of"])?;
    let choices = form.list(choices, "`first_of`");
    Some(Key::FirstOf(choices.into_iter().filter_map(|it| key_fields(it, form)).collect()))
}

fn key_fields(node: Node<'_>, form: &mut Form) -> Option<KeyFields> {
    let (mut listed, mut joined_by) = (Some(node), None);
    if node.shape() == Shape::Object {
        let fields = form.fields(node, "`key`", &["fields", "joined_by", "first_of", "beside"])?;
        listed = fields.get("fields");
        joined_by =
            fields.get("joined_by").and_then(|it| form.text(it, "`joined_by`")).map(Arc::from);
    }
    let listed = listed.map(|listed| form.texts(listed, "a key field")).unwrap_or_default();
    if listed.is_empty() {
        form.report(node.problem("`key` names no field").help("write it like `key: name`"));
        return None;
    }
    let fields = listed.into_iter().map(|field| names(field, form)).collect::<Option<_>>()?;
    Some(KeyFields { fields, joined_by })
}

#[cfg(test)]
mod tests {
    use super::FACTS;

    const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/rules.md");
    const HEADER: &str = "| Fact | Values | Meaning |\n|---|---|---|\n";

    #[test]
    fn the_manual_is_current() {
        let page = std::fs::read_to_string(PAGE).unwrap();
        let mut parts = page.split(HEADER);
        let mut current = parts.next().unwrap().to_owned();
        for (part, is_for_lists) in parts.zip([false, true]) {
            current += HEADER;
            for fact in FACTS.iter().filter(|fact| fact.is_for_lists == is_for_lists) {
                current += &format!("| `{}` | {} | {} |\n", fact.key, fact.values, fact.help);
            }
            current += &part[part.find("\n\n").unwrap() + 1..];
        }
        if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
            return std::fs::write(PAGE, current).unwrap();
        }
        assert!(page == current, "docs/rules.md is stale; run `INSTA_UPDATE=always cargo test`");
    }
}
