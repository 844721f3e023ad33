//! Asks the preprocessor what a text expands to at a region.

use std::collections::BTreeSet;

use super::{Site, TEXT_MACROS};
use crate::Error;
use crate::c::source::{Kind, lex, lexemes};

const PROBE: &str = "__scoptrim_probe";

impl Site<'_> {
    /// The string literal that `text` becomes.
    pub(super) fn probe(&self, text: &str) -> Result<String, Error> {
        let definitions = self.definitions_behind(text);
        let (before, after) = match &definitions {
            Some(definitions) => (definitions.as_str(), ""),
            None => self.source.text[self.source.start()..].split_at(self.offset - self.source.start()),
        };
        let output = self.compiler.preprocess(&format!("{before}\n{TEXT_MACROS}{PROBE} {text}\n{after}"))?;
        let rest = output.split_once(PROBE).map_or("", |(_, rest)| rest);
        let literal = lexemes(rest).find(|lexeme| lexeme.kind == Kind::String);
        literal.map(|literal| literal.text.to_owned()).ok_or_else(|| Error::new("the preprocessor lost a probe"))
    }

    /// The `#define`s that decide the expansion of `text`, which spare a second pass over the headers.
    /// `None` if more could matter: a pasted name, a built-in macro, or one that `pop_macro` may restore.
    fn definitions_behind(&self, text: &str) -> Option<String> {
        let (mut definitions, mut seen, mut pending) = (String::new(), BTreeSet::new(), lex(text));
        while let Some(word) = pending.pop() {
            if word.kind != Kind::Word || !seen.insert(word.text) {
                continue;
            }
            if self.definitions().restored.contains(word.text) {
                return None;
            }
            match *Vec::from_iter(self.tokens.directives_on(word.text).take(2)) {
                [] if !word.text.starts_with('_') => {}
                [(position, line)] if position < self.position && !line.contains("##") && !line.contains("%:%:") => {
                    definitions += &format!("{line}\n");
                    pending.extend(lexemes(&line[1..]));
                }
                _ => return None,
            }
        }
        Some(definitions)
    }
}
