//! Finds the functions and variables that nothing but the code which was read can reach.
//!
//! Rule: it has internal linkage and no second name, and each token that spells its name is accounted for. A function
//! is only ever called, by calls that are followed. The address of a variable never escapes.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::Function;
use crate::c::facts::{Origin, is_constant, is_observable};
use crate::c::source::Tokens;
use crate::c::typed::{ExprKind, Program, Storage, SymbolId, TypeKind};

/// The symbols with internal linkage that the file names only where the typed form says, each with the tokens that use it.
#[derive(Default)]
pub struct Internals(BTreeMap<SymbolId, Vec<usize>>);

impl Internals {
    pub fn of(tokens: &Tokens, program: &Program) -> Self {
        let is_internal = |&symbol: &SymbolId| {
            let declared = &program[symbol];
            declared.storage == Storage::Global
                && declared.has_internal_linkage
                && !declared.has_alias
                && !program.is_in_pragma(symbol)
        };
        let symbols = (0..program.symbols.len()).map(SymbolId).filter(is_internal);
        let mut by_name =
            HashMap::<_, _>::from_iter(symbols.map(|own| (program[own].name.as_str(), (own, Vec::new()))));
        let declarations = declarations(tokens, program);
        for position in 0..tokens.list.len() {
            let Some((symbol, uses)) = by_name.get_mut(tokens.text(position)) else { continue };
            let is_member = || [".", "->"].contains(&tokens.text(position.wrapping_sub(1)));
            match program.uses.get(&position) {
                Some(used) if used == symbol => uses.push(position),
                Some(_) => {}
                None if declarations.contains(&position) || is_member() => {}
                None => drop(by_name.remove(tokens.text(position))),
            }
        }
        Self(by_name.into_values().collect())
    }

    /// Those that nothing but the `functions` can reach.
    pub fn private_to(&self, program: &Program, functions: &[Function<'_>]) -> BTreeSet<SymbolId> {
        let (mut calls, mut escaped) = (HashSet::<usize>::new(), HashSet::new());
        for Function { facts, .. } in functions {
            for call in facts.followed_calls() {
                let ExprKind::Call(function, _) = program[call].kind else { continue };
                calls.extend(program.uses.range(program.span(function).clone()).map(|(&position, _)| position));
            }
            escaped.extend(facts.pointers.escapes.keys().copied());
        }
        let blocks = functions.iter().map(|own| own.facts.block.span.start..own.facts.body.span.end);
        let read = HashSet::<usize>::from_iter(blocks.flat_map(|block| program.uses.range(block).map(|(&at, _)| at)));
        let is_private = |symbol: SymbolId, uses: &[usize]| {
            let declared = &program[symbol];
            if matches!(declared.ty.kind, TypeKind::Function(_)) {
                return !uses.is_empty() && uses.iter().all(|position| calls.contains(position));
            }
            uses.iter().all(|position| read.contains(position))
                && !is_observable(program, &declared.ty)
                && !is_constant(program, symbol)
                && !declared.is_thread_local
                && !escaped.contains(&Origin::Variable(symbol))
        };
        self.0.iter().filter(|(symbol, uses)| is_private(**symbol, uses)).map(|(&symbol, _)| symbol).collect()
    }
}

/// The tokens that declare a symbol, and those at file scope that stand in no brackets and no initializer.
fn declarations(tokens: &Tokens, program: &Program) -> HashSet<usize> {
    let mut found = HashSet::from_iter(program.symbols.iter().map(|symbol| symbol.position));
    let (mut depth, mut has_initializer) = (0, false);
    for position in 0..tokens.list.len() {
        match tokens.text(position) {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            "=" | ";" if depth == 0 => has_initializer = tokens.text(position) == "=",
            _ => found.extend((depth == 0 && !has_initializer).then_some(position)),
        }
    }
    found
}
