//! Builds the typed form from tokens, one declaration or function at a time.
//!
//! `items` cuts the unit up, `words` prepares an item for the grammar, and the rest walks its parse tree.

mod attributes;
mod calls;
mod conversions;
mod declarations;
mod declarators;
mod enumerations;
mod expressions;
mod fragments;
mod functions;
mod identities;
mod initializers;
mod items;
mod layout;
mod operators;
mod packing;
mod places;
mod prototypes;
mod queries;
mod records;
mod scopes;
mod specifiers;
mod statements;
mod top_level;
mod typedef_names;
mod words;

use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::sync::Arc;

use pest::Parser;
use pest::error::InputLocation;
use rustc_hash::{FxHashMap, FxHashSet};

pub use attributes::is_harmless_attribute;
pub use items::has_function_definition;
pub use words::{after_brackets, is_name_part};

use super::extents::Extent;
use super::{Expr, ExprId, ExprKind, Program, Storage, SymbolId, Type, TypeKind};
use crate::c::source::{Kind, Span, Tokens};
use crate::limits::MAX_BRACKET_NESTING;
use packing::Packings;
use scopes::Scope;
use words::Positions;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/c.pest"]
struct Grammar;

type Node<'a> = pest::iterators::Pair<'a, Rule>;

struct Builder<'a> {
    tokens: &'a Tokens,
    program: Program,
    packings: Packings,
    /// The file's scope comes first.
    scopes: Vec<Scope<'a>>,
    /// All declarations of one global are one symbol, whatever their scopes.
    globals: FxHashMap<&'a str, SymbolId>,
    /// One copy of each type that an expression or a place has.
    types: FxHashSet<Arc<Type>>,
    /// The values of enumerators and `constexpr` integers.
    constants: FxHashMap<SymbolId, i128>,
    /// The names that an alias or an assembler name refers to.
    alias_targets: FxHashSet<String>,
    /// The functions that the program defines, and those whose body may not be what a call runs.
    defined: FxHashSet<SymbolId>,
    replaceable: FxHashSet<SymbolId>,
    /// The tokens at which jumps and labels stand.
    jumps: BTreeSet<usize>,
    /// The way from the parse tree at hand back to tokens.
    positions: Positions,
    /// A token of that tree which turned out to be misread.
    misread: Option<usize>,
    function: Option<SymbolId>,
    /// The type of the innermost `switch`.
    switch_type: Option<Type>,
    /// While a fragment is read: the types of its undeclared objects.
    inferred: Option<FxHashMap<&'a str, Type>>,
    /// Undeclared names that are `int` however a fragment uses them.
    counters: BTreeSet<&'a str>,
}

fn children<'a>(node: &Node<'a>) -> Vec<Node<'a>> {
    node.clone().into_inner().collect()
}

fn child<'a>(node: &Node<'a>, rule: Rule) -> Option<Node<'a>> {
    node.clone().into_inner().find(|part| part.as_rule() == rule)
}

fn opaque() -> Type {
    Type::of(TypeKind::Opaque)
}

impl<'a> Builder<'a> {
    /// Parses `span`, followed by the words in `ending`, and builds from its top nodes. An error is the
    /// token at which that failed.
    fn read<T>(
        &mut self,
        rule: Rule,
        span: &Span,
        ending: &str,
        build: impl FnOnce(&mut Self, &[Node<'_>]) -> T,
    ) -> Result<T, usize> {
        self.check_nesting(span)?;
        let (mut text, positions) = self.words(span);
        text.push_str(ending);
        let nodes = Grammar::parse(rule, &text).map_err(|error| {
            let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
            positions.token_at(offset)
        })?;
        let nodes = Vec::from_iter(nodes.filter(|node| node.as_rule() != Rule::EOI));
        let outer = (std::mem::replace(&mut self.positions, positions), self.misread.take());
        let built = build(self, &nodes);
        let misread = self.misread;
        (self.positions, self.misread) = outer;
        misread.map_or(Ok(built), Err)
    }

    fn check_nesting(&self, span: &Span) -> Result<(), usize> {
        let mut depth = 0_usize;
        for index in span.clone() {
            match self.tokens.text(index) {
                "(" | "[" | "{" if depth == MAX_BRACKET_NESTING => return Err(index),
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        Ok(())
    }

    fn span(&self, node: &Node<'_>) -> Span {
        self.positions.token_at(node.as_span().start())..self.positions.token_at(node.as_span().end())
    }

    /// The token that the first word of `node` stands for.
    fn position(&self, node: &Node<'_>) -> usize {
        let mut position = self.positions.token_at(node.as_span().start());
        while self.tokens.text(position) == "__extension__" {
            position += 1;
        }
        position
    }

    /// The first token of `node`. A keyword is in its main spelling.
    fn text(&self, node: &Node<'_>) -> &'a str {
        let position = self.position(node);
        self.keyword_at(position).unwrap_or(self.tokens.text(position))
    }

    fn keyword_at(&self, position: usize) -> Option<&'a str> {
        self.program.target.dialect.keyword(self.tokens.text(position))
    }

    fn is_identifier(&self, position: usize) -> bool {
        self.tokens.list.get(position).is_some_and(|token| token.kind == Kind::Word)
            && self.keyword_at(position).is_none()
    }

    fn int(&self) -> Type {
        Type::int(self.program.target.int())
    }

    fn shared(&mut self, ty: &Type) -> Arc<Type> {
        if let Some(known) = self.types.get(ty) {
            return Arc::clone(known);
        }
        let new = Arc::new(ty.clone());
        self.types.insert(Arc::clone(&new));
        new
    }

    fn add(&mut self, kind: ExprKind, ty: impl Borrow<Type>, span: Span) -> ExprId {
        self.add_at(kind, ty, Extent::of(span))
    }

    fn add_at(&mut self, kind: ExprKind, ty: impl Borrow<Type>, extent: Extent) -> ExprId {
        let id = ExprId(self.program.expr_extents.push(extent));
        let ty = self.shared(ty.borrow());
        self.program.exprs.push(Expr { kind, ty });
        id
    }

    fn extent(&self, expr: ExprId) -> Extent {
        self.program.expr_extents.get(expr.0)
    }

    /// Resolves the names in tokens that are not parsed, and notes their jumps.
    fn mention(&mut self, span: Span) {
        if self.tokens.defines_type_in_brackets(&span) {
            self.misread = Some(span.start);
        }
        for index in span {
            if matches!(self.tokens.text(index), "goto" | "return" | "break" | "continue") {
                self.jumps.insert(index);
            } else if self.is_identifier(index)
                && let Some(symbol) = self.lookup(self.tokens.text(index)).or_else(|| self.declare_inferred(index))
            {
                self.program.uses.insert(index, symbol);
            }
        }
    }

    /// Stands for `span`, whose names are already resolved.
    fn unknown(&mut self, ty: impl Borrow<Type>, span: Span) -> ExprId {
        let is_outside = |id: &SymbolId| match self.program[*id].storage {
            Storage::Typedef | Storage::Enumerator => false,
            Storage::Global | Storage::Undeclared => true,
            Storage::Automatic | Storage::Parameter | Storage::StaticLocal => {
                !span.contains(&self.program[*id].position)
            }
        };
        let named = BTreeSet::from_iter(self.program.uses.range(span.clone()).map(|(_, id)| *id).filter(is_outside));
        let may_jump = self.jumps.range(span.clone()).next().is_some();
        let may_have_literal = span.clone().any(|at| self.tokens.text(at) == ")" && self.tokens.text(at + 1) == "{");
        self.add(ExprKind::Unknown { symbols: named.into_iter().collect(), may_jump, may_have_literal }, ty, span)
    }
}
