//! Ranges of IP addresses.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::super::fault::Result;
use super::super::value::{Members, Value};
use super::Function;

pub(super) const FUNCTIONS: &[Function] =
    &[("parseCidr", 1..=1, describe), ("cidrSubnet", 3..=3, subnet), ("cidrHost", 2..=2, host)];

struct Network {
    first: u128,
    length: u32,
    /// Of an address.
    bits: u32,
}

impl Network {
    fn read(value: &Value) -> Result<Self> {
        let network = Self::parse(value.text()?);
        Ok(network.ok_or_else(|| format!("{} is not a range like 10.0.0.0/16", value.quoted()))?)
    }

    fn parse(text: &str) -> Option<Self> {
        let (address, length) = text.split_once('/').unzip();
        // Without a length, an IPv4 address has that of its class.
        let (address, bits, usual_length) = match address.unwrap_or(text).trim().parse().ok()? {
            IpAddr::V4(it) => {
                (it.to_bits().into(), 32_u32, 8 * (it.to_bits().leading_ones().min(2) + 1))
            }
            IpAddr::V6(it) => (it.to_bits(), 128, 64),
        };
        let length = length.map_or(Some(usual_length), |it| it.trim().parse().ok())?;
        Some(Self { first: address & !ones(bits.checked_sub(length)?), length, bits })
    }

    fn last(&self) -> u128 {
        self.first | ones(self.bits - self.length)
    }

    fn spell(&self, address: u128) -> String {
        match self.bits {
            32 => Ipv4Addr::from_bits(address as u32).to_string(),
            _ => Ipv6Addr::from_bits(address).to_string(),
        }
    }
}

fn ones(count: u32) -> u128 {
    u128::MAX.checked_shr(128 - count).unwrap_or(0)
}

fn describe(arguments: &[Value]) -> Result<Value> {
    let network = Network::read(&arguments[0])?;
    let (first, last) = (network.first, network.last());
    let usable = match (network.bits, network.length) {
        (128, _) => (first, last),
        (_, 31..) => (first, first),
        _ => (first + 1, last - 1),
    };
    let mut members = Members::default();
    let mut add = |name, address| members.insert(name, network.spell(address).into());
    add("network", first);
    add("netmask", ones(network.bits) ^ (last - first));
    if network.bits == 32 {
        add("broadcast", last);
    }
    add("firstUsable", usable.0);
    add("lastUsable", usable.1);
    members.insert("cidr", i64::from(network.length).into());
    Ok(members.into())
}

fn subnet(arguments: &[Value]) -> Result<Value> {
    let network = Network::read(&arguments[0])?;
    let length = u32::try_from(arguments[1].int()?).ok();
    let length = length.filter(|it| (network.length..=network.bits).contains(it));
    let length = length.ok_or("the new length must be from the range's own to an address's")?;
    let index = u128::try_from(arguments[2].int()?).ok();
    let index = index.filter(|it| *it <= ones(length - network.length));
    let index = index.ok_or("the range does not hold that many subnets")?;
    let first = network.first | index.checked_shl(network.bits - length).unwrap_or(0);
    Ok(format!("{}/{length}", network.spell(first)).into())
}

fn host(arguments: &[Value]) -> Result<Value> {
    let network = Network::read(&arguments[0])?;
    let address = network.first.checked_add_signed(i128::from(arguments[1].int()?) + 1);
    let is_broadcast = |address| network.bits == 32 && address == network.last();
    let address =
        address.filter(|it| (network.first..=network.last()).contains(it) && !is_broadcast(*it));
    Ok(network.spell(address.ok_or("the range does not hold that many hosts")?).into())
}
