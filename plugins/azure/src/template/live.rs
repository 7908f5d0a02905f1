//! `reference()` and `list*()`: the values of other resources, and the outputs of nested deployments.

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};

use super::evaluator::{Context, Evaluator};
use super::fault::Result;
use super::ids::Scope;
use super::value::{Doubt, Members, Value, worst_doubt};

/// What would end a path, or be taken for an escape.
const NOT_IN_PATH: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'?').add(b'%').add(b'\\');
const NOT_IN_VERSION: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.');

pub(super) fn path(id: &str) -> String {
    utf8_percent_encode(id, NOT_IN_PATH).to_string()
}

pub(super) fn uri(id: &str, version: &str) -> String {
    format!("{}?api-version={}", path(id), utf8_percent_encode(version, NOT_IN_VERSION))
}

/// What a call's first argument names.
enum Subject {
    Nested(usize),
    /// `version` is the one that the template declares it with.
    Resource {
        id: Value,
        version: Option<Value>,
        is_deployed: bool,
    },
    Unknown(Value),
}

impl Evaluator<'_> {
    fn ask(&mut self, uri: String, request: Option<String>) -> Value {
        let answer = self.input.live.get(request.as_ref().unwrap_or(&uri));
        self.needs.insert((uri, request));
        answer.map_or(Value::unknown(Doubt::Pending), Value::from)
    }

    /// The body that the host reads for the resource anyway, if a manifest has it.
    pub(super) fn read_body(&mut self, id: &str, version: &str) -> Value {
        self.ask(uri(id, version), None)
    }

    /// The body in just this API version.
    pub(super) fn get(&mut self, id: &str, version: &str) -> Value {
        self.ask(path(id), Some(format!("GET {}", uri(id, version))))
    }

    fn subject(&mut self, name: &Value, context: &Context) -> Result<Subject> {
        if name.is_unknown() {
            return Ok(Subject::Unknown(name.clone()));
        }
        let text = name.text()?;
        if let Some(instance) = self.find_instance(text, context)? {
            return self.subject_of(instance);
        }
        let scope: &Scope = &self.deployments[context.deployment].scope;
        if !text.contains('/') && name.doubt.is_none() {
            return Err(format!("the template has no resource {}", name.quoted()).into());
        }
        let id = Value::from(scope.moved("", "", text)?).doubted(name.doubt.clone());
        Ok(Subject::Resource { id, version: None, is_deployed: false })
    }

    fn subject_of(&mut self, index: usize) -> Result<Subject> {
        let instance = self.instances[index].clone();
        if instance.is_deployment() && !instance.is_existing {
            if instance.is_deployed {
                return Ok(Subject::Nested(self.nested(index)?));
            }
            let why = "it reads a nested deployment whose condition is false";
            return Ok(Subject::Unknown(self.not_evaluated(why)));
        }
        let version = self.member(&instance.written, "apiVersion", &instance.context)?;
        let (id, is_deployed) = (self.id(index)?, instance.is_deployed);
        Ok(Subject::Resource { id, version: Some(version), is_deployed })
    }

    pub(super) fn reference(
        &mut self,
        arguments: &[Value],
        keys: &[Value],
        context: &Context,
    ) -> Result<Value> {
        let subject = self.subject(&arguments[0], context)?;
        let is_full = arguments[1..].last().is_some_and(is_the_word_full);
        let version = arguments.get(1).filter(|it| !is_the_word_full(it));
        self.state(subject, version, is_full, keys)
    }

    pub(super) fn references(&mut self, arguments: &[Value], context: &Context) -> Result<Value> {
        let instances = self.by_symbol(context.deployment, arguments[0].text()?)?;
        let missing = || format!("the template has no collection {}", arguments[0].quoted());
        let is_full = arguments.get(1).is_some_and(is_the_word_full);
        let mut states = Vec::new();
        for index in instances.ok_or_else(missing)? {
            if self.instances[index].is_deployed || self.instances[index].is_existing {
                let subject = self.subject_of(index)?;
                states.push(self.state(subject, None, is_full, &[])?);
            }
        }
        Ok(states.into())
    }

    fn state(
        &mut self,
        subject: Subject,
        version: Option<&Value>,
        is_full: bool,
        keys: &[Value],
    ) -> Result<Value> {
        let (id, declared, is_deployed) = match subject {
            Subject::Unknown(unknown) => return Ok(unknown),
            Subject::Nested(nested) => return self.nested_state(nested, is_full, keys),
            Subject::Resource { id, version, is_deployed } => (id, version, is_deployed),
        };
        if let Some(doubt) = worst_doubt([&id].into_iter().chain(version).chain(&declared)) {
            return Ok(Value::unknown(doubt));
        }
        let version = version.or(declared.as_ref());
        let version =
            version.ok_or("a resource outside the template needs an API version")?.text()?;
        let body = if is_deployed && declared.as_ref().is_some_and(|it| it.spelled() == version) {
            self.read_body(id.text()?, version)
        } else {
            self.get(id.text()?, version)
        };
        let Ok(members) = body.members() else { return Ok(body) };
        if !is_full {
            return Ok(members.get("properties").cloned().unwrap_or_else(|| Value::object([])));
        }
        let mut members = members.clone();
        members.set("apiVersion", version.into());
        describe_place(id.text()?, &mut members);
        Ok(members.into())
    }

    fn nested_state(&mut self, nested: usize, is_full: bool, keys: &[Value]) -> Result<Value> {
        let wanted = keys.get(1 + usize::from(is_full));
        let mut outputs = Members::default();
        for (name, value) in self.outputs(nested, wanted)?.iter() {
            let declared = self.deployments[nested].template.get("outputs");
            let stated = declared.and_then(|it| it.get(name)?.get("type")).cloned();
            let members = [("type", stated.unwrap_or("Object".into())), ("value", value.clone())];
            outputs.insert(name, Value::object(members));
        }
        let properties = Value::object([
            ("outputs", outputs.into()),
            ("mode", "Incremental".into()),
            ("provisioningState", "Succeeded".into()),
        ]);
        let name = self.deployments[nested].name.clone();
        Ok(if is_full {
            Value::object([("name", name), ("properties", properties)])
        } else {
            properties
        })
    }

    pub(super) fn resource_info(&mut self, symbol: &Value, context: &Context) -> Result<Value> {
        let index = self.find_instance(symbol.text()?, context)?;
        let index = index.ok_or_else(|| format!("the template has no {}", symbol.quoted()))?;
        let instance = self.instances[index].clone();
        Ok(Value::object([
            ("id", self.id(index)?),
            ("name", self.member(&instance.written, "name", &instance.context)?),
            ("type", instance.resource_type.into()),
            ("apiVersion", self.member(&instance.written, "apiVersion", &instance.context)?),
        ]))
    }

    /// `action` is the function's name.
    pub(super) fn list(
        &mut self,
        action: &str,
        arguments: &[Value],
        keys: &[Value],
        context: &Context,
    ) -> Result<Value> {
        let id = match self.subject(&arguments[0], context)? {
            Subject::Unknown(unknown) => return Ok(unknown),
            Subject::Nested(nested) => return Ok(self.outputs(nested, keys.first())?.into()),
            Subject::Resource { id, .. } => id,
        };
        if let Some(doubt) = worst_doubt(arguments[1..].iter().chain([&id])) {
            return Ok(Value::unknown(doubt));
        }
        let id = id.text()?;
        let mut request = format!("POST {}", uri(&format!("{id}/{action}"), arguments[1].text()?));
        if let Some(body) = arguments.get(2) {
            self.keep_secret(body);
            request += &format!(" {}", body.to_json());
        }
        Ok(self.ask(path(id), Some(request)).made_secret())
    }
}

fn is_the_word_full(argument: &Value) -> bool {
    argument.text().is_ok_and(|it| it.eq_ignore_ascii_case("full"))
}

/// What a deployment adds to a resource's body.
fn describe_place(id: &str, members: &mut Members) {
    let segments = Vec::from_iter(id.split('/'));
    for (at, collection, name) in
        [(1, "subscriptions", "subscriptionId"), (3, "resourceGroups", "resourceGroupName")]
    {
        if let Some([_, it]) = segments.get(at..at + 2).filter(|it| it[0] == collection) {
            members.set(name, (*it).into());
        }
    }
    if let Some((_, relative)) = id.split_once("/providers/") {
        members.set("resourceId", relative.into());
    }
}
