# Model-labelled.
- id: key-encoded-once
  why: An encoded key stays as it is, and the root is the target's.
  resource:
    uri: /api/data/openconfig-interfaces:interfaces/interface=2%2F1.0/config/
    method: PATCH
    config: &text {config: {description: "False", mtu: "9"}}
  have: {config: {}}
  expect:
    action: update
    changes: [/config/description, /config/mtu]
    requests:
      - {method: PATCH, uri: "/data/openconfig-interfaces:interfaces/interface=2%2F1.0/config", body: *text}

- id: key-encoded
  why: A key that is not encoded yet gets encoded.
  resource:
    uri: "/data/openconfig-system:system/dns/servers/server=2001:db8::1"
    state: absent
  have: {server: [{address: "2001:db8::1"}]}
  expect:
    action: delete
    requests:
      - {method: DELETE, uri: "/data/openconfig-system:system/dns/servers/server=2001%3Adb8%3A%3A1", body: null}

- id: patch-creates-by-put
  why: A PATCH cannot create.
  resource:
    uri: /data/openconfig-vlan:vlans/vlan=5
    method: PATCH
    config: &vlan {vlan: [{vlan-id: 5}]}
  have: null
  expect:
    action: create
    requests:
      - {method: PUT, uri: "/data/openconfig-vlan:vlans/vlan=5", body: *vlan}

- id: query-hides-nothing-from-put
  why: A PUT keeps the entries that a query hid.
  resource:
    uri: /data/openconfig-vlan:vlans
    config_query: '{vlans: {vlan: vlans.vlan[1:]}}'
    config: {vlans: {vlan: [{vlan-id: 5, config: {name: b}}]}}
  have: {vlans: {vlan: [{vlan-id: 4}, {vlan-id: 5, config: {name: a}}]}}
  expect:
    action: update
    changes: ['/vlans/vlan[5]/config/name']
    requests:
      - {method: PUT, uri: "/data/openconfig-vlan:vlans", body: {vlans: {vlan: [{vlan-id: 5, config: {name: b}}, {vlan-id: 4}]}}}

- id: remove-under-patch
  why: Exactly what goes is deleted.
  resource:
    uri: /data/openconfig-interfaces:interfaces/interface=a/aggregation/switched-vlan/config
    method: PATCH
    remove: ["/config/trunk-vlans[7]"]
    config: {config: {native-vlan: 5}}
  have: {config: {native-vlan: 5, trunk-vlans: [6, 7]}}
  expect:
    action: update
    changes: ['/config/trunk-vlans[1]']
    requests:
      - {method: PATCH, uri: "/data/openconfig-interfaces:interfaces/interface=a/aggregation/switched-vlan/config", body: {config: {native-vlan: 5, trunk-vlans: [6]}}}
      - {method: DELETE, uri: "/data/openconfig-interfaces:interfaces/interface=a/aggregation/switched-vlan/config/trunk-vlans=7", body: null}

- id: logging-config
  why: include-hostname may outlive its container.
  resource:
    uri: /data/openconfig-system:system/logging/config
    state: absent
  have: {config: {include-hostname: true}}
  expect:
    action: delete
    requests:
      - method: PATCH
        uri: "/data/openconfig-system:system/logging/f5-openconfig-system-logging:config"
        body: {"f5-openconfig-system-logging:config": {include-hostname: false}}
      - {method: DELETE, uri: "/data/openconfig-system:system/logging/config", body: null}

- id: no-config
  why: Nothing can be created from no config.
  resource:
    uri: /data/openconfig-vlan:vlans/vlan=5
  have: null
  expect:
    action: error
    requests: []

- id: put-of-everything
  why: A PUT of the whole datastore is refused.
  resource:
    uri: /data
    config: {vlans: {vlan: [{vlan-id: 5}]}}
  have: {}
  expect:
    action: error
    requests: []

- id: slash-in-key
  why: A slash in a key must be encoded.
  resource:
    uri: /data/openconfig-interfaces:interfaces/interface=2/1.0
    config: *vlan
  have: null
  expect: {action: error}

- id: not-data
  why: Only data can be managed.
  resource:
    uri: /restconf/operations/a
    config: *vlan
  have: null
  expect: {action: error}

- id: empty-key
  why: An empty key would name the whole list.
  resource:
    uri: /data/openconfig-vlan:vlans/vlan=
    config: *vlan
  have: null
  expect: {action: error}

- id: hiding-query
  why: A shallow read would hide what a PUT removes.
  resource:
    uri: /data/openconfig-vlan:vlans?depth=2
    config: *vlan
  have: null
  expect: {action: error}

- id: remove-spares-respelled-entries
  why: An entry whose keys are in another order or spelling is not taken for one that goes.
  resource:
    uri: /data/example:a
    method: PATCH
    config: {a: {b: [{port: 1, host: H.example, config: {}}]}}
    remove: ["/a/b[h.example,2]"]
  have: {a: {b: [{host: h.example, port: 1, config: {}}, {host: h.example, port: 2, config: {}}]}}
  expect:
    action: update
    changes: ['/a/b[h.example,2]']
    requests:
      - {method: PATCH, uri: "/data/example:a", body: {a: {b: [{port: 1, host: H.example, config: {}}]}}}
      - {method: DELETE, uri: "/data/example:a/b=h.example,2", body: null}

- id: remove-the-top-member
  why: That removes all there is.
  resource: {uri: "/data/example:a", method: PATCH, remove: [/a]}
  have: {a: {b: 1}}
  expect:
    action: update
    changes: [/a]
    requests: [{method: DELETE, uri: "/data/example:a", body: null}]
