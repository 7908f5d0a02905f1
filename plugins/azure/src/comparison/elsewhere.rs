//! Values that Azure keeps, but not where they were sent.

use trueup_sdk::{Answer, Field};

use super::fields::{clearing, is_empty};
use super::spelling;

/// A webhook's URL is returned as `endpointBaseUrl`, without the query that holds its key.
pub(super) fn base_url(field: &Field) -> Answer {
    if field.have.is_null() || !is_empty(field.live()) {
        return Answer::Default;
    }
    let base = |url: &str| {
        let url = spelling::url(url.split('?').next()?)?;
        Some(url.trim_end_matches('/').to_owned())
    };
    match (field.wanted().as_str(), field.have["endpointBaseUrl"].as_str()) {
        (Some(wanted), Some(live)) if base(wanted) != base(live) => Answer::Default,
        _ => Answer::NotCompared("Azure hides the URL's query, and the rest is the same.".into()),
    }
}

/// A secure value is never returned, so only another live source shows that it is not set yet.
pub(super) fn secure_value(field: &Field) -> Answer {
    let is_replaced = |source: &str| !is_empty(&field.have[source]) && field.want[source].is_null();
    if !is_empty(field.live()) {
        Answer::Default
    } else if is_replaced("value") || is_replaced("keyVaultUrl") {
        clearing(field, &["value", "keyVaultUrl", "identity"])
    } else {
        Answer::NotCompared("Azure does not return a secure value.".into())
    }
}

/// API Management moves a credential into a named value, and returns `{{its-name}}`.
pub(super) fn named_value(field: &Field) -> Answer {
    let is_reference = |text: &str| text.starts_with("{{") && text.ends_with("}}");
    match (field.wanted().as_str(), field.live().as_str()) {
        (Some(wanted), Some(live)) if is_reference(live) && !is_reference(wanted) => {
            Answer::NotCompared("Azure keeps it in a secret named value.".into())
        }
        _ => Answer::Default,
    }
}

/// A session reads it from `throughputSettings/default`. An offline comparison cannot.
pub(super) fn throughput(field: &Field) -> Answer {
    if field.live().is_null() {
        let why = "It is kept in `throughputSettings/default`, which gave no value.".into();
        Answer::Ignored { why, is_sent: true }
    } else {
        Answer::Default
    }
}
