//! Whether the references to an object all follow one type, so that each field can be an array of its own.

use crate::c::lower::{Extent, Reference};
use crate::c::symbolic::{Evaluator, ObjectKind, Polynomial, Step, has_same_shape};
use crate::c::typed::{Length, RecordId, Type, TypeKind};
use crate::sets::Result;

/// The way from an object to one of its scalars.
#[derive(Default)]
pub(super) struct Path {
    pub fields: Vec<(RecordId, usize)>,
    pub subscripts: Vec<Option<Polynomial>>,
    /// The bytes from one value of the first subscript to the next, if no field comes before it.
    pub outer_stride: Option<Polynomial>,
    /// The steps that lead to any scalar of its kind.
    pub steps: Vec<Step>,
    /// That scalar's type, unless it is a bit-field.
    pub scalar: Option<Type>,
}

/// The type of the object as `reference` sees it. A pointer points into an array without an end.
pub(super) fn object_type(evaluator: &Evaluator<'_>, reference: &Reference) -> Option<Type> {
    match (evaluator.unknowns[reference.address.object].kind, reference.address.path.first()) {
        (ObjectKind::Variable(symbol), _) => Some(evaluator.program[symbol].ty.clone()),
        (_, Some(Step::Element { ty, .. })) => Some(Type::array_of(ty.clone(), Length::Unknown)),
        _ => None,
    }
}

/// `None` unless `reference` goes through the parts of `whole`, and stays within each.
pub(super) fn path(evaluator: &Evaluator<'_>, whole: &Type, reference: &Reference) -> Result<Option<Path>> {
    let (program, mut reached, mut path) = (evaluator.program, whole, Path::default());
    for step in &reference.address.path {
        match (step, &reached.kind) {
            (Step::Element { index, ty, stride, is_bounded }, TypeKind::Array(element, length))
                if has_same_shape(ty, element) && has_one_size(evaluator, reference, ty, stride.as_ref()) =>
            {
                let is_outermost = std::ptr::eq(reached, whole);
                if !is_outermost && !is_bounded && !stays_within(evaluator, index.as_ref(), *length, reference)? {
                    return Ok(None);
                }
                if is_outermost {
                    path.outer_stride.clone_from(stride);
                }
                path.subscripts.push(index.clone());
                path.steps.push(Step::Element {
                    index: None,
                    ty: ty.clone(),
                    stride: stride.clone(),
                    is_bounded: false,
                });
                reached = element;
            }
            (Step::Element { index: Some(index), ty, .. }, _) if index.is_zero() && has_same_shape(ty, reached) => {}
            (&Step::Field(record, index), TypeKind::Record(own)) if record == *own && !program[record].is_union => {
                reached = &program[record].fields[index].ty;
                // Such a member may run past the end of its record.
                let is_open = matches!(reached.kind, TypeKind::Array(_, Length::Unknown | Length::Fixed(0 | 1)));
                if is_open && index + 1 == program[record].fields.len() && program[record].layout.is_some() {
                    return Ok(None);
                }
                path.fields.push((record, index));
                path.steps.push(step.clone());
            }
            _ => return Ok(None),
        }
    }
    let is_scalar = match &reference.extent {
        Extent::Scalar(ty) => has_same_shape(ty, reached),
        Extent::Bits(_) => true,
        Extent::Bytes(_) | Extent::Unknown => false,
    };
    path.scalar = matches!(reference.extent, Extent::Scalar(_)).then(|| reached.clone());
    Ok(is_scalar.then_some(path))
}

/// Whether elements of type `ty` are equally large whenever the reference meets one instance of its object.
fn has_one_size(evaluator: &Evaluator<'_>, reference: &Reference, ty: &Type, stride: Option<&Polynomial>) -> bool {
    let program = evaluator.program;
    let is_evaluated_here = |part: &Type| matches!(part.kind, TypeKind::Array(_, Length::Variable(length)) if evaluator.memory.region.contains(&program.span(length).start));
    let is_fixed = |stride: &Polynomial| stride.names().iter().all(|name| evaluator.unknowns.parameter(name).is_some());
    matches!(evaluator.unknowns[reference.address.object].kind, ObjectKind::Variable(_))
        || stride.is_some_and(is_fixed)
        || !program.has_part(ty, &is_evaluated_here)
}

fn stays_within(
    evaluator: &Evaluator<'_>,
    index: Option<&Polynomial>,
    length: Length,
    reference: &Reference,
) -> Result<bool> {
    let (Some(index), Length::Fixed(length)) = (index, length) else { return Ok(false) };
    let Some(index) = index.to_function(&evaluator.isl)? else { return Ok(false) };
    evaluator.never(&index.outside(&(0..=i128::from(length) - 1))?.intersect(&reference.runs)?)
}
