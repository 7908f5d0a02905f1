//! What a plugin says about itself.

use serde::{Deserialize, Serialize};

/// The version of the messages. It rises only if an old host could misread a new plugin.
pub(crate) const PROTOCOL: u32 = 1;

/// A plugin's name, rules and settings. Start from [`Description::new`].
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Description {
    #[doc(hidden)]
    pub protocol: u32,
    /// What a target's `plugin` calls it.
    pub name: String,
    /// The plugin's own version.
    pub version: String,
    /// One line for `trueup plugins`.
    pub about: String,
    /// Rule files, each as its name and its YAML or JSON text.
    pub rules: Vec<(String, String)>,
    /// A YAML or JSON mapping of the kinds that it ships, by name.
    pub kinds: String,
    /// A YAML list of the writes that `trueup check --write` tries. Each has a `question`, and `steps`
    /// that each have `resources` and may have `refused: true`. `SCRATCH` stands for a name and `NUMBER`
    /// for a number from 3000 to 3999, both picked at random, and `SETTING_name` for a URI setting. The
    /// first makes what holds the others.
    pub trials: String,
    /// The names that [`Plugin::normalise`](crate::Plugin::normalise) takes.
    pub normalisers: Vec<String>,
    /// The names that [`Plugin::compare`](crate::Plugin::compare) takes.
    pub comparators: Vec<String>,
    /// Those of `comparators` that look at their own field alone. They are spared its siblings.
    pub lone_comparators: Vec<String>,
    /// The keys of a target, besides those that the host reads itself.
    pub settings: Vec<Setting>,
    /// Those of `settings` that [`Plugin::locate`](crate::Plugin::locate) and a template get. A
    /// kind's parameter of the same name defaults to one.
    pub uri_settings: Vec<String>,
    /// The keys of a resource's `options`.
    pub options: Vec<Setting>,
    /// Whether a target may leave out `url`; see [`Plugin::default_url`](crate::Plugin::default_url).
    pub has_default_url: bool,
    /// The most reads that may run at once on one target.
    pub readers: usize,
    /// The most writes that may run at once on one target.
    pub writers: usize,
    /// Whether a target's writes go to [`Session::write_all`](crate::Session::write_all) together.
    pub writes_together: bool,
    /// Whether neighbouring creates in one [collection](crate::Location::collection) go there
    /// together, although other writes do not.
    pub merges_creates: bool,
    /// Whether [`Session::read_many`](crate::Session::read_many) is as good as a resource's own
    /// read: it gives a resource as absent only with proof, and serves just before a write too.
    pub bulk_reads_are_exact: bool,
    /// Whether removing a field gives it its default, which [`tidy`](crate::Plugin::tidy) leaves out.
    pub removes_to_defaults: bool,
    /// Whether a flag is shown only while it is true, so that one which shows is never as good as gone.
    pub shows_only_true_flags: bool,
    /// Whether an empty list says nothing if one of its elements is a resource of its own.
    pub empty_lists_yield: bool,
    /// Whether a target's `url` may list the units of a pair; see [`Target::units`](crate::Target::units).
    pub has_pairs: bool,
    /// Whether it can [read a configuration file](crate::Plugin::read_configuration).
    pub reads_configurations: bool,
}

impl Description {
    /// A plugin with no rules or settings, that reads and writes one resource at a time.
    pub fn new(name: &str, version: &str, about: &str) -> Self {
        let (name, version, about) = (name.into(), version.into(), about.into());
        Self { protocol: PROTOCOL, name, version, about, readers: 1, writers: 1, ..Self::default() }
    }
}

/// One key of a target, or of a resource's `options`. The host checks it before the plugin sees it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Setting {
    /// The key.
    pub name: String,
    /// What it takes.
    pub value_type: SettingType,
    /// Whether leaving it out is a mistake.
    pub is_required: bool,
}

/// What a [`Setting`] takes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SettingType {
    /// Text that never appears in any output.
    Secret,
    /// True or false.
    Flag,
    /// A file. The host resolves it against the manifest's folder.
    Path,
    /// Text.
    #[default]
    #[serde(other)]
    Text,
}

impl Setting {
    /// A key that may be left out.
    pub fn optional(name: &str, value_type: SettingType) -> Self {
        Self { name: name.into(), value_type, is_required: false }
    }

    /// A key that must be given.
    pub fn required(name: &str, value_type: SettingType) -> Self {
        Self { is_required: true, ..Self::optional(name, value_type) }
    }
}
