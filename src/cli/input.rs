//! Reads an input, and tells its format.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use scoptrim::LlvmFile;

use super::paths::is_standard_stream;

/// More than any format takes, so that it is they that refuse a larger file.
const READ_LIMIT: u64 = 65 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Jscop,
    C,
    Llvm,
}

pub struct Input {
    /// What messages call it.
    pub name: String,
    pub bytes: Vec<u8>,
    pub language: Language,
}

impl Input {
    pub fn read(path: &Path) -> Result<Self> {
        let name = if is_standard_stream(path) { "<stdin>".to_owned() } else { path.display().to_string() };
        let bytes = read_bytes(path).context(name.clone())?;
        Ok(Self { name, language: language(path, &bytes), bytes })
    }
}

/// Text without its byte order mark, which may also say that it is UTF-16.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub fn read_bytes(path: &Path) -> std::io::Result<Vec<u8>> {
    let reader: Box<dyn Read> =
        if is_standard_stream(path) { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
    let mut bytes = Vec::new();
    reader.take(READ_LIMIT).read_to_end(&mut bytes).map(|_| bytes)
}

/// By its name or else by its start: JSCoP is a JSON object.
fn language(path: &Path, bytes: &[u8]) -> Language {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let starts_as_json = bytes.iter().find(|byte| byte.is_ascii_graphic()).is_none_or(|first| b"{[".contains(first));
    if [".c", ".h", ".i"].iter().any(|ending| name.ends_with(ending)) {
        Language::C
    } else if names_bitcode(path).is_some() {
        Language::Llvm
    } else if name.contains(".jscop") || name.ends_with(".json") || starts_as_json {
        Language::Jscop
    } else if LlvmFile::recognizes(bytes) {
        Language::Llvm
    } else {
        Language::C
    }
}

/// Whether the name of a file says that it is bitcode, or that it is IR as text.
pub fn names_bitcode(path: &Path) -> Option<bool> {
    let extension = path.extension()?.to_ascii_lowercase();
    (extension == "bc" || extension == "ll").then_some(extension == "bc")
}
