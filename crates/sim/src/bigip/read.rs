//! Objects and collections as a GET shows them.

use serde_json::{Value, json};

use super::failure::{Failure, Outcome};
use super::fields::targets;
use super::kinds::{Fields, Form, Kind, Schema};
use super::store::{Object, Store};
use super::uri::{Place, link};
use super::{plain, policies, pools};
use crate::http::form_field;

impl Store {
    pub(super) fn read(&self, path: &str, query: &str) -> Outcome<Value> {
        let expand = form_field(query, "expandSubcollections").is_some_and(|value| value == "true");
        let selection = option(query, "$select");
        let select = |mut shown: Fields| {
            if let Some(selection) = &selection {
                shown.retain(|field, _| selection.split(',').any(|wanted| wanted == field));
            }
            Value::from(shown)
        };
        match self.locate(path)? {
            Place::Object { object, bare } => {
                let mut shown = self.show(object, expand);
                if bare {
                    shown.shift_remove("partition");
                    shown.insert("fullPath".into(), object.name.leaf.clone().into());
                }
                Ok(select(shown))
            }
            Place::Entries(entries) => entries.read(),
            Place::Collection { kind, key } => {
                let (mut reply, page) = self.page(kind, &key, query)?;
                if !page.is_empty() {
                    reply["items"] = self.show_all(page, expand).into_iter().map(select).collect();
                }
                Ok(reply)
            }
        }
    }

    fn page(&self, kind: &Kind, key: &str, query: &str) -> Outcome<(Value, Vec<&Object>)> {
        let bad = |name| Failure::api(400, 1, format!("Query parameter {name} is invalid."));
        let number = |name| {
            option(query, name).map(|text| text.parse::<usize>().map_err(|_| bad(name))).transpose()
        };
        let mut objects: Vec<_> = self.list(key).collect();
        if let Some(filter) = option(query, "$filter") {
            let partition = filter.strip_prefix("partition eq ").ok_or_else(|| bad("$filter"))?;
            objects.retain(|object| object.name.partition() == partition.trim_matches('\''));
        }
        let mut reply = json!({"kind": kind.tag("collectionstate"), "selfLink": link(key)});
        let (total, skip, top) = (objects.len(), number("$skip")?.unwrap_or(0), number("$top")?);
        let page: Vec<_> = objects.into_iter().skip(skip).take(top.unwrap_or(total)).collect();
        if let Some(top) = top.filter(|top| *top > 0) {
            reply["currentItemCount"] = page.len().into();
            reply["itemsPerPage"] = top.into();
            reply["totalItems"] = total.into();
            reply["totalPages"] = total.div_ceil(top).into();
            let next = skip.saturating_add(top);
            if next < total {
                let is_kept =
                    |pair: &&str| !pair.starts_with("$skip=") && !pair.starts_with("ver=");
                let kept = query.split('&').filter(is_kept).collect::<Vec<_>>().join("&");
                reply["nextLink"] =
                    link(key).replace('?', &format!("?{kept}&$skip={next}&")).into();
            }
        }
        Ok((reply, page))
    }

    fn show_all<'a>(
        &self,
        objects: impl IntoIterator<Item = &'a Object>,
        expand: bool,
    ) -> Vec<Fields> {
        let mut all = Vec::new();
        for object in objects {
            let shown = self.show(object, expand);
            all.extend(pools::ephemeral_twin(object, &shown));
            all.push(shown);
        }
        all
    }

    pub(super) fn show(&self, object: &Object, expand: bool) -> Fields {
        let kind = object.kind;
        let mut shown = Fields::from_iter([("kind".into(), kind.tag("state").into())]);
        shown.extend(identity(object));
        if !kind.singleton {
            shown.insert("generation".into(), object.generation.into());
        }
        shown.insert("selfLink".into(), link(&object.key).into());
        let mut fields = self.effective(object);
        match kind.path {
            "ltm/node" | "ltm/pool/members" => pools::add_health(self, object, &mut fields),
            "ltm/policy" => policies::add_draft_copy(self, object, &mut fields),
            _ => {}
        }
        if let Some(target) = kind.names.and_then(|family| self.find(family, &object.path())) {
            fields.insert("nameReference".into(), link_to(target));
        }
        self.add_links(&kind.schema, &mut fields);
        plain::show_lists(object, &mut fields, expand);
        fields.sort_keys();
        shown.extend(fields);
        for child in &kind.children {
            let key = format!("{}/{child}", object.key);
            let mut reference = json!({"link": link(&key), "isSubcollection": true});
            if expand && self.list(&key).next().is_some() {
                reference["items"] = self.show_all(self.list(&key), true).into();
            }
            shown.insert(format!("{child}Reference"), reference);
        }
        shown
    }

    fn add_links(&self, schema: &Schema, fields: &mut Fields) {
        let mut added = Vec::new();
        for (field, value) in fields.iter_mut() {
            let Some(form) = schema.forms.get(field.as_str()) else { continue };
            let links = |value: &Value| targets(self, form, value).into_iter().map(link_to);
            let beside = |link: Value| (format!("{field}Reference"), link);
            match (form, value) {
                (Form::Reference(_), value) => added.extend(links(value).map(beside)),
                (Form::References { .. }, value) => added.push(beside(links(value).collect())),
                (Form::Block(inner), Value::Object(block)) => self.add_links(inner, block),
                (Form::Keyed(inner), Value::Array(items)) => {
                    let items = items.iter_mut().filter_map(Value::as_object_mut);
                    items.for_each(|item| self.add_links(inner, item));
                }
                (Form::Persist, value) => {
                    for (position, link) in links(value).enumerate() {
                        value[position]["nameReference"] = link;
                    }
                }
                _ => {}
            }
        }
        fields.extend(added);
    }

    /// Every object's settings by URI, without health, links, counters or times.
    pub(super) fn dump(&self, is_left_out: fn(&Object) -> bool) -> Value {
        const MOVING: [&str; 6] =
            ["createTime", "lastUpdateTime", "lastModified", "revision", "vsIndex", "ifIndex"];
        let entry = |object: &Object| {
            let mut fields = identity(object);
            fields.extend(self.effective(object));
            fields.retain(|field, _| !MOVING.contains(&field.as_str()));
            (format!("/mgmt/tm/{}", object.key.replace('%', "%25")), Value::from(fields))
        };
        let mut all: Fields = self.all().filter(|object| !is_left_out(object)).map(entry).collect();
        all.sort_keys();
        all.into()
    }
}

/// An OData option. Its `$` must be literal, as some releases do not decode `%24`.
fn option(query: &str, name: &str) -> Option<String> {
    query.split('&').filter(|pair| pair.starts_with('$')).find_map(|pair| form_field(pair, name))
}

fn link_to(target: &Object) -> Value {
    json!({"link": link(&target.key)})
}

fn identity(object: &Object) -> Fields {
    if object.kind.singleton {
        return Fields::new();
    }
    let (name, path) = (&object.name, object.path());
    let partition = (!object.kind.global && !name.folder.is_empty()).then(|| name.partition());
    let parts = [
        ("name", Some(name.leaf.as_str())),
        ("partition", partition),
        ("subPath", partition.and(name.sub_path())),
        ("fullPath", Some(path.as_str())),
    ];
    parts.into_iter().filter_map(|(field, value)| Some((field.into(), value?.into()))).collect()
}
