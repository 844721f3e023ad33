//! Removes variables that have no access left, with their allocation, null test and `free`.
//!
//! Rule: a local goes if each mention that is left of it is in its own declaration, in a statement
//! that only sets, allocates or frees variables that go, or in a test for a failed allocation.
//!
//! Soundness: nothing reads it, and these statements have no other effect. An allocation that is
//! never made cannot fail, which is one of the things that the original may do.

use std::collections::BTreeSet;

use super::Change;
use super::management::{Management, Members};
use crate::c::facts::{Facts, Origin, SymbolUse, is_observable};
use crate::c::input::Input;
use crate::c::region::{Entries, directives, pragmas};
use crate::c::source::{Span, encloses, index_containing, overlap, overlapping};
use crate::c::typed::{Stmt, StmtKind, Storage, SymbolId};

#[derive(Default)]
pub struct Removal {
    pub symbols: BTreeSet<SymbolId>,
    /// The tokens that go, sorted and disjoint.
    pub spans: Vec<Span>,
}

impl Removal {
    pub fn covers(&self, position: usize) -> bool {
        index_containing(&self.spans, position).is_some()
    }

    fn of(symbols: BTreeSet<SymbolId>, mut spans: Vec<Span>) -> Self {
        spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
        spans.dedup_by(|inner, outer| encloses(outer, inner));
        Self { symbols, spans }
    }
}

pub struct Remover<'r, 'a> {
    pub input: Input<'a>,
    pub facts: &'a Facts<'a>,
    pub entries: &'a Entries,
    pub changes: &'r [&'r Change<'a>],
}

impl Remover<'_, '_> {
    /// `affected` are the variables that the changes touch, and `mentions` all that are left in the function.
    pub fn remove(&self, affected: &BTreeSet<SymbolId>, mentions: &[SymbolUse]) -> Removal {
        let (Input { program, .. }, management) = (self.input, Management { input: self.input, facts: self.facts });
        let mut symbols = self.candidates(affected);
        let items = self.facts.block.all().flat_map(|stmt| match &stmt.kind {
            StmtKind::Block(items) => &items[..],
            _ => &[],
        });
        let is_relevant = |item: &&Stmt| {
            let declared = item.as_declaration().into_iter().flat_map(|own| &own.declarators).map(|own| own.symbol);
            let used = program.uses.range(item.span.clone()).map(|(_, &symbol)| symbol);
            declared.chain(used).any(|symbol| symbols.contains(&symbol))
        };
        let mut items = Vec::from_iter(items.filter(is_relevant).map(|item| (item, management.members(item))));
        items.retain(|(_, members)| members.iter().any(|(_, needs)| needs.is_some()));
        loop {
            let spans = items.iter().flat_map(|(item, members)| self.going_parts(item, members, &symbols)).collect();
            let removal = Removal::of(symbols, spans);
            let staying = mentions.iter().filter(|(_, position)| !position.is_some_and(|own| removal.covers(own)));
            let staying = BTreeSet::from_iter(staying.map(|&(symbol, _)| symbol));
            let is_free = |symbol: &SymbolId| removal.covers(program[*symbol].position) && !staying.contains(symbol);
            symbols = removal.symbols.iter().copied().filter(is_free).collect();
            if symbols == removal.symbols {
                return self.with_labels(removal);
            }
        }
    }

    /// The locals among `affected`, with the buffers that they point into and the other pointers into those.
    fn candidates(&self, affected: &BTreeSet<SymbolId>) -> BTreeSet<SymbolId> {
        let (program, held) = (self.input.program, &self.facts.pointers.held);
        let mut buffers = BTreeSet::from_iter(affected.iter().map(|&symbol| Origin::Variable(symbol)));
        let pointees = affected.iter().filter_map(|symbol| held.get(symbol)).flatten();
        buffers.extend(pointees.filter(|origin| matches!(origin, Origin::Variable(_) | Origin::Allocation(_))));
        let pointers = held.iter().filter(|(_, origins)| !origins.is_disjoint(&buffers)).map(|(&symbol, _)| symbol);
        let variables = buffers.iter().filter_map(|origin| match origin {
            Origin::Variable(symbol) => Some(*symbol),
            _ => None,
        });
        let is_plain_local = |&symbol: &SymbolId| {
            let declared = &program[symbol];
            matches!(declared.storage, Storage::Automatic | Storage::StaticLocal)
                && !program.is_in_pragma(symbol)
                && !is_observable(program, &declared.ty)
                && !declared.has_cleanup
                && !declared.has_alias
        };
        variables.chain(pointers).filter(is_plain_local).collect()
    }

    /// The parts of `item` that go with `symbols`, each with a separator; or all of it.
    fn going_parts(&self, item: &Stmt, members: &Members, symbols: &BTreeSet<SymbolId>) -> Vec<Span> {
        let goes = |index: &usize| members[*index].1.as_ref().is_some_and(|needs| needs.is_subset(symbols));
        let spans = match (0..members.len()).find(|index| !goes(index)) {
            None => vec![item.span.clone()],
            // Its attribute would then apply to all declarators.
            Some(first_kept @ 1..) if self.starts_attribute(members[first_kept - 1].0.end + 1) => Vec::new(),
            Some(first_kept) => Vec::from_iter((0..members.len()).filter(goes).map(|index| {
                let span = &members[index].0;
                if index < first_kept { span.start..span.end + 1 } else { span.start - 1..span.end }
            })),
        };
        let is_directed = pragmas::is_directed(self.input.source, self.input.tokens, item);
        if !is_directed && spans.iter().all(|span| self.can_delete(span)) { spans } else { Vec::new() }
    }

    fn starts_attribute(&self, position: usize) -> bool {
        self.input.tokens.text(position).starts_with("__attribute")
    }

    /// A deletion may take the place of whole replacements, but not cut into one, a window or another region.
    fn can_delete(&self, span: &Span) -> bool {
        let Input { source, tokens, .. } = self.input;
        let is_clear_of = |change: &&Change<'_>| {
            let mut cut = overlapping(change.altered(), span).iter();
            cut.all(|own| change.window.is_none() && encloses(span, own))
                && (!overlap(&change.marked.span, span) || encloses(&change.marked.span, span))
        };
        let has_pragma = tokens.pragmas.iter().any(|pragma| (span.start + 1..span.end).contains(&pragma.position));
        tokens.exact_extent(span).is_some_and(|range| directives::names(source, &range).is_empty())
            && !has_pragma
            && !self.input.declares_type_in_passing(span)
            && !self.input.may_use_counter(span)
            && self.entries.foreign_label(span).is_none()
            && !span.clone().any(|index| {
                tokens.text(index + 1) == ":" && self.facts.body.labels.may_be_addressed(tokens.text(index))
            })
            && self.changes.iter().all(is_clear_of)
    }

    /// Compilers warn about a label that has lost all its jumps.
    fn with_labels(&self, removal: Removal) -> Removal {
        let jumps = self.entries.to_labels_in(&self.facts.body.span).chunk_by(|first, second| first.0 == second.0);
        let unused = jumps.filter(|all| all.iter().all(|&(_, jump)| removal.covers(jump))).map(|all| all[0].0);
        let is_plain = |span: &Span| {
            let tokens = self.input.tokens;
            tokens.exact_extent(span).is_some()
                && !self.starts_attribute(span.end)
                && !self.facts.body.labels.may_be_addressed(tokens.text(span.start))
                && self.changes.iter().all(|change| overlapping(change.altered(), span).is_empty())
        };
        let labels = Vec::from_iter(unused.map(|label| label..label + 2).filter(is_plain));
        Removal::of(removal.symbols, [removal.spans, labels].concat())
    }
}
