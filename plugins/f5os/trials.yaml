# What `trueup check --write` tries: the behaviours that no source settles.
- question: A VLAN can be created with a PUT that has If-None-Match.
  steps:
    - resources:
        - uri: /data/openconfig-vlan:vlans/vlan=NUMBER
          config: {"openconfig-vlan:vlan": [{vlan-id: NUMBER, config: {vlan-id: NUMBER, name: SCRATCH}}]}
- question: A PATCH merges into an entry, with a number as text.
  steps:
    - resources:
        - uri: /data/openconfig-vlan:vlans/vlan=NUMBER
          method: PATCH
          config: {"openconfig-vlan:vlan": [{vlan-id: "NUMBER", config: {name: SCRATCH-renamed}}]}
- question: A PUT removes the leaves that it leaves out.
  steps:
    - resources:
        - uri: /data/openconfig-vlan:vlans/vlan=NUMBER
          config: {"openconfig-vlan:vlan": [{vlan-id: NUMBER, config: {vlan-id: NUMBER}}]}
