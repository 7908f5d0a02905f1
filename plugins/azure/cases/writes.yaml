# Fields that Azure owns, keeps elsewhere or refuses together, and documents that are managed whole.
# Model-written and model-labelled.

- id: autoscaled
  why: Another change keeps the live count.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerService/managedClusters/x/agentPools/x?api-version=2024-01-01
    config: {properties: {count: 2, maxCount: 8}}
  have: {properties: {enableAutoScaling: true, minCount: 2, maxCount: 9, count: 7}}
  expect:
    action: update
    changes: [/properties/maxCount]
    not_compared: [/properties/count]
    requests: [{method: PUT, uri: "/subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerService/managedClusters/x/agentPools/x?api-version=2024-01-01", body: {properties: {enableAutoScaling: true, minCount: 2, maxCount: 8, count: 7}}}]

- id: autoscaled-new-bound
  why: The count moves inside a new bound.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerService/managedClusters/x/agentPools/x?api-version=2024-01-01
    config: {properties: {count: 2, maxCount: 5}}
  have: {properties: {enableAutoScaling: true, minCount: 2, maxCount: 9, count: 7}}
  expect:
    action: update
    changes: [/properties/count, /properties/maxCount]
    requests: [{method: PUT, uri: "/subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerService/managedClusters/x/agentPools/x?api-version=2024-01-01", body: {properties: {enableAutoScaling: true, minCount: 2, maxCount: 5, count: 5}}}]

- id: autoscaler-off
  why: The count is set in the write that ends autoscaling.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerService/managedClusters/x/agentPools/x?api-version=2024-01-01
    config: {properties: {enableAutoScaling: false, count: 2}}
  have: {properties: {enableAutoScaling: true, minCount: 2, maxCount: 9, count: 7}}
  expect: {action: update, changes: [/properties/enableAutoScaling, /properties/count]}

- id: grown
  why: The storage has grown.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.DBforPostgreSQL/flexibleServers/x?api-version=2024-01-01
    config: {properties: {storage: {storageSizeGB: 32}}}
  have: {properties: {storage: {storageSizeGB: 64, autoGrow: Enabled}}}
  expect: {action: none, not_compared: [/properties/storage/storageSizeGB]}

- id: grown-not-enough
  why: A larger size is still set.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.DBforPostgreSQL/flexibleServers/x?api-version=2024-01-01
    config: {properties: {storage: {storageSizeGB: 128}}}
  have: {properties: {storage: {storageSizeGB: 64, autoGrow: Enabled}}}
  expect: {action: update, changes: [/properties/storage/storageSizeGB]}

- id: grown-off
  why: Without auto-grow a larger one is drift.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.DBforPostgreSQL/flexibleServers/x?api-version=2024-01-01
    config: {properties: {storage: {storageSizeGB: 32}}}
  have: {properties: {storage: {storageSizeGB: 64, autoGrow: Disabled}}}
  expect: {action: update, changes: [/properties/storage/storageSizeGB]}

- id: inflated
  why: The namespace has grown.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.EventHub/namespaces/x?api-version=2024-01-01
    config: {sku: {name: Standard, capacity: 1}}
  have: {sku: {name: Standard, capacity: 5}, properties: {isAutoInflateEnabled: true}}
  expect: {action: none, not_compared: [/sku]}

- id: inflated-renamed
  why: Another SKU is a change.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.EventHub/namespaces/x?api-version=2024-01-01
    config: {sku: {name: Premium, capacity: 1}}
  have: {sku: {name: Standard, capacity: 5}, properties: {isAutoInflateEnabled: true}}
  expect: {action: update, changes: [/sku/name, /sku/capacity]}

- id: only-primary
  why: The only configuration stays primary.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Network/networkInterfaces/x?api-version=2024-01-01
    config: {properties: {ipConfigurations: [{name: a, properties: {primary: false}}]}}
  have: {properties: {ipConfigurations: [{name: a, properties: {primary: true}}]}}
  expect: {action: none, not_compared: ["/properties/ipConfigurations[a]/properties/primary"]}

- id: other-primary
  why: Only one is sent as primary.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Network/networkInterfaces/x?api-version=2024-01-01
    config: {properties: {ipConfigurations: [{name: a, properties: {primary: false}}, {name: b, properties: {primary: true}}]}}
  have: {properties: {ipConfigurations: [{name: a, properties: {primary: true}}, {name: b, properties: {primary: false}}]}}
  expect:
    action: update
    changes: ["/properties/ipConfigurations[b]/properties/primary"]
    requests: [{method: PUT, uri: "/subscriptions/s/resourceGroups/g/providers/Microsoft.Network/networkInterfaces/x?api-version=2024-01-01", body: {properties: {ipConfigurations: [{name: a, properties: {primary: false}}, {name: b, properties: {primary: true}}]}}}]

- id: pool-joined
  why: The old SKU is not sent.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Sql/servers/x/databases/x?api-version=2024-01-01
    config: {properties: {elasticPoolId: /subscriptions/s/p}}
  have: {sku: {name: Standard, capacity: 20}, properties: {}}
  expect:
    action: update
    changes: [/properties/elasticPoolId]
    requests: [{method: PUT, uri: "/subscriptions/s/resourceGroups/g/providers/Microsoft.Sql/servers/x/databases/x?api-version=2024-01-01", body: {properties: {elasticPoolId: /subscriptions/s/p}}}]

- id: pool-left
  why: The old pool is not sent.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Sql/servers/x/databases/x?api-version=2024-01-01
    config: {sku: {name: S1}}
  have: {sku: {name: ElasticPool, tier: Standard}, properties: {elasticPoolId: /subscriptions/s/p}}
  expect:
    action: update
    changes: [/sku]
    requests: [{method: PUT, uri: "/subscriptions/s/resourceGroups/g/providers/Microsoft.Sql/servers/x/databases/x?api-version=2024-01-01", body: {sku: {name: S1}, properties: {}}}]

- id: pool-and-sku
  why: A pool that is named is not left.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Sql/servers/x/databases/x?api-version=2024-01-01
    config: {sku: {name: S1}, properties: {elasticPoolId: /subscriptions/s/p}}
  have: {sku: {name: ElasticPool, tier: Standard}, properties: {elasticPoolId: /subscriptions/s/p}}
  expect: {action: none, warns: true}

- id: stale-size
  why: A size follows from the name.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Web/serverfarms/x?api-version=2024-01-01
    config: {sku: {name: P1, size: S1}}
  have: {sku: {name: P1, size: P1}}
  expect: {action: none, not_compared: [/sku/size]}

- id: size-alone
  why: Without a name it is compared.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Web/serverfarms/x?api-version=2024-01-01
    config: {sku: {size: S1}}
  have: {sku: {name: P1, size: P1}}
  expect: {action: update, changes: [/sku/size]}

- id: made-secure
  why: The plain value is cleared, and not shown.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerInstance/containerGroups/x?api-version=2024-01-01
    config: {properties: {containers: [{name: c, properties: {environmentVariables: [{name: A, secureValue: hunter-22}]}}]}}
  have: {properties: {containers: [{name: c, properties: {environmentVariables: [{name: A, value: hunter-22}]}}]}}
  expect:
    action: update
    changes: ["/properties/containers[c]/properties/environmentVariables[A]/secureValue", "/properties/containers[c]/properties/environmentVariables[A]/value"]
    requests: [{method: PUT, uri: "/subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerInstance/containerGroups/x?api-version=2024-01-01", body: {properties: {containers: [{name: c, properties: {environmentVariables: [{name: A, secureValue: "(secret)", value: null}]}}]}}}]

- id: stays-secure
  why: A secure value is hidden.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerInstance/containerGroups/x?api-version=2024-01-01
    config: {properties: {containers: [{name: c, properties: {environmentVariables: [{name: A, secureValue: hunter-22}]}}]}}
  have: {properties: {containers: [{name: c, properties: {environmentVariables: [{name: A}]}}]}}
  expect: {action: none, not_compared: ["/properties/containers[c]/properties/environmentVariables[A]/secureValue"]}

- id: made-plain
  why: The move back is a change.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerInstance/containerGroups/x?api-version=2024-01-01
    config: {properties: {containers: [{name: c, properties: {environmentVariables: [{name: A, value: a}]}}]}}
  have: {properties: {containers: [{name: c, properties: {environmentVariables: [{name: A}]}}]}}
  expect: {action: update, changes: ["/properties/containers[c]/properties/environmentVariables[A]/value"]}

- id: value-to-reference
  why: Both are never sent.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.App/containerApps/x?api-version=2024-01-01
    config: {properties: {template: {containers: [{name: c, env: [{name: A, secretRef: a}]}]}}}
  have: {properties: {template: {containers: [{name: c, env: [{name: A, value: b}]}]}}}
  expect:
    action: update
    changes: ["/properties/template/containers[c]/env[A]/secretRef", "/properties/template/containers[c]/env[A]/value"]
    requests: [{method: PUT, uri: "/subscriptions/s/resourceGroups/g/providers/Microsoft.App/containerApps/x?api-version=2024-01-01", body: {properties: {template: {containers: [{name: c, env: [{name: A, secretRef: a, value: null}]}]}}}}]

- id: vault-to-value
  why: A secret that leaves its vault is a change.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.App/containerApps/x?api-version=2024-01-01
    config: {properties: {configuration: {secrets: [{name: a, value: hunter-22}]}}}
  have: {properties: {configuration: {secrets: [{name: a, keyVaultUrl: "https://a.example/b"}]}}}
  expect:
    action: update
    changes: ["/properties/configuration/secrets[a]/value", "/properties/configuration/secrets[a]/keyVaultUrl"]
    requests: [{method: PUT, uri: "/subscriptions/s/resourceGroups/g/providers/Microsoft.App/containerApps/x?api-version=2024-01-01", body: {properties: {configuration: {secrets: [{name: a, value: "(secret)", keyVaultUrl: null}]}}}}]

- id: secret-stays
  why: Otherwise its value is hidden.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.App/containerApps/x?api-version=2024-01-01
    config: {properties: {configuration: {secrets: [{name: a, value: hunter-22}]}}}
  have: {properties: {configuration: {secrets: [{name: a}]}}}
  expect: {action: none, not_compared: ["/properties/configuration/secrets[a]/value"]}

- id: records-to-alias
  why: Both are never sent.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Network/dnsZones/x/A/x?api-version=2018-05-01
    config: {properties: {targetResource: {id: /subscriptions/s/a}}}
  have: {properties: {ARecords: [{ipv4Address: "192.0.2.1"}]}}
  expect:
    action: update
    changes: [/properties/targetResource, /properties/ARecords]
    requests: [{method: PUT, uri: "/subscriptions/s/resourceGroups/g/providers/Microsoft.Network/dnsZones/x/A/x?api-version=2018-05-01", body: {properties: {targetResource: {id: /subscriptions/s/a}}}}]

- id: action-removed
  why: A definition is managed whole.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Logic/workflows/x?api-version=2019-05-01
    config: {properties: {definition: {actions: {A: {type: Compose}}}}}
  have: {properties: {state: Enabled, definition: {contentVersion: "1", actions: {A: {type: Compose}, B: {type: Compose}}}}}
  expect:
    action: update
    changes: [/properties/definition/actions/B/type]
    requests: [{method: PUT, uri: "/subscriptions/s/resourceGroups/g/providers/Microsoft.Logic/workflows/x?api-version=2019-05-01", body: {properties: {state: Enabled, definition: {contentVersion: "1", actions: {A: {type: Compose}}}}}}]

- id: extension-setting-dropped
  why: An extension's settings are managed whole.
  resource:
    uri: &extension /subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachines/x/extensions/y?api-version=2024-03-01
    config: {properties: {settings: {commandToExecute: run}}}
  have: {properties: {autoUpgradeMinorVersion: true, settings: {commandToExecute: run, skipDos2Unix: true}}}
  expect: {action: update, changes: [/properties/settings/skipDos2Unix]}

- id: extension-settings-unmentioned
  why: Settings that are not given stay.
  resource:
    uri: *extension
    config: {properties: {autoUpgradeMinorVersion: true}}
  have: {properties: {autoUpgradeMinorVersion: true, settings: {commandToExecute: run}}}
  expect: {action: none}

- id: definition-filled-in
  why: What Azure adds is no change.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Logic/workflows/x?api-version=2019-05-01
    config: {properties: {definition: {triggers: {T: {type: Compose}}}}}
  have: {properties: {definition: {contentVersion: "1", outputs: {}, triggers: {T: {type: Compose, evaluatedRecurrence: {interval: 1}}}}}}
  expect: {action: none}

- id: definition-unmentioned
  why: A definition that is not given stays.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Logic/workflows/x?api-version=2019-05-01
    config: {properties: {state: Disabled}}
  have: {properties: {state: Enabled, definition: {actions: {A: {type: Compose}}}}}
  expect:
    action: update
    changes: [/properties/state]
    requests: [{method: PUT, uri: "/subscriptions/s/resourceGroups/g/providers/Microsoft.Logic/workflows/x?api-version=2019-05-01", body: {properties: {state: Disabled, definition: {actions: {A: {type: Compose}}}}}}]

- id: policy-condition-replaced
  why: The old condition does not stay beside the new.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Authorization/policyDefinitions/x?api-version=2024-01-01
    config: {properties: {policyRule: {if: {field: a, like: b}}}}
  have: {properties: {policyRule: {if: {field: a, equals: b}}}}
  expect: {action: update, changes: [/properties/policyRule/if/like, /properties/policyRule/if/equals]}

- id: webhook
  why: Only the query is hidden.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.EventGrid/eventSubscriptions/x?api-version=2022-06-15
    config: {properties: {destination: {properties: {endpointUrl: "https://a.example/in?code=1"}}}}
  have: {properties: {destination: {properties: {endpointBaseUrl: "https://a.example/in"}}}}
  expect: {action: none, not_compared: [/properties/destination/properties/endpointUrl]}

- id: webhook-moved
  why: The rest is compared.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.EventGrid/eventSubscriptions/x?api-version=2022-06-15
    config: {properties: {destination: {properties: {endpointUrl: "https://a.example/in2?code=1"}}}}
  have: {properties: {destination: {properties: {endpointBaseUrl: "https://a.example/in"}}}}
  expect: {action: update, changes: [/properties/destination/properties/endpointUrl]}

- id: connection
  why: A plain value is under another name.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Web/connections/x?api-version=2016-06-01
    config: {properties: {parameterValues: {account: first, key: hunter-22}}}
  have: {properties: {nonSecretParameterValues: {account: first, region: north}}}
  expect: {action: none, not_compared: [/properties/parameterValues/key]}

- id: connection-moved
  why: The old value is not sent beside the new.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Web/connections/x?api-version=2016-06-01
    config: {properties: {parameterValues: {account: second}}}
  have: {properties: {nonSecretParameterValues: {account: first, region: north}}}
  expect:
    action: update
    changes: [/properties/parameterValues/account]
    requests: [{method: PUT, uri: "/subscriptions/s/resourceGroups/g/providers/Microsoft.Web/connections/x?api-version=2016-06-01", body: {properties: {parameterValues: {account: "(secret)", region: "(secret)"}}}}]

- id: replication
  why: An order comes back as a state.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.RecoveryServices/vaults/x/replicationPolicies/x?api-version=2022-08-01
    config: {properties: {providerSpecificInput: {multiVmSyncStatus: Enable}}}
  have: {properties: {providerSpecificDetails: {multiVmSyncStatus: Enabled}}}
  expect: {action: none}

- id: replication-near
  why: The other order differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.RecoveryServices/vaults/x/replicationPolicies/x?api-version=2022-08-01
    config: {properties: {providerSpecificInput: {multiVmSyncStatus: Disable}}}
  have: {properties: {providerSpecificDetails: {multiVmSyncStatus: Enabled}}}
  expect:
    action: update
    changes: [/properties/providerSpecificInput/multiVmSyncStatus]
    requests: [{method: PUT, uri: "/subscriptions/s/resourceGroups/g/providers/Microsoft.RecoveryServices/vaults/x/replicationPolicies/x?api-version=2022-08-01", body: {properties: {providerSpecificInput: {multiVmSyncStatus: Disable}}}}]

- id: throughput-unread
  why: It is in a child that was not read.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.DocumentDB/databaseAccounts/x/sqlDatabases/x?api-version=2024-05-15
    config: {properties: {options: {throughput: 400}}}
  have: {properties: {}}
  expect: {action: none, not_compared: [/properties/options/throughput]}

- id: throughput-read
  why: Once read, it is compared.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.DocumentDB/databaseAccounts/x/sqlDatabases/x?api-version=2024-05-15
    config: {properties: {options: {throughput: 400}}}
  have: {properties: {options: {throughput: 500}}}
  expect: {action: update, changes: [/properties/options/throughput]}

- id: logger-key
  why: The key has moved to a named value.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.ApiManagement/service/x/loggers/x?api-version=2024-01-01
    config: {properties: {credentials: {instrumentationKey: hunter-22}}}
  have: {properties: {credentials: {instrumentationKey: "{{a}}"}}}
  expect: {action: none, not_compared: [/properties/credentials/instrumentationKey]}

- id: logger-reference
  why: Another named value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.ApiManagement/service/x/loggers/x?api-version=2024-01-01
    config: {properties: {credentials: {name: "{{b}}"}}}
  have: {properties: {credentials: {name: "{{a}}"}}}
  expect: {action: update, changes: [/properties/credentials/name]}

- id: stamp
  why: Azure sets the time.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {updated: "2040-01-01T00:00:00Z"}}
  have: {properties: {updated: "2040-01-02T00:00:00Z"}}
  expect: {action: none, not_compared: [/properties/updated]}

- id: stamp-that-is-none
  why: Other text under that name is compared.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {updated: a}}
  have: {properties: {updated: b}}
  expect: {action: update, changes: [/properties/updated]}

- id: instruction
  why: It is not kept.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {restore: true}}
  have: {properties: {}}
  expect: {action: none, not_compared: [/properties/restore]}

- id: instruction-returned
  why: If it is returned, it is compared.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {restore: true}}
  have: {properties: {restore: false}}
  expect: {action: update, changes: [/properties/restore]}
