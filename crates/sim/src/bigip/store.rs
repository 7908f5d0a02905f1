//! The running configuration: objects, who uses whom, and a journal for undoing.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::Value;

use super::kinds::{self, Fields, Kind, text};

#[derive(Clone)]
pub(super) struct Object {
    pub kind: &'static Kind,
    /// The URI under `/mgmt/tm/`, decoded.
    pub key: String,
    pub name: Name,
    pub fields: Fields,
    /// The keys of the objects that it refers to, and its claims on unique things like addresses.
    pub uses: Vec<String>,
    pub generation: u64,
}

#[derive(Clone, Default)]
pub(super) struct Name {
    /// `/Common` or `/Common/app`; empty outside partitions.
    pub folder: String,
    pub leaf: String,
}

impl Name {
    pub(super) fn of(path: &str) -> Self {
        let (folder, leaf) = path.rsplit_once('/').unwrap_or(("", path));
        Self { folder: folder.into(), leaf: leaf.into() }
    }

    pub(super) fn partition(&self) -> &str {
        self.folder.split('/').nth(1).unwrap_or("Common")
    }

    pub(super) fn sub_path(&self) -> Option<&str> {
        self.folder.splitn(3, '/').nth(2)
    }
}

impl Object {
    /// One that has no key or field yet.
    pub(super) fn blank(kind: &'static Kind, name: Name) -> Self {
        Self {
            kind,
            key: String::new(),
            name,
            fields: Fields::new(),
            uses: Vec::new(),
            generation: 0,
        }
    }

    pub(super) fn path(&self) -> String {
        if self.kind.global {
            return self.name.leaf.clone();
        }
        format!("{}/{}", self.name.folder, self.name.leaf)
    }

    pub(super) fn text(&self, field: &str) -> &str {
        text(&self.fields, field)
    }

    pub(super) fn set(&mut self, field: &str, value: impl Into<Value>) {
        self.fields.insert(field.into(), value.into());
    }

    pub(super) fn set_if_absent(&mut self, field: &str, value: impl Into<Value>) {
        self.fields.entry(field).or_insert_with(|| value.into());
    }
}

pub(super) fn key_of(collection: &str, path: &str) -> String {
    format!("{collection}/{}", path.replace('/', "~"))
}

#[derive(Clone, Default)]
pub(super) struct Store {
    collections: HashMap<String, BTreeMap<String, Object>>,
    users: HashMap<String, BTreeSet<String>>,
    /// What each written key held before, oldest first.
    journal: Vec<(String, Option<Object>)>,
    /// Counts the commits that wrote something.
    pub generation: u64,
}

impl Store {
    pub(super) fn get(&self, key: &str) -> Option<&Object> {
        let (collection, id) = key.rsplit_once('/')?;
        self.collections.get(collection)?.get(id)
    }

    pub(super) fn list(&self, collection: &str) -> impl Iterator<Item = &Object> + use<'_> {
        self.collections.get(collection).into_iter().flat_map(BTreeMap::values)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Object> {
        self.collections.values().flat_map(BTreeMap::values)
    }

    /// The object of a family of kinds at a full path.
    pub(super) fn find(&self, family: &'static str, path: &str) -> Option<&Object> {
        kinds::family(family).iter().find_map(|kind| self.get(&key_of(kind.path, path)))
    }

    /// The object that a reference means: a bare name is sought nearby, then in `/Common`.
    pub(super) fn resolve(&self, family: &'static str, name: &str, from: &Name) -> Option<&Object> {
        if name.starts_with('/') {
            return self.find(family, name);
        }
        [from.partition(), "Common"]
            .iter()
            .find_map(|partition| self.find(family, &format!("/{partition}/{name}")))
    }

    /// The object whose subcollection holds the entry at `key`.
    pub(super) fn owner(&self, key: &str) -> Option<&Object> {
        self.get(key.rsplitn(3, '/').nth(2)?)
    }

    /// An object followed by everything in its subcollections.
    pub(super) fn tree<'a>(&'a self, object: &'a Object) -> Vec<&'a Object> {
        let entries = |child| self.list(&format!("{}/{child}", object.key));
        let below = object.kind.children.iter().flat_map(entries).flat_map(|o| self.tree(o));
        std::iter::once(object).chain(below).collect()
    }

    /// The objects that refer to a key or hold a claim.
    pub(super) fn users(&self, used: &str) -> impl Iterator<Item = &Object> + use<'_> {
        self.users.get(used).into_iter().flatten().filter_map(|key| self.get(key))
    }

    /// An object's fields, with those that it inherits.
    pub(super) fn effective(&self, object: &Object) -> Fields {
        if !object.kind.inherits {
            return object.fields.clone();
        }
        let parent = self.find(object.kind.path, object.text("defaultsFrom"));
        let mut fields =
            parent.map_or_else(|| object.kind.schema.defaults.clone(), |p| self.effective(p));
        for (name, local) in object.fields.clone() {
            match (fields.get_mut(&name), local) {
                (Some(Value::Object(block)), Value::Object(local)) => block.extend(local),
                (_, local) => drop(fields.insert(name, local)),
            }
        }
        fields
    }

    pub(super) fn put(&mut self, mut object: Object) {
        object.generation = self.generation + 1;
        let key = object.key.clone();
        let old = self.swap(&key, Some(object));
        self.journal.push((key, old));
    }

    /// Removes an object and its subcollections, whoever uses them.
    pub(super) fn remove(&mut self, key: &str) {
        let tree = self.get(key).map(|object| self.tree(object)).unwrap_or_default();
        for key in tree.iter().map(|object| object.key.clone()).collect::<Vec<_>>() {
            let old = self.swap(&key, None);
            self.journal.push((key, old));
        }
    }

    /// Each key written since the last commit, with what it held then.
    pub(super) fn pending(&self) -> BTreeMap<&str, Option<&Object>> {
        self.journal.iter().rev().map(|(key, old)| (key.as_str(), old.as_ref())).collect()
    }

    pub(super) fn commit(&mut self) {
        self.generation += u64::from(!self.journal.is_empty());
        self.journal.clear();
    }

    pub(super) fn roll_back(&mut self) {
        while let Some((key, old)) = self.journal.pop() {
            self.swap(&key, old);
        }
    }

    fn swap(&mut self, key: &str, new: Option<Object>) -> Option<Object> {
        let (collection, id) = key.rsplit_once('/')?;
        let objects = self.collections.entry(collection.into()).or_default();
        let old = objects.remove(id);
        for used in old.iter().flat_map(|old| &old.uses) {
            self.users.get_mut(used).map(|users| users.remove(key));
        }
        if let Some(new) = new {
            for used in &new.uses {
                self.users.entry(used.clone()).or_default().insert(key.into());
            }
            objects.insert(id.into(), new);
        }
        old
    }
}
