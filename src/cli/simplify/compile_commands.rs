//! Takes each C file's flags from a build's `compile_commands.json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cli::compiler::{BuildCompiler, Compilation};
use crate::cli::input::read_bytes;
use crate::cli::paths::resolved;
use crate::input::decode;

#[derive(serde::Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// The database that `-p` names.
pub fn file_at(path: &Path) -> PathBuf {
    if path.is_dir() { path.join("compile_commands.json") } else { path.to_owned() }
}

/// The C files of the database at `path`, or in that folder. A file that is built twice counts once.
pub fn read(path: &Path) -> Result<BTreeMap<PathBuf, Compilation>> {
    let path = file_at(path);
    let parse = || {
        let entries: Vec<Entry> = serde_json::from_str(&decode(&read_bytes(&path)?))?;
        let mut compilations = BTreeMap::<PathBuf, Compilation>::new();
        for entry in entries.into_iter().filter(|entry| entry.file.extension().is_some_and(|ending| ending == "c")) {
            let directory = path.with_file_name(&entry.directory);
            let words = entry.arguments.or_else(|| shlex::split(&entry.command?));
            let words = words.with_context(|| format!("no command can be read for {}", entry.file.display()))?;
            let named = directory.join(entry.file);
            let compiler = BuildCompiler::of(&words, &directory);
            let found = Compilation::new(&named, directory, compiler, words);
            let slot = compilations.entry(resolved(&named));
            slot.and_modify(|first| first.add_other_way(&found)).or_insert(found);
        }
        anyhow::Ok(compilations)
    };
    parse().with_context(|| path.display().to_string())
}
