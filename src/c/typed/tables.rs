//! Where the numbers of a table go. Nothing is kept for each, since there may be millions.

use std::iter::Peekable;

use super::{ExprKind, Length, Program, Type, TypeKind};
use crate::c::source::{TableItem, table_items};

/// One number of a table, and the scalar that it sets.
pub struct TableNumber<'a> {
    /// In bytes from the start of what the table initializes.
    pub offset: u64,
    pub ty: &'a Type,
    pub is_negated: bool,
    literal: &'a str,
}

impl TableNumber<'_> {
    /// Its literal and the type of that, if those are certain.
    pub fn literal(&self, program: &Program) -> Option<(ExprKind, Type)> {
        program.target.literal(self.literal)
    }

    /// False if its digits show that it is neither 0 nor 1.
    pub fn may_be_zero_or_one(&self) -> bool {
        let hexadecimal = self.literal.strip_prefix("0x").or(self.literal.strip_prefix("0X"));
        let (digits, exponent) = hexadecimal.map_or((self.literal, b'e'), |digits| (digits, b'p'));
        let mantissa = digits.bytes().take_while(|byte| byte.to_ascii_lowercase() != exponent);
        mantissa.filter(|byte| matches!(byte, b'1'..=b'9')).nth(1).is_none()
    }
}

impl Program {
    /// Visits the numbers that `table` gives an object of type `ty`, whose other scalars are zero. Returns how many
    /// of the object's own elements it reaches, or `None` unless it plainly fits.
    pub fn for_each_number<'a>(
        &'a self,
        table: &'a str,
        ty: &'a Type,
        visit: impl FnMut(TableNumber<'a>),
    ) -> Option<u64> {
        Filling { program: self, items: table_items(table).peekable(), visit }.object(ty, 0)
    }
}

struct Filling<'a, Items: Iterator, Visit> {
    program: &'a Program,
    items: Peekable<Items>,
    visit: Visit,
}

impl<'a, Items: Iterator<Item = TableItem<'a>>, Visit: FnMut(TableNumber<'a>)> Filling<'a, Items, Visit> {
    /// Its braces may be left out.
    fn object(&mut self, ty: &'a Type, offset: u64) -> Option<u64> {
        let has_braces = self.items.next_if_eq(&TableItem::Open).is_some();
        let count = self.members(ty, offset).filter(|&count| count > 0)?;
        (!has_braces || self.items.next()? == TableItem::Close).then_some(count)
    }

    fn members(&mut self, ty: &'a Type, offset: u64) -> Option<u64> {
        let (program, mut count) = (self.program, 0);
        match &ty.kind {
            TypeKind::Array(element, length) => {
                let size = program.size_of(element)?;
                let length = match *length {
                    Length::Fixed(length) => length,
                    Length::Unknown => u64::MAX,
                    Length::Variable(_) => return None,
                };
                while count < length && self.has_more() {
                    self.object(element, offset.checked_add(count.checked_mul(size)?)?)?;
                    count += 1;
                }
            }
            &TypeKind::Record(record) if !program[record].is_union => {
                for field in &program[record].fields {
                    if !self.has_more() {
                        break;
                    }
                    // A flexible array makes the object larger than its type.
                    if field.bit_field.is_some() || matches!(field.ty.kind, TypeKind::Array(_, Length::Unknown)) {
                        return None;
                    }
                    self.object(&field.ty, offset.checked_add(field.offset?)?)?;
                    count += 1;
                }
            }
            TypeKind::Bool | TypeKind::Int(_) | TypeKind::Float(_) => {
                let TableItem::Number { literal, is_negated } = self.items.next()? else { return None };
                (self.visit)(TableNumber { offset, ty, is_negated, literal });
                count = 1;
            }
            _ => return None,
        }
        Some(count)
    }

    fn has_more(&mut self) -> bool {
        self.items.peek().is_some_and(|item| *item != TableItem::Close)
    }
}
