# The rules for single types. Model-written and model-labelled.

- id: reference
  why: A whole resource comes back as its id.
  resource:
    uri: &nic /subscriptions/s/resourceGroups/g/providers/Microsoft.Network/networkInterfaces/x?api-version=2024-05-01
    config: {properties: {networkSecurityGroup: {id: /subscriptions/s/a, location: eastus}}}
  have: {properties: {networkSecurityGroup: {id: /subscriptions/s/A}}}
  expect: {action: none, not_compared: [/properties/networkSecurityGroup/location]}

- id: reference-other
  why: The id is still compared.
  resource:
    uri: *nic
    config: {properties: {networkSecurityGroup: {id: /subscriptions/s/b, location: eastus}}}
  have: {properties: {networkSecurityGroup: {id: /subscriptions/s/a}}}
  expect: {action: update, changes: [/properties/networkSecurityGroup/id]}

- id: subnet-association
  why: A missing association is drift.
  resource:
    uri: &subnet /subscriptions/s/resourceGroups/g/providers/Microsoft.Network/virtualNetworks/x/subnets/a?api-version=2024-05-01
    config: {properties: {networkSecurityGroup: {id: /subscriptions/s/a}}}
  have: {properties: {}}
  expect: {action: update, changes: [/properties/networkSecurityGroup/id]}

- id: switch-off-absent
  why: A switch that is off may be left out.
  resource:
    uri: &table /subscriptions/s/resourceGroups/g/providers/Microsoft.Network/routeTables/x?api-version=2024-03-01
    config: {properties: {disableBgpRoutePropagation: false}}
  have: {properties: {}}
  expect: {action: none}

- id: switch-on-absent
  why: A switch that is on is returned.
  resource:
    uri: *table
    config: {properties: {disableBgpRoutePropagation: true}}
  have: {properties: {}}
  expect: {action: update, changes: [/properties/disableBgpRoutePropagation]}

- id: to-plural
  why: Both forms are never sent.
  resource:
    uri: *subnet
    config: {properties: {addressPrefixes: [10.0.0.0/24]}}
  have: {properties: {addressPrefix: 10.0.0.0/24}}
  expect:
    action: update
    changes: [/properties/addressPrefixes, /properties/addressPrefix]
    requests:
      - {method: PUT, uri: *subnet, body: {properties: {addressPrefixes: [10.0.0.0/24]}}}

- id: to-singular
  why: Both forms are never sent.
  resource:
    uri: &nsg /subscriptions/s/resourceGroups/g/providers/Microsoft.Network/networkSecurityGroups/x?api-version=2024-05-01
    config: {properties: {securityRules: [{name: a, properties: {destinationPortRange: "22"}}]}}
  have: {properties: {securityRules: [{name: a, properties: {destinationPortRanges: ["22", "80"]}}]}}
  expect:
    action: update
    changes: ['/properties/securityRules[a]/properties/destinationPortRange', '/properties/securityRules[a]/properties/destinationPortRanges']
    requests:
      - {method: PUT, uri: *nsg, body: {properties: {securityRules: [{name: a, properties: {destinationPortRange: "22"}}]}}}

- id: unused-plural
  why: The unused form is empty, and service tags ignore case.
  resource:
    uri: *nsg
    config: {properties: {securityRules: [{name: a, properties: {sourceAddressPrefix: internet}}]}}
  have: {properties: {securityRules: [{name: a, properties: {sourceAddressPrefix: Internet, sourceAddressPrefixes: []}}]}}
  expect: {action: none}

- id: endpoint-regions-filled
  why: Azure chooses the regions.
  resource:
    uri: *subnet
    config: {properties: {serviceEndpoints: [{service: Microsoft.Sql, locations: []}]}}
  have: {properties: {serviceEndpoints: [{service: Microsoft.Sql, locations: [eastus]}]}}
  expect: {action: none}

- id: endpoint-regions-other
  why: Regions that are given count.
  resource:
    uri: *subnet
    config: {properties: {serviceEndpoints: [{service: Microsoft.Sql, locations: [westus]}]}}
  have: {properties: {serviceEndpoints: [{service: Microsoft.Sql, locations: [eastus]}]}}
  expect: {action: update, changes: ['/properties/serviceEndpoints[Microsoft.Sql]/locations[0]', '/properties/serviceEndpoints[Microsoft.Sql]/locations[0]']}

- id: path-rule-order
  why: The first match wins.
  resource:
    uri: &gateway /subscriptions/s/resourceGroups/g/providers/Microsoft.Network/applicationGateways/x?api-version=2024-05-01
    config: {properties: {urlPathMaps: [{name: m, properties: {pathRules: [{name: b}, {name: a}]}}]}}
  have: {properties: {urlPathMaps: [{name: m, properties: {pathRules: [{name: a}, {name: b}]}}]}}
  expect: {action: update, changes: ['/properties/urlPathMaps[m]/properties/pathRules']}

- id: endpoint-fixed
  why: A connection's target is fixed.
  resource:
    uri: &endpoint /subscriptions/s/resourceGroups/g/providers/Microsoft.Network/privateEndpoints/x?api-version=2024-05-01
    config: {properties: {privateLinkServiceConnections: [{name: a, properties: {groupIds: [file]}}]}}
  have: {properties: {privateLinkServiceConnections: [{name: a, properties: {groupIds: [blob]}}]}}
  expect: {action: none, warns: true}

- id: vm-secrets
  why: Neither is returned.
  resource:
    uri: &vm /subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachines/x?api-version=2024-07-01
    config: {properties: {osProfile: {adminPassword: hunter22, customData: aGk=}}}
  have: {properties: {osProfile: {adminUsername: a}}}
  expect: {action: none, not_compared: [/properties/osProfile/adminPassword, /properties/osProfile/customData]}

- id: vm-user-fixed
  why: The user is made at creation.
  resource:
    uri: *vm
    config: {properties: {osProfile: {adminUsername: b}}}
  have: {properties: {osProfile: {adminUsername: a}}}
  expect: {action: none, warns: true}

- id: vm-disks-by-slot
  why: Disks are matched by slot.
  resource:
    uri: *vm
    config: {properties: {storageProfile: {dataDisks: [{lun: 1, caching: none}, {lun: 0}]}}}
  have: {properties: {storageProfile: {dataDisks: [{lun: 0, name: a}, {lun: 1, name: b, caching: None}]}}}
  expect: {action: none}

- id: vm-disk-moved
  why: Another slot is a change.
  resource:
    uri: *vm
    config: {properties: {storageProfile: {dataDisks: [{lun: 1, name: a}]}}}
  have: {properties: {storageProfile: {dataDisks: [{lun: 0, name: a}]}}}
  expect: {action: update, changes: ['/properties/storageProfile/dataDisks[1]', '/properties/storageProfile/dataDisks[0]']}

- id: vm-regular
  why: Regular is the default.
  resource:
    uri: *vm
    config: {properties: {priority: Regular}}
  have: {properties: {}}
  expect: {action: none}

- id: vm-spot
  why: A machine cannot become a spot instance.
  resource:
    uri: *vm
    config: {properties: {priority: Spot}}
  have: {properties: {}}
  expect: {action: none, warns: true}

- id: vm-key-newline
  why: The line break is no part of the key.
  resource:
    uri: &vmss /subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachineScaleSets/x?api-version=2024-07-01
    config: {properties: {virtualMachineProfile: {osProfile: {linuxConfiguration: {ssh: {publicKeys: [{keyData: "ssh-rsa Ab\n"}]}}}}}}
  have: {properties: {virtualMachineProfile: {osProfile: {linuxConfiguration: {ssh: {publicKeys: [{keyData: ssh-rsa Ab}]}}}}}}
  expect: {action: none}

- id: vm-key-case
  why: Its case is.
  resource:
    uri: *vmss
    config: {properties: {virtualMachineProfile: {osProfile: {linuxConfiguration: {ssh: {publicKeys: [{keyData: ssh-rsa AB}]}}}}}}
  have: {properties: {virtualMachineProfile: {osProfile: {linuxConfiguration: {ssh: {publicKeys: [{keyData: ssh-rsa Ab}]}}}}}}
  expect: {action: update, changes: ['/properties/virtualMachineProfile/osProfile/linuxConfiguration/ssh/publicKeys[0]/keyData']}

- id: disk-grows
  why: A disk can grow.
  resource:
    uri: &disk /subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/disks/x?api-version=2023-10-02
    config: {properties: {diskSizeGB: 64}}
  have: {properties: {diskSizeGB: 32}}
  expect: {action: update, changes: [/properties/diskSizeGB]}

- id: disk-shrinks
  why: It cannot shrink.
  resource:
    uri: *disk
    config: {properties: {diskSizeGB: 16}}
  have: {properties: {diskSizeGB: 32}}
  expect: {action: none, warns: true}

- id: gallery-region
  why: A target region is returned by its display name.
  resource:
    uri: &gallery /subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/galleries/x/images/i/versions/1.0.0?api-version=2023-07-03
    config: {properties: {publishingProfile: {targetRegions: [{name: eastus2}]}}}
  have: {properties: {publishingProfile: {targetRegions: [{name: East US 2}]}}}
  expect: {action: none}

- id: gallery-region-other
  why: Another region is a change.
  resource:
    uri: *gallery
    config: {properties: {publishingProfile: {targetRegions: [{name: eastus}]}}}
  have: {properties: {publishingProfile: {targetRegions: [{name: East US 2}]}}}
  expect: {action: update, changes: ['/properties/publishingProfile/targetRegions[eastus]', '/properties/publishingProfile/targetRegions[East US 2]']}

- id: cluster-fixed
  why: The prefix is fixed.
  resource:
    uri: &cluster /subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerService/managedClusters/x?api-version=2024-09-01
    config: {properties: {dnsPrefix: b}}
  have: {properties: {dnsPrefix: a}}
  expect: {action: none, warns: true}

- id: pool-size-case
  why: Sizes ignore case.
  resource:
    uri: &pool /subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerService/managedClusters/x/agentPools/p?api-version=2024-09-01
    config: {properties: {vmSize: standard_d2s_v5}}
  have: {properties: {vmSize: Standard_D2s_v5}}
  expect: {action: none}

- id: pool-size-fixed
  why: A pool's size is fixed.
  resource:
    uri: *pool
    config: {properties: {vmSize: Standard_D4s_v5}}
  have: {properties: {vmSize: Standard_D2s_v5}}
  expect: {action: none, warns: true}

- id: scratch-volume
  why: An empty value chooses the sort of volume.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerInstance/containerGroups/x?api-version=2023-05-01
    config: {properties: {volumes: [{name: a, emptyDir: {}}]}}
  have: {properties: {volumes: [{name: a}]}}
  expect: {action: update, changes: ['/properties/volumes[a]/emptyDir']}

- id: private-address
  why: Only a public address is Azure's to choose.
  resource:
    uri: &group /subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerInstance/containerGroups/x?api-version=2023-05-01
    config: {properties: {ipAddress: {ip: 10.0.0.5}}}
  have: {properties: {ipAddress: {type: Private, ip: 10.0.0.4}}}
  expect: {action: update, changes: [/properties/ipAddress/ip]}

- id: storage-to-zonal
  why: Zonal storage needs a migration.
  resource:
    uri: &storage /subscriptions/s/resourceGroups/g/providers/Microsoft.Storage/storageAccounts/x?api-version=2023-05-01
    config: {sku: {name: Standard_ZRS}}
  have: {sku: {name: Standard_LRS}}
  expect: {action: none, warns: true}

- id: storage-to-premium
  why: Premium storage is another account.
  resource:
    uri: *storage
    config: {sku: {name: Premium_LRS}}
  have: {sku: {name: Standard_LRS}}
  expect: {action: none, warns: true}

- id: storage-within-zonal
  why: Both are zonal.
  resource:
    uri: *storage
    config: {sku: {name: Standard_GZRS}}
  have: {sku: {name: Standard_ZRS}}
  expect: {action: update, changes: [/sku/name]}

- id: storage-upgrade
  why: This upgrade is allowed.
  resource:
    uri: *storage
    config: {kind: StorageV2}
  have: {kind: Storage}
  expect: {action: update, changes: [/kind]}

- id: storage-downgrade
  why: There is no way back.
  resource:
    uri: *storage
    config: {kind: Storage}
  have: {kind: StorageV2}
  expect: {action: none, warns: true}

- id: storage-defaults
  why: Both are what absence means.
  resource:
    uri: *storage
    config: {properties: {isHnsEnabled: false, allowSharedKeyAccess: true}}
  have: {properties: {}}
  expect: {action: none}

- id: database-objective
  why: The name is returned as the service objective.
  resource:
    uri: &database /subscriptions/s/resourceGroups/g/providers/Microsoft.Sql/servers/x/databases/d?api-version=2021-11-01
    config: {sku: {name: S2, tier: Standard}}
  have: {sku: {name: Standard, tier: Standard, capacity: 50}, properties: {currentServiceObjectiveName: S2}}
  expect: {action: none}

- id: database-objective-other
  why: The old tier and capacity would contradict the new name.
  resource:
    uri: *database
    config: {sku: {name: P1}}
  have: {sku: {name: Standard, tier: Standard, capacity: 50}, properties: {currentServiceObjectiveName: S2}}
  expect:
    action: update
    changes: [/sku]
    requests:
      - {method: PUT, uri: *database, body: {sku: {name: P1}, properties: {currentServiceObjectiveName: S2}}}

- id: database-objective-capacity
  why: The rest of the SKU still counts.
  resource:
    uri: *database
    config: {sku: {name: S2, capacity: 100}}
  have: {sku: {name: Standard, capacity: 50}, properties: {currentServiceObjectiveName: S2}}
  expect: {action: update, changes: [/sku/name, /sku/capacity]}

- id: database-keeps-cores
  why: This name does not say how many cores.
  resource:
    uri: *database
    config: {sku: {name: BC_Gen5}}
  have: {sku: {name: GP_Gen5, tier: GeneralPurpose, capacity: 8}}
  expect:
    action: update
    changes: [/sku]
    requests:
      - {method: PUT, uri: *database, body: {sku: {name: BC_Gen5, capacity: 8}}}

- id: database-leaves-pool
  why: An empty value clears this field.
  resource:
    uri: *database
    config: {properties: {elasticPoolId: ""}}
  have: {properties: {elasticPoolId: /subscriptions/s/p}}
  expect: {action: update, changes: [/properties/elasticPoolId]}

- id: alerts-empty
  why: An empty list is returned with one empty entry.
  resource:
    uri: &alerts /subscriptions/s/resourceGroups/g/providers/Microsoft.Sql/servers/x/securityAlertPolicies/Default?api-version=2021-11-01
    config: {properties: {disabledAlerts: []}}
  have: {properties: {disabledAlerts: [""]}}
  expect: {action: none}

- id: alerts-cleared
  why: A real entry is a change.
  resource:
    uri: *alerts
    config: {properties: {disabledAlerts: []}}
  have: {properties: {disabledAlerts: [Sql_Injection]}}
  expect: {action: update, changes: ['/properties/disabledAlerts[0]']}

- id: cosmos-regions
  why: Regions are matched by either name.
  resource:
    uri: &cosmos /subscriptions/s/resourceGroups/g/providers/Microsoft.DocumentDB/databaseAccounts/x?api-version=2024-05-15
    config: {properties: {locations: [{locationName: westus}, {locationName: eastus}]}}
  have: {properties: {locations: [{id: x-eastus, locationName: East US}, {id: x-westus, locationName: West US}]}}
  expect: {action: none}

- id: cosmos-region-any-name
  why: A field that can only be a region needs no known name.
  resource:
    uri: *cosmos
    config: {properties: {locations: [{locationName: brazilus}]}}
  have: {properties: {locations: [{locationName: Brazil US}]}}
  expect: {action: none}

- id: cosmos-regions-missing
  why: Regions are no secret, so missing ones are drift.
  resource:
    uri: *cosmos
    config: {properties: {locations: [{locationName: westus}]}}
  have: {properties: {}}
  expect: {action: update, changes: ['/properties/locations[westus]']}

- id: cosmos-keeps-ids
  why: A recomputed id would be refused.
  resource:
    uri: *cosmos
    config: {properties: {locations: [{locationName: East US, isZoneRedundant: true}]}}
  have: {properties: {locations: [{id: custom, locationName: East US}]}}
  expect:
    action: update
    changes: ['/properties/locations[East US]/isZoneRedundant']
    requests:
      - {method: PUT, uri: *cosmos, body: {properties: {locations: [{id: custom, locationName: East US, isZoneRedundant: true}]}}}

- id: cosmos-bounds-unused
  why: This level has no bounds.
  resource:
    uri: *cosmos
    config: {properties: {consistencyPolicy: {maxStalenessPrefix: 200}}}
  have: {properties: {consistencyPolicy: {defaultConsistencyLevel: Session, maxStalenessPrefix: 100}}}
  expect: {action: none, not_compared: [/properties/consistencyPolicy/maxStalenessPrefix]}

- id: cosmos-bounds-used
  why: This level has.
  resource:
    uri: *cosmos
    config: {properties: {consistencyPolicy: {maxStalenessPrefix: 200}}}
  have: {properties: {consistencyPolicy: {defaultConsistencyLevel: BoundedStaleness, maxStalenessPrefix: 100}}}
  expect: {action: update, changes: [/properties/consistencyPolicy/maxStalenessPrefix]}

- id: cosmos-own-path
  why: Azure adds this path.
  resource:
    uri: &container /subscriptions/s/resourceGroups/g/providers/Microsoft.DocumentDB/databaseAccounts/x/sqlDatabases/d/containers/c?api-version=2024-05-15
    config: {properties: {resource: {indexingPolicy: {excludedPaths: []}}}}
  have: {properties: {resource: {indexingPolicy: {excludedPaths: [{path: '/"_etag"/?'}]}}}}
  expect: {action: none}

- id: cosmos-other-path
  why: Any other is the user's.
  resource:
    uri: *container
    config: {properties: {resource: {indexingPolicy: {excludedPaths: []}}}}
  have: {properties: {resource: {indexingPolicy: {excludedPaths: [{path: /a/?}]}}}}
  expect: {action: update, changes: ['/properties/resource/indexingPolicy/excludedPaths[0]']}

- id: masked-key
  why: The visible parts agree.
  resource:
    uri: &hub /subscriptions/s/resourceGroups/g/providers/Microsoft.Devices/IotHubs/x?api-version=2023-06-30
    config: {properties: {storageEndpoints: {a: {connectionString: "Endpoint=sb://a.example/;Key=hunter22"}}}}
  have: {properties: {storageEndpoints: {a: {connectionString: "Key=****;Endpoint=sb://a.example:5671/"}}}}
  expect: {action: none, not_compared: [/properties/storageEndpoints/a/connectionString]}

- id: masked-key-other-part
  why: A part was dropped.
  resource:
    uri: *hub
    config: {properties: {storageEndpoints: {a: {connectionString: "Endpoint=sb://a.example/;Key=hunter22"}}}}
  have: {properties: {storageEndpoints: {a: {connectionString: "Endpoint=sb://a.example/;Key=****;EntityPath=q"}}}}
  expect: {action: update, changes: [/properties/storageEndpoints/a/connectionString]}

- id: bus-capacity-unused
  why: Only Premium has a capacity.
  resource:
    uri: &bus /subscriptions/s/resourceGroups/g/providers/Microsoft.ServiceBus/namespaces/x?api-version=2021-11-01
    config: {sku: {capacity: 0}}
  have: {sku: {name: Standard, capacity: 1}}
  expect: {action: none, not_compared: [/sku/capacity]}

- id: bus-capacity-on-upgrade
  why: It is sent with a move to Premium.
  resource:
    uri: *bus
    config: {sku: {name: Premium, capacity: 2}}
  have: {sku: {name: Standard, capacity: 1}}
  expect:
    action: update
    changes: [/sku/name]
    requests:
      - {method: PUT, uri: *bus, body: {sku: {name: Premium, capacity: 2}}}

- id: kafka-unasked
  why: Azure enables Kafka by itself.
  resource:
    uri: &hubs /subscriptions/s/resourceGroups/g/providers/Microsoft.EventHub/namespaces/x?api-version=2024-01-01
    config: {properties: {kafkaEnabled: false}}
  have: {sku: {name: Standard}, properties: {kafkaEnabled: true}}
  expect: {action: none}

- id: kafka-still-off
  why: An old namespace may lack it.
  resource:
    uri: *hubs
    config: {properties: {kafkaEnabled: true}}
  have: {sku: {name: Standard}, properties: {kafkaEnabled: false}}
  expect: {action: update, changes: [/properties/kafkaEnabled]}

- id: queue-partitioned
  why: The partitions are added up.
  resource:
    uri: &queue /subscriptions/s/resourceGroups/g/providers/Microsoft.ServiceBus/namespaces/x/queues/q?api-version=2021-11-01
    config: {properties: {maxSizeInMegabytes: 1024}}
  have: {properties: {maxSizeInMegabytes: 16384, enablePartitioning: true}}
  expect: {action: none}

- id: queue-not-partitioned
  why: Here there is only one.
  resource:
    uri: *queue
    config: {properties: {maxSizeInMegabytes: 1024}}
  have: {properties: {maxSizeInMegabytes: 16384, enablePartitioning: false}}
  expect: {action: update, changes: [/properties/maxSizeInMegabytes]}

- id: queue-timespan
  why: Old versions use .NET time spans.
  resource:
    uri: *queue
    config: {properties: {lockDuration: "0.00:01:00.000"}}
  have: {properties: {lockDuration: "00:01:00"}}
  expect: {action: none}

- id: queue-timespan-other
  why: A day more is a change.
  resource:
    uri: *queue
    config: {properties: {lockDuration: "1.00:01:00"}}
  have: {properties: {lockDuration: "00:01:00"}}
  expect: {action: update, changes: [/properties/lockDuration]}

- id: queue-fixed
  why: Sessions are chosen at creation.
  resource:
    uri: *queue
    config: {properties: {requiresSession: true}}
  have: {properties: {requiresSession: false}}
  expect: {action: none, warns: true}

- id: identity-dropped
  why: The identities go with their type.
  resource:
    uri: &site /subscriptions/s/resourceGroups/g/providers/Microsoft.Web/sites/x?api-version=2023-12-01
    config: {identity: {type: SystemAssigned}}
  have: {identity: {type: "SystemAssigned, UserAssigned", userAssignedIdentities: {/subscriptions/s/a: {}}}}
  expect:
    action: update
    changes: [/identity/type, /identity/userAssignedIdentities]
    requests:
      - {method: PUT, uri: *site, body: {identity: {type: SystemAssigned, userAssignedIdentities: null}}}

- id: identity-kept
  why: They stay while the type has them.
  resource:
    uri: *site
    config: {identity: {type: UserAssigned}}
  have: {identity: {type: "SystemAssigned, UserAssigned", userAssignedIdentities: {/subscriptions/s/a: {clientId: c}}}}
  expect:
    action: update
    changes: [/identity/type]
    requests:
      - {method: PUT, uri: *site, body: {identity: {type: UserAssigned, userAssignedIdentities: {/subscriptions/s/a: {}}}}}

- id: vault-protect
  why: Protection can be switched on.
  resource:
    uri: &vault /subscriptions/s/resourceGroups/g/providers/Microsoft.KeyVault/vaults/x?api-version=2023-07-01
    config: {properties: {enablePurgeProtection: true}}
  have: {properties: {}}
  expect: {action: update, changes: [/properties/enablePurgeProtection]}

- id: vault-unprotect
  why: It cannot be switched off.
  resource:
    uri: *vault
    config: {properties: {enablePurgeProtection: false}}
  have: {properties: {enablePurgeProtection: true}}
  expect: {action: none, warns: true}

- id: site-kind-extended
  why: Azure adds the operating system.
  resource:
    uri: *site
    config: {kind: app}
  have: {kind: "app,linux"}
  expect: {action: none}

- id: site-kind-other
  why: The kind is fixed.
  resource:
    uri: *site
    config: {kind: functionapp}
  have: {kind: "app,linux"}
  expect: {action: none, warns: true}

- id: site-setting-unread
  why: A plain GET leaves it null.
  resource:
    uri: *site
    config: {properties: {siteConfig: {minTlsVersion: "1.3"}}}
  have: {properties: {siteConfig: {minTlsVersion: null, alwaysOn: true}}}
  expect: {action: none, not_compared: [/properties/siteConfig/minTlsVersion]}

- id: site-settings-empty
  why: An empty list was read.
  resource:
    uri: *site
    config: {properties: {siteConfig: {appSettings: [{name: A, value: first}]}}}
  have: {properties: {siteConfig: {appSettings: []}}}
  expect: {action: update, changes: ['/properties/siteConfig/appSettings[A]']}

- id: site-setting-unset
  why: This setting is null when it is not set.
  resource:
    uri: *site
    config: {properties: {siteConfig: {healthCheckPath: /health}}}
  have: {properties: {siteConfig: {healthCheckPath: null}}}
  expect: {action: update, changes: [/properties/siteConfig/healthCheckPath]}

- id: connection-string-missing
  why: The list of connection strings is whole, whatever their names.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Web/sites/x/config/connectionstrings?api-version=2023-01-01
    config: {properties: {mainConnectionString: {value: a, type: Custom}}}
  have: {properties: {}}
  expect: {action: update, changes: [/properties/mainConnectionString/value, /properties/mainConnectionString/type]}

- id: app-setting-empty
  why: A setting can be empty.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Web/sites/x/config/appsettings?api-version=2023-01-01
    config: {properties: {FLAG: ""}}
  have: {properties: {}}
  expect: {action: update, changes: [/properties/FLAG]}

- id: site-own-host
  why: The app's own name is always listed.
  resource:
    uri: *site
    config: {properties: {hostNameSslStates: []}}
  have: {properties: {hostNameSslStates: [{name: x.azurewebsites.net}]}}
  expect: {action: none}

- id: site-custom-host
  why: A custom name is the user's.
  resource:
    uri: *site
    config: {properties: {hostNameSslStates: []}}
  have: {properties: {hostNameSslStates: [{name: www.example.com}]}}
  expect: {action: update, changes: ['/properties/hostNameSslStates[www.example.com]']}

- id: plan-sku-case
  why: SKUs ignore case.
  resource:
    uri: &plan /subscriptions/s/resourceGroups/g/providers/Microsoft.Web/serverfarms/x?api-version=2023-12-01
    config: {sku: {name: P1V2}}
  have: {sku: {name: P1v2, tier: PremiumV2}}
  expect: {action: none}

- id: plan-sku-other
  why: The instances stay, and the old tier goes.
  resource:
    uri: *plan
    config: {sku: {name: S1}}
  have: {sku: {name: P1v2, tier: PremiumV2, size: P1v2, capacity: 3}}
  expect:
    action: update
    changes: [/sku]
    requests:
      - {method: PUT, uri: *plan, body: {sku: {name: S1, capacity: 3}}}

- id: policy-layout
  why: Space between elements does not count.
  resource:
    uri: &policy /subscriptions/s/resourceGroups/g/providers/Microsoft.ApiManagement/service/x/policies/policy?api-version=2024-05-01
    config: {properties: {format: xml, value: "<policies><inbound/></policies>"}}
  have: {properties: {format: xml, value: "<policies>\r\n\t<inbound />\r\n</policies>"}}
  expect: {action: none}

- id: policy-text
  why: Space inside text does.
  resource:
    uri: *policy
    config: {properties: {value: "<a><b>x  y</b></a>"}}
  have: {properties: {value: "<a><b>x y</b></a>"}}
  expect: {action: update, changes: [/properties/value]}

- id: policy-raw
  why: A raw policy is returned escaped.
  resource:
    uri: *policy
    config: {properties: {format: rawxml, value: '<a><b c="@(d["e"] < 2)"/></a>'}}
  have: {properties: {format: xml, value: "<a>\r\n\t<b c=\"@(d[&quot;e&quot;] &lt; 2)\" />\r\n</a>"}}
  expect: {action: none}

- id: policy-escaped
  why: Outside `rawxml`, an element is not its escaped text.
  resource:
    uri: *policy
    config: {properties: {format: xml, value: '<a><b/></a>'}}
  have: {properties: {format: xml, value: '<a>&lt;b/&gt;</a>'}}
  expect: {action: update, changes: [/properties/value]}

- id: policy-fragment
  why: A fragment is a policy too.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.ApiManagement/service/x/policyFragments/f?api-version=2022-08-01
    config: {properties: {value: '<a><b/></a>'}}
  have: {properties: {value: "<a>\r\n\t<b />\r\n</a>"}}
  expect: {action: none}

- id: policy-raw-other
  why: Another operator is a change.
  resource:
    uri: *policy
    config: {properties: {format: rawxml, value: '<a><b c="@(d["e"] > 2)"/></a>'}}
  have: {properties: {format: xml, value: "<a>\r\n\t<b c=\"@(d[&quot;e&quot;] &lt; 2)\" />\r\n</a>"}}
  expect: {action: update, changes: [/properties/value]}

- id: secure-parameter
  why: A secure value is not returned.
  resource:
    uri: &deployment /subscriptions/s/resourceGroups/g/providers/Microsoft.Resources/deployments/x?api-version=2022-09-01
    config: {properties: {parameters: {key: {value: hunter22}}}}
  have: {properties: {parameters: {key: {type: SecureString}}}}
  expect: {action: none, not_compared: [/properties/parameters/key/value]}

- id: plain-parameter
  why: A plain one is.
  resource:
    uri: *deployment
    config: {properties: {parameters: {size: {value: large}}}}
  have: {properties: {parameters: {size: {type: String, value: small}}}}
  expect: {action: update, changes: [/properties/parameters/size/value]}
