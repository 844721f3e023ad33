//! Places the members of a record, by the System V rules that gcc and clang share.

use super::attributes::Attributes;
use super::packing::Packing;
use crate::c::typed::abi::BitFields;
use crate::c::typed::{Layout, Length, Program, Type, TypeKind};

pub struct Member {
    pub name: String,
    pub ty: Type,
    /// In bits, for a bit-field.
    pub width: Option<u32>,
    pub attributes: Attributes,
}

pub struct Placement {
    pub layout: Layout,
    /// The first bit of each member.
    pub starts: Vec<u128>,
}

/// `None` unless all of it is certain.
pub fn place(
    program: &Program,
    members: &[Member],
    is_union: bool,
    own: &Attributes,
    packing: Packing,
) -> Option<Placement> {
    let abi = &program.target.abi;
    let limit = match packing {
        Packing::Natural => None,
        Packing::AtMost(bytes) => Some(bytes),
        Packing::Uncertain => return None,
    };
    if !abi.has_known_records || own.has_unknown || own.has_unknown_alignment {
        return None;
    }
    // Both are in bits.
    let (mut end, mut starts) = (0_u128, Vec::new());
    let mut alignment = own.alignment.unwrap_or(1);
    for member in members {
        let natural = member_layout(program, &member.ty)?;
        let is_packed = own.is_packed || member.attributes.is_packed;
        // Microsoft's rules let the alignment of a typedef outweigh packing.
        let is_overaligned =
            abi.has_microsoft_members && (member.attributes.alignment.is_some() || member.ty.alignment.is_some());
        if member.attributes.has_unknown_alignment || is_overaligned {
            return None;
        }
        let wanted = if is_packed { 1 } else { natural.alignment }.max(member.attributes.alignment.unwrap_or(1));
        let wanted = limit.map_or(wanted, |limit| wanted.min(limit));
        let (free, unit, size) = (if is_union { 0 } else { end }, 8 * u128::from(wanted), 8 * u128::from(natural.size));
        let (start, bits) = match member.width.map(u128::from) {
            None => (free.next_multiple_of(unit), size),
            Some(width) => {
                let is_adjusted =
                    limit.is_some() || member.attributes.alignment.is_some() || member.ty.alignment.is_some();
                if abi.bit_fields == BitFields::Unfamiliar || is_adjusted || is_packed && width == 0 {
                    return None;
                }
                let fits = width > 0 && (is_packed || free % unit + width <= size);
                (if fits { free } else { free.next_multiple_of(unit) }, width)
            }
        };
        if member.width.is_none() || !member.name.is_empty() || abi.bit_fields == BitFields::Arm {
            alignment = alignment.max(wanted);
        }
        starts.push(start);
        end = end.max(start + bits);
    }
    let size = u64::try_from(end.div_ceil(8)).ok()?.checked_next_multiple_of(alignment)?;
    (size > 0 || !abi.has_microsoft_members).then_some(Placement { layout: Layout { size, alignment }, starts })
}

/// A flexible array is aligned like any other, and takes no room.
fn member_layout(program: &Program, ty: &Type) -> Option<Layout> {
    match &ty.kind {
        TypeKind::Array(element, Length::Unknown) if ty.alignment.is_none() => {
            Some(Layout { size: 0, ..program.layout(element)? })
        }
        _ => program.layout(ty),
    }
}
