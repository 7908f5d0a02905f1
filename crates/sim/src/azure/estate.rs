//! Every resource of the tenant, and how a read shows one.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::error::{Outcome, Refusal};
use super::id::Id;
use super::{ZERO_GUID, guid, kinds, tree};

#[derive(Default)]
pub(super) struct Estate {
    /// By lower-case id. A child that is shown inside its parent has its own entry too.
    resources: BTreeMap<String, Resource>,
    revision: u64,
    /// Whether the request at hand is a person's, and not a program's.
    pub is_edited_by_hand: bool,
}

pub(super) struct Resource {
    pub id: Id,
    /// What was configured, secrets included.
    pub body: Value,
    pub state: &'static str,
    /// Who made it and who last changed it, and when.
    system_data: Value,
    revision: u64,
}

/// All that one write does.
#[derive(Default)]
pub(super) struct Change {
    pub written: Vec<(Id, Value)>,
    /// Each goes with everything inside it.
    pub removed: Vec<Id>,
}

/// A top-level resource's body, and the bodies of the children that it shows inline.
pub(super) struct Family<'a> {
    pub parent: &'a Value,
    pub children: Vec<&'a Value>,
}

impl Estate {
    pub(super) fn get(&self, id: &Id) -> Option<&Resource> {
        self.resources.get(&id.key())
    }

    pub(super) fn find(&self, id: &Id) -> Outcome<&Resource> {
        self.get(id).ok_or_else(|| Refusal::not_found(id))
    }

    pub(super) fn inside(&self, id: &Id) -> impl Iterator<Item = &Resource> + use<'_> {
        self.with_prefix(format!("{}/", id.key()))
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = String> {
        self.resources.values().map(|resource| resource.id.kind())
    }

    pub(super) fn children(
        &self,
        id: &Id,
        collection: &str,
    ) -> impl Iterator<Item = &Resource> + use<'_> {
        let depth = id.lineage().count() + 1;
        let below = self.with_prefix(id.child(collection, "").key());
        below.filter(move |resource| resource.id.lineage().count() == depth)
    }

    fn with_prefix(&self, prefix: String) -> impl Iterator<Item = &Resource> {
        let from = self.resources.range(prefix.clone()..);
        from.take_while(move |(key, _)| key.starts_with(&prefix)).map(|(_, resource)| resource)
    }

    /// The id as ARM spells it: names keep the case that they were created with.
    pub(super) fn spelled(&self, id: &Id) -> Id {
        if let Some(resource) = self.get(id) {
            return resource.id.clone();
        }
        let parent = id.parent.as_ref().map(|parent| Box::new(self.spelled(parent)));
        let mut id = Id { parent, ..id.clone() };
        let kind = kinds::of(&id).name;
        if let Some((prefix, collection)) = kind.rsplit_once('/') {
            id.collection = collection.into();
            id.namespace = id.namespace.map(|_| prefix.into());
        }
        id
    }

    pub(super) fn check_parents(&self, id: &Id) -> Outcome {
        // A child named `default`, such as a storage account's blob service, always exists.
        let implicit = |id: &Id| id.parent.is_none() || (id.is_child() && id.name == "default");
        match id.lineage().skip(1).filter(|id| !implicit(id) && self.get(id).is_none()).last() {
            None => Ok(()),
            Some(group) if group.is_group() || group.is_management_group() => {
                Err(Refusal::not_found(group))
            }
            Some(parent) => {
                Err(Refusal { code: "ParentResourceNotFound", ..Refusal::not_found(parent) })
            }
        }
    }

    /// The network resources that refer to `id`.
    pub(super) fn users(&self, id: &Id) -> impl Iterator<Item = &Resource> + use<'_> {
        let target = id.text();
        let network = self.resources.iter().filter(|(key, _)| key.contains("/microsoft.network/"));
        network.map(|(_, user)| user).filter(move |user| tree::refers_to(&user.body, &target))
    }

    /// Refuses to remove what something that stays still refers to.
    pub(super) fn check_unused(&self, removed: &[Id]) -> Outcome {
        let doomed = removed.iter().flat_map(|id| self.get(id).into_iter().chain(self.inside(id)));
        for Resource { id, .. } in doomed {
            let Some(code) = kinds::of(id).in_use else { continue };
            let stays = |user: &&Resource| !removed.iter().any(|gone| user.id.is_within(gone));
            if let Some(user) = self.users(id).find(stays) {
                let message = format!("{} is in use by {}.", id.text(), user.id.text());
                return Err(Refusal::new(400, code, message));
            }
        }
        Ok(())
    }

    pub(super) fn family_after<'a>(&'a self, root: &Id, change: &'a Change) -> Family<'a> {
        let inline = kinds::of(root).inline.into_iter().flat_map(|name| self.children(root, name));
        let held = self.get(root).into_iter().chain(inline).map(|held| (&held.id, &held.body));
        let written = change.written.iter().map(|(id, body)| (id, body));
        let written = written.filter(|(id, _)| !id.is_child() || kinds::is_inline(id));
        let mut bodies: BTreeMap<_, _> =
            held.chain(written).map(|(id, body)| (id.key(), body)).collect();
        for id in &change.removed {
            bodies.remove(&id.key());
        }
        let parent = bodies.remove(&root.key()).unwrap_or(&Value::Null);
        Family { parent, children: bodies.into_values().collect() }
    }

    pub(super) fn commit(&mut self, change: Change) {
        for id in change.removed {
            let inside: Vec<_> = self.inside(&id).map(|resource| resource.id.key()).collect();
            for key in inside.into_iter().chain([id.key()]) {
                self.resources.remove(&key);
            }
            self.touch(&id);
        }
        for (id, body) in change.written {
            let system_data = self.system_data_after_write(&id);
            let resource =
                Resource { id: id.clone(), body, state: "Succeeded", system_data, revision: 0 };
            self.resources.insert(id.key(), resource);
            self.touch(&id);
        }
    }

    fn system_data_after_write(&self, id: &Id) -> Value {
        let (who, sort) = match self.is_edited_by_hand {
            true => ("admin@example.com", "User"),
            false => (ZERO_GUID, "Application"),
        };
        let now = format!("{:.7}", jiff::Timestamp::now());
        let mut data = match self.get(id) {
            Some(held) => held.system_data.clone(),
            None => json!({"createdBy": who, "createdByType": sort, "createdAt": now}),
        };
        data["lastModifiedBy"] = who.into();
        data["lastModifiedByType"] = sort.into();
        data["lastModifiedAt"] = now.into();
        data
    }

    pub(super) fn replace(&mut self, id: &Id, body: Value) {
        self.commit(Change { written: vec![(id.clone(), body)], removed: Vec::new() });
    }

    pub(super) fn set_state(&mut self, id: &Id, state: &'static str) {
        if let Some(resource) = self.resources.get_mut(&id.key()) {
            resource.state = state;
            self.touch(id);
        }
    }

    /// Gives the resource a new etag.
    pub(super) fn touch(&mut self, id: &Id) {
        self.revision += 1;
        if let Some(owner) = self.resources.get_mut(&etag_owner(id).key()) {
            owner.revision = self.revision;
        }
    }

    pub(super) fn etag(&self, id: &Id) -> Option<String> {
        let owner = self.get(id).and(self.get(etag_owner(id))).filter(|_| kinds::of(id).etag)?;
        Some(format!("W/\"{}\"", guid(&owner.revision.to_string())))
    }

    /// The body of a GET.
    pub(super) fn view(&self, resource: &Resource) -> Value {
        let (id, kind) = (&resource.id, kinds::of(&resource.id));
        let mut view = json!({"id": id.text(), "name": id.name, "type": id.kind()});
        if let Some(etag) = self.etag(id) {
            view["etag"] = etag.into();
        }
        for (name, value) in resource.body.as_object().into_iter().flatten() {
            view[name] = value.clone();
        }
        if kind.has_system_data {
            view["systemData"] = resource.system_data.clone();
        }
        if kind.reports_state || resource.state != "Succeeded" {
            tree::set(&mut view, "properties/provisioningState", resource.state);
        }
        if let Some(collection) = kind.inline {
            let children = self.children(id, collection).map(|child| self.view(child));
            tree::set(&mut view, &format!("properties/{collection}"), Value::from_iter(children));
        }
        for path in kind.hidden {
            tree::take(&mut view, path);
        }
        (kind.present)(&mut view, id, self);
        view
    }

    pub(super) fn configured(&self) -> Value {
        let entries = self.resources.iter();
        Value::Object(entries.map(|(key, held)| (key.clone(), held.body.clone())).collect())
    }
}

/// A parent and the children shown inside it share one etag.
fn etag_owner(id: &Id) -> &Id {
    if kinds::is_inline(id) { id.root() } else { id }
}
