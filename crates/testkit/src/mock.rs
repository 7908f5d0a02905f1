//! A loopback HTTP server whose replies a test scripts.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::Value;
use trueup_sdk::Plugin;

use crate::Lab;

/// A request that was received.
#[derive(Debug)]
pub struct Seen {
    /// The method.
    pub method: String,
    /// The path and query.
    pub url: String,
    /// By lower-case name.
    pub headers: HashMap<String, String>,
    /// The body.
    pub body: Vec<u8>,
}

/// It serves one request at a time, until the process ends.
pub struct Mock {
    /// Its scheme, address and port.
    pub origin: String,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl Mock {
    /// `answer` returns `{status, headers, body}`. A text body is sent as it is.
    pub fn start(answer: impl FnMut(&Seen) -> Value + Send + 'static) -> Self {
        Self::start_over("http", |stream| stream, answer)
    }

    /// The same over whatever `wrap` makes of each connection, such as TLS.
    pub fn start_over<S: Read + Write>(
        scheme: &str,
        wrap: impl Fn(TcpStream) -> S + Send + 'static,
        mut answer: impl FnMut(&Seen) -> Value + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("{scheme}://{}", listener.local_addr().unwrap());
        let seen = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&seen);
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                stream.set_nodelay(true).unwrap();
                let mut stream = wrap(stream);
                let Some(request) = Seen::receive(&mut stream) else { continue };
                let reply = answer(&request);
                log.lock().unwrap().push(request);
                drop(send(stream, &reply));
            }
        });
        Self { origin, seen }
    }

    /// Gives these replies in turn, and then the last one again.
    pub fn replying(replies: Vec<Value>) -> Self {
        let last = replies.last().unwrap().clone();
        let mut replies = replies.into_iter();
        Self::start(move |_| replies.next().unwrap_or_else(|| last.clone()))
    }

    /// A lab whose target is this server.
    pub fn lab<P: Plugin>(&self) -> Lab {
        let lab = Lab::start::<P>();
        lab.set("url", &*self.origin);
        lab
    }

    /// The requests since the last call.
    pub fn take_seen(&self) -> Vec<Seen> {
        std::mem::take(&mut self.seen.lock().unwrap())
    }
}

impl Seen {
    /// `None` if the client gives up first.
    pub fn receive(stream: impl Read) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let mut head =
            reader.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty());
        let start = head.next()?;
        let headers: HashMap<_, _> = head
            .filter_map(|it| {
                it.split_once(": ").map(|(name, it)| (name.to_lowercase(), it.to_owned()))
            })
            .collect();
        let mut body = vec![0; headers.get("content-length").map_or(0, |it| it.parse().unwrap())];
        reader.read_exact(&mut body).ok()?;
        let mut words = start.split(' ').map(String::from);
        Some(Self { method: words.next()?, url: words.next()?, headers, body })
    }
}

fn send(mut stream: impl Write, reply: &Value) -> io::Result<()> {
    let body = match &reply["body"] {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        json => json.to_string(),
    };
    let mut head = format!("HTTP/1.1 {} Scripted\r\nconnection: close\r\n", reply["status"]);
    for (name, value) in reply["headers"].as_object().into_iter().flatten() {
        head += &format!("{name}: {}\r\n", value.as_str().unwrap());
    }
    stream.write_all(format!("{head}content-length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    stream.flush()
}
