//! The local file that a file object's `file` option names.

use serde_json::{Map, Value};
use sha1_smol::Sha1;
use trueup_sdk::{Error, Result};

pub(crate) const OPTION: &str = "file";
pub(crate) const UPLOADS: &str = "/mgmt/shared/file-transfer/uploads/";
/// Where the device puts an upload.
pub(crate) const DOWNLOADS: &str = "/var/config/rest/downloads/";

pub(crate) struct LocalFile {
    pub bytes: Vec<u8>,
}

impl LocalFile {
    /// `None` if the options name no file.
    pub(crate) fn read(options: &Map<String, Value>) -> Result<Option<Self>> {
        let Some(path) = options.get(OPTION).and_then(Value::as_str) else { return Ok(None) };
        match trueup_sdk::read_file(path) {
            Ok(bytes) if bytes.is_empty() => {
                Err(Error::new(format!("{path} is empty, and the device takes no empty upload")))
            }
            Ok(bytes) => Ok(Some(Self { bytes })),
            Err(cause) => Err(Error::new(format!("cannot read {path}: {cause}"))),
        }
    }

    /// What the device reports for a file with this content.
    pub(crate) fn checksum(&self) -> String {
        format!("SHA1:{}:{}", self.bytes.len(), Sha1::from(&self.bytes).digest())
    }
}

/// An upload is named for its content, so that two runs cannot overwrite each other's.
pub(crate) fn upload_name(checksum: &str) -> String {
    format!("trueup-{}", checksum.rsplit(':').next().unwrap_or_default())
}
