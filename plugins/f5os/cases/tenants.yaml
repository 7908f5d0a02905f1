# Model-labelled.
- id: deployed-disk
  why: This needs the tenant stopped.
  resource:
    uri: /data/f5-tenants:tenants/tenant=t/config
    config: {config: {name: t, running-state: deployed, storage: {size: 90}}}
  have: {config: {name: t, running-state: deployed, storage: {size: 82}}}
  expect:
    action: none
    warns: true

- id: deployed-mac-block
  why: This needs the tenant stopped.
  resource:
    uri: /data/f5-tenants:tenants/tenant=t/config
    config: {config: {name: t, running-state: deployed, mac-data: {mac-block-size: large}}}
  have: {config: {name: t, running-state: deployed, mac-data: {mac-block-size: one}}}
  expect:
    action: none
    warns: true

- id: deployed-dag
  why: This needs the tenant stopped.
  resource:
    uri: /data/f5-tenants:tenants/tenant=t/config
    config: {config: {name: t, running-state: deployed, dag-ipv6-prefix-length: 96}}
  have: {config: {name: t, running-state: deployed, dag-ipv6-prefix-length: 128}}
  expect:
    action: none
    warns: true

- id: deployed-file
  why: This needs the tenant stopped.
  resource:
    uri: /data/f5-tenants:tenants/tenant=t/config
    config: {config: {name: t, running-state: deployed, deployment-file: b}}
  have: {config: {name: t, running-state: deployed, deployment-file: a}}
  expect:
    action: none
    warns: true

- id: deployed-reset
  why: This needs the tenant stopped.
  resource:
    uri: /data/f5-tenants:tenants/tenant=t/config
    config: {config: {name: t, running-state: deployed, type: BIG-IP}}
  have: {config: {name: t, running-state: deployed, dag-ipv6-prefix-length: 96}}
  expect:
    action: none
    warns: true

- id: deployed-same-size
  why: Another spelling is no resize.
  resource:
    uri: /data/f5-tenants:tenants/tenant=t/config
    config: {config: {name: t, running-state: deployed, memory: 7680}}
  have: {config: {name: t, running-state: deployed, memory: "7680"}}
  expect: {action: none}

- id: outage-allowed
  why: The tenant is stopped, changed and deployed again.
  resource:
    uri: /data/f5-tenants:tenants/tenant=t/config
    method: PATCH
    options: {allow_outage: true}
    config: {config: {memory: 8000}}
  have: {config: {name: t, running-state: deployed, memory: "7680"}}
  expect:
    action: update
    changes: [/config/memory]
    requests:
      - &stop {method: PATCH, uri: "/data/f5-tenants:tenants/tenant=t/config", body: {f5-tenants:config: {running-state: provisioned}}}
      - {method: PATCH, uri: "/data/f5-tenants:tenants/tenant=t/config", body: {config: {memory: 8000}}}
      - {method: PATCH, uri: "/data/f5-tenants:tenants/tenant=t/config", body: {f5-tenants:config: {running-state: deployed}}}

- id: outage-not-needed
  why: A change that can be made live stops nothing.
  resource:
    uri: /data/f5-tenants:tenants/tenant=t/config
    method: PATCH
    options: {allow_outage: true}
    config: {config: {memory: 7680, vlans: [5]}}
  have: {config: {name: t, running-state: deployed, memory: "7680"}}
  expect:
    action: update
    changes: ['/config/vlans[0]']
    requests:
      - {method: PATCH, uri: "/data/f5-tenants:tenants/tenant=t/config", body: {config: {memory: 7680, vlans: [5]}}}

- id: stop-and-resize
  why: Asking for a stop allows the resize, in a second commit.
  resource:
    uri: /data/f5-tenants:tenants/tenant=t/config
    method: PATCH
    config: &resized {config: {memory: 8000, running-state: provisioned}}
  have: {config: {name: t, running-state: deployed, memory: "7680"}}
  expect:
    action: update
    changes: [/config/memory, /config/running-state]
    requests:
      - *stop
      - {method: PATCH, uri: "/data/f5-tenants:tenants/tenant=t/config", body: *resized}

- id: outage-cannot-shrink
  why: No outage makes a disk smaller.
  resource:
    uri: /data/f5-tenants:tenants/tenant=t/config
    options: {allow_outage: true}
    config: {config: {name: t, running-state: deployed, storage: {size: 80}}}
  have: {config: {name: t, running-state: deployed, storage: {size: 82}}}
  expect:
    action: none
    warns: true
