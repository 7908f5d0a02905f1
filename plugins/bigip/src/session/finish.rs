//! Making a change last: saving the configuration.

use serde_json::{Value, json};
use trueup_sdk::Error;

use super::client::{Client, Repeat};
use super::reply::{Cause, Outcome};

const SAVE_TASKS: &str = "/mgmt/tm/task/sys/config";

pub(super) fn save(client: &Client) -> Outcome<()> {
    let command = json!({"command": "save"});
    match client.call("POST", "/mgmt/tm/sys/config", &command, Repeat::Never) {
        // A large configuration takes longer to save than a request may last.
        Err(failure) if failure.cause == Cause::Uncertain => save_as_task(client, &command),
        outcome => outcome.map(drop),
    }
}

fn save_as_task(client: &Client, command: &Value) -> Outcome<()> {
    let task = client.call("POST", SAVE_TASKS, command, Repeat::Safe)?;
    let id = task["_taskId"].as_u64().or_else(|| task["_taskId"].as_str()?.parse().ok());
    let uri = format!("{SAVE_TASKS}/{}", id.ok_or_else(|| Error::new("the task has no id"))?);
    client.call("PUT", &uri, &json!({"_taskState": "VALIDATING"}), Repeat::Safe)?;
    client.poll(&uri, "the save", |task| match task["_taskState"].as_str()? {
        "COMPLETED" => Some(Ok(())),
        "FAILED" => Some(Err(Error::new("the task failed").into())),
        _ => None,
    })
}
