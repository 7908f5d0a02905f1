//! Reading a file that a user names, which may be huge or have no end.

use std::fs::File;
use std::io::{Error, ErrorKind, Read, Result};
use std::path::Path;

const LIMIT: u64 = 512 << 20;

/// As [`std::fs::read`], for files under 512 MiB. Shared with the host, and not a stable API.
pub fn read_file(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    let too_large = || {
        Error::new(ErrorKind::FileTooLarge, format!("it is over the limit of {} MiB", LIMIT >> 20))
    };
    let mut file = File::open(path)?;
    // A pipe or a device has no size.
    let size = file.metadata()?.len();
    if size >= LIMIT {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize)?;
    file.by_ref().take(LIMIT - 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 == LIMIT - 1 && file.read(&mut [0])? > 0 {
        return Err(too_large());
    }
    Ok(bytes)
}
