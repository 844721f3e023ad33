//! Lets the second call find the outputs as the first did.
//!
//! Tools write into an empty file or through a link, but replace a full file. And a link could take the first call's
//! output for a library of the same name.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::call::{Call, Role};

/// What each output was, if it was there.
pub struct EarlierOutputs(Vec<(PathBuf, Option<Metadata>)>);

impl EarlierOutputs {
    pub fn of(call: &Call) -> Self {
        Self(call.output_files().into_iter().map(|path| (path.clone(), path.symlink_metadata().ok())).collect())
    }

    /// Whether a file that was there has got another name. It can then be neither written into nor replaced.
    pub fn have_gained_a_name(&self) -> bool {
        self.0.iter().any(|(path, earlier)| match (earlier, path.symlink_metadata()) {
            (Some(earlier), Ok(now)) => is_same_file(earlier, &now) && now.nlink() > earlier.nlink(),
            _ => false,
        })
    }

    /// A new name goes, since a wrapper script may have linked it to a file that is not ours to touch.
    pub fn restore(&self) -> io::Result<()> {
        for (path, earlier) in &self.0 {
            let Ok(now) = path.symlink_metadata() else { continue };
            match earlier.as_ref().filter(|own| is_same_file(own, &now)) {
                None => fs::remove_file(path)?,
                Some(same) if is_empty_file(same) => drop(File::create(path)?),
                Some(_) => {}
            }
        }
        Ok(())
    }
}

/// As [`Call::obstacle`], for a file that the first call may write into, and that cannot be restored.
pub fn obstacle(call: &Call) -> Option<String> {
    let link = call.output_files().into_iter().find(|path| path.is_symlink());
    let path = link.or_else(|| fragile_output_of_other_input(call))?;
    Some(format!("into {}, which a second call would replace", path.display()))
}

/// These are not restored, since another call may be the one that writes them.
fn fragile_output_of_other_input(call: &Call) -> Option<PathBuf> {
    if call.links() || call.output().is_some() {
        return None;
    }
    let is_fragile = |file: Metadata| file.is_symlink() || is_empty_file(&file);
    call.default_outputs(Role::Operand).into_iter().find(|path| path.symlink_metadata().is_ok_and(is_fragile))
}

/// Compilers have many rules for the names of `.dwo` files, but put them beside the output or in the current folder.
/// The call need not show `-gsplit-dwarf`: a wrapper script may add it.
pub fn linked_debug_file(call: &Call) -> Option<PathBuf> {
    let beside_output = call.output().and_then(Path::parent);
    let folders = beside_output.into_iter().chain([Path::new(".")]).filter_map(|folder| folder.read_dir().ok());
    let mut paths = folders.flatten().flatten().map(|entry| entry.path());
    paths.find(|path| path.extension().is_some_and(|ending| ending == "dwo") && path.is_symlink())
}

fn is_same_file(first: &Metadata, second: &Metadata) -> bool {
    first.ino() == second.ino() && first.file_type() == second.file_type()
}

fn is_empty_file(file: &Metadata) -> bool {
    file.is_file() && file.len() == 0
}
