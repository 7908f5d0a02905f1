//! Reading resources: in bulk where the plugin can, and otherwise one by one.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use trueup_engine::{Doc, Shape};
use trueup_sdk::{Live, Read};

use super::{Run, parallel};
use crate::manifest::Resource;
use crate::options::STOPPED;

/// `have`, and what the read said besides.
pub(super) type Reading = Result<(Option<Doc>, Live), String>;

impl Run<'_> {
    /// Reads one resource with a request of its own.
    pub(super) fn read(&self, target: usize, resource: &Resource) -> Reading {
        if self.options.is_stopped() {
            return Err(STOPPED.to_owned());
        }
        parse(self.sessions[target].read(&request(resource)).map_err(|error| error.message)?)
    }

    /// Reads resources of one target within its limit, and hands each to `work` with its
    /// position. No document outlives that call, and the results keep their order.
    pub(super) fn read_all<R: Send>(
        &self,
        target: usize,
        resources: &[&Resource],
        work: impl Fn(usize, Reading) -> R + Sync,
    ) -> Vec<R> {
        let readers = self.manifest.targets[target].readers;
        let in_bulk = parallel::map(&collections(resources), readers, |positions| {
            let mut results = BTreeMap::new();
            let reads = Reads(positions.iter().map(|at| resources[*at]).collect());
            if !self.options.is_stopped() {
                self.sessions[target].read_many(reads, |position, live| {
                    if let Some(&at) = positions.get(position) {
                        results.entry(at).or_insert_with(|| work(at, parse(live)));
                    }
                });
            }
            results
        });
        let mut results: Vec<_> = resources.iter().map(|_| None).collect();
        in_bulk.into_iter().flatten().for_each(|(at, result)| results[at] = Some(result));

        // Only its own read can show that a resource is absent.
        let left: Vec<_> = (0..results.len()).filter(|at| results[*at].is_none()).collect();
        let read = |at: &usize| work(*at, self.read(target, resources[*at]));
        let mut alone = parallel::map(&left, readers, read).into_iter();
        results.into_iter().filter_map(|result| result.or_else(|| alone.next())).collect()
    }
}

/// The positions of the resources of each collection that has several.
fn collections(resources: &[&Resource]) -> Vec<Vec<usize>> {
    let mut collections = BTreeMap::<_, Vec<_>>::new();
    for (at, resource) in resources.iter().enumerate() {
        if let Some(collection) = &resource.location.collection {
            collections.entry(collection).or_default().push(at);
        }
    }
    collections.into_values().filter(|positions| positions.len() > 1).collect()
}

/// Written as a list of requests, without ever holding them all.
struct Reads<'r>(Vec<&'r Resource>);

impl Serialize for Reads<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().copied().map(request))
    }
}

fn request(resource: &Resource) -> Read {
    let mut read = Read::default();
    (read.location, read.is_absent) = (resource.location.clone(), resource.is_absent);
    read.mentions = resource.mentions();
    read
}

/// A reply that is no resource is a failed read, never an absent resource.
fn parse(mut live: Live) -> Reading {
    let have = live.body.take().map(|body| Doc::from_json("the reply", body));
    match have.transpose().map_err(|problem| problem.to_string())? {
        Some(have) if have.root().shape() != Shape::Object => {
            Err("the reply is not a JSON object".into())
        }
        have => Ok((have, live)),
    }
}
