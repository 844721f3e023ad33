//! The `#define`s and `#undef`s in the preprocessor's output. Headers bring thousands, so each is
//! parsed only when its name is asked for.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::lexer::plain_name;
use super::{Lexeme, lex_code};

/// One `#define` or `#undef`.
pub struct Macro {
    pub parameters: Option<Vec<String>>,
    /// `None` for `#undef`.
    pub body: Option<Vec<String>>,
    pub is_from_command_line: bool,
}

pub struct Directive {
    /// The index of the token after it.
    pub position: usize,
    pub is_from_command_line: bool,
    /// Whether it comes before the first line of the file.
    pub is_early: bool,
    bytes: Range<usize>,
}

#[derive(Default)]
pub struct Macros {
    directives: Vec<Directive>,
    /// The hash of each one's name, with its index. Sorted by `finish`.
    by_name: Vec<(u64, usize)>,
}

fn name_in(line: &str) -> &str {
    let rest = line[1..].trim_ascii_start().split_once(' ').map_or("", |(_, rest)| rest);
    &rest[..rest.bytes().position(|byte| byte == b'(' || byte == b' ').unwrap_or(rest.len())]
}

fn hash(name: &str) -> u64 {
    FxBuildHasher.hash_one(&*plain_name(name))
}

impl Macros {
    pub fn add(&mut self, line: &Lexeme<'_>, position: usize, is_from_command_line: bool, is_early: bool) {
        self.by_name.push((hash(name_in(line.text)), self.directives.len()));
        self.directives.push(Directive { position, is_from_command_line, is_early, bytes: line.range.clone() });
    }

    pub fn finish(&mut self) {
        self.by_name.sort_unstable();
    }

    /// How many directives come before token `position`.
    pub fn count_before(&self, position: usize) -> usize {
        self.directives.partition_point(|directive| directive.position <= position)
    }

    /// The names that the command line defines or undefines.
    pub fn given(&self, preprocessed: &str) -> Vec<String> {
        let given = self.directives.iter().filter(|directive| directive.is_from_command_line);
        given.map(|directive| name_in(directive.line(preprocessed)).to_owned()).collect()
    }

    /// The directives on `name`, in order.
    pub fn on<'a>(&'a self, name: &str, preprocessed: &'a str) -> impl DoubleEndedIterator<Item = &'a Directive> {
        let (wanted, name) = (hash(name), plain_name(name));
        let first = self.by_name.partition_point(|&(hash, _)| hash < wanted);
        let end = self.by_name.partition_point(|&(hash, _)| hash <= wanted);
        let candidates = self.by_name[first..end].iter().map(|&(_, index)| &self.directives[index]);
        candidates.filter(move |directive| plain_name(name_in(directive.line(preprocessed))) == name)
    }
}

impl Directive {
    pub fn line<'a>(&self, preprocessed: &'a str) -> &'a str {
        &preprocessed[self.bytes.clone()]
    }

    pub fn parse(&self, preprocessed: &str) -> Option<Macro> {
        Some(Macro { is_from_command_line: self.is_from_command_line, ..Macro::parse(self.line(preprocessed))? })
    }
}

impl Macro {
    /// Reads a `#define` or `#undef`.
    pub fn parse(line: &str) -> Option<Self> {
        let parts = lex_code(&line[1..]);
        let name_end = parts.get(1)?.range.end;
        let has_parameters = parts.get(2).is_some_and(|open| open.text == "(" && open.range.start == name_end);
        let body_start = if has_parameters { parts.iter().position(|part| part.text == ")")? + 1 } else { 2 };
        let words = |parts: &[Lexeme<'_>]| Vec::from_iter(parts.iter().map(|part| part.text.to_owned()));
        Some(Self {
            parameters: has_parameters.then(|| words(&parts[3..body_start - 1])),
            body: (parts[0].text == "define").then(|| words(&parts[body_start..])),
            is_from_command_line: false,
        })
    }
}
