format: 1
rules:
  - resource: &network "**/Microsoft.Network/**"
    path: "**"
    reference: id
    why: Another resource is returned as its id alone, and is managed by itself.
  - resource: *network
    path:
      - "**/addressPrefix"
      - "**/addressPrefixes"
      - "**/sourceAddressPrefix"
      - "**/sourceAddressPrefixes"
      - "**/destinationAddressPrefix"
      - "**/destinationAddressPrefixes"
      - "**/sourcePortRange"
      - "**/sourcePortRanges"
      - "**/destinationPortRange"
      - "**/destinationPortRanges"
    comparison: [text, address, insensitive, one-form]
    why: It takes the singular or the plural field, never both, and service tags in any case.
  - resource: *network
    path: "**/serviceEndpoints[*]/locations"
    comparison: [region, chosen-if-empty]
    why: Given no regions, Azure fills in the network's own and its pair.
  - resource: *network
    path: [/properties/enableDdosProtection, /properties/enableVmProtection, /properties/disableBgpRoutePropagation]
    default: false
    why: This switch is off unless the reply says otherwise.

  # Versions before 2019-09-01 do not mark these as read-only.
  - resource: *network
    path:
      - "**/peeringState"
      - /properties/defaultSecurityRules
      - /properties/operationalState
      - /properties/connectionStatus
      - /properties/circuitProvisioningState
      - /properties/dnsSettings/appliedDnsServers
      - /properties/dnsSettings/internalFqdn
      - /properties/dnsSettings/internalDomainNameSuffix
      - "**/profileMonitorStatus"
      - "**/endpointMonitorStatus"
      - "**/advertisedPublicPrefixesState"
      - "**/lastModifiedBy"
      - /properties/*BytesTransferred
      - /properties/*NumberOfRecordSets
    read_only: true
    why: Azure reports this state itself.
  - resource: "**/Microsoft.Network/networkInterfaces/*"
    path: [/properties/macAddress, /properties/primary, /properties/virtualMachine]
    read_only: true
    why: Azure sets it when the interface is attached to a machine.
  - resource: &public-ip "**/Microsoft.Network/publicIPAddresses/*"
    path: [/properties/ipAddress, /properties/dnsSettings/fqdn]
    comparison: ignore
    why: Azure assigns the address and its full name.
  - resource: "**/Microsoft.Network/expressRouteCircuits/**"
    path: ["**/azureASN", "**/*AzurePort", "**/gatewayManagerEtag"]
    comparison: ignore
    why: Azure fills in its own side of a peering.
  - resource: "**/Microsoft.Network/trafficManagerProfiles/**"
    path: "**/geoMapping"
    list: set
    why: The places that an endpoint serves have no order.

  - resource: &gateway "**/Microsoft.Network/applicationGateways/*"
    path: /properties/sslCertificates[*]/properties/data
    secret: compared
    why: It holds a private key.
  - resource: *gateway
    path: /properties/urlPathMaps[*]/properties/pathRules
    list: ordered
    why: The first path rule that matches is used.

  - resource: ["**/Microsoft.Network/virtualNetworks/*", "**/Microsoft.Network/networkInterfaces/*"]
    path: /extendedLocation
    updatable: false
    why: A resource cannot move to another edge zone.
  - resource: *public-ip
    path: [/zones, /sku, /properties/publicIPAddressVersion, /properties/publicIPPrefix, /properties/ipTags]
    updatable: false
    why: It is fixed when the address is allocated.
  - resource: "**/Microsoft.Network/loadBalancers/*"
    path: /sku
    updatable: false
    why: A load balancer keeps the SKU that it was created with.
  - resource: "**/Microsoft.Network/privateEndpoints/*"
    path:
      - /properties/subnet
      - /properties/customNetworkInterfaceName
      - /properties/*Connections[*]/properties/privateLinkServiceId
      - /properties/*Connections[*]/properties/groupIds
    updatable: false
    why: It is fixed when the private endpoint is created.

  - resource: "**/Microsoft.Network/networkInterfaces/*"
    path: /properties/ipConfigurations[*]/properties/primary
    comparison: [boolean-or-text, one-primary]
    why: An interface always has one primary configuration.
  - resource: "**/Microsoft.Network/dnsZones/*/*/*"
    path: [/properties/targetResource, /properties/ARecords, /properties/AAAARecords, /properties/CNAMERecord]
    comparison: one-source
    why: A record set is an alias or has records, never both.
  - resource: "**/Microsoft.Network/firewallPolicies/*"
    path: /properties/dnsSettings/enableProxy
    default: false
    why: The proxy is off unless the reply says otherwise.
  - resource: "**/Microsoft.Network/virtualNetworkGateways/*"
    path: /properties/vpnClientConfiguration/vpnAuthenticationTypes
    comparison: [insensitive, chosen-if-empty]
    why: Given none, Azure works them out from the other settings.
  - resource: "**/Microsoft.Network/networkManagers/*/ipamPools/*/staticCidrs/*"
    path: /properties/numberOfIPAddressesToAllocate
    comparison: [text, chosen-if-zero]
    why: Given zero, Azure counts the addresses in the prefixes.
  - resource: "**/Microsoft.Network/networkSecurityPerimeters/*/loggingConfigurations/*"
    path: /properties/version
    comparison: ignore
    why: Azure counts the writes.
  - resource: "**/Microsoft.Network/**"
    path:
      - "**/enableAcceleratedNetworking"
      - "**/enableIPForwarding"
      - "**/enableFloatingIP"
      - "**/enableTcpReset"
      - "**/enableBgp"
      - "**/enableHttp2"
      - "**/enableFips"
    default: false
    why: This switch is off unless the reply says otherwise.
  - resource: "**/Microsoft.Cdn/profiles/*/endpoints/*"
    path: /properties/queryStringCachingBehavior
    comparison: [insensitive, chosen-if-empty]
    why: The word NotSet leaves the choice to Azure.
