//! Borrowing the login of the Azure CLI.

use std::io;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use trueup_sdk::{Error, Host, Result};

use super::grant::{Grant, failed};

const PROGRAM: &str = if cfg!(windows) { "az.cmd" } else { "az" };
const USUAL_TIMEOUT: Duration = Duration::from_secs(60);
const CHECK_EVERY: Duration = Duration::from_millis(20);

pub(super) struct AzureCli {
    pub(super) tenant: Option<String>,
    pub(super) timeout: Option<Duration>,
}

impl AzureCli {
    pub(super) fn log_in(&self, host: &Host, audience: &str) -> Result<Grant> {
        let mut command = Command::new(PROGRAM);
        command.args(["account", "get-access-token", "--output", "json", "--resource", audience]);
        command.args(self.tenant.iter().flat_map(|tenant| ["--tenant", tenant]));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());

        let mut child = command.spawn().map_err(cannot_run)?;
        if let Err(error) = wait(&mut child, self.timeout.unwrap_or(USUAL_TIMEOUT), host) {
            drop(child.kill().and_then(|()| child.wait()));
            return Err(error);
        }
        let output = child.wait_with_output().map_err(cannot_run)?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(failed(&format!("the Azure CLI gave no token: {}", said.trim())));
        }
        let answer = serde_json::from_slice(&output.stdout).unwrap_or_default();
        Grant::read(&answer).ok_or_else(|| failed("the Azure CLI's answer holds no token"))
    }
}

fn wait(child: &mut Child, limit: Duration, host: &Host) -> Result<()> {
    let started = Instant::now();
    while child.try_wait().map_err(cannot_run)?.is_none() {
        if started.elapsed() > limit {
            return Err(failed(&format!(
                "the Azure CLI did not answer within {limit:?}; the target's `timeout` sets that"
            )));
        }
        host.sleep(CHECK_EVERY)?;
    }
    Ok(())
}

fn cannot_run(error: io::Error) -> Error {
    failed(&format!(
        "cannot run `{PROGRAM}`: {error}; install the Azure CLI, or give the target a credential \
         such as `token` or `client_secret`"
    ))
}
