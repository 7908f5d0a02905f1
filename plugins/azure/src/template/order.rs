//! The names that resources have for one another, and what each waits for.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::evaluator::{Context, Evaluator};
use super::fault::Result;
use super::value::Value;

fn fold(name: &str) -> String {
    name.trim_matches('/').to_lowercase()
}

impl Evaluator<'_> {
    /// What `symbol` or `symbol[index]` stands for.
    pub(super) fn by_symbol(&mut self, home: usize, name: &str) -> Result<Option<Vec<usize>>> {
        let name = name.to_lowercase();
        let indexed = name.strip_suffix(']').and_then(|it| it.rsplit_once('['));
        let symbol = indexed.map_or(&*name, |(symbol, _)| symbol);
        let declarations = &self.deployments[home].declarations;
        let found = declarations.iter().position(|it| it.symbol.as_deref() == Some(symbol));
        self.spend(declarations.len() / 16)?;
        let Some(declaration) = found else { return Ok(None) };
        let instances = self.instances_of(home, declaration)?;
        Ok(match indexed {
            Some((_, index)) => {
                index.parse().ok().and_then(|at: usize| Some(vec![*instances.get(at)?]))
            }
            None => Some(instances),
        })
    }

    fn names(&mut self, home: usize) -> Result<Rc<HashMap<String, Vec<usize>>>> {
        if let Some(known) = &self.deployments[home].names {
            return Ok(Rc::clone(known));
        }
        let mut names = HashMap::<_, Vec<_>>::new();
        for declaration in &self.deployments[home].declarations {
            if let Some(name) = declaration.written.get("copy").and_then(|it| it.get("name")) {
                names.entry(fold(&name.spelled())).or_default();
            }
        }
        for index in self.all_instances(home)? {
            let (spellings, _) = self.apart(|evaluator| evaluator.spellings(index));
            for spelling in spellings? {
                names.entry(spelling).or_default().push(index);
            }
        }
        Ok(Rc::clone(self.deployments[home].names.insert(Rc::new(names))))
    }

    fn spellings(&mut self, index: usize) -> Result<BTreeSet<String>> {
        let instance = self.instances[index].clone();
        let own_loop =
            instance.context.loops.last().filter(|_| instance.written.get("copy").is_some());
        let mut spellings = BTreeSet::from_iter(own_loop.map(|it| fold(&it.name)));
        // An existing resource has only its symbol, and its id may be a live value.
        if instance.is_existing {
            return Ok(spellings);
        }
        let id = match self.id(index) {
            Ok(id) => fold(&id.spelled()),
            Err(fault) if instance.is_deployed => return Err(fault),
            Err(_) => String::new(),
        };
        if let Ok(name) = self.full_name(index).map(|it| it.spelled()) {
            spellings.extend([fold(&format!("{}/{name}", instance.resource_type)), fold(&name)]);
        }
        spellings.extend(id.match_indices('/').map(|(at, _)| id[at + 1..].to_owned()));
        spellings.insert(id);
        self.spend(spellings.iter().map(String::len).sum::<usize>() / 64)?;
        Ok(spellings)
    }

    /// What `reference()` means by a name: a resource of its own template, or of one that is
    /// nested in it with the outer scope.
    pub(super) fn find_instance(&mut self, name: &str, context: &Context) -> Result<Option<usize>> {
        let home = context.deployment;
        if let Some(instances) = self.by_symbol(home, name)? {
            return Ok(instances.first().copied());
        }
        self.spend(self.deployments.len() / 16)?;
        for deployment in home..self.deployments.len() {
            if self.deployments[deployment].context.deployment != home {
                continue;
            }
            let names = self.names(deployment)?;
            let Some(found) = names.get(&fold(name)) else { continue };
            let mut deployed = found.iter().filter(|it| self.instances[**it].is_deployed);
            return match (deployed.next(), deployed.next()) {
                (Some(_), Some(_)) => {
                    Err("several resources have that name; use resourceId()".into())
                }
                (only, _) => Ok(only.or(found.first()).copied()),
            };
        }
        Ok(None)
    }

    /// The instances that its `dependsOn` and its `copy` name.
    fn stated_dependencies(&mut self, index: usize) -> Result<Vec<usize>> {
        let instance = self.instances[index].clone();
        let mut found = instance.earlier_batch;
        let (stated, _) =
            self.apart(|it| it.member(&instance.written, "dependsOn", &instance.context));
        let stated = match stated {
            Err(_) if !instance.is_deployed => Value::null(),
            stated => stated?,
        };
        let entries = stated.list().unwrap_or(std::slice::from_ref(&stated)).iter();
        for entry in entries.flat_map(|it| it.list().unwrap_or(std::slice::from_ref(it))) {
            let name = entry.spelled();
            if name.is_empty() {
                continue;
            }
            let names = self.names(instance.home)?;
            // With the outer scope, resourceId() gives the outer deployment's group.
            let relative = name.rsplit_once("/providers/").map(|(_, relative)| relative);
            let named = names.get(&fold(&name)).or_else(|| names.get(&fold(relative?)));
            match self.by_symbol(instance.home, &name)?.or(named.cloned()) {
                Some(instances) => found.extend(instances),
                // A resource whose condition is false may have no name that can be worked out.
                None if !instance.is_deployed
                    || entry.doubt.is_some()
                    || names.contains_key("") => {}
                // It is no resource of this template's, so it is there already.
                None if name.starts_with('/') => {}
                None => {
                    let message =
                        format!("`dependsOn` names {}, which the template lacks", entry.quoted());
                    return Err(stated.fault(message));
                }
            }
        }
        self.spend(found.len())?;
        Ok(found)
    }

    /// The resources that a deployment writes, those of nested deployments included.
    pub(super) fn written_by(&mut self, home: usize) -> Result<Vec<usize>> {
        let mut written = Vec::new();
        let all = self.all_instances(home)?;
        self.spend(all.len())?;
        for index in &all {
            let instance = &self.instances[*index];
            if instance.is_deployed
                && instance.resource_type.eq_ignore_ascii_case(super::ids::GROUP_TYPE)
            {
                let id = self.id(*index)?.spelled().to_lowercase();
                self.groups.insert(id, *index);
            }
        }
        for index in all {
            match &self.instances[index] {
                instance if !instance.is_deployed => {}
                instance if instance.is_deployment() => {
                    let nested = self.nested(index)?;
                    written.extend(self.written_by(nested)?);
                }
                _ => written.push(index),
            }
        }
        Ok(written)
    }

    /// The resources that are written before this one.
    pub(super) fn dependencies(&mut self, index: usize) -> Result<BTreeSet<usize>> {
        let around = |it: &usize| self.deployments[self.instances[*it].home].parent;
        let mut waiting = Vec::from_iter(std::iter::successors(Some(index), around));
        let (mut seen, mut found) = (BTreeSet::from_iter(waiting.clone()), BTreeSet::new());
        while let Some(dependent) = waiting.pop() {
            for other in self.stated_dependencies(dependent)? {
                let instance = &self.instances[other];
                let written = match (instance.is_deployed, instance.is_deployment()) {
                    (false, _) => Vec::new(),
                    (true, false) => vec![other],
                    (true, true) => self.nested(other).and_then(|it| self.written_by(it))?,
                };
                // What writes nothing still passes on what it waits for.
                let instance = &self.instances[other];
                let passes_on =
                    written.is_empty() && (instance.is_deployed || instance.is_existing);
                if passes_on && seen.insert(other) {
                    waiting.push(other);
                }
                found.extend(written);
            }
        }
        Ok(found)
    }
}
