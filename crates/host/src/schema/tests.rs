use trueup_doc::Problems;
use trueup_engine::{Kind, Level, Rules};

use super::*;

fn catalogue() -> Schemas {
    let mut plugin = Description::new("toy", "1", "A toy.");
    plugin.settings = vec![Setting::required("token", SettingType::Secret)];
    Schemas::new(vec![plugin]).unwrap()
}

fn names(mapping: &Value) -> Vec<&str> {
    mapping.as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn every_key_that_is_read_is_described_and_no_other() {
    let keys = catalogue().keys;
    let lists = [
        ("manifest", &MANIFEST_KEYS[..]),
        ("target", &TARGET_KEYS),
        ("resource", &RESOURCE_KEYS),
        ("scope", &SCOPE_KEYS),
        ("unfolding", &entries::KEYS),
        ("rule", vocabulary::RULE),
        ("fact", &vocabulary::FACTS.each_ref().map(|it| it.key)[..]),
        ("field", vocabulary::FIELD),
        ("comparison", &vocabulary::comparisons()),
    ];
    for (section, read) in lists {
        let (mut read, mut described) = (read.to_vec(), names(&keys[section]));
        read.sort_unstable();
        described.sort_unstable();
        assert_eq!(described, read, "`{section}` in keys.yaml");
    }
    for section in names(&keys).into_iter().filter(|section| *section != "shapes") {
        for name in names(&keys[section]) {
            let description = keys[section][name]["description"].as_str();
            assert!(
                description.is_some_and(|it| it.trim_end_matches('*').ends_with('.')),
                "{section}.{name}"
            );
        }
    }
}

/// The words that a reader offers in place of one that is like none of them.
fn offered(problems: &Problems) -> Vec<String> {
    let text = problems.iter().filter_map(|it| it.help.as_ref()?.strip_prefix("use one of: "));
    text.flat_map(|words| words.split(", ")).map(str::to_owned).collect()
}

#[test]
fn the_words_of_readers_that_keep_no_list_are_the_schemas() {
    let keys = catalogue().keys;
    let in_file = |text: &str| offered(&Rules::parse("", text, Level::User).err().unwrap());
    let in_rule = |text: &str| in_file(&format!("[{{path: /a, {text}}}]"));
    let in_kind = |text: &str| {
        offered(&Kind::from_node(Doc::parse("", text).unwrap()[0].root()).err().unwrap())
    };
    assert_eq!(in_file("{zzzz: 1}"), names(&keys["rule_file"]));
    assert_eq!(in_rule("key: {zzzz: 1}"), names(&keys["key"]));
    assert_eq!(in_rule("learned: {zzzz: 1}"), names(&keys["learned"]));
    assert_eq!(in_kind("{zzzz: 1}"), names(&keys["kind"]));
    assert_eq!(json!(in_kind("fields: {a: {type: zzzz}}")), keys["shapes"]["type"]["enum"]);
    for fact in ["names", "unmentioned", "list", "updatable", "read_only", "secret"] {
        let mut words = in_rule(&format!("{fact}: zzzz"));
        words.retain(|word| word != "true" && word != "false");
        let schema = &keys["fact"][fact];
        assert_eq!(&json!(words), schema.get("enum").unwrap_or(&schema["anyOf"][1]["enum"]));
    }
}

#[test]
fn every_reference_leads_somewhere() {
    for schema in [catalogue().manifest(), catalogue().rule_file()] {
        let text = schema.to_string();
        let pointers: Vec<_> = text.split(r##""$ref":"#"##).skip(1).collect();
        assert!(pointers.len() > 20);
        for pointer in pointers.iter().filter_map(|rest| rest.split('"').next()) {
            assert!(schema.pointer(pointer).is_some(), "{pointer}");
        }
    }
}
