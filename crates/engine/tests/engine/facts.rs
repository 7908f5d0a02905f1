//! What rules say about objects and scalars.

use trueup_engine::{Action, HIDDEN, Rules};

use crate::{Case, rules};

#[test]
fn with_no_rule_different_means_changed_and_unmentioned_is_unmanaged() {
    rules("")
        .finds("{a: 1, b: {c: 2}}", "{b: {c: 2, d: 3}, a: 1, e: 4}", &[])
        .finds("{a: 1, b: {c: 2, d: 3}}", "{a: 2}", &["~/a", "+/b/c", "+/b/d"])
        .finds("{a: [], b: {}, c: ''}", "{z: 1}", &["+/a", "+/b", "+/c"])
        .finds("{a: {b: 1}}", "{a: text}", &["~/a"])
        .finds("{a: 1}", "{a: null}", &["+/a"]);
}

#[test]
fn a_null_is_unmanaged_but_a_null_element_is_a_value() {
    rules("").finds("{a: null, b: [null]}", "{a: 1, b: [null]}", &["?/a"]).finds(
        "b: [null]",
        "a: 1",
        &["+/b[0]"],
    );
}

#[test]
fn a_name_with_reserved_characters_is_quoted() {
    rules("").finds("tags: {'link:/a': 1}", "tags: {}", &[r#"+/tags/"link:/a""#]);
}

#[test]
fn a_fixed_value_is_a_warning_until_it_is_created() {
    let case = rules("[{path: [/a, /o, /l], updatable: false}]");
    case.finds(
        "{a: 1, o: {x: 1}, l: [1, 2]}",
        "{a: 2, o: {x: 2}, l: [3]}",
        &["!/a", "!/o/x", "!/l"],
    );
    assert_eq!(case.diff("a: 1", "a: 2").action, Action::None);
    case.finds("a: 1", "null", &["+/a"]);
}

#[test]
fn an_upward_value_can_only_grow() {
    rules("[{path: /*, updatable: upward, comparison: number}]")
        .finds("{size: 100, on: true}", "{size: '99', on: false}", &["~/size", "~/on"])
        .finds("{size: 99, on: false}", "{size: 100, on: true}", &["!/size", "!/on"]);
}

#[test]
fn read_only_values_are_listed_and_never_compared() {
    rules("[{path: /id, read_only: true}, {path: '**/state', read_only: objects}]")
        .finds("{id: 1, state: {up: 1}}", "{id: 2, state: {up: 2}}", &["?/id", "?/state"])
        .finds("state: OR", "state: WA", &["~/state"]);
}

#[test]
fn a_write_only_value_is_compared_if_it_comes_back() {
    rules("[{path: /mode, write_only: true}]").finds("mode: a", "z: 1", &["?/mode"]).finds(
        "mode: a",
        "mode: b",
        &["~/mode"],
    );
}

#[test]
fn each_sort_of_secret_is_compared_as_far_as_it_can_be() {
    rules("[{path: /p, secret: true}]").finds("p: a", "p: b", &["?/p"]).finds(
        "p: true",
        "p: false",
        &["~/p"],
    );
    rules("[{path: /p, secret: compared}]").finds("p: a", "p: a", &[]).finds(
        "p: a",
        "p: b",
        &["~/p"],
    );
    rules("[{path: /p, secret: encrypted, unset: ['']}]")
        .finds("p: a", "p: $M$x", &["?/p"])
        .finds("p: a", "z: 1", &["+/p"])
        .finds("p: ''", "p: $M$x", &["~/p"]);
    rules(r"[{path: /p, masks: ['\*\*\**']}]").finds("p: a", "p: '*****'", &["?/p"]).finds(
        "p: a",
        "p: b***",
        &["~/p"],
    );
}

#[test]
fn a_secret_shows_in_no_finding_and_no_shown_body() {
    let case =
        rules("[{path: ['**/pass', '/keys[*]/name'], secret: compared}, {path: /keys, key: name}]");
    let diff = case.diff(
        "{pass: hush1, users: [{pass: hush2}], keys: [{name: hush3, n: 1}], o: {pass: hush4}}",
        "{pass: hush5, users: [], keys: [{name: hush3, n: 2}], o: text, kept: {pass: hush6}}",
    );
    let printed = format!("{diff:?}");
    assert!(!printed.contains("hush") && printed.contains(HIDDEN), "{printed}");
    assert_eq!(diff.secrets, ["hush1", "hush2", "hush3", "hush4", "hush5", "hush6"]);
    assert_eq!(diff.body.unwrap().value["kept"]["pass"], "hush6");
}

#[test]
fn an_absent_value_stands_for_its_default() {
    rules("[{path: /acl/action, default: Allow}, {path: /shared, default: true}, {path: '**', unset: [false]}]")
        .finds("{acl: {action: Allow}, shared: true}", "z: 1", &[])
        .finds("{acl: {action: Deny}, shared: false}", "z: 1", &["+/acl/action", "+/shared"]);
}

#[test]
fn unset_spellings_equal_each_other_and_clear_a_set_value() {
    rules("[{path: '**', unset: ['', none, [], false]}]")
        .finds("{a: '', b: none, c: [], d: false}", "{b: '', c: none}", &[])
        .finds("{a: '', c: '', d: false}", "{a: x, c: [1], d: none}", &["~/a", "-/c[0]", "~/d"])
        .finds("c: [1]", "c: none", &["+/c[0]"]);
}

#[test]
fn names_can_ignore_case_or_a_prefix() {
    rules("[{path: /tags, names: insensitive}]").finds(
        "{tags: {Env: a}, Top: 1}",
        "{tags: {env: a}, top: 1}",
        &["+/Top"],
    );
    rules("[{path: '**', names: local}, {path: /box/n, comparison: text}]")
        .finds("{'m:box': {'m:n': 1}}", "{box: {n: '1'}}", &[])
        .finds("{'a:x': 1, 'b:x': 1}", "{'a:x': 1}", &["+/b:x"]);
}

#[test]
fn a_field_can_be_read_from_elsewhere() {
    rules("[{path: '**', read_from: '*Link/items'}, {path: '/*Link', read_only: true}]")
        .finds("m: [1]", "mLink: {items: [1]}", &[])
        .finds("mLink: {items: [2]}", "mLink: {items: [1]}", &["~/m[0]"]);
    rules("[{path: /sku/name, read_from: /current}]")
        .finds("sku: {name: S2}", "{sku: {name: Standard}, current: S2}", &[])
        .finds("sku: {name: S3}", "{sku: {name: Standard}, current: S2}", &["~/sku/name"]);
}

#[test]
fn a_reference_that_comes_back_bare_is_compared_by_its_id() {
    rules("[{path: '**', reference: id}]")
        .finds("ip: {id: a, size: 1}", "ip: {id: b}", &["~/ip/id", "?/ip/size"])
        .finds("ip: {id: a, size: 1}", "ip: {id: a, other: 1}", &["+/ip/size"]);
}

#[test]
fn where_unmentioned_values_are_removed_defaults_and_read_only_data_are_not() {
    rules("[{path: '**', unmentioned: remove}, {path: '**/port', default: 53}, {path: '**/state', read_only: true}, {path: /disk, unmentioned: keep}]")
        .finds("a: 1", "{a: 1, s: {port: 53, state: 1}, disk: 7}", &[])
        .finds("a: 1", "{a: 1, s: {port: 54, l: [x]}}", &["-/s/port", "-/s/l[0]"]);
}

fn removing(paths: &[&str]) -> Case {
    let mut case = rules("[{path: /l, key: name}, {path: /tags, names: insensitive}]");
    for path in paths.iter() {
        case.own_rules.extend(&Rules::removing(path).unwrap());
    }
    case
}

#[test]
fn remove_reaches_what_want_does_not_mention() {
    removing(&["/tags/old", "/l[b]", "/l[a]/x", "/s[v]"])
        .finds(
            "{}",
            "{tags: {Old: 1, new: 2}, l: [{name: a, x: 1}, {name: b}], s: [u, v]}",
            &["-/tags/Old", "-/l[a]/x", "-/l[b]", "-/s[1]"],
        )
        .finds("{}", "{tags: {older: 1}, l: [{name: c, x: 1}]}", &[]);
}

#[test]
fn a_value_cannot_be_both_set_and_removed() {
    let same = crate::doc("tags: {old: 1}");
    let problem = removing(&["/tags/old"])
        .try_diff(&same, &same, trueup_engine::BodyForm::Whole)
        .unwrap_err();
    assert!(
        problem.message.starts_with("/tags/old: it is both in `config` and in `remove`"),
        "{problem}"
    );
}

#[test]
fn keys_ignore_takes_exact_names_at_every_depth() {
    let case = Case {
        own_rules: Rules::ignoring(["count"]),
        ..rules("[{path: '**', names: local, unmentioned: remove}]")
    };
    case.finds("{count: 1, l: [{a: 1}]}", "{count: 2, l: [{a: 1, count: 3}]}", &["?/count"]).finds(
        "{maxCount: 1, 'm:count': 1}",
        "{maxCount: 2, 'm:count': 2}",
        &["~/maxCount", "~/m:count"],
    );
}

#[test]
fn one_field_not_compared_in_many_elements_is_listed_once() {
    let list = "l: [{e: 1}, {e: 2}, {e: 3}, {e: 4}, {e: 5}]";
    rules("[{path: '**/e', read_only: true}]").finds(list, list, &["?/l[*]/e"]).finds(
        "l: [{e: 1}]",
        "l: [{e: 2}]",
        &["?/l[0]/e"],
    );
}

#[test]
fn remove_takes_a_position_only_where_it_cannot_be_a_value() {
    removing(&["/s[1]"]).finds("{}", "s: [u, v]", &["-/s[1]"]).finds("{}", "s: [5, '7..9']", &[]);
}

#[test]
fn remove_beats_keys_ignore_and_refuses_a_name_in_a_list() {
    let mut case = removing(&["/tags/old"]);
    case.own_rules.extend(&Rules::ignoring(["old", "tags"]));
    case.finds("{}", "tags: {old: 1, new: 2}", &["-/tags/old"]);
    let (want, have) = (crate::doc("{}"), crate::doc("l: [{name: a}]"));
    let problem =
        removing(&["/l/a"]).try_diff(&want, &have, trueup_engine::BodyForm::Whole).unwrap_err();
    assert!(problem.message.starts_with("/l: it is a list"), "{problem}");
}

#[test]
fn a_missing_flag_that_is_only_named_like_a_secret_is_drift() {
    rules("[{path: /*Password, secret: compared, write_only: true}, {path: /force, write_only: true}]")
        .finds("{requirePassword: true, adminPassword: a, force: true}", "z: 1", &["+/requirePassword", "?/adminPassword", "?/force"]);
}

#[test]
fn a_member_can_be_removed_only_from_an_object_that_is_mentioned() {
    let have = "{a: [{x: 1, not: true}], b: 1}";
    rules("[{path: '/a[*]/*', unmentioned: remove-from-mentioned}]")
        .finds("b: 1", have, &[])
        .finds("a: [{x: 1}]", have, &["-/a[0]/not"]);
}
