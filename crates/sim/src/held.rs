//! A request on its way to a simulator, in the hands of a test that plays the network.

use tokio::sync::oneshot;

use crate::http::{Reply, Request};

/// Until it is answered, the client waits. Dropping it closes the connection.
pub struct Held {
    request: Request,
    service: Box<dyn Fn(Request) -> Reply + Send>,
    reply: Reply,
    client: Option<oneshot::Sender<Reply>>,
}

impl Held {
    pub(crate) fn new(
        request: Request,
        client: oneshot::Sender<Reply>,
        service: impl Fn(Request) -> Reply + Send + 'static,
    ) -> Self {
        Self { request, service: Box::new(service), reply: Reply::dropped(), client: Some(client) }
    }

    /// The HTTP method.
    pub fn method(&self) -> &str {
        &self.request.method
    }

    /// The path, without its query.
    pub fn path(&self) -> &str {
        &self.request.path
    }

    /// One of the request's headers.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.request.header(name)
    }

    /// The request's body.
    pub fn body(&self) -> &[u8] {
        &self.request.body
    }

    /// Serves and answers it, as if nobody were in between.
    pub fn pass(mut self) {
        self.serve();
        self.answer();
    }

    /// Lets it take effect, and returns the status of the reply, which is not sent yet.
    pub fn serve(&mut self) -> u16 {
        self.reply = (self.service)(self.request.clone());
        self.reply.status
    }

    /// Replaces the reply with a proxy's HTML page, which asks for no delay before a retry.
    pub fn replace_with_page(&mut self, status: u16) {
        let page = format!("<html><head><title>Proxy page {status}</title></head></html>");
        self.reply = Reply::text(status, "text/html", page).with_header("retry-after", "0");
    }

    /// Keeps just this share of the reply's body, in a reply that is otherwise sound.
    pub fn shorten(&mut self, share: f64) {
        self.reply.body.truncate(self.bytes(share));
    }

    /// Has the connection close after this share of the reply's body.
    pub fn break_after(&mut self, share: f64) {
        self.reply.breaks_after = Some(self.bytes(share));
    }

    /// Sends the reply, or closes the connection if there is none. It can still be served later.
    pub fn answer(&mut self) {
        let reply = std::mem::replace(&mut self.reply, Reply::dropped());
        // The client may have given up.
        drop(self.client.take().map(|client| client.send(reply)));
    }

    fn bytes(&self, share: f64) -> usize {
        (self.reply.body.len() as f64 * share) as usize
    }
}
