//! Two changes of form that let Polly see more, and that LLVM has no pass for.

use std::collections::HashMap;

use super::ir::rename::{unused_word, with_new_predecessors};
use super::ir::tokens::{comma_separated, label};
use super::ir::{Instruction, with_new_bodies};

/// An address as `getelementptr` computes it.
struct Address<'a> {
    is_in_bounds: bool,
    /// The type, the base and the indices.
    fields: Vec<Vec<&'a str>>,
}

impl<'a> Address<'a> {
    fn of(instruction: &Instruction<'a>) -> Option<Self> {
        let ["getelementptr", rest @ ..] = &instruction.tokens[..] else { return None };
        let flags = rest.iter().take_while(|token| ["inbounds", "nuw", "nusw"].contains(token)).count();
        let fields = Vec::from_iter(comma_separated(&rest[flags..]).into_iter().map(<[_]>::to_vec));
        (fields.len() > 2).then_some(Self { is_in_bounds: rest[..flags].contains(&"inbounds"), fields })
    }

    /// The type at the address, if only arrays lead there.
    fn target(&self) -> Option<&[&'a str]> {
        self.fields[3..].iter().try_fold(&self.fields[0][..], |outer, _| match outer {
            ["[", _, "x", inner @ .., "]"] => Some(inner),
            _ => None,
        })
    }

    /// This address from the base of `row`, if it is that of an element of that array.
    fn joined_to(&self, row: &Self) -> Option<Self> {
        let is_element = row.target()? == self.fields[0] && self.fields[0][0] == "[" && self.fields[2][1..] == ["0"];
        let fields = [&row.fields[..], &self.fields[3..]].concat();
        is_element.then_some(Self { is_in_bounds: self.is_in_bounds && row.is_in_bounds, fields })
    }
}

/// `module` with one `getelementptr` for each `A[i][j]` of an array of fixed size, if it has any.
/// Polly finds the dimensions of such an array only there.
pub fn join_subscripts(module: &str) -> Option<String> {
    let (mut text, mut addresses, mut is_changed) = (String::new(), HashMap::<&str, Address<'_>>::new(), false);
    for line in module.lines() {
        if line == "}" {
            addresses.clear();
        }
        let instruction = line.contains(" = getelementptr ").then(|| Instruction::parse(line));
        let Some((result, address)) = instruction.and_then(|found| Some((found.result?, Address::of(&found)?))) else {
            text.extend([line, "\n"]);
            continue;
        };
        let joined = address.fields[1].last().and_then(|base| address.joined_to(addresses.get(base)?));
        match &joined {
            Some(Address { is_in_bounds, fields }) => {
                let fields = Vec::from_iter(fields.iter().map(|field| field.join(" "))).join(", ");
                text +=
                    &format!("  {result} = getelementptr {}{fields}\n", if *is_in_bounds { "inbounds " } else { "" });
                is_changed = true;
            }
            None => text.extend([line, "\n"]),
        }
        addresses.insert(result, joined.unwrap_or(address));
    }
    is_changed.then_some(text)
}

/// `module` with a new block after the last call before each conditional branch.
///
/// A SCoP starts at a block. If the test that guards a loop shares its block with a `malloc`, the
/// loop's SCoP starts inside that test, and cannot reach the next loop.
pub fn split_after_calls(module: &str) -> String {
    let word = unused_word(module, "after.call", "");
    with_new_bodies(module, |body| split_function(body, &word))
}

fn split_function(body: &[&str], word: &str) -> String {
    // By the old label: the line after which the new block starts, and its name.
    let mut splits = HashMap::new();
    let (mut block, mut last_call) = (None, None);
    for (number, line) in body.iter().enumerate() {
        let instruction = Instruction::parse(line);
        if let Some(label) = label(line) {
            (block, last_call) = (Some(label), None);
        } else if instruction.opcode() == "call" && !instruction.is_pure_call() || instruction.is_ordered() {
            last_call = Some(number);
        } else if let (["br", "i1", ..], Some(block), Some(call)) = (&instruction.tokens[..], block, last_call) {
            splits.insert(block, (call, format!("{word}{number}")));
        }
    }
    let starts: HashMap<usize, &String> = splits.values().map(|(call, name)| (*call, name)).collect();
    // In a PHI, control now comes from the new block.
    let last_part = |block: &str| splits.get(block).map(|(_, new)| new.as_str());
    let mut text = String::new();
    for (number, line) in body.iter().enumerate() {
        text += &(with_new_predecessors(line, last_part) + "\n");
        text.extend(starts.get(&number).map(|name| format!("  br label %{name}\n{name}:\n")));
    }
    text
}
