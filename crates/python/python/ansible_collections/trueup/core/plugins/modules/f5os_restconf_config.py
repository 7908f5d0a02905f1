"""The page that `ansible-doc` shows. The action plugin of this name does the work."""

DOCUMENTATION = """
module: f5os_restconf_config
short_description: Make one F5OS resource match a configuration
description:
  - Stands in for C(f5_ps_ansible.f5os.f5os_restconf_config), with the same arguments and result
    keys, over the play's httpapi connection.
  - It compares values as F5OS means them, so O(keys_ignore) and O(config_query) are not needed
    to keep a task quiet.
  - A write is read back, and what did not stick is a warning.
author: [The trueup authors]
requirements: [The Python package trueup on the controller]
attributes:
  check_mode: {support: full, description: It only reads and predicts.}
  diff_mode: {support: full, description: It shows each changed field with secrets hidden.}
options:
  uri:
    description: The resource's path, with its V(/api) or V(/restconf) prefix.
    type: str
    required: true
  config:
    description: The wanted configuration. Without it, the resource only has to exist.
    type: dict
  method:
    description: V(PUT) manages everything at the path. V(PATCH) manages only what is given.
    type: str
    choices: [PUT, PATCH]
    default: PUT
  state:
    description: Whether the resource is to exist.
    type: str
    choices: [present, absent]
    default: present
  keys_ignore:
    description: Names that are not compared, at any depth. Their live values survive a write.
    type: list
    elements: str
    default: []
  config_query:
    description: A JMESPath query, applied to the live configuration before it is compared.
    type: str
  secrets:
    description: Values to keep out of all output. The secret fields of F5OS always are.
    type: list
    elements: str
    default: []
  rotate_secrets:
    description:
      - F5OS returns a secret only in encrypted form, so a new one cannot be told from the old.
      - It is written when it is not the one that this controller last sent. V(true) writes such
        secrets on every run.
    type: bool
  allow_outage:
    description:
      - Lets a deployed tenant be stopped, changed and deployed again. Without it, a change that
        F5OS refuses for a deployed tenant is a warning.
    type: bool
    default: false
  wait_for:
    description: The most seconds to wait for a tenant to reach its running state.
    type: int
    default: 1800
"""

EXAMPLES = """
- name: Have VLAN 20
  trueup.core.f5os_restconf_config:
    uri: /restconf/data/openconfig-vlan:vlans/vlan=20
    config:
      openconfig-vlan:vlan:
        - vlan-id: 20
          config: {vlan-id: 20, name: app}
"""

RETURN = """
changes:
  description:
    - Empty if nothing is to be written.
    - Otherwise C(before) and C(after), whole, and C(diff), a list of C(path), C(have) and C(want).
  type: dict
  returned: unless an argument is wrong
current_config_state:
  description:
    - The first read, as C(api_request), C(api_response), C(current_state) and C(current_config).
    - C(current_state) is null if the read failed.
  type: dict
  returned: unless an argument is wrong
desired_config_state:
  description: C(desired_config) and C(desired_state).
  type: dict
  returned: unless an argument is wrong
keys_ignore:
  description: The argument of that name.
  type: list
  returned: unless an argument is wrong
config_query:
  description: The argument of that name.
  type: str
  returned: if it was given
api_response:
  description: C(code), C(contents) and on success C(headers), of the write or else of the read.
  type: dict
  returned: outside check mode, if the device answered
"""
