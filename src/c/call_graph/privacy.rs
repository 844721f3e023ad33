//! Finds the functions and variables that nothing but the code which was read can reach.
//!
//! Rule: it has internal linkage and no second name, and each token that spells its name is accounted for. A function
//! is only ever called, by calls that are followed. The address of a variable never escapes.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Function;
use crate::c::facts::{Origin, is_constant, is_observable};
use crate::c::source::Tokens;
use crate::c::typed::{ExprKind, Program, Storage, SymbolId, TypeKind};

pub fn private_symbols(tokens: &Tokens, program: &Program, functions: &[Function<'_>]) -> BTreeSet<SymbolId> {
    let mut calls = HashMap::new();
    let mut escaped = HashSet::new();
    for Function { facts, .. } in functions {
        for call in facts.followed_calls() {
            let ExprKind::Call(function, _) = program[call].kind else { continue };
            calls.extend(program.uses.range(program.span(function).clone()).map(|(&position, &own)| (position, own)));
        }
        escaped.extend(facts.pointers.escapes.keys().copied());
    }
    let is_function = |symbol: SymbolId| matches!(program[symbol].ty.kind, TypeKind::Function(_));
    let called = HashSet::<&SymbolId>::from_iter(calls.values());
    let may_be_private = |&symbol: &SymbolId| {
        let declared = &program[symbol];
        let is_plain_object = || {
            !is_observable(program, &declared.ty)
                && !is_constant(program, symbol)
                && !declared.is_thread_local
                && !escaped.contains(&Origin::Variable(symbol))
        };
        declared.storage == Storage::Global
            && declared.has_internal_linkage
            && !declared.has_alias
            && !program.is_in_pragma(symbol)
            && if is_function(symbol) { called.contains(&symbol) } else { is_plain_object() }
    };
    let candidates = (0..program.symbols.len()).map(SymbolId).filter(may_be_private);
    let mut private = HashMap::<&str, SymbolId>::from_iter(candidates.map(|own| (program[own].name.as_str(), own)));
    let blocks = functions.iter().map(|own| own.facts.block.span.start..own.facts.body.span.end);
    let (read, declarations) = (HashSet::<usize>::from_iter(blocks.flatten()), declarations(tokens, program));
    for position in 0..tokens.list.len() {
        let Some(&symbol) = private.get(tokens.text(position)) else { continue };
        let is_accounted_for = match program.uses.get(&position) {
            Some(&used) if used != symbol => true,
            Some(_) if is_function(symbol) => calls.contains_key(&position),
            Some(_) => read.contains(&position),
            None => declarations.contains(&position) || [".", "->"].contains(&tokens.text(position.wrapping_sub(1))),
        };
        if !is_accounted_for {
            private.remove(tokens.text(position));
        }
    }
    private.into_values().collect()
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
