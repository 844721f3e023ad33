//! Makes sure that scoptrim has read the program that the call compiles.
//!
//! It runs the compiler in another folder, and with only the flags that it knows to matter. A wrapper script, the
//! environment or a precompiled header can make that another program.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

use anyhow::{Result, bail};

use super::call::{Call, Role};
use super::listing::Listing;
use super::processes::succeed;
use crate::cli::compiler::starts_with_one_of;

/// With the last, gcc names a precompiled header in place of its text.
const PREPROCESS: [&str; 3] = ["-E", "-P", "-fpch-preprocess"];
/// clang warns of the flags that preprocessing leaves unused, and `-w` alone does not stop all of that.
const NO_WARNINGS: [&str; 2] = ["-w", "-Wno-error"];
/// scoptrim pipes its text in, and treats these as unknown.
const WITHOUT_NAMES_AND_DATES: [&str; 5] =
    ["-D__FILE__=0", "-D__FILE_NAME__=0", "-D__TIMESTAMP__=0", "-D__TIME__=0", "-D__DATE__=0"];
/// The starts of the flags that change a program's meaning, but neither its text nor its types. They are spelt as in
/// the commands that gcc and clang print for `-###`.
const INVISIBLE: &str = "-fwrapv -ftrapv -fno-strict-overflow -fno-strict-aliasing -relaxed-aliasing -frounding-math \
    -fsignaling-nans -ffp-exception-behavior=strict -ffp-exception-behavior=maytrap -fnon-call-exceptions \
    -fno-delete-null-pointer-checks -fsemantic-interposition -fsso-struct -funsigned-bitfields -fms-volatile \
    -fplugin -include-pch -fno-builtin -ftrapping-math -ffp-eval-method -fsingle-precision-constant -fno-signed-bitfields \
    -fshort-enums -fpack-struct -fexec-charset -fwide-exec-charset -finput-charset -fms-extensions -fplan9-extensions";

/// The listing of the call's reading of the source at `position`. Fails if each run of the compiler writes a file,
/// which scoptrim's runs would spoil.
pub fn listing(call: &Call, position: usize) -> Result<Listing> {
    let mut command = call.reading(position);
    command.arg("-E").args(NO_WARNINGS);
    let listing = Listing::of(command)?;
    // clang lists its standard output as `-o -`.
    if listing.words().windows(2).any(|pair| pair[0] == "-o" && pair[1] != "-") {
        bail!("the compiler adds -o by itself");
    }
    check_no_side_file(call, &listing)?;
    Ok(listing)
}

/// Fails if the `listing` of a run that asks for no dependencies shows a further file, for which the call has no flag.
pub fn check_no_side_file(call: &Call, listing: &Listing) -> Result<()> {
    let is_given = |flag: &str| {
        // A listing may add a value, and has `--coverage` as `-coverage` and `-ftest-coverage`.
        let name = if flag.ends_with("-coverage") { "-coverage" } else { flag.split('=').next().unwrap_or(flag) };
        call.words_with(Role::Other).any(|own| own.ends_with(name))
    };
    let is_added = |flag: &&str| *flag == "-dependency-file" || crate::c::writes_side_file(flag) && !is_given(flag);
    match listing.compiler_words().find(is_added) {
        Some(flag) => bail!("the compiler adds {flag} by itself"),
        None => Ok(()),
    }
}

/// `listing` is that of the call's reading of the source at `position`.
pub fn check(call: &Call, position: usize, listing: &Listing) -> Result<()> {
    check_flags(call, listing)?;
    check_text(call, position)
}

fn check_flags(call: &Call, listing: &Listing) -> Result<()> {
    let is_hidden = |flag: &&str| {
        // clang spells out a default value, as in `-fpack-struct=1`.
        let is_given = |own: &String| own == flag || flag.strip_suffix("=1") == Some(own);
        let is_invisible = starts_with_one_of(INVISIBLE, flag);
        (is_invisible || crate::c::misread_under(flag).is_some()) && !call.words.iter().any(is_given)
    };
    match listing.words().into_iter().find(is_hidden) {
        Some(flag) => bail!("the compiler adds {flag} by itself"),
        None => Ok(()),
    }
}

fn check_text(call: &Call, position: usize) -> Result<()> {
    let (path, options) = (Path::new(&call.words[position]), call.compilation(position).options());
    let source = std::fs::read(path)?;
    let both = |mode: &[&str]| -> Result<[Vec<u8>; 2]> {
        let flags = [&WITHOUT_NAMES_AND_DATES, mode].concat();
        let ours = crate::c::preprocessed(&source, path, &options, &[&PREPROCESS[..2], &flags].concat())?;
        Ok([ours, preprocessed(call.reading(position), &flags)?])
    };
    let [ours, theirs] = both(&[])?;
    // The predefined macros show the target and the rules of arithmetic.
    if !is_same_text(&ours, &theirs) || !have_same_lines(&both(&["-dM"])?) {
        bail!("the call reads other headers or macros than scoptrim does");
    }
    Ok(())
}

fn have_same_lines(texts: &[Vec<u8>; 2]) -> bool {
    let [first, second] = texts.each_ref().map(|text| BTreeSet::from_iter(text.split(|&byte| byte == b'\n')));
    first == second
}

pub fn preprocessed(mut command: Command, flags: &[&str]) -> Result<Vec<u8>> {
    // All runs get one `__TIME__`, which no header spells out.
    static NOW: LazyLock<u64> = LazyLock::new(|| UNIX_EPOCH.elapsed().unwrap_or_default().as_secs());
    command.args(PREPROCESS).args(NO_WARNINGS).args(flags).env("SOURCE_DATE_EPOCH", NOW.to_string());
    succeed(&mut command, "it cannot be preprocessed as C from another folder").map(|own| own.stdout)
}

pub fn is_same_text(first: &[u8], second: &[u8]) -> bool {
    // With `-g3`, gcc prints macros too.
    let is_code = |line: &&[u8]| !line.is_empty() && !line.starts_with(b"#define ") && !line.starts_with(b"#undef ");
    let filled_lines = |text| <[u8]>::split(text, |&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(is_code);
    filled_lines(first).eq(filled_lines(second))
}
