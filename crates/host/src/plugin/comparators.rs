//! A plugin's normalisers and comparators, as the engine calls them.

use trueup_engine::{Answer, Comparators, Field, Side};
use trueup_sdk as sdk;
use trueup_sdk::boundary::operation;

use super::Plugin;

impl Comparators for Plugin {
    fn normalisers(&self) -> Vec<String> {
        self.description.normalisers.clone()
    }

    fn comparators(&self) -> Vec<String> {
        self.description.comparators.clone()
    }

    fn needs_siblings(&self, name: &str) -> bool {
        !self.description.lone_comparators.iter().any(|lone| lone == name)
    }

    fn normalise(
        &self,
        name: &str,
        text: &str,
        side: Side,
        context: &str,
    ) -> Result<Option<String>, String> {
        let side = if side == Side::Want { sdk::Side::Want } else { sdk::Side::Have };
        self.table.normalise(name, text, side, context).map_err(|error| error.message)
    }

    fn compare(&self, name: &str, field: &Field<'_>) -> Result<Answer, String> {
        let mut asked = sdk::Field::default();
        (asked.name, asked.context) = (field.name.into(), field.context.into());
        (asked.want, asked.have, asked.differs) =
            (field.want.clone(), field.have.clone(), field.differs);
        Ok(
            match self
                .table
                .call(operation::COMPARE, &(name, asked))
                .map_err(|error| error.message)?
            {
                sdk::Answer::Same => Answer::Same,
                sdk::Answer::Value(value) => Answer::Value(value),
                sdk::Answer::Fields(fields) => Answer::Fields(fields),
                sdk::Answer::NotUpdatable(why) => Answer::NotUpdatable(why),
                sdk::Answer::NotCompared(why) => Answer::NotCompared(why),
                _ => Answer::Default,
            },
        )
    }
}
