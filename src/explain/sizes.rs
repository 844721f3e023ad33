//! Concrete sizes and elements, for questions about one run.

use crate::Error;
use crate::limits::EXPLAIN_QUERY_BUDGET;
use crate::model::{Scop, Statement};

/// Large enough to show a border and a stride, and small enough to draw.
const SAMPLE_SIZE: i64 = 8;

impl Scop {
    /// A value for each parameter: the `given` ones, and small ones that the context allows and at
    /// which as many statements as possible run. Fails if the context rules out the given ones.
    pub fn sample_parameters(&self, given: &[(&str, i64)]) -> Result<Vec<(String, i64)>, Error> {
        let mut allowed = self.context.with_values(given)?.params()?;
        if allowed.is_empty()? && !self.context.is_empty()? {
            return Err(Error::new(format!("these values are outside the context {}", self.context)));
        }
        // Only a wish: if it costs too much, the statements so far will do.
        let _: Result<(), Error> = self.isl().with_budget(EXPLAIN_QUERY_BUDGET, || {
            for statement in self.statements() {
                let running = allowed.intersect(&statement.domain.params()?)?.coalesce()?;
                if !running.is_empty()? {
                    allowed = running;
                }
            }
            Ok(())
        });
        let wish =
            |name: &String| given.iter().find(|(known, _)| known == name).map_or(SAMPLE_SIZE, |&(_, value)| value);
        let wishes = Vec::from_iter(self.parameters.iter().map(wish));
        let near = self
            .isl()
            .with_budget(EXPLAIN_QUERY_BUDGET, || allowed.with_parameters(&self.parameters)?.parameters_near(&wishes));
        Ok(self.parameters.iter().cloned().zip(near.ok().flatten().unwrap_or(wishes)).collect())
    }

    /// The set of one element of an array, at the given parameter values.
    pub fn element(&self, array: &str, subscripts: &[i64], parameters: &[(&str, i64)]) -> Result<crate::Set, Error> {
        let mut complaint = format!("no accessed array is called `{array}`");
        for found in self.arrays.iter().filter(|found| found.name == array) {
            match found.live_out.dimensions()? {
                dimensions if dimensions == subscripts.len() => {
                    let point =
                        found.live_out.universe()?.with_coordinates(subscripts)?.with_parameters(&self.parameters)?;
                    return Ok(point.with_values(parameters)?);
                }
                dimensions => complaint = format!("`{array}` takes {dimensions} subscripts, not {}", subscripts.len()),
            }
        }
        Err(Error::new(complaint))
    }
}

impl Statement {
    /// The names of the dimensions of its domain, where the input gave them.
    #[must_use]
    pub fn iterators(&self) -> Vec<Option<String>> {
        self.input_domain.dimension_names().unwrap_or_default()
    }
}
