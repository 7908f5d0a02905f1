//! Resource ids, and what a request's path points at.

use std::iter::successors;

use super::SUBSCRIPTIONS;
use super::error::{Outcome, Refusal};
use crate::http::decode;

/// The deepest id that is accepted, in path segments.
const MOST_SEGMENTS: usize = 40;

#[derive(Clone)]
pub(super) struct Id {
    /// The scope or parent resource. Only a subscription and the tenant have none.
    pub parent: Option<Box<Id>>,
    /// Present when `providers/NAMESPACE` comes straight before the collection.
    pub namespace: Option<String>,
    pub collection: String,
    pub name: String,
}

pub(super) enum Route {
    Resource(Id),
    /// An id without its name: a list, or the action of a POST.
    Collection(Id),
    Subscriptions,
    /// A subscription, and a namespace.
    Provider(String, String),
    Registration(String, String),
    Operation {
        name: String,
        by_location: bool,
    },
}

impl Route {
    pub(super) fn parse(path: &str) -> Outcome<Self> {
        let segments: Vec<_> = path.split('/').filter(|s| !s.is_empty()).map(decode).collect();
        let is = |segment: &str, word: &str| segment.eq_ignore_ascii_case(word);
        if segments.len() > MOST_SEGMENTS || segments.iter().any(|s| s.contains('/')) {
            return Err(Refusal::new(400, "InvalidResourceId", "The path is not a resource id."));
        }
        let (mut id, mut rest) = match segments.as_slice() {
            [word, id, rest @ ..]
                if is(word, "subscriptions") && SUBSCRIPTIONS.contains(&&**id) =>
            {
                (Id::top("subscriptions", id), rest)
            }
            all @ [word, namespace, ..]
                if is(word, "providers") && is(namespace, "Microsoft.Management") =>
            {
                (Id::top("", ""), all)
            }
            [word, id, ..] if is(word, "subscriptions") => {
                let message = format!("There is no subscription '{id}'.");
                return Err(Refusal::new(404, "SubscriptionNotFound", message));
            }
            [word] if is(word, "subscriptions") => return Ok(Self::Subscriptions),
            _ => return Err(Refusal::new(404, "MissingSubscription", "Name a subscription.")),
        };
        match rest {
            [word, name] if word == "operations" || word == "operationresults" => {
                return Ok(Self::Operation {
                    name: name.clone(),
                    by_location: word != "operations",
                });
            }
            [word, namespace] if is(word, "providers") => {
                return Ok(Self::Provider(id.name, namespace.clone()));
            }
            [word, namespace, action] if is(word, "providers") && is(action, "register") => {
                return Ok(Self::Registration(id.name, namespace.clone()));
            }
            _ => {}
        }
        loop {
            let mut namespace = None;
            if let [word, name, after @ ..] = rest
                && is(word, "providers")
                && !after.is_empty()
            {
                namespace = Some(name.clone());
                rest = after;
            }
            match rest {
                [] => return Ok(Self::Resource(id)),
                [last] => return Ok(Self::Collection(Id { namespace, ..id.child(last, "") })),
                [collection, name, after @ ..] => {
                    id = Id { namespace, ..id.child(collection, name) };
                    rest = after;
                }
            }
        }
    }
}

impl Id {
    /// A subscription, or without a name the tenant.
    fn top(collection: &str, name: &str) -> Self {
        Self { parent: None, namespace: None, collection: collection.into(), name: name.into() }
    }

    /// Empty for what lies in none.
    pub(super) fn subscription(&self) -> &str {
        self.lineage().last().map_or("", |top| &top.name)
    }

    pub(super) fn is_management_group(&self) -> bool {
        self.is_a("Microsoft.Management/managementGroups")
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        match Route::parse(text) {
            Ok(Route::Resource(id)) => Some(id),
            _ => None,
        }
    }

    pub(super) fn child(&self, collection: &str, name: &str) -> Self {
        let parent = Some(Box::new(self.clone()));
        Self { parent, namespace: None, collection: collection.into(), name: name.into() }
    }

    pub(super) fn text(&self) -> String {
        if self.collection.is_empty() {
            return String::new();
        }
        let parent = self.parent.as_ref().map(|parent| parent.text()).unwrap_or_default();
        let provider = self.namespace.as_ref().map(|name| format!("/providers/{name}"));
        format!("{parent}{}/{}/{}", provider.unwrap_or_default(), self.collection, self.name)
    }

    pub(super) fn key(&self) -> String {
        self.text().to_lowercase()
    }

    /// The resource type, such as `Microsoft.Network/virtualNetworks/subnets`.
    pub(super) fn kind(&self) -> String {
        let prefix = match (&self.namespace, &self.parent) {
            (Some(namespace), _) => namespace.clone(),
            (None, Some(parent)) if self.is_child() => parent.kind(),
            _ => "Microsoft.Resources".into(),
        };
        format!("{prefix}/{}", self.collection)
    }

    pub(super) fn is_a(&self, kind: &str) -> bool {
        self.kind().eq_ignore_ascii_case(kind)
    }

    pub(super) fn is_group(&self) -> bool {
        self.is_a("Microsoft.Resources/resourceGroups")
    }

    pub(super) fn is_child(&self) -> bool {
        self.namespace.is_none() && self.lineage().any(|id| id.namespace.is_some())
    }

    /// This id, then each one above it.
    pub(super) fn lineage(&self) -> impl Iterator<Item = &Self> {
        successors(Some(self), |id| id.parent.as_deref())
    }

    /// The top-level resource that this one is, or is a child of.
    pub(super) fn root(&self) -> &Self {
        self.lineage().find(|id| !id.is_child()).unwrap_or(self)
    }

    pub(super) fn is_within(&self, other: &Self) -> bool {
        format!("{}/", self.key()).starts_with(&format!("{}/", other.key()))
    }
}
