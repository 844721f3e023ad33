//! Where expressions and places stand.

use rustc_hash::FxHashMap;

use crate::c::source::Span;

#[derive(Clone, Debug)]
pub struct Extent {
    pub bare: Span,
    pub with_brackets: Span,
}

impl Extent {
    pub fn of(span: Span) -> Self {
        Self { bare: span.clone(), with_brackets: span }
    }
}

/// The extent for each id.
#[derive(Default)]
pub struct Extents {
    bare: Vec<Span>,
    /// Only for the few that have brackets.
    with_brackets: FxHashMap<u32, Span>,
}

impl Extents {
    pub fn bare(&self, id: u32) -> &Span {
        &self.bare[id as usize]
    }

    pub fn with_brackets(&self, id: u32) -> &Span {
        self.with_brackets.get(&id).unwrap_or(self.bare(id))
    }

    pub fn get(&self, id: u32) -> Extent {
        Extent { bare: self.bare(id).clone(), with_brackets: self.with_brackets(id).clone() }
    }

    /// Returns the new id.
    pub fn push(&mut self, extent: Extent) -> u32 {
        let id = u32::try_from(self.bare.len()).expect("the number of tokens is limited");
        self.bare.push(Span::default());
        self.set(id, extent);
        id
    }

    pub fn set(&mut self, id: u32, Extent { bare, with_brackets }: Extent) {
        if with_brackets == bare {
            self.with_brackets.remove(&id);
        } else {
            self.with_brackets.insert(id, with_brackets);
        }
        self.bare[id as usize] = bare;
    }
}
