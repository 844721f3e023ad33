//! Places and pointers as an object and a way into it.

use super::{Evaluator, Integer, ObjectId, ObjectKind, Polynomial, Position, State, Trust, known};
use crate::c::typed::{
    Base, ExprId, ExprKind, Length, PlaceId, Program, Projection, RecordId, Storage, SymbolId, Type, TypeKind,
};
use crate::sets::{Result, Set};

#[derive(Clone, PartialEq, Eq)]
pub struct Address {
    pub object: ObjectId,
    /// Which of its instances: a variable that is declared in a loop has one for each iteration.
    pub instance: Vec<Polynomial>,
    pub path: Vec<Step>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Step {
    Element {
        /// `None` may be anything.
        index: Option<Polynomial>,
        ty: Type,
        /// The size of `ty` in bytes.
        stride: Option<Polynomial>,
        /// Whether it subscripts an array by name, so that C keeps it within that.
        is_bounded: bool,
    },
    Field(RecordId, usize),
}

impl Address {
    /// In bytes from the start of the object.
    pub fn offset(&self, program: &Program) -> Option<Polynomial> {
        self.path.iter().try_fold(Polynomial::default(), |sum, step| match step {
            Step::Element { index: Some(index), .. } if index.is_zero() => Some(sum),
            Step::Element { index, stride, .. } => sum.plus(&index.as_ref()?.multiply(stride.as_ref()?)?),
            Step::Field(record, field) => {
                sum.plus(&Polynomial::constant(program[*record].fields[*field].offset?.into()))
            }
        })
    }

    /// With `change` applied to all that depends on iterators. `None` if the instance is lost.
    pub fn map(mut self, change: impl Fn(&Polynomial) -> Result<Option<Polynomial>>) -> Result<Option<Self>> {
        for subscript in &mut self.instance {
            *subscript = known!(change(subscript)?);
        }
        for step in &mut self.path {
            if let Step::Element { index, stride, .. } = step {
                for part in [index, stride] {
                    *part = part.as_ref().map(&change).transpose()?.flatten();
                }
            }
        }
        Ok(Some(self))
    }

    /// Without the cases that `known` rules out.
    pub fn within(self, known: &Set) -> Result<Self> {
        Ok(self.clone().map(|part| part.within(known))?.unwrap_or(self))
    }
}

/// Whether objects of both types have their scalars in the same places.
pub fn has_same_shape(first: &Type, second: &Type) -> bool {
    match (&first.kind, &second.kind) {
        (TypeKind::Int(one), TypeKind::Int(other)) => one.bits == other.bits,
        (TypeKind::Pointer(_), TypeKind::Pointer(_)) => true,
        (TypeKind::Array(one, length), TypeKind::Array(other, other_length)) => {
            length == other_length && has_same_shape(one, other)
        }
        (one, other) => one == other,
    }
}

impl Evaluator<'_> {
    /// `None` for a string or a temporary, which no other expression can reach.
    pub fn address(&mut self, place: PlaceId) -> Result<Option<Address>> {
        let program = self.program;
        let mut ty = &*program[place].base_type;
        let mut address = match program[place].base {
            Base::Variable(symbol) => self.variable(symbol)?,
            Base::Pointee(pointer) => {
                let target = self.pointee(pointer)?;
                self.moved(target, ty, Some(Polynomial::default()))?
            }
            Base::Text | Base::Temporary(_) => return Ok(None),
        };
        for projection in &program[place].projections {
            match *projection {
                Projection::Field(record, index) => {
                    ty = &program[record].fields[index].ty;
                    address.path.push(Step::Field(record, index));
                }
                Projection::Element(index) => {
                    ty = ty.element().unwrap_or(ty);
                    let (index, stride) = (self.subscript(index, ty)?, self.size_of(ty)?);
                    if let (Some(index), Some(length), []) = (&index, self.own_length(place), &address.path[..]) {
                        self.note_computation(index, -length..=length);
                    }
                    address.path.push(Step::Element { index, ty: ty.clone(), stride, is_bounded: true });
                }
            }
        }
        Ok(Some(address))
    }

    /// The length of the array variable that `place` is in, if no other file has a say in that.
    fn own_length(&self, place: PlaceId) -> Option<i128> {
        let Base::Variable(symbol) = self.program[place].base else { return None };
        let declared = &self.program[symbol];
        let is_own =
            matches!(declared.storage, Storage::Automatic | Storage::StaticLocal) || declared.has_internal_linkage;
        match declared.ty.kind {
            TypeKind::Array(_, Length::Fixed(length @ 1..)) if is_own && !declared.has_alias => Some(length.into()),
            _ => None,
        }
    }

    pub fn variable(&mut self, symbol: SymbolId) -> Result<Address> {
        let instance = self.iterators(self.unknowns.depths.get(&symbol).copied().unwrap_or(0))?;
        Ok(Address { object: self.variable_object(symbol), instance, path: Vec::new() })
    }

    /// Where `pointer` points, if need be anywhere in its origins.
    pub fn pointee(&mut self, pointer: ExprId) -> Result<Address> {
        let address = self.pointer(pointer)?;
        Ok(address.unwrap_or_else(|| self.untraced(self.memory.facts.origins(pointer))))
    }

    pub fn pointer(&mut self, expr: ExprId) -> Result<Option<Address>> {
        let program = self.program;
        if self.arguments.is_some() || !program[expr].ty.is_pointer() {
            return Ok(None);
        }
        let address = match program[expr].kind {
            ExprKind::Address(place) => self.address(place)?,
            ExprKind::Convert(inner) | ExprKind::Prepared(_, inner) => self.pointer(inner)?,
            ExprKind::Offset { pointer, distance, is_backwards } => {
                let (start, element) = (known!(self.pointer(pointer)?), known!(program[pointer].ty.element()));
                let distance = self.subscript(distance, element)?;
                Some(self.moved(
                    start,
                    element,
                    distance.and_then(|own| own.times(if is_backwards { -1 } else { 1 })),
                )?)
            }
            ExprKind::Choice(test, if_true, if_false) => self.chosen_pointer(test, if_true, if_false)?,
            ExprKind::Load(_) | ExprKind::Assign(..) | ExprKind::Update { .. } => self.loaded_pointer(expr)?,
            _ => None,
        };
        Ok(address.filter(|address| self.unknowns[address.object].kind != ObjectKind::Untraced))
    }

    fn chosen_pointer(&mut self, test: ExprId, if_true: ExprId, if_false: ExprId) -> Result<Option<Address>> {
        let holds = known!(self.settled_here(|this| this.condition(test))?);
        let first = known!(self.under(&holds, |this| this.pointer(if_true))?);
        let second = known!(self.under(&holds.negated()?, |this| this.pointer(if_false))?);
        let element = known!(self.program[if_true].ty.element());
        let distance = known!(self.distance(&first, &second, element)?);
        let distance = known!(self.select(Some(&holds), &distance, &Polynomial::default())?);
        self.moved(second, element, Some(distance)).map(Some)
    }

    /// `address`, moved by a number of objects of type `element`.
    pub fn moved(&mut self, mut address: Address, element: &Type, distance: Option<Polynomial>) -> Result<Address> {
        match address.path.last_mut() {
            Some(Step::Element { index, ty, is_bounded, .. }) if has_same_shape(ty, element) => {
                *is_bounded &= distance.as_ref().is_some_and(Polynomial::is_zero);
                *index = index.as_ref().zip(distance).and_then(|(index, distance)| index.plus(&distance));
            }
            _ => {
                let stride = self.size_of(element)?;
                address.path.push(Step::Element { index: distance, ty: element.clone(), stride, is_bounded: false });
            }
        }
        Ok(address)
    }

    /// How many bytes `first` is past `second`.
    pub fn byte_distance(&self, first: &Address, second: &Address) -> Option<Polynomial> {
        if first.object != second.object || first.instance != second.instance {
            return None;
        }
        first.offset(self.program)?.minus(&second.offset(self.program)?)
    }

    /// How many objects of type `element` lie from `second` to `first`.
    pub fn distance(&mut self, first: &Address, second: &Address, element: &Type) -> Result<Option<Polynomial>> {
        let size = known!(self.size_of(element)?);
        Ok(known!(self.byte_distance(first, second)).divide_exactly(&size))
    }

    /// The value of `index`, which counts objects of type `element`.
    pub fn subscript(&mut self, index: ExprId, element: &Type) -> Result<Option<Polynomial>> {
        let index = known!(self.settled_here(|this| {
            let index = known!(this.integer(index)?);
            this.as_offset(index)
        })?);
        // No object is larger than the difference of two pointers can say.
        let size = i128::from(self.program.size_of(element).unwrap_or(1).max(1));
        let limit = self.program.target.difference_type().range().end() / size;
        self.note_computation(&index, -limit..=limit);
        Ok(Some(index))
    }

    /// In bytes.
    pub fn size_of(&mut self, ty: &Type) -> Result<Option<Polynomial>> {
        if let Some(size) = self.program.size_of(ty) {
            return Ok(Some(Polynomial::constant(size.into())));
        }
        let TypeKind::Array(element, length) = &ty.kind else { return Ok(None) };
        let length = known!(self.length(*length)?);
        Ok(known!(self.size_of(element)?).multiply(&length))
    }

    /// As `size_of`, from the lengths that have been evaluated so far.
    pub fn known_size_of(&self, ty: &Type) -> Option<Polynomial> {
        match &ty.kind {
            _ if let Some(size) = self.program.size_of(ty) => Some(Polynomial::constant(size.into())),
            TypeKind::Array(element, Length::Fixed(count)) => self.known_size_of(element)?.times((*count).into()),
            TypeKind::Array(element, Length::Variable(length)) => {
                self.known_size_of(element)?.multiply(self.lengths.get(length)?.as_ref()?)
            }
            _ => None,
        }
    }

    pub fn length(&mut self, length: Length) -> Result<Option<Polynomial>> {
        match length {
            Length::Fixed(count) => Ok(Some(Polynomial::constant(count.into()))),
            Length::Unknown => Ok(None),
            // In a formula, it has another value at each call.
            Length::Variable(_) if self.arguments.is_some() => Ok(None),
            Length::Variable(expr) => {
                if !self.lengths.contains_key(&expr) {
                    let value = self.earlier_length(expr)?;
                    self.lengths.insert(expr, value);
                }
                Ok(self.lengths[&expr].clone())
            }
        }
    }

    /// Evaluates a length where its declaration or type name stands.
    pub fn fix_length(&mut self, expr: ExprId) -> Result<()> {
        let value = self.settled_without_trust(|this| {
            let value = known!(this.integer(expr)?);
            this.as_offset(value)
        })?;
        self.lengths.insert(expr, value);
        Ok(())
    }

    /// A length that was evaluated before the region, from variables that have not changed since.
    fn earlier_length(&mut self, expr: ExprId) -> Result<Option<Polynomial>> {
        let (program, facts, points) = (self.program, self.memory.facts, &self.memory.points);
        let is_parameters = facts.body.parameter_lengths.contains(&expr);
        let is_steady = |part: ExprId| match program[part].kind {
            ExprKind::Load(place) => program[place].as_variable().is_some_and(|symbol| {
                program[symbol].ty.is_const
                    || facts.never_changes(symbol)
                    || is_parameters && self.memory.holds_argument(symbol)
            }),
            ExprKind::Assign(..) | ExprKind::Update { .. } => false,
            _ => true,
        };
        if self.memory.region.contains(&program.span(expr).start) || !program.subexpressions(expr).all(is_steady) {
            return Ok(None);
        }
        let entry = State::new(self.state.domain.universe()?);
        let position = Position { point: points.start, ..Position::default() };
        let (state, position) =
            (std::mem::replace(&mut self.state, entry), std::mem::replace(&mut self.position, position));
        // Only a length that is certain to have been evaluated says that its arithmetic does not overflow.
        self.position.data_guards = usize::from(!is_parameters && !facts.runs_before(expr, points.start));
        // The value outlasts a guess that asks for it.
        let trust = std::mem::replace(&mut self.assumptions.trust, Trust::Nothing);
        let value = self.fix_length(expr).map(|()| self.lengths[&expr].clone());
        self.assumptions.trust = trust;
        (self.state, self.position) = (state, position);
        value
    }

    pub(super) fn size_as_integer(&mut self, ty: &Type) -> Result<Option<Integer>> {
        Ok(self.size_of(ty)?.map(|size| Integer::exact(size, self.program.target.size_type())))
    }
}
