//! Writes a nest of loops that counts through the elements of an array, row by row.

use crate::llvm::ir::Writer;

struct Level {
    header: String,
    latch: String,
    counter: String,
    next: String,
    length: String,
}

pub struct Nest<'a> {
    ty: &'a str,
    levels: Vec<Level>,
    /// The number of the element.
    pub index: String,
}

impl<'a> Nest<'a> {
    /// Writes what stands before the body. Each of the `lengths`, outermost first, has the type `ty` and is at least 1,
    /// and their product does not overflow. The new labels have this `role`.
    pub fn open(writer: &mut Writer, role: &str, ty: &'a str, lengths: Vec<String>) -> Self {
        let (mut nest, mut from) = (Self { ty, levels: Vec::new(), index: String::new() }, writer.next_block(role));
        for length in lengths {
            let (header, latch, next) = (writer.next_block(role), writer.name(role), writer.name("next"));
            let counter = writer.value(&format!("phi {ty} [ 0, {from} ], [ {next}, {latch} ]"));
            nest.index = if nest.levels.is_empty() {
                counter.clone()
            } else {
                let row = writer.value(&format!("mul nuw nsw {ty} {}, {length}", nest.index));
                writer.value(&format!("add nuw nsw {ty} {row}, {counter}"))
            };
            from.clone_from(&header);
            nest.levels.push(Level { header, latch, counter, next, length });
        }
        nest
    }

    /// Writes what stands after the body. It ends in a branch to `exit`.
    pub fn close(self, writer: &mut Writer, exit: &str) {
        let (ty, mut levels) = (self.ty, self.levels.iter().rev().peekable());
        writer.line(&format!("br label {}", levels.peek().expect("a nest has a loop").latch));
        while let Some(Level { header, latch, counter, next, length }) = levels.next() {
            writer.start_block(latch);
            writer.line(&format!("{next} = add nuw nsw {ty} {counter}, 1"));
            let repeats = writer.value(&format!("icmp slt {ty} {next}, {length}"));
            let after = levels.peek().map_or(exit, |outer| &outer.latch);
            writer.line(&format!("br i1 {repeats}, label {header}, label {after}"));
        }
    }
}
