//! Sizes and offsets, with natural alignment.

use std::rc::Rc;

use super::memory::{Address, start_of};
use super::value::Scalar;
use super::{Place, Result, Run, Stop};
use crate::c::syntax::{Expr, Type, TypeKind};

impl Run<'_> {
    /// Evaluates array sizes, as a declaration or a cast does.
    pub(super) fn fix_lengths(&mut self, sizes: &[Rc<Expr>]) -> Result<()> {
        for size in sizes {
            let length = self.value(size)?.integer()?;
            if !(0..1 << 32).contains(&length) {
                return Err(Stop::Undefined("an array has a negative size"));
            }
            self.lengths.insert(Rc::as_ptr(size), length);
        }
        Ok(())
    }

    /// The number of elements, for an array that states it.
    pub(super) fn length(&mut self, ty: &Type) -> Result<Option<i128>> {
        let TypeKind::Array(_, Some(size)) = &ty.kind else { return Ok(None) };
        if !self.lengths.contains_key(&Rc::as_ptr(size)) {
            self.fix_lengths(std::slice::from_ref(size))?;
        }
        Ok(Some(self.lengths[&Rc::as_ptr(size)]))
    }

    pub(super) fn size_of(&mut self, ty: &Type) -> Result<i128> {
        Ok(self.size_and_alignment(ty)?.0)
    }

    fn size_and_alignment(&mut self, ty: &Type) -> Result<(i128, i128)> {
        match &ty.kind {
            TypeKind::Array(element, _) => {
                let (size, alignment) = self.size_and_alignment(element)?;
                let size = size.checked_mul(self.length(ty)?.unwrap_or(0)).filter(|&size| size < 1 << 36);
                Ok((size.ok_or(Stop::Unsupported("so large an array"))?, alignment))
            }
            TypeKind::Record(_) => {
                let (mut size, mut alignment) = (0, 1);
                for (_, field) in self.fields(&Place { address: 0, ty: ty.clone() })? {
                    let (own_size, own_alignment) = self.size_and_alignment(&field.ty)?;
                    (size, alignment) = (size.max(field.address + own_size), alignment.max(own_alignment));
                }
                Ok((aligned(size, alignment), alignment))
            }
            TypeKind::Unknown | TypeKind::Function => Ok((1, 1)),
            _ => Scalar::of(ty).map(|scalar| (scalar.bytes(), scalar.bytes())),
        }
    }

    pub(super) fn fields(&mut self, whole: &Place) -> Result<Vec<(String, Place)>> {
        let TypeKind::Record(index) = whole.ty.kind else { return Ok(Vec::new()) };
        let (record, mut end, mut fields) = (&self.file.program.names.records[index], 0, Vec::new());
        for (name, ty) in &record.fields {
            let (size, alignment) = self.size_and_alignment(ty)?;
            let offset = if record.is_union { 0 } else { aligned(end, alignment) };
            fields.push((name.clone(), Place { address: whole.address + offset, ty: ty.inside(&whole.ty) }));
            end = offset + size;
        }
        Ok(fields)
    }

    pub(super) fn field(&mut self, whole: &Place, name: &str) -> Result<Option<Place>> {
        for (own, place) in self.fields(whole)? {
            let found = if own.is_empty() { self.field(&place, name)? } else { (own == name).then_some(place) };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// The elements of an array, or the fields of a record.
    pub(super) fn parts(&mut self, whole: &Place) -> Result<Vec<(String, Place)>> {
        let Some(element) = whole.ty.element().filter(|_| whole.ty.is_array()) else { return self.fields(whole) };
        let (size, length) = (self.size_of(&element)?, self.length(&whole.ty)?.unwrap_or(0));
        let part = |index| (String::new(), Place { address: whole.address + index * size, ty: element.clone() });
        (0..length).map(|index| self.step().map(|()| part(index))).collect()
    }

    pub(super) fn scalars_of(&mut self, whole: &Place) -> Result<Vec<Place>> {
        if !matches!(whole.ty.kind, TypeKind::Array(..) | TypeKind::Record(_)) {
            return Ok(vec![whole.clone()]);
        }
        Ok(self.parts(whole)?.iter().map(|(_, part)| self.scalars_of(part)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// A cell as C would name it: `image[2].red`.
    pub(super) fn name_of(&mut self, address: Address) -> Result<String> {
        let object = self.objects.borrow().at(address).map(|(name, _)| name.clone()).unwrap_or_default();
        let mut name = object.split('#').next().unwrap_or_default().trim_start_matches('*').to_owned();
        let (ty, is_many) = self.memory.types.get(&start_of(address)).cloned().unwrap_or_default();
        let ty = if is_many { Type::of(TypeKind::Array(ty.into(), None)) } else { ty };
        let mut place = Place { address: start_of(address), ty };
        loop {
            if let Some(element) = place.ty.element().filter(|_| place.ty.is_array()) {
                let size = self.size_of(&element)?.max(1);
                let index = (address - place.address).div_euclid(size);
                name += &format!("[{index}]");
                place = Place { address: place.address + index * size, ty: element };
            } else if let Some((field, inner)) = self.fields(&place)?.into_iter().rfind(|own| own.1.address <= address)
            {
                name += &format!(".{field}");
                place = inner;
            } else {
                return Ok(name);
            }
        }
    }
}

fn aligned(offset: i128, alignment: i128) -> i128 {
    (offset + alignment - 1) / alignment * alignment
}
