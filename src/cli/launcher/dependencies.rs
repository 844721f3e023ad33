//! Keeps the first call's files of dependencies.
//!
//! The second call asks for none. But a wrapper script may remove them in each run, or write them from the draft's path.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::call::{Call, Role};

pub struct SavedDependencies(Vec<(PathBuf, Vec<u8>)>);

impl SavedDependencies {
    /// Those that the call names, and those with the usual names.
    pub fn of(call: &Call) -> Self {
        let words = Vec::from_iter(call.words_with(Role::Dependencies));
        let separate = words.windows(2).filter(|pair| pair[0] == "-MF").map(|pair| pair[1]);
        let joined = words
            .iter()
            .filter_map(|word| ["-MF", "-Wp,-MD,", "-Wp,-MMD,"].iter().find_map(|flag| word.strip_prefix(flag)));
        let named = separate.chain(joined).map(PathBuf::from);
        let sources = call.sources().filter_map(|source| Path::new(&call.words[source]).file_name().map(Path::new));
        // Beside another output, a source's name may be that of a file which another call is writing.
        let stems = call.output().map_or_else(|| sources.collect(), |output| vec![output]);
        let usual = stems.into_iter().flat_map(|own| [own.with_extension("d"), own.with_added_extension("d")]);
        let files = named.chain(usual).filter(|path| path.is_file() && Some(path.as_path()) != call.output());
        Self(files.filter_map(|path| fs::read(&path).ok().map(|content| (path, content))).collect())
    }

    pub fn restore(&self) -> io::Result<()> {
        let mut changed = self.0.iter().filter(|(path, content)| fs::read(path).ok().as_ref() != Some(content));
        changed.try_for_each(|(path, content)| fs::write(path, content))
    }
}
