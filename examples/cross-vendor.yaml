# Values that cross from one resource to another, and from one vendor to another, in one run.
#
#   trueup apply targets.yaml examples/cross-vendor.yaml
#
# It needs three targets: `cloud` (Azure), `lb1` (BIG-IP) and `r1` (F5OS).
# The subscription is the simulator's; give your own with `--var subscription=ID`.
format: 2
vars:
  subscription: 00000000-0000-0000-0000-000000000000
  group: /subscriptions/${{ subscription }}/resourceGroups/storefront
resources:
  - target: cloud
    uri: ${{ group }}?api-version=2024-03-01
    config: {location: westeurope}

  # Azure chooses the address, so the first plan shows the member as "(known after apply)".
  - target: cloud
    id: front
    uri: ${{ group }}/providers/Microsoft.Network/publicIPAddresses/front?api-version=2024-05-01
    config:
      location: westeurope
      sku: {name: Standard}
      properties: {publicIPAllocationMethod: Static}

  - target: lb1
    uri: /mgmt/tm/ltm/pool/~Common~storefront
    config:
      monitor: tcp
      members:
        - name: ${{ live.front.properties.ipAddress }}:443

  - target: r1
    id: vlan
    kind: vlan
    params: {id: 130, name: storefront}

  - target: r1
    kind: tenant
    params:
      name: storefront
      image: BIGIP-17.1.1-0.0.2.ALL-F5OS.qcow2.zip.bundle
      nodes: [1]
      mgmt_ip: 192.0.2.20
      prefix_length: 24
      gateway: 192.0.2.1
      vlans:
        - ${{ live.vlan['openconfig-vlan:vlan'][0]['vlan-id'] }}
      vcpus: 4
      memory_mb: 14848
      disk_gb: 82
      running_state: configured
