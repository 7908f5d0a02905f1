//! Dividing a run's writes into transactions, and ordering the requests of each.

use std::collections::HashMap;

use trueup_doc::sorting::Sorting;
use trueup_sdk::{Action, Request, Result, Write};

use crate::catalog::FILE_TIER;
use crate::element;
use crate::local_file::UPLOADS;
use crate::object::Object;
use crate::steps::{goes_alone, policy};

/// A transaction expires after two minutes, and each request in it is a round trip.
pub(super) const MOST_REQUESTS: usize = 500;
/// From nodes on, every tie between two objects is a reference. Below, only the tiers know.
const FIRST_TIER_OF_APPLICATIONS: i32 = 60;

/// One write, or what is left of it.
#[derive(Clone)]
pub(super) struct Part<'w> {
    /// Among all the writes.
    pub position: usize,
    pub write: &'w Write,
    pub object: Object,
    pub requests: Vec<&'w Request>,
}

/// Writes that succeed or fail together.
pub(super) struct Batch<'w> {
    pub parts: Vec<Part<'w>>,
    pub is_transactional: bool,
}

pub(super) fn parts(writes: &[Write]) -> Result<Vec<Part<'_>>> {
    let mut parts = Vec::new();
    for (position, write) in writes.iter().enumerate() {
        let requests = write.requests.iter().filter(|it| !it.uri.starts_with(UPLOADS)).collect();
        parts.push(Part { position, write, object: Object::parse(&write.location.uri)?, requests });
    }
    Ok(parts)
}

/// Each write stays after those that it follows. No transaction has over `most` requests.
pub(super) fn divide(writes: &[Write], most: usize) -> Result<Vec<Batch<'_>>> {
    let mut runs: Vec<Batch<'_>> = Vec::new();
    for part in parts(writes)? {
        let is_transactional = !goes_alone(&part.object, part.write.action, &part.write.requests);
        match runs.last_mut() {
            Some(run)
                if is_transactional && run.is_transactional || run.shares_a_draft_with(&part) =>
            {
                run.parts.push(part)
            }
            _ => runs.push(Batch { parts: vec![part], is_transactional }),
        }
    }
    let mut batches = Vec::new();
    for run in runs {
        if run.is_transactional && size(&run.parts) > most {
            batches.extend(pack(groups(run.parts), most));
        } else {
            batches.push(run);
        }
    }
    enclose_default_route_domains(&mut batches);
    Ok(batches)
}

fn size(parts: &[Part<'_>]) -> usize {
    parts.iter().map(|part| part.requests.len()).sum()
}

/// The writes in groups that are best not parted, in an order that can be written.
fn groups(parts: Vec<Part<'_>>) -> Vec<Vec<Part<'_>>> {
    let stage = |part: &Part<'_>| {
        (part.write.action == Action::Delete, part.object.tier >= FIRST_TIER_OF_APPLICATIONS)
    };
    let mut groups = Vec::new();
    for run in parts.chunk_by(|one, next| stage(one) == stage(next)) {
        if stage(&run[0]).1 {
            groups.extend(applications(run));
        } else {
            // A certificate must not be parted from its key.
            let are_files = |one: &Part<'_>, next: &Part<'_>| {
                one.object.tier == FILE_TIER && next.object.tier == FILE_TIER
            };
            groups.extend(run.chunk_by(are_files).map(<[_]>::to_vec));
        }
    }
    groups
}

/// The writes that refer to each other, directly or not.
fn applications<'w>(parts: &[Part<'w>]) -> Vec<Vec<Part<'w>>> {
    fn leader(leaders: &mut [usize], mut at: usize) -> usize {
        while leaders[at] != at {
            leaders[at] = leaders[leaders[at]];
            at = leaders[at];
        }
        at
    }
    let by_id: HashMap<_, _> =
        parts.iter().enumerate().map(|(at, it)| (&it.write.location.id, at)).collect();
    let mut leaders = Vec::from_iter(0..parts.len());
    for (at, part) in parts.iter().enumerate() {
        for other in part.write.follows.iter().filter_map(|id| by_id.get(id)) {
            let (one, other) = (leader(&mut leaders, at), leader(&mut leaders, *other));
            leaders[one.max(other)] = one.min(other);
        }
    }
    let mut groups = vec![Vec::new(); parts.len()];
    for (at, part) in parts.iter().enumerate() {
        groups[leader(&mut leaders, at)].push(part.clone());
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// A group is parted only if it is too large for a transaction by itself.
fn pack(groups: Vec<Vec<Part<'_>>>, most: usize) -> Vec<Batch<'_>> {
    let (mut batches, mut room) = (Vec::<Batch<'_>>::new(), 0);
    for group in groups {
        let is_whole = size(&group) <= most || group[0].object.tier == FILE_TIER;
        for piece in group.chunks(if is_whole { group.len() } else { 1 }) {
            match batches.last_mut() {
                Some(batch) if size(piece) <= room => batch.parts.extend_from_slice(piece),
                _ => {
                    batches.push(Batch { parts: piece.to_vec(), is_transactional: true });
                    room = most;
                }
            }
            room = room.saturating_sub(size(piece));
        }
    }
    batches
}

/// A route domain can be a partition's default only after it is created, and until it is deleted.
/// So the request that says so moves from the partition's write to the route domain's transaction.
fn enclose_default_route_domains(batches: &mut [Batch<'_>]) {
    let holding = |batches: &[Batch<'_>], action| {
        let has_one = |batch: &Batch<'_>| {
            batch
                .parts
                .iter()
                .any(|it| it.object.is_a("net/route-domain") && it.write.action == action)
        };
        let mut all = (0..batches.len()).filter(|at| has_one(&batches[*at]));
        if action == Action::Create { all.next_back() } else { all.next() }
    };
    let (last_create, first_delete) =
        (holding(batches, Action::Create), holding(batches, Action::Delete));
    for at in (0..batches.len()).filter(|_| last_create.or(first_delete).is_some()) {
        let part = &mut batches[at].parts[0];
        let to = match part.write.action {
            Action::Create => last_create.filter(|to| *to > at),
            Action::Delete => first_delete.filter(|to| *to < at),
            Action::Update => None,
        };
        if let Some(to) =
            to.filter(|_| part.object.is_a("auth/partition") && part.requests.len() > 1)
        {
            let requests = part.requests.extract_if(.., |request| sets_default(request)).collect();
            let moved = Part { requests, ..part.clone() };
            batches[to].parts.push(moved);
        }
    }
}

fn sets_default(request: &Request) -> bool {
    request.method == "PATCH" && !request.body["defaultRouteDomain"].is_null()
}

impl<'w> Batch<'w> {
    fn shares_a_draft_with(&self, part: &Part<'_>) -> bool {
        let publishes = |part: &Part<'_>| {
            part.requests.last().is_some_and(|it| **it == policy::publish(&part.object))
        };
        let is_policy = |part: &Part<'_>| policy::is_published(&part.object) && publishes(part);
        self.parts.last().is_some_and(|last| {
            is_policy(last) && is_policy(part) && last.object.name == part.object.name
        })
    }

    /// The requests other than uploads, in an order that the device accepts.
    pub(super) fn requests(&self, is_floating: impl Fn(&str) -> bool) -> Vec<&'w Request> {
        let mut requests: Vec<&Request> = Vec::new();
        for Part { object, requests: own, .. } in &self.parts {
            let mut own = own.iter().copied().peekable();
            // Neighbouring changes to one policy share a draft.
            if policy::is_published(object)
                && requests.last() == Some(&&policy::publish(object))
                && own.next_if_eq(&&policy::open_draft(object)).is_some()
            {
                requests.pop();
            }
            requests.extend(own);
        }
        put_last(&mut requests, |request| !keeps_address(request));
        let is_route_domain = |request: &Request, method: &str| {
            request.method == method && request.uri.starts_with("/mgmt/tm/net/route-domain")
        };
        if let Some(last) = requests.iter().rposition(|request| is_route_domain(request, "POST")) {
            put_last(&mut requests[..=last], sets_default);
        }
        if let Some(first) = requests.iter().position(|request| is_route_domain(request, "DELETE"))
        {
            put_last(&mut requests[first..], |request| !sets_default(request));
        }
        let is_self = |request: &Request| request.uri.starts_with("/mgmt/tm/net/self");
        for run in requests.chunk_by_mut(|one, next| is_self(one) && is_self(next)) {
            // A floating self IP needs a local one on its network, from first to last.
            run.order_by_key(|request| match &*request.method {
                "DELETE" => 3 - u8::from(is_floating(&request.uri)),
                _ => u8::from(makes_floating(request)),
            });
        }
        requests
    }
}

/// The order is kept otherwise.
fn put_last(requests: &mut [&Request], is_late: fn(&Request) -> bool) {
    requests.order_by_key(|request| is_late(request));
}

/// Switching `autoDelete` off has to come before the virtual server goes.
fn keeps_address(request: &Request) -> bool {
    request.method == "PATCH"
        && request.body.as_object().is_some_and(|fields| fields.len() == 1)
        && element::flag(&request.body["autoDelete"]) == Some(false)
}

fn makes_floating(request: &Request) -> bool {
    request.body["trafficGroup"].as_str().is_some_and(|group| !group.ends_with("local-only"))
}

/// For a plan: the steps in which these writes take effect, if there is more than one.
pub(crate) fn describe_split(writes: &[Write]) -> Vec<String> {
    const MOST_NAMED: usize = 12;
    let batches = divide(writes, MOST_REQUESTS).unwrap_or_default();
    if batches.len() < 2 {
        return Vec::new();
    }
    let mut steps = Vec::new();
    for run in batches.chunk_by(|one, next| !one.is_transactional && !next.is_transactional) {
        let mut positions: Vec<_> =
            run.iter().flat_map(|it| &it.parts).map(|it| it.position).collect();
        positions.dedup();
        let first = &run[0].parts[0].object;
        let first =
            format!("{} {}", first.collection.rsplit('/').next().unwrap_or_default(), first.name);
        steps.push(match (positions.len(), run[0].is_transactional) {
            (1, _) => first,
            (count, true) => format!("a transaction of {count} from {first}"),
            (count, false) => format!("{count} one by one from {first}"),
        });
    }
    let more = steps.split_off(steps.len().min(MOST_NAMED)).len();
    steps.extend((more > 0).then(|| format!("{more} more")));
    vec![format!(
        "this is written in steps, and a failure undoes only its own: {}",
        steps.join("; then ")
    )]
}
