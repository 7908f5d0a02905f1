//! Sending a run's writes to one unit.

use std::collections::{BTreeSet, HashSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use serde_json::Value;
use trueup_sdk::{Error, ErrorKind, Notice, Result, Write};

use super::batch::{self, Batch, MOST_REQUESTS, Part};
use super::client::Client;
use super::login::lock;
use super::read::Reader;
use super::transaction::{self, Purpose};
use super::upload::Staged;
use crate::object::Object;
use crate::steps::{policy, why_not_rolled_back};

/// Starts the reminder that a draft of this run's may be open.
pub(super) const DRAFT: &str = "draft ";
/// Half of a transaction's usual time limit.
const TIME_TO_QUEUE: Duration = Duration::from_secs(60);

pub(super) struct Writer {
    /// The most requests in a transaction. It shrinks when one expires.
    most: AtomicUsize,
    /// The drafts that an earlier run did not get to publish or delete.
    pub left_drafts: Mutex<BTreeSet<String>>,
}

impl Default for Writer {
    fn default() -> Self {
        Self { most: MOST_REQUESTS.into(), left_drafts: Mutex::default() }
    }
}

impl Writer {
    /// After a failure, nothing more is sent.
    pub(super) fn write_all(
        &self,
        client: &Client,
        reader: &Reader,
        writes: &[Write],
    ) -> Vec<Result<()>> {
        let in_time = TIME_TO_QUEUE.as_micros() / client.time_per_request().as_micros().max(1);
        let most = self.most.load(Relaxed).min(in_time as usize).max(1);
        let batches = match batch::divide(writes, most) {
            Ok(batches) => batches,
            Err(error) => return vec![Err(error); writes.len()],
        };
        let (mut results, mut is_begun) = (vec![Ok(()); writes.len()], vec![false; writes.len()]);
        let mut failure: Option<Error> = None;
        for batch in &batches {
            let errors = match &failure {
                Some(earlier) => vec![not_tried(earlier); batch.parts.len()],
                None => match self.send(client, reader, batch, Purpose::Apply) {
                    Ok(()) => Vec::new(),
                    Err(error) => blame(batch, failure.insert(error)),
                },
            };
            reader.forget_partitions();
            for (Part { position, .. }, error) in batch.parts.iter().zip(&errors) {
                if results[*position].is_ok() {
                    results[*position] =
                        Err(error.clone().in_doubt(error.is_in_doubt() || is_begun[*position]));
                }
            }
            for part in batch.parts.iter().filter(|_| errors.is_empty()) {
                is_begun[part.position] = true;
            }
        }
        results
    }

    /// The device checks one transaction, and so only the writes that could go in the first.
    pub(super) fn validate(
        &self,
        client: &Client,
        reader: &Reader,
        writes: &[Write],
    ) -> Result<Vec<Notice>> {
        let can_be_checked = |part: &Part<'_>| {
            why_not_rolled_back(&part.object, &part.write.requests).is_none()
                && !policy::is_published(&part.object)
        };
        let is_monitor_delete = |part: &Part<'_>| {
            part.object.collection.contains("/monitor/")
                && part.write.action == trueup_sdk::Action::Delete
        };
        let parts =
            batch::parts(writes)?.into_iter().skip_while(|it| it.object.is_a("sys/provision"));
        let parts =
            parts.take_while(|it| can_be_checked(it) && !is_monitor_delete(it)).take(MOST_REQUESTS);
        let first = Batch { parts: parts.collect(), is_transactional: true };
        self.send(client, reader, &first, Purpose::Validate)?;
        let unchecked = writes.len() - first.parts.len();
        let message =
            format!("changes outside the first transaction were not checked: {unchecked}");
        Ok((unchecked > 0).then(|| Notice::new("not-validated", message)).into_iter().collect())
    }

    fn send(
        &self,
        client: &Client,
        reader: &Reader,
        batch: &Batch<'_>,
        purpose: Purpose,
    ) -> Result<()> {
        client.host.check_running()?;
        let mut staged = Staged::new(client);
        batch.parts.iter().try_for_each(|part| staged.add(part.write))?;
        let requests = batch.requests(|uri| reader.is_floating(uri));
        match requests[..] {
            [] => Ok(()),
            // One request is already all or nothing.
            [request] if purpose == Purpose::Apply => transaction::send_alone(client, request),
            _ if batch.is_transactional => {
                transaction::send_together(client, &requests, purpose, &|queued| {
                    self.most.store(queued / 2, Relaxed);
                })
            }
            _ if policy::is_published(&batch.parts[0].object) => {
                self.send_through_draft(client, reader, &batch.parts[0].object, &requests)
            }
            _ => send_one_by_one(client, &batch.parts[0], &requests),
        }
    }

    /// Nothing takes effect before the last request, which publishes the draft.
    fn send_through_draft(
        &self,
        client: &Client,
        reader: &Reader,
        object: &Object,
        requests: &[&trueup_sdk::Request],
    ) -> Result<()> {
        let draft = policy::draft_of(object).name;
        if lock(&self.left_drafts).contains(&draft) {
            self.discard_draft(client, &draft)?;
        }
        if reader.presence.find(client, &Object::new("ltm/policy", &draft).uri())?.is_some() {
            return Err(Error::new(format!(
                "someone else's draft {draft} is open; publish or delete it first"
            )));
        }
        // Without the reminder, a draft that a crash leaves is taken for someone else's.
        drop(client.host.remind(&format!("{DRAFT}{draft}")));
        for (position, request) in requests.iter().enumerate() {
            let Err(error) = transaction::send_alone(client, request) else { continue };
            if position == 0 && !error.is_in_doubt() {
                client.host.forget(&format!("{DRAFT}{draft}"));
            } else if let Err(left) = self.discard_draft(client, &draft) {
                client.host.note(&left.message);
            }
            let may_be_published = error.is_in_doubt() && position + 1 == requests.len();
            return Err(error.in_doubt(may_be_published));
        }
        client.host.forget(&format!("{DRAFT}{draft}"));
        Ok(())
    }

    /// Deletes a draft of trueup's own.
    pub(super) fn discard_draft(&self, client: &Client, draft: &str) -> Result<()> {
        let uri = Object::new("ltm/policy", draft).uri();
        if !client.try_once("DELETE", &uri, &Value::Null) && !matches!(client.probe(&uri), Ok(None))
        {
            lock(&self.left_drafts).insert(draft.to_owned());
            return Err(Error::new(format!(
                "the draft {draft} could not be deleted; the next apply tries again"
            )));
        }
        lock(&self.left_drafts).remove(draft);
        client.host.forget(&format!("{DRAFT}{draft}"));
        Ok(())
    }
}

/// An object that is created but cannot be completed is deleted again.
fn send_one_by_one(
    client: &Client,
    part: &Part<'_>,
    requests: &[&trueup_sdk::Request],
) -> Result<()> {
    for (position, request) in requests.iter().enumerate() {
        let Err(error) = transaction::send_alone(client, request) else { continue };
        let is_undone = || {
            requests[0].method == "POST"
                && client.try_once("DELETE", &part.object.uri(), &Value::Null)
        };
        return Err(if position == 0 || !error.is_in_doubt() && is_undone() {
            error
        } else {
            error.in_doubt(true)
        });
    }
    Ok(())
}

fn not_tried(earlier: &Error) -> Error {
    let error = match earlier.kind {
        ErrorKind::Skipped => earlier.clone(),
        // The host tries these again, too.
        ErrorKind::Stale => Error::of_kind(
            ErrorKind::Stale,
            format!("not tried, as an earlier write failed: {earlier}"),
        ),
        _ => Error::of_kind(
            ErrorKind::Skipped,
            format!("not tried, as an earlier write failed: {earlier}"),
        ),
    };
    error.in_doubt(false)
}

/// One error for each part. A refusal names an object, or something that one refers to; the
/// others in its transaction were not at fault.
fn blame(batch: &Batch<'_>, error: &Error) -> Vec<Error> {
    let words = error.message.split(|it: char| it.is_whitespace() || "()'\",".contains(it));
    let words: Vec<_> =
        words.map(|it| it.trim_end_matches(['.', ':'])).filter(|it| !it.is_empty()).collect();
    let is_named = |part: &&Part<'_>| {
        words.contains(&part.object.own_name()) || words.contains(&&*part.object.name)
    };
    // Of a value, the device says only what it is.
    let quoted = error.message.split('"').skip(1).step_by(2).last();
    let mentioned = words
        .iter()
        .copied()
        .filter(|it| it.starts_with('/'))
        .chain(quoted)
        .map(|it| it.rsplit('/').next().unwrap_or(it));
    let mentioned: Vec<_> =
        mentioned.chain(error.message.split(['(', ')']).skip(1).step_by(2)).collect();
    let mentions = |part: &&Part<'_>| {
        let body: String = part.requests.iter().map(|it| it.body.to_string()).collect();
        body.split(['"', '/', ' ']).any(|word| !word.is_empty() && mentioned.contains(&word))
    };
    let mut at_fault: Vec<_> = batch.parts.iter().filter(is_named).collect();
    if at_fault.is_empty() {
        at_fault.extend(batch.parts.iter().filter(mentions));
    }
    let is_refusal = error.kind == ErrorKind::Failed && !error.is_in_doubt();
    let Some(first) = at_fault.first().filter(|_| is_refusal) else {
        return vec![error.clone(); batch.parts.len()];
    };
    let along = Error::of_kind(
        ErrorKind::Skipped,
        format!(
            "not written, because it is in one transaction with {}, which was refused",
            first.write.location.uri
        ),
    );
    let at_fault: HashSet<_> = at_fault.iter().map(|part| part.position).collect();
    batch
        .parts
        .iter()
        .map(|part| if at_fault.contains(&part.position) { error } else { &along }.clone())
        .collect()
}
