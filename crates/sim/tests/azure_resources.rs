//! What the Azure simulator does with the bodies that it is sent.

use serde_json::{Value, json};
use trueup_sim::{Options, Simulator};

const GROUP: &str = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/Demo";
const NETWORK: &str = "Network/virtualNetworks/net";
const FIREWALL: &str = "Network/networkSecurityGroups/nsg";

struct Azure(Simulator);

fn id(path: &str) -> String {
    format!("{GROUP}/providers/Microsoft.{path}")
}

fn located(properties: Value) -> Value {
    json!({"location": "WEST europe", "properties": properties})
}

fn subnet(name: &str, prefix: &str) -> Value {
    json!({"name": name, "properties": {"addressPrefix": prefix}})
}

fn network(subnets: Value) -> Value {
    located(json!({"addressSpace": {"addressPrefixes": ["10.0.0.0/16"]}, "subnets": subnets}))
}

fn rule(name: &str, priority: u32) -> Value {
    json!({"name": name, "properties": {
        "priority": priority, "protocol": "tcp", "access": "ALLOW", "direction": "inbound",
        "sourcePortRange": "*", "destinationPortRange": 443,
        "sourceAddressPrefix": "*", "destinationAddressPrefix": "*",
    }})
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

impl Azure {
    fn start() -> Self {
        let azure = Self(Simulator::start("azure", &Options::default()).unwrap());
        assert_eq!(azure.0.store(), json!({}));
        assert_eq!(azure.at("PUT", GROUP, located(json!({}))).0, 201);
        azure
    }

    fn at(&self, method: &str, id: &str, body: Value) -> (u16, Value) {
        self.0.console(method, &format!("{id}?api-version=2024-05-01"), Some(&body))
    }

    #[track_caller]
    fn send(&self, method: &str, path: &str, body: Value) -> Value {
        let (status, reply) = self.at(method, &id(path), body);
        assert!(status < 300, "{status} {reply}");
        reply
    }

    #[track_caller]
    fn get(&self, path: &str) -> Value {
        self.send("GET", path, Value::Null)["properties"].take()
    }

    /// The status and code of a refusal, which must have changed nothing.
    #[track_caller]
    fn refusal(&self, method: &str, path: &str, body: Value) -> String {
        let before = self.0.store();
        let (status, reply) = self.at(method, &id(path), body);
        assert_eq!(self.0.store(), before);
        format!("{status} {}", reply["error"]["code"].as_str().unwrap_or_default())
    }

    fn stored(&self, path: &str) -> Value {
        self.0.store()[id(path).to_lowercase()]["properties"].take()
    }
}

#[test]
fn each_way_to_miss_has_its_own_code() {
    let azure = Azure::start();
    for (uri, code) in [
        (id(NETWORK), "ResourceNotFound"),
        (id(NETWORK) + "/subnets/a", "ParentResourceNotFound"),
        (id(NETWORK).replace("Demo", "other"), "ResourceGroupNotFound"),
        (id(NETWORK).replace("-0000-", "-0001-"), "SubscriptionNotFound"),
        (id("Network/virtualNetwork/net"), "InvalidResourceType"),
        (id(NETWORK) + "/subnet/a", "InvalidResourceType"),
    ] {
        let (status, reply) = azure.at("GET", &uri, Value::Null);
        assert_eq!((status, &reply["error"]["code"]), (404, &json!(code)));
    }
    for (query, code) in
        [("", "MissingApiVersionParameter"), ("?api-version=1", "InvalidApiVersionParameter")]
    {
        assert_eq!(
            azure.0.console("GET", &format!("{GROUP}{query}"), None).1["error"]["code"],
            code
        );
    }
    assert_eq!(azure.at("DELETE", &id(NETWORK), Value::Null).0, 204);
}

#[test]
fn any_type_follows_the_envelope_rules() {
    let (azure, path) = (Azure::start(), "Example/widgets/One");
    let mut body = located(json!({"a": 1, "b": 2, "createMode": "Default"}));
    body["tags"] = json!({"x": "1"});
    body["identity"] = json!({"type": "None"});
    azure.send("PUT", path, body);
    let patch = json!({"tags": {"y": "2"}, "properties": {"a": null}});
    let patched = azure.send("PATCH", "example/WIDGETS/one", patch);
    assert_eq!((&patched["id"], &patched["location"]), (&json!(id(path)), &json!("westeurope")));
    assert_eq!((&patched["tags"], patched.get("identity")), (&json!({"y": "2"}), None));
    assert_eq!(patched["properties"], json!({"b": 2, "provisioningState": "Succeeded"}));
    assert_eq!(azure.send("PUT", path, located(json!({}))).get("tags"), None);
    assert_eq!(azure.stored(path), json!({}));

    for (body, refusal) in [
        (json!({"location": "eastus"}), "409 InvalidResourceLocation"),
        (json!({"tags": {"a": "1", "A": "2"}}), "400 DuplicateTagName"),
        (json!({"properties": []}), "400 InvalidRequestContent"),
        (json!({"propreties": {}}), "400 InvalidRequestContent"),
    ] {
        assert_eq!(azure.refusal("PUT", path, body), refusal);
    }
    assert_eq!(azure.at("DELETE", GROUP, Value::Null).0, 200);
    assert_eq!(azure.0.store(), json!({}));
}

#[test]
fn omitted_subnets_survive_only_on_newer_versions() {
    let azure = Azure::start();
    azure.send("PUT", NETWORK, network(json!([subnet("b", "10.0.2.0/24")])));
    let child = format!("{NETWORK}/subnets/a");
    azure.send("PUT", &child, subnet("a", "10.0.1.0/24"));
    azure.send("PUT", NETWORK, network(Value::Null));
    assert_eq!(names(&azure.get(NETWORK)["subnets"]), ["a", "b"]);
    for (prefix, refusal) in [
        ("10.1.0.0/24", "400 NetcfgSubnetRangeOutsideVnet"),
        ("10.0.2.128/25", "400 NetcfgSubnetRangesOverlap"),
        ("10.0.1.1/24", "400 InvalidCIDRNotation"),
    ] {
        assert_eq!(azure.refusal("PUT", &child, subnet("a", prefix)), refusal);
    }
    assert_eq!(azure.refusal("PATCH", &child, json!({})), "405 MethodNotAllowed");
    let older = format!("{}?api-version=2023-05-01", id(NETWORK));
    let (_, replaced) = azure.0.console("PUT", &older, Some(&network(Value::Null)));
    assert_eq!(replaced["properties"]["subnets"], json!([]));
}

#[test]
fn security_rules_are_respelled_and_replaced_whole() {
    let azure = Azure::start();
    let rules = |rules: Value| located(json!({"securityRules": rules}));
    azure.send("PUT", FIREWALL, rules(json!([rule("Web", 100), rule("Api", 110)])));
    let held = azure.get(&format!("{FIREWALL}/securityRules/web"));
    assert_eq!((&held["protocol"], &held["destinationPortRange"]), (&json!("Tcp"), &json!("443")));
    assert_eq!(held["sourceAddressPrefixes"], json!([]));
    let clash = format!("{FIREWALL}/securityRules/c");
    assert_eq!(azure.refusal("PUT", &clash, rule("c", 100)), "400 SecurityRuleConflict");

    let before = azure.0.store();
    azure.send("PUT", FIREWALL, azure.send("GET", FIREWALL, Value::Null));
    azure.send("PATCH", FIREWALL, rules(json!([])));
    assert_eq!(azure.0.store(), before, "an echo, and a PATCH of more than tags, change nothing");
    azure.send("PUT", FIREWALL, rules(json!([rule("WEB", 100)])));
    assert_eq!(names(&azure.get(FIREWALL)["securityRules"]), ["Web"]);
    azure.send("PUT", FIREWALL, located(json!({})));
    assert_eq!(azure.get(FIREWALL)["securityRules"], json!([]));
}

#[test]
fn references_are_checked_both_ways() {
    let azure = Azure::start();
    let mut guarded = subnet("a", "10.0.1.0/24");
    guarded["properties"]["networkSecurityGroup"] = json!({"id": id(FIREWALL).to_uppercase()});
    let body = network(json!([guarded]));
    assert_eq!(azure.refusal("PUT", NETWORK, body.clone()), "400 InvalidResourceReference");
    azure.send("PUT", FIREWALL, located(json!({})));
    azure.send("PUT", NETWORK, body);
    let child = format!("{NETWORK}/subnets/a");
    assert_eq!(azure.get(&child)["networkSecurityGroup"], json!({"id": id(FIREWALL)}));
    assert_eq!(azure.get(FIREWALL)["subnets"], json!([{"id": id(&child)}]));
    let refusal = azure.refusal("DELETE", FIREWALL, Value::Null);
    assert_eq!(refusal, "400 InUseNetworkSecurityGroupCannotBeDeleted");
    azure.send("PUT", &child, subnet("a", "10.0.1.0/24"));
    azure.send("DELETE", FIREWALL, Value::Null);

    let card =
        located(json!({"ipConfigurations": [{"properties": {"subnet": {"id": id(&child)}}}]}));
    azure.send("PUT", "Network/networkInterfaces/card", card);
    assert_eq!(azure.refusal("PUT", NETWORK, network(json!([]))), "400 InUseSubnetCannotBeDeleted");
}

#[test]
fn fixed_fields_are_refused_and_others_change() {
    let (azure, path) = (Azure::start(), "Storage/storageAccounts/files");
    let mut body = located(json!({"networkAcls": {"bypass": "azureservices,Logging"}}));
    body["kind"] = "storagev2".into();
    body["sku"] = json!({"name": "standard_lrs"});
    let made = azure.send("PUT", path, body);
    assert_eq!(made["sku"], json!({"name": "Standard_LRS", "tier": "Standard"}));
    assert_eq!(made["properties"]["networkAcls"]["bypass"], "Logging, AzureServices");
    azure.send("PATCH", path, json!({"sku": {"name": "Standard_GRS"}}));
    for patch in [
        json!({"sku": {"name": "Standard_ZRS"}}),
        json!({"kind": "BlobStorage"}),
        json!({"properties": {"isHnsEnabled": true}}),
    ] {
        assert_eq!(azure.refusal("PATCH", path, patch), "409 PropertyChangeNotAllowed");
    }
    let (path, mut body) = ("Network/publicIPAddresses/ip", located(json!({})));
    body["zones"] = json!(["3", "1"]);
    assert_eq!(azure.send("PUT", path, body.clone())["zones"], json!(["1", "3"]));
    body["zones"] = json!(["1"]);
    assert_eq!(azure.refusal("PUT", path, body), "409 PropertyChangeNotAllowed");
}

#[test]
fn a_vault_respells_permissions_and_drops_a_default_firewall() {
    let (azure, path) = (Azure::start(), "KeyVault/vaults/keys");
    let vault = located(json!({
        "tenantId": "t", "sku": {"name": "Standard"}, "networkAcls": {"defaultAction": "allow"},
        "accessPolicies": [{"objectId": "o", "permissions": {"secrets": ["set", "get"]}}],
    }));
    azure.send("PUT", path, vault);
    let held = azure.get(path);
    assert_eq!(held["accessPolicies"][0]["permissions"]["secrets"], json!(["Get", "Set"]));
    assert_eq!(held.get("networkAcls"), None);
    azure.send(
        "PATCH",
        path,
        located(json!({"networkAcls": {"ipRules": [{"value": "192.0.2.9"}]}})),
    );
    assert_eq!(azure.get(path)["networkAcls"]["ipRules"][0]["value"], "192.0.2.9/32");
    let off = located(json!({"enableSoftDelete": false}));
    assert_eq!(azure.refusal("PATCH", path, off), "409 PropertyChangeNotAllowed");
}

#[test]
fn secrets_are_kept_but_not_shown() {
    let (azure, path) = (Azure::start(), "Sql/servers/db");
    let login = json!({"administratorLogin": "admin", "administratorLoginPassword": "hush"});
    azure.send("PUT", path, located(login));
    assert!(!azure.send("PUT", path, located(azure.get(path))).to_string().contains("hush"));
    assert_eq!(azure.stored(path)["administratorLoginPassword"], "hush");

    let (path, secrets) = ("App/containerApps/app", json!([{"name": "key", "value": "hush"}]));
    let app = azure.send("PUT", path, located(json!({"configuration": {"secrets": secrets}})));
    assert_eq!(app["properties"]["configuration"]["secrets"], json!([{"name": "key"}]));
    assert_eq!(azure.refusal("PUT", path, app), "400 ContainerAppSecretInvalid");
    assert_eq!(azure.send("POST", &format!("{path}/listSecrets"), Value::Null)["value"], secrets);

    let cache = located(json!({"redisConfiguration": {"backup": "Name=a;AccountKey=hush"}}));
    let shown = azure.send("PUT", "Cache/redis/cache", cache)["properties"].take();
    assert_eq!(shown["redisConfiguration"]["backup"], "Name=a;AccountKey=[key hidden]");
}

#[test]
fn a_site_shows_its_configuration_elsewhere() {
    let (azure, path) = (Azure::start(), "Web/sites/shop");
    let config = json!({
        "minTlsVersion": "1.3", "appSettings": [{"name": "MODE", "value": "live"}],
        "ipSecurityRestrictions": [{"ipAddress": "192.0.2.0/24", "priority": 1, "name": "office"}],
    });
    let site = azure.send("PUT", path, located(json!({"siteConfig": config})));
    assert_eq!(site["location"], "West Europe");
    assert_eq!(site["properties"]["siteConfig"].get("minTlsVersion"), Some(&Value::Null));
    azure.send("PUT", path, site);
    let web = azure.get(&format!("{path}/config/web"));
    assert_eq!((&web["minTlsVersion"], &web["appSettings"]), (&json!("1.3"), &Value::Null));
    assert_eq!(names(&web["ipSecurityRestrictions"]), ["office", "Deny all"]);

    let settings = format!("{path}/config/appsettings");
    let list = || azure.send("POST", &format!("{settings}/list"), Value::Null)["properties"].take();
    assert_eq!(azure.refusal("GET", &settings, Value::Null), "405 MethodNotAllowed");
    assert_eq!(list(), json!({"MODE": "live"}));
    azure.send("PUT", &settings, json!({"properties": {"OTHER": "1"}}));
    assert_eq!(list(), json!({"OTHER": "1"}));
}

#[test]
fn a_queue_respells_durations() {
    let (azure, path) = (Azure::start(), "ServiceBus/namespaces/bus/queues/jobs");
    azure.send("PUT", "ServiceBus/namespaces/bus", located(json!({})));
    let queue = |duration| json!({"properties": {"defaultMessageTimeToLive": duration}});
    let largest = "P10675199DT2H48M5.4775807S";
    for (sent, kept) in
        [("P0DT0H1M0S", "PT1M"), ("PT24H", "P1D"), ("PT70.50S", "PT1M10.5S"), (largest, largest)]
    {
        azure.send("PUT", path, queue(sent));
        assert_eq!(azure.get(path)["defaultMessageTimeToLive"], kept);
    }
    for bad in ["60", "P", "PT1X", "P10675200D"] {
        assert_eq!(azure.refusal("PUT", path, queue(bad)), "400 InvalidRequestContent");
    }
}

#[test]
fn a_storage_account_keeps_a_setting_that_a_put_omits() {
    let (azure, id) = (Azure::start(), id("Storage/storageAccounts/orders"));
    for properties in [json!({"allowBlobPublicAccess": true}), json!({})] {
        let mut body = located(properties);
        body["kind"] = "StorageV2".into();
        body["sku"] = json!({"name": "Standard_LRS"});
        let (_, reply) = azure.at("PUT", &id, body);
        assert_eq!(reply["properties"]["allowBlobPublicAccess"], true);
        assert_eq!(reply["systemData"]["lastModifiedByType"], "User");
    }
}

#[test]
fn an_absent_management_group_is_forbidden() {
    let (azure, group) = (Azure::start(), "/providers/Microsoft.Management/managementGroups/shop");
    assert_eq!(azure.at("GET", group, Value::Null).0, 403);
    assert_eq!(azure.at("PUT", group, json!({})).0, 201);
    assert_eq!(azure.at("GET", group, Value::Null).1["id"], group);
}

#[test]
fn an_identity_gets_a_role_only_once() {
    let azure = Azure::start();
    let (_, identity) =
        azure.at("PUT", &id("ManagedIdentity/userAssignedIdentities/a"), located(json!({})));
    let grant =
        json!({"principalId": identity["properties"]["principalId"], "roleDefinitionId": "r"});
    for (name, status) in [("one", 201), ("one", 200), ("two", 409)] {
        let assignment = id(&format!("Authorization/roleAssignments/{name}"));
        assert_eq!(azure.at("PUT", &assignment, json!({"properties": grant})).0, status);
    }
}

#[test]
fn a_secure_value_is_kept_and_never_shown() {
    let azure = Azure::start();
    let variables = json!({"environmentVariables": [{"name": "KEY", "secureValue": "hush"}]});
    let body = located(json!({"containers": [{"name": "a", "properties": variables}]}));
    let (_, reply) = azure.at("PUT", &id("ContainerInstance/containerGroups/a"), body);
    assert!(!reply.to_string().contains("hush") && azure.0.store().to_string().contains("hush"));
}
