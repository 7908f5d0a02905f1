# What the device normalises: each value that is the same, beside a near one that is not.
# Model-written and model-labelled.

- id: server-fields
  why: &server-fields-why Server fields are never a change.
  resource: {uri: &server-fields-uri '/mgmt/tm/ltm/virtual/~Common~v', config: {generation: 1, vsIndex: 2, kind: x, selfLink: y, poolReference: {link: z}}}
  have: &server-fields {generation: 9, vsIndex: 4, description: a}
  expect: {action: none}
- {id: server-fields-near, why: *server-fields-why, have: *server-fields, expect: {action: update, changes: [/description]},
   resource: {uri: *server-fields-uri, config: {generation: 9, description: b}}}

- id: name
  why: &name-why An object cannot be renamed or moved.
  resource: {uri: &name-uri '/mgmt/tm/ltm/pool/~Common~p', config: {name: /Common/p}}
  have: &name {name: p, partition: Common}
  expect: {action: none}
- {id: name-near1, why: *name-why, have: *name, expect: {action: none, warns: true},
   resource: {uri: *name-uri, config: {name: q}}}
- {id: name-near2, why: *name-why, have: *name, expect: {action: none, warns: true},
   resource: {uri: *name-uri, config: {name: /Other/p}}}
- {id: name-near3, why: *name-why, have: *name, expect: {action: none, warns: true},
   resource: {uri: *name-uri, config: {partition: Other}}}

- id: kind
  why: &kind-why A reply may be pasted, but one of another type cannot be brought about.
  resource: {uri: &kind-uri '/mgmt/tm/ltm/monitor/http/~Common~m', config: {kind: 'tm:ltm:monitor:http:httpstate'}}
  have: &kind {kind: 'tm:ltm:monitor:http:httpstate', name: m}
  expect: {action: none}
- {id: kind-near1, why: *kind-why, have: *kind, expect: {action: none, warns: true},
   resource: {uri: *kind-uri, config: {kind: 'tm:ltm:monitor:https:httpsstate'}}}

- id: free-text
  why: &free-text-why Only references are qualified.
  resource: {uri: &free-text-uri '/mgmt/tm/ltm/virtual/~Common~v', config: {pool: web}}
  have: &free-text {pool: /Common/web, description: /Common/web}
  expect: {action: none}
- {id: free-text-near, why: *free-text-why, have: *free-text, expect: {action: update, changes: [/description]},
   resource: {uri: *free-text-uri, config: {description: web}}}

- id: own-partition
  why: &own-partition-why A bare name means the object's own partition.
  resource: {uri: &own-partition-uri '/mgmt/tm/ltm/virtual/~T~v', config: {pool: web}}
  have: &own-partition {pool: /T/web, fallbackPersistence: /Common/mine}
  expect: {action: none}
- {id: own-partition-near1, why: *own-partition-why, have: *own-partition, expect: {action: update, changes: [/pool]},
   resource: {uri: *own-partition-uri, config: {pool: /Common/web}}}
- {id: own-partition-near2, why: *own-partition-why, have: *own-partition, expect: {action: update, changes: [/fallbackPersistence]},
   resource: {uri: *own-partition-uri, config: {fallbackPersistence: mine}}}

- id: stock-monitor
  why: &stock-monitor-why A bare stock name falls back to /Common.
  resource: {uri: &stock-monitor-uri '/mgmt/tm/ltm/pool/~T~p', config: {monitor: mine and tcp and http}}
  have: &stock-monitor {monitor: '/Common/http and /T/tcp and /T/mine '}
  expect: {action: none}
- {id: stock-monitor-near1, why: *stock-monitor-why, have: *stock-monitor, expect: {action: update, changes: [/monitor]},
   resource: {uri: *stock-monitor-uri, config: {monitor: /T/http and tcp and mine}}}
- {id: stock-monitor-near2, why: *stock-monitor-why, have: *stock-monitor, expect: {action: update, changes: [/monitor]},
   resource: {uri: *stock-monitor-uri, config: {monitor: http and /Common/tcp and mine}}}

- id: stock-profile
  why: &stock-profile-why A bare stock name fits either partition's profile.
  resource: {uri: &stock-profile-uri '/mgmt/tm/ltm/virtual/~T~v', config: {profiles: [http, {name: clientssl}]}}
  have: &stock-profile {profilesReference: {items: [{name: http, partition: T, context: all}, {name: clientssl, partition: Common, context: clientside}]}}
  expect: {action: none}
- {id: stock-profile-near1, why: *stock-profile-why, have: *stock-profile, expect: {action: update, changes: ['/profiles[/Common/http]', '/profiles[/T/http]']},
   resource: {uri: *stock-profile-uri, config: {profiles: [/Common/http, clientssl]}}}
- {id: stock-profile-near2, why: *stock-profile-why, have: *stock-profile, expect: {action: update, changes: ['/profiles[/Common/http]', '/profiles[/Common/clientssl]/context', '/profiles[/T/http]']},
   resource: {uri: *stock-profile-uri, config: {profiles: [http, {name: clientssl, context: serverside}]}}}

- id: folder
  why: &folder-why An element is keyed on partition, folder and name.
  resource: {uri: &folder-uri '/mgmt/tm/ltm/virtual/~Common~v', config: {policies: [{name: /Common/app/a}]}}
  have: &folder {policiesReference: {items: [{name: a, partition: Common, subPath: app}]}}
  expect: {action: none}
- {id: folder-near, why: *folder-why, have: *folder, expect: {action: update, changes: ['/policies[/Common/a]', '/policies[/Common/app/a]']},
   resource: {uri: *folder-uri, config: {policies: [{name: a}]}}}

- id: unlisted-kind
  why: &unlisted-kind-why General rules hold for a kind that no rule names.
  resource: {uri: &unlisted-kind-uri '/mgmt/tm/pem/thing/~Common~t', config: {logProfile: l, size: '16', on: true, flag: false, note: none, list: [], parts: [b, {name: /Common/a}]}}
  have: &unlisted-kind {logProfile: /Common/l, size: 16, on: 'yes', partsReference: {items: [{name: a, partition: Common}, {name: b, partition: Common}]}}
  expect: {action: none}
- {id: unlisted-kind-near1, why: *unlisted-kind-why, have: *unlisted-kind, expect: {action: update, changes: ['/parts[/Common/b]']},
   resource: {uri: *unlisted-kind-uri, config: {parts: [a]}}}
- {id: unlisted-kind-near2, why: *unlisted-kind-why, have: *unlisted-kind, expect: {action: update, changes: [/on]},
   resource: {uri: *unlisted-kind-uri, config: {on: false}}}
- {id: unlisted-kind-near3, why: *unlisted-kind-why, have: *unlisted-kind, expect: {action: update, changes: [/size]},
   resource: {uri: *unlisted-kind-uri, config: {size: 17}}}

- id: quorum
  why: &quorum-why A quorum is a number and a set.
  resource: {uri: &quorum-uri '/mgmt/tm/ltm/pool/~Common~p', config: {monitor: 'min 12 of {b admin}'}}
  have: &quorum {monitor: 'min 12 of { /Common/admin /Common/b }'}
  expect: {action: none}
- {id: quorum-near1, why: *quorum-why, have: *quorum, expect: {action: update, changes: [/monitor]},
   resource: {uri: *quorum-uri, config: {monitor: 'min 1 of { admin b }'}}}
- {id: quorum-near2, why: *quorum-why, have: *quorum, expect: {action: update, changes: [/monitor]},
   resource: {uri: *quorum-uri, config: {monitor: [admin, b]}}}

- id: monitor-list
  why: &monitor-list-why A list of monitors means all of them.
  resource: {uri: &monitor-list-uri '/mgmt/tm/ltm/pool/~Common~p', config: {monitor: [b, a]}}
  have: &monitor-list {monitor: '/Common/a and /Common/b '}
  expect: {action: none}
- {id: monitor-list-near1, why: *monitor-list-why, have: *monitor-list, expect: {action: update, changes: [/monitor]},
   resource: {uri: *monitor-list-uri, config: {monitor: [a]}}}
- {id: monitor-list-near2, why: *monitor-list-why, have: *monitor-list, expect: {action: update, changes: ['/monitor[0]']},
   resource: {uri: *monitor-list-uri, config: {monitor: []}}}

- id: pool-no-monitor
  why: &pool-no-monitor-why A pool without a monitor has no such field.
  resource: {uri: &pool-no-monitor-uri '/mgmt/tm/ltm/pool/~Common~p', config: {monitor: /Common/none}}
  have: &pool-no-monitor {name: p}
  expect: {action: none}
- {id: pool-no-monitor-near, why: *pool-no-monitor-why, have: *pool-no-monitor, expect: {action: update, changes: [/monitor]},
   resource: {uri: *pool-no-monitor-uri, config: {monitor: http}}}

- id: node-inherits
  why: &node-inherits-why Inheriting a monitor is not having none.
  resource: {uri: &node-inherits-uri '/mgmt/tm/ltm/node/~Common~n', config: {monitor: ''}}
  have: &node-inherits {monitor: default}
  expect: {action: none}
- {id: node-inherits-near, why: *node-inherits-why, have: *node-inherits, expect: {action: update, changes: [/monitor]},
   resource: {uri: *node-inherits-uri, config: {monitor: none}}}

- id: node-no-monitor
  why: &node-no-monitor-why Having no monitor is not inheriting one.
  resource: {uri: &node-no-monitor-uri '/mgmt/tm/ltm/node/~Common~n', config: {monitor: none}}
  have: &node-no-monitor {monitor: '/Common/none '}
  expect: {action: none}
- {id: node-no-monitor-near1, why: *node-no-monitor-why, have: *node-no-monitor, expect: {action: update, changes: [/monitor]},
   resource: {uri: *node-no-monitor-uri, config: {monitor: ''}}}
- {id: node-no-monitor-near2, why: *node-no-monitor-why, have: *node-no-monitor, expect: {action: update, changes: [/monitor]},
   resource: {uri: *node-no-monitor-uri, config: {monitor: default}}}

- id: health
  why: &health-why Health is not a setting, and a mistyped state is not health.
  resource: {uri: &health-uri '/mgmt/tm/ltm/node/~Common~n', config: {state: user-up, session: user-enabled}}
  have: &health {state: fqdn-up-no-addr, session: monitor-enabled}
  expect: {action: none}
- {id: health-near1, why: *health-why, have: *health, expect: {action: update, changes: [/state]},
   resource: {uri: *health-uri, config: {state: user-dwon}}}
- {id: health-near2, why: *health-why, have: *health, expect: {action: update, changes: [/session]},
   resource: {uri: *health-uri, config: {session: user-disabled}}}

- id: fqdn
  why: &fqdn-why How an FQDN is resolved is fixed.
  resource: {uri: &fqdn-uri '/mgmt/tm/ltm/node/~Common~n', config: {fqdn: {autopopulate: true, interval: 3600}}}
  have: &fqdn {fqdn: {autopopulate: enabled, addressFamily: ipv4, interval: '3600'}}
  expect: {action: none}
- {id: fqdn-near1, why: *fqdn-why, have: *fqdn, expect: {action: none, warns: true},
   resource: {uri: *fqdn-uri, config: {fqdn: {autopopulate: false}}}}
- {id: fqdn-near2, why: *fqdn-why, have: *fqdn, expect: {action: none, warns: true},
   resource: {uri: *fqdn-uri, config: {fqdn: {addressFamily: ipv6}}}}
- {id: fqdn-near3, why: *fqdn-why, have: *fqdn, expect: {action: update, changes: [/fqdn/interval]},
   resource: {uri: *fqdn-uri, config: {fqdn: {interval: ttl}}}}

- id: member-names
  why: &member-names-why A member is its node and port.
  resource: {uri: &member-names-uri '/mgmt/tm/ltm/pool/~Common~p', config: {members: ['a.example.com:any', '2001:0DB8:0::1%0.https']}}
  have: &member-names {membersReference: {items: [{name: '2001:db8::1.443', partition: Common, address: '2001:db8::1'}, {name: 'a.example.com:0', partition: Common}]}}
  expect: {action: none}
- {id: member-names-near1, why: *member-names-why, have: *member-names, expect: {action: update, changes: ['/members[/Common/2001:db8::1%2.443]', '/members[/Common/2001:db8::1.443]']},
   resource: {uri: *member-names-uri, config: {members: ['a.example.com:any', '2001:db8::1%2.443']}}}
- {id: member-names-near2, why: *member-names-why, have: *member-names, expect: {action: none, warns: true},
   resource: {uri: *member-names-uri, config: {members: ['a.example.com:0', {name: '2001:db8::1.443', address: '2001:db8::2'}]}}}

- id: ipv6-destination
  why: &ipv6-destination-why An IPv6 destination takes a dot.
  resource: {uri: &ipv6-destination-uri '/mgmt/tm/ltm/virtual/~Common~v', config: {destination: '2001:0db8:0:0::1.mqtt-tls', mask: '::', source: '0::0%0/0'}}
  have: &ipv6-destination {destination: '/Common/2001:db8::1.8883', mask: any6, source: '::/0'}
  expect: {action: none}
- {id: ipv6-destination-near1, why: *ipv6-destination-why, have: *ipv6-destination, expect: {action: update, changes: [/destination]},
   resource: {uri: *ipv6-destination-uri, config: {destination: '2001:db8::1.mqtt'}}}
- {id: ipv6-destination-near2, why: *ipv6-destination-why, have: *ipv6-destination, expect: {action: update, changes: [/mask]},
   resource: {uri: *ipv6-destination-uri, config: {mask: any}}}
- {id: ipv6-destination-near3, why: *ipv6-destination-why, have: *ipv6-destination, expect: {action: update, changes: [/source]},
   resource: {uri: *ipv6-destination-uri, config: {source: 0.0.0.0/0}}}

- id: named-destination
  why: &named-destination-why A destination may name a virtual address.
  resource: {uri: &named-destination-uri '/mgmt/tm/ltm/virtual/~Common~v', config: {destination: 'front:http'}}
  have: &named-destination {destination: '/Common/front:80'}
  expect: {action: none}
- {id: named-destination-near, why: *named-destination-why, have: *named-destination, expect: {action: update, changes: [/destination]},
   resource: {uri: *named-destination-uri, config: {destination: '/T/front:80'}}}

- id: protocol
  why: &protocol-why A protocol has a name and a number.
  resource: {uri: &protocol-uri '/mgmt/tm/ltm/virtual/~Common~v', config: {ipProtocol: 47}}
  have: &protocol {ipProtocol: gre}
  expect: {action: none}
- {id: protocol-near, why: *protocol-why, have: *protocol, expect: {action: update, changes: [/ipProtocol]},
   resource: {uri: *protocol-uri, config: {ipProtocol: 50}}}

- id: lone-flag
  why: &lone-flag-why A false flag is absent.
  resource: {uri: &lone-flag-uri '/mgmt/tm/ltm/virtual/~Common~v', config: {ipForward: false, reject: true}}
  have: &lone-flag {reject: true}
  expect: {action: none}
- {id: lone-flag-near1, why: *lone-flag-why, have: *lone-flag, expect: {action: update, changes: [/ipForward]},
   resource: {uri: *lone-flag-uri, config: {ipForward: true}}}
- {id: lone-flag-near2, why: *lone-flag-why, have: *lone-flag, expect: {action: update, changes: [/reject]},
   resource: {uri: *lone-flag-uri, config: {reject: false}}}

- id: fast-l4
  why: &fast-l4-why fastL4 is added only when no profile is given.
  resource: {uri: &fast-l4-uri '/mgmt/tm/ltm/virtual/~Common~v', config: {profiles: []}}
  have: &fast-l4 {profilesReference: {items: [{name: fastL4, partition: Common, context: all}]}}
  expect: {action: none}
- {id: fast-l4-near, why: *fast-l4-why, have: *fast-l4, expect: {action: update, changes: ['/profiles[/Common/tcp]', '/profiles[/Common/fastL4]']},
   resource: {uri: *fast-l4-uri, config: {profiles: [tcp]}}}

- id: own-tcp
  why: &own-tcp-why Only the stock protocol profile is automatic.
  resource: {uri: &own-tcp-uri '/mgmt/tm/ltm/virtual/~Common~v', config: {profiles: [http, /T/tcp]}}
  have: &own-tcp {profilesReference: {items: [{name: http, partition: Common}, {name: tcp, partition: T, context: all}]}}
  expect: {action: none}
- {id: own-tcp-near, why: *own-tcp-why, have: *own-tcp, expect: {action: update, changes: ['/profiles[/T/tcp]']},
   resource: {uri: *own-tcp-uri, config: {profiles: [http]}}}

- id: persist
  why: &persist-why Persistence profiles are keyed by path.
  resource: {uri: &persist-uri '/mgmt/tm/ltm/virtual/~Common~v', config: {persist: [{name: /Common/cookie, tmDefault: true}]}}
  have: &persist {persist: [{name: cookie, partition: Common, tmDefault: 'yes'}]}
  expect: {action: none}
- {id: persist-near1, why: *persist-why, have: *persist, expect: {action: update, changes: ['/persist[/Common/source_addr]', '/persist[/Common/cookie]']},
   resource: {uri: *persist-uri, config: {persist: [source_addr]}}}
- {id: persist-near2, why: *persist-why, have: *persist, expect: {action: update, changes: ['/persist[/Common/cookie]']},
   resource: {uri: *persist-uri, config: {persist: []}}}

- id: virtual-address
  why: &virtual-address-why A virtual address and its mask are fixed.
  resource: {uri: &virtual-address-uri '/mgmt/tm/ltm/virtual-address/~Common~a', config: {address: 0.0.0.0, mask: 0.0.0.0}}
  have: &virtual-address {address: any, mask: any}
  expect: {action: none}
- {id: virtual-address-near1, why: *virtual-address-why, have: *virtual-address, expect: {action: none, warns: true},
   resource: {uri: *virtual-address-uri, config: {address: 192.0.2.1}}}
- {id: virtual-address-near2, why: *virtual-address-why, have: *virtual-address, expect: {action: none, warns: true},
   resource: {uri: *virtual-address-uri, config: {mask: 255.0.0.0}}}

- id: monitor-parent
  why: &monitor-parent-why A monitor's parent is fixed.
  resource: {uri: &monitor-parent-uri '/mgmt/tm/gtm/monitor/http/~Common~m', config: {defaultsFrom: http, destination: '*:http'}}
  have: &monitor-parent {defaultsFrom: /Common/http, destination: '*:80'}
  expect: {action: none}
- {id: monitor-parent-near1, why: *monitor-parent-why, have: *monitor-parent, expect: {action: none, warns: true},
   resource: {uri: *monitor-parent-uri, config: {defaultsFrom: other}}}
- {id: monitor-parent-near2, why: *monitor-parent-why, have: *monitor-parent, expect: {action: update, changes: [/destination]},
   resource: {uri: *monitor-parent-uri, config: {destination: '*:*'}}}

- id: monitor-quote
  why: &monitor-quote-why A monitor keeps quotes as escapes.
  resource: {uri: &monitor-quote-uri '/mgmt/tm/ltm/monitor/http/~Common~m', config: {recv: '"ok"'}}
  have: &monitor-quote {recv: '\"ok\"'}
  expect: {action: none}
- {id: monitor-quote-near, why: *monitor-quote-why, have: *monitor-quote, expect: {action: update, changes: [/recv]},
   resource: {uri: *monitor-quote-uri, config: {recv: ok}}}

- id: irule
  why: &irule-why Only the ends of an iRule are trimmed.
  resource: {uri: &irule-uri '/mgmt/tm/ltm/rule/~Common~r', config: {apiAnonymous: "\n when A { b }\n"}}
  have: &irule {apiAnonymous: 'when A { b }'}
  expect: {action: none}
- {id: irule-near, why: *irule-why, have: *irule, expect: {action: update, changes: [/apiAnonymous]},
   resource: {uri: *irule-uri, config: {apiAnonymous: 'when A {  b }'}}}

- id: options-text
  why: &options-text-why Some versions return options as text.
  resource: {uri: &options-text-uri '/mgmt/tm/ltm/profile/server-ssl/~Common~s', config: {tmOptions: [no-sslv3, no-tlsv1]}}
  have: &options-text {tmOptions: '{ no-tlsv1 no-sslv3 }'}
  expect: {action: none}
- {id: options-text-near1, why: *options-text-why, have: *options-text, expect: {action: update, changes: [/tmOptions]},
   resource: {uri: *options-text-uri, config: {tmOptions: [no-sslv3, no-tlsv1.1]}}}
- {id: options-text-near2, why: *options-text-why, have: *options-text, expect: {action: update, changes: [/tmOptions]},
   resource: {uri: *options-text-uri, config: {tmOptions: no-sslv3}}}

- id: options-word
  why: &options-word-why One option may come as a bare word.
  resource: {uri: &options-word-uri '/mgmt/tm/ltm/profile/client-ssl/~Common~s', config: {tmOptions: [no-tlsv1]}}
  have: &options-word {tmOptions: no-tlsv1}
  expect: {action: none}
- {id: options-word-near, why: *options-word-why, have: *options-word, expect: {action: update, changes: [/tmOptions]},
   resource: {uri: *options-word-uri, config: {tmOptions: none}}}

- id: source-mask
  why: &source-mask-why A mask of zeros reads any.
  resource: {uri: &source-mask-uri '/mgmt/tm/ltm/profile/one-connect/~Common~o', config: {sourceMask: 0.0.0.0}}
  have: &source-mask {sourceMask: any}
  expect: {action: none}
- {id: source-mask-near, why: *source-mask-why, have: *source-mask, expect: {action: update, changes: [/sourceMask]},
   resource: {uri: *source-mask-uri, config: {sourceMask: 255.255.255.255}}}

- id: header-escape
  why: &header-escape-why Only the device's side is unescaped.
  resource: {uri: &header-escape-uri '/mgmt/tm/ltm/profile/http/~Common~h', config: {headerInsert: 'X: a?b', redirectRewrite: none}}
  have: &header-escape {headerInsert: 'X: a\?b', redirectRewrite: none}
  expect: {action: none}
- {id: header-escape-near1, why: *header-escape-why, have: *header-escape, expect: {action: update, changes: [/headerInsert]},
   resource: {uri: *header-escape-uri, config: {headerInsert: 'X: ab'}}}
- {id: header-escape-near2, why: *header-escape-why, have: *header-escape, expect: {action: update, changes: [/redirectRewrite]},
   resource: {uri: *header-escape-uri, config: {redirectRewrite: all}}}

- id: record-escape
  why: &record-escape-why Only the device's side is unescaped.
  resource: {uri: &record-escape-uri '/mgmt/tm/ltm/data-group/internal/~Common~d', config: {records: [{name: 'a?', data: 'b\c'}, {name: d, data: 'e?'}]}}
  have: &record-escape {type: string, records: [{name: 'a\?', data: 'b\\c'}, {name: d, data: 'e?'}]}
  expect: {action: none}
- {id: record-escape-near1, why: *record-escape-why, have: *record-escape, expect: {action: update, changes: ['/records[a?]/data']},
   resource: {uri: *record-escape-uri, config: {records: [{name: 'a?', data: bc}, {name: d}]}}}
- {id: record-escape-near2, why: *record-escape-why, have: *record-escape, expect: {action: update, changes: ['/records[d]/data']},
   resource: {uri: *record-escape-uri, config: {records: [{name: 'a?'}, {name: d, data: 'e\?'}]}}}

- id: record-text
  why: &record-text-why A record's data is plain text.
  resource: {uri: &record-text-uri '/mgmt/tm/ltm/data-group/internal/~Common~d', config: {records: [{name: a, data: ''}, {name: 192.0.2.1/32}]}}
  have: &record-text {type: string, records: [{name: a, data: ''}, {name: 192.0.2.1/32, data: enabled}]}
  expect: {action: none}
- {id: record-text-near1, why: *record-text-why, have: *record-text, expect: {action: update, changes: ['/records[a]/data']},
   resource: {uri: *record-text-uri, config: {records: [{name: a, data: none}, {name: 192.0.2.1/32}]}}}
- {id: record-text-near2, why: *record-text-why, have: *record-text, expect: {action: update, changes: ['/records[192.0.2.1/32]/data']},
   resource: {uri: *record-text-uri, config: {records: [{name: a}, {name: 192.0.2.1/32, data: true}]}}}
- {id: record-text-near3, why: *record-text-why, have: *record-text, expect: {action: update, changes: ['/records[192.0.2.1]', '/records[192.0.2.1/32]']},
   resource: {uri: *record-text-uri, config: {records: [{name: a}, {name: 192.0.2.1}]}}}
- {id: record-text-near4, why: *record-text-why, have: *record-text, expect: {action: update, changes: ['/records[a]', '/records[192.0.2.1/32]']},
   resource: {uri: *record-text-uri, config: {records: ''}}}

- id: record-address
  why: &record-address-why An address record is a network.
  resource: {uri: &record-address-uri '/mgmt/tm/ltm/data-group/internal/~Common~d', config: {records: [{name: 10.0.0.0%0/255.0.0.0}, {name: '2001:0DB8::1'}]}}
  have: &record-address {type: ip, records: [{name: '2001:db8::1/128'}, {name: 10.0.0.0/8}]}
  expect: {action: none}
- {id: record-address-near, why: *record-address-why, have: *record-address, expect: {action: update, changes: ['/records[10.0.0.0/255.255.0.0]', '/records[10.0.0.0/8]']},
   resource: {uri: *record-address-uri, config: {records: [{name: 10.0.0.0/255.255.0.0}, {name: '2001:db8::1'}]}}}

- id: negation
  why: &negation-why A flag that only the device has is a change.
  resource: {uri: &negation-uri '/mgmt/tm/ltm/policy/~Common~p/rules/r', config: {conditions: [{httpUri: true, not: true, values: [b, a]}]}}
  have: &negation {conditionsReference: {items: [{name: '0', httpUri: true, not: true, index: 0, present: true, values: [a, b]}]}}
  expect: {action: none}
- {id: negation-near, why: *negation-why, have: *negation, expect: {action: update, changes: ['/conditions[0]/not']},
   resource: {uri: *negation-uri, config: {conditions: [{httpUri: true, values: [a, b]}]}}}

- id: padding
  why: &padding-why Only a zero is padding.
  resource: {uri: &padding-uri '/mgmt/tm/ltm/policy/~Common~p/rules/r', config: {actions: [{name: '0', forward: true, port: 8080, reset: false}]}}
  have: &padding {actionsReference: {items: [{name: '0', forward: true, port: 8080, code: 0}]}}
  expect: {action: none}
- {id: padding-near, why: *padding-why, have: *padding, expect: {action: update, changes: ['/actions[0]/port']},
   resource: {uri: *padding-uri, config: {actions: [{name: '0', forward: true}]}}}

- id: rule-position
  why: &rule-position-why Without an ordinal, position is rank.
  resource: {uri: &rule-position-uri '/mgmt/tm/ltm/policy/~Common~p', config: {rules: [{name: b}, {name: a}]}}
  have: &rule-position {rulesReference: {items: [{name: a, ordinal: 10}, {name: b, ordinal: 9}]}}
  expect: {action: none}
- {id: rule-position-near, why: *rule-position-why, have: *rule-position, expect: {action: update, changes: [/rules]},
   resource: {uri: *rule-position-uri, config: {rules: [{name: a}, {name: b}]}}}

- id: rule-text
  why: &rule-text-why Text inside a policy's rule is no reference.
  resource: {uri: &rule-text-uri '/mgmt/tm/ltm/policy/~Common~p', config: {rules: [{name: a, actions: [{location: /Common/x, pool: web}]}]}}
  have: &rule-text {rulesReference: {items: [{name: a, actionsReference: {items: [{name: '0', location: /Common/x, pool: /Common/web}]}}]}}
  expect: {action: none}
- {id: rule-text-near, why: *rule-text-why, have: *rule-text, expect: {action: update, changes: ['/rules[a]/actions[0]/location']},
   resource: {uri: *rule-text-uri, config: {rules: [{name: a, actions: [{location: x, pool: web}]}]}}}

- id: no-partition
  why: &no-partition-why A reply to a bare name has no partition.
  resource: {uri: &no-partition-uri '/mgmt/tm/ltm/pool/~Common~p', config: {partition: Common}}
  have: &no-partition {name: p, fullPath: p}
  expect: {action: none}
- {id: no-partition-near, why: *no-partition-why, have: *no-partition, expect: {action: none, warns: true},
   resource: {uri: *no-partition-uri, config: {partition: Other}}}

- id: no-services
  why: &no-services-why No services may be written as a list of none.
  resource: {uri: &no-services-uri '/mgmt/tm/net/self/~Common~s', config: {allowService: [none]}}
  have: &no-services {name: s}
  expect: {action: none}
- {id: no-services-near, why: *no-services-why, have: *no-services, expect: {action: update, changes: ['/allowService[0]']},
   resource: {uri: *no-services-uri, config: {allowService: [default]}}}

- id: allowed-addresses
  why: &allowed-addresses-why Allowed addresses are a set of networks.
  resource: {uri: &allowed-addresses-uri '/mgmt/tm/sys/snmp', config: {allowedAddresses: [192.0.2.1/32, 10.0.0.0/255.0.0.0]}}
  have: &allowed-addresses {allowedAddresses: [10.0.0.0/8, 192.0.2.1]}
  expect: {action: none}
- {id: allowed-addresses-near, why: *allowed-addresses-why, have: *allowed-addresses, expect: {action: update, changes: ['/allowedAddresses[0]', '/allowedAddresses[1]']},
   resource: {uri: *allowed-addresses-uri, config: {allowedAddresses: [192.0.2.1/31, 10.0.0.0/8]}}}

- id: coefficient
  why: &coefficient-why A coefficient is a decimal number.
  resource: {uri: &coefficient-uri '/mgmt/tm/ltm/monitor/snmp-dca/~Common~m', config: {cpuCoefficient: 2}}
  have: &coefficient {cpuCoefficient: '2.0'}
  expect: {action: none}
- {id: coefficient-near, why: *coefficient-why, have: *coefficient, expect: {action: update, changes: [/cpuCoefficient]},
   resource: {uri: *coefficient-uri, config: {cpuCoefficient: 20}}}

- id: mac
  why: &mac-why A MAC address has no case.
  resource: {uri: &mac-uri '/mgmt/tm/cm/traffic-group/~Common~g', config: {mac: '00:00:5E:00:53:0E'}}
  have: &mac {mac: '00:00:5e:00:53:0e'}
  expect: {action: none}
- {id: mac-near, why: *mac-why, have: *mac, expect: {action: update, changes: [/mac]},
   resource: {uri: *mac-uri, config: {mac: '00:00:5E:00:53:0F'}}}

- id: translations
  why: &translations-why A translation address may be spelled out.
  resource: {uri: &translations-uri '/mgmt/tm/ltm/snatpool/~Common~s', config: {members: ['2001:0db8::1%0']}}
  have: &translations {members: ['/Common/2001:db8::1']}
  expect: {action: none}
- {id: translations-near, why: *translations-why, have: *translations, expect: {action: update, changes: ['/members[0]', '/members[0]']},
   resource: {uri: *translations-uri, config: {members: ['2001:db8::1%1']}}}

- id: services
  why: &services-why A service is a protocol and a port.
  resource: {uri: &services-uri '/mgmt/tm/net/self/~Common~s', config: {allowService: ['tcp:https', gre]}}
  have: &services {allowService: ['gre:0', 'tcp:443']}
  expect: {action: none}
- {id: services-near1, why: *services-why, have: *services, expect: {action: update, changes: ['/allowService[1]', '/allowService[0]']},
   resource: {uri: *services-uri, config: {allowService: ['tcp:443', 'gre:1']}}}
- {id: services-near2, why: *services-why, have: *services, expect: {action: update, changes: [/allowService]},
   resource: {uri: *services-uri, config: {allowService: all}}}

- id: route-domain-default
  why: &route-domain-default-why A default route may be in a route domain.
  resource: {uri: &route-domain-default-uri '/mgmt/tm/net/route/~Common~r', config: {network: 0.0.0.0%2/0, blackhole: false}}
  have: &route-domain-default {network: default%2, gw: 192.0.2.1%2}
  expect: {action: none}
- {id: route-domain-default-near1, why: *route-domain-default-why, have: *route-domain-default, expect: {action: none, warns: true},
   resource: {uri: *route-domain-default-uri, config: {network: 0.0.0.0/0}}}
- {id: route-domain-default-near2, why: *route-domain-default-why, have: *route-domain-default, expect: {action: update, changes: [/gw]},
   resource: {uri: *route-domain-default-uri, config: {gw: 192.0.2.1}}}

- id: tunnel
  why: &tunnel-why A tunnel's profile and traffic group are fixed.
  resource: {uri: &tunnel-uri '/mgmt/tm/net/tunnels/tunnel/~Common~t', config: {profile: gre, remoteAddress: '::'}}
  have: &tunnel {profile: /Common/gre, trafficGroup: /Common/traffic-group-1, remoteAddress: any6}
  expect: {action: none}
- {id: tunnel-near1, why: *tunnel-why, have: *tunnel, expect: {action: none, warns: true},
   resource: {uri: *tunnel-uri, config: {profile: ipip}}}
- {id: tunnel-near2, why: *tunnel-why, have: *tunnel, expect: {action: none, warns: true},
   resource: {uri: *tunnel-uri, config: {trafficGroup: other}}}
- {id: tunnel-near3, why: *tunnel-why, have: *tunnel, expect: {action: update, changes: [/remoteAddress]},
   resource: {uri: *tunnel-uri, config: {remoteAddress: 192.0.2.1}}}

- id: acl
  why: &acl-why An ACL's type is fixed, and its entries are ordered.
  resource: {uri: &acl-uri '/mgmt/tm/apm/acl/~Common~a', config: {type: static, entries: [{action: allow}, {action: discard}]}}
  have: &acl {type: static, entries: [{action: allow}, {action: discard}]}
  expect: {action: none}
- {id: acl-near1, why: *acl-why, have: *acl, expect: {action: none, warns: true},
   resource: {uri: *acl-uri, config: {type: dynamic}}}
- {id: acl-near2, why: *acl-why, have: *acl, expect: {action: update, changes: [/entries]},
   resource: {uri: *acl-uri, config: {entries: [{action: discard}, {action: allow}]}}}

- id: dns
  why: &dns-why Name servers are ordered.
  resource: {uri: &dns-uri '/mgmt/tm/sys/dns', config: {nameServers: ['2001:0db8::1', 192.0.2.1]}}
  have: &dns {nameServers: ['2001:db8::1', 192.0.2.1], search: [a, b]}
  expect: {action: none}
- {id: dns-near1, why: *dns-why, have: *dns, expect: {action: update, changes: [/nameServers]},
   resource: {uri: *dns-uri, config: {nameServers: [192.0.2.1, '2001:db8::1']}}}
- {id: dns-near2, why: *dns-why, have: *dns, expect: {action: update, changes: [/search]},
   resource: {uri: *dns-uri, config: {search: [b, a]}}}

- id: db
  why: &db-why A database value is text.
  resource: {uri: &db-uri '/mgmt/tm/sys/db/some.key', config: {value: 300}}
  have: &db {value: '300'}
  expect: {action: none}
- {id: db-near, why: *db-why, have: *db, expect: {action: update, changes: [/value]},
   resource: {uri: *db-uri, config: {value: '0300'}}}

- id: user
  why: &user-why A user's password is write-only.
  resource: {uri: &user-uri '/mgmt/tm/auth/user/ops', config: {password: example-only, partitionAccess: [{name: B, role: manager}, {name: A, role: guest}]}}
  have: &user {encryptedPassword: x, partitionAccess: [{name: A, role: guest}, {name: B, role: manager}]}
  expect: {action: none}
- {id: user-near, why: *user-why, have: *user, expect: {action: update, changes: ['/partitionAccess[A]/role', '/partitionAccess[B]/role']},
   resource: {uri: *user-uri, config: {partitionAccess: [{name: A, role: manager}, {name: B, role: guest}]}}}

- id: snmp-user
  why: &snmp-user-why An SNMP password is write-only.
  resource: {uri: &snmp-user-uri '/mgmt/tm/sys/snmp/users/~Common~u', config: {authPassword: example-only}}
  have: &snmp-user {authPasswordEncrypted: x, authProtocol: sha}
  expect: {action: none}
- {id: snmp-user-near, why: *snmp-user-why, have: *snmp-user, expect: {action: update, changes: [/authProtocol]},
   resource: {uri: *snmp-user-uri, config: {authPassword: example-only, authProtocol: md5}}}

- id: radius
  why: &radius-why A secret can be compared only by whether it is set.
  resource: {uri: &radius-uri '/mgmt/tm/auth/radius-server/~Common~r', config: {secret: example-only}}
  have: &radius {secret: $M$xx$eA==}
  expect: {action: none}
- {id: radius-near, why: *radius-why, have: *radius, expect: {action: update, changes: [/secret]},
   resource: {uri: *radius-uri, config: {secret: ''}}}

- id: wide-ip
  why: &wide-ip-why A wide IP's pools are ranked, its rules ordered and its aliases a set.
  resource: {uri: &wide-ip-uri '/mgmt/tm/gtm/wideip/a/~Common~w', config: {aliases: [b, a], rules: [x, y], lastResortPool: last, pools: [{name: w}, {name: e}]}}
  have: &wide-ip {aliases: [a, b], rules: [/Common/x, /Common/y], lastResortPool: a /Common/last, pools: [{name: e, partition: Common, order: 1}, {name: w, partition: Common, order: 0}]}
  expect: {action: none}
- {id: wide-ip-near1, why: *wide-ip-why, have: *wide-ip, expect: {action: update, changes: [/pools]},
   resource: {uri: *wide-ip-uri, config: {pools: [{name: e}, {name: w}]}}}
- {id: wide-ip-near2, why: *wide-ip-why, have: *wide-ip, expect: {action: update, changes: [/rules]},
   resource: {uri: *wide-ip-uri, config: {rules: [y, x]}}}
- {id: wide-ip-near3, why: *wide-ip-why, have: *wide-ip, expect: {action: update, changes: [/lastResortPool]},
   resource: {uri: *wide-ip-uri, config: {lastResortPool: ''}}}

- id: gtm-members
  why: &gtm-members-why GTM members are ranked.
  resource: {uri: &gtm-members-uri '/mgmt/tm/gtm/pool/a/~Common~g', config: {disabled: false, monitor: '', members: [{name: '/Common/s:b'}, {name: 's:a'}]}}
  have: &gtm-members {enabled: true, monitor: default, membersReference: {items: [{name: 's:a', partition: Common, memberOrder: 1}, {name: 's:b', partition: Common, memberOrder: 0}]}}
  expect: {action: none}
- {id: gtm-members-near1, why: *gtm-members-why, have: *gtm-members, expect: {action: update, changes: [/members]},
   resource: {uri: *gtm-members-uri, config: {members: [{name: 's:a'}, {name: 's:b'}]}}}
- {id: gtm-members-near2, why: *gtm-members-why, have: *gtm-members, expect: {action: update, changes: [/disabled]},
   resource: {uri: *gtm-members-uri, config: {disabled: true}}}

- id: gtm-server
  why: &gtm-server-why A GTM server's virtual servers are keyed.
  resource: {uri: &gtm-server-uri '/mgmt/tm/gtm/server/~Common~s', config: {datacenter: d, virtualServers: [{name: b}, {name: a, destination: '192.0.2.1:http'}]}}
  have: &gtm-server {datacenter: /Common/d, virtualServersReference: {items: [{name: a, destination: '192.0.2.1:80'}, {name: b}]}}
  expect: {action: none}
- {id: gtm-server-near, why: *gtm-server-why, have: *gtm-server, expect: {action: update, changes: ['/virtualServers[b]']},
   resource: {uri: *gtm-server-uri, config: {virtualServers: [{name: a}]}}}

- id: firewall
  why: &firewall-why Firewall rules are ordered, and their addresses and ports are sets.
  resource: {uri: &firewall-uri '/mgmt/tm/security/firewall/policy/~Common~f', config: {rules: [{name: a, source: {addresses: [{name: 10.0.0.0/8}, {name: 192.0.2.1/32}]}, destination: {ports: [{name: https}, {name: 80}], portLists: [l]}}, {name: b}]}}
  have: &firewall {rulesReference: {items: [{name: a, source: {addresses: [{name: 192.0.2.1}, {name: 10.0.0.0/8}]}, destination: {ports: [{name: '80'}, {name: '443'}], portLists: [/Common/l]}}, {name: b}]}}
  expect: {action: none}
- {id: firewall-near1, why: *firewall-why, have: *firewall, expect: {action: update, changes: [/rules]},
   resource: {uri: *firewall-uri, config: {rules: [{name: b}, {name: a}]}}}
- {id: firewall-near2, why: *firewall-why, have: *firewall, expect: {action: update, changes: ['/rules[a]/destination/ports[443]']},
   resource: {uri: *firewall-uri, config: {rules: [{name: a, destination: {ports: [{name: 80}]}}, {name: b}]}}}

- id: lone-condition
  why: The padding of a condition that is its own resource is no change.
  resource: &lone-condition {uri: /mgmt/tm/ltm/policy/~Common~p/rules/r/conditions/0, config: {httpUri: true, equals: true, values: [/a]}}
  have: {name: "0", httpUri: true, equals: true, values: [/a], index: 0, request: true, present: true}
  expect: {action: none}
- id: lone-condition-near
  why: A flag that only the device has is one.
  resource: *lone-condition
  have: {name: "0", httpUri: true, equals: true, values: [/a], index: 0, not: true}
  expect: {action: update, changes: [/not]}

- id: stock-namesake
  why: Only types with stock objects fall back to /Common.
  resource: &stock-namesake {uri: /mgmt/tm/ltm/virtual/~T~v, config: {vlans: [external], policies: [http]}}
  have: {vlans: [/T/external], policiesReference: {items: [{name: http, partition: T}]}}
  expect: {action: none}
- id: stock-namesake-near
  why: A namesake in /Common is another object.
  resource: *stock-namesake
  have: {vlans: [/Common/external], policiesReference: {items: [{name: http, partition: T}]}}
  expect: {action: update, changes: ['/vlans[0]', '/vlans[0]']}

- id: no-rate-limit
  why: A limit of zero reads back as disabled.
  resource: &no-rate-limit {uri: /mgmt/tm/ltm/virtual/v, config: {rateLimit: 0, ipForward: "false"}}
  have: {rateLimit: disabled}
  expect: {action: none}
- id: no-rate-limit-near
  why: Any other limit is one.
  resource: *no-rate-limit
  have: {rateLimit: "10"}
  expect: {action: update, changes: [/rateLimit]}

- id: last-resort
  why: A last-resort pool is a type and a path.
  resource: &last-resort {uri: /mgmt/tm/gtm/wideip/a/w, config: {lastResortPool: cname last}}
  have: {lastResortPool: cname /Common/last}
  expect: {action: none}
- id: last-resort-near
  why: A pool of another type is another pool.
  resource: *last-resort
  have: {lastResortPool: a /Common/last}
  expect: {action: update, changes: [/lastResortPool]}

- id: gtm-virtual-monitor
  why: No monitor reads back as a path.
  resource: &gtm-virtual-monitor {uri: /mgmt/tm/gtm/server/s/virtual-servers/v, config: {monitor: none}}
  have: {monitor: "/Common/none "}
  expect: {action: none}
- id: gtm-virtual-monitor-near
  why: Inheriting a monitor is not having none.
  resource: *gtm-virtual-monitor
  have: {monitor: default}
  expect: {action: update, changes: [/monitor]}

- id: vlan-group
  why: The members of a VLAN group are a set of references.
  resource: &vlan-group {uri: /mgmt/tm/net/vlan-group/~Common~g, config: {members: [b, a]}}
  have: {members: [/Common/a, /Common/b]}
  expect: {action: none}
- id: vlan-group-near
  why: One is in another partition.
  resource: *vlan-group
  have: {members: [/Common/a, /T/b]}
  expect: {action: update, changes: ['/members[0]', '/members[1]']}

- id: snat
  why: A SNAT has a translation by path and origins by network.
  resource: &snat {uri: /mgmt/tm/ltm/snat/s, config: {translation: 192.0.2.1, origins: [{name: 192.0.2.9}]}}
  have: {translation: /Common/192.0.2.1, origins: [{name: 192.0.2.9/32}]}
  expect: {action: none}
- id: snat-near
  why: A wider origin differs.
  resource: *snat
  have: {translation: /Common/192.0.2.1, origins: [{name: 192.0.2.9/31}]}
  expect: {action: update, changes: ['/origins[192.0.2.9]', '/origins[192.0.2.9/31]']}
