# Model-labelled.
- id: vlan-members
  why: A VLAN's members are only reported.
  resource: &vlan-members
    uri: /data/openconfig-vlan:vlans/vlan=5
    config: {vlan: [{vlan-id: 5, config: {vlan-id: 5}}]}
  have: {openconfig-vlan:vlan: [{vlan-id: 5, config: {vlan-id: 5}, members: {member: [{state: {interface: a}}]}}]}
  expect: {action: none}
- id: vlan-members-differs
  why: A PUT removes the name.
  resource: *vlan-members
  have: {openconfig-vlan:vlan: [{vlan-id: 5, config: {vlan-id: 5, name: a}, members: {member: [{state: {interface: a}}]}}]}
  expect: {action: update, changes: ['/vlan[5]/config/name']}

- id: lacp-members
  why: LACP members are only reported, and the rest is at its default.
  resource: &lacp-members
    uri: /data/openconfig-lacp:lacp/interfaces/interface=a
    config: {interface: [{name: a, config: {name: a}}]}
  have: {interface: [{name: a, config: {name: a, interval: SLOW, lacp-mode: ACTIVE}, members: {member: [{interface: "1.0"}]}}]}
  expect: {action: none}
- id: lacp-members-differs
  why: FAST is not the default.
  resource: *lacp-members
  have: {interface: [{name: a, config: {name: a, interval: FAST, lacp-mode: ACTIVE}, members: {member: [{interface: "1.0"}]}}]}
  expect: {action: update, changes: ['/interface[a]/config/interval']}

- id: want-has-state
  why: A pasted reply keeps stale state.
  resource: &want-has-state
    uri: /data/openconfig-system:system/clock
    config: {clock: {config: {timezone-name: UTC}, state: {now: 1}}}
  have: {clock: {config: {timezone-name: UTC}, state: {now: 2}}}
  expect: {action: none}
- id: want-has-state-differs
  why: The configuration still counts.
  resource: *want-has-state
  have: {clock: {config: {timezone-name: CET}, state: {now: 2}}}
  expect: {action: update, changes: [/clock/config/timezone-name]}

- id: state-beside-config
  why: A scalar named state is a setting.
  resource: &state-beside-config
    uri: /data/example:a
    config: {a: {config: {b: 1}, state: "on"}}
  have: {a: {config: {b: 1}, state: "on"}}
  expect: {action: none}
- id: state-beside-config-differs
  why: Its change is seen.
  resource: *state-beside-config
  have: {a: {config: {b: 1}, state: "off"}}
  expect: {action: update, changes: [/a/state]}

- id: mib-system
  why: Uptime cannot be set.
  resource: &mib-system
    uri: /data/SNMPv2-MIB:SNMPv2-MIB/system
    config: {system: {sysName: a}}
  have: {SNMPv2-MIB:system: {sysName: a, sysUpTime: 5}}
  expect: {action: none}
- id: mib-system-differs
  why: A contact can.
  resource: *mib-system
  have: {SNMPv2-MIB:system: {sysName: a, sysUpTime: 5, sysContact: b}}
  expect: {action: update, changes: [/system/sysContact]}

- id: siblings-share-a-name
  why: Two modules' leaves are told apart.
  resource: &siblings-share-a-name
    uri: /data/example:a
    config: {a: {x: 1, other:x: 2}}
  have: {a: {other:x: 2, x: 1}}
  expect: {action: none}
- id: siblings-share-a-name-differs
  why: They are swapped.
  resource: *siblings-share-a-name
  have: {a: {other:x: 1, x: 2}}
  expect: {action: update, changes: [/a/x, '/a/other:x']}

- id: identity
  why: An identity needs no module.
  resource: &identity
    uri: /data/openconfig-interfaces:interfaces/interface=a/config
    config: {config: {name: a, type: ieee8023adLag}}
  have: {config: {name: a, type: "iana-if-type:ieee8023adLag", tpid: "openconfig-vlan-types:TPID_0X8100"}}
  expect: {action: none}
- id: identity-differs
  why: It is another identity.
  resource: *identity
  have: {config: {name: a, type: "iana-if-type:ethernetCsmacd", tpid: "openconfig-vlan-types:TPID_0X8100"}}
  expect: {action: update, changes: [/config/type]}

- id: identity-in-key
  why: Nor does one in a key.
  resource: &identity-in-key
    uri: /data/openconfig-system:system/logging/remote-servers/remote-server=h/selectors
    config: {selectors: {selector: [{severity: ERROR, facility: LOCAL0}]}}
  have: {selectors: {selector: [{facility: "f5-system-logging-types:LOCAL0", severity: ERROR}]}}
  expect: {action: none}
- id: identity-in-key-differs
  why: It is another selector.
  resource: *identity-in-key
  have: {selectors: {selector: [{facility: "f5-system-logging-types:AUTHPRIV", severity: ERROR}]}}
  expect: {action: update, changes: ['/selectors/selector[LOCAL0,ERROR]', '/selectors/selector[f5-system-logging-types:AUTHPRIV,ERROR]']}

- id: identity-other-module
  why: On a known leaf, the module does not count.
  resource: &identity-other-module
    uri: /data/openconfig-interfaces:interfaces/interface=a
    config: {interface: [{name: a, config: {type: "ianaift:ethernetCsmacd"}, ethernet: {config: {port-speed: "oc-eth:SPEED_10GB"}}}]}
  have: {interface: [{name: a, config: {type: "iana-if-type:ethernetCsmacd"}, ethernet: {config: {port-speed: "openconfig-if-ethernet:SPEED_10GB"}}}]}
  expect: {action: none}
- id: identity-other-module-differs
  why: The name does.
  resource: *identity-other-module
  have: {interface: [{name: a, config: {type: "iana-if-type:ethernetCsmacd"}, ethernet: {config: {port-speed: "oc-eth:SPEED_100GB"}}}]}
  expect: {action: update, changes: ['/interface[a]/ethernet/config/port-speed']}

- id: identity-module
  why: Where a type is not known to be an identity, a module that is given must match.
  resource: &identity-module
    uri: /data/example:a/config/type
    config: {type: "iana-if-type:other"}
  have: {type: "other"}
  expect: {action: none}
- id: identity-module-differs
  why: Two modules may define one name.
  resource: *identity-module
  have: {type: "example:other"}
  expect: {action: update, changes: [/type]}

- id: bare-port-name
  why: An unquoted name is still text.
  resource: &bare-port-name
    uri: /data/openconfig-lldp:lldp/interfaces
    method: PATCH
    config: {interfaces: {interface: [{name: 1.1}]}}
  have: {interfaces: {interface: [{name: "1.1"}]}}
  expect: {action: none}
- id: bare-port-name-differs
  why: 1.10 is another port.
  resource: *bare-port-name
  have: {interfaces: {interface: [{name: "1.10"}]}}
  expect: {action: update, changes: ['/interfaces/interface[1.1]']}

- id: empty-leaf
  why: An empty leaf is set by being there.
  resource: &empty-leaf
    uri: /data/openconfig-system:system/logging/host-logs/config/remote-forwarding
    config: {remote-forwarding: {include-standby: [null]}}
  have: {remote-forwarding: {enabled: false, include-standby: [null]}}
  expect: {action: none}
- id: empty-leaf-differs
  why: Missing means unset.
  resource: *empty-leaf
  have: {remote-forwarding: {enabled: false}}
  expect: {action: update, changes: ['/remote-forwarding/include-standby[0]']}

- id: empty-leaf-removed
  why: A PUT unsets an empty leaf that it leaves out.
  resource:
    uri: /data/openconfig-system:system/logging/host-logs/config/remote-forwarding
    config: {remote-forwarding: {enabled: true}}
  have: {remote-forwarding: {enabled: true, include-standby: [null]}}
  expect: {action: update, changes: ['/remote-forwarding/include-standby[0]']}

- id: put-empty-list
  why: An empty list is a missing one.
  resource: &put-empty-list
    uri: /data/openconfig-interfaces:interfaces/interface=a/aggregation/switched-vlan/config
    config: {config: {native-vlan: 5, trunk-vlans: []}}
  have: {config: {native-vlan: 5}}
  expect: {action: none}
- id: put-empty-list-differs
  why: A PUT empties the list.
  resource: *put-empty-list
  have: {config: {native-vlan: 5, trunk-vlans: [6]}}
  expect: {action: update, changes: ['/config/trunk-vlans[0]']}

- id: patch-empty-list
  why: A merge of nothing removes nothing.
  resource:
    uri: /data/openconfig-interfaces:interfaces/interface=a/aggregation/switched-vlan/config
    method: PATCH
    config: {config: {trunk-vlans: []}}
  have: {config: {trunk-vlans: [6]}}
  expect: {action: none}

- id: empty-container
  why: A reply of 204 matches an empty list.
  resource:
    uri: /data/openconfig-vlan:vlans
    config: {vlans: {vlan: []}}
  have: null
  expect: {action: none}

- id: scalar-for-list
  why: One value is a list of one.
  resource: &scalar-for-list
    uri: /data/openconfig-interfaces:interfaces/interface=a/aggregation/switched-vlan/config
    config: {config: {trunk-vlans: 12}}
  have: {config: {trunk-vlans: [12]}}
  expect: {action: none}
- id: scalar-for-list-differs
  why: 12 is not 1 and 2.
  resource: *scalar-for-list
  have: {config: {trunk-vlans: [1, 2]}}
  expect: {action: update, changes: ['/config/trunk-vlans[0]', '/config/trunk-vlans[0]', '/config/trunk-vlans[1]']}

- id: boolean-word
  why: Only true and false are booleans.
  resource: &boolean-word
    uri: /data/example:a
    config: {a: {b: true}}
  have: {a: {b: "TRUE"}}
  expect: {action: none}
- id: boolean-word-differs
  why: An enum value is no boolean.
  resource: *boolean-word
  have: {a: {b: "enabled"}}
  expect: {action: update, changes: [/a/b]}

- id: range-on-device
  why: The device may hold the range.
  resource: &range-on-device
    uri: /data/openconfig-interfaces:interfaces/interface=a/aggregation/switched-vlan/config
    method: PATCH
    config: {config: {trunk-vlans: [11, 12]}}
  have: {config: {trunk-vlans: ["10..12"]}}
  expect: {action: none}
- id: range-on-device-differs
  why: VLAN 11 is missing.
  resource: *range-on-device
  have: {config: {trunk-vlans: ["12..14"]}}
  expect: {action: update, changes: [/config/trunk-vlans]}

- id: range-narrower
  why: A PUT removes what the range leaves out, and sends single ids.
  resource:
    uri: /data/openconfig-interfaces:interfaces/interface=a/aggregation/switched-vlan/config
    config: {config: {trunk-vlans: ["10..11"]}}
  have: {config: {trunk-vlans: [10, 11, 12]}}
  expect:
    action: update
    changes: [/config/trunk-vlans]
    requests:
      - {method: PUT, uri: "/data/openconfig-interfaces:interfaces/interface=a/aggregation/switched-vlan/config", body: {config: {trunk-vlans: [10, 11]}}}

- id: ipv6-key
  why: An address in a key is compared as an address.
  resource: &ipv6-key
    uri: /data/openconfig-system:system/dns/servers
    config: {servers: {server: [{address: "2001:DB8:0::1"}]}}
  have: {servers: {server: [{address: "2001:db8::1"}]}}
  expect: {action: none}
- id: ipv6-key-differs
  why: It is another server.
  resource: *ipv6-key
  have: {servers: {server: [{address: "2001:db8::1:0"}]}}
  expect: {action: update, changes: ['/servers/server[2001:DB8:0::1]', '/servers/server[2001:db8::1:0]']}

- id: domain-key
  why: So is a domain name.
  resource: &domain-key
    uri: /data/openconfig-system:system/ntp/servers
    config: {servers: {server: [{address: NTP.example.net}]}}
  have: {servers: {server: [{address: ntp.example.net}]}}
  expect: {action: none}
- id: domain-key-differs
  why: It is another server.
  resource: *domain-key
  have: {servers: {server: [{address: ntp.example.org}]}}
  expect: {action: update, changes: ['/servers/server[NTP.example.net]', '/servers/server[ntp.example.org]']}

- id: unknown-list
  why: The scalars beside config are the key.
  resource: &unknown-list
    uri: /data/example:a
    method: PATCH
    config: {a: {b: [{x: 1, y: 2, config: {z: 2}}]}}
  have: {a: {b: [{x: 1, y: 1, config: {z: 1}}, {x: 1, y: 2, config: {z: 2}}]}}
  expect: {action: none}
- id: unknown-list-differs
  why: The value belongs to the other entry.
  resource: *unknown-list
  have: {a: {b: [{x: 1, y: 1, config: {z: 2}}, {x: 1, y: 2, config: {z: 1}}]}}
  expect: {action: update, changes: ['/a/b[1,2]/config/z']}

- id: slots
  why: A list with no config wrapper is keyed too.
  resource:
    uri: /data/f5-system-slot:slots
    method: PATCH
    config: {slots: {slot: [{slot-num: 2, partition: b}]}}
  have: {slots: {slot: [{slot-num: 1, partition: b}, {slot-num: 2, partition: a}]}}
  expect:
    action: update
    changes:
      - "/slots/slot[2]/partition"

- id: ciphers
  why: Cipher lists are sets.
  resource: &ciphers
    uri: /data/openconfig-system:system/security/services/service=sshd/config
    config: {config: {ciphers: [b, a]}}
  have: {config: {ciphers: [a, b]}}
  expect: {action: none}
- id: ciphers-differs
  why: A PUT drops a cipher.
  resource: *ciphers
  have: {config: {ciphers: [a, b, c]}}
  expect: {action: update, changes: ['/config/ciphers[2]']}

- id: accounting-order
  why: Methods are tried in order.
  resource: &accounting-order
    uri: /data/openconfig-system:system/aaa/accounting/config
    config: {config: {accounting-method: [TACACS_ALL, LOCAL]}}
  have: {config: {accounting-method: ["openconfig-aaa-types:TACACS_ALL", "openconfig-aaa-types:LOCAL"]}}
  expect: {action: none}
- id: accounting-order-differs
  why: They are swapped.
  resource: *accounting-order
  have: {config: {accounting-method: ["openconfig-aaa-types:LOCAL", "openconfig-aaa-types:TACACS_ALL"]}}
  expect: {action: update, changes: [/config/accounting-method]}

- id: patch-cannot-reorder
  why: A merge cannot be relied on to reorder.
  resource:
    uri: /data/openconfig-system:system/dns/config
    method: PATCH
    config: {config: {search: [b, a]}}
  have: {config: {search: [a, b]}}
  expect:
    action: none
    warns: true

- id: query-number
  why: A numeric literal matches too.
  resource: &query-number
    uri: /data/openconfig-vlan:vlans
    config_query: '{vlans: {vlan: vlans.vlan[?"vlan-id" == `5`]}}'
    config: {vlans: {vlan: [{vlan-id: 5}]}}
  have: {vlans: {vlan: [{vlan-id: 4}, {vlan-id: 5}]}}
  expect: {action: none}
- id: query-number-differs
  why: The VLAN is missing.
  resource: *query-number
  have: {vlans: {vlan: [{vlan-id: 4}, {vlan-id: 6}]}}
  expect: {action: update, changes: ['/vlans/vlan[5]']}

- id: query-yields-null
  why: A query that finds nothing is a change, not a crash.
  resource:
    uri: /data/openconfig-system:system/clock
    config_query: nothing
    keys_ignore: [other]
    config: {clock: {config: {timezone-name: UTC}}}
  have: {clock: {config: {timezone-name: UTC}}}
  expect: {action: update, changes: [/clock/config/timezone-name]}

- id: config-of-entry
  why: A port that is on needs no write.
  resource: &config-of-entry
    uri: /data/openconfig-interfaces:interfaces/interface=a/config
    method: PATCH
    config: {config: {enabled: true}}
  have: {config: {name: a, enabled: true}}
  expect: {action: none}
- id: config-of-entry-missing
  why: A port that is not there is not on by default.
  resource: *config-of-entry
  have: null
  expect: {action: create}
