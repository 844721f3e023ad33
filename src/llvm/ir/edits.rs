//! Collects changes to the instructions of a module, and makes them in its text.
//!
//! New values and blocks have names, so they may stand anywhere. To move or split an old one, that needs a name too.

use std::collections::{HashMap, HashSet};

use super::rename::with_new_predecessors;
use super::tokens::label;
use super::{Block, Instruction, with_new_bodies};

#[derive(Default)]
struct LineEdit {
    before: String,
    replacement: Option<String>,
    after: String,
}

/// New text is given as lines without indentation. A line that ends in a colon starts a block. If that splits a block,
/// the old PHIs that name it get its last part in its place.
#[derive(Default)]
pub struct Edits {
    /// By where each line starts in the module.
    lines: HashMap<*const u8, LineEdit>,
    /// Where the labels of the blocks start that lose all but an `unreachable`.
    emptied: HashSet<*const u8>,
}

fn indented(text: &str) -> String {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map(|line| if line.ends_with(':') { format!("{line}\n") } else { format!("  {line}\n") }).collect()
}

impl Edits {
    fn at(&mut self, instruction: &Instruction<'_>) -> &mut LineEdit {
        self.lines.entry(instruction.line.as_ptr()).or_default()
    }

    pub fn insert_before(&mut self, instruction: &Instruction<'_>, text: &str) {
        self.at(instruction).before += &indented(text);
    }

    /// For an instruction on one line.
    pub fn insert_after(&mut self, instruction: &Instruction<'_>, text: &str) {
        self.at(instruction).after += &indented(text);
    }

    /// For an instruction on one line.
    pub fn replace(&mut self, instruction: &Instruction<'_>, text: &str) {
        self.at(instruction).replacement = Some(indented(text));
    }

    /// For a block that has no successor. Its debug records go too.
    pub fn empty(&mut self, block: &Block<'_>) {
        self.emptied.insert(block.label.as_ptr());
    }

    /// Its line, or what has replaced that.
    pub fn text_of(&self, instruction: &Instruction<'_>) -> String {
        let replacement = self.lines.get(&instruction.line.as_ptr()).and_then(|edit| edit.replacement.as_deref());
        replacement.unwrap_or(instruction.line).trim().to_owned()
    }

    /// `module` is the very text from which the instructions were read.
    pub fn applied_to(&self, module: &str) -> String {
        with_new_bodies(module, |lines| self.body(lines))
    }

    fn body(&self, lines: &[&str]) -> String {
        let (last_parts, unedited) = (self.last_parts(lines), LineEdit::default());
        let last_part = |block: &str| last_parts.get(block).copied();
        let (mut text, mut is_emptied) = (String::new(), false);
        for line in lines {
            if label(line).is_some() {
                is_emptied = self.emptied.contains(&line.as_ptr());
                if is_emptied {
                    text.extend([line, "\n  unreachable\n"]);
                }
            }
            if is_emptied {
                continue;
            }
            let edit = self.lines.get(&line.as_ptr()).unwrap_or(&unedited);
            text += &edit.before;
            for own in edit.replacement.as_deref().unwrap_or(line).lines() {
                text += &if line.contains(" = phi ") { with_new_predecessors(own, last_part) } else { own.to_owned() };
                text.push('\n');
            }
            text += &edit.after;
        }
        text
    }

    /// For each block that is split, the label of the part that has its terminator.
    fn last_parts<'t>(&'t self, lines: &[&'t str]) -> HashMap<&'t str, &'t str> {
        let (mut parts, mut block) = (HashMap::new(), "");
        for line in lines {
            block = label(line).unwrap_or(block);
            if let Some(LineEdit { before, replacement, after }) = self.lines.get(&line.as_ptr()) {
                let texts = [before, replacement.as_deref().unwrap_or_default(), after];
                parts.extend(texts.into_iter().flat_map(str::lines).filter_map(label).map(|part| (block, part)));
            }
        }
        parts
    }
}
