//! Tells the words of a compiler's call apart.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::linking;
use crate::c::takes_next_word;
use crate::cli::compiler::{BuildCompiler, Compilation, is_clang, program_position};
use crate::cli::paths::resolved;

/// With these, the call makes no code.
const WITHOUT_CODE: [&str; 4] = ["-E", "-M", "-MM", "-fsyntax-only"];
/// The starts of those that would record a draft's name or text, or report on both calls.
const NOT_FOR_DRAFTS: [&str; 7] = [
    "-MJ",
    "-gembed-source",
    "-save-temps",
    "--serialize-diagnostics",
    "-grecord-command-line",
    "-grecord-gcc-switches",
    "-fopt-info",
];
/// They ask for a file of dependencies that no flag shows.
const DEPENDENCY_VARIABLES: [&str; 2] = ["DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"];

const CXX_ENDINGS: [&str; 5] = [".cpp", ".cc", ".cxx", ".c++", ".C"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A launcher, such as ccache.
    Launcher,
    Compiler,
    /// A C file, or a C++ file that clang compiles.
    Source,
    /// Any other file.
    Operand,
    /// `-o` or its value.
    Output,
    /// What asks for a file of dependencies.
    Dependencies,
    /// A library, or an option for the linker.
    Linking,
    Other,
}

pub struct Call {
    pub words: Vec<String>,
    pub roles: Vec<Role>,
    /// For the position of each C++ source, the value of `-x` there.
    pub cxx_sources: BTreeMap<usize, String>,
    directory: PathBuf,
}

fn role_of_flag(flag: &str) -> Role {
    if flag.starts_with("-o") {
        Role::Output
    } else if flag.starts_with("-M") || flag.starts_with("-Wp,-M") {
        Role::Dependencies
    } else if ["-l", "-Wl,", "-Xlinker"].iter().any(|start| flag.starts_with(start)) {
        Role::Linking
    } else {
        Role::Other
    }
}

impl Call {
    /// `None` unless `command` makes code of a source.
    pub fn of(command: &[OsString]) -> Option<Self> {
        let words = command.iter().map(|word| word.to_str().map(str::to_owned)).collect::<Option<Vec<_>>>()?;
        let mut roles = vec![Role::Launcher; program_position(&words)];
        roles.push(Role::Compiler);
        let (mut language, mut cxx_sources) = ("none", BTreeMap::new());
        let takes_ir = is_clang(words.get(roles.len() - 1)?);
        while let Some(word) = words.get(roles.len()).map(String::as_str) {
            if WITHOUT_CODE.contains(&word) {
                return None;
            }
            let has_value = takes_next_word(word);
            if let Some(joined) = word.strip_prefix("-x") {
                language = if has_value { words.get(roles.len() + 1)? } else { joined };
            }
            if word.starts_with(['-', '@']) {
                roles.extend(std::iter::repeat_n(role_of_flag(word), 1 + usize::from(has_value)));
            } else {
                let is_c = language == "c" || language == "none" && word.ends_with(".c");
                let is_named_cxx = language == "none" && CXX_ENDINGS.iter().any(|ending| word.ends_with(ending));
                let is_cxx = takes_ir && (language == "c++" || is_named_cxx);
                if is_cxx {
                    cxx_sources.insert(roles.len(), language.to_owned());
                }
                roles.push(if is_c || is_cxx { Role::Source } else { Role::Operand });
            }
        }
        let is_valid = roles.len() == words.len() && roles.contains(&Role::Source);
        is_valid.then_some(Self { words, roles, cxx_sources, directory: std::env::current_dir().ok()? })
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

    /// Its first file, if the program may be one that runs that, as `sh` and `env` do. Without the word, it would run
    /// a source.
    fn possible_script(&self) -> Option<&str> {
        let is_unknown = matches!(BuildCompiler::of(&self.words, &self.directory), BuildCompiler::Unknown(_));
        let first = self.roles.iter().position(|role| matches!(role, Role::Source | Role::Operand))?;
        (is_unknown && self.roles[first] == Role::Operand).then(|| self.words[first].as_str())
    }

    /// The first word that names a pipe or the like.
    fn stream(&self) -> Option<&str> {
        let is_stream = |path: &str| {
            let is_special = std::fs::metadata(path).is_ok_and(|own| !own.is_file() && !own.is_dir());
            path != "/dev/null"
                && (is_special || ["/dev/std", "/dev/fd/", "/self/fd/"].iter().any(|own| path.contains(own)))
        };
        let output = self.output().and_then(Path::to_str);
        let others = self.words.iter().zip(&self.roles).filter(|(_, role)| **role != Role::Output);
        others.map(|(word, _)| word.as_str()).chain(output).find(|word| is_stream(word))
    }

    pub fn links(&self) -> bool {
        !self.words_with(Role::Other).any(|word| word == "-c" || word == "-S")
    }

    /// The output, if the call links.
    fn linked_file(&self) -> Option<&Path> {
        self.links().then(|| self.output().unwrap_or(Path::new("a.out")))
    }

    /// The files that its sources end up in.
    pub fn output_files(&self) -> Vec<PathBuf> {
        match self.linked_file().or(self.output()) {
            Some(output) if output == Path::new("-") && !self.links() => Vec::new(),
            Some(output) => vec![output.to_owned()],
            None => self.default_outputs(Role::Source),
        }
    }

    /// Where the inputs with this `role` go, in a call that neither links nor names an output.
    pub fn default_outputs(&self, role: Role) -> Vec<PathBuf> {
        let ending = if self.words_with(Role::Other).any(|word| word == "-S") { "s" } else { "o" };
        let names = self.words_with(role).filter_map(|input| Path::new(input).file_name());
        names.map(|name| Path::new(name).with_extension(ending)).collect()
    }

    /// The first word by which the call may read its own output, which a second call would find replaced.
    fn word_for_own_output(&self) -> Option<&str> {
        let outputs = Vec::from_iter(self.output_files().iter().map(|output| resolved(output)));
        let is_output = |input: &&str| outputs.contains(&resolved(Path::new(input)));
        let operand = self.words_with(Role::Operand).find(is_output);
        operand.or_else(|| linking::input_named(self.linked_file()?, self.words_with(Role::Linking)))
    }

    /// The call without the words of some roles. `words_at` gives what stands for each of the others.
    pub fn command(&self, left_out: &[Role], words_at: impl Fn(usize) -> Vec<OsString>) -> Command {
        let kept = (0..self.words.len()).filter(|&position| !left_out.contains(&self.roles[position]));
        let words = Vec::from_iter(kept.flat_map(words_at));
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]);
        command
    }

    pub fn as_given(&self) -> Command {
        self.command(&[], |position| self.word_at(position))
    }

    /// The call for the source at `position` alone, without all that has no bearing on its text. A launcher such as
    /// ccache stays, since it can be set to run another compiler.
    pub fn reading(&self, position: usize) -> Command {
        let is_other_source = |own: usize| self.roles[own] == Role::Source && own != position;
        let left_out = [Role::Operand, Role::Output, Role::Dependencies];
        self.command(&left_out, |own| if is_other_source(own) { Vec::new() } else { self.word_at(own) })
    }

    pub fn word_at(&self, position: usize) -> Vec<OsString> {
        vec![self.words[position].clone().into()]
    }

    /// The way of building under which the source at `position` is left alone, if any.
    pub fn obstacle(&self, position: usize) -> Option<String> {
        let is_unfit = |word: &&String| {
            let mixes_dependencies = word.starts_with("-Wp,") && word.contains(",-M") && word.matches(",-").count() > 1;
            *word == "--" || mixes_dependencies || NOT_FOR_DRAFTS.iter().any(|start| word.starts_with(start))
        };
        let hides_output =
            || self.words_with(Role::Linking).find(|word| self.links() && linking::may_name_output(word));
        if let Some(word) = self.words.iter().find(is_unfit).map(String::as_str).or_else(hides_output) {
            Some(format!("with {word}"))
        } else if let Some(script) = self.possible_script() {
            Some(format!("by a program that may run {script}"))
        } else if let Some(stream) = self.stream() {
            Some(format!("with {stream}, which can be used only once"))
        } else if let Some(input) = self.word_for_own_output() {
            Some(format!("with {input} as both input and output"))
        } else if !self.links() && linking::may_fail_on_new_warning(&self.words) {
            Some("with -flto and -Werror, so that a new warning would fail only the link".to_owned())
        } else if let Some(name) = DEPENDENCY_VARIABLES.into_iter().find(|name| std::env::var_os(name).is_some()) {
            Some(format!("with {name}"))
        } else if self.cxx_sources.contains_key(&position) {
            self.compilation(position).obstacle_to_ir()
        } else {
            self.compilation(position).obstacle()
        }
    }
}
