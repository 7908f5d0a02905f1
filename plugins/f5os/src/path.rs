//! A place in the device's tree, and its spellings: as a URI, an id and a rule's path.

use std::borrow::Cow;
use std::net::IpAddr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use trueup_sdk::{Error, Result};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The two prefixes under which a device serves the same tree.
pub(crate) const ROOTS: [&str; 2] = ["/api", "/restconf"];

/// The steps from the top of the tree.
#[derive(Clone, Default)]
pub(crate) struct Path(pub Vec<Step>);

/// A member, or with `keys` one entry or value of a list.
#[derive(Clone)]
pub(crate) struct Step {
    /// As it was written, with or without its module.
    pub name: String,
    pub keys: Vec<String>,
}

impl Path {
    /// Reads a URI, with or without its root. A query is left out.
    pub(crate) fn parse(uri: &str) -> Result<Self> {
        let path = uri.split_once('?').map_or(uri, |(path, _)| path);
        let path = ROOTS.iter().find_map(|root| path.strip_prefix(root)).unwrap_or(path);
        let mut segments = path.split('/').filter(|segment| !segment.is_empty());
        if !path.starts_with('/') || segments.next() != Some("data") {
            return Err(Error::new("an F5OS uri starts with /data, /api/data or /restconf/data"));
        }
        segments.map(Step::parse).collect::<Result<_>>().map(Self)
    }

    /// The path of these names, with no keys.
    pub(crate) fn of(names: &str) -> Self {
        Self(names.split('/').map(Step::member).collect())
    }

    /// The path of these names, of which the last is an entry with this key.
    pub(crate) fn of_entry(names: &str, key: &str) -> Self {
        let Self(mut steps) = Self::of(names);
        if let Some(last) = steps.last_mut() {
            last.keys.push(key.into());
        }
        Self(steps)
    }

    /// The URI without a root, each key encoded once.
    pub(crate) fn uri(&self) -> String {
        self.spell(|step| segment(&step.name, step.keys.iter().map(Cow::from)))
    }

    /// Equal for every spelling of this place.
    pub(crate) fn id(&self) -> String {
        self.spell(Step::id)
    }

    fn spell(&self, segment: impl Fn(&Step) -> String) -> String {
        self.0.iter().fold("/data".into(), |uri, step| uri + "/" + &segment(step))
    }

    /// The ids of everything that holds this place, whole lists included, outermost first.
    pub(crate) fn holder_ids(&self) -> Vec<String> {
        let (mut ids, mut id) = (Vec::new(), String::from("/data"));
        for step in &self.0 {
            ids.push(id.clone());
            ids.extend(step.is_entry().then(|| format!("{id}/{}", step.local())));
            id = format!("{id}/{}", step.id());
        }
        ids
    }

    /// The path as `model` rules write it.
    pub(crate) fn model_path(&self) -> String {
        let element = |step: &Step| if step.is_entry() { "[*]" } else { "" };
        self.0.iter().map(|step| format!("/{}{}", step.local(), element(step))).collect()
    }

    /// Whether `other` is this place, or lies in it.
    pub(crate) fn contains(&self, other: &Self) -> bool {
        let id = self.id();
        other.id() == id || other.holder_ids().contains(&id)
    }

    pub(crate) fn parent(&self) -> Self {
        Self(self.0.split_last().map_or_else(Vec::new, |(_, parent)| parent.to_vec()))
    }

    /// The container of the outermost list that this path has an entry of.
    pub(crate) fn above_entries(&self) -> Option<Self> {
        let depth = self.0.iter().position(Step::is_entry).filter(|depth| *depth > 0)?;
        Some(Self(self.0[..depth].to_vec()))
    }

    pub(crate) fn join(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    /// The steps that follow these local names, if the path starts with them.
    pub(crate) fn after(&self, names: &str) -> Option<&[Step]> {
        names.split('/').try_fold(&self.0[..], |steps, name| {
            steps.split_first().filter(|(first, _)| first.local() == name).map(|(_, rest)| rest)
        })
    }

    pub(crate) fn is(&self, names: &str) -> bool {
        self.after(names).is_some_and(<[Step]>::is_empty)
    }

    pub(crate) fn ends_with(&self, names: &str) -> bool {
        let mut steps = self.0.iter().rev();
        names.rsplit('/').all(|name| steps.next().is_some_and(|step| step.local() == name))
    }

    /// The key of the entry of `list` that this path is or lies in.
    pub(crate) fn key_in(&self, list: &str) -> Option<&str> {
        let depth = self.0.len() - self.after(list)?.len();
        self.0[depth - 1].keys.first().map(String::as_str)
    }
}

impl Step {
    pub(crate) fn member(name: &str) -> Self {
        Self { name: name.into(), keys: Vec::new() }
    }

    fn parse(segment: &str) -> Result<Self> {
        let (name, keys) = segment.split_once('=').map_or((segment, None), |(n, k)| (n, Some(k)));
        let name = decode(name)?;
        if !is_name(&name) {
            return Err(Error::new(format!(
                "`{name}` in the uri is not a node's name; write a `/` inside a key as %2F"
            )));
        }
        if keys == Some("") {
            return Err(Error::new(format!("`{name}=` in the uri has no key; name the entry")));
        }
        let keys = keys.into_iter().flat_map(|keys| keys.split(',')).map(decode);
        Ok(Self { name, keys: keys.collect::<Result<_>>()? })
    }

    pub(crate) fn local(&self) -> &str {
        local(&self.name)
    }

    pub(crate) fn is_entry(&self) -> bool {
        !self.keys.is_empty()
    }

    /// Equal for every spelling of this step.
    pub(crate) fn id(&self) -> String {
        segment(self.local(), self.keys.iter().map(|key| canonical_key(self.local(), key)))
    }
}

/// A name without its module.
pub(crate) fn local(name: &str) -> &str {
    name.split_once(':').map_or(name, |(_, local)| local)
}

pub(crate) fn encode(key: &str) -> String {
    utf8_percent_encode(key, RESERVED).to_string()
}

fn decode(text: &str) -> Result<String> {
    let decoded = percent_decode_str(text).decode_utf8().map(Cow::into_owned);
    decoded.map_err(|_| Error::new("a `%` escape in the uri is not UTF-8; write a `%` as %25"))
}

fn segment<'k>(name: &str, keys: impl Iterator<Item = Cow<'k, str>>) -> String {
    let keys: Vec<_> = keys.map(|key| encode(&key)).collect();
    if keys.is_empty() { name.into() } else { format!("{name}={}", keys.join(",")) }
}

/// Whether this could name a node or an identity, with or without its module.
pub(crate) fn is_name(text: &str) -> bool {
    text.splitn(2, ':').all(|part| {
        part.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && part.chars().all(|it| it.is_ascii_alphanumeric() || "_-.".contains(it))
    })
}

fn canonical_key<'k>(list: &str, key: &'k str) -> Cow<'k, str> {
    if let Ok(address) = key.parse::<IpAddr>() {
        return address.to_string().into();
    }
    match list {
        "server" | "remote-server" | "host-entry" | "entry" | "search" | "alias" => {
            key.to_lowercase().into()
        }
        "selector" | "enabled-protocol" => local(key).into(),
        _ if list.ends_with("-method") => local(key).into(),
        "vlan" | "vlans" | "trunk-vlans" | "nodes" | "ntp-key" | "slot" | "mgmt-vlan"
        | "mst-instance" => key.parse::<u64>().map_or(key.into(), |it| it.to_string().into()),
        _ => key.into(),
    }
}
