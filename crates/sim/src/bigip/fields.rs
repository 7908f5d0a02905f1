//! Turns the fields that a client sends into the fields that the device keeps.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::address::{self, Address};
use super::failure::{Failure, Outcome};
use super::kinds::{self, Fields, Form, Kind, Schema};
use super::plain;
use super::store::{Name, Object, Store};
use crate::service::random_word;

/// Identity and server fields, which a client may send back without effect.
const IGNORED: [&str; 7] =
    ["kind", "name", "partition", "subPath", "fullPath", "generation", "selfLink"];

/// Reads fields on behalf of one object.
pub(super) struct Reader<'a> {
    pub store: &'a Store,
    pub kind: &'static Kind,
    pub name: &'a Name,
}

impl Reader<'_> {
    /// Writes `sent` over `fields`, and counts the fields that it knew. The device skips the rest.
    pub(super) fn apply(
        &self,
        schema: &Schema,
        fields: &mut Fields,
        sent: &Fields,
    ) -> Outcome<usize> {
        let mut known = 0;
        for (field, value) in sent.iter().filter(|(_, value)| !value.is_null()) {
            let is_extra = || !IGNORED.contains(&field.as_str()) && !field.ends_with("Reference");
            let form = match schema.forms.get(field.as_str()) {
                Some(form) => form,
                None if !self.kind.open || !is_extra() => continue,
                None if self.kind.plain => &Form::Any,
                None if value.is_boolean() => &Form::Flag(None),
                None => &Form::Text,
            };
            known += 1;
            if let Form::Flag(Some(other)) = form {
                if value == true && sent.get(*other) == Some(value) {
                    return Err(conflict(field, other));
                }
                keep(fields, other, (value == false).then_some(true.into()));
            }
            if let (Form::Any, Some(other), Value::Bool(is_set)) =
                (form, plain::other_half(field), value)
            {
                keep(fields, other, (!is_set).then_some(true.into()));
            }
            let kept = self.read(field, form, value, fields.get(field))?;
            keep(fields, field, kept.or_else(|| self.unset(form, schema.defaults.get(field))));
        }
        Ok(known)
    }

    /// What a cleared field reads back as.
    fn unset(&self, form: &Form, default: Option<&Value>) -> Option<Value> {
        match form {
            Form::Monitor | Form::Record => default.cloned(),
            Form::List { .. } | Form::Keyed(_) if self.kind.inherits => Some(json!([])),
            _ => self.kind.inherits.then(|| "none".into()),
        }
    }

    fn read(
        &self,
        field: &str,
        form: &Form,
        sent: &Value,
        old: Option<&Value>,
    ) -> Outcome<Option<Value>> {
        let list = match form {
            Form::Any if self.kind.inherits && sent.as_array().is_some_and(Vec::is_empty) => {
                return Ok(Some(json!([])));
            }
            // Where a setting has a default, "none" is a choice of its own.
            Form::Any if sent == "none" && field.ends_with("Mode") | self.kind.singleton => {
                return Ok(Some(sent.clone()));
            }
            Form::Any => return Ok(plain::keep(field, sent, old)),
            Form::Server => return Err(Failure::syntax(format!("\"{field}\" read-only property"))),
            Form::Flag(_) => {
                let is_set = sent.as_bool().ok_or_else(|| bad_value(field, sent))?;
                return Ok(is_set.then_some(true.into()));
            }
            Form::Block(schema) => {
                let mut block = old.and_then(Value::as_object).cloned().unwrap_or_default();
                let sent = sent.as_object().ok_or_else(|| bad_value(field, sent))?;
                self.apply(schema, &mut block, sent)?;
                block.sort_keys();
                return Ok(Some(block.into()));
            }
            Form::Services if *sent == "all" || *sent == json!(["all"]) => {
                return Ok(Some("all".into()));
            }
            Form::Services if *sent == "default" => vec![sent.clone()],
            Form::Services => texts(field, sent, true, |text| service(field, text))?,
            Form::List { sorted } => texts(field, sent, *sorted, |text| Ok(text.into()))?,
            Form::References { family, sorted } => {
                texts(field, sent, *sorted, |name| Ok(self.target(family, name)?.path()))?
            }
            Form::Keyed(schema) => self.keyed(field, schema, sent)?,
            Form::Persist => self.persistence(field, sent)?,
            _ => return self.scalar(field, form, &scalar_text(field, sent)?),
        };
        Ok((!list.is_empty()).then(|| list.into()))
    }

    fn scalar(&self, field: &str, form: &Form, text: &str) -> Outcome<Option<Value>> {
        let bad = || bad_value(field, &text.into());
        let kept: String = match form {
            Form::Number => return Ok(Some(text.parse::<u32>().map_err(|_| bad())?.into())),
            Form::Word(words) if words.contains(&text) => text.into(),
            Form::Word(_) => return Err(bad()),
            Form::Limit if matches!(text, "0" | "disabled") => "disabled".into(),
            Form::Limit => text.parse::<u32>().map_err(|_| bad())?.to_string(),
            Form::Monitor => return Ok(self.monitor_rule(text)?.map(Value::from)),
            Form::Record => escape(text),
            _ if matches!(text, "" | "none") => return Ok(None),
            Form::Reference(family) => self.target(family, text)?.path(),
            Form::Path if !text.starts_with('/') => format!("/{}/{text}", self.name.partition()),
            Form::Address if text == "any6" => text.into(),
            Form::Address => self.place(Address::host(text).ok_or_else(bad)?).as_wildcard(),
            Form::Network => self.place(Address::parse(text).ok_or_else(bad)?).as_network(),
            Form::Mask => Address::host(text).ok_or_else(bad)?.as_wildcard(),
            Form::Secret if !text.starts_with("$M$") => encrypt(text),
            Form::Escaped => escape(text),
            Form::Probe => probe(text)?,
            Form::Script => text.trim().into(),
            _ => text.into(),
        };
        Ok(Some(kept.into()))
    }

    fn place(&self, address: Address) -> Address {
        address.within(self.store.default_route_domain(self.name))
    }

    /// The object that a reference names, which must exist.
    pub(super) fn target(&self, family: &'static str, name: &str) -> Outcome<&Object> {
        let Some(target) = self.store.resolve(family, name, self.name) else {
            let label = kinds::family(family).first().map_or(family, |kind| kind.label);
            return Err(Failure::not_found(label, name));
        };
        Ok(target)
    }

    fn keyed(&self, field: &str, schema: &Schema, sent: &Value) -> Outcome<Vec<Value>> {
        let read = |sent: Fields| {
            let name = scalar_text("name", sent.get("name").unwrap_or(&Value::Null))?;
            let mut entry = Fields::from_iter([("name".into(), name.into())]);
            entry.extend(schema.defaults.clone());
            self.apply(schema, &mut entry, &sent)?;
            Ok(entry.into())
        };
        let mut list = entries(field, sent)?.into_iter().map(read).collect::<Outcome<Vec<_>>>()?;
        sort_by_name(field, &mut list)?;
        Ok(list)
    }

    fn persistence(&self, field: &str, sent: &Value) -> Outcome<Vec<Value>> {
        let read = |(position, entry): (usize, Fields)| {
            let name = &self.target("ltm/persistence", &written_path(&entry)?)?.name;
            let implied = json!(if position == 0 { "yes" } else { "no" });
            let is_default = entry.get("tmDefault").unwrap_or(&implied);
            if is_default != "yes" && is_default != "no" {
                return Err(bad_value("tmDefault", is_default));
            }
            let mut kept = json!({"name": name.leaf, "partition": name.partition()});
            name.sub_path().inspect(|sub_path| kept["subPath"] = (*sub_path).into());
            kept["tmDefault"] = is_default.clone();
            Ok(kept)
        };
        entries(field, sent)?.into_iter().enumerate().map(read).collect()
    }

    /// `A and B ` with a trailing space, or `min N of { A B }`.
    fn monitor_rule(&self, rule: &str) -> Outcome<Option<String>> {
        let bad = || Failure::syntax(format!("invalid monitor rule \"{rule}\""));
        let paths = |names: Vec<&str>| -> Outcome<Vec<String>> {
            names.iter().map(|name| Ok(self.target("ltm/monitor", name)?.path())).collect()
        };
        let spaced = rule.replace('{', " { ").replace('}', " } ");
        match spaced.split_whitespace().collect::<Vec<_>>()[..] {
            [] | ["default"] => Ok(None),
            ["none" | "/Common/none"] if self.kind.path == "ltm/pool" => Ok(None),
            ["none" | "/Common/none"] => Ok(Some("/Common/none ".into())),
            ["min", count, "of", "{", ref names @ .., "}"] => {
                let count = count.parse().ok().filter(|count| (1..=names.len()).contains(count));
                let count = count.ok_or_else(bad)?;
                Ok(Some(format!("min {count} of {{ {} }}", paths(names.to_vec())?.join(" "))))
            }
            ref words => {
                if words.len() % 2 == 0 || words.iter().skip(1).step_by(2).any(|w| *w != "and") {
                    return Err(bad());
                }
                Ok(Some(paths(words.iter().copied().step_by(2).collect())?.join(" and ") + " "))
            }
        }
    }
}

/// The objects that one kept field refers to.
pub(super) fn targets<'a>(store: &'a Store, form: &Form, value: &Value) -> Vec<&'a Object> {
    let text = value.as_str().unwrap_or_default();
    let items = || value.as_array().into_iter().flatten().filter_map(Value::as_object);
    match form {
        Form::Reference(family) => store.find(family, text).into_iter().collect(),
        Form::References { family, .. } => {
            kinds::words(value).iter().filter_map(|path| store.find(family, path)).collect()
        }
        Form::Monitor => {
            let paths = text.split(' ').filter(|word| word.starts_with('/'));
            paths.filter_map(|path| store.find("ltm/monitor", path)).collect()
        }
        Form::Persist => items()
            .filter_map(|entry| store.find("ltm/persistence", &written_path(entry).ok()?))
            .collect(),
        Form::Address | Form::Network => store.route_domain_of(text).into_iter().collect(),
        Form::Block(schema) => {
            value.as_object().map(|block| all_targets(store, schema, block)).unwrap_or_default()
        }
        Form::Keyed(schema) => items().flat_map(|item| all_targets(store, schema, item)).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn all_targets<'a>(
    store: &'a Store,
    schema: &Schema,
    fields: &Fields,
) -> Vec<&'a Object> {
    let known = fields.iter().filter_map(|(k, value)| Some((schema.forms.get(k.as_str())?, value)));
    known.flat_map(|(form, value)| targets(store, form, value)).collect()
}

/// `name`, joined to `partition` and `subPath` when they are given.
pub(super) fn written_path(body: &Fields) -> Outcome<String> {
    let name = body.get("name").ok_or_else(|| Failure::syntax("a name must be specified"))?;
    let name = scalar_text("name", name)?;
    if name.starts_with('/') {
        return Ok(name);
    }
    let partition = kinds::text(body, "partition").trim_matches('/');
    let parts = [partition, kinds::text(body, "subPath").trim_matches('/'), &name];
    let joined = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/");
    Ok(if partition.is_empty() { joined } else { format!("/{joined}") })
}

/// The entries of a list of named things, where a bare string stands for a name.
pub(super) fn entries(field: &str, sent: &Value) -> Outcome<Vec<Fields>> {
    let entry = |item: &Value| match item {
        Value::Object(entry) => Ok(entry.clone()),
        Value::String(_) => Ok(Fields::from_iter([("name".into(), item.clone())])),
        _ => Err(bad_value(field, item)),
    };
    items(field, sent)?.iter().map(entry).collect()
}

pub(super) fn sort_by_name(field: &str, list: &mut [Value]) -> Outcome<()> {
    list.sort_by(|a, b| a["name"].as_str().cmp(&b["name"].as_str()));
    match list.windows(2).find(|pair| pair[0]["name"] == pair[1]["name"]) {
        Some(pair) => Err(Failure::syntax(format!("\"{field}\" has {} twice", pair[0]["name"]))),
        None => Ok(()),
    }
}

pub(super) fn conflict(field: &str, other: &str) -> Failure {
    Failure::syntax(format!("\"{field}\" may not be specified with \"{other}\""))
}

pub(super) fn bad_value(field: &str, value: &Value) -> Failure {
    Failure::syntax(format!("invalid property value \"{field}\":{value}"))
}

pub(super) fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('?', "\\?")
}

fn keep(fields: &mut Fields, field: &str, value: Option<Value>) {
    match value {
        Some(value) => fields.insert(field.into(), value),
        None => fields.remove(field),
    };
}

fn items<'a>(field: &str, sent: &'a Value) -> Outcome<&'a [Value]> {
    match sent {
        Value::Array(items) => Ok(items),
        _ if sent == "none" || sent == "" => Ok(&[]),
        _ => Err(bad_value(field, sent)),
    }
}

fn texts(
    field: &str,
    sent: &Value,
    sorted: bool,
    rewrite: impl Fn(&str) -> Outcome<String>,
) -> Outcome<Vec<Value>> {
    let read = |item| rewrite(&scalar_text(field, item)?);
    let mut texts = items(field, sent)?.iter().map(read).collect::<Outcome<Vec<_>>>()?;
    if sorted {
        texts.sort();
        texts.dedup();
    }
    Ok(texts.into_iter().map(Value::from).collect())
}

fn scalar_text(field: &str, sent: &Value) -> Outcome<String> {
    match sent {
        Value::String(text) => Ok(text.clone()),
        Value::Number(number) => Ok(number.to_string()),
        _ => Err(bad_value(field, sent)),
    }
}

fn service(field: &str, text: &str) -> Outcome<String> {
    if text == "default" {
        return Ok(text.into());
    }
    let (protocol, port) = text.split_once(':').unwrap_or((text, "0"));
    let port = address::port(port).ok_or_else(|| bad_value(field, &text.into()))?;
    Ok(format!("{}:{port}", address::protocol(protocol)))
}

fn probe(text: &str) -> Outcome<String> {
    if text.replace("\\\\", "").replace("\\\"", "").contains('"') {
        return Err(Failure::invalid(
            "01070642:3: Monitor parameter contains unescaped \" escape with backslash.",
        ));
    }
    Ok(text.replace('\r', "\\r").replace('\n', "\\n"))
}

/// Salted, so that the same secret never reads back the same twice.
pub(super) fn encrypt(secret: &str) -> String {
    let salt = random_word(2);
    let digest = sha1_smol::Sha1::from(format!("{salt}{secret}")).digest().bytes();
    format!("$M${salt}${}", BASE64_STANDARD.encode(digest))
}
