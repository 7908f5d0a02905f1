# Model-labelled.
- id: ntp-key
  why: Clear text cannot be compared with its encryption.
  resource:
    uri: /data/openconfig-system:system/ntp/ntp-keys/ntp-key=1/config
    config: &ntp-key {config: {key-value: clear}}
  have: {config: {key-value: "$8$x"}}
  expect:
    action: none
    not_compared: [/config/key-value]

- id: ntp-key-unset
  why: A missing leaf is unset.
  resource:
    uri: /data/openconfig-system:system/ntp/ntp-keys/ntp-key=1/config
    config: *ntp-key
  have: {config: {}}
  expect: {action: update, changes: [/config/key-value]}

- id: tls-key
  why: Clear text cannot be compared with its encryption.
  resource:
    uri: /data/openconfig-system:system/aaa/tls/config
    config: &tls-key {config: {key: clear}}
  have: {config: {key: "$8$x"}}
  expect:
    action: none
    not_compared: [/config/key]

- id: tls-key-unset
  why: A missing leaf is unset.
  resource:
    uri: /data/openconfig-system:system/aaa/tls/config
    config: *tls-key
  have: {config: {}}
  expect: {action: update, changes: [/config/key]}

- id: tls-passphrase
  why: Clear text cannot be compared with its encryption.
  resource:
    uri: /data/openconfig-system:system/aaa/tls/config
    config: &tls-passphrase {config: {passphrase: clear}}
  have: {config: {passphrase: "$8$x"}}
  expect:
    action: none
    not_compared: [/config/passphrase]

- id: tls-passphrase-unset
  why: A missing leaf is unset.
  resource:
    uri: /data/openconfig-system:system/aaa/tls/config
    config: *tls-passphrase
  have: {config: {}}
  expect: {action: update, changes: [/config/passphrase]}

- id: proxy
  why: Clear text cannot be compared with its encryption.
  resource:
    uri: /data/openconfig-system:system/diagnostics/proxy/config
    config: &proxy {config: {proxy-password: clear}}
  have: {config: {proxy-password: "$8$x"}}
  expect:
    action: none
    not_compared: [/config/proxy-password]

- id: proxy-unset
  why: A missing leaf is unset.
  resource:
    uri: /data/openconfig-system:system/diagnostics/proxy/config
    config: *proxy
  have: {config: {}}
  expect: {action: update, changes: [/config/proxy-password]}

- id: key-elsewhere
  why: Only the TLS key is a secret.
  resource:
    uri: /data/example:a
    config: {a: {key: x}}
  have: {a: {key: y}}
  expect: {action: update, changes: [/a/key]}

- id: ignored-secret-survives
  why: A PUT writes back what keys_ignore hid.
  resource:
    uri: /data/openconfig-system:system/aaa/server-groups/server-group=g/servers/server=h/tacacs/config
    keys_ignore: [secret-key]
    config: {config: {port: 50}}
  have: {config: {port: 49, secret-key: "$8$x"}}
  expect:
    action: update
    changes: [/config/port]
    requests:
      - {method: PUT, uri: "/data/openconfig-system:system/aaa/server-groups/server-group=g/servers/server=h/tacacs/config", body: {config: {port: 50, secret-key: (secret)}}}

- id: secret-removed
  why: A PUT shows that it removes a secret.
  resource:
    uri: /data/openconfig-system:system/aaa/server-groups/server-group=g/servers/server=h/tacacs/config
    config: {config: {port: 49}}
  have: {config: {port: 49, secret-key: "$8$x"}}
  expect:
    action: update
    changes: [/config/secret-key]

- id: community-hidden
  why: A community's name stays out of paths.
  resource:
    uri: /data/openconfig-system:system/snmp/communities
    method: PATCH
    config: {communities: {community: [{name: a}]}}
  have: {communities: {community: [{name: b}]}}
  expect:
    action: update
    changes: ["/communities/community[(secret)]"]
