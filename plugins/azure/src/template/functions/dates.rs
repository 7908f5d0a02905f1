//! Times, and .NET's formats for them in the invariant culture.

use jiff::SignedDuration;
use jiff::civil::{DateTime, date};

use super::super::fault::Result;
use super::super::value::Value;
use super::Function;

pub(in super::super) const STAND_IN_TIME: DateTime = EPOCH;
const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);
const USUAL_FORMAT: &str = "yyyy-MM-ddTHH:mm:ssZ";
const DAY: f64 = 86_400.0;

pub(super) const FUNCTIONS: &[Function] = &[
    ("dateTimeAdd", 2..=3, add),
    ("dateTimeToEpoch", 1..=1, to_epoch),
    ("dateTimeFromEpoch", 1..=1, from_epoch),
];

fn add(arguments: &[Value]) -> Result<Value> {
    let duration = duration(arguments[1].text()?)
        .ok_or_else(|| format!("{} is not a duration like P1DT2H", arguments[1].quoted()))?;
    let (time, offset) = read(&arguments[0])?;
    let time = later(time, duration)?;
    Ok(format_time(time, offset, arguments.get(2).map_or(Ok(USUAL_FORMAT), Value::text)?).into())
}

fn to_epoch(arguments: &[Value]) -> Result<Value> {
    let (time, offset) = read(&arguments[0])?;
    Ok((time.duration_since(EPOCH).as_secs() - offset).into())
}

fn from_epoch(arguments: &[Value]) -> Result<Value> {
    let time = later(EPOCH, SignedDuration::from_secs(arguments[0].int()?))?;
    Ok(format_time(time, 0, USUAL_FORMAT).into())
}

fn later(time: DateTime, duration: SignedDuration) -> Result<DateTime> {
    let time = time.checked_add(duration).ok().filter(|it| it.year() > 0);
    Ok(time.ok_or("the time is outside the years 1 to 9999")?)
}

/// The time on the clock, and its offset in seconds.
fn read(value: &Value) -> Result<(DateTime, i64)> {
    let time = parse(value.text()?.trim());
    Ok(time.ok_or_else(|| format!("{} is not a time like 2024-03-01T10:00:00Z", value.quoted()))?)
}

fn parse(text: &str) -> Option<(DateTime, i64)> {
    const OTHER_FORMS: [&str; 4] =
        ["%m/%d/%Y %H:%M:%S", "%m/%d/%Y %I:%M:%S %p", "%m/%d/%Y", "%a, %d %b %Y %H:%M:%S GMT"];
    if let Some(time) = OTHER_FORMS.iter().find_map(|it| DateTime::strptime(it, text).ok()) {
        return Some((time, 0));
    }
    let text = text.trim_end_matches('Z');
    let Some(at) = text.rfind(['+', '-']).filter(|at| *at > "yyyy-MM-dd".len()) else {
        return Some((text.parse().ok()?, 0));
    };
    let digits = format!("{:0<5}", text[at..].replace(':', ""));
    let offset = i64::from(digits.parse::<i16>().ok()?);
    Some((text[..at].parse().ok()?, offset / 100 * 3600 + offset % 100 * 60))
}

/// To .NET, a year has 365 days and a month has 30.
fn duration(text: &str) -> Option<SignedDuration> {
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    let text = text.strip_prefix('P').filter(|it| !it.is_empty())?;
    let (days, clock) = text.split_once('T').unwrap_or((text, ""));
    let [years, months, weeks, days] = amounts(days, ['Y', 'M', 'W', 'D'])?;
    let [hours, minutes, seconds] = amounts(clock, ['H', 'M', 'S'])?;
    let years = years + (months / 12.0).floor();
    let days = years * 365.0 + months % 12.0 * 30.0 + weeks * 7.0 + days;
    let seconds = days * DAY + hours * 3600.0 + minutes * 60.0 + seconds;
    Some(SignedDuration::from_millis((sign * seconds * 1000.0).round() as i64))
}

fn amounts<const N: usize>(mut text: &str, units: [char; N]) -> Option<[f64; N]> {
    let mut amounts = [0.0; N];
    for (amount, unit) in amounts.iter_mut().zip(units) {
        if let Some((digits, rest)) = text.split_once(unit) {
            let is_plain = digits.bytes().all(|it| it.is_ascii_digit() || it == b'.');
            *amount = digits.parse().ok().filter(|_| is_plain)?;
            text = rest;
        }
    }
    text.is_empty().then_some(amounts)
}

pub(in super::super) fn format_time(time: DateTime, offset: i64, format: &str) -> String {
    let mut rest = match format {
        "d" => "MM/dd/yyyy",
        "D" => "dddd, dd MMMM yyyy",
        "f" => "dddd, dd MMMM yyyy HH:mm",
        "F" | "U" => "dddd, dd MMMM yyyy HH:mm:ss",
        "g" => "MM/dd/yyyy HH:mm",
        "G" | "" => "MM/dd/yyyy HH:mm:ss",
        "m" | "M" => "MMMM dd",
        "o" | "O" => "yyyy-MM-ddTHH:mm:ss.fffffffK",
        "r" | "R" => "ddd, dd MMM yyyy HH:mm:ss 'GMT'",
        "s" => "yyyy-MM-ddTHH:mm:ss",
        "t" => "HH:mm",
        "T" => "HH:mm:ss",
        "u" => "yyyy-MM-dd HH:mm:ssZ",
        "y" | "Y" => "yyyy MMMM",
        custom => custom,
    };
    let mut text = String::new();
    while let Some(letter) = rest.chars().next() {
        let after = &rest[letter.len_utf8()..];
        let (piece, after) = match letter {
            '\'' | '"' => after.split_once(letter).unwrap_or((after, "")),
            '\\' => after.split_at(after.chars().next().map_or(0, char::len_utf8)),
            '%' => ("", after),
            _ => {
                let after = rest.trim_start_matches(letter);
                text +=
                    &field(time, offset, letter, (rest.len() - after.len()) / letter.len_utf8());
                ("", after)
            }
        };
        text += piece;
        rest = after;
    }
    text
}

fn field(time: DateTime, offset: i64, letter: char, count: usize) -> String {
    let number = |number: i8| format!("{number:0width$}", width = count.min(2));
    let named = |format| time.strftime(format).to_string();
    let fraction = || format!("{:09}", time.subsec_nanosecond())[..count.min(7)].to_owned();
    let sign = if offset < 0 { '-' } else { '+' };
    let (hours, minutes) = (offset.abs() / 3600, offset.abs() / 60 % 60);
    match (letter, count) {
        ('y', ..=2) => number((time.year() % 100) as i8),
        ('y', _) => format!("{:0width$}", time.year(), width = count.min(9)),
        ('M', ..=2) => number(time.month()),
        ('M', 3) => named("%b"),
        ('M', _) => named("%B"),
        ('d', ..=2) => number(time.day()),
        ('d', 3) => named("%a"),
        ('d', _) => named("%A"),
        ('H', _) => number(time.hour()),
        ('h', _) => number((time.hour() + 11) % 12 + 1),
        ('m', _) => number(time.minute()),
        ('s', _) => number(time.second()),
        ('f', _) => fraction(),
        ('F', _) => fraction().trim_end_matches('0').into(),
        ('t', _) => named("%p")[..count.min(2)].into(),
        ('z', ..=2) => format!("{sign}{hours:0count$}"),
        ('z' | 'K', _) => format!("{sign}{hours:02}:{minutes:02}"),
        _ => letter.to_string().repeat(count),
    }
}
