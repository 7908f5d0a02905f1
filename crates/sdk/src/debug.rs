//! `Debug` for the types that hold configuration in clear. It leaves out every value, so that a
//! log line cannot give a secret away.

use std::fmt::{Debug, Formatter, Result};

use crate::{Address, Declared, Field, Location};

impl Debug for Address {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let mut fields = out.debug_struct("Address");
        fields.field("uri", &self.uri).field("method", &self.method);
        fields.field("is_absent", &self.is_absent).finish_non_exhaustive()
    }
}

impl Debug for Location {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let mut fields = out.debug_struct("Location");
        if self.secrets.is_empty() {
            fields.field("uri", &self.uri).field("id", &self.id).field("parents", &self.parents);
        }
        fields.field("tier", &self.tier).field("method", &self.method);
        fields.field("update", &self.update).finish_non_exhaustive()
    }
}

impl Debug for Declared {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        out.debug_struct("Declared").field("location", &self.location).finish_non_exhaustive()
    }
}

impl Debug for Field {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let mut fields = out.debug_struct("Field");
        fields.field("name", &self.name).field("differs", &self.differs).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn no_value_and_no_secret_name_is_shown() {
        let values = json!({"password": "marked"});
        let location =
            json!({"uri": "/marked", "id": "/marked", "secrets": ["marked"], "config": values});
        let address: Address = from_value(json!({"uri": "/a", "options": values})).unwrap();
        let declared: Declared =
            from_value(json!({"location": location, "config": values})).unwrap();
        let field: Field =
            from_value(json!({"name": "n", "want": values, "have": values})).unwrap();
        let shown = format!("{address:?} {declared:?} {field:?} {:?}", Location::new("/b"));
        assert!(
            !shown.contains("marked") && shown.contains("/a") && shown.contains("/b"),
            "{shown}"
        );
    }
}
