# Storage, databases, caches and messaging.
format: 1
rules:
  - resource: &storage "**/Microsoft.Storage/storageAccounts/*"
    path:
      - /properties/isHnsEnabled
      - /properties/isNfsV3Enabled
      - /properties/dnsEndpointType
      - /properties/encryption/requireInfrastructureEncryption
      - /properties/encryption/services/*/keyType
    updatable: false
    why: It is fixed when the storage account is created.
  - resource: *storage
    path: /sku/name
    comparison: [insensitive, storage-sku]
    why: Azure returns a SKU in its own case.
  - resource: *storage
    path: /kind
    comparison: [insensitive, storage-kind]
    why: Azure returns a kind in its own case.
  - resource: *storage
    path: /sku/tier
    read_only: true
    why: The tier follows from the SKU's name.
  - resource: *storage
    path:
      - /properties/isHnsEnabled
      - /properties/isNfsV3Enabled
      - /properties/isSftpEnabled
      - /properties/encryption/requireInfrastructureEncryption
    default: false
    why: This feature is off unless the reply says otherwise.
  - resource: *storage
    path: /properties/allowSharedKeyAccess
    default: true
    why: Shared keys work unless the reply says otherwise.
  - resource: *storage
    path: /properties/dnsEndpointType
    default: Standard
    why: Standard endpoints are left out of the reply.
  - resource: "**/Microsoft.Storage/**"
    path: /properties/metadata
    names: insensitive
    why: Storage reads the names of metadata without regard to case.

  - resource: "**/Microsoft.Sql/servers/*"
    path: [/properties/administratorLogin, /properties/version]
    updatable: false
    why: It is fixed when the server is created.
  - resource: "**/Microsoft.Sql/servers/*"
    path: /properties/administrators
    updatable: false
    why: After creation it is set through the server's `administrators` child.
  - resource: &database "**/Microsoft.Sql/servers/*/databases/*"
    path: [/properties/collation, /properties/catalogCollation, /properties/isLedgerOn]
    updatable: false
    why: It is fixed when the database is created.
  - resource: *database
    path: /properties/collation
    comparison: insensitive
    why: Collations are named without regard to case.
  - resource: *database
    path: [/properties/createMode, /properties/sourceDatabaseId, /properties/sampleName, /properties/restorePointInTime]
    write_only: true
    why: It tells Azure how to create the database, and is not kept.
  - resource: *database
    path: /sku
    comparison: database-sku
    why: A database's SKU is returned as its tier, and its own name as the service objective.
  - resource: *database
    path: [/properties/edition, /properties/requestedServiceObjectiveName]
    comparison: [insensitive, chosen-if-empty]
    why: Given none, a database takes that of its elastic pool, or the default.
  - resource: "**/Microsoft.Sql/servers/*/failoverGroups/*"
    path: /properties/databases
    list: set
    why: Azure returns a failover group's databases in any order.
  - resource: &sql ["**/Microsoft.Sql/**", "**/Microsoft.DBfor*/**", "**/Microsoft.Synapse/**"]
    path: [/properties/disabledAlerts, /properties/emailAddresses]
    list: set
    why: Azure returns this list in any order.
  - resource: *sql
    path: ['/properties/disabledAlerts[""]', '/properties/emailAddresses[""]']
    read_only: true
    why: Azure returns an empty list with one empty entry.

  - resource: "**/Microsoft.DBforPostgreSQL/flexibleServers/*"
    path: [/properties/backup/geoRedundantBackup, /properties/network/delegatedSubnetResourceId]
    updatable: false
    why: It is fixed when the server is created.

  - resource: &cosmos "**/Microsoft.DocumentDB/databaseAccounts/*"
    path: [/kind, /properties/enableFreeTier, /properties/keyVaultKeyUri]
    updatable: false
    why: It is fixed when the account is created.
  - resource: *cosmos
    path: /properties/locations
    key: locationName
    why: An account has each region once.
  - resource: *cosmos
    path: /properties/ipRangeFilter
    comparison: flags
    why: It is a set of addresses with commas between them.
  - resource: *cosmos
    when: {/properties/consistencyPolicy/defaultConsistencyLevel: [Eventual, ConsistentPrefix, Session, Strong]}
    path: [/properties/consistencyPolicy/maxIntervalInSeconds, /properties/consistencyPolicy/maxStalenessPrefix]
    comparison: ignore
    write_only: true
    why: Azure resets these bounds unless the level is BoundedStaleness.
  - resource: "**/Microsoft.DocumentDB/databaseAccounts/*/sqlDatabases/*/containers/*"
    path: [/properties/resource/partitionKey, /properties/resource/uniqueKeyPolicy]
    updatable: false
    why: It is fixed when the container is created.
  - resource: &cosmos-child "**/Microsoft.DocumentDB/databaseAccounts/*/*/**"
    path: /properties/resource/indexingPolicy/excludedPaths
    list: set
    server_added: {path: '/"_etag"/?'}
    why: Azure excludes its own _etag field from the index.
  - resource: *cosmos-child
    path: /properties/resource/indexingPolicy/includedPaths
    list: set
    why: The more precise path wins, whatever the order.

  - resource: &redis "**/Microsoft.Cache/redis/*"
    path: [/zones, /properties/subnetId, /properties/staticIP]
    updatable: false
    why: It is fixed when the cache is created.
  - resource: *redis
    path: /properties/redisConfiguration/*connection-string*
    comparison: [text, masked-parts]
    why: Azure masks the key inside a connection string.

  - resource: &queue "**/Microsoft.ServiceBus/namespaces/*/queues/*"
    path: /properties/requiresSession
    updatable: false
    why: It is fixed when the queue is created.
  - resource: [*queue, &topic "**/Microsoft.ServiceBus/namespaces/*/topics/*"]
    path: [/properties/requiresDuplicateDetection, /properties/enablePartitioning]
    updatable: false
    why: It is fixed when the queue or topic is created.
  - resource: [*queue, *topic]
    path: /properties/maxSizeInMegabytes
    comparison: partitioned-size
    why: The size of a partitioned queue or topic is returned as the sum of its 16 partitions.
  - resource: "**/Microsoft.ServiceBus/**"
    path:
      - /properties/lockDuration
      - /properties/defaultMessageTimeToLive
      - /properties/autoDeleteOnIdle
      - /properties/duplicateDetectionHistoryTimeWindow
    comparison: [duration, timespan, fixed-duration]
    why: Azure returns a duration in its shortest form, and counts years and months in days.
  - resource: "**/Microsoft.ServiceBus/namespaces/*"
    when: {/sku/name: [Basic, Standard]}
    path: /sku/capacity
    comparison: ignore
    write_only: true
    why: Only a Premium namespace has a capacity.
  - resource: "**/Microsoft.EventHub/namespaces/*"
    when: {/sku/name: [Standard, Premium], /properties/kafkaEnabled: true}
    path: /properties/kafkaEnabled
    comparison: ignore
    why: Above the Basic tier, Azure enables Kafka unasked and never disables it.
  - resource: "**/Microsoft.EventHub/namespaces/*"
    path: /sku
    comparison: auto-grown
    why: With auto-inflate, Azure raises the capacity.
  - resource: "**/Microsoft.ServiceBus/**/rules/*"
    path: "**/requiresPreprocessing"
    default: false
    why: It is left out of the reply unless it is on.

  - resource: "**/Microsoft.DocumentDB/databaseAccounts/*/*/**"
    path: /properties/options
    write_only: false
    why: Throughput is read from the `throughputSettings` child.
  - resource: "**/Microsoft.DocumentDB/databaseAccounts/*/*/**"
    path: [/properties/options/throughput, /properties/options/autoscaleSettings/maxThroughput]
    write_only: false
    comparison: [number-or-text, throughput]
    why: Throughput is read from the `throughputSettings` child.
  - resource: "**/Microsoft.DBfor*/**"
    path: [/properties/storage/storageSizeGB, /properties/storageProfile/storageMB]
    comparison: [number-or-text, auto-grown]
    why: With auto-grow, Azure enlarges the storage.
  - resource: "**/Microsoft.DBforMySQL/**"
    path: [/properties/charset, /properties/collation]
    comparison: mysql-charset
    why: MySQL 8 returns utf8 as utf8mb3.
  - resource: "**/Microsoft.Sql/managedInstances/*/startStopSchedules/*"
    path: ["/properties/scheduleList[*]/startTime", "/properties/scheduleList[*]/stopTime"]
    comparison: time-of-day
    why: Azure returns a time on the 24-hour clock.
  - resource: "**/Microsoft.Synapse/workspaces/*/bigDataPools/*"
    path: /properties/nodeCount
    comparison: [number-or-text, autoscaled]
    why: While the autoscaler is on, it sets the count.
  - resource: "**/Microsoft.DocumentDB/databaseAccounts/*/*RoleDefinitions/*"
    path: /properties/type
    comparison: role-type
    why: Azure may return a role's type as a number.
  - resource: "**/Microsoft.Sql/managedInstances/*/serverTrustCertificates/*"
    path: /properties/publicBlob
    comparison: hex
    why: Azure returns the digits without `0x`.
  - resource: "**/Microsoft.NetApp/netAppAccounts/*/volumeGroups/*"
    path: /properties/volumes[*]/name
    comparison: own-name
    why: Azure puts the account and the pool before a volume's name.
  - resource: "**/Microsoft.HDInsight/clusters/*"
    path: /properties/clusterVersion
    comparison: [text, version-prefix]
    why: Azure adds the build to the version.
  - resource: "**/Microsoft.HDInsight/clusters/*"
    path: /properties/clusterDefinition/configurations
    write_only: true
    why: They are served by the cluster's `configurations`, which is not read.
  - resource: "**/Microsoft.HDInsight/clusters/*"
    path: /properties/computeProfile/roles
    unmanaged: {name: zookeepernode}
    why: Azure gives each cluster its ZooKeeper nodes.
