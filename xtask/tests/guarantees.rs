//! `docs/guarantees.md` names a test for each guarantee, and each of those tests exists.

use std::path::Path;

use regex::Regex;

#[test]
fn every_guarantee_names_tests_that_exist() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let page = std::fs::read_to_string(docs.join("guarantees.md")).unwrap();
    let link = Regex::new(r"\[`(\w+)`\]\(([^)]+\.rs)\)").unwrap();

    let lines: Vec<_> = page.lines().chain([""]).collect();
    let is_rule = |line: &str| line.starts_with("|--");
    let rows = lines.windows(2).filter(|it| it[0].starts_with('|') && !is_rule(it[0]));
    for row in rows.filter(|it| !is_rule(it[1])).map(|it| it[0]) {
        assert!(link.is_match(row), "this row has no [`test`](file.rs): {row}");
    }

    assert!(link.is_match(&page));
    for (_, [name, file]) in link.captures_iter(&page).map(|found| found.extract()) {
        let source = std::fs::read_to_string(docs.join(file)).unwrap_or_default();
        let test = Regex::new(&format!(r"#\[test\]\s*(#\[cfg.*\]\s*)*fn {name}\(")).unwrap();
        assert!(test.is_match(&source), "{file} has no test `{name}`");
    }
}
