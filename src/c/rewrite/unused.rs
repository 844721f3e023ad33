//! Gives a `(void)x;` to each name that compilers would now call unused, or set but not used.

use std::collections::{BTreeMap, BTreeSet};

use super::Change;
use super::lines::insertion_after;
use crate::c::facts::{Facts, SymbolUse};
use crate::c::input::Input;
use crate::c::replacement::Replacement;
use crate::c::source::{Span, encloses, index_containing};
use crate::c::typed::{Stmt, StmtKind, Storage, SymbolId, TypeKind};

pub struct Unused<'a> {
    /// The tokens that this part of the file writes anew, in order.
    rewritten: &'a [Span],
    input: Input<'a>,
    facts: &'a Facts<'a>,
    /// The tokens that name a variable only to store to it.
    stores: BTreeSet<usize>,
}

impl<'a> Unused<'a> {
    pub fn new(input: Input<'a>, facts: &'a Facts<'a>, rewritten: &'a [Span]) -> Self {
        Self { rewritten, input, facts, stores: facts.stores_by_name().collect() }
    }

    /// Of the symbols that have `lost` a mention at some token, those that `mentions` do not use.
    pub fn among(&self, lost: &BTreeMap<SymbolId, usize>, mentions: &[SymbolUse]) -> Vec<(SymbolId, usize)> {
        let program = self.input.program;
        let is_use = |&&(symbol, position): &&SymbolUse| {
            program[symbol].storage == Storage::Global || !position.is_some_and(|own| self.stores.contains(&own))
        };
        let used = BTreeSet::from_iter(mentions.iter().filter(is_use).map(|&(symbol, _)| symbol));
        let unused = lost.iter().filter(|(symbol, _)| !used.contains(symbol) && self.is_warned_about(**symbol));
        unused.map(|(&symbol, &position)| (symbol, position)).collect()
    }

    fn is_warned_about(&self, symbol: SymbolId) -> bool {
        let (program, function) = (self.input.program, &self.facts.body.span);
        let declared = &program[symbol];
        match declared.storage {
            Storage::Global => {
                let stays = |at: &usize| !function.contains(at) && index_containing(self.rewritten, *at).is_none();
                // Only clang warns about an `inline` one, and only in the file itself.
                let is_own = self.input.tokens.list[declared.position].is_from_source();
                (declared.is_static || declared.has_internal_linkage && is_own)
                    && !program.uses.iter().any(|(at, used)| *used == symbol && stays(at))
            }
            Storage::Automatic | Storage::Parameter | Storage::StaticLocal => {
                !matches!(declared.ty.kind, TypeKind::Function(_))
            }
            Storage::Typedef => function.contains(&declared.position),
            Storage::Enumerator | Storage::Undeclared => false,
        }
    }

    /// Whether a statement after the region of `change` runs, and can name `symbol`.
    pub fn fits_after(&self, symbol: SymbolId, change: &Change<'_>) -> bool {
        let (declared, region) = (&self.input.program[symbol], &change.marked.span);
        let is_in_scope = declared.position < region.end
            && region.end < declared.scope.end + usize::from(self.facts.body.is_fragment);
        is_in_scope && !change.statements.last().is_some_and(ends_in_jump) && !self.is_hidden(symbol, region.end)
    }

    fn is_hidden(&self, symbol: SymbolId, position: usize) -> bool {
        let (program, declared) = (self.input.program, &self.input.program[symbol]);
        let hides = |other: SymbolId| {
            (declared.position + 1..position).contains(&program[other].position) && position < program[other].scope.end
        };
        self.facts.locals_called(&declared.name).any(hides)
    }

    /// A use of `symbol` in its own block, after the statement with its `lost` mention. It stays within `bounds`.
    pub fn insertion(&self, symbol: SymbolId, lost: usize, bounds: &Span, rewritten: &[&Span]) -> Option<Replacement> {
        let (Input { tokens, program, .. }, position) = (self.input, self.input.program[symbol].position);
        let blocks = self.facts.block.all().filter(|own| matches!(own.kind, StmtKind::Block(_)));
        let block = blocks.filter(|own| own.span.contains(&position)).last().unwrap_or(self.facts.block);
        let mut items = block.children();
        loop {
            items.retain(|item| encloses(bounds, &item.span));
            let mut index = items.iter().position(|item| item.span.contains(&lost))?;
            // C89 has no statement between declarations.
            while items[index].as_declaration().is_some()
                && items.get(index + 1).is_some_and(|own| own.as_declaration().is_some())
                || !tokens.is_boundary(items[index].span.end) && index + 1 < items.len()
            {
                index += 1;
            }
            let item = items[index];
            let is_in_scope = item.span.end < program[symbol].scope.end + usize::from(self.facts.body.is_fragment);
            let is_rewritten = rewritten.iter().any(|span| encloses(span, &item.span));
            if (ends_in_jump(item) || !is_in_scope) && !is_rewritten {
                let blocks = item.all().filter(|own| matches!(own.kind, StmtKind::Block(_)));
                if let Some(inner) = blocks.into_iter().find(|own| own.span.contains(&lost)) {
                    items = inner.children();
                    continue;
                }
            }
            let fits = is_in_scope && !self.is_hidden(symbol, item.span.end) && tokens.is_boundary(item.span.end);
            return insertion_after(self.input, &item.span, &self.input.idle_use(symbol)).filter(|_| fits);
        }
    }
}

fn ends_in_jump(stmt: &Stmt) -> bool {
    match &stmt.kind {
        StmtKind::Jump(_) => true,
        // It has an attribute, such as `fallthrough`.
        StmtKind::Evaluation(None) => stmt.span.len() > 1,
        StmtKind::Block(items) => items.last().is_some_and(ends_in_jump),
        StmtKind::Labelled(_, body) => ends_in_jump(body),
        StmtKind::If(_, then, Some(otherwise)) => ends_in_jump(then) && ends_in_jump(otherwise),
        _ => false,
    }
}
