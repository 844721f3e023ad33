//! What may overlap within one region, and what may change behind a name.

use std::collections::BTreeSet;
use std::ops::Range;

use super::aftermath::Aftermath;
use super::flow::Point;
use super::{Access, EffectKind, Facts, Origin, Origins};
use crate::c::COptions;
use crate::c::library::Callee;
use crate::c::source::Span;
use crate::c::typed::{Base, Length, PlaceId, Projection, RecordId, Storage, SymbolId, Type, TypeKind};

pub struct Memory<'a> {
    pub facts: &'a Facts<'a>,
    pub options: &'a COptions,
    /// The region's tokens.
    pub region: &'a Span,
    pub points: Range<Point>,
    /// Points of other regions that no longer run.
    pub removed: &'a BTreeSet<Point>,
    /// Whether other threads may run the code around the region.
    pub is_shared: bool,
    pub(super) aftermath: Aftermath,
}

static NO_POINTS: BTreeSet<Point> = BTreeSet::new();

impl<'a> Memory<'a> {
    pub fn new(
        facts: &'a Facts<'a>,
        options: &'a COptions,
        region: &'a Span,
        points: Range<Point>,
        is_shared: bool,
    ) -> Self {
        Self { facts, options, region, points, removed: &NO_POINTS, is_shared, aftermath: Aftermath::default() }
    }

    pub fn with_removed(self, removed: &'a BTreeSet<Point>) -> Self {
        Self { removed, ..self }
    }

    /// That of the same region under other options, and the `facts` that go with them.
    pub fn under(&self, facts: &'a Facts<'a>, options: &'a COptions) -> Self {
        Self::new(facts, options, self.region, self.points.clone(), self.is_shared).with_removed(self.removed)
    }

    /// Whether the region is all of its function.
    pub fn is_whole_body(&self) -> bool {
        self.points == self.facts.flow.points_of_run(self.facts.items())
    }

    /// Whether a parameter enters the region with the value of its argument.
    pub fn holds_argument(&self, parameter: SymbolId) -> bool {
        let facts = self.facts;
        facts.never_changes(parameter)
            || facts.is_register(parameter)
                && self.is_whole_body()
                && !facts.variables.is_assigned_in(parameter, &(0..self.points.start))
    }

    pub fn may_overlap(&self, first: &Origins, second: &Origins) -> bool {
        first.iter().any(|&one| {
            second.iter().any(|&other| {
                self.may_meet(one, other) && self.may_meet(other, one) && !self.facts.are_kept_apart(one, other)
            })
        })
    }

    /// Whether `own` overlaps nothing of another origin.
    pub fn meets_only_itself(&self, own: Origin) -> bool {
        let is_local = match own {
            Origin::Variable(symbol) => {
                let declared = &self.facts.program[symbol];
                declared.storage == Storage::Automatic && !declared.has_alias
            }
            other => matches!(other, Origin::Allocation(_)),
        };
        is_local && !self.facts.has_escaped(own)
    }

    /// False if what is known about `own` alone keeps it apart from `other`.
    fn may_meet(&self, own: Origin, other: Origin) -> bool {
        let (facts, program) = (self.facts, self.facts.program);
        let comes_from_memory = |origin: &Origin| matches!(origin, Origin::Foreign(_));
        let sources = |origin: Origin| match origin {
            Origin::Restricted(symbol) => facts.pointers.sources[&symbol].clone(),
            _ => Origins::from([origin]),
        };
        // Whether `other` can have been made from a pointer to `own`.
        let may_be_copy = || facts.has_escaped(own) && sources(other).iter().any(comes_from_memory);
        match own {
            Origin::Literal => false,
            _ if own == other => true,
            Origin::Variable(symbol) => match (program[symbol].storage, other) {
                (_, Origin::Variable(second)) => [symbol, second].iter().all(|&own| program[own].has_alias),
                (Storage::Global | Storage::Undeclared, _) => true,
                (Storage::StaticLocal, _) => facts.has_escaped(own) || program[symbol].has_alias,
                _ => may_be_copy(),
            },
            Origin::Allocation(_) => may_be_copy(),
            Origin::Argument(parameter) if program[parameter].ty.is_restrict => may_be_copy(),
            Origin::Restricted(symbol) if program[symbol].scope.end > self.region.end => {
                may_be_copy() || sources(own).contains(&other)
            }
            Origin::Argument(_) | Origin::Restricted(_) | Origin::Foreign(_) => true,
        }
    }

    /// Whether code that is called at one of `points` can touch the object.
    pub fn can_be_reached(&self, origin: Origin, points: &Range<Point>) -> bool {
        let is_own = match origin {
            Origin::Literal => return false,
            Origin::Variable(symbol) if self.facts.is_register(symbol) => {
                return self.facts.program[symbol].storage == Storage::Undeclared;
            }
            Origin::Variable(symbol) => {
                matches!(self.facts.program[symbol].storage, Storage::Automatic | Storage::Parameter)
            }
            Origin::Allocation(_) => true,
            Origin::Argument(_) | Origin::Restricted(_) | Origin::Foreign(_) => false,
        };
        !is_own || self.facts.pointers.has_escaped_by(&self.facts.flow, origin, points)
    }

    /// The points of the region, in order, that may allocate, change or free the integer or pointer at `place`.
    pub fn points_that_change(&self, origins: &Origins, place: PlaceId) -> Vec<Point> {
        let program = self.facts.program;
        let is_constant = |origin: &Origin| match origin {
            Origin::Variable(symbol) => {
                program[*symbol].ty.innermost().is_const && !self.region.contains(&program[*symbol].position)
            }
            other => *other == Origin::Literal,
        };
        if origins.iter().all(is_constant) {
            return Vec::new();
        }
        let writes = self.facts.accesses_in(&self.points).iter().filter(|access| access.is_write);
        let direct = writes.filter(|write| self.may_touch(write, origins, place)).map(|write| write.point);
        let calls = self.facts.variables.opaque_points.iter().copied().filter(|&point| {
            self.points.contains(&point) && origins.iter().any(|&own| self.can_be_reached(own, &(point..point + 1)))
        });
        let starts_or_ends = |kind: EffectKind| match kind {
            EffectKind::Call { call, callee: Callee::Allocates | Callee::AllocatesZeros } => {
                self.may_overlap(&[Origin::Allocation(call)].into(), origins)
            }
            EffectKind::Call { call, callee: Callee::Frees } => {
                let mut pointers =
                    program.operands(call).into_iter().skip(1).filter(|&own| program[own].ty.is_pointer());
                pointers.any(|pointer| self.may_overlap(&self.facts.origins(pointer), origins))
            }
            _ => false,
        };
        let ends = self.facts.flow.effects_in(self.points.clone()).filter(|(_, effect)| starts_or_ends(effect.kind));
        Vec::from_iter(BTreeSet::from_iter(direct.chain(calls).chain(ends.map(|(point, _)| point))))
    }

    /// Whether `access` may touch the integer or pointer at `place`, which is in one of `origins`.
    pub fn may_touch(&self, access: &Access, origins: &Origins, place: PlaceId) -> bool {
        let program = self.facts.program;
        if !self.may_overlap(&access.origins, origins) {
            return false;
        }
        let Some(other) = access.place.filter(|_| program.target.has_strict_aliasing) else { return true };
        let fields = |place: PlaceId| {
            program[place].projections.iter().filter_map(|projection| match *projection {
                Projection::Field(record, index) => Some((record, index)),
                Projection::Element(_) => None,
            })
        };
        let is_in_union = |place: PlaceId| fields(place).any(|(record, _)| program[record].is_union);
        let parts_from =
            |(record, index): (RecordId, usize)| fields(other).any(|own| own.0 == record && own.1 != index);
        // Another record of the same type may lie in the open end of one.
        let is_open_end = |(record, index): (RecordId, usize)| {
            index + 1 == program[record].fields.len()
                && matches!(
                    program[record].fields[index].ty.kind,
                    TypeKind::Array(_, Length::Unknown | Length::Fixed(0 | 1))
                )
        };
        let pointer_to = |place: PlaceId| match program[place].base {
            Base::Pointee(pointer) => {
                program.loaded_variable(pointer).filter(|&symbol| self.facts.never_changes(symbol))
            }
            _ => None,
        };
        let may_nest = fields(place).chain(fields(other)).any(is_open_end)
            && pointer_to(place).is_none_or(|own| pointer_to(other) != Some(own));
        if is_in_union(place) || is_in_union(other) {
            return true;
        }
        // Where both plainly come from one pointer, compilers do not go by types either.
        (may_nest || !fields(place).any(parts_from))
            && (!access.origins.is_disjoint(origins) || types_may_alias(&program[other].ty, &program[place].ty))
    }
}

/// Whether C lets accesses of these types touch one object (C11 6.5p7).
fn types_may_alias(first: &Type, second: &Type) -> bool {
    let aliases_all = |ty: &Type| match ty.kind {
        TypeKind::Int(int) => int.bits == 8,
        TypeKind::Bool | TypeKind::Float(_) | TypeKind::Pointer(_) => false,
        _ => true,
    };
    aliases_all(first)
        || aliases_all(second)
        || match (&first.kind, &second.kind) {
            (TypeKind::Int(one), TypeKind::Int(other)) => one.bits == other.bits,
            (TypeKind::Pointer(_), TypeKind::Pointer(_)) => true,
            (one, other) => one == other,
        }
}
