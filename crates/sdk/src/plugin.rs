//! The part of a plugin that needs no target.

use serde_json::{Map, Value};

use crate::flat::{FlatChange, FlatSteps};
use crate::{
    Address, Answer, Change, Configuration, Declared, Description, Error, Expansion, Export, Field,
    Host, Location, Outline, References, Result, Session, Side, Steps, Target, Template, Write,
};

/// A vendor's knowledge. It holds no state: a value is made with `Default` for each call.
pub trait Plugin: Default + 'static {
    /// The plugin's name, rules and settings.
    fn describe(&self) -> Description;

    /// Checks a resource's URI, and says how the resource is compared and written.
    fn locate(&self, address: &Address) -> Result<Location>;

    /// Turns a change into requests. It must give the same answer for the same change, and is
    /// also called with secrets hidden in `body`, for the requests that a plan shows.
    fn steps(&self, change: &Change) -> Result<Steps>;

    /// The same, for a plugin that can do without trees.
    #[doc(hidden)]
    fn flat_steps(&self, change: FlatChange<'_>) -> Result<FlatSteps> {
        let steps = self.steps(&change.with_trees()?)?;
        Ok(steps.into())
    }

    /// Opens a session. Logging in may wait for the first request.
    fn connect(&self, target: &Target, host: Host) -> Result<Box<dyn Session>>;

    /// How a live resource is tied to others. An error stops a prune. By default it is what the
    /// steps of its delete say.
    fn references(&self, location: &Location, have: &Value) -> Result<References> {
        self.steps(&Change::deleting(location, have)).map(References::from)
    }

    /// For a scope's `uri` or an entry of its `keep`, in which `*` is a wildcard: the patterns of
    /// the [ids](Location::id) that it stands for. Each also covers what follows it after a `/`.
    /// An error says why it can name nothing on such a target.
    fn id_patterns(&self, uri: &str) -> Result<Vec<String>> {
        let _ = uri;
        Err(Error::unsupported("spelling a pattern"))
    }

    /// One scalar in its canonical form, or `None` if it is not that sort of value.
    fn normalise(&self, name: &str, text: &str, side: Side, context: &str) -> Option<String> {
        let _ = (name, text, side, context);
        None
    }

    /// Decides on one whole field. An error refuses the change.
    fn compare(&self, name: &str, field: &Field) -> Result<Answer> {
        let _ = field;
        Err(Error::unsupported(&format!("the comparator `{name}`")))
    }

    /// Whether a saved reply is the API's error message, so that `diff` does not take it for a
    /// resource. Only small replies are asked about.
    fn is_error_reply(&self, reply: &Value) -> bool {
        let _ = reply;
        false
    }

    /// The rule file that a location's [`generated_rules`](Location::generated_rules) names.
    /// It is asked for once, and only if such a resource is in use.
    fn generated_rules(&self, name: &str) -> Result<String> {
        Err(Error::unsupported(&format!("the rule file `{name}`")))
    }

    /// The fields of the type that a location's [`generated_rules`](Location::generated_rules)
    /// names, if they are known. It is asked for once.
    fn outline(&self, name: &str) -> Option<Outline> {
        let _ = name;
        None
    }

    /// What a plan should say about how these writes go together, such as where they are split.
    fn remarks_on(&self, writes: &[Write]) -> Vec<String> {
        let _ = writes;
        Vec::new()
    }

    /// Reads text in the vendor's own configuration language.
    fn read_configuration(&self, text: &str) -> Result<Configuration> {
        let _ = text;
        Err(Error::unsupported("reading a configuration file"))
    }

    /// The commands in that language that make a write. Secrets in it are already hidden.
    fn commands(&self, write: &Write) -> Result<Vec<String>> {
        let _ = write;
        Err(Error::unsupported("showing a plan as commands"))
    }

    /// Evaluates a template. It must give the same answer for the same files and input.
    fn expand(&self, template: &Template) -> Result<Expansion> {
        let _ = template;
        Err(Error::unsupported("evaluating a template"))
    }

    /// A path in `outer` that `inner` manages too, which is a mistake. `inner` has the same id
    /// as `outer`, or has it among its parents. `outer` is to be present; an `inner` that
    /// is to be absent has a null `config`.
    fn overlap(&self, outer: &Declared, inner: &Declared) -> Option<String> {
        outer.common_path(inner).filter(|_| outer.location.id == inner.location.id)
    }

    /// What `overlap` says for each of `inners`. Worth writing if a large `outer` is costly to
    /// look through.
    fn overlaps(&self, outer: &Declared, inners: &[Declared]) -> Vec<Option<String>> {
        inners.iter().map(|inner| self.overlap(outer, inner)).collect()
    }

    /// Among many resources with one id, the pairs of positions that are worth giving to
    /// `overlap`. If any two overlap, one of these pairs must. `None` has every pair checked.
    fn rivals(&self, namesakes: &[Declared]) -> Option<Vec<(usize, usize)>> {
        let _ = namesakes;
        None
    }

    /// Makes a live resource into the `config` that a person would write for it, where rules
    /// cannot: without health, without what its URI already says, and in a form that can be sent.
    fn tidy(&self, export: &mut Export) {
        let _ = export;
    }

    /// The URL of a target that gives none, from its other settings.
    fn default_url(&self, settings: &Map<String, Value>) -> Result<String> {
        let _ = settings;
        Err(Error::unsupported("a target without `url`"))
    }
}
