//! The size limit and the decoding that all formats share.

use std::borrow::Cow;
use std::io::Read;

use crate::Error;

/// Text without its byte order mark, which may also say that it is UTF-16.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// For a program that takes bytes. Only a file with the mark of UTF-16 is decoded.
pub fn without_byte_order_mark(bytes: &[u8]) -> Cow<'_, [u8]> {
    match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, length)) if encoding == encoding_rs::UTF_8 => bytes[length..].into(),
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().into_bytes().into(),
        None => bytes.into(),
    }
}

/// All that `reader` gives. It stops reading just past the limit.
pub fn read_limited(reader: impl Read, limit: usize) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|error| Error::new(error.to_string()))?;
    check_size(&bytes, limit).map(|()| bytes)
}

pub fn check_size(bytes: &[u8], limit: usize) -> Result<(), Error> {
    if bytes.len() > limit {
        return Err(Error::new(format!("the file is too large: the limit is {} MiB", limit >> 20)));
    }
    Ok(())
}
