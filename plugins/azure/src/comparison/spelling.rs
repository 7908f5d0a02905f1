//! Normalisers. Each answers `None` for text of another sort, which then compares exactly.

/// A resource id or a GUID.
pub(super) fn id(text: &str) -> Option<String> {
    let starts_with =
        |root: &str| text.get(..root.len()).is_some_and(|it| it.eq_ignore_ascii_case(root));
    let is_resource_id = ["/subscriptions/", "/providers/"].into_iter().any(starts_with);
    (is_resource_id || is_guid(text)).then(|| text.trim_end_matches('/').to_lowercase())
}

/// A role definition is the same one under every scope.
pub(super) fn role_id(text: &str) -> Option<String> {
    let id = id(text)?;
    let (_, role) = id.rsplit_once("/providers/microsoft.authorization/roledefinitions/")?;
    Some(role.to_owned())
}

/// What could be the member of an enum: one word, and no sentence, path or address.
pub(super) fn word(text: &str) -> Option<String> {
    let is_word = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    is_word.then(|| text.to_ascii_lowercase())
}

/// A region's name or display name. Fields that are called a location hold paths too.
pub(super) fn region(text: &str) -> Option<String> {
    const IN_EVERY_REGION: [&str; 7] =
        ["north", "south", "east", "west", "central", "usgov", "global"];
    let name = text.replace([' ', '(', ')'], "").to_ascii_lowercase();
    let is_region = name.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && IN_EVERY_REGION.iter().any(|part| name.contains(part));
    is_region.then_some(name)
}

/// A .NET time span, `[days.]hours:minutes:seconds[.fraction]`.
pub(super) fn timespan(text: &str) -> Option<String> {
    let [start, minutes, end] = text.split(':').collect::<Vec<_>>()[..] else { return None };
    let (days, hours) = start.split_once('.').unwrap_or(("0", start));
    let (seconds, fraction) = end.split_once('.').unwrap_or((end, ""));
    let mut total = 0;
    for (count, unit) in [(days, 86_400), (hours, 3_600), (minutes, 60), (seconds, 1)] {
        total += u64::from(count.parse::<u32>().ok()?) * unit;
    }
    Some(format!("{total}.{}", fraction.trim_end_matches('0')))
}

/// An ISO 8601 duration as .NET reads it, with a year of 365 days and a month of 30.
pub(super) fn fixed_duration(text: &str) -> Option<String> {
    let body = text.strip_prefix('P')?;
    let (mut date, time) = body.split_once('T').unwrap_or((body, ""));
    let mut days = 0;
    for (unit, length) in [('Y', 365), ('M', 30), ('D', 1)] {
        if let Some((count, rest)) = date.split_once(unit) {
            days += u64::from(count.parse::<u32>().ok()?) * length;
            date = rest;
        }
    }
    date.is_empty().then(|| format!("{days}T{time}"))
}

/// A time of day, on the 12-hour or the 24-hour clock.
pub(super) fn time_of_day(text: &str) -> Option<String> {
    let (clock, half) = text.split_once(' ').unwrap_or((text, ""));
    let (hours, minutes) = clock.split_once(':')?;
    let hours = match (hours.parse::<u8>().ok()?, half.to_ascii_lowercase().as_str()) {
        (hours, "") => hours,
        (hours @ 1..=12, "am") => hours % 12,
        (hours @ 1..=12, "pm") => hours % 12 + 12,
        _ => return None,
    };
    Some(format!("{hours}:{minutes}"))
}

/// A web address. Its host has no case, and neither the default port nor a path of `/` adds to it.
pub(super) fn url(text: &str) -> Option<String> {
    let (scheme, rest) = text.split_once("://")?;
    let (host, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let scheme = scheme.to_ascii_lowercase();
    let default_port = match scheme.as_str() {
        // What stands before an `@` is a login, whose case counts.
        _ if host.contains('@') => return None,
        "https" => ":443",
        "http" => ":80",
        _ => return None,
    };
    let host = host.strip_suffix(default_port).unwrap_or(host).to_ascii_lowercase();
    Some(format!("{scheme}://{host}/{}", path.strip_prefix('/').unwrap_or(path)))
}

/// A name in the DNS, with or without its final dot.
pub(super) fn domain(text: &str) -> Option<String> {
    word(text.strip_suffix('.').unwrap_or(text)).filter(|name| name.contains('.'))
}

/// A version that has only its first number, with or without `.0`.
pub(super) fn major_version(text: &str) -> Option<String> {
    let major = text.strip_suffix(".0").unwrap_or(text);
    (!major.is_empty() && major.bytes().all(|byte| byte.is_ascii_digit())).then(|| major.to_owned())
}

/// A MySQL character set or collation, where `utf8` is short for `utf8mb3`.
pub(super) fn mysql_charset(text: &str) -> Option<String> {
    Some(word(text)?.replacen("utf8mb3", "utf8", 1))
}

/// An order and the state that it leads to: `Enable` and `Enabled`.
pub(super) fn switch(text: &str) -> Option<String> {
    let word = word(text)?;
    let order = word.strip_suffix('d').unwrap_or(&word);
    matches!(order, "enable" | "disable").then(|| order.to_owned())
}

/// An id inside an API Management service, with or without the service's own.
pub(super) fn service_scope(text: &str) -> Option<String> {
    let id = text.trim_end_matches('/').to_lowercase();
    match id.split_once("/providers/microsoft.apimanagement/service/") {
        Some((_, inside)) => Some(inside.find('/').map_or("", |end| &inside[end..]).to_owned()),
        None => text.starts_with('/').then_some(id),
    }
}

/// A folder or a path prefix, with or without a slash at either end.
pub(super) fn folder(text: &str) -> Option<String> {
    let inside = text.trim_matches('/');
    (!inside.contains('?')).then(|| inside.to_owned())
}

/// Hexadecimal digits, with or without `0x`.
pub(super) fn hex(text: &str) -> Option<String> {
    let digits = text.strip_prefix("0x").unwrap_or(text);
    digits.bytes().all(|byte| byte.is_ascii_hexdigit()).then(|| digits.to_ascii_lowercase())
}

/// An amount of memory, such as `1.0Gi`.
pub(super) fn gibibytes(text: &str) -> Option<String> {
    let amount = text.strip_suffix("Gi")?;
    let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
    Some(format!("{whole}.{}", fraction.trim_end_matches('0')))
}

/// The type of a Cosmos DB role, as its name or its number.
pub(super) fn role_type(text: &str) -> Option<String> {
    match text.to_ascii_lowercase().as_str() {
        "builtinrole" | "0" => Some("0".into()),
        "customrole" | "1" => Some("1".into()),
        _ => None,
    }
}

/// The last part of a child's name, which is returned after those of its parents.
pub(super) fn own_name(text: &str) -> Option<String> {
    text.rsplit('/').next().map(str::to_lowercase)
}

fn is_guid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}
