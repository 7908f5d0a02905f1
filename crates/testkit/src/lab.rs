//! A simulator, and a manifest around it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};
use tempfile::TempDir;
use trueup_engine::Doc;
use trueup_host::{Host, Manifest, Options, Report};
use trueup_sdk::Plugin;
use trueup_sim::Simulator;

/// One plugin against its simulator, as the one target `lab`.
///
/// Manifests are given as text without `targets`, and results are the command's JSON output,
/// with `requests`. A manifest with a mistake in it panics, except in [`Lab::mistakes`].
pub struct Lab {
    /// The simulator.
    pub sim: Simulator,
    host: Host,
    folder: TempDir,
    skips_pauses: AtomicBool,
}

impl Lab {
    /// Starts the simulator that has the plugin's name.
    pub fn start<P: Plugin>() -> Self {
        let sim = Simulator::start(&crate::name::<P>(), &trueup_sim::Options::default()).unwrap();
        let lab = Self {
            sim,
            host: crate::host::<P>(),
            folder: tempfile::tempdir().unwrap(),
            skips_pauses: AtomicBool::new(true),
        };
        lab.file(TARGETS, json!({"targets": {"lab": lab.sim.target()}}).to_string());
        lab
    }

    /// Has runs really pause, for a fault that ends with time and not with a number of requests.
    pub fn use_real_time(&self) {
        self.skips_pauses.store(false, Ordering::Relaxed);
    }

    /// Changes a setting of the target. Null removes it.
    pub fn set(&self, key: &str, value: impl Into<Value>) {
        let mut targets: Value =
            serde_json::from_slice(&std::fs::read(self.folder().join(TARGETS)).unwrap()).unwrap();
        targets["targets"]["lab"][key] = value.into();
        self.file(TARGETS, targets.to_string());
    }

    /// Writes a file beside the manifest.
    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// The manifest's folder.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Reads a manifest, for a test that steers the run itself.
    pub fn manifest(&self, text: &str) -> Manifest {
        self.read(text).unwrap_or_else(|error| panic!("{error}"))
    }

    /// The mistakes in a manifest, one a line; empty if it has none.
    pub fn mistakes(&self, text: &str) -> String {
        self.read(text).err().map(|error| error.to_string()).unwrap_or_default()
    }

    /// Plans.
    pub fn plan(&self, text: &str) -> Value {
        json!(self.manifest(text).plan(self.options(true)).report())
    }

    /// Plans and applies.
    pub fn apply(&self, text: &str) -> Value {
        json!(self.manifest(text).plan(self.options(true)).apply())
    }

    /// Applies, and asserts that every write stuck and that the next plan is clean.
    #[track_caller]
    pub fn converge(&self, text: &str) -> Value {
        let applied = self.manifest(text).plan(self.options(true)).apply();
        self.assert_converged(text, &applied);
        json!(applied)
    }

    #[track_caller]
    fn assert_converged(&self, text: &str, applied: &Report) {
        let has_stuck = applied.count_warnings(trueup_host::Warning::NOT_STUCK) == 0;
        assert!(!applied.has_errors() && has_stuck, "the apply failed: {:#}", json!(applied));
        let manifest = self.manifest(text);
        let plan = manifest.plan(self.options(true));
        let plan = plan.report();
        assert!(
            !plan.has_changes() && !plan.has_errors(),
            "the next plan is not clean: {:#}",
            json!(plan)
        );
    }

    /// Applies as `converge` does, and returns the manifest that undoes it.
    #[track_caller]
    pub fn apply_with_undo(&self, text: &str) -> String {
        let file = self.file("undo.yaml", "");
        let applied = self.manifest(text).plan(self.options(true)).apply_with_undo(&file, |_| {});
        self.assert_converged(text, &applied.unwrap());
        std::fs::read_to_string(file).unwrap()
    }

    /// Plans and applies, deleting whatever is unmanaged in the manifest's scopes.
    pub fn prune(&self, text: &str) -> Value {
        let mut options = self.options(true);
        options.prune = Some(usize::MAX);
        json!(self.manifest(text).plan(options).apply())
    }

    /// Plans and applies, writing the secrets that cannot be compared.
    pub fn rotate_secrets(&self, text: &str) -> Value {
        let mut options = self.options(true);
        options.rotate_secrets = true;
        json!(self.manifest(text).plan(options).apply())
    }

    /// The manifest of what is live in some scopes, or with none on the whole target.
    #[track_caller]
    pub fn import(&self, scopes: &[&str]) -> String {
        let import =
            self.manifest("resources: []").import("lab", scopes, self.options(false)).unwrap();
        assert!(!import.has_errors(), "the import failed: {}", import.to_yaml());
        import.to_yaml()
    }

    /// Converges on the manifest with every resource absent.
    #[track_caller]
    pub fn remove(&self, text: &str) -> Value {
        let mut manifest = Doc::parse("manifest", text).unwrap()[0].root().to_value();
        for resource in manifest["resources"].as_array_mut().unwrap() {
            resource["state"] = "absent".into();
        }
        self.converge(&manifest.to_string())
    }

    /// Each lab has its own notes, since another may get the same port.
    fn options(&self, show_requests: bool) -> Options {
        let mut options = crate::options(show_requests);
        options.state_folder = Some(self.folder().join(".state"));
        if self.skips_pauses.load(Ordering::Relaxed) {
            options.sleep = Some(Arc::new(|_| {}));
        }
        options
    }

    fn read(&self, text: &str) -> Result<Manifest, trueup_host::Error> {
        self.host
            .read_manifest(&[self.folder().join(TARGETS), self.file("manifest.yaml", text)], &[])
    }
}

const TARGETS: &str = "targets.json";
