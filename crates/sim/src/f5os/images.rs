//! The actions that import and remove tenant images. Nothing is really fetched.

use serde_json::{Value, json};

use super::refusal::{Outcome, ensure, yang_reply};
use super::schema::ROOT;
use super::tree::{all, at, items, merge, tidy};
use crate::faults::Faults;
use crate::http::{Reply, Request};

#[derive(Default)]
pub(super) struct Images {
    transfers: Vec<Value>,
}

impl Images {
    /// Returns nothing for a request that is about something else.
    pub(super) fn handle(
        &mut self,
        path: &str,
        request: &Request,
        tree: &mut Value,
        faults: &mut Faults,
    ) -> Option<Outcome<Reply>> {
        let input = || request.json().unwrap_or_default();
        Some(match (&*request.method, path) {
            ("POST", "/f5-utils-file-transfer:file/import") => self.start(&input()),
            ("GET", "/f5-utils-file-transfer:file/transfer-operations/transfer-operation") => {
                Ok(self.advance(tree, faults))
            }
            ("POST", "/f5-tenant-images:images/remove") => remove(at(&input(), "name"), tree),
            _ => return None,
        })
    }

    fn start(&mut self, input: &Value) -> Outcome<Reply> {
        for leaf in ["remote-host", "remote-file", "local-file"] {
            ensure(at(input, leaf).is_string(), || format!("missing element: {leaf}"))?;
        }
        self.transfers.push(
            json!({"remote-file-path": at(input, "remote-file"), "status": "In Progress (10.0%)"}),
        );
        Ok(yang_reply(
            200,
            &json!({"f5-utils-file-transfer:output": {"result": "File transfer is initiated."}}),
        ))
    }

    /// A transfer ends once it has been looked at.
    fn advance(&mut self, tree: &mut Value, faults: &mut Faults) -> Reply {
        let reply =
            yang_reply(200, &json!({"f5-utils-file-transfer:transfer-operation": self.transfers}));
        for transfer in self.transfers.iter_mut().filter(|it| it["status"] == "In Progress (10.0%)")
        {
            if faults.strikes("import-fails") {
                transfer["status"] = "HTTP Error 404".into();
                continue;
            }
            transfer["status"] = "         Completed".into();
            let name =
                transfer["remote-file-path"].as_str().and_then(|path| path.rsplit('/').next());
            merge(
                &ROOT,
                tree,
                json!({"f5-tenant-images:images": {"image": [{"name": name}]}}),
                false,
            );
            *tree = tidy(&ROOT, tree.take());
        }
        reply
    }
}

fn remove(name: &Value, tree: &mut Value) -> Outcome<Reply> {
    ensure(!all(tree, "tenants/tenant/config/image").contains(&name), || {
        "the image is in use".into()
    })?;
    let others = items(at(tree, "images/image")).iter().filter(|image| image["name"] != *name);
    tree["f5-tenant-images:images"]["image"] = others.cloned().collect();
    *tree = tidy(&ROOT, tree.take());
    Ok(yang_reply(200, &json!({"f5-tenant-images:output": {"result": "Successful."}})))
}
