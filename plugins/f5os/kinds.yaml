# A kind manages only the fields that it is given, and a list that it is given whole.
vlan:
  uri: /data/openconfig-vlan:vlans/vlan={id}
  rules: &partial
    - when: {method: PUT}
      path: "**/*"
      unmentioned: keep
      why: A kind leaves alone what it is not given.
  fields:
    id:
      type: integer
      required: true
      disposition: ["/openconfig-vlan:vlan[0]/vlan-id", "/openconfig-vlan:vlan[0]/config/vlan-id"]
    name: {type: string, disposition: "/openconfig-vlan:vlan[0]/config/name"}

lag:
  uri: /data/openconfig-interfaces:interfaces/interface={name}
  rules: *partial
  fields:
    name:
      type: string
      required: true
      disposition:
        - "/openconfig-interfaces:interface[0]/name"
        - "/openconfig-interfaces:interface[0]/config/name"
    interface_type:
      default: lag
      choices: {lag: "iana-if-type:ieee8023adLag"}
      disposition: "/openconfig-interfaces:interface[0]/config/type"
    description: {type: string, disposition: "/openconfig-interfaces:interface[0]/config/*"}
    enabled: {type: boolean, disposition: "/openconfig-interfaces:interface[0]/config/*"}
    lag_type:
      choices: {lacp: LACP, static: STATIC}
      disposition: "/openconfig-interfaces:interface[0]/openconfig-if-aggregate:aggregation/config/lag-type"
    hash:
      choices: [dst-mac, src-dst-mac, src-dst-ipport]
      disposition: "/openconfig-interfaces:interface[0]/openconfig-if-aggregate:aggregation/config/f5-if-aggregate:distribution-hash"
    native_vlan:
      type: integer
      disposition: "/openconfig-interfaces:interface[0]/openconfig-if-aggregate:aggregation/openconfig-vlan:switched-vlan/config/native-vlan"
    trunk_vlans:
      type: list
      disposition: "/openconfig-interfaces:interface[0]/openconfig-if-aggregate:aggregation/openconfig-vlan:switched-vlan/config/trunk-vlans"

lag_member:
  uri: /data/openconfig-interfaces:interfaces/interface={port}/openconfig-if-ethernet:ethernet/config/openconfig-if-aggregate:aggregate-id
  fields:
    port: {type: string, required: true}
    lag: {type: string, required: true, disposition: "/openconfig-if-aggregate:aggregate-id"}

lacp:
  uri: /data/openconfig-lacp:lacp/interfaces/interface={lag}
  rules: *partial
  fields:
    lag:
      type: string
      required: true
      disposition: ["/openconfig-lacp:interface[0]/name", "/openconfig-lacp:interface[0]/config/name"]
    interval:
      choices: {fast: FAST, slow: SLOW}
      disposition: "/openconfig-lacp:interface[0]/config/interval"
    mode:
      choices: {active: ACTIVE, passive: PASSIVE}
      disposition: "/openconfig-lacp:interface[0]/config/lacp-mode"

dns:
  uri: /data/openconfig-system:system/dns
  rules: *partial
  fields:
    servers:
      type: list
      elements: string
      disposition:
        - "/openconfig-system:dns/servers/server[*]/address"
        - "/openconfig-system:dns/servers/server[*]/config/address"
    search: {type: list, elements: string, disposition: "/openconfig-system:dns/config/search"}

ntp:
  uri: /data/openconfig-system:system/ntp
  rules: *partial
  fields:
    enabled: {type: boolean, disposition: "/openconfig-system:ntp/config/enabled"}
    authentication: {type: boolean, disposition: "/openconfig-system:ntp/config/enable-ntp-auth"}
    keys:
      type: list
      disposition: "/openconfig-system:ntp/ntp-keys/ntp-key"
      fields:
        id: {type: integer, required: true, disposition: [key-id, config/key-id]}
        type:
          disposition: config/key-type
          choices:
            md5: "f5-system-ntp:F5_NTP_AUTH_MD5"
            sha1: "f5-system-ntp:F5_NTP_AUTH_SHA1"
            sha256: "f5-system-ntp:F5_NTP_AUTH_SHA256"
            sha384: "f5-system-ntp:F5_NTP_AUTH_SHA384"
            sha512: "f5-system-ntp:F5_NTP_AUTH_SHA512"
        value: {type: string, disposition: config/key-value}
    servers:
      type: list
      disposition: "/openconfig-system:ntp/servers/server"
      fields:
        address: {type: string, required: true, disposition: [address, config/address]}
        port: {type: integer, disposition: config/port}
        iburst: {type: boolean, disposition: config/iburst}
        prefer: {type: boolean, disposition: config/prefer}
        key: {type: integer, disposition: "config/f5-openconfig-system-ntp:key-id"}

tenant:
  uri: /data/f5-tenants:tenants/tenant={name}
  rules: *partial
  fields:
    name:
      type: string
      required: true
      disposition: ["/f5-tenants:tenant[0]/name", "/f5-tenants:tenant[0]/config/name"]
    type: {type: string, disposition: "/f5-tenants:tenant[0]/config/type"}
    image: {type: string, disposition: "/f5-tenants:tenant[0]/config/image"}
    deployment_file: {type: string, disposition: "/f5-tenants:tenant[0]/config/deployment-file"}
    nodes: {type: list, elements: integer, disposition: "/f5-tenants:tenant[0]/config/nodes"}
    mgmt_ip: {type: string, disposition: "/f5-tenants:tenant[0]/config/mgmt-ip"}
    prefix_length: {type: integer, disposition: "/f5-tenants:tenant[0]/config/prefix-length"}
    gateway: {type: string, disposition: "/f5-tenants:tenant[0]/config/gateway"}
    vlans: {type: list, elements: integer, disposition: "/f5-tenants:tenant[0]/config/vlans"}
    vcpus: {type: integer, disposition: "/f5-tenants:tenant[0]/config/vcpu-cores-per-node"}
    memory_mb: {type: integer, disposition: "/f5-tenants:tenant[0]/config/memory"}
    disk_gb: {type: integer, disposition: "/f5-tenants:tenant[0]/config/storage/size"}
    cryptos: {choices: [enabled, disabled], disposition: "/f5-tenants:tenant[0]/config/cryptos"}
    appliance_mode:
      type: boolean
      disposition: "/f5-tenants:tenant[0]/config/appliance-mode/enabled"
    mac_block_size:
      choices: [one, small, medium, large]
      disposition: "/f5-tenants:tenant[0]/config/mac-data/f5-tenant-l2-inline:mac-block-size"
    running_state:
      choices: [configured, provisioned, deployed]
      disposition: "/f5-tenants:tenant[0]/config/running-state"

user:
  uri: /data/openconfig-system:system/aaa/authentication/f5-system-aaa:users/user={name}
  method: PATCH
  fields:
    name:
      type: string
      required: true
      disposition: ["/f5-system-aaa:user[0]/username", "/f5-system-aaa:user[0]/config/username"]
    role: {type: string, disposition: "/f5-system-aaa:user[0]/config/role"}
    password: {type: string, disposition: "/f5-system-aaa:user[0]/config/password"}
