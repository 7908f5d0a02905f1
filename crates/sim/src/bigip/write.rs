//! Creating, changing and deleting objects of any kind.

use std::collections::HashSet;

use serde_json::Value;

use super::failure::{Failure, Outcome};
use super::fields::{Reader, all_targets, bad_value, entries, written_path};
use super::files::Uploads;
use super::kinds::{self, Fields, Kind, text};
use super::store::{Name, Object, Store, key_of};
use super::uri::Place;
use super::{data_groups, files, network, policies, pools, profiles, virtuals};

/// One write, sent alone or queued in a transaction.
pub(super) struct Command {
    pub method: String,
    /// Under `/mgmt/tm/`, still percent-encoded.
    pub path: String,
    pub query: String,
    pub body: Fields,
}

#[derive(Clone, Default)]
pub(super) struct Device {
    pub store: Store,
    pub uploads: Uploads,
    pub factory_keys: HashSet<String>,
}

/// An object on its way into the store, for its kind's own rules to check and complete.
pub(super) struct Change<'a> {
    pub object: Object,
    pub old: Option<&'a Object>,
    pub sent: &'a Fields,
}

impl Device {
    /// Runs commands all or nothing, and returns the key of the last object written.
    pub(super) fn run<'a>(
        &mut self,
        commands: impl IntoIterator<Item = &'a Command>,
        keep: bool,
    ) -> Outcome<Option<String>> {
        let outcome = commands
            .into_iter()
            .try_fold(None, |_, command| self.execute(command))
            .and_then(|key| profiles::check_key_pairs(&self.store).map(|()| key));
        if keep && outcome.is_ok() {
            self.store.commit();
        } else {
            self.store.roll_back();
        }
        outcome
    }

    fn execute(&mut self, command: &Command) -> Outcome<Option<String>> {
        let Command { method, path, body, .. } = command;
        let key = match (method.as_str(), self.store.locate(path)?) {
            ("POST", Place::Collection { kind, key }) => {
                if kind.path == "ltm/policy" && text(body, "command") == "publish" {
                    return policies::publish(&mut self.store, body).map(|()| None);
                }
                let key = self.create(kind, &key, body)?;
                policies::check_editable(&self.store, &key)?;
                key
            }
            ("PATCH" | "PUT", Place::Object { object, .. }) => {
                let old = object.clone();
                if policies::asks_for_draft(&old, command) {
                    return policies::create_draft(&mut self.store, &old).map(Some);
                }
                policies::check_editable(&self.store, &old.key)?;
                self.update(&old, body, method == "PUT")?;
                old.key
            }
            ("DELETE", Place::Object { object, .. }) if !object.kind.singleton => {
                let old = object.clone();
                if old.kind.is_child() {
                    policies::check_editable(&self.store, &old.key)?;
                }
                return self.delete(&old).map(|()| None);
            }
            (_, Place::Entries(entries)) => {
                let (owner, fields) = (entries.owner.clone(), entries.edited(method, body)?);
                self.update(&owner, &fields, false)?;
                owner.key
            }
            _ => return Err(Failure::bad_method(method)),
        };
        virtuals::settle_profiles(self, &key)?;
        Ok(Some(key))
    }

    /// Creates an object that the device makes by itself.
    pub(super) fn create_implied(&mut self, kind: &str, body: &Value) -> Outcome<String> {
        let known = kinds::named(kind).zip(body.as_object());
        let (kind, body) = known.ok_or_else(|| Failure::unregistered(kind))?;
        self.create(kind, kind.path, body)
    }

    pub(super) fn create(
        &mut self,
        kind: &'static Kind,
        collection: &str,
        body: &Fields,
    ) -> Outcome<String> {
        let name = self.name_for(kind, collection, body)?;
        let mut object = Object::blank(kind, name);
        let path = object.path();
        object.key = key_of(collection, &path);
        // Monitors of all types share one set of names, as do profiles and data groups.
        let shared = ["ltm/monitor", "ltm/profile", "ltm/persistence", "ltm/data-group"];
        let family = shared.into_iter().find(|family| kind.path.starts_with(family));
        let rival = family.and_then(|family| self.store.find(family, &path));
        if rival.or(self.store.get(&object.key)).is_some() {
            return Err(Failure::duplicate(kind.label, &path, object.name.partition()));
        }
        object.fields = profiles::starting_fields(&self.store, &object, text(body, "defaultsFrom"));
        let key = object.key.clone();
        self.save(Change { object, old: None, sent: body })?;
        Ok(key)
    }

    fn name_for(&self, kind: &'static Kind, collection: &str, body: &Fields) -> Outcome<Name> {
        let written = written_path(body)?;
        let is_forbidden = |c: char| c.is_whitespace() || c.is_control() || "~?#\"{}\\".contains(c);
        let is_rule = kind.path == "ltm/policy/rules";
        if kind.plain && kind.global {
            return Ok(Name { folder: String::new(), leaf: written.replace("  ", " ") });
        }
        if written.contains(|c| is_forbidden(c) && !((is_rule || kind.plain) && c == ' '))
            || Name::of(&written).leaf.is_empty()
        {
            return Err(bad_value("name", &written.into()));
        }
        let owner = collection.rsplit_once('/').and_then(|(owner, _)| self.store.get(owner));
        let home = owner.map(|owner| owner.name.clone()).unwrap_or_default();
        if kind.global {
            return Ok(Name { leaf: Name::of(&written).leaf, ..home });
        }
        if let Some(family) = kind.names {
            let reader = Reader { store: &self.store, kind, name: &home };
            return Ok(reader.target(family, &written)?.name.clone());
        }
        if kind.path == "ltm/pool/members" {
            return pools::member_name(&self.store, &written, &home);
        }
        let path = if written.starts_with('/') { written } else { format!("/Common/{written}") };
        let name = Name::of(&path);
        if kind.path == "net/route" && name.leaf.parse::<u8>().is_ok() && name.sub_path().is_some()
        {
            // A route may be named after its network, slash included.
            let network = Name::of(&name.folder);
            return Ok(Name { leaf: format!("{}/{}", network.leaf, name.leaf), ..network });
        }
        Ok(name)
    }

    fn update(&mut self, old: &Object, body: &Fields, replace: bool) -> Outcome<()> {
        let mut object = Object { uses: Vec::new(), ..old.clone() };
        if replace {
            // Settings go back to their defaults; fixed fields and the device's own stay.
            let kind = old.kind;
            object.fields = profiles::starting_fields(&self.store, old, old.text("defaultsFrom"));
            let is_fixed =
                |field: &str| kind.fixed.iter().any(|f| f.split('/').next() == Some(field));
            let stays = |field: &str| {
                is_fixed(field)
                    || kind.required.contains(&field)
                    || !kind.schema.forms.contains_key(field)
            };
            let staying = old.fields.clone().into_iter().filter(|(field, _)| stays(field));
            object.fields.extend(staying.filter(|_| !kind.open));
        }
        self.save(Change { object, old: Some(old), sent: body })
    }

    fn save(&mut self, mut change: Change) -> Outcome<()> {
        let (kind, sent) = (change.object.kind, change.sent);
        let lists: Vec<_> =
            kind.children.iter().filter_map(|child| Some((*child, inline(sent, child)?))).collect();
        self.enter_folder(&mut change.object)?;
        if kind.path == "ltm/snatpool" {
            pools::create_translations(self, &change)?;
        }
        let Object { name, fields, .. } = &mut change.object;
        let known = Reader { store: &self.store, kind, name }.apply(&kind.schema, fields, sent)?;
        if change.old.is_some() && known == 0 && lists.is_empty() {
            return Err(Failure::syntax("one or more properties must be specified"));
        }
        let is_given = |field: &&str| fields.contains_key(*field);
        let needed = kind.required.iter().filter(|f| change.old.is_none() || **f != "sourcePath");
        if let Some(field) = needed.copied().find(|field| !is_given(field)) {
            return Err(Failure::syntax(format!("the \"{field}\" property must be specified")));
        }
        self.apply_kind_rules(&mut change)?;
        check_fixed(&change)?;
        network::check_route_domains(&self.store, &change.object)?;

        let Change { mut object, old, .. } = change;
        let named = kind.names.and_then(|family| self.store.find(family, &object.path()));
        let targets = all_targets(&self.store, &kind.schema, &object.fields);
        object.uses.extend(targets.into_iter().chain(named).map(|target| target.key.clone()));
        let key = object.key.clone();
        self.store.put(object);
        for (child, list) in lists {
            self.replace_children(kind, &key, child, list)?;
        }
        old.inspect(|old| virtuals::release_address(&mut self.store, old));
        Ok(())
    }

    fn enter_folder(&self, object: &mut Object) -> Outcome<()> {
        let (kind, folder) = (object.kind, &object.name.folder);
        if kind.global || kind.singleton || kind.path == "sys/folder" && folder.is_empty() {
            return Ok(());
        }
        let folder = policies::home_folder(object);
        let found = self.store.find("sys/folder", folder);
        let key = found.ok_or_else(|| Failure::not_found("folder", folder))?.key.clone();
        object.uses.push(key);
        Ok(())
    }

    fn apply_kind_rules(&mut self, change: &mut Change) -> Outcome<()> {
        let store = &self.store;
        match change.object.kind.path {
            "auth/partition" => network::partition(self, change),
            "auth/user" => {
                let password = change.object.fields.shift_remove("password");
                change
                    .object
                    .fields
                    .extend(password.map(|hidden| ("encryptedPassword".into(), hidden)));
                Ok(())
            }
            "net/vlan" => network::vlan(store, change),
            "net/vlan/interfaces" => network::vlan_member(store, change),
            "net/route-domain" => network::route_domain(store, change),
            "net/self" => network::self_ip(change),
            "net/route" => network::route(store, change),
            "ltm/node" => pools::node(store, change),
            "ltm/pool/members" => pools::member(self, change),
            "ltm/data-group/internal" => data_groups::internal(change),
            "ltm/data-group/external" => data_groups::external(store, change),
            "ltm/rule" => data_groups::irule(store, change),
            "ltm/policy" => policies::policy(store, change),
            "ltm/policy/rules/actions" | "ltm/policy/rules/conditions" => policies::pad(change),
            "ltm/virtual" => virtuals::server(self, change),
            "ltm/virtual-address" => virtuals::address(store, change),
            "ltm/virtual/profiles" | "ltm/virtual/policies" => virtuals::attachment(store, change),
            path if path.starts_with("sys/file/") => files::load(&self.uploads, change),
            _ if change.object.kind.stock.is_some() => profiles::derived(store, change),
            _ => Ok(()),
        }
    }

    /// A sent list replaces the old one whole, so whatever an entry omits is reset.
    fn replace_children(
        &mut self,
        kind: &Kind,
        owner: &str,
        child: &str,
        list: &Value,
    ) -> Outcome<()> {
        let kind = kind.child(child).ok_or_else(|| Failure::unregistered(child))?;
        let collection = format!("{owner}/{child}");
        let old: Vec<_> = self.store.list(&collection).map(|entry| entry.key.clone()).collect();
        for key in old.iter() {
            self.store.remove(key);
        }
        for entry in entries(child, list)? {
            self.create(kind, &collection, &entry).map_err(|failure| match failure.status {
                409 if child == "profiles" => virtuals::duplicate_profiles(owner),
                _ => failure,
            })?;
        }
        Ok(())
    }

    fn delete(&mut self, object: &Object) -> Outcome<()> {
        let (label, path) = (object.kind.label, object.path());
        if self.factory_keys.contains(&object.key) {
            return Err(Failure::configuration(format!(
                "the factory {label} ({path}) cannot be deleted."
            )));
        }
        if let Some(user) = self.store.users(&object.key).next() {
            let user = self.store.owner(&user.key).unwrap_or(user);
            let by = user.path();
            return Err(match object.kind.path {
                "ltm/node" => Failure::invalid(format!(
                    "01070110:3: Node address '{path}' is referenced by a member of pool '{by}'."
                )),
                "ltm/snatpool" => Failure::invalid(format!(
                    "01070320:3: Snatpool {path} is still referenced by {by}."
                )),
                _ => Failure::in_use(label, &path, user.kind.label, &by),
            });
        }
        self.store.remove(&object.key);
        virtuals::release_address(&mut self.store, object);
        let root = self.store.find("sys/folder", &format!("/{path}"));
        match root.filter(|_| object.kind.path == "auth/partition").cloned() {
            Some(root) => self.delete(&root),
            None => Ok(()),
        }
    }
}

/// A subcollection's entries, written in either of the two forms that the device takes.
fn inline<'a>(sent: &'a Fields, child: &str) -> Option<&'a Value> {
    let in_reference = || sent.get(&format!("{child}Reference"))?.get("items");
    sent.get(child).or_else(in_reference).filter(|list| !list.is_null())
}

fn check_fixed(Change { object, old, .. }: &Change) -> Outcome<()> {
    fn at<'a>(object: &'a Object, field: &str) -> Option<&'a Value> {
        match field.split_once('/') {
            Some((block, inner)) => object.fields.get(block)?.get(inner),
            None => object.fields.get(field),
        }
    }
    let is_changed = |field: &&&str| old.is_some_and(|old| at(old, field) != at(object, field));
    object.kind.fixed.iter().find(is_changed).map_or(Ok(()), |field| Err(unchangeable(field)))
}

pub(super) fn unchangeable(field: &str) -> Failure {
    Failure::syntax(format!(
        "\"{field}\" may not be specified in the context of the \"modify\" command"
    ))
}

/// Records that an object alone holds something, such as an address or a tag.
pub(super) fn claim(store: &Store, object: &mut Object, thing: String) -> Outcome<()> {
    if let Some(holder) = store.users(&thing).find(|holder| holder.key != object.key) {
        let (path, holder) = (object.path(), holder.path());
        return Err(Failure::configuration(format!(
            "{path} and {holder} cannot have the same {thing}."
        )));
    }
    object.uses.push(thing);
    Ok(())
}
