//! A body in the form that the device accepts.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value, json};
use trueup_sdk::catalogue::Shape;
use trueup_sdk::{Action, Change, Error, Result};

use super::{flags, policy};
use crate::catalog::{self, Place};
use crate::element::{self, is_set};
use crate::inheritance::Inheritance;
use crate::normalisers::{is_health, member_path};
use crate::object::{Object, split_leaf};
use crate::scope::{Scope, is_unset};
use crate::syntax::monitor::{self, MonitorRule};

pub(super) fn for_device(
    change: &Change,
    object: &Object,
    scope: &Scope,
) -> Result<Map<String, Value>> {
    let (mut fields, place) =
        (change.body.as_object().cloned().unwrap_or_default(), object.place());
    let shipped =
        object.name_in_common().and_then(|name| catalog::shipped(&object.collection, name));
    let usual = Usual { place, inheritance: scope.inheritance.as_ref(), shipped: shipped.as_ref() };
    usual.restore(&mut fields, &change.have)?;
    if object.is_a("ltm/virtual-address")
        && let Some(disabled) = fields.shift_remove("disabled")
    {
        // The one `enabled` that is a word, and has no `disabled` beside it.
        fields.entry("enabled").or_insert((!element::is_on(&disabled)).into());
    }
    let holder = object.inside.last().map_or("", |(subcollection, _)| subcollection);
    Writer { object, scope }.fields(place, holder, &mut fields, &change.have);
    settle_exclusions(place, &mut fields, object);

    let has_place = ["placeAfter", "placeBefore"].iter().any(|it| fields.contains_key(*it));
    // The device refuses a firewall rule that does not say where it goes.
    if change.action == Action::Create
        && holder == "rules"
        && object.collection.starts_with("security/firewall")
        && !has_place
    {
        fields.insert("placeAfter".into(), "last".into());
    }
    if let Some(wanted) = fields.get("userDefined").and_then(monitor::variables) {
        let gone = monitor::live_variables(&change.have)
            .into_keys()
            .filter(|name| !wanted.contains_key(name));
        let kept = wanted.iter().map(|(name, value)| format!("{name} {}", Value::from(&**value)));
        let text =
            kept.chain(gone.map(|name| format!("{name} none"))).collect::<Vec<_>>().join(" ");
        fields.insert("userDefined".into(), text.into());
    }
    Ok(fields)
}

fn settle_exclusions(place: Place, fields: &mut Map<String, Value>, object: &Object) {
    let set: Vec<_> =
        fields.iter().filter(|(_, value)| is_set(value)).map(|(field, _)| field.clone()).collect();
    for field in
        set.iter().filter(|it| place.shape(it) != Some(Shape::Flag) || object.is_a("net/route"))
    {
        for other in place.excludes(field) {
            if field == "certKeyChain" || object.is_a("net/route") && !set.contains(other) {
                // The device takes one of them at a time, and drops the old one itself.
                fields.shift_remove(other);
            } else if place.fields.contains_key(other) {
                fields.entry(other).or_insert("none".into());
            }
        }
    }
}

/// What the fields of one place are when nobody has set them.
#[derive(Clone, Copy)]
struct Usual<'u> {
    place: Place,
    inheritance: Option<&'u Inheritance>,
    shipped: Option<&'u Map<String, Value>>,
}

impl Usual<'_> {
    /// Gives each null, which is a field to remove, the value that takes it back.
    fn restore(self, fields: &mut Map<String, Value>, live: &Value) -> Result<()> {
        for (field, value) in fields {
            if value.is_null()
                && let Some(members) = live[field].as_object()
            {
                *value = members
                    .keys()
                    .filter(|it| !it.ends_with("Reference"))
                    .map(|it| (it, Value::Null))
                    .collect();
            }
            match value {
                Value::Null => *value = self.value(field, &live[field])?,
                Value::Object(inner) => self.inside(field).restore(inner, &live[field])?,
                _ => {}
            }
        }
        Ok(())
    }

    fn inside(self, field: &str) -> Self {
        Self {
            place: self.place.inside(field),
            inheritance: self.inheritance.and_then(|it| it.inside(field)),
            shipped: self.shipped.and_then(|it| it.get(field)?.as_object()),
        }
    }

    fn value(self, field: &str, live: &Value) -> Result<Value> {
        let inherited = self.inheritance.and_then(|it| it.parents_value(field));
        let known =
            self.shipped.and_then(|it| it.get(field)).or(inherited).or(self.place.default(field));
        Ok(match (known, live) {
            (_, Value::Bool(_)) => false.into(),
            (Some(known), _) => known.clone(),
            (_, Value::String(_)) if field == "description" || field == "monitor" => "".into(),
            // What equals the parent's is at its default already.
            _ if self.inheritance.is_some() && (live.is_number() || flags::is_word(live)) => {
                live.clone()
            }
            _ if live.is_number() || flags::is_word(live) => {
                return Err(Error::new(format!(
                    "the default of `{field}` is not known; give it a value in `config`"
                )));
            }
            (_, Value::String(_)) => "none".into(),
            _ => json!([]),
        })
    }
}

struct Writer<'w> {
    object: &'w Object,
    scope: &'w Scope,
}

impl Writer<'_> {
    /// `holder` is the field or list that holds these fields; empty at the top.
    fn fields(&self, place: Place, holder: &str, fields: &mut Map<String, Value>, live: &Value) {
        // An element is sent whole, so a field that it leaves out goes back to its default.
        fields.retain(|_, value| !value.is_null());
        match (&*self.object.collection, holder) {
            ("ltm/policy", "actions" | "conditions") => {
                policy::strip_padding(fields);
                for (field, value) in fields.iter_mut().filter(|(_, value)| !value.is_boolean()) {
                    self.value(place, field, value, &Value::Null);
                }
                return;
            }
            ("ltm/pool", "members") | ("ltm/node", "") => endpoint(fields, live),
            (_, "metadata") => return fields.values_mut().for_each(as_text),
            (_, "userDefined") => return,
            (_, "sourceAddressTranslation") => release_snat_pool(fields, live),
            _ => {}
        }
        flags::settle_pairs(place, fields, live);
        for (field, value) in fields {
            if let Value::Array(elements) = value {
                self.list(place, field, elements, element::list(live, field));
            }
            self.value(place, field, value, &live[field]);
        }
    }

    fn value(&self, place: Place, field: &str, value: &mut Value, live: &Value) {
        let is_list = || place.takes_names(field) || place.shape(field) == Some(Shape::List);
        match (field, &mut *value) {
            (_, Value::Object(fields)) => self.fields(place.inside(field), field, fields, live),
            (_, Value::Bool(is_true)) => *value = flags::spell(place, field, *is_true, live),
            ("name" | "description", Value::Number(_)) => as_text(value),
            ("allowService", Value::Array(services)) if *services == ["all"] => {
                *value = "all".into()
            }
            ("monitor", _) => *value = self.monitor(value),
            ("send" | "recv" | "recvDisable", Value::String(text)) => {
                *text = monitor::escaped(text)
            }
            (_, Value::String(text))
                if is_unset(text) && is_list() && !live.is_string() && field != "allowService" =>
            {
                *value = json!([])
            }
            (_, Value::String(text)) if place.shape(field) == Some(Shape::Number) => {
                if let Some(kibibytes) =
                    text.strip_suffix(['k', 'K']).and_then(|it| it.parse::<u32>().ok())
                {
                    *value = (u64::from(kibibytes) << 10).into();
                }
            }
            ("destination", Value::String(text)) if self.object.is_a("ltm/virtual") => {
                *text = self.scope.own_pinned(text);
            }
            // It starts with the pool's record type, which is usually the wide IP's own.
            ("lastResortPool", Value::String(name)) if is_unset(name) || name.contains(' ') => {}
            ("lastResortPool", Value::String(name)) => {
                let (_, record_type) = split_leaf(&self.object.collection);
                *name = format!("{record_type} {}", self.scope.own_path(name));
            }
            (_, Value::String(name))
                if !place.targets(field).is_empty() && !flags::is_word(&json!(name)) =>
            {
                *name = self.pinned(place, field, name);
            }
            _ => {}
        }
    }

    fn list(&self, place: Place, field: &str, elements: &mut [Value], live: &[Value]) {
        if field == "records" {
            return records(elements, live);
        }
        let (is_reference, is_named) = (!place.targets(field).is_empty(), place.takes_names(field));
        let live: HashMap<_, _> = live.iter().filter_map(|it| Some((self.key(it)?, it))).collect();
        for element in elements {
            if is_named && (element.is_string() || element.is_number()) {
                *element = json!({"name": element});
            }
            element.get_mut("name").into_iter().for_each(as_text);
            let partner = self.key(element).and_then(|key| live.get(&key).copied());
            if is_reference {
                self.pin(place, field, element);
            }
            match element {
                Value::Object(fields) => {
                    self.fields(place.inside(field), field, fields, partner.unwrap_or(&Value::Null))
                }
                _ if field == "interfaces" => as_text(element),
                _ => {}
            }
        }
    }

    /// What an element shares with the live one that it stands for.
    fn key(&self, element: &Value) -> Option<String> {
        Some(member_path(element::name(element)?, self.scope))
    }

    /// Names an element's object once: by a full path, or by partition and bare name.
    fn pin(&self, place: Place, list: &str, element: &mut Value) {
        match element {
            // In a list, the device takes a name with spaces only in quotes.
            Value::String(name) if name.contains(' ') => {
                *name = format!("\"{}\"", self.scope.own_path(name))
            }
            Value::String(name) => *name = self.pinned(place, list, name),
            Value::Object(fields) => {
                let Some(name) = fields.get("name").and_then(Value::as_str) else { return };
                if name.starts_with('/') || !fields.contains_key("partition") {
                    fields.insert("name".into(), self.pinned(place, list, name).into());
                    fields.retain(|field, _| field != "partition" && field != "subPath");
                }
            }
            _ => {}
        }
    }

    fn pinned(&self, place: Place, field: &str, name: &str) -> String {
        let is_stock = |target: &String| {
            catalog::may_be_stock(
                if target == "." { &self.object.collection } else { target },
                name,
            )
        };
        if catalog::is_stock_name(name) && place.targets(field).iter().any(is_stock) {
            self.scope.pinned(name)
        } else {
            self.scope.own_pinned(name)
        }
    }

    fn monitor(&self, wanted: &Value) -> Value {
        match MonitorRule::parse(wanted) {
            Some(rule) => rule.pinned(self.scope).to_string().into(),
            None if *wanted == json!([]) => "".into(),
            None => wanted.clone(),
        }
    }
}

/// A node or member: what an operator chose is sent, and what the device found out is not.
fn endpoint(fields: &mut Map<String, Value>, live: &Value) {
    for (field, on, off) in
        [("session", "user-enabled", "user-disabled"), ("state", "user-up", "user-down")]
    {
        // A word that is neither an operator's nor the device's is left for the device to refuse.
        let is_reported =
            |word: &str| !word.starts_with("user-") && (live[field] == word || is_health(word));
        if fields.get(field).and_then(Value::as_str).is_some_and(is_reported) {
            if live[field] == off {
                fields.insert(field.into(), on.into());
            } else {
                fields.shift_remove(field);
            }
        }
    }
    if fields.get("monitor").is_some_and(|monitor| monitor == "") {
        fields.insert("monitor".into(), monitor::INHERITED.into());
    }
    let has_fqdn = fields.get("fqdn").is_some_and(|fqdn| !fqdn["tmName"].is_null());
    if has_fqdn || !live.is_null() {
        fields.shift_remove("address");
    }
    if !has_fqdn && fields.get("fqdn") == live.get("fqdn") {
        fields.shift_remove("fqdn");
    }
}

/// The device keeps the old pool referenced unless it is told to let go.
fn release_snat_pool(fields: &mut Map<String, Value>, live: &Value) {
    let is_poolless = fields.get("type").is_some_and(|it| it == "automap" || it == "none");
    if (is_poolless || !fields.contains_key("pool")) && live["pool"].is_string() {
        fields.insert("pool".into(), "none".into());
    }
}

/// Records are text. What is carried over from the device loses the escapes that it added.
fn records(records: &mut [Value], live: &[Value]) {
    let texts = live.iter().flat_map(|record| ["name", "data"].map(|it| (record, it)));
    let escaped: HashSet<_> = texts
        .filter_map(|(record, field)| Some((record["name"].as_str()?, record[field].as_str()?)))
        .filter(|(_, text)| text.contains('\\'))
        .collect();
    for record in records.iter_mut().filter_map(Value::as_object_mut) {
        record.values_mut().for_each(as_text);
        let name = record.get("name").and_then(Value::as_str).unwrap_or_default().to_owned();
        for value in record.values_mut() {
            if let Some(text) = value.as_str().filter(|text| escaped.contains(&(&name, text))) {
                *value = unescaped(text).into();
            }
        }
    }
}

/// Text without the backslash that the device puts before a question mark or a backslash.
pub(crate) fn unescaped(text: &str) -> String {
    let pieces: Vec<_> = text.split(r"\\").map(|piece| piece.replace(r"\?", "?")).collect();
    pieces.join(r"\")
}

fn as_text(value: &mut Value) {
    if value.is_number() || value.is_boolean() {
        *value = value.to_string().into();
    }
}
