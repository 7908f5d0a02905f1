# A hub network with three environments. In each, a new identity gets a role in the same run.
# The subscription is the simulator's; pass your own with `--var subscription=ID`.
format: 2
vars:
  subscription: 00000000-0000-0000-0000-000000000000
  location: westeurope
  environments:
    - {name: dev, number: 1, redundancy: Standard_LRS}
    - {name: test, number: 2, redundancy: Standard_LRS}
    - {name: prod, number: 3, redundancy: Standard_ZRS}

resources:
  - kind: resource_group
    params: {subscription: "${{ subscription }}", name: hub, location: "${{ location }}"}

  - kind: virtual_network
    params:
      subscription: ${{ subscription }}
      resource_group: hub
      name: hub
      location: ${{ location }}
      address_prefixes: [10.0.0.0/16]

  - for_each: ${{ environments }}
    module: environment.yaml
    params:
      subscription: ${{ subscription }}
      location: ${{ location }}
      name: ${{ item.name }}
      addresses: ${{ cidrSubnet('10.0.0.0/8', 16, item.number) }}
      redundancy: ${{ item.redundancy }}
