use serde_json::{Value, json};
use trueup_sdk::{Expanded, Expansion, Template};

use super::expand_text;

const GROUP: &str = "/subscriptions/s/resourceGroups/g";
const DEPLOYMENT: &str = "Microsoft.Resources/deployments";

fn input() -> Template {
    let mut input = Template::default();
    (input.path, input.scope) = ("main.json".into(), GROUP.into());
    input
}

#[track_caller]
fn expand_with(input: &Template, template: &Value) -> Expansion {
    let expansion = expand_text(input, &format!("{template:#}"));
    assert!(expansion.mistake.is_none(), "{:?}", expansion.mistake);
    expansion
}

#[track_caller]
fn expand(template: Value) -> Expansion {
    expand_with(&input(), &template)
}

#[track_caller]
fn mistake(template: Value) -> String {
    expand_text(&input(), &template.to_string()).mistake.expect("a mistake").message
}

fn thing(name: &str, more: Value) -> Value {
    let mut thing = json!({"type": "A.B/things", "apiVersion": "1", "name": name});
    thing.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    thing
}

fn module(name: &str, scope: &str, parameters: Value, template: Value) -> Value {
    let options = json!({"scope": scope});
    let properties = json!({"expressionEvaluationOptions": options, "parameters": parameters, "template": template});
    json!({"type": DEPLOYMENT, "apiVersion": "1", "name": name, "properties": properties})
}

fn id(name: &str) -> String {
    format!("{GROUP}/providers/A.B/things/{name}")
}

fn ids(expansion: &Expansion) -> Vec<&str> {
    expansion.resources.iter().map(|it| it.uri.split('?').next().unwrap()).collect()
}

fn output(expression: &str) -> Value {
    json!({"resources": [], "outputs": {"o": {"value": expression}}})
}

#[test]
fn functions_have_their_documented_values() {
    for (expression, value) in [
        ("[format('{0:P0} {1:E2} {2:0.#}', 1, 12345, json('9.96'))]", json!("100 % 1.23E+004 10")),
        ("[indexFromEnd(createArray(1, 2, 3), 1)]", json!(3)),
        ("[tryIndexFromEnd(createArray(1), 2)]", json!(null)),
        ("[createArray(like('abc', 'A*c'), like('abc', 'a*b'))]", json!([true, false])),
        ("[distinct(createArray(1, 2, 1))]", json!([1, 2])),
        ("[environment().suffixes.storage]", json!("core.windows.net")),
        ("[deployment().name]", json!("main")),
        (
            "[resourceId('h', 'A.B/c', 'n')]",
            json!("/subscriptions/s/resourceGroups/h/providers/A.B/c/n"),
        ),
    ] {
        assert_eq!(expand(output(expression)).outputs["o"], value, "{expression}");
    }
}

#[test]
fn a_mistake_has_its_line_and_cause() {
    let text = "{ // note\n\"resources\": [], /* more */\n\"outputs\": {\"o\": {\n  \"value\": \"[add(1,\n 'x')]\"}}}";
    let mistake = expand_text(&input(), text).mistake.unwrap();
    assert_eq!((&*mistake.file, mistake.position), ("main.json", Some((4, 12))));
    assert_eq!(mistake.message, "add(): expected an integer, found a string");
    assert_eq!(expand_text(&input(), "{\n\"a\" 1}").mistake.unwrap().position, Some((2, 5)));
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let doubling = "[reduce(range(0, 99), 'x', lambda('a', 'b', concat(lambdaVariables('a'), lambdaVariables('a'))))]";
    let wrapping =
        "[reduce(range(0, 999), 0, lambda('a', 'b', createArray(lambdaVariables('a'))))]";
    let busy = "[map(range(0, 9999), lambda('a', length(padLeft('', 9999999))))]";
    let deep = format!("[{}1{}]", "int(".repeat(200), ")".repeat(200));
    for (expression, cause) in
        [(doubling, "16 MiB"), (wrapping, "deeper"), (busy, "steps"), (&deep, "deeper")]
    {
        assert!(mistake(output(expression)).contains(cause), "{expression}");
    }
    let mut endless = output("[n.f()]");
    endless["functions"] =
        json!([{"namespace": "n", "members": {"f": {"output": {"value": "[n.f()]"}}}}]);
    assert!(mistake(endless).contains("deeper"));
    let mut circular = output("[variables('a')]");
    circular["variables"] = json!({"a": "[variables('b')]", "b": "[variables('a')]"});
    assert!(mistake(circular).contains("depends on itself"));
    let many = thing("x", json!({"copy": {"name": "l", "count": 801}}));
    assert!(mistake(json!({"resources": [many]})).contains("800"));
}

#[test]
fn copies_conditions_and_children_make_resources() {
    let expansion = expand(json!({
        "variables": {"copy": [{"name": "sizes", "count": 2, "input": "[mul(copyIndex('sizes', 1), 8)]"}]},
        "resources": [
            thing("[concat('t', copyIndex())]", json!({
                "copy": {"name": "all", "count": 3, "mode": "serial"},
                "condition": "[less(copyIndex(), 2)]",
                "properties": {"unset": null, "copy": [
                    {"name": "disks", "count": "[add(copyIndex(), 1)]", "input": "[variables('sizes')[copyIndex('disks')]]"},
                ]},
            })),
            thing("last", json!({"dependsOn": ["all"], "resources": [{"type": "parts", "apiVersion": "1", "name": "p"}]})),
        ],
    }));
    assert_eq!(ids(&expansion), ["t0", "t1", "last", "last/parts/p"].map(id));
    assert_eq!(expansion.resources[1].config, json!({"properties": {"disks": [8, 16]}}));
    assert_eq!(expansion.resources[1].depends_on, [id("t0")]);
    assert_eq!(expansion.resources[2].depends_on, ["t0", "t1"].map(id));
}

#[test]
fn a_nested_template_sees_the_scope_that_it_asks_for() {
    for (scope, name) in [("inner", "own-other"), ("outer", "callers-g")] {
        let named = thing("[concat(variables('v'), '-', resourceGroup().name)]", json!({}));
        let mut nested =
            module("m", scope, json!({}), json!({"variables": {"v": "own"}, "resources": [named]}));
        nested["resourceGroup"] = "other".into();
        let expansion = expand(json!({"variables": {"v": "callers"}, "resources": [nested]}));
        assert_eq!(ids(&expansion), [id(name).replace("/g/", "/other/")]);
    }
}

#[test]
fn a_module_whose_name_is_not_known_still_orders_and_gives_outputs() {
    let name = "uniqueString(resourceGroup().location, parameters('now'))";
    let inner = json!({"resources": [thing("a", json!({}))], "outputs": {"o": {"value": "b"}}});
    let named = format!("resourceId('{DEPLOYMENT}', {name})");
    let user = thing(
        "c",
        json!({"dependsOn": [format!("[{named}]")], "kind": format!("[reference({named}, '1').outputs.o.value]")}),
    );
    let expansion = expand(json!({
        "parameters": {"now": {"type": "string", "defaultValue": "[utcNow()]"}},
        "resources": [module(&format!("[{name}]"), "inner", json!({}), inner), user],
    }));
    assert_eq!(expansion.resources[1].config, json!({"kind": "b"}));
    assert_eq!(expansion.resources[1].depends_on, [id("a")]);
}

#[test]
fn a_resource_that_two_modules_write_has_what_both_say() {
    let writer = |name, tags| {
        module(name, "inner", json!({}), json!({"resources": [thing("a", json!({"tags": tags}))]}))
    };
    let (first, mut second) =
        (writer("one", json!({"x": "1", "y": "1"})), writer("two", json!({"y": "2"})));
    assert!(mistake(json!({"resources": [second, first]})).contains("twice"));
    second["dependsOn"] = json!(["one"]);
    let expansion = expand(json!({"resources": [second, first]}));
    assert_eq!(ids(&expansion), [id("a")]);
    assert_eq!(expansion.resources[0].config, json!({"tags": {"x": "1", "y": "2"}}));
}

#[test]
fn parameters_are_converted_and_checked_by_their_types() {
    let template = json!({
        "definitions": {"rule": {"type": "object", "properties": {"port": {"type": "int", "maxValue": 9}}}},
        "parameters": {"on": {"type": "bool"}, "rules": {"type": "array", "items": {"$ref": "#/definitions/rule"}}},
        "resources": [thing("a", json!({"on": "[parameters('ON')]", "rules": "[parameters('rules')]"}))],
    });
    let given = |parameters: Value| {
        let mut input = input();
        input.parameters = parameters.as_object().unwrap().clone();
        expand_text(&input, &template.to_string())
    };
    let good = given(json!({"on": "True", "rules": "[{\"port\": 9}]"}));
    assert_eq!(good.resources[0].config, json!({"on": true, "rules": [{"port": 9}]}));
    for (parameters, cause) in [
        (json!({"on": true, "rules": [{"port": 10}]}), "element 0: `port`: it must be at most 9"),
        (json!({"on": true, "rules": [{}]}), "it needs `port`"),
        (json!({"on": "yes", "rules": []}), "expected a boolean"),
        (json!({"rules": []}), "`on` has no value"),
        (json!({"off": true}), "there is no parameter `off`"),
    ] {
        let message = given(parameters).mistake.unwrap().message;
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn what_is_made_from_a_secret_is_one_and_its_neighbours_are_not() {
    let parameters = json!({"p": {"type": "secureObject", "defaultValue": {"k": "hunter2"}}});
    let made = "[union(createObject('a', toUpper(parameters('p').k)), createObject('b', 'plain'))]";
    let expansion =
        expand(json!({"parameters": parameters, "resources": [thing("a", json!({"tags": made}))]}));
    assert_eq!(expansion.secrets, ["HUNTER2"]);
    let mut failing = output("[int(parameters('p').k)]");
    failing["parameters"] = parameters;
    assert_eq!(mistake(failing), "int(): a secret is not an integer");
}

#[test]
fn what_cannot_be_evaluated_is_listed_or_refused() {
    let body = json!({
        "tags": {"at": "[take(utcNow(), 4)]", "by": "me"},
        "zones": ["1", "[newGuid()]"],
        "settings": [{"name": "id", "value": "[newGuid()]"}],
    });
    let resource = &expand(json!({"resources": [thing("a", body)]})).resources[0];
    assert_eq!(resource.config, json!({"tags": {"by": "me"}, "settings": [{"name": "id"}]}));
    let paths = Vec::from_iter(resource.not_compared.iter().map(|it| &*it.0));
    assert_eq!(paths, ["/tags/at", "/zones", "/settings[0]/value"]);
    assert_eq!(resource.not_compared[0].1, "utcNow() is new in each deployment (main.json:8)");

    let link =
        json!({"type": DEPLOYMENT, "name": "m", "properties": {"templateLink": {"uri": "x"}}});
    for (resource, cause) in [
        (link, "linked template"),
        (thing("[newGuid()]", json!({})), "newGuid()"),
        (thing("[resourceGroup().location]", json!({})), "--location"),
        (thing("..", json!({})), "segment"),
        (thing("a", json!({"dependsOn": ["b"]})), "lacks"),
    ] {
        assert!(mistake(json!({"resources": [resource]})).contains(cause), "{cause}");
    }
}

#[test]
fn a_resource_waits_only_for_the_live_values_that_it_uses() {
    let template = json!({"languageVersion": "2.0", "resources": {
        "old": thing("a?b", json!({"existing": true})),
        "user": thing("u", json!({"key": "[concat('k=', listKeys('old', '2').key)]", "group": "[resourceGroup().name]"})),
    }});
    let request = format!("POST {}/listkeys?api-version=2", id("a%3Fb"));
    let first = expand(template.clone());
    assert_eq!(first.resources[0].needs, [(id("a%3Fb"), Some(request.clone()))]);
    assert_eq!(first.resources[0].config["key"], Expanded::PENDING);

    let mut input = input();
    input.live.insert(request, json!({"key": "abc"}));
    let second = expand_with(&input, &template);
    assert_eq!(second.resources[0].config["key"], "k=abc");
    assert_eq!(second.secrets, ["k=abc"]);
}

#[test]
fn a_key_of_a_child_that_azure_makes_waits_for_its_parent() {
    let key = "[listKeys(resourceId('A.B/things/rules', 'bus', 'root'), '1').key]";
    let resources = [thing("bus", json!({})), thing("user", json!({"key": key}))];
    assert_eq!(expand(json!({"resources": resources})).resources[1].needs[0].0, id("bus"));
}
