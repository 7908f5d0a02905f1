//! A resource's `config` against the fields that its plugin knows.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use trueup_doc::document::Builder;
use trueup_doc::form::{Form, Fragment, nearest};
use trueup_doc::path::push_name;
use trueup_doc::{Node, PENDING, Problem, Shape};
use trueup_engine::inspect;
use trueup_sdk::{MemberOutline, ObjectOutline, Outline};

use super::Spec;
use super::located::Locator;

/// A name this much like a known one is taken for a slip.
const NEAR: f64 = 0.79;
/// Each is weighed against all known names.
const MOST_DOUBTS: usize = 50;
/// From this many names and values, it pays to remember the members of each object.
const LARGE: usize = 1000;

/// A field or a word that the plugin does not know. The live resource may yet show it to be right.
#[derive(Clone)]
pub(crate) struct Doubt {
    /// With `[*]` for any element.
    pub path: String,
    names: Vec<String>,
    /// The value, if that is what is in doubt.
    word: Option<String>,
    pub problem: Problem,
    /// Whether it is most likely a mistake, and not something from a newer release.
    pub is_slip: bool,
}

impl Doubt {
    pub(crate) fn is_of_a_field(&self) -> bool {
        self.word.is_none()
    }

    /// Whether the live resource has this field or word.
    pub(crate) fn is_settled_by(&self, have: Node<'_>) -> bool {
        self.is_in(have, &self.names)
    }

    fn is_in(&self, node: Node<'_>, names: &[String]) -> bool {
        if node.shape() == Shape::List && (self.word.is_some() || !names.is_empty()) {
            return node.elements().any(|element| self.is_in(element, names));
        }
        let [first, rest @ ..] = names else {
            return self.word.as_ref().is_none_or(|word| word.eq_ignore_ascii_case(node.text()));
        };
        node.members().any(|(name, value)| {
            // A reply may wrap a list, as in `membersReference/items`.
            let may_wrap = name.starts_with(first) && !rest.is_empty();
            name.eq_ignore_ascii_case(first) && self.is_in(value, rest)
                || may_wrap && value.members().any(|(_, inner)| self.is_in(inner, rest))
        })
    }
}

/// What checking earlier resources has shown. A large manifest repeats its doubts many times over.
#[derive(Default)]
pub(super) struct Checked {
    /// By the address of an object's outline, and a name that it lacks.
    near_names: HashMap<(usize, String), Option<String>>,
    /// The last `config` that had doubts. The next resources may have it too, by an alias.
    last: Option<(Arc<Outline>, Fragment, Arc<[Doubt]>)>,
    pub locator: Locator,
}

impl Checked {
    fn near_name(&mut self, name: &str, object: &ObjectOutline) -> Option<String> {
        let key = (std::ptr::from_ref(object).addr(), name.to_owned());
        self.near_names.entry(key).or_insert_with(|| near_name(name, object)).clone()
    }

    fn doubts_about(&self, spec: &Spec, outline: &Arc<Outline>) -> Option<Arc<[Doubt]>> {
        let (its_outline, config, doubts) = self.last.as_ref()?;
        let is_alike = Arc::ptr_eq(its_outline, outline)
            && spec.vouched.is_empty()
            && spec.remove.is_empty()
            && spec.config.as_ref()?.node().is_alias_of(config.node());
        is_alike.then(|| Arc::clone(doubts))
    }
}

struct Checker<'c> {
    checked: &'c mut Checked,
    outline: &'c Outline,
    vouched: Vec<Vec<String>>,
    /// The way to the value at hand: each name, and whether it holds a list.
    trail: Vec<(&'c str, bool)>,
    doubts: Vec<Doubt>,
    doubted: HashSet<(usize, String)>,
    /// The index of each hyphenated name, with the name that it stands for.
    respelled: Vec<(usize, String)>,
    is_large: bool,
    /// For each object of the outline, its members in the order that they last came in. The
    /// elements of a long list mostly repeat that.
    last_seen: Vec<Vec<Option<Seen<'c>>>>,
}

type Seen<'c> = (Node<'c>, &'c MemberOutline);

/// Also gives hyphenated names their usual spelling.
pub(super) fn check(
    spec: &mut Spec,
    outline: &Arc<Outline>,
    checked: &mut Checked,
    form: &mut Form,
) -> Arc<[Doubt]> {
    if let Some(doubts) = checked.doubts_about(spec, outline) {
        return doubts;
    }
    let vouched = spec.vouched.iter().map(|path| inspect::all_names(path)).collect();
    let config = spec.config.clone();
    let mut checker = Checker {
        checked,
        outline,
        vouched,
        trail: Vec::new(),
        doubts: Vec::new(),
        doubted: HashSet::new(),
        respelled: Vec::new(),
        is_large: config.as_ref().is_some_and(|it| it.node().descendants() > LARGE),
        last_seen: Vec::new(),
    };
    if let Some(config) = &config {
        checker.value(config.node(), 0);
    }
    for doubt in &mut checker.doubts {
        // What a kind has made has no place of its own.
        if doubt.problem.file.is_empty() {
            doubt.problem = spec.problem_at("params", doubt.problem.clone());
        }
    }
    for path in &spec.remove {
        if let Some(problem) = checker.slip_in_path(path) {
            form.report(spec.problem_at("remove", problem));
        }
    }
    if let Some(config) = spec.config.as_ref().filter(|_| !checker.respelled.is_empty()) {
        let mut builder = Builder::new(config.node(), None);
        builder.copy(config.node(), &mut |builder, node| {
            let found = checker.respelled.binary_search_by_key(&node.index(), |(index, _)| *index);
            found.map(|at| builder.scalar(Shape::Text, &checker.respelled[at].1, node)).is_ok()
        });
        let respelled = builder.finish();
        form.unique_keys(respelled.root());
        spec.config = Some(respelled.into());
    }
    let doubts = Arc::<[Doubt]>::from(checker.doubts);
    if !doubts.is_empty() && spec.vouched.is_empty() {
        checked.last = spec.config.clone().map(|it| (Arc::clone(outline), it, Arc::clone(&doubts)));
    }
    doubts
}

impl<'c> Checker<'c> {
    fn value(&mut self, node: Node<'c>, position: usize) {
        if position >= self.outline.objects.len() {
            return;
        }
        for element in node.elements() {
            self.value(element, position);
        }
        for (nth, (name, value)) in node.raw_members().enumerate() {
            let last = self.last_seen.get(position).and_then(|members| *members.get(nth)?);
            let member = match last {
                Some((last_name, member)) if name.is_identical(last_name) => Some(member),
                _ => self.look_up(name, (position, nth)),
            };
            match member.filter(|it| it.instead.is_none()) {
                Some(known) if known.object.is_none() && is_plainly_right(value, known) => {}
                Some(known) => {
                    self.trail.push((name.text(), value.shape() == Shape::List));
                    match known.object {
                        Some(inner) => self.value(value, inner),
                        None => self.words(value, known, position),
                    }
                    self.trail.pop();
                }
                None if value.is_null() => {}
                None => self.doubt_field(name, member, position),
            }
        }
    }

    /// `nth` is the name's place in its object.
    fn look_up(
        &mut self,
        name: Node<'c>,
        (position, nth): (usize, usize),
    ) -> Option<&'c MemberOutline> {
        const MOST_MEMBERS: usize = 64;
        let object = &self.outline.objects[position];
        let Some(member) = object.members.get(name.text()) else {
            return self.respell(name, object);
        };
        if self.is_large && nth < MOST_MEMBERS {
            self.last_seen.resize(self.last_seen.len().max(position + 1), Vec::new());
            let members = &mut self.last_seen[position];
            members.resize(members.len().max(nth + 1), None);
            members[nth] = Some((name, member));
        }
        Some(member)
    }

    fn spelling(&self, name: &str) -> String {
        if !self.outline.takes_hyphens {
            return name.to_owned();
        }
        let mut words = name.split('-');
        let mut spelled = words.next().unwrap_or_default().to_owned();
        for mut letters in words.map(str::chars) {
            spelled.extend(letters.next().map(|first| first.to_ascii_uppercase()));
            spelled.extend(letters);
        }
        spelled
    }

    fn respell(&mut self, name: Node<'_>, object: &'c ObjectOutline) -> Option<&'c MemberOutline> {
        let spelled = self.spelling(name.text());
        let member = self.find(&spelled, object);
        if spelled != name.text() {
            self.respelled.push((name.index(), spelled));
        }
        member
    }

    /// A known name that starts with `*` stands for all that end like it.
    fn find(&self, name: &str, object: &'c ObjectOutline) -> Option<&'c MemberOutline> {
        let fits = |known: &str| match known.strip_prefix('*') {
            Some(ending) => name.ends_with(ending),
            None => known == name || self.outline.ignores_case && known.eq_ignore_ascii_case(name),
        };
        object.members.iter().find(|(known, _)| fits(known)).map(|(_, member)| member)
    }

    fn is_new(&mut self, position: usize, text: &str) -> bool {
        self.doubted.len() < MOST_DOUBTS && self.doubted.insert((position, text.to_owned()))
    }

    fn doubt_field(&mut self, name: Node<'c>, member: Option<&MemberOutline>, position: usize) {
        if !self.is_new(position, name.text()) {
            return;
        }
        let (object, spelled) = (&self.outline.objects[position], self.spelling(name.text()));
        let help = match member.and_then(|it| it.instead.as_ref()) {
            Some(instead) => Some(format!("write {instead}")),
            None => {
                self.home_of(&spelled, object).or_else(|| self.checked.near_name(&spelled, object))
            }
        };
        if help.is_none() && object.is_partial {
            return;
        }
        self.trail.push((name.text(), false));
        self.doubt(name, format!("no field `{}` is known here", name.text()), help, None);
        self.trail.pop();
    }

    /// Where a name belongs, if that is one level further in or out.
    fn home_of(&self, name: &str, object: &ObjectOutline) -> Option<String> {
        let has_it = |position: usize| {
            let found = self.outline.objects.get(position).and_then(|it| self.find(name, it));
            found.is_some_and(|it| it.instead.is_none())
        };
        let mut holders = object.members.iter().filter(|(_, it)| it.object.is_some_and(has_it));
        if let (Some((holder, _)), None) = (holders.next(), holders.next()) {
            return Some(format!("it belongs inside `{holder}`"));
        }
        let [(holder, _)] = &self.trail[..] else { return None };
        has_it(0).then(|| format!("it belongs beside `{holder}`"))
    }

    fn words(&mut self, value: Node<'_>, member: &MemberOutline, position: usize) {
        let is_choice =
            |word: &str| member.choices.iter().any(|it| it.eq_ignore_ascii_case(word.trim()));
        for word in trueup_doc::form::one_or_many(value).filter(|it| it.shape() == Shape::Text) {
            let text = word.text();
            let is_right = text.is_empty()
                || text == PENDING
                || is_choice(text)
                || text.split(',').all(is_choice);
            if is_right || !self.is_new(position, text) {
                continue;
            }
            let choices = || member.choices.iter().map(String::as_str);
            // Sizes and versions differ from their newer kin in a letter or a digit.
            let is_slip = |(likeness, known): (f64, &str)| {
                likeness == 1.0
                    || likeness >= NEAR && !known.contains(|it: char| it.is_ascii_digit())
            };
            let help = trueup_doc::form::suggest(text, choices());
            let name = self.trail.last().map(|(name, _)| self.spelling(name)).unwrap_or_default();
            let known = self.doubts.len();
            self.doubt(
                word,
                format!("`{text}` is not a known value of `{name}`"),
                Some(help),
                Some(text),
            );
            if let Some(doubt) = self.doubts.get_mut(known).filter(|_| member.has_other_choices) {
                doubt.is_slip = nearest(text, choices()).is_some_and(is_slip);
            }
        }
    }

    fn doubt(&mut self, node: Node<'_>, message: String, help: Option<String>, word: Option<&str>) {
        let names: Vec<_> = self.trail.iter().map(|(name, _)| self.spelling(name)).collect();
        if self.vouched.iter().any(|vouched| names.starts_with(vouched)) {
            return;
        }
        let mut path = String::new();
        for (name, is_list) in &self.trail {
            push_name(&mut path, &self.spelling(name));
            path += if *is_list { "[*]" } else { "" };
        }
        let vouch = format!("if it is right, add `vouch_for: \"{path}\"`");
        let is_slip = help.is_some();
        let help = match help {
            Some(help) if help.ends_with('?') => format!("{help} I{}", &vouch[1..]),
            Some(help) => format!("{help}; {vouch}"),
            None => vouch,
        };
        let problem = node.problem(message).help(help);
        self.doubts.push(Doubt { path, names, word: word.map(str::to_owned), problem, is_slip });
    }

    /// A misspelt entry of `remove` would always hold.
    fn slip_in_path(&self, path: &str) -> Option<Problem> {
        let (names, mut object) = (inspect::all_names(path), self.outline.objects.first()?);
        if path.contains("**") || self.vouched.iter().any(|vouched| names.starts_with(vouched)) {
            return None;
        }
        for name in &names {
            let Some(member) = self.find(name, object) else {
                let help = near_name(name, object)?;
                let problem = Problem::new(format!("no field `{name}` is known in `{path}`"));
                return Some(problem.help(format!("{help} If it is right, add it to `vouch_for`")));
            };
            object = self.outline.objects.get(member.object?)?;
        }
        None
    }
}

#[inline]
fn is_plainly_right(value: Node<'_>, member: &MemberOutline) -> bool {
    member.choices.is_empty()
        || !value.is_container() && member.choices.iter().any(|choice| value.spells(choice))
}

fn near_name(name: &str, object: &ObjectOutline) -> Option<String> {
    let known = object.members.iter().filter(|(_, it)| it.instead.is_none());
    let (likeness, nearest) = nearest(name, known.map(|(name, _)| name.as_str()))?;
    // One slip is more than a fifth of a short name.
    let is_near = likeness >= NEAR
        || name.len().max(nearest.len()) > 3 && strsim::damerau_levenshtein(name, nearest) == 1;
    is_near.then(|| format!("did you mean `{nearest}`?"))
}
