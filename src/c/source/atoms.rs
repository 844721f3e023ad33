//! Marks the source, so that the preprocessor's output shows where each token came from.
//!
//! The source is cut into atoms: single tokens, and names with their bracketed arguments, which may
//! be macro calls. A numbered marker goes before each atom, and comes out of the preprocessor in
//! front of whatever the atom became.

use std::fmt::Write;
use std::iter::Peekable;
use std::ops::Range;

use super::{Kind, Lexeme, Source, code_lexemes};

pub const MARKER: &str = "__scoptrim_atom_";
pub const KEYWORDS_BEFORE_BRACKETS: [&str; 8] = ["for", "if", "while", "switch", "return", "sizeof", "else", "do"];

pub struct Atom {
    pub bytes: Range<u32>,
    pub is_pragma: bool,
}

pub fn narrowed(bytes: Range<usize>) -> Range<u32> {
    let [start, end] = [bytes.start, bytes.end].map(|own| own.try_into().expect("the size of a file is limited"));
    start..end
}

pub fn widened(bytes: &Range<u32>) -> Range<usize> {
    bytes.start as usize..bytes.end as usize
}

/// The source with a marker before each atom and pragma, and where those are. Lines do not move.
pub fn mark(source: &Source) -> (String, Vec<Atom>) {
    let (start, text) = (source.start(), &source.text[source.start()..]);
    let mut lexemes = code_lexemes(text).peekable();
    let (mut marked, mut atoms, mut copied) = (String::new(), Vec::new(), 0);
    let mut branch_ends = source.branch_ends(|bytes| source.text[bytes].contains("pragma")).into_iter().peekable();
    while let Some(first) = lexemes.next() {
        while let Some(offset) = branch_ends.next_if(|&offset| offset <= start + first.range.start) {
            marked.push_str(&text[std::mem::replace(&mut copied, offset - start)..offset - start]);
            let _ = writeln!(marked, "#line {}", source.presumed_line_of(offset));
        }
        let end = atom_end(&first, &mut lexemes);
        let is_pragma =
            first.kind == Kind::Directive && first.directive_parts().first().is_some_and(|word| word.text == "pragma");
        if first.kind != Kind::Directive || is_pragma {
            marked.push_str(&text[copied..first.range.start]);
            copied = first.range.start;
            let _ = write!(marked, " {MARKER}{} ", atoms.len());
            if is_pragma {
                let _ = write!(marked, "\n#line {}\n", source.presumed_line_of(start + copied));
            }
            atoms.push(Atom { bytes: narrowed(start + first.range.start..start + end), is_pragma });
        }
    }
    (marked + &text[copied..], atoms)
}

/// Takes from `rest` what belongs to the atom that starts with `first`, and gives the offset of its end.
fn atom_end<'a>(first: &Lexeme<'a>, rest: &mut Peekable<impl Iterator<Item = Lexeme<'a>>>) -> usize {
    // A table is one only right after its `=`, so no marker may part them.
    if let Some(table) = rest.next_if(|next| next.kind == Kind::Table) {
        return table.range.end;
    }
    let (mut end, mut depth) = (first.range.end, 0);
    if first.kind != Kind::Word || KEYWORDS_BEFORE_BRACKETS.contains(&first.text) {
        return end;
    }
    while let Some(next) = rest.next_if(|next| next.kind != Kind::Directive && (depth > 0 || next.text == "(")) {
        depth += i32::from(next.text == "(") - i32::from(next.text == ")");
        end = next.range.end;
    }
    end
}
