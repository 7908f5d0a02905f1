//! One seed: a run through trouble, one that must converge, and one that must write nothing.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::oracle::{Verdict, judge, require};
use crate::record::{Author, Record};
use crate::reversal;
use crate::run::run;
use crate::trouble::Trouble;
use crate::vendors::VENDORS;
use crate::world::{LAB, PEER, TWIN, World};

const MANIFEST: &str = "site.json";
const UNDO: &str = "undo.yaml";
const SAVED_PLAN: &str = "plan.json";
/// `timeout`, `retry_for`, `wait_for` and `settle_for`, in seconds.
type Limits = [f64; 4];
const AT_LEISURE: Limits = [60.0; 4];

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
    /// Another device of the fleet, which meets no trouble.
    peer: Option<World>,
    is_serial: bool,
    /// Whether a change of trueup's, in any run so far, has not been followed by a save.
    is_unsaved: bool,
    story: &'s mut Story,
}

pub(crate) fn try_one(trueup: &Path, seed: u64) -> (Story, Verdict) {
    let (mut rng, mut story) = (Rng::with_seed(seed), Story::default());
    let vendor = VENDORS[rng.usize(..VENDORS.len())];
    let world = World::generate(vendor, &mut rng);
    let peer = (rng.u8(..8) == 0).then(|| World::generate_peer(vendor, &mut rng));
    story.tell(format!("seed {seed}: {}", world.manifest));
    story.count(format!("seeds: {}{}", vendor.name, if world.is_large { ", large" } else { "" }));
    for (has_it, what) in [
        (peer.is_some(), "a fleet"),
        (world.has_twin, "two targets on one origin"),
        (world.sim.peer().is_some(), "a pair"),
        (world.has_live_values, "live values"),
    ] {
        if has_it {
            story.count(format!("seeds with {what}"));
        }
    }
    let folder = tempfile::tempdir().expect("a scratch folder");
    let is_serial = rng.bool() && !world.has_twin;
    let folder = folder.path();
    let seed =
        Seed { trueup, folder, world, peer, is_serial, is_unsaved: false, story: &mut story };
    let verdict = seed.play(rng);
    (story, verdict)
}

impl Seed<'_> {
    fn play(mut self, mut rng: Rng) -> Verdict {
        self.try_to_delete_what_is_protected()?;
        self.try_to_write_over_a_conflict()?;
        let trouble = Trouble::generate(self.world.vendor, rng.fork());
        // Short, so that retries run out. If one passes by itself, that is just one more fault.
        let limits = [if trouble.may_hang() { 0.25 } else { 60.0 }, 0.05, 0.4, 0.02];
        let has_undo = rng.u8(..3) == 0;
        let mut words = Vec::new();
        if has_undo {
            words.extend(["--undo", UNDO]);
        }
        if rng.u8(..8) == 0 {
            words.push("--fail-fast");
        }
        let troubled = match rng.u8(..6) {
            0 => self.apply_saved_plan(trouble, limits, &words, &mut rng)?,
            _ => self.apply("in trouble", trouble, limits, &words)?,
        };
        for outcome in troubled.reported().filter_map(|it| it["outcome"].as_str()) {
            self.story.count(format!("outcome in trouble: {outcome}"));
        }
        if has_undo && troubled.has_changed(Author::Trueup, &[]) {
            let mode = self.folder.join(UNDO).metadata().map(|it| it.permissions().mode() & 0o777);
            require!(mode.is_ok_and(|mode| mode == 0o600), "it wrote with no private undo file");
            self.undo(&troubled, &mut rng)?;
        }

        // A run that writes nothing is already the run after that.
        if self.apply_in_peace("to converge")?.writes > 0 {
            let again = self.apply_in_peace("once more")?;
            require!(again.writes == 0 && again.plan.is_empty(), "the run after that still writes");
        }
        Ok(())
    }

    /// One target wants a holder gone, and its twin protects something inside.
    fn try_to_delete_what_is_protected(&mut self) -> Verdict {
        let Some((holder, inner)) = self.world.something_held().filter(|_| self.world.has_twin)
        else {
            return Ok(());
        };
        let manifest = json!({"resources": [
            {"target": LAB, "uri": holder.uri, "state": "absent"},
            {"target": TWIN, "uri": inner.uri, "protect": true},
        ]});
        self.story.count("deletes of what a twin protects");
        self.write_manifest(manifest, AT_LEISURE)?;
        let record = self.run("protected", &["apply", MANIFEST], Trouble::default())?;
        require!(record.writes == 0, "protected: it deleted what another target protects");
        Ok(())
    }

    /// Both units of a pair have changes of their own, until an administrator syncs from the first.
    fn try_to_write_over_a_conflict(&mut self) -> Verdict {
        let Some(second) = self.world.sim.peer() else { return Ok(()) };
        second.console("POST", "/mgmt/tm/ltm/pool", Some(&json!({"name": "theirs"})));
        let theirs = second.store();
        self.write_manifest(self.world.manifest.clone(), AT_LEISURE)?;
        let record = self.run("in conflict", &["apply", MANIFEST], Trouble::default())?;
        let is_spared = self.world.sim.peer().is_some_and(|second| second.store() == theirs);
        require!(record.writes == 0 && is_spared, "in conflict: it wrote over a peer's changes");
        let sync = json!({"command": "run", "utilCmdArgs": "config-sync to-group failover-group"});
        self.world.sim.console("POST", "/mgmt/tm/cm", Some(&sync));
        Ok(())
    }

    /// Saves a plan, lets others change things, and applies it.
    fn apply_saved_plan(
        &mut self,
        trouble: Trouble,
        limits: Limits,
        words: &[&str],
        rng: &mut Rng,
    ) -> Result<Record, String> {
        self.write_manifest(self.whole_manifest(), limits)?;
        let planning = [&["plan", MANIFEST, "--out", SAVED_PLAN], self.prune_flags()].concat();
        let planned =
            self.run("to save", &planning, Trouble::of_reads(self.world.vendor, rng.fork()))?;
        let is_saved = self.folder.join(SAVED_PLAN).exists();
        require!(planned.writes == 0, "to save: a plan wrote");
        require!(
            is_saved == (planned.status == Some(0)),
            "to save: it saved a plan with errors, or none without"
        );
        if !is_saved {
            return self.apply("in trouble", trouble, limits, words);
        }

        self.story.count("saved plans");
        self.meddle(rng);
        let mut record = self.run("saved", &[&["apply", SAVED_PLAN], words].concat(), trouble)?;
        record.is_confined = true;
        for shown in &record.plan {
            let is_it = |it: &Value| it["uri"] == *shown.uri && it["action"] == shown.action;
            require!(
                planned.reported().any(is_it),
                "saved: it was not in the saved plan: {}",
                shown.uri
            );
        }
        judge(&self.world, &record).map_err(|fault| format!("saved: {fault}"))?;
        Ok(record)
    }

    /// Lets others change things, and applies the undo file: now and then first to another device.
    fn undo(&mut self, applied: &Record, rng: &mut Rng) -> Verdict {
        let words = ["apply", MANIFEST, UNDO];
        self.meddle(rng);
        self.write_manifest(json!({}), AT_LEISURE)?;
        if let Some(peer) = &mut self.peer {
            self.story.count("undos on another device");
            std::mem::swap(&mut self.world, peer);
            std::mem::swap(&mut self.world.has_twin, &mut peer.has_twin);
            let is_unsaved = self.is_unsaved;
            self.write_manifest(json!({}), AT_LEISURE)?;
            let record = self.run("astray", &words, Trouble::default())?;
            require!(
                !record.has_changed(Author::Trueup, &[]),
                "astray: an undo changed another device"
            );
            self.is_unsaved = is_unsaved;
            // From now on nobody watches it.
            self.world.sim.intercept(|mut held| {
                held.serve();
                held.answer();
            });
            if let Some(peer) = &mut self.peer {
                std::mem::swap(&mut self.world.has_twin, &mut peer.has_twin);
                std::mem::swap(&mut self.world, peer);
            }
            self.write_manifest(json!({}), AT_LEISURE)?;
        }
        let undone = self.run("to undo", &words, Trouble::default())?;
        self.story.count(format!("undos with status {:?}", undone.status.unwrap_or_default()));
        reversal::judge(&self.world, applied, &undone).map_err(|fault| format!("to undo: {fault}"))
    }

    fn meddle(&mut self, rng: &mut Rng) {
        for _ in 0..rng.usize(..3) {
            let name = self.world.meddle(rng);
            self.story.tell(format!("someone else writes {name}"));
        }
    }

    fn apply_in_peace(&mut self, name: &str) -> Result<Record, String> {
        let record = self.apply(name, Trouble::default(), AT_LEISURE, &[])?;
        require!(record.status == Some(0), "{name}: the status is {:?}", record.status);
        require!(self.world.is_synced(), "{name}: the status is 0, and the pair is not in sync");
        if let Some(peer) = &self.peer {
            let state = (peer.vendor.tree)(&peer.sim.store());
            require!(
                peer.items.iter().all(|it| it.is_right(&state)),
                "{name}: the peer is not as wanted"
            );
        }
        Ok(record)
    }

    fn apply(
        &mut self,
        name: &str,
        trouble: Trouble,
        limits: Limits,
        words: &[&str],
    ) -> Result<Record, String> {
        self.write_manifest(self.whole_manifest(), limits)?;
        let record =
            self.run(name, &[&["apply", MANIFEST], self.prune_flags(), words].concat(), trouble)?;
        judge(&self.world, &record).map_err(|fault| format!("{name}: {fault}"))?;
        for shown in &record.plan {
            self.story.count(format!("planned: {} {}", self.world.vendor.name, shown.action));
        }
        Ok(record)
    }

    fn prune_flags(&self) -> &'static [&'static str] {
        if self.world.prunes { &["--prune", "--max-prune=100"] } else { &[] }
    }

    fn whole_manifest(&self) -> Value {
        let mut manifest = self.world.manifest.clone();
        let of_peer =
            self.peer.iter().filter_map(|it| it.manifest["resources"].as_array()).flatten();
        if let Some(resources) = manifest["resources"].as_array_mut() {
            resources.extend(of_peer.cloned());
        }
        manifest
    }

    /// Adds the targets to it.
    fn write_manifest(&self, mut manifest: Value, limits: Limits) -> Verdict {
        let mut target = self.world.target.clone();
        for (limit, seconds) in
            ["timeout", "retry_for", "wait_for", "settle_for"].iter().zip(limits)
        {
            target[limit] = seconds.into();
        }
        target["max_requests"] = if self.is_serial { 1 } else { 8 }.into();
        manifest["targets"][LAB] = target.clone();
        if self.world.has_twin {
            manifest["targets"][TWIN] = target;
        }
        if let Some(peer) = &self.peer {
            manifest["targets"][PEER] = peer.target.clone();
        }
        std::fs::write(self.folder.join(MANIFEST), manifest.to_string())
            .map_err(|it| it.to_string())
    }

    fn run(&mut self, name: &str, words: &[&str], trouble: Trouble) -> Result<Record, String> {
        let mut command = Command::new(self.trueup);
        // No credential, proxy or note of the user's may take part.
        command.env_clear().env("XDG_STATE_HOME", self.folder).current_dir(self.folder);
        command.args(words).arg("--format=json");
        self.story.tell(format!("--- {name}: {words:?}"));
        let start = Record { is_unsaved: self.is_unsaved, ..Record::default() };
        let record = run(&mut command, &self.world, trouble, self.is_serial, start, self.story)
            .map_err(|error| format!("{name}: {error}"))?;
        self.is_unsaved = record.is_unsaved;
        Ok(record)
    }
}
