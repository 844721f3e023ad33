//! Finds the symbols of a finished program by name or by place, without a pass over all of them.

use super::{Program, Symbol, SymbolId};
use crate::c::source::Span;

/// All symbols, in two orders.
pub(super) struct SymbolIndex {
    by_name: Vec<SymbolId>,
    by_position: Vec<SymbolId>,
}

impl Program {
    fn symbol_index(&self) -> &SymbolIndex {
        let index = self.symbol_index.get_or_init(|| {
            let all = Vec::from_iter((0..self.symbols.len()).map(SymbolId));
            let (mut by_name, mut by_position) = (all.clone(), all);
            by_name.sort_by_key(|&id| &self[id].name);
            by_position.sort_by_key(|&id| self[id].position);
            SymbolIndex { by_name, by_position }
        });
        assert_eq!(index.by_name.len(), self.symbols.len(), "the index is made once all symbols are known");
        index
    }

    /// In the order of their declarations.
    pub fn symbols_called(&self, name: &str) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        let all = &self.symbol_index().by_name;
        let start = all.partition_point(|&id| self[id].name.as_str() < name);
        all[start..].iter().map(|&id| (id, &self[id])).take_while(move |(_, own)| own.name == name)
    }

    /// Those that are declared in `span`, by their positions.
    pub fn symbols_in(&self, span: &Span) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        let all = &self.symbol_index().by_position;
        let [start, end] = [span.start, span.end].map(|bound| all.partition_point(|&id| self[id].position < bound));
        all[start..end].iter().map(|&id| (id, &self[id]))
    }
}
