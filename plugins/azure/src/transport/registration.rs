//! Registering a subscription for a resource provider.

use std::time::Duration;

use trueup_sdk::{Backoff, Error, HttpRequest, Result};

use super::client::{Client, retry_after};
use super::refusal::{Refusal, read_object};
use crate::id::{ResourceId, is};
use crate::inventory::own_url;

/// The setting that allows it.
pub(crate) const REGISTER_PROVIDERS: &str = "register_providers";

/// Returns once the provider that a write of `id` was refused for is registered.
pub(super) fn register(
    client: &Client,
    id: &ResourceId<'_>,
    refusal: &Refusal,
    wait_for: Duration,
) -> Result<()> {
    let resource_type = id.resource_type();
    let own_namespace = resource_type.split('/').next().unwrap_or_default();
    // A resource may need another provider than its own.
    let namespace = refusal.quoted_namespace().unwrap_or(own_namespace);
    let provider = format!("{}/providers/{namespace}", id.subscription().unwrap_or_default());
    let failed = |cause| Error::new(format!("cannot register the provider {namespace}: {cause}"));

    let mut request = HttpRequest::new("POST", &own_url(&format!("{provider}/register")));
    let mut backoff = Backoff::new(wait_for);
    loop {
        let reply = client.read(&request).map_err(failed)?;
        let provider_state = read_object(&reply).map_err(failed)?;
        if provider_state["registrationState"].as_str().is_some_and(|it| is(it, "Registered")) {
            client.host.note(&format!("registered the provider {namespace}"));
            return Ok(());
        }
        if !backoff.wait(&client.host, retry_after(&reply), &format!("registering {namespace}"))? {
            return Err(failed(Error::new("no time is left in `wait_for`")));
        }
        request = HttpRequest::new("GET", &own_url(&provider));
    }
}
