//! Sets and relations in the form in which they are shown and written.

use super::{Access, AccessId, Scop, Statement, StatementId};
use crate::limits::{MAX_PIECES_TO_TIDY, TIDY_BUDGET};
use crate::sets::{Map, Result, Set};

impl Scop {
    /// The relation of a write that edits have changed, in the input's style: without the
    /// constraints that the input's domain implies. `None` if it is unchanged.
    pub fn new_relation(&self, id: AccessId) -> Result<Option<Map>> {
        let (statement, access) = (self.statement(id.statement), self.access(id));
        if !access.is_changed {
            return Ok(None);
        }
        let relation = if access.is_removed {
            access.input_relation.emptied()?
        } else if access.relation.piece_count()? > MAX_PIECES_TO_TIDY {
            access.relation.clone()
        } else {
            let short = self.isl().with_budget(TIDY_BUDGET, || self.shorten(statement, access));
            short.unwrap_or_else(|_| access.relation.clone())
        };
        let names = access.input_relation.domain()?.dimension_names()?;
        let relation = relation.with_input_dimension_names(&names)?.with_parameters(&self.parameters)?;
        relation.with_parameters(&access.input_relation.parameters()?).map(Some)
    }

    /// The input's relation under as few further constraints as say the same.
    fn shorten(&self, statement: &Statement, access: &Access) -> Result<Map> {
        let context = self.context_for(&access.relation.parameters()?)?;
        let all = statement.input_domain.drop_unused_params()?;
        let domain = all.intersect_params(&context)?;
        let (input, exact) = (access.input_relation.drop_unused_params()?, access.relation.intersect_params(&context)?);
        let short = if exact.is_subset(&input)? {
            input.intersect_domain(&access.instances()?.gist(&domain.intersect(&input.domain()?)?)?)?
        } else {
            access.relation.gist_domain(&domain)?
        };
        let short = short.coalesce()?;
        // This goes into the result, and only serves looks: so it has to prove itself. The context makes that slow.
        let is_same = short.intersect_domain(&all)?.is_equal(&access.relation)?
            || short.intersect_domain(&domain)?.is_equal(&exact)?;
        Ok(if is_same { short } else { access.relation.clone() })
    }

    /// `instances` of `statement` in a form for people, with its iterator names and all parameters.
    pub(crate) fn tidy(&self, statement: StatementId, instances: &Set) -> Result<Set> {
        let short = self.isl().with_budget(TIDY_BUDGET, || instances.coalesce()?.remove_redundancies());
        let names = self.statement(statement).input_domain.dimension_names()?;
        self.isl().without_budget(|| {
            short.as_ref().unwrap_or(instances).with_dimension_names(&names)?.with_parameters(&self.parameters)
        })
    }
}
