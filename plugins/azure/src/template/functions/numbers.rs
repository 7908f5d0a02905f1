//! Arithmetic, logic and comparison.

use std::cmp::Ordering;

use super::super::fault::Result;
use super::super::value::{Data, Value};
use super::{Function, MANY};

pub(super) const FUNCTIONS: &[Function] = &[
    ("add", 2..=2, |it| arithmetic(it, i64::checked_add)),
    ("sub", 2..=2, |it| arithmetic(it, i64::checked_sub)),
    ("mul", 2..=2, |it| arithmetic(it, i64::checked_mul)),
    ("div", 2..=2, |it| arithmetic(it, i64::checked_div)),
    ("mod", 2..=2, |it| arithmetic(it, i64::checked_rem)),
    ("min", 1..=MANY, |it| extreme(it, Ordering::Less)),
    ("max", 1..=MANY, |it| extreme(it, Ordering::Greater)),
    ("int", 1..=1, |it| int(&it[0])),
    ("float", 1..=1, |it| float(&it[0])),
    ("bool", 1..=1, |it| boolean(&it[0])),
    ("true", 0..=0, |_| Ok(true.into())),
    ("false", 0..=0, |_| Ok(false.into())),
    ("null", 0..=0, |_| Ok(Value::null())),
    ("not", 1..=1, |it| Ok((!it[0].bool()?).into())),
    ("equals", 2..=2, |it| Ok((it[0].identity() == it[1].identity()).into())),
    ("less", 2..=2, |it| Ok(order(&it[0], &it[1])?.is_lt().into())),
    ("lessOrEquals", 2..=2, |it| Ok(order(&it[0], &it[1])?.is_le().into())),
    ("greater", 2..=2, |it| Ok(order(&it[0], &it[1])?.is_gt().into())),
    ("greaterOrEquals", 2..=2, |it| Ok(order(&it[0], &it[1])?.is_ge().into())),
    ("fail", 1..=1, |it| Err(it[0].quoted().into())),
];

fn arithmetic(arguments: &[Value], operation: fn(i64, i64) -> Option<i64>) -> Result<Value> {
    let result = operation(arguments[0].int()?, arguments[1].int()?);
    Ok(result.ok_or("it divides by zero, or its result does not fit in 64 bits")?.into())
}

fn extreme(arguments: &[Value], wanted: Ordering) -> Result<Value> {
    let candidates = match arguments {
        [only] if only.is_container() => only.list()?,
        several => several,
    };
    let mut best = candidates.first().ok_or("the array is empty")?;
    for candidate in candidates {
        real(candidate)?;
        if order(candidate, best)? == wanted {
            best = candidate;
        }
    }
    Ok(best.clone())
}

fn real(value: &Value) -> Result<f64> {
    match value.data {
        Data::Int(int) => Ok(int as f64),
        Data::Float(number) => Ok(number),
        _ => Err(value.is_not("a number")),
    }
}

fn order(one: &Value, other: &Value) -> Result<Ordering> {
    match (&one.data, &other.data) {
        (Data::Int(one), Data::Int(other)) => Ok(one.cmp(other)),
        (Data::Text(text), _) => Ok(text.encode_utf16().cmp(other.text()?.encode_utf16())),
        _ => Ok(real(one)?.total_cmp(&real(other)?)),
    }
}

fn int(value: &Value) -> Result<Value> {
    let int = match &value.data {
        Data::Int(int) => Some(*int),
        Data::Float(number) => number.trunc().to_string().parse().ok(),
        _ => value.text()?.trim().parse().ok(),
    };
    Ok(int.ok_or_else(|| format!("{} is not an integer", value.quoted()))?.into())
}

fn float(value: &Value) -> Result<Value> {
    let Data::Text(text) = &value.data else { return Ok(real(value)?.into()) };
    let number = text.trim().parse::<f64>().ok().filter(|it| it.is_finite());
    Ok(number.ok_or_else(|| format!("{} is not a number", value.quoted()))?.into())
}

fn boolean(value: &Value) -> Result<Value> {
    let flag = match &value.data {
        Data::Bool(flag) => Some(*flag),
        Data::Int(int) => Some(*int != 0),
        _ => value.text()?.trim().to_lowercase().parse().ok(),
    };
    Ok(flag.ok_or_else(|| format!("{} is neither true nor false", value.quoted()))?.into())
}
