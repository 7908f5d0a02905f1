//! The three workloads: one resource with a large list, which the device returns in another
//! order, in its own spelling, and with one element in a hundred changed.

use fastrand::Rng;

use crate::Workload;

/// A BIG-IP data group, F5OS VLANs and an Azure network security group.
pub const WORKLOADS: [Workload; 3] = [DATA_GROUP, VLANS, SECURITY_GROUP];

pub(crate) const DATA_GROUP: Workload = Workload::new(
    "bigip-datagroup",
    "bigip",
    [
        r#"{"uri":"/mgmt/tm/ltm/data-group/internal/~Common~big","config":{"type":"string","records":[@]}}"#,
        r#"{"kind":"tm:ltm:data-group:internal:internalstate","name":"big","partition":"Common","generation":9,"type":"string","records":[@]}"#,
    ],
    record,
);

pub(crate) const VLANS: Workload = Workload::new(
    "f5os-vlans",
    "f5os",
    [
        r#"{"uri":"/data/openconfig-vlan:vlans","config":{"openconfig-vlan:vlans":{"vlan":[@]}}}"#,
        r#"{"openconfig-vlan:vlans":{"vlan":[@]}}"#,
    ],
    vlan,
);

const SECURITY_GROUP: Workload = Workload::new(
    "azure-nsg",
    "azure",
    [
        r#"{"uri":"/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/Large-RG/providers/Microsoft.Network/networkSecurityGroups/large-nsg?api-version=2023-09-01","config":{"location":"West Europe","properties":{"securityRules":[@]}}}"#,
        r#"{"name":"large-nsg","location":"westeurope","properties":{"provisioningState":"Succeeded","securityRules":[@]}}"#,
    ],
    security_rule,
);

pub(crate) fn record(index: usize, has_drifted: bool, rng: &mut Rng) -> [String; 2] {
    let pool = rng.usize(..50);
    [pool, pool + usize::from(has_drifted)]
        .map(|pool| format!(r#"{{"name":"host-{index:06}.example.com","data":"pool_{pool}"}}"#))
}

/// A template writes the id as text; the device has a number, and a copy under `state`.
fn vlan(index: usize, has_drifted: bool, rng: &mut Rng) -> [String; 2] {
    let id = index + 1;
    let name = format!("{}-{id}", pick(rng, ["app", "db", "dmz", "web"]));
    let live =
        format!(r#""vlan-id":{id},"name":"{name}{}""#, if has_drifted { "-old" } else { "" });
    [
        format!(r#"{{"vlan-id":"{id}","config":{{"vlan-id":"{id}","name":"{name}"}}}}"#),
        format!(r#"{{"vlan-id":{id},"config":{{{live}}},"state":{{{live},"status":"ACTIVE"}}}}"#),
    ]
}

/// Every tenth rule names a group by an id that comes back in another case.
fn security_rule(index: usize, has_drifted: bool, rng: &mut Rng) -> [String; 2] {
    const GROUPS: &str = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups";
    const TYPE: &str = "Microsoft.Network/networkSecurityGroups";
    let allows = rng.bool();
    let common = format!(
        r#""priority":{},"direction":"{}","protocol":"{}","sourceAddressPrefix":"10.{}.{}.0/24","sourcePortRange":"*","destinationPortRange":"{}""#,
        100 + index,
        pick(rng, ["Inbound", "Outbound"]),
        pick(rng, ["Tcp", "Udp"]),
        rng.u8(..),
        rng.u8(..),
        rng.u16(1..),
    );
    let settings = |allows: bool, group: &str| {
        let destination = match index % 10 {
            0 => format!(
                r#""destinationApplicationSecurityGroups":[{{"id":"{GROUPS}/{group}/providers/Microsoft.Network/applicationSecurityGroups/App-{index}"}}]"#
            ),
            _ => r#""destinationAddressPrefix":"*""#.to_owned(),
        };
        format!(r#"{common},"access":"{}",{destination}"#, if allows { "Allow" } else { "Deny" })
    };
    let (wanted, live) =
        (settings(allows, "Large-RG"), settings(allows != has_drifted, "LARGE-RG"));
    let name = format!("rule-{index:06}");
    let id = format!("{GROUPS}/Large-RG/providers/{TYPE}/large-nsg/securityRules/{name}");
    let unused = r#""sourcePortRanges":[],"destinationPortRanges":[],"sourceAddressPrefixes":[],"destinationAddressPrefixes":[]"#;
    [
        format!(r#"{{"name":"{name}","properties":{{{wanted}}}}}"#),
        format!(
            r#"{{"name":"{name}","id":"{id}","etag":"W/\"5b0e7a1c-93d4-4f68-a2c7-0d81e6f3b945\"","type":"{TYPE}/securityRules","properties":{{"provisioningState":"Succeeded",{live},{unused}}}}}"#
        ),
    ]
}

fn pick<const N: usize>(rng: &mut Rng, words: [&'static str; N]) -> &'static str {
    words[rng.usize(..N)]
}
