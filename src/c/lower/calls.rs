//! Calls of the file's own functions. Each footprint of the callee's summary is a reference to many elements at once.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::collect::Collected;
use super::{Extent, Lowering, Reference, Role, WriteOrigin};
use crate::c::facts::{Origin, Root};
use crate::c::source::Span;
use crate::c::summary::{Argument, Constants, Footprint, Summary, View, ViewStep};
use crate::c::symbolic::{Address, Constant, Level, ObjectKind, Polynomial, Step, known};
use crate::c::typed::{ExprId, Storage, Type};
use crate::model::{self, AccessKind};
use crate::sets::{Function, Result, Set, SetError};

#[derive(Clone)]
pub struct FollowedCall {
    pub expr: ExprId,
    pub summary: Arc<Summary>,
    /// Where it may run, with the values that the summary's arguments have there. They go by `bound_name`.
    pub binding: Set,
    /// Whether it runs just once wherever its unit does.
    pub is_certain: bool,
}

/// What makes a reference a part of what a callee does. It is made for all subscripts at which it `runs`.
#[derive(Clone)]
pub struct Part {
    pub call: ExprId,
    pub root: Root,
    /// The callee's subscripts, as parameters.
    pub subscripts: Vec<String>,
    /// For a may-write: its position among the summary's writes.
    pub write: Option<usize>,
    pub is_fill: bool,
    /// If so, the callee does not make it. It only finds the caller's elements for a footprint.
    pub inquiry: Option<Inquiry>,
}

#[derive(Clone, Copy)]
pub enum Inquiry {
    /// Which constants the input has in this one of the summary's `reads`.
    Given(usize),
    /// The input's callee leaves this constant there.
    Left(model::Constant),
}

/// A name for an argument that nothing else in a model has.
pub fn bound_name(name: &str) -> String {
    format!("{name}'")
}

/// A call whose references are being made.
struct Instance {
    call: FollowedCall,
    values: BTreeMap<usize, Polynomial>,
    /// The names of the arguments whose values are known.
    bound: BTreeSet<String>,
    /// Where each root is.
    roots: BTreeMap<Root, Address>,
}

impl Lowering<'_, '_> {
    /// The call, and its references: reads first.
    pub(super) fn follow(&mut self, expr: ExprId, is_certain: bool) -> Result<(FollowedCall, Vec<Reference>)> {
        let instance = self.instance(expr, is_certain)?;
        let (summary, mut references) = (Arc::clone(&instance.call.summary), Vec::new());
        let needs = summary.needs.iter().map(|own| (own, AccessKind::Read, None));
        let kills = summary.kills.iter().map(|own| (own, AccessKind::MustWrite, None));
        let writes = summary.writes.iter().enumerate().map(|(index, own)| (own, AccessKind::MayWrite, Some(index)));
        for (footprint, kind, write) in needs.chain(kills).chain(writes) {
            references.extend(self.reference_for(&instance, footprint, kind, write)?);
        }
        let given = summary.reads.iter().enumerate().map(|(index, own)| (own, Inquiry::Given(index)));
        for (footprint, inquiry) in
            given.chain(summary.leaves.iter().map(|(constant, own)| (own, Inquiry::Left(*constant))))
        {
            let is_bound = |name: &String| instance.bound.contains(name);
            if let Some(set) = footprint.set(self.request.isl)?
                && set.parameters()?.iter().all(is_bound)
                && instance.roots.contains_key(&footprint.root)
                && let Some(mut reference) = self.reference_for(&instance, footprint, AccessKind::Read, None)?
            {
                reference.part.iter_mut().for_each(|part| part.inquiry = Some(inquiry));
                references.push(reference);
            }
        }
        let is_touched = |position: &usize| summary.footprints().any(|own| own.root == Root::Argument(*position));
        for position in (0..self.program.arguments(expr).len()).filter(|own| !is_touched(own)) {
            references.splice(..0, self.read_for_compilers(expr, position)?);
        }
        Ok((instance.call, references))
    }

    /// gcc warns about a pointer to `const` into local memory that nothing has written, even if the callee ignores it.
    /// So such an argument keeps a call that was to write there, or else the first element.
    fn read_for_compilers(&mut self, call: ExprId, position: usize) -> Result<Option<Reference>> {
        let (program, argument) = (self.program, self.program.arguments(call)[position]);
        let pointee = known!(program[argument].ty.element().filter(|own| own.innermost().is_const));
        let is_local = |origin: &Origin| match origin {
            Origin::Variable(symbol) => program[*symbol].storage == Storage::Automatic,
            other => matches!(other, Origin::Allocation(_)),
        };
        known!(self.facts.origins(argument).iter().any(is_local).then_some(()));
        let address = self.out.evaluator.pointee(argument)?;
        let writes_there = |own: &Reference| own.is_write() && own.address.object == address.object;
        let is_lone_run = |own: &&Reference| {
            let is_run = own.is_write() && self.out.evaluator.unknowns[own.address.object].kind == ObjectKind::Call;
            is_run && own.address.instance.is_empty()
        };
        let writers = self.out.units.iter().filter(|unit| unit.references.iter().any(writes_there));
        let (address, extent) = match writers.flat_map(|unit| &unit.references).find(is_lone_run) {
            Some(run) => (run.address.clone(), run.extent.clone()),
            None => (address, self.extent_of_element(pointee)),
        };
        let (domain, start) = (self.out.evaluator.state.domain.clone(), program.span(call).start);
        let part = Part {
            call,
            root: Root::Argument(position),
            subscripts: Vec::new(),
            write: None,
            is_fill: false,
            inquiry: None,
        };
        Ok(Some(Reference { part: Some(part), ..Reference::new(address, extent, AccessKind::Read, domain, start) }))
    }

    fn extent_of_element(&self, element: &Type) -> Extent {
        match self.program.size_of(element) {
            Some(size) if !element.is_arithmetic() && !element.is_pointer() => {
                Extent::Bytes(Polynomial::constant(size.into()))
            }
            Some(_) => Extent::Scalar(element.clone()),
            None => Extent::Unknown,
        }
    }

    fn instance(&mut self, expr: ExprId, is_certain: bool) -> Result<Instance> {
        let (program, arguments) = (self.program, self.program.arguments(expr));
        let callee = program.called_function(expr).zip(self.facts.interface_at(expr));
        let (function, interface) =
            callee.ok_or_else(|| SetError::Failed("a call has lost its function".to_owned()))?;
        let (summaries, evaluator) =
            (self.request.ties.summaries.filter(|_| !self.is_guessing()), &mut self.out.evaluator);
        let mut values = BTreeMap::new();
        for &position in interface.sizes.iter().filter(|_| summaries.is_some()) {
            let value = evaluator.settled_without_trust(|this| {
                let value = known!(this.integer(arguments[position])?);
                this.exact(value)
            })?;
            values.extend(value.map(|own| (position, own.value)));
        }
        let integers =
            values.iter().filter_map(|(&position, value)| Some((position, Constant::Integer(value.as_constant()?))));
        let mut constants = Constants::from_iter(integers);
        for &root in interface.reads.iter().filter(|_| summaries.is_some()) {
            if let Root::Argument(position) = root
                && let Some(address) = evaluator.pointer(arguments[position])?
            {
                constants.extend(evaluator.table_at(&address).map(|table| (position, table)));
            }
        }
        let summary = summaries.map_or_else(|| Summary::rough(interface).into(), |all| all.of(function, &constants));
        let (mut binding, mut bound, mut roots) = (evaluator.state.domain.clone(), BTreeSet::new(), BTreeMap::new());
        for footprint in summary.footprints().chain(&summary.reads) {
            for name in footprint.set(&evaluator.isl)?.map(|set| set.parameters()).transpose()?.unwrap_or_default() {
                if let Some(value) = Argument::called(&name).and_then(|argument| argument.value(&values))
                    && !bound.contains(&name)
                    && let Some(value) = evaluator.affine(&value)?
                {
                    binding =
                        binding.intersect(&Function::parameter(&evaluator.isl, &bound_name(&name))?.eq(&value)?)?;
                    bound.insert(name);
                }
            }
        }
        for root in BTreeSet::from_iter(summary.footprints().chain(&summary.reads).map(|footprint| footprint.root)) {
            let address = match root {
                Root::Argument(position) => evaluator.pointee(arguments[position])?,
                Root::Global(symbol) => evaluator.variable(symbol)?,
            };
            roots.insert(root, address);
        }
        Ok(Instance { call: FollowedCall { expr, summary, binding, is_certain }, values, bound, roots })
    }

    /// `None` for a certain write whose elements are not known.
    fn reference_for(
        &mut self,
        instance: &Instance,
        footprint: &Footprint,
        kind: AccessKind,
        write: Option<usize>,
    ) -> Result<Option<Reference>> {
        let (call, start) = (&instance.call, instance.roots[&footprint.root].clone());
        let is_fill = kind != AccessKind::Read && call.summary.fills.contains(&footprint.root);
        let mut part =
            Part { call: call.expr, root: footprint.root, subscripts: Vec::new(), write, is_fill, inquiry: None };
        let (domain, position) = (self.out.evaluator.state.domain.clone(), self.program.span(call.expr).start);
        let Some((view, set)) = footprint.view().zip(footprint.set(self.request.isl)?) else {
            return Ok(Some(Reference {
                part: Some(part),
                ..Reference::new(start, Extent::Unknown, kind, domain, position)
            }));
        };
        if kind == AccessKind::MustWrite && set.parameters()?.iter().any(|name| !instance.bound.contains(name)) {
            return Ok(None);
        }
        part.subscripts = self.subscript_names(view.strides.len());
        let arguments = Vec::from_iter(instance.bound.iter().chain(&set.parameters()?).map(|name| bound_name(name)));
        let runs =
            set.rename_parameters(bound_name)?.tuple_to_parameters(&part.subscripts)?.intersect(&call.binding)?;
        let runs = runs.exists_parameters(&Vec::from_iter(BTreeSet::from_iter(arguments)))?.coalesce()?;
        let subscripts = part.subscripts.iter().map(|name| Polynomial::name(self.request.isl, name));
        let address = self.element_in(start, view, &subscripts.collect::<Result<Vec<_>>>()?, &instance.values)?;
        let extent = self.extent_of_element(&view.element);
        Ok(Some(Reference { part: Some(part), ..Reference::new(address, extent, kind, runs, position) }))
    }

    fn subscript_names(&mut self, count: usize) -> Vec<String> {
        let evaluator = &mut self.out.evaluator;
        let mut levels = evaluator.state.levels.clone();
        for position in 0..count {
            levels.push(Level {
                name: evaluator.unknowns.iterator_name(&format!("at{position}"), &levels),
                counts_down: false,
            });
        }
        Level::names(&levels[levels.len() - count..])
    }

    /// The element at `subscripts` in the view of the memory from `start` on.
    fn element_in(
        &mut self,
        mut start: Address,
        view: &View,
        subscripts: &[Polynomial],
        values: &BTreeMap<usize, Polynomial>,
    ) -> Result<Address> {
        let (program, evaluator) = (self.program, &mut self.out.evaluator);
        if let Some(path) = &view.path {
            let mut subscripts = subscripts.iter().cloned();
            for (depth, step) in path.iter().enumerate() {
                match step.clone() {
                    ViewStep::Element(ty) if depth == 0 => start = evaluator.moved(start, &ty, subscripts.next())?,
                    ViewStep::Element(ty) => {
                        let stride = evaluator.program.size_of(&ty).map(|size| Polynomial::constant(size.into()));
                        start.path.push(Step::Element { index: subscripts.next(), ty, stride, is_bounded: false })
                    }
                    ViewStep::Field(record, index) => start.path.push(Step::Field(record, index)),
                }
            }
            return Ok(start);
        }
        let bytes = view
            .strides
            .iter()
            .zip(subscripts)
            .try_fold(Polynomial::constant(view.offset), |sum, (stride, subscript)| {
                sum.plus(&stride.value(values)?.multiply(subscript)?)
            });
        let size = program.size_of(&view.element).map(|size| Polynomial::constant(size.into()));
        match bytes.as_ref().zip(size).and_then(|(bytes, size)| bytes.divide_exactly(&size)) {
            Some(count) => evaluator.moved(start, &view.element, Some(count)),
            None => evaluator.moved(start, &program.target.byte(), bytes),
        }
    }

    /// Whether a statement does nothing but make `call`, which can go where nothing needs what it writes.
    pub(super) fn is_only_call(collected: &Collected, call: ExprId) -> bool {
        collected.followed.iter().any(|own| own.expr == call)
            && collected.writes().all(|write| write.part.as_ref().is_some_and(|part| part.call == call))
    }

    /// The unit of such a statement. Its one store of its own is the fact that it has run.
    pub(super) fn call_statement(&mut self, span: &Span, call: ExprId, mut collected: Collected) -> Result<()> {
        let Some(function) = self.program.called_function(call) else { return Ok(()) };
        let evaluator = &mut self.out.evaluator;
        let (address, extent) = (evaluator.run_of_call(function)?, Extent::Scalar(self.program.target.byte()));
        let run = Reference::new(address, extent, AccessKind::MustWrite, evaluator.state.domain.clone(), span.start);
        collected.references.push(Reference { origin: Some(WriteOrigin::Statement(span.clone())), ..run });
        let unit = self.unit_of(span, collected, Role::Store);
        self.push_unit(unit);
        Ok(())
    }
}
