# What a reply shows for a leaf that was left out. Under PUT, such a value is no change.
format: 1
rules:
  # Interfaces.
  - model:
      - "/interfaces/interface[*]/config/enabled"
      - /lldp/config/enabled
      - "/lldp/interfaces/interface[*]/config/enabled"
    default: true
    why: Interfaces and LLDP are on by default.
  - model: "/interfaces/interface[*]/config/tpid"
    default: "openconfig-vlan-types:TPID_0X8100"
    why: The default tag type is 802.1Q.
  - model:
      - "/interfaces/interface[*]/hold-time/config/up"
      - "/interfaces/interface[*]/hold-time/config/down"
    default: 0
    why: By default a link change is not held back.
  - model: "/interfaces/interface[*]/aggregation/config/distribution-hash"
    default: src-dst-ipport
    why: By default a LAG hashes addresses and ports.
  - model: "/lacp/interfaces/interface[*]/config/interval"
    default: SLOW
    why: LACP is slow by default.
  - model: "/lacp/interfaces/interface[*]/config/lacp-mode"
    default: ACTIVE
    why: LACP is active by default.
  - model:
      - /lacp/config/system-priority
      - "/stp/**/bridge-priority"
    default: 32768
    why: The default priority is the middle of the range.
  - model: "/stp/**/hold-count"
    default: 6
    why: This is the default hold count.
  - model: /lldp/config/tx-interval
    default: 30
    why: This is LLDP's default interval.
  - model: /lldp/config/tx-hold
    default: 4
    why: This is LLDP's default hold multiplier.
  - model:
      - /lldp/config/reinit-delay
      - /lldp/config/tx-delay
    default: 2
    why: This is LLDP's default delay.
  - model: /lldp/config/max-neighbors-per-port
    default: 10
    why: This is LLDP's default limit.

  # System services.
  - model: "/system/dns/servers/server[*]/config/port"
    default: 53
    why: This is the standard DNS port.
  - model: "/system/ntp/servers/server[*]/config/port"
    default: 123
    why: This is the standard NTP port.
  - model: "/system/ntp/servers/server[*]/config/version"
    default: 4
    why: This is the default NTP version.
  - model: "/system/ntp/servers/server[*]/config/association-type"
    default: SERVER
    why: By default an NTP source is a server.
  - model:
      - "/system/ntp/servers/server[*]/config/iburst"
      - "/system/ntp/servers/server[*]/config/prefer"
      - /system/logging/config/include-hostname
      - /system/ntp/config/enabled
      - /system/ntp/config/enable-ntp-auth
      - /system/aaa/tls/config/verify-client
      - /system/logging/host-logs/config/remote-forwarding/enabled
      - "/tenants/tenant[*]/config/appliance-mode/enabled"
    default: false
    why: This is off by default.
  - model: "/system/logging/remote-servers/remote-server[*]/config/remote-port"
    default: 514
    why: This is the standard syslog port.
  - model: "/system/logging/remote-servers/remote-server[*]/config/proto"
    default: udp
    why: Logs go over UDP by default.
  - model: "/system/logging/sw-components/sw-component[*]/config/severity"
    default: INFORMATIONAL
    why: This is a component's default log level.
  - model: /system/snmp/config/port
    default: 161
    why: This is the standard SNMP port.
  - model:
      - "/system/snmp/users/user[*]/config/authentication-protocol"
      - "/system/snmp/users/user[*]/config/privacy-protocol"
    default: none
    why: By default an SNMP user has no authentication or privacy.
  - model: /system/settings/config/portgroup-confirmation-warning
    default: "on"
    why: The warning is on by default.

  # Logins.
  - model: "/system/aaa/server-groups/server-group[*]/servers/server[*]/tacacs/config/port"
    default: 49
    why: This is the standard TACACS+ port.
  - model: "/system/aaa/server-groups/server-group[*]/servers/server[*]/radius/config/auth-port"
    default: 1812
    why: This is the standard RADIUS port.
  - model: "/system/aaa/authentication/users/user[*]/config/expiry-date"
    default: "-1"
    why: By default an account never expires.
  - model: "/system/aaa/authentication/users/user[*]/config/tally-count"
    default: 0
    why: A new account has no failed logins.
  - model: "/system/aaa/authentication/users/user[*]/config/expiry-status"
    default: enabled
    why: A new account is enabled.
  - model: /system/aaa/authentication/config/basic/enabled
    default: true
    why: Basic authentication is on by default.
  - model: /system/aaa/restconf-token/config/lifetime
    default: 15
    why: By default a token lasts 15 minutes.
  - model: /system/aaa/tls/config/verify-client-depth
    default: 1
    why: This is the default length of a client's chain.

  # Tenants and partitions.
  - model: "/tenants/tenant[*]/config/type"
    default: BIG-IP
    why: A tenant is a BIG-IP by default.
  - model: "/tenants/tenant[*]/config/running-state"
    default: configured
    why: By default a tenant is not started.
  - model: "/tenants/tenant[*]/config/dag-ipv6-prefix-length"
    default: 128
    why: By default the whole IPv6 address is hashed.
  - model: "/tenants/tenant[*]/config/tenant-auth-support"
    default: disabled
    why: This is off by default.
  - model: "/tenants/tenant[*]/config/mac-data/mac-block-size"
    default: one
    why: By default a tenant gets one MAC address.
  - model:
      - "/partitions/partition[*]/config/configuration-volume"
      - "/partitions/partition[*]/config/shared-volume"
    default: 10
    why: This is the volume's default size.
  - model: "/partitions/partition[*]/config/images-volume"
    default: 15
    why: This is the volume's default size.
  - model: "/partitions/partition[*]/config/pxe-server"
    default: internal
    why: By default blades boot from the controller.
  - model: "/slots/slot[*]/enabled"
    default: true
    why: A slot is on by default.

  # Management addresses.
  - model: ["**/mgmt-ip/**/ipv6/**/address", "**/mgmt-ip/**/ipv6/gateway"]
    unset: ["::", ""]
    why: An IPv6 address that is not set reads back like this.
  - model: ["**/mgmt-ip/**/ipv4/**/address", "**/mgmt-ip/**/ipv4/gateway"]
    unset: [0.0.0.0, ""]
    why: An IPv4 address that is not set reads back like this.
  - model: "**/mgmt-ip/**/prefix-length"
    default: 0
    why: An address that is not set has length 0.

  # Defaults that are no fixed value.
  - model:
      - "/tenants/tenant[*]/config/storage/size"
      - "/tenants/tenant[*]/config/max-nodes"
      - "/system/aaa/authentication/users/user[*]/config/last-change"
    unmentioned: keep
    why: The device chooses this value when it is left out.
  - model:
      - "/vlans/vlan[*]/config/vlan-id"
      - "**/interfaces/interface[*]/config/name"
      - "/tenants/tenant[*]/config/name"
      - "/system/**[*]/config/name"
      - "/system/**/servers/server[*]/config/address"
      - "/system/dns/host-entries/host-entry[*]/config/hostname"
      - "/system/ntp/ntp-keys/ntp-key[*]/config/key-id"
      - "/system/logging/remote-servers/remote-server[*]/config/host"
      - "/system/logging/**/selector[*]/config/*"
      - "/system/aaa/authentication/users/user[*]/config/username"
      - "/system/aaa/authentication/roles/role[*]/config/rolename"
    unmentioned: keep
    why: An entry's `config` repeats its key.
