//! One side of a comparison: its resources, and their bodies.

use std::path::Path;
use std::sync::Arc;

use trueup_doc::form::{Form, decode_text};
use trueup_doc::{Doc, Problem};
use trueup_sdk::{Address, Configured, Origin};

use super::Compared;
use crate::connect::{Note, Reading, Run};
use crate::expand::parts;
use crate::export::configuration::ConfigurationFile;
use crate::export::inventory::Inventory;
use crate::manifest::{self, Resource, TargetId};
use crate::vendor::Vendor;
use crate::{Error, source};

#[derive(Default)]
pub(super) struct Snapshot {
    pub items: Vec<Item>,
    pub notes: Vec<Note>,
    pub is_vendors_file: bool,
    target: Option<TargetId>,
}

pub(super) struct Item {
    pub uri: String,
    pub id: String,
    pub origin: Origin,
    /// Whether it counts although the other side does not have it.
    pub is_chosen: bool,
    /// Whether a target could have it.
    pub is_mapped: bool,
    pub content: Content,
}

pub(super) enum Content {
    /// Listed, and not read yet.
    Listed(Box<Resource>),
    Live(Box<Result<Reading, String>>),
    Configured(Configured),
    Wanted(Arc<Resource>),
}

impl Snapshot {
    pub(super) fn take(
        run: &Run<'_>,
        vendor: &Vendor,
        side: &Compared,
        scopes: &[String],
    ) -> Result<Self, Error> {
        let mut snapshot = match side {
            Compared::Target(name) => return Self::of_target(run, name, scopes),
            Compared::File(path) if is_manifest(path)? => Self::of_manifest(run, vendor, path)?,
            Compared::File(path) => Self::of_vendors_file(vendor, path)?,
        };
        let mut places = Vec::new();
        for scope in scopes {
            places.push(manifest::Place::of_path(scope, Some(vendor)).map_err(Problem::new)?);
        }
        if !places.is_empty() {
            snapshot.items.retain(|item| places.iter().any(|place| place.covers_uri(&item.id)));
        }
        Ok(snapshot)
    }

    fn of_target(run: &Run<'_>, name: &str, scopes: &[String]) -> Result<Self, Error> {
        let target = run.manifest.target_named(name)?;
        let Inventory { found, notes } =
            Inventory::take(run, target, &Vec::from_iter(scopes.iter().map(String::as_str)))?;
        // Whatever could not be listed would seem to be on the other side alone.
        if let Some(failure) = notes.iter().find(|note| note.is_error) {
            let mut message = format!("{name}: {}", failure.message);
            run.manifest.secrets.hide_in_message(&mut message);
            return Err(Problem::new(message).into());
        }
        let items = found.into_iter().map(|found| Item {
            uri: found.resource.uri.clone(),
            id: found.resource.location.id.clone(),
            origin: found.origin,
            is_chosen: found.is_chosen,
            is_mapped: true,
            content: Content::Listed(Box::new(found.resource)),
        });
        Ok(Self { items: items.collect(), notes, is_vendors_file: false, target: Some(target) })
    }

    fn of_manifest(run: &Run<'_>, vendor: &Vendor, path: &Path) -> Result<Self, Error> {
        let resources = manifest::read_for_one_target(path, vendor, &run.manifest.secrets)?;
        let items = resources.into_iter().filter(|it| !it.is_absent).map(|resource| Item {
            uri: resource.uri.clone(),
            id: resource.location.id.clone(),
            origin: Origin::User,
            is_chosen: true,
            is_mapped: true,
            content: Content::Wanted(resource),
        });
        Ok(Self { items: items.collect(), ..Self::default() })
    }

    fn of_vendors_file(vendor: &Vendor, path: &Path) -> Result<Self, Error> {
        let resources = ConfigurationFile::read(vendor, &[path])?.resources;
        let items = resources.into_iter().map(|(_, mut configured)| Item {
            id: configured.uri.clone(),
            uri: std::mem::take(&mut configured.uri),
            origin: configured.origin,
            is_chosen: true,
            is_mapped: configured.obstacle.is_none(),
            content: Content::Configured(configured),
        });
        Ok(Self { items: items.collect(), is_vendors_file: true, ..Self::default() })
    }

    pub(super) fn is_live(&self) -> bool {
        self.target.is_some()
    }

    /// Reads the items at these positions, if they are on a target.
    pub(super) fn read(&mut self, run: &Run<'_>, positions: impl Iterator<Item = usize>) {
        let Some(target) = self.target else { return };
        let listed = |at: usize| match &self.items[at].content {
            Content::Listed(resource) => Some((at, (target, &**resource))),
            _ => None,
        };
        let (positions, resources): (Vec<_>, Vec<_>) = positions.filter_map(listed).unzip();
        let readings = run.read_all(&resources, |_, reading| reading);
        for (at, reading) in positions.into_iter().zip(readings) {
            self.items[at].content = Content::Live(Box::new(reading));
        }
    }
}

/// A manifest is told by its name, or by a top-level `resources`.
fn is_manifest(path: &Path) -> Result<bool, Problem> {
    if path.is_dir() || source::is_named_as_manifest(path) {
        return Ok(true);
    }
    let text = decode_text(&source::name(path), source::read(path)?)?;
    Ok(text.starts_with('{') || text.starts_with("resources:") || text.contains("\nresources:"))
}

/// Whether a file is in the vendor's own language, or a manifest of which it knows the first resource.
pub(super) fn may_read(vendor: &Vendor, side: &Compared) -> Result<bool, Error> {
    let Compared::File(path) = side else { return Ok(true) };
    if !is_manifest(path)? {
        return Ok(vendor.description().reads_configurations);
    }
    let mut form = Form::default();
    let files = source::expand(&[path], &mut form);
    let docs: Vec<Doc> =
        files.iter().filter_map(|file| form.take(parts::parse(file))).flatten().collect();
    form.finish(())?;
    let mut resources =
        docs.iter().filter_map(|doc| doc.root().get("resources")).flat_map(|it| it.elements());
    let Some(uri) = resources.find_map(|it| it.get("uri")) else { return Ok(true) };
    let mut address = Address::default();
    address.uri = uri.text().into();
    Ok(vendor.backend().locate(&address).is_ok())
}
