//! A web site's `config/web`, `config/appsettings` and `config/connectionstrings`: windows on its `siteConfig`.

use serde_json::{Map, Value, json};

use super::error::{Outcome, Refusal};
use super::id::Id;
use super::kinds::web::{SECRET_SETTINGS, SITE_CONFIG};
use super::writes::object_body;
use super::{Arm, draft, tree};
use crate::http::{Reply, Request};

pub(super) fn covers(id: &Id) -> bool {
    id.is_a("Microsoft.Web/sites/config")
        && (is_app_settings(id) || is_connection_strings(id) || id.name.eq_ignore_ascii_case("web"))
}

fn is_app_settings(id: &Id) -> bool {
    id.name.eq_ignore_ascii_case("appsettings")
}

fn is_connection_strings(id: &Id) -> bool {
    id.name.eq_ignore_ascii_case("connectionstrings")
}

impl Arm {
    pub(super) fn serve_site_config(&mut self, id: &Id, request: &Request) -> Outcome<Reply> {
        let sent = || match tree::take(&mut object_body(request)?, "properties") {
            Some(Value::Object(properties)) => Ok(properties),
            _ => Err(Refusal::bad_content("The body needs a 'properties' object.")),
        };
        let config = match (request.method.as_str(), is_app_settings(id)) {
            ("PUT", _) if is_connection_strings(id) => {
                let entry = |(name, it): (String, Value)| json!({"name": name, "connectionString": it["value"], "type": it["type"]});
                json!({"connectionStrings": Value::from_iter(sent()?.into_iter().map(entry))})
            }
            (method, _) if is_connection_strings(id) => {
                return Err(Refusal::method_not_allowed(method));
            }
            ("GET", false) => return self.show_site_config(id),
            ("PUT" | "PATCH", false) => sent()?.into(),
            ("PUT", true) => {
                let pairs = sent()?.into_iter().map(|(k, v)| json!({"name": k, "value": v}));
                json!({"appSettings": Value::from_iter(pairs)})
            }
            (method, _) => return Err(Refusal::method_not_allowed(method)),
        };
        let site = id.root();
        self.check_idle(site, request)?;
        let mut body = self.estate.find(site)?.body.clone();
        tree::set(&mut body, SITE_CONFIG, config);
        let change = draft::stage(&self.estate, site, body, "")?;
        self.estate.commit(change);
        self.show_site_config(id)
    }

    pub(super) fn show_site_config(&self, id: &Id) -> Outcome<Reply> {
        let site = &self.estate.find(id.root())?.body;
        let mut properties = tree::get(site, SITE_CONFIG).clone();
        if is_app_settings(id) {
            let settings = tree::items(&properties, "appSettings").iter();
            let pairs =
                settings.map(|pair| (tree::text(pair, "name").into(), pair["value"].clone()));
            properties = Map::from_iter(pairs).into();
        } else if is_connection_strings(id) {
            let entries = tree::items(&properties, "connectionStrings").iter();
            let entry = |it: &Value| {
                (
                    tree::text(it, "name").into(),
                    json!({"value": it["connectionString"], "type": it["type"]}),
                )
            };
            properties = Map::from_iter(entries.map(entry)).into();
        } else {
            for name in SECRET_SETTINGS {
                tree::set(&mut properties, name, Value::Null);
            }
        }
        let view = json!({
            "id": id.text(), "name": id.name, "type": "Microsoft.Web/sites/config",
            "location": site["location"], "properties": properties,
        });
        Ok(Reply::json(200, &view))
    }
}
