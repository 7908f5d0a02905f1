//! A template's values, which remember whether they are secret and whether they are known.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value as Json;
use trueup_sdk::Expanded;

use super::fault::{Fault, Result};

/// About what a value takes beside its text.
const OVERHEAD: usize = 8;

/// A list or an object is secret, or has a doubt, if anything in it does.
#[derive(Clone, Default)]
pub(super) struct Value {
    pub data: Data,
    pub is_secret: bool,
    /// A scalar with a doubt is a stand-in. It is never sent, but names made from it still match
    /// one another, as a nested deployment's name must match the `dependsOn` that repeats it.
    pub doubt: Option<Doubt>,
    /// Where its file has it.
    pub offset: Option<u32>,
    pub size: usize,
    pub depth: usize,
}

#[derive(Clone, Default)]
pub(super) enum Data {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Rc<str>),
    List(Rc<[Value]>),
    Object(Rc<Members>),
    /// Not even its type is known.
    Unknown,
}

#[derive(Clone)]
pub(super) enum Doubt {
    /// A live value will settle it.
    Pending,
    /// Nothing will, for this reason.
    Lasting(Rc<str>),
}

impl Value {
    fn of(data: Data) -> Self {
        let mut value = Self { size: OVERHEAD, ..Self::default() };
        match &data {
            Data::Text(text) => value.size += text.len(),
            Data::List(elements) => elements.iter().for_each(|it| value.hold(0, it)),
            Data::Object(members) => {
                members.iter().for_each(|(name, it)| value.hold(name.len(), it))
            }
            _ => {}
        }
        Self { data, ..value }
    }

    fn hold(&mut self, name_length: usize, inner: &Self) {
        self.size = self.size.saturating_add(inner.size).saturating_add(name_length);
        self.depth = self.depth.max(inner.depth + 1);
        self.is_secret |= inner.is_secret;
        self.doubt = worst_doubt([&*self, inner]);
    }

    pub(super) fn null() -> Self {
        Self::of(Data::Null)
    }

    pub(super) fn unknown(doubt: Doubt) -> Self {
        Self { doubt: Some(doubt), ..Self::of(Data::Unknown) }
    }

    pub(super) fn object<const N: usize>(members: [(&str, Self); N]) -> Self {
        Members::from_iter(members).into()
    }

    pub(super) fn doubted(self, doubt: Option<Doubt>) -> Self {
        match doubt {
            None => self,
            Some(doubt) if self.is_container() || self.is_null() => Self::unknown(doubt),
            doubt => Self { doubt, ..self },
        }
    }

    pub(super) fn made_secret(&self) -> Self {
        match &self.data {
            Data::List(elements) => elements.iter().map(Self::made_secret).collect(),
            Data::Object(members) => {
                Members::from_iter(members.iter().map(|(name, it)| (name, it.made_secret()))).into()
            }
            _ => Self { is_secret: true, ..self.clone() },
        }
    }

    /// As secret and as doubtful as what it was made from.
    pub(super) fn made_from(self, sources: &[Self]) -> Self {
        let value = self.doubted(worst_doubt(sources));
        if sources.iter().any(|it| it.is_secret) { value.made_secret() } else { value }
    }

    /// The doubt about the value itself, as against one about something inside it.
    pub(super) fn own_doubt(&self) -> Option<Doubt> {
        self.doubt.clone().filter(|_| !self.is_container())
    }

    pub(super) fn is_container(&self) -> bool {
        matches!(self.data, Data::List(_) | Data::Object(_))
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    pub(super) fn is_unknown(&self) -> bool {
        matches!(self.data, Data::Unknown)
    }

    pub(super) fn text(&self) -> Result<&str> {
        if let Data::Text(text) = &self.data { Ok(text) } else { Err(self.is_not("a string")) }
    }

    pub(super) fn int(&self) -> Result<i64> {
        if let Data::Int(int) = self.data { Ok(int) } else { Err(self.is_not("an integer")) }
    }

    pub(super) fn bool(&self) -> Result<bool> {
        if let Data::Bool(flag) = self.data { Ok(flag) } else { Err(self.is_not("a boolean")) }
    }

    pub(super) fn list(&self) -> Result<&[Self]> {
        if let Data::List(list) = &self.data { Ok(list) } else { Err(self.is_not("an array")) }
    }

    pub(super) fn members(&self) -> Result<&Members> {
        if let Data::Object(it) = &self.data { Ok(it) } else { Err(self.is_not("an object")) }
    }

    pub(super) fn get(&self, name: &str) -> Option<&Self> {
        if let Data::Object(members) = &self.data { members.get(name) } else { None }
    }

    pub(super) fn required(&self, name: &str) -> Result<&Self> {
        let missing = || self.fault(format!("`{name}` is missing here"));
        self.members().map_err(|it| it.at(self.offset))?.get(name).ok_or_else(missing)
    }

    pub(super) fn fault(&self, message: impl Into<Fault>) -> Fault {
        message.into().at(self.offset)
    }

    pub(super) fn is_not(&self, wanted: &str) -> Fault {
        let found = match self.data {
            Data::Null => "null",
            Data::Bool(_) => "a boolean",
            Data::Int(_) => "an integer",
            Data::Float(_) => "a number with a fraction",
            Data::Text(_) => "a string",
            Data::List(_) => "an array",
            Data::Object(_) => "an object",
            Data::Unknown => "a value that is not known yet",
        };
        format!("expected {wanted}, found {found}").into()
    }

    /// For a message.
    pub(super) fn quoted(&self) -> String {
        if self.is_secret { "a secret".into() } else { format!("`{}`", self.spelled()) }
    }

    /// As `string()` gives it.
    pub(super) fn spelled(&self) -> String {
        match &self.data {
            Data::Null | Data::Unknown => String::new(),
            Data::Bool(flag) => if *flag { "True" } else { "False" }.into(),
            Data::Float(number) => number.to_string(),
            Data::Text(text) => text.to_string(),
            _ => self.to_json().to_string(),
        }
    }

    /// The same text for two values just if `equals()` holds.
    pub(super) fn identity(&self) -> String {
        let mut json = self.to_json();
        json.sort_all_objects();
        json.to_string()
    }

    pub(super) fn to_json(&self) -> Json {
        match &self.data {
            Data::Null => Json::Null,
            Data::Bool(flag) => (*flag).into(),
            Data::Int(int) => (*int).into(),
            Data::Float(number) => (*number).into(),
            Data::Text(text) => (**text).into(),
            Data::List(elements) => elements.iter().map(Self::to_json).collect(),
            Data::Object(members) => {
                members.iter().map(|(name, it)| (name, it.to_json())).collect()
            }
            Data::Unknown => Expanded::PENDING.into(),
        }
    }
}

/// A lasting doubt beats one that a live value will settle.
pub(super) fn worst_doubt<'v>(values: impl IntoIterator<Item = &'v Value>) -> Option<Doubt> {
    let doubts = values.into_iter().filter_map(|it| it.doubt.as_ref());
    doubts.min_by_key(|it| matches!(it, Doubt::Pending)).cloned()
}

impl From<&Json> for Value {
    fn from(json: &Json) -> Self {
        match json {
            Json::Null => Self::null(),
            Json::Bool(flag) => (*flag).into(),
            Json::Number(number) => match number.as_i64() {
                Some(int) => int.into(),
                None => number.as_f64().unwrap_or_default().into(),
            },
            Json::String(text) if text == Expanded::PENDING => Self::unknown(Doubt::Pending),
            Json::String(text) => text.as_str().into(),
            Json::Array(elements) => elements.iter().map(Self::from).collect(),
            Json::Object(members) => {
                Members::from_iter(members.iter().map(|(name, it)| (&**name, it.into()))).into()
            }
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                Self::of(Data::$variant(source.into()))
            }
        }
    )*};
}

value_from!(bool => Bool, i64 => Int, f64 => Float, &str => Text, String => Text);
value_from!(Vec<Value> => List, Members => Object);

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(elements: I) -> Self {
        Self::of(Data::List(elements.into_iter().collect()))
    }
}

/// An object's members in their order. A name is found in any case, and its own spelling first.
#[derive(Clone, Default)]
pub(super) struct Members {
    entries: Vec<(Rc<str>, Value)>,
    exact: HashMap<Rc<str>, usize>,
    folded: HashMap<String, usize>,
}

impl Members {
    fn position(&self, name: &str) -> Option<usize> {
        self.exact.get(name).or_else(|| self.folded.get(&name.to_lowercase())).copied()
    }

    pub(super) fn get(&self, name: &str) -> Option<&Value> {
        self.position(name).map(|at| &self.entries[at].1)
    }

    pub(super) fn get_exactly(&self, name: &str) -> Option<&Value> {
        self.exact.get(name).map(|at| &self.entries[*at].1)
    }

    /// Replaces only a member with just this spelling.
    pub(super) fn insert(&mut self, name: &str, value: Value) {
        if let Some(at) = self.exact.get(name) {
            self.entries[*at].1 = value;
            return;
        }
        let name = Rc::<str>::from(name);
        self.exact.insert(Rc::clone(&name), self.entries.len());
        self.folded.entry(name.to_lowercase()).or_insert(self.entries.len());
        self.entries.push((name, value));
    }

    /// Replaces a member in any case, which keeps its spelling.
    pub(super) fn set(&mut self, name: &str, value: Value) {
        match self.position(name) {
            Some(at) => self.entries[at].1 = value,
            None => self.insert(name, value),
        }
    }

    /// As `set`, but the member takes this spelling.
    pub(super) fn respell(&mut self, name: &str, value: Value) {
        let Some(at) = self.position(name) else { return self.insert(name, value) };
        self.exact.remove(&self.entries[at].0);
        self.exact.insert(name.into(), at);
        self.entries[at] = (name.into(), value);
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.entries.iter().map(|(name, value)| (&**name, value))
    }
}

impl<'n> FromIterator<(&'n str, Value)> for Members {
    fn from_iter<I: IntoIterator<Item = (&'n str, Value)>>(entries: I) -> Self {
        let mut members = Self::default();
        for (name, value) in entries {
            members.insert(name, value);
        }
        members
    }
}
