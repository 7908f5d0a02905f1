//! Functions of arrays and objects, some of which take a string too.

use std::collections::HashSet;
use std::ops::Range;

use trueup_doc::sorting::Sorting;

use super::super::fault::{Result, check_size};
use super::super::value::{Data, Members, Value, worst_doubt};
use super::{Function, MANY, text};

/// Resource Manager's own limit.
const LONGEST_RANGE: i64 = 10_000;

pub(super) const FUNCTIONS: &[Function] = &[
    ("array", 1..=1, |it| Ok(it[0].list().unwrap_or(it).to_vec().into())),
    ("createArray", 0..=MANY, |it| Ok(it.to_vec().into())),
    ("createObject", 0..=MANY, create_object),
    ("coalesce", 1..=MANY, |it| Ok(it.iter().find(|it| !it.is_null()).unwrap_or(&it[0]).clone())),
    ("concat", 0..=MANY, concat),
    ("contains", 2..=2, contains),
    ("distinct", 1..=1, |it| Ok(distinct(it[0].list()?))),
    ("empty", 1..=1, |it| Ok((length(&it[0])? == 0).into())),
    ("length", 1..=1, |it| Ok((length(&it[0])? as i64).into())),
    ("first", 1..=1, |it| Ok(only(part(&it[0], |length| 0..length.min(1))?))),
    ("last", 1..=1, |it| Ok(only(part(&it[0], |length| length.saturating_sub(1)..length)?))),
    ("take", 2..=2, |it| count(&it[1]).and_then(|n| part(&it[0], |length| 0..n.min(length)))),
    ("skip", 2..=2, |it| count(&it[1]).and_then(|n| part(&it[0], |length| n.min(length)..length))),
    ("indexOf", 2..=2, |it| index_of(it, false)),
    ("lastIndexOf", 2..=2, |it| index_of(it, true)),
    ("indexFromEnd", 2..=2, |it| Ok(from_end(it).ok_or("the array has no such element")?.clone())),
    ("tryIndexFromEnd", 2..=MANY, |it| Ok(try_get(from_end(it), &it[2..]))),
    ("tryGet", 2..=MANY, |it| Ok(try_get(it.first(), &it[1..]))),
    ("range", 2..=2, range),
    ("union", 1..=MANY, union),
    ("intersection", 1..=MANY, intersection),
    ("shallowMerge", 1..=1, shallow_merge),
    ("flatten", 1..=1, flatten),
    ("items", 1..=1, items),
    ("objectKeys", 1..=1, |it| Ok(sorted(&it[0])?.into_iter().map(|it| it.0.into()).collect())),
];

/// What a name or a position leads to.
pub(in super::super) fn element(holder: &Value, key: &Value) -> Option<Value> {
    if let Some(doubt) = holder.own_doubt().or(key.own_doubt()) {
        return Some(Value::unknown(doubt));
    }
    match (&holder.data, &key.data) {
        (Data::Object(members), Data::Text(name)) => members.get(name).cloned(),
        (Data::List(list), Data::Int(at)) => list.get(usize::try_from(*at).ok()?).cloned(),
        _ => None,
    }
}

fn try_get(start: Option<&Value>, keys: &[Value]) -> Value {
    let found =
        start.and_then(|it| keys.iter().try_fold(it.clone(), |holder, key| element(&holder, key)));
    found.unwrap_or_else(Value::null)
}

fn from_end(arguments: &[Value]) -> Option<&Value> {
    let list = arguments[0].list().ok()?;
    list.get(list.len().checked_sub(usize::try_from(arguments[1].int().ok()?).ok()?)?)
}

fn create_object(arguments: &[Value]) -> Result<Value> {
    let (pairs, []) = arguments.as_chunks::<2>() else {
        return Err("its last name has no value".into());
    };
    if let Some(doubt) = worst_doubt(pairs.iter().map(|[name, _]| name)) {
        return Ok(Value::unknown(doubt));
    }
    let members = pairs.iter().map(|[name, value]| Ok((name.text()?, value.clone())));
    Ok(members.collect::<Result<Members>>()?.into())
}

fn concat(arguments: &[Value]) -> Result<Value> {
    if arguments.first().is_some_and(|it| it.list().is_ok()) {
        return Ok(joined(arguments)?.into());
    }
    if arguments.iter().any(|it| it.list().is_ok()) {
        return Err("its arguments must all be arrays, or none".into());
    }
    Ok(String::from_iter(arguments.iter().map(Value::spelled)).into())
}

fn joined(lists: &[Value]) -> Result<Vec<Value>> {
    check_size(lists.iter().map(|it| it.size).sum())?;
    let lists = lists.iter().filter(|it| !it.is_null()).map(Value::list);
    Ok(lists.collect::<Result<Vec<_>>>()?.concat())
}

fn contains(arguments: &[Value]) -> Result<Value> {
    let sought = &arguments[1];
    Ok(Value::from(match &arguments[0].data {
        Data::Text(text) => text.contains(&sought.spelled()),
        Data::Object(members) => members.get(&sought.spelled()).is_some(),
        Data::List(_) => index_of(arguments, false)?.int()? >= 0,
        _ => return Err(arguments[0].is_not("an array, an object or a string")),
    }))
}

fn length(value: &Value) -> Result<usize> {
    match &value.data {
        Data::Null => Ok(0),
        Data::Text(text) => Ok(text.encode_utf16().count()),
        Data::List(elements) => Ok(elements.len()),
        Data::Object(members) => Ok(members.iter().len()),
        _ => Err(value.is_not("an array, an object or a string")),
    }
}

fn count(value: &Value) -> Result<usize> {
    Ok(usize::try_from(value.int()?).unwrap_or(0))
}

fn part(whole: &Value, range: impl Fn(usize) -> Range<usize>) -> Result<Value> {
    match &whole.data {
        Data::List(elements) => Ok(elements[range(elements.len())].to_vec().into()),
        Data::Text(text) => {
            let units = text::units(text);
            Ok(String::from_utf16_lossy(&units[range(units.len())]).into())
        }
        _ => Err(whole.is_not("an array or a string")),
    }
}

fn only(part: Value) -> Value {
    match &part.data {
        Data::List(elements) => elements.first().cloned().unwrap_or_else(Value::null),
        _ => part,
    }
}

fn index_of(arguments: &[Value], is_last: bool) -> Result<Value> {
    let position = if let Data::List(elements) = &arguments[0].data {
        let (sought, mut elements) = (arguments[1].identity(), elements.iter());
        let is_it = |it: &Value| it.identity() == sought;
        if is_last { elements.rposition(is_it) } else { elements.position(is_it) }
    } else {
        text::position(arguments[0].text()?, arguments[1].text()?, is_last)
    };
    Ok(position.map_or(-1, |it| it as i64).into())
}

fn range(arguments: &[Value]) -> Result<Value> {
    let (start, count) = (arguments[0].int()?, arguments[1].int()?);
    let end = start.checked_add(count).filter(|_| (0..=LONGEST_RANGE).contains(&count));
    let end = end.ok_or_else(|| format!("its count must be from 0 to {LONGEST_RANGE}"))?;
    Ok((start..end).map(Value::from).collect())
}

fn distinct(elements: &[Value]) -> Value {
    let mut seen = HashSet::new();
    elements.iter().filter(|it| it.doubt.is_some() || seen.insert(it.identity())).cloned().collect()
}

fn union(arguments: &[Value]) -> Result<Value> {
    if arguments.iter().any(|it| it.list().is_ok()) {
        return Ok(distinct(&joined(arguments)?));
    }
    let mut merged = Members::default();
    for object in arguments.iter().filter(|it| !it.is_null()) {
        merge(&mut merged, object.members()?);
    }
    Ok(merged.into())
}

/// Objects are merged at every depth, and a null replaces nothing.
fn merge(merged: &mut Members, later: &Members) {
    for (name, value) in later.iter() {
        let value = match (merged.get(name).map(|it| (it, &it.data)), &value.data) {
            (Some(_), Data::Null) => continue,
            (Some((earlier, Data::Unknown)), Data::Object(_)) => earlier.clone(),
            (Some((_, Data::Object(earlier))), Data::Object(later)) => {
                let mut inner = Members::clone(earlier);
                merge(&mut inner, later);
                inner.into()
            }
            _ => value.clone(),
        };
        merged.respell(name, value);
    }
}

fn intersection(arguments: &[Value]) -> Result<Value> {
    if let Data::Object(first) = &arguments[0].data {
        let mut common = Vec::from_iter(first.iter().map(|(name, it)| (name, it.clone())));
        for other in &arguments[1..] {
            let other = other.members()?;
            common.retain(|(name, value)| {
                other.get_exactly(name).is_some_and(|it| it.identity() == value.identity())
            });
        }
        return Ok(Members::from_iter(common).into());
    }
    let mut common = arguments[0].list()?.to_vec();
    for other in &arguments[1..] {
        let other: HashSet<_> = other.list()?.iter().map(Value::identity).collect();
        common.retain(|it| other.contains(&it.identity()));
    }
    Ok(distinct(&common))
}

fn unknown_among(elements: &[Value]) -> Option<Value> {
    worst_doubt(elements.iter().filter(|it| it.is_unknown())).map(Value::unknown)
}

fn shallow_merge(arguments: &[Value]) -> Result<Value> {
    let objects = arguments[0].list()?;
    if let Some(unknown) = unknown_among(objects) {
        return Ok(unknown);
    }
    let mut merged = Members::default();
    for object in objects.iter().filter(|it| !it.is_null()) {
        for (name, value) in object.members()?.iter() {
            merged.set(name, value.clone());
        }
    }
    Ok(merged.into())
}

fn flatten(arguments: &[Value]) -> Result<Value> {
    let lists = arguments[0].list()?;
    unknown_among(lists).map_or_else(|| Ok(joined(lists)?.into()), Ok)
}

fn sorted(object: &Value) -> Result<Vec<(&str, &Value)>> {
    let mut members = Vec::from_iter(object.members()?.iter().map(|it| (it.0.to_uppercase(), it)));
    members.order_by(|(one, _), (other, _)| one.cmp(other));
    Ok(members.into_iter().map(|(_, member)| member).collect())
}

fn items(arguments: &[Value]) -> Result<Value> {
    let item =
        |(key, it): (&str, &Value)| Value::object([("key", key.into()), ("value", it.clone())]);
    Ok(sorted(&arguments[0])?.into_iter().map(item).collect())
}
