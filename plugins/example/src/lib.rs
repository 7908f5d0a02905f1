//! A complete plugin for a plain JSON REST API. `docs/plugin-tutorial.md` walks through it.
//!
//! The API keeps items at `/COLLECTION/NAME`. `PUT` creates one, `PATCH` replaces the fields that
//! it is sent, and a `GET` of `/COLLECTION` returns its `items` in pages.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use trueup_sdk::rest::{Api, Client};
use trueup_sdk::{
    Action, Address, BodyForm, Change, Description, Error, Host, HttpRequest, HttpResponse, Listed,
    Live, Location, Origin, Plugin, Read, Request, Result, Session, Setting, SettingType, Side,
    Steps, Target, Write,
};

/// The plugin.
#[derive(Default)]
pub struct Example;

impl Plugin for Example {
    fn describe(&self) -> Description {
        let mut plugin = Description::new("example", "1.0.0", "A plain JSON REST API");
        plugin.rules = vec![("rules.yaml".into(), include_str!("../rules.yaml").into())];
        plugin.normalisers = vec!["size".into()];
        plugin.settings = vec![Setting::required("token", SettingType::Secret)];
        plugin.readers = 8;
        plugin
    }

    fn locate(&self, address: &Address) -> Result<Location> {
        if address.method.is_some() {
            return Err(Error::new("this API has one way to update, so leave out `method`"));
        }
        let [collection, name] = &segments(&address.uri)?[..] else {
            return Err(Error::new("this is a collection; an item's URI is /COLLECTION/NAME"));
        };
        let mut location = Location::new(&format!("/{collection}/{name}"));
        location.update = BodyForm::Changes;
        Ok(location)
    }

    fn steps(&self, change: &Change) -> Result<Steps> {
        let method = match change.action {
            Action::Create => "PUT",
            Action::Update => "PATCH",
            Action::Delete => "DELETE",
        };
        Ok(vec![Request::new(method, &change.location.uri, change.body.clone())].into())
    }

    fn connect(&self, target: &Target, host: Host) -> Result<Box<dyn Session>> {
        let token = Token(target.text("token").unwrap_or_default().into());
        Ok(Box::new(Store(Client::new(token, target, host))))
    }

    fn normalise(&self, name: &str, text: &str, _: Side, _: &str) -> Option<String> {
        (name == "size").then(|| bytes(text))?.map(|bytes| bytes.to_string())
    }
}

struct Token(String);

impl Api for Token {
    fn credential(&self, _: &Host) -> Result<String> {
        Ok(format!("Bearer {}", self.0))
    }

    fn exchange(&self, host: &Host, request: &HttpRequest, bearer: &str) -> Result<HttpResponse> {
        host.send(&request.clone().header("Authorization", bearer))
    }

    fn error(&self, _: &HttpRequest, reply: &HttpResponse) -> Error {
        let message = reply.json().ok().and_then(|body| body["error"].as_str().map(str::to_owned));
        let message = message.unwrap_or_else(|| reply.describe_page());
        Error::new(format!("HTTP {}: {message}", reply.status))
    }
}

struct Store(Client<Token>);

impl Session for Store {
    fn read(&self, read: &Read) -> Result<Live> {
        // Only a 404 means absent. Any other failure taken for it would plan a create.
        Ok(self.0.find(&read.location.uri)?.map(|it| Live::found(it.body)).unwrap_or_default())
    }

    fn write(&self, write: &Write) -> Result<()> {
        for request in &write.requests {
            self.0.write(&HttpRequest::new(&request.method, &request.uri).json(&request.body))?;
        }
        Ok(())
    }

    fn list(&self, scope: Option<&str>) -> Result<Vec<Listed>> {
        let scope = segments(scope.ok_or(Error::new("name a collection, such as /buckets"))?)?;
        let malformed = || Error::new("the reply is not a list of named items");
        let first = self.0.find(&format!("/{}", scope[0]))?.ok_or_else(malformed)?;
        let items = self.0.pages(first, |reply| {
            let page = reply.json()?;
            let items = page["items"].as_array().ok_or_else(malformed)?;
            Ok((items.clone(), page["next"].as_str().map(str::to_owned)))
        })?;
        let mut listed = Vec::new();
        for item in items {
            let name = encode(item["name"].as_str().ok_or_else(malformed)?);
            if scope.get(1).is_none_or(|wanted| *wanted == name) {
                listed.push(Listed::new(format!("/{}/{name}", scope[0]), Origin::User));
            }
        }
        Ok(listed)
    }
}

/// A collection and perhaps a name, each encoded exactly once, however the user wrote it.
fn segments(uri: &str) -> Result<Vec<String>> {
    let written: Vec<_> = uri.trim_matches('/').split('/').collect();
    if written.len() > 2 || written.contains(&"") || uri.contains('?') {
        return Err(Error::new("a URI is /COLLECTION/NAME, with no query"));
    }
    let encode_once = |segment| match percent_decode_str(segment).decode_utf8() {
        Ok(text) => Ok(encode(&text)),
        Err(_) => Err(Error::new("the URI's escapes are not UTF-8; write a `%` as `%25`")),
    };
    written.into_iter().map(encode_once).collect()
}

fn encode(text: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, ESCAPED).to_string()
}

/// `2KiB` as 2048. What is no size gets no canonical form, and so stays different.
fn bytes(size: &str) -> Option<u64> {
    let digits = size.find(|it: char| !it.is_ascii_digit()).unwrap_or(size.len());
    let (count, unit) = size.split_at(digits);
    let power = ["", "KiB", "MiB", "GiB"].iter().position(|known| *known == unit)?;
    count.parse::<u64>().ok()?.checked_mul(1 << (10 * power))
}
