//! Compiles simplified sources so that nothing shows where they lay.
//!
//! Each draft has its source's file name, in a folder of its own. `#line` gives it the source's path, and `-iquote`
//! the source's neighbours. That option also bears on the headers' own includes, so it is not taken on trust: copies
//! of the sources in the drafts' places must preprocess to the same text as the sources do.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

use super::call::{Call, Role};
use super::processes::{Finished, capture};
use crate::process::Scratch;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
/// A program of any name may be a C++ compiler, which takes a `.c` file for C++.
const ONLY_C: &[u8] = b"\n\n#ifdef __cplusplus\n#error\n#endif\n";
/// gcc calls a header beside `a.c` just `a.h`, but `./a.h` if it finds it through `-iquote .`.
const WITHOUT_DOT: &str = "-fmacro-prefix-map=./=";

struct Draft<'a> {
    /// That of its source, in the call.
    position: usize,
    source: &'a Path,
    path: PathBuf,
    text: &'a [u8],
}

pub struct Drafts<'a> {
    call: &'a Call,
    all: Vec<Draft<'a>>,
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
        Ok([first_line.unwrap_or_default(), source.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&source), ONLY_C].concat())
    }
}

impl<'a> Drafts<'a> {
    /// `results` has the new text of each source that changes, with its position in the call.
    pub fn new(call: &'a Call, results: &'a [(usize, Vec<u8>)]) -> Result<Self> {
        let folder = folder_for(call, Path::new(&call.words[results[0].0]))?;
        let draft = |(number, (position, text)): (usize, &'a (usize, Vec<u8>))| {
            let source = Path::new(&call.words[*position]);
            let path = folder.path().join(number.to_string()).join(source.file_name().unwrap_or_default());
            Draft { position: *position, source, path, text }
        };
        Ok(Self { call, all: results.iter().enumerate().map(draft).collect(), _folder: folder })
    }

    pub fn compile(&self) -> Result<()> {
        let naming = self.flags_for_same_reading()?;
        self.all.iter().try_for_each(|draft| draft.write(draft.text))?;
        if self.call.roles.contains(&Role::Dependencies) {
            // Where that file goes and how it spells names is best known to the compiler.
            let mut command = self.command(&[Role::Launcher], false);
            succeed(command.args(["-fsyntax-only", "-w"]), "its dependencies cannot be listed")?;
        }
        let mut command = self.command(&[Role::Dependencies], true);
        command.args(naming).args(self.all.iter().map(|draft| self.debug_name(draft)));
        if wants_colour(self.call) {
            command.arg("-fdiagnostics-color");
        }
        let finished = succeed(&mut command, "the result does not compile")?;
        finished.pass_on_messages();
        Ok(std::io::stdout().write_all(&finished.stdout)?)
    }

    /// The further flags under which the drafts see the same headers, by the same names, as their sources.
    fn flags_for_same_reading(&self) -> Result<&'static [&'static str]> {
        self.all.iter().try_for_each(|draft| draft.write(&draft.unchanged_text()?))?;
        let preprocessed = |has_drafts: bool, flags: &[&str]| {
            let mut command = self.command(&[Role::Launcher, Role::Output, Role::Dependencies], has_drafts);
            // The date pins `__TIME__`.
            command.args(flags).args(["-E", "-P", "-w"]).env("SOURCE_DATE_EPOCH", "0");
            succeed(&mut command, "it cannot be preprocessed as C from another folder").map(|own| own.stdout)
        };
        let expected = preprocessed(false, &[])?;
        for flags in [&[][..], &[WITHOUT_DOT]] {
            if filled_lines(&preprocessed(true, flags)?).eq(filled_lines(&expected)) {
                return Ok(flags);
            }
        }
        bail!("from another folder, it would see other headers or names")
    }

    /// The call without the words of some roles, on the drafts or else on the sources.
    fn command(&self, left_out: &[Role], has_drafts: bool) -> Command {
        let (drafts, mut words) = (if has_drafts { &self.all[..] } else { &[] }, Vec::<OsString>::new());
        for (position, (word, role)) in self.call.words.iter().zip(&self.call.roles).enumerate() {
            if left_out.contains(role) {
                continue;
            }
            let draft = drafts.iter().find(|draft| draft.position == position);
            words.push(draft.map_or(word.into(), |draft| draft.path.clone().into()));
            for draft in drafts.iter().filter(|_| *role == Role::Compiler) {
                let folder = draft.source.parent().filter(|folder| *folder != Path::new(""));
                words.extend(["-iquote".into(), folder.unwrap_or(Path::new(".")).into()]);
            }
        }
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]);
        command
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

fn filled_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

/// The compiler writes to a file of ours, and so cannot tell.
fn wants_colour(call: &Call) -> bool {
    let stderr = std::io::stderr();
    stderr.is_terminal()
        && anstream::AutoStream::choice(&stderr) != anstream::ColorChoice::Never
        && !call.words_with(Role::Other).any(|word| word.starts_with("-f") && word.contains("diagnostics"))
}

fn succeed(command: &mut Command, failure: &str) -> Result<Finished> {
    let finished = capture(command)?;
    if !finished.status.success() {
        bail!("{failure}");
    }
    Ok(finished)
}
