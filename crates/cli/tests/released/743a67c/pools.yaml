resources:
  - uri: /mgmt/tm/ltm/pool/~Common~web
    config: {description: new, members: [{name: "192.0.2.1:80"}, {name: "192.0.2.2:80"}]}
  - uri: /mgmt/tm/ltm/pool/~Common~made
  - {uri: /mgmt/tm/ltm/pool/~Common~gone, state: absent}
