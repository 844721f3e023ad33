//! Gives a flat loop the dimensions of its set, in place of a test with `%`.
//!
//! The values are cut into rows as long as the divisor. A new outer loop runs through the rows in order, and within
//! one row the set is a few ranges. Both scans check that they visit each value once.

use super::Emitter;
use super::code::Code;
use super::scans::{Axis, Visit};
use crate::limits::{MAX_RANGES_PER_ROW, MAX_ROW_LOOPS};
use crate::sets::{Function, Result, Set, SetError};

impl<'a> Emitter<'a> {
    /// As `scan_classes`, but in rows where that would have a test that divides.
    pub(super) fn scan_in_rows(
        &mut self,
        axis: &Axis<'_>,
        classes: &[Set],
        known: &Set,
        visit: &mut Visit<'_, 'a>,
    ) -> Result<Vec<Code>> {
        self.scan_below(MAX_ROW_LOOPS, axis, classes, known, visit)
    }

    fn scan_below(
        &mut self,
        depth: usize,
        axis: &Axis<'_>,
        classes: &[Set],
        known: &Set,
        visit: &mut Visit<'_, 'a>,
    ) -> Result<Vec<Code>> {
        let mut divisors = Vec::new();
        for class in classes {
            divisors.extend(class.divisors_of(axis.name)?);
        }
        let progress = self.progress();
        let flat = self.scan_classes(axis, classes, known, visit);
        let needs_rows = match &flat {
            Ok(code) => code.iter().any(Code::has_dividing_guard),
            Err(error) => matches!(error, SetError::Failed(_)),
        };
        if depth == 0 || !needs_rows {
            return flat;
        }
        let Some(length) = divisors.into_iter().min() else { return flat };
        self.go_back(&progress);
        let rows = Rows::new(known, axis.name, length)?;
        let row_of = axis.counter.map(|own| own.variable).or(axis.row_of);
        let outer = Axis { counts_down: axis.counts_down, row_of, ..Axis::without_counter(&rows.name) };
        self.scan_below(depth - 1, &outer, &rows.classes(classes, known)?, known, &mut |this, known| {
            let mut within = Vec::new();
            for class in classes {
                let own = rows.within(class, known)?;
                if !own.is_empty()? {
                    within.push(own);
                }
            }
            this.scan_classes(axis, &within, known, visit)
        })
    }
}

struct Rows {
    /// The parameters for the flat value and for its row.
    flat: String,
    name: String,
    /// The place of the value in that row, and where it is one.
    column: Function,
    link: Set,
}

impl Rows {
    fn new(known: &Set, flat: &str, length: i128) -> Result<Self> {
        let (isl, name) = (known.context(), format!("{flat}_row"));
        if known.parameters()?.contains(&name) {
            return Err(super::refusal("a name for the rows is taken"));
        }
        let column = Function::parameter(isl, flat)?.sub(&Function::parameter(isl, &name)?.times(length)?)?;
        let link = column.outside(&(0..=length - 1))?.negated()?;
        Ok(Self { flat: flat.to_owned(), name, column, link })
    }

    /// The rows that have a value, grouped by the pieces that reach into them.
    fn classes(&self, classes: &[Set], known: &Set) -> Result<Vec<Set>> {
        let mut kinds: Vec<Set> = Vec::new();
        for class in classes {
            for piece in class.intersect(known)?.coalesce()?.pieces()? {
                let mut rest = piece.intersect(&self.link)?.exists_parameters(std::slice::from_ref(&self.flat))?;
                for kind in std::mem::take(&mut kinds) {
                    kinds.extend([kind.intersect(&rest)?.simplified()?, kind.subtract(&rest)?.simplified()?]);
                    rest = rest.subtract(&kind)?;
                }
                kinds.push(rest.simplified()?);
                kinds.retain(|kind| kind.is_empty() != Ok(true));
            }
        }
        Ok(kinds)
    }

    /// The part of `class` in the row, as ranges of columns if it is the same in all rows that `known` allows.
    fn within(&self, class: &Set, known: &Set) -> Result<Set> {
        let (own, name) = (class.intersect(&self.link)?.intersect(known)?, [format!("{}'column", self.flat)]);
        let columns = own.intersect(&Function::parameter(own.context(), &name[0])?.eq(&self.column)?)?;
        let columns = columns.parameters_to_tuple(&name)?;
        let Some(ranges) = columns.exists_parameters(&columns.parameters()?)?.ranges(MAX_RANGES_PER_ROW)? else {
            return Ok(own);
        };
        let mut plain = own.emptied()?;
        for range in ranges {
            plain = plain.union(&self.column.outside(&range)?.negated()?)?;
        }
        let plain = plain.intersect(known)?;
        let bounded = plain.intersect(&own.without_existentials()?)?.coalesce()?;
        Ok([plain, bounded].into_iter().find(|set| set.is_equal(&own) == Ok(true)).unwrap_or(own))
    }
}
