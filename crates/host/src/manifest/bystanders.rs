//! What the targets that were not selected want on the origins of those that were.
//!
//! Selecting a hub must not let it delete what a spoke manages or keeps. Such a target needs no
//! credentials or variables, so it is read as far as it can be, and its mistakes are not reported.

use std::path::Path;
use std::sync::Arc;

use trueup_doc::Node;
use trueup_doc::form::{Form, Fragment};

use super::fleet::{Alone, Fleet, Member};
use super::later::Kinds;
use super::scope::Keep;
use super::{Entry, PerEntry, Resource, Scope, TargetId, links, spec};
use crate::expand;
use crate::expand::entries::{Draft, Renderer, Unfolder};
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
    (renderer, global): (&Renderer, &Arc<expand::Scope>),
    kinds: &Kinds,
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
        let alone = Alone { fleet, id, member: &member };
        let mut unfolder = Unfolder::new(renderer, &alone, Arc::clone(global));
        let mut mistakes = Form::default();
        for (entries, is_scope) in [(&resources, false), (&scopes, true)] {
            let mut add = |source: &Fragment, folder: &Path| match is_scope {
                true => bystander.add_keep(source.node(), id, &member),
                false => bystander.add_resource(source, folder, &member, kinds, secrets),
            };
            for (part, node) in entries {
                if part.is_computed(*node) {
                    let take =
                        &mut |draft: Draft<'_>, _: &mut Form| add(&draft.source, draft.folder);
                    unfolder.unfold(*node, &part.folder, take, &mut mistakes);
                } else if fleet.is_meant_for(*node, id) {
                    add(&fleet.instance_for_bystander(*node, part, &member), &part.folder);
                }
            }
        }
        bystander.is_incomplete |= mistakes.count() > 0;
        bystanders.push(bystander);
    }
    bystanders
}

impl Bystander {
    fn add_resource(
        &mut self,
        source: &Fragment,
        folder: &Path,
        member: &Member,
        kinds: &Kinds,
        secrets: &Secrets,
    ) {
        let (settings, form) = (member.uri_settings(), &mut Form::default());
        let mut reader = spec::Reader { kinds, folder, settings, secrets, form };
        match reader.read(source, member.vendor.as_deref()) {
            Some(resource) if resource.is_absent => {}
            Some(resource) if !has_placeholder(&resource.uri) => {
                self.resources.push(Arc::new(resource))
            }
            _ => self.is_incomplete = true,
        }
    }

    fn add_keep(&mut self, scope: Node<'_>, id: TargetId, member: &Member) {
        match Scope::read(scope, id, member.vendor.as_deref(), &mut Form::default()) {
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
            for id in wanted.location.parents().iter().chain([&wanted.location.id]) {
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
