//! Lets Polly assume a condition, and test it at run time.
//!
//! ```text
//! if (the condition) { new code } else { marker(); the old code }
//! ```
//!
//! Polly takes a block with an unknown call for one that is not meant to run, and runs its own code only where it does
//! not. Everywhere else, [`restore`] makes the old code run.

use crate::llvm::ir::{Instruction, Writer};

/// The roles of the labels in new loops, and of the block with the marker.
pub const LOOPS: &str = "loops";
const WHOLE: &str = "whole";

/// Writes a branch to `next` if all `comparisons` hold, and lets Polly assume so. Otherwise the instruction `instead`
/// runs, and control goes to `done`.
pub fn assume(writer: &mut Writer, comparisons: &[String], next: &str, (instead, done): (&str, &str)) {
    let (holds, whole) = (writer.conjunction(comparisons), writer.name(WHOLE));
    writer.line(&format!("br i1 {holds}, label {next}, label {whole}"));
    writer.start_block(&whole);
    writer.line(&format!("call void {}()\n{instead}\nbr label {done}", marker(&writer.word)));
}

fn marker(word: &str) -> String {
    format!("@{word}.{WHOLE}")
}

pub fn declaration(word: &str) -> String {
    format!("declare void {}() nounwind willreturn memory(inaccessiblemem: write)\n", marker(word))
}

pub fn restore(word: &str, module: &str) -> String {
    let (marker, whole) = (format!("{}(", marker(word)), format!("%{word}.{WHOLE}."));
    let mut text = String::new();
    for line in module.lines().filter(|line| !line.contains(&marker)) {
        match line.contains(&whole).then(|| Instruction::parse(line).branch()).flatten() {
            Some((_, [loops, call])) if call.starts_with(&whole) => {
                text += &format!("  br i1 false, label {loops}, label {call}")
            }
            _ => text += line,
        }
        text.push('\n');
    }
    text
}
