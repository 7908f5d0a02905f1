//! What every plugin may assume about a resource's URI.

use trueup_engine::Problem;

/// The URI with one leading slash and no trailing one, unless it could name something else than
/// it seems to.
pub(crate) fn clean(written: &str) -> Result<String, Problem> {
    let uri = written.trim();
    let (path, query) =
        uri.split_once('?').map_or((uri, None), |(path, query)| (path, Some(query)));
    if ["http://", "https://"].iter().any(|scheme| path.to_ascii_lowercase().starts_with(scheme)) {
        return Err(Problem::new("`uri` is a whole URL")
            .help("keep only the path and query; the host is the target's `url`"));
    }
    if uri.contains(|character: char| character.is_control() || matches!(character, '#' | '\\')) {
        return Err(Problem::new("`uri` holds `#`, `\\` or a control character")
            .help("percent-encode it, as in %23 for `#`"));
    }
    let path = path.strip_prefix('/').unwrap_or(path);
    // Only one is forgiven: more are likely a name that came out empty.
    let path = path.strip_suffix('/').unwrap_or(path);
    if path.split('/').any(|segment| segment.is_empty() || is_dots(segment)) {
        return Err(Problem::new("`uri` has a segment that is empty, `.` or `..`")
            .help("write the resource's full path"));
    }
    Ok(query.map_or_else(|| format!("/{path}"), |query| format!("/{path}?{query}")))
}

/// Whether a segment is `.` or `..`, in any spelling that a URL parser takes for them.
pub(crate) fn is_dots(segment: &str) -> bool {
    matches!(&*segment.to_ascii_lowercase().replace("%2e", "."), "." | "..")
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
            "/a\\b",
            "/a\nb",
            "https://host/a",
        ] {
            assert!(clean(uri).is_err(), "{uri}");
        }
    }
}
