//! Which resources a template declares, and what each one's id is.

use std::collections::HashMap;
use std::rc::Rc;

use super::evaluator::{Context, Evaluator, Memo, copies};
use super::fault::{MOST_NESTED_DEPLOYMENTS, MOST_RESOURCES, Result};
use super::functions;
use super::ids::{self, Scope};
use super::value::{Doubt, Value};

const DEPLOYMENT_TYPE: &str = "Microsoft.Resources/deployments";

/// One use of a template.
pub(super) struct Deployment {
    pub template: Value,
    pub scope: Scope,
    pub name: Value,
    pub location: Option<Value>,
    /// By name, each as `{value}` or `{reference}`.
    pub arguments: Value,
    /// Where the arguments are evaluated. The outermost deployment's are plain values.
    pub caller: Option<Context>,
    /// Where its own expressions are evaluated: with the outer scope, that is not in itself.
    pub context: Context,
    /// The instance that it is, unless it is the outermost.
    pub parent: Option<usize>,
    pub declarations: Vec<Declaration>,
    /// Its instances, by each name in lower case that a `dependsOn` may have for them.
    pub names: Option<Rc<HashMap<String, Vec<usize>>>>,
}

pub(super) struct Declaration {
    pub symbol: Option<String>,
    pub written: Value,
    instances: Progress,
}

enum Progress {
    NotStarted,
    Started,
    Done(Vec<usize>),
}

/// One copy of a declared resource.
#[derive(Clone)]
pub(super) struct Instance {
    pub written: Value,
    pub context: Context,
    /// The deployment that declares it.
    pub home: usize,
    /// The instance in whose `resources` it stands, if its type continues that one's.
    parent: Option<usize>,
    pub children: Vec<usize>,
    pub resource_type: String,
    pub is_existing: bool,
    pub is_deployed: bool,
    /// What it waits for in a serial `copy`.
    pub earlier_batch: Vec<usize>,
    nested: Option<usize>,
}

impl Instance {
    pub(super) fn is_deployment(&self) -> bool {
        self.resource_type.eq_ignore_ascii_case(DEPLOYMENT_TYPE)
    }
}

/// Refuses a doubt about something that decides which resources there are.
pub(super) fn certain(value: Value, what: &str) -> Result<Value> {
    let why = match &value.doubt {
        None => return Ok(value),
        Some(Doubt::Lasting(why)) => format!("{why}; give that value as a parameter"),
        Some(Doubt::Pending) => "it depends on a live value; give that value as a parameter. \
            For a group's location, give --location or `deployment: {location}`, \
            and for the tenant, the target's `tenant_id`"
            .into(),
    };
    Err(value.fault(format!("{what} must be known before anything is read, but {why}")))
}

pub(super) fn declarations(template: &Value) -> Result<Vec<Declaration>> {
    let declare = |symbol: Option<&str>, written: &Value| Declaration {
        symbol: symbol.map(str::to_lowercase),
        written: written.clone(),
        instances: Progress::NotStarted,
    };
    let resources = template.required("resources")?;
    if let Ok(members) = resources.members() {
        return Ok(members.iter().map(|(symbol, it)| declare(Some(symbol), it)).collect());
    }
    let list = resources.list().map_err(|it| it.at(resources.offset))?;
    Ok(list.iter().map(|it| declare(None, it)).collect())
}

impl Evaluator<'_> {
    pub(super) fn instances_of(&mut self, home: usize, declaration: usize) -> Result<Vec<usize>> {
        let declared = &mut self.deployments[home].declarations[declaration];
        let written = declared.written.clone();
        match &declared.instances {
            Progress::Done(instances) => return Ok(instances.clone()),
            Progress::Started => return Err(written.fault("this resource depends on itself")),
            Progress::NotStarted => declared.instances = Progress::Started,
        }
        let context = self.deployments[home].context.clone();
        let (instances, _) = self.apart(|it| it.repeat_resource(&written, home, None, &context));
        self.deployments[home].declarations[declaration].instances =
            instances.clone().map_or(Progress::NotStarted, Progress::Done);
        instances.map_err(|fault| fault.at(written.offset))
    }

    /// Every instance in a deployment, children included.
    pub(super) fn all_instances(&mut self, home: usize) -> Result<Vec<usize>> {
        let mut all = Vec::new();
        for declaration in 0..self.deployments[home].declarations.len() {
            let mut waiting = self.instances_of(home, declaration)?;
            waiting.reverse();
            while let Some(instance) = waiting.pop() {
                all.push(instance);
                waiting.extend(self.instances[instance].children.iter().rev());
            }
        }
        Ok(all)
    }

    fn repeat_resource(
        &mut self,
        written: &Value,
        home: usize,
        parent: Option<usize>,
        context: &Context,
    ) -> Result<Vec<usize>> {
        let Some(copy) = written.get("copy") else {
            return Ok(vec![self.add_instance(written, home, parent, context.clone())?]);
        };
        copy.required("count")?;
        let name = self.member(copy, "name", context)?.spelled();
        let count =
            copies(&certain(self.member(copy, "count", context)?, "a resource's `count`")?)?;
        let is_serial =
            self.member(copy, "mode", context)?.spelled().eq_ignore_ascii_case("serial");
        let batch = self.member(copy, "batchSize", context)?.int().unwrap_or(1).max(1) as usize;
        let mut instances = Vec::new();
        for index in 0..count {
            let context = context.in_loop(&name, index, true);
            let instance = self.add_instance(written, home, parent, context)?;
            if let Some(batch_start) =
                (instances.len() / batch).checked_sub(1).filter(|_| is_serial)
            {
                self.instances[instance].earlier_batch =
                    instances[batch_start * batch..][..batch].to_vec();
            }
            instances.push(instance);
        }
        Ok(instances)
    }

    fn add_instance(
        &mut self,
        written: &Value,
        home: usize,
        parent: Option<usize>,
        context: Context,
    ) -> Result<usize> {
        if self.instances.len() == MOST_RESOURCES {
            return Err(
                format!("the template is over the limit of {MOST_RESOURCES} resources").into()
            );
        }
        written.required("type")?;
        let own_type =
            certain(self.member(written, "type", &context)?, "a resource's type")?.spelled();
        let has_namespace = own_type.split('/').next().is_some_and(|it| it.contains('.'));
        let resource_type = match parent {
            Some(parent) if !has_namespace => {
                format!("{}/{own_type}", self.instances[parent].resource_type)
            }
            _ => own_type,
        };
        let resource_type = resource_type.trim_end_matches('/').to_owned();
        let parent = parent.filter(|parent| {
            let start = format!("{}/", self.instances[*parent].resource_type.to_lowercase());
            resource_type.to_lowercase().starts_with(&start)
        });
        let is_existing = self.flag(written, "existing", &context)?.unwrap_or(false);
        let is_deployed =
            !is_existing && self.flag(written, "condition", &context)?.unwrap_or(true);
        let index = self.instances.len();
        self.instances.push(Instance {
            written: written.clone(),
            context: context.clone(),
            home,
            parent,
            children: Vec::new(),
            resource_type,
            is_existing,
            is_deployed,
            earlier_batch: Vec::new(),
            nested: None,
        });
        let children = written.get("resources").filter(|it| !it.is_null());
        for child in children.map_or(Ok(&[][..]), Value::list)? {
            let children = self.repeat_resource(child, home, Some(index), &context)?;
            self.instances[index].children.extend(children);
        }
        Ok(index)
    }

    fn flag(&mut self, written: &Value, name: &str, context: &Context) -> Result<Option<bool>> {
        let flag =
            certain(self.member(written, name, context)?, &format!("a resource's `{name}`"))?;
        if flag.is_null() {
            return Ok(None);
        }
        let read = functions::call("bool", std::slice::from_ref(&flag)).and_then(|it| it.bool());
        read.map(Some).map_err(|fault| fault.at(flag.offset))
    }

    /// With a segment for each of its type's.
    pub(super) fn full_name(&mut self, index: usize) -> Result<Value> {
        let Instance { written, context, parent, resource_type, .. } =
            self.instances[index].clone();
        written.required("name")?;
        let name = self.member(&written, "name", &context)?;
        let is_whole = name.spelled().split('/').count() >= resource_type.matches('/').count();
        match parent.filter(|_| !is_whole) {
            Some(parent) => functions::call("concat", &[self.full_name(parent)?, "/".into(), name]),
            None => Ok(name),
        }
    }

    /// The id of what it is deployed to, or is an extension of.
    fn base(&mut self, index: usize) -> Result<Value> {
        let Instance { written, context, home, parent, .. } = self.instances[index].clone();
        if let Some(parent) = parent.filter(|_| written.get("scope").is_none()) {
            return self.base(parent);
        }
        let keys = ["subscriptionId", "resourceGroup", "scope"];
        let values = keys.map(|key| self.member(&written, key, &context));
        let values = values.into_iter().collect::<Result<Vec<_>>>()?;
        let scope = &self.deployments[home].scope;
        functions::derive(&values, |it| {
            Ok(scope.moved(&it[0].spelled(), &it[1].spelled(), &it[2].spelled())?.into())
        })
    }

    pub(super) fn id(&mut self, index: usize) -> Result<Value> {
        let written = self.instances[index].written.clone();
        let offset = written.get("name").unwrap_or(&written).offset;
        let id = self.once(Memo::Id(index), |evaluator| {
            let parts = [evaluator.base(index)?, evaluator.full_name(index)?];
            let resource_type = &evaluator.instances[index].resource_type;
            functions::derive(&parts, |it| {
                Ok(ids::join(it[0].text()?, resource_type, &it[1].spelled())?.into())
            })
        });
        Ok(Value { offset, ..id.map_err(|fault| fault.at(offset))? })
    }

    /// The deployment that an instance of that type stands for.
    pub(super) fn nested(&mut self, index: usize) -> Result<usize> {
        if let Some(known) = self.instances[index].nested {
            return Ok(known);
        }
        let offset = self.instances[index].written.offset;
        let (deployment, _) = self.apart(|evaluator| evaluator.nest(index));
        let mut deployment = deployment.map_err(|fault| fault.at(offset))?;
        let nested = self.deployments.len();
        let is_inner = self.is_inner(index)?;
        if is_inner {
            deployment.context = Context::of(nested);
        }
        self.deployments.push(deployment);
        self.instances[index].nested = Some(nested);
        if is_inner {
            self.check_arguments(nested)?;
        }
        Ok(nested)
    }

    fn is_inner(&mut self, index: usize) -> Result<bool> {
        let Instance { written, context, home, .. } = self.instances[index].clone();
        let options = written.required("properties")?.get("expressionEvaluationOptions");
        let stated = options.map(|it| self.member(it, "scope", &context)).transpose()?;
        Ok(match stated.as_ref().and_then(|it| it.text().ok()) {
            Some(scope) => scope.eq_ignore_ascii_case("inner"),
            None => self.deployments[home].template.get("languageVersion").is_some(),
        })
    }

    fn nest(&mut self, index: usize) -> Result<Deployment> {
        let Instance { written, context, home, .. } = self.instances[index].clone();
        let outer = |it: &usize| Some(self.instances[self.deployments[*it].parent?].home);
        if std::iter::successors(Some(home), outer).count() > MOST_NESTED_DEPLOYMENTS {
            let limit = MOST_NESTED_DEPLOYMENTS;
            return Err(format!("deployments are nested deeper than the limit of {limit}").into());
        }
        let properties = written.required("properties")?;
        if let Some(link) = properties.get("templateLink").or(properties.get("parametersLink")) {
            return Err(link.fault(
                "a linked template, or linked parameters, cannot be evaluated; nest the template \
                 under `template`, or give it an entry of its own in a manifest",
            ));
        }
        let mut template = properties.required("template")?.clone();
        if !template.is_container() {
            template =
                certain(self.member(properties, "template", &context)?, "a nested template")?;
        }
        let base = certain(self.base(index)?, "a nested deployment's scope")?;
        Ok(Deployment {
            declarations: declarations(&template)?,
            template,
            scope: Scope::parse(base.text()?)?,
            name: self.member(&written, "name", &context)?,
            location: Some(self.member(&written, "location", &context)?).filter(|it| !it.is_null()),
            arguments: properties.get("parameters").cloned().unwrap_or_default(),
            caller: Some(context.clone()),
            context,
            parent: Some(index),
            names: None,
        })
    }
}
