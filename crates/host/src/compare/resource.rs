//! One resource as two sides have it.
//!
//! Each side is described as an import would, and that is compared with the other's whole body.
//! So a default that only one side spells out is no difference.

use std::collections::HashSet;

use serde_json::{Value, json};
use trueup_doc::{Doc, Node};
use trueup_engine::{Finding, HIDDEN, Verdict, inspect};
use trueup_sdk::{Live, Origin, Purpose};

use super::renaming::Renaming;
use super::side::{Content, Item};
use crate::Options;
use crate::connect::Reading;
use crate::export::configuration::ConfigurationFile;
use crate::manifest::{Resource, Spec, locate};
use crate::plan::describe::{self, Omission};
use crate::plan::{Change, Intent, NotCompared, Step, Subject, Warning, brief, watch};
use crate::secrets::Secrets;
use crate::vendor::Vendor;

pub(super) struct Comparer<'c> {
    pub vendor: &'c Vendor,
    pub options: &'c Options,
    pub secrets: &'c Secrets,
    pub renaming: &'c Renaming,
    /// Whether what belongs to one unit is set apart.
    pub are_two_units: bool,
}

struct Version {
    /// With what is set on it as its `config`.
    resource: Resource,
    /// All of it. A manifest has no more than its `config`.
    body: Option<Doc>,
    live: Live,
    unit_fields: Vec<String>,
    secret_paths: Vec<String>,
}

impl Comparer<'_> {
    /// `None` if it turns out not to be there at all.
    pub(super) fn compare(&self, (left, right): (Option<&Item>, Option<&Item>)) -> Option<Step> {
        if left
            .iter()
            .chain(&right)
            .any(|it| matches!(&it.content, Content::Configured(it) if it.is_implied))
        {
            return None;
        }
        let mut step = Step::default();
        if let Some((Content::Configured(one), Content::Configured(other))) =
            left.zip(right).map(|(it, other)| (&it.content, &other.content))
            && self.renaming.is_empty()
            && (&one.source, &one.body, &one.context)
                == (&other.source, &other.body, &other.context)
        {
            return Some(step);
        }
        let is_settings = left.or(right).is_some_and(|it| it.origin != Origin::User);
        let outcome = self.version(left, true).and_then(|left| {
            let right = self.version(right, false)?;
            self.fill(&mut step, left, right, is_settings)
        });
        match outcome {
            Ok(is_there) => is_there.then_some(step),
            Err(error) => Some(Step { intent: Intent::Unknown(error), ..Step::default() }),
        }
    }

    fn subject<'s>(&'s self, resource: &'s Resource) -> Subject<'s> {
        let Self { vendor, options, secrets, .. } = *self;
        Subject { vendor, resource, options, secrets, sent: None }
    }

    fn version(&self, item: Option<&Item>, is_left: bool) -> Result<Option<Version>, String> {
        let Some(item) = item else { return Ok(None) };
        let is_renamed = is_left && !self.renaming.is_empty();
        let renamed = |node: Node<'_>| {
            let mut value = node.to_value();
            if is_renamed {
                self.renaming.value(&mut value);
            }
            Doc::from(&value)
        };
        let uri = if is_renamed { self.renaming.text(&item.uri) } else { item.uri.clone() };
        let mut resource = locate(Spec::present(&uri), self.vendor, self.secrets)?;
        let (mut body, mut live) = match &item.content {
            Content::Wanted(wanted) => {
                resource.spec.rules = wanted.rules.clone();
                resource.spec.out_of_service.clone_from(&wanted.out_of_service);
                let config = wanted.config.as_ref().map(|it| renamed(it.node()));
                resource.spec.config = Some(config.unwrap_or_else(|| Doc::from(&json!({}))).into());
                let (unit_fields, secret_paths) = Default::default();
                return Ok(Some(Version {
                    resource,
                    body: None,
                    live: Live::default(),
                    unit_fields,
                    secret_paths,
                }));
            }
            Content::Configured(configured) => ConfigurationFile::reading(configured, self.vendor)?,
            Content::Live(reading) => match &**reading {
                Ok(Reading { have: Some(have), live }) => (have.clone(), live.clone()),
                Ok(_) => return Ok(None),
                Err(error) => return Err(error.clone()),
            },
            Content::Listed(_) => return Err("it was not read".into()),
        };
        if is_renamed {
            body = renamed(body.root());
            let context = live.context.as_deref().and_then(|it| Doc::from_json("", it).ok());
            live.context = context.map(|it| renamed(it.root()).root().to_value().to_string());
        }
        let described =
            describe::for_purpose(self.subject(&resource), &body, &live, Purpose::Import)?;
        let config = if described.config.is_null() { json!({}) } else { described.config };
        resource.spec.config = Some(Doc::from(&config).into());
        let secret_paths = described.omitted.into_iter().filter_map(|omission| match omission {
            Omission::Secret(path) | Omission::Credential(path) => Some(path),
            Omission::Other(_) | Omission::Addition(_) => None,
        });
        let (unit_fields, secret_paths) = (described.unit_fields, secret_paths.collect());
        Ok(Some(Version { resource, body: Some(body), live, unit_fields, secret_paths }))
    }

    /// Returns whether either side has it.
    fn fill(
        &self,
        step: &mut Step,
        left: Option<Version>,
        right: Option<Version>,
        is_settings: bool,
    ) -> Result<bool, String> {
        let (intent, mut changes) = match (&left, &right) {
            (Some(left), Some(right)) => (Intent::Update, self.between(left, right)?),
            // Settings always exist, so a side that lacks them has them at their defaults.
            (Some(one), None) | (None, Some(one))
                if is_settings && one.config().descendants() == 0 =>
            {
                return Ok(false);
            }
            (None, Some(right)) => (Intent::Create, self.changes(right, None)?),
            (Some(_), None) => (Intent::Delete, Vec::new()),
            (None, None) => return Ok(false),
        };
        let versions = || left.iter().chain(&right);
        let findings = &mut step.findings;
        for path in versions().flat_map(|it| &it.secret_paths) {
            let is_known = findings.not_compared.iter().any(|it| it.path == *path)
                || changes.iter().any(|it| it.path == *path);
            let differs = left
                .as_ref()
                .zip(right.as_ref())
                .and_then(|(left, right)| secret_differs(left, right, path));
            match differs {
                _ if is_known => {}
                Some(false) => {}
                Some(true) => {
                    let (have, want) = (Some(HIDDEN.into()), Some(HIDDEN.into()));
                    changes.push(Change { path: path.clone(), have, want, is_reorder: false });
                }
                None => findings.not_compared.push(NotCompared {
                    path: path.clone(),
                    reason: "secret".into(),
                    why: None,
                }),
            }
        }

        let is_own = |name: &str| {
            self.are_two_units && versions().any(|it| it.unit_fields.iter().any(|own| own == name))
        };
        if intent != Intent::Update && is_own("*") {
            let side = if intent == Intent::Create { "right" } else { "left" };
            let message = format!("only the {side} side has this, but each unit has its own");
            findings.warnings.push(Warning::of_resource(Warning::OWN_TO_UNIT, message));
            return Ok(true);
        }
        let is_set_apart = |change: &mut Change| {
            is_own("*") || inspect::all_names(&change.path).iter().any(|it| is_own(it))
        };
        for Change { path, mut have, mut want, .. } in changes.extract_if(.., is_set_apart) {
            self.secrets.hide_in_pair(&mut have, &mut want);
            let message = format!(
                "each unit has its own: {} and {}",
                brief(have.as_ref()),
                brief(want.as_ref())
            );
            findings.warnings.push(Warning { code: Warning::OWN_TO_UNIT.into(), path, message });
        }
        if intent != Intent::Update || !changes.is_empty() {
            step.intent = intent;
        }
        findings.changes = changes;
        Ok(true)
    }

    fn between(&self, left: &Version, right: &Version) -> Result<Vec<Change>, String> {
        let mut changes = self.one_way(right, left)?;
        let known: HashSet<_> = changes.iter().map(|it| it.path.clone()).collect();
        let mut back = self.one_way(left, right)?;
        back.retain(|it| !known.contains(&it.path));
        changes.extend(back.into_iter().map(|it| Change { have: it.want, want: it.have, ..it }));
        Ok(changes)
    }

    /// What `wanted` sets, and `other` has otherwise.
    fn one_way(&self, wanted: &Version, other: &Version) -> Result<Vec<Change>, String> {
        match (&wanted.body, &other.body) {
            (Some(body), None) => {
                // The other way has compared all that the manifest mentions.
                let set = describe::for_purpose(
                    self.subject(&wanted.resource),
                    body,
                    &wanted.live,
                    Purpose::Watch,
                )?;
                let mut strays =
                    watch::strays(self.subject(&other.resource), set.config, &wanted.live)?;
                // An import only names what was out of service.
                let is_held = |it: &Finding| {
                    inspect::all_names(&it.path)
                        .last()
                        .is_some_and(|name| set.service_fields.contains(name))
                };
                strays.retain(|it| {
                    !(is_held(it) && watch::was_out_of_service(&other.resource, &it.path))
                });
                Ok(strays
                    .into_iter()
                    .map(|it| Change {
                        path: it.path,
                        have: None,
                        want: it.have,
                        is_reorder: false,
                    })
                    .collect())
            }
            _ => self.changes(wanted, Some(other)),
        }
    }

    fn changes(&self, wanted: &Version, other: Option<&Version>) -> Result<Vec<Change>, String> {
        let subject = self.subject(&wanted.resource);
        let location =
            subject.location(&other.filter(|it| it.body.is_some()).unwrap_or(wanted).live);
        let have = other.map(|it| it.body.as_ref().map_or(it.config(), Doc::root));
        let diff =
            self.vendor.engine.diff(&subject.engine_resource(&location), have, Default::default());
        let diff = diff.map_err(|problem| problem.to_string())?;
        for secret in &diff.secrets {
            self.secrets.trace(secret);
        }
        let differences = diff
            .findings
            .into_iter()
            .filter(|it| matches!(it.verdict, Verdict::Changed | Verdict::NotUpdatable));
        let change = |it: Finding| Change {
            is_reorder: it.is_reorder(),
            path: it.path,
            have: it.have,
            want: it.want,
        };
        Ok(differences.map(change).collect())
    }
}

/// `None` if it cannot be told, as of two ciphertexts, which are salted and start with `$`.
fn secret_differs(left: &Version, right: &Version, path: &str) -> Option<bool> {
    let names = inspect::all_names(path);
    let [left, right] = [left.body.as_ref()?, right.body.as_ref().filter(|_| !path.contains('['))?]
        .map(|body| {
            let found = names.iter().try_fold(body.root(), |node, name| node.get(name));
            found.filter(|it| !["", "none", "null"].contains(&it.text())).map(Node::text)
        });
    match (left, right) {
        (Some(left), Some(right)) if left == right => Some(false).filter(|_| !left.contains("**")),
        (Some(left), Some(right)) => {
            (!left.starts_with('$') && !right.starts_with('$')).then_some(true)
        }
        (None, None) => None,
        _ => Some(true),
    }
}

impl Version {
    fn config(&self) -> Node<'_> {
        static NOTHING: std::sync::LazyLock<Doc> =
            std::sync::LazyLock::new(|| Doc::from(&Value::Null));
        self.resource.config.as_ref().map_or(NOTHING.root(), |config| config.node())
    }
}
