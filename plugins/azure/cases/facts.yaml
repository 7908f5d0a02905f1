# What the generated facts decide. Model-written and model-labelled.

- id: read-only
  why: This version marks the field read-only.
  resource:
    uri: &storage /subscriptions/s/resourceGroups/g/providers/Microsoft.Storage/storageAccounts/x?api-version=2023-05-01
    config: {properties: {primaryLocation: eastus}}
  have: {properties: {primaryLocation: westus}}
  expect: {action: none, not_compared: [/properties/primaryLocation]}

- id: read-only-other-version
  why: It could be writable in a version that the facts lack.
  resource:
    uri: &storage-other /subscriptions/s/resourceGroups/g/providers/Microsoft.Storage/storageAccounts/x?api-version=2023-04-01
    config: {properties: {primaryLocation: eastus}}
  have: {properties: {primaryLocation: westus}}
  expect: {action: update, changes: [/properties/primaryLocation]}

- id: read-only-absent-other-version
  why: There, a missing value is drift too.
  resource:
    uri: *storage-other
    config: {properties: {primaryLocation: eastus}}
  have: {properties: {}}
  expect: {action: update, changes: [/properties/primaryLocation]}

- id: read-only-overridden
  why: A user's rule beats a fact.
  resource:
    uri: *storage
    config: {properties: {primaryLocation: eastus}}
    rules: [{path: /properties/primaryLocation, read_only: false}]
  have: {properties: {primaryLocation: westus}}
  expect: {action: update, changes: [/properties/primaryLocation]}

- id: create-only
  why: This version takes the field only at creation.
  resource:
    uri: &share /subscriptions/s/resourceGroups/g/providers/Microsoft.Storage/storageAccounts/x/fileServices/default/shares/a?api-version=2026-09-01
    config: {properties: {enabledProtocols: NFS}}
  have: {properties: {enabledProtocols: SMB}}
  expect: {action: none, warns: true}

- id: create-only-other-version
  why: It could be writable in a later version.
  resource:
    uri: &share-other /subscriptions/s/resourceGroups/g/providers/Microsoft.Storage/storageAccounts/x/fileServices/default/shares/a?api-version=2027-01-01
    config: {properties: {enabledProtocols: NFS}}
  have: {properties: {enabledProtocols: SMB}}
  expect: {action: update, changes: [/properties/enabledProtocols]}

- id: enum
  why: The SDK says that this is an enum.
  resource:
    uri: *share
    config: {properties: {rootSquash: allsquash}}
  have: {properties: {rootSquash: AllSquash}}
  expect: {action: none}

- id: enum-other-version
  why: An enum is spelled alike in every version.
  resource:
    uri: *share-other
    config: {properties: {rootSquash: allsquash}}
  have: {properties: {rootSquash: AllSquash}}
  expect: {action: none}

- id: enum-other-member
  why: Another member is a change.
  resource:
    uri: *share-other
    config: {properties: {rootSquash: rootsquash}}
  have: {properties: {rootSquash: AllSquash}}
  expect: {action: update, changes: [/properties/rootSquash]}

- id: write-only-other-version
  why: Only the request has this field.
  resource:
    uri: &webhook /subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerRegistry/registries/x/webhooks/w?api-version=2017-01-01
    config: {properties: {serviceUri: "https://a.example"}}
  have: {properties: {}}
  expect: {action: none, not_compared: [/properties/serviceUri]}

- id: write-only-returned
  why: A value that is returned is compared.
  resource:
    uri: *webhook
    config: {properties: {serviceUri: "https://a.example"}}
  have: {properties: {serviceUri: "https://b.example"}}
  expect: {action: update, changes: [/properties/serviceUri]}

- id: free-form-case
  why: No rule for a name reaches into free-form JSON.
  resource:
    uri: &workflow /subscriptions/s/resourceGroups/g/providers/Microsoft.Logic/workflows/x?api-version=2019-05-01
    config: {properties: {definition: {inputs: {type: a}}}}
  have: {properties: {definition: {inputs: {type: A}}}}
  expect: {action: update, changes: [/properties/definition/inputs/type]}

- id: free-form-order
  why: Its lists are ordered.
  resource:
    uri: *workflow
    config: {properties: {definition: {all: [{name: b}, {name: a}]}}}
  have: {properties: {definition: {all: [{name: a}, {name: b}]}}}
  expect: {action: update, changes: [/properties/definition/all]}

- id: free-form-empty
  why: An empty value in it is a value.
  resource:
    uri: *workflow
    config: {properties: {definition: {body: ""}}}
  have: {properties: {definition: {}}}
  expect: {action: update, changes: [/properties/definition/body]}

- id: free-form-by-name
  why: This child of the type is a map of free text.
  resource:
    uri: &settings /subscriptions/s/resourceGroups/g/providers/Microsoft.Web/sites/x/config/appsettings?api-version=2023-12-01
    config: {properties: {MODE_TYPE: a, Etag: b}}
  have: {properties: {MODE_TYPE: A, Etag: c}}
  expect: {action: update, changes: [/properties/MODE_TYPE, /properties/Etag]}

- id: parameter-as-type
  why: Records have no order.
  resource:
    uri: &record /subscriptions/s/resourceGroups/g/providers/Microsoft.Network/dnsZones/x.example/TXT/www?api-version=2018-05-01
    config: {properties: {TXTRecords: [{value: [b]}, {value: [a]}]}}
  have: {properties: {TXTRecords: [{value: [a]}, {value: [b]}]}}
  expect: {action: none}

- id: record-parts
  why: The parts of one record do.
  resource:
    uri: *record
    config: {properties: {TXTRecords: [{value: [b, a]}]}}
  have: {properties: {TXTRecords: [{value: [a, b]}]}}
  expect: {action: update, changes: ['/properties/TXTRecords[0]', '/properties/TXTRecords[0]']}

- id: required-name
  why: This type's body must repeat its name.
  resource:
    uri: &variable /subscriptions/s/resourceGroups/g/providers/Microsoft.Automation/automationAccounts/x/variables/v?api-version=2023-11-01
    config: {properties: {description: b}}
  have: {name: v, properties: {description: a}}
  expect:
    action: update
    changes: [/properties/description]
    requests:
      - {method: PUT, uri: *variable, body: {name: v, properties: {description: b}}}
