//! Addresses with route domains, networks, and addresses with ports.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddrV4};

use super::service;
use crate::scope::Scope;

/// An address, and its route domain unless that is the partition's default.
struct Host {
    address: IpAddr,
    route_domain: Option<u16>,
}

impl Host {
    fn parse(text: &str, scope: &Scope) -> Option<Self> {
        let (address, route_domain) = match text.split_once('%') {
            Some((address, id)) => (address, Some(id.parse().ok()?)),
            None => (text, None),
        };
        let address = match address {
            "any" | "*" => Ipv4Addr::UNSPECIFIED.into(),
            "any6" => Ipv6Addr::UNSPECIFIED.into(),
            _ => address.parse().ok()?,
        };
        Some(Self { address, route_domain: route_domain.filter(|id| *id != scope.route_domain) })
    }
}

impl fmt::Display for Host {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.address)?;
        self.route_domain.map_or(Ok(()), |id| write!(formatter, "%{id}"))
    }
}

/// One address or netmask.
pub(crate) fn host(text: &str, scope: &Scope) -> Option<String> {
    Host::parse(text, scope).map(|host| host.to_string())
}

/// A network with its prefix length, or a range. Host bits are kept: a self IP needs them.
pub(crate) fn network(text: &str, scope: &Scope) -> Option<String> {
    // Most are one IPv4 address, which has no other spelling.
    let alone = text.strip_suffix("/32").unwrap_or(text);
    if alone.parse::<Ipv4Addr>().is_ok() {
        return Some([alone, "/32"].concat());
    }
    for (word, everything) in [("default-inet6", "::"), ("default", "0.0.0.0")] {
        if let Some(route_domain) = text.strip_prefix(word) {
            return network(&format!("{everything}{route_domain}/0"), scope);
        }
    }
    if let Some((first, last)) = text.split_once('-') {
        return Some(format!("{}-{}", host(first, scope)?, host(last, scope)?));
    }
    let (address, prefix) = text.split_once('/').map_or((text, None), |(a, p)| (a, Some(p)));
    let host = Host::parse(address, scope)?;
    let length = match prefix {
        Some(prefix) => prefix.parse().ok().or_else(|| netmask_length(prefix))?,
        None if address.starts_with("any") => 0,
        None if host.address.is_ipv4() => 32,
        None => 128,
    };
    Some(format!("{host}/{length}"))
}

fn netmask_length(mask: &str) -> Option<u32> {
    let bits = mask.parse::<Ipv4Addr>().ok()?.to_bits();
    (bits.leading_ones() == bits.count_ones()).then(|| bits.count_ones())
}

/// The name of an object that may be called after its address, such as a node.
pub(crate) fn name(text: &str, scope: &Scope) -> String {
    host(text, scope).unwrap_or_else(|| text.to_owned())
}

/// An address or name with a port. IPv6 takes a dot before the port, and the rest a colon.
pub(crate) fn endpoint(text: &str, scope: &Scope) -> Option<String> {
    if is_plain_endpoint(text) {
        return Some(text.to_owned());
    }
    let (node, port) = split_port(text, scope)?;
    let (node, port) = (name(node, scope), service::port(port)?);
    let separator = if node.contains(':') { '.' } else { ':' };
    Some(format!("{node}{separator}{port}"))
}

/// Nearly all are an IPv4 address and a number, which has no other spelling.
fn is_plain_endpoint(text: &str) -> bool {
    let port = text.bytes().skip_while(|byte| *byte != b':').nth(1);
    port != Some(b'0') && text.parse::<SocketAddrV4>().is_ok()
}

fn split_port<'t>(text: &'t str, scope: &Scope) -> Option<(&'t str, &'t str)> {
    if Host::parse(text, scope).is_some() {
        Some((text, "any"))
    } else if text.matches(':').count() == 1 {
        text.rsplit_once(':')
    } else {
        text.rsplit_once('.').filter(|(address, _)| Host::parse(address, scope).is_some())
    }
}
