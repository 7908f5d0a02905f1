//! A stand-in for the API, on loopback.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tiny_http::{Request, Response, Server};

pub(crate) const TOKEN: &str = "right-token";

/// The items, by their encoded path.
type Items = BTreeMap<String, Value>;

pub(crate) struct Service {
    server: Arc<Server>,
    items: Arc<Mutex<Items>>,
}

impl Service {
    pub(crate) fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let service = Self { server: server.clone(), items: Arc::default() };
        let items = service.items.clone();
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let (status, body) = answer(&mut request, &mut items.lock().unwrap());
                drop(
                    request
                        .respond(Response::from_string(body.to_string()).with_status_code(status)),
                );
            }
        });
        service
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    pub(crate) fn items(&self) -> Items {
        self.items.lock().unwrap().clone()
    }

    pub(crate) fn set(&self, path: &str, field: &str, value: Value) {
        self.items.lock().unwrap().get_mut(path).unwrap()[field] = value;
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn answer(request: &mut Request, items: &mut Items) -> (u16, Value) {
    if !request.headers().iter().any(|header| header.value == format!("Bearer {TOKEN}")) {
        return (401, json!({"error": "the token is not valid"}));
    }
    let (method, path) = (request.method().to_string(), request.url().to_owned());
    let sent: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
    let Some((_, name)) = path[1..].split_once('/') else {
        return (200, page(&path, items));
    };
    if method == "PUT" {
        let name = percent_encoding::percent_decode_str(name).decode_utf8_lossy();
        items.insert(path.clone(), json!({"id": items.len(), "name": name}));
    }
    let Some(item) = items.get_mut(&path) else { return (404, json!({"error": "no such item"})) };
    for (field, value) in sent.as_object().into_iter().flatten() {
        store(item, field, value.clone());
    }
    (200, if method == "DELETE" { items.remove(&path).unwrap() } else { item.clone() })
}

/// One item at a time.
fn page(url: &str, items: &Items) -> Value {
    let (collection, skip) = url.split_once("?skip=").unwrap_or((url, "0"));
    let skip: usize = skip.parse().unwrap();
    let inside = items.iter().filter(|(at, _)| at.starts_with(&format!("{collection}/")));
    let page: Vec<_> = inside.map(|(_, item)| item).skip(skip).take(1).collect();
    let next = (!page.is_empty()).then(|| format!("{collection}?skip={}", skip + 1));
    json!({"items": page, "next": next})
}

fn store(item: &mut Value, field: &str, mut value: Value) {
    match (field, &mut value) {
        ("password", _) | (_, Value::Null) => drop(item.as_object_mut().unwrap().remove(field)),
        ("tags", Value::Array(tags)) => {
            tags.sort_by_key(Value::to_string);
            item[field] = value;
        }
        ("quota", Value::String(size)) => {
            item[field] = (size.trim_end_matches("KiB").parse::<u64>().unwrap() * 1024).into();
        }
        _ => item[field] = value,
    }
}
