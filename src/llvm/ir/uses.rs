//! The escape analysis: all that a function does with the address of one of its allocations.

use std::collections::BTreeSet;

use super::{BlockId, Function, Instruction};
use crate::EscapeKind;

/// What these give is followed as the address is. The last two compute the size of a range.
const DERIVING: [&str; 5] = ["getelementptr", "phi", "select", "ptrtoint", "sub"];

pub enum Effect<'a> {
    Read,
    Write,
    Free,
    /// With the function or the memory that gets the address, if that has a name.
    Escape(EscapeKind, Option<&'a str>),
}

pub struct Use<'f, 'a> {
    pub block: BlockId,
    pub instruction: &'f Instruction<'a>,
    pub effect: Effect<'a>,
}

impl<'a> Function<'a> {
    /// A comparison of addresses and a lifetime marker are none.
    pub fn uses_of(&self, allocation: &'a str) -> Vec<Use<'_, 'a>> {
        let (mut pending, mut seen, mut uses) = (vec![allocation], BTreeSet::new(), Vec::new());
        while let Some(address) = pending.pop() {
            for (block, instruction) in self.users(address) {
                if DERIVING.contains(&instruction.opcode()) {
                    pending.extend(instruction.result.filter(|&derived| seen.insert(derived)));
                } else if instruction.opcode() != "icmp" && !instruction.is_lifetime_marker() {
                    uses.push(Use { block, instruction, effect: self.effect(instruction, address) });
                }
            }
        }
        uses
    }

    fn effect(&self, user: &Instruction<'a>, address: &str) -> Effect<'a> {
        let is_argument = |position: usize| user.arguments().get(position).is_some_and(|own| own.contains(&address));
        match user.opcode() {
            "load" => Effect::Read,
            "store" if user.field(0).contains(&address) => Effect::Escape(EscapeKind::Stored, user.field(1).pop()),
            "store" => Effect::Write,
            _ if self.globals.frees(user) => Effect::Free,
            _ if user.calls_intrinsic("mem") && is_argument(1) && !user.calls_intrinsic("memset") => Effect::Read,
            _ if user.calls_intrinsic("mem") && !is_argument(1) => Effect::Write,
            "call" | "invoke" => Effect::Escape(EscapeKind::Passed, user.callee()),
            "ret" => Effect::Escape(EscapeKind::Returned, None),
            _ => Effect::Escape(EscapeKind::Untracked, None),
        }
    }
}
