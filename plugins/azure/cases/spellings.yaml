# Values that come back in another form, each with a near value that differs.
# Model-written and model-labelled.

- id: url-slash
  why: A host alone gets a slash.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {homeUrl: "https://A.example"}}
  have: {properties: {homeUrl: "https://a.example:443/"}}
  expect: {action: none}

- id: url-slash-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {homeUrl: "https://a.example/A"}}
  have: {properties: {homeUrl: "https://a.example:443/"}}
  expect: {action: update, changes: [/properties/homeUrl]}

- id: url-path-case
  why: A path keeps its case.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {homeUrl: "https://a.example/A"}}
  have: {properties: {homeUrl: "https://a.example/a"}}
  expect: {action: update, changes: [/properties/homeUrl]}

- id: container-slash
  why: A container gets a slash.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {storageContainerPath: "https://a.example/b"}}
  have: {properties: {storageContainerPath: "https://a.example/b/"}}
  expect: {action: none}

- id: container-slash-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {storageContainerPath: "https://a.example/b/c"}}
  have: {properties: {storageContainerPath: "https://a.example/b/"}}
  expect: {action: update, changes: [/properties/storageContainerPath]}

- id: final-dot
  why: A name gets its final dot.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {targetFqdn: A.example}}
  have: {properties: {targetFqdn: a.example.}}
  expect: {action: none}

- id: final-dot-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {targetFqdn: a.example.org}}
  have: {properties: {targetFqdn: a.example.}}
  expect: {action: update, changes: [/properties/targetFqdn]}

- id: major-version
  why: A version gets its zero.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {engineVersion: "7"}}
  have: {properties: {engineVersion: "7.0"}}
  expect: {action: none}

- id: major-version-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {engineVersion: "7.1"}}
  have: {properties: {engineVersion: "7.0"}}
  expect: {action: update, changes: [/properties/engineVersion]}

- id: word-case
  why: An enum comes back in its own case.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {severity: high}}
  have: {properties: {severity: High}}
  expect: {action: none}

- id: word-case-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {severity: highest}}
  have: {properties: {severity: High}}
  expect: {action: update, changes: [/properties/severity]}

- id: thumbprint-case
  why: It is hexadecimal.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {thumbprint: ab01}}
  have: {properties: {thumbprint: AB01}}
  expect: {action: none}

- id: thumbprint-case-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {thumbprint: ab02}}
  have: {properties: {thumbprint: AB01}}
  expect: {action: update, changes: [/properties/thumbprint]}

- id: chosen-address
  why: Azure picks the address.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {privateIpAddress: ""}}
  have: {properties: {privateIpAddress: "192.0.2.4"}}
  expect: {action: none}

- id: chosen-address-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {privateIpAddress: "192.0.2.5"}}
  have: {properties: {privateIpAddress: "192.0.2.4"}}
  expect: {action: update, changes: [/properties/privateIpAddress]}

- id: disable-absent
  why: An absent switch is off.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {disableCache: false}}
  have: {properties: {}}
  expect: {action: none}

- id: disable-absent-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {properties: {disableCache: true}}
  have: {properties: {}}
  expect: {action: update, changes: [/properties/disableCache]}

- id: build-number
  why: The build is added.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.HDInsight/clusters/x?api-version=2024-01-01
    config: {properties: {clusterVersion: "4.1"}}
  have: {properties: {clusterVersion: "4.1.20.0"}}
  expect: {action: none}

- id: build-number-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.HDInsight/clusters/x?api-version=2024-01-01
    config: {properties: {clusterVersion: "4.1.2"}}
  have: {properties: {clusterVersion: "4.1.20.0"}}
  expect: {action: update, changes: [/properties/clusterVersion]}

- id: days-in-a-year
  why: A year is 365 days.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.ServiceBus/namespaces/x/queues/x?api-version=2024-01-01
    config: {properties: {defaultMessageTimeToLive: P1Y1M}}
  have: {properties: {defaultMessageTimeToLive: P395D}}
  expect: {action: none}

- id: days-in-a-year-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.ServiceBus/namespaces/x/queues/x?api-version=2024-01-01
    config: {properties: {defaultMessageTimeToLive: P1Y1M1D}}
  have: {properties: {defaultMessageTimeToLive: P395D}}
  expect: {action: update, changes: [/properties/defaultMessageTimeToLive]}

- id: charset-alias
  why: It has two names.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.DBforMySQL/flexibleServers/x/databases/x?api-version=2024-01-01
    config: {properties: {collation: utf8_bin}}
  have: {properties: {collation: utf8mb3_bin}}
  expect: {action: none}

- id: charset-alias-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.DBforMySQL/flexibleServers/x/databases/x?api-version=2024-01-01
    config: {properties: {collation: utf8mb4_bin}}
  have: {properties: {collation: utf8mb3_bin}}
  expect: {action: update, changes: [/properties/collation]}

- id: role-number
  why: A type comes back as a number.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.DocumentDB/databaseAccounts/x/mongodbRoleDefinitions/x?api-version=2024-01-01
    config: {properties: {type: CustomRole}}
  have: {properties: {type: 1}}
  expect: {action: none}

- id: role-number-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.DocumentDB/databaseAccounts/x/mongodbRoleDefinitions/x?api-version=2024-01-01
    config: {properties: {type: BuiltInRole}}
  have: {properties: {type: 1}}
  expect: {action: update, changes: [/properties/type]}

- id: hex-prefix
  why: The prefix is dropped.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Sql/managedInstances/x/serverTrustCertificates/x?api-version=2024-01-01
    config: {properties: {publicBlob: "0xab"}}
  have: {properties: {publicBlob: AB}}
  expect: {action: none}

- id: hex-prefix-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Sql/managedInstances/x/serverTrustCertificates/x?api-version=2024-01-01
    config: {properties: {publicBlob: "0xac"}}
  have: {properties: {publicBlob: AB}}
  expect: {action: update, changes: [/properties/publicBlob]}

- id: api-path
  why: The slash is dropped.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.ApiManagement/service/x/apis/x?api-version=2024-01-01
    config: {properties: {path: /shop}}
  have: {properties: {path: shop}}
  expect: {action: none}

- id: api-path-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.ApiManagement/service/x/apis/x?api-version=2024-01-01
    config: {properties: {path: /Shop}}
  have: {properties: {path: shop}}
  expect: {action: update, changes: [/properties/path]}

- id: api-scope
  why: The service is put in front.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.ApiManagement/service/x/subscriptions/x?api-version=2024-01-01
    config: {properties: {scope: /apis}}
  have: {properties: {scope: /subscriptions/s/resourceGroups/g/providers/Microsoft.ApiManagement/service/x/apis}}
  expect: {action: none}

- id: api-scope-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.ApiManagement/service/x/subscriptions/x?api-version=2024-01-01
    config: {properties: {scope: /apis/a}}
  have: {properties: {scope: /subscriptions/s/resourceGroups/g/providers/Microsoft.ApiManagement/service/x/apis}}
  expect: {action: update, changes: [/properties/scope]}

- id: chosen-disk
  why: Azure picks the size.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerService/managedClusters/x/agentPools/x?api-version=2024-01-01
    config: {properties: {osDiskSizeGB: 0}}
  have: {properties: {osDiskSizeGB: 128}}
  expect: {action: none}

- id: chosen-disk-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerService/managedClusters/x/agentPools/x?api-version=2024-01-01
    config: {properties: {osDiskSizeGB: 64}}
  have: {properties: {osDiskSizeGB: 128}}
  expect: {action: update, changes: [/properties/osDiskSizeGB]}

- id: not-set
  why: Azure picks the behaviour.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Cdn/profiles/x/endpoints/x?api-version=2024-01-01
    config: {properties: {queryStringCachingBehavior: NotSet}}
  have: {properties: {queryStringCachingBehavior: IgnoreQueryString}}
  expect: {action: none}

- id: not-set-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Cdn/profiles/x/endpoints/x?api-version=2024-01-01
    config: {properties: {queryStringCachingBehavior: BypassCaching}}
  have: {properties: {queryStringCachingBehavior: IgnoreQueryString}}
  expect: {action: update, changes: [/properties/queryStringCachingBehavior]}

- id: memory
  why: The zero is dropped.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.App/containerApps/x?api-version=2024-01-01
    config: {properties: {resources: {memory: "1.0Gi"}}}
  have: {properties: {resources: {memory: "1Gi"}}}
  expect: {action: none}

- id: memory-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.App/containerApps/x?api-version=2024-01-01
    config: {properties: {resources: {memory: "10Gi"}}}
  have: {properties: {resources: {memory: "1Gi"}}}
  expect: {action: update, changes: [/properties/resources/memory]}

- id: clock
  why: It comes back on the 24-hour clock.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Sql/managedInstances/x/startStopSchedules/x?api-version=2024-01-01
    config: {properties: {scheduleList: [{startTime: "1:30 PM"}]}}
  have: {properties: {scheduleList: [{startTime: "13:30"}]}}
  expect: {action: none}

- id: clock-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Sql/managedInstances/x/startStopSchedules/x?api-version=2024-01-01
    config: {properties: {scheduleList: [{startTime: "1:30 AM"}]}}
  have: {properties: {scheduleList: [{startTime: "13:30"}]}}
  expect: {action: update, changes: ["/properties/scheduleList[0]/startTime"]}

- id: volume-name
  why: The parents are put in front.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.NetApp/netAppAccounts/x/volumeGroups/x?api-version=2024-01-01
    config: {properties: {volumes: [{name: v}]}}
  have: {properties: {volumes: [{name: a/p/v}]}}
  expect: {action: none}

- id: volume-name-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.NetApp/netAppAccounts/x/volumeGroups/x?api-version=2024-01-01
    config: {properties: {volumes: [{name: p}]}}
  have: {properties: {volumes: [{name: a/p/v}]}}
  expect: {action: update, changes: ["/properties/volumes[p]", "/properties/volumes[a/p/v]"]}

- id: features
  why: The others are listed as off.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.SignalRService/signalR/x?api-version=2024-01-01
    config: {properties: {features: [{flag: A, value: "true"}]}}
  have: {properties: {features: [{flag: A, value: "True"}, {flag: B, value: "False"}]}}
  expect: {action: none}

- id: features-near
  why: A near value differs.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.SignalRService/signalR/x?api-version=2024-01-01
    config: {properties: {features: [{flag: B, value: "false"}]}}
  have: {properties: {features: [{flag: A, value: "True"}, {flag: B, value: "False"}]}}
  expect: {action: update, changes: ["/properties/features[A]"]}

- id: region-brackets
  why: A display name may have brackets.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {location: eastusstage}
  have: {location: "East US (Stage)"}
  expect: {action: none}

- id: region-brackets-near
  why: What they hold counts.
  resource:
    uri: /subscriptions/s/resourceGroups/g/providers/Microsoft.Example/widgets/x?api-version=2024-01-01
    config: {location: eastus}
  have: {location: "East US (Stage)"}
  expect: {action: none, warns: true}
