//! The numbered metadata of a module, as far as it tells types apart and gives source lines.

use std::collections::HashMap;

use super::Instruction;
use super::pointers::number_after;
use super::tokens::tokens;
use crate::limits::MAX_METADATA_DEPTH;

#[derive(Default)]
pub struct Metadata<'a> {
    nodes: HashMap<&'a str, &'a str>,
}

/// The name and the text of the node that `line` defines, if it has a number.
pub fn numbered_node(line: &str) -> Option<(&str, &str)> {
    line.split_once(" = ").filter(|(name, _)| name.strip_prefix('!').is_some_and(|own| own.parse::<u32>().is_ok()))
}

impl<'a> Metadata<'a> {
    pub fn of(module: &'a str) -> Self {
        Self { nodes: module.lines().filter(|line| line.starts_with('!')).filter_map(numbered_node).collect() }
    }

    fn node(&self, name: &str) -> Vec<&'a str> {
        self.nodes.get(name).map_or_else(Vec::new, |text| tokens(text))
    }

    /// The type of an access and its ancestors, up to the root.
    fn types(&self, access: &Instruction<'_>) -> Option<Vec<&'a str>> {
        let ["!", "{", _, ",", ty, ",", "i64", _, "}"] = self.node(access.attachment("!tbaa")?)[..] else {
            return None;
        };
        let mut chain = vec![ty];
        while chain.len() < MAX_METADATA_DEPTH {
            match self.node(chain.last()?)[..] {
                ["!", "{", _, "}"] => return Some(chain),
                ["!", "{", name, ",", parent, ",", "i64", "0", "}"] if name.starts_with("!\"") => chain.push(parent),
                _ => return None,
            }
        }
        None
    }

    /// Whether the rules of types keep `store` from changing what `load` reads.
    pub fn have_unrelated_types(&self, store: &Instruction<'_>, load: &Instruction<'_>) -> bool {
        let Some((stored, loaded)) = self.types(store).zip(self.types(load)) else { return false };
        stored.last() == loaded.last() && !stored.contains(&loaded[0]) && !loaded.contains(&stored[0])
    }

    /// Its line in the source of its function. For inlined code, that is the line of the call.
    pub fn source_line(&self, instruction: &Instruction<'_>) -> Option<u64> {
        let caller =
            |place: &Vec<&'a str>| Some(self.node(place.iter().skip_while(|own| **own != "inlinedAt").nth(2)?));
        let mut place = std::iter::successors(Some(self.node(instruction.attachment("!dbg")?)), caller)
            .take(MAX_METADATA_DEPTH)
            .last()?;
        place.retain(|token| *token != ":");
        number_after(&place, "line").filter(|&line| line > 0)
    }
}
