//! What must hold for two statements with the same tokens to compute the same.

use super::kept::Write;
use super::lookup::Lookup;
use super::nest::{Nest, Statement};
use super::parts;
use super::sources::Source;
use super::text::{Matcher, Operand};
use super::variables::{Known, Reader, Value};
use crate::c::lower::WriteOrigin;
use crate::c::parsed::Parsed;
use crate::c::region::pragmas;
use crate::c::source::Span;
use crate::c::symbolic::{Polynomial, known};
use crate::c::typed::{Length, Storage, SymbolId, Type, TypeKind};
use crate::sets::Result;

/// An old statement that a new one may be a copy of. In each pair, the old comes first.
#[derive(Default)]
pub struct Candidate {
    pub original: usize,
    /// Whether the new statement is a call for a part of its block.
    pub is_part: bool,
    pub is_negated: bool,
    pub gone: Vec<WriteOrigin>,
    /// Values that must be equal.
    pub equations: Vec<(Polynomial, Polynomial)>,
    /// Objects that must be the same.
    pub objects: Vec<(Source, Source)>,
    /// Names that must mean the same variable.
    pub variables: Vec<(SymbolId, SymbolId)>,
}

pub struct Comparison<'c, 'a> {
    pub before: &'c Parsed,
    pub old: &'c Nest,
    /// Those of each old statement.
    pub writes: &'c [Vec<Write>],
    /// The tokens that each old statement may lose.
    pub moot: &'c [Vec<Span>],
    pub after: &'c Parsed,
    pub new: &'c mut Reader<'a>,
    /// Whether the new text shows all reads that may follow the region.
    pub sees_later_reads: bool,
}

impl Comparison<'_, '_> {
    /// For each new statement.
    pub fn all_candidates(&mut self) -> Result<Vec<Vec<Candidate>>> {
        let lookup = Lookup::new(self.before, self.old, self.writes, self.moot);
        (0..self.new.nest.statements.len()).map(|index| self.candidates(&lookup, index)).collect()
    }

    fn candidates(&mut self, lookup: &Lookup<'_>, index: usize) -> Result<Vec<Candidate>> {
        let originals = lookup.originals(self.after.words(&self.new.nest.statements[index].span));
        let mut candidates = Vec::new();
        for &original in &originals {
            candidates.extend(self.candidate(original, index)?);
        }
        for original in originals {
            let (old, new) = (&self.old.statements[original], &self.new.nest.statements[index]);
            candidates.extend(parts::candidate(original, old, new));
        }
        Ok(candidates)
    }

    fn candidate(&mut self, original: usize, index: usize) -> Result<Option<Candidate>> {
        let (old, new) = (&self.old.statements[original], &self.new.nest.statements[index]);
        let directions = pragmas::directions(&self.before.tokens, old.span.start);
        known!(
            (old.span.is_empty() || directions == pragmas::directions(&self.after.tokens, new.span.start))
                .then_some(())
        );
        let matcher = Matcher {
            before: self.before,
            after: self.after,
            statement: old,
            moot: &self.moot[original],
            new,
            writes: &self.writes[original],
        };
        let found = known!(matcher.matches());
        let outcomes = |statement: &Statement| Vec::from_iter(statement.skips.iter().map(|own| own.outcome.clone()));
        known!((old.declares.len() == new.declares.len() && outcomes(old) == outcomes(new)).then_some(()));
        let variables = old.declares.iter().copied().zip(new.declares.iter().copied()).collect();
        let mut candidate =
            Candidate { original, gone: found.gone, is_negated: found.is_negated, variables, ..Candidate::default() };
        known!(self.outputs(old, new, &mut candidate));
        for operand in &found.operands {
            known!(self.operand(old, index, operand, &mut candidate)?);
        }
        let (old, new) = ((self.before, self.old), (self.after, &self.new.nest));
        let is_consistent = candidate.variables.iter().all(|&symbols| may_be_one_variable(old, new, symbols));
        Ok(is_consistent.then_some(candidate))
    }

    fn operand(
        &mut self,
        old: &Statement,
        index: usize,
        operand: &Operand,
        into: &mut Candidate,
    ) -> Result<Option<()>> {
        let (new, symbol) = (&self.new.nest.statements[index], operand.symbol);
        let (value, ty) = (old.values.get(&symbol), &self.before.program[symbol].ty);
        if let Some(own) = operand.namesake {
            if old.defines.contains(&symbol) || new.defines.contains(&own) {
                into.variables.push((symbol, own));
            }
            if self.agree((symbol, value), (own, new.values.get(&own)), into).is_some() {
                return Ok(Some(()));
            }
        }
        let wanted = known!(value.and_then(|value| value.known.as_ref()).filter(|_| !old.assigns.contains(&symbol)));
        let (mut found, own_type) = known!(self.new.evaluate(index, &operand.span, false)?);
        if !is_same_type(&ty.unqualified(), own_type) {
            let is_exact = matches!(wanted, Known::Integer(integer) if !integer.may_wrap());
            known!((operand.is_subscript && is_exact).then_some(()));
            (found, _) = known!(self.new.evaluate(index, &operand.span, true)?);
        }
        Ok(equate(wanted, &found, into))
    }

    /// A variable without a value is not tracked, so that the model has all that happens to it.
    fn agree(
        &self,
        (symbol, old): (SymbolId, Option<&Value>),
        (own, new): (SymbolId, Option<&Value>),
        into: &mut Candidate,
    ) -> Option<()> {
        if [old, new].into_iter().flatten().all(|value| value.is_by_name) {
            into.variables.push((symbol, own));
            return Some(());
        }
        is_same_type(&self.before.program[symbol].ty, &self.after.program[own].ty).then_some(())?;
        equate(old?.known.as_ref()?, new?.known.as_ref()?, into)
    }

    /// Where the region is left, the variables that are read later must agree.
    fn outputs(&self, old: &Statement, new: &Statement, into: &mut Candidate) -> Option<()> {
        let is_in_model = |value: &Value| value.is_by_name && !value.follows_step;
        let mut left = Vec::from_iter(&old.outputs);
        for (&own, value) in &new.outputs {
            let name = &self.after.program[own].name;
            let Some(found) = left.iter().position(|&(&symbol, _)| self.before.program[symbol].name == *name) else {
                is_in_model(value).then_some(())?;
                continue;
            };
            let (&symbol, wanted) = left.remove(found);
            self.agree((symbol, Some(wanted)), (own, Some(value)), into)?;
        }
        left.iter().all(|(_, value)| is_in_model(value) || self.sees_later_reads && !value.is_lasting).then_some(())
    }
}

fn equate(old: &Known, new: &Known, into: &mut Candidate) -> Option<()> {
    match (old, new) {
        (Known::Integer(old), Known::Integer(new)) => into.equations.push((old.value.clone(), new.value.clone())),
        (Known::Pointer(old, old_offset), Known::Pointer(new, new_offset)) if old.key == new.key => {
            into.objects.push((old.clone(), new.clone()));
            into.equations.push((old_offset.clone(), new_offset.clone()));
        }
        _ => return None,
    }
    Some(())
}

/// Whether both are declared alike, and on the same side of the region's borders.
pub fn may_be_one_variable(
    (before, old): (&Parsed, &Nest),
    (after, new): (&Parsed, &Nest),
    symbols: (SymbolId, SymbolId),
) -> bool {
    let (first, second) = (&before.program[symbols.0], &after.program[symbols.1]);
    let is_local = old.declares(first);
    // No statement stands for the initializer of a static variable.
    let starts_alike = match (&first.initializer, &second.initializer) {
        _ if !is_local || first.storage == Storage::Automatic => true,
        (Some(one), Some(other)) => before.words(&one.span).eq(after.words(&other.span)),
        (one, other) => one.is_none() && other.is_none(),
    };
    (&first.name, first.storage, &first.type_spelling) == (&second.name, second.storage, &second.type_spelling)
        && is_local == new.declares(second)
        && (!is_local || is_same_type(&first.ty, &second.ty) && starts_alike)
}

/// For types of two programs, in which records and variable lengths have other numbers.
fn is_same_type(first: &Type, second: &Type) -> bool {
    (first.is_volatile, first.is_atomic) == (second.is_volatile, second.is_atomic)
        && match (&first.kind, &second.kind) {
            (TypeKind::Pointer(one), TypeKind::Pointer(other))
            | (TypeKind::Array(one, Length::Variable(_)), TypeKind::Array(other, Length::Variable(_))) => {
                is_same_type(one, other)
            }
            (TypeKind::Array(one, length), TypeKind::Array(other, other_length)) => {
                length == other_length && is_same_type(one, other)
            }
            (TypeKind::Record(_), TypeKind::Record(_)) | (TypeKind::Function(_), TypeKind::Function(_)) => true,
            (one, other) => one == other,
        }
}
