# Workflows, events, bots and devices.
format: 1
rules:
  - resource: "**/Microsoft.Logic/workflows/*"
    path: /properties/definition/**
    unmentioned: remove-from-mentioned
    why: It is one document, so what is left out of it is removed.
  - resource: "**/Microsoft.Logic/workflows/*"
    path: [/properties/definition/$schema, /properties/definition/contentVersion]
    unmentioned: keep
    why: Every definition has it.
  - resource: "**/Microsoft.Logic/workflows/*"
    path: [/properties/definition/*, /properties/definition/**/runAfter]
    unset: [{}]
    why: Azure adds the empty sections of a definition.
  - resource: "**/Microsoft.Logic/workflows/*"
    path: /properties/definition/triggers/*/evaluatedRecurrence
    read_only: true
    why: Azure works it out from the trigger's recurrence.
  - resource: "**/Microsoft.Logic/integrationAccounts/*/*/*"
    path: [/properties/content, /properties/contentType]
    write_only: true
    why: An upload is served from `contentLink`, which is not read.
  - resource: "**/Microsoft.Web/connections/*"
    path: /properties/parameterValues
    read_from: nonSecretParameterValues
    write_only: false
    why: The reply has the plain values under another name.
  - resource: "**/Microsoft.Web/connections/*"
    path: /properties/parameterValues/*
    secret: compared
    write_only: true
    why: Only the connector says which values are secret, and those are not returned.

  - resource: "**/Microsoft.EventGrid/**"
    path: "**/endpointUrl"
    secret: compared
    write_only: false
    comparison: [text, base-url]
    why: A webhook's URL is returned as `endpointBaseUrl`, without its query.
  - resource: "**/Microsoft.SignalRService/*/*"
    path: /properties/features
    key: flag
    server_added: [{value: "False"}, {flag: ServiceMode, value: Default}]
    why: Azure lists every other feature as off.
  - resource: "**/Microsoft.SignalRService/*/*"
    path: /properties/features[*]/value
    comparison: [boolean-or-text, insensitive]
    why: Azure returns a feature's value in its own case.
  - resource: "**/Microsoft.BotService/botServices/*/connections/*"
    path: /properties/parameters
    key: key
    server_added: [{key: clientId}, {key: clientSecret}, {key: scopes}]
    why: Azure repeats the connection's own settings among its parameters.
  - resource: ["**/Microsoft.Devices/provisioningServices/*", "**/Microsoft.Devices/IotHubs/*"]
    path: /properties/authorizationPolicies
    write_only: true
    why: Access policies hold keys, and are left out of the reply.
