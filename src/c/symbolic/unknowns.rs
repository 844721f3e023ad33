//! The values that a region does not compute from its iterators, and the names that the model gives them.
//!
//! An integer that is the same throughout all loops can be a parameter. A pointer stands for an object.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use super::{Atom, Integer, Level, Polynomial};
use crate::c::facts::{Origins, Point};
use crate::c::typed::{IntType, PlaceId, SymbolId, is_name_part};
use crate::sets::{self, Set};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnknownId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ObjectId(usize);

/// One value of a variable or of a place in memory.
#[derive(Default)]
pub struct Unknown {
    pub variable: Option<SymbolId>,
    pub load: Option<Load>,
    /// The loops in each iteration of which it is another.
    pub levels: Vec<Level>,
    pub parameter: Option<String>,
    pub object: Option<ObjectId>,
    /// Conditions under which it is known after all, since affine tests have led past an assignment.
    pub cases: Vec<(Set, Integer)>,
}

impl Unknown {
    pub fn of_variable(symbol: SymbolId, levels: Vec<Level>) -> Self {
        Self { variable: Some(symbol), levels, ..Self::default() }
    }
}

pub struct Load {
    /// One expression that reads it.
    pub place: PlaceId,
    pub holder: ObjectId,
    /// In bytes from the start of the holder.
    pub offset: Polynomial,
    /// The points between the two stores that it lies between.
    pub lasts: Range<Point>,
    pub readings: Vec<Reading>,
}

/// Where the input loads a value. Its text may mean another address elsewhere.
#[derive(PartialEq, Eq)]
pub struct Reading {
    pub place: PlaceId,
    pub point: Point,
    /// The points that run only if it does.
    pub companions: Option<Range<Point>>,
}

#[derive(Clone)]
pub struct Parameter {
    /// Its name in the model.
    pub name: String,
    pub range: RangeInclusive<i128>,
    pub kind: ParameterKind,
    /// Whether it bounds a loop or is in a subscript, and is not only tested.
    pub is_size: bool,
}

#[derive(Clone)]
pub enum ParameterKind {
    Unknown(UnknownId, IntType),
    /// A product of other parameters: as a number, or as it wraps around in this type.
    Product(Vec<Atom>, Option<IntType>),
}

pub struct Object {
    pub kind: ObjectKind,
    pub origins: Origins,
    /// The variable that it goes by.
    pub variable: Option<SymbolId>,
    /// Its name for people.
    pub label: String,
    /// Whether its instances, one for each iteration, may share memory.
    pub overlaps_itself: bool,
    /// Whether `--assume-no-alias` speaks of it.
    pub is_distinct: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ObjectKind {
    Variable(SymbolId),
    /// What this pointer points into, from where it points.
    Pointee(UnknownId),
    /// The rows behind this array of pointers, one for each of its elements.
    Rows(ObjectId),
    /// Any part of its origins.
    Untraced,
    /// No memory, but the fact that a call has run. What its callee writes depends on that.
    Call,
}

#[derive(Default)]
pub struct Unknowns {
    list: Vec<Unknown>,
    objects: Vec<Object>,
    pub parameters: Vec<Parameter>,
    /// All that the model's iterators are called.
    pub iterator_names: BTreeSet<String>,
    /// The variables whose data has become a parameter, so that their stores must stay.
    pub steering: BTreeSet<SymbolId>,
    /// How many loops enclose the declaration of each variable of the region.
    pub depths: BTreeMap<SymbolId, usize>,
    pub entry_values: BTreeMap<SymbolId, UnknownId>,
    pub(super) variables: BTreeMap<SymbolId, ObjectId>,
    pub(super) untraced: BTreeMap<Origins, ObjectId>,
    /// By holder, the strides of its subscripts, and the offset of its field.
    pub(super) rows: BTreeMap<(ObjectId, Vec<Option<Polynomial>>, u64), ObjectId>,
    /// By holder, offset in bytes, type, and the first point at which it holds.
    pub(super) loads: BTreeMap<(ObjectId, Polynomial, Option<IntType>, Point), UnknownId>,
    pub(super) changes: BTreeMap<PlaceId, Rc<[Point]>>,
}

impl std::ops::Index<UnknownId> for Unknowns {
    type Output = Unknown;

    fn index(&self, id: UnknownId) -> &Unknown {
        &self.list[id.0]
    }
}

impl std::ops::IndexMut<UnknownId> for Unknowns {
    fn index_mut(&mut self, id: UnknownId) -> &mut Unknown {
        &mut self.list[id.0]
    }
}

impl std::ops::Index<ObjectId> for Unknowns {
    type Output = Object;

    fn index(&self, id: ObjectId) -> &Object {
        &self.objects[id.0]
    }
}

impl Unknowns {
    pub fn add(&mut self, unknown: Unknown) -> UnknownId {
        self.list.push(unknown);
        UnknownId(self.list.len() - 1)
    }

    pub fn add_object(&mut self, object: Object) -> ObjectId {
        self.objects.push(object);
        ObjectId(self.objects.len() - 1)
    }

    pub fn add_origins(&mut self, id: ObjectId, origins: Origins) {
        self.objects[id.0].origins.extend(origins);
    }

    pub fn loads(&self) -> impl Iterator<Item = &Load> {
        self.list.iter().filter_map(|unknown| unknown.load.as_ref())
    }

    /// Lets an object that only memory has pointed to go by the first variable that does.
    pub fn name_object(&mut self, id: ObjectId, symbol: SymbolId, name: &str) {
        let object = &mut self.objects[id.0];
        if object.variable.is_none() && matches!(object.kind, ObjectKind::Pointee(_)) {
            (object.variable, object.label, object.is_distinct) = (Some(symbol), name.to_owned(), true);
        }
    }

    /// Whether the pointers to all rows behind `holder` are different fields of the same elements.
    pub fn has_one_view(&self, holder: ObjectId) -> bool {
        let mut strides = self.rows.keys().filter(|(own, ..)| *own == holder).map(|(_, strides, _)| strides);
        strides.next().is_none_or(|first| strides.all(|other| other == first))
    }

    pub fn on_entry(&mut self, symbol: SymbolId) -> UnknownId {
        if !self.entry_values.contains_key(&symbol) {
            let id = self.add(Unknown::of_variable(symbol, Vec::new()));
            self.entry_values.insert(symbol, id);
        }
        self.entry_values[&symbol]
    }

    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.name == name)
    }

    /// Whether it depends on parameters alone.
    pub fn is_fixed(&self, atom: &Atom) -> bool {
        atom.names().iter().all(|name| self.parameter(name).is_some())
    }

    /// A name for the model, like `wanted`, that no parameter or iterator has.
    pub fn fresh_name(&self, wanted: &str) -> String {
        let stem = identifier(wanted);
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let is_free = |name: &String| self.parameter(name).is_none() && !self.iterator_names.contains(name);
        [stem.clone()].into_iter().chain(numbered).find(is_free).expect("names do not run out")
    }

    /// Names for the subscripts of an array with this many dimensions.
    pub fn subscript_names(&self, count: usize) -> Vec<String> {
        (0..count).map(|position| self.fresh_name(&format!("index_{position}_"))).collect()
    }

    /// Loops that do not enclose each other may share a name.
    pub fn iterator_name(&mut self, wanted: &str, enclosing: &[Level]) -> String {
        let name = identifier(wanted);
        let is_free = self.parameter(&name).is_none() && enclosing.iter().all(|level| level.name != name);
        let name = if is_free { name } else { self.fresh_name(wanted) };
        self.iterator_names.insert(name.clone());
        name
    }
}

/// A name that isl's notation and the value notation can both hold.
pub fn identifier(text: &str) -> String {
    let words = text.split(|part: char| !is_name_part(part)).filter(|word| !word.is_empty());
    let name = Vec::from_iter(words).join("_");
    if name.starts_with(|first: char| first.is_ascii_alphabetic()) && sets::isl_can_read(&name) {
        name
    } else {
        format!("v_{name}")
    }
}
