//! Showing that nothing which stays uses a stray. It reads much, so only a prune does it.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::Value;
use trueup_doc::Glob;
use trueup_sdk::{Listed, Origin};

use super::names::{self, Named, Names, Text, last_name};
use super::spared::Spared;
use super::strays::Strays;
use super::{Claim, Found};
use crate::connect::Reading;
use crate::manifest::{Resource, Spec, TargetId};
use crate::plan::{Depth, Intent, Step, assess};
use crate::uri::loose_path;

pub(super) enum Verdict {
    Delete(Step),
    Spare(String),
}

/// A stray that has been read.
struct Candidate {
    verdict: Verdict,
    names: Vec<String>,
    /// What it would keep alive, if it were spared.
    uses: Uses,
    /// The user's resources that would go with it, and that stay if it does.
    inside: Vec<Found>,
}

#[derive(Default)]
struct Uses {
    ids: Vec<String>,
    texts: Vec<Text>,
}

struct Proof<'p> {
    claim: &'p Claim<'p>,
    strays: &'p [Found],
    by_id: HashMap<&'p str, usize>,
    /// For the loose path of each resource that would go with a stray, that stray.
    by_content: HashMap<String, usize>,
    candidates: Vec<Candidate>,
    names: Names,
    spared: Spared,
    /// The ids of what has been read, or is to be deleted.
    seen: HashSet<String>,
    /// Spared strays whose own uses have not been spared yet.
    pending: Vec<usize>,
}

/// A verdict for each stray, or why none may be deleted.
pub(super) fn judge(
    claim: &Claim<'_>,
    strays: &Strays<'_>,
    limit: usize,
) -> Result<Vec<Verdict>, String> {
    let candidates = read_candidates(claim, strays)?;
    let mut proof = Proof::new(claim, strays, candidates);
    proof.search_what_stays(&strays.listings).map_err(|error| {
        format!("nothing is pruned, because what is in use is unknown: {error}")
    })?;
    let verdicts: Vec<_> = proof.candidates.into_iter().map(|it| it.verdict).collect();

    let mut counts = HashMap::<_, usize>::new();
    for (stray, verdict) in strays.found.iter().zip(&verdicts) {
        if let Verdict::Delete(step) = verdict {
            let contents = step.findings.losses.as_ref().map_or(0, |it| it.contents.len());
            *counts.entry(stray.target).or_default() += 1 + contents;
        }
    }
    match counts.into_values().max() {
        Some(count) if count > limit => Err(format!(
            "nothing is pruned, because {count} resources would be deleted and the limit is \
             {limit}; check the list, then raise the limit"
        )),
        _ => Ok(verdicts),
    }
}

fn read_candidates(claim: &Claim<'_>, strays: &Strays<'_>) -> Result<Vec<Candidate>, String> {
    let reads: Vec<_> = strays.found.iter().map(|it| (it.target, &it.resource)).collect();
    let idle_guards = idle_guards(claim, strays);
    let read = |at: usize, reading: Result<Reading, String>| -> Result<_, String> {
        let (target, resource) = reads[at];
        let reading = reading?;
        let (names, uses) = ties(claim, target, resource, &reading)?;
        let step = assess(claim.run.subject(target, resource), &Ok(reading), Depth::Steps).step;
        let verdict = match reason_to_spare(claim, &idle_guards, resource, &step) {
            Some(reason) => Verdict::Spare(reason),
            None => Verdict::Delete(step),
        };
        Ok(Candidate { verdict, names, uses, inside: Vec::new() })
    };
    let candidates = claim.run.read_all(&reads, |at, reading| {
        let uri = &reads[at].1.uri;
        read(at, reading)
            .map_err(|error| format!("nothing is pruned, because {uri} cannot be read: {error}"))
    });
    candidates.into_iter().collect()
}

/// What a live resource is called, and what it uses.
fn ties(
    claim: &Claim<'_>,
    target: TargetId,
    resource: &Resource,
    reading: &Reading,
) -> Result<(Vec<String>, Uses), String> {
    let references = claim.run.subject(target, resource).references(reading)?;
    let texts = match &reading.have {
        Some(have) => {
            names::texts(have.root(), &resource.location.id, &references.unrelated_fields)
        }
        None => Vec::new(),
    };
    Ok((references.names, Uses { ids: references.ids, texts }))
}

/// What speaks against a delete, whoever may use the stray.
fn reason_to_spare(
    claim: &Claim<'_>,
    idle_guards: &[(&str, &str)],
    stray: &Resource,
    step: &Step,
) -> Option<String> {
    let losses = step.findings.losses.as_ref().filter(|_| step.intent == Intent::Delete)?;
    let is_kept = |uri: &&String| claim.keep.iter().any(|keep| keep.place.covers_uri(uri));
    if let Some(kept) = losses.contents.iter().find(is_kept) {
        return Some(format!("it holds {kept}, which `keep` matches"));
    }
    if losses.config.is_null() || claim.run.manifest.secrets.is_in(&stray.uri) {
        return Some("an import could not have listed it".into());
    }
    let (written, how) = idle_guards
        .iter()
        .find(|(written, _)| may_mean(written, &stray.location.id, &losses.config))?;
    Some(format!("`{written}` {how} matches nothing, and may be meant for it"))
}

/// The names that are to guard something, and that nothing live has. Each comes with
/// how it is written.
fn idle_guards<'c>(claim: &'c Claim<'_>, strays: &'c Strays<'_>) -> Vec<(&'c str, &'c str)> {
    let mut guards: Vec<_> =
        strays.idle_keep.iter().map(|it| (&*it.written, "in `keep`")).collect();
    for entry in &claim.managed {
        let (resource, step) = (&claim.run.entries[*entry].resource, &claim.steps[*entry]);
        if resource.is_protected && (step.intent == Intent::Create || step.findings.is_skipped) {
            guards.push((&resource.uri, "with `protect`"));
        }
    }
    guards
}

/// Whether a pattern stands for the name in `id` but for a slip of the hand: a wrong letter, a
/// missing `*` or a `.*`, several names in one entry, or the name that its configuration gives it.
fn may_mean(pattern: &str, id: &str, config: &Value) -> bool {
    let (name, config) = (last_name(id).to_lowercase(), config.to_string().to_lowercase());
    // Names that differ in a number are siblings, not slips.
    let digits = |text: &str| text.replace(|it: char| !it.is_ascii_digit(), "");
    let may_mean = |entry: &str| {
        let path = entry.split('?').next().unwrap_or_default().trim_end_matches(['/', '*']);
        let written = last_name(path).trim_start_matches('*').to_lowercase();
        let slips = match written.len() {
            0 => return false,
            1..4 => 0,
            4..8 => 1,
            _ => 2,
        };
        let is_near = |end: usize| {
            let (start, rest) = name.split_at(end);
            let is_cut_well = rest.is_empty()
                || !rest.starts_with(|it: char| it.is_ascii_digit())
                || !start.ends_with(|it: char| it.is_ascii_digit());
            let is_worth_weighing = start.len().abs_diff(written.len()) <= slips;
            is_cut_well
                && is_worth_weighing
                && digits(start) == digits(&written)
                && strsim::damerau_levenshtein(start, &written) <= slips
        };
        let mut ends = name.char_indices().map(|(at, _)| at).chain([name.len()]);
        ends.any(is_near) || config.contains(&format!("\"name\":\"{written}\""))
    };
    let is_its_regular_expression = pattern.contains(".*")
        && Glob::new(&last_name(pattern).replace(".*", "*").to_lowercase()).matches(&name);
    is_its_regular_expression || pattern.split([',', ' ']).any(may_mean)
}

impl<'p> Proof<'p> {
    fn new(claim: &'p Claim<'p>, strays: &'p Strays<'_>, candidates: Vec<Candidate>) -> Self {
        let mut names = Names::default();
        let (mut pending, mut by_content) = (Vec::new(), HashMap::new());
        for (at, candidate) in candidates.iter().enumerate() {
            names.add(at, strays.found[at].id(), &candidate.names);
            let Verdict::Delete(step) = &candidate.verdict else {
                pending.push(at);
                continue;
            };
            for path in
                step.findings.losses.iter().flat_map(|it| &it.contents).map(|it| loose_path(it))
            {
                names.add(at, &path, &[]);
                by_content.insert(path, at);
            }
        }
        let managed = claim.managed.iter().map(|it| &claim.run.entries[*it].resource.location.id);
        Self {
            claim,
            strays: &strays.found,
            by_id: strays.found.iter().map(|it| &**it.id()).zip(0..).collect(),
            by_content,
            candidates,
            names,
            spared: strays.spared.clone(),
            seen: managed.chain(strays.found.iter().map(Found::id)).cloned().collect(),
            pending,
        }
    }

    fn search_what_stays(&mut self, listings: &[(TargetId, Vec<Listed>)]) -> Result<(), String> {
        let (claim, run) = (self.claim, self.claim.run);
        for wanted in claim.wanted() {
            let Some(config) = &wanted.config else { continue };
            let texts = names::texts(config.node(), &wanted.location.id, &[]);
            self.spare_named(self.names.found_in(&texts), wanted);
        }
        let managed = claim.managed.iter().map(|entry| &run.entries[*entry]);
        let managed =
            managed.filter(|it| !it.resource.is_absent).map(|it| (it.target, &*it.resource));
        self.search(&managed.collect::<Vec<_>>())?;

        for (target, listed) in listings {
            self.search_listed(*target, listed.clone())?;
        }
        let mut scopes = run.manifest.targets.map(|_| Vec::new());
        for scope in &claim.scopes {
            scopes[scope.target].push(&*scope.uri);
        }
        let scopes = Vec::from_iter(scopes.with_ids().filter(|(_, uris)| !uris.is_empty()));
        for (target, uris) in &scopes {
            let listed = run.connection(*target)?.list_around(uris);
            self.search_listed(
                *target,
                listed.map_err(|it| format!("cannot list the target: {it}"))?,
            )?;
        }

        // A chain of references may leave even those surroundings, and come back.
        let mut asked = HashSet::new();
        loop {
            self.spare_what_spared_strays_use()?;
            let unknown = self.spared.unknown().filter(|id| !self.seen.contains(*id));
            let ids: BTreeSet<_> =
                unknown.filter(|id| asked.insert(String::clone(id))).cloned().collect();
            if ids.is_empty() {
                return Ok(());
            }
            let ids: Vec<_> = ids.iter().map(String::as_str).collect();
            for (target, _) in &scopes {
                let listed = run.connection(*target)?.list_among(&ids);
                self.search_listed(
                    *target,
                    listed.map_err(|it| format!("cannot list the target: {it}"))?,
                )?;
            }
        }
    }

    fn search_listed(&mut self, target: TargetId, listed: Vec<Listed>) -> Result<(), String> {
        let mut resources = Vec::new();
        for Listed { uri, origin, .. } in listed {
            let resource = self.claim.run.locate(target, Spec::present(&uri));
            let resource = resource.map_err(|error| format!("cannot read {uri}: {error}"))?;
            if !self.seen.insert(resource.location.id.clone()) {
                continue;
            }
            let holder = self.by_content.get(&loose_path(&uri)).map(|at| &mut self.candidates[*at]);
            match holder {
                Some(Candidate { verdict: Verdict::Delete(_), inside, .. })
                    if origin != Origin::Factory =>
                {
                    inside.push(Found { target, resource });
                }
                _ => resources.push(resource),
            }
        }
        self.search(&resources.iter().map(|it| (target, it)).collect::<Vec<_>>())
    }

    /// Reads resources that stay, and spares what they lie in, refer to or name.
    fn search(&mut self, staying: &[(TargetId, &Resource)]) -> Result<(), String> {
        let found = self.claim.run.search_all(staying, |at, reading| -> Result<_, String> {
            let (target, resource) = staying[at];
            let (_, uses) = ties(self.claim, target, resource, &reading?)?;
            Ok((uses.ids, self.names.found_in(&uses.texts)))
        });
        for ((_, resource), found) in staying.iter().zip(found) {
            let (ids, named) =
                found.map_err(|error| format!("cannot read {}: {error}", resource.uri))?;
            self.spare_used(resource, &ids, named);
        }
        Ok(())
    }

    fn spare_what_spared_strays_use(&mut self) -> Result<(), String> {
        while let Some(at) = self.pending.pop() {
            let uses = std::mem::take(&mut self.candidates[at].uses);
            let strays = self.strays;
            self.spare_used(&strays[at].resource, &uses.ids, self.names.found_in(&uses.texts));
            let inside = std::mem::take(&mut self.candidates[at].inside);
            self.search(&inside.iter().map(|it| (it.target, &it.resource)).collect::<Vec<_>>())?;
        }
        Ok(())
    }

    fn spare_used(&mut self, user: &Resource, ids: &[String], mut named: Named) {
        self.spared.add(ids);
        for id in ids.iter().chain(user.location.parents()) {
            let holders = id.match_indices('/').map(|(end, _)| &id[..end]);
            for held in holders.chain([&**id]) {
                if let Some(&at) = self.by_id.get(held) {
                    self.spare(at, || format!("{} needs it", user.uri));
                }
            }
        }
        // A holder shows its parts, whether or not anything uses them.
        named.retain(|at, _| {
            !self.strays[*at].resource.location.parents().contains(&user.location.id)
        });
        self.spare_named(named, user);
    }

    fn spare_named(&mut self, named: Named, user: &Resource) {
        for (at, field) in named {
            self.spare(at, || format!("{} names it in {field}", user.uri));
        }
    }

    fn spare(&mut self, at: usize, reason: impl FnOnce() -> String) {
        let verdict = &mut self.candidates[at].verdict;
        if matches!(verdict, Verdict::Delete(_)) {
            *verdict = Verdict::Spare(reason());
            self.pending.push(at);
        }
    }
}
