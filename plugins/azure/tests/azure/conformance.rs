//! The checks that every plugin should pass.

use trueup_azure::Azure;
use trueup_testkit::Lab;

#[test]
fn the_transport_conforms() {
    let group = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shop";
    let resources = |word: &str| {
        format!(
            "
- uri: {group}?api-version=2021-04-01
  config: {{location: East US, tags: {{env: {word}}}}}
- uri: {group}/providers/Microsoft.Network/routeTables/out?api-version=2023-09-01
  config: {{location: East US, tags: {{env: {word}}}}}
"
        )
    };
    let lab = Lab::start::<Azure>();
    trueup_testkit::run_lifecycle::<Azure>(lab.sim.target(), &resources("a"), &resources("b"));
}
