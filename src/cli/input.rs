//! Reads an input.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};

use super::paths::is_standard_stream;
use crate::Input;
use crate::limits::MAX_BYTES_READ;

pub fn read(path: &Path) -> Result<Input> {
    read_naming_stdin(path, None)
}

/// Standard input is taken to be the file `stdin_name`.
pub fn read_naming_stdin(path: &Path, stdin_name: Option<&Path>) -> Result<Input> {
    let name = if is_standard_stream(path) { stdin_name.unwrap_or(Path::new("<stdin>")) } else { path };
    Ok(Input::new(name, read_bytes(path).with_context(|| name.display().to_string())?))
}

pub fn read_bytes(path: &Path) -> std::io::Result<Vec<u8>> {
    let reader: Box<dyn Read> =
        if is_standard_stream(path) { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES_READ).read_to_end(&mut bytes).map(|_| bytes)
}
