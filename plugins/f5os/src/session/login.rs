//! Trading the password for a token, as seldom as possible.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use trueup_sdk::{Error, ErrorKind, Host, HttpRequest, HttpResponse, Result, Target};

use super::refusal::Refusal;
use super::{MEDIA_TYPE, TOKEN_HEADER};

/// Where a password may be shown, best first, each with the statuses that send us to the next.
/// With Basic disabled only the root takes one, and the root is large unless `depth` is honoured.
const DOORS: [(&str, &[u16]); 3] = [
    ("/data/openconfig-system:system/aaa", &[403, 404]),
    ("/data?depth=1", &[400, 403, 404]),
    ("/data", &[]),
];

/// Release 2.0 limits logins, and refuses one over the limit as it does a wrong password.
const TRIES_WHEN_LIMITED: u8 = 6;

pub(super) struct Login {
    authorization: String,
    door: usize,
    token: Option<String>,
    /// How many more refused logins are taken for a limit. None are until the password has worked.
    patience: u8,
}

impl Login {
    pub(super) fn new(target: &Target, host: &Host) -> Self {
        let setting = |name| target.text(name).unwrap_or_default();
        let pair = format!("{}:{}", setting("username"), setting("password"));
        let encoded = BASE64_STANDARD.encode(pair);
        host.hide(&encoded);
        Self { authorization: format!("Basic {encoded}"), door: 0, token: None, patience: 0 }
    }

    /// The current token, logging in if there is none.
    pub(super) fn token(&mut self, host: &Host, root: &str) -> Result<String> {
        loop {
            if let Some(token) = &self.token {
                return Ok(token.clone());
            }
            let (uri, try_next_on) = DOORS[self.door];
            let request = HttpRequest::new("GET", &format!("{root}{uri}"))
                .header("Accept", MEDIA_TYPE)
                .header("Authorization", &self.authorization);
            let reply = host.send(&request)?;
            if !reply.is_success() && !try_next_on.contains(&reply.status) {
                return Err(self.refused(&reply));
            }
            self.adopt(&reply, host);
            if self.token.is_none() && reply.is_success() {
                return Err(Error::new("the login returned no token; check that `url` is F5OS"));
            }
            self.door += usize::from(self.token.is_none());
        }
    }

    /// Takes over the token that a reply carries, if it does.
    pub(super) fn adopt(&mut self, reply: &HttpResponse, host: &Host) {
        if let Some(token) = reply.header(TOKEN_HEADER).filter(|token| !token.is_empty()) {
            host.hide(token);
            self.token = Some(token.into());
            self.patience = TRIES_WHEN_LIMITED;
        }
    }

    /// Drops a token that was refused, unless another has replaced it.
    pub(super) fn forget(&mut self, refused: &str) {
        self.token.take_if(|token| token == refused);
    }

    fn refused(&mut self, reply: &HttpResponse) -> Error {
        let refusal = Refusal::of(reply);
        let may_be_limited = reply.status == 401 && self.patience > 0;
        self.patience -= u8::from(may_be_limited);
        let may_pass = refusal.is_passing() || may_be_limited;
        let kind = if may_pass { ErrorKind::NoReply } else { ErrorKind::Failed };
        Error::of_kind(kind, refusal.into_error("login").message)
    }
}
