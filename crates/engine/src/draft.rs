//! A body while it is built.

use indexmap::IndexMap;
use serde_json::Value;

use crate::copy::Copied;

pub(crate) type Members = IndexMap<String, Draft>;

/// An object can still be changed. A list is JSON already, which takes far less room than a tree.
pub(crate) enum Draft {
    Scalar(Value),
    Object(Members),
    List(Vec<u8>),
}

impl Draft {
    /// As JSON on one line.
    pub(crate) fn into_json(self) -> Vec<u8> {
        let mut json = Vec::new();
        self.write(&mut json);
        json
    }

    pub(crate) fn write(self, out: &mut Vec<u8>) {
        match self {
            // Neither a tree nor a vector can fail.
            Self::Scalar(value) => drop(serde_json::to_writer(out, &value)),
            Self::List(json) => out.extend_from_slice(&json),
            Self::Object(members) => {
                out.push(b'{');
                for (position, (name, member)) in members.into_iter().enumerate() {
                    out.extend((position > 0).then_some(b','));
                    Self::Scalar(name.into()).write(out);
                    out.push(b':');
                    member.write(out);
                }
                out.push(b'}');
            }
        }
    }

    /// A list of elements, each of which `write` turns into JSON.
    pub(crate) fn list<T>(
        elements: impl IntoIterator<Item = T>,
        write: impl Fn(T, &mut Vec<u8>),
    ) -> Self {
        let mut json = vec![b'['];
        for element in elements {
            json.extend((json.len() > 1).then_some(b','));
            write(element, &mut json);
        }
        json.push(b']');
        Self::List(json)
    }
}

impl From<Value> for Draft {
    fn from(value: Value) -> Self {
        match value {
            Value::Object(members) => {
                Self::Object(members.into_iter().map(|(name, it)| (name, it.into())).collect())
            }
            Value::Array(elements) => elements.into_iter().map(Self::from).collect(),
            scalar => Self::Scalar(scalar),
        }
    }
}

impl From<Members> for Draft {
    fn from(members: Members) -> Self {
        Self::Object(members)
    }
}

impl FromIterator<Self> for Draft {
    fn from_iter<I: IntoIterator<Item = Self>>(elements: I) -> Self {
        Self::list(elements, Self::write)
    }
}

impl Copied for Draft {
    type Members = Members;

    fn has(members: &Members, name: &str) -> bool {
        members.contains_key(name)
    }
}
