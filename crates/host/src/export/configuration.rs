//! Files in a vendor's own configuration language, which its plugin reads.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use trueup_doc::form::decode_text;
use trueup_doc::{Doc, Problem};
use trueup_sdk::{Configured, Live};

use crate::source;
use crate::vendor::Vendor;

pub(crate) struct ConfigurationFile {
    /// Each with the name of its file.
    pub resources: Vec<(Arc<str>, Configured)>,
}

impl ConfigurationFile {
    pub(crate) fn read(vendor: &Vendor, paths: &[impl AsRef<Path>]) -> Result<Self, Problem> {
        let (mut resources, mut positions) = (Vec::new(), HashMap::new());
        for path in paths {
            let name: Arc<str> = source::name(path.as_ref()).into();
            let text = decode_text(&name, source::read(path.as_ref())?)?;
            let read = vendor.backend().read_configuration(&text);
            let read = read.map_err(|error| Problem::new(error.message).at(&name, None))?;
            if let Some((line, message)) = read.mistake {
                return Err(Problem::new(message).at(&name, Some((line, 1))));
            }
            for resource in read.resources {
                let at = match paths.len() {
                    1 => resources.len(),
                    _ => *positions.entry(resource.uri.clone()).or_insert(resources.len()),
                };
                match resources.get_mut(at) {
                    Some(_) if resource.is_implied => {}
                    Some(earlier) => *earlier = (Arc::clone(&name), resource),
                    None => resources.push((Arc::clone(&name), resource)),
                }
            }
        }
        Ok(Self { resources })
    }

    /// One of its resources, as a read would have found it.
    pub(crate) fn reading(configured: &Configured, vendor: &Vendor) -> Result<(Doc, Live), String> {
        if configured.body.is_empty() {
            let mut alone = vendor.backend().read_configuration(&configured.source)?;
            let whole = alone.resources.pop().filter(|it| !it.body.is_empty());
            let mistake =
                || alone.mistake.map_or("it cannot be read".into(), |(_, message)| message);
            return Self::reading(&whole.ok_or_else(mistake)?, vendor);
        }
        let have = Doc::from_json("the resource", configured.body.as_str())
            .map_err(|it| it.to_string())?;
        let mut live = Live::default();
        live.context.clone_from(&configured.context);
        Ok((have, live))
    }
}
