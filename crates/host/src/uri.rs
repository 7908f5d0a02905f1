//! What every plugin may assume about a resource's URI.

use trueup_doc::Problem;

/// Twice what web servers take by default. Each of a URI's parents holds a copy of its start.
const MOST_BYTES: usize = 16 << 10;

/// A whole URL as its scheme and authority, and the rest. Any other URI has only the rest.
pub(crate) fn split_origin(written: &str) -> (Option<&str>, &str) {
    let uri = written.trim();
    let has_scheme = |scheme: &str| {
        uri.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme))
    };
    let Some(scheme) = ["http://", "https://"].into_iter().find(|it| has_scheme(it)) else {
        return (None, written);
    };
    let end =
        uri[scheme.len()..].find(['/', '?', '#', '\\']).map_or(uri.len(), |it| scheme.len() + it);
    (Some(&uri[..end]), &uri[end..])
}

/// The URI with one leading slash and no trailing one, unless it could name something else than
/// it seems to.
pub(crate) fn clean(written: &str) -> Result<String, Problem> {
    let uri = written.trim();
    let (path, query) =
        uri.split_once('?').map_or((uri, None), |(path, query)| (path, Some(query)));
    if uri.len() > MOST_BYTES {
        return Err(Problem::new(format!("`uri` is over the limit of {} KiB", MOST_BYTES >> 10)));
    }
    if split_origin(uri).0.is_some() {
        return Err(Problem::new("`uri` is a whole URL")
            .help("keep only the path and query; the host is the target's `url`"));
    }
    if uri.chars().any(|character| character.is_control() || matches!(character, '#' | '\\')) {
        return Err(Problem::new("`uri` holds `#`, `\\` or a control character")
            .help("percent-encode it, as in %23 for `#`"));
    }
    let path = path.strip_prefix('/').unwrap_or(path);
    // Only one is forgiven: more are likely a name that came out empty.
    let path = path.strip_suffix('/').unwrap_or(path);
    // A URL parser drops the space that a URL ends with.
    if path.split('/').any(|it| it.is_empty() || is_dots(it)) || path.ends_with(char::is_whitespace)
    {
        return Err(Problem::new(
            "`uri` has a segment that is empty, `.` or `..`, or ends in a space",
        )
        .help("write the resource's full path"));
    }
    Ok(query.map_or_else(|| ["/", path].concat(), |query| ["/", path, "?", query].concat()))
}

/// Whether a segment is `.` or `..`, in any spelling that a URL parser takes for them.
pub(crate) fn is_dots(segment: &str) -> bool {
    matches!(segment.as_bytes(), [b'.' | b'%', ..])
        && matches!(&*segment.to_ascii_lowercase().replace("%2e", "."), "." | "..")
}

/// A URI without its query, in lower case.
pub(crate) fn loose_path(uri: &str) -> String {
    uri.split('?').next().unwrap_or_default().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slashes_at_the_ends_are_forgiven() {
        assert_eq!(clean("a/b/?x=/").unwrap(), "/a/b?x=/");
    }

    #[test]
    fn a_uri_that_could_name_something_else_is_refused() {
        for uri in [
            "",
            "/",
            "//host/a",
            "/a/../b",
            "/a/%2E%2e/b",
            "/a//b",
            "/a#b",
            "/a /",
            "/a\\b",
            "/a\nb",
            "https://host/a",
        ] {
            assert!(clean(uri).is_err(), "{uri}");
        }
    }
}
