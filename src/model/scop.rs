//! A static control part, and the queries that need its context.

use std::collections::{BTreeMap, BTreeSet};

use super::{Access, AccessId, Constant, Remark, Statement, StatementId, Surroundings};
use crate::Error;
use crate::sets::{Context, Map, Result, Set};

/// With more parameters than this, each relation carries only those that it uses.
pub(super) const MANY_PARAMETERS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ArrayId(pub(crate) usize);

/// Distinct arrays do not overlap. A scalar is an array without dimensions.
#[derive(Clone, Debug)]
pub struct Array {
    pub name: String,
    /// `{ Elem[] }` whose final values matter.
    pub live_out: Set,
    /// Whether the name stands for several arrays, so that no access has a known target.
    pub is_ambiguous: bool,
    /// Whether it is known to hold integers.
    pub is_integer: bool,
    /// `{ Elem[] }` that hold a constant when the SCoP starts.
    pub(crate) contents: Vec<(Constant, Set)>,
}

/// A static control part: statements that run over integer domains, in the order of a schedule.
///
/// Get one from [`Jscop`](crate::Jscop) or [`ScopSpec`](crate::ScopSpec). It stays on its thread,
/// and each thread may have its own. Methods that take an id panic on an id of another SCoP that
/// this one lacks.
#[derive(Clone, Debug)]
pub struct Scop {
    pub(crate) name: String,
    pub(crate) parameters: Vec<String>,
    /// The parameter values that can occur. Domains and relations carry it without the ranges of
    /// machine integers, which slow isl down and rarely decide anything; `is_void` adds them back.
    pub(crate) context: Set,
    pub(crate) arrays: Vec<Array>,
    /// The element type and inner sizes of each array that the input declares.
    pub(crate) layouts: BTreeMap<String, String>,
    /// Removed statements keep their slots.
    pub(crate) slots: Vec<Statement>,
    pub(crate) is_live_out_stated: bool,
    /// The declared arrays that are stated to be live-out, and that nothing accesses.
    pub(crate) untouched_live_out: BTreeSet<String>,
    /// Whether edits keep to what Polly's importer can express.
    pub(crate) is_for_importer: bool,
    /// Whether edits are made even where they do not pay.
    pub(crate) is_exact: bool,
    /// Whether no operand is a NaN or an infinity, and the sign of a zero does not matter.
    pub(crate) has_finite_math: bool,
    pub(crate) surroundings: Surroundings,
    /// The parameter values at which the cost model should count, if some are more likely than others.
    pub(crate) usual_sizes: Option<Set>,
    /// What was modelled conservatively.
    pub(crate) remarks: Vec<Remark>,
}

impl Scop {
    /// Its name, which may be empty.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The names of its parameters.
    #[must_use]
    pub fn parameters(&self) -> &[String] {
        &self.parameters
    }

    /// The parameter values that can occur.
    pub fn context(&self) -> &Set {
        &self.context
    }

    /// Says that no operand in its values is a NaN or an infinity, and that the sign of a zero does not matter.
    /// Floating-point updates that add zero or multiply by one can then go.
    pub fn assume_finite_math(&mut self) {
        self.has_finite_math = true;
    }

    /// The statements that no edit has removed, in listed order.
    pub fn statements(&self) -> impl DoubleEndedIterator<Item = &Statement> + Clone {
        self.slots.iter().filter(|statement| !statement.is_removed)
    }

    /// The accesses that no edit has removed, in listed order.
    pub fn accesses(&self) -> impl DoubleEndedIterator<Item = &Access> + Clone {
        self.statements().flat_map(Statement::accesses)
    }

    /// A statement, removed or not.
    #[must_use]
    pub fn statement(&self, id: StatementId) -> &Statement {
        &self.slots[id.0]
    }

    /// An access, removed or not.
    #[must_use]
    pub fn access(&self, id: AccessId) -> &Access {
        &self.statement(id.statement).slots[id.position]
    }

    pub(crate) fn access_mut(&mut self, id: AccessId) -> &mut Access {
        &mut self.slots[id.statement.0].slots[id.position]
    }

    /// The name of the array that an access touches.
    #[must_use]
    pub fn array_name(&self, id: AccessId) -> &str {
        &self.array(self.access(id).array).name
    }

    /// The elements of the array of an access whose final values matter.
    pub fn live_out(&self, id: AccessId) -> &Set {
        &self.array(self.access(id).array).live_out
    }

    /// Reads a set in isl's notation, for use with this SCoP's sets.
    pub fn parse_set(&self, text: &str) -> std::result::Result<Set, Error> {
        super::build::read_set(self.isl(), text)
    }

    /// Reads a map in isl's notation, for use with this SCoP's sets.
    pub fn parse_map(&self, text: &str) -> std::result::Result<Map, Error> {
        super::build::read_map(self.isl(), text)
    }

    /// `set` without the pieces that only parameters beyond their types would have.
    pub(crate) fn without_void_pieces(&self, set: &Set) -> Result<Set> {
        set.pieces()?
            .iter()
            .try_fold(set.emptied()?, |kept, piece| if self.is_void(piece)? { Ok(kept) } else { kept.union(piece) })
    }

    /// Whether `set` is empty for every parameter value that can occur.
    pub(crate) fn is_void(&self, set: &Set) -> Result<bool> {
        Ok(set.is_empty()? || set.is_empty_at(&self.context_for(&set.parameters()?)?)?)
    }

    /// A superset of the context that is about `parameters` alone.
    pub(super) fn context_for(&self, parameters: &[String]) -> Result<Set> {
        if parameters.len() == self.parameters.len() {
            return Ok(self.context.clone());
        }
        self.context.keeping_parameters(parameters)
    }

    /// For a name that no access has: whether a write to it would be live-out.
    pub(crate) fn is_live_if_written(&self, name: &str) -> bool {
        if self.is_live_out_stated { self.untouched_live_out.contains(name) } else { !name.ends_with("__phi") }
    }

    /// Notes that `elements`, whose name is that of an array, hold `constant` when the SCoP starts.
    pub(crate) fn add_contents(&mut self, constant: Constant, elements: &Set) -> Result<()> {
        let (name, dimensions) = (elements.name()?, elements.dimensions()?);
        for array in self.arrays.iter_mut().filter(|array| Some(&array.name) == name.as_ref() && !array.is_ambiguous) {
            if array.live_out.dimensions()? == dimensions {
                array.contents.push((constant, elements.clone()));
            }
        }
        Ok(())
    }

    /// Makes `elements` of an array live-out, at any values of the parameters that the SCoP lacks.
    pub(crate) fn keep_elements(&mut self, array: ArrayId, elements: &Set) -> Result<()> {
        let mut others = elements.parameters()?;
        others.retain(|own| !self.parameters.contains(own));
        let Array { name, live_out, .. } = &mut self.arrays[array.0];
        *live_out = live_out.union(&elements.exists_parameters(&others)?.with_name(name)?)?.coalesce()?;
        Ok(())
    }

    pub(crate) fn array_called(&self, name: &str) -> Option<ArrayId> {
        self.arrays.iter().position(|array| array.name == name).map(ArrayId)
    }

    /// As `array_called`, for a caller that looks up many.
    pub(crate) fn arrays_by_name(&self) -> BTreeMap<&str, ArrayId> {
        self.arrays.iter().enumerate().map(|(index, array)| (array.name.as_str(), ArrayId(index))).collect()
    }

    pub(crate) fn array(&self, id: ArrayId) -> &Array {
        &self.arrays[id.0]
    }

    pub(crate) fn isl(&self) -> &Context {
        self.context.context()
    }

    /// The accesses in listed order, removed ones too.
    pub(crate) fn access_slots(&self) -> impl Iterator<Item = &Access> {
        self.slots.iter().flat_map(|statement| &statement.slots)
    }

    pub(crate) fn writes(&self) -> impl DoubleEndedIterator<Item = &Access> {
        self.statements().flat_map(Statement::writes)
    }
}
