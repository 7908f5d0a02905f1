//! The rule files, and the comparisons that they name because data cannot express them.

mod connection_string;
mod elsewhere;
mod exclusive;
mod fields;
mod owned;
mod policy;
mod sku;
mod spelling;

pub(crate) use exclusive::drop_contradicted;
use trueup_sdk::{Answer, Description, Error, Field, Result};

type Normaliser = fn(&str) -> Option<String>;
type Comparator = fn(&Field) -> Answer;

/// `general.yaml` holds for every type. The others are the curated layer.
const RULE_FILES: [(&str, &str); 8] = [
    ("general.yaml", include_str!("../../rules/general.yaml")),
    ("compute.yaml", include_str!("../../rules/compute.yaml")),
    ("data.yaml", include_str!("../../rules/data.yaml")),
    ("integration.yaml", include_str!("../../rules/integration.yaml")),
    ("management.yaml", include_str!("../../rules/management.yaml")),
    ("network.yaml", include_str!("../../rules/network.yaml")),
    ("services.yaml", include_str!("../../rules/services.yaml")),
    ("web.yaml", include_str!("../../rules/web.yaml")),
];

const NORMALISERS: [(&str, Normaliser); 18] = [
    ("domain", spelling::domain),
    ("fixed-duration", spelling::fixed_duration),
    ("folder", spelling::folder),
    ("gibibytes", spelling::gibibytes),
    ("hex", spelling::hex),
    ("id", spelling::id),
    ("major-version", spelling::major_version),
    ("mysql-charset", spelling::mysql_charset),
    ("own-name", spelling::own_name),
    ("region", spelling::region),
    ("role-id", spelling::role_id),
    ("role-type", spelling::role_type),
    ("service-scope", spelling::service_scope),
    ("switch", spelling::switch),
    ("time-of-day", spelling::time_of_day),
    ("timespan", spelling::timespan),
    ("url", spelling::url),
    ("word", spelling::word),
];

const COMPARATORS: [(&str, Comparator); 23] = [
    ("auto-grown", owned::auto_grown),
    ("autoscaled", owned::autoscaled),
    ("base-url", elsewhere::base_url),
    ("chosen-if-empty", fields::chosen_if_empty),
    ("chosen-if-zero", fields::chosen_if_zero),
    ("database-sku", sku::of_database),
    ("follows-name", owned::follows_name),
    ("identity-type", fields::identity_type),
    ("masked-parts", connection_string::compare_visible_parts),
    ("named-value", elsewhere::named_value),
    ("one-form", fields::one_form),
    ("one-primary", owned::one_primary),
    ("one-source", fields::one_source),
    ("partitioned-size", fields::partitioned_size),
    ("plan-sku", sku::of_plan),
    ("raw-xml", policy::compare_raw),
    ("secure-value", elsewhere::secure_value),
    ("site-kind", sku::kind_of_site),
    ("stamped", owned::stamped),
    ("storage-kind", sku::kind_of_storage),
    ("storage-sku", sku::of_storage),
    ("throughput", elsewhere::throughput),
    ("version-prefix", fields::version_prefix),
];

pub(crate) fn describe(description: &mut Description) {
    description.rules = RULE_FILES.map(|(name, text)| (name.into(), text.into())).into();
    description.normalisers = NORMALISERS.map(|(name, _)| name.into()).into();
    description.comparators = COMPARATORS.map(|(name, _)| name.into()).into();
}

pub(crate) fn normalise(name: &str, text: &str) -> Option<String> {
    let (_, normaliser) = NORMALISERS.iter().find(|(known, _)| *known == name)?;
    normaliser(text)
}

pub(crate) fn compare(name: &str, field: &Field) -> Result<Answer> {
    let (_, comparator) = (COMPARATORS.iter().find(|(known, _)| *known == name))
        .ok_or_else(|| Error::new(format!("there is no comparator `{name}`")))?;
    // Each of them only takes a closer look at a difference.
    Ok(if field.differs { comparator(field) } else { Answer::Default })
}
