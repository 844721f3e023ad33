//! Removes update instances that leave their element as it is.
//!
//! Rule: an instance goes if it stores its own element, combined only with constants that change nothing:
//! `x += 0 * y`, `x *= 1`, `x |= 0` and the like. For floating point that needs finite math.
//!
//! Soundness: every state of memory stays as it was, under finite math up to the sign of a zero. So all that one
//! analysis finds can go together. Nothing is reassociated, and the instances that stay keep their order.
//!
//! Not here: a floating-point `x + 0.0` that is written out. That is how programs turn -0.0 into 0.0.

use super::Findings;
use crate::analysis::{Constants, Sample, both, either};
use crate::limits::{FINITE_MATH_NOTES_BUDGET, IDENTITY_BUDGET_PER_WRITE, MAX_ANALYSIS_PIECES};
use crate::model::{
    Access, Arithmetic, Change, Constant, Kind, Operator, Reason, Remark, RemarkKind, Removal, Scop, Statement, Value,
};
use crate::sets::{Result, Set};

/// A note names a write that would lose this share of its instances.
const NOTABLE: f64 = 0.25;

pub fn find(scop: &Scop) -> Result<Findings> {
    let constants = Constants::new(scop, scop.has_finite_math);
    Findings::for_each_write_within(scop, IDENTITY_BUDGET_PER_WRITE, |write, findings| {
        let Some(idle) = idle_instances(scop, &constants, write)? else { return Ok(()) };
        let all = write.instances()?;
        let kept = all.subtract_by_pieces(&idle)?.refitted(&all)?;
        if kept.piece_count()? * (1 + kept.local_count()?) > MAX_ANALYSIS_PIECES {
            findings.given_up.push(write.id);
            return Ok(());
        }
        findings.assumes_must_write |= scop.writes().any(|own| own.value.is_some() && own.is_assumed_certain());
        let parts = vec![(idle, Reason::Identity)];
        findings.removals.push(Removal(Change::Narrow { write: write.id, parts, kept: Some(kept) }));
        Ok(())
    })
}

/// Names the writes that would lose many instances under finite math.
pub fn notes_on_finite_math(scop: &Scop) -> Vec<Remark> {
    let (exact, finite) = (Constants::new(scop, false), Constants::new(scop, true));
    let note = |write: &Access| {
        let Some(idle) = idle_instances(scop, &finite, write)? else { return Ok(None) };
        let idle = idle_instances(scop, &exact, write)?.map_or(Ok(idle.clone()), |anyway| idle.subtract(&anyway))?;
        let all = write.instances()?;
        let sample = Sample::showing(scop, &[all.clone(), idle.clone()])?;
        let share = sample.of(&idle)?.count_at(&[])? as f64 / sample.of(&all)?.count_at(&[])?.max(1) as f64;
        let words = format!(
            "{:.0}% of the stores to `{}` add zero or multiply by one: --finite-math lets them go",
            100.0 * share,
            scop.array_name(write.id)
        );
        let remark = Remark { statement: Some(write.id.statement), ..Remark::new(RemarkKind::Blocker, words) };
        Result::Ok((share >= NOTABLE).then_some(remark))
    };
    let candidates = scop.writes().filter(|write| !write.is_pinned && !scop.has_finite_math);
    scop.isl().without_budget(|| {
        scop.isl().with_budget(FINITE_MATH_NOTES_BUDGET, || candidates.filter_map(|own| note(own).ok()?).collect())
    })
}

fn idle_instances(scop: &Scop, constants: &Constants<'_>, write: &Access) -> Result<Option<Set>> {
    let value = write.value.as_ref().filter(|_| !write.has_several_targets);
    if value.is_some_and(Value::is_held) {
        return write.instances().map(Some);
    }
    let Some((value, top)) = value.and_then(|value| Some((value, value.as_arithmetic()?))) else { return Ok(None) };
    if !constants.has_algebra(top.kind) {
        return Ok(None);
    }
    let update = Update { scop, constants, statement: scop.statement(write.id.statement), write, top };
    let idle = both(update.keeps_element(value)?, || write.instances().map(Some))?;
    Ok(idle.filter(|idle| scop.is_void(idle) == Ok(false)))
}

struct Update<'a, 'c> {
    scop: &'a Scop,
    constants: &'a Constants<'c>,
    statement: &'a Statement,
    write: &'a Access,
    /// The last operation, which has the element's type.
    top: Arithmetic<'a>,
}

impl Update<'_, '_> {
    /// `{ Inst[] }` in which `value` is the old value of the element, perhaps in a wider type.
    fn keeps_element(&self, value: &Value) -> Result<Option<Set>> {
        match value {
            _ if value.is_held() => return self.write.instances().map(Some),
            Value::Loaded(read) => return self.loads_element(self.scop.access(*read)),
            _ => {}
        }
        let holds_element = |own: &Arithmetic<'_>| own.kind == self.top.kind && own.bits >= self.top.bits;
        let Some(Arithmetic { operator, kind, bits, operands }) = value.as_arithmetic().filter(holds_element) else {
            return Ok(None);
        };
        let is = |position: usize, constant: Constant| {
            self.constants.of_value(self.statement, &operands[position], constant)
        };
        let (zero, one) = (Constant::zero(kind), Constant::one(kind));
        let with = |element: usize, other: &dyn Fn() -> Result<Option<Set>>| {
            both(self.keeps_element(&operands[element])?, other)
        };
        let is_neutral = |position: usize| match operator {
            Operator::Add | Operator::Subtract if clears_sign(operator, kind, &operands[position]) => Ok(None),
            Operator::Multiply | Operator::Divide => is(position, one),
            Operator::And => {
                Ok((bits > 0 && operands[position].is_all_ones(bits)).then(|| self.statement.domain.clone()))
            }
            _ => is(position, zero),
        };
        match operator {
            Operator::Convert(from) if from == kind => self.keeps_element(&operands[0]),
            Operator::Add | Operator::Multiply | Operator::Or | Operator::And => {
                either(with(0, &|| is_neutral(1))?, with(1, &|| is_neutral(0))?)
            }
            Operator::Subtract | Operator::Divide | Operator::Shift => with(0, &|| is_neutral(1)),
            Operator::MultiplyAdd => with(2, &|| either(is(0, zero)?, is(1, zero)?)),
            Operator::Convert(_) | Operator::Negate | Operator::Select => Ok(None),
        }
    }

    fn loads_element(&self, read: &Access) -> Result<Option<Set>> {
        let is_before = read.step < self.write.step;
        if read.array != self.write.array || read.has_several_targets || !is_before {
            return Ok(None);
        }
        both(Some(super::undisturbed_between(self.statement, read, self.write)?), || self.write.instances().map(Some))
    }
}

/// Whether `operand` is the written-out zero with which the operation turns -0.0 into 0.0.
fn clears_sign(operator: Operator, kind: Kind, operand: &Value) -> bool {
    kind != Kind::Integer
        && operand.as_constant().is_some()
        && operand.is_negative_zero() == (operator == Operator::Subtract)
}
