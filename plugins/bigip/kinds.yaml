# Friendly fields for the common objects. docs/bigip.md lists them.
pool:
  uri: /mgmt/tm/ltm/pool/~{partition}~{name}
  fields:
    name: &name {type: string, required: true}
    partition: &partition {type: string, default: Common}
    description: &text {type: string}
    lb_method: {type: string, disposition: /loadBalancingMode}
    monitor: &monitor {aliases: monitors}
    slow_ramp_time: {type: integer, disposition: /slowRampTime}
    service_down_action: {choices: [none, reset, drop, reselect], disposition: /serviceDownAction}
    reselect_tries: {type: integer, disposition: /reselectTries}
    min_active_members: {type: integer, disposition: /minActiveMembers}
    members:
      type: list
      fields:
        name: *name
        address: *text
        fqdn: &fqdn {type: string, disposition: /fqdn/tmName}
        autopopulate: &autopopulate {type: boolean, disposition: /fqdn/autopopulate}
        description: *text
        monitor: *monitor
        ratio: &integer {type: integer}
        priority_group: &priority_group {type: integer, disposition: /priorityGroup}
        connection_limit: &connection_limit {type: integer, disposition: /connectionLimit}
        state: &state
          disposition: .
          choices:
            enabled: {session: user-enabled, state: user-up}
            disabled: {session: user-disabled, state: user-up}
            offline: {session: user-disabled, state: user-down}
            forced_offline: {session: user-disabled, state: user-down}
            present: {}

pool_member:
  uri: /mgmt/tm/ltm/pool/~{partition}~{pool}/members/~{partition}~{name}
  fields:
    pool: *name
    name: *name
    partition: *partition
    address: *text
    fqdn: *fqdn
    autopopulate: *autopopulate
    description: *text
    monitor: *monitor
    ratio: *integer
    priority_group: *priority_group
    connection_limit: *connection_limit
    state: *state

node:
  uri: /mgmt/tm/ltm/node/~{partition}~{name}
  fields:
    name: *name
    partition: *partition
    address: *text
    fqdn: *fqdn
    autopopulate: *autopopulate
    description: *text
    monitor: *monitor
    ratio: *integer
    connection_limit: *connection_limit
    state: *state

virtual_server:
  uri: /mgmt/tm/ltm/virtual/~{partition}~{name}
  fields:
    name: *name
    partition: *partition
    description: *text
    destination: *text
    mask: *text
    source: *text
    protocol: {type: string, aliases: ip_protocol, disposition: /ipProtocol}
    pool: *text
    enabled: {type: boolean}
    state: {disposition: ., choices: {enabled: {enabled: true}, disabled: {disabled: true}, present: {}}}
    profiles: {type: list, aliases: all_profiles}
    policies: {type: list, aliases: all_policies}
    irules: {type: list, aliases: all_rules, elements: string, disposition: /rules}
    persistence: {type: list, aliases: default_persistence_profile, disposition: /persist}
    fallback_persistence: {type: string, aliases: fallback_persistence_profile, disposition: /fallbackPersistence}
    snat: {choices: {none: none, None: none, automap: automap, Automap: automap, snat: snat}, disposition: /sourceAddressTranslation/type}
    snat_pool: {type: string, disposition: /sourceAddressTranslation/pool}
    vlans: {type: list, elements: string}
    vlans_enabled: {type: boolean, disposition: /vlansEnabled}
    translate_address: {type: boolean, aliases: address_translation, disposition: /translateAddress}
    translate_port: {type: boolean, aliases: port_translation, disposition: /translatePort}
    connection_limit: *connection_limit

monitor:
  uri: /mgmt/tm/ltm/monitor/{type}/~{partition}~{name}
  fields:
    type: *name
    name: *name
    partition: *partition
    description: *text
    parent: {type: string, disposition: /defaultsFrom}
    destination: *text
    interval: *integer
    timeout: *integer
    up_interval: {type: integer, disposition: /upInterval}
    time_until_up: {type: integer, disposition: /timeUntilUp}
    send: *text
    receive: {type: string, disposition: /recv}
    receive_disable: {type: string, disposition: /recvDisable}
    username: *text
    password: *text

irule:
  uri: /mgmt/tm/ltm/rule/~{partition}~{name}
  fields:
    name: *name
    partition: *partition
    content: {type: string, required: true, disposition: /apiAnonymous}

data_group:
  uri: /mgmt/tm/ltm/data-group/internal/~{partition}~{name}
  fields:
    name: *name
    partition: *partition
    description: *text
    type: {choices: {string: string, integer: integer, ip: ip, address: ip}}
    records:
      type: list
      fields:
        key: {type: string, required: true, aliases: name, disposition: /name}
        value: {type: string, default: "", aliases: data, disposition: /data}

policy_rule:
  uri: /mgmt/tm/ltm/policy/~{partition}~{policy}/rules/{name}
  fields:
    policy: *name
    name: *name
    partition: *partition
    description: *text
    ordinal: *integer
    conditions:
      type: list
      fields:
        type:
          required: true
          disposition: .
          choices:
            http_uri: {httpUri: true, path: true}
            http_host: {httpHost: true, host: true}
            http_header: {httpHeader: true}
            http_method: {httpMethod: true}
            client_address: {tcp: true, address: true}
        match:
          default: equals
          disposition: .
          choices:
            equals: {equals: true}
            starts_with: {startsWith: true}
            ends_with: {endsWith: true}
            contains: {contains: true}
            matches: {matches: true}
        header: {type: string, disposition: /tmName}
        values: {type: list, elements: string, required: true}
        negate: {type: boolean, disposition: /not}
    actions:
      type: list
      fields:
        type:
          required: true
          disposition: .
          choices:
            forward: {forward: true, select: true}
            redirect: {httpReply: true, redirect: true}
            reset: {shutdown: true, connection: true}
            insert_header: {httpHeader: true, insert: true}
            remove_header: {httpHeader: true, remove: true}
            enable_asm: {asm: true, enable: true}
            disable_asm: {asm: true, disable: true}
        pool: *text
        virtual: *text
        location: *text
        header: {type: string, disposition: /tmName}
        value: *text
        asm_policy: {type: string, disposition: /policy}

certificate:
  uri: /mgmt/tm/sys/file/ssl-cert/~{partition}~{name}
  fields:
    name: *name
    partition: *partition
    issuer_cert: {type: string, disposition: /issuerCert}

private_key:
  uri: /mgmt/tm/sys/file/ssl-key/~{partition}~{name}
  fields:
    name: *name
    partition: *partition
    passphrase: *text

client_ssl:
  uri: /mgmt/tm/ltm/profile/client-ssl/~{partition}~{name}
  fields:
    name: *name
    partition: *partition
    description: *text
    parent: &parent {type: string, disposition: /defaultsFrom}
    cert: *text
    key: *text
    chain: *text
    passphrase: *text
    ciphers: *text
    cipher_group: &cipher_group {type: string, disposition: /cipherGroup}
    options: &options {type: list, elements: string, disposition: /tmOptions}
    server_name: &server_name {type: string, disposition: /serverName}
    sni_default: &sni_default {type: boolean, disposition: /sniDefault}
    client_certificate: {choices: [ignore, request, require], disposition: /peerCertMode}
    ca_file: &ca_file {type: string, aliases: trusted_cert_authority, disposition: /caFile}

server_ssl:
  uri: /mgmt/tm/ltm/profile/server-ssl/~{partition}~{name}
  fields:
    name: *name
    partition: *partition
    description: *text
    parent: *parent
    cert: {type: string, aliases: certificate}
    key: *text
    chain: *text
    passphrase: *text
    ciphers: *text
    cipher_group: *cipher_group
    options: *options
    server_name: *server_name
    sni_default: *sni_default
    server_certificate: {choices: [ignore, require], disposition: /peerCertMode}
    ca_file: *ca_file

vlan:
  uri: /mgmt/tm/net/vlan/~{partition}~{name}
  fields:
    name: *name
    partition: *partition
    description: *text
    tag: *integer
    mtu: *integer
    interfaces:
      type: list
      fields:
        name: {type: string, required: true, aliases: interface}
        tagging: {default: untagged, disposition: ., choices: {tagged: {tagged: true}, untagged: {untagged: true}}}

self_ip:
  uri: /mgmt/tm/net/self/~{partition}~{name}
  fields:
    name: *name
    partition: *partition
    description: *text
    address: *text
    vlan: *text
    traffic_group: {type: string, disposition: /trafficGroup}
    allow_service: {type: list, elements: string, disposition: /allowService}
