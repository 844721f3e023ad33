//! Runs the system's C compiler, to preprocess and to judge whether a file is valid.

use std::ffi::{OsStr, OsString};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::flags::without_side_files;
use super::folders::SearchFolders;
use super::tokens::Token;
use super::{decode_owned, with_plain_tables};
use crate::Error;
use crate::c::COptions;
use crate::limits::{
    COMPILER_TIMEOUT_PER_MIB, DEFAULT_COMPILER_TIMEOUT, MAX_PREPROCESSING_GROWTH, MAX_PREPROCESSING_GROWTH_OF_A_LINE,
};
use crate::process::{run_within, temporary_file};

/// How many lines of the compiler's complaint are passed on.
const MESSAGE_LINES: usize = 12;
pub const TOO_MUCH_TEXT: &str = "headers and macros add too much text: the limit is 16 MiB, and 1 MiB in one line";

/// Less than a line may have, so that only a line which crosses the start of a chunk can be too long.
const CHUNK_BYTES: u64 = 512 << 10;
const LIST_FOLDERS: &str = "-Wp,-v";
const PREPROCESS: [&str; 5] = ["-E", "-dD", LIST_FOLDERS, "-x", "c"];
const WITH_WARNINGS: [&str; 5] = ["-S", "-o", "/dev/null", "-x", "c"];
const BARE_ASSEMBLY: [&str; 7] = ["-S", "-o", "-", "-g0", "-fno-lto", "-x", "c"];
const ALL_DECLARED: [&str; 5] =
    ["-fsyntax-only", "-Wfatal-errors", "-Werror=implicit-function-declaration", "-x", "cpp-output"];
/// They spare gcc what only its messages need, which is about a sixth of its time.
const QUICKER_IN_GCC: [&str; 2] = ["-ftrack-macro-expansion=0", "-fno-canonical-system-headers"];
/// Those options change `__LINE__` within a macro's arguments. As a call of this name, each use of it
/// shows in the output, or is an error in a directive.
const LINE_TRAP: &str = "__scoptrim_line";

pub struct Compiler {
    command: Vec<String>,
    /// Where the command's first word was found.
    program: PathBuf,
    is_named_gcc: bool,
    arguments: Vec<OsString>,
    /// Text is piped in, so `#include "..."` finds the file's neighbours only from its folder.
    pub folder: PathBuf,
    name: String,
    /// `None` is the default, which grows with the text.
    time_limit: Option<Duration>,
    /// One run past the limit is enough.
    has_hung: AtomicBool,
    /// What the preprocessor has said of the folders that it searches.
    listing: OnceLock<String>,
}

struct Finished {
    status: ExitStatus,
    /// `None` if it is too long.
    printed: Option<Vec<u8>>,
    messages: Vec<u8>,
}

impl Compiler {
    /// That of `options`, or else `CC`. `path` is where the text is taken to live.
    pub fn new(options: &COptions, path: &Path) -> Self {
        let arguments = options.preprocessor_arguments();
        let compiler = match &options.compiler {
            Some(program) => Self::running(vec![program.display().to_string()], arguments, path),
            None => Self::named(&std::env::var("CC").unwrap_or_default(), arguments, path),
        };
        Self { time_limit: options.compiler_timeout, ..compiler }
    }

    /// The compiler that the command `words` runs, or `cc` if that is empty. `arguments` hold absolute paths.
    pub fn named(words: &str, arguments: Vec<OsString>, path: &Path) -> Self {
        let mut command = without_side_files(words.split_whitespace());
        for position in 1..command.len() {
            make_path_absolute(&mut command, position);
        }
        Self::running(command, arguments, path)
    }

    fn running(mut command: Vec<String>, arguments: Vec<OsString>, path: &Path) -> Self {
        if command.is_empty() {
            command.push("cc".to_owned());
        }
        let folder = path.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        let found = which::which(&command[0]).unwrap_or_else(|_| command[0].clone().into());
        // The compiler runs in another folder.
        let program = if found.components().count() > 1 { std::path::absolute(&found).unwrap_or(found) } else { found };
        let real_name = program.canonicalize().ok().and_then(|path| Some(path.file_name()?.to_owned()));
        let is_named_gcc = real_name.is_some_and(|name| name.to_string_lossy().contains("gcc"));
        Self {
            program,
            is_named_gcc,
            command,
            arguments,
            folder: folder.to_owned(),
            name: path.display().to_string(),
            time_limit: None,
            has_hung: AtomicBool::new(false),
            listing: OnceLock::new(),
        }
    }

    /// Whether an `#include` of `path` may read the file itself.
    pub fn is_own_file(&self, path: &str) -> bool {
        Path::new(path).file_name() == Path::new(&self.name).file_name()
    }

    /// Whether other files are meant to include this one.
    pub fn is_for_header(&self) -> bool {
        Path::new(&self.name).extension().is_some_and(|ending| ending != "c" && ending != "i")
    }

    /// As the first text was preprocessed.
    pub(super) fn search_folders(&self) -> SearchFolders {
        SearchFolders::listed(self.listing.get().map_or("", String::as_str), &self.folder, &self.flags())
    }

    /// The options in `CC`, and then the user's.
    pub fn flags(&self) -> Vec<String> {
        let given = self.arguments.iter().map(|argument| argument.to_string_lossy().into_owned());
        self.command[1..].iter().cloned().chain(given).collect()
    }

    /// The preprocessed text, with line markers and macro definitions.
    pub fn preprocess(&self, text: &str) -> Result<String, Error> {
        self.preprocess_quickly(text)?.map_or_else(|| self.run(&PREPROCESS, text), Ok)
    }

    /// `None` unless the compiler takes `QUICKER_IN_GCC`, and the text has no use for `__LINE__`.
    fn preprocess_quickly(&self, text: &str) -> Result<Option<String>, Error> {
        // Where `__LINE__` is likely, the attempt would only cost a second run.
        if !self.is_named_gcc || ["__LINE__", "assert"].iter().any(|word| text.contains(word)) {
            return Ok(None);
        }
        let trap = format!("-D__LINE__={LINE_TRAP}()");
        match self.run(&[PREPROCESS.as_slice(), &QUICKER_IN_GCC, &[&trap]].concat(), text) {
            Ok(mut output) => {
                let definition = format!("#define __LINE__ {LINE_TRAP}()");
                let Some(start) = output.find(&definition) else { return Ok(None) };
                output.replace_range(start..start + definition.len(), "");
                Ok((!output.contains(LINE_TRAP)).then_some(output))
            }
            Err(error) if error.message() == TOO_MUCH_TEXT => Err(error),
            // Some systems give clang the name of gcc.
            Err(_) => Ok(None),
        }
    }

    /// The preprocessed text under further `flags`.
    #[cfg(feature = "cli")]
    pub fn preprocess_with(&self, flags: &[&str], text: &str) -> Result<String, Error> {
        self.run(&[flags, &["-x", "c"]].concat(), text)
    }

    pub fn check_syntax(&self, text: &str) -> Result<(), Error> {
        self.run(&["-fsyntax-only", "-x", "c"], text).map(drop)
    }

    /// Whether the user's flags make errors of warnings.
    pub fn has_fatal_warnings(&self) -> bool {
        self.flags().iter().any(|flag| flag.starts_with("-Werror") || flag == "-pedantic-errors")
    }

    /// Whether the user's flags may give string literals another type than the typed form does.
    pub fn may_have_const_strings(&self) -> bool {
        self.flags().iter().any(|flag| ["-Wwrite-strings", "-Werror=write-strings"].contains(&flag.as_str()))
    }

    /// Compiles `text` as far as assembly, with its warnings.
    pub fn check_code(&self, text: &str) -> Result<(), Error> {
        self.run(&WITH_WARNINGS, text).map(drop)
    }

    /// Whether `text` gives the same assembly if it is first preprocessed in a run of its own, as scoptrim's is.
    pub fn compiles_as_preprocessed(&self, text: &str) -> bool {
        let assembly = |steps: &[&str]| {
            let printed = self.run(&[&BARE_ASSEMBLY, steps].concat(), text).ok()?;
            // clang has two names for its standard input.
            Some(String::from_iter(printed.split_inclusive('\n').filter(|line| !line.starts_with("\t.file\t"))))
        };
        let (direct, in_two_steps) = (assembly(&[]), assembly(&["-no-integrated-cpp"]));
        direct.is_some() && direct == in_two_steps
    }

    /// Much quicker than `check_syntax`, but its complaint is of no use to people. Each function must be declared.
    pub fn check_tokens(&self, tokens: &[Token]) -> Result<(), Error> {
        let text = String::from_iter(tokens.iter().flat_map(|token| [token.text(), "\n"]));
        self.run(&ALL_DECLARED, &text).map(drop)
    }

    pub fn check_preprocessed(&self, text: &str) -> Result<(), Error> {
        self.run(&["-fsyntax-only", "-Wfatal-errors", "-x", "cpp-output"], &with_plain_tables(text)).map(drop)
    }

    fn run(&self, mode: &[&str], text: &str) -> Result<String, Error> {
        let program = &self.command[0];
        let finished = if self.has_hung.load(Ordering::Relaxed) { Ok(None) } else { self.spawn(mode, text) };
        let finished =
            finished.map_err(|error| Error::new(format!("cannot run the C compiler `{program}` (set CC): {error}")))?;
        let Some(Finished { status, printed, messages }) = finished else {
            self.has_hung.store(true, Ordering::Relaxed);
            let limit = self.time_limit_for(text);
            return Err(Error::new(format!(
                "the C compiler `{program}` did not finish within {limit:?} (see --cc-timeout)"
            )));
        };
        let printed = printed.ok_or_else(|| Error::new(TOO_MUCH_TEXT))?;
        let messages = String::from_utf8_lossy(&messages);
        let (listing, rest) = messages.split_once("End of search list.\n").unwrap_or(("", &messages));
        if !status.success() {
            return Err(self.complaint(if rest.is_empty() { listing } else { rest }, text));
        }
        if mode.contains(&LIST_FOLDERS) {
            self.listing.get_or_init(|| listing.to_owned());
        }
        Ok(decode_owned(printed))
    }

    fn time_limit_for(&self, text: &str) -> Duration {
        self.time_limit.unwrap_or(DEFAULT_COMPILER_TIMEOUT + COMPILER_TIMEOUT_PER_MIB * (text.len() >> 20) as u32)
    }

    /// `None` if it takes too long.
    fn spawn(&self, mode: &[&str], text: &str) -> std::io::Result<Option<Finished>> {
        let (mut input, mut log) = (temporary_file()?, temporary_file()?);
        input.write_all(&encoding_rs::mem::encode_latin1_lossy(text))?;
        input.rewind()?;
        let mut command = Command::new(&self.program);
        let is_wanted = |flag: &&OsStr| is_wanted_in(mode, &flag.to_string_lossy());
        command.args(self.command[1..].iter().map(OsStr::new).filter(is_wanted)).args(mode);
        command.args(self.arguments.iter().map(OsString::as_os_str).filter(is_wanted));
        command.args((mode != WITH_WARNINGS && mode != ALL_DECLARED).then_some("-w")).arg("-");
        command.current_dir(&self.folder).env("LC_ALL", "C");
        command.stdin(input).stdout(Stdio::piped()).stderr(log.try_clone()?);
        run_within(self.time_limit_for(text), &mut command, |child| {
            let (mut printed, mut messages) = (Vec::with_capacity(CHUNK_BYTES as usize), Vec::new());
            // Closing the pipe ends a preprocessor that has more to say.
            let is_complete = read_within_limits(child.stdout.take().expect("it is piped"), text.len(), &mut printed)?;
            let status = child.wait()?;
            log.rewind()?;
            log.read_to_end(&mut messages)?;
            Ok(Finished { status, printed: is_complete.then_some(printed), messages })
        })
    }

    /// The compiler's first error, located in our file if that is where it is.
    fn complaint(&self, messages: &str, text: &str) -> Error {
        let first = messages.lines().find(|line| line.contains("error: ")).and_then(|line| {
            let (place, cause) = line.strip_prefix("<stdin>:")?.split_once("error: ")?;
            let mut numbers = place.split(':').map(str::parse::<usize>);
            Some((numbers.next()?.ok()?, numbers.next().and_then(Result::ok).unwrap_or(1), cause))
        });
        let Some((line, column, cause)) = first else {
            let lines = Vec::from_iter(messages.lines().take(MESSAGE_LINES)).join("\n").replace("<stdin>", &self.name);
            return Error::new(format!("the C compiler refuses it:\n{lines}"));
        };
        let excerpt = super::readable(text.lines().nth(line.saturating_sub(1)).unwrap_or(""));
        Error::in_text(&excerpt, column.saturating_sub(1).min(excerpt.len()), cause).at(line, column)
    }
}

/// The compiler runs in the file's folder, and a build where scoptrim does. A forced header that is not there is
/// searched for.
fn make_path_absolute(command: &mut [String], position: usize) -> Option<()> {
    const WITH_PATH: [&str; 9] =
        ["-I", "-iquote", "-isystem", "-idirafter", "-isysroot", "--sysroot=", "-include", "-imacros", "@"];
    let flag = WITH_PATH.into_iter().find(|flag| command[position].starts_with(flag))?;
    let (word, start) = if command[position] == flag {
        (command.get_mut(position + 1)?, 0)
    } else {
        (&mut command[position], flag.len())
    };
    let path = Path::new(&word[start..]);
    let whole = std::path::absolute(path).ok().filter(|_| path.exists())?;
    word.replace_range(start.., whole.to_str()?);
    Some(())
}

/// Whether a run in this `mode` gets a `flag` of the user's. Some warnings are errors unless a flag turns them off.
fn is_wanted_in(mode: &[&str], flag: &str) -> bool {
    let allows_implicit_calls = flag.ends_with("implicit-function-declaration") || flag.ends_with("implicit");
    if flag == "-g" && mode.starts_with(&BARE_ASSEMBLY) {
        return false;
    }
    // Under clang, it also decides what `__has_extension` says.
    let bears_on_text = flag == "-pedantic-errors" && (mode.contains(&"-E") || mode.starts_with(&BARE_ASSEMBLY));
    mode == WITH_WARNINGS
        || bears_on_text
        || !is_about_warnings(flag)
        || flag.starts_with("-Wno-") && !(mode == ALL_DECLARED && allows_implicit_calls)
}

pub fn is_about_warnings(flag: &str) -> bool {
    let is_forwarded = ["-Wp,", "-Wa,", "-Wl,"].iter().any(|start| flag.starts_with(start));
    flag == "-w" || flag.starts_with("-pedantic") || flag.starts_with("-W") && !is_forwarded
}

/// Returns whether that was all.
fn read_within_limits(mut output: impl Read, input_bytes: usize, text: &mut Vec<u8>) -> std::io::Result<bool> {
    let (longest, mut line_start) = (2 * input_bytes + MAX_PREPROCESSING_GROWTH_OF_A_LINE, 0);
    loop {
        let known = text.len();
        let length = output.by_ref().take(CHUNK_BYTES).read_to_end(text)?;
        let line_end = memchr::memchr(b'\n', &text[known..]).map_or(text.len(), |offset| known + offset);
        if line_end - line_start >= longest || text.len() > 2 * input_bytes + MAX_PREPROCESSING_GROWTH {
            return Ok(false);
        }
        if length == 0 {
            return Ok(true);
        }
        line_start = memchr::memrchr(b'\n', &text[known..]).map_or(line_start, |offset| known + offset + 1);
    }
}
