//! Writes what is left of a block as one call for each run of cells that stay.

use super::code::Code;
use super::formula::Binding;
use super::scans::Axis;
use super::{Emitter, refusal};
use crate::c::facts::Origin;
use crate::c::library::standard_name;
use crate::c::lower::{BlockDimension, BlockForm};
use crate::c::symbolic::{ObjectId, ObjectKind, Polynomial, known};
use crate::c::typed::{Base, ExprId, ExprKind, Length, PlaceId, Type, TypeKind};
use crate::sets::{Function, Result, Set};

/// The start of a block, as C.
struct Start {
    /// An operand of a cast.
    text: String,
    /// The size of what it points to, if C can count in that.
    element: Option<i128>,
    /// How many of those it has, if it is an array.
    length: Option<i128>,
    /// Whether it is an array within a larger object. A block may go on past its end, but a count of its elements not.
    is_inner_array: bool,
    is_const: bool,
}

impl Start {
    /// Whether C lets it be moved by `count` of its elements.
    fn can_move_by(&self, count: &Function, known: &Set) -> Result<bool> {
        Ok(!self.is_inner_array || count.like(self.length.unwrap_or(0))?.lt(count)?.is_disjoint(known)?)
    }
}

/// Bytes: a sum of multiples of strides.
type Bytes = Vec<(Function, Polynomial)>;

impl<'a> Emitter<'a> {
    /// How the unit is written, if it is a block of which some execution keeps only a part.
    pub(super) fn narrowed_form(&self, index: usize, known: &Set) -> Result<Option<BlockForm>> {
        let (unit, plan) = (&self.lowered.units[index], &self.plans[index]);
        let Some(block) = &unit.block else { return Ok(None) };
        let runs = plan.active.intersect(known)?.exists_parameters(&unit.iterator_names()[unit.loop_depth()..])?;
        if plan.edited.is_disjoint(&runs)? {
            return Ok(None);
        }
        block.form.map(Some).ok_or_else(|| refusal("a block cannot be cut"))
    }

    pub(super) fn runs(&mut self, index: usize, form: BlockForm, known: &Set) -> Result<Vec<Code>> {
        let mut kept = self.plans[index].active.intersect(known)?;
        if let Some(beyond) = self.cells_past_the_end(index, known)? {
            kept = kept.subtract(&beyond)?;
        }
        self.runs_from((index, form), 0, &kept, known)
    }

    /// The input has no meaning if it writes them, and compilers warn about a call for them alone.
    fn cells_past_the_end(&self, index: usize, known: &Set) -> Result<Option<Set>> {
        let (unit, isl) = (&self.lowered.units[index], known.context());
        let block = known!(&unit.block);
        let address = &unit.references[block.target].address;
        let size = known!(self.greatest_size(address.object));
        let mut offset = known!(address.offset(self.program));
        for BlockDimension { name, stride } in &block.dimensions {
            offset = known!(known!(Polynomial::name(isl, name)?.multiply(stride)).plus(&offset));
        }
        // With rows, a cell is at least as far into the array as into its row.
        let column = known!(block.dimensions.last());
        let least = known!(Polynomial::name(isl, &column.name)?.multiply(&column.stride));
        let offset = known!(if offset.degree() > 1 { least } else { offset }.to_function(isl)?);
        offset.like(size)?.le(&offset).map(Some)
    }

    /// The bytes of an array or an allocation, if they are a constant.
    fn greatest_size(&self, object: ObjectId) -> Option<i128> {
        let (program, object) = (self.program, &self.lowered.evaluator.unknowns[object]);
        match (object.kind, Vec::from_iter(&object.origins).as_slice()) {
            // An initializer may give the flexible member of a record elements.
            (ObjectKind::Variable(symbol), _) if program[symbol].ty.is_array() => {
                program.size_of(&program[symbol].ty).map(i128::from)
            }
            (ObjectKind::Pointee(_), [Origin::Allocation(call)]) => {
                let ExprKind::Call(function, factors) = &program[*call].kind else { return None };
                if !matches!(standard_name(program, *function)?, "malloc" | "calloc") {
                    return None;
                }
                factors.iter().try_fold(1i128, |size, &factor| size.checked_mul(program.constant(factor)?))
            }
            _ => None,
        }
    }

    /// The calls for `kept`, given the block's dimensions before `depth`.
    fn runs_from(&mut self, block: (usize, BlockForm), depth: usize, kept: &Set, known: &Set) -> Result<Vec<Code>> {
        let unit = &self.lowered.units[block.0];
        let dimensions: &'a [BlockDimension] = unit.block.as_ref().map_or(&[], |own| &own.dimensions);
        let (name, inner) = (&dimensions[depth].name, unit.iterator_names().split_off(unit.loop_depth() + depth + 1));
        let (kept, axis) = (kept.intersect(known)?, Axis::without_counter(name));
        let some = kept.exists_parameters(&inner)?;
        let cut = some.intersect(&unit.domain.subtract(&kept)?.exists_parameters(&inner)?)?.simplified()?;
        let whole = some.subtract(&cut)?.simplified()?;
        let (starts, lengths) = runs_of(&whole, name)?;
        let mut code = self.scan_points(&axis, &starts, known, &mut |this, known| {
            let place =
                |own: &BlockDimension| Ok((Function::parameter(known.context(), &own.name)?, own.stride.clone()));
            let offset = dimensions[..=depth].iter().map(place).collect::<Result<Bytes>>()?;
            this.call(block.1, &offset, &vec![(lengths.clone(), dimensions[depth].stride.clone())], known)
        })?;
        code.extend(
            self.scan_points(&axis, &cut, known, &mut |this, known| this.runs_from(block, depth + 1, &kept, known))?,
        );
        Ok(code)
    }

    fn call(&mut self, form: BlockForm, offset: &Bytes, length: &Bytes, known: &Set) -> Result<Vec<Code>> {
        let program = self.program;
        let (function, target, second) = match form {
            BlockForm::Call(call) => {
                let ExprKind::Call(function, arguments) = &program[call].kind else {
                    return Err(refusal("a call got lost"));
                };
                let second = match program[arguments[1]].ty.is_pointer() {
                    true => self.argument(arguments[1]).and_then(|source| self.moved(&source, offset, known))?,
                    false => self.copy(program.span_with_brackets(arguments[1]), Vec::new())?,
                };
                (self.copy(program.span_with_brackets(*function), Vec::new())?, self.argument(arguments[0])?, second)
            }
            BlockForm::Assignment(assignment) => {
                let ExprKind::Assign(target, value) = program[assignment].kind else {
                    return Err(refusal("a store got lost"));
                };
                let ExprKind::Load(source) = program[value].kind else { return Err(refusal("a load got lost")) };
                // Both sides may be one object.
                let source = self.address_of(source, true).and_then(|source| self.moved(&source, offset, known))?;
                (self.library_function("memmove")?, self.address_of(target, false)?, source)
            }
            BlockForm::Zeros(symbol) => {
                let (name, ty) = (&program[symbol].name, &program[symbol].ty);
                self.mentions.push((symbol, None));
                let text = if ty.is_array() { name.clone() } else { format!("&{name}") };
                let start = Start {
                    text,
                    element: if ty.is_array() { self.element_size(ty) } else { None },
                    length: length_of(ty),
                    is_inner_array: false,
                    is_const: false,
                };
                (self.library_function("memset")?, start, "0".to_owned())
            }
        };
        let size = match self.in_elements(&target, length, known)? {
            Some(count) if target.element == Some(1) => self.function(&count, known)?.text,
            Some(count) => match self.function(&count, known)? {
                count if count.text == "1" => format!("sizeof *{}", target.text),
                count => format!("{} * sizeof *{}", count.operand(Binding::Product), target.text),
            },
            None => self.bytes(length, known)?,
        };
        let mut start = self.moved(&target, offset, known)?;
        // Compilers take a count of bytes that is the length of the array for a mistake.
        let bytes = affine_sum(length, known)?.map(|bytes| bytes.gist(known)?.as_constant()).transpose()?.flatten();
        if start == target.text && target.length.is_some() && target.length == bytes && target.element != Some(1) {
            start = format!("&{start}[0]");
        }
        Ok(vec![Code::Text(format!("{function}({start}, {second}, {size});"), false)])
    }

    fn element_size(&self, pointer: &Type) -> Option<i128> {
        self.program.size_of(self.sized_element(pointer)?).filter(|&size| size > 0).map(i128::from)
    }

    /// What `pointer` points to, if new text in the current environment may count in that.
    pub(super) fn sized_element<'t>(&self, pointer: &'t Type) -> Option<&'t Type> {
        let position = self.lowered.environments[self.environment].span.start;
        pointer
            .element()
            .filter(|own| (own.is_arithmetic() || own.is_aggregate()) && self.program.is_complete_at(own, position))
    }

    fn argument(&mut self, mut pointer: ExprId) -> Result<Start> {
        let is_const = self.program[pointer].ty.element().is_some_and(|element| element.is_const);
        while let (&ExprKind::Convert(inner), true) = (&self.program[pointer].kind, self.is_implicit(pointer)) {
            pointer = inner;
        }
        let element = self.element_size(&self.program[pointer].ty);
        let has_operator = self.tokens.text(self.program.span(pointer).start) == "&";
        let array = match self.program[pointer].kind {
            ExprKind::Address(place) if !has_operator => Some(&self.program[place]).filter(|own| own.ty.is_array()),
            _ => None,
        };
        let length = array.and_then(|array| length_of(&array.ty));
        let is_inner_array =
            array.is_some_and(|own| !own.projections.is_empty() || matches!(own.base, Base::Pointee(_)));
        Ok(Start { text: self.operand(pointer, Binding::Prefix)?, element, length, is_inner_array, is_const })
    }

    fn address_of(&mut self, place: PlaceId, is_const: bool) -> Result<Start> {
        let text = format!("&{}", self.copy(self.program.place_span_with_brackets(place), Vec::new())?);
        Ok(Start { text, element: None, length: None, is_inner_array: false, is_const })
    }

    fn moved(&mut self, start: &Start, offset: &Bytes, known: &Set) -> Result<String> {
        let (base, distance) = match self.in_elements(start, offset, known)? {
            Some(count) if start.can_move_by(&count, known)? => {
                (start.text.clone(), self.function(&count, known)?.operand(Binding::Product))
            }
            _ => (
                format!("({}char *){}", if start.is_const { "const " } else { "" }, start.text),
                self.bytes(offset, known)?,
            ),
        };
        Ok(if distance == "0" { base } else { format!("{base} + {distance}") })
    }

    /// `bytes` as an affine count of what `start` points to.
    fn in_elements(&self, start: &Start, bytes: &Bytes, known: &Set) -> Result<Option<Function>> {
        let (Some(size), Some(total)) = (start.element, affine_sum(bytes, known)?) else { return Ok(None) };
        let is_whole = total.floor_mod(size)?.ne(&total.like(0)?)?.is_disjoint(known)?;
        is_whole.then(|| total.floor_div(size)).transpose()
    }

    /// Products are computed in `size_t`, where they wrap around and do not overflow.
    fn bytes(&mut self, bytes: &Bytes, known: &Set) -> Result<String> {
        if let Some(total) = affine_sum(bytes, known)? {
            return Ok(self.function(&total, known)?.operand(Binding::Product));
        }
        let mut terms = Vec::new();
        for (count, stride) in bytes {
            terms.extend(self.product(&self.size_cast(), count, stride, known)?);
        }
        Ok(match terms.len() {
            0 => "0".to_owned(),
            1 => terms.remove(0),
            _ => format!("({})", terms.join(" + ")),
        })
    }

    /// `count` times `stride`, computed in the unsigned type of `cast`. `None` if it is 0.
    pub(super) fn product(
        &mut self,
        cast: &str,
        count: &Function,
        stride: &Polynomial,
        known: &Set,
    ) -> Result<Option<String>> {
        let count = self.function(count, known)?;
        if count.text == "0" {
            return Ok(None);
        }
        let stride = self.polynomial(cast, stride, known)?;
        Ok(Some(if count.text == "1" { stride } else { format!("{stride} * {}", count.operand(Binding::Atom)) }))
    }

    fn polynomial(&mut self, cast: &str, polynomial: &Polynomial, known: &Set) -> Result<String> {
        let mut terms = Vec::new();
        for (atoms, coefficient) in polynomial.terms() {
            let mut factors = vec![format!("{cast}{coefficient}")];
            for atom in atoms {
                factors.push(self.function(&atom.function, known)?.operand(Binding::Atom));
            }
            terms.push(factors.join(" * "));
        }
        Ok(if terms.len() == 1 { terms.remove(0) } else { format!("({})", terms.join(" + ")) })
    }
}

fn length_of(ty: &Type) -> Option<i128> {
    if let TypeKind::Array(_, Length::Fixed(length)) = ty.kind { Some(length.into()) } else { None }
}

fn affine_sum(bytes: &Bytes, known: &Set) -> Result<Option<Function>> {
    let mut sum = Function::constant(known.context(), 0)?;
    for (count, stride) in bytes {
        let Some(stride) = stride.as_constant() else { return Ok(None) };
        sum = sum.add(&count.times(stride)?)?;
    }
    Ok(Some(sum))
}

/// The first values of the runs of `name` in `values`, and the length of the run from each.
fn runs_of(values: &Set, name: &str) -> Result<(Set, Function)> {
    let (isl, other) = (values.context(), format!("{name}''"));
    let (own, next) = (Function::parameter(isl, name)?, Function::parameter(isl, &other)?);
    let renamed = values.rename_parameters(|known| if known == name { other.clone() } else { known.to_owned() })?;
    let has_previous =
        renamed.intersect(&next.add(&own.like(1)?)?.eq(&own)?)?.exists_parameters(std::slice::from_ref(&other))?;
    let starts = values.subtract(&has_previous)?.simplified()?;
    let gaps = own.lt(&next)?.intersect(&starts)?.subtract(&renamed)?.parameters_to_tuple(&[other])?;
    Ok((starts, gaps.extreme(0, false)?.sub(&own)?.coalesce()?))
}
