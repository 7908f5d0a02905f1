//! Credentials: one token for the run, or basic authentication.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use trueup_sdk::{Error, ErrorKind, Host, HttpRequest, Result, Target};

use super::reply::{Cause, Failure};

const TOKEN_HEADER: &str = "X-F5-Auth-Token";
const LIFETIME: Duration = Duration::from_secs(1200);
/// The device counts a token's life from its issue, and allows no more than this.
const LONGEST_LIFETIME: Duration = Duration::from_secs(36_000);
const RENEWAL_MARGIN: Duration = Duration::from_secs(60);
const NEW_FOR: Duration = Duration::from_secs(5);

pub(super) enum Login {
    Basic(String),
    Token { credentials: Value, token: Mutex<Option<Token>> },
}

pub(super) struct Token {
    text: String,
    issued: Instant,
    lifetime: Duration,
}

impl Login {
    pub(super) fn new(target: &Target, host: &Host) -> Result<Self> {
        let [username, password] =
            ["username", "password"].map(|name| target.text(name).unwrap_or_default());
        match target.text("auth").unwrap_or("token") {
            "token" => {
                let provider = target.text("login_provider").unwrap_or("tmos");
                let credentials = json!({"username": username, "password": password, "loginProviderName": provider});
                Ok(Self::Token { credentials, token: Mutex::default() })
            }
            "basic" => {
                let encoded = BASE64_STANDARD.encode(format!("{username}:{password}"));
                host.hide(&encoded);
                Ok(Self::Basic(format!("Basic {encoded}")))
            }
            other => Err(Error::new(format!("`auth` cannot be `{other}`; use token or basic"))),
        }
    }

    pub(super) fn header_name(&self) -> &'static str {
        match self {
            Self::Basic(_) => "Authorization",
            Self::Token { .. } => TOKEN_HEADER,
        }
    }

    /// The value of that header. It logs in or renews the token if need be.
    pub(super) fn credential(&self, host: &Host) -> Result<String> {
        let (credentials, mut held) = match self {
            Self::Basic(header) => return Ok(header.clone()),
            Self::Token { credentials, token } => (credentials, lock(token)),
        };
        if let Some(spent) = held.take_if(|token| token.is_expiring() && !token.extend(host)) {
            spent.give_back(host);
        }
        let token = match &mut *held {
            Some(token) => token,
            none => none.insert(Token::obtain(credentials, host)?),
        };
        Ok(token.text.clone())
    }

    pub(super) fn has_new_token(&self) -> bool {
        let Self::Token { token, .. } = self else { return false };
        lock(token).as_ref().is_some_and(|token| token.issued.elapsed() < NEW_FOR)
    }

    /// Drops a token that the device refused, unless another thread has replaced it already.
    pub(super) fn discard(&self, refused: &str, host: &Host) {
        self.give_back_if(host, |token| token.text == refused);
    }

    pub(super) fn log_out(&self, host: &Host) {
        self.give_back_if(host, |_| true);
    }

    fn give_back_if(&self, host: &Host, is_done: impl FnOnce(&mut Token) -> bool) {
        if let Self::Token { token, .. } = self
            && let Some(token) = lock(token).take_if(is_done)
        {
            token.give_back(host);
        }
    }
}

impl Token {
    fn obtain(credentials: &Value, host: &Host) -> Result<Self> {
        let issued = Instant::now();
        let failed = |kind, cause: &str| Error::of_kind(kind, format!("cannot log in: {cause}"));
        let request = HttpRequest::new("POST", "/mgmt/shared/authn/login").json(credentials);
        let reply = host.send(&request).map_err(|error| match error.kind {
            // A target that hangs at the login is not asked again and again.
            ErrorKind::NoReply => failed(ErrorKind::Unreachable, &error.message),
            kind => failed(kind, &error.message),
        })?;
        if !reply.is_success() {
            let Failure { cause, message } = Failure::of(&reply);
            let may_pass =
                matches!(cause, Cause::Unavailable | Cause::Unregistered | Cause::Uncertain);
            return Err(failed(
                if may_pass { ErrorKind::NoReply } else { ErrorKind::Failed },
                &message,
            ));
        }
        let token = &reply.json()?["token"];
        let text = token["token"].as_str().ok_or_else(|| {
            Error::new("the reply to the login holds no token; is this a BIG-IP?")
        })?;
        host.hide(text);
        // The device's clock may be off, so only the difference between its times is used.
        let span = token["expirationMicros"].as_u64().zip(token["lastUpdateMicros"].as_u64());
        let span = span.and_then(|(end, start)| end.checked_sub(start)).map(Duration::from_micros);
        let lifetime = span.or(token["timeout"].as_u64().map(Duration::from_secs));
        Ok(Self { text: text.to_owned(), issued, lifetime: lifetime.unwrap_or(LIFETIME) })
    }

    fn is_expiring(&self) -> bool {
        self.issued.elapsed() + RENEWAL_MARGIN.min(self.lifetime / 2) >= self.lifetime
    }

    fn extend(&mut self, host: &Host) -> bool {
        self.lifetime = self.issued.elapsed() + LIFETIME;
        let body = json!({"timeout": self.lifetime.as_secs()});
        self.lifetime <= LONGEST_LIFETIME
            && host.send(&self.request("PATCH", &body)).is_ok_and(|reply| reply.is_success())
    }

    /// A user may hold only 100 tokens. One that cannot be given back expires by itself.
    fn give_back(self, host: &Host) {
        drop(host.send(&self.request("DELETE", &Value::Null)));
    }

    fn request(&self, method: &str, body: &Value) -> HttpRequest {
        let name = utf8_percent_encode(&self.text, NON_ALPHANUMERIC);
        let uri = format!("/mgmt/shared/authz/tokens/{name}");
        HttpRequest::new(method, &uri).json(body).header(TOKEN_HEADER, &self.text)
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
