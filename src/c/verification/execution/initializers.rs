//! Gives a new object its first value.

use std::iter::Peekable;

use super::memory::start_of;
use super::{Place, Result, Run, Stop};
use crate::c::syntax::{Expr, ExprKind, TypeKind};

type Items<'e> = Peekable<std::slice::Iter<'e, (Option<String>, Expr)>>;

impl Run<'_> {
    pub(super) fn initialize(&mut self, place: &Place, value: &Expr) -> Result<()> {
        match &value.kind {
            ExprKind::List(items) => {
                self.memory.zeroed.insert(start_of(place.address));
                self.fill(place, &mut items.iter().peekable(), true)
            }
            ExprKind::String if place.ty.is_array() => Err(Stop::Unsupported("a string as an array's value")),
            _ => self.value(value).and_then(|value| self.store(place, &value)).map(drop),
        }
    }

    /// Takes as many of `items` as `place` holds. Designators belong to the nearest braces.
    fn fill(&mut self, place: &Place, items: &mut Items<'_>, has_braces: bool) -> Result<()> {
        let parts = match &place.ty.kind {
            TypeKind::Array(element, None) => {
                let size = self.size_of(element)?;
                let part = |index| Place { address: place.address + index * size, ty: element.as_ref().clone() };
                (0..items.len() as i128).map(|index| (String::new(), part(index))).collect()
            }
            TypeKind::Array(..) | TypeKind::Record(_) => self.parts(place)?,
            _ => vec![(String::new(), place.clone())],
        };
        let mut next = 0;
        while let Some((designator, value)) = items.peek().filter(|(designator, _)| has_braces || designator.is_none())
        {
            if let Some(designator) = designator {
                let found = parts.iter().position(|(name, _)| name == designator && !name.is_empty());
                next = found.ok_or(Stop::Unsupported("this designator"))?;
            }
            let Some((_, part)) = parts.get(next) else { break };
            let is_aggregate = matches!(part.ty.kind, TypeKind::Array(..) | TypeKind::Record(_));
            let is_whole = matches!(value.kind, ExprKind::List(_) | ExprKind::String)
                || matches!(self.file.program.names.type_of(value).kind, TypeKind::Record(_));
            match designator {
                _ if is_whole || !is_aggregate => {
                    self.initialize(part, value)?;
                    items.next();
                }
                Some(_) => return Err(Stop::Unsupported("this designator")),
                None => self.fill(part, items, false)?,
            }
            next += 1;
        }
        Ok(())
    }
}
