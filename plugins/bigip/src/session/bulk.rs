//! Answering many reads from a collection's pages, or from the objects that hold them.

use std::collections::{BTreeMap, HashMap};

use serde_json::value::RawValue;
use trueup_sdk::{Live, Read, Result};

use super::client::Client;
use super::pages::{OBJECTS_PER_REQUEST, Page, path_of};
use super::read::{Reader, Relatives};
use crate::element;
use crate::object::Object;

impl Reader {
    /// `reads` are of one collection, and of its objects' subcollections.
    pub(super) fn read_many(&self, client: &Client, reads: &[Read]) -> Result<Vec<Option<Live>>> {
        let objects = reads.iter().map(|read| Object::parse(&read.location.uri));
        let objects = objects.collect::<Result<Vec<_>>>()?;
        let Some(Object { collection, .. }) = objects.first() else { return Ok(Vec::new()) };
        let mut by_outermost = BTreeMap::<_, Vec<_>>::new();
        for (at, object) in objects.iter().enumerate() {
            by_outermost.entry(&*object.name).or_default().push(at);
        }

        let mut found =
            self.pages.read(client, collection, by_outermost.keys().copied().collect())?;
        for (name, positions) in &by_outermost {
            if positions.len() >= OBJECTS_PER_REQUEST && !found.contains_key(name) {
                // If this fails, each entry's own read says why, or does better.
                let body = self.expanded(client, &Object::new(collection, name)).ok().flatten();
                let body = body.and_then(|body| serde_json::from_slice(&body).ok());
                found.extend(body.map(|body| (*name, body)));
            }
        }
        self.learn_partitions(client, objects.iter().filter_map(Object::partition))?;

        let (mut answers, mut relatives) = (vec![None; reads.len()], Relatives::default());
        for (name, positions) in by_outermost {
            let Some(outermost) = found.get(name) else { continue };
            relatives.outermost = Some(outermost.get().as_bytes());
            let mut entries = Entries { outermost, by_subcollection: HashMap::new() };
            for at in positions {
                let Some(body) = entries.find(&objects[at].inside) else { continue };
                let body = Some(body.get().into());
                answers[at] =
                    Some(self.live(client, &reads[at], &objects[at], body, &mut relatives)?);
            }
        }
        Ok(answers)
    }
}

/// Subcollections, each with a path or name.
type Inside = [(String, String)];

/// The entries in an object's expanded subcollections, indexed when first asked for.
struct Entries<'e> {
    outermost: &'e RawValue,
    by_subcollection: HashMap<(&'e Inside, &'e str), HashMap<String, &'e RawValue>>,
}

impl<'e> Entries<'e> {
    fn find(&mut self, inside: &'e Inside) -> Option<&'e RawValue> {
        let Some(((part, name), above)) = inside.split_last() else { return Some(self.outermost) };
        let holder = self.find(above)?;
        let entries = self.by_subcollection.entry((above, part));
        entries.or_insert_with(|| index(holder, part).unwrap_or_default()).get(name).copied()
    }
}

fn index<'e>(holder: &'e RawValue, subcollection: &str) -> Option<HashMap<String, &'e RawValue>> {
    let fields: HashMap<String, &RawValue> = serde_json::from_str(holder.get()).ok()?;
    let (_, reference) = fields.into_iter().find(|(field, _)| {
        field.strip_suffix("Reference").is_some_and(|it| element::is_field_of(it, subcollection))
    })?;
    let Page { items, .. } = serde_json::from_str(reference.get()).ok()?;
    Some(items.into_iter().filter_map(|item| Some((path_of(item)?, item))).collect())
}
