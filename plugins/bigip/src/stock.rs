//! The objects that a device ships with in /Common, and those in which F5's own tools keep their state.

use std::collections::HashSet;
use std::sync::LazyLock;

/// Names by the start of their collection. A final `*` stands for any ending.
const STOCK: [(&str, &str); 16] = [
    ("cm/traffic-group", "traffic-group-1 traffic-group-local-only"),
    (
        "gtm/monitor",
        "bigip bigip_link external ftp gateway_icmp gtp http http_head_f5 https https_head_f5 \
         ldap real_server snmp_gtm tcp tcp_half_open udp",
    ),
    ("ltm/cipher", "f5-* f5-aes f5-default f5-ecc f5-secure"),
    ("ltm/data-group", "aol images private_net sys_APM_* __* f5-* f5_*"),
    (
        "ltm/monitor",
        "dns external ftp gateway_icmp http http_head_f5 http2 http2_head_f5 https https_443 \
         https_head_f5 icmp inband ldap mysql smtp tcp tcp_echo tcp_half_open udp",
    ),
    ("ltm/persistence", "cookie dest_addr hash host msrdp sip_info source_addr ssl universal"),
    ("ltm/policy-strategy", "all-match best-match first-match"),
    (
        "ltm/profile",
        "apm-default-serverssl apm-forwarding-* clientssl clientssl-insecure-compatible \
         clientssl-quic clientssl-secure cloud-service-default-ssl crypto-client-default-serverssl \
         crypto-server-default-clientssl dns do-not-remove-without-replacement f5-* f5aas-* fastL4 \
         f5-tcp-lan f5-tcp-mobile f5-tcp-progressive f5-tcp-wan \
         fasthttp ftp full-acceleration http http-explicit http-proxy-connect http-transparent \
         http2 httpcompression mptcp-mobile-optimized oneconnect optimized-acceleration \
         optimized-caching pcoip-default-serverssl request-log sctp security-fastL4 serverssl \
         serverssl-insecure-compatible serverssl-secure shape-api-ssl splitsession-default-* \
         stream tcp tcp-lan-optimized tcp-legacy tcp-mobile-optimized tcp-wan-optimized udp \
         udp_decrement_ttl udp_gtm_dns udp_preserve_ttl wam-tcp-* wan-optimized-compression \
         webacceleration websecurity websocket wom-default-* wom-tcp-*",
    ),
    ("ltm/rule", "_sys_*"),
    ("net/dns-resolver", "f5-aws-dns"),
    ("net/route-domain", "0"),
    ("net/tunnels", "gre http-tunnel ipip socks-tunnel vxlan"),
    ("security/firewall", "_sys_*"),
    ("sys/file", "ca-bundle.crt default.crt default.key f5-* f5_*"),
    ("sys/folder", "Drafts EPSEC ServiceDiscovery appsvcs atgTeem datasync-* __* f5-* f5_*"),
    ("sys/log-config", "alertd default-ipsec-log-publisher local-db* local-syslog sys-*"),
];

/// Whether an object of this name in /Common may have come with the device.
pub(crate) fn may_include(collection: &str, name: &str) -> bool {
    let families = STOCK.iter().filter(|(family, _)| collection.starts_with(family));
    let mut names = families.flat_map(|(_, names)| names.split(' '));
    names.any(|it| it.strip_suffix('*').map_or(it == name, |start| name.starts_with(start)))
}

/// Whether every device has an object of this name, so that other partitions use it without a path.
pub(crate) fn is_name(name: &str) -> bool {
    static NAMES: LazyLock<HashSet<&str>> =
        LazyLock::new(|| STOCK.iter().flat_map(|(_, names)| names.split(' ')).collect());
    name.starts_with("_sys_") || NAMES.contains(name)
}
