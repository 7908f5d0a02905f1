resources:
  - uri: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/g?api-version=2021-04-01
    config: {tags: {b: x}}
