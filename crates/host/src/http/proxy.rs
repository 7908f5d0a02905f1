//! Which proxy, if any, a request goes through.

use base64::prelude::{BASE64_STANDARD, Engine};
use hyper_util::client::proxy::matcher::Matcher;
use percent_encoding::percent_decode_str;
use reqwest::Url;

use super::is_local;
use crate::secrets::Secrets;

const VARIABLES: [&str; 4] = ["HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"];
const EXCEPTIONS: [&str; 2] = ["NO_PROXY", "no_proxy"];

pub(crate) const HELP: &str = "write it like http://proxy.example.com:3128 or \
    http://USER:PASSWORD@proxy.example.com:3128, with the password percent-encoded";

#[derive(Clone)]
pub(crate) enum Route {
    Direct,
    /// The target's own proxy.
    Through(Url),
    /// One that is not valid is an error only for a request that would use it.
    Environment {
        variable: &'static str,
        proxy: Option<Url>,
        exceptions: String,
    },
}

impl Route {
    pub(crate) fn of_environment(
        environment: impl Fn(&str) -> Option<String>,
        secrets: &Secrets,
    ) -> Self {
        let get = |name| environment(name).filter(|it| !it.trim().is_empty()).map(|it| (name, it));
        let Some((variable, text)) = VARIABLES.into_iter().find_map(get) else {
            return Self::Direct;
        };
        let (_, exceptions) = EXCEPTIONS.into_iter().find_map(get).unwrap_or_default();
        Self::Environment { variable, proxy: parse(&text, secrets), exceptions }
    }

    /// A proxy only ever carries a TLS tunnel, so plain HTTP goes directly.
    pub(super) fn proxy_for(&self, url: &Url) -> Result<Option<&Url>, String> {
        match self {
            _ if url.scheme() != "https" => Ok(None),
            Self::Through(proxy) => Ok(Some(proxy)),
            Self::Environment { variable, proxy, exceptions }
                if !is_local(url) && !is_excepted(url, exceptions) =>
            {
                proxy.as_ref().map(Some).ok_or_else(|| {
                    format!("{variable} is not an http or https proxy; {HELP}, or give the target `proxy: false`")
                })
            }
            _ => Ok(None),
        }
    }
}

/// Reads a proxy's URL, and keeps its password out of all output.
pub(crate) fn parse(text: &str, secrets: &Secrets) -> Option<Url> {
    let scheme = if text.contains("://") { "" } else { "http://" };
    let url = Url::parse(&format!("{scheme}{}", text.trim())).ok()?;
    // A bare `/`, `?` or `#` in a password would have the user's name taken for the host.
    let is_origin = url.path() == "/" && url.query().is_none() && url.fragment().is_none();
    if let Some(password) = url.password() {
        let [user, password] =
            [url.username(), password].map(|it| percent_decode_str(it).decode_utf8());
        let password = password.ok()?;
        secrets.add(&password);
        secrets.add(&BASE64_STANDARD.encode(format!("{}:{password}", user.ok()?)));
    }
    (is_origin && matches!(url.scheme(), "http" | "https")).then_some(url)
}

fn is_excepted(url: &Url, exceptions: &str) -> bool {
    // The matcher's `*` covers names but not addresses.
    let is_everything = exceptions.split(',').any(|it| it.trim() == "*");
    let matcher = Matcher::builder().https("proxy").no(exceptions).build();
    let origin = url.origin().ascii_serialization().parse();
    is_everything || origin.is_ok_and(|origin| matcher.intercept(&origin).is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Nothing is sent.
    fn choice(variables: &[(&str, &str)], url: &str) -> Result<Option<String>, String> {
        let get = |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.to_owned());
        let route = Route::of_environment(get, &Secrets::default());
        Ok(route.proxy_for(&Url::parse(url).unwrap())?.map(Url::to_string))
    }

    #[test]
    fn the_usual_variables_choose_the_proxy() {
        let through = Ok(Some("http://p:3128/".to_owned()));
        for variable in VARIABLES {
            assert_eq!(choice(&[(variable, "p:3128")], "https://lb.example"), through);
        }
        let several = [("HTTPS_PROXY", ""), ("https_proxy", "p:3128"), ("ALL_PROXY", "other")];
        assert_eq!(choice(&several, "https://lb.example"), through);
        assert_eq!(choice(&[("HTTP_PROXY", "p:3128")], "https://lb.example"), Ok(None));
    }

    #[test]
    fn exceptions_and_this_machine_are_reached_directly() {
        for (exceptions, url, is_direct) in [
            ("a.example, .lab.example", "https://lb.lab.example:8443", true),
            ("lab.example", "https://otherlab.example", false),
            ("192.0.2.0/25", "https://192.0.2.1", true),
            ("192.0.2.0/25", "https://192.0.2.129", false),
            ("*", "https://192.0.2.1", true),
            ("", "https://127.0.0.1", true),
        ] {
            let chosen = choice(&[("HTTPS_PROXY", "p:3128"), ("no_proxy", exceptions)], url);
            assert_eq!(chosen.unwrap().is_none(), is_direct, "{exceptions} {url}");
        }
    }

    #[test]
    fn a_variable_that_is_no_proxy_is_named_but_neither_quoted_nor_bypassed() {
        for text in ["socks5://u:marked@p", "http://u:12/marked@p", "http://u:marked#1@p"] {
            let error = choice(&[("ALL_PROXY", text)], "https://lb.example").unwrap_err();
            assert!(error.starts_with("ALL_PROXY") && !error.contains("marked"), "{error}");
            assert_eq!(choice(&[("ALL_PROXY", text)], "https://localhost"), Ok(None));
        }
    }
}
