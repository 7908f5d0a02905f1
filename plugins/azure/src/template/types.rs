//! The types that parameters declare: what they allow, and what in them is secret.

use super::fault::{MOST_DEPTH, MOST_STEPS, Result};
use super::json;
use super::value::{Data, Members, Value};

pub(super) struct Types<'t> {
    template: &'t Value,
    /// How much checking has been done.
    pub steps: usize,
}

impl<'t> Types<'t> {
    pub(super) fn of(template: &'t Value) -> Self {
        Self { template, steps: 0 }
    }

    /// A type, and those that its `$ref` leads to.
    fn chain(&self, declared: &Value) -> Result<Vec<Value>> {
        let mut chain = vec![declared.clone()];
        while let Some(reference) = chain.last().and_then(|it| it.get("$ref")) {
            let pointer = reference.spelled();
            let found = pointer.split('/').skip(1).try_fold(self.template, |holder, name| {
                let element = || holder.list().ok()?.get(name.parse::<usize>().ok()?);
                holder.get(&name.replace("~1", "/").replace("~0", "~")).or_else(element)
            });
            let found = found.filter(|_| chain.len() < MOST_DEPTH);
            let found = found.ok_or_else(|| reference.fault("this `$ref` leads to no type"))?;
            chain.push(found.clone());
        }
        Ok(chain)
    }

    /// In lower case.
    fn name(&self, declared: &Value) -> String {
        let chain = self.chain(declared).unwrap_or_default();
        chain
            .iter()
            .find_map(|it| it.get("type"))
            .map(Value::spelled)
            .unwrap_or_default()
            .to_lowercase()
    }

    pub(super) fn is_secure(&self, declared: &Value) -> bool {
        self.name(declared).starts_with("secure")
    }

    pub(super) fn is_nullable(&self, declared: &Value) -> bool {
        let chain = self.chain(declared).unwrap_or_default();
        let stated = chain.iter().find_map(|it| it.get("nullable")?.bool().ok());
        stated.unwrap_or_else(|| self.name(declared).is_empty())
    }

    /// A command line has only text, and YAML takes digits for a number.
    pub(super) fn convert(&self, declared: &Value, value: Value) -> Value {
        let converted = match (&*self.name(declared), &value.data) {
            ("string" | "securestring", Data::Int(_) | Data::Bool(_)) => {
                Some(value.to_json().to_string().into())
            }
            ("int", Data::Text(text)) => text.trim().parse::<i64>().ok().map(Value::from),
            ("bool", Data::Text(text)) => text.to_lowercase().parse::<bool>().ok().map(Value::from),
            ("array" | "object" | "secureobject", Data::Text(text)) => json::parse(text).ok(),
            _ => None,
        };
        converted.map_or(value.clone(), |it| it.made_from(&[value]))
    }

    /// The value with its secrets marked, if the type allows it.
    pub(super) fn conform(&mut self, declared: &Value, value: &Value) -> Result<Value> {
        self.conform_within(declared, value, 0)
    }

    fn conform_within(&mut self, declared: &Value, value: &Value, depth: usize) -> Result<Value> {
        self.steps += 1;
        if self.steps > MOST_STEPS || depth > 2 * MOST_DEPTH {
            return Err("its type is too deep to check".into());
        }
        let mut value = if self.is_secure(declared) { value.made_secret() } else { value.clone() };
        if value.own_doubt().is_some() || value.is_null() {
            return Ok(value);
        }
        for rules in self.chain(declared)? {
            self.steps += rules.get("allowedValues").map_or(0, |it| it.size + value.size) / 16;
            check_type(&rules, &value)?;
            check_bounds(&rules, &value)?;
            check_allowed(&rules, &value)?;
            value = match &value.data {
                Data::List(elements) => self.elements(&rules, elements, depth + 1)?,
                Data::Object(_) => self.object(&rules, &value, depth + 1)?,
                _ => value,
            };
        }
        Ok(value)
    }

    fn elements(&mut self, rules: &Value, elements: &[Value], depth: usize) -> Result<Value> {
        let leading = rules.get("prefixItems").map_or(Ok(&[][..]), Value::list)?;
        if elements.len() < leading.len() {
            return Err(format!("it needs {} elements", leading.len()).into());
        }
        let conformed = elements.iter().enumerate().map(|(index, element)| {
            let conformed = self.part(leading.get(index).or(rules.get("items")), element, depth);
            conformed.map_err(|fault| fault.within(&format!("element {index}")))
        });
        conformed.collect()
    }

    fn object(&mut self, rules: &Value, object: &Value, depth: usize) -> Result<Value> {
        if let Some(discriminator) = rules.get("discriminator") {
            let name = discriminator.required("propertyName")?.spelled();
            let tag = object.get(&name).ok_or_else(|| format!("it needs `{name}`"))?;
            if tag.doubt.is_some() {
                return Ok(object.clone());
            }
            let variant = discriminator.required("mapping")?.get(&tag.spelled());
            let variant = variant.ok_or_else(|| format!("`{name}` cannot be {}", tag.quoted()))?;
            let mut conformed = object.members()?.clone();
            // A variant need not declare the tag.
            let is_declared =
                |it: &Value| it.get("properties").and_then(|it| it.get(&name)).is_some();
            let has_tag = self.chain(variant)?.iter().any(is_declared);
            let rest = conformed.iter().filter(|it| has_tag || !it.0.eq_ignore_ascii_case(&name));
            let rest = Members::from_iter(rest.map(|(name, it)| (name, it.clone())));
            for (name, it) in self.conform_within(variant, &rest.into(), depth)?.members()?.iter() {
                conformed.insert(name, it.clone());
            }
            return Ok(conformed.into());
        }
        let properties = rules.get("properties");
        for (name, declared) in
            properties.map(Value::members).transpose()?.into_iter().flat_map(Members::iter)
        {
            self.steps += 1;
            if object.get(name).is_none() && !self.is_nullable(declared) {
                return Err(format!("it needs `{name}`").into());
            }
        }
        let mut members = Members::default();
        for (name, member) in object.members()?.iter() {
            let declared =
                properties.and_then(|it| it.get(name)).or(rules.get("additionalProperties"));
            let member = self.part(declared, member, depth);
            members.insert(name, member.map_err(|fault| fault.within(&format!("`{name}`")))?);
        }
        Ok(members.into())
    }

    fn part(&mut self, declared: Option<&Value>, value: &Value, depth: usize) -> Result<Value> {
        self.steps += 1;
        match declared {
            Some(Value { data: Data::Bool(false), .. }) => {
                Err("its type has no room for it".into())
            }
            Some(declared) if declared.is_container() => {
                self.conform_within(declared, value, depth)
            }
            _ => Ok(value.clone()),
        }
    }
}

fn check_type(rules: &Value, value: &Value) -> Result<()> {
    let Some(name) = rules.get("type") else { return Ok(()) };
    match &*name.spelled().to_lowercase() {
        "string" | "securestring" => value.text().map(drop),
        "int" => value.int().map(drop),
        "bool" => value.bool().map(drop),
        "array" => value.list().map(drop),
        "object" | "secureobject" => value.members().map(drop),
        _ => {
            Err(name
                .fault("a type is string, secureString, int, bool, array, object or secureObject"))
        }
    }
}

fn check_bounds(rules: &Value, value: &Value) -> Result<()> {
    let (amount, [least, most], what) = match &value.data {
        Data::Int(int) => (*int, ["minValue", "maxValue"], "it"),
        Data::Text(text) => {
            (text.encode_utf16().count() as i64, ["minLength", "maxLength"], "its length")
        }
        Data::List(list) => (list.len() as i64, ["minLength", "maxLength"], "its length"),
        _ => return Ok(()),
    };
    let bound = |name| rules.get(name).and_then(|it| it.int().ok());
    match (bound(least), bound(most)) {
        (Some(least), _) if amount < least => {
            Err(format!("{what} must be at least {least}").into())
        }
        (_, Some(most)) if amount > most => Err(format!("{what} must be at most {most}").into()),
        _ => Ok(()),
    }
}

/// Case does not count. An array may hold any of the allowed values.
fn check_allowed(rules: &Value, value: &Value) -> Result<()> {
    let Some(allowed) = rules.get("allowedValues") else { return Ok(()) };
    let fold = |it: &Value| it.identity().to_lowercase();
    let known = std::collections::HashSet::<_>::from_iter(allowed.list()?.iter().map(fold));
    let is_allowed = |it: &Value| it.doubt.is_some() || known.contains(&fold(it));
    if known.is_empty()
        || is_allowed(value)
        || value.list().is_ok_and(|it| it.iter().all(is_allowed))
    {
        return Ok(());
    }
    let choices = if value.is_secret { "its allowed values".into() } else { allowed.spelled() };
    Err(format!("{} is not among {choices}", value.quoted()).into())
}
