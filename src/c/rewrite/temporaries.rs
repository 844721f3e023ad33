//! Removes variables that have no access left, with their allocation, null test and `free`.
//!
//! Rule: a local goes if each mention that is left of it is in its own declaration, in a statement
//! that only allocates or frees it, or in a test for a failed allocation.
//!
//! Soundness: nothing reads it, and these statements have no other effect. An allocation that is
//! never made cannot fail, which is one of the things that the original may do.

use std::collections::BTreeSet;

use crate::c::escape::{Memory, Root, SymbolUse};
use crate::c::input::Input;
use crate::c::library;
use crate::c::library::Callee;
use crate::c::replacement::Replacement;
use crate::c::source::Span;
use crate::c::syntax::{Declaration, Declarator, Expr, ExprKind, Stmt, StmtKind, Storage, SymbolId, Visit};

#[derive(Default)]
pub struct Removal {
    pub symbols: BTreeSet<SymbolId>,
    /// The tokens that go.
    pub spans: Vec<Span>,
    pub replacements: Vec<Replacement>,
}

/// `mentions` are all that are left in the function whose body is `block`, once its `regions` are rewritten.
pub fn remove(
    input: Input<'_>,
    memory: &Memory<'_>,
    block: &Stmt,
    regions: &[Span],
    candidates: &BTreeSet<SymbolId>,
    mentions: &[SymbolUse],
) -> Removal {
    // Within a region, only its outermost statements keep their place in the source.
    let is_inner = |stmt: &Stmt| regions.iter().any(|region| region.contains(&stmt.span.start));
    let blocks = Visit::Stmt(block).statements().filter_map(|stmt| {
        if let StmtKind::Block(items) = &stmt.kind { Some(items).filter(|_| !is_inner(stmt)) } else { None }
    });
    let items = Vec::from_iter(blocks.flatten());
    let is_local = |symbol: &SymbolId| {
        matches!(memory.names[*symbol].storage, Storage::Automatic | Storage::StaticLocal)
            && !memory.names.is_in_pragma(*symbol)
            && !memory.names.has_volatile_part(&memory.names[*symbol].ty)
    };
    let mut finder = Finder { input, memory, symbols: candidates.iter().copied().filter(is_local).collect() };
    loop {
        let spans = Vec::from_iter(items.iter().flat_map(|item| finder.spans(item, !is_inner(item))));
        let goes = |position: usize| spans.iter().any(|span| span.contains(&position));
        let is_free = |symbol: &SymbolId| {
            goes(memory.names[*symbol].position)
                && mentions.iter().all(|(used, position)| used != symbol || position.is_some_and(goes))
        };
        let free = BTreeSet::from_iter(finder.symbols.iter().copied().filter(is_free));
        if free == finder.symbols {
            let replacements = spans.iter().filter_map(|span| deletion(input, span)).collect();
            return Removal { symbols: free, spans, replacements };
        }
        finder.symbols = free;
    }
}

/// Takes the line along, if nothing else is on it.
fn deletion(input: Input<'_>, span: &Span) -> Option<Replacement> {
    let (source, mut range) = (input.source, input.tokens.exact_extent(span)?);
    if let (Some(start), Some(end)) = source.bare_line_ends(&range) {
        range = start..end;
    } else if matches!(input.tokens.text(span.end - 1), "," | "||") {
        range.end = input.tokens.offset_of(span.end);
    } else if input.tokens.text(span.start) == "||" {
        range.start = source.text[..range.start].trim_end_matches(' ').len();
    }
    Some(Replacement::deletion(range))
}

struct Finder<'a> {
    input: Input<'a>,
    memory: &'a Memory<'a>,
    /// The variables that are still taken to go.
    symbols: BTreeSet<SymbolId>,
}

impl Finder<'_> {
    fn goes(&self, expr: &Expr) -> bool {
        expr.uncast().as_name().is_some_and(|symbol| self.symbols.contains(&symbol))
    }

    /// Whether `expr` does nothing but compute a value or allocate.
    fn is_harmless(&self, expr: &Expr) -> bool {
        let names = self.memory.names;
        Visit::Expr(expr).expressions().all(|part| match &part.kind {
            ExprKind::Call(function, _) => {
                library::allocation(names, part).is_some() || library::callee(names, function) == Callee::Pure
            }
            ExprKind::Assign(..) | ExprKind::Increment(..) | ExprKind::Unmodelled(..) => false,
            _ => !names.type_of(part).is_volatile,
        })
    }

    /// The parts of `item` that go with the variables.
    fn spans(&self, item: &Stmt, is_outside: bool) -> Vec<Span> {
        let spans = match &item.kind {
            StmtKind::Declaration(declaration)
                if is_outside || declaration.declarators.iter().all(|own| own.initializer.is_none()) =>
            {
                let stays = |own: &Declarator| {
                    !self.symbols.contains(&own.symbol) || !own.expressions().all(|part| self.is_harmless(part))
                };
                self.declaration(item, declaration, Vec::from_iter(declaration.declarators.iter().map(stays)))
            }
            StmtKind::If(test, _, None) if is_outside && let Some(terms) = self.failure_tests(test) => {
                list_parts(item, &terms)
            }
            _ => Vec::from_iter((is_outside && self.only_manages(item)).then(|| item.span.clone())),
        };
        let is_plain_text = |span: &Span| {
            self.input.tokens.exact_extent(span).is_some_and(|range| !self.input.source.text[range].contains('#'))
        };
        if spans.iter().all(is_plain_text) { spans } else { Vec::new() }
    }

    fn declaration(&self, item: &Stmt, declaration: &Declaration, stays: Vec<bool>) -> Vec<Span> {
        if declaration.defines_type || stays.is_empty() {
            return Vec::new();
        }
        list_parts(item, &Vec::from_iter(declaration.declarators.iter().map(|own| own.span.clone()).zip(stays)))
    }

    /// `p = malloc(n);`, `free(p);`, `if (p) free(p);`, `x = 0;` or `(void)p;`
    fn only_manages(&self, stmt: &Stmt) -> bool {
        match &stmt.kind {
            StmtKind::Block(items) => items.len() == 1 && self.only_manages(&items[0]),
            StmtKind::If(test, then, None) => {
                self.compared_with_null(test, "!=")
                    .or(Some(test))
                    .is_some_and(|pointer| self.goes(pointer) && self.is_allocated(pointer))
                    && self.only_manages(then)
            }
            StmtKind::Evaluation(Some(expr)) => match &expr.bare().kind {
                ExprKind::Assign(operator, target, value) => {
                    operator.is_empty() && self.goes(target) && self.is_harmless(value)
                }
                ExprKind::Call(function, arguments) => {
                    library::callee(self.memory.names, function) == Callee::Frees
                        && arguments.iter().all(|pointer| self.goes(pointer) && self.is_allocated(pointer))
                }
                _ => self.goes(expr),
            },
            _ => false,
        }
    }

    fn is_allocated(&self, pointer: &Expr) -> bool {
        pointer.uncast().as_name().is_some_and(|symbol| self.memory.is_private(Root::Pointee(symbol)))
    }

    fn compared_with_null<'e>(&self, test: &'e Expr, wanted: &str) -> Option<&'e Expr> {
        match &test.bare().kind {
            ExprKind::Unary(operator, pointer) if operator == "!" && wanted == "==" => Some(pointer),
            ExprKind::Binary(operator, left, right) if operator == wanted => [(left, right), (right, left)]
                .into_iter()
                .find(|(_, null)| library::is_zero(null))
                .map(|(pointer, _)| &**pointer),
            _ => None,
        }
    }

    /// The terms of `!a || b == NULL || ...`, and whether each stays. `None` if all do.
    fn failure_tests(&self, test: &Expr) -> Option<Vec<(Span, bool)>> {
        let (mut terms, mut rest) = (Vec::new(), Some(test));
        while let Some(expr) = rest.take() {
            let term = match &expr.kind {
                ExprKind::Binary(operator, left, right) if operator == "||" => {
                    rest = Some(left);
                    right
                }
                _ => expr,
            };
            // The test is false only if the allocation has certainly run.
            let has_run = |pointer: &Expr| {
                pointer
                    .uncast()
                    .as_name()
                    .is_some_and(|symbol| self.memory.is_allocated_before(symbol, test.span.start))
            };
            let goes = self
                .compared_with_null(term, "==")
                .is_some_and(|pointer| self.goes(pointer) && self.is_allocated(pointer) && has_run(pointer));
            terms.insert(0, (term.span.clone(), !goes));
        }
        terms.iter().any(|(_, stays)| !stays).then_some(terms)
    }
}

/// The members of a separated list that do not stay, each with a separator; or all of `whole`.
fn list_parts(whole: &Stmt, members: &[(Span, bool)]) -> Vec<Span> {
    let Some(first_kept) = members.iter().position(|(_, stays)| *stays) else { return vec![whole.span.clone()] };
    let going = members.iter().enumerate().filter(|(_, (_, stays))| !stays);
    going
        .map(|(index, (span, _))| if index < first_kept { span.start..span.end + 1 } else { span.start - 1..span.end })
        .collect()
}
