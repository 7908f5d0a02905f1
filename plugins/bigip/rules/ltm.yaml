# Pools, nodes, virtual servers, monitors, profiles and data groups.
format: 1
rules:
  - resource: /mgmt/tm/ltm/pool/*
    path: /members
    key: {fields: [partition, subPath, name], joined_by: member-path}
    server_added: [{ephemeral: "true"}]
    why: Members are matched by node and port, and the device adds its own for each FQDN member.
  - resource: [/mgmt/tm/ltm/pool/*, /mgmt/tm/gtm/pool/*/*, /mgmt/tm/gtm/server/*]
    path: /monitor
    unset: ["", none, default, [], /Common/none, "/Common/none "]
    why: Without a monitor, the field is absent or reads default.
  - resource: [/mgmt/tm/ltm/node/*, /mgmt/tm/ltm/pool/*/members/*, /mgmt/tm/gtm/pool/*/*/members/*,
               /mgmt/tm/gtm/server/*/virtual-servers/*]
    path: /monitor
    unset: [""]
    default: default
    why: A node or member inherits its monitor by default, which is not the same as having none.
  - resource: [/mgmt/tm/ltm/pool/*, /mgmt/tm/gtm/pool/*/*, /mgmt/tm/gtm/server/*]
    path: ["/members[*]/monitor", "/virtualServers[*]/monitor"]
    unset: [""]
    default: default
    why: A member inherits its monitor by default, which is not the same as having none.
  - resource: [/mgmt/tm/ltm/node/*, /mgmt/tm/ltm/pool/**]
    path: [/session, /state, "/members[*]/session", "/members[*]/state"]
    comparison: availability
    why: The device reports health here unless an operator has disabled the object or forced it down.
  - resource: [/mgmt/tm/ltm/node/*, /mgmt/tm/ltm/pool/**]
    path: [/address, /fqdn/autopopulate, /fqdn/addressFamily, "/members[*]/address",
           "/members[*]/fqdn/autopopulate", "/members[*]/fqdn/addressFamily"]
    updatable: false
    why: A node's address, and how its FQDN is resolved, are fixed when it is created.
  - resource: /mgmt/tm/ltm/pool/*/members/*
    path: /name
    comparison: [text, member-name]
    why: The device turns a service name into its port number.
  - resource: /mgmt/tm/ltm/**
    path: [/serviceDownAction, /serviceDownImmediateAction, /redirectRewrite,
           /sourceAddressTranslation/type]
    unset: []
    why: Here "none" is one of the choices.

  - resource: [/mgmt/tm/ltm/virtual/*, /mgmt/tm/ltm/message-routing/**]
    path: [/profiles, /persist]
    comparison: profiles
    why: A stock name may mean the partition's own profile, and no profile at all means fastL4.
  - resource: /mgmt/tm/ltm/virtual/*
    path: /profiles
    server_added:
      - {name: tcp, partition: Common, context: all}
      - {name: udp, partition: Common, context: all}
      - {name: sctp, partition: Common, context: all}
    why: The device adds the stock protocol profile if none is listed.
  - resource: /mgmt/tm/ltm/virtual/*
    path: /profiles
    unmanaged: [{name: ASM_*}]
    why: The device attaches a profile of its own for an ASM policy.
  - resource: /mgmt/tm/ltm/**
    path: /sourceAddressTranslation
    sent_whole: true
    why: The type of translation and its pool are set together.
  - resource: /mgmt/tm/ltm/virtual-address/*
    path: [/address, /mask]
    updatable: false
    why: A virtual address keeps the address and mask that it was created with.
  - resource: /mgmt/tm/ltm/snatpool/*
    path: /members
    list: set
    comparison: translation
    why: The device writes each translation address as a full path, in its own order.
  - resource: /mgmt/tm/ltm/snat/*
    path: /translation
    comparison: translation
    why: The device writes the translation address as a full path.
  - resource: /mgmt/tm/ltm/snat/*
    path: /origins
    key: name
    comparison: [text, ip-network]
    why: The device writes each origin with a prefix length, in its own order.
  - resource: /mgmt/tm/ltm/lsn-pool/*
    path: [/members, /backupMembers]
    list: set
    comparison: [text, ip-network]
    why: The device writes each member with a prefix length, in its own order.

  - resource: /mgmt/tm/*/monitor/**
    path: /defaultsFrom
    updatable: false
    why: A monitor's parent is fixed when it is created.
  - resource: /mgmt/tm/*/monitor/**
    path: [/send, /recv, /recvDisable]
    comparison: monitor-text
    why: The device keeps line breaks and quotes as escapes.
  - resource: /mgmt/tm/*/monitor/**
    path: /*Coefficient
    comparison: number
    why: The device writes a coefficient with a decimal point.

  - resource: [/mgmt/tm/ltm/profile/**, /mgmt/tm/*/monitor/**]
    path: ["**/cert", "**/key", "**/chain", /caFile, /crlFile, /clientCertCa, /ocsp, /run, /cache]
    comparison: [reference, own-reference, boolean-or-word]
    why: The device writes a reference as a full path.
  - resource: [/mgmt/tm/ltm/profile/client-ssl/*, /mgmt/tm/ltm/profile/server-ssl/*]
    path: /cipherGroup
    comparison: [reference, own-reference, cipher-choice]
    why: The device writes the group as a full path, and takes it only without a string of ciphers.
  - resource: [/mgmt/tm/ltm/profile/client-ssl/*, /mgmt/tm/ltm/profile/server-ssl/*]
    path: /ciphers
    comparison: [text, cipher-choice]
    why: The device takes a string of ciphers only without a group.
  - resource: /mgmt/tm/*/monitor/**
    path: /userDefined
    comparison: [text, user-defined]
    sent_whole: true
    why: The device takes a monitor's variables in one field, and returns each under apiRawValues.
  - resource: /mgmt/tm/ltm/profile/**
    path: /certKeyChain
    list: set
    key: name
    why: Certificates are matched by the name of their entry.
  - resource: /mgmt/tm/ltm/profile/**
    path: /tmOptions
    comparison: word-set
    list: set
    why: Options come in any order, and some versions return them as text in braces.
  - resource: /mgmt/tm/ltm/profile/**
    path: [/enforcement/knownMethods, /encryptCookies, /xffAlternativeNames, /fallbackStatusCodes,
           /responseHeadersPermitted, /explicitProxy/hostNames, /activationModes, /*Include,
           /*Includes, /*Exclude, /*ForStatCollection, /notificationEmailAddresses]
    list: set
    why: The device returns these in its own order.
  - resource: [/mgmt/tm/ltm/profile/**, /mgmt/tm/ltm/persistence/**]
    path: [/headerInsert, /*Pattern]
    comparison: [text, unescaped]
    why: The device puts a backslash before a question mark or a backslash.

  - resource: /mgmt/tm/ltm/data-group/*/*
    path: /type
    updatable: false
    why: A data group's type is fixed when it is created.
  - resource: /mgmt/tm/ltm/data-group/internal/*
    path: /records
    key: name
    why: Records are matched by name.
  - resource: /mgmt/tm/ltm/data-group/internal/*
    path: ["/records[*]/name", "/records[*]/data"]
    comparison: [text, unescaped]
    unset: [""]
    why: A record is case-sensitive text, in which the device escapes question marks and backslashes.
  - resource: /mgmt/tm/ltm/data-group/internal/*
    when: {/type: ip}
    path: "/records[*]/name"
    comparison: ip-network
    why: The device writes an address record with a prefix length.
  - resource: /mgmt/tm/ltm/data-group/external/*
    path: /records
    read_only: true
    why: An external data group's records are in its file, which is compared by checksum.
