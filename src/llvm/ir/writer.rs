//! Writes new instructions and blocks, under names that are not yet taken.

use std::collections::{BTreeSet, HashMap};

use super::edits::Edits;
use super::rename::renamed_line;
use super::{Function, Instruction, functions};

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

    /// `module` with the edits that `step` makes in each of the `wanted` functions.
    pub fn edited(
        &mut self,
        module: &str,
        wanted: &BTreeSet<String>,
        step: impl Fn(&Function<'_>, &mut Self),
    ) -> String {
        for function in functions(module).iter().filter(|own| wanted.contains(&own.name)) {
            step(function, self);
        }
        std::mem::take(&mut self.edits).applied_to(module)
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

    /// Writes `instruction` with the new `names`, and adds one for its result.
    pub fn copy<'a>(&mut self, instruction: &Instruction<'a>, names: &mut HashMap<&'a str, String>) {
        names.extend(instruction.result.map(|name| (name, self.name("value"))));
        self.line(&renamed_line(instruction.line, |name, _| names.get(name).cloned()));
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

    fn take(&mut self) -> String {
        std::mem::take(&mut self.text)
    }

    /// Puts what has been written before `instruction`.
    pub fn put_before(&mut self, instruction: &Instruction<'_>) {
        let text = self.take();
        self.edits.insert_before(instruction, &text);
    }

    pub fn put_in_place_of(&mut self, instruction: &Instruction<'_>) {
        let text = self.take();
        self.edits.replace(instruction, &text);
    }

    /// Writes these comparisons, and gives the value that says whether all hold.
    pub fn conjunction(&mut self, comparisons: &[String]) -> String {
        let mut all = "true".to_owned();
        for comparison in comparisons {
            let holds = self.value(comparison);
            all = self.value(&format!("and i1 {holds}, {all}"));
        }
        all
    }

    /// The lines that split a block.
    pub fn split(&mut self) -> String {
        self.next_block("part");
        self.take()
    }
}
