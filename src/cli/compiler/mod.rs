//! What a call of a C compiler means for the file that it compiles.

mod flags;
mod names;

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use flags::{is_irrelevant, starts_with_one_of};
pub use names::{BuildCompiler, is_clang, program_position};

use super::paths::resolved;
use crate::COptions;
use crate::c::{PATH_FLAGS, absolute, is_about_warnings, takes_next_word};
use flags::{has_finite_math, is_about_the_language, macros_for_preprocessor};

/// How one file is compiled.
#[derive(Clone)]
pub struct Compilation {
    /// The file as the build names it: `#include "..."` starts beside a symbolic link, not its target.
    pub file: PathBuf,
    is_built_otherwise_too: bool,
    directory: PathBuf,
    compiler: BuildCompiler,
    words: Vec<String>,
}

/// An argument that bears on the meaning of a file.
#[derive(PartialEq)]
enum Argument<'a> {
    Define(&'a str),
    Undefine(&'a str),
    IncludeFolder(PathBuf),
    Include(PathBuf),
    Other(OsString),
    /// It may give a meaning to what scoptrim takes to be undefined, or bring in flags that are not seen.
    /// A flag comes with the next word where it would mean nothing to the reader without it.
    Unknown(Cow<'a, str>),
}

/// `-I-` is a flag of its own, and `=` and `$SYSROOT` stand for the system's root.
fn is_no_plain_path(value: &str) -> bool {
    value == "-" || value.starts_with(['=', '$'])
}

/// What a `flag` means that names no macro and no path, and whose `value` is the next word.
fn with_next_word<'a>(flag: &'a str, value: &str) -> Vec<Argument<'a>> {
    match (flag, value) {
        ("-target", _) => vec![Argument::Other(format!("--target={value}").into())],
        ("-arch" | "-meabi" | "-mthread-model", _) => vec![Argument::Other(flag.into()), Argument::Other(value.into())],
        ("-x", "c") | ("-mllvm" | "-Xassembler" | "-Xlinker", _) => Vec::new(),
        _ if is_irrelevant(flag) && (flag, value) != ("-MF", "-") => Vec::new(),
        _ => vec![Argument::Unknown(format!("{flag} {value}").into())],
    }
}

impl Compilation {
    /// The `words` run in `directory`, and compile the file `named`.
    pub fn new(named: &Path, directory: PathBuf, compiler: BuildCompiler, words: Vec<String>) -> Self {
        let file = resolved(&named.with_file_name("")).join(named.file_name().unwrap_or_default());
        Self { file, is_built_otherwise_too: false, directory, compiler, words }
    }

    /// The way of building under which the file has to be left alone, if any.
    pub fn obstacle(&self) -> Option<String> {
        let twice = self.is_built_otherwise_too.then(|| "twice, with different flags".to_owned());
        let compiler = match &self.compiler {
            BuildCompiler::Missing(name) if std::env::var_os("CC").is_none() => {
                Some(format!("with `{name}`, which is not installed: set CC to a compiler for its target"))
            }
            BuildCompiler::Cxx(name) => Some(format!("as C++, with `{name}`")),
            _ => None,
        };
        compiler.or(self.unknown_words().next().map(|word| format!("with {word}"))).or(twice)
    }

    /// Why the target is that of another compiler than the build's, if it is.
    pub fn doubt(&self) -> Option<String> {
        let cause = match &self.compiler {
            BuildCompiler::Unknown(name) => format!("`{name}` has no C compiler's name, and is not run"),
            BuildCompiler::Missing(name) => format!("`{name}` is not installed"),
            BuildCompiler::Found(_) | BuildCompiler::Cxx(_) => return None,
        };
        self.obstacle().is_none().then(|| format!("the target is taken from CC or `cc`, because {cause}"))
    }

    /// The same, for a file that goes through LLVM IR.
    pub fn obstacle_to_ir(&self) -> Option<String> {
        let level = self.last_flag("-O").unwrap_or("-O0");
        let unknown = self.unknown_words().find(|word| !flags::is_recorded_in_ir(word));
        let side_file = self.flags().find(|word| flags::asks_for_side_file(word));
        // Polly's code stands beside the old, and has empty loops that only the optimizer removes.
        let weak_level = ["-O0", "-Og", "-Os", "-Oz"].contains(&level).then_some(level);
        // A new loop may become a call of `memset`.
        let no_library = self.flags().find(|word| crate::c::WITHOUT_LIBRARY.contains(word));
        unknown.as_deref().or(side_file).or(weak_level).or(no_library).map(|word| format!("as C++ with {word}"))
    }

    fn unknown_words(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.arguments(absolute)
            .into_iter()
            .filter_map(|argument| if let Argument::Unknown(word) = argument { Some(word) } else { None })
    }

    /// Notes that the file is also built as `other` says.
    pub fn add_other_way(&mut self, other: &Self) {
        self.is_built_otherwise_too |=
            self.compiler != other.compiler || self.arguments(resolved) != other.arguments(resolved);
    }

    /// Only what bears on the meaning of the file is taken over. The command itself is never run.
    pub fn options(&self) -> COptions {
        let mut start = match &self.compiler {
            BuildCompiler::Found(program) => COptions::default().compiler(program),
            _ => COptions::default(),
        };
        start.has_fast_math_flags = has_finite_math(self.last_flag("-O"), self.flags());
        let mut arguments = self.arguments(absolute);
        // It decides on a macro where no other flag asks for unwind tables. Two entries that differ in it alone agree.
        let has_debug_information = self.last_flag("-g").is_some_and(|word| word != "-g0");
        if has_debug_information {
            arguments.push(Argument::Other("-g".into()));
        }
        // They may make an error of a new warning, and only the build's own compiler is sure to know them.
        if matches!(self.compiler, BuildCompiler::Found(_)) {
            let warnings = self.flags().filter(|word| is_about_warnings(word));
            arguments.extend(warnings.map(|word| Argument::Other(word.into())));
        }
        // `cc` would refuse the flags of another target.
        if !matches!(self.compiler, BuildCompiler::Found(_)) && self.obstacle().is_some() {
            let names_target =
                |word: &OsString| ["-m", "--target"].iter().any(|own| word.to_string_lossy().starts_with(own));
            arguments.retain(|argument| !matches!(argument, Argument::Other(word) if names_target(word)));
        }
        arguments.into_iter().fold(start, |options, argument| match argument {
            Argument::Define(definition) => options.define(definition),
            Argument::Undefine(name) => options.undefine(name),
            Argument::IncludeFolder(folder) => options.include_folder(folder),
            Argument::Include(header) => options.include(header),
            Argument::Other(word) => options.compiler_argument(word),
            Argument::Unknown(_) => options,
        })
    }

    /// The words after the program, each with the next one if that is its value.
    fn words_with_values(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        let (mut words, mut previous) = (self.words.iter().map(String::as_str).skip(1).peekable(), "");
        std::iter::from_fn(move || {
            let word = words.next()?;
            let before = std::mem::replace(&mut previous, word);
            if !takes_next_word(word) {
                return Some((word, None));
            }
            // In `-Xclang -include -Xclang a.h`, the value is handed on as its flag is.
            words.next_if(|&next| next == before && before.starts_with("-X"));
            Some((word, words.next()))
        })
    }

    /// Without the values, which may look like flags, as in `-Xlinker -O1`.
    fn flags(&self) -> impl Iterator<Item = &str> {
        self.words_with_values().map(|(word, _)| word)
    }

    fn last_flag(&self, start: &str) -> Option<&str> {
        self.flags().filter(|flag| flag.starts_with(start)).last()
    }

    /// `whole` makes each path absolute.
    fn arguments(&self, whole: fn(&Path) -> PathBuf) -> Vec<Argument<'_>> {
        let place = |path: &str| whole(&self.directory.join(path));
        let mut arguments = Vec::new();
        for (word, next_word) in self.words_with_values() {
            let value_of = |flag: &str| match word.strip_prefix(flag)? {
                "" => next_word,
                joined => Some(joined),
            };
            if let Some(definition) = value_of("-D") {
                arguments.push(Argument::Define(definition));
            } else if let Some(name) = value_of("-U") {
                arguments.push(Argument::Undefine(name));
            } else if let Some(folder) = value_of("-I") {
                arguments.push(if is_no_plain_path(folder) {
                    Argument::Unknown(word.into())
                } else {
                    Argument::IncludeFolder(place(folder))
                });
            } else if let Some(header) = value_of("-include")
                && word != "-include-pch"
            {
                arguments.push(if place(header).exists() {
                    Argument::Include(place(header))
                } else if self.file.with_file_name(header).exists() {
                    // Our compiler runs beside the file, and would take this one where the build searches on.
                    Argument::Unknown(word.into())
                } else {
                    Argument::Include(header.into())
                });
            } else if let Some((flag, path)) = PATH_FLAGS.iter().find_map(|flag| Some((flag, value_of(flag)?))) {
                if is_no_plain_path(path) {
                    arguments.push(Argument::Unknown(word.into()));
                } else {
                    arguments.extend([flag.trim_end_matches('=').into(), place(path).into()].map(Argument::Other));
                }
            } else if let Some(value) = next_word {
                arguments.extend(with_next_word(word, value));
            } else if let Some(macros) = macros_for_preprocessor(word) {
                arguments.extend(macros.into_iter().map(|own| Argument::Other(format!("-Wp,{own}").into())));
            } else if is_about_the_language(word) {
                arguments.push(Argument::Other(word.into()));
            } else if !is_irrelevant(word) {
                arguments.push(Argument::Unknown(word.into()));
            }
        }
        arguments
    }
}
