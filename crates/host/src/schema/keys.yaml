# What each key takes and means, as JSON Schema. The readers' own lists say which keys exist.
# `is: NAME` stands for a `$ref` to a definition.

manifest:
  format: {enum: [1, 2], description: "The version of the file's format. 2 has expressions, loops, modules and templates."}
  vars: {type: object, description: "Format 2: variables for `${{ ... }}`."}
  targets: {type: object, additionalProperties: {is: target}, description: "The devices and clouds, by name."}
  defaults: {is: defaults, description: "By plugin, the keys that its targets share. A target's own keys win."}
  resources: {type: array, items: {is: resource}, description: What is wanted.}
  scopes: {type: array, items: {is: scope}, description: "Collections, partitions or resource groups in which everything must be listed."}
  kinds: {type: object, additionalProperties: {is: kind}, description: "Typed fronts for resources, by name."}

target:
  plugin: {is: plugin, description: The plugin that speaks to this target.}
  url: {is: texts, description: "Scheme, host and port; for a pair, a list of both units'. Plain http is allowed to loopback only."}
  ca_file: {type: string, description: "A file of PEM certificates, which become this target's only authorities."}
  tls_fingerprint: {is: texts, description: "The SHA-256 fingerprints of the only certificates that this target may show, whatever their name, issuer and dates."}
  proxy: {anyOf: [{type: string}, {const: false}], description: "The URL of an HTTP proxy, in place of the environment's. `false` connects directly."}
  verify_tls: {is: flag, description: "`false` accepts any certificate from this target."}
  timeout: {is: duration, description: The time allowed for one request.}
  retry_for: {is: duration, description: How long to retry a target that is busy or restarting.}
  wait_for: {is: duration, description: How long to wait for an operation that the target has accepted.}
  settle_for: {is: duration, description: How long to keep reading back a write that does not show yet.}
  max_requests: {type: [integer, string], minimum: 1, pattern: '^0*[1-9][0-9]*$', description: The most requests that may run at once on this target.}
  vars: {type: object, description: "This target's values for `${var:NAME}` and for expressions."}

resource:
  target: {is: texts, description: "Target names; `*` is a wildcard. Optional when there is one target."}
  id: {is: text, description: A name for `depends_on` to use.}
  uri: {type: string, description: The resource's path.}
  config: {type: object, description: "What is wanted at `uri`. Without it, the resource only has to exist."}
  kind: {anyOf: [{type: string}, {is: kind}], description: "A kind, by name or in place. It takes `params`."}
  params: {type: object, description: The kind's parameters.}
  state: {enum: [present, existing, absent], description: "Whether the resource is to exist. `existing` is updated, and never created."}
  if_absent: {enum: [error, skip], description: "With `state: existing`: what a target that lacks it comes to."}
  manage: {enum: [mentioned, all], description: "`all` also watches the fields that `config` leaves out: each must be at its default."}
  replace: {is: flag, description: "`true` deletes and creates the resource again where a value cannot be updated."}
  out_of_service: {is: texts, description: "The members that may be out of service without that being drift, and `.` for the resource itself."}
  vouch_for: {is: texts, description: "Paths whose names and words are right, although the plugin does not know them."}
  method: {is: method, description: "How it is updated, where the plugin offers the choice."}
  keys_ignore: {is: texts, description: "Member names that are not compared, at any depth."}
  config_query: {type: string, description: A JMESPath expression that narrows the live config before it is compared.}
  secrets: {is: texts, description: Values to hide in all output.}
  remove: {is: texts, description: Paths that must be absent.}
  depends_on: {is: texts, description: The `id` or `uri` of resources to write first.}
  rules: {is: rules, description: "Rules for this resource, which beat all others."}
  options: {is: options, description: What the plugin offers for one resource.}
  protect: {is: flag, description: "`true` keeps the resource from being deleted."}
  send_secrets: {enum: [when_changed, on_create], description: "`on_create` sends the secrets that cannot be compared only to create the resource."}
  undoes: {type: object, description: "In an undo file: the write that this reverses. It is not reversed if its values have moved since."}

unfolding:
  for_each: {type: [array, object], description: "Format 2: makes this entry once for each `item`."}
  when: {is: flag, description: "Format 2: `false` leaves this entry out."}
  module: {type: string, description: "Format 2: a file of resources, which takes `params`."}
  template: {type: string, description: "Format 2: an ARM template, or a .bicep or .bicepparam file."}
  scope: {type: string, description: The URI that the template is deployed to.}
  parameters: {type: [object, string, array], description: "The template's parameters, or the path of a file of them."}
  deployment: {type: object, description: "The `name` and `location` that the template may ask for."}

scope:
  target: {is: texts, description: "Target names; `*` is a wildcard. Optional when there is one target."}
  uri: {type: string, description: "A collection, a partition or a resource group."}
  keep: {is: texts, description: "URIs or patterns of resources that are left to someone else, with what lies inside them."}

rule:
  resource: {is: texts, description: "URI patterns: `*` stays within a segment and `**` crosses segments."}
  path: {is: texts, description: Where in `config` the rule holds.}
  model: {is: texts, description: "Instead of `path`: where in the vendor's whole data model."}
  when:
    type: object
    propertyNames: {pattern: '^(method$|/)'}
    additionalProperties: {is: texts}
    description: Conditions on `method`, or on the value at a path.
  why: {is: text, description: "The reason, which `--explain` and warnings show."}
  learned: {is: learned, description: One exact difference that is no change.}

field:
  type: {is: type, description: The parameter's type.}
  elements: {is: type, description: The type of a list's elements.}
  required: {is: flag, description: Whether leaving it out is a mistake.}
  default: {description: The value when the parameter is left out.}
  choices: {anyOf: [{is: texts}, {type: object}], description: "The accepted values, or a mapping from each to what is sent for it."}
  aliases: {is: texts, description: Other names for the parameter.}
  disposition: {is: texts, description: "Where in the body it goes. By default, under its own name."}
  fields: {is: fields, description: "The fields of an object, or of each object in a list."}
  options: {is: fields, description: Ansible's name for `fields`.}
  no_log: {is: flag, description: "`true` hides the value."}
  description: {description: Text for people.}

comparison:
  exact: {description: The same type and spelling.}
  ignore: {description: Not compared. A write keeps the live value.}
  text: {description: "The same spelling, whatever the type."}
  insensitive: {description: Case does not count.}
  location: {description: Case and spaces do not count.}
  trimmed: {description: Space at either end does not count.}
  unescaped: {description: The live value loses a level of backslashes.}
  flags: {description: "Words between commas, in any order and case."}
  optional-prefix: {description: "One side may leave out a `module:` prefix."}
  number: {description: The same decimal value.}
  number-or-text: {description: "The same decimal value, if one side is a JSON number."}
  boolean: {description: "Words such as `yes`, `enabled` and `on` are `true`."}
  boolean-or-text: {description: A JSON boolean equals its own name as text.}
  boolean-or-word: {description: A JSON boolean equals a word such as `enabled`.}
  address: {description: The same IP address or network.}
  duration: {description: The same ISO 8601 length of time.}
  timestamp: {description: The same instant.}
  json: {description: Text that holds the same JSON.}
  xml: {description: Text that holds the same XML.}

# The readers of these four keep no list. A test compares the keys with what each reader offers.
rule_file:
  format: {const: 1, description: The version of the file's format.}
  plugin: {is: plugin, description: The rules hold only for targets of this plugin.}
  rules: {is: rules, description: "What holds at which path, and why."}

kind:
  uri: {type: string, description: "A template, in which `{name}` stands for a field."}
  method: {is: method, description: How such a resource is updated.}
  fields: {is: fields, description: "The parameters, by name."}
  rules: {is: rules, description: Rules for every resource of this kind.}
  description: {description: Text for people.}

key:
  fields: {is: texts, description: The fields that make the key together.}
  joined_by: {type: string, description: A plugin's normaliser that makes one key of the fields.}
  first_of: {type: array, items: {anyOf: [{is: texts}, {is: key}]}, description: The first of these keys that every element carries.}
  beside: {type: string, description: The key is the scalars that stand beside this member.}

learned:
  sent: {description: The wanted value. Left out if the service adds the value by itself.}
  reads_back: {description: The live value. Left out if the service does not return it.}
  elements: {is: flag, description: The values are the elements that only one side of a list has.}

# Whole definitions.
shapes:
  left_out: {anyOf: [{type: "null"}, {type: string, pattern: '\$\{(env:|file:|var:|\{)'}]}
  text: {type: [string, number, boolean]}
  texts: {anyOf: [{is: text}, {type: array, items: {is: text}}]}
  flag: {enum: [true, false, "true", "false", "yes", "no", "on", "off"]}
  method: {enum: [PUT, PATCH, put, patch]}
  duration: {type: [number, string], minimum: 0, pattern: '^ *[0-9.]+ *[smh]?$'}
  type: {enum: [string, integer, number, boolean, list, object, any, str, path, int, float, bool, array, dict, map, raw]}
  elements: {type: [object, array], items: {type: object}}
  rules: {type: array, items: {is: rule}}
  fields: {type: object, additionalProperties: {anyOf: [{is: field}, {type: "null"}]}}
