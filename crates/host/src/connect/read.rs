//! Reading resources: in bulk where the plugin can, and otherwise one by one.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use trueup_doc::{Doc, Shape};
use trueup_sdk::{Live, Read};

use super::{Run, on_targets, parallel};
use crate::manifest::{EntryId, Resource, TargetId};
use crate::options::STOPPED;

/// What a read found.
pub(crate) struct Reading {
    /// `None` if the resource does not exist.
    pub have: Option<Doc>,
    /// What the plugin said besides.
    pub live: Live,
}

/// Makes the request for a resource.
type Ask = fn(&Resource) -> Read;
/// Gets each reading once, with the position of its resource.
type Take<'t> = &'t (dyn Fn(usize, Result<Reading, String>) + Sync);

impl Run<'_> {
    /// Reads one resource with a request of its own.
    pub(crate) fn read(&self, target: TargetId, resource: &Resource) -> Result<Reading, String> {
        self.read_one(target, &request(resource))
    }

    fn read_one(&self, target: TargetId, read: &Read) -> Result<Reading, String> {
        if self.options.is_stopped() {
            return Err(STOPPED.to_owned());
        }
        parse(self.connection(target)?.read(read)?)
    }

    /// As [`read_all`](Self::read_all), for entries.
    pub(crate) fn read_each<R: Send>(
        &self,
        entries: &[EntryId],
        work: impl Fn(EntryId, Result<Reading, String>) -> R + Sync,
    ) -> Vec<R> {
        let entries_read = entries.iter().map(|it| &self.entries[*it]);
        let resources: Vec<_> = entries_read.map(|it| (it.target, &*it.resource)).collect();
        self.read_all(&resources, |at, reading| work(entries[at], reading))
    }

    /// The same just before a write, when a bulk read is good enough only if it is exact.
    pub(crate) fn read_each_afresh<R: Send>(
        &self,
        entries: &[EntryId],
        work: impl Fn(EntryId, Result<Reading, String>) -> R + Sync,
    ) -> Vec<R> {
        if entries.iter().all(|it| self.target_of(*it).vendor.description().bulk_reads_are_exact) {
            return self.read_each(entries, work);
        }
        self.on_each(entries, |entry| {
            work(entry, self.read(self.entries[entry].target, &self.entries[entry].resource))
        })
    }

    /// Reads resources, in bulk where that pays, and hands each to `work` with its position. No
    /// document outlives that call, and the results keep their order.
    pub(crate) fn read_all<R: Send>(
        &self,
        resources: &[(TargetId, &Resource)],
        work: impl Fn(usize, Result<Reading, String>) -> R + Sync,
    ) -> Vec<R> {
        self.read_with(request, resources, work)
    }

    /// The same, with every part of each resource that may name another.
    pub(crate) fn search_all<R: Send>(
        &self,
        resources: &[(TargetId, &Resource)],
        work: impl Fn(usize, Result<Reading, String>) -> R + Sync,
    ) -> Vec<R> {
        let ask = |resource: &Resource| {
            let mut read = request(resource);
            read.is_searched = true;
            read
        };
        self.read_with(ask, resources, work)
    }

    fn read_with<R: Send>(
        &self,
        ask: Ask,
        resources: &[(TargetId, &Resource)],
        work: impl Fn(usize, Result<Reading, String>) -> R + Sync,
    ) -> Vec<R> {
        let results = parallel::Results::new(resources.len());
        self.visit(ask, resources, &|at, reading| results.put(at, work(at, reading)));
        results.in_order()
    }

    fn visit(&self, ask: Ask, resources: &[(TargetId, &Resource)], take: Take<'_>) {
        let targets: Vec<_> = resources.iter().map(|(target, _)| *target).collect();
        on_targets(&targets, &|target, positions| {
            let its_own: Vec<_> = positions.iter().map(|at| resources[*at].1).collect();
            self.visit_on(target, ask, &its_own, &|at, reading| take(positions[at], reading));
        });
    }

    fn visit_on(&self, target: TargetId, ask: Ask, resources: &[&Resource], take: Take<'_>) {
        let readers = self.target(target).readers;
        let is_exact = self.target(target).vendor.description().bulk_reads_are_exact;
        let is_read: Vec<_> = resources.iter().map(|_| AtomicBool::new(false)).collect();
        let collections = collections(resources);
        parallel::for_each(collections.len(), readers, &|collection| {
            if self.options.is_stopped() {
                return;
            }
            let Ok(connection) = self.connection(target) else { return };
            let positions = &collections[collection];
            let read = |position: usize| ask(resources[positions[position]]);
            connection.read_many(positions.len(), &read, &mut |position, live| {
                if let Some(&at) = positions.get(position)
                    && (is_exact || live.body.is_some())
                    && !is_read[at].swap(true, Ordering::Relaxed)
                {
                    take(at, parse(live));
                }
            });
        });

        // What a bulk read did not find may well exist.
        let left = (0..resources.len()).filter(|at| !is_read[*at].load(Ordering::Relaxed));
        let left: Vec<_> = left.collect();
        parallel::for_each(left.len(), readers, &|job| {
            take(left[job], self.read_one(target, &ask(resources[left[job]])));
        });
    }
}

/// The positions of the resources of each collection that has several.
fn collections(resources: &[&Resource]) -> Vec<Vec<usize>> {
    let mut collections = BTreeMap::<_, Vec<_>>::new();
    for (at, resource) in resources.iter().enumerate() {
        if let Some(collection) = &resource.location.common.collection {
            collections.entry(collection).or_default().push(at);
        }
    }
    collections.into_values().filter(|positions| positions.len() > 1).collect()
}

fn request(resource: &Resource) -> Read {
    let mut read = Read::default();
    read.location = resource.location.whole();
    read.is_absent = resource.is_absent;
    read.is_described = resource.manages_all || !resource.remove.is_empty();
    read.mentions = resource.mentions();
    read
}

/// A reply that is no resource is a failed read, never an absent resource.
fn parse(mut live: Live) -> Result<Reading, String> {
    let have = live.body.take().map(|body| Doc::from_json("the reply", body));
    match have.transpose().map_err(|problem| problem.to_string())? {
        Some(have) if have.root().shape() != Shape::Object => {
            Err("the reply is not a JSON object".into())
        }
        have => Ok(Reading { have, live }),
    }
}
