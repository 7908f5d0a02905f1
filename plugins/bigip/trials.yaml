# What `trueup check --write` tries: the behaviours that no source settles.
- question: A partition and its folder can be created outside a transaction.
  steps:
    - resources: [{uri: /mgmt/tm/auth/partition/SCRATCH}]
    - resources: [{uri: /mgmt/tm/sys/folder/~SCRATCH~Drafts}]
- question: A bare stock name falls back to /Common, and hyphenated fields are understood.
  steps:
    - resources:
        - {uri: /mgmt/tm/ltm/monitor/http/~SCRATCH~check, config: {defaultsFrom: http, interval: 30, timeout: 91}}
        - {uri: /mgmt/tm/ltm/pool/~SCRATCH~web, config: {monitor: check and tcp, slow-ramp-time: 30}}
- question: A refused transaction leaves nothing behind.
  steps:
    - refused: true
      resources:
        - {uri: /mgmt/tm/ltm/pool/~SCRATCH~good}
        - {uri: /mgmt/tm/ltm/pool/~SCRATCH~bad, config: {monitor: missing}}
- question: A removed field goes back to its default.
  steps:
    - resources: [{uri: /mgmt/tm/ltm/pool/~SCRATCH~web, remove: [/slowRampTime]}]
- question: A monitor can be swapped and deleted in one run.
  steps:
    - resources:
        - {uri: /mgmt/tm/ltm/pool/~SCRATCH~web, config: {monitor: tcp}}
        - {uri: /mgmt/tm/ltm/monitor/http/~SCRATCH~check, state: absent}
- question: A policy can be created and changed through a draft.
  steps:
    - resources: [{uri: /mgmt/tm/ltm/policy/~SCRATCH~routes, config: {strategy: first-match, rules: [{name: one}]}}]
    - resources: [{uri: /mgmt/tm/ltm/policy/~SCRATCH~routes, config: {rules: [{name: one}, {name: two}]}}]
- question: A profile's override can be taken back to its parent's value.
  steps:
    - resources: [{uri: /mgmt/tm/ltm/profile/tcp/~SCRATCH~slow, config: {idleTimeout: 900}}]
    - resources: [{uri: /mgmt/tm/ltm/profile/tcp/~SCRATCH~slow, manage: all}]
- question: A cipher group displaces the string of ciphers.
  steps:
    - resources: [{uri: /mgmt/tm/ltm/profile/server-ssl/~SCRATCH~tls, config: {cipherGroup: f5-secure}}]
- question: A record's question marks and backslashes read back as they were sent.
  steps:
    - resources: [{uri: /mgmt/tm/ltm/data-group/internal/~SCRATCH~texts, config: {type: string, records: [{name: "a?", data: 'b\c'}]}}]
