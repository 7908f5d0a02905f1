# What holds for every Resource Manager type. Generated facts and the curated rules both win over
# a rule that names no resource.
format: 1
rules:
  - path: "**"
    names: insensitive
    why: Azure reads field names without regard to case.
  - path: "**"
    comparison: [number-or-text, boolean-or-text, id, duration, timestamp]
    why: Azure returns numbers, flags, ids, durations and times in a spelling of its own.
  - path: "**"
    unset: ["", [], {}]
    why: Azure leaves an empty value out of its reply.

  # The envelope
  - path: [/id, /name, /type, /systemData, "**/etag", "**/provisioningState", "**/resourceGuid", "**/instanceView"]
    read_only: true
    why: Azure sets this field itself.
  - path: [/location, "**/locationName"]
    comparison: [location, region]
    why: Azure may return a region's display name.
  - path: /location
    updatable: false
    why: A resource cannot move to another region.
  - path: /location
    write_only: true
    why: A resource that lives where its parent does is returned without a location.
  - path: [/tags, /sku, /plan, /identity]
    sent_whole: true
    why: A PATCH replaces this object whole.
  - path:
      - "**/createMode"
      - "**/restoreParameters"
      - "**/restorePointInTime"
      - "**/restoreTimestamp*"
      - "**/pointInTimeUTC"
      - "**/toUpdate"
      - "**/useExistingSnapshot"
      - /properties/restore
      - /properties/sourceServer*Id
      - /properties/sourceDatabase*Id
      - /properties/skip*Validation
    write_only: true
    why: It tells Azure how to create or update the resource, and is not kept.
  - path: [/properties/name, /properties/location]
    write_only: true
    why: It repeats the resource's own name or location, and may not be returned.
  - path: ["**/disable*", "**/*CaseSensitive"]
    default: false
    why: A reply may leave out a switch that changes the usual behaviour, unless it is on.

  # Identities
  - path: [/identity/principalId, /identity/tenantId, "**/userAssignedIdentities/*/*"]
    read_only: true
    why: Azure fills in the ids of a managed identity.
  - path: /identity/type
    default: None
    why: A resource without an identity is returned without the field.
  - path: "**/userAssignedIdentities/*"
    unset: []
    why: An identity is assigned by naming it, with an empty value.

  # Spellings that a field's name gives away
  - path: [/identity/type, "**/bypass"]
    comparison: flags
    why: It is a set of words, which Azure returns in its own order, spacing and case.
  - path:
      - "**/*type"
      - "**/*mode"
      - "**/*state"
      - "**/*status"
      - "**/*method"
      - "**/*protocol"
      - "**/*tier"
      - "**/*option"
      - "**/*level"
      - "**/*sku"
      - "**/*NetworkAccess"
      - "**/kind"
      - "**/access"
      - "**/direction"
      - "**/defaultAction"
      - "**/operator"
      - "**/frequency"
      - "**/*severity"
      - "**/*language"
      - "**/*locale"
      - "**/*charset"
      - "**/*collation"
      - "**/*algorithm"
      - "**/*strategy"
      - "**/*edition"
      - "**/*kind"
      - "**/*aggregation"
      - "**/*timeUnit"
      - "**/*dayOfWeek"
      - "**/*visibility"
      - "**/*redundancy"
      - "**/*behavior"
      - "**/*distribution"
      - "**/*provider"
      - "**/*family"
      - "**/*size"
      - "**/*transport"
      - "**/*operation"
      - "**/*timeZone"
      - "**/*ResourceGroup"
      - "**/*ResourceGroupName"
    comparison: [number-or-text, boolean-or-text, id, duration, timestamp, word]
    why: Azure returns the members of an enum in its own case.
  - path: ["**/*location", "**/*locations", "**/*region", "**/*regions"]
    comparison: [number-or-text, boolean-or-text, id, region]
    why: Azure may return a region's display name.
  - path: ["/properties/*[*]/name", "**/ipConfigurations[*]/name"]
    comparison: insensitive
    why: A child's name keeps the case that it was created with.
  - path: ["**/*ResourceType", "**/metricNamespace"]
    comparison: insensitive
    why: Resource types are named without regard to case.
  - path: "**/*version"
    comparison: [text, id, word, major-version]
    why: A version is text, so 1.10 is not 1.1. Azure may return 6 as 6.0.
  - path: ["**/*url", "**/*uri", "**/*endpoint", "**/*webhook"]
    comparison: [number-or-text, boolean-or-text, id, url]
    why: Azure may return a web address in its standard form, with a slash after the host.
  - path: ["**/*ContainerPath", "**/*ContainerUri", "**/*ContainerUrl"]
    comparison: [text, folder]
    why: Azure may end a blob container's address with a slash.
  - path: ["**/*fqdn", "**/*fqdns", "**/*domainName", "**/domains", "**/*hostName"]
    comparison: [text, boolean-or-text, id, domain]
    why: A name in the DNS has no case, and may be returned with its final dot.
  - path: ["**/*thumbprint", "**/*emailAddress"]
    comparison: [boolean-or-text, insensitive]
    why: Its case has no meaning.
  - path: ["**/privateIPAddress", "**/sha256Checksum", "**/*availabilityZone"]
    comparison: [text, address, chosen-if-empty]
    why: Given none, Azure fills it in.
  - path: ["**/ipRules[*]/value", "**/ipAddressOrRange", "**/ipMask", "**/ipv6Address"]
    comparison: address
    why: Azure may shorten an address, and give a single host its prefix length.

  # Lists
  - path: "**"
    key: {first_of: [name, id, lun, objectId, category, locationName, service]}
    why: Azure returns named entries in any order.
  - path: "**"
    unique: properties
    why: An entry with properties is a child resource, whose name is part of its id. Plain entries, such as conditions, may share a name.
  - path: "**/dataDisks"
    key: {first_of: [lun, name]}
    why: A data disk is known by its slot.
  - path:
      - "**/*zones"
      - "**/*ports"
      - "**/*ranges"
      - "**/*prefixes"
      - "**/*ids"
      - "**/*scopes"
      - "**/*locations"
      - "**/*records"
      - "**/*fqdns"
      - "**/*emails"
      - "**/*protocols"
      - "**/allowed*"
      - "**/permissions/*"
      - "**/permissions[*]/*"
      - "**/rights"
      - "**/ipRules"
      - "**/ipAddresses"
      - "**/sourceAddresses"
      - "**/destinationAddresses"
      - "**/backendAddresses"
      - "**/emailAddresses"
      - "**/*GroupReferences"
      - "**/*recipients"
      - "**/*categories"
      - "**/*EventTypes"
      - "**/daysOfTheWeek"
      - "**/daysOfWeek"
      - "**/weekDays"
      - "**/domains"
    list: set
    why: Azure returns this list in any order.
  - path:
      - "**/*steps"
      - "**/stages"
      - "**/actions"
      - "**/initContainers"
      - "**/customize"
      - "**/scriptActions"
      - "**/*columns"
      - "**/partitionKeys"
      - "**/clusterKeys"
    list: ordered
    why: These entries have names, but take effect in their order.

  # Secrets
  - path:
      - "**/*password"
      - "**/*passphrase"
      - "**/*secret"
      - "**/*accessKey"
      - "**/*accountKey"
      - "**/*apiKey"
      - "**/*authorizationKey"
      - "**/*primaryKey"
      - "**/*privateKey"
      - "**/*secondaryKey"
      - "**/*secretKey"
      - "**/*sharedKey"
      - "**/*storageKey"
      - "**/*workspaceKey"
      - "**/*sasKey"
      - "**/*sasToken"
      - "**/*accessToken"
      - "**/*refreshToken"
      - "**/token"
      - "**/pfxBlob"
      - "**/pfxData"
      - /properties/base64Value
      - "**/customData"
      - "**/*authenticationKey"
      - "**/*managementKey"
      - "**/bitLockerKey"
      - "**/*adminKey"
      - "**/*authKey"
      - "**/*licenseKey"
      - "**/*masterKey"
      - "**/*subscriptionKey"
      - "**/*KeyCode"
      - "**/*sasUri"
      - "**/*sasUrl"
      - "**/secrets[*]/value"
      - "**/*password/value"
      - "**/*secret/value"
      - "**/*key/value"
      - "**/*token/value"
      - "**/secretInfo/value"
      - "**/storageAccounts[*]/key"
      - "**/repositoryToken"
      - "**/protected*[*]/value"
      - "**/protected*[*]/content"
    secret: scalar
    write_only: true
    comparison: text
    why: Azure does not return secrets. An object of such a name holds settings.
  - path: "**/protectedSettings"
    secret: compared
    write_only: true
    comparison: text
    why: Azure does not return an extension's protected settings.
  - path: /properties/authOptions/*
    unset: []
    unmentioned: remove-from-mentioned
    why: Each member is a way to log in, even if it is empty, and they exclude each other.
  - path: ["**/*VaultSecret", "**/tlsSettings/secret"]
    secret: false
    write_only: false
    comparison: id
    why: It points to a secret, and is none itself.
  - path: ["**/*Password", "**/*PASSWORD", "**/*Secret", "**/*SECRET", "**/*_KEY", "**/*_TOKEN", "**/*ConnectionString"]
    secret: scalar
    why: Its name says that it is a secret, even among free-form names, where case counts.
  - path: "**"
    masks: ['\*\*\*', '\*\*\*\*', '\*\*\*\*\*', '\*\*\*\*\*\*', '\*\*\*\*\*\*\*', '\*\*\*\**\*\*\*\*', <redacted>]
    why: Azure returns a mask in place of a secret.
  - path: ["**/*connectionString", "**/*connection-string*"]
    secret: compared
    write_only: true
    comparison: [text, masked-parts]
    why: Azure leaves a connection string out, or masks the key inside it.

  # Free text. It comes last, so that it wins over a rule whose path is as specific.
  - path:
      - "**/description"
      - "**/displayName"
      - "**/value"
      - "**/values"
      - "**/command"
      - "**/args"
      - "**/env[*]/name"
      - /properties/env[*]/name
      - /properties/*variables[*]/name
      - /properties/*parameters[*]/name
    comparison: [text, boolean-or-text]
    why: Azure keeps free text as it was written.
  - path: ["**/description", "**/tags/*"]
    masks: []
    why: Azure keeps free text as it was written.
  - path: ["**/tags/*", "**/*labels/*", "**/annotations/*", "**/metadata/*"]
    comparison: [text, boolean-or-text]
    unset: []
    read_only: false
    write_only: false
    why: The value of a tag or label is free text, whatever its name.
  - path: "**/tags/*"
    secret: false
    why: Anyone who can see a resource can read its tags.
  - path: ["**/tags/*password", "**/tags/*Password", "**/tags/*PASSWORD"]
    secret: compared
    why: People put passwords in tags all the same.
  - path: ["**/*labels", "**/annotations", "**/settings/*"]
    names: exact
    why: Azure keeps free-form names as they were written.
  - path: "**/settings/**"
    comparison: text
    read_only: false
    write_only: false
    why: Azure keeps free-form settings as they were written.

  # These name a resource so as to win over the generated rules.
  - resource: "**/providers/**"
    path:
      - /properties/created
      - /properties/createdAt
      - /properties/createdOn
      - /properties/createdDate
      - /properties/createdTime
      - /properties/creationDate
      - /properties/creationTime
      - /properties/changedTime
      - /properties/updated
      - /properties/updatedAt
      - /properties/updatedOn
      - /properties/lastModified
      - /properties/lastModifiedAt
      - /properties/lastModifiedDate
      - /properties/lastModifiedTime
      - /properties/lastModifiedUtc
      - /properties/lastUpdatedTime
    comparison: [text, boolean-or-text, timestamp, stamped]
    why: Azure stamps each write with its own time.
  - resource: "**/providers/**"
    path: [/properties/**/clientSecret, /properties/**/*.password]
    secret: scalar
    write_only: true
    why: Azure does not return a secret, even from among free-form names.
  - resource: "**/providers/**"
    path: /properties/**/secureValue
    secret: scalar
    write_only: false
    comparison: [text, secure-value]
    why: Azure does not return a secure value, but does return the plain one that it replaces.
  - resource: "**/providers/**"
    path: [/properties/settings/**, /properties/definition/**]
    write_only: false
    why: These documents are returned whole, with any secret in them.
