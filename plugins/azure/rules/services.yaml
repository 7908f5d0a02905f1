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
