//! What expressions can call. Nothing here reaches a file, the network or the clock.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::value::{Kwargs, Rest, StringInput, ValueOrKwargs, from_args};
use minijinja::{Environment, Error, ErrorKind, State, UndefinedBehavior, Value, filters};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use trueup_doc::form::truth;
use trueup_sdk::hashes;

/// The steps that one expression may take.
const FUEL: u64 = 1_000_000;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

type Result<T> = std::result::Result<T, Error>;
type Arguments = Rest<ValueOrKwargs>;

pub(super) fn environment() -> Environment<'static> {
    let mut jinja = Environment::new();
    jinja.set_undefined_behavior(UndefinedBehavior::Strict);
    jinja.set_fuel(Some(FUEL));
    jinja.add_function("guid", |parts: Rest<String>| hashes::guid(&parts));
    jinja.add_function("uniqueString", |parts: Rest<String>| hashes::unique_string(&parts));
    jinja.add_function("cidrSubnet", subnet);
    jinja.add_function("cidrHost", |network: &str, index: u64| nth_address(network, index + 1));
    jinja.add_filter("ipsubnet", subnet);
    jinja.add_filter("nthhost", nth_address);
    jinja.add_filter("ipmath", shifted);
    jinja.add_filter("address", |text: &str| Ok(Network::parse(text)?.address.to_string()));
    jinja.add_filter("prefix", |text: &str| Ok(Network::parse(text)?.prefix));
    jinja.add_filter("netmask", |text: &str| Network::parse(text).map(|it| it.spell(it.mask())));
    jinja.add_filter("network", |text: &str| subnet(text, Network::parse(text)?.prefix, 0));
    jinja.add_filter("bool", boolean);
    jinja.add_filter("selectattr", |state: &mut State, list: Value, arguments: Arguments| {
        by_attribute(state, list, arguments, true)
    });
    jinja.add_filter("rejectattr", |state: &mut State, list: Value, arguments: Arguments| {
        by_attribute(state, list, arguments, false)
    });
    jinja.add_filter("join", join);
    jinja.add_filter("unique", unique);
    jinja.add_filter("product", product);
    jinja.add_filter("combine", combine);
    jinja.add_filter("b64encode", |text: &str| BASE64_STANDARD.encode(text));
    jinja.add_filter("urlencode", |text: &str| utf8_percent_encode(text, ESCAPED).to_string());
    jinja
}

fn invalid(why: String) -> Error {
    Error::new(ErrorKind::InvalidOperation, why)
}

pub(super) fn is_false_word(value: &Value) -> bool {
    value.as_str().and_then(truth) == Some(false)
}

/// As in Ansible, text is judged by what it says.
fn boolean(value: &Value) -> Result<bool> {
    match value.as_str() {
        _ if value.is_undefined() => Err(ErrorKind::UndefinedError.into()),
        None => Ok(value.is_true()),
        Some(digit @ ("0" | "1")) => Ok(digit == "1"),
        Some(word) => truth(word).ok_or_else(|| invalid("`bool` takes true or false".into())),
    }
}

/// MiniJinja's own filters take a missing attribute for false, so a typo would empty the list.
fn by_attribute(
    state: &mut State,
    list: Value,
    arguments: Arguments,
    selects: bool,
) -> Result<Vec<Value>> {
    let arguments = arguments.into_values();
    let (path, test, rest): (String, Option<String>, Arguments) = from_args(&arguments)?;
    let tests_presence = test.as_ref().is_some_and(|it| it.ends_with("defined"));
    for element in list.try_iter()?.filter(|_| !tests_presence) {
        let value = attribute(element, &path)?;
        if test.is_none() && is_false_word(&value) {
            return Err(invalid(format!("a `{path}` is the text `{value}`; make it `false`")));
        }
    }
    let filter = if selects { filters::selectattr } else { filters::rejectattr };
    filter(state, list, path.into(), test.map(Into::into), rest)
}

fn attribute(element: Value, path: &str) -> Result<Value> {
    let step = |holder: Value, name: &str| match name.parse() {
        Ok(index) => holder.get_item_by_index(index),
        Err(_) => holder.get_attr(name),
    };
    let found = path.split('.').try_fold(element, step).ok().filter(|it| !it.is_undefined());
    found.ok_or_else(|| {
        invalid(format!(
            "an element has no `{path}`; if it is optional, test it for 'defined' first"
        ))
    })
}

/// To MiniJinja's own, all elements that lack the attribute are one.
fn unique(state: &State, list: Value, keywords: Kwargs) -> Result<Value> {
    if let Some(path) = keywords.get::<Option<&str>>("attribute")? {
        list.try_iter()?.try_for_each(|element| attribute(element, path).map(drop))?;
    }
    filters::unique(state, list, keywords)
}

/// MiniJinja's own would make empty text of what is undefined.
fn join(
    state: &mut State,
    list: &Value,
    joiner: Option<StringInput<'_>>,
    path: Option<&str>,
    keywords: Kwargs,
) -> Result<Value> {
    let path = path.or(keywords.get("attribute")?);
    for element in list.try_iter()? {
        if element.is_undefined() {
            return Err(ErrorKind::UndefinedError.into());
        }
        path.map(|path| attribute(element, path)).transpose()?;
    }
    filters::join(state, list, joiner, path, keywords.clone())
}

/// An address with a prefix length, which for a lone address covers all of it.
struct Network {
    address: IpAddr,
    prefix: u32,
}

impl Network {
    fn parse(text: &str) -> Result<Self> {
        let not_one = || invalid(format!("`{text}` is not an address or a network"));
        let (address, prefix) = text.split_once('/').unwrap_or((text, ""));
        let mut network = Self { address: address.parse().map_err(|_| not_one())?, prefix: 0 };
        let prefix = if text.contains('/') { prefix.parse().ok() } else { Some(network.width()) };
        network.prefix = prefix.filter(|it| *it <= network.width()).ok_or_else(not_one)?;
        Ok(network)
    }

    fn width(&self) -> u32 {
        if self.address.is_ipv4() { 32 } else { 128 }
    }

    fn bits(&self) -> u128 {
        match self.address {
            IpAddr::V4(address) => address.to_bits().into(),
            IpAddr::V6(address) => address.to_bits(),
        }
    }

    fn mask(&self) -> u128 {
        u128::MAX.unbounded_shl(self.width() - self.prefix)
    }

    fn spell(&self, bits: u128) -> String {
        match self.address {
            IpAddr::V4(_) => Ipv4Addr::from_bits(bits as u32).to_string(),
            IpAddr::V6(_) => Ipv6Addr::from_bits(bits).to_string(),
        }
    }
}

fn subnet(text: &str, prefix: u32, index: u64) -> Result<String> {
    let (network, index) = (Network::parse(text)?, u128::from(index));
    let is_inside = (network.prefix..=network.width()).contains(&prefix)
        && index.unbounded_shr(prefix - network.prefix) == 0;
    if !is_inside {
        return Err(invalid(format!("{text} has no /{prefix} subnet number {index}")));
    }
    let start = network.bits() & network.mask() | index.unbounded_shl(network.width() - prefix);
    Ok(format!("{}/{prefix}", network.spell(start)))
}

/// The network's own address is number 0.
fn nth_address(text: &str, index: u64) -> Result<String> {
    let (network, index) = (Network::parse(text)?, u128::from(index));
    if index & network.mask() != 0 {
        return Err(invalid(format!("{text} has no address number {index}")));
    }
    Ok(network.spell(network.bits() & network.mask() | index))
}

fn shifted(text: &str, by: i64) -> Result<String> {
    let network = Network::parse(text)?;
    let bits = network.bits().checked_add_signed(by.into());
    let bits = bits.filter(|bits| bits.unbounded_shr(network.width()) == 0);
    bits.map(|bits| network.spell(bits))
        .ok_or_else(|| invalid(format!("{text} + {by} is no address")))
}

/// Each pair of an element of one list and an element of the other.
fn product(first: Vec<Value>, second: Vec<Value>) -> Result<Vec<Value>> {
    if first.len().saturating_mul(second.len()) > super::entries::MOST_ENTRIES {
        return Err(invalid(format!("it has over {} pairs", super::entries::MOST_ENTRIES)));
    }
    let mut pairs = Vec::new();
    for one in &first {
        pairs.extend(second.iter().map(|other| Value::from(vec![one.clone(), other.clone()])));
    }
    Ok(pairs)
}

/// The members of mappings, of which a later one wins.
fn combine(first: Value, later: Rest<Value>) -> Result<Value> {
    let mut members = Vec::new();
    for mapping in [&first].into_iter().chain(later.iter()) {
        if mapping.kind() != minijinja::value::ValueKind::Map {
            return Err(invalid("`combine` takes mappings".into()));
        }
        for name in mapping.try_iter()? {
            members.push((name.clone(), mapping.get_item(&name)?));
        }
    }
    Ok(Value::from_pairs(members))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_worked_out_in_both_families_and_never_leave_their_network() {
        let jinja = environment();
        let evaluate = |source| jinja.compile_expression(source).unwrap().eval(()).ok();
        for (source, expected) in [
            ("cidrSubnet('10.1.0.0/16', 24, 3)", Some("10.1.3.0/24")),
            ("'2001:db8::/32' | ipsubnet(48, 2)", Some("2001:db8:2::/48")),
            ("cidrHost('192.0.2.0/24', 0)", Some("192.0.2.1")),
            ("'192.0.2.9/24' | nthhost(20)", Some("192.0.2.20")),
            ("'192.0.2.255' | ipmath(1)", Some("192.0.3.0")),
            ("'192.0.2.9/26' | netmask", Some("255.255.255.192")),
            ("'192.0.2.9/26' | network", Some("192.0.2.0/26")),
            ("cidrSubnet('10.1.0.0/16', 24, 256)", None),
            ("'192.0.2.0/24' | nthhost(256)", None),
            ("'255.255.255.255' | ipmath(1)", None),
        ] {
            assert_eq!(evaluate(source), expected.map(Value::from), "{source}");
        }
    }
}
