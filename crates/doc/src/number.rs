//! Exact decimal values. Floats would merge 64-bit integers that differ.

use std::cmp::Ordering;

/// A decimal as `0.DIGITS` times a power of ten, with no zero at either end of the digits.
struct Decimal {
    is_negative: bool,
    digits: String,
    exponent: i64,
}

fn parse(text: &str) -> Option<Decimal> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let significant = digits.trim_start_matches('0');
    let exponent = i64::from(exponent.parse::<i32>().ok()?);
    let exponent = exponent + significant.len() as i64 - fraction.len() as i64;
    let is_zero = significant.is_empty();
    Some(Decimal {
        is_negative: text.starts_with('-') && !is_zero,
        digits: significant.trim_end_matches('0').to_owned(),
        exponent: if is_zero { i64::MIN } else { exponent },
    })
}

/// One spelling for every way of writing a value.
pub fn canonical_number(text: &str) -> Option<String> {
    let Decimal { is_negative, digits, exponent } = parse(text)?;
    Some(format!("{}.{digits}e{exponent}", if is_negative { "-" } else { "" }))
}

pub fn is_number(text: &str) -> bool {
    match text.as_bytes() {
        [] => false,
        digits if digits.iter().all(u8::is_ascii_digit) => true,
        [first, ..] => !first.is_ascii_alphabetic() && parse(text).is_some(),
    }
}

pub fn order_numbers(one: &str, other: &str) -> Option<Ordering> {
    let (one, other) = (parse(one)?, parse(other)?);
    let by_size = (one.exponent, &one.digits).cmp(&(other.exponent, &other.digits));
    let by_sign = other.is_negative.cmp(&one.is_negative);
    Some(by_sign.then(if one.is_negative { by_size.reverse() } else { by_size }))
}
