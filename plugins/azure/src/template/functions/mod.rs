//! The functions whose value follows from their arguments alone.

mod cidr;
mod collections;
mod dates;
mod encodings;
mod format;
mod numbers;
mod text;

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

pub(super) use collections::element;
pub(super) use dates::{STAND_IN_TIME, format_time};

use super::fault::{Result, check_size};
use super::value::{Value, worst_doubt};

/// Its name, how many arguments it takes, and what it does.
type Function = (&'static str, RangeInclusive<usize>, fn(&[Value]) -> Result<Value>);

pub(super) const MANY: usize = usize::MAX;

/// Given a list or an object, these move its values without looking at them. So each value stays as
/// secret and as doubtful as it was, and no more.
const REARRANGING: [&str; 14] = [
    "concat",
    "empty",
    "first",
    "flatten",
    "indexfromend",
    "items",
    "last",
    "length",
    "objectkeys",
    "shallowmerge",
    "skip",
    "take",
    "tryindexfromend",
    "union",
];

/// These do so whatever they are given.
const HOLDING: [&str; 4] = ["coalesce", "createarray", "createobject", "tryget"];

static BY_NAME: LazyLock<HashMap<String, &Function>> = LazyLock::new(|| {
    let tables = [
        cidr::FUNCTIONS,
        collections::FUNCTIONS,
        dates::FUNCTIONS,
        encodings::FUNCTIONS,
        numbers::FUNCTIONS,
        text::FUNCTIONS,
    ];
    tables.into_iter().flatten().map(|it| (it.0.to_lowercase(), it)).collect()
});

/// `name` is in lower case.
pub(super) fn exists(name: &str) -> bool {
    BY_NAME.contains_key(name)
}

/// Whether a call leaves what is inside its arguments unread.
pub(super) fn only_moves(name: &str, arguments: &[Value]) -> bool {
    let Some(first) = arguments.first() else { return true };
    let is_sure = || arguments.iter().all(|it| it.own_doubt().is_none());
    match name {
        "array" => !first.is_unknown(),
        "contains" => first.members().is_ok() && is_sure(),
        _ => {
            HOLDING.contains(&name)
                || REARRANGING.contains(&name) && first.is_container() && is_sure()
        }
    }
}

pub(super) fn call(name: &str, arguments: &[Value]) -> Result<Value> {
    let (_, counts, function) = BY_NAME.get(name).ok_or("there is no such function")?;
    check_count(arguments.len(), counts)?;
    if only_moves(name, arguments) {
        return function(arguments);
    }
    derive(arguments, function)
}

/// A value that is worked out from all of the arguments, and so is as secret and doubtful as they.
pub(super) fn derive(
    arguments: &[Value],
    function: impl FnOnce(&[Value]) -> Result<Value>,
) -> Result<Value> {
    check_size(arguments.iter().map(|it| it.size / 2).sum())?;
    let Some(doubt) = worst_doubt(arguments) else {
        return Ok(function(arguments)?.made_from(arguments));
    };
    // What fails with a stand-in may well work with the real value.
    let has_stand_ins = !arguments.iter().any(Value::is_unknown);
    let value = has_stand_ins.then(|| function(arguments).ok()).flatten();
    Ok(value.unwrap_or(Value::unknown(doubt)).made_from(arguments))
}

pub(super) fn check_count(given: usize, counts: &RangeInclusive<usize>) -> Result<()> {
    let wanted = match (*counts.start(), *counts.end()) {
        _ if counts.contains(&given) => return Ok(()),
        (least, MANY) => format!("{least} or more"),
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least} to {most}"),
    };
    Err(format!("it has {given} arguments, and takes {wanted}").into())
}
