//! The comparison of one resource that is to be present.

use std::sync::LazyLock;

use crate::body::{BodyForm, FlatBody};
use crate::compare::{Additions, Visibility, Walk};
use crate::doc::{Doc, Node};
use crate::export::{Export, Exporter};
use crate::finding::{Finding, Verdict};
use crate::lesson;
use crate::resource::{Action, Diff, Options, Resource};
use crate::rules::{Place, Rule};
use crate::scalar::Scalars;

static NOTHING: LazyLock<Doc> = LazyLock::new(|| Doc::from(&serde_json::json!({})));

pub(crate) struct Job<'j> {
    pub resource: &'j Resource<'j>,
    pub root: Place<'j>,
    pub scalars: Scalars<'j>,
    pub options: Options,
    pub is_creating: bool,
}

impl Job<'_> {
    /// `rules` are those that apply, for the sake of the learned ones among them.
    pub(crate) fn diff<'r>(
        &self,
        have: Option<Node<'_>>,
        rules: impl Iterator<Item = &'r Rule>,
    ) -> Result<Diff, String> {
        self.compare(have, |mut walk, want, have, mut findings| {
            lesson::accept(&mut findings, rules.filter(|_| !self.is_creating));
            let (action, form) = if self.is_creating {
                (Action::Create, self.options.body.map(|_| BodyForm::Wanted))
            } else if has_changes(&findings) || self.options.force_update {
                (Action::Update, self.options.body)
            } else {
                (Action::None, None)
            };
            let marks = form
                .map(|form| walk.marks(want, have, None).map(|marks| (form, marks)))
                .transpose()?;
            let mut secrets = walk.secrets;
            let mut flat_body = marks
                .map(|(form, marks)| FlatBody::build(want, self.root, &marks, form, &mut secrets));
            let needs_trees = flat_body.take_if(|_| !self.options.keeps_body_flat);
            let body = needs_trees.map(FlatBody::into_trees).transpose()?;
            secrets.sort_unstable();
            secrets.dedup();
            Ok(Diff { action, findings, body, flat_body, secrets, unchecked: walk.unchecked })
        })
    }

    pub(crate) fn overwritten(&self, have: Node<'_>) -> Result<Export, String> {
        self.compare(Some(have), |mut walk, want, have, _| {
            let marks = walk.marks(want, have, Some(Additions::default()))?;
            Ok(Exporter::overwritten(want, self.root, marks))
        })
    }

    /// Finds the differences, and hands them to `then` with what it needs to walk again.
    fn compare<T>(
        &self,
        have: Option<Node<'_>>,
        then: impl for<'w> FnOnce(
            Walk<'w>,
            Node<'w>,
            Option<Node<'w>>,
            Vec<Finding>,
        ) -> Result<T, String>,
    ) -> Result<T, String> {
        let Self { resource, root, scalars, options, is_creating } = *self;
        let placed = resource.placements.resolve(resource.config, have, root, scalars)?;
        let config = placed.as_ref().map(Doc::root).or(resource.config);
        let config = config.filter(|config| !config.is_container() || config.descendants() > 0);
        let want = config.unwrap_or(NOTHING.root());
        let view =
            resource.query.zip(have).map(|(query, have)| query.view(have, root)).transpose()?;

        let mut walk = Walk::new(root, scalars);
        walk.is_creating = is_creating;
        walk.is_explaining = options.explain;
        walk.rotates_secrets = options.rotate_secrets;
        walk.sending = options.sending;
        walk.allows_holes = options.allows_holes;
        walk.removes_only_named = config.is_none();
        let Some(view) = &view else {
            let findings = walk.findings(want, have)?;
            return then(walk, want, have, findings);
        };

        // The query decides whether to write, and what may go. What a write does is then taken
        // from all of `have`, so that the plan hides nothing.
        walk.visibility = Visibility::Learning(Default::default());
        let mut findings = walk.findings(want, Some(view.root()))?;
        walk.visibility.stop_learning();
        if has_changes(&findings) || resource.rules.removes_by_name() {
            walk.unchecked.clear();
            findings = Some(walk.findings(want, have)?)
                .filter(|real| has_changes(real))
                .unwrap_or(findings);
        }
        then(walk, want, have, findings)
    }
}

fn has_changes(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| finding.verdict == Verdict::Changed)
}
