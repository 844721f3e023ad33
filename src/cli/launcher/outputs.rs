//! Lets the second call find the outputs as the first did.
//!
//! Tools write into an empty file or through a link, but replace a full file. And a link could take the first call's
//! output for a library of the same name.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use super::call::Call;

/// What each output was, if it was there.
pub struct EarlierOutputs(Vec<(PathBuf, Option<Metadata>)>);

impl EarlierOutputs {
    pub fn of(call: &Call) -> Self {
        Self(call.output_files().into_iter().map(|path| (path.clone(), path.symlink_metadata().ok())).collect())
    }

    /// No output was a symbolic link. One that is now leads to a file that is not ours to touch.
    pub fn restore(&self) -> io::Result<()> {
        for (path, earlier) in &self.0 {
            let Ok(now) = path.symlink_metadata() else { continue };
            if earlier.is_none() || now.is_symlink() {
                fs::remove_file(path)?;
            } else if now.is_file() && earlier.as_ref().is_some_and(|own| own.len() == 0 && own.ino() == now.ino()) {
                File::create(path)?;
            }
        }
        Ok(())
    }
}
