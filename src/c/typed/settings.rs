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
            local_options: operands_of(tokens, "optimize"),
        }
    }

    /// The body of a macro that the compiler defines itself.
    pub fn words(&self, name: &str) -> Option<Vec<String>> {
        self.tokens.first_macro(name)?.body
    }

    /// Whether the compiler defines it itself, whatever the user then does to it.
    pub fn defines(&self, name: &str) -> bool {
        self.tokens.is_predefined(name)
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

    /// Whether a pragma or an attribute may give some function other options than the flags do.
    pub fn has_any_local_option(&self) -> bool {
        let is_optnone = |word: &str| word.trim_matches('_') == "optnone";
        !self.local_options.is_empty()
            || (0..self.tokens.list.len()).any(|position| is_optnone(self.tokens.text(position)))
            || self.tokens.pragmas.iter().flat_map(|pragma| &pragma.words).any(|word| is_optnone(word))
    }

    /// Whether a pragma or an attribute may take instructions from a function, or move its arithmetic to another unit.
    pub fn may_narrow_target(&self) -> bool {
        let choices = operands_of(self.tokens, "target") + &operands_of(self.tokens, "target_clones");
        ["fpmath", "no-", "arch=", "general-regs", "\\"].iter().any(|word| choices.contains(word))
    }

    /// Whether one pragma has all of `words`.
    pub fn has_pragma(&self, words: &[&str]) -> bool {
        let has = |own: &[String], word: &str| own.iter().any(|found| found.eq_ignore_ascii_case(word));
        self.tokens.pragmas.iter().any(|pragma| words.iter().all(|word| has(&pragma.words, word)))
    }
}

/// The text of all pragmas and attributes of this name, joined, since adjacent strings are one.
fn operands_of(tokens: &Tokens, name: &str) -> String {
    let is_name = |word: &str| word.trim_matches('_') == name;
    let pragmas = tokens.pragmas.iter().filter(|pragma| pragma.words.iter().any(|word| is_name(word)));
    let attributes =
        (0..tokens.list.len()).filter(|&index| is_name(tokens.text(index)) && tokens.text(index + 1) == "(");
    let attributes =
        attributes.flat_map(|index| index..super::after_brackets(tokens, index + 1)).map(|at| tokens.text(at));
    String::from_iter(pragmas.flat_map(|pragma| &pragma.words).map(String::as_str).chain(attributes)).replace('"', "")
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
