//! One seed: a run through trouble, one that must converge, and one that must write nothing.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use serde_json::json;

use crate::oracle::{Verdict, judge, require};
use crate::record::{Author, Record};
use crate::run::run;
use crate::trouble::Trouble;
use crate::vendors::VENDORS;
use crate::world::World;

const MANIFEST: &str = "site.json";
const UNDO: &str = "undo.yaml";

/// What happened, for the reader of a failure.
#[derive(Default)]
pub(crate) struct Story {
    pub lines: Vec<String>,
    /// What goes into the totals, which show that the seeds are not idle.
    pub counted: Vec<String>,
}

impl Story {
    pub(crate) fn tell(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    pub(crate) fn count(&mut self, what: impl Into<String>) {
        let what = what.into();
        self.tell(format!("    {what}"));
        self.counted.push(what);
    }
}

struct Seed<'s> {
    trueup: &'s Path,
    folder: &'s Path,
    world: World,
    is_serial: bool,
    story: &'s mut Story,
}

pub(crate) fn try_one(trueup: &Path, seed: u64) -> (Story, Verdict) {
    let (mut rng, mut story) = (Rng::with_seed(seed), Story::default());
    let world = World::generate(VENDORS[rng.usize(..VENDORS.len())], &mut rng);
    story.tell(format!("seed {seed}: {}", world.manifest));
    story.count(format!(
        "seeds: {}{}",
        world.vendor.name,
        if world.is_large { ", large" } else { "" }
    ));
    let folder = tempfile::tempdir().expect("a scratch folder");
    let is_serial = rng.bool();
    let seed = Seed { trueup, folder: folder.path(), world, is_serial, story: &mut story };
    let verdict = seed.play(rng);
    (story, verdict)
}

impl Seed<'_> {
    fn play(mut self, mut rng: Rng) -> Verdict {
        let trouble = Trouble::generate(self.world.vendor, rng.fork());
        // Short, so that retries run out. If one passes by itself, that is just one more fault.
        let timeout = if trouble.may_hang() { 0.25 } else { 60.0 };
        let limits = [timeout, 0.05, 0.4, 0.02];
        let (has_undo, fails_fast) = (rng.u8(..4) == 0, rng.u8(..8) == 0);
        let flags = [(has_undo, &*format!("--undo={UNDO}")), (fails_fast, "--fail-fast")];
        let flags: Vec<_> = flags.iter().filter(|(is_on, _)| *is_on).map(|(_, it)| *it).collect();
        let troubled = self.apply("in trouble", trouble, limits, &flags)?;
        for outcome in troubled.reported().filter_map(|it| it["outcome"].as_str()) {
            self.story.count(format!("outcome in trouble: {outcome}"));
        }
        if has_undo && troubled.has_changed(Author::Trueup, &[]) {
            let mode = self.folder.join(UNDO).metadata().map(|it| it.permissions().mode() & 0o777);
            require!(mode.is_ok_and(|mode| mode == 0o600), "it wrote with no private undo file");
        }

        // A run that writes nothing is already the run after that.
        if self.apply_in_peace("to converge")?.writes > 0 {
            let again = self.apply_in_peace("once more")?;
            require!(again.writes == 0 && again.plan.is_empty(), "the run after that still writes");
        }
        Ok(())
    }

    fn apply_in_peace(&mut self, name: &str) -> Result<Record, String> {
        let record = self.apply(name, Trouble::default(), [60.0; 4], &[])?;
        require!(record.status == Some(0), "{name}: the status is {:?}", record.status);
        Ok(record)
    }

    fn apply(
        &mut self,
        name: &str,
        trouble: Trouble,
        seconds: [f64; 4],
        flags: &[&str],
    ) -> Result<Record, String> {
        let (mut manifest, mut target) = (self.world.manifest.clone(), self.world.target.clone());
        for (limit, seconds) in
            ["timeout", "retry_for", "wait_for", "settle_for"].iter().zip(seconds)
        {
            target[limit] = seconds.into();
        }
        target["max_requests"] = if self.is_serial { 1 } else { 8 }.into();
        manifest["targets"] = json!({"lab": target});

        let mut command = Command::new(self.trueup);
        // No credential or proxy of the user's may take part.
        command.env_clear().current_dir(self.folder);
        command.args(["apply", MANIFEST, "--format=json"]).args(flags);
        command.args(["--prune", "--max-prune=100"].iter().filter(|_| self.world.prunes));
        self.story.tell(format!("--- {name}: {:?}", command.get_args().collect::<Vec<_>>()));
        let record = std::fs::write(self.folder.join(MANIFEST), manifest.to_string())
            .and_then(|()| run(&mut command, &self.world, trouble, self.is_serial, self.story))
            .map_err(|error| format!("{name}: {error}"))?;
        judge(&self.world, &record).map_err(|fault| format!("{name}: {fault}"))?;
        for shown in &record.plan {
            self.story.count(format!("planned: {} {}", self.world.vendor.name, shown.action));
        }
        Ok(record)
    }
}
