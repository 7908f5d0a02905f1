//! Resource ids, and the URIs that hold them.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use trueup_sdk::{Error, Result};

pub(crate) const GROUP_TYPE: &str = "Microsoft.Resources/resourceGroups";
pub(crate) const SUBSCRIPTION_TYPE: &str = "Microsoft.Resources/subscriptions";

/// The namespace of subscriptions and groups, whose ids do not spell it out.
const IMPLIED_NAMESPACE: &str = "Microsoft.Resources";

/// What cannot stand in a URL. `%` can, because the user may have encoded the text already.
const NOT_IN_URL: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'<').add(b'>').add(b'\\').add(b'`');

/// An id such as `/subscriptions/S/resourceGroups/G/providers/NS/type/name/child/name`.
#[derive(Debug)]
pub(crate) struct ResourceId<'t> {
    path: &'t str,
    /// The resources that hold this one, outermost first.
    ancestors: Vec<Level<'t>>,
    own: Level<'t>,
}

/// One `type/name` pair of an id.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Level<'t> {
    /// The id up to and including this pair.
    pub(crate) path: &'t str,
    /// Set on a top-level resource; a child has the namespace of its parent.
    namespace: Option<&'t str>,
    pub(crate) collection: &'t str,
    /// Empty for the few children that are addressed by their type alone.
    pub(crate) name: &'t str,
}

impl<'t> ResourceId<'t> {
    pub(crate) fn parse(path: &'t str) -> std::result::Result<Self, &'static str> {
        let segments: Vec<_> = path.split('/').collect();
        let segments = match segments.as_slice() {
            ["", first, ..] if is(first, "subscriptions") || is(first, "providers") => {
                &segments[1..]
            }
            _ => return Err("it must start with /subscriptions or /providers"),
        };
        if segments.contains(&"") {
            return Err("it has an empty segment");
        }
        if percent_decode_str(path).decode_utf8().is_err() {
            return Err("its escapes are not UTF-8");
        }

        let mut levels = Vec::new();
        let (mut end, mut namespace, mut has_provider) = (0, None, false);
        for pair in segments.chunks(2) {
            end += pair.iter().map(|segment| segment.len() + 1).sum::<usize>();
            let (collection, name) = (pair[0], pair.get(1).copied().unwrap_or_default());
            if is(collection, "providers") {
                namespace = Some(name);
                has_provider = true;
            } else {
                let namespace = namespace.take().or((!has_provider).then_some(IMPLIED_NAMESPACE));
                levels.push(Level { path: &path[..end], namespace, collection, name });
            }
        }
        match levels.pop().filter(|_| namespace.is_none()) {
            None => Err("a type and a name must follow the provider"),
            Some(own) if own.name.is_empty() && !own.is_child() => Err("its last type has no name"),
            Some(own) => Ok(Self { path, ancestors: levels, own }),
        }
    }

    /// The id in one spelling: Azure ignores case.
    pub(crate) fn key(&self) -> String {
        self.own.key()
    }

    pub(crate) fn name(&self) -> &'t str {
        self.own.name
    }

    pub(crate) fn own(&self) -> &Level<'t> {
        &self.own
    }

    pub(crate) fn ancestors(&self) -> &[Level<'t>] {
        &self.ancestors
    }

    /// Its ancestors, then itself.
    pub(crate) fn lineage(&self) -> impl DoubleEndedIterator<Item = &Level<'t>> {
        self.ancestors.iter().chain([&self.own])
    }

    /// The id of the subscription that it lies in.
    pub(crate) fn subscription(&self) -> Option<&'t str> {
        self.ancestors.first().filter(|it| is(it.collection, "subscriptions")).map(|it| it.path)
    }

    /// The management group that it is, or lies in.
    pub(crate) fn management_group(&self) -> Option<&Level<'t>> {
        self.lineage().next().filter(|it| is(it.collection, "managementGroups"))
    }

    /// The top-level resource that it is, or is a child of.
    pub(crate) fn root(&self) -> &Level<'t> {
        self.lineage().rfind(|level| level.namespace.is_some()).unwrap_or(&self.own)
    }

    /// Such as `Microsoft.Network/virtualNetworks/subnets`.
    pub(crate) fn resource_type(&self) -> String {
        let mut parts = Vec::new();
        for level in self.lineage() {
            if let Some(namespace) = level.namespace {
                parts = vec![namespace];
            }
            parts.push(level.collection);
        }
        parts.join("/")
    }

    pub(crate) fn is_any_of(&self, resource_types: &[&str]) -> bool {
        let own = self.resource_type();
        resource_types.iter().any(|resource_type| is(&own, resource_type))
    }
}

impl Level<'_> {
    pub(crate) fn key(&self) -> String {
        percent_decode_str(self.path).decode_utf8_lossy().to_lowercase()
    }

    /// Its name without escapes.
    pub(crate) fn plain_name(&self) -> String {
        percent_decode_str(self.name).decode_utf8_lossy().into_owned()
    }

    pub(crate) fn is_child(&self) -> bool {
        self.namespace.is_none()
    }
}

/// An id with its query.
#[derive(Debug)]
pub(crate) struct ResourceUri<'t> {
    pub(crate) id: ResourceId<'t>,
    pub(crate) api_version: &'t str,
    query: &'t str,
}

impl<'t> ResourceUri<'t> {
    pub(crate) fn parse(uri: &'t str) -> Result<Self> {
        let (path, query) = uri.split_once('?').unwrap_or((uri, ""));
        let id = ResourceId::parse(path).map_err(|cause| {
            Error::new(format!(
                "the uri is not an Azure resource id: {cause}; write it like \
                 /subscriptions/ID/resourceGroups/GROUP/providers/NAMESPACE/TYPE/NAME"
            ))
        })?;
        let api_version = parameter(query, "api-version").ok_or_else(|| {
            Error::new(
                "the uri has no api-version, which decides the shape of the resource; \
                 add ?api-version=YYYY-MM-DD",
            )
        })?;
        Ok(Self { id, api_version, query })
    }

    pub(crate) fn url(&self) -> String {
        encode(&format!("{}?{}", self.id.path, self.query))
    }

    /// The URL with one more parameter, unless the user gave that one.
    pub(crate) fn url_with(&self, name: &str, value: &str) -> String {
        match parameter(self.query, name) {
            Some(_) => self.url(),
            None => format!("{}&{name}={value}", self.url()),
        }
    }

    /// The URL of something beneath the resource, in the same API version.
    pub(crate) fn url_below(&self, path: &str) -> String {
        encode(&format!("{}/{path}?api-version={}", self.id.path, self.api_version))
    }
}

/// Whether two names are the same to Azure.
pub(crate) fn is(one: &str, other: &str) -> bool {
    one.eq_ignore_ascii_case(other)
}

pub(crate) fn parameter<'q>(query: &'q str, name: &str) -> Option<&'q str> {
    let mut pairs = query.split('&').filter_map(|pair| pair.split_once('='));
    pairs.find(|(found, value)| is(found, name) && !value.is_empty()).map(|(_, value)| value)
}

pub(crate) fn encode(uri: &str) -> String {
    utf8_percent_encode(uri, NOT_IN_URL).to_string()
}
