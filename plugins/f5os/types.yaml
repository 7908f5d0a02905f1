# How the tree divides into resources. `trueup_sdk::catalogue` describes the keys.
#
# A singleton holds settings; of any other type, each entry is a resource. An ordered list is a
# singleton, so that it keeps its order. A field is named by the last steps of its path.

# A new mode replaces the ports.
f5-portgroup:portgroups/portgroup: {tier: -2}
openconfig-vlan:vlans/vlan: {tier: -1, listed: prunable}
f5-mgmt-vlan:mgmt-vlans/mgmt-vlan: {listed: prunable}
openconfig-interfaces:interfaces/interface:
  listed: prunable
  # A VELOS controller makes a LAG for each blade.
  stock: [cplagg_*]
  fields:
    native-vlan: {refers_to: [vlans/vlan]}
    trunk-vlans: {refers_to: [vlans/vlan]}
    aggregate-id: {refers_to: [interfaces/interface]}
openconfig-lacp:lacp/config: {naming: singleton, tier: 1}
openconfig-lacp:lacp/interfaces/interface: {tier: 1, listed: prunable, fields: {interface/name: {refers_to: [interfaces/interface]}}}
openconfig-lldp:lldp/config: {naming: singleton}
openconfig-lldp:lldp/interfaces/interface: {listed: prunable, fields: {interface/name: {refers_to: [interfaces/interface]}}}
openconfig-spanning-tree:stp:
  naming: singleton
  fields: {interface/name: {refers_to: [interfaces/interface]}, config/vlan: {refers_to: [vlans/vlan]}}
f5-qos:qos: {naming: singleton, fields: {interface/name: {refers_to: [interfaces/interface]}}}
f5-l2fdb:fdb:
  naming: singleton
  listed: never
  fields: {config/vlan: {refers_to: [vlans/vlan]}, config/interface: {refers_to: [interfaces/interface]}}
f5-system-partition:partitions/partition: {tier: -1, listed: prunable, stock: [none]}
f5-system-slot:slots/slot: {fields: {partition: {refers_to: [partitions/partition]}}}
# No read tells where an image came from.
f5-tenant-images:images/image: {stock: ["*"]}
f5-tenants:tenants/tenant:
  tier: 2
  listed: prunable
  fields: {config/vlans: {refers_to: [vlans/vlan]}, config/image: {refers_to: [images/image]}}
SNMPv2-MIB:SNMPv2-MIB/system: {naming: singleton, fields: {sysName: {per_unit: true}, sysLocation: {per_unit: true}}}

openconfig-system:system/config: {naming: singleton, fields: {hostname: {per_unit: true}}}
openconfig-system:system/clock: {naming: singleton}
openconfig-system:system/dns/config: {naming: singleton}
openconfig-system:system/dns/servers: {naming: singleton}
openconfig-system:system/dns/host-entries/host-entry: {listed: prunable}
openconfig-system:system/ntp/config: {naming: singleton}
openconfig-system:system/ntp/ntp-keys/ntp-key: {tier: -1, listed: prunable}
openconfig-system:system/ntp/servers/server: {listed: prunable, fields: {key-id: {refers_to: [system/ntp/ntp-keys/ntp-key]}}}
openconfig-system:system/logging/f5-openconfig-system-logging:config: {naming: singleton}
openconfig-system:system/logging/remote-servers/remote-server: {listed: prunable}
openconfig-system:system/logging/f5-openconfig-system-logging:host-logs: {naming: singleton}
openconfig-system:system/logging/f5-openconfig-system-logging:sw-components/sw-component: {}
openconfig-system:system/aaa/authentication/f5-openconfig-aaa-ldap:ldap: {naming: singleton}
openconfig-system:system/aaa/authentication/f5-system-aaa:roles/role: {}
openconfig-system:system/aaa/authentication/f5-system-aaa:users/user:
  listed: prunable
  stock: [admin, root]
  fields: {role: {refers_to: [system/aaa/authentication/roles/role]}}
openconfig-system:system/aaa/server-groups/server-group: {tier: -1, listed: prunable}
openconfig-system:system/aaa/f5-openconfig-aaa-password-policy:password-policy: {naming: singleton}
openconfig-system:system/aaa/f5-openconfig-aaa-login-policy:login-policy: {naming: singleton}
openconfig-system:system/aaa/f5-aaa-confd-restconf-token:restconf-token: {naming: singleton}
openconfig-system:system/f5-system-snmp:snmp/config: {naming: singleton}
openconfig-system:system/f5-system-snmp:snmp/engine-id: {naming: singleton}
openconfig-system:system/f5-system-snmp:snmp/communities/community: {}
openconfig-system:system/f5-system-snmp:snmp/users/user: {listed: prunable}
openconfig-system:system/f5-system-snmp:snmp/targets/target:
  tier: 1
  listed: prunable
  fields: {community: {refers_to: [system/snmp/communities/community]}, user: {refers_to: [system/snmp/users/user]}}
openconfig-system:system/f5-system-settings:settings: {naming: singleton}
openconfig-system:system/f5-security-appliance-mode:appliance-mode: {naming: singleton}
openconfig-system:system/f5-system-diagnostics-qkview:diagnostics/f5-system-diagnostics-proxy:proxy: {naming: singleton}
openconfig-system:system/f5-system-aom:aom: {naming: singleton, per_unit: true}

# These may restart the listener, or lock this run out.
openconfig-system:system/aaa/authentication/config: {naming: singleton, tier: 3}
openconfig-system:system/aaa/f5-openconfig-aaa-tls:tls/config: {naming: singleton, tier: 3}
openconfig-system:system/aaa/f5-openconfig-aaa-tls:tls/ca-bundles/ca-bundle: {tier: 3, listed: prunable}
openconfig-system:system/f5-security-ciphers:security: {naming: singleton, tier: 3}
openconfig-system:system/f5-allowed-ips:allowed-ips/allowed-ip: {tier: 4, listed: prunable}
openconfig-system:system/f5-mgmt-ip:mgmt-ip: {naming: singleton, tier: 5, per_unit: true}
