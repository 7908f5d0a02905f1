//! A resource as its plugin sees it.

use std::ops::Deref;
use std::sync::Arc;

use serde_json::{Map, Value};
use trueup_doc::form::{Form, Fragment};
use trueup_doc::{Doc, Node, Problem};
use trueup_engine::{HIDDEN, inspect};
use trueup_sdk::{Address, Declared, Location, SettingType};

use super::fields::{self, Checked, Doubt};
use super::located::Located;
use super::{Later, Spec};
use crate::expand::slips;
use crate::secrets::Secrets;
use crate::uri;
use crate::vendor::Vendor;

/// A [`Spec`], with what its plugin adds to its `config` and its rules.
#[derive(Clone)]
pub(crate) struct Resource {
    pub spec: Spec,
    pub location: Arc<Located>,
    /// Whether the variable of one of its secrets is not set, so that it cannot be written.
    pub lacks_secrets: bool,
    /// Whether a secret of it is the word that hides one, as in what `render` prints.
    pub has_hidden_secret: bool,
    /// Whether its target has completed its `uri`.
    pub(super) is_uri_short: bool,
    /// The fields and words in its `config` that its plugin does not know.
    pub doubts: Arc<[Doubt]>,
    /// With `manage: all`: the resources that manage parts of it.
    pub neighbours: Box<[Declared]>,
    /// If it uses live values, which are then `PENDING` in its `config`.
    pub later: Option<Arc<Later>>,
    /// The paths of the values that its template could not evaluate, each with why.
    pub not_evaluated: Box<[(String, String)]>,
    /// If it replaces a live resource: what that one has, of which it keeps whatever it does not mention.
    pub inherited: Option<Arc<Value>>,
}

impl Deref for Resource {
    type Target = Spec;

    fn deref(&self) -> &Spec {
        &self.spec
    }
}

/// A resource with nothing but its location, as the engine takes it.
pub(crate) fn located(location: &Location) -> trueup_engine::Resource<'_> {
    let mut resource = trueup_engine::Resource::default();
    resource.uri = &location.uri;
    resource.method = &location.method;
    resource.model_path = &location.model_path;
    resource.is_container = location.is_container;
    resource.context = &location.context;
    resource
}

impl Resource {
    /// Without a vendor, which is a mistake reported elsewhere, it checks what it can.
    pub(super) fn locate(
        mut spec: Spec,
        vendor: Option<&Vendor>,
        settings: &Map<String, Value>,
        secrets: &Secrets,
        checked: &mut Checked,
        form: &mut Form,
    ) -> Option<Self> {
        let mut address = Address::default();
        address.uri = form.take(uri::clean(&spec.uri).map_err(|it| spec.problem_at("uri", it)))?;
        address.method.clone_from(&spec.method);
        address.is_absent = spec.is_absent;
        address.options.clone_from(&spec.options);
        address.settings.clone_from(settings);
        let vendor = vendor?;
        let location = checked.locator.locate(vendor, &address);
        let location = location.map_err(|it| spec.problem_at("uri", Problem::new(it.message)));
        let (location, added) = form.take(location)?;

        for secret in &location.common.secrets {
            secrets.add(secret);
        }
        secrets.note_names_in(&spec.uri);
        let mut doubts = Arc::default();
        if let Some(name) = &location.common.generated_rules {
            spec.rules.extend(&form.take(vendor.generated_rules(name))?);
            let has_fields = !spec.is_absent && (spec.config.is_some() || !spec.remove.is_empty());
            if has_fields && let Some(outline) = form.take(vendor.outline(name))? {
                doubts = fields::check(&mut spec, &outline, checked, form);
            }
        }
        spec.config = if spec.is_absent { None } else { with_fields(spec.config, added) };

        let mut resource = Self {
            spec,
            is_uri_short: !settings.is_empty() && location.uri != address.uri,
            location,
            lacks_secrets: false,
            has_hidden_secret: false,
            doubts,
            neighbours: Box::default(),
            later: None,
            not_evaluated: Box::default(),
            inherited: None,
        };
        resource.check_paths(vendor, form);
        resource.check_secrets(vendor, form);
        Some(resource)
    }

    /// Its `uri`, in a form that means the same on any target.
    pub(crate) fn whole_uri(&self) -> &str {
        if self.is_uri_short { &self.location.uri } else { &self.uri }
    }

    /// What a user may call it: its id, its URI with and without the query, and its own name.
    pub(super) fn names(&self) -> Vec<String> {
        let path = self.uri.split('?').next().unwrap_or_default().replace("%3A", ":");
        let own = path.rsplit(['/', '~', '=']).next().unwrap_or_default().to_owned();
        let id = self.id.as_ref().map(|id| id.node().text().to_owned());
        [self.uri.clone(), path, own].into_iter().chain(id).collect()
    }

    fn compared(&self) -> trueup_engine::Resource<'_> {
        let mut compared = self.location.for_engine();
        compared.config = self.config.as_ref().map(Fragment::node);
        compared.rules = self.rules.clone();
        compared
    }

    fn check_paths(&self, vendor: &Vendor, form: &mut Form) {
        for problem in vendor.engine.paths_astray(&self.compared()) {
            // An entry of `remove` does not know its own place.
            let has_place = !problem.file.is_empty();
            form.report(if has_place { problem } else { self.problem_at("remove", problem) });
        }
    }

    fn check_secrets(&mut self, vendor: &Vendor, form: &mut Form) {
        let written = self.source.node();
        if slips::may_have_any(written) {
            // A resource whose rules fail is reported when it is compared.
            let secrets = inspect::wanted_secrets(&vendor.engine, &self.compared());
            let own_placeholder = self.location.common.own_placeholder.as_deref();
            let mut secrets = secrets.unwrap_or_default();
            for option in &vendor.description().options {
                let value = written.get("options").and_then(|options| options.get(&option.name));
                let secret = value.filter(|_| option.value_type == SettingType::Secret);
                secrets.extend(secret.map(|it| it.text().to_owned()));
            }
            slips::check(written, &secrets, own_placeholder, form);
            self.lacks_secrets = slips::lacks_a_variable(written);
            let mut texts = self.spec.config.iter().flat_map(|config| config.node().texts());
            self.has_hidden_secret = secrets.iter().any(|secret| secret == HIDDEN)
                || texts.any(|it| !it.is_substituted() && slips::shows_a_hidden_secret(it.text()));
        }
    }

    /// The paths that `config` and `remove` mention, as [`trueup_sdk::Read::mentions`] has them.
    pub(crate) fn mentions(&self) -> Vec<String> {
        const DEPTH: usize = 3;
        fn add(object: Node<'_>, path: &str, depth: usize, paths: &mut Vec<String>) {
            if depth == 0 {
                return;
            }
            for (name, value) in object.members() {
                let path = [path, "/", name].concat();
                add(value, &path, depth - 1, paths);
                paths.push(path);
            }
        }
        let mut paths = Vec::new();
        if let Some(config) = &self.config {
            add(config.node(), "", DEPTH, &mut paths);
        }
        // What is to be removed has to be read too, or it would seem to be gone already.
        for (names, _) in self.removals() {
            paths.extend(
                (1..=names.len().min(DEPTH)).map(|depth| format!("/{}", names[..depth].join("/"))),
            );
        }
        paths
    }

    /// The names that each path of `remove` starts with, and whether it goes on into a list.
    pub(super) fn removals(&self) -> impl Iterator<Item = (Vec<String>, bool)> {
        let paths = if self.is_absent { &[] } else { &self.remove[..] };
        paths.iter().map(|path| inspect::leading_names(path))
    }
}

fn with_fields(config: Option<Fragment>, added: Map<String, Value>) -> Option<Fragment> {
    if added.is_empty() {
        return config;
    }
    let written = config.iter().flat_map(|config| config.node().members());
    let members: Map<_, _> =
        written.map(|(name, value)| (name.to_owned(), value.to_value())).chain(added).collect();
    Some(Doc::from(&Value::Object(members)).into())
}
