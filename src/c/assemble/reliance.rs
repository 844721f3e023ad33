//! What the instances that the passes have kept need of the function's callees, and of its callers.

use std::collections::{BTreeMap, BTreeSet};

use super::Assembly;
use super::calls::Probe;
use super::contents::Oracle;
use crate::analysis::Exposure;
use crate::c::facts::Root;
use crate::c::input::Input;
use crate::c::lower::{FollowedCall, bound_name};
use crate::c::summary::{Argument, Contents, Demand, Footprint, Reliance, merged};
use crate::c::symbolic::{ObjectId, ObjectKind};
use crate::limits::CONTENTS_BUDGET;
use crate::model::{Access, Scop, StatementId};
use crate::sets::{Result, Set};

impl Assembly<'_> {
    /// For a model that needs no run-time test, and a text that runs what is left of it in `kept`.
    pub fn reliance(&self, input: Input<'_>, kept: &Scop, oracle: &Oracle<'_>) -> Result<Reliance> {
        // Knowing no constants only keeps more.
        let within_budget =
            |find: &dyn Fn() -> Result<Contents>| kept.isl().with_budget(CONTENTS_BUDGET, find).unwrap_or_default();
        let mut demands = Vec::new();
        for (index, unit) in self.lowered.units.iter().enumerate() {
            for call in &unit.followed {
                let contents = within_budget(&|| self.contents_at(index, call, oracle));
                demands.push(Demand { contents, ..self.demand(input, kept, index, call)? });
            }
        }
        let memory = self.lowered.evaluator.memory;
        let needs = (memory.is_whole_body() && !memory.facts.works_on_entry())
            .then(|| self.needs(&Exposure::new(kept)))
            .transpose()?;
        let leaves = if needs.is_some() { within_budget(&|| self.leaves(oracle)) } else { Contents::new() };
        Ok(Reliance { needs, demands, leaves })
    }

    fn demand(&self, input: Input<'_>, kept: &Scop, unit: usize, call: &FollowedCall) -> Result<Demand> {
        let runs = call.binding.intersect(&self.runs_of(kept, unit)?)?;
        let arguments = (!runs.is_empty()?).then(|| of_arguments(&runs, &[])?.text()).transpose()?;
        let (mut needed, mut readers) = (Vec::new(), BTreeMap::new());
        for probe in self.probes.iter().filter(|probe| probe.unit == unit) {
            let part = self.lowered.units[unit].references[probe.reference]
                .part
                .as_ref()
                .filter(|part| part.call == call.expr);
            let Some((part, written)) = part.and_then(|part| Some((part, &call.summary.writes[part.write?]))) else {
                continue;
            };
            let write = &kept.slots[probe.statement].slots[0];
            let instances = kept.without_void_pieces(&write.instances()?)?;
            if write.is_changed {
                readers.insert(written.root, self.first_reader(input, kept, probe, write)?);
            }
            match written.view().filter(|_| write.is_changed) {
                _ if instances.is_empty()? => {}
                Some(view) => {
                    let condition = instances.tuple_to_parameters(&probe.iterators)?.intersect(&probe.link)?;
                    let elements = of_arguments(&condition.intersect(&call.binding)?, &part.subscripts)?;
                    needed.push(Footprint::around(written.root, view, &elements.simplified()?)?);
                }
                None => needed.push(written.clone()),
            }
        }
        let (constants, needed) = (call.summary.constants.clone(), merged(kept.isl(), needed)?);
        Ok(Demand {
            call: call.expr,
            constants,
            arguments,
            needed,
            readers,
            contents: Contents::new(),
            computed: self.computed(unit, call),
        })
    }

    fn computed(&self, unit: usize, call: &FollowedCall) -> BTreeSet<Root> {
        let units = &self.lowered.units;
        let is_written = |object: ObjectId| {
            let mut earlier = units[..unit].iter().rev().flat_map(|own| &own.references);
            earlier.any(|own| own.is_write() && own.address.object == object)
        };
        let reads = units[unit].references.iter().filter(|own| !own.is_write() && is_written(own.address.object));
        reads
            .filter_map(|own| own.part.as_ref().filter(|part| part.call == call.expr && part.inquiry.is_none()))
            .map(|part| part.root)
            .collect()
    }

    /// Where the new text runs a unit, or more.
    fn runs_of(&self, kept: &Scop, index: usize) -> Result<Set> {
        let (unit, unknowns) = (&self.lowered.units[index], &self.lowered.evaluator.unknowns);
        let is_run = |access: &&Access| {
            self.reference(access.id)
                .is_some_and(|own| own.origin.is_some() && unknowns[own.address.object].kind == ObjectKind::Call)
        };
        match kept.slots[index].slots.iter().find(is_run) {
            Some(run) if run.is_changed => run.instances()?.tuple_to_parameters(&unit.iterator_names()),
            _ => Set::always(kept.isl()),
        }
    }

    /// The first later statement that reads an element which is left of the probe, in words.
    fn first_reader(&self, input: Input<'_>, kept: &Scop, probe: &Probe, write: &Access) -> Result<Option<String>> {
        let (program, units, elements) = (input.program, &self.lowered.units, write.relation.range()?);
        for index in probe.unit + 1..units.len() {
            for read in kept.statement(StatementId(index)).reads().filter(|read| read.array == write.array) {
                if let Some(reference) = self.reference(read.id)
                    && !read.relation.range()?.is_disjoint(&elements)?
                {
                    let function = reference.part.as_ref().and_then(|part| program.called_function(part.call));
                    let reader = function.map_or("the statement".to_owned(), |own| format!("`{}`", program[own].name));
                    return Ok(Some(format!("{reader} at line {}", input.line_of(reference.position))));
                }
            }
        }
        Ok(None)
    }
}

/// A condition on the caller's names as a set of `subscripts`, whose parameters are the callee's arguments.
pub(super) fn of_arguments(condition: &Set, subscripts: &[String]) -> Result<Set> {
    let argument = |name: &str| {
        Argument::called(name.trim_end_matches('\'')).map(|own| own.name()).filter(|own| bound_name(own) == name)
    };
    let mut others = condition.parameters()?;
    others.retain(|name| argument(name).is_none() && !subscripts.contains(name));
    let set = condition.exists_parameters(&others)?.parameters_to_tuple(subscripts)?.with_name("E")?;
    set.rename_parameters(|name| argument(name).unwrap_or_default())?.drop_unused_params()
}
