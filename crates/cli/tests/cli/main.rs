//! The real binary, in a scratch folder. What people read is kept under `snapshots/`, and each
//! test also asserts its verdict, so that refreshing a snapshot cannot hide a fault.

mod applying;
mod certificates;
mod comparing;
mod deleting;
mod diffing;
mod drift;
mod editors;
mod examples;
mod fleets;
mod guards;
mod guide;
mod hiding;
mod leaks;
mod learning;
mod limits;
mod loops;
mod manifests;
mod operating;
mod outcomes;
mod pairs;
mod partial;
mod plugins;
mod pruning;
mod released;
mod replacing;
mod reports;
mod resuming;
mod rotating;
mod routes;
mod secrets;
mod shared_origin;
mod simulators;
mod slips;
mod spellings;
#[cfg(unix)]
mod stopping;
mod text;
mod undoing;
mod vendors;
mod world;

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;
use trueup_sim::Simulator;

/// Asserts a snapshot in the workspace's `snapshots` folder.
#[macro_export]
macro_rules! snapshot {
    ($name:expr, $text:expr) => {
        insta::with_settings!(
            {snapshot_path => "../../../../snapshots", prepend_module_to_snapshot => false, omit_expression => true},
            { insta::assert_snapshot!($name, $text) }
        )
    };
}

struct Folder(TempDir);

#[derive(Debug)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder whose `targets.json` has this simulator as the target `lab`.
    fn with_simulator(plugin: &str) -> (Self, Simulator) {
        let (folder, simulator) =
            (Self::new(), Simulator::start(plugin, &Default::default()).unwrap());
        let mut target = simulator.target().clone();
        target["retry_for"] = 1.into();
        folder.file("targets.json", json!({"targets": {"lab": target}}).to_string());
        (folder, simulator)
    }

    /// Changes settings of the target `lab`.
    fn set(&self, settings: Value) -> &Self {
        let mut targets: Value = serde_json::from_str(&self.read("targets.json")).unwrap();
        let target = targets["targets"]["lab"].as_object_mut().unwrap();
        target.extend(settings.as_object().unwrap().clone());
        self.file("targets.json", targets.to_string())
    }

    fn file(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// `arguments` is split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_trueup"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env("XDG_STATE_HOME", self.0.path().join(".state"));
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments), "")
    }
}

/// Returns once a running command has said this on standard error.
fn read_until(child: &mut std::process::Child, words: &str) {
    let (mut said, mut byte) = (Vec::new(), [0]);
    while !said.ends_with(words.as_bytes()) {
        child.stderr.as_mut().unwrap().read_exact(&mut byte).unwrap();
        said.push(byte[0]);
    }
}

impl Ran {
    fn of(command: &mut Command, input: &str) -> Self {
        let mut child = command.spawn().unwrap();
        drop(child.stdin.take().unwrap().write_all(input.as_bytes()));
        Self::ended(child)
    }

    fn ended(child: std::process::Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().expect("it was killed"), out, err }
    }

    #[track_caller]
    fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    /// Each resource's outcome, from JSON output.
    fn outcomes(&self) -> Vec<Value> {
        self.json()["resources"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["outcome"].clone())
            .collect()
    }

    fn last_line(&self) -> &str {
        self.out.lines().last().unwrap_or_default()
    }
}
