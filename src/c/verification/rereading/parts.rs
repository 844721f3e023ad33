//! Calls that run a part of a block: `memset(a + 40, 0, 96)` for `memset(a, 0, 256)`.
//!
//! Together, the parts of one execution must write just the bytes of its kept cells. Their order is free,
//! since no cell of a block reads what another writes.

use super::Texts;
use super::agreement::Candidate;
use super::copies::Copy;
use super::nest::Statement;
use super::relating::new_names;
use super::sources::Source;
use super::variables::{Known, Reader};
use crate::c::lower::{Extent, Reference};
use crate::c::symbolic::{Polynomial, known};
use crate::sets::{Function, Result, Set};

/// The parameter for a byte's distance from the start of the old block.
pub const BYTE: &str = "old.byte";

/// What a block does, with each place as an object and an offset.
#[derive(Clone)]
pub struct Transfer {
    target: (Source, Polynomial),
    content: Content,
    bytes: Polynomial,
}

#[derive(Clone)]
enum Content {
    Fill(u8),
    Copy(Source, Polynomial),
}

impl Reader<'_> {
    /// What the statement does, if that is nothing but one block.
    pub fn transfer(&mut self, index: usize) -> Result<Option<Transfer>> {
        let statement = &self.nest.statements[index];
        let &[unit] = statement.units.as_slice() else { return Ok(None) };
        let unit = &self.lowered.units[unit];
        let block = known!(unit.block.as_ref().filter(|_| statement.assigns.is_empty() && unit.steps.is_empty()));
        let (target, fill) = (unit.references[block.target].clone(), block.fill);
        let source = block.source.map(|position| unit.references[position].clone());
        let Extent::Bytes(bytes) = &target.extent else { return Ok(None) };
        let content = match (fill, source) {
            (Some(byte), _) => Content::Fill(byte),
            (None, source) => {
                let (object, offset) = known!(self.start_of(index, &known!(source))?);
                Content::Copy(object, offset)
            }
        };
        Ok(self.start_of(index, &target)?.map(|target| Transfer { target, content, bytes: bytes.clone() }))
    }

    fn start_of(&mut self, index: usize, reference: &Reference) -> Result<Option<(Source, Polynomial)>> {
        let Some(Known::Pointer(object, offset)) = self.known_address(&reference.address)? else { return Ok(None) };
        self.nest.statements[index].needs.extend(object.needs());
        Ok(Some((object, offset)))
    }
}

/// `new` as a part of the old statement `original`.
pub fn candidate(original: usize, old: &Statement, new: &Statement) -> Option<Candidate> {
    let (whole, part) = (old.transfer.as_ref()?, new.transfer.as_ref().filter(|_| new.declares.is_empty())?);
    let mut candidate = Candidate { original, is_part: true, ..Candidate::default() };
    candidate.objects.push((whole.target.0.clone(), part.target.0.clone()));
    match (&whole.content, &part.content) {
        (Content::Fill(one), Content::Fill(other)) if one == other => {}
        (Content::Copy(old_source, old_offset), Content::Copy(new_source, new_offset)) => {
            candidate.objects.push((old_source.clone(), new_source.clone()));
            candidate.equations.push((old_offset.minus(&whole.target.1)?, new_offset.minus(&part.target.1)?));
        }
        _ => return None,
    }
    let has_same_objects = candidate.objects.iter().all(|(old, new)| old.key == new.key);
    (has_same_objects && old.is_exact && new.is_exact).then_some(candidate)
}

impl Texts<'_> {
    /// The bytes that a part writes, as a condition on [`BYTE`] and the old iterators.
    /// `None` unless that is affine, and the part's length is never negative.
    pub fn bytes_of(&self, part: &Copy<'_>) -> Result<Option<Set>> {
        let (isl, old, new) =
            (self.valid.context(), &self.old.statements[part.of.original], &self.new.statements[part.new]);
        let (whole, own) = (known!(&old.transfer), known!(&new.transfer));
        let shift = known!(known!(self.renamed_value(&own.target.1)?).minus(&whole.target.1));
        let (shift, length) = (known!(self.affine(&shift)?), known!(self.renamed_value(&own.bytes)?));
        let (length, byte) = (known!(self.affine(&length)?), Function::parameter(isl, BYTE)?);
        let pairs = self.pairs(&part.instances, old, new)?;
        let mut is_negative = pairs.intersect(&length.lt(&length.like(0)?)?)?;
        if let Some(all) = self.affine(&whole.bytes)? {
            is_negative = is_negative.subtract(&all.lt(&all.like(0)?)?)?;
        }
        known!(self.is_void(&is_negative)?.then_some(()));
        let written = pairs.intersect(&shift.le(&byte)?)?.intersect(&byte.lt(&shift.add(&length)?)?)?;
        written.exists_parameters(&new_names(new)).map(Some)
    }
}
