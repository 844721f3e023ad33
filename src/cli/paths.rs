//! What a path on the command line stands for.

use std::path::{Path, PathBuf};

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether this names a descriptor of the process, which others may be writing to as well.
pub fn is_open_descriptor(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name))
}

/// One spelling for all paths to a file, which need not exist.
pub fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let Some(folder) = whole.parent().map(resolved) else { return whole };
        match whole.file_name() {
            Some(name) => folder.join(name).canonicalize().unwrap_or_else(|_| folder.join(name)),
            None => folder.parent().unwrap_or(&folder).to_owned(),
        }
    })
}
