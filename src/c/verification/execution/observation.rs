//! What code outside the program can see of a run, and whether two runs look alike.
//!
//! Memory is compared byte by byte, so it does not matter by which stores or copies a value got there.
//! That waits until both runs have ended, since only then is it known which inputs have a value.

use std::collections::{BTreeMap, BTreeSet};

use super::cells::{Cell, Cells, Content};
use super::objects::{Address, Owner, offset_of};
use super::value::Value;
use super::{Result, Run};
use crate::c::typed::Type;
use crate::verify::hash;

/// A call or an access whose effect lies outside the program.
pub struct Effect {
    pub description: String,
    pub position: usize,
    pub operands: Vec<Value>,
    pub view: View,
}

/// Objects by their identity, and by their order among those that share it.
pub type View = BTreeMap<(u64, usize), Image>;

pub struct Image {
    address: Address,
    cells: Cells,
    background: Content,
}

/// The first byte at which two views differ: its address and its last write, in each.
pub type Mismatch = [(Address, Option<usize>); 2];

#[derive(PartialEq, Eq)]
pub enum Byte {
    Known(u8),
    /// A hash of the value that it is part of, and of its position in that.
    Symbolic(u64),
    Indeterminate,
}

impl Byte {
    pub fn known(self) -> Option<u8> {
        if let Self::Known(byte) = self { Some(byte) } else { None }
    }
}

/// The objects that the value points to.
pub fn objects_in(value: &Value) -> Vec<Address> {
    match value {
        Value::Record(runs) => runs.iter().filter_map(object_in).collect(),
        _ => value.object().into_iter().collect(),
    }
}

fn object_in(cell: &Cell) -> Option<Address> {
    if let Content::Scalar { value, .. } = &cell.content { value.object() } else { None }
}

impl Run<'_> {
    /// The objects that code outside can reach, given also `roots`. Locals are gone if `has_returned`.
    pub(super) fn visible_objects(&self, roots: Vec<Address>, has_returned: bool) -> BTreeSet<Address> {
        let (objects, mut pending, mut found) = (self.objects.borrow(), roots, BTreeSet::new());
        pending.extend(objects.of_the_caller().chain(self.memory.escaped.iter().copied()));
        while let Some(object) = pending.pop() {
            let lives = objects.at(object).is_some_and(|object| !has_returned || object.owner != Owner::Function);
            if lives
                && found.insert(object)
                && let Some(cells) = self.memory.cells.get(&object)
            {
                pending.extend(cells.iter().filter_map(|(_, cell)| object_in(cell)));
            }
        }
        found
    }

    /// False for an object whose content the options declare not to matter.
    fn matters(&self, object: Address) -> bool {
        let objects = self.objects.borrow();
        let name = objects.at(object).map_or("", |object| object.name.trim_start_matches('*'));
        let variable = name.split(['[', '.']).next().unwrap_or(name).to_owned();
        let is_array = self.memory.types.get(&object).is_none_or(Type::is_array);
        !self.options.temporaries.contains(&variable)
            && self.options.live_out.as_ref().is_none_or(|listed| listed.contains(&variable) || !is_array)
    }

    fn is_the_callers(&self, object: Address) -> bool {
        self.objects.borrow().at(object).is_some_and(|object| object.owner == Owner::Caller)
    }

    pub(super) fn view(&mut self, objects: &BTreeSet<Address>) -> Result<View> {
        // Each unknown call may add an object, which every later one has to look at.
        self.spend(objects.len())?;
        let (mut view, mut namesakes) = (View::new(), BTreeMap::new());
        for &address in objects {
            let cells = self.memory.cells.get(&address);
            if cells.is_none() && self.is_the_callers(address) || !self.matters(address) {
                continue;
            }
            let (cells, identity) = (cells.cloned().unwrap_or_default(), self.objects.borrow().identity(address));
            self.spend(cells.iter().len())?;
            let order = *namesakes.entry(identity).and_modify(|count| *count += 1).or_insert(0);
            view.insert((identity, order), Image { address, cells, background: self.background(address) });
        }
        Ok(view)
    }

    pub(super) fn mismatch(&self, views: [&View; 2]) -> Option<Mismatch> {
        let all = views.iter().flat_map(|view| view.iter().map(|(key, image)| (image.address, key)));
        BTreeSet::from_iter(all).into_iter().find_map(|(_, key)| match views.map(|view| view.get(key)) {
            [Some(old), Some(new)] => self.mismatch_in([old, new]),
            // An object of the caller that a run has not written to is as it was.
            [Some(only), None] | [None, Some(only)] if self.is_the_callers(only.address) => {
                let untouched = Image { cells: Cells::default(), background: only.background.clone(), ..*only };
                self.mismatch_in(views.map(|view| view.get(key).unwrap_or(&untouched)))
            }
            _ => None,
        })
    }

    fn mismatch_in(&self, images: [&Image; 2]) -> Option<Mismatch> {
        let stored = images.iter().flat_map(|image| image.cells.iter()).filter(|(_, cell)| cell.stored_at.is_some());
        for (mut offset, end) in BTreeSet::from_iter(stored.map(|(start, cell)| (start, start + cell.length))) {
            while offset < end {
                let [old, new] = images.map(|image| image.cells.run_at(offset, end, || image.background.clone()));
                let length = old.length.min(new.length);
                if let Some(index) = self.first_difference(&old.content, &new.content, length) {
                    let at = offset + index;
                    return Some([(images[0].address + at, old.stored_at), (images[1].address + at, new.stored_at)]);
                }
                offset += length;
            }
        }
        None
    }

    /// Where the first file leaves a byte indeterminate, the second may have any.
    fn first_difference(&self, old: &Content, new: &Content, length: i128) -> Option<i128> {
        if matches!(old, Content::Indeterminate) || self.is_same_content(old, new) {
            return None;
        }
        (0..length).find(|&index| self.byte(&old.after(index)) != self.byte(&new.after(index)))
    }

    /// A quick test, which may miss that two are the same.
    pub(super) fn is_same_content(&self, first: &Content, second: &Content) -> bool {
        match (first, second) {
            (
                Content::Scalar { value, size, skipped },
                Content::Scalar { value: other, size: own_size, skipped: own },
            ) => (size, skipped) == (own_size, own) && self.identity(value) == self.identity(other),
            (Content::Repeated(first), Content::Repeated(second)) => first == second,
            (Content::Input(first), Content::Input(second)) => {
                first.key == second.key && offset_of(first.address) == offset_of(second.address)
            }
            (Content::Indeterminate, Content::Indeterminate) => true,
            _ => false,
        }
    }

    pub(super) fn is_same_value(&self, old: &Value, new: &Value) -> bool {
        let (Value::Record(old), Value::Record(new)) = (old, new) else {
            return self.identity(old) == self.identity(new);
        };
        let images = [old, new].map(|runs| {
            let (mut cells, mut offset) = (Cells::default(), 0);
            for run in runs.iter() {
                cells.put(offset, Cell { stored_at: Some(0), ..run.clone() });
                offset += run.length;
            }
            Image { address: 0, cells, background: Content::Indeterminate }
        });
        self.mismatch_in(images.each_ref()).is_none()
    }

    /// Two scalars of one type are the same if this is. All records have one.
    pub(super) fn identity(&self, value: &Value) -> u64 {
        match value {
            Value::Int(value) => hash(value),
            Value::Float(float) if self.options.has_finite_math => float.without_sign_of_zero().identity(),
            Value::Float(float) => float.identity(),
            Value::Pointer(address) => self.objects.borrow().identity(*address),
            Value::Record(_) | Value::Void => 0,
        }
    }

    /// The first byte of `content`.
    pub(super) fn byte(&self, content: &Content) -> Byte {
        match content {
            Content::Scalar { value, size, skipped } => match value.bits() {
                Some(bits) => {
                    let index = if self.program.target.is_little_endian { *skipped } else { size - 1 - skipped };
                    Byte::Known((bits >> (8 * index)) as u8)
                }
                None => Byte::Symbolic(hash((self.identity(value), size, skipped))),
            },
            Content::Repeated(byte) => Byte::Known(*byte),
            Content::Input(origin) => {
                let (objects, offset) = (self.objects.borrow(), offset_of(origin.address));
                match objects.inputs.range((origin.key, i128::MIN)..=(origin.key, offset)).next_back() {
                    Some((&(_, start), (value, size))) if offset < start + size => {
                        self.byte(&Content::Scalar { value: value.clone(), size: *size, skipped: offset - start })
                    }
                    _ => Byte::Symbolic(hash((origin.key, offset))),
                }
            }
            Content::Indeterminate => Byte::Indeterminate,
        }
    }
}
