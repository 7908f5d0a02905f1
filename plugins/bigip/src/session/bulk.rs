//! Answering many reads from a collection's pages, or from the objects that hold them.

use std::time::Instant;

use foldhash::{HashMap, HashSet};
use serde_json::Value;
use trueup_doc::{Doc, Shape};
use trueup_sdk::{HttpRequest, Live, Read, Result};

use super::client::{Client, Repeat};
use super::list::is_collection;
use super::pages::{Item, Left, OBJECTS_PER_REQUEST, Page, Wanted};
use super::read::{Parents, Reader, Relatives, expanded};
use crate::element;
use crate::object::{Object, ROOT};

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
        let mut by_outermost = Wanted::default();
        for (at, object) in objects.iter().enumerate() {
            by_outermost.entry(&*object.name).or_default().push(at);
        }

        self.modules.require(client, &objects[0])?;
        self.learn_partitions(client, objects.iter().filter_map(Object::partition))?;

        let mut parents = Parents::new();
        let mut answer = |positions: &[usize], outermost: Item<'_>| {
            let mut entries = Entries { outermost, by_subcollection: HashMap::default() };
            for &at in positions {
                let Some(item) = entries.find(&objects[at].inside) else { continue };
                let (body, outermost) = (Some(item.text.into()), Some(outermost.text.as_bytes()));
                let own = Some(item.node).filter(|it| it.shape() == Shape::Object);
                let relatives = Relatives { own, outermost, parents: &mut parents };
                found(at, self.live(client, &reads[at], &objects[at], body, relatives)?);
            }
            Ok(())
        };
        let left = self
            .pages
            .read(client, collection, by_outermost, |_, positions, item| answer(positions, item))?;
        let absent = self.proven_absent(client, collection, &left)?;
        for (name, positions) in left.wanted.iter().filter(|(name, _)| !absent.contains(*name)) {
            // A holder that is too slow to read is not asked for again: its entries may do better.
            if positions.len() >= OBJECTS_PER_REQUEST
                && let Ok(reply) = client.send(
                    &HttpRequest::new("GET", &expanded(&Object::new(collection, name))),
                    Repeat::Never,
                )
                && let Ok(text) = str::from_utf8(&reply.body)
                && let Ok(holder) = Doc::from_json("the reply", text)
            {
                answer(positions, Item { node: holder.root(), text })?;
            }
        }
        for &at in absent.iter().flat_map(|name| &left.wanted[name]) {
            let relatives = Relatives { own: None, outermost: Some(b"{}"), parents: &mut parents };
            found(at, self.live(client, &reads[at], &objects[at], None, relatives)?);
        }
        Ok(())
    }

    /// Pages prove nothing, since an object may move from one to another. But one reply that has
    /// every name in the collection does, if the configuration was loaded before and after it.
    fn proven_absent<'w>(
        &self,
        client: &Client,
        collection: &str,
        left: &Left<'w>,
    ) -> Result<HashSet<&'w str>> {
        /// How many names in a reply are taken to cost as much as one request.
        const NAMES_PER_REQUEST: usize = 200;
        // The device may spell an IPv6 address or a route domain in a name otherwise.
        let mut absent: HashSet<_> =
            left.wanted.keys().copied().filter(|it| !it.contains([':', '%', ' '])).collect();
        let is_worth_it = |total: &usize| {
            absent.len() >= OBJECTS_PER_REQUEST && *total <= absent.len() * NAMES_PER_REQUEST
        };
        let Some(total) = left.total.filter(is_worth_it) else { return Ok(HashSet::default()) };

        self.presence.must_ask_again(client, Instant::now())?;
        let top = total + NAMES_PER_REQUEST;
        let uri = format!("{ROOT}{collection}?$top={top}&$select=fullPath");
        let reply = client.call("GET", &uri, &Value::Null, Repeat::Never)?;
        let items = element::list(&reply, "items");
        let is_whole = is_collection(&reply)
            && reply["nextLink"].is_null()
            && items.len() == total
            && reply["totalItems"].as_u64().is_none_or(|all| all == total as u64)
            && items.iter().all(|item| item["fullPath"].is_string());
        if !is_whole || !self.presence.is_loaded(client)? {
            return Ok(HashSet::default());
        }
        for path in items.iter().filter_map(|item| item["fullPath"].as_str()) {
            absent.remove(path);
        }
        Ok(absent)
    }
}

/// Subcollections, each with a path or name.
type Inside = [(String, String)];

/// The entries in an object's expanded subcollections, indexed when first asked for.
struct Entries<'e> {
    outermost: Item<'e>,
    by_subcollection: HashMap<(&'e Inside, &'e str), HashMap<&'e str, Item<'e>>>,
}

impl<'e> Entries<'e> {
    fn find(&mut self, inside: &'e Inside) -> Option<Item<'e>> {
        let Some(((part, name), above)) = inside.split_last() else { return Some(self.outermost) };
        let holder = self.find(above)?;
        let entries = self.by_subcollection.entry((above, part));
        entries.or_insert_with(|| index(holder, part).unwrap_or_default()).get(&**name).copied()
    }
}

fn index<'e>(holder: Item<'e>, subcollection: &str) -> Option<HashMap<&'e str, Item<'e>>> {
    let (_, reference) = holder.node.members().find(|(field, _)| {
        field.strip_suffix("Reference").is_some_and(|it| element::is_field_of(it, subcollection))
    })?;
    let items = Page::of(reference)?.items.into_iter();
    Some(items.filter_map(|item| Some((item.full_path()?, item))).collect())
}
