format: 2
description: A network that is peered with the hub, and a storage account that one identity may write to.
params:
  subscription: {type: string}
  location: {type: string}
  name: {type: string}
  addresses: {type: string}
  redundancy: {type: string, default: Standard_LRS}
vars:
  group: /subscriptions/${{ subscription }}/resourceGroups/shop-${{ name }}
  hub: /subscriptions/${{ subscription }}/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub
  network: ${{ group }}/providers/Microsoft.Network/virtualNetworks/shop
  account: ${{ group }}/providers/Microsoft.Storage/storageAccounts/shop${{ uniqueString(group) }}
  blob_contributor: ba92f5b4-2d11-453d-a403-e96b0029c9fe

resources:
  - uri: ${{ group }}?api-version=2024-03-01
    config: {location: "${{ location }}", tags: {env: "${{ name }}"}}

  - uri: ${{ network }}?api-version=2024-03-01
    config:
      location: ${{ location }}
      properties:
        addressSpace: {addressPrefixes: ["${{ addresses }}"]}
        subnets:
          - {name: app, properties: {addressPrefix: "${{ cidrSubnet(addresses, 24, 1) }}"}}

  - uri: ${{ network }}/virtualNetworkPeerings/to-hub?api-version=2024-03-01
    config: {properties: {remoteVirtualNetwork: {id: "${{ hub }}"}, allowVirtualNetworkAccess: true}}

  - uri: ${{ hub }}/virtualNetworkPeerings/to-${{ name }}?api-version=2024-03-01
    config: {properties: {remoteVirtualNetwork: {id: "${{ network }}"}, allowVirtualNetworkAccess: true}}

  - uri: ${{ account }}?api-version=2023-05-01
    config:
      location: ${{ location }}
      kind: StorageV2
      sku: {name: "${{ redundancy }}"}
      properties: {minimumTlsVersion: TLS1_2, allowSharedKeyAccess: false}

  - id: app_${{ name }}
    uri: ${{ group }}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/app?api-version=2023-01-31
    config: {location: "${{ location }}"}

  # Azure chooses the identity's principalId, so this is written after the identity.
  - uri: ${{ account }}/providers/Microsoft.Authorization/roleAssignments/${{ guid(account, 'app', blob_contributor) }}?api-version=2022-04-01
    config:
      properties:
        principalId: ${{ live['app_' ~ name].properties.principalId }}
        principalType: ServicePrincipal
        roleDefinitionId: /subscriptions/${{ subscription }}/providers/Microsoft.Authorization/roleDefinitions/${{ blob_contributor }}
