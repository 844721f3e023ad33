//! The commands that a compiler would run for a call, as it prints them under `-###`.
//!
//! They show what a wrapper script or the environment adds to the call's own words.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::processes::succeed;

/// The starts of the flags that may bear on what a source means, as gcc and clang pass them to the compiler proper.
const SETTINGS: &str = "-D -U -I -i -std -ansi -O -f -m -no -undef -trigraphs -triple -target- -relaxed-aliasing";
/// Those that take their value from the next word.
const WITH_VALUE: &str = "-D -U -I -include -imacros -iquote -isystem -idirafter -isysroot -triple -target-cpu \
    -target-feature -target-abi";
/// The starts of those that a compiler lists only in some modes, or that a draft adds. None bears on the meaning.
const INCIDENTAL: &str = "-fworking-directory -flto -fprofile- -ftest-coverage -fdebug-prefix-map -fmacro-prefix-map \
    -mnoexecstack -mrelax-all -massembler- -mincremental-linker-compatible -mrelax-relocations";

fn starts_with_one_of(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|start| word.starts_with(start))
}

pub struct Listing {
    commands: Vec<Vec<String>>,
}

impl Listing {
    pub fn of(mut command: Command) -> Result<Self> {
        // ccache would take this for a compilation.
        command.arg("-###").env("CCACHE_DISABLE", "1");
        let listed = succeed(&mut command, "the compiler does not list its flags")?;
        let text = String::from_utf8_lossy(&listed.stderr);
        let lines = text.lines().filter(|line| line.starts_with(' '));
        Ok(Self { commands: lines.filter_map(shlex::split).collect() })
    }

    pub fn words(&self) -> Vec<&str> {
        self.commands.iter().flatten().map(String::as_str).collect()
    }

    /// The flags that bear on the meaning of `source`, sorted. `None` if no command reads it.
    pub fn settings_of(&self, source: &Path) -> Option<Vec<String>> {
        // A wrapper may make the path absolute.
        let is_source = |word: &String| Path::new(word).ends_with(source.strip_prefix(".").unwrap_or(source));
        let mut words = self.commands.iter().find(|command| command.iter().any(is_source))?.iter().peekable();
        let mut settings = Vec::new();
        while let Some(flag) = words.next() {
            let value = words.next_if(|_| WITH_VALUE.split_whitespace().any(|own| own == flag));
            if starts_with_one_of(SETTINGS, flag) && !starts_with_one_of(INCIDENTAL, flag) {
                settings.push(value.map_or_else(|| flag.clone(), |value| format!("{flag} {value}")));
            }
        }
        settings.sort();
        Some(settings)
    }

    /// The flags and files of the last command, without the temporary ones, which have new names each time.
    pub fn linker_words(&self) -> Vec<&str> {
        let is_lasting =
            |word: &&str| word.starts_with('-') && !word.contains("-fresolution=") || Path::new(word).exists();
        self.commands.last().into_iter().flatten().map(String::as_str).filter(is_lasting).collect()
    }
}
