//! A few resources from creation to deletion, with the service failing at each step.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use serde_json::{Value, json};
use trueup_engine::Doc;
use trueup_host::{Action, Host, Manifest, Options, Outcome, Report};
use trueup_sdk::{Plugin, SettingType};

use crate::breakage::Breakage;

/// Creates, updates and deletes resources on a target, which must be a stand-in.
///
/// `target` is as in a manifest. `created` is a YAML or JSON list of resources that do not
/// exist yet, and `updated` lists the same ones with a change in each. The checks are that:
///
/// - planning writes nothing;
/// - each write reads back as wanted, and the next plan is clean;
/// - a read that fails, in any of ten ways and from any request on, is an error, and is never
///   taken for an absent or a changed resource;
/// - a write that the service refuses is reported as an error;
/// - no report holds a secret setting, even when an error echoes the request.
pub fn run_lifecycle<P: Plugin>(target: &Value, created: &str, updated: &str) {
    let subject = Subject::new::<P>(target);
    let (created, mut updated) = (resources(created), resources(updated));
    let (creating, updating) = (subject.manifest(&created), subject.manifest(&updated));
    for resource in updated.iter_mut() {
        resource["state"] = "absent".into();
    }
    let deleting = subject.manifest(&updated);

    subject.converge(&creating, Action::Create);
    subject.survive_failed_reads(&creating, Action::None);
    subject.survive_failed_reads(&deleting, Action::Delete);
    subject.converge(&updating, Action::Update);
    subject.converge(&deleting, Action::Delete);
}

struct Subject {
    host: Host,
    target: Value,
    secrets: Vec<String>,
}

impl Subject {
    fn new<P: Plugin>(target: &Value) -> Self {
        let settings = P::default().describe().settings;
        let secrets = (settings.iter().filter(|it| it.value_type == SettingType::Secret))
            .filter_map(|it| Some(target[&it.name].as_str()?.to_owned()))
            .collect();
        Self { host: crate::host::<P>(), target: target.clone(), secrets }
    }

    fn manifest(&self, resources: &[Value]) -> Manifest {
        let mut target = self.target.clone();
        // The failures last, so trying again would only take time.
        target["retry_for"] = 0.into();
        let manifest = json!({"targets": {"stand-in": target}, "resources": resources});
        self.host.manifest_from(&manifest, &[]).unwrap_or_else(|error| panic!("{error}"))
    }

    fn converge(&self, manifest: &Manifest, action: Action) {
        self.expect_plan(manifest, action, &format!("the plan should be {action:?} throughout"));
        self.expect_plan(manifest, action, "a second plan differs, so planning wrote something");
        self.survive_refused_writes(manifest);

        let applied = manifest.plan(Options::default()).apply();
        let has_stuck = applied.resources.iter().all(|it| it.outcome == Some(Outcome::Applied));
        self.check(has_stuck && !applied.has_errors(), "a write failed or did not stick", &applied);
        self.expect_plan(manifest, Action::None, "the plan after an apply is not clean");
    }

    fn expect_plan(&self, manifest: &Manifest, action: Action, otherwise: &str) {
        let plan = manifest.plan(Options::default());
        let report = plan.report();
        self.check(report.resources.iter().all(|it| it.action == action), otherwise, report);
    }

    /// `truth` is the action that a plan shows when nothing fails.
    fn survive_failed_reads(&self, manifest: &Manifest, truth: Action) {
        for first in 0..requests_of_a_plan(manifest) {
            for breakage in Breakage::OF_READS {
                // Logging out goes through, or a service that limits its sessions would run out.
                let plan = manifest.plan(
                    breakage.when(move |number, it| number >= first && it.method != "DELETE"),
                );
                let is_right = |action| action == Action::Error || first > 0 && action == truth;
                self.check(
                    plan.report().resources.iter().all(|it| is_right(it.action)),
                    &format!("a failed read is no error ({breakage:?} from request {first} on)"),
                    plan.report(),
                );
            }
        }
    }

    fn survive_refused_writes(&self, manifest: &Manifest) {
        for breakage in [Breakage::Status(400), Breakage::Status(500), Breakage::Unreachable] {
            let is_applying = Arc::new(AtomicBool::new(false));
            let seen = Arc::clone(&is_applying);
            // A login is no write, so the plan is made first.
            let plan = manifest.plan(
                breakage.when(move |_, it| seen.load(Ordering::Relaxed) && it.method != "GET"),
            );
            is_applying.store(true, Ordering::Relaxed);
            let applied = plan.apply();
            self.check(
                applied.resources.iter().all(|it| it.action == Action::Error),
                &format!("a refused write is no error ({breakage:?})"),
                &applied,
            );
        }
    }

    fn check(&self, holds: bool, otherwise: &str, report: &Report) {
        let report = format!("{:#}", json!(report));
        let has_secret = self.secrets.iter().any(|secret| report.contains(secret));
        assert!(!has_secret, "a report holds the value of a secret setting");
        assert!(holds, "{otherwise}: {report}");
    }
}

fn requests_of_a_plan(manifest: &Manifest) -> usize {
    let count = Arc::new(AtomicUsize::new(0));
    let counted = Arc::clone(&count);
    let _plan = manifest.plan(Breakage::NoReply.when(move |_, _| {
        counted.fetch_add(1, Ordering::Relaxed);
        false
    }));
    count.load(Ordering::Relaxed)
}

fn resources(text: &str) -> Vec<Value> {
    let docs = Doc::parse("resources", text).unwrap_or_else(|problem| panic!("{problem}"));
    let resources: Vec<_> =
        docs.iter().flat_map(|doc| doc.root().elements()).map(|it| it.to_value()).collect();
    assert!(!resources.is_empty(), "give a list of at least one resource");
    resources
}
