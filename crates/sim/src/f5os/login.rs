//! Basic logins, tokens and lockout.

use std::collections::HashMap;
use std::time::Duration;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};

use super::checks::USERNAMES;
use super::refusal::{Outcome, Refusal};
use super::tree::{all, setting};
use crate::faults::Faults;
use crate::http::Request;
use crate::service::random_word;

const MINUTE: Duration = Duration::from_secs(60);
const MOST_RENEWALS: u8 = 5;

pub(super) struct Logins {
    pub passwords: HashMap<String, String>,
    tokens: HashMap<String, Token>,
    /// For each user, the bad passwords in a row and the time of the last.
    failures: HashMap<String, (u32, Duration)>,
    last_login: Option<Duration>,
}

#[derive(Clone, Copy)]
struct Token {
    expires: Duration,
    lifetime: Duration,
    renewals: u8,
}

impl Logins {
    pub(super) fn new(admin_password: &str) -> Self {
        Self {
            passwords: HashMap::from([("admin".into(), admin_password.into())]),
            tokens: HashMap::new(),
            failures: HashMap::new(),
            last_login: None,
        }
    }

    /// Lets a request in, and returns the new token that its reply must carry, if any.
    pub(super) fn admit(
        &mut self,
        request: &Request,
        is_root: bool,
        tree: &Value,
        faults: &mut Faults,
    ) -> Outcome<Option<String>> {
        let now = request.now;
        if let Some(sent) = request.header("x-auth-token") {
            if faults.strikes("token-expired") {
                self.tokens.remove(sent);
            }
            let token = self.tokens.get(sent).filter(|token| now < token.expires);
            let token = *token.ok_or_else(|| denied(401))?;
            let is_old = token.expires - now <= token.lifetime / 3;
            if faults.strikes("token-replaced") {
                self.tokens.remove(sent);
                return Ok(Some(self.issue(now, tree, token.renewals)));
            }
            let renews =
                is_old && token.renewals < MOST_RENEWALS && !faults.strikes("no-token-renewal");
            return Ok(renews.then(|| self.issue(now, tree, token.renewals + 1)));
        }
        self.check_password(request, tree, faults)?;
        let enabled = setting(tree, "system/aaa/authentication/config/basic/enabled") == true;
        if !is_root && (!enabled || faults.strikes("basic-disabled")) {
            return Err(denied(403));
        }
        let too_soon = self.last_login.is_some_and(|last| now < last + MINUTE);
        if too_soon && faults.strikes("login-limit") {
            return Err(denied(401));
        }
        self.last_login = Some(now);
        Ok(Some(self.issue(now, tree, 0)))
    }

    fn check_password(&mut self, request: &Request, tree: &Value, faults: &Faults) -> Outcome {
        let (user, password) = request.basic_credentials().ok_or_else(|| denied(401))?;
        let users = all(tree, USERNAMES);
        let exists = users.iter().any(|name| **name == user);
        let right = self.passwords.get(&user).filter(|_| exists).ok_or_else(|| denied(401))?;
        let (failures, last) = self.failures.entry(user).or_default();
        let allowed = if faults.is_on("lockout") { 3 } else { 10 };
        if *failures >= allowed && request.now < *last + MINUTE {
            return Err(denied(401));
        }
        if password != *right {
            *failures = failures.saturating_add(1);
            *last = request.now;
            return Err(denied(401));
        }
        *failures = 0;
        Ok(())
    }

    fn issue(&mut self, now: Duration, tree: &Value, renewals: u8) -> String {
        let minutes = setting(tree, "system/aaa/restconf-token/config/lifetime").as_u64();
        let lifetime = Duration::from_secs(60 * minutes.unwrap_or_default());
        let parts = [json!({"alg": "HS256", "typ": "JWT"}), json!({"renewals": renewals})];
        let [header, claims] = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string()));
        let text = format!("{header}.{claims}.{}", random_word(43));
        self.tokens.retain(|_, token| now < token.expires);
        self.tokens.insert(text.clone(), Token { expires: now + lifetime, lifetime, renewals });
        text
    }
}

fn denied(status: u16) -> Refusal {
    Refusal::new(status, "access-denied", "")
}
