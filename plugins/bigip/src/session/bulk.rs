//! Answering many reads from a collection's pages, or from the objects that hold them.

use std::collections::HashMap;

use serde_json::value::RawValue;
use trueup_sdk::{HttpRequest, Live, Read, Result};

use super::client::{Client, Repeat};
use super::pages::{OBJECTS_PER_REQUEST, Page, path_of};
use super::read::{Parents, Reader, Relatives, expanded};
use crate::element;
use crate::object::Object;

impl Reader {
    /// `reads` are of one collection, and of its objects' subcollections.
    pub(super) fn read_many(
        &self,
        client: &Client,
        reads: &[Read],
        found: &mut dyn FnMut(usize, Live),
    ) -> Result<()> {
        let objects = reads.iter().map(|read| Object::parse(&read.location.uri));
        let objects = objects.collect::<Result<Vec<_>>>()?;
        let Some(Object { collection, .. }) = objects.first() else { return Ok(()) };
        let mut by_outermost = HashMap::<_, Vec<_>>::new();
        for (at, object) in objects.iter().enumerate() {
            by_outermost.entry(&*object.name).or_default().push(at);
        }

        self.learn_partitions(client, objects.iter().filter_map(Object::partition))?;

        let mut parents = Parents::new();
        let mut answer = |name: &str, outermost: &RawValue| {
            let mut entries = Entries { outermost, by_subcollection: HashMap::new() };
            for &at in &by_outermost[name] {
                let Some(body) = entries.find(&objects[at].inside) else { continue };
                let (body, outermost) = (Some(body.get().into()), Some(outermost.get().as_bytes()));
                let relatives = Relatives { outermost, parents: &mut parents };
                found(at, self.live(client, &reads[at], &objects[at], body, relatives)?);
            }
            Ok(())
        };
        let wanted = by_outermost.keys().copied().collect();
        for name in self.pages.read(client, collection, wanted, &mut answer)? {
            // A holder that is too slow to read is not asked for again: its entries may do better.
            if by_outermost[name].len() >= OBJECTS_PER_REQUEST
                && let Ok(reply) = client.send(
                    &HttpRequest::new("GET", &expanded(&Object::new(collection, name))),
                    Repeat::Never,
                )
                && let Ok(holder) = serde_json::from_slice(&reply.body)
            {
                answer(name, holder)?;
            }
        }
        Ok(())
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
