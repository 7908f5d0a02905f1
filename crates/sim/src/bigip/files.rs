//! Chunked uploads, and the file objects made from them.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::failure::{Failure, Outcome};
use super::write::Change;
use crate::http::Request;

const FOLDER: &str = "/var/config/rest/downloads/";

#[derive(Clone, Default)]
pub(super) struct Uploads(HashMap<String, Upload>);

#[derive(Clone, Default)]
struct Upload {
    bytes: Vec<u8>,
    total: usize,
    chunks: serde_json::Map<String, Value>,
}

impl Uploads {
    pub(super) fn receive(&mut self, name: &str, request: &Request) -> Outcome<Value> {
        let bad = |message| Failure::framework(400, message);
        if name.contains('/') {
            return Err(bad("The file name is not valid."));
        }
        let range = request.header("content-range").and_then(parse_range);
        let [start, end, total] =
            range.ok_or_else(|| bad("Content-Range must be START-END/TOTAL."))?;
        if end >= total || end.checked_sub(start).map(|span| span + 1) != Some(request.body.len()) {
            return Err(bad("Chunk byte count differs from the Content-Range header."));
        }
        let upload = self.0.entry(name.into()).or_default();
        if start == 0 {
            *upload = Upload { total, ..Upload::default() };
        }
        if start != upload.bytes.len() || total != upload.total {
            return Err(bad("The chunk does not follow the last one; start again from 0."));
        }
        upload.bytes.extend(&request.body);
        upload.chunks.insert(start.to_string(), request.body.len().into());
        Ok(json!({
            "remainingByteCount": total - upload.bytes.len(),
            "usedChunks": upload.chunks,
            "totalByteCount": total,
            "localFilePath": format!("{FOLDER}{name}"),
        }))
    }

    /// Runs `rm`. Like any utility, it reports a failure in its output and not in the status.
    pub(super) fn remove(&mut self, command: &Value) -> Value {
        let path = command["utilCmdArgs"].as_str().unwrap_or_default();
        let mut reply =
            json!({"kind": "tm:util:unix-rm:runstate", "command": "run", "utilCmdArgs": path});
        if path.strip_prefix(FOLDER).and_then(|name| self.0.remove(name)).is_none() {
            reply["commandResult"] =
                format!("/bin/rm: cannot remove '{path}': No such file or directory\n").into();
        }
        reply
    }

    /// Holds a whole file, as if it had been uploaded, and returns its `sourcePath`.
    pub(super) fn place(&mut self, name: &str, bytes: &[u8]) -> String {
        self.0.insert(
            name.into(),
            Upload { bytes: bytes.into(), total: bytes.len(), ..Upload::default() },
        );
        format!("file:{FOLDER}{name}")
    }

    fn content(&self, source: &str) -> Option<&[u8]> {
        let path = source.strip_prefix("file://").or(source.strip_prefix("file:"))?;
        let upload = self.0.get(path.strip_prefix(FOLDER)?)?;
        (upload.bytes.len() == upload.total).then_some(&upload.bytes)
    }
}

fn parse_range(header: &str) -> Option<[usize; 3]> {
    let (span, total) = header.split_once('/')?;
    let (start, end) = span.split_once('-')?;
    Some([start.parse().ok()?, end.parse().ok()?, total.parse().ok()?])
}

/// A file object keeps a checksum of what `sourcePath` held, and never shows the content.
pub(super) fn load(uploads: &Uploads, Change { object, sent, .. }: &mut Change) -> Outcome<()> {
    if !sent.contains_key("sourcePath") {
        return Ok(());
    }
    let source = object.text("sourcePath");
    let missing = || Failure::invalid(format!("Failed! exit_code (37): cannot read {source}."));
    let bytes = uploads.content(source).ok_or_else(missing)?;
    let revision = object.fields.get("revision").and_then(Value::as_u64).unwrap_or(0);
    object
        .set("checksum", format!("SHA1:{}:{}", bytes.len(), sha1_smol::Sha1::from(bytes).digest()));
    object.set("size", bytes.len());
    object.set("revision", revision + 1);
    object.set("lastUpdateTime", timestamp());
    object.set_if_absent("createTime", timestamp());
    if object.kind.path == "sys/file/data-group" {
        object.fields.remove("sourcePath");
    }
    Ok(())
}

pub(super) fn timestamp() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}
