//! A template's parameters, variables, functions and outputs.

use std::rc::Rc;

use super::evaluator::{Context, Evaluator, Memo, property_loops};
use super::fault::Result;
use super::functions::{check_count, element};
use super::resources::Deployment;
use super::types::Types;
use super::value::{Members, Value};

impl Evaluator<'_> {
    /// The members of one of the template's sections.
    pub(super) fn section(&self, deployment: usize, name: &str) -> Result<Vec<(String, Value)>> {
        let section = self.deployments[deployment].template.get(name);
        let Some(section) = section.filter(|it| !it.is_null()) else { return Ok(Vec::new()) };
        let members = section.members().map_err(|it| it.at(section.offset))?;
        Ok(members.iter().map(|(name, it)| (name.to_owned(), it.clone())).collect())
    }

    fn declared(&self, deployment: usize, section: &str, name: &str) -> Option<Value> {
        self.deployments[deployment].template.get(section)?.get(name).cloned()
    }

    fn conform(&mut self, deployment: usize, declared: &Value, value: &Value) -> Result<Value> {
        let mut types = Types::of(&self.deployments[deployment].template);
        let value = types.conform(declared, value);
        self.spend(types.steps)?;
        value.map_err(|fault| fault.at(declared.offset))
    }

    /// Refuses an argument that the template has no parameter for.
    pub(super) fn check_arguments(&self, deployment: usize) -> Result<()> {
        let arguments = &self.deployments[deployment].arguments;
        for (name, argument) in arguments.members().into_iter().flat_map(Members::iter) {
            if self.declared(deployment, "parameters", name).is_none() {
                let known = self.section(deployment, "parameters")?.into_iter().map(|it| it.0);
                let known = Vec::from_iter(known).join(", ");
                let message = format!("there is no parameter `{name}`; the template has: {known}");
                return Err(argument.fault(message));
            }
        }
        Ok(())
    }

    pub(super) fn parameter(&mut self, deployment: usize, name: &str) -> Result<Option<Value>> {
        let Some(declared) = self.declared(deployment, "parameters", name) else { return Ok(None) };
        let value = self.once(Memo::Parameter(deployment, name.to_lowercase()), |evaluator| {
            let given = evaluator.argument(deployment, name, declared.offset)?;
            let is_given = given.is_some();
            let value = match given.filter(|it| !it.is_null()) {
                Some(given) => given,
                None => evaluator.member(&declared, "defaultValue", &Context::of(deployment))?,
            };
            let types = Types::of(&evaluator.deployments[deployment].template);
            if value.is_null() && (is_given || declared.get("defaultValue").is_some()) {
                return Ok(value);
            }
            let about = format!("the parameter `{name}`");
            if value.is_null() && !types.is_nullable(&declared) {
                return Err(declared.fault(format!("{about} has no value and no default")));
            }
            let is_typed_empty = |(typed, value): (&String, &serde_json::Value)| {
                typed.eq_ignore_ascii_case(name) && value == ""
            };
            if deployment == 0
                && types.is_secure(&declared)
                && declared.get("defaultValue").is_none_or(|it| !it.spelled().is_empty())
                && evaluator.input.parameters.iter().any(is_typed_empty)
            {
                return Err(declared.fault(format!(
                    "{about} is a secret, and is given as empty; if that is meant, give it in a parameters file"
                )));
            }
            let value = types.convert(&declared, value);
            let value = evaluator.conform(deployment, &declared, &value);
            let value = value.map_err(|fault| fault.within(&about))?;
            // What an object holds is hidden where it is used: it may well name resources too.
            if !value.is_container() {
                evaluator.keep_secret(&value);
            }
            Ok(value)
        });
        value.map(Some)
    }

    fn argument(&mut self, index: usize, name: &str, offset: Option<u32>) -> Result<Option<Value>> {
        let Deployment { arguments, caller, .. } = &self.deployments[index];
        let entry = match (arguments.clone(), caller.clone()) {
            (arguments, None) => arguments.get(name).cloned(),
            (arguments, Some(caller)) if arguments.is_container() => {
                arguments.get(name).map(|entry| self.value(entry, &caller)).transpose()?
            }
            (expression, Some(caller)) => element(&self.value(&expression, &caller)?, &name.into()),
        };
        let Some(entry) = entry else { return Ok(None) };
        if entry.get("reference").is_some() {
            let outer = std::mem::replace(&mut self.offset, offset);
            let secret = self.not_evaluated("only a deployment can read a key vault reference");
            self.offset = outer;
            return Ok(Some(secret));
        }
        if entry.is_unknown() || entry.is_null() {
            return Ok(Some(entry));
        }
        let malformed = || format!("write the parameter `{name}` as {{\"value\": ...}}");
        Ok(Some(entry.get("value").ok_or_else(malformed)?.clone()))
    }

    pub(super) fn variable(&mut self, deployment: usize, name: &str) -> Result<Option<Value>> {
        let (memo, context) = (Memo::Variable(deployment, name.into()), Context::of(deployment));
        let plain = self.declared(deployment, "variables", name);
        if let Some(written) = plain.filter(|it| property_loops(name, it).is_none()) {
            return self.once(memo, |evaluator| evaluator.value(&written, &context)).map(Some);
        }
        let copy = self.declared(deployment, "variables", "copy").unwrap_or_default();
        let is_named =
            |it: &&Value| it.get("name").is_some_and(|it| it.spelled().to_lowercase() == name);
        let found = property_loops("copy", &copy).unwrap_or_default().iter().find(is_named);
        found
            .map(|it| self.once(memo, |evaluator| evaluator.repeat(it, name, &context)))
            .transpose()
    }

    /// Those whose conditions hold, or just the one that is `wanted`.
    pub(super) fn outputs(&mut self, deployment: usize, wanted: Option<&Value>) -> Result<Members> {
        let wanted = wanted.filter(|it| it.doubt.is_none()).map(Value::spelled);
        let context = self.deployments[deployment].context.clone();
        let mut outputs = Members::default();
        for (name, declared) in self.section(deployment, "outputs")? {
            self.spend(1)?;
            if wanted.as_ref().is_some_and(|wanted| !wanted.eq_ignore_ascii_case(&name)) {
                continue;
            }
            let condition = self.member(&declared, "condition", &context)?;
            if let Some(doubt) = condition.doubt {
                outputs.insert(&name, Value::unknown(doubt));
            } else if condition.is_null()
                || condition.bool().map_err(|it| it.at(condition.offset))?
            {
                let memo = Memo::Output(deployment, name.to_lowercase());
                let value = self.once(memo, |evaluator| {
                    let value = match declared.get("copy") {
                        Some(copy) => evaluator.repeat(copy, &name, &context)?,
                        None => evaluator.member(&declared, "value", &context)?,
                    };
                    // Live values often have another shape than the output says, so it is not checked.
                    let types = Types::of(&evaluator.deployments[deployment].template);
                    Ok(if types.is_secure(&declared) { value.made_secret() } else { value })
                })?;
                outputs.insert(&name, value);
            }
        }
        Ok(outputs)
    }

    /// Calls a function that the template defines, as `namespace.name`.
    pub(super) fn call_users(
        &mut self,
        name: &str,
        given: &[Value],
        deployment: usize,
    ) -> Result<Value> {
        let (namespace, member) = name.split_once('.').unwrap_or_default();
        let namespaces = self.deployments[deployment].template.get("functions");
        let function = (namespaces.map_or(Ok(&[][..]), Value::list)?.iter())
            .filter(|it| {
                it.get("namespace").is_some_and(|it| it.spelled().to_lowercase() == namespace)
            })
            .find_map(|it| it.get("members")?.get(member).cloned())
            .ok_or("there is no such function")?;
        let parameters = function.get("parameters").map_or(Ok(&[][..]), Value::list)?;
        check_count(given.len(), &(parameters.len()..=parameters.len()))?;
        let mut arguments = Members::default();
        for (declared, value) in parameters.iter().zip(given) {
            let name = declared.required("name")?.spelled();
            let value = self.conform(deployment, declared, value);
            arguments.set(&name, value.map_err(|it| it.within(&format!("the argument `{name}`")))?);
        }
        let context = Context { arguments: Some(Rc::new(arguments)), ..Context::of(deployment) };
        let output = function.required("output")?;
        let value = self.value(output.required("value")?, &context)?;
        let is_secure = Types::of(&self.deployments[deployment].template).is_secure(output);
        Ok(if is_secure { value.made_secret() } else { value })
    }
}
