//! A model's arrays and parameters, in the terms that its function shares with its callers.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::Array;
use crate::c::facts::{Origin, Root};
use crate::c::summary::{Argument, Size, View, ViewStep};
use crate::c::symbolic::{Evaluator, ObjectId, ObjectKind, ParameterKind, Polynomial, Step, UnknownId};
use crate::c::typed::{Length, Type, TypeKind};
use crate::sets::{Result, Set};

pub(super) struct Roots<'e, 'a> {
    evaluator: &'e Evaluator<'a>,
    /// The parameters of the model that are arguments, or products of such.
    arguments: BTreeMap<String, Argument>,
}

impl<'e, 'a> Roots<'e, 'a> {
    pub fn of(evaluator: &'e Evaluator<'a>) -> Self {
        let mut roots = Self { evaluator, arguments: BTreeMap::new() };
        for parameter in &evaluator.unknowns.parameters {
            let argument = match &parameter.kind {
                &ParameterKind::Unknown(unknown, _) => {
                    roots.position_of(unknown).map(|position| Argument(vec![position]))
                }
                ParameterKind::Product(factors, None) => roots.product(factors.iter().map(|own| own.as_name())),
                ParameterKind::Product(_, Some(_)) => None,
            };
            roots.arguments.extend(argument.map(|argument| (parameter.name.clone(), argument)));
        }
        roots
    }

    /// That of the argument which has this value.
    fn position_of(&self, unknown: UnknownId) -> Option<usize> {
        let Evaluator { memory, unknowns, .. } = self.evaluator;
        let mut parameters = memory.facts.body.parameters.iter();
        parameters.position(|&own| unknowns.entry_values.get(&own) == Some(&unknown) && memory.holds_argument(own))
    }

    fn product<'n>(&self, factors: impl Iterator<Item = Option<&'n str>>) -> Option<Argument> {
        let mut positions =
            factors.map(|name| Some(self.arguments.get(name?)?.0.clone())).collect::<Option<Vec<_>>>()?.concat();
        positions.sort_unstable();
        Some(Argument(positions))
    }

    /// All that the object may be a part of.
    pub fn behind(&self, object: ObjectId) -> BTreeSet<Root> {
        self.evaluator.memory.facts.roots_behind(&self.evaluator.unknowns[object].origins)
    }

    /// The root that the object is, from the same start.
    pub fn exactly(&self, object: ObjectId) -> Option<Root> {
        match self.evaluator.unknowns[object].kind {
            ObjectKind::Variable(symbol) => self.evaluator.memory.facts.root_of(Origin::Variable(symbol)),
            ObjectKind::Pointee(unknown) => self.position_of(unknown).map(Root::Argument),
            ObjectKind::Rows(_) | ObjectKind::Untraced | ObjectKind::Call => None,
        }
    }

    /// `None` unless a caller can tell where each element of `array` is.
    pub fn view(&self, array: &Array) -> Option<(Root, View)> {
        let (program, root) = (self.evaluator.program, self.exactly(array.object?).filter(|_| array.instance == 0)?);
        let (steps, element) = array.way.as_ref().filter(|(_, element)| program.size_of(element).is_some())?;
        let (mut offset, mut strides, mut rows) = (0, Vec::new(), array.strides.iter());
        for step in steps {
            match step {
                &Step::Field(record, index) => offset += i128::from(program[record].fields[index].offset?),
                Step::Element { stride, .. } => {
                    for row in rows.next()?.iter().chain([&Polynomial::constant(1)]) {
                        strides.push(self.size(&row.multiply(stride.as_ref()?)?)?);
                    }
                }
            }
        }
        let is_variable = |part: &Type| matches!(part.kind, TypeKind::Array(_, Length::Variable(_)));
        let is_fixed = |step: &Step| !matches!(step, Step::Element { ty, .. } if program.has_part(ty, &is_variable));
        let has_plain_path = steps.iter().all(is_fixed) && array.strides.iter().all(Vec::is_empty);
        let view_step = |step: &Step| match *step {
            Step::Element { ref ty, .. } => ViewStep::Element(ty.clone()),
            Step::Field(record, index) => ViewStep::Field(record, index),
        };
        Some((
            root,
            View {
                offset,
                strides,
                element: element.unqualified(),
                path: has_plain_path.then(|| steps.iter().map(view_step).collect()),
            },
        ))
    }

    fn size(&self, bytes: &Polynomial) -> Option<Size> {
        let mut terms = BTreeMap::new();
        for (factors, coefficient) in bytes.terms() {
            *terms.entry(self.product(factors.iter().map(|own| own.as_name()))?).or_default() += coefficient;
        }
        Some(Size(terms))
    }

    /// The parameters of `set` that are no arguments.
    pub fn others_in(&self, set: &Set) -> Result<Vec<String>> {
        Ok(set.parameters()?.into_iter().filter(|name| !self.arguments.contains_key(name)).collect())
    }

    /// A set of the model as a footprint has it, for any values of what is no argument.
    pub fn exported(&self, set: &Set) -> Result<Set> {
        let own = set.exists_parameters(&self.others_in(set)?)?.with_name("E")?;
        let apart = own.rename_parameters(|name| format!("{name}'"))?;
        apart.rename_parameters(|name| self.arguments[name.trim_end_matches('\'')].name())
    }

    /// The arguments in a footprint's set that are no parameters of the model.
    pub fn unknown_in(&self, set: &Set) -> Result<Vec<String>> {
        let is_known = |name: &String| self.arguments.values().any(|argument| argument.name() == *name);
        Ok(set.parameters()?.into_iter().filter(|name| !is_known(name)).collect())
    }

    /// A footprint's set with the model's parameters, for any values of the arguments that it lacks.
    pub fn imported(&self, set: &Set) -> Result<Set> {
        let names = BTreeMap::from_iter(self.arguments.iter().map(|(name, argument)| (argument.name(), name)));
        let apart = set.exists_parameters(&self.unknown_in(set)?)?.rename_parameters(|name| format!("{name}'"))?;
        apart.rename_parameters(|name| names[name.trim_end_matches('\'')].clone())
    }
}
