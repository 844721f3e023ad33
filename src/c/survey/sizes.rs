//! What the declared sizes of arrays say about an address.
//!
//! A variable has the size that it is declared with. A parameter is a pointer whatever its brackets
//! hold, unless they hold `static`; and that promise ends when something may have freed the memory.

use super::Surveyor;
use super::addresses::{atoms, is_bounded};
use super::statements::Statement;
use crate::c::symbolic::{Address, ObjectKind, Polynomial, Step, has_same_shape, known};
use crate::c::typed::{Length, PlaceId, Storage, Type, TypeKind};
use crate::sets::{Result, Set};

impl Surveyor<'_, '_> {
    /// Where `place`, which is part of `statement` and has `address`, lies within a declared size.
    pub(super) fn within_declared_size(
        &mut self,
        place: PlaceId,
        address: &Address,
        statement: &Statement<'_, '_>,
    ) -> Result<Set> {
        let never = self.evaluator.state.domain.emptied()?;
        let Some(whole) = self.declared_type(address, statement) else { return Ok(never) };
        let by_subscripts = self.by_subscripts(address, &whole)?.unwrap_or(never.clone());
        let is_view = address.path.iter().skip(1).any(|step| matches!(step, Step::Element { is_bounded: false, .. }));
        let by_bytes = if is_view || by_subscripts.is_empty()? { self.by_bytes(place, address, &whole)? } else { None };
        by_subscripts.union(&by_bytes.unwrap_or(never))
    }

    /// The type that all of the object has, or at least starts with.
    fn declared_type(&self, address: &Address, statement: &Statement<'_, '_>) -> Option<Type> {
        let (program, facts, unknowns) = (self.program, self.facts, &self.evaluator.unknowns);
        let unknown = match unknowns[address.object].kind {
            // A weak one may be absent, or have another size.
            ObjectKind::Variable(symbol) => return (!program[symbol].is_weak).then(|| program[symbol].ty.clone()),
            ObjectKind::Pointee(unknown) => unknown,
            ObjectKind::Rows(_) | ObjectKind::Untraced | ObjectKind::Call => return None,
        };
        let symbol = unknowns[unknown].variable.filter(|&own| program[own].storage == Storage::Parameter)?;
        let is_argument =
            facts.never_changes(symbol) || facts.is_register(symbol) && self.evaluator.memory.is_whole_body();
        let holds = is_argument
            && unknowns.entry_values.get(&symbol) == Some(&unknown)
            && !statement.points.clone().any(|point| self.premises.may_have_freed[point]);
        if !holds {
            return None;
        }
        let length = Length::Variable(program[symbol].minimum_length?);
        Some(Type::array_of(program[symbol].ty.element()?.clone(), length))
    }

    /// For an address that goes by the object's own arrays and fields.
    fn by_subscripts(&mut self, address: &Address, whole: &Type) -> Result<Option<Set>> {
        let (program, mut outer, mut inside) = (self.program, whole, self.evaluator.state.domain.clone());
        for step in &address.path {
            outer = match (step, &outer.kind) {
                (Step::Field(record, index), TypeKind::Record(own)) if own == record => {
                    &program[*record].fields[*index].ty
                }
                (Step::Element { index, ty, .. }, TypeKind::Array(element, length)) if has_same_shape(element, ty) => {
                    inside = inside.intersect(&known!(self.within_length(known!(index.as_ref()), *length)?))?;
                    element
                }
                (Step::Element { index: Some(index), ty, .. }, _) if index.is_zero() && has_same_shape(outer, ty) => {
                    outer
                }
                _ => return Ok(None),
            };
        }
        Ok(Some(inside))
    }

    /// For an address that sees the object through another type, or runs from one row into the next.
    fn by_bytes(&mut self, place: PlaceId, address: &Address, whole: &Type) -> Result<Option<Set>> {
        let (layout, element) = (known!(self.layout_of(place)), known!(self.program.layout(whole.innermost())));
        if layout.alignment > element.alignment {
            return Ok(None);
        }
        let size = known!(known!(self.evaluator.size_of(whole)?).to_function(&self.evaluator.isl)?);
        let offset = known!(known!(address.offset(self.program)).to_function(&self.evaluator.isl)?);
        let (zero, end) = (offset.like(0)?, offset.add(&offset.like(layout.size.into())?)?);
        let aligned = offset.floor_mod(layout.alignment.max(1).into())?.eq(&zero)?;
        let inside = zero.le(&offset)?.intersect(&end.le(&size)?)?.intersect(&aligned)?;
        inside.intersect(&self.in_bounds(address)?).map(Some)
    }

    /// Where each subscript of an array that `address` names is within that array.
    pub(super) fn in_bounds(&mut self, address: &Address) -> Result<Set> {
        let (program, mut inside) = (self.program, self.evaluator.state.domain.clone());
        let mut outer = match self.evaluator.unknowns[address.object].kind {
            ObjectKind::Variable(symbol) => Some(&program[symbol].ty),
            _ => None,
        };
        for step in &address.path {
            if is_bounded(step) {
                let own = match (step, outer.map(|ty| &ty.kind)) {
                    (Step::Element { index: Some(index), .. }, Some(TypeKind::Array(_, length))) => {
                        self.within_length(index, *length)?
                    }
                    _ => None,
                };
                inside = own.map_or(inside.emptied(), |own| own.intersect(&inside))?;
            }
            outer = Some(match step {
                Step::Element { ty, .. } => ty,
                Step::Field(record, index) => &program[*record].fields[*index].ty,
            });
        }
        Ok(inside)
    }

    fn within_length(&mut self, index: &Polynomial, length: Length) -> Result<Option<Set>> {
        let value = known!(self.evaluator.length(length)?);
        // A product of `int`s did not overflow, and no subscript has a narrower type.
        let is_int = |expr| self.program[self.program.unconverted(expr)].ty.as_int() == Some(self.program.target.int());
        if value.degree() > 1 && !matches!(length, Length::Variable(expr) if is_int(expr)) {
            return Ok(None);
        }
        self.below(index, &value)
    }

    /// Where `0 <= index < end`. `i * m + j` is below `n * m` where `i` is below `n`, and `j` below `m`.
    fn below(&mut self, index: &Polynomial, end: &Polynomial) -> Result<Option<Set>> {
        if let Some(index) = index.to_function(&self.evaluator.isl)? {
            let end = known!(self.evaluator.affine(end)?);
            return index.like(0)?.le(&index)?.intersect(&index.lt(&end)?).map(Some);
        }
        let mut inside = self.evaluator.state.domain.emptied()?;
        let mut lengths = Vec::from_iter(atoms(index).map(|atom| index.coefficient_of(atom)));
        lengths.sort();
        lengths.dedup();
        for length in lengths.iter().filter(|length| (1..end.degree()).contains(&length.degree())) {
            let Some((rows, (row, column))) = end.divide_exactly(length).zip(index.divide(length)) else { continue };
            // Division takes `i * m + m - 1` for a column of the next row.
            let previous = row.minus(&Polynomial::constant(1)).zip(column.plus(length));
            for (row, column) in [(row, column)].into_iter().chain(previous) {
                if let Some((first, second)) = self.below(&row, &rows)?.zip(self.below(&column, length)?) {
                    inside = inside.union(&first.intersect(&second)?)?;
                }
            }
        }
        Ok(Some(inside))
    }
}
