# The rules for every type, on a type that has no facts. Model-written and model-labelled.

- id: enum-case
  why: A field named like an enum is one.
  resource:
    uri: &thing /subscriptions/s/resourceGroups/g/providers/Example.Widgets/things/x?api-version=2024-01-01
    config: {properties: {accessMode: readonly}}
  have: {properties: {accessMode: ReadOnly}}
  expect: {action: none}

- id: enum-other
  why: Another member is a change.
  resource:
    uri: *thing
    config: {properties: {accessMode: readwrite}}
  have: {properties: {accessMode: ReadOnly}}
  expect: {action: update, changes: [/properties/accessMode]}

- id: enum-sentence
  why: Only a single word can be an enum.
  resource:
    uri: *thing
    config: {properties: {contentType: text/Plain}}
  have: {properties: {contentType: text/plain}}
  expect: {action: update, changes: [/properties/contentType]}

- id: free-text-case
  why: Nothing says that this field ignores case.
  resource:
    uri: *thing
    config: {properties: {greeting: hello}}
  have: {properties: {greeting: Hello}}
  expect: {action: update, changes: [/properties/greeting]}

- id: description-like-id
  why: Free text is exact, whatever it looks like.
  resource:
    uri: *thing
    config: {properties: {description: /subscriptions/S}}
  have: {properties: {description: /subscriptions/s}}
  expect: {action: update, changes: [/properties/description]}

- id: guid-case
  why: A GUID is hexadecimal.
  resource:
    uri: *thing
    config: {properties: {owner: ABCDEF00-0000-4000-8000-000000000001}}
  have: {properties: {owner: abcdef00-0000-4000-8000-000000000001}}
  expect: {action: none}

- id: guid-other
  why: Another GUID is a change.
  resource:
    uri: *thing
    config: {properties: {owner: ABCDEF00-0000-4000-8000-000000000002}}
  have: {properties: {owner: abcdef00-0000-4000-8000-000000000001}}
  expect: {action: update, changes: [/properties/owner]}

- id: path-case
  why: A file path is no resource id.
  resource:
    uri: *thing
    config: {properties: {mount: /data/A}}
  have: {properties: {mount: /data/a}}
  expect: {action: update, changes: [/properties/mount]}

- id: region-nested
  why: A nested region has a display name too.
  resource:
    uri: *thing
    config: {properties: {backupLocation: westus2}}
  have: {properties: {backupLocation: West US 2}}
  expect: {action: none}

- id: region-nested-other
  why: Only the top-level location is fixed.
  resource:
    uri: *thing
    config: {properties: {backupLocation: westus}}
  have: {properties: {backupLocation: West US 2}}
  expect: {action: update, changes: [/properties/backupLocation]}

- id: region-folder
  why: This location is a folder.
  resource:
    uri: *thing
    config: {properties: {appLocation: Docs}}
  have: {properties: {appLocation: docs}}
  expect: {action: update, changes: [/properties/appLocation]}

- id: location-not-returned
  why: A child resource has no location.
  resource:
    uri: *thing
    config: {location: eastus}
  have: {name: x}
  expect: {action: none, not_compared: [/location]}

- id: version-as-number
  why: A number equals its text.
  resource:
    uri: *thing
    config: {properties: {engineVersion: 1.2}}
  have: {properties: {engineVersion: "1.2"}}
  expect: {action: none}

- id: version-other
  why: A version is not a decimal.
  resource:
    uri: *thing
    config: {properties: {engineVersion: 1.1}}
  have: {properties: {engineVersion: "1.10"}}
  expect: {action: update, changes: [/properties/engineVersion]}

- id: flag-as-text
  why: Some providers return flags as text.
  resource:
    uri: *thing
    config: {properties: {enabled: true}}
  have: {properties: {enabled: "True"}}
  expect: {action: none}

- id: flag-other
  why: The other flag is a change.
  resource:
    uri: *thing
    config: {properties: {enabled: false}}
  have: {properties: {enabled: "True"}}
  expect: {action: update, changes: [/properties/enabled]}

- id: flags-spacing
  why: Flag strings are sets.
  resource:
    uri: *thing
    config: {identity: {type: "UserAssigned,SystemAssigned"}}
  have: {identity: {type: "SystemAssigned, UserAssigned"}}
  expect: {action: none}

- id: flags-fewer
  why: A flag was dropped.
  resource:
    uri: *thing
    config: {properties: {bypass: Logging}}
  have: {properties: {bypass: "Logging, Metrics"}}
  expect: {action: update, changes: [/properties/bypass]}

- id: zones-order
  why: Zones are a set.
  resource:
    uri: *thing
    config: {zones: [2, 1]}
  have: {zones: ["1", "2"]}
  expect: {action: none}

- id: zones-fewer
  why: A zone was dropped.
  resource:
    uri: *thing
    config: {zones: [2]}
  have: {zones: ["1", "2"]}
  expect: {action: update, changes: ['/zones[0]']}

- id: named-order
  why: Children are matched by name.
  resource:
    uri: *thing
    config: {properties: {rules: [{name: b}, {name: a}]}}
  have: {properties: {rules: [{name: A}, {name: b}]}}
  expect: {action: none}

- id: steps-order
  why: Steps run in order.
  resource:
    uri: *thing
    config: {properties: {steps: [{name: b}, {name: a}]}}
  have: {properties: {steps: [{name: a}, {name: b}]}}
  expect: {action: update, changes: [/properties/steps]}

- id: repeated-names
  why: A name can repeat.
  resource:
    uri: *thing
    config: {properties: {rules: [{name: a, source: y}, {name: a, source: x}]}}
  have: {properties: {rules: [{name: a, source: x}, {name: a, source: y}]}}
  expect: {action: none}

- id: repeated-names-other
  why: One of the namesakes differs.
  resource:
    uri: *thing
    config: {properties: {rules: [{name: a, source: y}, {name: a, source: y}]}}
  have: {properties: {rules: [{name: a, source: x}, {name: a, source: y}]}}
  expect: {action: update, changes: ['/properties/rules[a]/source']}

- id: variable-name-case
  why: Environment variables have exact names.
  resource:
    uri: *thing
    config: {properties: {env: [{name: mode, value: a}]}}
  have: {properties: {env: [{name: MODE, value: a}]}}
  expect: {action: update, changes: ['/properties/env[mode]', '/properties/env[MODE]']}

- id: label-name-case
  why: Labels have exact names.
  resource:
    uri: *thing
    config: {properties: {nodeLabels: {Tier: a}}}
  have: {properties: {nodeLabels: {tier: a}}}
  expect: {action: update, changes: [/properties/nodeLabels/Tier]}

- id: ipv6-spelling
  why: One address has many spellings.
  resource:
    uri: *thing
    config: {properties: {ipv6Address: "2001:0DB8::1"}}
  have: {properties: {ipv6Address: "2001:db8::1"}}
  expect: {action: none}

- id: ipv6-other
  why: Another address is a change.
  resource:
    uri: *thing
    config: {properties: {ipv6Address: "2001:db8::2"}}
  have: {properties: {ipv6Address: "2001:db8::1"}}
  expect: {action: update, changes: [/properties/ipv6Address]}

- id: secret-absent
  why: A secret is not returned.
  resource:
    uri: *thing
    config: {properties: {rootPassword: hunter22}}
  have: {properties: {}}
  expect: {action: none, not_compared: [/properties/rootPassword]}

- id: secret-returned
  why: A secret that is returned is compared.
  resource:
    uri: *thing
    config: {properties: {sharedKey: hunter22}}
  have: {properties: {sharedKey: Hunter22}}
  expect: {action: update, changes: [/properties/sharedKey]}

- id: secret-masked
  why: A mask hides the value.
  resource:
    uri: *thing
    config: {properties: {pin: "1234"}}
  have: {properties: {pin: "********"}}
  expect: {action: none, not_compared: [/properties/pin]}

- id: wildcard-is-no-mask
  why: One asterisk is a wildcard.
  resource:
    uri: *thing
    config: {properties: {origin: a.example}}
  have: {properties: {origin: "*"}}
  expect: {action: update, changes: [/properties/origin]}

- id: flag-named-like-secret
  why: A flag is never a secret.
  resource:
    uri: *thing
    config: {properties: {requirePassword: true}}
  have: {properties: {}}
  expect: {action: update, changes: [/properties/requirePassword]}

- id: secret-reference
  why: A pointer to a secret is returned when it is set.
  resource:
    uri: *thing
    config: {properties: {keyVaultSecret: {secretName: a}}}
  have: {properties: {}}
  expect: {action: update, changes: [/properties/keyVaultSecret/secretName]}

- id: certificate-reference
  why: A domain's certificate is a resource, and is returned when it is set.
  resource:
    uri: *thing
    config: {properties: {tlsSettings: {secret: {id: /subscriptions/s}}}}
  have: {properties: {tlsSettings: {}}}
  expect: {action: update, changes: [/properties/tlsSettings/secret/id]}

- id: setting-named-like-secret
  why: Public settings are returned whole.
  resource:
    uri: *thing
    config: {properties: {settings: {password: a}}}
  have: {properties: {settings: {}}}
  expect: {action: update, changes: [/properties/settings/password]}

- id: tag-named-like-state
  why: No rule for a name reaches into tags.
  resource:
    uri: *thing
    config: {tags: {etag: a, accessMode: a}}
  have: {tags: {etag: b, accessMode: A}}
  expect: {action: update, changes: [/tags/etag, /tags/accessMode]}

- id: tag-like-mask
  why: A tag is never masked.
  resource:
    uri: *thing
    config: {tags: {rating: good}}
  have: {tags: {rating: "*****"}}
  expect: {action: update, changes: [/tags/rating]}

- id: id-only-is-drift
  why: Only a known reference drops its other fields.
  resource:
    uri: *thing
    config: {properties: {link: {id: /subscriptions/s, primary: true}}}
  have: {properties: {link: {id: /subscriptions/s}}}
  expect: {action: update, changes: [/properties/link/primary]}

- id: write-keeps-the-rest
  why: A PUT keeps what is not mentioned, less what Azure sets.
  resource:
    uri: *thing
    config: {properties: {size: 2}}
  have: {id: /subscriptions/s, name: x, tags: {a: b}, properties: {size: 1, colour: red, provisioningState: Succeeded}}
  expect:
    action: update
    changes: [/properties/size]
    requests:
      - {method: PUT, uri: *thing, body: {tags: {a: b}, properties: {size: 2, colour: red}}}
