# Machines, disks and containers.
format: 1
rules:
  - resource: "**/Microsoft.Compute/virtualMachines/*"
    path:
      - /zones
      - /plan
      - /properties/availabilitySet
      - /properties/priority
      - /properties/evictionPolicy
      - /properties/osProfile/adminUsername
      - /properties/osProfile/computerName
      - /properties/osProfile/customData
      - /properties/osProfile/linuxConfiguration/ssh
      - /properties/storageProfile/imageReference
      - /properties/storageProfile/osDisk/createOption
    updatable: false
    why: It is fixed when the machine is created.
  - resource: "**/Microsoft.Compute/virtualMachineScaleSets/*"
    path:
      - /plan
      - /properties/platformFaultDomainCount
      - /properties/zoneBalance
      - /properties/virtualMachineProfile/priority
      - /properties/virtualMachineProfile/osProfile/adminUsername
      - /properties/virtualMachineProfile/osProfile/computerNamePrefix
    updatable: false
    why: It is fixed when the scale set is created.
  - resource: ["**/Microsoft.Compute/*/*/extensions/*", "**/Microsoft.HybridCompute/machines/*/extensions/*"]
    path: /properties/settings/**
    unmentioned: remove-from-mentioned
    why: An extension's settings are one document that Azure keeps as it is given, so what is left out of it is removed.
  - resource: &compute "**/Microsoft.Compute/**"
    path: [/properties/priority, /properties/virtualMachineProfile/priority]
    default: Regular
    why: A machine that is not a spot instance may be returned without a priority.
  - resource: *compute
    path: ["**/imageReference/publisher", "**/imageReference/offer"]
    comparison: insensitive
    why: Marketplace images are named without regard to case.
  - resource: *compute
    path: "**/publicKeys[*]/keyData"
    comparison: trimmed
    why: A line break at the end of a key is no part of it.
  - resource: *compute
    path: "**/additionalUnattendContent[*]/content"
    write_only: true
    secret: compared
    why: Azure does not return setup content, which may hold a password.
  - resource: *compute
    path: "**/targetRegions[*]/name"
    comparison: location
    why: Azure returns a region's display name.

  - resource: &disk "**/Microsoft.Compute/disks/*"
    path: [/zones, /properties/creationData]
    updatable: false
    why: It is fixed when the disk is created.
  - resource: *disk
    path: /properties/diskSizeGB
    updatable: upward
    why: A disk can only grow.
  - resource: [*disk, "**/Microsoft.Compute/snapshots/*"]
    path: [/properties/creationData/sourceResourceId, /properties/creationData/sourceUri]
    write_only: true
    why: Older API versions do not return what a disk was copied from.

  - resource: &cluster "**/Microsoft.ContainerService/managedClusters/*"
    path:
      - /properties/dnsPrefix
      - /properties/fqdnSubdomain
      - /properties/nodeResourceGroup
      - /properties/diskEncryptionSetID
      - /properties/enableRBAC
      - /properties/linuxProfile/adminUsername
      - /properties/networkProfile/serviceCidr
      - /properties/networkProfile/serviceCidrs
      - /properties/networkProfile/dnsServiceIP
      - /properties/networkProfile/networkMode
    updatable: false
    why: It is fixed when the cluster is created.
  - resource: *cluster
    path: /properties/nodeResourceGroup
    comparison: insensitive
    why: Resource groups are named without regard to case.
  - resource: *cluster
    path: /properties/kubernetesVersion
    comparison: [text, chosen-if-empty]
    why: Given no version, Azure chooses its default one.
  - resource: *cluster
    path: /properties/addonProfiles/*/config/*
    comparison: [text, boolean-or-text, id]
    why: Azure returns the ids in an add-on's settings in its own case.
  - resource: "**/Microsoft.ContainerService/managedClusters/*/agentPools/*"
    path:
      - /properties/osType
      - /properties/scaleSetPriority
      - /properties/scaleSetEvictionPolicy
      - /properties/gpuInstanceProfile
      - /properties/vmSize
    updatable: false
    why: It is fixed when the node pool is created.
  - resource: "**/Microsoft.ContainerService/**"
    path: "**/scaleSetPriority"
    default: Regular
    why: A pool that is not a spot pool is returned without a priority.
  - resource: "**/Microsoft.ContainerService/**"
    path: "**/nodeTaints"
    list: set
    why: Taints have no order.

  - resource: "**/Microsoft.ContainerRegistry/registries/*"
    path: /properties/zoneRedundancy
    updatable: false
    why: It is fixed when the registry is created.
  - resource: "**/Microsoft.ContainerRegistry/registries/*/tasks/*"
    path: "**/sourceControlAuthProperties"
    write_only: true
    why: Azure does not return the login to a task's repository.
  - resource: "**/Microsoft.ContainerInstance/containerGroups/*"
    when: {/properties/ipAddress/type: Public}
    path: /properties/ipAddress/ip
    comparison: ignore
    why: Azure assigns a container group's public address.
  - resource: "**/Microsoft.ContainerInstance/containerGroups/*"
    path: /properties/volumes[*]/emptyDir
    unset: []
    why: An empty value is what makes the volume a scratch folder.
  - resource: "**/Microsoft.App/managedEnvironments/*"
    path:
      - /properties/vnetConfiguration/infrastructureSubnetId
      - /properties/vnetConfiguration/internal
      - /properties/zoneRedundant
      - /properties/infrastructureResourceGroup
    updatable: false
    why: It is fixed when the environment is created.

  - resource: "**/Microsoft.Compute/virtualMachines/*"
    path: [/properties/networkProfile/networkInterfaceConfigurations, /properties/networkProfile/networkApiVersion]
    write_only: true
    why: Azure makes interfaces from these, and returns only their ids.
  - resource: "**/Microsoft.Compute/galleries/*/images/*"
    path: /properties/features[*]/value
    comparison: insensitive
    why: Azure returns a feature's value in its own case.
  - resource: "**/Microsoft.ContainerService/**"
    path: [/properties/count, "/properties/agentPoolProfiles[*]/count"]
    comparison: [number-or-text, autoscaled]
    why: While the autoscaler is on, it sets the count.
  - resource: "**/Microsoft.ContainerService/**"
    path: ["**/vmSize", "**/orchestratorVersion"]
    comparison: [insensitive, chosen-if-empty]
    why: Azure returns it in its own case, and chooses one if none is given.
  - resource: "**/Microsoft.ContainerService/**"
    path: "**/osDiskSizeGB"
    comparison: [number-or-text, chosen-if-zero]
    why: Given zero, a pool gets the default disk of its machine size.
  - resource: "**/Microsoft.ContainerService/**"
    path: "**/scaleSetEvictionPolicy"
    default: Delete
    why: Only a spot pool is returned with an eviction policy.
  - resource: "**/Microsoft.ContainerService/**"
    path: "**/spotMaxPrice"
    default: -1
    why: Only a spot pool is returned with a price.
  - resource: "**/Microsoft.ContainerInstance/containerGroups/*"
    path: /properties/ipAddress/autoGeneratedDomainNameLabelScope
    default: Unsecure
    why: The default scope is left out of the reply.
  - resource: "**/Microsoft.App/managedEnvironments/*"
    path: /properties/workloadProfiles
    unmanaged: {name: Consumption}
    why: Azure gives the Consumption profile to each environment that has profiles.
  - resource: "**/Microsoft.App/**"
    path: ["**/env[*]/value", "**/env[*]/secretRef", "**/secrets[*]/keyVaultUrl"]
    comparison: [text, boolean-or-text, one-source]
    why: A value is given or referred to, never both.
  - resource: "**/Microsoft.App/**"
    path: ["**/managedIdentitySettings", "**/identitySettings"]
    key: identity
    server_added: {lifecycle: None}
    why: Azure lists every other identity as not available to the code.
  - resource: "**/Microsoft.AppPlatform/Spring/*/apps/*/deployments/*"
    path: /properties/deploymentSettings/scale
    default: {minReplicas: 1, maxReplicas: 10}
    why: Only the consumption plan returns a scale.
  - resource: "**/Microsoft.RedHatOpenShift/openShiftClusters/*"
    path: /properties/clusterProfile/version
    comparison: [text, chosen-if-empty]
    why: Given no version, Azure chooses its default one.
  - resource: "**/Microsoft.Compute/diskEncryptionSets/*"
    path: /properties/federatedClientId
    unset: ["", None]
    why: The word None clears it.
  - resource: ["**/Microsoft.Compute/**", "**/Microsoft.ContainerService/**"]
    path:
      - "**/encryptionAtHost"
      - "**/hibernationEnabled"
      - "**/ultraSSDEnabled"
      - "**/enableEncryptionAtHost"
      - "**/enableNodePublicIP"
      - "**/enableUltraSSD"
      - "**/enableFIPS"
      - "**/enableAutoScaling"
    default: false
    why: This switch is off unless the reply says otherwise.
  - resource: "**/Microsoft.App/**"
    path: "**/resources/memory"
    comparison: [text, gibibytes]
    why: Azure returns an amount in its shortest form.
  - resource: ["**/Microsoft.App/containerApps/*", "**/Microsoft.App/jobs/*"]
    path: /properties/configuration/secrets[*]/value
    secret: scalar
    write_only: false
    comparison: [text, secure-value]
    why: Azure does not return a secret's value, but does return the vault that it came from.
