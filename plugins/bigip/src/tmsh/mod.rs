//! tmsh text: reading `bigip.conf` and `list` output, and showing requests as commands.

mod body;
mod command;
mod implied;
mod split;
mod words;

use foldhash::HashMap;
use serde_json::{Map, Value};
use trueup_sdk::catalogue::Listing;
use trueup_sdk::{Configuration, Configured};

pub(crate) use self::command::command;
use self::split::Stanza;
use crate::catalog::{self, CATALOGUE};
use crate::inheritance::Inheritance;
use crate::object::{Object, ROOT, encode};
use crate::origin;
use crate::scope::{COMMON, Scope, is_unset};

/// A longer line of profiles is taken to go round in a circle.
const MOST_ANCESTORS: usize = 16;

/// One object of the text.
struct Entry<'t> {
    stanza: Stanza<'t>,
    uri: String,
    /// Why its header makes no URI, if it does not.
    object: Result<Object, String>,
}

struct Text<'t> {
    entries: Vec<Entry<'t>>,
    /// Of an object that stands twice, the later counts, as when a device loads the text.
    positions: HashMap<String, usize>,
    /// The partitions that set a default route domain, by name.
    routed_partitions: HashMap<String, usize>,
}

/// Only the last object gets its body. Each other gets a `source` that ends with it.
pub(crate) fn read(text: &str) -> Configuration {
    let mut configuration = Configuration::default();
    match split::stanzas(text) {
        Err(mistake) => configuration.mistake = Some(mistake),
        Ok(stanzas) => {
            let text = Text::new(stanzas);
            configuration.resources = implied::resources(&text);
            let has_repeats = text.positions.len() < text.entries.len();
            for (position, entry) in text.entries.iter().enumerate() {
                if !has_repeats || text.positions[&entry.uri] == position {
                    let is_last = position + 1 == text.entries.len();
                    configuration.resources.push(text.configured(entry, is_last));
                }
            }
        }
    }
    configuration
}

impl<'t> Entry<'t> {
    fn new(stanza: Stanza<'t>) -> Self {
        let mut uri = String::with_capacity(ROOT.len() + stanza.header.len());
        uri += ROOT.trim_end_matches('/');
        let (name, words) = match stanza.header.strip_prefix("gtm topology ") {
            Some(record) => (Some(record), "gtm topology"),
            None => (None, stanza.header),
        };
        for word in words::of(words).chain(name.map(str::trim)) {
            uri.push('/');
            uri += &encode(if name.is_some() { word } else { words::unquoted(word) });
        }
        let object = Object::parse(&uri).map_err(|error| error.message);
        Self { stanza, uri: object.as_ref().map_or(uri, Object::uri), object }
    }

    fn obstacle(&self) -> Option<String> {
        let Ok(object) = &self.object else { return Some("the REST API has no URI for it".into()) };
        let collection = &*object.collection;
        let is_traffic = ["ltm/", "gtm/", "net/"].iter().any(|it| collection.starts_with(it));
        let reason = if is_traffic {
            return None;
        } else if !CATALOGUE.contains(collection) {
            "trueup does not know its type"
        } else if object.is_a("sys/folder") && object.name.rfind('/') == Some(0) {
            "it comes and goes with its partition"
        } else if object.facts().listed == Listing::Never || self.stanza.is_other_script() {
            "no manifest can hold its type"
        } else if !collection.starts_with("sys/file/") && self.stanza.value("cache-path").is_some()
        {
            "its content is a file on the device"
        } else {
            return None;
        };
        Some(reason.into())
    }
}

impl<'t> Text<'t> {
    fn new(stanzas: Vec<Stanza<'t>>) -> Self {
        let entries: Vec<_> = stanzas.into_iter().map(Entry::new).collect();
        let positions: HashMap<_, _> =
            entries.iter().map(|entry| entry.uri.clone()).zip(0..).collect();
        let mut routed_partitions = HashMap::default();
        for (position, Entry { object, stanza, .. }) in entries.iter().enumerate() {
            if let Ok(object) = object
                && object.is_a("auth/partition")
                && stanza.value("default-route-domain").is_some_and(|id| id != "0")
            {
                routed_partitions.insert(object.name.clone(), position);
            }
        }
        Self { entries, positions, routed_partitions }
    }

    fn configured(&self, entry: &Entry<'t>, is_read: bool) -> Configured {
        let mut configured = Configured::default();
        configured.uri.clone_from(&entry.uri);
        configured.line = entry.stanza.line;
        configured.obstacle = entry.obstacle();
        let unknown = Object::new("", "");
        let object = entry.object.as_ref().unwrap_or(&unknown);
        configured.origin = origin::of(object, &Value::Null);
        let partition = object.partition().and_then(|name| self.routed_partitions.get(name));
        let partition = partition.map(|position| &self.entries[*position].stanza);
        let ancestors = self.ancestors(entry);
        if !is_read && partition.is_none() && ancestors.is_empty() {
            configured.span =
                Some((entry.stanza.start, entry.stanza.start + entry.stanza.text.len()));
            return configured;
        }
        if !is_read {
            let earlier = partition.into_iter().chain(ancestors.iter().rev().map(|it| &it.stanza));
            configured.source =
                earlier.flat_map(|it| [it.text, "\n"]).chain([entry.stanza.text]).collect();
            return configured;
        }

        let mut scope = Scope::new(object.partition().unwrap_or(COMMON));
        let route_domain = partition.and_then(|it| it.value("default-route-domain")?.parse().ok());
        scope.route_domain = route_domain.unwrap_or(0);
        let mut fields = body::fields(&entry.stanza, object, &scope);
        if let Some((path, parent)) = inherited(entry, &ancestors) {
            fields.insert("defaultsFrom".into(), path.into());
            let whole = body::overlaid(parent.clone(), fields);
            scope.inheritance = Some(Inheritance::between(&whole.clone().into(), &parent.into()));
            fields = whole;
        } else if let Some(shipped) = shipped(object, &object.name) {
            fields = body::overlaid(shipped, fields);
        }
        scope.protocol = fields.get("ipProtocol").and_then(Value::as_str).map(Into::into);
        configured.body = Value::from(fields).to_string();
        configured.context = Some(scope.to_context());
        configured
    }

    /// Its parent, that one's parent and so on, as far as the text has them.
    fn ancestors(&self, entry: &Entry<'t>) -> Vec<&Entry<'t>> {
        let parent = |child: &Entry<'t>| {
            let uri =
                Object::new(&child.object.as_ref().ok()?.collection, &parent_path(child)?).uri();
            Some(&self.entries[*self.positions.get(&uri)?]).filter(|it| it.uri != entry.uri)
        };
        std::iter::successors(parent(entry), |child| parent(child)).take(MOST_ANCESTORS).collect()
    }
}

/// A profile that names no parent has the first of its type.
fn parent_path(entry: &Entry<'_>) -> Option<String> {
    let object = entry.object.as_ref().ok().filter(|it| origin::is_derived(&it.collection))?;
    if let Some(name) = entry.stanza.value("defaults-from").filter(|name| !is_unset(name)) {
        return Some(Scope::new(object.partition()?).path(name));
    }
    if object.name_in_common().is_some_and(|name| object.facts().may_be_stock(name)) {
        return None;
    }
    let mut shipped = object.facts().shipped.iter();
    let (root, _) =
        shipped.find(|(_, it)| !it.get("defaultsFrom").is_some_and(crate::element::is_set))?;
    Some(format!("/{COMMON}/{root}"))
}

fn shipped(object: &Object, path: &str) -> Option<Map<String, Value>> {
    catalog::shipped(&object.collection, path.strip_prefix("/Common/")?)
}

/// The path of its parent, and all that the parent has.
fn inherited(entry: &Entry<'_>, ancestors: &[&Entry<'_>]) -> Option<(String, Map<String, Value>)> {
    let (path, object) = (parent_path(entry)?, entry.object.as_ref().ok()?);
    let eldest = ancestors.last().copied().unwrap_or(entry);
    let first = parent_path(eldest).or_else(|| Some(eldest.object.as_ref().ok()?.name.clone()))?;
    let mut fields = shipped(object, &first).unwrap_or_default();
    for ancestor in ancestors.iter().rev() {
        let object = ancestor.object.as_ref().ok()?;
        let own = body::fields(&ancestor.stanza, object, &Scope::new(object.partition()?));
        fields = body::overlaid(fields, own);
    }
    // A description is the one thing that is not inherited.
    fields.shift_remove("description");
    Some((path, fields))
}
