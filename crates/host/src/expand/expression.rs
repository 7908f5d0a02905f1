//! `${{ ... }}`: finding expressions in text, and evaluating them.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use minijinja::value::{Enumerator, Object, ObjectRepr, Serde, ValueKind};
use minijinja::{Environment, ErrorKind, Expression, Value};
use trueup_doc::form::suggest;
use trueup_doc::sorting::Sorting;
use trueup_doc::{PENDING, Problem};
use trueup_engine::inspect::shapes;

use super::functions::is_false_word;
use super::live::LiveBody;
use super::render::Rendered;

pub(crate) const MARKER: &str = "${{";
const LIVE: &str = "live";

static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(super::functions::environment);

/// A stretch of one text value.
#[derive(Clone)]
pub(super) enum Piece {
    Text(String),
    Code(Arc<Code>),
}

pub(super) struct Code {
    source: String,
    expression: Expression<'static, 'static>,
    /// Whether it reads a member that is named like a secret, as in `item.password`.
    reads_secret_member: bool,
    /// Whether it is just a variable, or a member of one.
    is_a_name: bool,
    /// The names whose truth it tests, as in `a if item.on else b`.
    conditions: Vec<String>,
}

/// `$${{` is the literal text.
pub(super) fn split(text: &str) -> Result<Vec<Piece>, Problem> {
    let (mut pieces, mut literal, mut rest) = (Vec::new(), String::new(), text);
    while let Some((before, after)) = rest.split_once(MARKER) {
        if let Some(before) = before.strip_suffix('$') {
            literal += before;
            literal += MARKER;
            rest = after;
            continue;
        }
        let end = end_of_code(after).ok_or_else(|| {
            Problem::new("`${{` has no closing `}}`").help("write `$${{` for the literal text")
        })?;
        literal += before;
        if !literal.is_empty() {
            pieces.push(Piece::Text(std::mem::take(&mut literal)));
        }
        pieces.push(Piece::Code(Arc::new(Code::compile(after[..end].trim())?)));
        rest = &after[end + 2..];
    }
    literal += rest;
    // A block scalar ends with a line break, which must not turn a list into text.
    let is_whole_expression = matches!(pieces[..], [Piece::Code(_)]) && literal == "\n";
    if !literal.is_empty() && !is_whole_expression {
        pieces.push(Piece::Text(literal));
    }
    Ok(pieces)
}

/// The first `}}` that is in no string and closes no mapping.
fn end_of_code(text: &str) -> Option<usize> {
    let (mut depth, mut quote, mut is_escaped) = (0_usize, None, false);
    for (at, character) in text.char_indices() {
        match (quote, character) {
            (Some(_), _) if is_escaped => is_escaped = false,
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) if open == character => quote = None,
            (None, '"' | '\'') => quote = Some(character),
            (None, '{') => depth += 1,
            (None, '}') if depth > 0 => depth -= 1,
            (None, '}') if text[at..].starts_with("}}") => return Some(at),
            _ => {}
        }
    }
    None
}

/// The names that an expression can use: its own, and then those of the scope around it.
#[derive(Default)]
pub(crate) struct Scope {
    pub(super) outer: Option<Arc<Scope>>,
    pub(super) names: foldhash::HashMap<String, Binding>,
}

#[derive(Clone)]
pub(super) enum Binding {
    Known(Value),
    /// Whatever is made from it is a secret too.
    Secret(Value),
    /// The hole of a variable that is not set. Whatever is made from it is that hole too.
    Missing(String),
    /// It uses live values.
    Later(Arc<Rendered>),
    /// A variable that cannot be worked out here. That matters only if it is used.
    Broken(Problem),
}

impl Scope {
    pub(super) fn find(&self, name: &str) -> Option<&Binding> {
        self.names.get(name).or_else(|| self.outer.as_ref()?.find(name))
    }

    fn all_names(&self) -> Vec<&str> {
        let outer = self.outer.as_ref().map(|it| it.all_names()).unwrap_or_default();
        self.names.keys().map(String::as_str).chain(outer).collect()
    }
}

/// The live values at hand, and what evaluating one text has come across.
#[derive(Default)]
pub(super) struct Probe {
    pub bodies: HashMap<String, Arc<LiveBody>>,
    seen: Mutex<Seen>,
}

#[derive(Default)]
pub(super) struct Seen {
    /// The ids that were read.
    pub ids: Vec<String>,
    pub is_pending: bool,
    pub is_secret: bool,
    /// The hole of a variable that was read, and is not set.
    pub missing: Option<String>,
    broken: Option<Problem>,
}

impl Probe {
    pub(super) fn with(bodies: HashMap<String, Arc<LiveBody>>) -> Arc<Self> {
        Arc::new(Self { bodies, seen: Mutex::default() })
    }

    pub(super) fn take_seen(&self) -> Seen {
        std::mem::take(&mut self.seen())
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The value of a text. One that is a single expression keeps its type. It is meaningless if the
/// probe has then seen something pending.
pub(super) fn evaluate(
    pieces: &[Piece],
    scope: &Arc<Scope>,
    probe: &Arc<Probe>,
) -> Result<serde_json::Value, Problem> {
    let mut text = String::new();
    for piece in pieces {
        match piece {
            Piece::Text(literal) => text += literal,
            Piece::Code(code) => match code.evaluate(scope, probe) {
                // The later pieces are still evaluated, to learn what they read.
                _ if probe.seen().is_pending => {}
                Ok(value) if pieces.len() == 1 => return Ok(value),
                Ok(value) if value == "" && code.names_a_secret() => {
                    return Err(super::slips::empty_credential(&code.source));
                }
                Ok(value) => text += &code.as_text(value)?,
                Err(problem) => return Err(problem),
            },
        }
    }
    Ok(text.into())
}

/// The elements of a list that a text only names, as `${{ apps }}` does. They need no copy.
pub(super) fn named_list(pieces: &[Piece], scope: &Scope) -> Option<Vec<Value>> {
    let [Piece::Code(code)] = pieces else { return None };
    let list = code.named_value(scope).filter(|it| it.kind() == ValueKind::Seq)?;
    Some(list.try_iter().ok()?.collect())
}

impl Code {
    fn compile(source: &str) -> Result<Self, Problem> {
        let expression =
            ENVIRONMENT.compile_expression_owned(source.to_owned()).map_err(|error| {
                Problem::new(format!("`{source}` is not an expression: {}", cause(&error)))
                    .help("write `$${{` for the literal text")
            })?;
        let paths = expression.undeclared_variables(true);
        let mut members = paths.iter().filter_map(|path| path.rsplit_once('.'));
        let reads_secret_member = members.any(|(_, name)| shapes::is_secret_name(name));
        Ok(Self {
            source: source.to_owned(),
            expression,
            reads_secret_member,
            is_a_name: paths.contains(source),
            conditions: conditions(source)
                .filter(|it| paths.contains(*it))
                .map(Into::into)
                .collect(),
        })
    }

    fn evaluate(
        &self,
        scope: &Arc<Scope>,
        probe: &Arc<Probe>,
    ) -> Result<serde_json::Value, Problem> {
        if let Some(value) = self.named_value(scope).and_then(|it| to_json(&it, &mut 0, 0).ok()) {
            return Ok(value);
        }
        let names =
            Value::from_object(Names { scope: Arc::clone(scope), probe: Arc::clone(probe) });
        let missing_before = probe.seen().missing.take();
        self.refuse_false_words(scope)?;
        let value = self.expression.eval(names.clone()).and_then(|it| to_json(&it, &mut 0, 0));
        let missing = probe.seen().missing.clone();
        if let Some(hole) = missing {
            return Ok(hole.into());
        }
        let is_secret_member = self.reads_secret_member
            && value.as_ref().is_ok_and(|it| it.as_str().is_some_and(shapes::may_be_a_credential));
        {
            let mut seen = probe.seen();
            seen.missing = missing_before;
            seen.is_secret |= is_secret_member;
        }
        if probe.seen().is_pending {
            // A branch that was not taken may be taken once the values are known.
            for path in self.expression.undeclared_variables(true) {
                let id = path.strip_prefix("live.").and_then(|rest| rest.split('.').next());
                probe.seen().ids.extend(id.map(str::to_owned));
            }
        }
        if let Some(broken) = probe.seen().broken.take() {
            return Err(broken);
        }
        value.map_err(|error| match self.first_undefined(&names, scope) {
            Some(problem) => problem,
            None if probe.seen().is_secret => Problem::new(format!("`{}` fails", self.source)),
            None => Problem::new(format!("`{}` fails: {}", self.source, cause(&error))),
        })
    }

    /// YAML's `no` is text here, and to Jinja any text is true.
    fn refuse_false_words(&self, scope: &Scope) -> Result<(), Problem> {
        for path in &self.conditions {
            if let Some(word) = known_value(path, scope).filter(is_false_word) {
                let message = format!("`{path}` is the text `{word}`, which would count as true");
                return Err(Problem::new(message).help("make it `false`, or test it with `| bool`"));
            }
        }
        Ok(())
    }

    /// Most expressions only name a value, as in `item.port`, and need not be run.
    fn named_value(&self, scope: &Scope) -> Option<Value> {
        if !self.is_a_name || self.reads_secret_member {
            return None;
        }
        known_value(&self.source, scope)
    }

    fn names_a_secret(&self) -> bool {
        self.is_a_name && self.source.rsplit('.').next().is_some_and(shapes::is_secret_name)
    }

    /// Jinja says only that something is undefined.
    fn first_undefined(&self, names: &Value, scope: &Scope) -> Option<Problem> {
        let mut paths = Vec::from_iter(self.expression.undeclared_variables(true));
        paths.order();
        for path in paths {
            let mut holder = names.clone();
            for (depth, name) in path.split('.').enumerate() {
                let value = holder.get_attr(name).unwrap_or_default();
                if depth == 0 && ENVIRONMENT.globals().any(|(global, _)| global == name) {
                    break;
                }
                if value.is_undefined() {
                    let mut known: Vec<_> = match holder.kind() {
                        _ if depth == 0 => scope.all_names().into_iter().map(Into::into).collect(),
                        ValueKind::Map => {
                            holder.try_iter().ok()?.map(|it| it.to_string()).collect()
                        }
                        _ => Vec::new(),
                    };
                    known.sort_unstable();
                    let help = suggest(name, known.iter().map(String::as_str));
                    return Some(Problem::new(format!("`{path}` is not defined")).help(help));
                }
                holder = value;
            }
        }
        None
    }

    fn as_text(&self, value: serde_json::Value) -> Result<String, Problem> {
        let what = match value {
            serde_json::Value::String(text) => return Ok(text),
            serde_json::Value::Null => "is empty",
            serde_json::Value::Array(_) => "is a list",
            serde_json::Value::Object(_) => "is a mapping",
            scalar => return Ok(scalar.to_string()),
        };
        let problem = Problem::new(format!("`{}` {what}, which cannot stand in text", self.source));
        Err(problem.help("make it the whole value, or use `join`, `tojson` or `default`"))
    }
}

/// The value that a name such as `item.port` has, if it is known and no secret.
fn known_value(path: &str, scope: &Scope) -> Option<Value> {
    let mut names = path.split('.');
    let Binding::Known(start) = scope.find(names.next()?)? else { return None };
    names.try_fold(start.clone(), |holder, name| holder.get_attr(name).ok())
}

/// The words that stand alone as a condition. `a or b` by itself chooses a value, and is none.
fn conditions(source: &str) -> impl Iterator<Item = &str> {
    let mut words = vec![""];
    words.extend(source.split([' ', '\n', '(', ')']).filter(|word| !word.is_empty()));
    words.push("");
    let has_if = words.contains(&"if");
    (1..words.len() - 1).filter_map(move |at| {
        let is_tested = match (words[at - 1], words[at + 1]) {
            ("if" | "not" | "and", "" | "else" | "and" | "or") | ("" | "or", "and") => true,
            ("or", "" | "else" | "or") => has_if,
            (_, "==" | "!=" | "is") => {
                words.get(at + 2).is_some_and(|it| it.eq_ignore_ascii_case("false"))
            }
            _ => false,
        };
        is_tested.then_some(words[at])
    })
}

fn cause(error: &minijinja::Error) -> String {
    error.detail().map_or_else(|| error.kind().to_string(), str::to_owned)
}

pub(super) fn from_json(value: &serde_json::Value) -> Value {
    Value::from(Serde(value))
}

/// A list can be repeated millions of times without being built, so `count` limits the result.
fn to_json(
    value: &Value,
    count: &mut usize,
    depth: usize,
) -> Result<serde_json::Value, minijinja::Error> {
    const MOST_VALUES: usize = 5_000_000;
    const DEEPEST: usize = 100;
    let invalid = |why: String| minijinja::Error::new(ErrorKind::InvalidOperation, why);
    *count += 1;
    if *count + value.as_object().and(value.len()).unwrap_or(0) > MOST_VALUES || depth > DEEPEST {
        return Err(invalid(format!("it has over {MOST_VALUES} values or {DEEPEST} levels")));
    }
    match value.kind() {
        ValueKind::Undefined => Err(ErrorKind::UndefinedError.into()),
        ValueKind::Seq | ValueKind::Iterable => {
            value.try_iter()?.map(|element| to_json(&element, count, depth + 1)).collect()
        }
        ValueKind::Map => {
            let member = |name: Value| {
                Ok((name.to_string(), to_json(&value.get_item(&name)?, count, depth + 1)?))
            };
            value.try_iter()?.map(member).collect()
        }
        ValueKind::String if let Some(text) = value.as_str() => Ok(text.into()),
        ValueKind::None | ValueKind::Bool | ValueKind::Number | ValueKind::String => {
            serde_json::to_value(value).map_err(|error| invalid(error.to_string()))
        }
        _ => Err(invalid("it is not a value; call it, or pass it through a filter".into())),
    }
}

/// What an expression's own names stand for.
struct Names {
    scope: Arc<Scope>,
    probe: Arc<Probe>,
}

impl Object for Names {
    fn get_value(self: &Arc<Self>, name: &Value) -> Option<Value> {
        let probe = &self.probe;
        match self.scope.find(name.as_str()?) {
            None if name.as_str()? == LIVE => Some(Value::from_object(Live(Arc::clone(probe)))),
            None => None,
            Some(Binding::Known(value)) => Some(value.clone()),
            Some(Binding::Secret(value)) => {
                probe.seen().is_secret = true;
                Some(value.clone())
            }
            Some(Binding::Missing(hole)) => {
                probe.seen().missing = Some(hole.clone());
                Some(hole.as_str().into())
            }
            Some(Binding::Broken(problem)) => {
                probe.seen().broken = Some(problem.clone());
                None
            }
            Some(Binding::Later(rendered)) => {
                probe.seen().ids.extend(rendered.ids.iter().cloned());
                let mut secrets = Vec::new();
                match rendered.fill(&probe.bodies, &mut |it| secrets.push(it.to_owned())) {
                    Ok(doc) => {
                        let body = Arc::new(LiveBody { value: doc.root().to_value(), secrets });
                        Some(Part::at(&body.value, &body, probe))
                    }
                    Err(problem) => {
                        probe.seen().broken = Some(problem);
                        None
                    }
                }
            }
        }
    }
}

/// `live`, whose members are the resources' bodies.
struct Live(Arc<Probe>);

impl Object for Live {
    fn get_value(self: &Arc<Self>, id: &Value) -> Option<Value> {
        let (probe, id) = (&self.0, id.as_str()?);
        probe.seen().ids.push(id.to_owned());
        Some(match probe.bodies.get(id) {
            Some(body) => Part::at(&body.value, body, probe),
            None => Unknown::met(probe),
        })
    }
}

/// A list or a mapping in a live body. It notes each secret and pending value that is taken from it.
struct Part {
    value: serde_json::Value,
    body: Arc<LiveBody>,
    probe: Arc<Probe>,
}

impl Part {
    fn at(value: &serde_json::Value, body: &Arc<LiveBody>, probe: &Arc<Probe>) -> Value {
        if value.is_array() || value.is_object() {
            let (value, body, probe) = (value.clone(), Arc::clone(body), Arc::clone(probe));
            return Value::from_object(Self { value, body, probe });
        }
        if value == PENDING {
            return Unknown::met(probe);
        }
        probe.seen().is_secret |= body.secrets.iter().any(|secret| value == secret);
        from_json(value)
    }
}

impl Object for Part {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        if self.value.is_array() { ObjectRepr::Seq } else { ObjectRepr::Map }
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let found = match key.as_str() {
            Some(name) => self.value.get(name),
            None => self.value.get(key.as_usize()?),
        };
        Some(Self::at(found?, &self.body, &self.probe))
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        match self.value.as_object() {
            Some(members) => Enumerator::Values(members.keys().map(Value::from).collect()),
            None => Enumerator::Seq(self.value.as_array().map_or(0, Vec::len)),
        }
    }
}

/// A value that is not known yet. So is anything in it, which lets the rest of the expression run.
#[derive(Debug)]
struct Unknown;

impl Unknown {
    fn met(probe: &Probe) -> Value {
        probe.seen().is_pending = true;
        Value::from_object(Self)
    }
}

impl Object for Unknown {
    fn get_value(self: &Arc<Self>, _: &Value) -> Option<Value> {
        Some(Value::from_object(Self))
    }
}

impl fmt::Debug for Names {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("the variables")
    }
}

impl fmt::Debug for Live {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(LIVE)
    }
}

impl fmt::Debug for Part {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a live value")
    }
}
