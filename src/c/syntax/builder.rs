//! The state for turning parse trees into our tree: scopes, and the way back to tokens.

use std::collections::HashMap;

use pest::Parser;
use pest::error::InputLocation;

use super::words::Words;
use super::{Names, Storage, Symbol, SymbolId, Type};
use crate::c::source::{Span, Tokens};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/c.pest"]
struct Grammar;

pub type Node<'a> = pest::iterators::Pair<'a, Rule>;

#[derive(Default)]
pub struct Scope {
    pub symbols: HashMap<String, SymbolId>,
    pub tags: HashMap<String, usize>,
}

/// Builds the tree of one declaration, function or fragment.
pub struct Builder<'a> {
    pub tokens: &'a Tokens,
    pub words: &'a Words,
    pub names: &'a mut Names,
    /// The file's scope comes first.
    pub scopes: &'a mut Vec<Scope>,
}

/// The top nodes of `words`, or the token at which parsing failed.
pub fn parse(rule: Rule, words: &Words) -> Result<Vec<Node<'_>>, usize> {
    let nodes = Grammar::parse(rule, &words.text).map_err(|error| {
        let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
        words.token_at(offset)
    })?;
    Ok(nodes.filter(|node| node.as_rule() != Rule::EOI).collect())
}

pub fn children<'a>(node: &Node<'a>) -> Vec<Node<'a>> {
    node.clone().into_inner().collect()
}

impl<'a> Builder<'a> {
    pub fn span(&self, node: &Node<'_>) -> Span {
        self.words.token_at(node.as_span().start())..self.words.token_at(node.as_span().end())
    }

    /// The token that the first word of `node` stands for.
    pub fn position(&self, node: &Node<'_>) -> usize {
        let span = self.span(node);
        span.clone().find(|&index| self.tokens.text(index) != "__extension__").unwrap_or(span.start)
    }

    pub fn text(&self, node: &Node<'_>) -> &'a str {
        self.tokens.text(self.position(node))
    }

    pub fn scoped<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(Scope::default());
        let built = build(self);
        self.scopes.pop();
        built
    }

    pub fn lookup(&self, name: &str) -> Option<SymbolId> {
        self.scopes.iter().rev().find_map(|scope| scope.symbols.get(name).copied())
    }

    /// The symbol that the identifier at `position` uses.
    pub fn resolve(&mut self, position: usize) -> SymbolId {
        let found = self.lookup(self.tokens.text(position));
        let symbol = found.unwrap_or_else(|| self.declare(position, Type::default(), Storage::Undeclared));
        self.names.uses.insert(position, symbol);
        symbol
    }

    pub fn declare(&mut self, position: usize, ty: Type, storage: Storage) -> SymbolId {
        let token = &self.tokens.list[position];
        let is_linked = matches!(storage, Storage::Global | Storage::Undeclared);
        // All declarations of one global are one object.
        let earlier = self.scopes[0]
            .symbols
            .get(&token.text)
            .copied()
            .filter(|&id| is_linked && self.names[id].storage == storage);
        let id = earlier.unwrap_or(SymbolId(self.names.symbols.len()));
        match self.names.symbols.get_mut(id.0) {
            Some(known) => known.ty = Type { is_volatile: known.ty.is_volatile || ty.is_volatile, ..ty },
            None => self.names.symbols.push(Symbol {
                name: token.text.clone(),
                ty,
                storage,
                position,
                type_spelling: "int".to_owned(),
                initializer: None,
                formula: None,
                is_users: !token.is_from_system_header && storage != Storage::Undeclared,
                promise: None,
                may_return_pointer: true,
                result: Type::default(),
                is_static: false,
            }),
        }
        let innermost = self.scopes.len() - 1;
        for level in [innermost, if is_linked { 0 } else { innermost }] {
            self.scopes[level].symbols.insert(token.text.clone(), id);
        }
        id
    }
}
