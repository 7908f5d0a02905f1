//! The table of object kinds, read from `kinds.json`.
//!
//! A field there is either its default, whose type implies its form, or `@FORM ARGUMENTS=DEFAULT`.
//! An object is a nested block, and `[{...}]` a list keyed by name. `like` extends another entry.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::LazyLock;

use serde_json::{Map, Value};

use super::plain::RECORDED;

pub(super) type Fields = Map<String, Value>;

pub(super) struct Kind {
    /// The tmsh path. A subcollection's is its owner's plus its own name.
    pub path: &'static str,
    /// What error messages call it.
    pub label: &'static str,
    pub schema: Schema,
    pub children: Vec<&'static str>,
    /// Fields that cannot change after creation.
    pub fixed: Vec<&'static str>,
    pub required: Vec<&'static str>,
    /// The factory object that others take their defaults from.
    pub stock: Option<&'static str>,
    /// For a subcollection whose entries name other objects: the family of those.
    pub names: Option<&'static str>,
    /// Lives outside partitions.
    pub global: bool,
    pub singleton: bool,
    /// Follows `defaultsFrom` for every field not set locally, and shows unset ones as `none`.
    pub inherits: bool,
    /// Takes flags and texts beyond those listed.
    pub open: bool,
    /// Is only in `recorded.json`.
    pub plain: bool,
    /// The subcollections that are kept as fields.
    pub lists: Vec<&'static str>,
    /// It is served only while one of these is provisioned.
    pub modules: Vec<&'static str>,
}

#[derive(Default)]
pub(super) struct Schema {
    pub forms: BTreeMap<&'static str, Form>,
    pub defaults: Fields,
}

/// How the device reads and rewrites one field.
pub(super) enum Form {
    /// Kept as it is sent.
    Any,
    Text,
    Number,
    /// A number as text, where zero reads back as `disabled`.
    Limit,
    Word(Vec<&'static str>),
    /// Present only when true, with the other half of its pair if it has one.
    Flag(Option<&'static str>),
    List {
        sorted: bool,
    },
    Reference(&'static str),
    References {
        family: &'static str,
        sorted: bool,
    },
    /// A full path to a kind that is not simulated.
    Path,
    Block(Schema),
    Keyed(Schema),
    Monitor,
    Persist,
    Services,
    Address,
    Network,
    Mask,
    Secret,
    Escaped,
    Record,
    Probe,
    Script,
    /// Set by the device and refused from a client.
    Server,
}

static TABLE: LazyLock<Fields> = LazyLock::new(|| {
    serde_json::from_str(include_str!("kinds.json")).expect("kinds.json is a JSON object")
});

static KINDS: LazyLock<BTreeMap<&str, Kind>> = LazyLock::new(|| {
    let is_real = |entry: &Value| !words(&entry["traits"]).contains(&"template");
    let entries = TABLE.iter().filter(|(_, entry)| is_real(entry));
    let mut kinds: BTreeMap<_, _> =
        entries.map(|(path, entry)| (path.as_str(), Kind::new(path, entry))).collect();
    for (path, entry) in RECORDED.iter() {
        kinds.entry(path).or_insert_with(|| Kind::plain(path, entry)).add_recorded_fields(entry);
    }
    kinds
});

pub(super) fn all() -> impl Iterator<Item = &'static Kind> {
    KINDS.values()
}

pub(super) fn named(path: &str) -> Option<&'static Kind> {
    KINDS.get(path)
}

/// The kind at `path`, or else every kind under it.
pub(super) fn family(path: &'static str) -> Vec<&'static Kind> {
    let start = format!("{path}/");
    let under =
        KINDS.range::<str, _>((Bound::Included(&*start), Bound::Unbounded)).map(|(_, kind)| kind);
    named(path).map_or_else(
        || under.take_while(|kind| kind.path.starts_with(&start)).collect(),
        |kind| vec![kind],
    )
}

impl Kind {
    fn new(path: &'static str, entry: &'static Value) -> Self {
        let lineage: Vec<&Value> =
            std::iter::successors(Some(entry), |entry| TABLE.get(entry["like"].as_str()?))
                .collect();
        let text = |key| lineage.iter().find_map(|entry| entry[key].as_str());
        let list = |key| lineage.iter().flat_map(|entry| words(&entry[key])).collect::<Vec<_>>();
        let traits = list("traits");
        let mut schema = Schema::default();
        lineage.iter().rev().for_each(|entry| schema.extend(&entry["fields"]));
        if text("stock").is_some() {
            schema.forms.insert("defaultsFrom", Form::Reference(path));
        }
        Self {
            path,
            label: text("label").unwrap_or(path),
            schema,
            children: list("children"),
            fixed: list("fixed"),
            required: list("required"),
            stock: text("stock"),
            names: text("names"),
            global: traits.contains(&"global"),
            singleton: traits.contains(&"singleton"),
            inherits: traits.contains(&"inherits"),
            open: traits.contains(&"open"),
            plain: false,
            lists: Vec::new(),
            modules: Vec::new(),
        }
    }

    fn plain(path: &'static str, entry: &'static Value) -> Self {
        let mut stock =
            entry["stock"].as_object().into_iter().flatten().filter(|_| entry["derived"] == true);
        let root = stock.find(|(_, fields)| {
            fields["defaultsFrom"].as_str().is_none_or(|parent| parent == "none")
        });
        let mut schema = Schema {
            defaults: entry["usual"].as_object().cloned().unwrap_or_default(),
            ..Schema::default()
        };
        schema.forms.extend(root.map(|_| ("defaultsFrom", Form::Reference(path))));
        Self {
            schema,
            stock: root.map(|(name, _)| name.as_str()),
            global: entry["global"] == true,
            singleton: entry["singleton"] == true,
            inherits: root.is_some() && !path.contains("/monitor/"),
            open: true,
            plain: true,
            lists: words(&entry["lists"]),
            modules: words(&entry["modules"]),
            ..Self::new(path, &Value::Null)
        }
    }

    fn add_recorded_fields(&mut self, entry: &'static Value) {
        const DEVICES_OWN: [&str; 9] = [
            "creationTime",
            "draftCopy",
            "floating",
            "ifIndex",
            "lastModified",
            "lastModifiedTime",
            "status",
            "unit",
            "vsIndex",
        ];
        for name in words(&entry["names"]) {
            if !self.path.starts_with("sys/file/")
                && !self.children.contains(&name)
                && (self.plain || !DEVICES_OWN.contains(&name))
            {
                self.schema.forms.entry(name).or_insert(Form::Any);
            }
        }
    }

    pub(super) fn child(&self, name: &str) -> Option<&'static Self> {
        named(&format!("{}/{name}", self.path)).filter(|_| self.children.contains(&name))
    }

    pub(super) fn is_child(&self) -> bool {
        self.path.rsplit_once('/').is_some_and(|(owner, _)| named(owner).is_some())
    }

    /// The `kind` of a reply, such as `tm:ltm:pool:poolcollectionstate`.
    pub(super) fn tag(&self, suffix: &str) -> String {
        let last = self.path.rsplit('/').next().unwrap_or_default();
        format!("tm:{}:{last}{suffix}", self.path.replace('/', ":"))
    }
}

impl Schema {
    fn of(fields: &'static Value) -> Self {
        let mut schema = Self::default();
        schema.extend(fields);
        schema
    }

    fn extend(&mut self, fields: &'static Value) {
        for (name, entry) in fields.as_object().into_iter().flatten() {
            let (form, default) = field(entry);
            self.forms.insert(name, form);
            self.defaults.extend(default.map(|default| (name.clone(), default)));
        }
    }
}

fn field(entry: &'static Value) -> (Form, Option<Value>) {
    const PAIRS: [[&str; 2]; 3] = [["enabled", "disabled"], ["yes", "no"], ["true", "false"]];
    let form = match entry {
        Value::Object(_) => {
            let schema = Schema::of(entry);
            let defaults = schema.defaults.clone();
            return (Form::Block(schema), Some(defaults.into()));
        }
        Value::Array(items) => match items.first() {
            Some(item) if item.is_object() => return (Form::Keyed(Schema::of(item)), None),
            _ => Form::List { sorted: true },
        },
        Value::String(text) => match text.strip_prefix('@') {
            Some(declaration) => return declared(declaration),
            None => {
                let pair = PAIRS.iter().find(|pair| pair.contains(&text.as_str()));
                pair.map_or(Form::Text, |pair| Form::Word(pair.to_vec()))
            }
        },
        _ => Form::Number,
    };
    (form, Some(entry.clone()))
}

fn declared(declaration: &'static str) -> (Form, Option<Value>) {
    let (head, default) = match declaration.split_once('=') {
        Some((head, default)) => (head, Some(Value::from(default))),
        None => (declaration, None),
    };
    let form = match head.split(' ').collect::<Vec<_>>()[..] {
        ["word", first, ref rest @ ..] => {
            return (Form::Word([&[first], rest].concat()), Some(first.into()));
        }
        ["flag", ref other @ ..] => {
            return (Form::Flag(other.first().copied()), default.map(|_| true.into()));
        }
        ["choice", ref choices @ ..] => Form::Word(choices.to_vec()),
        ["ref", family] => Form::Reference(family),
        ["refset", family] => Form::References { family, sorted: true },
        ["reflist", family] => Form::References { family, sorted: false },
        ["set"] => Form::List { sorted: true },
        ["list"] => Form::List { sorted: false },
        ["text"] => Form::Text,
        ["number"] => Form::Number,
        ["limit"] => Form::Limit,
        ["path"] => Form::Path,
        ["monitor"] => Form::Monitor,
        ["persist"] => Form::Persist,
        ["services"] => Form::Services,
        ["address"] => Form::Address,
        ["network"] => Form::Network,
        ["mask"] => Form::Mask,
        ["secret"] => Form::Secret,
        ["escaped"] => Form::Escaped,
        ["record"] => Form::Record,
        ["probe"] => Form::Probe,
        ["script"] => Form::Script,
        ["server"] => Form::Server,
        _ => unreachable!("kinds.json has the unknown form `{head}`"),
    };
    (form, default)
}

/// The strings of a list.
pub(super) fn words(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}

/// A text field, empty when it is absent.
pub(super) fn text<'a>(fields: &'a Fields, name: &str) -> &'a str {
    fields.get(name).and_then(Value::as_str).unwrap_or_default()
}
