//! Management groups, managed identities and role assignments.

use serde_json::json;

use super::{Kind, Location, Patch, TRACKED};
use crate::azure::draft::Draft;
use crate::azure::error::{Outcome, Refusal};
use crate::azure::operations::Form;
use crate::azure::{ZERO_GUID, guid, tree};

const ROLE: &str = "properties/roleDefinitionId";
const PRINCIPAL: &str = "properties/principalId";

pub(super) const KINDS: &[Kind] = &[
    Kind {
        name: "Microsoft.Management/managementGroups",
        create: Form::BothHeaders,
        delete: Form::BothHeaders,
        location: Location::Absent,
        reports_state: false,
        rewrite: |draft| {
            draft.set("properties/tenantId", ZERO_GUID);
            draft.defaults(&json!({"displayName": draft.id.name}))
        },
        ..TRACKED
    },
    Kind {
        name: "Microsoft.ManagedIdentity/userAssignedIdentities",
        reports_state: false,
        links_to_itself: true,
        rewrite: rewrite_identity,
        ..TRACKED
    },
    Kind {
        name: "Microsoft.ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials",
        location: Location::Absent,
        reports_state: false,
        links_to_itself: true,
        required: &["properties/issuer", "properties/audiences"],
        ..TRACKED
    },
    Kind {
        name: "Microsoft.Authorization/roleAssignments",
        patch: Patch::Unsupported,
        location: Location::Absent,
        reports_state: false,
        required: &[PRINCIPAL, ROLE],
        fixed: &[PRINCIPAL, ROLE],
        rewrite: rewrite_role_assignment,
        ..TRACKED
    },
];

fn rewrite_identity(draft: &mut Draft) -> Outcome {
    let key = draft.id.key();
    draft.set("properties/tenantId", ZERO_GUID);
    draft.set(PRINCIPAL, guid(&key));
    draft.set("properties/clientId", guid(&format!("client {key}")));
    Ok(())
}

fn rewrite_role_assignment(draft: &mut Draft) -> Outcome {
    let role = draft.text(ROLE).rsplit('/').next().unwrap_or_default();
    let top = draft.id.lineage().last().map(|top| top.text()).unwrap_or_default();
    draft.set(ROLE, format!("{top}/providers/Microsoft.Authorization/roleDefinitions/{role}"));
    let Some(scope) = draft.id.parent.as_deref() else { return Ok(()) };
    draft.set("properties/scope", scope.text());

    let mut others = draft.estate.inside(scope).filter(|it| it.id.key() != draft.id.key());
    let grant = ["properties/scope", PRINCIPAL, ROLE];
    if others.any(|it| grant.iter().all(|path| tree::text(&it.body, path) == draft.text(path))) {
        return Err(Refusal::new(409, "RoleAssignmentExists", "The role is assigned already."));
    }
    Ok(())
}
