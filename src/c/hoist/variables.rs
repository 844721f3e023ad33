//! The variables that hold lifted loads: their names, types and initializers.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::c::input::Input;
use crate::c::replacement::Replacement;
use crate::c::source::{Source, Span, code_lexemes};
use crate::c::survey::{Move, SurveyedLoad, entry_test};
use crate::c::typed::{Base, ExprKind, PlaceId, Projection, Stmt, Storage, is_name_part};

const BASIC_WORDS: [&str; 8] = ["char", "short", "int", "long", "signed", "unsigned", "float", "double"];

pub struct Lifted {
    pub name: String,
    pub kind: Move,
    /// `None` if an equal load has it.
    pub declaration: Option<String>,
    span: Span,
    range: Range<usize>,
}

impl Lifted {
    pub fn replacement(&self, source: &Source) -> Replacement {
        let (before, after) = (gap_before(source, self.range.start), &source.text[self.range.end..]);
        let after = if after.starts_with(|next| may_join_a_name(next) || next == '\\') { " " } else { "" };
        Replacement { range: self.range.clone(), text: format!("{before}{}{after}", self.name) }
    }
}

/// A space, if a word put at `offset` could join the one before it.
pub fn gap_before(source: &Source, offset: usize) -> &'static str {
    let before = &source.text[..offset];
    let is_spliced = before.strip_suffix('\n').is_some_and(|line| line.trim_end().ends_with('\\'));
    if is_spliced || before.ends_with(may_join_a_name) { " " } else { "" }
}

fn may_join_a_name(character: char) -> bool {
    is_name_part(character) || character == '$' || !character.is_ascii()
}

pub struct Variables<'a> {
    input: Input<'a>,
    taken: BTreeSet<String>,
}

impl<'a> Variables<'a> {
    pub fn new(input: Input<'a>) -> Self {
        Self { input, taken: taken_names(input) }
    }

    /// `others` are the loads that go to the same place.
    pub fn lift(&mut self, load: &SurveyedLoad, before: &Stmt, kind: Move, others: &[Lifted]) -> Lifted {
        let (Input { source, tokens, .. }, span) = (self.input, load.span.clone());
        let range = tokens.exact_extent(&span).expect("a lifted load has a text of its own");
        if let Some(twin) = others.iter().find(|other| other.kind == kind && self.is_same(&other.span, &span)) {
            return Lifted { name: twin.name.clone(), kind, declaration: None, span, range };
        }
        let (name, text) = (self.fresh_name(&span), &source.text[range.clone()].replace("\r\n", "\n"));
        let value = match entry_test(self.input, before) {
            Some(test) if kind == Move::UnderEntryTest => format!("{test} ? {text} : 0"),
            _ => text.clone(),
        };
        let declaration = match self.plain_type(load.place) {
            Some(ty) => format!("const {ty} {name} = {value};"),
            None => format!("__typeof__({text}) {name} = {value};"),
        };
        Lifted { name, kind, declaration: Some(declaration), span, range }
    }

    /// Whether both are the same tokens, with the same meanings.
    pub fn is_same(&self, first: &Span, second: &Span) -> bool {
        let word = |index: usize| (self.input.tokens.text(index), self.input.program.uses.get(&index));
        first.clone().map(word).eq(second.clone().map(word))
    }

    /// `a_i_1` for `a[i + 1]`.
    fn fresh_name(&mut self, span: &Span) -> String {
        let is_word = |text: &&str| text.chars().all(is_name_part);
        let words = span.clone().map(|index| self.input.tokens.text(index)).filter(is_word);
        let words = Vec::from_iter(words.map(|word| word.trim_matches('_')).filter(|word| !word.is_empty()).take(4));
        let mut stem = words.join("_");
        if words.len() < 2 || !stem.starts_with(|first: char| first.is_ascii_alphabetic()) {
            stem = format!("loaded_{stem}");
        }
        let is_free = |name: &String| {
            let is_keyword = ["static_assert", "thread_local", "typeof_unqual"].contains(&name.as_str());
            !is_keyword && !self.taken.contains(name) && !self.input.tokens.is_taken(name)
        };
        let numbered = (2..).map(|number| format!("{stem}_v{number}"));
        let name = [stem.clone()].into_iter().chain(numbered).find(is_free).expect("names do not run out");
        self.taken.insert(name.clone());
        name
    }

    /// The unqualified type of the element `place`, if its array's declaration has words for it that
    /// mean the same anywhere.
    pub fn plain_type(&self, place: PlaceId) -> Option<&'a str> {
        let program = self.input.program;
        if program[place].projections.iter().any(|own| matches!(own, Projection::Field(..))) {
            return None;
        }
        let array = match program[place].base {
            Base::Variable(symbol) => &program[symbol],
            Base::Pointee(pointer) => {
                let start =
                    if let ExprKind::Offset { pointer, .. } = program[pointer].kind { pointer } else { pointer };
                let (ExprKind::Load(inner) | ExprKind::Address(inner)) = program[start].kind else { return None };
                return self.plain_type(inner);
            }
            Base::Text | Base::Temporary(_) => return None,
        };
        let words = array.type_spelling.as_str();
        let is_basic = words.split(' ').all(|word| BASIC_WORDS.contains(&word));
        let mut namesakes = self.input.program.symbols.iter().filter(|symbol| symbol.name == words);
        let is_number_type = namesakes.next().is_some_and(|symbol| {
            let ty = &symbol.ty;
            symbol.storage == Storage::Typedef && ty.is_arithmetic() && !ty.is_const
        });
        let is_ever_macro = words.split(' ').any(|word| self.input.tokens.directives_on(word).next().is_some());
        ((is_basic || is_number_type && namesakes.next().is_none()) && !is_ever_macro).then_some(words)
    }
}

/// Every word of the file, also in the branches that the preprocessor dropped, and of its headers.
fn taken_names(input: Input<'_>) -> BTreeSet<String> {
    let is_separator = |character: char| !is_name_part(character);
    let written = code_lexemes(&input.source.text).flat_map(|lexeme| lexeme.text.split(is_separator));
    written.chain(input.tokens.list.iter().map(|token| token.text())).map(str::to_owned).collect()
}
