# Model-labelled.
- id: hold-time
  why: These are the defaults.
  resource: &hold-time
    uri: /data/openconfig-interfaces:interfaces/interface=2%2F1.0
    config: {interface: [{name: 2/1.0}]}
  have: {interface: [{name: 2/1.0, hold-time: {config: {up: 0, down: 0}}}]}
  expect: {action: none}
- id: hold-time-differs
  why: 5 is not the default.
  resource: *hold-time
  have: {interface: [{name: 2/1.0, hold-time: {config: {up: 0, down: 5}}}]}
  expect: {action: update, changes: ['/interface[2/1.0]/hold-time/config/down']}

- id: lacp-priority
  why: These are the defaults.
  resource: &lacp-priority
    uri: /data/openconfig-lacp:lacp
    config: {lacp: {interfaces: {}}}
  have: {lacp: {config: {system-priority: 32768}}}
  expect: {action: none}
- id: lacp-priority-differs
  why: 100 is not the default.
  resource: *lacp-priority
  have: {lacp: {config: {system-priority: 100}}}
  expect: {action: update, changes: [/lacp/config/system-priority]}

- id: lag-hash
  why: These are the defaults.
  resource: &lag-hash
    uri: /data/openconfig-interfaces:interfaces/interface=a/aggregation/config
    config: {config: {lag-type: LACP}}
  have: {config: {lag-type: LACP, f5-if-aggregate:distribution-hash: src-dst-ipport}}
  expect: {action: none}
- id: lag-hash-differs
  why: dst-mac is not the default.
  resource: *lag-hash
  have: {config: {lag-type: LACP, f5-if-aggregate:distribution-hash: dst-mac}}
  expect: {action: update, changes: ['/config/f5-if-aggregate:distribution-hash']}

- id: lldp
  why: These are the defaults.
  resource: &lldp
    uri: /data/openconfig-lldp:lldp/config
    config: {config: {system-name: a}}
  have: {config: {system-name: a, enabled: true, tx-interval: 30, tx-hold: 4, reinit-delay: 2, tx-delay: 2, max-neighbors-per-port: 10}}
  expect: {action: none}
- id: lldp-differs
  why: 31 is not the default.
  resource: *lldp
  have: {config: {system-name: a, enabled: true, tx-interval: 31, tx-hold: 4, reinit-delay: 2, tx-delay: 2, max-neighbors-per-port: 10}}
  expect: {action: update, changes: [/config/tx-interval]}

- id: syslog
  why: These are the defaults.
  resource: &syslog
    uri: /data/openconfig-system:system/logging/remote-servers/remote-server=h/config
    config: {config: {host: h}}
  have: {config: {host: h, remote-port: 514, f5-openconfig-system-logging:proto: udp}}
  expect: {action: none}
- id: syslog-differs
  why: tcp is not the default.
  resource: *syslog
  have: {config: {host: h, remote-port: 514, f5-openconfig-system-logging:proto: tcp}}
  expect: {action: update, changes: ['/config/f5-openconfig-system-logging:proto']}

- id: tacacs
  why: These are the defaults.
  resource: &tacacs
    uri: /data/openconfig-system:system/aaa/server-groups/server-group=g/servers/server=h
    config: {server: [{address: h}]}
  have: {server: [{address: h, tacacs: {config: {port: 49}}}]}
  expect: {action: none}
- id: tacacs-differs
  why: 1812 is not the default.
  resource: *tacacs
  have: {server: [{address: h, tacacs: {config: {port: 1812}}}]}
  expect: {action: update, changes: ['/server[h]/tacacs/config/port']}

- id: radius
  why: These are the defaults.
  resource: &radius
    uri: /data/openconfig-system:system/aaa/server-groups/server-group=g/servers/server=h
    config: {server: [{address: h}]}
  have: {server: [{address: h, radius: {config: {auth-port: 1812}}}]}
  expect: {action: none}
- id: radius-differs
  why: 49 is not the default.
  resource: *radius
  have: {server: [{address: h, radius: {config: {auth-port: 49}}}]}
  expect: {action: update, changes: ['/server[h]/radius/config/auth-port']}

- id: user
  why: These are the defaults.
  resource: &user
    uri: /data/openconfig-system:system/aaa/authentication/users/user=u/config
    config: {config: {username: u, role: admin}}
  have: {config: {username: u, role: admin, last-change: 19433, tally-count: 0, expiry-date: "-1", expiry-status: enabled}}
  expect: {action: none}
- id: user-differs
  why: locked is not the default.
  resource: *user
  have: {config: {username: u, role: admin, last-change: 19433, tally-count: 0, expiry-date: "-1", expiry-status: locked}}
  expect: {action: update, changes: [/config/expiry-status]}

- id: snmp-port
  why: These are the defaults.
  resource: &snmp-port
    uri: /data/openconfig-system:system/snmp
    config: {snmp: {users: {}}}
  have: {snmp: {config: {port: 161}}}
  expect: {action: none}
- id: snmp-port-differs
  why: 1161 is not the default.
  resource: *snmp-port
  have: {snmp: {config: {port: 1161}}}
  expect: {action: update, changes: [/snmp/config/port]}

- id: tls
  why: These are the defaults.
  resource: &tls
    uri: /data/openconfig-system:system/aaa/tls/config
    config: {config: {certificate: c}}
  have: {config: {certificate: c, verify-client: false, verify-client-depth: 1}}
  expect: {action: none}
- id: tls-differs
  why: 2 is not the default.
  resource: *tls
  have: {config: {certificate: c, verify-client: false, verify-client-depth: 2}}
  expect: {action: update, changes: [/config/verify-client-depth]}

- id: partition
  why: These are the defaults.
  resource: &partition
    uri: /data/f5-system-partition:partitions/partition=p/config
    config: {config: {enabled: true}}
  have: {config: {enabled: true, images-volume: 15, shared-volume: 10, mgmt-ip: {ipv6: {address: "::", prefix-length: 0, gateway: "::"}}}}
  expect: {action: none}
- id: partition-differs
  why: 2001:db8::1 is not the default.
  resource: *partition
  have: {config: {enabled: true, images-volume: 15, shared-volume: 10, mgmt-ip: {ipv6: {address: "2001:db8::1", prefix-length: 0, gateway: "::"}}}}
  expect: {action: update, changes: [/config/mgmt-ip/ipv6/address]}

- id: tenant
  why: These are the defaults.
  resource: &tenant
    uri: /data/f5-tenants:tenants/tenant=t/config
    config: {config: {name: t}}
  have: {config: {name: t, storage: {size: 82}, tenant-auth-support: disabled, mac-data: {mac-block-size: one}, dag-ipv6-prefix-length: 128}}
  expect: {action: none}
- id: tenant-differs
  why: 96 is not the default.
  resource: *tenant
  have: {config: {name: t, storage: {size: 82}, tenant-auth-support: disabled, mac-data: {mac-block-size: one}, dag-ipv6-prefix-length: 96}}
  expect: {action: update, changes: [/config/dag-ipv6-prefix-length]}

- id: unknown-port
  why: One list's default is not another's.
  resource:
    uri: /data/example:servers/server=h/config
    config: {config: {address: h}}
  have: {config: {address: h, port: 53}}
  expect: {action: update, changes: [/config/port]}

- id: absent-at-defaults
  why: A container that holds only defaults is as absent as it can be.
  resource:
    uri: /data/openconfig-system:system/ntp
    state: absent
  have: {ntp: {config: {enabled: false}}}
  expect: {action: none}

- id: absent-under-patch
  why: The method plays no part in a delete.
  resource:
    uri: /data/openconfig-system:system/ntp
    state: absent
    method: PATCH
  have: {ntp: {servers: {server: [{address: h}]}}}
  expect: {action: delete}

- id: key-repeated
  why: The device repeats a key inside config.
  resource: &key-repeated
    uri: /data/openconfig-system:system/dns/servers
    config: {servers: {server: [{address: 192.0.2.1}]}}
  have: {servers: {server: [{address: 192.0.2.1, config: {address: 192.0.2.1, port: 53}}]}}
  expect: {action: none}
- id: key-repeated-differs
  why: That does not keep another entry.
  resource: *key-repeated
  have: {servers: {server: [{address: 192.0.2.1}, {address: 192.0.2.2, config: {address: 192.0.2.2}}]}}
  expect: {action: update, changes: ['/servers/server[192.0.2.2]']}
