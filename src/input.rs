//! The size limit and the decoding that all formats share.

use std::io::Read;

use crate::Error;

const MAX_FILE_BYTES: usize = 64 << 20;

/// Text without its byte order mark, which may also say that it is UTF-16.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// All that `reader` gives. It stops reading just past the limit.
pub fn read_limited(reader: impl Read) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    reader.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| Error::new(error.to_string()))?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Error::new(format!("the file is too large: the limit is {} MiB", MAX_FILE_BYTES >> 20)));
    }
    Ok(bytes)
}
