# Key vaults, access, monitoring and deployments.
format: 1
rules:
  - resource: &vault "**/Microsoft.KeyVault/vaults/*"
    path: /properties/softDeleteRetentionInDays
    updatable: false
    why: The retention period is fixed once it is set.
  - resource: *vault
    path: [/properties/enableSoftDelete, /properties/enablePurgeProtection]
    updatable: upward
    why: Once it is on, it cannot be switched off.
  - resource: *vault
    path:
      - /properties/enabledForDeployment
      - /properties/enabledForDiskEncryption
      - /properties/enabledForTemplateDeployment
      - /properties/enablePurgeProtection
    default: false
    why: This feature is off unless the reply says otherwise.
  - resource: *vault
    path: /properties/networkAcls
    default: {bypass: AzureServices, defaultAction: Allow}
    why: A vault that is open to all networks is returned without its rules.
  - resource: "**/Microsoft.KeyVault/vaults/**"
    path: /properties/accessPolicies[*]/permissions
    comparison: insensitive
    why: Permissions are named without regard to case.
  - resource: "**/Microsoft.KeyVault/vaults/*/secrets/*"
    path: /properties/value
    write_only: true
    secret: compared
    why: Resource Manager does not return a secret's value.

  # It names a resource so as to win over the generated rule for this enum.
  - resource: "**/providers/**"
    path: /identity/type
    comparison: [flags, identity-type]
    why: It is a set of words, which Azure returns in its own order, spacing and case.

  - resource: &assignment "**/Microsoft.Authorization/roleAssignments/*"
    path: [/properties/principalId, /properties/principalType, /properties/roleDefinitionId, /properties/scope]
    updatable: false
    why: A role assignment cannot be pointed elsewhere; make a new one.
  - resource: *assignment
    path: /properties/roleDefinitionId
    comparison: role-id
    why: Azure returns a role's id under the scope of the assignment.

  - resource: &diagnostics "**/Microsoft.Insights/diagnosticSettings/*"
    path: [/properties/logs, /properties/metrics]
    key: [category, categoryGroup]
    server_added: {enabled: false}
    why: Azure lists every other category as disabled.
  - resource: *diagnostics
    path: ["/properties/*[*]/category", "/properties/*[*]/categoryGroup"]
    comparison: insensitive
    why: Categories are named without regard to case.
  - resource: *diagnostics
    path: /properties/metrics[*]/timeGrain
    write_only: true
    why: Metrics are exported by the minute, and the grain is not returned.
  - resource: "**/Microsoft.Insights/components/*"
    path: /properties/Application_Type
    updatable: false
    why: It is fixed when the component is created.
  - resource: ["**/Microsoft.Insights/workbooks/*", "**/Microsoft.Insights/myWorkbooks/*"]
    path: /properties/serializedData
    comparison: json
    write_only: true
    why: A workbook is JSON inside text, and is returned only with `canFetchContent=true`.

  - resource: &deployment "**/Microsoft.Resources/deployments/*"
    path: /properties/parameters
    names: insensitive
    why: Template parameters are named without regard to case.
  - resource: *deployment
    path: /properties/parameters/*/value
    secret: compared
    write_only: true
    why: A secure parameter is not returned, and only the template says which are secure.
  - resource: ["**/Microsoft.Consumption/budgets/*", "**/Microsoft.CostManagement/**"]
    path: /eTag
    read_only: false
    comparison: ignore
    why: An update must carry the live eTag in its body.

  - resource: "**/Microsoft.Authorization/policy*/**"
    path:
      - /properties/metadata/createdBy
      - /properties/metadata/createdOn
      - /properties/metadata/updatedBy
      - /properties/metadata/updatedOn
    read_only: true
    why: Azure stamps each write with its author and time.
  - resource:
      - "**/Microsoft.Authorization/policyDefinitions/**"
      - "**/Microsoft.Resources/templateSpecs/*/versions/*"
      - "**/Microsoft.Solutions/applicationDefinitions/*"
    path:
      - /properties/policyRule/**
      - /properties/mainTemplate/**
      - /properties/createUiDefinition/**
      - /properties/uiFormDefinition/**
    unmentioned: remove-from-mentioned
    why: It is one document, so what is left out of it is removed.
  - resource: "**/Microsoft.PolicyInsights/**"
    path: /properties/policyDefinitionReferenceId
    comparison: insensitive
    why: Azure returns it in lower case.
  - resource: "**/Microsoft.Solutions/applicationDefinitions/*"
    path: /properties/packageFileUri
    write_only: true
    why: Azure unpacks the file, and does not keep its address.
  - resource: "**/Microsoft.Automation/automationAccounts/*/configurations/*"
    path: /properties/source
    write_only: true
    why: The script is served by the configuration's `content`, which is not read.

  - resource: "**/Microsoft.RecoveryServices/vaults/*/backupPolicies/*"
    path: /properties/protectedItemsCount
    read_only: true
    why: Azure counts the items that use the policy.
  - resource: "**/Microsoft.RecoveryServices/vaults/*/backupPolicies/*"
    path: /properties/makePolicyConsistent
    write_only: true
    why: It tells Azure how to update the policy, and is not kept.
  - resource: "**/Microsoft.RecoveryServices/vaults/*/replicationPolicies/*"
    path: /properties/providerSpecificInput
    read_from: providerSpecificDetails
    write_only: false
    why: The reply has these settings under another name.
  - resource: "**/Microsoft.RecoveryServices/vaults/*/replicationPolicies/*"
    path: /properties/providerSpecificInput/*
    write_only: true
    comparison: [number-or-text, insensitive, switch]
    why: The reply has most of these settings, and says Enabled for Enable.
  - resource: "**/Microsoft.RecoveryServices/vaults/*/replicationPolicies/*"
    path: /properties/providerSpecificInput/recoveryPointHistoryDuration
    read_from: recoveryPointHistoryDurationInHours
    why: The reply adds the unit to its name.
  - resource: "**/Microsoft.RecoveryServices/vaults/*/replicationPolicies/*"
    path: /properties/providerSpecificDetails
    read_only: true
    why: A write takes these settings as `providerSpecificInput`.
  - resource: "**/Microsoft.RecoveryServices/vaults/*/replicationRecoveryPlans/*"
    path: /properties/groups
    unmanaged: [{groupType: Shutdown}, {groupType: Failover}]
    why: Azure starts each plan with these two groups.
