//! What F5OS does only through an action: setting a password, and importing or removing an image.

use serde_json::{Map, Value, json};
use trueup_sdk::{Error, Request, Result, Setting, SettingType};

use crate::catalogue::ACCOUNTS;
use crate::path::{Path, Step};
use crate::tree;

pub(crate) const IMAGES: &str = "images/image";
pub(crate) const IMPORT: &str = "/data/f5-utils-file-transfer:file/import";
pub(crate) const TRANSFERS: &str =
    "f5-utils-file-transfer:file/transfer-operations/transfer-operation";
pub(crate) const REMOVE_IMAGE: &str = "/data/f5-tenant-images:images/remove";

/// The options of an image's resource.
pub(crate) fn options() -> [Setting; 5] {
    [
        Setting::optional("import_url", SettingType::Text),
        Setting::optional("import_username", SettingType::Text),
        Setting::optional("import_password", SettingType::Secret),
        Setting::optional("import_insecure", SettingType::Flag),
        Setting::optional("import_folder", SettingType::Text),
    ]
}

/// Takes each account's `password` out of a body, where the device would refuse it. Returns the
/// requests that set them.
pub(crate) fn take_passwords(path: &Path, body: &mut Value) -> Vec<Request> {
    let is_password =
        |leaf: &Path| leaf.after(ACCOUNTS).is_some() && leaf.ends_with("user/config/password");
    let mut requests = Vec::new();
    tree::walk(path, body, |leaf, value| {
        if let Some((user, password)) =
            leaf.key_in(ACCOUNTS).filter(|_| is_password(leaf)).zip(tree::text(value))
        {
            let account = Path::of_entry(
                "openconfig-system:system/aaa/authentication/f5-system-aaa:users/user",
                user,
            );
            let action = account
                .join(Step::member("config"))
                .join(Step::member("f5-system-aaa:set-password"));
            requests.push(Request::new(
                "POST",
                &action.uri(),
                json!({"f5-system-aaa:password": password}),
            ));
        }
    });
    if !requests.is_empty() {
        tree::retain(path, body, |leaf, _| !is_password(leaf));
    }
    requests
}

/// Has the device fetch an image. It names the image after the file.
pub(crate) fn import_image(name: &str, options: &Map<String, Value>) -> Result<Request> {
    let option = |name: &str| options.get(name).and_then(Value::as_str);
    let url = option("import_url").ok_or_else(|| {
        Error::new(
            "the device does not have this image; give `options: {import_url: ...}` to import it",
        )
    })?;
    let parts =
        url.split_once("://").and_then(|(protocol, rest)| Some((protocol, rest.split_once('/')?)));
    let Some((protocol @ ("https" | "scp" | "sftp"), (server, file))) =
        parts.filter(|(_, (server, _))| !server.is_empty() && !server.contains('@'))
    else {
        return Err(Error::new(
            "`import_url` must be like https://host/path, or the same with scp or sftp, and hold no login",
        ));
    };
    if file.rsplit('/').next() != Some(name) {
        return Err(Error::new(format!(
            "`import_url` must end in {name}, since the device names an image after its file"
        )));
    }
    let port =
        server.rsplit_once(':').and_then(|(host, port)| Some((host, port.parse::<u16>().ok()?)));
    let mut input = json!({
        "protocol": protocol,
        "remote-host": port.map_or(server, |(host, _)| host).trim_matches(['[', ']']),
        "remote-file": if protocol == "https" { file.to_owned() } else { format!("/{file}") },
        "local-file": option("import_folder").unwrap_or("images/tenant"),
    });
    let optional = [
        ("remote-port", port.map(|(_, port)| port.into())),
        ("username", option("import_username").map(Into::into)),
        ("password", option("import_password").map(Into::into)),
        ("insecure", (options.get("import_insecure") == Some(&true.into())).then(|| json!([null]))),
    ];
    for (leaf, value) in optional {
        if let Some(value) = value {
            input[leaf] = value;
        }
    }
    Ok(Request::new("POST", IMPORT, input))
}

pub(crate) fn remove_image(name: &str) -> Request {
    Request::new("POST", REMOVE_IMAGE, json!({"name": name}))
}
