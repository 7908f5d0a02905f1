//! A manifest's targets.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use reqwest::Url;
use serde_json::{Map, Value};
use trueup_doc::form::Form;
use trueup_doc::{Node, Problem, Shape};
use trueup_sdk as sdk;

use super::settings::Layers;
use super::{TargetId, connection};
use crate::expand::substitute::Variables;
use crate::http::{Connection, is_loopback};
use crate::vendor::{Registry, Vendor};

pub(crate) const KEYS: [&str; 12] = [
    "plugin",
    "url",
    "ca_file",
    "tls_fingerprint",
    "verify_tls",
    "proxy",
    "timeout",
    "retry_for",
    "wait_for",
    "settle_for",
    "max_requests",
    "vars",
];
const LONGEST_WAIT: Duration = Duration::from_secs(7 * 24 * 3600);

pub(crate) struct Target {
    pub name: String,
    /// The first target with the same plugin and URL. All of those see the same resources.
    pub origin: TargetId,
    pub vendor: Arc<Vendor>,
    pub connection: Connection,
    /// What the plugin is told.
    pub settings: sdk::Target,
    /// Those of them that shape a URI.
    pub uri_settings: Map<String, Value>,
    /// The most reads, and the most writes, that may run at once.
    pub readers: usize,
    pub writers: usize,
    /// How long to keep reading back a write that does not show yet.
    pub settle_for: Duration,
}

/// The plugin that a target names.
pub(super) fn vendor(
    node: Node<'_>,
    what: &str,
    registry: &Registry,
    form: &mut Form,
) -> Option<Arc<Vendor>> {
    form.mapping(node, what)?;
    let Some(plugin) = node.get("plugin") else {
        let names: Vec<_> = registry.plugins().into_iter().map(|plugin| plugin.name).collect();
        form.report(
            node.problem(format!("{what} has no `plugin`"))
                .help(format!("add one of: {}", names.join(", "))),
        );
        return None;
    };
    let name = form.text(plugin, "`plugin`")?;
    if !registry.has_plugin(name) {
        form.report(plugin.place(registry.unknown_plugin(name)));
        return None;
    }
    form.take(registry.vendor(name))
}

/// A target's `vars`, over those of its plugin's defaults.
pub(super) fn variables(name: &str, layers: &Layers<'_>, form: &mut Form) -> Variables {
    let mut values = HashMap::new();
    for vars in layers.mappings.iter().rev().filter_map(|(mapping, _)| mapping.get("vars")) {
        for (name, value) in form.mapping(vars, "`vars`").into_iter().flat_map(Node::members) {
            if value.is_container() || form.text(value, "a variable").is_some() {
                values.insert(name.to_owned(), value.to_value());
            }
        }
    }
    Variables { target: name.to_owned(), values }
}

/// It is taken to be the first on its origin.
pub(super) fn read(
    id: TargetId,
    name: &str,
    layers: &Layers<'_>,
    vendor: &Arc<Vendor>,
    form: &mut Form,
) -> Option<Target> {
    let plugin = vendor.description();
    let mut settings = sdk::Target::default();
    settings.settings = layers.read(&plugin.settings, &KEYS, form);
    let mut seconds = |key, default| {
        layers
            .get(key)
            .and_then(|it| form.take(duration(it, key)))
            .unwrap_or(Duration::from_secs(default))
    };
    let timeout = seconds("timeout", 60).max(Duration::from_millis(1));
    (settings.retry_for, settings.wait_for) = (seconds("retry_for", 90), seconds("wait_for", 1800));
    settings.timeout = Some(timeout);
    let settle_for = seconds("settle_for", 6);
    let (trust, route) = connection::read(layers, &plugin.settings, form);
    let cap =
        layers.get("max_requests").and_then(|it| form.take(request_cap(it))).unwrap_or(usize::MAX);

    let mut peers = Vec::new();
    let url = match layers.get("url") {
        Some(written) if plugin.has_pairs && written.shape() == Shape::List => {
            let units = form.take(pair(written))?;
            settings.units = units.iter().map(|it| it.origin().ascii_serialization()).collect();
            let [first, second] = units;
            peers.push(second);
            Ok(first)
        }
        Some(written) => {
            url(form.text(written, "`url`")?).map_err(|problem| written.place(problem))
        }
        None if plugin.has_default_url => vendor
            .backend()
            .default_url(&settings.settings)
            .map_err(|error| Problem::new(error.message))
            .and_then(|default| url(&default))
            .map_err(|problem| layers.place(problem)),
        None => {
            Err(layers.place(Problem::new(format!("{} has no `url`", layers.what)).help(URL_HELP)))
        }
    };
    let url = form.take(url)?;
    settings.url = url.origin().ascii_serialization();
    let mut uri_settings = settings.settings.clone();
    uri_settings.retain(|name, _| plugin.uri_settings.contains(name));
    Some(Target {
        uri_settings,
        name: name.to_owned(),
        origin: id,
        vendor: Arc::clone(vendor),
        connection: Connection { url, peers, trust, route, timeout },
        settings,
        readers: plugin.readers.clamp(1, cap),
        writers: plugin.writers.clamp(1, cap),
        settle_for,
    })
}

fn pair(written: Node<'_>) -> Result<[Url; 2], Problem> {
    let units = written.elements().map(|it| url(it.text()).map_err(|problem| it.place(problem)));
    match <[Url; 2]>::try_from(units.collect::<Result<Vec<_>, _>>()?) {
        Ok(units) if units[0] != units[1] => Ok(units),
        _ => Err(written.problem("a pair is two different units").help("give each one's own URL")),
    }
}

fn request_cap(node: Node<'_>) -> Result<usize, Problem> {
    let cap = node.text().parse().ok().filter(|cap| *cap > 0);
    cap.ok_or_else(|| node.problem("`max_requests` must be a whole number above 0"))
}

const URL_HELP: &str = "write it like https://device.example.com or https://192.0.2.1:8443";

/// Messages never quote the URL, which may hold a password.
fn url(text: &str) -> Result<Url, Problem> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| Problem::new("`url` is not an https URL").help(URL_HELP))?;
    if !url.username().is_empty() || url.password().is_some() {
        Err(Problem::new("`url` holds credentials").help("give them in the target's own keys"))
    } else if url.path() != "/" || url.query().is_some() || url.fragment().is_some() {
        Err(Problem::new("`url` has a path")
            .help("keep the scheme, host and port; the path belongs in each `uri`"))
    } else if url.scheme() == "http" && !is_loopback(&url) {
        Err(Problem::new(
            "plain http would send credentials in clear, so it is allowed to loopback only",
        )
        .help("use https"))
    } else {
        Ok(url)
    }
}

/// Seconds, or a number followed by `s`, `m` or `h`.
fn duration(node: Node<'_>, key: &str) -> Result<Duration, Problem> {
    let text = node.text();
    let (amount, unit) = [('s', 1.0), ('m', 60.0), ('h', 3600.0)]
        .into_iter()
        .find_map(|(suffix, unit)| Some((text.strip_suffix(suffix)?, unit)))
        .unwrap_or((text, 1.0));
    let time = amount
        .trim()
        .parse::<f64>()
        .ok()
        .and_then(|it| Duration::try_from_secs_f64(it * unit).ok());
    time.filter(|time| *time <= LONGEST_WAIT).ok_or_else(|| {
        node.problem(format!("`{key}` is not a length of time"))
            .help("write it like 30, 30s, 5m or 1h")
    })
}
