//! Turns what a template says into values.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use trueup_sdk::Template;

use super::fault::{
    Fault, MOST_COPIES, MOST_PENDING_STEPS, MOST_STEPS, Result, check_depth, check_size,
};
use super::files::Source;
use super::resources::{Deployment, Instance};
use super::syntax::{self, Call, Expression};
use super::value::{Data, Members, Value};
use super::{functions, lambdas};

/// Reading this much of a value costs as much as one step.
pub(super) const BYTES_IN_A_STEP: usize = 16;

/// A live value that something has asked for: a resource, and perhaps a request about it.
pub(super) type Need = (String, Option<String>);
pub(super) type Needs = BTreeSet<Need>;

pub(super) struct Evaluator<'t> {
    pub input: &'t Template,
    pub source: &'t Source,
    /// The offsets of the source's line breaks.
    pub line_ends: Vec<usize>,
    pub deployments: Vec<Deployment>,
    pub instances: Vec<Instance>,
    /// The instances that make resource groups, by their ids in lower case.
    pub groups: HashMap<String, usize>,
    /// Those of the value that is being worked out.
    pub needs: Needs,
    pub secrets: BTreeSet<String>,
    /// That of the text whose expression is being worked out.
    pub offset: Option<u32>,
    /// `None` while it is being worked out.
    remembered: HashMap<Memo, Option<(Result<Value>, Needs)>>,
    parsed: HashMap<Rc<str>, Rc<Expression>>,
    steps: usize,
    pending_steps: usize,
}

/// What is worked out only once. A number is a deployment's or an instance's, and a name is in lower case.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Memo {
    Parameter(usize, String),
    Variable(usize, String),
    Output(usize, String),
    Id(usize),
}

/// What the names in an expression mean.
#[derive(Clone, Default)]
pub(super) struct Context {
    pub deployment: usize,
    /// Outermost first.
    pub loops: Vec<Loop>,
    pub lambda_variables: Vec<(String, Value)>,
    /// Inside a user's function.
    pub arguments: Option<Rc<Members>>,
}

#[derive(Clone)]
pub(super) struct Loop {
    pub name: String,
    pub index: i64,
    pub is_of_a_resource: bool,
}

impl Context {
    pub(super) fn of(deployment: usize) -> Self {
        Self { deployment, ..Self::default() }
    }

    pub(super) fn in_loop(&self, name: &str, index: i64, is_of_a_resource: bool) -> Self {
        let mut context = self.clone();
        context.loops.push(Loop { name: name.into(), index, is_of_a_resource });
        context
    }
}

impl<'t> Evaluator<'t> {
    pub(super) fn new(input: &'t Template, source: &'t Source) -> Self {
        Self {
            input,
            source,
            line_ends: source.text.match_indices('\n').map(|(at, _)| at).collect(),
            deployments: Vec::new(),
            instances: Vec::new(),
            groups: HashMap::new(),
            needs: Needs::new(),
            secrets: BTreeSet::new(),
            offset: None,
            remembered: HashMap::new(),
            parsed: HashMap::new(),
            steps: 0,
            pending_steps: 0,
        }
    }

    pub(super) fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MOST_STEPS {
            return Err(format!("the template takes over the limit of {MOST_STEPS} steps").into());
        }
        Ok(())
    }

    /// One step, which may wait for others.
    fn step(&mut self, work: impl FnOnce(&mut Self) -> Result<Value>) -> Result<Value> {
        self.spend(1)?;
        if self.pending_steps == MOST_PENDING_STEPS {
            let limit = MOST_PENDING_STEPS;
            return Err(format!("values wait for others deeper than the limit of {limit}").into());
        }
        self.pending_steps += 1;
        let value = work(self);
        self.pending_steps -= 1;
        let value = value?;
        check_size(value.size)?;
        check_depth(value.depth)?;
        Ok(value)
    }

    /// The outcome of some work, with the live values that it alone asked for.
    pub(super) fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Needs) {
        let outer = std::mem::take(&mut self.needs);
        let outcome = work(self);
        (outcome, std::mem::replace(&mut self.needs, outer))
    }

    pub(super) fn once(
        &mut self,
        memo: Memo,
        work: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let (value, needs) = match self.remembered.get(&memo) {
            Some(Some(known)) => known.clone(),
            Some(None) => return Err("this value depends on itself".into()),
            None => {
                self.remembered.insert(memo.clone(), None);
                let known = self.apart(|evaluator| evaluator.step(work));
                self.remembered.insert(memo, Some(known.clone()));
                known
            }
        };
        self.spend(needs.len())?;
        self.needs.extend(needs);
        value
    }

    /// A part of the template, with its expressions and `copy` loops worked out.
    pub(super) fn value(&mut self, written: &Value, context: &Context) -> Result<Value> {
        let value = self.step(|evaluator| match &written.data {
            Data::Text(text) if syntax::is_bracketed(text) => {
                let expression = evaluator.parse(text)?;
                let outer = evaluator.offset;
                evaluator.offset = written.offset.or(outer);
                let value = evaluator.expression(&expression, context);
                evaluator.offset = outer;
                value
            }
            Data::List(elements) => {
                elements.iter().map(|it| evaluator.value(it, context)).collect()
            }
            Data::Object(members) => evaluator.object(members, context),
            _ => Ok(written.clone()),
        });
        value.map_err(|fault| fault.at(written.offset))
    }

    /// A member of a part of the template; null if there is none.
    pub(super) fn member(
        &mut self,
        holder: &Value,
        name: &str,
        context: &Context,
    ) -> Result<Value> {
        let Some(written) = holder.get(name) else { return Ok(Value::null()) };
        Ok(Value { offset: written.offset, ..self.value(written, context)? })
    }

    fn parse(&mut self, text: &Rc<str>) -> Result<Rc<Expression>> {
        self.spend(text.len() / (8 * BYTES_IN_A_STEP))?;
        if let Some(known) = self.parsed.get(text) {
            return Ok(Rc::clone(known));
        }
        let expression = Rc::new(syntax::parse(text)?);
        self.parsed.insert(Rc::clone(text), Rc::clone(&expression));
        Ok(expression)
    }

    fn object(&mut self, written: &Members, context: &Context) -> Result<Value> {
        let mut members = Members::default();
        for (name, member) in written.iter() {
            if let Some(loops) = property_loops(name, member) {
                for each in loops {
                    let name = self.member(each, "name", context)?.spelled();
                    members.insert(&name, self.repeat(each, &name, context)?);
                }
                continue;
            }
            let name = self.value(&name.into(), context).map_err(|it| it.at(member.offset))?;
            if let Some(doubt) = name.doubt {
                return Ok(Value::unknown(doubt));
            }
            self.keep_secret(&name);
            let name = name.text().map_err(|it| it.at(member.offset))?;
            members.insert(name, self.value(member, context)?);
        }
        Ok(members.into())
    }

    /// The array that a `copy` of a property, a variable or an output makes.
    pub(super) fn repeat(&mut self, copy: &Value, name: &str, context: &Context) -> Result<Value> {
        copy.required("count")?;
        let count = self.member(copy, "count", context)?;
        if let Some(doubt) = count.doubt {
            return Ok(Value::unknown(doubt));
        }
        let input = copy.required("input")?;
        let inputs = 0..copies(&count)?;
        inputs.map(|index| self.value(input, &context.in_loop(name, index, false))).collect()
    }

    pub(super) fn expression(&mut self, written: &Expression, context: &Context) -> Result<Value> {
        self.step(|evaluator| match written {
            Expression::Literal(value) => Ok(value.clone()),
            Expression::Call(call) => evaluator.call(call, &[], context),
            Expression::Access(start, keys) => evaluator.access(start, keys, context),
        })
    }

    fn access(
        &mut self,
        start: &Expression,
        keys: &[Expression],
        context: &Context,
    ) -> Result<Value> {
        let keys = self.expressions(keys, context)?;
        let mut value = match start {
            Expression::Call(call) => self.call(call, &keys, context)?,
            _ => self.expression(start, context)?,
        };
        for key in &keys {
            value = functions::element(&value, key).ok_or_else(|| match &value.data {
                Data::List(list) => {
                    format!("an array of {} has no element {}", list.len(), key.quoted()).into()
                }
                Data::Object(_) => format!("the object has no property {}", key.quoted()).into(),
                _ => value.is_not(&format!("something that holds {}", key.quoted())),
            })?;
        }
        Ok(value)
    }

    fn expressions(&mut self, written: &[Expression], context: &Context) -> Result<Vec<Value>> {
        written.iter().map(|it| self.expression(it, context)).collect()
    }

    /// `keys` lead to the only part of the result that is used.
    fn call(&mut self, call: &Call, keys: &[Value], context: &Context) -> Result<Value> {
        let name = &*call.name;
        match name {
            "if" => return self.choose(&call.arguments, context),
            "and" | "or" => return self.connect(name == "or", &call.arguments, context),
            _ if lambdas::FUNCTIONS.contains(&name) => return self.with_lambdas(call, context),
            _ => {}
        }
        let arguments = self.expressions(&call.arguments, context)?;
        let value = if functions::exists(name) {
            self.call_plain(name, &arguments)
        } else {
            self.call_asking(name, &arguments, keys, context)
        };
        value.map_err(|fault| match fault.offset {
            Some(_) => fault,
            None => fault.within(&format!("{}()", call.written)),
        })
    }

    fn call_asking(
        &mut self,
        name: &str,
        arguments: &[Value],
        keys: &[Value],
        context: &Context,
    ) -> Result<Value> {
        let value = self.call_in_context(name, arguments, keys, context)?;
        let is_shared = matches!(name, "parameters" | "variables" | "lambdavariables");
        let made = if is_shared { 0 } else { value.size };
        self.spend(arguments.iter().fold(made, |sum, it| sum + it.size) / BYTES_IN_A_STEP)?;
        Ok(value)
    }

    fn call_plain(&mut self, name: &str, arguments: &[Value]) -> Result<Value> {
        if name == "createobject" {
            arguments.iter().step_by(2).for_each(|name| self.keep_secret(name));
        }
        let value = functions::call(name, arguments)?;
        let bytes = match name {
            "coalesce" | "tryget" | "length" | "empty" | "first" | "last" => {
                arguments[0].text().map_or(0, str::len)
            }
            "createarray" | "createobject" => 0,
            _ => arguments.iter().chain([&value]).map(|it| it.size).sum(),
        };
        self.spend(bytes / BYTES_IN_A_STEP)?;
        Ok(value)
    }

    fn choose(&mut self, arguments: &[Expression], context: &Context) -> Result<Value> {
        let [condition, yes, no] = arguments else {
            return Err("if(): it takes a condition and two values".into());
        };
        let condition = self.expression(condition, context)?;
        if let Some(doubt) = condition.own_doubt() {
            return Ok(Value::unknown(doubt));
        }
        let holds = condition.bool().map_err(|it| it.within("if()"))?;
        self.expression(if holds { yes } else { no }, context)
    }

    /// Stops at the first argument that is `decisive`.
    fn connect(
        &mut self,
        decisive: bool,
        flags: &[Expression],
        context: &Context,
    ) -> Result<Value> {
        let in_call = |fault: Fault| fault.within(if decisive { "or()" } else { "and()" });
        functions::check_count(flags.len(), &(1..=functions::MANY)).map_err(in_call)?;
        for flag in flags {
            let flag = self.expression(flag, context)?;
            if let Some(doubt) = flag.own_doubt() {
                return Ok(Value::unknown(doubt));
            }
            if flag.bool().map_err(in_call)? == decisive {
                return Ok(decisive.into());
            }
        }
        Ok((!decisive).into())
    }

    /// Has the host hide each secret in a value.
    pub(super) fn keep_secret(&mut self, value: &Value) {
        /// A shorter number is met everywhere by chance.
        const LEAST_SECRET_NUMBER: u64 = 1000;
        match &value.data {
            _ if !value.is_secret || value.own_doubt().is_some() => {}
            Data::List(elements) => elements.iter().for_each(|it| self.keep_secret(it)),
            Data::Object(members) => members.iter().for_each(|(_, it)| self.keep_secret(it)),
            Data::Int(int) if int.unsigned_abs() < LEAST_SECRET_NUMBER => {}
            Data::Text(_) | Data::Int(_) | Data::Float(_) => {
                self.secrets.insert(value.spelled());
            }
            _ => {}
        }
    }
}

/// The loops of a member that is a `copy`, and not a property that happens to have that name.
pub(super) fn property_loops<'v>(name: &str, member: &'v Value) -> Option<&'v [Value]> {
    let loops = member.list().ok().filter(|_| name.eq_ignore_ascii_case("copy"))?;
    let is_loop = |it: &Value| it.get("name").and(it.get("count").or(it.get("input"))).is_some();
    loops.iter().all(is_loop).then_some(loops)
}

pub(super) fn copies(count: &Value) -> Result<i64> {
    let number = count.int().ok().or_else(|| count.text().ok()?.parse().ok());
    let number = number.filter(|it| (0..=MOST_COPIES).contains(it));
    number.ok_or_else(|| count.fault(format!("`count` must be from 0 to {MOST_COPIES}")))
}
