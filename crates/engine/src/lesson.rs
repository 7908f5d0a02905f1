//! Learned rules: one exact difference that is known to be no change.

use foldhash::HashMap;
use serde_json::{Map, Value};

use crate::doc::Node;
use crate::finding::{Finding, HIDDEN, Verdict};
use crate::form::Form;
use crate::rules::Rule;

/// The `reason` of a finding that a learned rule accepted.
pub const LEARNED: &str = "learned";

/// That one sent value, at one place, reads back as one other value or not at all.
#[derive(Debug, Clone, PartialEq)]
#[allow(missing_docs, reason = "the fields are the keys of a rule")]
pub struct Lesson {
    pub path: String,
    pub sent: Option<Value>,
    pub reads_back: Option<Value>,
    /// The values are the elements that only one side of the list at `path` has. They are
    /// accepted together, so that losing the live one is still a change.
    pub is_elements: bool,
}

impl Lesson {
    /// What would have to be learned for each difference among `findings`.
    pub fn of(findings: &[Finding]) -> Vec<Self> {
        grouped(findings).into_iter().map(|(lesson, _)| lesson).collect()
    }

    /// A hidden value stands for any secret, so it can neither be written down nor accepted.
    pub fn holds_a_secret(&self) -> bool {
        format!("{} {}", self.path, self.to_value()).contains(HIDDEN)
    }

    /// The value of a rule's `learned`.
    pub fn to_value(&self) -> Value {
        let sides = [("sent", &self.sent), ("reads_back", &self.reads_back)];
        let sides =
            sides.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value.clone()?)));
        let mut members: Map<_, _> = sides.collect();
        members.extend(self.is_elements.then(|| ("elements".into(), true.into())));
        members.into()
    }

    pub(crate) fn read(path: &str, node: Node<'_>, form: &mut Form) -> Option<Self> {
        let fields = form.fields(node, "`learned`", &["sent", "reads_back", "elements"])?;
        let [sent, reads_back] =
            ["sent", "reads_back"].map(|key| fields.get(key).map(Node::to_value));
        let is_elements =
            fields.get("elements").and_then(|it| form.flag(it, "`elements`")) == Some(true);
        Some(Self { path: path.to_owned(), sent, reads_back, is_elements }.sorted())
    }

    fn sorted(mut self) -> Self {
        let sides = [&mut self.sent, &mut self.reads_back].into_iter().flatten();
        for elements in sides.filter_map(Value::as_array_mut).filter(|_| self.is_elements) {
            elements.sort_by_cached_key(|element| {
                let mut element = element.clone();
                element.sort_all_objects();
                element.to_string()
            });
        }
        self
    }

    /// A rule file is not substituted, but trueup doubles the `$` of a placeholder in all that it writes.
    fn is_stated_by(&self, rule: &Self) -> bool {
        let unescaped = |lesson: &Self| lesson.to_value().to_string().replace("$${", "${");
        self == rule || self.path == rule.path && unescaped(self) == unescaped(rule)
    }
}

/// Turns the differences that `rules` have learned into findings of the same value.
pub(crate) fn accept<'r>(findings: &mut [Finding], rules: impl Iterator<Item = &'r Rule>) {
    let mut known: HashMap<_, Vec<_>> = HashMap::default();
    for rule in rules {
        rule.lessons
            .iter()
            .for_each(|lesson| known.entry(&lesson.path).or_default().push((lesson, rule)));
    }
    if known.is_empty() {
        return;
    }
    for (lesson, indexes) in
        grouped(findings).into_iter().filter(|(lesson, _)| !lesson.holds_a_secret())
    {
        let mut stated = known.get(&lesson.path).into_iter().flatten();
        if let Some((_, rule)) = stated.find(|(stated, _)| lesson.is_stated_by(stated)) {
            for index in indexes {
                let (finding, why) = (&mut findings[index], rule.why.to_string());
                finding.verdict = Verdict::Same;
                finding.reason = LEARNED.into();
                finding.why = Some(why);
            }
        }
    }
}

/// Each lesson, with the findings that it covers.
fn grouped(findings: &[Finding]) -> Vec<(Lesson, Vec<usize>)> {
    let (mut lessons, mut lists) = (Vec::<(Lesson, Vec<usize>)>::new(), HashMap::default());
    let is_difference =
        |finding: &Finding| matches!(finding.verdict, Verdict::Changed | Verdict::NotUpdatable);
    for (index, finding) in findings.iter().enumerate().filter(|(_, it)| is_difference(it)) {
        let Finding { path, want, have, list, .. } = finding.clone();
        let Some(list) = list else {
            lessons.push((
                Lesson { path, sent: want, reads_back: have, is_elements: false },
                vec![index],
            ));
            continue;
        };
        let at = *lists.entry(list).or_insert_with_key(|list| {
            lessons.push((
                Lesson { path: list.clone(), sent: None, reads_back: None, is_elements: true },
                Vec::new(),
            ));
            lessons.len() - 1
        });
        let (lesson, indexes) = &mut lessons[at];
        let side = if want.is_some() { &mut lesson.sent } else { &mut lesson.reads_back };
        if let Value::Array(elements) = side.get_or_insert(Value::Array(Vec::new())) {
            elements.extend(want.or(have));
        }
        indexes.push(index);
    }
    lessons.into_iter().map(|(lesson, indexes)| (lesson.sorted(), indexes)).collect()
}
