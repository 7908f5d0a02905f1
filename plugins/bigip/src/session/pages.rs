//! Reading many objects of one collection, a page at a time.

use std::sync::Mutex;
use std::time::Duration;

use foldhash::HashMap;
use trueup_doc::{Doc, Node, Shape};
use trueup_sdk::{HttpRequest, Result};

use super::client::{Client, Repeat};
use super::login::lock;
use super::reply::Cause;
use crate::element::is_on;
use crate::object::ROOT;

/// Large expanded reads time out on real devices.
pub(super) const PAGE: usize = 100;
/// How many objects in a page are taken to cost as much as one request.
pub(super) const OBJECTS_PER_REQUEST: usize = 10;

/// For each collection whose pages have timed out, the size that is left to try.
#[derive(Default)]
pub(super) struct Pages(Mutex<HashMap<String, usize>>);

/// An object in a reply.
#[derive(Clone, Copy)]
pub(super) struct Item<'p> {
    pub node: Node<'p>,
    /// Just what the device wrote.
    pub text: &'p str,
}

impl<'p> Item<'p> {
    /// An ephemeral item has none, as it may not answer to a read of its own.
    pub(super) fn full_path(self) -> Option<&'p str> {
        let path = self.node.get("fullPath").filter(|path| path.shape() == Shape::Text)?;
        let is_ephemeral = self.node.get("ephemeral").is_some_and(|it| is_on(&it.to_value()));
        (!is_ephemeral).then(|| path.text())
    }
}

/// Some of a collection, or an expanded subcollection.
pub(super) struct Page<'p> {
    pub items: Vec<Item<'p>>,
    total_items: Option<usize>,
}

impl<'p> Page<'p> {
    /// `None` if this is no page.
    pub(super) fn of(reply: Node<'p>) -> Option<Self> {
        let mut items = Vec::new();
        if let Some(list) = reply.get("items") {
            for (node, text) in list.elements().zip(list.written_objects()?) {
                items.push(Item { node, text });
            }
        } else if reply.shape() != Shape::Object {
            return None;
        }
        let total_items = match reply.get("totalItems").filter(|total| !total.is_null()) {
            Some(total) => Some(total.text().parse().ok()?),
            None => None,
        };
        Some(Self { items, total_items })
    }
}

/// Full paths, each with the positions of the reads that ask for it.
pub(super) type Wanted<'w> = HashMap<&'w str, Vec<usize>>;

/// What no page had.
pub(super) struct Left<'w> {
    pub wanted: Wanted<'w>,
    /// How many objects the collection has, if the pages told.
    pub total: Option<usize>,
}

impl Pages {
    /// Gives `found` those of the `wanted` paths that turn up, each with its subcollections, and
    /// returns the rest. Paging stops when single reads would be cheaper or a page fails, and an
    /// object may move to a page that has been read. So one that is left may well exist.
    pub(super) fn read<'w>(
        &self,
        client: &Client,
        collection: &str,
        mut wanted: Wanted<'w>,
        mut found: impl FnMut(&str, &[usize], Item<'_>) -> Result<()>,
    ) -> Result<Left<'w>> {
        let (mut skip, mut total) = (0, None);
        let budget = wanted.len() * OBJECTS_PER_REQUEST;
        let mut size = lock(&self.0).get(collection).copied().unwrap_or(PAGE);
        let mut is_worth_it = budget >= PAGE;
        while is_worth_it && size >= OBJECTS_PER_REQUEST {
            // This fails once the run has been stopped.
            client.host.sleep(Duration::ZERO)?;
            // Not by `nextLink`: the size may have changed since.
            let uri =
                format!("{ROOT}{collection}?expandSubcollections=true&$top={size}&$skip={skip}");
            let reply = match client.send(&HttpRequest::new("GET", &uri), Repeat::Never) {
                Ok(reply) => reply,
                Err(failure) if failure.cause == Cause::Uncertain => {
                    size /= 2;
                    lock(&self.0).insert(collection.into(), size);
                    continue;
                }
                Err(_) => break,
            };
            let Ok(reply) = Doc::from_json("the reply", reply.body) else { break };
            let Some(Page { items, total_items }) = Page::of(reply.root()) else { break };
            for item in &items {
                if let Some(path) = item.full_path()
                    && let Some(positions) = wanted.remove(path)
                {
                    found(path, &positions, *item)?;
                }
            }
            skip += items.len();
            total = total_items.or((items.len() < size).then_some(skip));
            let has_more = total_items.map_or(items.len() == size, |total| total > skip);
            // Without a total, all that is known is that there may be another page.
            let left = total_items.map_or(size, |total| total.saturating_sub(skip));
            is_worth_it = has_more
                && !items.is_empty()
                && skip < budget
                && left <= wanted.len() * OBJECTS_PER_REQUEST;
        }
        Ok(Left { wanted, total })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_items_own_path_counts_and_only_if_it_is_not_ephemeral() {
        for (item, path) in [
            (
                r#"{"name":"a","fullPath":"/A/a","x":[{"fullPath":"/B","ephemeral":"false"}]}"#,
                Some("/A/a"),
            ),
            (r#"{"x":{"fullPath":"/B"},"fullPath":"/A/a"}"#, Some("/A/a")),
            (r#"{"x\"fullPath":"/B","fullPath":"\/A\/a"}"#, Some("/A/a")),
            (r#"{"fullPath":"/A/a","x":[{"ephemeral":"true"}]}"#, Some("/A/a")),
            (r#"{"fullPath":"/A/a","ephemeral":"true"}"#, None),
        ] {
            let doc = Doc::from_json("", item).unwrap();
            assert_eq!(Item { node: doc.root(), text: item }.full_path(), path, "{item}");
        }
    }
}
