//! The functions that take a `lambda()`.

use super::evaluator::{Context, Evaluator};
use super::fault::{Fault, Result};
use super::syntax::{Call, Expression};
use super::value::{Doubt, Members, Value};

pub(super) const FUNCTIONS: [&str; 7] =
    ["filter", "groupby", "map", "mapvalues", "reduce", "sort", "toobject"];

/// Why a function has no value.
enum Stop {
    Fault(Fault),
    /// It had to decide by a value that is not known.
    Doubt(Doubt),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

type Outcome<T> = std::result::Result<T, Stop>;

fn known(value: Value) -> Outcome<Value> {
    value.own_doubt().map_or(Ok(value), |doubt| Err(Stop::Doubt(doubt)))
}

fn position(index: usize) -> Value {
    (index as i64).into()
}

impl Evaluator<'_> {
    pub(super) fn with_lambdas(&mut self, call: &Call, context: &Context) -> Result<Value> {
        match self.iterate(call, context) {
            Ok(value) => Ok(value),
            Err(Stop::Doubt(doubt)) => Ok(Value::unknown(doubt)),
            Err(Stop::Fault(fault)) if fault.offset.is_some() => Err(fault),
            Err(Stop::Fault(fault)) => Err(fault.within(&format!("{}()", call.written))),
        }
    }

    fn iterate(&mut self, call: &Call, context: &Context) -> Outcome<Value> {
        let wrong_count = || Fault::from("it has the wrong number of arguments");
        let (subject, rest) = call.arguments.split_first().ok_or_else(wrong_count)?;
        let subject = known(self.expression(subject, context)?)?;
        let mut made = Vec::new();
        let mut members = Members::default();
        match (&*call.name, rest) {
            ("map", [lambda]) => {
                for (index, it) in subject.list()?.iter().enumerate() {
                    made.push(self.apply(lambda, &[it, &position(index)], context)?);
                }
                Ok(made.into())
            }
            ("filter", [lambda]) => {
                for (index, it) in subject.list()?.iter().enumerate() {
                    if known(self.apply(lambda, &[it, &position(index)], context)?)?.bool()? {
                        made.push(it.clone());
                    }
                }
                Ok(made.into())
            }
            ("reduce", [start, lambda]) => {
                let mut sum = self.expression(start, context)?;
                for (index, it) in subject.list()?.iter().enumerate() {
                    sum = self.apply(lambda, &[&sum, it, &position(index)], context)?;
                }
                Ok(sum)
            }
            ("sort", [lambda]) => Ok(self.sort(subject.list()?, lambda, context)?.into()),
            ("mapvalues", [lambda]) => {
                for (name, it) in subject.members()?.iter() {
                    members.insert(name, self.apply(lambda, &[it], context)?);
                }
                Ok(members.into())
            }
            ("toobject", [key, value @ ..]) if value.len() < 2 => {
                for it in subject.list()? {
                    let name = self.key(key, it, context)?;
                    if members.get(name.text()?).is_some() {
                        let twice = format!("two elements have the key {}", name.quoted());
                        return Err(Fault::from(twice).into());
                    }
                    let value = value.first().map(|value| self.apply(value, &[it], context));
                    members.insert(name.text()?, value.unwrap_or_else(|| Ok(it.clone()))?);
                }
                Ok(members.into())
            }
            ("groupby", [key]) => {
                for it in subject.list()? {
                    let name = self.key(key, it, context)?;
                    let group = members.get(name.text()?).map_or(Ok(&[][..]), Value::list)?;
                    self.spend(group.len() / 8)?;
                    let group = group.iter().chain([it]).cloned().collect();
                    members.set(name.text()?, group);
                }
                Ok(members.into())
            }
            _ => Err(wrong_count().into()),
        }
    }

    fn key(&mut self, lambda: &Expression, element: &Value, context: &Context) -> Outcome<Value> {
        let name = known(self.apply(lambda, &[element], context)?)?;
        self.keep_secret(&name);
        Ok(name)
    }

    /// A stable merge sort, since the standard one may panic if the user's order is not a total one.
    fn sort(
        &mut self,
        all: &[Value],
        lambda: &Expression,
        context: &Context,
    ) -> Outcome<Vec<Value>> {
        if all.len() < 2 {
            return Ok(all.to_vec());
        }
        let (left, right) = all.split_at(all.len() / 2);
        let (left, right) = (self.sort(left, lambda, context)?, self.sort(right, lambda, context)?);
        let (mut left, mut right, mut merged) = (&left[..], &right[..], Vec::new());
        while let ([one, ..], [other, ..]) = (left, right) {
            let is_before = known(self.apply(lambda, &[other, one], context)?)?.bool()?;
            let side = if is_before { &mut right } else { &mut left };
            merged.extend(side.split_off_first().cloned());
        }
        Ok([&merged, left, right].concat())
    }

    fn apply(
        &mut self,
        lambda: &Expression,
        values: &[&Value],
        context: &Context,
    ) -> Result<Value> {
        let parts = match lambda {
            Expression::Call(call) if call.name == "lambda" => call.arguments.split_last(),
            _ => None,
        };
        let (body, names) = parts.ok_or("expected a lambda()")?;
        if names.len() > values.len() {
            return Err(format!("its lambda takes at most {} variables", values.len()).into());
        }
        let mut inner = context.clone();
        for (name, value) in names.iter().zip(values) {
            let name = self.expression(name, context)?.text()?.to_lowercase();
            inner.lambda_variables.push((name, Value::clone(value)));
        }
        self.expression(body, &inner)
    }
}
