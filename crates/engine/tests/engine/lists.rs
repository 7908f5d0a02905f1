//! Ordered lists, sets and keyed lists.

use serde_json::{Value, json};

use crate::rules;

#[test]
fn an_ordered_list_reports_just_what_moved() {
    rules("")
        .finds("l: [a, b]", "l: [b, a]", &["^/l"])
        .finds("l: [a, x]", "l: [a, b]", &["~/l[1]"])
        .finds("l: [x, a, b]", "l: [a, b]", &["+/l[0]"])
        .finds("l: [a, c]", "l: [a, b, c]", &["-/l[1]"])
        .finds("l: [a, a]", "l: [a]", &["+/l[1]"])
        .finds("l: [{a: 1}, {a: 2}]", "l: [{a: 1, z: 0}, {a: 3, z: 0}]", &["~/l[1]/a"]);
}

#[test]
fn a_set_ignores_order_and_repeated_scalars() {
    rules("[{path: /l, list: set}]")
        .finds("l: [a, b, a]", "l: [b, a]", &[])
        .finds("l: [a]", "l: [b, a]", &["-/l[0]"])
        .finds("l: [{a: 1}, {a: 1, b: 2}]", "l: [{a: 1, b: 2, z: 0}, {a: 1, b: 3}]", &[])
        .finds(
            "l: [{a: 1, b: 2}, {a: 3, b: 4}]",
            "l: [{a: 1, b: 4}, {a: 3, b: 2}]",
            &["+/l[0]", "+/l[1]", "-/l[0]", "-/l[1]"],
        );
}

#[test]
fn a_keyed_list_sees_swapped_added_and_removed_elements() {
    rules("[{path: /l, key: name}]")
        .finds("l: [{name: b, v: 2}, {name: a}]", "l: [{name: a, v: 1}, {name: b, v: 2}]", &[])
        .finds(
            "l: [{name: a, v: 2}, {name: b, v: 1}]",
            "l: [{name: a, v: 1}, {name: b, v: 2}]",
            &["~/l[a]/v", "~/l[b]/v"],
        )
        .finds("l: [{name: 'x]'}]", "l: [{name: a}]", &[r#"+/l["x]"]"#, "-/l[a]"]);
}

#[test]
fn keys_are_compared_by_their_own_rules() {
    rules("[{path: /l, key: [mac, vlan]}, {path: '**/mac', comparison: insensitive}, {path: '**/vlan', comparison: number-or-text}]")
        .finds("l: [{mac: AA, vlan: '02'}]", "l: [{mac: aa, vlan: 2}]", &[])
        .finds("l: [{mac: aa, vlan: '1.10'}]", "l: [{mac: aa, vlan: '1.1'}]", &["+/l[aa,1.10]", "-/l[aa,1.1]"]);
}

#[test]
fn a_changed_element_without_a_key_is_the_one_that_it_is_clearly_like() {
    let live = "l: [{host: a, ttl: 60, owner: x}, {host: b, ttl: 30, owner: y}]";
    rules("")
        .finds("l: [{host: a, ttl: 5}, {host: b}]", live, &["~/l[0]/ttl"])
        // Only the number is that of the element which was there.
        .finds("l: [{host: c, ttl: 60}, {host: b}]", live, &["+/l[0]", "-/l[0]"])
        // The host says one element, and the number the other.
        .finds(
            "l: [{host: b, ttl: 60}, {host: a, ttl: 30}]",
            live,
            &["+/l[0]", "+/l[1]", "-/l[0]", "-/l[1]"],
        )
        .finds("l: [{host: c}]", "l: [{host: a, owner: x}]", &["~/l[0]/host"]);
}

#[test]
fn no_element_of_a_list_without_a_key_gets_the_settings_of_another() {
    for length in [2, 32, 33, 500] {
        let host = |number: usize| format!("h{number}");
        let live = (0..length).map(|it| json!({"host": host(it), "ttl": 60, "owner": host(it)}));
        // One is new, and the others have moved and changed.
        let wanted = (1..=length).rev().map(|it| json!({"host": host(it), "ttl": 30}));
        let live = json!({"l": live.collect::<Value>()}).to_string();
        let wanted = json!({"l": wanted.collect::<Value>()}).to_string();
        let body = rules("").diff(&wanted, &live).body.unwrap().value;
        let (new, moved) = body["l"].as_array().unwrap().split_first().unwrap();
        assert_eq!(new.get("owner"), None, "{length}");
        assert!(moved.iter().all(|it| it["owner"] == it["host"]), "{length}: {body}");
    }
}

#[test]
fn a_key_that_is_wanted_twice_is_a_mistake() {
    let keyed = "[{path: /l, key: name}, {path: '**/name', comparison: insensitive}]";
    for live in ["l: []", "l: [{name: a}]"] {
        rules(keyed).fails(
            "l: [{name: a}, {name: b}, {name: A}]",
            live,
            "elements 1 and 3 are both",
        );
    }
    let twice = "l: [{name: a}, {name: a}]";
    rules("[{path: /l, key: name, unique: false}]").finds(twice, "l: [{name: a}]", &["+/l[a]"]);
    rules("[{path: /l, key: name, unique: v}]").finds(twice, "l: [{name: a}]", &["+/l[a]"]).fails(
        "l: [{name: a, v: 1}, {name: a, v: 2}]",
        "l: []",
        "both `a`",
    );
}

#[test]
fn repeated_keys_pair_their_equal_elements_first() {
    rules("[{path: /l, key: name}]")
        .finds(
            "l: [{name: a, v: 1}, {name: a, v: 2}]",
            "l: [{name: a, v: 2, z: 0}, {name: a, v: 1, z: 0}]",
            &[],
        )
        .finds(
            "l: [{name: a, v: 1}, {name: a, v: 3}]",
            "l: [{name: a, v: 2}, {name: a, v: 1}]",
            &["~/l[a]/v"],
        )
        .finds("l: [{name: a}]", "l: [{name: a}, {name: a}]", &["-/l[a]"]);
}

#[test]
fn a_key_is_the_first_that_both_sides_carry_or_is_inferred() {
    rules("[{path: /l, key: {first_of: [name, id]}}]")
        .finds(
            "l: [{name: n, id: b}, {name: m, id: a}]",
            "l: [{id: a}, {id: b}]",
            &["+/l[b]/name", "+/l[a]/name"],
        )
        .finds("l: [{v: 1}, {v: 2}]", "l: [{v: 2}, {v: 1}]", &["^/l"]);
    rules("[{path: /l, key: {beside: config}}]").finds(
        "l: [{config: {v: 1}, k: 1}]",
        "l: [{k: 1, config: {v: 2}}]",
        &["~/l[1]/config/v"],
    );
}

#[test]
fn order_counts_in_a_keyed_list_only_when_a_rule_says_so() {
    let (one, other) = ("l: [{name: a}, {name: b}]", "l: [{name: b}, {name: a}]");
    rules("[{path: /l, key: name}]").finds(one, other, &[]);
    rules("[{path: /l, key: name, list: ordered}]").finds(one, other, &["^/l"]);
    rules("[{path: /l, key: name, list: ordered}, {path: '/l[*]', unmentioned: keep}]").finds(
        one,
        other,
        &["!/l"],
    );
}

#[test]
fn a_rank_that_is_left_out_is_the_position() {
    let have = "l: [{name: b, n: 10}, {name: a, n: 9}]";
    rules("[{path: /l, key: name, rank: n}]")
        .finds("l: [{name: a}, {name: b}]", have, &[])
        .finds("l: [{name: b}, {name: a}]", have, &["^/l"])
        .finds("l: [{name: b, n: 10}, {name: a, n: 9}]", have, &[]);
}

#[test]
fn a_merged_list_keeps_what_is_not_mentioned() {
    rules("[{path: '/l[*]', unmentioned: keep}]").finds("l: [b]", "l: [a, b]", &[]).finds(
        "l: [c]",
        "l: [a, b]",
        &["+/l[0]"],
    );
}

#[test]
fn a_lone_value_can_stand_for_a_list() {
    rules("[{path: /l, single: true}]").finds("l: {a: 1}", "l: [{a: 1}]", &[]).finds(
        "l: [all, x]",
        "l: all",
        &["+/l[1]"],
    );
    rules("").finds("l: {a: 1}", "l: [{a: 1}]", &["~/l"]);
}

#[test]
fn only_the_elements_that_the_service_adds_are_no_change() {
    rules("[{path: /l, server_added: {name: 'auto-*', on: false}}]")
        .finds("l: [{name: a}]", "l: [{name: auto-1, on: false}, {name: a}]", &[])
        .finds("l: [{name: a}]", "l: [{name: auto-1, on: true}, {name: a}]", &["-/l[0]"]);
}

#[test]
fn large_shuffled_lists_and_objects_are_matched_whole() {
    let list = |make: fn(usize) -> Value, is_reversed: bool| {
        let mut elements: Vec<_> = (0..3000).map(make).collect();
        elements.sort_by_key(|element| is_reversed.then(|| std::cmp::Reverse(element.to_string())));
        json!({"l": elements}).to_string()
    };
    let (want, have) = (
        list(|n| json!({"k": "same", "v": n}), false),
        list(|n| json!({"k": "same", "v": n, "z": 0}), true),
    );
    rules("[{path: /l, list: set}]").finds(&want, &have, &[]);
    rules("[{path: /l, key: k}]").finds(&want, &have, &[]);

    let object = |name: fn(usize) -> String| {
        (0..3000).map(|n| (name(n), json!(1))).collect::<Value>().to_string()
    };
    let (want, have) = (object(|n| format!("K{n}")), object(|n| format!("k{}", 3000 - n)));
    rules("[{path: '**', names: insensitive}]").finds(&want, &have, &["+/K0"]);
}

#[test]
fn a_set_is_matched_whole_where_a_first_choice_would_block_another() {
    rules("[{path: /l, list: set, comparison: insensitive}]")
        .finds("l: [{a: 1}, {b: 1}]", "l: [{a: 1, b: 1}, {a: 1, b: 2}]", &[])
        .finds("l: [{b: 1}, {b: 1}]", "l: [{a: 1, b: 1}, {a: 1, b: 2}]", &["+/l[1]", "-/l[1]"])
        .finds("l: [a, A]", "l: [a]", &[]);
    let list = |extra: &str, order: fn(usize) -> usize| {
        (0..100).map(|n| format!("{{p: [{}, 0]{extra}}}", order(n))).collect::<Vec<_>>().join(",")
    };
    rules("[{path: /l, list: set}]").finds(
        &format!("l: [{}]", list("", |n| n)),
        &format!("l: [{}]", list(", z: 1", |n| 99 - n)),
        &[],
    );
}

#[test]
fn an_ignored_key_still_says_which_element_is_which() {
    let case = crate::Case {
        own_rules: trueup_engine::Rules::ignoring(["name"]),
        ..rules("[{path: /l, key: name}]")
    };
    case.finds(
        "l: [{name: b, v: 3}]",
        "l: [{name: a, v: 1}, {name: b, v: 2}]",
        &["?/l[b]/name", "~/l[b]/v", "-/l[a]"],
    )
    .finds("l: [{name: b, v: 1}]", "l: [{name: a, v: 1}]", &["?/l[b]/name"]);
}

#[test]
fn a_long_remove_finds_each_element_under_any_of_its_comparisons() {
    let mut case = rules(
        "[{path: /keyed, key: name}, {path: '**', comparison: [number, insensitive, trimmed]}]",
    );
    let named =
        (100..200).map(|number| number.to_string()).chain(["07", "A", " b"].map(Into::into));
    for path in named.flat_map(|key| ["keyed", "plain"].map(|list| format!("/{list}[{key}]"))) {
        case.own_rules.extend(&trueup_engine::Rules::removing(&path).unwrap());
    }
    case.finds(
        "{}",
        "{keyed: [{name: 7}, {name: a}, {name: b}, {name: B}, {name: 70}], plain: [70, B, b, a, 7]}",
        &["-/keyed[7]", "-/keyed[a]", "-/keyed[b]", "-/plain[2]", "-/plain[3]", "-/plain[4]"],
    );
}

#[test]
fn an_element_that_is_like_the_plain_ones_before_it_is_still_looked_at() {
    let with = |last: &str| format!("l: [{{k: a, v: 1}}, {{k: b, v: 1}}, {last}]");
    let case = rules("[{path: /l, key: k}, {path: '/l[*]/s', secret: true}]");
    case.finds(&with("{k: c, v: 1}"), &with("{v: 1, k: c}"), &[])
        .finds(&with("{k: c, v: 1}"), &with("{k: c, v: 2}"), &["~/l[c]/v"])
        .finds(&with("{k: c, v: 1}"), &with("{k: c, w: 1}"), &["+/l[c]/v"])
        .finds(&with("{k: c, s: 1}"), &with("{k: c, s: 1}"), &["?/l[c]/s"])
        .finds(&with("{k: c, v: null}"), &with("{k: c, v: null}"), &["?/l[c]/v"]);
}
