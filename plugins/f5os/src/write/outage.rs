//! Stopping a deployed tenant around a change that F5OS would otherwise refuse.

use trueup_sdk::{BodyForm, Change, Notice, Steps};

use crate::context::Context;
use crate::path::Path;
use crate::tenant::{self, DEPLOYED, RUNNING_STATE, Settings};

/// Adds the requests that stop, and perhaps restart, each tenant that needs it.
pub(super) fn plan(path: &Path, change: &Change, context: Context, steps: &mut Steps) {
    let written = Settings::by_tenant(path, &change.body);
    let is_whole = change.form == BodyForm::Whole;
    for (name, live) in Settings::by_tenant(path, &change.have) {
        let Some(written) = written.get(&name) else { continue };
        let is_deployed =
            live.running_state().map_or(context.is_in_deployed_tenant, |it| it == DEPLOYED);
        if !is_deployed {
            continue;
        }
        let stays_deployed = match written.running_state() {
            Some(state) => state == DEPLOYED,
            None => !is_whole || context.is_in_deployed_tenant,
        };
        let needs_stop = written.alter_fixed(&live, is_whole);
        let outage = match (stays_deployed, needs_stop && context.allows_outage) {
            (true, false) => continue,
            (true, true) => "is stopped for this change, and then deployed again",
            (false, _) => "is running, and this change stops it",
        };
        steps.notices.push(Notice::new("outage", format!("tenant `{name}` {outage}")));
        if needs_stop {
            steps.requests.insert(0, tenant::stop(&name));
            steps.interrupted.extend(running_state_path(&name, change).filter(|_| stays_deployed));
        }
        if stays_deployed && written.running_state().is_none() {
            steps.requests.push(tenant::start(&name));
        }
    }
}

/// Where a tenant's running state is in the resource: beside the settings that change.
fn running_state_path(name: &str, change: &Change) -> Option<String> {
    let element = format!("tenant[{name}]/");
    let is_own = |path: &&String| path.contains(&element) || !path.contains("tenant[");
    let (tenant, _) = change.paths.iter().filter(is_own).find_map(|it| it.split_once("config/"))?;
    Some(format!("{tenant}config/{RUNNING_STATE}"))
}
