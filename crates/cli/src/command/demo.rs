//! `demo`: the whole job on each vendor, over HTTPS, against simulators in this process.

use std::path::Path;

use serde_json::{Value, json};
use trueup_host::{Host, Manifest, Options, Report, Warning};
use trueup_sim::Simulator;

use super::Outcome;
use crate::args::Format;
use crate::exit::{Failure, Status};
use crate::{output, render};

struct Story {
    plugin: &'static str,
    title: &'static str,
    manifest: &'static str,
    /// What another administrator does, as a sentence and as the PATCH that does it.
    drift: &'static str,
    drift_uri: &'static str,
    drift_body: fn() -> Value,
}

const STORIES: [Story; 3] = [
    Story {
        plugin: "bigip",
        title: "F5 BIG-IP",
        manifest: include_str!("../../demo/bigip.yaml"),
        drift: "someone lowers a pool member's ratio",
        drift_uri: "/mgmt/tm/ltm/pool/~Common~web/members/~Common~192.0.2.10:80",
        drift_body: || json!({"ratio": 1}),
    },
    Story {
        plugin: "f5os",
        title: "F5OS",
        manifest: include_str!("../../demo/f5os.yaml"),
        drift: "someone adds a DNS search domain",
        drift_uri: "/api/data/openconfig-system:system/dns/config",
        drift_body: || json!({"openconfig-system:config": {"search": ["test.example.org"]}}),
    },
    Story {
        plugin: "azure",
        title: "Azure",
        manifest: include_str!("../../demo/azure.yaml"),
        drift: "someone lets the storage account take plain HTTP",
        drift_uri: "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shop\
            /providers/Microsoft.Storage/storageAccounts/shoplogs?api-version=2023-05-01",
        drift_body: || json!({"properties": {"supportsHttpsTrafficOnly": false}}),
    },
];

pub(super) fn run(host: &Host, format: Format) -> Outcome {
    let folder = tempfile::tempdir()
        .map_err(|error| Failure::new(format!("cannot make a temporary folder: {error}")))?;
    let mut vendors = Vec::new();
    for story in &STORIES {
        let mut teller = Teller { story, format, steps: Vec::new() };
        teller.tell(host, folder.path())?;
        vendors.push(json!({"plugin": story.plugin, "steps": teller.steps}));
    }
    match format {
        Format::Text => output::text(CLOSING)?,
        _ => output::json(&json!({"format": 1, "vendors": vendors}))?,
    }
    Ok(Status::InSync)
}

const CLOSING: &str = "All of this ran against simulators on 127.0.0.1. To try a manifest of your own, start one with\n\
    `trueup sim bigip` and use its first line of output as a target.\n";

struct Teller<'s> {
    story: &'s Story,
    format: Format,
    steps: Vec<Value>,
}

impl Teller<'_> {
    fn tell(&mut self, host: &Host, folder: &Path) -> Result<(), Failure> {
        let Story { plugin, drift, drift_uri, drift_body, .. } = self.story;
        let simulator = Simulator::start(plugin, &trueup_sim::Options::default())?;
        let manifest = self.manifest(host, &simulator, folder)?;
        let mut options = Options::default();
        options.state_folder = Some(folder.to_owned());
        let plan = || manifest.plan(options.clone());

        let first = plan();
        self.step("plan", "Plan: nothing exists yet", first.report(), render::plan, true)?;
        self.step("apply", "Apply, and read back", &first.apply(), render::applied, true)?;
        let title = "Plan again: what was stored is spelled otherwise, and means the same";
        self.step("replan", title, plan().report(), render::plan, false)?;

        let (status, reply) = simulator.console("PATCH", drift_uri, Some(&drift_body()));
        if !(200..300).contains(&status) {
            return Err(Failure::new(format!(
                "the {plugin} simulator refused the demo's drift: {reply}"
            )));
        }
        let repair = plan();
        self.step(
            "drift",
            &format!("Drift: behind trueup's back, {drift}"),
            repair.report(),
            render::plan,
            true,
        )?;
        self.step("repair", "Repair", &repair.apply(), render::applied, true)
    }

    fn manifest(
        &self,
        host: &Host,
        simulator: &Simulator,
        folder: &Path,
    ) -> Result<Manifest, Failure> {
        let (plugin, file) = (self.story.plugin, folder.join("demo.yaml"));
        let text =
            format!("targets: {}\n{}", json!({plugin: simulator.target()}), self.story.manifest);
        std::fs::write(&file, text)
            .map_err(|error| Failure::new(format!("cannot write {}: {error}", file.display())))?;
        Ok(host.read_manifest(&[file], &[])?)
    }

    /// Shows a step, and fails the demo if it did not go as told.
    fn step(
        &mut self,
        name: &str,
        title: &str,
        report: &Report,
        render: fn(&Report) -> String,
        has_changes: bool,
    ) -> Result<(), Failure> {
        self.steps.push(json!({"step": name, "report": report}));
        if self.format == Format::Text {
            let heading = render::heading(&format!(
                "{}, step {}. {title}",
                self.story.title,
                self.steps.len()
            ));
            output::text(&format!("{heading}\n\n{}\n", render(report)))?;
        }
        if report.has_errors()
            || report.has_changes() != has_changes
            || report.count_warnings(Warning::NOT_STUCK) > 0
        {
            output::aside(&render::errors(report));
            return Err(Failure::new(format!(
                "the demo's `{name}` step went wrong on {}",
                self.story.title
            )));
        }
        Ok(())
    }
}
