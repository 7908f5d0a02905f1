//! HTTPS on loopback, with a certificate made for the occasion.

use std::io;
use std::net::TcpListener;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::{Context, Poll};
use std::thread::JoinHandle;
use std::time::Duration;

use http_body_util::{BodyExt, Either, Full};
use hyper::body::{Body, Bytes, Frame, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::oneshot;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::PrivatePkcs8KeyDer;
use tokio_rustls::rustls::{ServerConfig, crypto};

use crate::Options;
use crate::http::{Reply, Request};

/// Takes a request, and the way to answer it. Dropping that closes the connection.
pub(crate) type Handler = Arc<dyn Fn(Request, oneshot::Sender<Reply>) + Send + Sync>;

/// Serves until dropped.
pub(crate) struct Server {
    pub certificate_pem: String,
    /// How many have been accepted.
    pub connections: Arc<AtomicUsize>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Server {
    /// `handler` is asked once for each connection.
    pub(crate) fn start(
        listener: TcpListener,
        options: &Options,
        handler: impl Fn() -> Handler + Send + 'static,
    ) -> io::Result<Self> {
        let (certificate_pem, acceptor) = self_signed().map_err(io::Error::other)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        listener.set_nonblocking(true)?;
        let listener = {
            let _entered = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        let acceptor = (!options.without_tls).then_some(acceptor);
        let connections = Arc::default();
        runtime.spawn(accept(
            listener,
            acceptor,
            options.latency,
            handler,
            Arc::clone(&connections),
        ));
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::spawn(move || drop(runtime.block_on(stopped)));
        Ok(Self { certificate_pem, connections, running: Some((stop, thread)) })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            drop(thread.join());
        }
    }
}

fn self_signed() -> Result<(String, TlsAcceptor), Box<dyn std::error::Error + Send + Sync>> {
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".into(), "localhost".into()])?;
    let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    let config = ServerConfig::builder_with_provider(crypto::aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(vec![made.cert.der().clone()], key.into())?;
    Ok((made.cert.pem(), TlsAcceptor::from(Arc::new(config))))
}

async fn accept(
    listener: tokio::net::TcpListener,
    acceptor: Option<TlsAcceptor>,
    latency: Duration,
    handler: impl Fn() -> Handler,
    connections: Arc<AtomicUsize>,
) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of file descriptors, most likely: let some connections end.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        connections.fetch_add(1, Ordering::Relaxed);
        drop(stream.set_nodelay(true));
        let (acceptor, handler) = (acceptor.clone(), handler());
        tokio::spawn(async move {
            let Some(acceptor) = acceptor else { return converse(stream, latency, handler).await };
            if let Ok(stream) = acceptor.accept(stream).await {
                converse(stream, latency, handler).await;
            }
        });
    }
}

async fn converse(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    latency: Duration,
    handler: Handler,
) {
    let service = service_fn(|request| answer(request, latency, Arc::clone(&handler)));
    drop(http1::Builder::new().serve_connection(TokioIo::new(stream), service).await);
}

async fn answer(
    request: hyper::Request<Incoming>,
    latency: Duration,
    handler: Handler,
) -> io::Result<hyper::Response<Either<Full<Bytes>, Broken>>> {
    let (head, body) = request.into_parts();
    let body = body.collect().await.map_err(io::Error::other)?.to_bytes();
    if !latency.is_zero() {
        tokio::time::sleep(latency).await;
    }
    let headers = head.headers.iter().map(|(name, value)| {
        (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into_owned())
    });
    let request = Request {
        method: head.method.to_string(),
        path: head.uri.path().to_owned(),
        query: head.uri.query().unwrap_or_default().to_owned(),
        headers: headers.collect(),
        body: body.into(),
        now: Duration::ZERO,
        from_console: false,
    };
    let (sender, receiver) = oneshot::channel();
    handler(request, sender);
    let reply = receiver.await.unwrap_or_else(|_| Reply::dropped());
    if reply.status == Reply::DROPPED {
        return Err(io::ErrorKind::ConnectionAborted.into());
    }
    let mut response = hyper::Response::builder().status(reply.status);
    for (name, value) in reply.headers {
        response = response.header(name, value);
    }
    let whole = Bytes::from(reply.body);
    let body = match reply.breaks_after.filter(|sent| *sent < whole.len()) {
        None => Either::Left(Full::new(whole)),
        Some(sent) => {
            response = response.header("content-length", whole.len());
            Either::Right(Broken { start: Some(whole.slice(..sent)), is_flushed: false })
        }
    };
    response.body(body).map_err(io::Error::other)
}

/// The start of a body, and then an error that closes the connection.
struct Broken {
    start: Option<Bytes>,
    is_flushed: bool,
}

impl Body for Broken {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        if let Some(start) = self.start.take() {
            return Poll::Ready(Some(Ok(Frame::data(start))));
        }
        if std::mem::replace(&mut self.is_flushed, true) {
            return Poll::Ready(Some(Err(io::ErrorKind::ConnectionAborted.into())));
        }
        // hyper sends what it has only when it is made to wait.
        context.waker().wake_by_ref();
        Poll::Pending
    }
}
