//! Puts the declarations of lifted loads before their statements, in new braces where those are needed.

use std::ops::Range;

use super::select;
use super::variables::{Lifted, Variables, gap_before};
use crate::c::input::Input;
use crate::c::region::pragmas;
use crate::c::replacement::Replacement;
use crate::c::source::Source;
use crate::c::survey::Move;
use crate::c::typed::{Stmt, StmtKind};

/// `moves` has each statement that gets declarations before it, in source order.
pub fn write(
    input: Input<'_>,
    variables: &Variables<'_>,
    block: &Stmt,
    moves: Vec<(&Stmt, Vec<Lifted>)>,
) -> Vec<Replacement> {
    let source = input.source;
    let mut uses = Vec::from_iter(moves.iter().flat_map(|(_, lifted)| lifted).map(|own| own.replacement(source)));
    let (mut replacements, mut closing) = (Vec::new(), Vec::new());
    for (stmt, lifted) in &moves {
        let range = input.tokens.exact_extent(&stmt.span).expect("a placement has a text of its own");
        let start = pragmas::hints(source, input.tokens, stmt).first().map_or(range.start, |hint| hint.start);
        let (margin, line_start) = (source.indentation_at(range.start), source.bare_line_ends(&(start..start)).0);
        let lines = lifted.iter().filter_map(|lifted| lifted.declaration.as_ref());
        let needs_braces = needs_braces(block, stmt);

        match line_start {
            Some(line_start) => {
                if needs_braces {
                    let (opening, outer) = opening_brace(input, stmt, line_start);
                    replacements.push(opening);
                    closing.push(closing_brace(source, &range, outer));
                }
                replacements.push(Replacement::insertion(
                    line_start,
                    String::from_iter(lines.map(|line| format!("{margin}{line}\n"))),
                ));
            }
            None => {
                // A hint must start a line.
                let end = if start == range.start { ' ' } else { '\n' };
                let text = String::from_iter(lines.map(|line| format!("{line}{end}")));
                let opening = if needs_braces { "{ " } else { gap_before(source, start) };
                replacements.push(Replacement::insertion(start, format!("{opening}{text}")));
                if needs_braces {
                    closing.push(Replacement::insertion(range.end, " }"));
                }
            }
        }
        if lifted.iter().any(|lifted| lifted.kind == Move::OutOfGuard)
            && let Some(text) = select::as_one_store(input, variables, stmt, &uses)
        {
            uses.retain(|used| !range.contains(&used.range.start));
            replacements.push(Replacement { range, text });
        }
    }
    // Where several statements end together, the innermost closes first.
    replacements.splice(..0, closing.into_iter().rev());
    replacements.extend(uses);
    replacements
}

/// Whether `stmt` is no item of a block, or a jump could pass a declaration before it, which C++ forbids.
fn needs_braces(function: &Stmt, stmt: &Stmt) -> bool {
    let later_items = function.all().find_map(|outer| {
        let StmtKind::Block(items) = &outer.kind else { return None };
        items.iter().position(|item| std::ptr::eq(item, stmt)).map(|index| &items[index + 1..])
    });
    let has_label = |items: &[Stmt]| items.iter().any(|item| matches!(item.kind, StmtKind::Labelled(..)));
    later_items.is_none_or(|items| has_label(items) && stmt.as_declaration().is_none())
}

/// The brace before `stmt`, which starts a line, and the margin of the header that it belongs to.
fn opening_brace<'s>(input: Input<'s>, stmt: &Stmt, line_start: usize) -> (Replacement, &'s str) {
    let source = input.source;
    let header_end = input.tokens.list[stmt.span.start - 1].origin().map_or(line_start, |token| token.end);
    let outer = source.indentation_at(header_end.min(line_start));
    // A directive between them may belong to either.
    let gap = source.text.get(header_end..line_start).filter(|gap| !gap.contains('#'));
    let (at, text) = if gap.is_some() { (header_end, " {".to_owned()) } else { (line_start, format!("{outer}{{\n")) };
    (Replacement::insertion(at, text), outer)
}

fn closing_brace(source: &Source, statement: &Range<usize>, margin: &str) -> Replacement {
    let rest = source.text[statement.end..source.line_around(statement.end).end].trim_end_matches(['\r', '\n']);
    let is_comment = rest.trim_start().starts_with("//") && !rest.trim_end().ends_with('\\');
    let at = statement.end + if is_comment { rest.len() } else { 0 };
    Replacement::insertion(at, format!("\n{margin}}}"))
}
