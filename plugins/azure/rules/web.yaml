# App Service and API Management.
format: 1
rules:
  - resource:
      - &plan "**/Microsoft.Web/serverfarms/*"
      - &site "**/Microsoft.Web/sites/*"
      - &slot "**/Microsoft.Web/sites/*/slots/*"
    path: [/properties/reserved, /properties/hyperV, /properties/isXenon, /properties/hostingEnvironmentProfile]
    updatable: false
    why: The operating system and environment are fixed at creation.
  - resource: *plan
    path: /sku
    comparison: plan-sku
    why: A plan's tier, size and family follow from its SKU's name.
  - resource: &sites [*site, *slot]
    path: /kind
    updatable: false
    why: An app keeps the kind that it was created with.
  - resource: *sites
    path: /kind
    comparison: [flags, site-kind]
    why: Azure adds words such as linux and container to an app's kind.
  - resource: *sites
    path: /properties/hostNameSslStates
    unmanaged: [{name: "*.azurewebsites.*"}, {name: "*.chinacloudsites.*"}]
    why: Azure lists an app's own host names.

  - resource: *sites
    path: /properties/siteConfig
    write_only: true
    why: A GET of an app leaves out its configuration, which is read from `config/web`.
  # Where `config/web` always has a value, a null can only mean that it was not read.
  - resource: *sites
    path:
      - /properties/siteConfig/appSettings
      - /properties/siteConfig/connectionStrings
      - /properties/siteConfig/metadata
      - /properties/siteConfig/acrUseManagedIdentityCreds
      - /properties/siteConfig/alwaysOn
      - /properties/siteConfig/appCommandLine
      - /properties/siteConfig/autoHealEnabled
      - /properties/siteConfig/defaultDocuments
      - /properties/siteConfig/detailedErrorLoggingEnabled
      - /properties/siteConfig/ftpsState
      - /properties/siteConfig/http20Enabled
      - /properties/siteConfig/httpLoggingEnabled
      - /properties/siteConfig/*ipSecurityRestrictions
      - /properties/siteConfig/linuxFxVersion
      - /properties/siteConfig/loadBalancing
      - /properties/siteConfig/localMySqlEnabled
      - /properties/siteConfig/logsDirectorySizeLimit
      - /properties/siteConfig/managedPipelineMode
      - /properties/siteConfig/*minTlsVersion
      - /properties/siteConfig/netFrameworkVersion
      - /properties/siteConfig/nodeVersion
      - /properties/siteConfig/numberOfWorkers
      - /properties/siteConfig/phpVersion
      - /properties/siteConfig/pythonVersion
      - /properties/siteConfig/remoteDebuggingEnabled
      - /properties/siteConfig/requestTracingEnabled
      - /properties/siteConfig/scmIpSecurityRestrictionsUseMain
      - /properties/siteConfig/scmType
      - /properties/siteConfig/use32BitWorkerProcess
      - /properties/siteConfig/virtualApplications
      - /properties/siteConfig/vnetRouteAllEnabled
      - /properties/siteConfig/webSocketsEnabled
    write_only: true
    unset: []
    why: A GET of an app leaves this setting null; it is read from the app's `config` children.
  - resource: &web "**/Microsoft.Web/sites/**"
    path: "**/*ipSecurityRestrictions"
    server_added: {priority: 2147483647, ipAddress: Any}
    why: Azure ends the list with a catch-all rule of its own.
  - resource: *web
    path: "**/javaContainer"
    comparison: insensitive
    why: Azure returns the container's name in capitals.
  - resource: *web
    path: ["**/appSettingNames", "**/connectionStringNames"]
    list: set
    why: The settings that stay with a slot have no order.
  - resource: *web
    path: "**/appSettings[*]/value"
    secret: compared
    why: App settings often hold secrets.
  - resource:
      - "**/Microsoft.Web/sites/**/config/appsettings"
      - "**/Microsoft.Web/sites/**/config/connectionstrings"
    path: /properties/*
    secret: compared
    write_only: false
    unset: []
    why: App settings and connection strings often hold secrets, but are all returned.
  - resource: "**/Microsoft.Web/sites/**/hostNameBindings/*"
    path: [/properties/azureResourceName, /properties/azureResourceType, /properties/customHostNameDnsRecordType]
    write_only: true
    why: It tells Azure how to verify the host name, and is not returned.
  - resource: *web
    path:
      - /properties/sslState
      - /properties/thumbprint
      - /properties/repoUrl
      - /properties/branch
      - /properties/deploymentRollbackEnabled
      - /properties/isGitHubAction
      - /properties/isManualIntegration
      - /properties/isMercurial
    updatable: true
    why: A PUT changes it, though the SDK marks it as set at creation.
  - resource: "**/Microsoft.Web/**"
    path: "**/thumbprint"
    comparison: insensitive
    why: A thumbprint is hexadecimal.

  - resource: &policy
      - "**/Microsoft.ApiManagement/service/**/policies/*"
      - "**/Microsoft.ApiManagement/service/**/policyFragments/*"
    path: /properties/value
    comparison: [xml, raw-xml]
    why: Azure returns a policy with its own indentation and escapes.
  - resource: *policy
    path: /properties/format
    comparison: ignore
    write_only: true
    why: It says how the policy is sent. Azure always returns XML.
  - resource: "**/Microsoft.ApiManagement/service/**/namedValues/*"
    when: {/properties/secret: true}
    path: /properties/value
    secret: compared
    write_only: true
    why: A secret named value is returned without its value.
  - resource: "**/Microsoft.ApiManagement/service/**/subscriptions/*"
    path: /properties/scope
    comparison: service-scope
    why: Azure puts the service's id before a scope.

  - resource: "**/Microsoft.Web/serverfarms/*"
    path: [/sku/size, /sku/family]
    comparison: [insensitive, follows-name]
    why: A plan's size and family follow from its SKU's name.
  - resource: "**/Microsoft.Web/sites/**/config/appsettings"
    path: /properties/*
    comparison: [text, boolean-or-text]
    why: An app setting is free text, whatever its name.
  - resource: "**/Microsoft.Web/staticSites/*"
    path: /properties/buildProperties
    write_only: true
    why: They go into the workflow file that Azure writes to the repository, and are not returned.

  - resource: "**/Microsoft.ApiManagement/service/**/apis/*"
    path: /properties/sourceApiId
    write_only: true
    why: It names the API to copy, and is not kept.
  - resource: "**/Microsoft.ApiManagement/service/**/apis/*"
    path: /properties/type
    default: http
    why: An HTTP API is returned without a type.
  - resource: "**/Microsoft.ApiManagement/service/**/apis/*"
    path: /properties/path
    comparison: [text, folder]
    why: Azure drops the slashes around an API's path.
  - resource: "**/Microsoft.ApiManagement/service/**/loggers/*"
    path: /properties/credentials/*
    comparison: [text, named-value]
    why: Azure moves a logger's key into a named value.
