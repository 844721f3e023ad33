//! Where a test holds.

use super::{Evaluator, known};
use crate::c::typed::{Comparison, Connective, ExprId, ExprKind, TypeKind, Unary};
use crate::limits::MAX_SYMBOLIC_PIECES;
use crate::sets::{Function, Result, Set};

/// Where all of the `conjuncts` hold, unless that has too many pieces.
pub fn conjunction(conjuncts: &[(ExprId, Set)]) -> Result<Option<Set>> {
    let holds =
        conjuncts[1..].iter().try_fold(conjuncts[0].1.clone(), |all, (_, own)| all.intersect(own)?.coalesce())?;
    Ok((holds.piece_count()? <= MAX_SYMBOLIC_PIECES).then_some(holds))
}

impl Evaluator<'_> {
    /// Where `expr` is true.
    pub fn condition(&mut self, expr: ExprId) -> Result<Option<Set>> {
        let program = self.program;
        let holds = match program[expr].kind {
            ExprKind::Unary(Unary::Not, operand) => known!(self.condition(operand)?).negated()?,
            ExprKind::Convert(operand) if program[expr].ty.kind == TypeKind::Bool => known!(self.condition(operand)?),
            ExprKind::Logical(Connective::And, left, right) => {
                let first = known!(self.condition(left)?);
                first.intersect(&known!(self.under(&first, |this| this.condition(right))?))?
            }
            ExprKind::Logical(Connective::Or, left, right) => {
                let first = known!(self.condition(left)?);
                first.union(&known!(self.under(&first.negated()?, |this| this.condition(right))?))?
            }
            ExprKind::Compare(comparison, left, right) => {
                let [left, right] = known!(self.sides(left, right)?);
                match comparison {
                    Comparison::Less => left.lt(&right),
                    Comparison::Greater => right.lt(&left),
                    Comparison::AtMost => left.le(&right),
                    Comparison::AtLeast => right.le(&left),
                    Comparison::Equal => left.eq(&right),
                    Comparison::Unequal => left.ne(&right),
                }?
            }
            _ => {
                let value = known!(self.function(expr)?);
                value.ne(&value.like(0)?)?
            }
        };
        let holds = holds.coalesce()?;
        Ok((holds.piece_count()? <= MAX_SYMBOLIC_PIECES).then_some(holds))
    }

    /// The operands of the outermost `&&` of `expr`, each with where it is true if those before it are.
    pub fn conjuncts(&mut self, expr: ExprId) -> Result<Option<Vec<(ExprId, Set)>>> {
        let ExprKind::Logical(Connective::And, left, right) = self.program[expr].kind else {
            return Ok(self.condition(expr)?.map(|holds| vec![(expr, holds)]));
        };
        let mut all = known!(self.conjuncts(left)?);
        let first = known!(conjunction(&all)?);
        all.push((right, known!(self.under(&first, |this| this.condition(right))?)));
        Ok(Some(all))
    }

    /// Two functions that compare as the operands do.
    fn sides(&mut self, left: ExprId, right: ExprId) -> Result<Option<[Function; 2]>> {
        let zero = Function::constant(&self.isl, 0)?;
        let excess = if self.program[left].ty.is_pointer() {
            if self.program.target.wraps_pointers {
                return Ok(None);
            }
            let (first, second) = (known!(self.pointer(left)?), known!(self.pointer(right)?));
            known!(self.byte_distance(&first, &second))
        } else {
            let (first, second) = (known!(self.integer(left)?), known!(self.integer(right)?));
            let (first, second) = (known!(self.exact(first)?).value, known!(self.exact(second)?).value);
            // Products on both sides may cancel, as in `j < i * n + n` from `j = i * n`.
            known!(first.minus(&second))
        };
        Ok(self.affine(&excess)?.map(|excess| [excess, zero]))
    }
}
