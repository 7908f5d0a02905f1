//! Finding the credentials inside a text, so that the rest of it can be shown.
//!
//! The tokens' prefixes are those that their issuers document for secret scanners.

use std::ops::Range;

use super::names::{is_secret_name, may_be_a_credential};

/// Nothing shorter holds both a credential and what gives it away.
const SHORTEST_TEXT: usize = 7;
/// Each starts a word that is a credential, if it is long enough: ciphertext of BIG-IP and F5OS,
/// password hashes, JSON web tokens, and the tokens of well-known services.
const PREFIXES: [&str; 24] = [
    "$M$",
    "$8$",
    "$9$",
    "$1$",
    "$5$",
    "$6$",
    "$2a$",
    "$2b$",
    "$2y$",
    "$y$",
    "eyJ",
    "AIza",
    "dapi",
    "gho_",
    "ghp_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "rk_live_",
    "sk_live_",
    "xoxa-",
    "xoxb-",
    "xoxp-",
];
const SHORTEST_TOKEN: usize = 20;
const SHORTEST_CIPHERTEXT: usize = 8;
/// The schemes of an `Authorization` header.
const SCHEMES: [&str; 7] = ["Basic", "Bearer", "Token", "ApiKey", "Splunk", "Negotiate", "NTLM"];
/// In a URL's query, these are credentials too.
const QUERY_NAMES: [&str; 4] = ["sig", "signature", "code", "key"];
/// How the name of a cookie ends that is as good as a login.
const SESSION_ENDINGS: [&str; 5] = ["aspxauth", "session", "sessionid", "session_id", "sessid"];
/// A script sets a variable to something shorter as a flag or a count.
const SHORTEST_UNQUOTED: usize = 4;
/// What follows each of these in a URL is all that it takes to post there.
const WEBHOOKS: [&str; 3] =
    ["hooks.slack.com/services/", "webhook.office.com/webhookb2/", "discord.com/api/webhooks/"];

/// Where the credentials are, in order and apart.
pub fn credentials(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    // Each credential is announced by one of these, or is a long word.
    let may_have_one = text.len() >= SHORTEST_TOKEN
        || text.len() >= SHORTEST_TEXT && text.contains([' ', '=', ':', '$']);
    if !may_have_one {
        return spans;
    }
    let mut at = 0;
    while at < text.len() {
        let rest = &text[at..];
        let word = &rest[..rest.bytes().take_while(|it| is_in_word(*it)).count()];
        match found_at(text, at, word) {
            Some(span) if !span.is_empty() => {
                at = span.end;
                spans.push(span);
            }
            _ if word.is_empty() => at += skip(rest),
            _ => at += word.len(),
        }
    }
    spans
}

/// Replaces each span by what `with` gives for its position among them.
pub(super) fn replace<'w>(
    text: &str,
    spans: &[Range<usize>],
    with: impl Fn(usize) -> &'w str,
) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for (position, span) in spans.iter().enumerate() {
        result += &text[copied..span.start];
        result += with(position);
        copied = span.end;
    }
    result + &text[copied..]
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

/// One character, or an escaped line break, whose letter is no part of the next word.
fn skip(rest: &str) -> usize {
    match rest.as_bytes() {
        [b'\\', b'n' | b'r' | b't', ..] => 2,
        _ => rest.chars().next().map_or(1, char::len_utf8),
    }
}

/// The credential that `word`, which starts at `at` and may be empty, is or announces.
fn found_at(text: &str, at: usize, word: &str) -> Option<Range<usize>> {
    let (rest, after) = (&text[at..], at + word.len());
    if word == "-----BEGIN" {
        return private_key(text, after);
    }
    if let Some(length) = token(rest) {
        return Some(at..at + length);
    }
    if word.is_empty() {
        return rest.starts_with("://").then(|| url_password(text, at + 3))?;
    }
    if let Some(hook) = WEBHOOKS.iter().find(|it| rest.starts_with(*it)) {
        return value(text, at + hook.len(), None);
    }
    if word.eq_ignore_ascii_case("Bearer") || word == "Basic" {
        let span = value(text, after + text[after..].strip_prefix(' ').map(|_| 1)?, None)?;
        return looks_random(&text[span.clone()]).then_some(span);
    }
    if word == "set" && text[after..].starts_with(' ') {
        return tcl_assignment(text, after + 1);
    }
    if let Some(span) = argument(text, at, word).or_else(|| session_cookie(text, at, word)) {
        return Some(span);
    }
    let is_in_query = text[..at].ends_with(['?', '&']) || text[..at].ends_with("&amp;");
    let is_query_name = is_in_query && QUERY_NAMES.iter().any(|it| it.eq_ignore_ascii_case(word));
    // In a list of ciphers, `!PSK:` switches one off.
    if text[..at].ends_with([':', '!']) && word == "PSK" {
        return None;
    }
    (is_query_name || is_secret_name(word)).then(|| assigned(text, at, after))?
}

/// The value in `JSESSIONID=b` and the like.
fn session_cookie(text: &str, at: usize, word: &str) -> Option<Range<usize>> {
    let after = at + word.len();
    text[after..].strip_prefix('=')?;
    let name = word.to_ascii_lowercase();
    let is_session = SESSION_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || name == "sid" && text[..at].ends_with('.');
    value(text, after + 1, None).filter(|span| is_session && looks_random(&text[span.clone()]))
}

/// The value in Tcl's `set NAME VALUE`, where the name starts at `start` and is a secret's.
fn tcl_assignment(text: &str, start: usize) -> Option<Range<usize>> {
    let is_in_name = |it: &u8| is_in_word(*it) || b":()".contains(it);
    let name = &text[start..start + text[start..].bytes().take_while(is_in_name).count()];
    let last_word = name.trim_end_matches(')').rsplit([':', '(']).next()?;
    let rest = &text[start + name.len()..];
    let written = rest.trim_start_matches([' ', '\t']);
    if !is_secret_name(last_word) || written.len() == rest.len() {
        return None;
    }
    let start = text.len() - written.len();
    match written.bytes().next()? {
        b'"' => value(text, start + 1, Some(b'"')),
        b'{' => value(text, start + 1, Some(b'}')),
        _ => value(text, start, None).filter(|span| {
            // Prose goes on, where a command ends.
            let rest = text[span.end..].trim_start_matches([' ', '\t']);
            let is_command = rest.is_empty() || rest.starts_with(['\r', '\n', ';', '}']);
            is_command && span.len() >= SHORTEST_UNQUOTED
        }),
    }
}

/// What follows a word as on a command line: `--password b`, `-u a:b`, or `PASSWORD b`.
fn argument(text: &str, at: usize, word: &str) -> Option<Range<usize>> {
    let start = at + word.len() + 1;
    let is_option = word.starts_with('-');
    if text.as_bytes().get(start - 1) != Some(&b' ')
        || !is_option && word.bytes().any(|it| it.is_ascii_lowercase())
    {
        return None;
    }
    if matches!(word, "-u" | "--user") {
        let login = value(text, start, None)?;
        let password = value(text, start + text[login].find(':')? + 1, None)?;
        return looks_random(&text[password.clone()]).then_some(password);
    }
    let span = is_secret_name(word).then(|| value(text, start, None))??;
    let found = &text[span.clone()];
    (!found.starts_with(['-', '=', ':'])
        && (is_option || looks_random(found) && found.bytes().any(|it| it.is_ascii_lowercase())))
    .then_some(span)
}

/// What stands between a private key's first and last line, or all the rest of one that is cut.
fn private_key(text: &str, after_begin: usize) -> Option<Range<usize>> {
    const LONGEST_LABEL: usize = 40;
    let rest = &text[after_begin..];
    let label = rest.as_bytes().windows(5).take(LONGEST_LABEL).position(|it| it == b"-----")?;
    if !rest[..label].contains("PRIVATE KEY") {
        return None;
    }
    let body = &rest[label + 5..];
    let body = &body[..body.find("-----END").unwrap_or(body.len())];
    let start = after_begin + label + 5 + (body.len() - body.trim_start().len());
    may_be_a_credential(body.trim().trim_start_matches('/'))
        .then(|| start..start + body.trim().len())
}

/// The length of the token that `rest` starts with.
fn token(rest: &str) -> Option<usize> {
    let prefix = PREFIXES.iter().find(|it| rest.starts_with(*it))?;
    let is_cipher = prefix.starts_with('$');
    let is_in_it =
        |it: &u8| is_in_word(*it) || b".=".contains(it) || is_cipher && b"$+/".contains(it);
    let length = rest.bytes().take_while(is_in_it).count();
    let is_long_enough = length >= if is_cipher { SHORTEST_CIPHERTEXT } else { SHORTEST_TOKEN };
    // Any JSON in base64 starts as a web token does, but has no dots.
    let is_whole = *prefix != "eyJ" || rest[..length].matches('.').count() >= 2;
    (is_long_enough && is_whole && (is_cipher || looks_random(&rest[..length]))).then_some(length)
}

/// The password in `user:password@host`, which starts at `start`.
fn url_password(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = &text[start..];
    let authority = &rest
        [..rest.find(|it: char| "/\"'\\".contains(it) || it.is_whitespace()).unwrap_or(rest.len())];
    let (user, password) = authority.rsplit_once('@')?.0.split_once(':')?;
    let start = start + user.len() + 1;
    (may_be_a_credential(password) && !is_variable(password)).then(|| start..start + password.len())
}

/// The value that the name at `name..after` is given: `a=b`, `a: b`, `"a": "b"`, `a "b"` or `<a>b<`.
fn assigned(text: &str, name: usize, after: usize) -> Option<Range<usize>> {
    const LONGEST_GAP: usize = 12;
    let bytes = text.as_bytes();
    let in_gap = |it: &&u8| b" \t=:>\"'\\".contains(it);
    let gap =
        &text[after..after + bytes[after..].iter().take(LONGEST_GAP).take_while(in_gap).count()];
    // What ends the name's own quotes opens nothing.
    let opening = gap.trim_start_matches(['"', '\'', '\\']);
    let quote = opening.bytes().last().filter(|it| matches!(it, b'"' | b'\''));
    let is_element = gap == ">" && text[..name].ends_with('<');
    let is_header = text[name..after].to_ascii_lowercase().ends_with("authorization");
    let has_sign = opening.contains(['=', ':']) && !opening.contains("::");
    if opening.matches(['"', '\'']).count() > 1
        || !(has_sign || is_element || quote.is_some() || is_header)
    {
        return None;
    }
    let mut start = after + gap.len();
    let scheme = SCHEMES.iter().find(|it| {
        let word = text.get(start..start + it.len());
        word.is_some_and(|word| word.eq_ignore_ascii_case(it))
            && bytes.get(start + it.len()) == Some(&b' ')
    });
    start += scheme.map_or(0, |it| it.len() + 1);
    let span = value(text, start, quote)?;
    // Prose has such words too, as in `Token: expired`.
    let is_prose = scheme.is_none()
        && quote.is_none()
        && !is_element
        && !gap.contains('=')
        && is_a_word(&text[span.clone()]);
    (!is_prose).then_some(span)
}

/// From `start` to the closing quote, or else to the end of the word.
fn value(text: &str, start: usize, quote: Option<u8>) -> Option<Range<usize>> {
    let ends_it = |byte: &u8| match quote {
        Some(quote) => *byte == quote || b"\\\r\n".contains(byte),
        None => byte.is_ascii_whitespace() || b"\"'\\;&<>,}]".contains(byte),
    };
    let rest = &text[start..];
    let found = &rest[..rest.bytes().position(|it| ends_it(&it)).unwrap_or(rest.len())];
    (may_be_a_credential(found) && !is_variable(found)).then(|| start..start + found.len())
}

/// A script's variable or a template's placeholder, which ciphertext is not.
fn is_variable(text: &str) -> bool {
    text.starts_with(['$', '{', '%', '('])
        && token(text).is_none()
        && !text[1..].starts_with(|it: char| it.is_ascii_hexdigit() && text.starts_with('%'))
}

fn is_a_word(text: &str) -> bool {
    const LONGEST: usize = 12;
    text.len() <= LONGEST
        && text.trim_end_matches(['.', '!', ')']).bytes().all(|it| it.is_ascii_alphabetic())
}

/// Long, and with more than a word has: a digit, a sign of base64, or a capital inside.
fn looks_random(text: &str) -> bool {
    const SHORTEST: usize = 8;
    let mut inner = text.bytes().skip(1);
    text.len() >= SHORTEST
        && !text.starts_with("realm=")
        && inner.any(|it| it.is_ascii_digit() || it.is_ascii_uppercase() || b"=+/".contains(&it))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(text: &str) -> String {
        replace(text, &credentials(text), |_| "§")
    }

    #[test]
    fn just_the_credential_is_found() {
        for (shape, secret) in [
            (
                "-----BEGIN RSA PRIVATE KEY-----\n§\n-----END RSA PRIVATE KEY-----\n",
                "bm90\nIGEga2V5",
            ),
            (r"GET / HTTP/1.1\r\nAuthorization: Basic §\r\nHost: a\r\n", "dTpw"),
            (r#"when HTTP_REQUEST { HTTP::header insert Authorization "Bearer §" }"#, "abc"),
            (r#"HTTP::header insert "X-Api-Key" "§"; pool web"#, "made up"),
            (r#"set static::db_password "§""#, "hunter"),
            ("postgres://user:§@db.example.com/shop", "p@ss"),
            ("https://a.example/in?code=§&b=1", "abc=="),
            ("https://a.example/c?sv=1&sig=§", "%2Babc"),
            ("AccountName=a;AccountKey=§;EndpointSuffix=b", "a/b+c=="),
            (r#"{"user": "a", "password": "§"}"#, "b c"),
            (r#"{\"token\":\"§\"}"#, "abc"),
            ("<password>§</password>", "abc"),
            ("https://hooks.slack.com/services/§", "T0/B0/x"),
            ("az login -u a --password § --tenant b", "hunter"),
            ("-AdminPassword § -Name a", "abc"),
            ("curl -u a:§ https://a.example", "Made-up-7"),
            ("USER a PASSWORD §", "Made-up-7"),
            ("when RULE_INIT {\n set static::password §\n}", "hunter"),
            (r"GET /\r\nCookie: lang=en; JSESSIONID=§\r\n", "0A1B2C3D4E"),
            ("set ::db_password {§}; set a 1", "made up"),
            (r#"set static::settings(password) "§""#, "b c"),
            ("Cookie: connect.sid=§", "s%3A0a1b2c3d"),
            ("stored as §", "$M$ab$cd+ef=="),
        ] {
            assert_eq!(marked(&shape.replace('§', secret)), shape);
        }
    }

    #[test]
    fn what_only_speaks_of_a_credential_is_shown() {
        for text in [
            r#"HTTP::header insert Authorization "Bearer $token""#,
            r#"if { [HTTP::header exists Authorization] } { set password [HTTP::password] }"#,
            r#"HTTP::respond 401 WWW-Authenticate "Basic realm=shop""#,
            "docker run -u 1000:1000 --password -v; THE PASSWORD EXPIRES MONTHLY",
            "set has_token 1; set token $other; please set password rules first; session=none",
            "Basic monitoring of the password page. Token: expired.",
            "-----BEGIN CERTIFICATE-----\nbm90IGEga2V5\n-----END CERTIFICATE-----",
            "https://user@a.example:8443/b?zipcode=12345 exit code=1",
            r#"{"password": "", "user": "a"} password=(secret)"#,
        ] {
            assert_eq!(marked(text), text);
        }
    }
}
