//! An entry that names a vendor's template, which its plugin evaluates.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Map, Value, json};
use trueup_doc::document::Builder;
use trueup_doc::form::{Form, Fragment};
use trueup_doc::{Node, Problem, Shape};
use trueup_sdk::{Expanded, Expansion, Template};

use super::entries::{Draft, PASSED_ON, Surroundings, Take, Unfolder};
use super::live::{Deferred, LiveValues};
use super::render::Rendered;
use crate::vendor::Vendor;

/// How often one live value may lead to asking for another.
const MOST_ROUNDS: usize = 8;

/// One use of a template, which all its resources share.
struct Deployment {
    entry: Rendered,
    vendor: Arc<Vendor>,
    /// The last input, and what came of it.
    evaluated: Mutex<(Template, Expansion)>,
}

/// One of its resources that uses live values.
struct Member {
    deployment: Arc<Deployment>,
    uri: String,
    /// Those that are known without any live value.
    needs: Vec<(String, Option<String>)>,
    /// What a plan lists as not evaluated, which is settled before any live value is known.
    not_evaluated: Vec<(String, String)>,
}

pub(super) fn unfold(
    unfolder: &mut Unfolder<'_>,
    entry: Rendered,
    (target, surroundings): (usize, &Surroundings<'_>),
    folder: &Path,
    take: &mut Take<'_>,
    form: &mut Form,
) -> Option<()> {
    let source = entry.root.clone();
    let mut template = read(source.node(), folder, form)?;
    template.settings = surroundings.settings.clone();
    let expansion = form.take(evaluate(surroundings.vendor, &template, source.node()))?;
    let substitutions = &unfolder.renderer.substitutions;
    substitutions.declared_secrets.borrow_mut().extend(expansion.secrets.iter().cloned());
    unfolder.outputs.extend(expansion.outputs.clone());

    let resources = expansion.resources.clone();
    let (vendor, evaluated) = (Arc::clone(surroundings.vendor), Mutex::new((template, expansion)));
    let deployment = Arc::new(Deployment { entry, vendor, evaluated });
    for resource in resources {
        let source = keys(&resource, source.node());
        let Expanded { uri, needs, not_compared: not_evaluated, .. } = resource;
        let is_deferred = !needs.is_empty() || !deployment.entry.holes.is_empty();
        let deployment = Arc::clone(&deployment);
        let member = Member { deployment, uri, needs, not_evaluated: not_evaluated.clone() };
        let deferred = is_deferred.then(|| Arc::new(member) as _);
        take(Draft { target, source, folder, deferred, not_evaluated }, form);
    }
    Some(())
}

fn read(entry: Node<'_>, folder: &Path, form: &mut Form) -> Option<Template> {
    let keys = [&["template", "scope", "parameters", "deployment"][..], &PASSED_ON].concat();
    let known = form.count();
    let fields = form.fields(entry, "a template's entry", &keys)?;
    let path = |name: &str| crate::source::name(&folder.join(name));
    let mut template = Template::default();
    template.path = path(form.text(fields.get("template").unwrap_or(entry), "`template`")?);
    if let Some(scope) = fields.get("scope") {
        template.scope = form.text(scope, "`scope`")?.to_owned();
    }
    // A list has a file, values, or a file and then values that beat it.
    for parameters in fields.get("parameters").into_iter().flat_map(trueup_doc::form::one_or_many) {
        match parameters.shape() {
            Shape::Text if template.parameters_path.is_none() => {
                template.parameters_path = Some(path(parameters.text()));
            }
            Shape::Text => form.report(
                parameters
                    .problem("a template takes one parameters file")
                    .help("give the other values one by one"),
            ),
            _ => template.parameters.extend(members(form.mapping(parameters, "`parameters`")?)),
        }
    }
    if let Some(deployment) = fields.get("deployment") {
        form.fields(deployment, "`deployment`", &["name", "location"])?;
        template.deployment = members(deployment);
    }
    (form.count() == known).then_some(template)
}

fn members(mapping: Node<'_>) -> Map<String, Value> {
    mapping.members().map(|(name, value)| (name.to_owned(), value.to_value())).collect()
}

fn evaluate(vendor: &Vendor, template: &Template, entry: Node<'_>) -> Result<Expansion, Problem> {
    let mut expansion =
        vendor.backend().expand(template).map_err(|it| entry.problem(it.message))?;
    match expansion.mistake.take() {
        Some(mistake) if mistake.file.is_empty() => Err(entry.problem(mistake.message)),
        Some(mistake) => Err(Problem::new(mistake.message).at(&mistake.file, mistake.position)),
        None => Ok(expansion),
    }
}

/// The resource as a manifest would have it.
fn keys(resource: &Expanded, entry: Node<'_>) -> Fragment {
    let mut keys = json!({"uri": resource.uri, "config": resource.config});
    for key in PASSED_ON {
        if let Some(value) = entry.get(key) {
            keys[key] = value.to_value();
        }
    }
    if !resource.left_to_others.is_empty() {
        let why = "Another resource of the template manages it.";
        keys["rules"] =
            json!([{"path": resource.left_to_others, "comparison": "ignore", "why": why}]);
    }
    let stated = entry.get("depends_on").into_iter().flat_map(trueup_doc::form::one_or_many);
    let own = resource.depends_on.iter().map(String::as_str);
    keys["depends_on"] = own.chain(stated.map(Node::text)).collect();

    let name = resource.uri.split('?').next().unwrap_or_default().rsplit('/').next();
    let mut builder =
        Builder::new(entry, name.map(|it| format!("in the template's `{it}`").into()));
    builder.value(&keys, 0, entry);
    builder.finish().into()
}

impl Deferred for Member {
    fn ids(&self) -> &[String] {
        &self.deployment.entry.ids
    }

    fn uris(&self) -> Vec<&str> {
        self.needs.iter().map(|(uri, _)| uri.as_str()).collect()
    }

    fn resolve(&self, live: &dyn LiveValues) -> Result<Fragment, String> {
        let Deployment { entry, vendor, evaluated } = &*self.deployment;
        let entry = entry.resolve(live)?;
        let mut evaluated = evaluated.lock().unwrap_or_else(PoisonError::into_inner);
        let (template, expansion) = &mut *evaluated;
        let mut input = template.clone();
        let written =
            entry.node().get("parameters").into_iter().flat_map(trueup_doc::form::one_or_many);
        input.parameters = written.flat_map(members).collect();

        let mut needs = self.needs.clone();
        for _ in 0..MOST_ROUNDS {
            for (uri, request) in &needs {
                let body = live.by_uri(uri, request.as_deref())?;
                body.secrets.iter().for_each(|secret| live.hide(secret));
                input.live.insert(request.as_ref().unwrap_or(uri).clone(), body.value.clone());
            }
            if input.live != template.live || input.parameters != template.parameters {
                *expansion = evaluate(vendor, &input, entry.node()).map_err(|it| it.to_string())?;
                *template = input.clone();
                expansion.secrets.iter().for_each(|secret| live.hide(secret));
            }
            let resource = expansion.resources.iter().find(|it| it.uri == self.uri).ok_or(
                "with live values, the template no longer has this resource; check `deployment`'s location",
            )?;
            if resource.needs.iter().all(|need| needs.contains(need)) {
                let mut left_out = resource.not_compared.iter();
                return match left_out.find(|it| !self.not_evaluated.contains(it)) {
                    Some((path, why)) => Err(format!("{path} cannot be evaluated: {why}")),
                    None => Ok(keys(resource, entry.node())),
                };
            }
            needs.extend(resource.needs.iter().cloned());
        }
        Err(format!("the template's live values lead to others more than {MOST_ROUNDS} times"))
    }
}
