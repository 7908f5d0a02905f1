//! Kinds: the typed front of a resource.

mod map;
mod parse;
mod placement;

pub(crate) use parse::FIELD_KEYS;
pub use placement::Placements;

use std::sync::Arc;

use serde_json::Value;

use crate::body::BodyForm;
use crate::doc::{Doc, Node};
use crate::finding::{Finding, Verdict};
use crate::form::Form;
use crate::path::Step;
use crate::resource::{Action, Options, Resource};
use crate::rules::Rules;
use crate::{Engine, Problems};

/// A URI template, and fields that map parameters into a body.
#[derive(Debug, Clone)]
pub struct Kind {
    uri: String,
    method: Option<String>,
    fields: Vec<Field>,
    rules: Rules,
}

#[derive(Debug, Clone)]
struct Field {
    name: String,
    aliases: Vec<String>,
    value_type: Type,
    element_type: Type,
    is_required: bool,
    is_secret: bool,
    default: Option<Arc<Doc>>,
    /// Each accepted value, and what it is sent as.
    choices: Vec<(String, Option<Value>)>,
    /// The places in the body that get the value, from the parent's place.
    dispositions: Vec<Vec<Step>>,
    /// The fields of an object, or of each object in a list.
    fields: Vec<Field>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Type {
    Any,
    Text,
    Integer,
    Number,
    Boolean,
    List,
    Object,
}

/// Parameters, mapped to a resource.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Mapped {
    /// The URI, with its parameters percent-encoded.
    pub uri: String,
    /// The desired configuration, as it is when nothing is live.
    pub config: Doc,
    /// The parameters that go into the elements of a live list, for [`Resource::placements`].
    pub placements: Placements,
}

/// The result of [`Engine::map_and_compare`].
#[derive(Clone)]
#[non_exhaustive]
pub struct Merged {
    /// The old properties with the parameters mapped into them. It holds secrets in clear.
    pub body: Value,
    /// Whether that changed anything.
    pub changed: bool,
    /// The fields that differ but cannot be updated. They keep their old values in `body`.
    pub warnings: Vec<Finding>,
    /// What changed, with secrets hidden.
    pub changes: Vec<Finding>,
}

impl Kind {
    /// Reads a kind: a mapping with `fields`, and optionally `uri`, `method` and `rules`.
    pub fn from_node(node: Node<'_>) -> Result<Self, Problems> {
        node.doc().check_limits()?;
        let mut form = Form::default();
        let kind = parse::kind(node, &mut form);
        form.finish(kind)
    }

    /// What the fields say about comparing their values.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The method that resources of this kind are written with, if it names one.
    pub fn method(&self) -> Option<&str> {
        self.method.as_deref()
    }

    /// Checks parameters and maps them. Every mistake is reported.
    pub fn map(&self, params: Node<'_>) -> Result<Mapped, Problems> {
        params.doc().check_limits()?;
        let mut form = Form::default();
        let uri = map::uri(self, params, &mut form);
        let (config, placements) = map::body(&self.fields, params, &mut form);
        form.finish(Mapped { uri, config: Doc::from(&config), placements })
    }

    /// Maps just the URI, for a resource that is to be absent and so needs no other parameter.
    pub fn map_uri(&self, params: Node<'_>) -> Result<String, Problems> {
        let mut form = Form::default();
        map::check_names(&self.fields, params, "`params`", &mut form);
        let uri = map::uri(self, params, &mut form);
        form.finish(uri)
    }
}

impl Engine {
    /// Maps `params` into `old`, the properties that a GET returned, and says whether that
    /// changed them. For a resource that does not exist, `old` is null or empty.
    pub fn map_and_compare(
        &self,
        kind: &Kind,
        params: &Value,
        old: &Value,
    ) -> Result<Merged, Problems> {
        self.check(kind.rules())?;
        let mapped = kind.map(Doc::from(params).root())?;
        let old_doc = Doc::from(old);
        let have = Some(old_doc.root()).filter(|have| have.descendants() > 0);
        let resource = Resource {
            uri: &mapped.uri,
            method: kind.method().unwrap_or_default(),
            config: Some(mapped.config.root()),
            rules: kind.rules().clone(),
            placements: mapped.placements.clone(),
            ..Resource::default()
        };
        let diff = self.diff(
            &resource,
            have,
            Options { body: Some(BodyForm::Whole), ..Options::default() },
        )?;
        Ok(Merged {
            changed: diff.action != Action::None,
            warnings: diff.with_verdict(Verdict::NotUpdatable).cloned().collect(),
            changes: diff.with_verdict(Verdict::Changed).cloned().collect(),
            body: diff.body.map_or_else(|| old.clone(), |body| body.value),
        })
    }
}

/// The names between braces in a URI template, with the text around them.
fn template_parts(template: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    template.split_inclusive('}').map(|part| {
        let hole = part.strip_suffix('}').and_then(|part| part.rsplit_once('{'));
        hole.map_or((part, None), |(text, name)| (text, Some(name)))
    })
}
