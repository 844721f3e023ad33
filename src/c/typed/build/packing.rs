//! Follows `#pragma pack`, and the other pragmas that change how records are laid out.

use crate::c::source::{Span, Tokens};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    Natural,
    /// No field is aligned to more bytes than this.
    AtMost(u64),
    Uncertain,
}

/// Each change, with the token after its pragma.
pub struct Packings(Vec<(usize, Packing)>);

impl Packings {
    pub fn of(tokens: &Tokens) -> Self {
        let (mut changes, mut stack, mut current) = (Vec::new(), Vec::new(), Packing::Natural);
        let limit = |text: &str| match text.parse() {
            Ok(bytes @ (1 | 2 | 4 | 8 | 16)) => Packing::AtMost(bytes),
            _ => Packing::Uncertain,
        };
        for pragma in &tokens.pragmas {
            current = match Vec::from_iter(pragma.words.iter().map(String::as_str))[..] {
                ["pack", "(", ")"] => Packing::Natural,
                ["pack", "(", "push", ")"] => {
                    stack.push(current);
                    current
                }
                ["pack", "(", "push", ",", bytes, ")"] => {
                    stack.push(current);
                    limit(bytes)
                }
                ["pack", "(", "pop", ")"] => stack.pop().unwrap_or(Packing::Uncertain),
                ["pack", "(", bytes, ")"] => limit(bytes),
                ["pack" | "ms_struct" | "scalar_storage_order" | "options" | "align", ..] => {
                    changes.push((pragma.position, Packing::Uncertain));
                    break;
                }
                _ => continue,
            };
            changes.push((pragma.position, current));
        }
        Self(changes)
    }

    /// Compilers differ on a pragma within the record.
    pub fn within(&self, record: &Span) -> Packing {
        let count = |position: usize| self.0.partition_point(|&(after, _)| after <= position);
        match count(record.start) {
            before if before != count(record.end - 1) => Packing::Uncertain,
            0 => Packing::Natural,
            before => self.0[before - 1].1,
        }
    }
}
