# What generated.yaml cannot tell. `trueup_sdk::catalogue` describes the keys.

# Fields that mean the same in every type, at any depth. A name that starts with `*` is an ending.
any:
  stock: [f5-default, f5-aes, f5-ecc, f5-secure, http2_head_f5, udp_preserve_ttl]
  fields:
    appService: {refers_to: [sys/application/service]}
    defaultsFrom: {refers_to: [.]}
    pool: {refers_to: [ltm/pool]}
    "*Pool": {refers_to: [ltm/pool]}
    poolName: {refers_to: [ltm/pool]}
    snatpool: {refers_to: [ltm/snatpool]}
    proberPool: {refers_to: [gtm/prober-pool]}
    "*easepoolName": {refers_to: [apm/resource/leasepool]}
    rule: {refers_to: [ltm/rule]}
    irule: {refers_to: [ltm/rule]}
    datagroup: {refers_to: [ltm/data-group/*]}
    profile: {refers_to: [ltm/profile/*, net/tunnels/*, net/routing/profile/bgp]}
    "*Profile": {refers_to: [ltm/profile/*]}
    fallbackPersistence: {refers_to: [ltm/persistence/*]}
    cipherGroup: {refers_to: [ltm/cipher/group], excludes: [ciphers]}
    ciphers: {excludes: [cipherGroup]}
    policy: {refers_to: [ltm/policy, security/nat/policy, asm/policy]}
    "*EnforcedPolicy": {refers_to: [security/firewall/policy]}
    "*StagedPolicy": {refers_to: [security/firewall/policy]}
    enforcedPolicy: {refers_to: [security/firewall/policy]}
    stagedPolicy: {refers_to: [security/firewall/policy]}
    "*EvictionPolicy": {refers_to: [ltm/eviction-policy]}
    bwcPolicy: {refers_to: [net/bwc/policy]}
    servicePolicy: {refers_to: [net/service-policy]}
    timerPolicy: {refers_to: [net/timer-policy]}
    ipsecPolicy: {refers_to: [net/ipsec/ipsec-policy]}
    ipIntelligencePolicy: {refers_to: [security/ip-intelligence/policy]}
    "*ccessPolicy": {refers_to: [apm/policy/access-policy]}
    addressLists: {shape: list, refers_to: [security/firewall/address-list, net/address-list, security/shared-objects/address-list]}
    portLists: {shape: list, refers_to: [security/firewall/port-list, net/port-list, security/shared-objects/port-list]}
    "*AddressList": {refers_to: [net/address-list, security/firewall/address-list, security/shared-objects/address-list]}
    "*PortList": {refers_to: [net/port-list, security/firewall/port-list, security/shared-objects/port-list]}
    ruleList: {refers_to: [security/firewall/rule-list]}
    schedule: {refers_to: [security/firewall/schedule]}
    securityLogProfiles: {shape: list, refers_to: [security/log/profile]}
    vlan: {refers_to: [net/vlan, net/vlan-group, net/tunnels/tunnel]}
    vlans: {shape: list, refers_to: [net/vlan, net/vlan-group, net/tunnels/tunnel]}
    egressInterfaces: {shape: list, refers_to: [net/vlan, net/vlan-group, net/tunnels/tunnel]}
    tmInterface: {refers_to: [net/vlan, net/vlan-group, net/tunnels/tunnel]}
    tunnelName: {refers_to: [net/tunnels/tunnel]}
    routeDomain: {refers_to: [net/route-domain]}
    dnsResolver: {refers_to: [net/dns-resolver]}
    rateClass: {refers_to: [net/rate-shaping/class]}
    trafficMatchingCriteria: {refers_to: [ltm/traffic-matching-criteria]}
    trafficGroup: {refers_to: [cm/traffic-group]}
    haGroup: {refers_to: [sys/ha-group]}
    "*Publisher": {refers_to: [sys/log-config/publisher]}
    remoteHighSpeedLog: {refers_to: [sys/log-config/destination/*]}
    smtpConfig: {refers_to: [sys/smtp-server]}
    tsigKey: {refers_to: [ltm/dns/tsig-key]}
    "*TsigKey": {refers_to: [ltm/dns/tsig-key]}
    dnsExpressServer: {refers_to: [ltm/dns/nameserver]}
    transferClients: {shape: list, refers_to: [ltm/dns/nameserver]}
    transportConfig: {refers_to: [ltm/message-routing/generic/transport-config]}
    peers: {shape: list, refers_to: [ltm/message-routing/diameter/peer, ltm/message-routing/generic/peer]}
    routes: {shape: list, refers_to: [ltm/message-routing/generic/route]}
    cert: {refers_to: [sys/file/ssl-cert]}
    chain: {refers_to: [sys/file/ssl-cert]}
    caFile: {refers_to: [sys/file/ssl-cert]}
    clientCertCa: {refers_to: [sys/file/ssl-cert]}
    "*Cert": {refers_to: [sys/file/ssl-cert]}
    "*CertFile": {refers_to: [sys/file/ssl-cert]}
    "*CaKey": {refers_to: [sys/file/ssl-key]}
    "*signerKey": {refers_to: [sys/file/ssl-key]}
    crlFile: {refers_to: [sys/file/ssl-crl]}
    externalFileName: {refers_to: [sys/file/data-group]}
    datacenter: {refers_to: [gtm/datacenter]}
    description: {words: ["true", "false"]}
    metadata: {shape: named, fields: {value: {}, appService: {}, persist: {default: "true", words: ["true", "false"]}}}
    # Of each pair, the device shows and takes only the one that is true.
    enabled: {shape: flag, excludes: [disabled]}
    disabled: {shape: flag, excludes: [enabled]}
    vlansEnabled: {shape: flag, excludes: [vlansDisabled]}
    vlansDisabled: {shape: flag, excludes: [vlansEnabled]}
    tagged: {shape: flag, excludes: [untagged]}
    untagged: {shape: flag, excludes: [tagged]}
    egressInterfacesEnabled: {shape: flag, excludes: [egressInterfacesDisabled]}
    egressInterfacesDisabled: {shape: flag, excludes: [egressInterfacesEnabled]}
    authenticationEnabled: {shape: flag, excludes: [authenticationDisabled]}
    authenticationDisabled: {shape: flag, excludes: [authenticationEnabled]}
    tmDefault: {words: ["yes", "no"]}
    log: {words: ["yes", "no"]}
    debug: {words: ["yes", "no"]}
    pollIntervalGlobal: {words: ["yes", "no"], default: "yes"}
    samplingRateGlobal: {words: ["yes", "no"], default: "yes"}

# The device itself
sys/provision: {tier: 0, fields: {level: {default: none}, cpuRatio: {default: 0}, diskRatio: {default: 0}, memoryRatio: {default: 0}}}
auth/partition: {tier: 1, listed: prunable, stock: [Common], fields: {defaultRouteDomain: {default: 0}}}
sys/folder:
  tier: 2
  listed: prunable
  # With the folders in which F5's tools keep their state.
  stock: [EPSEC, ServiceDiscovery, appsvcs, atgTeem, datasync-*, __*, f5-*, f5_*]
  fields: {hidden: {default: "false"}, inheritedDevicegroup: {default: "true"}, inheritedTrafficGroup: {default: "true"}, noRefCheck: {default: "false"}}
sys/db: {tier: 3, fields: {defaultValue: {read_only: true}, scfConfig: {read_only: true}, valueRange: {read_only: true}}}
sys/global-settings: {fields: {hostname: {per_unit: true}}}
sys/dns: {fields: {nameServers: {shape: list}, search: {shape: list}}}
sys/ntp: {fields: {servers: {shape: list}}}
sys/snmp: {fields: {trapCommunity: {default: null, secret: true}, sysLocation: {per_unit: true}}}
sys/syslog: {fields: {remoteServers: {shape: named, fields: {host: {}, description: {}, localIp: {default: none}, remotePort: {default: 514}}}}}
sys/software/update: {listed: kept, fields: {checkStatus: {read_only: true}, errors: {read_only: true}}}
sys/management-ip: {per_unit: true}
sys/management-route: {tier: 31, per_unit: true, fields: {mtu: {default: 0}}}
sys/management-dhcp: {listed: never}
sys/state-mirroring: {per_unit: true}
sys/ha-group: {naming: bare, per_unit: true}
auth/user: {fields: {password: {}, shell: {}, sessionLimit: {default: -1}, partitionAccess: {shape: named}}}
auth/radius-server: {tier: 44}
auth/remote-role: {fields: {roleInfo: {fields: {deny: {default: disabled}, console: {words: [tmsh, disable]}}}}}
# Last, since a wrong source locks the administrators out.
auth/source: {tier: 95}
cm/traffic-group:
  tier: 22
  listed: prunable
  fields:
    autoFailbackEnabled: {default: "false"}
    autoFailbackTime: {default: 60}
    haLoadFactor: {default: 1}
    failoverMethod: {default: ha-order}
    isFloating: {read_only: true}
    unitId: {read_only: true}
cm/device-group:
  stock: [datasync-*, dos-global-dg]
  fields:
    asmSync: {default: disabled}
    autoSync: {default: disabled}
    fullLoadOnSync: {default: "false"}
    incrementalConfigSyncSizeMax: {default: 1024}
    saveOnAutoSync: {default: "false"}

# Network
net/interface:
  tier: 10
  per_unit: true
  fields: {enabled: {default: true}, macAddress: {read_only: true}, mediaActive: {read_only: true}, mediaMax: {read_only: true}}
net/trunk:
  tier: 11
  naming: bare
  listed: prunable
  per_unit: true
  fields:
    interfaces: {shape: list}
    distributionHash: {default: src-dst-ipport}
    lacp: {default: disabled}
    lacpMode: {default: active}
    lacpTimeout: {default: long}
    linkSelectPolicy: {default: auto}
    qinqEthertype: {default: "0x8100"}
    stp: {default: enabled}
    bandwidth: {read_only: true}
    cfgMbrCount: {read_only: true}
    id: {read_only: true}
    macAddress: {read_only: true}
    media: {read_only: true}
    type: {read_only: true}
    workingMbrCount: {read_only: true}
net/vlan:
  tier: 12
  listed: prunable
  fields:
    interfaces: {fields: {tagged: {}, untagged: {}, tagMode: {default: none}}}
    autoLasthop: {default: default}
    cmpHash: {default: default}
    dagRoundRobin: {default: disabled}
    dagTunnel: {default: outer}
    failsafe: {default: disabled}
    failsafeAction: {default: failover-restart-tm}
    failsafeTimeout: {default: 90}
    fwdMode: {default: l3}
    hardwareSyncookie: {default: disabled}
    learning: {default: enable-forward}
    mtu: {default: 1500}
    sourceChecking: {default: disabled}
    synFloodRateLimit: {default: 1000}
    syncacheThreshold: {default: 6000}
    sflow: {fields: {pollInterval: {default: 0}, samplingRate: {default: 0}}}
net/vlan-group: {tier: 13, listed: prunable, fields: {members: {shape: list, refers_to: [net/vlan]}}}
net/route-domain:
  tier: 13
  listed: prunable
  fields: {parent: {refers_to: [.]}, routingProtocol: {shape: list}, connectionLimit: {default: 0}, strict: {default: enabled}, throughputCapacity: {default: 0}}
net/tunnels/*: {tier: 14}
net/tunnels/tunnel: {tier: 23, listed: prunable}
net/address-list: {tier: 20, listed: prunable, stock: [_sys_*], fields: {addresses: {shape: named}}}
net/port-list: {tier: 20, listed: prunable, stock: [_sys_*], fields: {ports: {shape: named}}}
net/timer-policy: {tier: 20}
net/service-policy: {tier: 21}
net/self:
  tier: 30
  listed: prunable
  fields:
    inheritedTrafficGroup: {default: "false"}
    trafficGroup: {default: /Common/traffic-group-local-only}
    addressSource: {read_only: true}
    floating: {read_only: true}
net/dns-resolver: {tier: 32, listed: prunable}
# A route may lead through a pool, and nothing needs a route in order to be created.
net/route:
  tier: 62
  listed: prunable
  fields:
    mtu: {default: 0}
    gw: {excludes: [pool, tmInterface, blackhole]}
    pool: {excludes: [gw, tmInterface, blackhole]}
    tmInterface: {excludes: [gw, pool, blackhole]}
    blackhole: {shape: flag, excludes: [gw, pool, tmInterface]}

# Files. Those that are replaced together, such as a certificate and its key, share a tier.
sys/file/*: {tier: 40, listed: never, stock: [f5-*, f5_*], fields: {checksum: {}, sourcePath: {}}}
sys/file/data-group: {listed: kept, fields: {dataGroupDescription: {}}}
sys/file/external-monitor: {listed: kept}
sys/file/ifile: {listed: kept}
sys/file/ssl-cert: {listed: kept}
sys/file/ssl-crl: {listed: kept}
sys/file/ssl-key: {listed: kept}
ltm/ifile: {tier: 41, listed: prunable, fields: {fileName: {refers_to: [sys/file/ifile]}}}

# Local traffic
ltm/data-group/*: {tier: 41, listed: prunable, stock: [sys_APM_*, __*, f5-*, f5_*]}
ltm/data-group/internal: {fields: {records: {fields: null}}}
ltm/data-group/external: {fields: {records: {}}}
ltm/cipher/rule: {tier: 42, listed: prunable, stock: [f5-*]}
ltm/cipher/group:
  tier: 43
  listed: prunable
  stock: [f5-*]
  fields:
    allow: &rules {shape: named, refers_to: [ltm/cipher/rule]}
    exclude: *rules
    require: *rules
ltm/profile/*:
  tier: 50
  listed: prunable
  stock: [apm-forwarding-*, f5-*, f5aas-*, splitsession-default-*, wam-tcp-*, wom-default-*, wom-tcp-*]
  fields: {defaultsFrom: {}}
ltm/profile/client-ssl:
  stock: [clientssl-quic]
  fields:
    key: &key {refers_to: [sys/file/ssl-key]}
    certKeyChain: {shape: named, excludes: [cert, key, chain, passphrase], partial: true, fields: {key: *key}}
ltm/profile/server-ssl:
  stock: [cloud-service-default-ssl, do-not-remove-without-replacement, shape-api-ssl]
  fields: {key: {refers_to: [sys/file/ssl-key]}}
ltm/profile/udp: {stock: [udp_preserve_ttl]}
ltm/monitor/*:
  tier: 51
  listed: prunable
  fields: {defaultsFrom: {}, key: {refers_to: [sys/file/ssl-key]}, run: {refers_to: [sys/file/external-monitor]}}
ltm/monitor/http2: {stock: [http2, http2_head_f5]}
ltm/monitor/none: {listed: never}
ltm/default-node-monitor: {fields: {rule: {}}}
ltm/node:
  tier: 60
  listed: prunable
  fields:
    address: {default: any6}
    connectionLimit: {default: 0}
    dynamicRatio: {default: 1}
    logging: {default: disabled}
    monitor: {default: default}
    rateLimit: {default: disabled}
    ratio: {default: 1}
    session: {default: user-enabled, in_service: true}
    state: {default: user-up, in_service: true}
    fqdn: {fields: {addressFamily: {default: ipv4}, autopopulate: {default: disabled}, downInterval: {default: 5}, interval: {default: "3600"}}}
    enabled: {instead: "`session: user-enabled` or `user-disabled`, or the `node` kind's `state`"}
    disabled: {instead: "`session: user-disabled`, or the `node` kind's `state`"}
ltm/pool:
  tier: 61
  listed: prunable
  fields:
    allowNat: {default: "yes"}
    allowSnat: {default: "yes"}
    ignorePersistedWeight: {default: disabled}
    ipTosToClient: {default: pass-through}
    ipTosToServer: {default: pass-through}
    linkQosToClient: {default: pass-through}
    linkQosToServer: {default: pass-through}
    loadBalancingMode: {default: round-robin}
    minActiveMembers: {default: 0}
    minUpMembers: {default: 0}
    minUpMembersAction: {default: failover}
    minUpMembersChecking: {default: disabled}
    queueDepthLimit: {default: 0}
    queueOnConnectionLimit: {default: disabled}
    queueTimeLimit: {default: 0}
    reselectTries: {default: 0}
    serviceDownAction: {default: none}
    slowRampTime: {default: 10}
    minimumMonitors: {instead: "`monitor: min 1 of { a b }`"}
    members:
      refers_to: [ltm/node]
      fields:
        address: {default: any6}
        connectionLimit: {default: 0}
        dynamicRatio: {default: 1}
        inheritProfile: {default: enabled}
        logging: {default: disabled}
        monitor: {default: default}
        priorityGroup: {default: 0}
        rateLimit: {default: disabled}
        ratio: {default: 1}
        session: {default: user-enabled, in_service: true}
        state: {default: user-up, in_service: true}
        profiles: {}
        fqdn: {fields: {addressFamily: {default: ipv4}, autopopulate: {default: disabled}, downInterval: {default: 5}, interval: {default: "3600"}}}
        enabled: {instead: "`session: user-enabled` or `user-disabled`, or the `pool_member` kind's `state`"}
        disabled: {instead: "`session: user-disabled`, or the `pool_member` kind's `state`"}
        port: {instead: "the port in `name`, as in 192.0.2.1:80"}
ltm/snat-translation:
  tier: 62
  listed: prunable
  fields:
    arp: {default: enabled}
    connectionLimit: {default: 0}
    enabled: {default: true}
    inheritedTrafficGroup: {default: "false"}
    ipIdleTimeout: {default: indefinite}
    tcpIdleTimeout: {default: indefinite}
    udpIdleTimeout: {default: indefinite}
ltm/snatpool: {tier: 63, listed: prunable, fields: {members: {refers_to: [ltm/snat-translation]}}}
ltm/snat: {tier: 64, listed: prunable, fields: {origins: {shape: named}, translation: {refers_to: [ltm/snat-translation]}}}
ltm/nat: {tier: 64, listed: prunable}
ltm/rule: {tier: 70, listed: prunable, stock: [_sys_*]}
# A persistence profile may name an iRule.
ltm/persistence/*: {tier: 71, listed: prunable, fields: {defaultsFrom: {}}}
ltm/persistence/global-settings: {listed: kept, fields: {defaultsFrom: null}}
ltm/policy:
  tier: 72
  listed: prunable
  fields:
    strategy: {refers_to: [ltm/policy-strategy]}
    legacy: {shape: flag}
    status: {}
    draftCopy: {}
    publishedCopy: {}
    references: {read_only: true}
    hints: {shape: list}
    rules:
      fields:
        actions: {partial: true, fields: {virtual: {refers_to: [ltm/virtual]}}}
        conditions: {partial: true}
ltm/traffic-matching-criteria: {tier: 79, listed: prunable}
ltm/virtual-address:
  tier: 80
  listed: prunable
  fields:
    arp: {default: enabled}
    autoDelete: {default: "true"}
    connectionLimit: {default: 0}
    enabled: {default: "yes", words: ["yes", "no"]}
    disabled: {}
    icmpEcho: {default: enabled}
    inheritedTrafficGroup: {default: "false"}
    mask: {default: 255.255.255.255}
    routeAdvertisement: {default: disabled}
    serverScope: {default: any}
    spanning: {default: disabled}
    trafficGroup: {default: /Common/traffic-group-1}
    floating: {read_only: true}
ltm/virtual:
  tier: 81
  listed: prunable
  fields:
    profiles:
      refers_to: [ltm/profile/*, ltm/message-routing/*, apm/profile/*, pem/profile/*, security/bot-defense/profile, security/dos/profile]
      fields: {context: {default: all}}
    policies: {refers_to: [ltm/policy]}
    persist: {refers_to: [ltm/persistence/*], fields: {default: {instead: "`tmDefault`"}}}
    clonePools: {refers_to: [ltm/pool]}
    rules: {refers_to: [ltm/rule]}
    auth: {shape: list}
    trafficClasses: {shape: list}
    sourceAddressTranslation: {fields: {type: {default: none}, pool: {refers_to: [ltm/snatpool, ltm/lsn-pool]}}}
    addressStatus: {default: "yes"}
    autoLasthop: {default: default}
    cmpEnabled: {default: "yes"}
    connectionLimit: {default: 0}
    enabled: {default: true}
    disabled: {in_service: true}
    evictionProtected: {default: disabled}
    gtmScore: {default: 0}
    mask: {default: 255.255.255.255}
    mirror: {default: disabled}
    mobileAppTunnel: {default: disabled}
    nat64: {default: disabled}
    rateLimit: {default: disabled}
    rateLimitDstMask: {default: 0}
    rateLimitMode: {default: object}
    rateLimitSrcMask: {default: 0}
    serversslUseSni: {default: disabled}
    serviceDownImmediateAction: {default: none}
    source: {default: 0.0.0.0/0}
    sourcePort: {default: preserve}
    throughputCapacity: {default: 0}
    translateAddress: {default: enabled}
    translatePort: {default: enabled}
    vlansDisabled: {default: true}
    synCookieStatus: {read_only: true}
    dhcpRelay: {shape: flag}
    internal: {shape: flag}
    ipForward: {shape: flag}
    l2Forward: {shape: flag}
    reject: {shape: flag}
    stateless: {shape: flag}
    snat: {instead: "`sourceAddressTranslation: {type: ...}`, or the `virtual_server` kind's `snat`"}
    port: {instead: "the port in `destination`, as in 192.0.2.10:443"}

# Logging
sys/log-config/destination/*: {tier: 66, listed: prunable}
sys/log-config/destination/remote-high-speed-log: {tier: 65}
sys/log-config/publisher:
  tier: 67
  listed: prunable
  stock: [local-db*, sys-*]
  fields: {destinations: {shape: named, refers_to: [sys/log-config/destination/*]}}
sys/log-config/filter: {tier: 68, fields: {publisher: {refers_to: [sys/log-config/publisher]}}}
security/log/profile: {tier: 68, stock: [Log all requests, Log illegal requests, global-network, local-*]}

# Global traffic
gtm/monitor/*: {tier: 51, listed: prunable, fields: {defaultsFrom: {}, key: {refers_to: [sys/file/ssl-key]}}}
gtm/monitor/none: {listed: never}
gtm/rule: {tier: 70, listed: prunable, fields: {apiAnonymous: {}}}
gtm/datacenter:
  tier: 90
  listed: prunable
  partial: false
  fields: {enabled: {default: true}, proberFallback: {default: any-available}, proberPreference: {default: inside-datacenter}}
gtm/server:
  tier: 91
  listed: prunable
  partial: false
  fields:
    enabled: {default: true}
    disabled: {in_service: true}
    exposeRouteDomains: {default: "no"}
    iqAllowPath: {default: "yes"}
    iqAllowServiceCheck: {default: "yes"}
    iqAllowSnmp: {default: "yes"}
    limitCpuUsage: &zero {default: 0}
    limitCpuUsageStatus: &off {default: disabled}
    limitMaxBps: *zero
    limitMaxBpsStatus: *off
    limitMaxConnections: *zero
    limitMaxConnectionsStatus: *off
    limitMaxPps: *zero
    limitMaxPpsStatus: *off
    limitMemAvail: *zero
    limitMemAvailStatus: *off
    linkDiscovery: *off
    virtualServerDiscovery: *off
    proberFallback: {default: inherit}
    proberPreference: {default: inherit}
    devices: {shape: subcollection}
    virtualServers:
      shape: subcollection
      fields:
        enabled: {default: true}
        disabled: {in_service: true}
        dependsOn: {shape: named}
        limitMaxBps: *zero
        limitMaxBpsStatus: *off
        limitMaxConnections: *zero
        limitMaxConnectionsStatus: *off
        limitMaxPps: *zero
        limitMaxPpsStatus: *off
        translationPort: *zero
gtm/prober-pool: {tier: 92, listed: prunable, fields: {enabled: {default: true}, members: {shape: subcollection, refers_to: [gtm/server]}}}
gtm/pool/*:
  tier: 92
  listed: prunable
  partial: false
  fields:
    enabled: {default: true}
    alternateMode: {default: round-robin}
    dynamicRatio: &off {default: disabled}
    fallbackIp: {default: any}
    fallbackMode: {default: return-to-dns}
    limitMaxBps: &zero {default: 0}
    limitMaxBpsStatus: *off
    limitMaxConnections: *zero
    limitMaxConnectionsStatus: *off
    limitMaxPps: *zero
    limitMaxPpsStatus: *off
    loadBalancingMode: {default: round-robin}
    manualResume: *off
    maxAnswersReturned: {default: 1}
    monitor: {default: default}
    qosHitRatio: {default: 5}
    qosHops: *zero
    qosKilobytesSecond: {default: 3}
    qosLcs: {default: 30}
    qosPacketRate: {default: 1}
    qosRtt: {default: 50}
    qosTopology: *zero
    qosVsCapacity: *zero
    qosVsScore: *zero
    ttl: {default: 30}
    verifyMemberAvailability: {default: enabled}
    members:
      shape: subcollection
      refers_to: [gtm/server]
      fields:
        enabled: {default: true}
        disabled: {in_service: true}
        limitMaxBps: *zero
        limitMaxBpsStatus: *off
        limitMaxConnections: *zero
        limitMaxConnectionsStatus: *off
        limitMaxPps: *zero
        limitMaxPpsStatus: *off
        memberOrder: {shape: number}
        monitor: {default: default}
        ratio: {default: 1}
gtm/wideip/*:
  tier: 93
  listed: prunable
  partial: false
  fields:
    enabled: {default: true}
    disabled: {}
    aliases: {shape: list}
    failureRcode: {default: noerror}
    failureRcodeResponse: {default: disabled}
    failureRcodeTtl: {default: 0}
    lastResortPool: {refers_to: [gtm/pool/*]}
    loadBalancingDecisionLogVerbosity: {shape: list}
    minimalResponse: {default: enabled}
    persistCidrIpv4: {default: 32}
    persistCidrIpv6: {default: 128}
    persistence: {default: disabled}
    poolLbMode: {default: round-robin}
    topologyPreferEdns0ClientSubnet: {default: disabled}
    ttlPersistence: {default: 3600}
    pools: &pools {shape: named, refers_to: [gtm/pool/*], fields: {order: {shape: number}, ratio: {default: 1}}}
    poolsCname: *pools
    rules: {shape: list, refers_to: [gtm/rule]}
gtm/region: {tier: 94, listed: prunable, partial: false, fields: {regionMembers: {fields: null}}}
# A record is named by what it says, as in `ldns: subnet 192.0.2.0/24 server: datacenter /Common/east`.
gtm/topology: {tier: 95, naming: bare, listed: prunable, partial: false, fields: {records: null, order: {shape: number}, score: {default: 1}}}
gtm/listener: {fields: {rules: {shape: list, refers_to: [ltm/rule]}}, partial: true}

# Firewall
security/firewall/*: {stock: [_sys_*], modules: [afm]}
security/firewall/address-list: {tier: 20, listed: prunable, fields: {addresses: {partial: true}, fqdns: {shape: named}, geo: {shape: named}}}
security/firewall/port-list: {tier: 20, listed: prunable, partial: false, fields: {ports: {shape: named}}}
security/firewall/schedule: {tier: 20, listed: prunable}
security/firewall/rule-list:
  tier: 21
  listed: prunable
  partial: false
  fields:
    rules: {shape: subcollection}
security/firewall/policy: {tier: 22, listed: prunable, partial: false}
security/firewall/global-rules: {naming: singleton}
security/firewall/management-ip-rules: {modules: []}
security/firewall/uuid-default-autogenerate: {listed: never}
security/shared-objects/*: {tier: 20, stock: [_sys_*], listed: never, partial: true, fields: {addresses: {shape: named}, ports: {shape: named}}}

# The rules of each of those.
firewall rule:
  fields:
    action: {}
    icmp: {shape: named}
    ipProtocol: {default: any}
    irule: {}
    iruleSampleRate: {default: 1}
    log: {default: "no"}
    placeAfter: {}
    placeBefore: {}
    ruleList: {}
    ruleNumber: {read_only: true}
    schedule: {}
    status: {default: enabled}
    source: &end
      shape: object
      partial: true
      fields:
        addresses: {shape: named}
        addressLists: {}
        fqdns: {shape: named}
        geo: {shape: named}
        ports: {shape: named}
        portLists: {}
        vlans: {}
    destination: *end

# ASM has an API of its own, and chooses its objects' ids.
asm/*: {naming: bare, listed: never, modules: [asm]}
asm/health-alerts: {naming: singleton}
asm/policies: {tier: 71}

# These only report, belong to the hardware or to one login, or hold files or F5's own content.
analytics/gui-widget: {listed: never}
apm/application: {listed: never}
apm/application-family: {listed: never}
apm/application-filter: {listed: never}
apm/client-packaging: {listed: never}
apm/epsec/*: {listed: never}
apm/oauth/db-instance: {listed: never}
apm/policy/customization-source: {listed: never}
apm/report/*: {listed: never}
apm/resource/sandbox: {listed: never}
cli/*: {listed: never}
cli/global-settings: {listed: kept}
cli/alias/*: {listed: never}
cm/cert: {listed: never}
cm/device: {listed: never, per_unit: true}
cm/key: {listed: never}
cm/trust-domain: {listed: never}
ltm/rule-profiler: {listed: never}
ltm/tacdb/*: {listed: never}
net/fdb/*: {listed: never, per_unit: true}
net/stp: {listed: never, per_unit: true}
security/datasync/*: {listed: never}
security/device-id/*: {listed: never}
security/dos/bot-signature: {listed: never}
security/dos/bot-signature-category: {listed: never}
security/dos/ipv6-ext-hdr: {listed: never}
security/dos/udp-portlist: {listed: never}
security/firewall/config-change-log: {listed: never}
security/firewall/config-entity-id: {listed: never}
security/protocol-inspection/compliance-map: {listed: never}
security/protocol-inspection/compliance-objects: {listed: never}
security/scrubber/*: {listed: never}
sys/aom: {listed: never}
sys/application/*: {listed: never}
sys/autoscale-group: {listed: never}
sys/cluster: {listed: never}
sys/compatibility-level: {listed: never}
sys/crypto/*: {listed: never}
sys/crypto/fips/*: {listed: never}
sys/daemon-ha: {listed: never}
sys/datastor: {listed: never}
sys/diags/*: {listed: never}
sys/disk/*: {listed: never}
sys/dynad/*: {listed: never}
sys/ecm/*: {listed: never}
sys/feature-module: {listed: never}
sys/fpga/*: {listed: never}
sys/ipfix/*: {listed: never}
sys/management-ovsdb: {listed: never}
sys/pfman/*: {listed: never}
sys/service: {listed: never}
sys/software/*: {listed: never}
sys/turboflex/*: {listed: never}
sys/ucs: {listed: never}
sys/url-db/*: {listed: never}
wom/endpoint-discovery: {listed: never}
