//! The one HTTP client that plugins borrow: TLS, proxies, time-outs and origins are decided here.

pub(crate) mod proxy;
pub(crate) mod tls;

use std::collections::HashMap;
use std::io::Read;
use std::net::IpAddr;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use reqwest::blocking::Client;
use reqwest::redirect::Policy;
use reqwest::{Method, Proxy, Url};
use trueup_sdk::{Error, ErrorKind, HttpRequest, HttpResponse, Result};

use self::proxy::Route;
use self::tls::{Distrust, Trust};
use crate::uri::is_dots;

const MOST_REPLY_BYTES: u64 = 500 << 20;
const LONGEST_CONNECT: Duration = Duration::from_secs(15);

/// How to reach one target.
#[derive(Clone)]
pub(crate) struct Connection {
    pub url: Url,
    /// The other units of a pair, which are trusted in the same way.
    pub peers: Vec<Url>,
    pub trust: Trust,
    pub route: Route,
    pub timeout: Duration,
}

pub(crate) struct Http {
    connection: Connection,
    /// By origin: the target's, and that of its login service.
    clients: Mutex<HashMap<String, Result<Client>>>,
}

/// A request on its way to a program's own [HTTP client](crate::Options::http).
#[non_exhaustive]
pub struct Outgoing<'a> {
    /// The target's name.
    pub target: &'a str,
    /// Its `url` is whole, and is on the target's origin or that of its login service.
    pub request: HttpRequest,
    http: &'a Http,
}

impl Outgoing<'_> {
    /// Sends it with trueup's own client, by the target's settings.
    pub fn send(self) -> Result<HttpResponse> {
        self.http.send(self.request)
    }
}

impl Http {
    pub(crate) fn new(connection: Connection) -> Self {
        Self { connection, clients: Default::default() }
    }

    pub(crate) fn outgoing<'a>(
        &'a self,
        target: &'a str,
        mut request: HttpRequest,
    ) -> Result<Outgoing<'a>> {
        request.url = self.resolve(&request)?.into();
        Ok(Outgoing { target, request, http: self })
    }

    fn send(&self, request: HttpRequest) -> Result<HttpResponse> {
        if tokio::runtime::Handle::try_current().is_err() {
            return self.exchange(request);
        }
        // The blocking client refuses a thread that belongs to an async runtime.
        let sent = std::thread::scope(|scope| scope.spawn(|| self.exchange(request)).join());
        sent.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    fn exchange(&self, request: HttpRequest) -> Result<HttpResponse> {
        let (url, body) = (self.resolve(&request)?, request.body);
        let origin = url.origin().ascii_serialization();
        let method = Method::from_bytes(request.method.as_bytes())
            .map_err(|_| Error::new(format!("`{}` is not an HTTP method", request.method)))?;
        let has_body = !body.is_empty() || ![Method::GET, Method::DELETE].contains(&method);
        // The client's own limit starts afresh with each piece of a reply.
        let mut builder =
            self.client(&url)?.request(method, url.clone()).timeout(self.connection.timeout);
        for (name, value) in &request.headers {
            builder = builder.header(name, value);
        }
        if has_body {
            builder = builder.body(body);
        }
        let reply = builder.send().map_err(|error| self.explain(&error, &url))?;

        let mut response = HttpResponse::default();
        response.status = reply.status().as_u16();
        response.headers = (reply.headers().iter())
            .map(|(name, value)| {
                (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into())
            })
            .collect();
        let is_too_long = reply.content_length().is_some_and(|length| length > MOST_REPLY_BYTES);
        let most = if is_too_long { 0 } else { MOST_REPLY_BYTES + 1 };
        response.body.reserve_exact(reply.content_length().unwrap_or(0).min(most) as usize);
        reply.take(most).read_to_end(&mut response.body).map_err(|error| {
            let cause = error.get_ref().and_then(|it| it.downcast_ref::<reqwest::Error>());
            if let Some(timeout) = cause.filter(|it| it.is_timeout()) {
                return self.explain(timeout, &url);
            }
            let message = format!("the reply from {origin} broke off: {}", root_cause(&error));
            Error::of_kind(ErrorKind::NoReply, message)
        })?;
        if is_too_long || response.body.len() as u64 > MOST_REPLY_BYTES {
            let limit = MOST_REPLY_BYTES >> 20;
            return Err(Error::new(format!(
                "the reply from {origin} is over the limit of {limit} MiB"
            )));
        }
        Ok(response)
    }

    fn resolve(&self, request: &HttpRequest) -> Result<Url> {
        if request.url.starts_with('/') && would_be_rewritten(&request.url) {
            return Err(Error::new(
                "refused to send a request whose path would name something else than it seems to",
            ));
        }
        let own = self.connection.url.origin();
        // Joined as text, because `Url::join` would read `//host` as another host.
        let prefix =
            if request.url.starts_with('/') { own.ascii_serialization() } else { String::new() };
        let url = Url::parse(&format!("{prefix}{}", request.url))
            .map_err(|error| Error::new(format!("a request's URL is not valid: {error}")))?;
        let origin = url.origin().ascii_serialization();
        if !self.is_target(&url) && !request.may_leave_origin {
            return Err(Error::new(format!(
                "refused to follow a link to {origin}, which is not the target"
            )));
        }
        if url.scheme() != "https" && !(url.scheme() == "http" && is_local(&url)) {
            return Err(Error::new(format!(
                "refused to send a request to {origin} without TLS; use https"
            )));
        }
        Ok(url)
    }

    fn is_target(&self, url: &Url) -> bool {
        let Connection { url: own, peers, .. } = &self.connection;
        [own].into_iter().chain(peers).any(|unit| unit.origin() == url.origin())
    }

    fn client(&self, url: &Url) -> Result<Client> {
        let mut clients = self.clients.lock().unwrap_or_else(PoisonError::into_inner);
        clients.entry(url.origin().ascii_serialization()).or_insert_with(|| self.build(url)).clone()
    }

    fn build(&self, url: &Url) -> Result<Client> {
        let failed = |error: &dyn std::error::Error| {
            Error::new(format!("cannot set up the connection: {}", root_cause(error)))
        };
        let Connection { trust, route, timeout, .. } = &self.connection;
        let mut builder = Client::builder()
            .user_agent(concat!("trueup/", env!("CARGO_PKG_VERSION")))
            .redirect(Policy::none())
            .timeout(*timeout)
            .connect_timeout(LONGEST_CONNECT.min(*timeout))
            .no_proxy();
        if let Some(proxy) = route.proxy_for(url).map_err(Error::new)? {
            builder = builder.proxy(Proxy::https(proxy.clone()).map_err(|it| failed(&it))?);
        }
        builder = match host(url).filter(|_| self.is_target(url)) {
            Some(_) if trust.accepts_any => builder.tls_danger_accept_invalid_certs(true),
            target => builder
                .tls_backend_preconfigured(tls::config(trust, target).map_err(|it| failed(&it))?),
        };
        builder.build().map_err(|it| failed(&it))
    }

    fn explain(&self, error: &reqwest::Error, url: &Url) -> Error {
        let (cause, origin) = (root_cause(error), url.origin().ascii_serialization());
        if error.is_builder() {
            Error::new(
                "a credential or header holds a line break or another control character; remove it",
            )
        } else if let Some(distrust) = Distrust::behind(error) {
            Error::new(format!("cannot connect to {origin}: {distrust}"))
        } else if let Some(refusal) = tls::no_common_ground(error) {
            Error::new(format!(
                "cannot connect to {origin}: it shares no TLS version or cipher with trueup \
                 ({refusal}); allow TLS 1.2 or later on it, with ECDHE and AES-GCM or ChaCha20"
            ))
        } else if error.is_connect() {
            let message = match self.connection.route.proxy_for(url) {
                Ok(Some(proxy)) => format!(
                    "cannot connect to {origin} through the proxy {} ({cause}); check the proxy, \
                     its password and the target's `url`, or give the target `proxy: false`",
                    proxy.origin().ascii_serialization()
                ),
                _ => format!("cannot connect to {origin} ({cause}); check the target's `url`"),
            };
            Error::of_kind(ErrorKind::Unreachable, message)
        } else if error.is_timeout() {
            let limit = self.connection.timeout;
            let message = format!(
                "{origin} did not answer within {limit:?}; the target's `timeout` sets that"
            );
            Error::of_kind(ErrorKind::NoReply, message)
        } else {
            Error::of_kind(ErrorKind::NoReply, format!("the connection to {origin} broke: {cause}"))
        }
    }
}

/// Whether a URL parser would drop a part of this path and query, or climb out of a segment.
fn would_be_rewritten(url: &str) -> bool {
    let path = url.split('?').next().unwrap_or_default();
    url.contains(|it: char| it.is_control() || it == '#')
        || path.contains('\\')
        || path.split('/').any(is_dots)
}

fn host(url: &Url) -> Option<&str> {
    Some(url.host_str()?.trim_matches(['[', ']']))
}

fn address(url: &Url) -> Option<IpAddr> {
    host(url)?.parse().ok()
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    url.host_str() == Some("localhost") || address(url).is_some_and(|address| address.is_loopback())
}

/// Link-local addresses are where a machine's own identity service answers, without TLS.
fn is_local(url: &Url) -> bool {
    is_loopback(url) || matches!(address(url), Some(IpAddr::V4(address)) if address.is_link_local())
}

/// The innermost cause. The outer ones repeat the URL, which may hold a token.
fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plugins_request_stays_on_its_path_and_its_origin() {
        let http = Http::new(Connection {
            url: Url::parse("https://localhost:1").unwrap(),
            peers: Vec::new(),
            trust: Trust::default(),
            route: Route::Direct,
            timeout: Duration::ZERO,
        });
        let resolve = |url| http.resolve(&HttpRequest::new("GET", url)).map(String::from);
        for url in ["//localhost:2/a", "/@localhost:2", "/a/%2F..?b=../c"] {
            assert_eq!(resolve(url), Ok(format!("https://localhost:1{url}")));
        }
        let paths = ["/a/../b", "/a/.%2E", "/a\\b", "/a#b", "/a/.\t./b"];
        let links = ["https://localhost:1@localhost:2/", "http://localhost:1/", "localhost:2/a"];
        paths.into_iter().chain(links).for_each(|url| assert!(resolve(url).is_err(), "{url}"));
    }
}
