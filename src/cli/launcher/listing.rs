//! The commands that a compiler would run for a call, as it prints them under `-###`.
//!
//! They show what a wrapper script or the environment adds to the call's own words.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::processes::succeed;
use crate::c::takes_next_word;
use crate::cli::compiler::starts_with_one_of;

/// The starts of the flags that may bear on what a source means, as gcc and clang pass them to the compiler proper.
const SETTINGS: &str = "-D -U -I -i -std -ansi -O -f -m -no -undef -trigraphs -triple -target- -relaxed-aliasing";
/// Those with a value in the next word that only the compiler proper takes.
const INNER_WITH_VALUE: [&str; 4] = ["-triple", "-target-cpu", "-target-feature", "-target-abi"];

/// The flags of one run of the compiler proper, each with its value. Those that can override each other are in order.
pub type Settings = Vec<String>;

pub struct Listing {
    commands: Vec<Vec<String>>,
}

impl Listing {
    pub fn of(mut command: Command) -> Result<Self> {
        // ccache would take this for a compilation.
        command.arg("-###").env("CCACHE_DISABLE", "1");
        let listed = succeed(&mut command, "the compiler does not list its flags")?;
        let text = String::from_utf8_lossy(&listed.stderr);
        // gcc also lists the options of its driver.
        let lines =
            text.lines().filter_map(|line| line.strip_prefix(' ').or(line.strip_prefix("COLLECT_GCC_OPTIONS=")));
        Ok(Self { commands: lines.filter_map(shlex::split).collect() })
    }

    pub fn words(&self) -> Vec<&str> {
        self.commands.iter().flatten().map(String::as_str).collect()
    }

    /// Without those of the assembler and the linker.
    pub fn compiler_words(&self) -> impl Iterator<Item = &str> {
        self.commands.iter().filter(|command| !is_later_tool(command)).flatten().map(String::as_str)
    }

    /// For each run of the compiler proper on `source`.
    pub fn settings_of(&self, source: &Path) -> Vec<Settings> {
        let is_source = |word: &String| may_name(word, source);
        let runs = self.commands.iter().filter(|command| is_compiler_proper(command) && command.iter().any(is_source));
        runs.map(|command| settings(command)).collect()
    }

    /// The flags and files of the assembler and the linker, without the temporary ones, which have new names each time.
    pub fn later_words(&self) -> Vec<&str> {
        let is_lasting = |word: &&str| {
            word.starts_with('-') && !word.contains("-fresolution=") && !is_prefix_map(word) || Path::new(word).exists()
        };
        self.commands
            .iter()
            .filter(|command| is_later_tool(command))
            .flatten()
            .map(String::as_str)
            .filter(is_lasting)
            .collect()
    }
}

/// Whether `word` may stand for `source` in a listing. A wrapper may make the path absolute.
pub fn may_name(word: &str, source: &Path) -> bool {
    Path::new(word).ends_with(source.strip_prefix(".").unwrap_or(source))
}

fn is_compiler_proper(command: &[String]) -> bool {
    let names_it =
        |word: &String| word == "-cc1" || ["cc1", "cc1plus"].iter().any(|name| Path::new(word).ends_with(name));
    command.iter().any(names_it)
}

/// A wrapper may print lines of its own, but not with such a start.
fn is_later_tool(command: &[String]) -> bool {
    command.first().is_some_and(|program| Path::new(program).is_absolute()) && !is_compiler_proper(command)
}

/// The second call has more of these.
fn is_prefix_map(flag: &str) -> bool {
    flag.contains("-prefix-map")
}

fn settings(command: &[String]) -> Settings {
    let (mut words, mut settings) = (command.iter().peekable(), Vec::new());
    while let Some(flag) = words.next() {
        let value = words.next_if(|_| takes_next_word(flag) || INNER_WITH_VALUE.contains(&flag.as_str()));
        if starts_with_one_of(SETTINGS, flag) && !is_prefix_map(flag) {
            settings.push(value.map_or_else(|| flag.clone(), |value| format!("{flag} {value}")));
        }
    }
    // gcc lists the kinds of flags in another order under `-E`.
    settings.sort_by_key(|flag| flag.chars().nth(1).map(|kind| if kind == 'U' { 'D' } else { kind }));
    settings
}
