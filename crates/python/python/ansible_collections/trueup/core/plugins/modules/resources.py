"""The page that `ansible-doc` shows. The action plugin of this name does the work."""

DOCUMENTATION = """
module: resources
short_description: Make a list of BIG-IP, F5OS or Azure resources match a configuration
description:
  - Logs in once, reads every resource, writes those that differ in an order that works, and reads
    them back. The task fails if a write is refused or does not stick.
  - It runs on the controller. Paths start at the playbook's folder.
  - An F5 device is found through O(provider), or else the settings of the play's httpapi
    connection, or else E(F5_SERVER) and its fellows.
author: [The trueup authors]
requirements: [The Python package trueup on the controller]
attributes:
  check_mode: {support: full, description: It only reads and predicts.}
  diff_mode: {support: full, description: It shows each changed field with secrets hidden.}
options:
  plugin:
    description: V(bigip), V(f5os), V(azure), or a plugin from O(plugin_paths).
    type: str
    required: true
  resources:
    description:
      - As in a trueup manifest, each with C(uri) and C(config), or C(kind) and C(params).
      - Use Ansible's templates in them. trueup's own placeholders are taken as plain text.
    type: list
    elements: dict
    required: true
  provider:
    description: An F5 device, as F5's own modules take it.
    type: dict
    suboptions:
      server:
        description: Its name or address. By default E(F5_SERVER).
        type: str
        required: true
      server_port:
        description: Its port. E(F5_SERVER_PORT) sets another default.
        type: int
        default: 443
      user:
        description: By default E(F5_USER) or E(ANSIBLE_NET_USERNAME).
        type: str
        required: true
      password:
        description: By default E(F5_PASSWORD) or E(ANSIBLE_NET_PASSWORD).
        type: str
        required: true
        aliases: [pass, pwd]
      validate_certs:
        description: Whether to verify its certificate. E(F5_VALIDATE_CERTS) sets another default.
        type: bool
        default: true
      timeout:
        description: The seconds that one request may take.
        type: int
      auth_provider:
        description: The login provider of a BIG-IP.
        type: str
      transport:
        description: Accepted for the sake of existing mappings.
        type: str
        choices: [rest]
        default: rest
      no_f5_teem:
        description: Accepted for the sake of existing mappings. trueup sends no telemetry.
        type: bool
  target:
    description: The keys of a manifest's target, such as C(ca_file). They beat O(provider).
    type: dict
    default: {}
  kinds:
    description: Kinds of your own, by name, as in a manifest.
    type: dict
  scopes:
    description: What the list claims whole, as in a manifest. Anything else there is a warning.
    type: list
    elements: dict
  prune:
    description: Delete what is in O(scopes) but not in O(resources).
    type: bool
    default: false
  max_prune:
    description: Prune nothing, and fail, if more than this many resources would go.
    type: int
    default: 5
  forbid_deletes:
    description: Fail if a resource, or an object in one of its lists, would be deleted.
    type: bool
    default: false
  keep_going:
    description: Create and update the other resources although some cannot be read or compared.
    type: bool
    default: false
  return_live:
    description:
      - Give each resource of the result a C(live) key, with the resource as the target now has it.
      - Secrets are hidden in it. It is null for a resource that does not exist.
    type: bool
    default: false
  rotate_secrets:
    description:
      - A secret that the service hides cannot be compared.
      - It is written when it is not the one that this controller last sent. V(true) writes such
        secrets on every run.
    type: bool
  rules:
    description: Rules that beat the plugin's own. Each is a rule, or the path of a rule file.
    type: list
    elements: raw
    default: []
  plugin_paths:
    description: Plugins to load, as shared libraries or folders. Loading one runs its code.
    type: list
    elements: path
    default: []
"""

EXAMPLES = """
- name: Have the web pools
  trueup.core.resources:
    plugin: bigip
    provider: "{{ provider }}"
    resources:
      - kind: pool
        params: {name: web, monitor: http}
      - uri: /mgmt/tm/ltm/pool/~Common~old
        state: absent

- name: Have a resource group, with the credentials of the Azure CLI
  trueup.core.resources:
    plugin: azure
    resources:
      - uri: /subscriptions/{{ subscription }}/resourceGroups/shop?api-version=2021-04-01
        config: {location: East US}
"""

RETURN = """
resources:
  description: For each resource, its C(uri), C(action), C(changes) and so on, as in trueup's JSON.
  type: list
  elements: dict
  returned: unless an argument is wrong
summary:
  description: How many resources have each action, and how many warnings there are.
  type: dict
  returned: unless an argument is wrong
unmanaged:
  description: What is in O(scopes), but is not listed and was not pruned.
  type: list
  elements: dict
  returned: unless an argument is wrong
unfinished:
  description: What an earlier run left to do, such as a save or a sync. It counts as a change.
  type: list
  elements: dict
  returned: unless an argument is wrong
notes:
  description: What concerns the whole target.
  type: list
  elements: dict
  returned: unless an argument is wrong
"""
