# The exact requests for a change, and what is refused. Model-written and model-labelled.

- id: only-changes
  why: A PATCH holds the changed fields, in the field's own word, and nothing that is fixed.
  resource:
    uri: /mgmt/tm/ltm/node/n
    config: {address: 192.0.2.2, ratio: 1, logging: true, monitor: ""}
  have: {address: 192.0.2.1, ratio: 1, logging: disabled, monitor: "/Common/icmp "}
  expect:
    action: update
    changes: [/logging, /monitor]
    warns: true
    requests:
      - {method: PATCH, uri: /mgmt/tm/ltm/node/~Common~n, body: {logging: enabled, monitor: default}}

- id: create-in-folder
  why: Identity goes in the body, and a bare name is pinned to the partition unless it is stock.
  resource:
    uri: /mgmt/tm/ltm/pool/~T~app~web
    config: {name: web, allowNat: false, monitor: mine and http, members: ["192.0.2.1:80"]}
  have: null
  expect:
    action: create
    requests:
      - method: POST
        uri: /mgmt/tm/ltm/pool
        body: {name: web, partition: T, subPath: app, allowNat: "no",
               monitor: /T/mine and http, members: [{name: "/T/192.0.2.1:80"}]}

- id: members-carry-settings
  why: A list is replaced whole, so it carries what operators chose, but no health or address.
  resource:
    uri: /mgmt/tm/ltm/pool/~Common~web
    config: {members: [{name: "192.0.2.1:80", ratio: 5}, "192.0.2.2:80"]}
  have:
    membersReference:
      items:
        - {name: "192.0.2.1:80", partition: Common, address: 192.0.2.1, ratio: 1, state: up,
           session: monitor-enabled, ephemeral: "false", fqdn: {autopopulate: disabled}}
        - {name: "192.0.2.2:80", partition: Common, ratio: 3, state: user-down, session: user-disabled}
        - {name: "_auto_192.0.2.9:80", partition: Common, ephemeral: "true"}
  expect:
    action: update
    changes: ["/members[/Common/192.0.2.1:80]/ratio"]
    requests:
      - method: PATCH
        uri: /mgmt/tm/ltm/pool/~Common~web
        body:
          members:
            - {name: "192.0.2.1:80", partition: Common, ratio: 5}
            - {name: "192.0.2.2:80", partition: Common, ratio: 3, state: user-down, session: user-disabled}

- id: true-half
  why: Only the true half of a pair is written, and SNAT lets go of its pool.
  resource:
    uri: /mgmt/tm/ltm/virtual/~Common~v
    config: {enabled: false, sourceAddressTranslation: {type: automap}}
    remove: [/pool, /rules]
  have: {enabled: true, pool: /Common/p, rules: [/Common/r],
         sourceAddressTranslation: {type: snat, pool: /Common/out}}
  expect:
    action: update
    changes: [/enabled, /sourceAddressTranslation/type, /pool, /rules]
    requests:
      - method: PATCH
        uri: /mgmt/tm/ltm/virtual/~Common~v
        body: {disabled: true, pool: none, rules: [], sourceAddressTranslation: {type: automap, pool: none}}

- id: members-carry-monitors-and-host-names
  why: A carried member keeps its own monitor and FQDN, without the health that the device reports.
  resource: {uri: /mgmt/tm/ltm/pool/web, config: {members: ["a:80", "f:80", "new:80"]}}
  have:
    membersReference:
      items:
        - {name: "a:80", partition: Common, address: 192.0.2.1, monitor: "/Common/none ", state: down,
           session: user-disabled, nameReference: {link: "https://localhost/a"}}
        - {name: "f:80", partition: Common, address: any6, state: fqdn-up, session: user-enabled,
           fqdn: {tmName: f.example.com, autopopulate: enabled}}
  expect:
    action: update
    changes: ['/members[/Common/new:80]']
    requests:
      - method: PATCH
        uri: /mgmt/tm/ltm/pool/~Common~web
        body:
          members:
            - {name: "a:80", partition: Common, monitor: /Common/none, session: user-disabled}
            - {name: "f:80", partition: Common, session: user-enabled,
               fqdn: {tmName: f.example.com, autopopulate: enabled}}
            - {name: "new:80"}

- id: put
  why: The device's PUT would reset what is not mentioned, so a PATCH does the job.
  resource: {uri: /mgmt/tm/ltm/pool/~Common~web, method: PUT, config: {slowRampTime: 5}}
  have: {slowRampTime: 10, monitor: "/Common/http "}
  expect:
    action: update
    changes: [/slowRampTime]
    requests: [{method: PATCH, uri: /mgmt/tm/ltm/pool/~Common~web, body: {slowRampTime: 5}}]

- id: removed-half
  why: Removing one flag of a pair writes the other, and a SNAT pool has to be cleared by name.
  resource: {uri: /mgmt/tm/ltm/virtual/v, remove: [/disabled, /sourceAddressTranslation/pool]}
  have: {disabled: true, sourceAddressTranslation: {type: lsn, pool: /Common/out}}
  expect:
    action: update
    changes: [/disabled, /sourceAddressTranslation/pool]
    requests:
      - method: PATCH
        uri: /mgmt/tm/ltm/virtual/~Common~v
        body: {enabled: true, sourceAddressTranslation: {type: lsn, pool: none}}

- id: asm-profile-stays
  why: The profile that the device attached for ASM is not detached in passing.
  resource: {uri: /mgmt/tm/ltm/virtual/v, config: {profiles: [http]}}
  have: {profilesReference: {items: [{name: ASM_waf, partition: Common, context: all}]}}
  expect:
    action: update
    changes: ["/profiles[/Common/http]"]
    requests:
      - method: PATCH
        uri: /mgmt/tm/ltm/virtual/~Common~v
        body: {profiles: [{name: http}, {name: ASM_waf, partition: Common, context: all}]}

- id: only-stock-types-fall-back
  why: A pool or VLAN that is named like a stock monitor is still the partition's own.
  resource: {uri: /mgmt/tm/ltm/virtual/~T~v, config: {pool: http, vlans: [external], profiles: [http]}}
  have: {pool: /Common/http, vlans: [/Common/external]}
  expect:
    action: update
    changes: [/pool, '/vlans[0]', '/vlans[0]', '/profiles[0]']
    requests:
      - method: PATCH
        uri: /mgmt/tm/ltm/virtual/~T~v
        body: {pool: /T/http, vlans: [/T/external], profiles: [{name: http}]}

- id: all-services-narrowed
  why: The word "all" gives way to the listed services.
  resource: {uri: /mgmt/tm/net/self/s, config: {allowService: ["tcp:443"]}}
  have: {allowService: all}
  expect:
    action: update
    changes: [/allowService]
    requests: [{method: PATCH, uri: /mgmt/tm/net/self/~Common~s, body: {allowService: ["tcp:443"]}}]

- id: route-way-displaced
  why: The plan shows the gateway that a blackhole displaces, and only the new way is sent.
  resource: {uri: /mgmt/tm/net/route/r, config: {blackhole: true}}
  have: {gw: 192.0.2.1}
  expect:
    action: update
    changes: [/blackhole, /gw]
    requests: [{method: PATCH, uri: /mgmt/tm/net/route/~Common~r, body: {blackhole: true}}]

- id: last-resort-type
  why: A last-resort pool is written with its record type.
  resource: {uri: /mgmt/tm/gtm/wideip/a/w, config: {lastResortPool: last}}
  have: {lastResortPool: ""}
  expect:
    action: update
    changes: [/lastResortPool]
    requests: [{method: PATCH, uri: /mgmt/tm/gtm/wideip/a/~Common~w, body: {lastResortPool: a /Common/last}}]

- id: carried-record
  why: A record that is carried over is not escaped twice.
  resource: {uri: /mgmt/tm/ltm/data-group/internal/d, config: {records: [{name: a}, {name: 1}]}}
  have: {type: string, records: [{name: a, data: 'b\?'}]}
  expect:
    action: update
    changes: ['/records[1]']
    requests:
      - method: PATCH
        uri: /mgmt/tm/ltm/data-group/internal/~Common~d
        body: {records: [{name: a, data: "b?"}, {name: "1"}]}

- id: route-domain-encoded
  why: A route domain is encoded exactly once.
  resource: {uri: /mgmt/tm/ltm/node/~Common~192.0.2.1%2510, state: absent}
  have: {name: 192.0.2.1%10}
  expect: &node-deleted
    action: delete
    requests: [{method: DELETE, uri: /mgmt/tm/ltm/node/~Common~192.0.2.1%2510, body: null}]
- id: route-domain-plain
  why: A route domain that was not encoded is not taken for an escape.
  resource: {uri: /mgmt/tm/ltm/node/~Common~192.0.2.1%10, state: absent}
  have: {name: 192.0.2.1%10}
  expect: *node-deleted

- id: member-uri
  why: A member is addressed by its full path and port number.
  resource: {kind: pool_member, state: absent, params: {pool: /T/web, partition: T, name: "2001:DB8::1%2.http"}}
  have: {address: "2001:db8::1%2"}
  expect:
    action: delete
    requests: [{method: DELETE, uri: "/mgmt/tm/ltm/pool/~T~web/members/~T~2001:db8::1%252.80", body: null}]

- id: published-policy
  why: A published policy changes through a draft.
  resource: &policy {uri: /mgmt/tm/ltm/policy/~Common~p, config: {strategy: all-match}}
  have: {status: published, strategy: /Common/first-match}
  expect:
    action: update
    changes: [/strategy]
    requests:
      - {method: PATCH, uri: /mgmt/tm/ltm/policy/~Common~p, body: {createDraft: true}}
      - {method: PATCH, uri: /mgmt/tm/ltm/policy/~Common~Drafts~p, body: {strategy: all-match}}
      - {method: POST, uri: /mgmt/tm/ltm/policy, body: {command: publish, name: /Common/Drafts/p}}
- id: legacy-policy
  why: A legacy policy is edited in place.
  resource: *policy
  have: {status: legacy, strategy: /Common/first-match}
  expect:
    action: update
    changes: [/strategy]
    requests: [{method: PATCH, uri: /mgmt/tm/ltm/policy/~Common~p, body: {strategy: all-match}}]

- id: checksum-not-sent
  why: New content is loaded from its source, and the checksum is not sent.
  resource: {uri: /mgmt/tm/sys/file/data-group/f, config: {checksum: "SHA1:1:b", sourcePath: "file:/f"}}
  have: {checksum: "SHA1:1:a"}
  expect:
    action: update
    changes: [/checksum, /sourcePath]
    requests: [{method: PATCH, uri: /mgmt/tm/sys/file/data-group/~Common~f, body: {sourcePath: "file:/f"}}]

- id: asm-guard-inside-policy
  why: The ASM guard holds for a rule inside a policy too.
  resource:
    uri: /mgmt/tm/ltm/policy/~Common~p
    config: &guarded
      rules:
        - name: r
          actions: [{asm: true, enable: true, policy: waf}]
          conditions: [{httpHeader: true, tmName: X, equals: true, values: [a]}]
  have: {status: published}
  expect: {action: error}
- id: asm-guard-off
  why: A user's rule switches the guard off.
  resource:
    uri: /mgmt/tm/ltm/policy/~Common~p
    config: *guarded
    rules: [{path: "**/conditions", comparison: text}]
  have: {status: published}
  expect: {action: update, changes: ['/rules[r]']}

- {id: absent-singleton, why: Settings always exist., have: {}, expect: {action: error},
   resource: {uri: /mgmt/tm/sys/ntp, state: absent}}
- {id: collection, why: A collection is no object., have: null, expect: {action: error},
   resource: {uri: /mgmt/tm/ltm/pool, config: {name: web}}}
- {id: other-name, why: A create must make the object that the URI names., have: null,
   expect: {action: error, requests: []},
   resource: {uri: /mgmt/tm/ltm/pool/~Common~web, config: {name: eb}}}
- {id: asm-create, why: The device would not give the object the id in the URI., have: null,
   expect: {action: error, requests: []}, resource: {uri: /mgmt/tm/asm/policies/abc, config: {active: true}}}
