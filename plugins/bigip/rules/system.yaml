# Network, system, authentication, GTM and firewall objects.
format: 1
rules:
  - resource: /mgmt/tm/net/self/*
    path: /address
    comparison: ip-network
    updatable: false
    why: A self IP keeps the address that it was created with.
  - resource: [/mgmt/tm/net/self/*, /mgmt/tm/net/self-allow]
    path: [/allowService, /defaults]
    list: set
    single: true
    unset: ["", none, [], [none]]
    comparison: [text, service, word-set]
    why: The device writes a service as protocol and port number, in its own order, and all as a word.
  - resource: [/mgmt/tm/net/route/*, /mgmt/tm/sys/management-route/*]
    path: /network
    updatable: false
    why: A route keeps the network that it was created with.
  - resource: /mgmt/tm/net/route/*
    path: [/gw, /pool, /tmInterface, /blackhole]
    comparison: route-way
    why: A route has one way out, and a new one displaces the old.
  - resource: /mgmt/tm/net/tunnels/tunnel/*
    path: [/profile, /trafficGroup]
    updatable: false
    why: A tunnel's profile and traffic group are fixed when it is created.
  - resource: [/mgmt/tm/net/vlan/*, /mgmt/tm/net/trunk/*]
    path: /interfaces
    list: set
    key: name
    why: The device returns interfaces in its own order.
  - resource: /mgmt/tm/net/vlan-group/*
    path: /members
    list: set
    comparison: own-reference
    why: The device writes each VLAN as a full path, in its own order.
  - resource: /mgmt/tm/net/route-domain/*
    path: /parent
    comparison: [reference, own-reference]
    why: The device writes a reference as a full path.
  - resource: [/mgmt/tm/net/route-domain/*, /mgmt/tm/vcmp/guest/*]
    path: [/routingProtocol, /allowedSlots]
    list: set
    why: The device returns these in its own order.
  - resource: [/mgmt/tm/net/timer-policy/*, /mgmt/tm/net/dns-resolver/*, /mgmt/tm/ltm/dns/cache/**]
    path: [/rules, "**/timers", /forwardZones, "**/nameservers"]
    key: name
    why: These are matched by name.

  - resource: /mgmt/tm/cm/traffic-group/*
    path: "/haOrder[*]"
    comparison: [reference, own-reference]
    why: The device writes a reference as a full path.
  - resource: /mgmt/tm/cm/traffic-group/*
    path: /mac
    comparison: insensitive
    why: The device writes a MAC address in small letters.
  - resource: [/mgmt/tm/sys/ntp, /mgmt/tm/sys/snmp]
    path: [/servers, /allowedAddresses, /agentAddresses]
    list: set
    comparison: [text, ip-network]
    why: The order of these addresses means nothing.
  - resource: [/mgmt/tm/sys/httpd, /mgmt/tm/sys/sshd]
    path: /allow
    list: set
    single: true
    comparison: [insensitive, ip-network]
    why: The device returns the allowed addresses in its own order, and capitalises All.
  - resource: /mgmt/tm/sys/dns
    path: "/nameServers[*]"
    comparison: [text, ip-address]
    why: The device shortens IPv6 addresses.
  - resource: /mgmt/tm/sys/db/*
    path: /value
    unset: [""]
    why: Here "none" is an ordinary value.

  - resource: /mgmt/tm/sys/file/*/*
    path: /checksum
    comparison: file-content
    why: The device never returns a file, only the checksum of its content.
  - resource: /mgmt/tm/sys/file/*/*
    path: /sourcePath
    comparison: ignore
    write_only: true
    why: Where a file came from says nothing about its content; the checksum does.
  - resource: /mgmt/tm/sys/file/data-group/*
    path: /type
    updatable: false
    why: A data group's type is fixed when it is created.

  - resource: /mgmt/tm/auth/user/*
    path: /password
    secret: compared
    comparison: password-hash
    why: The device returns a hash of the password, which it can be checked against.
  - resource: [/mgmt/tm/sys/snmp/users/*, /mgmt/tm/sys/smtp-server/*]
    path: [/password, /authPassword, /privacyPassword]
    write_only: true
    why: The device returns this password only encrypted, under another name.
  - resource: [/mgmt/tm/sys/snmp/**, /mgmt/tm/*/monitor/**]
    path: ["**/communityName", "**/community"]
    secret: compared
    why: A community string is a password.
  - resource: /mgmt/tm/auth/user/*
    path: /partitionAccess
    key: name
    why: A user's roles are matched by partition.
  - resource: /mgmt/tm/auth/radius/*
    path: "/servers[*]"
    comparison: [reference, own-reference]
    why: The device writes a reference as a full path.
  - resource: /mgmt/tm/apm/acl/*
    path: /type
    updatable: false
    why: An ACL's type is fixed when it is created.

  - resource: /mgmt/tm/gtm/wideip/*/*
    path: /pools
    rank: order
    why: A wide IP tries its pools by their order field.
  - resource: /mgmt/tm/gtm/wideip/*/*
    path: /aliases
    list: set
    why: The order of aliases means nothing.
  - resource: /mgmt/tm/gtm/wideip/*/*
    path: /lastResortPool
    comparison: typed-reference
    why: The device writes the pool as its record type and full path.
  - resource: /mgmt/tm/gtm/pool/*/*
    path: /members
    rank: memberOrder
    why: A GTM pool tries its members by their memberOrder field.
  - resource: /mgmt/tm/gtm/server/*
    path: [/virtualServers, /addresses]
    key: name
    why: These are matched by name.

  - resource: /mgmt/tm/security/**
    path: /rules
    list: ordered
    key: name
    why: Firewall rules are tried in order.
  - resource: &lists [/mgmt/tm/security/**, /mgmt/tm/net/address-list/*, /mgmt/tm/net/port-list/*]
    path: ["**/fqdns", "**/geo", "**/icmp"]
    list: set
    key: {fields: [name], joined_by: listed-name}
    why: The device returns these in its own order, and a bare value is an element of that name.
  - resource: *lists
    path: "**/addresses"
    list: set
    key: {fields: [name], joined_by: listed-address}
    why: The device returns addresses in its own order and spelling, and a bare one is an element of that name.
  - resource: *lists
    path: "**/ports"
    list: set
    key: {fields: [name], joined_by: listed-port}
    why: The device returns ports as numbers, in its own order, and a bare one is an element of that name.
  - resource: /mgmt/tm/security/**
    path: /daysOfWeek
    list: set
    why: The device returns these in its own order.
  - resource: /mgmt/tm/gtm/region/*
    path: /regionMembers
    key: {fields: [name], joined_by: listed-name}
    why: The device returns these in its own order, and a bare value is an element of that name.
  - resource: /mgmt/tm/gtm/topology/*
    path: /name
    comparison: listed-name
    why: The device puts two spaces between the halves of a record's name.
  - resource: [/mgmt/tm/security/**, /mgmt/tm/gtm/server/*]
    path: "**/addresses[*]/name"
    comparison: [text, ip-network]
    why: The device shortens IPv6, and drops a host's prefix length and the default route domain.
  - resource: /mgmt/tm/security/**
    path: "**/ports[*]/name"
    comparison: [text, port]
    why: The device turns a service name into its port number.
  - resource: /mgmt/tm/security/firewall/**
    path: ["**/addressLists", "**/portLists"]
    list: set
    comparison: [reference, own-reference]
    why: The device writes each list as a full path, in its own order.
  - resource: /mgmt/tm/security/firewall/**
    path: ["**/placeAfter", "**/placeBefore"]
    write_only: true
    why: The device takes a rule's place when it is written, and does not return it.
