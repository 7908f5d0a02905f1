//! The report: a file of cases, with all else as comments. Everything in it is redacted.

use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use super::redact::Redactor;
use super::{binary, case, list, text, trueup};

const HEADER: &str = "\
# Differences that trueup found on live targets, as cases for plugins/NAME/cases.
# READ THIS BEFORE YOU SEND IT. Secrets, host names, addresses and GUIDs are replaced, the same
# way on both sides. Other names and text are not. Delete any case that is a real change.
";

/// Which plan a difference comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Import,
    Manifest,
    Applied,
}

impl Stage {
    fn name_and_why(self) -> (&'static str, &'static str) {
        match self {
            Self::Import => ("import", "It was just imported, so it is no change."),
            Self::Manifest => ("manifest", "The manifest differs. This may be a real change."),
            Self::Applied => ("applied", "It was just applied, so it is no change."),
        }
    }
}

#[derive(Default)]
pub(super) struct Report {
    pub cases: usize,
    /// Errors, and differences where there should be none.
    pub faults: usize,
    body: String,
    plugin: String,
    redactor: Redactor,
}

impl Report {
    pub(super) fn text(&self) -> String {
        format!("{HEADER}{}", self.body)
    }

    pub(super) fn start_target(&mut self, number: usize, plugin: &str) {
        self.plugin = plugin.to_owned();
        self.body.push('\n');
        self.note(&format!("Target {number}, {plugin}"));
    }

    pub(super) fn note(&mut self, note: &str) {
        let line = self.redactor.text(note).replace(char::is_control, " ");
        self.body += &format!("# {line}\n");
    }

    pub(super) fn fault(&mut self, note: &str) {
        self.faults += 1;
        self.note(&format!("FAULT: {note}"));
    }

    pub(super) fn add_errors(&mut self, step: &str, output: &Value) {
        for failed in list(&output["resources"]).iter().filter(|it| it["action"] == "error") {
            self.fault(&format!("{step}: {}: {}", text(&failed["uri"]), text(&failed["error"])));
        }
        for note in list(&output["notes"]).iter().filter(|note| note["is_error"] == true) {
            self.fault(&format!("{step}: {}", text(&note["message"])));
        }
    }

    /// `import` is of the same moment as `plan`.
    pub(super) fn add(&mut self, stage: Stage, plan: &Value, import: &Value) -> Result<()> {
        let (name, _) = stage.name_and_why();
        self.note(&format!("Plan ({name}): {}", plan["summary"]));
        self.add_errors(name, plan);
        for resource in list(&plan["resources"]) {
            let (uri, action) = (text(&resource["uri"]), text(&resource["action"]));
            for warning in list(&resource["warnings"]) {
                let [code, path, message] =
                    ["code", "path", "message"].map(|it| text(&warning[it]));
                self.note(&format!("{code}: {uri} {path}: {message}"));
            }
            match (&*action, stage) {
                ("update", _) => self.add_case(
                    stage,
                    &uri,
                    case::sides(&uri, list(&resource["changes"]), import),
                )?,
                ("create" | "delete", Stage::Import | Stage::Applied) => {
                    self.fault(&format!("{name}: the plan would {action} {uri}"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn add_case(&mut self, stage: Stage, uri: &str, (want, have): (Value, Value)) -> Result<()> {
        let resource = self.redactor.value(&json!({"uri": uri, "config": want}));
        let have = self.redactor.value(&have);
        self.cases += 1;
        self.faults += usize::from(stage != Stage::Manifest);
        if !self.differ_offline(&resource, &have)? {
            self.note("Cut down and redacted, the next case no longer shows a change offline.");
        }
        let ((name, why), number, plugin) = (stage.name_and_why(), self.cases, json!(self.plugin));
        self.body += &format!(
            "- id: live-{name}-{number}\n  plugin: {plugin}\n  why: {why}\n  resource: {resource}\n  \
             have: {have}\n  expect: {{action: none}}\n"
        );
        Ok(())
    }

    fn differ_offline(&self, resource: &Value, have: &Value) -> Result<bool> {
        let scratch = tempfile::tempdir()?;
        let mut diff = Command::new(binary());
        diff.args(["diff", "--plugin", &self.plugin]);
        for (name, content) in [("resource.json", resource), ("have.json", have)] {
            std::fs::write(scratch.path().join(name), content.to_string())?;
            diff.arg(scratch.path().join(name));
        }
        Ok(trueup(diff).is_ok_and(|(_, status)| status == 1))
    }
}
