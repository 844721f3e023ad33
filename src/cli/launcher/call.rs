//! Tells the words of a compiler's call apart.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::cli::compiler::{BuildCompiler, Compilation, PATH_FLAGS, program_position};

/// The known flags whose value may be the next word, besides those with a path. Any unknown flag stops the launcher.
const WITH_VALUE: &str = "-o -x -MF -MT -MQ -D -U -I -include -l -L --param -target -arch -meabi -mthread-model \
    -mllvm -Xassembler -Xlinker";
/// With these, the call makes no code.
const WITHOUT_CODE: [&str; 4] = ["-E", "-M", "-MM", "-fsyntax-only"];
/// The starts of those that would record a draft's name.
const NOT_FOR_DRAFTS: [&str; 3] = ["-MJ", "-save-temps", "--serialize-diagnostics"];
/// Our runs of the compiler start in another folder.
const SEARCH_PATHS: [&str; 2] = ["CPATH", "C_INCLUDE_PATH"];
/// They ask for a file of dependencies that no flag shows.
const DEPENDENCY_VARIABLES: [&str; 2] = ["DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A launcher, such as ccache.
    Launcher,
    Compiler,
    /// A C file.
    Source,
    /// `-o` or its value.
    Output,
    /// What asks for a file of dependencies.
    Dependencies,
    Other,
}

pub struct Call {
    pub words: Vec<String>,
    pub roles: Vec<Role>,
    directory: PathBuf,
}

fn role_of_flag(flag: &str) -> Role {
    if flag.starts_with("-o") {
        Role::Output
    } else if flag.starts_with("-M") || flag.starts_with("-Wp,-M") {
        Role::Dependencies
    } else {
        Role::Other
    }
}

impl Call {
    /// `None` unless `command` makes code of a C file.
    pub fn of(command: &[OsString]) -> Option<Self> {
        let words = command.iter().map(|word| word.to_str().map(str::to_owned)).collect::<Option<Vec<_>>>()?;
        let mut roles = vec![Role::Launcher; program_position(&words)];
        roles.push(Role::Compiler);
        let mut language = "none";
        while let Some(word) = words.get(roles.len()).map(String::as_str) {
            if WITHOUT_CODE.contains(&word) {
                return None;
            }
            let has_value = WITH_VALUE.split_whitespace().chain(PATH_FLAGS).any(|flag| flag == word);
            if let Some(joined) = word.strip_prefix("-x") {
                language = if has_value { words.get(roles.len() + 1)? } else { joined };
            }
            if word.starts_with(['-', '@']) {
                roles.extend(std::iter::repeat_n(role_of_flag(word), 1 + usize::from(has_value)));
            } else {
                let is_c = language == "c" || language == "none" && word.ends_with(".c");
                // A pipe can be read only once.
                roles.push(if is_c && Path::new(word).is_file() { Role::Source } else { Role::Other });
            }
        }
        let is_valid = roles.len() == words.len() && roles.contains(&Role::Source);
        is_valid.then_some(Self { words, roles, directory: std::env::current_dir().ok()? })
    }

    /// Their positions.
    pub fn sources(&self) -> impl Iterator<Item = usize> {
        (0..self.words.len()).filter(|&position| self.roles[position] == Role::Source)
    }

    pub fn words_with(&self, role: Role) -> impl Iterator<Item = &str> {
        self.words.iter().zip(&self.roles).filter(move |(_, own)| **own == role).map(|(word, _)| word.as_str())
    }

    pub fn output(&self) -> Option<&Path> {
        let position = self.roles.iter().rposition(|role| *role == Role::Output)?;
        let is_separate = self.words[position - 1] == "-o";
        Some(Path::new(if is_separate { self.words[position].as_str() } else { &self.words[position]["-o".len()..] }))
    }

    /// How the source at `position` is compiled.
    pub fn compilation(&self, position: usize) -> Compilation {
        let compiler = match BuildCompiler::of(&self.words, &self.directory) {
            // Unlike a recorded one, this program is going to run anyway.
            BuildCompiler::Unknown(program) | BuildCompiler::Missing(program) => BuildCompiler::Found(program.into()),
            known => known,
        };
        Compilation::new(
            &self.directory.join(&self.words[position]),
            self.directory.clone(),
            compiler,
            self.words.clone(),
        )
    }

    /// The way of building under which the source at `position` is left alone, if any.
    pub fn obstacle(&self, position: usize) -> Option<String> {
        let is_unfit = |word: &&String| {
            let mixes_dependencies = word.starts_with("-Wp,") && word.contains(",-M") && word.matches(",-").count() > 1;
            *word == "--" || mixes_dependencies || NOT_FOR_DRAFTS.iter().any(|start| word.starts_with(start))
        };
        let is_relative = |name: &&str| {
            let paths = std::env::var_os(name).filter(|paths| !paths.is_empty());
            paths.is_some_and(|paths| std::env::split_paths(&paths).any(|path| path.is_relative()))
        };
        if let Some(word) = self.words.iter().find(is_unfit) {
            Some(format!("with {word}"))
        } else if let Some(name) = SEARCH_PATHS.into_iter().find(is_relative) {
            Some(format!("with a relative path in {name}"))
        } else if let Some(name) = DEPENDENCY_VARIABLES.into_iter().find(|name| std::env::var_os(name).is_some()) {
            Some(format!("with {name}"))
        } else {
            self.compilation(position).obstacle()
        }
    }
}
