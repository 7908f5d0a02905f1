# What lets a parent's list stand beside children that are resources of their own.
format: 1
rules:
  - resource: "**/Microsoft.ContainerService/managedClusters/*"
    path: /properties/agentPoolProfiles[*]
    unmentioned: keep
    why: A write of a cluster does not delete a pool that it leaves out. Further pools are resources of their own.
