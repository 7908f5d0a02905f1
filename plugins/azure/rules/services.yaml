# Partners' services, and the smaller ones of Azure.
format: 1
rules:
  - resource: "**/providers/**"
    path: [/properties/marketplace/subscriptionId, /properties/marketplaceDetails/marketplaceSubscriptionId]
    comparison: ignore
    why: The marketplace makes a subscription for the resource, and fills in its id.
  - resource:
      - "**/Microsoft.Elastic/monitors/*"
      - "**/Microsoft.Datadog/monitors/*"
      - "**/Microsoft.Logz/monitors/*"
      - "**/Dynatrace.Observability/monitors/*"
      - "**/NewRelic.Observability/monitors/*"
    path: /properties/userInfo
    write_only: true
    why: It is passed to the partner at sign-up, and may not be returned.
  - resource: "**/PaloAltoNetworks.Cloudngfw/**"
    path: /properties/panEtag
    comparison: ignore
    why: The partner changes it with each write.
  - resource: "**/Nginx.NginxPlus/nginxDeployments/*/configurations/*"
    path: /properties/package/data
    secret: compared
    write_only: true
    why: An uploaded archive, which may hold keys, is not returned.
  - resource: "**/Microsoft.MarketplaceOrdering/**"
    path: [/properties/retrieveDatetime, /properties/signature]
    comparison: ignore
    write_only: true
    why: Azure signs the terms anew for each read.
  - resource: "**/Microsoft.AppComplianceAutomation/reports/*/webhooks/*"
    path: /properties/updateWebhookKey
    write_only: true
    why: It tells Azure how to update the webhook, and is not kept.
  - resource: ["**/Microsoft.Help/solutions/*", "**/Microsoft.Help/simplifiedSolutions/*"]
    path: [/properties/parameters, /properties/triggerCriteria, /properties/solutionId]
    write_only: true
    why: It tells Azure which solution to make, and may not be returned.
  - resource: ["**/Dynatrace.Observability/monitors/*", "**/NewRelic.Observability/monitors/*"]
    path: /properties/planData/effectiveDate
    comparison: [timestamp, stamped]
    why: A plan takes effect when the partner accepts it.
  - resource: "**/Microsoft.DesktopVirtualization/hostPools/*"
    path: /properties/registrationInfo
    write_only: true
    why: It asks for a registration token, which a read leaves out.
  - resource: "**/Microsoft.DataProtection/backupVaults/*/backupInstances/*"
    path: /properties/dataSource*Info/resourceName
    comparison: [insensitive, chosen-if-empty]
    why: Given none, Azure takes it from the resource's id.
  - resource: "**/Microsoft.MachineLearningServices/workspaces/*/connections/*"
    path: [/properties/value, /properties/credentials]
    secret: compared
    write_only: true
    why: A connection's credentials are not returned.
  - resource: "**/Microsoft.MachineLearningServices/workspaces/*/connections/*"
    path: /properties/valueFormat
    write_only: true
    why: It says how the credentials are sent.
  - resource: "**/Microsoft.MachineLearningServices/workspaces/*/computes/*"
    path: /properties/properties/administratorAccount
    write_only: true
    why: The login to an attached machine is not returned.
  - resource: "**/Microsoft.Media/mediaServices/*/contentKeyPolicies/*"
    path: ["**/rawBody", "**/keyValue"]
    secret: compared
    write_only: true
    why: A read leaves out the keys of a policy.
