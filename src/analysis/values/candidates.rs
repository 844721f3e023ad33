//! A quick bound on where two operations can be equal, which spares most comparisons of their operands.

use super::{Form, Values, may_be_equal, pair_leaves};
use crate::limits::{MAX_TRACE_DIVISIONS, MAX_TRACE_STEPS, MAX_TRACED_COPIES};
use crate::model::{Access, AccessId, StatementId, Value};
use crate::sets::{Map, Result, Set};

impl<'a> Values<'a> {
    /// Whether comparing it takes several traces, each of which may lead to such an operation again.
    pub(super) fn has_several_written_operands(&self, value: &Value) -> bool {
        let mut leaves = Vec::new();
        pair_leaves(value, value, &mut leaves);
        leaves.into_iter().filter(|(leaf, _)| self.effort(leaf) == 1).count() > 1
    }

    /// At least the instances of `statement` in which `left` equals `right` in any instance of that. Unlike
    /// `equal_values`, it is the same on each way that leads to the two, so a chain of stencils is looked at once.
    pub(super) fn candidates(
        &self,
        left: &'a Value,
        statement: StatementId,
        right: &'a Value,
        depth: usize,
    ) -> Result<Set> {
        let key = (std::ptr::from_ref(left), std::ptr::from_ref(right), depth);
        if let Some(known) = self.candidates.borrow().get(&key) {
            return Ok(known.clone());
        }
        let (mut found, mut pairs) = (self.timeline.scop.statement(statement).domain.clone(), Vec::new());
        pair_leaves(left, right, &mut pairs);
        for pair in pairs {
            if let (&Value::Loaded(read), &Value::Loaded(other)) = pair
                && !found.is_empty()?
            {
                let [read, other] = [read, other].map(|id| self.timeline.scop.access(id));
                found = found.intersect(&self.candidates_of_loads(read, other, depth)?)?;
            }
        }
        self.candidates.borrow_mut().insert(key, found.clone());
        Ok(found)
    }

    fn candidates_of_loads(&self, read: &Access, other: &Access, depth: usize) -> Result<Set> {
        let mut found = read.instances()?.emptied()?;
        if depth == 0 {
            return Ok(found);
        }
        let (copies, mut own, mut others) = (if depth > 1 { MAX_TRACED_COPIES } else { 0 }, Vec::new(), Vec::new());
        self.trace_content(read, &read.instances()?.identity()?, copies, &mut own)?;
        self.trace_content(other, &other.instances()?.identity()?, copies, &mut others)?;
        // A trace of all instances may be cut short where that of a part is not.
        let is_cut_short = |forms: &[Form<'_>]| {
            let has_many_divisions = |at: &Map| at.local_count().is_ok_and(|count| count > MAX_TRACE_DIVISIONS);
            let ends_early =
                |form: &Form<'_>| matches!(form, Form::Content { after: Some((_, at)), .. } if has_many_divisions(at));
            forms.is_empty() || forms.len() >= MAX_TRACE_STEPS || forms.iter().any(ends_early)
        };
        if is_cut_short(&own) || is_cut_short(&others) {
            return read.instances();
        }
        let writer = |after: &Option<(AccessId, Map)>| after.as_ref().map(|(write, _)| *write);
        for pair in own.iter().flat_map(|left| others.iter().map(move |right| (left, right))) {
            let instances = match pair {
                (
                    Form::Content { array, element, after },
                    Form::Content { array: other_array, after: other_after, .. },
                ) if array == other_array && writer(after) == writer(other_after) => element.domain()?,
                (Form::Computed { value, statement, at }, Form::Computed { value: other, .. })
                    if may_be_equal(value, other) =>
                {
                    at.intersect_range(&self.candidates(value, *statement, other, depth - 1)?)?.domain()?
                }
                _ => continue,
            };
            found = found.union(&instances)?;
        }
        found.coalesce()
    }
}
