# Undoes an apply by trueup. Apply it together with the manifest that has the targets, and no other.
format: 1
resources:
  - target: lab
    uri: /mgmt/tm/ltm/pool/~Common~web
    config:
      description: old
      members:
        - name: "192.0.2.1:80"
          connectionLimit: 0
          dynamicRatio: 1
          fqdn:
            autopopulate: disabled
          inheritProfile: enabled
          logging: disabled
          monitor: default
          priorityGroup: 0
          rateLimit: disabled
          ratio: 1
          session: user-enabled
          state: user-up

  - target: lab
    uri: /mgmt/tm/ltm/pool/~Common~made
    state: absent

  - target: lab
    uri: /mgmt/tm/ltm/pool/~Common~gone
    config:
      description: old
      members: ["192.0.2.1:80"]
