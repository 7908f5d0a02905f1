# What `trueup check --write` tries, in a scratch group of the target's subscription.
- question: A resource group can be created.
  steps:
    - resources:
        - uri: &group /subscriptions/SETTING_subscription/resourceGroups/SCRATCH?api-version=2024-03-01
          config: {location: West Europe, tags: {made-by: trueup check}}
- question: A tag can be added and removed without touching the others.
  steps:
    - resources: [{uri: *group, config: {tags: {trial: one}}}]
    - resources: [{uri: *group, remove: [/tags/trial]}]
    - resources: [{uri: *group, state: existing, config: {tags: {made-by: trueup check}}}]
- question: The create of a managed identity is seen to have finished.
  steps:
    - resources:
        - uri: /subscriptions/SETTING_subscription/resourceGroups/SCRATCH/providers/Microsoft.ManagedIdentity/userAssignedIdentities/trial?api-version=2023-01-31
          config: {location: westeurope}
- question: A subnet survives an update of its network.
  steps:
    - resources:
        - uri: &network /subscriptions/SETTING_subscription/resourceGroups/SCRATCH/providers/Microsoft.Network/virtualNetworks/trial?api-version=2024-03-01
          config: {location: westeurope, properties: {addressSpace: {addressPrefixes: [10.250.0.0/16]}}}
        - uri: &subnet /subscriptions/SETTING_subscription/resourceGroups/SCRATCH/providers/Microsoft.Network/virtualNetworks/trial/subnets/one?api-version=2024-03-01
          config: {properties: {addressPrefix: 10.250.1.0/24}}
    - resources: [{uri: *network, config: {properties: {dhcpOptions: {dnsServers: [10.250.1.4]}}}}]
    - resources: [{uri: *subnet, state: existing}]
- question: A storage account's removed settings go back to their defaults.
  steps:
    - resources:
        - uri: &account /subscriptions/SETTING_subscription/resourceGroups/SCRATCH/providers/Microsoft.Storage/storageAccounts/SCRATCH?api-version=2023-05-01
          config:
            location: westeurope
            kind: StorageV2
            sku: {name: Standard_LRS}
            properties: {allowSharedKeyAccess: false}
    - resources: [{uri: *account, remove: [/properties/allowSharedKeyAccess]}]
