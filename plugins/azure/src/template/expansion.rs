//! The resources that a whole template stands for, as the host wants them.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use serde_json::{Map, Value as Json};
use trueup_doc::sorting::Sorting;
use trueup_sdk::{Expanded, Expansion};

use super::evaluator::{BYTES_IN_A_STEP, Context, Evaluator, Need, Needs};
use super::fault::Result;
use super::ids::Scope;
use super::live;
use super::resources::{Deployment, certain, declarations};
use super::value::{Data, Doubt, Members, Value};
use crate::id::ResourceUri;
use crate::overlap;

/// The keys of a resource that tell the deployment what to do, and are no part of its body.
const DIRECTIONS: [&str; 14] = [
    "@options",
    "apiVersion",
    "comments",
    "condition",
    "copy",
    "dependsOn",
    "existing",
    "metadata",
    "name",
    "resourceGroup",
    "resources",
    "scope",
    "subscriptionId",
    "type",
];

/// One write of a resource.
struct Write {
    instance: usize,
    uri: String,
    body: Value,
    needs: Needs,
    /// Instances.
    after: BTreeSet<usize>,
}

impl Write {
    fn key(&self) -> String {
        self.uri.split('?').next().unwrap_or_default().to_lowercase()
    }
}

impl Evaluator<'_> {
    pub(super) fn expand(
        mut self,
        template: Value,
        scope: Scope,
        arguments: Members,
    ) -> Result<Expansion> {
        let stated =
            |name| self.input.deployment.get(name).filter(|it| !it.is_null()).map(Value::from);
        let stem = Path::new(&self.input.path).file_stem().unwrap_or_default().to_string_lossy();
        self.deployments.push(Deployment {
            declarations: declarations(&template)?,
            template,
            scope,
            name: stated("name").unwrap_or_else(|| (*stem).into()),
            location: stated("location"),
            arguments: arguments.into(),
            caller: None,
            context: Context::of(0),
            parent: None,
            names: None,
        });
        self.check_arguments(0)?;
        for (name, _) in self.section(0, "parameters")? {
            self.parameter(0, &name)?;
        }
        let writes = self.written_by(0)?.into_iter().map(|index| self.write(index));
        let writes = writes.collect::<Result<Vec<_>>>()?;

        let mut expansion = Expansion::default();
        expansion.resources = self.combine(&writes)?;
        leave_to_children(&mut expansion.resources);
        // Outputs are only rendered, which is offline. A live value that one lacks must not stop a plan.
        if self.input.live.is_empty() {
            for (name, value) in self.outputs(0, None)?.iter() {
                self.spend(value.size / BYTES_IN_A_STEP)?;
                self.keep_secret(value);
                expansion.outputs.insert(name.into(), shown(value));
            }
        }
        expansion.secrets = self.secrets.into_iter().collect();
        Ok(expansion)
    }

    fn write(&mut self, index: usize) -> Result<Write> {
        let instance = self.instances[index].clone();
        let (written, context) = (&instance.written, &instance.context);
        if let Some(extension) = written.get("extension").or(written.get("import")) {
            return Err(extension.fault("an extension's resource is not Resource Manager's"));
        }
        if let Some(option) = written.get("@options").and_then(|it| it.get("onlyIfNotExists")) {
            return Err(option.fault("`onlyIfNotExists` is not supported: it would be updated too"));
        }
        for (name, value) in written.members()?.iter() {
            if let Some(meant) = misspelt_direction(name) {
                return Err(
                    value.fault(format!("a resource has no `{name}`; did you mean `{meant}`?"))
                );
            }
        }
        let (parts, needs) = self.apart(|evaluator| -> Result<_> {
            let id = certain(evaluator.id(index)?, "a resource's name")?;
            if id.spelled().split('/').skip(1).any(|it| matches!(it.trim(), "" | "." | "..")) {
                return Err(id.fault("a segment of this resource's id is empty, `.` or `..`"));
            }
            written.required("apiVersion")?;
            let version =
                certain(evaluator.member(written, "apiVersion", context)?, "`apiVersion`")?;
            let is_direction =
                |name: &str| DIRECTIONS.iter().any(|it| it.eq_ignore_ascii_case(name));
            let body = written.members()?.iter().filter(|(name, _)| !is_direction(name));
            let body = Members::from_iter(body.map(|(name, it)| (name, it.clone())));
            let body = evaluator.value(&body.into(), context)?;
            evaluator.spend(body.size / BYTES_IN_A_STEP)?;
            Ok((live::uri(id.text()?, &version.spelled()), body))
        });
        let (uri, body) = parts.map_err(|fault| fault.at(written.offset))?;
        self.keep_secret(&body);
        Ok(Write { instance: index, uri, body, needs, after: self.dependencies(index)? })
    }

    /// Nested deployments may each write one resource. It then has what all of them say.
    fn combine(&mut self, writes: &[Write]) -> Result<Vec<Expanded>> {
        let by_instance = HashMap::<_, _>::from_iter(writes.iter().map(|it| (it.instance, it)));
        let mut namesakes = HashMap::<_, Vec<_>>::new();
        for write in writes {
            namesakes.entry(write.key()).or_default().push(write);
        }
        let keys = BTreeSet::from_iter(namesakes.keys().cloned());
        let mut resources = Vec::new();
        for write in writes {
            let Some(all) = namesakes.remove(&write.key()) else { continue };
            let mut ranked = Vec::new();
            for it in &all {
                let earlier = if all.len() > 1 {
                    self.all_before(it, &by_instance)?
                } else {
                    BTreeSet::new()
                };
                ranked.push((*it, earlier));
            }
            ranked.order_by_key(|(_, earlier)| earlier.len());
            let first = ranked[0].0;
            let (mut body, mut last) = (first.body.clone(), first);
            for (later, earlier) in &ranked[1..] {
                self.spend(body.size / BYTES_IN_A_STEP)?;
                let merged = overlay(&body, &later.body);
                let agree = || merged.identity() == overlay(&later.body, &body).identity();
                let instance = &self.instances[later.instance];
                if instance.home == self.instances[last.instance].home
                    || !earlier.contains(&last.instance) && !agree()
                {
                    return Err(instance.written.fault("the template has this resource twice"));
                }
                (body, last) = (merged, later);
            }
            let mut resource = Expanded::default();
            resource.uri = last.uri.clone();
            resource.config =
                sent(&body, "", &mut resource.not_compared).unwrap_or(Map::new().into());
            if let Some((_, why)) = resource.not_compared.iter().find(|it| it.0 == "/location") {
                let written = &self.instances[last.instance].written;
                return Err(written.fault(format!("this resource needs its location: {why}")));
            }
            let needs = all.iter().flat_map(|it| it.needs.clone());
            let needs = needs.map(|need| with_owner(need, &first.key(), &keys));
            resource.needs = Needs::from_iter(needs).into_iter().collect();
            let after = first.after.iter().filter_map(|it| by_instance.get(it));
            let after = after.filter(|it| it.key() != first.key());
            resource.depends_on = after.map(|it| it.uri.split('?').take(1).collect()).collect();
            resources.push(resource);
        }
        Ok(resources)
    }

    fn all_before(
        &mut self,
        write: &Write,
        all: &HashMap<usize, &Write>,
    ) -> Result<BTreeSet<usize>> {
        let (mut found, mut waiting) = (BTreeSet::new(), vec![write]);
        while let Some(write) = waiting.pop() {
            self.spend(write.after.len())?;
            let new = write.after.iter().filter(|it| found.insert(**it));
            waiting.extend(new.filter_map(|it| all.get(it)));
        }
        Ok(found)
    }
}

/// Sent as a part of the body, a misspelt `condition` would not hold the resource back.
fn misspelt_direction(name: &str) -> Option<&'static str> {
    const SHORTEST: usize = 8;
    let is_near = |direction: &&str| {
        direction.len() >= SHORTEST
            && strsim::damerau_levenshtein(&direction.to_lowercase(), &name.to_lowercase()) == 1
    };
    DIRECTIONS.into_iter().find(is_near)
}

/// A deployment writes a child after its parent, so the child has the last word on what both give.
fn leave_to_children(resources: &mut [Expanded]) {
    let mut positions = HashMap::new();
    for (position, resource) in resources.iter().enumerate() {
        if let Ok(uri) = ResourceUri::parse(&resource.uri) {
            positions.insert(uri.id.key(), position);
        }
    }
    let mut left = Vec::new();
    for child in resources.iter() {
        let Ok(uri) = ResourceUri::parse(&child.uri) else { continue };
        let parent = uri.id.ancestors().last().and_then(|parent| positions.get(&parent.key()));
        if let Some(parent) = parent.filter(|_| uri.id.own().is_child()) {
            let shared =
                overlap::shared_with(&resources[*parent].config, uri.id.own(), &child.config);
            left.extend(shared.into_iter().map(|it| (*parent, it.path)));
        }
    }
    for (parent, path) in left {
        resources[parent].left_to_others.push(path);
    }
}

/// Azure makes some children with their parent, such as a namespace's first key. So a request waits
/// for the nearest resource around its subject that the template writes, other than the one that asks.
fn with_owner((uri, request): Need, asker: &str, written: &BTreeSet<String>) -> Need {
    let mut around = std::iter::successors(Some(&*uri), |it| Some(it.rsplit_once('/')?.0));
    let owner = around.find(|id| {
        let key = id.to_lowercase();
        key.contains("/providers/") && key != asker && written.contains(&key)
    });
    (owner.filter(|_| request.is_some()).unwrap_or(&uri).to_owned(), request)
}

fn overlay(earlier: &Value, later: &Value) -> Value {
    match (&earlier.data, &later.data) {
        (_, Data::Null) => earlier.clone(),
        (Data::Object(earlier), Data::Object(later)) => {
            let mut merged = Members::clone(earlier);
            for (name, value) in later.iter() {
                merged.set(name, earlier.get(name).map_or(value.clone(), |it| overlay(it, value)));
            }
            merged.into()
        }
        _ => later.clone(),
    }
}

/// With no stand-in.
fn shown(value: &Value) -> Json {
    match &value.data {
        Data::List(elements) => elements.iter().map(shown).collect(),
        Data::Object(members) => members.iter().map(|(name, it)| (name, shown(it))).collect(),
        _ if value.doubt.is_some() => Expanded::PENDING.into(),
        _ => value.to_json(),
    }
}

/// Without null members, which set nothing, and without what cannot be evaluated.
fn sent(value: &Value, path: &str, left_out: &mut Vec<(String, String)>) -> Option<Json> {
    // An element without its name would be taken for another, and the live one removed.
    let has_name = |it: &Value| it.get("name").is_some_and(|name| name.doubt.is_none());
    let is_whole = |it: &Value| !matches!(it.doubt, Some(Doubt::Lasting(_)));
    match (&value.data, &value.doubt) {
        (Data::Object(members), _) => {
            let set = members.iter().filter(|(_, it)| !it.is_null() || it.doubt.is_some());
            let set = set.filter_map(|(name, it)| {
                let is_plain = !name.is_empty() && !name.contains(['/', '[', ']', '*', '"']);
                let step = if is_plain { name.into() } else { Json::from(name).to_string() };
                Some((name, sent(it, &format!("{path}/{step}"), left_out)?))
            });
            Some(set.collect())
        }
        (Data::List(elements), _) if elements.iter().all(|it| is_whole(it) || has_name(it)) => {
            let elements = elements.iter().enumerate();
            elements.map(|(at, it)| sent(it, &format!("{path}[{at}]"), left_out)).collect()
        }
        (_, Some(Doubt::Lasting(why))) => {
            left_out.push((path.into(), why.to_string()));
            None
        }
        _ => Some(shown(value)),
    }
}
