//! Inputs that a careless comparison would take quadratic time over.

use fastrand::Rng;

use crate::vendors::{DATA_GROUP, VLANS, record};
use crate::{DRIFT_ONE_IN, Task, Workload};

/// `docs/performance.md` says what each one is.
pub const SHAPES: [Workload; 22] = [
    Workload::new("wide-object", "azure", TAGS, tag),
    Workload {
        changes_in_a_hundred: 2,
        ..Workload::new("keyless-set", "azure", MAIL_RECORDS, mail_record)
    },
    Workload {
        is_shuffled: false,
        ..Workload::new("keyless-ordered", "azure", STEPS, mail_record)
    },
    Workload { name: "duplicate-keys", element: namesake, ..DATA_GROUP },
    Workload {
        name: "all-changed",
        element: |index, _, rng| record(index, true, rng),
        changes_in_a_hundred: DRIFT_ONE_IN,
        ..DATA_GROUP
    },
    Workload::new("normalised-keys", "bigip", ADDRESS_RECORDS, address_record),
    Workload::new("joined-keys", "bigip", POOL, pool_member),
    Workload::new("keys-ignore", "f5os", IGNORING, described_vlan),
    Workload { name: "config-query", frames: [QUERIED, VLANS.frames[1]], ..VLANS },
    Workload { task: Task::Requests, ..Workload::new("merged-body", "azure", ROUTES, route) },
    Workload::new("remove-members", "azure", [REMOVING_TAGS, TAGS[1]], removed_tag),
    Workload::new("remove-anywhere", "azure", [REMOVING_TAGS, TAGS[1]], tag_removed_anywhere),
    Workload::new("remove-below", "azure", [REMOVING_TAGS, TAGS[1]], tag_removed_below),
    Workload::new(
        "remove-elements",
        "bigip",
        [REMOVING_RECORDS, DATA_GROUP.frames[1]],
        removed_record,
    ),
    Workload { task: Task::Plan, ..Workload::new("small-resources", "instant", POOLS, small_pool) },
    Workload { task: Task::Validate, ..Workload::new("yaml-manifest", "bigip", YAML, yaml_record) },
    Workload { task: Task::Plan, ..Workload::new("for-each", "instant", LOOP, looped_pool) },
    Workload {
        task: Task::Plan,
        ..Workload::new("written-out", "instant", UNROLLED, unrolled_pool)
    },
    Workload { task: Task::Plan, ..Workload::new("manage-all", "instant", POOLS, whole_pool) },
    Workload { task: Task::Prune, ..Workload::new("prune-names", "instant", CLAIMED, small_pool) },
    Workload { task: Task::Compare, ..Workload::new("compare-files", "bigip", ["@\n"; 2], stanza) },
    Workload {
        name: "secret-shapes",
        element: record_with_password,
        changes_in_a_hundred: DRIFT_ONE_IN,
        ..DATA_GROUP
    },
];

const TAGS: [&str; 2] = [
    r#"{"uri":"/subscriptions/0/resourceGroups/large?api-version=2021-04-01","config":{"tags":{@}}}"#,
    r#"{"name":"large","location":"westeurope","tags":{@}}"#,
];

fn tag(index: usize, has_drifted: bool, _: &mut Rng) -> [String; 2] {
    [false, has_drifted].map(|is_old| format!(r#""tag-{index:06}":"{}""#, u8::from(is_old)))
}

const MAIL_RECORDS: [&str; 2] = [
    r#"{"uri":"/subscriptions/0/resourceGroups/large/providers/Microsoft.Network/dnsZones/example.com/MX/mail?api-version=2018-05-01","config":{"properties":{"MXRecords":[@]}}}"#,
    r#"{"name":"mail","properties":{"MXRecords":[@]}}"#,
];
const STEPS: [&str; 2] = [
    r#"{"uri":"/subscriptions/0/resourceGroups/large/providers/Example.Mail/relays/large?api-version=2024-01-01","config":{"properties":{"steps":[@]}}}"#,
    r#"{"name":"large","properties":{"steps":[@]}}"#,
];

/// No live element is identical to a wanted one.
fn mail_record(index: usize, has_drifted: bool, rng: &mut Rng) -> [String; 2] {
    let (wanted, exchange) = (rng.usize(1..100), format!("mx-{index:06}.example.com"));
    let live = wanted + usize::from(has_drifted);
    [
        format!(r#"{{"preference":"{wanted}","exchange":"{exchange}"}}"#),
        format!(r#"{{"exchange":"{exchange}","preference":{live},"weight":1}}"#),
    ]
}

/// Ten names among all the records.
fn namesake(index: usize, has_drifted: bool, _: &mut Rng) -> [String; 2] {
    ["", if has_drifted { "-old" } else { "" }]
        .map(|suffix| format!(r#"{{"name":"host-{}","data":"{index}{suffix}"}}"#, index % 10))
}

const ADDRESS_RECORDS: [&str; 2] = [
    r#"{"uri":"/mgmt/tm/ltm/data-group/internal/~Common~big","config":{"type":"ip","records":[@]}}"#,
    r#"{"name":"big","partition":"Common","type":"ip","records":[@]}"#,
];

fn address_record(index: usize, has_drifted: bool, _: &mut Rng) -> [String; 2] {
    let (address, live) = (address(index), u8::from(has_drifted));
    [
        format!(r#"{{"name":"{address}","data":"0"}}"#),
        format!(r#"{{"name":"{address}/32","data":"{live}"}}"#),
    ]
}

const POOL: [&str; 2] = [
    r#"{"uri":"/mgmt/tm/ltm/pool/~Common~big","config":{"members":[@]}}"#,
    r#"{"name":"big","partition":"Common","membersReference":{"isSubcollection":true,"items":[@]}}"#,
];

fn pool_member(index: usize, has_drifted: bool, _: &mut Rng) -> [String; 2] {
    let (address, ratio) = (address(index), 1 + u8::from(has_drifted));
    [
        format!(r#"{{"name":"{address}:http","ratio":1}}"#),
        format!(
            r#"{{"name":"{address}:80","partition":"Common","address":"{address}","ratio":{ratio},"state":"up"}}"#
        ),
    ]
}

fn address(index: usize) -> std::net::Ipv4Addr {
    (0x0A00_0000 + index as u32).into()
}

const IGNORING: [&str; 2] = [
    r#"{"uri":"/data/openconfig-vlan:vlans","keys_ignore":["description"],"config":{"openconfig-vlan:vlans":{"vlan":[@]}}}"#,
    VLANS.frames[1],
];

/// Every description differs.
fn described_vlan(index: usize, has_drifted: bool, _: &mut Rng) -> [String; 2] {
    [("new", false), ("old", has_drifted)].map(|(description, is_old)| {
        let name = format!("app-{index}{}", if is_old { "-old" } else { "" });
        format!(
            r#"{{"vlan-id":{index},"config":{{"vlan-id":{index},"name":"{name}","description":"{description}"}}}}"#
        )
    })
}

const QUERIED: &str = r#"{"uri":"/data/openconfig-vlan:vlans","config_query":"{\"openconfig-vlan:vlans\": {vlan: \"openconfig-vlan:vlans\".vlan[?config.name != 'native']}}","config":{"openconfig-vlan:vlans":{"vlan":[@]}}}"#;

const ROUTES: [&str; 2] = [
    r#"{"uri":"/subscriptions/0/resourceGroups/large/providers/Microsoft.Network/routeTables/large?api-version=2023-09-01","config":{"properties":{"routes":[@]}}}"#,
    r#"{"name":"large","location":"westeurope","properties":{"routes":[@]}}"#,
];

/// The body has to keep the prefix, which only the live route has.
fn route(index: usize, has_drifted: bool, _: &mut Rng) -> [String; 2] {
    let (prefix, hop) = (address(index), if has_drifted { "None" } else { "Internet" });
    [
        format!(r#"{{"name":"route-{index}","properties":{{"nextHopType":"Internet"}}}}"#),
        format!(
            r#"{{"name":"route-{index}","properties":{{"provisioningState":"Succeeded","addressPrefix":"{prefix}/32","nextHopType":"{hop}"}}}}"#
        ),
    ]
}

const REMOVING_TAGS: &str =
    r#"{"uri":"/subscriptions/0/resourceGroups/large?api-version=2021-04-01","remove":[@]}"#;

fn removed_tag(index: usize, has_drifted: bool, _: &mut Rng) -> [String; 2] {
    let live = if has_drifted { "old" } else { "kept" };
    [format!(r#""/tags/old-{index}""#), format!(r#""{live}-{index}":"x""#)]
}

/// Every name occurs, and so has a place of its own among the rules.
fn tag_removed_anywhere(index: usize, has_drifted: bool, _: &mut Rng) -> [String; 2] {
    let inside = if has_drifted { "old" } else { "kept" };
    [format!(r#""**/tag-{index}/old""#), format!(r#""tag-{index}":{{"{inside}":"x","n":"y"}}"#)]
}

/// The same with `**` after the start.
fn tag_removed_below(index: usize, has_drifted: bool, rng: &mut Rng) -> [String; 2] {
    let [_, live] = tag_removed_anywhere(index, has_drifted, rng);
    [format!(r#""/tags/**/tag-{index}/old""#), live]
}

const REMOVING_RECORDS: &str =
    r#"{"uri":"/mgmt/tm/ltm/data-group/internal/~Common~big","remove":[@]}"#;

fn removed_record(index: usize, has_drifted: bool, _: &mut Rng) -> [String; 2] {
    let live = if has_drifted { "old" } else { "kept" };
    [format!(r#""/records[old-{index}]""#), format!(r#"{{"name":"{live}-{index}"}}"#)]
}

const POOLS: [&str; 2] =
    [r#"{"targets":{"lb":{"plugin":"instant","url":"https://localhost"}},"resources":[@]}"#, ""];

/// The plugin has one reply for every pool, so the drift is in what is wanted.
fn small_pool(index: usize, has_drifted: bool, _: &mut Rng) -> [String; 2] {
    let ratio = 1 + u8::from(has_drifted);
    let members =
        format!(r#"[{{"name":"192.0.2.1:80","ratio":{ratio}}},{{"name":"192.0.2.2:80"}}]"#);
    let config = format!(r#"{{"monitor":"http","slowRampTime":10,"members":{members}}}"#);
    let ignored = ["[]", r#"["description"]"#][index % 2];
    let uri = format!("/mgmt/tm/ltm/pool/~Common~pool-{index}");
    [format!(r#"{{"uri":"{uri}","keys_ignore":{ignored},"config":{config}}}"#), String::new()]
}

const LOOP: [&str; 2] = [
    "format: 2
targets: {lb: {plugin: instant, url: 'https://localhost'}}
vars:
  pools:
@
resources:
  - for_each: ${{ pools }}
    uri: /mgmt/tm/ltm/pool/~Common~${{ item.name }}
    config:
      monitor: http
      slowRampTime: 10
      members:
        - {name: '192.0.2.1:80', ratio: '${{ item.ratio }}'}
        - {name: '192.0.2.2:80'}
",
    "",
];

fn looped_pool(index: usize, has_drifted: bool, _: &mut Rng) -> [String; 2] {
    [format!("    - {{name: pool-{index}, ratio: {}}}", 1 + u8::from(has_drifted)), String::new()]
}

const UNROLLED: [&str; 2] =
    ["targets: {lb: {plugin: instant, url: 'https://localhost'}}\nresources:\n@\n", ""];

/// What the loop makes of `looped_pool`.
fn unrolled_pool(index: usize, has_drifted: bool, _: &mut Rng) -> [String; 2] {
    let ratio = 1 + u8::from(has_drifted);
    let pool = format!(
        "  - uri: /mgmt/tm/ltm/pool/~Common~pool-{index}
    config:
      monitor: http
      slowRampTime: 10
      members:
        - {{name: '192.0.2.1:80', ratio: {ratio}}}
        - {{name: '192.0.2.2:80'}}"
    );
    [pool, String::new()]
}

/// Where the monitor is left out, only `manage: all` finds a change.
fn whole_pool(index: usize, has_drifted: bool, _: &mut Rng) -> [String; 2] {
    let monitor = if has_drifted { "" } else { r#""monitor":"http","# };
    let config =
        format!(r#"{{{monitor}"members":[{{"name":"192.0.2.1:80"}},{{"name":"192.0.2.2:80"}}]}}"#);
    let uri = format!("/mgmt/tm/ltm/pool/~Common~pool-{index}");
    [format!(r#"{{"uri":"{uri}","manage":"all","config":{config}}}"#), String::new()]
}

const CLAIMED: [&str; 2] = [
    r#"{"targets":{"lb":{"plugin":"instant","url":"https://localhost"}},"scopes":[{"uri":"/mgmt/tm/ltm/pool"}],"resources":[@]}"#,
    "",
];

/// Pools, monitors and virtual servers in turn, as `bigip.conf` has them.
fn stanza(index: usize, has_drifted: bool, _: &mut Rng) -> [String; 2] {
    let address = address(index);
    [false, has_drifted].map(|is_old| {
        let number = 20 + u8::from(is_old);
        match index % 3 {
            0 => format!(
                "ltm monitor http /Common/check-{index} {{\n    defaults-from /Common/http\n    \
                 interval {number}\n    timeout 91\n}}"
            ),
            1 => format!(
                "ltm pool /Common/pool-{index} {{\n    members {{\n        /Common/{address}:80 {{\n            \
                 address {address}\n        }}\n    }}\n    monitor /Common/check-{}\n    \
                 slow-ramp-time {number}\n}}",
                index - 1
            ),
            _ => format!(
                "ltm virtual /Common/site-{index} {{\n    connection-limit {number}\n    \
                 destination /Common/{address}:443\n    ip-protocol tcp\n    mask 255.255.255.255\n    \
                 pool /Common/pool-{}\n    profiles {{\n        /Common/tcp {{ }}\n    }}\n}}",
                index - 1
            ),
        }
    })
}

/// No output may hold this.
pub(crate) const PASSWORD: &str = "Made-up-7";

/// Every record differs, and so is shown. No rule says that its data holds a password.
fn record_with_password(index: usize, _: bool, _: &mut Rng) -> [String; 2] {
    ["new", "old"].map(|host| {
        let data = format!("https://app:{PASSWORD}{index}@{host}.example.com/");
        format!(r#"{{"name":"host-{index:06}","data":"{data}"}}"#)
    })
}

const YAML: [&str; 2] = [
    "targets:
  lb: {plugin: bigip, url: 'https://localhost', username: admin, password: unused}
resources:
  - uri: /mgmt/tm/ltm/data-group/internal/~Common~big
    config:
      type: string
      records:
@
",
    "",
];

fn yaml_record(index: usize, _: bool, rng: &mut Rng) -> [String; 2] {
    let (indent, pool) = ("        ", rng.usize(..50));
    [
        format!("{indent}- name: host-{index:06}.example.com\n{indent}  data: pool_{pool}"),
        String::new(),
    ]
}
