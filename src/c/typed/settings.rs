//! What the compiler's macros and flags, and the pragmas and attributes of a unit, ask for.

use crate::c::source::Tokens;

pub struct Settings<'a> {
    pub tokens: &'a Tokens,
    /// Each in its usual spelling.
    flags: Vec<String>,
    /// Whether a `-Wp,` list has more than macros and dependencies.
    has_forwarded_option: bool,
    /// The options in `optimize` pragmas and attributes, joined. Each counts for the whole unit.
    local_options: String,
}

impl<'a> Settings<'a> {
    pub fn new(tokens: &'a Tokens, flags: &[String]) -> Self {
        let mut local_options = String::new();
        for pragma in tokens.pragmas.iter().filter(|pragma| pragma.words.iter().any(|word| word == "optimize")) {
            local_options.extend(pragma.words.iter().map(String::as_str));
        }
        for (index, token) in tokens.list.iter().enumerate() {
            if matches!(token.text.as_str(), "optimize" | "__optimize__") && tokens.text(index + 1) == "(" {
                local_options.extend((index..super::after_brackets(tokens, index + 1)).map(|at| tokens.text(at)));
            }
        }
        // Adjacent strings are one.
        Self {
            tokens,
            flags: flags.iter().map(|flag| usual_spelling(flag)).collect(),
            has_forwarded_option: flags
                .iter()
                .filter_map(|flag| flag.strip_prefix("-Wp,"))
                .flat_map(|list| list.split(','))
                .any(|part| {
                    part.starts_with(['-', '@']) && !["-D", "-U", "-M"].iter().any(|start| part.starts_with(start))
                }),
            local_options: local_options.replace('"', ""),
        }
    }

    /// The body of a macro that the compiler defines itself.
    pub fn words(&self, name: &str) -> Option<Vec<String>> {
        self.tokens.first_macro(name)?.body
    }

    pub fn defines(&self, name: &str) -> bool {
        self.tokens.directives_on(name).next().is_some()
    }

    pub fn number(&self, name: &str) -> Option<u64> {
        self.words(name)?.concat().trim_end_matches(['L', 'U']).parse().ok()
    }

    /// Whether a flag starts with one of `prefixes`.
    pub fn has_flag(&self, prefixes: &[&str]) -> bool {
        self.flags.iter().any(|flag| prefixes.iter().any(|prefix| flag.starts_with(prefix)))
    }

    /// Whether some flags are in a file, where we do not see them, or go past the rules of the compiler's driver.
    pub fn has_hidden_flags(&self) -> bool {
        self.has_forwarded_option
            || self.has_flag(&[
                "@",
                "-fconfig",
                "-specs",
                "-fspecs",
                "-wrapper",
                "-Xclang",
                "-Xpreprocessor",
                "-fplugin",
            ])
    }

    /// Whether `on` is given after any `off`.
    pub fn is_on(&self, on: &str, off: &str) -> bool {
        self.flags.iter().rfind(|flag| *flag == on || *flag == off).is_some_and(|flag| flag == on)
    }

    /// Whether `-f{option}` may hold for any function.
    pub fn may_ask_for(&self, option: &str) -> bool {
        let opposite = option.strip_prefix("no-").map_or_else(|| format!("no-{option}"), str::to_owned);
        self.is_on(&format!("-f{option}"), &format!("-f{opposite}"))
            || self.has_local_option(option)
            || self.has_hidden_flags()
    }

    /// Whether a pragma or an attribute may name `option`, for or against. An escape may spell any.
    pub fn has_local_option(&self, option: &str) -> bool {
        self.local_options.contains(option) || self.local_options.contains('\\')
    }

    /// Whether one pragma has all of `words`.
    pub fn has_pragma(&self, words: &[&str]) -> bool {
        let has = |own: &[String], word: &str| own.iter().any(|found| found.eq_ignore_ascii_case(word));
        self.tokens.pragmas.iter().any(|pragma| words.iter().all(|word| has(&pragma.words, word)))
    }
}

/// gcc takes `--wrapv` for `-fwrapv`.
fn usual_spelling(word: &str) -> String {
    let machine = word.strip_prefix("--machine-").or_else(|| word.strip_prefix("--machine="));
    match (machine, word.strip_prefix("--")) {
        (Some(option), _) => format!("-m{option}"),
        (None, Some(option)) => format!("-f{option}"),
        (None, None) => word.to_owned(),
    }
}
