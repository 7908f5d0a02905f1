# What holds for every iControl REST object, listed here or not.
format: 1
rules:
  - path: "**"
    comparison: [text, boolean-or-word, device-word]
    why: The device spells a number as a number, as text or as a word such as indefinite, and a boolean as each field's own word.
  - path: "**"
    unset: ["", none, [], false]
    why: An unset value reads back as absent, "none", "" or an empty list, and a false flag is left out.
  - path: "**"
    read_from: "*Reference/items"
    why: A subcollection is written under its name, and read from the items of its reference.
  - path: "**"
    key: {fields: [partition, subPath, name], joined_by: own-path}
    why: The device lists named elements in its own order, and splits a path into partition and name.
  - path: [/profiles, /persist, /destinations, /allow, /exclude, /require]
    key: {fields: [partition, subPath, name], joined_by: element-path}
    why: The device lists these in its own order, and finds a stock object in /Common.

  - path: /kind
    read_only: checked
    why: It names the object's type, which its URI decides. This may be another type's reply.
  - path: ["**/kind", "**/selfLink", "**/generation", "**/fullPath", "**/*Reference", "**/ephemeral",
           /vsIndex, /ifIndex, /unit, /revision, /lastModified, /lastModifiedTime, /lastUpdateTime,
           /lastUpdateMicros, /createTime, /creationTime, /createdBy, /updatedBy]
    read_only: true
    why: The device keeps this field itself.
  - path: /name
    comparison: [text, own-name]
    updatable: false
    why: The URI names the object, and the device cannot rename it.
  - path: [/partition, /subPath]
    updatable: false
    why: The URI names the object, and the device cannot move it.
  - path: /partition
    default: Common
    comparison: partition
    why: The device takes a partition with or without its slash, and a reply to a bare name leaves out Common.

  - path: ["**/description", "**/username", "**/metadata[*]/value"]
    comparison: text
    why: Free text is kept as it was sent.
  - path: "**/metadata[*]/value"
    unset: [""]
    why: An empty value is left out, and "none" is ordinary text here.
  - path: ["**/enabled", "**/disabled", "**/*Enabled", "**/*Disabled", "**/tagged", "**/untagged"]
    unset: [false, "false", "no"]
    why: Of a pair of flags, the device shows only the one that is true.
  - path: [/blackhole, /ipForward, /l2Forward, /reject, /internal, /stateless, /dhcpRelay]
    unset: [false, "false"]
    why: The device shows this flag only when it is true.
  - path: "**/rateLimit"
    unset: [0, "0", disabled]
    why: A limit of zero reads back as disabled.

  - resource: [/mgmt/tm/ltm/virtual/*, /mgmt/tm/ltm/message-routing/**, /mgmt/tm/gtm/wideip/*/*,
               /mgmt/tm/gtm/listener/*]
    path: "/rules[*]"
    comparison: [reference, own-reference]
    why: The device writes each iRule as a full path, and runs them in order.

  - path: ["**/vlans", "**/egressInterfaces", /securityLogProfiles, /transferClients]
    list: set
    why: The device returns these in its own order.
  - path: /apiRawValues/verificationStatus
    read_only: true
    why: The device keeps this field itself.
  - path: "**/metadata"
    key: name
    why: Metadata is matched by name.

  - path: ["**/address", "**/*Address", "**/gw", "**/gateway", "**/*Ip", /dns64Prefix, "**/mask", "**/*Mask",
           "**/translation"]
    comparison: [text, ip-address, boolean-or-word]
    why: The device shortens IPv6, writes zeros as any or any6, and drops the default route domain.
  - path: ["**/source", "**/network", "**/subnet", "**/*Subnet"]
    comparison: [text, ip-network]
    why: The device writes a network with a prefix length, or as default or default-inet6.
  - path: ["**/port", "**/*Port"]
    comparison: [text, port, boolean-or-word]
    why: The device turns a service name into its port number.
  - path: "**/ipProtocol"
    comparison: [text, protocol]
    why: The device turns a protocol number into its name.
  - path: "**/destination"
    comparison: [text, destination]
    why: The device writes a destination as a full path with a port number.
  - path: "**/monitor"
    comparison: monitor-rule
    why: The device writes monitors as full paths, in its own order and spacing.
  - path: "**/apiAnonymous"
    comparison: trimmed
    why: The device strips white space from both ends of a script.

  - path: ["**/password", "**/secret", "**/passphrase", "**/*Password", "**/*Secret",
           "**/*Passphrase", "**/*PasswordEncrypted", "**/passwordEncrypted", "**/bindPw",
           "**/presharedKey", "**/presharedKeyEncrypted", "**/*SecretKey"]
    secret: encrypted
    why: The device returns a secret encrypted, so only whether one is set can be compared.
  - path: ["**/requirePassword", "**/*RequirePassword"]
    secret: false
    why: This is a switch, not a secret.
