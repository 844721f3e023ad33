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
    let is_written_into =
        |path: &PathBuf| path.symlink_metadata().is_ok_and(|own| own.is_symlink() || is_empty_file(&own));
    let link = call.output_files().into_iter().find(|path| path.is_symlink());
    let path = link.or_else(|| possible_side_outputs(call).into_iter().find(is_written_into))?;
    Some(format!("into {}, which a second call would replace", path.display()))
}

/// Those of other inputs, and split debug information. Another call may be the one that writes them.
fn possible_side_outputs(call: &Call) -> Vec<PathBuf> {
    let has_one_output = call.links() || call.output().is_some();
    let mut paths = if has_one_output { Vec::new() } else { call.default_outputs(Role::Operand) };
    paths.extend(call.output_files().iter().map(|output| output.with_extension("dwo")));
    let inputs = call.words_with(Role::Source).chain(call.words_with(Role::Operand));
    for stem in inputs.filter_map(|input| Path::new(input).file_stem()) {
        let plain = format!("{}.dwo", stem.display());
        // A link puts the output's name first. gcc leaves out its `.out` or `.exe`.
        let starts = call.linked_file().into_iter().flat_map(|output| [output.to_owned(), output.with_extension("")]);
        paths.extend(starts.map(|start| PathBuf::from(format!("{}-{plain}", start.display()))));
        // gcc takes `/dev/null` for no name.
        paths.extend([format!("a-{plain}").into(), plain.into()]);
    }
    paths
}

fn is_same_file(first: &Metadata, second: &Metadata) -> bool {
    first.ino() == second.ino() && first.file_type() == second.file_type()
}

fn is_empty_file(file: &Metadata) -> bool {
    file.is_file() && file.len() == 0
}
