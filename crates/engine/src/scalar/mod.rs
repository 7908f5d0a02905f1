//! When two scalars mean the same.

mod embedded;
mod time;

use std::net::IpAddr;
use std::sync::Arc;

pub(crate) use trueup_doc::number::{canonical_number, is_number, order_numbers};

use crate::bytes::same_bytes;
use crate::custom::{Comparators, Side};
use crate::doc::{Node, Shape};
use crate::form::truth;
use crate::members::Names;
use crate::sorting::Sorting;

/// A value of a rule's `comparison`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Comparison {
    Exact,
    Ignore,
    Text,
    Insensitive,
    Location,
    Trimmed,
    Unescaped,
    Flags,
    OptionalPrefix,
    Number,
    NumberOrText,
    Boolean,
    BooleanOrText,
    BooleanOrWord,
    Address,
    Duration,
    Timestamp,
    Json,
    Xml,
    /// A normaliser or comparator that the engine's owner supplies.
    Custom(Arc<str>),
}

pub(crate) const BUILT_IN: [(&str, Comparison); 19] = [
    ("exact", Comparison::Exact),
    ("ignore", Comparison::Ignore),
    ("text", Comparison::Text),
    ("insensitive", Comparison::Insensitive),
    ("location", Comparison::Location),
    ("trimmed", Comparison::Trimmed),
    ("unescaped", Comparison::Unescaped),
    ("flags", Comparison::Flags),
    ("optional-prefix", Comparison::OptionalPrefix),
    ("number", Comparison::Number),
    ("number-or-text", Comparison::NumberOrText),
    ("boolean", Comparison::Boolean),
    ("boolean-or-text", Comparison::BooleanOrText),
    ("boolean-or-word", Comparison::BooleanOrWord),
    ("address", Comparison::Address),
    ("duration", Comparison::Duration),
    ("timestamp", Comparison::Timestamp),
    ("json", Comparison::Json),
    ("xml", Comparison::Xml),
];

impl Comparison {
    pub(crate) fn named(name: &str) -> Self {
        let built_in = BUILT_IN.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        built_in.map_or_else(|| Self::Custom(name.into()), |(_, comparison)| comparison)
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Custom(name) => name,
            _ => BUILT_IN.iter().find(|(_, known)| known == self).map_or("", |(name, _)| name),
        }
    }

    /// The JSON type that one side must have. Without it, `"1.10"` would equal `"1.1"`.
    fn needs_one_side(&self) -> Option<Shape> {
        match self {
            Self::NumberOrText => Some(Shape::Number),
            Self::BooleanOrText | Self::BooleanOrWord => Some(Shape::Boolean),
            _ => None,
        }
    }

    /// Among comparisons that can read any text, the later ones equate more.
    fn breadth(&self) -> Option<usize> {
        [Self::Text, Self::Trimmed, Self::Insensitive, Self::Location, Self::Flags]
            .iter()
            .position(|comparison| comparison == self)
    }
}

#[inline]
pub(crate) fn is_digits(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}

/// Applies comparisons, with the custom ones that a resource's rules may name.
#[derive(Clone, Copy)]
pub(crate) struct Scalars<'a> {
    pub custom: &'a dyn Comparators,
    pub context: &'a str,
}

impl Scalars<'_> {
    /// The first of `comparisons` under which two scalars mean the same.
    pub(crate) fn same_by<'c>(
        self,
        comparisons: &'c [Comparison],
        want: Node<'_>,
        have: Node<'_>,
    ) -> Result<Option<&'c Comparison>, String> {
        let shapes = [want.shape(), have.shape()];
        if shapes.contains(&Shape::Null) {
            return Ok((shapes == [Shape::Null; 2]).then_some(&Comparison::Exact));
        }
        if shapes == [Shape::Number; 2] && self.are_same(&Comparison::Number, want, have)? {
            return Ok(Some(&Comparison::Number));
        }
        for comparison in comparisons {
            let applies = comparison.needs_one_side().is_none_or(|shape| shapes.contains(&shape));
            if applies && self.are_same(comparison, want, have)? {
                return Ok(Some(comparison));
            }
        }
        Ok(None)
    }

    #[inline]
    fn are_same(self, by: &Comparison, want: Node<'_>, have: Node<'_>) -> Result<bool, String> {
        let (want, have) = (want.text(), have.text());
        let is_alike = same_bytes(want.as_bytes(), have.as_bytes());
        match by {
            Comparison::Text => return Ok(is_alike),
            Comparison::OptionalPrefix if want.contains(':') && have.contains(':') => {
                return Ok(is_alike);
            }
            Comparison::Number | Comparison::NumberOrText
                if is_alike && is_digits(want.as_bytes()) =>
            {
                return Ok(true);
            }
            _ => {}
        }
        let Some(want) = self.canonical(by, want, Side::Want)? else { return Ok(false) };
        Ok(self.canonical(by, have, Side::Have)? == Some(want))
    }

    /// Text that scalars share if they mean the same, for joining lists. It may be shared by
    /// scalars that differ, so a match is confirmed with `same_by`.
    pub(crate) fn bucket(
        self,
        comparisons: &[Comparison],
        value: Node<'_>,
        side: Side,
    ) -> Result<String, String> {
        let number = (value.shape() == Shape::Number && comparisons.is_empty())
            .then_some(&Comparison::Number);
        let selective = comparisons.iter().filter(|comparison| comparison.breadth().is_none());
        let broadest = comparisons.iter().max_by_key(|comparison| comparison.breadth());
        for comparison in
            selective.chain(broadest.filter(|it| it.breadth().is_some())).chain(number)
        {
            if let Some(canonical) = self.canonical(comparison, value.text(), side)? {
                return Ok(canonical);
            }
        }
        Ok(value.text().to_owned())
    }

    /// Every form that a scalar is compared in. Text shares one with all that mean the same.
    pub(crate) fn forms(
        self,
        comparisons: &[Comparison],
        value: Node<'_>,
        side: Side,
    ) -> Vec<String> {
        let canonical = |by| self.canonical(by, value.text(), side).ok().flatten();
        let mut forms = vec![value.text().to_owned()];
        forms.extend(comparisons.iter().filter_map(canonical));
        forms.dedup();
        forms
    }

    /// `None` if the text is not the sort of thing that the comparison reads.
    fn canonical(self, by: &Comparison, text: &str, side: Side) -> Result<Option<String>, String> {
        Ok(match by {
            Comparison::Exact | Comparison::Ignore => None,
            Comparison::Text => Some(text.to_owned()),
            Comparison::Insensitive => Some(text.to_lowercase()),
            Comparison::Location => Some(text.to_lowercase().split_whitespace().collect()),
            Comparison::Trimmed => Some(text.trim().to_owned()),
            Comparison::Unescaped if side == Side::Have => Some(unescaped(text)),
            Comparison::Unescaped => Some(text.to_owned()),
            Comparison::Flags => Some(canonical_flags(text)),
            Comparison::OptionalPrefix => Some(Names::Local.fold(text).into_owned()),
            Comparison::Number | Comparison::NumberOrText => canonical_number(text),
            Comparison::BooleanOrText => spelled_boolean(text).map(|it| it.to_string()),
            Comparison::Boolean | Comparison::BooleanOrWord => {
                boolean(text).map(|it| it.to_string())
            }
            Comparison::Address => canonical_address(text),
            Comparison::Duration => time::canonical_duration(text),
            Comparison::Timestamp => time::canonical_timestamp(text),
            Comparison::Json => embedded::canonical_json(text),
            Comparison::Xml => embedded::canonical_xml(text),
            Comparison::Custom(name) => self.custom.normalise(name, text, side, self.context)?,
        })
    }
}

pub(crate) fn boolean(word: &str) -> Option<bool> {
    let is_enabled = word.eq_ignore_ascii_case("enabled");
    truth(word).or((is_enabled || word.eq_ignore_ascii_case("disabled")).then_some(is_enabled))
}

/// Undoes one level of backslashes before punctuation.
fn unescaped(text: &str) -> String {
    let (mut plain, mut characters) = (String::new(), text.chars().peekable());
    while let Some(character) = characters.next() {
        let escaped = characters.next_if(|next| character == '\\' && next.is_ascii_punctuation());
        plain.push(escaped.unwrap_or(character));
    }
    plain
}

/// How templates and YAML spell a boolean. `on` and `enabled` are left out: enums have them.
pub(crate) fn spelled_boolean(text: &str) -> Option<bool> {
    truth(text).filter(|_| !text.starts_with(['o', 'O']))
}

fn canonical_flags(text: &str) -> String {
    let text = text.to_lowercase();
    let mut flags: Vec<_> = text.split(',').map(str::trim).filter(|it| !it.is_empty()).collect();
    flags.order();
    flags.dedup();
    flags.join(",")
}

/// A bare address is the network of that one host. Host bits are kept: they may be the point.
fn canonical_address(text: &str) -> Option<String> {
    let (address, prefix) = text.split_once('/').map_or((text, None), |(a, p)| (a, Some(p)));
    let address: IpAddr = address.parse().ok()?;
    let host_prefix = if address.is_ipv4() { 32 } else { 128 };
    let prefix: u8 = prefix.map_or(Ok(host_prefix), str::parse).ok()?;
    Some(format!("{address}/{prefix}"))
}
