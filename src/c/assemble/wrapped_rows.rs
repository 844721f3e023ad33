//! Flat subscripts in a type that wraps around, such as `i * n + j` in `size_t`.
//!
//! Rows are apart only while the subscript is the number that it looks like. It is that if its parts are small. It is
//! also that if the access works its way up from the start in short steps, since it would leave its object first.

use super::Assembler;
use crate::c::symbolic::LARGE_SIZES;
use crate::sets::{Function, Result, Set};

/// No object has more than this many bits of size.
const OBJECT_BITS: usize = 56;
/// The most rows in a short step. Also, an access that gets this fraction into a row shows that the row is in memory.
const SHORT_STEP: i128 = 16;
const ROW: &str = "row'";
const EARLIER_ROW: &str = "row''";

impl Assembler<'_, '_> {
    /// Whether the subscript with these `parts` cannot wrap, or a run-time test can make sure of that.
    /// Each part but the first is a column within one of `lengths`.
    pub(super) fn rule_out_wrapped_rows(
        &mut self,
        parts: &[Function],
        lengths: &[Function],
        runs: &Set,
    ) -> Result<bool> {
        let evaluator = &self.lowered.evaluator;
        if lengths.is_empty() || !evaluator.assumptions.has_wrapping_products {
            return Ok(true);
        }
        let limit = 1 << (OBJECT_BITS / parts.len());
        let (mut risk, mut has_long_rows) = (runs.emptied()?, runs.emptied()?);
        for (column, length) in parts[1..].iter().zip(lengths) {
            let is_long = self.in_some_iteration(&length.like(limit)?.lt(length)?.intersect(runs)?, &[])?;
            let goes_far = length.le(&column.add(&column.like(1)?)?.times(SHORT_STEP)?)?.intersect(runs)?;
            risk = risk.union(&is_long.subtract(&self.in_some_iteration(&goes_far, &[])?)?)?;
            has_long_rows = has_long_rows.union(&is_long)?;
        }
        let row = Function::parameter(self.isl, ROW)?;
        let is_far = row.like(limit)?.lt(&row)?.union(&has_long_rows)?;
        let leaps = self.rows_after_a_leap(&parts[0], runs)?.intersect(&is_far)?;
        let risk = risk.union(&self.in_some_iteration(&leaps, &[])?)?.coalesce()?;
        self.lowered.evaluator.rule_out(&risk, &LARGE_SIZES)
    }

    /// As a condition on `ROW`: the magnitudes of `row` that no short step leads to, from zero or from a lesser one.
    fn rows_after_a_leap(&self, row: &Function, runs: &Set) -> Result<Set> {
        let magnitude = row.max(&row.neg()?)?;
        let (own, earlier) = (Function::parameter(self.isl, ROW)?, Function::parameter(self.isl, EARLIER_ROW)?);
        let met = self.in_some_iteration(&own.eq(&magnitude)?.intersect(runs)?, &[ROW])?;
        let is_short = earlier.lt(&own)?.intersect(&own.le(&earlier.add(&own.like(SHORT_STEP)?)?)?)?;
        let stepped_to = earlier.eq(&magnitude)?.intersect(runs)?.intersect(&is_short)?;
        met.intersect(&own.like(SHORT_STEP)?.lt(&own)?)?.subtract(&self.in_some_iteration(&stepped_to, &[ROW])?)
    }

    /// `condition` on the region's parameters and the names that are `kept` alone.
    fn in_some_iteration(&self, condition: &Set, kept: &[&str]) -> Result<Set> {
        let unknowns = &self.lowered.evaluator.unknowns;
        let mut others = condition.parameters()?;
        others.retain(|name| unknowns.parameter(name).is_none() && !kept.contains(&name.as_str()));
        condition.exists_parameters(&others)
    }
}
