//! Choosing a credential: the target's own, else the environment's, else the Azure CLI's.

use serde_json::Value;
use trueup_sdk::SettingType::{self, Flag, Path, Secret, Text};
use trueup_sdk::{Error, Result, Target};

use super::application::{Application, Proof};
use super::azure_cli::AzureCli;
use super::managed_identity::{Endpoint, ManagedIdentity};
use crate::cloud::Cloud;

pub(crate) const SETTINGS: [(&str, SettingType); 10] = [
    ("token", Secret),
    ("tenant_id", Text),
    ("client_id", Text),
    ("client_secret", Secret),
    ("client_certificate", Path),
    ("send_certificate_chain", Flag),
    ("federated_token_file", Path),
    ("managed_identity", Flag),
    ("identity_url", Text),
    ("azure_cli", Flag),
];

/// The settings that each choose a way to log in.
const CHOICES: [&str; 6] = [
    "token",
    "client_secret",
    "client_certificate",
    "federated_token_file",
    "managed_identity",
    "azure_cli",
];

/// What stands in for a setting, as Microsoft's SDKs, Terraform and Ansible spell it.
const VARIABLES: [(&str, &[&str]); 7] = [
    ("tenant_id", &["AZURE_TENANT_ID", "ARM_TENANT_ID", "AZURE_TENANT"]),
    ("client_id", &["AZURE_CLIENT_ID", "ARM_CLIENT_ID"]),
    ("client_secret", &["AZURE_CLIENT_SECRET", "ARM_CLIENT_SECRET", "AZURE_SECRET"]),
    ("client_certificate", &["AZURE_CLIENT_CERTIFICATE_PATH"]),
    ("send_certificate_chain", &["AZURE_CLIENT_SEND_CERTIFICATE_CHAIN"]),
    ("federated_token_file", &["AZURE_FEDERATED_TOKEN_FILE", "ARM_OIDC_TOKEN_FILE_PATH"]),
    ("authority", &["AZURE_AUTHORITY_HOST"]),
];

const METADATA_SERVICE: &str = "http://169.254.169.254";

type Environment<'e> = &'e dyn Fn(&str) -> Option<String>;

pub(super) enum Credential {
    Token(String),
    Application(Application),
    ManagedIdentity(ManagedIdentity),
    AzureCli(AzureCli),
}

impl Credential {
    pub(super) fn choose(
        target: &Target,
        cloud: &Cloud,
        environment: Environment<'_>,
    ) -> Result<Self> {
        let is_named = |name: &&str| target.settings.get(*name).is_some_and(|it| *it != false);
        let named: Vec<_> = CHOICES.into_iter().filter(is_named).collect();
        if let [one, other, ..] = named[..] {
            return Err(Error::new(format!("`{one}` and `{other}` are both given; keep one")));
        }
        let sources = Sources { target, cloud, environment, reads_variables: named.is_empty() };

        let proof = if let Some(token) = sources.get("token") {
            return Ok(Self::Token(token.trim().into()));
        } else if let Some(secret) = sources.get("client_secret") {
            Proof::Secret(secret)
        } else if let Some(file) = sources.get("client_certificate") {
            Proof::Certificate { file, sends_chain: sources.is_on("send_certificate_chain") }
        } else if let Some(file) = sources.get("federated_token_file") {
            Proof::FederatedToken { file }
        } else {
            return sources.without_proof(named.first().copied());
        };
        sources.application(proof).map(Self::Application)
    }
}

struct Sources<'s> {
    target: &'s Target,
    cloud: &'s Cloud,
    environment: Environment<'s>,
    /// A target that names its credential is not mixed with whatever the shell holds.
    reads_variables: bool,
}

impl Sources<'_> {
    fn get(&self, setting: &str) -> Option<String> {
        match self.target.settings.get(setting) {
            Some(Value::String(text)) => Some(text.clone()).filter(|text| !text.is_empty()),
            Some(flag) => Some(flag.to_string()),
            None if self.reads_variables => {
                let (_, names) = VARIABLES.iter().find(|(name, _)| *name == setting)?;
                names.iter().find_map(|name| self.variable(name))
            }
            None => None,
        }
    }

    fn is_on(&self, setting: &str) -> bool {
        self.get(setting).is_some_and(|text| text == "1" || text.eq_ignore_ascii_case("true"))
    }

    fn variable(&self, name: &str) -> Option<String> {
        (self.environment)(name).filter(|value| !value.is_empty())
    }

    fn without_proof(&self, named: Option<&str>) -> Result<Credential> {
        let may_try_cli = self.cloud.is_known && self.target.flag("azure_cli").is_none();
        match named.or(may_try_cli.then_some("azure_cli")) {
            Some("azure_cli") => Ok(Credential::AzureCli(AzureCli {
                tenant: self.tenant()?,
                timeout: self.target.timeout,
            })),
            Some("managed_identity") => {
                let (endpoint, client_id) = (self.identity_endpoint()?, self.get("client_id"));
                Ok(Credential::ManagedIdentity(ManagedIdentity { endpoint, client_id }))
            }
            Some(setting) => Err(Error::new(format!("`{setting}` is empty; give it a value"))),
            None => Err(Error::new(format!(
                "the target has no credential; give it one of {}, or set AZURE_CLIENT_SECRET",
                CHOICES.join(", ")
            ))),
        }
    }

    fn application(&self, proof: Proof) -> Result<Application> {
        let needs =
            |setting| Error::new(format!("this login needs `{setting}`; add it to the target"));
        // These two only say whose proof it is, so the shell may supply them.
        let either = Sources { reads_variables: true, ..*self };
        let tenant = either.tenant()?.ok_or_else(|| needs("tenant_id"))?;
        let client_id = either.get("client_id").ok_or_else(|| needs("client_id"))?;
        let authority = self.get("authority").or_else(|| self.cloud.default_authority.clone());
        let authority = authority.ok_or_else(|| needs("authority"))?;
        let scheme = if authority.contains("://") { "" } else { "https://" };
        let authority = authority.trim_end_matches('/');
        let token_url = format!("{scheme}{authority}/{tenant}/oauth2/v2.0/token");
        Ok(Application { token_url, client_id, proof })
    }

    /// Checked, because it goes into a URL or a command line.
    fn tenant(&self) -> Result<Option<String>> {
        let is_name = |text: &str| {
            text.starts_with(|first: char| first.is_ascii_alphanumeric())
                && text.chars().all(|it| it.is_ascii_alphanumeric() || "-._".contains(it))
        };
        match self.get("tenant_id") {
            Some(tenant) if !is_name(&tenant) => {
                Err(Error::new("`tenant_id` must be a GUID or a domain name"))
            }
            tenant => Ok(tenant),
        }
    }

    /// The platform announces its endpoint in variables, so these are always read.
    fn identity_endpoint(&self) -> Result<Endpoint> {
        let app_service = self.variable("IDENTITY_ENDPOINT").zip(self.variable("IDENTITY_HEADER"));
        let origin = match (self.get("identity_url"), app_service) {
            (Some(origin), _) => Some(origin),
            (None, Some((url, secret))) => return Ok(Endpoint::AppService { url, secret }),
            (None, None) => (self.variable("AZURE_POD_IDENTITY_AUTHORITY_HOST"))
                .or(self.cloud.is_known.then(|| METADATA_SERVICE.into())),
        };
        origin.map(|origin| Endpoint::Metadata { origin }).ok_or_else(|| {
            Error::new(
                "`url` is not a known Azure cloud, so `managed_identity` needs `identity_url`",
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const PUBLIC: &str = "https://management.azure.com";
    const PRIVATE: &str = "https://arm.example";
    const APPLICATION: [(&str, &str); 3] =
        [("ARM_TENANT_ID", "t"), ("AZURE_CLIENT_ID", "c"), ("AZURE_SECRET", "s")];

    /// Where the login would go, or why there is none. Nothing is sent.
    fn choice(url: &str, settings: Value, variables: &[(&str, &str)]) -> String {
        let mut target = Target::default();
        target.url = url.into();
        target.settings = settings.as_object().unwrap().clone();
        let environment =
            |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.to_owned());
        match Cloud::of(&target).and_then(|it| Credential::choose(&target, &it, &environment)) {
            Ok(Credential::Token(_)) => "token".into(),
            Ok(Credential::AzureCli(_)) => "cli".into(),
            Ok(Credential::Application(application)) => application.token_url,
            Ok(Credential::ManagedIdentity(identity)) => match identity.endpoint {
                Endpoint::Metadata { origin: url } | Endpoint::AppService { url, .. } => url,
            },
            Err(error) => error.message,
        }
    }

    #[test]
    fn each_cloud_has_its_own_authority() {
        for (url, authority) in [
            (PUBLIC, "https://login.microsoftonline.com"),
            ("https://management.usgovcloudapi.net", "https://login.microsoftonline.us"),
            ("https://management.chinacloudapi.cn", "https://login.chinacloudapi.cn"),
            ("https://[::1]:8443", "https://[::1]:8443"),
        ] {
            let token_url = format!("{authority}/t/oauth2/v2.0/token");
            assert_eq!(choice(url, json!({}), &APPLICATION), token_url);
        }
    }

    #[test]
    fn an_unknown_cloud_gets_no_default_of_microsofts() {
        assert!(choice(PRIVATE, json!({}), &APPLICATION).contains("needs `authority`"));
        assert!(choice(PRIVATE, json!({}), &[]).contains("no credential"));
        assert!(choice(PRIVATE, json!({"managed_identity": true}), &[]).contains("identity_url"));
        assert!(choice(PRIVATE, json!({"cloud": "public"}), &[]).contains("drop one"));
        let token_url = choice(PRIVATE, json!({"authority": "login.example/"}), &APPLICATION);
        assert_eq!(token_url, "https://login.example/t/oauth2/v2.0/token");
    }

    #[test]
    fn a_named_credential_takes_only_its_ids_from_the_environment() {
        assert_eq!(choice(PUBLIC, json!({"token": "x"}), &APPLICATION), "token");
        assert_eq!(choice(PUBLIC, json!({"azure_cli": true}), &APPLICATION), "cli");
        assert!(choice(PUBLIC, json!({"token": ""}), &APPLICATION).contains("is empty"));
        let secret = json!({"client_secret": "s"});
        assert!(choice(PUBLIC, secret.clone(), &[]).contains("tenant_id"));
        let variables = [&APPLICATION[..], &[("AZURE_AUTHORITY_HOST", "login.example")]].concat();
        assert!(choice(PUBLIC, secret, &variables).contains("microsoftonline.com/t/"));
    }

    #[test]
    fn managed_identity_is_used_only_when_asked_for() {
        let platform = [("IDENTITY_ENDPOINT", "http://localhost/msi"), ("IDENTITY_HEADER", "h")];
        let asked = json!({"managed_identity": true});
        assert_eq!(choice(PUBLIC, json!({}), &platform), "cli");
        assert_eq!(choice(PUBLIC, asked.clone(), &platform), "http://localhost/msi");
        assert_eq!(choice(PUBLIC, asked, &[]), METADATA_SERVICE);
    }

    #[test]
    fn mistakes_are_named() {
        for (settings, cause) in [
            (json!({"token": "x", "azure_cli": true}), "keep one"),
            (json!({"azure_cli": false}), "no credential"),
            (json!({"tenant_id": "--debug"}), "GUID or a domain"),
            (json!({"tenant_id": "a/../b"}), "GUID or a domain"),
            (json!({"cloud": "mars"}), "public, us-government, china"),
        ] {
            let message = choice(PUBLIC, settings, &[]);
            assert!(message.contains(cause), "{message}");
        }
    }
}
