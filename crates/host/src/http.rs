//! The one HTTP client that plugins borrow: TLS, proxies, time-outs and origins are decided here.

use std::io::Read;
use std::net::IpAddr;
use std::sync::OnceLock;
use std::time::Duration;

use reqwest::blocking::Client;
use reqwest::redirect::Policy;
use reqwest::{Certificate, Method, Url};
use trueup_sdk::{Error, ErrorKind, HttpRequest, HttpResponse, Result};

const MOST_REPLY_BYTES: u64 = 500 << 20;
const LONGEST_CONNECT: Duration = Duration::from_secs(15);

/// How to reach one target.
#[derive(Clone)]
pub(crate) struct Connection {
    pub url: Url,
    /// The only authorities that the target's certificate may come from, if there are any.
    pub authorities: Vec<Certificate>,
    pub verifies_tls: bool,
    pub timeout: Duration,
}

pub(crate) struct Http {
    connection: Connection,
    /// By whether the URL is on the target's origin, and whether it is on this machine or link.
    clients: [[OnceLock<Result<Client>>; 2]; 2],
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
        let mut builder = self.client(&url)?.request(method, url).timeout(self.connection.timeout);
        for (name, value) in &request.headers {
            builder = builder.header(name, value);
        }
        if has_body {
            builder = builder.body(body);
        }
        let reply = builder.send().map_err(|error| self.explain(&error, &origin))?;

        let mut response = HttpResponse::default();
        response.status = reply.status().as_u16();
        response.headers = (reply.headers().iter())
            .map(|(name, value)| {
                (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into())
            })
            .collect();
        reply.take(MOST_REPLY_BYTES + 1).read_to_end(&mut response.body).map_err(|error| {
            let cause = error.get_ref().and_then(|it| it.downcast_ref::<reqwest::Error>());
            if let Some(timeout) = cause.filter(|it| it.is_timeout()) {
                return self.explain(timeout, &origin);
            }
            let message = format!("the reply from {origin} broke off: {}", root_cause(&error));
            Error::of_kind(ErrorKind::NoReply, message)
        })?;
        if response.body.len() as u64 > MOST_REPLY_BYTES {
            let limit = MOST_REPLY_BYTES >> 20;
            return Err(Error::new(format!(
                "the reply from {origin} is over the limit of {limit} MiB"
            )));
        }
        Ok(response)
    }

    fn resolve(&self, request: &HttpRequest) -> Result<Url> {
        let own = self.connection.url.origin();
        // Joined as text, because `Url::join` would read `//host` as another host.
        let prefix =
            if request.url.starts_with('/') { own.ascii_serialization() } else { String::new() };
        let url = Url::parse(&format!("{prefix}{}", request.url))
            .map_err(|error| Error::new(format!("a request's URL is not valid: {error}")))?;
        let origin = url.origin().ascii_serialization();
        if url.origin() != own && !request.may_leave_origin {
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

    fn client(&self, url: &Url) -> Result<&Client> {
        let (is_own, is_local) = (url.origin() == self.connection.url.origin(), is_local(url));
        let build = || {
            let Connection { authorities, verifies_tls, timeout, .. } = &self.connection;
            let mut builder = Client::builder()
                .user_agent(concat!("trueup/", env!("CARGO_PKG_VERSION")))
                .redirect(Policy::none())
                .timeout(*timeout)
                .connect_timeout(LONGEST_CONNECT.min(*timeout))
                .tls_danger_accept_invalid_certs(is_own && !verifies_tls);
            builder = match (authorities.clone(), is_own) {
                (authorities, _) if authorities.is_empty() => builder,
                (authorities, true) => builder.tls_certs_only(authorities),
                (authorities, false) => builder.tls_certs_merge(authorities),
            };
            let builder = if is_local { builder.no_proxy() } else { builder };
            builder
                .build()
                .map_err(|error| Error::new(format!("cannot set up TLS: {}", root_cause(&error))))
        };
        self.clients[usize::from(is_own)][usize::from(is_local)]
            .get_or_init(build)
            .as_ref()
            .map_err(Clone::clone)
    }

    fn explain(&self, error: &reqwest::Error, origin: &str) -> Error {
        let cause = root_cause(error);
        if error.is_builder() {
            Error::new(
                "a credential or header holds a line break or another control character; remove it",
            )
        } else if error.is_connect() && cause.contains("certificate") {
            Error::new(format!(
                "the TLS certificate of {origin} is not trusted ({cause}); name its authority in the target's `ca_file`"
            ))
        } else if error.is_connect() {
            let message = format!("cannot connect to {origin} ({cause}); check the target's `url`");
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

fn address(url: &Url) -> Option<IpAddr> {
    url.host_str()?.trim_matches(['[', ']']).parse().ok()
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
