//! Logging in as an Entra application, with the OAuth client credentials flow.

use form_urlencoded::{Serializer, byte_serialize};
use trueup_sdk::{Error, HttpRequest, Result};

use super::certificate;
use super::grant::{Grant, TokenService, failed};

const ASSERTION_TYPE: &str = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer";

pub(super) struct Application {
    pub(super) token_url: String,
    pub(super) client_id: String,
    pub(super) proof: Proof,
}

/// Files are read again for each token, because they are rotated.
pub(super) enum Proof {
    Secret(String),
    Certificate { file: String, sends_chain: bool },
    FederatedToken { file: String },
}

impl Application {
    pub(super) fn log_in(&self, service: &TokenService<'_>, audience: &str) -> Result<Grant> {
        let mut form = Serializer::new(String::new());
        form.append_pair("grant_type", "client_credentials");
        form.append_pair("client_id", &self.client_id);
        form.append_pair("scope", &format!("{audience}/.default"));

        let proof = self.proof()?;
        // A refusal may quote the form.
        service.host.hide(&proof);
        service.host.hide(&byte_serialize(proof.as_bytes()).collect::<String>());
        if let Proof::Secret(_) = self.proof {
            form.append_pair("client_secret", &proof);
        } else {
            form.append_pair("client_assertion_type", ASSERTION_TYPE);
            form.append_pair("client_assertion", &proof);
        }
        let request = HttpRequest::new("POST", &self.token_url);
        service.ask(request.body("application/x-www-form-urlencoded", form.finish()), &[])
    }

    fn proof(&self) -> Result<String> {
        match &self.proof {
            Proof::Secret(secret) => Ok(secret.clone()),
            Proof::FederatedToken { file } => {
                let token = String::from_utf8(read(file)?);
                let token = token.map_err(|_| {
                    Error::new(format!("{file} is not a token: it is not UTF-8 text"))
                })?;
                Ok(token.trim().to_owned())
            }
            Proof::Certificate { file, sends_chain } => {
                certificate::assertion(&read(file)?, self, *sends_chain)
                    .map_err(|cause| failed(&format!("{file} {cause}")))
            }
        }
    }
}

fn read(file: &str) -> Result<Vec<u8>> {
    match trueup_sdk::read_file(file) {
        Ok(bytes) if bytes.trim_ascii().is_empty() => Err(failed(&format!("{file} is empty"))),
        read => read.map_err(|error| failed(&format!("cannot read {file}: {error}"))),
    }
}
