//! Gives new values and blocks their names.

use crate::llvm::ir::Edits;

pub struct Writer {
    pub edits: Edits,
    pub word: String,
    count: usize,
    /// The lines that have been written and not yet taken.
    text: String,
}

impl Writer {
    pub fn new(word: &str) -> Self {
        Self { edits: Edits::default(), word: word.to_owned(), count: 0, text: String::new() }
    }

    /// A new one, with its sigil.
    pub fn name(&mut self, role: &str) -> String {
        self.count += 1;
        format!("%{}.{role}.{}", self.word, self.count)
    }

    pub fn line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
    }

    /// Writes an instruction, and gives the name of its result.
    pub fn value(&mut self, instruction: &str) -> String {
        let name = self.name("value");
        self.line(&format!("{name} = {instruction}"));
        name
    }

    pub fn start_block(&mut self, label: &str) {
        self.line(&format!("{}:", &label[1..]));
    }

    /// Ends the block with a branch to a new one, and gives the label of that.
    pub fn next_block(&mut self, role: &str) -> String {
        let label = self.name(role);
        self.line(&format!("br label {label}"));
        self.start_block(&label);
        label
    }

    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.text)
    }

    /// The lines that split a block.
    pub fn split(&mut self) -> String {
        self.next_block("part");
        self.take()
    }
}
