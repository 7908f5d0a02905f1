//! The types and fields that are served plainly: what is sent is kept, and nothing is checked.
//!
//! `recorded.json` names them, with the factory objects of a real device.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::failure::{Failure, Outcome};
use super::fields::{encrypt, entries, written_path};
use super::kinds::{self, Fields, Kind, text};
use super::store::{Name, Object, Store, key_of};
use super::uri::link;

pub(super) static RECORDED: LazyLock<Fields> = LazyLock::new(|| {
    let mut table: Fields = serde_json::from_str(include_str!("recorded.json"))
        .expect("recorded.json is a JSON object");
    // ASM has an API of its own.
    table.retain(|path, _| !path.starts_with("asm/"));
    for (path, entry) in &mut table {
        match path.as_str() {
            "gtm/topology" | "sys/ha-group" | "sys/management-ip" => entry["global"] = true.into(),
            "gtm/server" => entry["lists"] = json!(["devices", "virtualServers"]),
            "security/firewall/rule-list" => entry["lists"] = json!(["rules"]),
            "ltm/monitor/http2" => {
                entry["derived"] = true.into();
                entry["stock"] =
                    json!({"http2": {}, "http2_head_f5": {"defaultsFrom": "/Common/http2"}});
            }
            path if path.starts_with("gtm/p") => entry["lists"] = json!(["members"]),
            _ => {}
        }
    }
    table
});

/// A field as it is kept; `None` if what was sent clears it.
pub(super) fn keep(field: &str, sent: &Value, old: Option<&Value>) -> Option<Value> {
    let is_secret = ["password", "secret", "passphrase", "bindpw"]
        .iter()
        .any(|it| field.to_lowercase().ends_with(it));
    match sent {
        Value::Null | Value::Bool(false) => None,
        Value::String(text) if text.is_empty() || text == "none" && field != "value" => None,
        Value::String(text)
            if is_secret
                && !text.starts_with("$M$")
                && !["enabled", "disabled", "true", "false"].contains(&&**text) =>
        {
            Some(encrypt(text).into())
        }
        Value::Array(elements) if elements.is_empty() => None,
        Value::Array(elements) => Some(
            elements
                .iter()
                .filter_map(|it| if it.is_object() { keep("", it, None) } else { Some(it.clone()) })
                .collect(),
        ),
        Value::Object(members) => {
            let mut block = old.and_then(Value::as_object).cloned().unwrap_or_default();
            for (field, value) in members {
                let other = other_half(field).filter(|_| value == true);
                block.retain(|name, _| Some(&**name) != other);
                match keep(field, value, block.get(field)) {
                    Some(kept) => block.insert(field.clone(), kept),
                    None => block.shift_remove(field),
                };
            }
            Some(block.into())
        }
        _ => Some(sent.clone()),
    }
}

/// Of a pair of flags, only one is ever shown.
pub(super) fn other_half(flag: &str) -> Option<&'static str> {
    const PAIRS: [[&str; 2]; 2] = [["enabled", "disabled"], ["vlansEnabled", "vlansDisabled"]];
    let pair = PAIRS.iter().find(|pair| pair.contains(&flag))?;
    pair.iter().copied().find(|half| *half != flag)
}

/// Puts the real device's factory objects into the store, over those that it has.
pub(super) fn add_stock(store: &mut Store) {
    for (path, entry) in RECORDED.iter() {
        let Some(kind) = kinds::named(path) else { continue };
        let mut stock = Vec::from_iter(entry["stock"].as_object().into_iter().flatten());
        stock.sort_by_key(|(name, _)| Some(name.as_str()) != kind.stock);
        for (leaf, recorded) in stock {
            let name = Name {
                folder: if kind.global { "" } else { "/Common" }.into(),
                leaf: leaf.clone(),
            };
            let mut object = Object::blank(kind, name);
            object.key = key_of(kind.path, &object.path());
            match store.get(&object.key) {
                Some(known) => object = known.clone(),
                None => {
                    object.fields = super::profiles::starting_fields(
                        store,
                        &object,
                        text_of(recorded, "defaultsFrom"),
                    )
                }
            }
            object.fields.extend(recorded.as_object().cloned().unwrap_or_default());
            store.put(object);
        }
    }
}

fn text_of<'a>(object: &'a Value, field: &str) -> &'a str {
    object[field].as_str().unwrap_or_default()
}

/// Moves each subcollection under its reference.
pub(super) fn show_lists(object: &Object, fields: &mut Fields, expand: bool) {
    for list in &object.kind.lists {
        let mut reference =
            json!({"link": link(&format!("{}/{list}", object.key)), "isSubcollection": true});
        if let Some(items) = fields.shift_remove(*list).filter(|items| expand && items.is_array()) {
            reference["items"] = items;
        }
        fields.insert(format!("{list}Reference"), reference);
    }
}

/// One subcollection of a plain object, or one entry of it.
pub(super) struct Entries<'a> {
    pub owner: &'a Object,
    pub list: &'static str,
    pub name: Option<String>,
}

impl<'a> Entries<'a> {
    pub(super) fn at(owner: &'a Object, segment: &str, name: Option<String>) -> Option<Self> {
        let list = owner
            .kind
            .lists
            .iter()
            .find(|it| it.eq_ignore_ascii_case(&segment.replace('-', "")))?;
        Some(Self { owner, list, name: name.map(|name| name.replace('~', "/")) })
    }

    fn all(&self) -> Outcome<Vec<Fields>> {
        self.owner.fields.get(self.list).map_or(Ok(Vec::new()), |list| entries(self.list, list))
    }

    fn position(&self, all: &[Fields], name: &str) -> Outcome<usize> {
        let bare = |name: &str| name.trim_start_matches("/Common/").to_owned();
        let found = all
            .iter()
            .position(|entry| written_path(entry).is_ok_and(|it| bare(&it) == bare(name)));
        found.ok_or_else(|| Failure::not_found(self.list, name))
    }

    pub(super) fn read(&self) -> Outcome<Value> {
        let mut all = self.all()?;
        Ok(match &self.name {
            Some(name) => all.swap_remove(self.position(&all, name)?).into(),
            None => json!({"kind": self.owner.kind.tag("collectionstate"), "items": all}),
        })
    }

    /// The PATCH of the owner that has the same effect as this request.
    pub(super) fn edited(&self, method: &str, body: &Fields) -> Outcome<Fields> {
        let (mut all, mut body) = (self.all()?, body.clone());
        let mut at = match (method, &self.name) {
            ("POST", None) => {
                let name = written_path(&body)?;
                if self.position(&all, &name).is_ok() {
                    return Err(Failure::duplicate(self.list, &name, self.owner.name.partition()));
                }
                if is_firewall(self.owner.kind)
                    && !body.keys().any(|field| field.starts_with("place"))
                {
                    return Err(Failure::syntax("place-after or place-before must be specified"));
                }
                all.len()
            }
            ("PATCH" | "DELETE", Some(name)) => self.position(&all, name)?,
            _ => return Err(Failure::bad_method(method)),
        };
        let old = (method != "POST").then(|| Value::from(all.remove(at)));
        for (field, offset) in [("placeBefore", 0), ("placeAfter", 1)] {
            at = match text(&body, field) {
                "" => at,
                "first" => 0,
                "last" => all.len(),
                name => self.position(&all, name)? + offset,
            };
            body.shift_remove(field);
        }
        if method != "DELETE"
            && let Some(Value::Object(entry)) = keep("", &body.into(), old.as_ref())
        {
            all.insert(at, entry);
        }
        Ok(Fields::from_iter([(self.list.into(), all.into())]))
    }
}

fn is_firewall(kind: &Kind) -> bool {
    kind.path.starts_with("security/firewall/")
}
