//! A plugin's requests for a change. Their bodies stay flat until they are shown or sent.

use std::sync::Arc;

use trueup_doc::{Doc, KEEP_LIVE, Node};
use trueup_engine::BodyForm;
use trueup_engine::inspect::{FlatBody, shapes};
use trueup_sdk as sdk;

use super::assess::warning;
use super::{Findings, Request, Subject};

#[derive(Clone)]
pub(crate) struct FlatRequest {
    /// Its own `body` is null.
    rest: sdk::Request,
    body: Arc<Doc>,
}

/// A write, with its secrets in clear.
pub(crate) struct FlatWrite {
    /// It has no requests.
    pub rest: sdk::Write,
    requests: Vec<FlatRequest>,
}

impl FlatRequest {
    /// A plugin may put live values into a request, which the engine has not seen there.
    pub(crate) fn shown(&self) -> Request {
        let sdk::Request { method, uri, .. } = self.rest.clone();
        Request { method, uri, body: shapes::hidden_tree(self.body.root()) }
    }
}

impl PartialEq for FlatRequest {
    fn eq(&self, other: &Self) -> bool {
        self.rest == other.rest && self.body.root().is_identical(other.body.root())
    }
}

impl FlatWrite {
    pub(crate) fn with_trees(self) -> sdk::Write {
        let mut write = self.rest;
        for FlatRequest { rest: mut request, body } in self.requests {
            request.body = body.root().to_value();
            write.requests.push(request);
        }
        write
    }
}

/// Asks for the steps twice if there are secrets: for the body to send, and for the one to show.
pub(super) fn plan_write(
    subject: Subject<'_>,
    mut change: sdk::Change,
    have: Option<Node<'_>>,
    body: Option<FlatBody>,
    findings: &mut Findings,
) -> Result<FlatWrite, String> {
    let (mut sent, mut without_secrets) = (b"null".to_vec(), None);
    if let Some(body) = body {
        change.form = sdk_form(body.form);
        (sent, without_secrets) = (body.sent, body.without_secrets);
    }
    let (steps, requests) = ask(subject, &change, sent, have)?;
    if requests.is_empty() && subject.resource.query.is_some() {
        return Err("only the result of `config_query` differs, so there is nothing to send; \
                    check the query"
            .into());
    }
    if !subject.resource.lacks_secrets && requests.iter().any(|it| has_hole(&it.body)) {
        return Err("it leaves a credential as it is, but the live resource has none there; \
                    write `${env:NAME}` in place of `${keep:...}`"
            .into());
    }
    findings.requests = match without_secrets {
        Some(body) => ask(subject, &change, body, have)?.1,
        None => requests.clone(),
    };
    findings.warnings.extend(steps.notices.iter().map(warning));
    findings.references = steps.references;
    findings.remarks = steps.remarks;
    findings.needs = steps.needs;
    findings.interrupted = steps.interrupted;
    findings.is_own_to_unit = steps.is_own_to_unit;

    let mut rest = sdk::Write::default();
    rest.location = change.location;
    rest.options = change.options;
    rest.action = change.action;
    Ok(FlatWrite { rest, requests })
}

/// A comparator's own answer may hold one, and it would be written as the credential.
fn has_hole(body: &Doc) -> bool {
    body.may_contain(KEEP_LIVE) && body.root().any(&|value| value.text().contains(KEEP_LIVE))
}

/// The steps come without their requests.
fn ask(
    subject: Subject<'_>,
    change: &sdk::Change,
    body: Vec<u8>,
    have: Option<Node<'_>>,
) -> Result<(sdk::Steps, Vec<FlatRequest>), String> {
    let mut steps = subject.vendor.backend().flat_steps(change, body, have)?;
    if steps.bodies.len() != steps.rest.requests.len() {
        return Err("the plugin gave the wrong number of bodies".into());
    }
    let mut requests = Vec::new();
    for (rest, body) in steps.rest.requests.drain(..).zip(steps.bodies) {
        let body = Doc::from_json("the request", body).map_err(|problem| problem.to_string())?;
        requests.push(FlatRequest { rest, body: Arc::new(body) });
    }
    Ok((steps.rest, requests))
}

fn sdk_form(form: BodyForm) -> sdk::BodyForm {
    match form {
        BodyForm::Changes => sdk::BodyForm::Changes,
        BodyForm::Wanted => sdk::BodyForm::Wanted,
        _ => sdk::BodyForm::Whole,
    }
}
