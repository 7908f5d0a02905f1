//! What the targets that were not selected want on the origins of those that were.
//!
//! Selecting a hub must not let it delete what a spoke manages or keeps. Such a target needs no
//! credentials or variables, so it is read as far as it can be, and its mistakes are not reported.

use std::collections::HashMap;
use std::sync::Arc;

use trueup_doc::Node;
use trueup_doc::form::Form;
use trueup_engine::Kind;

use super::fleet::{Fleet, Member};
use super::scope::Keep;
use super::{Entry, PerEntry, Resource, Scope, TargetId, links, spec};
use crate::expand::parts::{Part, listed};
use crate::secrets::Secrets;

/// A target that was not selected, and that may be on the origin of one that was.
pub(crate) struct Bystander {
    pub name: String,
    /// The origins that it may be on: one, unless its `url` needs a variable that is not set.
    pub origins: Vec<TargetId>,
    pub is_origin_known: bool,
    /// Those that are to be present.
    pub resources: Vec<Arc<Resource>>,
    pub keep: Vec<Keep>,
    /// Whether one of its resources or scopes could not be read.
    pub is_incomplete: bool,
}

pub(super) fn read(
    parts: &[Part],
    fleet: &Fleet,
    kinds: &HashMap<String, Option<Kind>>,
    secrets: &Secrets,
) -> Vec<Bystander> {
    let mut bystanders = Vec::new();
    let resources = listed(parts, "resources", &mut Form::default());
    let scopes = listed(parts, "scopes", &mut Form::default());
    for id in fleet.members.ids() {
        let Some(member) = fleet.glance_at(id, secrets) else { continue };
        let mut bystander = Bystander {
            name: member.name.clone(),
            origins: fleet.origins_like(&member),
            is_origin_known: member.target.is_some(),
            resources: Vec::new(),
            keep: Vec::new(),
            is_incomplete: false,
        };
        if bystander.origins.is_empty() {
            continue;
        }
        let is_its_own = |(_, node): &&(&Part, Node<'_>)| fleet.is_meant_for(*node, id);
        for (part, node) in resources.iter().filter(is_its_own) {
            let source = fleet.instance_for_bystander(*node, part, &member);
            let form = &mut Form::default();
            let mut reader = spec::Reader { kinds, folder: &part.folder, secrets, form };
            match reader.read(&source, member.vendor.as_deref()) {
                Some(resource) if resource.is_absent => {}
                Some(resource) if !has_placeholder(&resource.uri) => {
                    bystander.resources.push(Arc::new(resource));
                }
                _ => bystander.is_incomplete = true,
            }
        }
        for (part, node) in scopes.iter().filter(is_its_own) {
            bystander.add_keep(*node, part, (id, &member), fleet);
        }
        bystanders.push(bystander);
    }
    bystanders
}

impl Bystander {
    fn add_keep(&mut self, scope: Node<'_>, part: &Part, on: (TargetId, &Member), fleet: &Fleet) {
        let (id, member) = on;
        let source = fleet.instance_for_bystander(scope, part, member);
        match Scope::read(source.node(), id, member.vendor.as_deref(), &mut Form::default()) {
            Some(scope) => {
                self.is_incomplete |= scope.keep.iter().any(|it| has_placeholder(&it.written));
                self.keep.extend(scope.keep);
            }
            None => self.is_incomplete = true,
        }
    }
}

/// A placeholder that could not be substituted stays as it was written.
fn has_placeholder(uri: &str) -> bool {
    uri.contains(crate::expand::placeholder::MARKER)
}

/// Refuses to delete what a bystander wants present, or what holds that.
pub(super) fn refuse_deletes(bystanders: &[Bystander], entries: &PerEntry<Entry>, form: &mut Form) {
    let by_id = links::by_id(entries);
    for bystander in bystanders {
        // On what may well be another device, only `protect` is reason enough to refuse.
        let counts = |it: &&Arc<Resource>| bystander.is_origin_known || it.is_protected;
        for wanted in bystander.resources.iter().filter(counts) {
            for id in wanted.location.parents.iter().chain([&wanted.location.id]) {
                let having = bystander.origins.iter().filter_map(|it| by_id.get(&(*it, id)));
                let resources = having.flatten().map(|entry| &entries[*entry].resource);
                for deleted in resources.filter(|it| it.is_absent) {
                    let message = format!(
                        "this would delete {}, which `{}` wants present at {}",
                        wanted.uri,
                        bystander.name,
                        wanted.source.node().problem("").place()
                    );
                    let problem = deleted.source.node().problem(message);
                    form.report(problem.help("give both the same `state`"));
                }
            }
        }
    }
}
