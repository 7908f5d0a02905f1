//! Lists, which come in pages.

use std::collections::HashSet;

use serde_json::Value;
use trueup_sdk::{Error, ErrorKind, HttpResponse, Result};

use super::client::Client;
use super::refusal::{Refusal, read_object};

const MOST_PAGES: usize = 5_000;

impl Client {
    /// Every item of a list; none if what would hold them does not exist.
    pub(crate) fn list(&self, url: &str) -> Result<Vec<Value>> {
        self.pages(url, self.get(url)?)
    }

    /// The same, but it is an error if what would hold them does not exist.
    pub(crate) fn list_scope(&self, url: &str) -> Result<Vec<Value>> {
        let reply = self.get(url)?;
        if Refusal::means_absent(&reply) {
            return Err(Error::of_kind(ErrorKind::Absent, "it does not exist"));
        }
        self.pages(url, reply)
    }

    /// Goes on from the reply to a GET of `url`.
    pub(super) fn pages(&self, url: &str, mut reply: HttpResponse) -> Result<Vec<Value>> {
        if Refusal::means_absent(&reply) {
            return Ok(Vec::new());
        }
        let (mut items, mut visited) = (Vec::new(), HashSet::from([url.to_owned()]));
        loop {
            let mut page = read_object(&reply)?;
            let found = page["value"].as_array_mut();
            items.append(found.ok_or_else(|| Error::new("the reply is not a list"))?);
            // Even an empty page may have another after it.
            match page["nextLink"].as_str() {
                None | Some("") => return Ok(items),
                Some(_) if visited.len() >= MOST_PAGES => {
                    return Err(Error::new(format!("the list has over {MOST_PAGES} pages")));
                }
                Some(link) if visited.insert(link.into()) => reply = self.get(link)?,
                Some(_) => return Err(Error::new("the list's pages go round in a circle")),
            }
        }
    }
}
