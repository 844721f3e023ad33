//! What each write stores, as an expression over the statement's reads.
//!
//! An operation is named after all of its instruction's text except the operands, so equal names
//! mean the same opcode, flags and types. Whatever is no function of its operands is unknown.
//!
//! Polly leaves out the instructions that it can compute from iterators. They are followed in the
//! function instead: in SSA form, an operand has one value throughout an instance.

use std::collections::HashMap;

use super::body::Body;
use super::{ScopInFunction, value_of};
use crate::limits::MAX_LLVM_VALUE_OPERATIONS;
use crate::llvm::ir::tokens::{is_local, is_number};
use crate::llvm::ir::{BlockId, Instruction};
use crate::model::AccessKind;

/// Numbers the values of a SCoP by first use, so that names do not depend on other code.
#[derive(Default)]
pub struct Numbers(HashMap<String, usize>);

impl Numbers {
    fn number(&mut self, value: &str) -> usize {
        let count = self.0.len();
        *self.0.entry(value.to_owned()).or_insert(count)
    }
}

pub struct Values<'a> {
    scop: &'a ScopInFunction<'a>,
    body: &'a Body<'a>,
    /// For each access, whether it moves exactly its element.
    pub is_exact: Vec<bool>,
    iterators: Vec<Option<String>>,
    numbers: &'a mut Numbers,
    operations_left: usize,
}

fn label(read: usize) -> String {
    format!("%r{read}")
}

/// `words` as one name, which no other list of words has.
fn name(words: &[&str]) -> String {
    let escaped = |character: char| match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '.' => character.to_string(),
        _ => format!("${:x}$", u32::from(character)),
    };
    words.join(".").chars().map(escaped).collect()
}

impl<'a> Values<'a> {
    pub fn new(
        scop: &'a ScopInFunction<'a>,
        body: &'a Body<'a>,
        is_exact: Vec<bool>,
        iterators: Vec<Option<String>>,
        numbers: &'a mut Numbers,
    ) -> Self {
        Self { scop, body, is_exact, iterators, numbers, operations_left: 0 }
    }

    /// The name of what a read loads, or what a write stores.
    pub fn of_access(&mut self, position: usize) -> Option<String> {
        let (body, access) = (self.body, &self.body.printed.accesses[position]);
        if body.has_loop || !self.is_exact[position] {
            return None;
        }
        self.operations_left = MAX_LLVM_VALUE_OPERATIONS;
        if access.kind == AccessKind::Read {
            return Some(label(position));
        }
        if !access.is_scalar {
            return self.operand(body.matched.get(&position)?.fields()[0].last()?);
        }
        let (value, is_phi) = value_of(access.array);
        if !is_phi && self.scop.defines(&value) {
            return self.operand(&value);
        }
        let function = self.scop.function;
        let is_own = |block: &str| function.block(block).is_some_and(|block| body.blocks.contains(&block));
        let incoming = function.definition(&value)?.1.incoming();
        let mut own = incoming.iter().filter(|(_, block)| is_own(block)).map(|&(value, _)| value);
        match own.next()? {
            first @ [only] if own.all(|other| other == first) => self.operand(only),
            _ => None,
        }
    }

    /// `None` for a constant that is undefined, or of which `token` is only the end.
    fn operand(&mut self, token: &str) -> Option<String> {
        if is_number(token) {
            Some(token.to_owned())
        } else if is_local(token) {
            Some(self.known(token).unwrap_or_else(|| format!("?x{}", self.numbers.number(token))))
        } else {
            let is_constant = token.starts_with('@') || ["true", "false", "null", "zeroinitializer"].contains(&token);
            is_constant.then(|| format!("{}()", name(&["constant", token])))
        }
    }

    fn known(&mut self, value: &str) -> Option<String> {
        if let Some(read) = self.body.read_of(value) {
            return self.is_exact[read].then(|| label(read));
        }
        if !self.scop.defines(value) {
            return Some(format!("outside{}()", self.numbers.number(value)));
        }
        self.operations_left = self.operations_left.checked_sub(1)?;
        let (block, instruction) = self.scop.function.definition(value)?;
        if instruction.opcode() == "phi" { self.counter(block, instruction) } else { self.operation(instruction) }
    }

    fn operation(&mut self, instruction: &Instruction<'_>) -> Option<String> {
        if !instruction.is_function_of_operands() {
            return None;
        }
        let tokens = &instruction.tokens;
        // `getelementptr` starts with a type, which may look like a value.
        let first = if instruction.opcode() == "getelementptr" { instruction.fields()[0].len() + 1 } else { 0 };
        let (mut words, mut operands) = (Vec::new(), Vec::new());
        for (position, &token) in tokens.iter().enumerate() {
            let ends_field = tokens.get(position + 1).is_none_or(|next| [",", ")", "to"].contains(next));
            if position >= first && ends_field && (is_local(token) || is_number(token)) {
                operands.push(self.operand(token)?);
                words.push("_");
            } else if ![",", "(", ")"].contains(&token) && !token.starts_with('#') {
                words.push(if token.starts_with("@llvm.") { &token[1..] } else { token });
            }
        }
        let length = words.iter().rposition(|word| *word != "_").map_or(0, |last| last + 1);
        Some(format!("{}({})", name(&words[..length]), operands.join(", ")))
    }

    /// A PHI that advances by a fixed step in a loop around the statement. Polly's iterators count
    /// the trips of those loops from 0.
    fn counter(&mut self, block: BlockId, phi: &Instruction<'_>) -> Option<String> {
        let function = self.scop.function;
        let loops = function.loops_around(self.body.entry, &self.scop.blocks);
        let depth = loops.iter().position(|(header, _)| *header == block)?;
        if loops.len() != self.iterators.len() {
            return None;
        }
        let iterator = self.iterators.get(depth)?.clone()?;
        let is_latch = |block: &str| function.block(block).is_some_and(|block| loops[depth].1.contains(&block));
        let (repeating, entering): (Vec<_>, Vec<_>) = phi.incoming().into_iter().partition(|(_, from)| is_latch(from));
        let ([([next], _)], [([start], _)]) = (&repeating[..], &entering[..]) else { return None };
        let ["add", .., kind, counter, ",", step] = function.definition(next)?.1.tokens[..] else { return None };
        if Some(counter) != phi.result || self.scop.defines(step) {
            return None;
        }
        Some(format!("{}({}, {}, {iterator})", name(&["counter", kind]), self.operand(start)?, self.operand(step)?))
    }
}
