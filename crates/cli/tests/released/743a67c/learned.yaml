format: 1
rules:
  - resource: /mgmt/tm/ltm/pool/~Common~web
    path: /description
    learned:
      sent: sent
      reads_back: stored
    why: The service stores this value as that one.
