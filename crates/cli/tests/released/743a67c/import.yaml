# Imported by trueup. Read it together with the manifest that has its target.
format: 1
resources:
  - uri: /mgmt/tm/ltm/pool/~Common~gone
    config:
      description: old
      members: ["192.0.2.1:80"]

  - uri: /mgmt/tm/ltm/pool/~Common~web
    config:
      description: old
      members: ["192.0.2.1:80"]
