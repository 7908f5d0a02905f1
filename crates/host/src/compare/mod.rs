//! Two whole configurations against each other, by meaning and both ways.

mod renaming;
mod resource;
mod side;

use std::path::PathBuf;
use std::sync::Arc;

use trueup_doc::Problem;
use trueup_doc::sorting::Sorting;
use trueup_sdk::Origin;

use self::renaming::Renaming;
use self::resource::Comparer;
use self::side::{Item, Snapshot};
use crate::connect::{Run, parallel};
use crate::manifest::Target;
use crate::plan::Step;
use crate::vendor::Vendor;
use crate::{Error, Host, Options, Report, source};

/// One side of a comparison.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compared {
    /// What is live on the target of this name.
    Target(String),
    /// An import or another manifest, or else text in the vendor's own configuration language.
    File(PathBuf),
}

/// What to compare. Start from [`Comparison::new`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Comparison {
    /// It is reported as `have`.
    pub left: Compared,
    /// It is reported as `want`.
    pub right: Compared,
    /// The files that define the targets.
    pub manifests: Vec<PathBuf>,
    /// The plugin, where no target and no URI tells.
    pub plugin: Option<String>,
    /// As an import's scopes. By default everything is compared.
    pub scopes: Vec<String>,
    /// Partitions, groups or subscriptions on the left, each with its name on the right. Only what
    /// lies in them is compared.
    pub renames: Vec<(String, String)>,
}

impl Comparison {
    /// All of both sides.
    pub fn new(left: Compared, right: Compared) -> Self {
        Self {
            left,
            right,
            manifests: Vec::new(),
            plugin: None,
            scopes: Vec::new(),
            renames: Vec::new(),
        }
    }
}

impl Host {
    /// Reports what would turn the left side into the right. This never writes.
    pub fn compare(&self, comparison: &Comparison, options: &Options) -> Result<Report, Error> {
        let sides = [&comparison.left, &comparison.right];
        let targets: Vec<_> = sides.iter().filter_map(|side| side.target()).collect();
        if !targets.is_empty() && comparison.manifests.is_empty() {
            let problem = Problem::new(format!("nothing defines the target `{}`", targets[0]));
            return Err(problem.help("name its manifest after the two sides").into());
        }
        let manifests = if targets.is_empty() { &[] } else { &comparison.manifests[..] };
        let manifest = self.read_manifest_to_check(manifests, &targets)?;
        let vendor = match Vec::from_iter(manifest.targets.iter())[..] {
            [one, other] if !Arc::ptr_eq(&one.vendor, &other.vendor) => {
                return Err(Problem::new("the two targets have different plugins").into());
            }
            [target, ..] => Arc::clone(&target.vendor),
            [] => self.vendor_for_files(comparison)?,
        };

        let run = Run::new(&manifest, options.clone());
        let take = |side: &&Compared| Snapshot::take(&run, &vendor, side, &comparison.scopes);
        let mut snapshots =
            parallel::map(&sides, 2, take).into_iter().collect::<Result<Vec<_>, _>>()?;
        let (Some(mut right), Some(mut left)) = (snapshots.pop(), snapshots.pop()) else {
            return Ok(Report::default());
        };
        let mut renames = comparison.renames.clone();
        if let ([one, other], true) = (&targets[..], renames.is_empty()) {
            let [one, other] = [manifest.target_named(one)?, manifest.target_named(other)?];
            renames = own_places(&manifest.targets[one], &manifest.targets[other]);
        }
        let renaming = Renaming::new(&renames)?;
        renaming.narrow(&mut left, &mut right)?;

        let pairs = pair(&left, &right, &renaming);
        left.read(&run, pairs.iter().filter_map(|it| it[0]));
        right.read(&run, pairs.iter().filter_map(|it| it[1]));
        let are_two_units = targets.len() == 2 && manifest.targets.len() == 2;
        let comparer = Comparer {
            vendor: &vendor,
            options,
            secrets: &manifest.secrets,
            renaming: &renaming,
            are_two_units,
        };
        let items = |pair: &[Option<usize>; 2]| {
            (pair[0].map(|at| &left.items[at]), pair[1].map(|at| &right.items[at]))
        };
        let steps: Vec<Option<Step>> =
            pairs.iter().map(|pair| comparer.compare(items(pair))).collect();

        let name = format!("{} -> {}", comparison.left, comparison.right);
        let uris =
            pairs.iter().filter_map(|pair| items(pair).1.or(items(pair).0)).map(|it| &*it.uri);
        let steps =
            uris.zip(&steps).filter_map(|(uri, step)| Some((Some(&*name), uri, step.as_ref()?)));
        let mut report = Report::of_steps(steps, options, &manifest.secrets);
        report.notes = run.notes([left.notes, right.notes].concat());
        report.is_comparison = true;
        Ok(report)
    }

    /// The one plugin that can read both files.
    fn vendor_for_files(&self, comparison: &Comparison) -> Result<Arc<Vendor>, Error> {
        if let Some(name) = &comparison.plugin {
            return Ok(self.registry.vendor(name)?);
        }
        let mut candidates = Vec::new();
        for plugin in self.plugins() {
            let vendor = self.registry.vendor(&plugin.name)?;
            if side::may_read(&vendor, &comparison.left)?
                && side::may_read(&vendor, &comparison.right)?
            {
                candidates.push(vendor);
            }
        }
        let unclear = Problem::new("the files do not tell which plugin they are for")
            .help("name it with --plugin");
        candidates.pop().filter(|_| candidates.is_empty()).ok_or(unclear.into())
    }
}

impl Compared {
    fn target(&self) -> Option<&str> {
        if let Self::Target(name) = self { Some(name) } else { None }
    }
}

impl std::fmt::Display for Compared {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Target(name) => out.write_str(name),
            Self::File(path) => out.write_str(&source::name(path)),
        }
    }
}

/// Two targets that each have a group or subscription of their own stand for those.
fn own_places(one: &Target, other: &Target) -> Vec<(String, String)> {
    let mut renames = Vec::new();
    for (setting, ours) in &one.uri_settings {
        let theirs = other.uri_settings.get(setting).filter(|theirs| *theirs != ours);
        if let Some((ours, theirs)) = ours.as_str().zip(theirs.and_then(|it| it.as_str())) {
            renames.push((ours.to_owned(), theirs.to_owned()));
        }
    }
    renames
}

/// The positions of each resource on the left and on the right, for those that are compared.
fn pair(left: &Snapshot, right: &Snapshot, renaming: &Renaming) -> Vec<[Option<usize>; 2]> {
    let ids = left.items.iter().map(|item| renaming.id(&item.id));
    let mut on_left: foldhash::HashMap<_, _> = ids.zip(0..).collect();
    let mut pairs: Vec<_> = right
        .items
        .iter()
        .zip(0..)
        .map(|(item, at)| [on_left.remove(&*item.id), Some(at)])
        .collect();
    let mut only_left = Vec::from_iter(on_left.into_values());
    only_left.order();
    pairs.extend(only_left.into_iter().map(|at| [Some(at), None]));

    // A file may hold just a part of a device, such as its traffic objects without its settings.
    let counts_alone = |item: &Item, own: &Snapshot, other: &Snapshot| {
        let may_lie_elsewhere =
            own.is_live() && other.is_vendors_file && item.origin == Origin::Settings;
        let is_comparable = item.is_mapped || other.is_vendors_file;
        item.is_chosen && is_comparable && !may_lie_elsewhere
    };
    pairs.retain(|pair| {
        match (pair[0].map(|at| &left.items[at]), pair[1].map(|at| &right.items[at])) {
            (Some(one), Some(other)) => one.is_chosen || other.is_chosen,
            (Some(one), None) => counts_alone(one, left, right),
            (None, one) => one.is_some_and(|one| counts_alone(one, right, left)),
        }
    });
    pairs
}
