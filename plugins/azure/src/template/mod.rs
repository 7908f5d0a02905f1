//! Evaluates an ARM template into ordinary resources.
//!
//! Evaluation is lazy: a parameter, a variable or a nested deployment's output is worked out when
//! it is first used, and remembers the live values that it asked for. So each resource waits only
//! for what it uses.

mod bicep;
mod context;
mod evaluator;
mod expansion;
mod fault;
mod files;
mod functions;
mod ids;
mod json;
mod lambdas;
mod live;
mod order;
mod parameters;
mod resources;
mod scopes;
mod syntax;
mod types;
mod value;

use trueup_sdk::{Expansion, Mistake, Template};

use self::evaluator::Evaluator;
use self::files::Sources;

/// Enough for the deepest evaluation that the limits allow, whatever stack the caller has.
const STACK_BYTES: usize = 128 << 20;

pub(crate) fn expand(template: &Template) -> Expansion {
    expand_sources(template, Sources::read(template))
}

/// Reads no file.
#[cfg_attr(not(test), allow(dead_code, reason = "the fuzz target calls it"))]
pub(crate) fn expand_text(template: &Template, text: &str) -> Expansion {
    expand_sources(template, Ok(Sources::of_text(&template.path, text)))
}

fn expand_sources(template: &Template, sources: Result<Sources, Mistake>) -> Expansion {
    let outcome = sources.and_then(|sources| {
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            let thread = thread.spawn_scoped(scope, || evaluate(template, &sources));
            let thread = thread.map_err(|error| files::mistake(&template.path, error))?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    });
    outcome.unwrap_or_else(|mistake| {
        let mut expansion = Expansion::default();
        expansion.mistake = Some(mistake);
        expansion
    })
}

fn evaluate(template: &Template, sources: &Sources) -> Result<Expansion, Mistake> {
    let document = sources.template.parse()?;
    let arguments = sources.arguments(template)?;
    let scope = ids::Scope::of(template).map_err(|fault| files::mistake("", fault.message))?;
    let evaluator = Evaluator::new(template, &sources.template);
    evaluator.expand(document, scope, arguments).map_err(|fault| sources.template.mistake(&fault))
}

#[cfg(test)]
mod tests;
