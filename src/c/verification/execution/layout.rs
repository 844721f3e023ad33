//! Sizes that depend on the run, padding, and the names of cells.

use std::ops::Range;

use super::objects::{Address, MAX_SIZE, offset_of, start_of};
use super::value::Scalar;
use super::{Result, Run, Stop};
use crate::c::typed::{ExprId, Field, Length, Type, TypeKind};

impl Run<'_> {
    /// Evaluates variable lengths, as a declaration or a cast does.
    pub(super) fn fix_lengths(&mut self, lengths: &[ExprId]) -> Result<()> {
        for &expr in lengths {
            let value = self.value(expr)?;
            if self.program[expr].ty.is_arithmetic() {
                let length = value.integer()?;
                if !(0..1 << 32).contains(&length) {
                    return Err(Stop::Undefined("an array has a negative size"));
                }
                self.lengths.insert(expr, length);
            }
        }
        Ok(())
    }

    pub(super) fn length(&self, length: Length) -> Option<i128> {
        match length {
            Length::Fixed(count) => Some(count.into()),
            Length::Variable(expr) => self.lengths.get(&expr).copied(),
            Length::Unknown => None,
        }
    }

    pub(super) fn scalar(&self, ty: &Type) -> Result<Scalar> {
        let bytes = || self.size_of(ty).map(|size| size as u8);
        match ty.kind {
            TypeKind::Bool => Ok(Scalar::Bool),
            TypeKind::Int(int) if int.is_signed || int.bits < 128 => Ok(Scalar::Int(int)),
            TypeKind::Float(_) => bytes().map(Scalar::Float),
            TypeKind::Pointer(_) => bytes().map(Scalar::Pointer),
            // A number of no known type in a fragment counts as a `double`.
            TypeKind::Number { layout: None, .. } if self.program.bodies.iter().any(|body| body.is_fragment) => {
                Ok(Scalar::Float(8))
            }
            _ => Err(Stop::Unsupported("a value of this type")),
        }
    }

    pub(super) fn size_of(&self, ty: &Type) -> Result<i128> {
        let size = match &ty.kind {
            TypeKind::Array(element, length) => {
                let element = self.size_of(element)?;
                self.length(*length).map(|length| length * element)
            }
            _ => self.program.size_of(ty).map(i128::from),
        };
        size.filter(|size| *size < MAX_SIZE).ok_or(Stop::Unsupported("a type whose size is unknown or too large"))
    }

    /// Adds the bytes that belong to no field, in an object at offset `start`.
    pub(super) fn find_padding(&mut self, ty: &Type, start: i128, padding: &mut Vec<Range<i128>>) -> Result<()> {
        let (program, size) = (self.program, self.size_of(ty)?);
        match &ty.kind {
            TypeKind::Array(element, _) if size > 0 => {
                let (stride, mut first) = (self.size_of(element)?, Vec::new());
                self.find_padding(element, start, &mut first)?;
                for hole in first {
                    self.spend((size / stride) as usize)?;
                    padding
                        .extend((0..size / stride).map(|index| hole.start + index * stride..hole.end + index * stride));
                }
            }
            TypeKind::Record(record) => {
                let mut end = start;
                for field in &program[*record].fields {
                    let Some(bytes) = self.bytes_of(field) else { continue };
                    padding.extend((end < start + bytes.start).then_some(end..start + bytes.start));
                    if !program[*record].is_union {
                        self.find_padding(&field.ty, start + bytes.start, padding)?;
                    }
                    end = end.max(start + bytes.end);
                }
                padding.extend((end < start + size).then_some(end..start + size));
            }
            _ => {}
        }
        Ok(())
    }

    /// `None` for a flexible array.
    fn bytes_of(&self, field: &Field) -> Option<Range<i128>> {
        let size = match field.bit_field {
            Some(bits) => (bits.start + bits.width).div_ceil(8).into(),
            None => self.size_of(&field.ty).ok()?,
        };
        field.offset.map(|offset| offset.into()..i128::from(offset) + size)
    }

    /// The scalar around `address` as C would name it: `image[2].red`.
    pub(super) fn name_of(&self, address: Address) -> String {
        let objects = self.objects.borrow();
        let mut name = objects.at(address).map_or("", |object| object.name.trim_start_matches('*')).to_owned();
        let (mut offset, Some(mut ty)) = (offset_of(address), self.memory.types.get(&start_of(address))) else {
            return name;
        };
        loop {
            match &ty.kind {
                TypeKind::Array(element, _) => {
                    let size = self.size_of(element).unwrap_or(1).max(1);
                    name += &format!("[{}]", offset.div_euclid(size));
                    (ty, offset) = (element, offset.rem_euclid(size));
                }
                TypeKind::Record(record) => {
                    let mut starts = self.program[*record]
                        .fields
                        .iter()
                        .filter_map(|field| Some((field, i128::from(field.offset?))));
                    let Some((field, start)) = starts.rfind(|(_, start)| *start <= offset) else { return name };
                    if !field.name.is_empty() {
                        name += &format!(".{}", field.name);
                    }
                    (ty, offset) = (&field.ty, offset - start);
                }
                _ => return name,
            }
        }
    }
}
