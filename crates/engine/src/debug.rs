//! `Debug` for the types that hold configuration in clear. It leaves out every value, so that a
//! log line cannot give a secret away.

use std::fmt::{Debug, Formatter, Result};

use crate::{Field, Placements};

impl Debug for Placements {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        out.debug_struct("Placements").finish_non_exhaustive()
    }
}

impl Debug for Field<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let mut fields = out.debug_struct("Field");
        fields.field("name", &self.name).field("differs", &self.differs).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{Doc, Kind};

    #[test]
    fn no_value_is_shown() {
        let kind =
            json!({"fields": {"key": {"disposition": "/keys[first]/value", "default": "marked"}}});
        let kind = Kind::from_node(Doc::from(&kind).root()).unwrap();
        let mapped = kind.map(Doc::from(&json!({})).root()).unwrap();
        let (want, have) = (mapped.config.root().to_value(), json!("marked"));
        assert!(want.to_string().contains("marked"));
        let field = Field { name: "keys", want, have, differs: true, context: "" };
        let shown = format!("{kind:?} {mapped:?} {field:?}");
        assert!(!shown.contains("marked"), "{shown}");
    }
}
