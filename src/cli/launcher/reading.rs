//! Makes sure that scoptrim has read the program that the call compiles.
//!
//! It runs the compiler in another folder, and with only the flags that it knows to matter. A wrapper script, the
//! environment or a precompiled header can make that another program.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};

use super::call::Call;
use super::processes::succeed;

/// With the last, gcc names a precompiled header in place of its text.
const PREPROCESS: [&str; 4] = ["-E", "-P", "-w", "-fpch-preprocess"];
/// scoptrim pipes its text in, and treats these as unknown.
const WITHOUT_NAMES_AND_DATES: [&str; 5] =
    ["-D__FILE__=0", "-D__FILE_NAME__=0", "-D__TIMESTAMP__=0", "-D__TIME__=0", "-D__DATE__=0"];
/// The starts of the flags that change a program's meaning, but neither its text nor its types. They are spelt as in
/// the commands that gcc and clang print for `-###`.
const INVISIBLE: &str = "-fwrapv -ftrapv -fno-strict-overflow -fno-strict-aliasing -relaxed-aliasing -frounding-math \
    -fsignaling-nans -ffp-exception-behavior=strict -ffp-exception-behavior=maytrap -fnon-call-exceptions \
    -fno-delete-null-pointer-checks -fsemantic-interposition -fsso-struct -funsigned-bitfields -fms-volatile \
    -fplugin -include-pch";

pub fn check(call: &Call, position: usize) -> Result<()> {
    let listed = succeed(call.reading(position).arg("-###"), "the compiler does not list its flags")?;
    let listed = String::from_utf8_lossy(&listed.stderr);
    let is_hidden = |flag: &&str| {
        INVISIBLE.split_whitespace().any(|start| flag.starts_with(start)) && !call.words.iter().any(|own| own == flag)
    };
    if let Some(flag) = listed.split([' ', '\n', '"', '\'']).find(is_hidden) {
        bail!("the compiler adds {flag} by itself");
    }

    let (path, options) = (Path::new(&call.words[position]), call.compilation(position).options());
    let flags = [&PREPROCESS[..3], &WITHOUT_NAMES_AND_DATES].concat();
    let ours = crate::c::preprocessed(&std::fs::read(path)?, path, &options, &flags)?;
    if !is_same_text(&preprocessed(call.reading(position), &WITHOUT_NAMES_AND_DATES)?, &ours) {
        bail!("the call reads other headers or macros than scoptrim does");
    }
    Ok(())
}

pub fn preprocessed(mut command: Command, flags: &[&str]) -> Result<Vec<u8>> {
    // The date pins `__TIME__`.
    command.args(PREPROCESS).args(flags).env("SOURCE_DATE_EPOCH", "0");
    succeed(&mut command, "it cannot be preprocessed as C from another folder").map(|own| own.stdout)
}

pub fn is_same_text(first: &[u8], second: &[u8]) -> bool {
    // With `-g3`, gcc prints macros too.
    let is_code = |line: &&[u8]| !line.is_empty() && !line.starts_with(b"#define ") && !line.starts_with(b"#undef ");
    let filled_lines = |text| <[u8]>::split(text, |&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(is_code);
    filled_lines(first).eq(filled_lines(second))
}
