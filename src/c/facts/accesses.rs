//! The accesses of a function to memory, each with the objects that it may touch.

use super::effects::EffectKind;
use super::flow::Point;
use super::{Facts, Origin, Origins};
use crate::c::library::Callee;
use crate::c::typed::{Base, ExprId, ExprKind, PlaceId};

pub struct Access {
    pub point: Point,
    pub position: usize,
    pub origins: Origins,
    pub is_write: bool,
    /// `None` if it may touch its objects as bytes.
    pub place: Option<PlaceId>,
}

/// All but those to registers, and what opaque calls do to memory that is not passed to them.
pub fn list(facts: &Facts<'_>) -> Vec<Access> {
    let (program, mut accesses) = (facts.program, Vec::new());
    for (point, effect) in facts.flow.effects_in(facts.flow.all()) {
        let mut note = |origins: Origins, is_write: bool, place: Option<PlaceId>| {
            accesses.push(Access { point, position: effect.position, origins, is_write, place });
        };
        match effect.kind {
            EffectKind::Read { place, expr } | EffectKind::Write { place, expr } => {
                let is_memory = match program[place].base {
                    Base::Variable(symbol) => !facts.is_register(symbol),
                    Base::Pointee(_) => true,
                    Base::Text | Base::Temporary(_) => false,
                };
                if is_memory {
                    let is_write = matches!(effect.kind, EffectKind::Write { .. });
                    note(facts.pointers.of_place(program, place, expr), is_write, Some(place));
                }
            }
            EffectKind::Initialize(symbol) if !facts.is_register(symbol) => {
                note([Origin::Variable(symbol)].into(), true, None)
            }
            EffectKind::Call { call, callee: Callee::Followed { .. } } => {
                for (roots, is_write) in
                    facts.interface_at(call).into_iter().flat_map(|own| [(&own.reads, false), (&own.writes, true)])
                {
                    roots.iter().for_each(|&root| note(facts.origins_at(call, root), is_write, None));
                }
            }
            EffectKind::Call { call, callee } => {
                for (pointer, is_write) in through_arguments(facts, call, callee) {
                    note(facts.origins(pointer), is_write, None);
                }
            }
            _ => {}
        }
    }
    accesses
}

/// The pointers that a call of the library reads or, with the flag, writes through without their escaping.
pub fn through_arguments(facts: &Facts<'_>, call: ExprId, callee: Callee) -> Vec<(ExprId, bool)> {
    let ExprKind::Call(_, arguments) = &facts.program[call].kind else { return Vec::new() };
    let pointers = arguments.iter().copied().filter(|&argument| facts.program[argument].ty.is_pointer());
    match callee {
        Callee::Fills => vec![(arguments[0], true)],
        Callee::Copies => vec![(arguments[1], false), (arguments[0], true)],
        Callee::OnlyReads => pointers.map(|pointer| (pointer, false)).collect(),
        Callee::Formats => pointers.flat_map(|pointer| [(pointer, false), (pointer, true)]).collect(),
        Callee::Pure | Callee::Math | Callee::Allocates | Callee::AllocatesZeros | Callee::Frees => Vec::new(),
        Callee::Followed { .. } | Callee::ReturnsTwice | Callee::Unknown => Vec::new(),
    }
}
