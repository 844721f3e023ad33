//! The elements of an array that the rest of the file needs once the function has returned.

use super::Assembler;
use super::roots::Roots;
use crate::c::summary::View;
use crate::c::symbolic::known;
use crate::sets::{Function, Result, Set};

impl Assembler<'_, '_> {
    /// `None` if that may be all that the region writes.
    pub(super) fn demanded(&self, index: usize) -> Result<Option<Set>> {
        let (array, evaluator) = (&self.arrays[index], &self.lowered.evaluator);
        let (demand, object) = (known!(self.terms.and_then(|terms| terms.demand.as_ref())), known!(array.object));
        let (roots, origins) = (Roots::of(evaluator), &evaluator.unknowns[object].origins);
        known!(origins.iter().all(|&origin| evaluator.memory.facts.has_known_readers(origin)).then_some(()));
        let (behind, view) = (roots.behind(object), roots.view(array));
        let mut needed = self.anywhere_in(index)?.emptied()?;
        for footprint in demand.iter().filter(|footprint| behind.contains(&footprint.root)) {
            let (own_view, set) = known!(footprint.view().zip(footprint.set(self.isl)?));
            let (_, view) = known!(view.as_ref());
            needed = needed.union(&known!(self.in_view(&roots.imported(&set)?, own_view, view)?))?;
        }
        let mut written = needed.emptied()?;
        for (unit, write) in self.all_accesses().filter(|(_, access)| access.array == index && access.is_write()) {
            written = written.union(&self.accessed_below(unit, write, 0)?)?.coalesce()?;
        }
        if needed.is_empty()? || written.is_empty()? {
            return needed.emptied().map(Some);
        }
        known!((!written.is_subset(&needed)?).then_some(()));
        needed.coalesce().map(Some)
    }

    /// The elements of the view `to` that share a byte with one of `set`, which are elements of `from`.
    fn in_view(&self, set: &Set, from: &View, to: &View) -> Result<Option<Set>> {
        let names =
            |stem: &str, view: &View| Vec::from_iter((0..view.strides.len()).map(|own| format!("{stem}{own}'")));
        let (sources, targets) = (names("from", from), names("to", to));
        let mut condition = set.tuple_to_parameters(if from == to { &targets } else { &sources })?;
        if from != to {
            let ([start, end], [own_start, own_end]) =
                (known!(self.bytes(from, &sources)?), known!(self.bytes(to, &targets)?));
            condition = condition
                .intersect(&start.lt(&own_end)?)?
                .intersect(&own_start.lt(&end)?)?
                .exists_parameters(&sources)?;
        }
        Ok(Some(self.element_named(&targets)?.intersect_params(&condition.params()?)?.exists_parameters(&targets)?))
    }

    /// Where the element with these subscripts starts and ends, if the view has constant strides.
    fn bytes(&self, view: &View, subscripts: &[String]) -> Result<Option<[Function; 2]>> {
        let mut start = Function::constant(self.isl, view.offset)?;
        for (stride, name) in view.strides.iter().zip(subscripts) {
            start = start.add(&Function::parameter(self.isl, name)?.times(known!(stride.as_constant()))?)?;
        }
        let end = start.add(&start.like(known!(self.input.program.size_of(&view.element)).into())?)?;
        Ok(Some([start, end]))
    }
}
