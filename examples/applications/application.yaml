# One web application: a monitor, a pool and a virtual server.
format: 2
params:
  name: {type: string}
  address: {type: string, description: What its clients connect to.}
  members: {type: list}
  health: {type: string, default: /health}
  sticky: {type: boolean, default: false}
resources:
  - kind: monitor
    params:
      type: http
      name: ${{ name }}-health
      parent: http
      send: "GET ${{ health }} HTTP/1.0\r\n\r\n"
      receive: 200 OK

  - uri: /mgmt/tm/ltm/pool/~Common~${{ name }}
    config:
      loadBalancingMode: least-connections-member
      monitor: ${{ name }}-health
      members: ${{ members }}

  - kind: virtual_server
    params:
      name: ${{ name }}
      destination: ${{ address }}:80
      protocol: tcp
      pool: ${{ name }}
      snat: automap
      profiles: [tcp, http]
      persistence: ${{ ['cookie'] if sticky else [] }}
