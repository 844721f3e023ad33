//! `memset`, `memcpy` and `memmove` on buffers: whole, in part, and row by row.

use super::buffers::Buffer;
use super::expressions::Count;
use super::{Generator, LENGTH, MAX_SIZE};
use crate::support::random_c::braced;

impl Generator {
    pub(super) fn block_write(&mut self) -> String {
        let target = self.target();
        if self.chance(22) {
            return self.block_write_by_rows(&target);
        }
        let count = if self.chance(20) { Count::constant(LENGTH) } else { self.count() };
        let destination = self.address_in(&target, count.max);
        if self.chance(55) {
            // One byte more covers only a part of the next element.
            let has_room_after = MAX_SIZE + count.max < LENGTH;
            let excess = self.maybe(if has_room_after { 15 } else { 0 }, " + 1");
            return format!("memset({destination}, {}, {}{excess});\n", self.byte(), count.in_bytes());
        }
        let source = self.source();
        let origin = self.address_in(&source, count.max);
        format!("{}({destination}, {origin}, {});\n", self.copier(&target, &source), count.in_bytes())
    }

    fn block_write_by_rows(&mut self, target: &Buffer) -> String {
        let [n, m] = self.sizes;
        let (width, pitch) = self.pick(&[(m, m), (m, "8"), ("8", "8"), ("7", "8"), ("4", "0")]);
        let destination = match &target.rows {
            Some(rows) if pitch == "8" => format!("{rows}[r]"),
            _ => format!("{} + r * {pitch}", target.name),
        };
        let call = if self.chance(50) {
            format!("memset({destination}, {}, {width} * sizeof($));\n", self.byte())
        } else {
            let source = self.source();
            let copier = self.copier(target, &source);
            format!("{copier}({destination}, &{}[r * {width}], {width} * sizeof($));\n", source.name)
        };
        braced(&format!("for (int r = 0; r < {n}; r++)"), &self.guarded(&call, "r", MAX_SIZE, true))
    }

    fn address_in(&mut self, buffer: &Buffer, reach: usize) -> String {
        let offset = self.offset(reach);
        if self.chance(30) { format!("&{}[{}]", buffer.name, offset.text) } else { offset.after(&buffer.name) }
    }

    /// Repeated, each gives an `int` that is far from overflowing.
    fn byte(&mut self) -> &'static str {
        self.pick(&["0", "0", "0", "0", "1", "0xff"])
    }

    fn copier(&mut self, target: &Buffer, source: &Buffer) -> &'static str {
        if target.is_apart_from(source) && self.chance(80) { "memcpy" } else { "memmove" }
    }
}
