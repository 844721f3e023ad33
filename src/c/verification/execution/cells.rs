//! The bytes of one object, as runs that each have one source.

use std::collections::BTreeMap;

use super::objects::Address;
use super::value::Value;

/// Where bytes come from that the caller, or an unknown call, has set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Origin {
    /// Stands for the object and the last call that could change it.
    pub key: u64,
    pub address: Address,
}

#[derive(Clone)]
pub enum Content {
    /// A scalar of `size` bytes, without its first `skipped`.
    Scalar {
        value: Value,
        size: i128,
        skipped: i128,
    },
    Repeated(u8),
    /// An input gets its type and value only once it is loaded, wherever it has been copied to.
    Input(Origin),
    /// Never set, or padding.
    Indeterminate,
}

#[derive(Clone)]
pub struct Cell {
    pub content: Content,
    pub length: i128,
    /// The statement that stored it, or `None` if it was there from the start.
    pub stored_at: Option<usize>,
}

/// Cells that do not overlap, by their offsets.
#[derive(Clone, Default)]
pub struct Cells(BTreeMap<i128, Cell>);

impl Content {
    /// What is left after the first `count` bytes.
    pub fn after(&self, count: i128) -> Self {
        let mut rest = self.clone();
        match &mut rest {
            Self::Scalar { skipped, .. } => *skipped += count,
            Self::Input(origin) => origin.address += count,
            Self::Repeated(_) | Self::Indeterminate => {}
        }
        rest
    }
}

impl Cells {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (i128, &Cell)> {
        self.0.iter().map(|(offset, cell)| (*offset, cell))
    }

    /// The longest run from `start` on, up to `end`. Where no cell is, `background` gives the content
    /// that offset 0 would have.
    pub fn run_at(&self, start: i128, end: i128, background: impl FnOnce() -> Content) -> Cell {
        if let Some((first, cell)) =
            self.0.range(..=start).next_back().filter(|(first, cell)| *first + cell.length > start)
        {
            let length = (first + cell.length).min(end) - start;
            return Cell { content: cell.content.after(start - first), length, stored_at: cell.stored_at };
        }
        let next = self.0.range(start..end).next().map_or(end, |(offset, _)| *offset);
        Cell { content: background().after(start), length: next - start, stored_at: None }
    }

    pub fn put(&mut self, start: i128, cell: Cell) {
        let end = start + cell.length;
        match self.0.get_mut(&start) {
            _ if start == end => {}
            Some(same) if same.length == cell.length => *same = cell,
            _ => {
                self.split_at(start);
                self.split_at(end);
                self.0.extract_if(start..end, |_, _| true).for_each(drop);
                self.0.insert(start, cell);
            }
        }
    }

    fn split_at(&mut self, offset: i128) {
        let Some((first, cell)) = self.0.range_mut(..offset).next_back() else { return };
        let kept = offset - first;
        if kept < cell.length {
            let rest =
                Cell { content: cell.content.after(kept), length: cell.length - kept, stored_at: cell.stored_at };
            cell.length = kept;
            self.0.insert(offset, rest);
        }
    }
}
