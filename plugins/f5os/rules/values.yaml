# Leaves whose type allows more, or fewer, spellings than usual.
format: 1
rules:
  - path:
      - "**/name"
      - "**/description"
      - "**/username"
      - "**/rolename"
      - "**/portgroup_name"
      - "**/aggregate-id"
      - "**/iso-version"
      - "**/*-banner"
      - "**/system-name"
      - "**/system-description"
      - "**/sysName"
      - "**/sysContact"
      - "**/sysLocation"
      - "**/config/interface"
      - "**/config/community"
      - "**/config/user"
    comparison: [text, boolean-or-text]
    why: This is text even when it looks like a number, so 1.10 is not 1.1.
  - path: "**/certificate"
    model: "**/ca-bundle[*]/**/content"
    comparison: trimmed
    why: The device keeps a PEM file without its last line end.
  - path: "**/description"
    unset: [""]
    why: A cleared description reads back empty or not at all.

  - path:
      - "**/port-speed"
      - "**/tpid"
      - "**/facility"
      - "**/key-type"
      - "**/authentication-method"
      - "**/authorization-method"
      - "**/accounting-method"
      - "**/enabled-protocol"
      - "**/edge-port"
    model: ["**/interface[*]/config/type", "**/server-group[*]/config/type"]
    comparison: [identity, number-or-text]
    why: No two identities of this leaf share a name, so the module does not count.
  - path: "**/type"
    comparison: [optional-prefix, number-or-text, boolean-or-text]
    why: An identity may be written without its module.

  - path:
      - "**/address"
      - "**/*-address"
      - "**/gateway"
      - "**/host"
      - "**/hostname"
      - "**/domain-name"
      - "**/search"
      - "**/alias"
    model: "/tenants/**/mgmt-ip"
    comparison: [address, insensitive, number-or-text]
    why: An IPv6 address has many spellings, and case counts in no address or domain name.

  - path: "**/trunk-vlans"
    model: "/stp/mstp/mst-instances/**/config/vlan"
    comparison: vlan-ranges
    why: A range such as 10..12 stands for each VLAN in it.
