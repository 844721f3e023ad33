//! Where a file asks for its own line numbers, which an edit must then keep.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Kind, Lexeme, Source, Tokens, lex_code, lexemes, pragma_in_string};

/// `#line` sets the file's name too.
const ASKING: [&str; 5] = ["__LINE__", "__builtin_LINE", "__FILE__", "__FILE_NAME__", "__builtin_FILE"];

/// The directives in which such a word can change the program.
const EXPANDING: [&str; 6] = ["if", "elif", "pragma", "embed", "include", "include_next"];

/// The macros of the user's files, also in the branches that another build takes, and of the command line.
pub struct WrittenMacros<'a> {
    /// For each word, the macros that have it in a definition.
    users: FxHashMap<&'a str, Vec<&'a str>>,
    names: FxHashSet<&'a str>,
    /// All that `##` could join, if a macro has that.
    pieces: FxHashSet<&'a str>,
}

impl<'a> WrittenMacros<'a> {
    pub fn of(tokens: &'a Tokens, source: &'a Source) -> Self {
        let texts = || tokens.header_sources.iter().chain([source]).map(|file| &file.text[file.start()..]);
        let with_macros = texts().filter(|text| text.contains("define")).flat_map(lexemes);
        let mut lines = Vec::from_iter(with_macros.filter(|own| own.kind == Kind::Directive).map(|own| own.text));
        lines.extend(tokens.given_macros().iter().filter_map(|name| Some(tokens.directives_on(name).next()?.1)));
        let (mut users, mut names) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
        for line in &lines {
            if let [directive, name, rest @ ..] = &lex_code(&line[1..])[..]
                && directive.text == "define"
            {
                names.insert(name.text);
                for word in rest.iter().cloned().chain(rest.iter().flat_map(pragma_in_string)) {
                    users.entry(word.text).or_default().push(name.text);
                }
            }
        }
        let mut pieces = FxHashSet::default();
        // The library's macros paste too, as `__CONCAT` does.
        let pastes = |word: Lexeme<'_>| {
            word.text.starts_with("__") && tokens.directives_on(word.text).any(|(_, line)| line.contains("##"))
        };
        if users.contains_key("##") || texts().filter(|text| text.contains("__")).flat_map(lexemes).any(pastes) {
            pieces.extend(texts().chain(lines.iter().map(|line| &line[1..])).flat_map(lexemes).map(|own| own.text));
        }
        Self { users, names, pieces }
    }

    /// Whether `name` is made of several pieces.
    pub fn may_paste(&self, name: &str) -> bool {
        let mut ends = vec![0];
        for end in (1..=name.len()).filter(|&end| name.is_char_boundary(end)) {
            let is_piece = |&start: &usize| end - start < name.len() && self.pieces.contains(&name[start..end]);
            if ends.iter().any(is_piece) {
                ends.push(end);
            }
        }
        ends.contains(&name.len())
    }
}

impl Tokens {
    /// The offsets of the words that may expand to a line number.
    pub(super) fn find_line_uses(&self, source: &Source, macros: &WrittenMacros<'_>) -> Vec<usize> {
        let texts = self.header_sources.iter().chain([source]).map(|file| file.text.as_str());
        let is_spelt = |word: &&str| texts.clone().chain([self.preprocessed.as_str()]).any(|text| text.contains(word));
        let mut pending = Vec::from_iter(ASKING.into_iter().filter(|word| is_spelt(word) || macros.may_paste(word)));
        if pending.is_empty() {
            return Vec::new();
        }
        let (mut asking, active) = (FxHashSet::default(), self.users_in_this_build());
        while let Some(word) = pending.pop() {
            // The line of a failed `assert` is only a message.
            if (word != "assert" || macros.names.contains(word)) && asking.insert(word) {
                pending.extend([&macros.users, &active].into_iter().filter_map(|users| users.get(word)).flatten());
                pending.extend(macros.may_paste(word).then_some("##"));
            }
        }
        let asks = |lexeme: &Lexeme<'_>| match lexeme.kind {
            Kind::Word => asking.contains(lexeme.text),
            Kind::Directive => {
                let mut words = lexemes(&lexeme.text[1..]).map(|part| part.text);
                words.next().is_some_and(|name| EXPANDING.contains(&name)) && words.any(|word| asking.contains(word))
            }
            _ => pragma_in_string(lexeme).iter().any(|word| asking.contains(word.text)),
        };
        lexemes(&source.text).filter(asks).map(|lexeme| lexeme.range.start).collect()
    }

    /// For each word, the macros of this build that have it in a definition.
    fn users_in_this_build(&self) -> FxHashMap<&str, Vec<&str>> {
        let mut users = FxHashMap::<_, Vec<_>>::default();
        for line in self.preprocessed.lines().filter_map(|line| line.strip_prefix("#define ")) {
            let mut words = lexemes(line).filter(|own| own.kind == Kind::Word || own.text == "##").map(|own| own.text);
            let name = words.next().unwrap_or_default();
            words.for_each(|word| users.entry(word).or_default().push(name));
        }
        users
    }

    /// Whether the next token is the line in a call such as `__assert_fail("test", "file", 12, ...)`.
    pub(super) fn awaits_line_of_assertion(&self) -> bool {
        let end = self.list.len();
        end > 3
            && (self.text(end - 2), self.text(end - 1)) == ("\"<stdin>\"", ",")
            && (end.saturating_sub(6)..end).any(|index| self.text(index).starts_with("__assert"))
    }
}
