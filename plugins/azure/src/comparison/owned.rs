//! Fields that Azure decides, given what stands beside them.

use serde_json::Value;
use trueup_sdk::{Answer, Field};

/// Where an autoscaler's switch stands, from the object that holds the count.
const AUTOSCALE_SWITCHES: [&str; 2] = ["/enableAutoScaling", "/autoScale/enabled"];
const GROWTH_SWITCHES: [&str; 3] =
    ["/autoGrow", "/storageAutogrow", "/properties/isAutoInflateEnabled"];

/// While an autoscaler is on, the wanted count is only the first size.
pub(super) fn autoscaled(field: &Field) -> Answer {
    let Some(live) = number(field.live()).filter(|_| is_on(field, &AUTOSCALE_SWITCHES)) else {
        return Answer::Default;
    };
    // Azure refuses a count outside the bounds, so new bounds take it along.
    let new_bound =
        |name| number(&field.want[name]).filter(|bound| Some(*bound) != number(&field.have[name]));
    let bounded = live.max(new_bound("minCount").unwrap_or(0));
    let bounded = bounded.min(new_bound("maxCount").unwrap_or(u64::MAX));
    if bounded == live {
        left_alone("The autoscaler is on, and sets the count.")
    } else {
        Answer::Value(bounded.into())
    }
}

/// A size that grows by itself is a floor: only a live one below it is a change.
pub(super) fn auto_grown(field: &Field) -> Answer {
    let has_grown = |wanted, live| number(wanted).zip(number(live)).is_some_and(|(a, b)| a < b);
    let (wanted, live) = (field.wanted(), field.live());
    let has_only_grown = match wanted.as_object() {
        Some(sku) => sku.iter().all(|(name, value)| match name.as_str() {
            "capacity" => has_grown(value, &live[name]),
            _ => *value == live[name],
        }),
        None => has_grown(wanted, live),
    };
    if has_only_grown && is_on(field, &GROWTH_SWITCHES) {
        left_alone("It grows by itself, and has passed the wanted size.")
    } else {
        Answer::Default
    }
}

/// An entry stops being primary only when another becomes so, which is a change of its own.
pub(super) fn one_primary(field: &Field) -> Answer {
    if *field.wanted() == false && *field.live() == true {
        let why = "It stays primary until another one is made so.".into();
        Answer::Ignored { why, is_sent: true }
    } else {
        Answer::Default
    }
}

/// A part of a SKU that Azure works out from the name beside it.
pub(super) fn follows_name(field: &Field) -> Answer {
    if field.want["name"].is_string() && !field.live().is_null() {
        left_alone("It follows from the SKU's name.")
    } else {
        Answer::Default
    }
}

/// A time that Azure sets with each write, and that a client sends back as it read it.
pub(super) fn stamped(field: &Field) -> Answer {
    let is_time = |value: &Value| {
        value.as_str().is_some_and(|it| it.get(4..5) == Some("-") && it.get(10..11) == Some("T"))
    };
    if is_time(field.wanted()) && is_time(field.live()) {
        left_alone("Azure sets this time itself.")
    } else {
        Answer::Default
    }
}

/// Whether one of the switches is on once `want` is applied.
fn is_on(field: &Field, switches: &[&str]) -> bool {
    switches.iter().any(|switch| {
        let wanted = field.want.pointer(switch).filter(|value| !value.is_null());
        match wanted.or(field.have.pointer(switch)) {
            Some(Value::Bool(is_on)) => *is_on,
            Some(Value::String(word)) => {
                ["true", "enabled"].iter().any(|on| word.eq_ignore_ascii_case(on))
            }
            _ => false,
        }
    })
}

fn number(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok())
}

fn left_alone(why: &str) -> Answer {
    Answer::Ignored { why: why.into(), is_sent: false }
}
