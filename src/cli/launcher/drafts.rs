//! Compiles simplified sources so that nothing shows where they lay.
//!
//! Each draft has its source's file name, in a folder of its own. `#line` gives it the source's path, and `-iquote`
//! the source's neighbours. That option also bears on the headers' own includes, so it is not taken on trust: copies
//! of the sources in the drafts' places must preprocess to the same text as the sources do.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

use super::call::{Call, Role};
use super::cxx::QUIETLY;
use super::listing::Listing;
use super::reading::{is_same_text, preprocessed};
use crate::input::without_byte_order_mark;
use crate::process::Scratch;

/// A program of any name may be a C++ compiler, which takes a `.c` file for C++.
const ONLY_C: &[u8] = b"\n\n#ifdef __cplusplus\n#error\n#endif\n";
/// gcc calls a header beside `a.c` just `a.h`, but `./a.h` if it finds it through `-iquote .`.
const WITHOUT_DOT: &str = "-fmacro-prefix-map=./=";

/// A source that changes.
pub struct Change {
    /// Its position in the call.
    pub position: usize,
    pub text: Vec<u8>,
    /// How the compiler preprocesses it.
    pub reading: Listing,
}

struct Draft<'a> {
    /// That of its source, in the call.
    position: usize,
    source: &'a Path,
    path: PathBuf,
    text: &'a [u8],
}

pub struct Drafts<'a> {
    call: &'a Call,
    of_c: Vec<Draft<'a>>,
    /// They are LLVM IR, which has all its names in it.
    of_cxx: Vec<Draft<'a>>,
    /// See `flags_for_same_reading`.
    naming: &'static [&'static str],
    /// It goes when this does.
    _folder: Scratch,
}

/// Beside the output it has the same name in each build, which ccache needs.
fn folder_for(call: &Call, source: &Path) -> std::io::Result<Scratch> {
    let output = call.output().unwrap_or(Path::new(source.file_name().unwrap_or_default()));
    let name = OsString::from_iter([".".as_ref(), output.file_name().unwrap_or_default(), ".scoptrim".as_ref()]);
    if output.exists() && !output.is_file() {
        return Scratch::new();
    }
    Scratch::named(&output.with_file_name("."), &name).or_else(|_| Scratch::new())
}

/// What in this preprocessed `text` names a file only later: a builtin, or an assembler's directive in a string.
fn tie_to_folder(text: &str) -> Option<&'static str> {
    let quoted = String::from_iter(text.lines().filter_map(|line| Some(line.split_once('"')?.1))).to_lowercase();
    let directive = ["incbin", ".include"].into_iter().find(|word| quoted.contains(word));
    directive.or(["__builtin_FILE", "__builtin_source_location"].into_iter().find(|word| text.contains(word)))
}

impl Draft<'_> {
    /// It keeps the source's date, for `__TIMESTAMP__`.
    fn write(&self, text: &[u8]) -> std::io::Result<()> {
        fs::create_dir_all(self.path.with_file_name(""))?;
        let mut file = File::create(&self.path)?;
        file.write_all(text)?;
        file.set_modified(self.source.metadata()?.modified()?)
    }

    /// The source, under the `#line` that the new text starts with.
    fn unchanged_text(&self) -> std::io::Result<Vec<u8>> {
        let (first_line, source) = (self.text.split_inclusive(|&byte| byte == b'\n').next(), fs::read(self.source)?);
        Ok([first_line.unwrap_or_default(), &without_byte_order_mark(&source), ONLY_C].concat())
    }
}

impl<'a> Drafts<'a> {
    /// There must be some `changes`.
    pub fn write(call: &'a Call, changes: &'a [Change]) -> Result<Self> {
        let mut drafts = Self::placed(call, changes)?;
        if drafts.of_c.iter().any(|draft| drafts.debug_name(draft).matches('=').count() > 2) {
            bail!("its path has an `=`, which a map of debug names cannot spell");
        }
        if !drafts.of_c.is_empty() {
            drafts.naming = drafts.flags_for_same_reading()?;
        }
        drafts.of_c.iter().chain(&drafts.of_cxx).try_for_each(|draft| draft.write(draft.text))?;
        Ok(drafts)
    }

    fn placed(call: &'a Call, changes: &'a [Change]) -> Result<Self> {
        let folder = folder_for(call, Path::new(&call.words[changes[0].position]))?;
        // ccache may rewrite an absolute path, which no map would then match.
        let relative = folder.path().strip_prefix(std::env::current_dir()?).ok();
        let is_no_flag = |path: &&Path| !path.to_string_lossy().starts_with(['-', '@']);
        let place = PathBuf::from_iter(relative.filter(is_no_flag).unwrap_or(folder.path()));
        let draft = |(number, Change { position, text, .. }): (usize, &'a Change)| {
            let source = Path::new(&call.words[*position]);
            let path = place.join(number.to_string()).join(source.file_name().unwrap_or_default());
            let path = if call.cxx_sources.contains_key(position) { path.with_extension("ll") } else { path };
            Draft { position: *position, source, path, text }
        };
        let (of_cxx, of_c) =
            changes.iter().enumerate().map(draft).partition(|own| call.cxx_sources.contains_key(&own.position));
        Ok(Self { call, of_c, of_cxx, naming: &[], _folder: folder })
    }

    /// The call that compiles the drafts. It asks for no file of dependencies.
    pub fn second_call(&self) -> Command {
        let mut command = self.command(&[Role::Dependencies], &self.of_cxx);
        command.args(if self.of_cxx.is_empty() { &[][..] } else { &QUIETLY });
        command.args(self.naming).args(self.of_c.iter().map(|draft| self.debug_name(draft)));
        command
    }

    /// The path of the draft of the C source at `position`.
    pub fn path_of(&self, position: usize) -> Option<&Path> {
        self.of_c.iter().find(|draft| draft.position == position).map(|draft| draft.path.as_path())
    }

    /// The folders that the second call also searches, with `-iquote`.
    pub fn source_folders(&self) -> impl Iterator<Item = &Path> {
        let folders = self.of_c.iter().map(|draft| draft.source.parent().filter(|folder| *folder != Path::new("")));
        folders.map(|folder| folder.unwrap_or(Path::new(".")))
    }

    /// The further flags under which the drafts see the same headers, by the same names, as their sources.
    fn flags_for_same_reading(&self) -> Result<&'static [&'static str]> {
        self.of_c.iter().try_for_each(|draft| draft.write(&draft.unchanged_text()?))?;
        // Other operands may be sources too, and `-iquote` bears on them all.
        let left_out = [Role::Output, Role::Dependencies];
        let expected = preprocessed(self.call.command(&left_out, |own| self.call.word_at(own)), &[])?;
        if let Some(word) = tie_to_folder(&String::from_utf8_lossy(&expected)) {
            bail!("from another folder, `{word}` may give other names");
        }
        for flags in [&[][..], &[WITHOUT_DOT]] {
            if is_same_text(&preprocessed(self.command(&left_out, &[]), flags)?, &expected) {
                return Ok(flags);
            }
        }
        bail!("from another folder, it would see other headers or names")
    }

    /// The call on the drafts of C and on those in `ir`, without the words of some roles.
    fn command(&self, left_out: &[Role], ir: &[Draft<'_>]) -> Command {
        self.call.command(left_out, |position| {
            if let Some(draft) = ir.iter().find(|draft| draft.position == position) {
                let language = &self.call.cxx_sources[&position];
                return vec!["-x".into(), "ir".into(), draft.path.clone().into(), "-x".into(), language.into()];
            }
            let mut words =
                self.path_of(position).map_or_else(|| self.call.word_at(position), |path| vec![path.into()]);
            if self.call.roles[position] == Role::Compiler {
                words.extend(self.source_folders().flat_map(|folder| ["-iquote".into(), folder.into()]));
            }
            words
        })
    }

    /// The flag that gives `draft` its source's name in debug information. Only one such map applies to a name, so
    /// it has to do the work of the call's own too.
    fn debug_name(&self, draft: &Draft<'_>) -> String {
        let source = &self.call.words[draft.position];
        let mapped = |word: &str| {
            let map = word.strip_prefix("-fdebug-prefix-map=").or(word.strip_prefix("-ffile-prefix-map="))?;
            let (old, new) = map.split_once('=')?;
            Some(format!("{new}{}", source.strip_prefix(old)?))
        };
        let name = self.call.words_with(Role::Other).filter_map(mapped).last().unwrap_or(source.clone());
        format!("-fdebug-prefix-map={}={name}", draft.path.display())
    }
}
