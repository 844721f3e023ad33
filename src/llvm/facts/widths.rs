//! Whether an access moves exactly the bits of its element.
//!
//! One array may be accessed as several types. A store of `i24` then seems to cover what a store of
//! `i32` wrote, because Polly counts padding. An access is exact if all accesses to its array have
//! one type, or if its own type has no padding and the size of an element.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value as Json;

use super::body::Body;
use super::{Targets, items};
use crate::llvm::ir::pointers::bytes_without_padding;
use crate::llvm::printed::PrintedScop;

pub struct Widths {
    /// For each array, every type that it may be accessed as.
    types: HashMap<String, BTreeSet<String>>,
    element_bytes: HashMap<String, usize>,
}

impl Widths {
    pub fn new(printed: &PrintedScop<'_>, bodies: &[Body<'_>], targets: &Targets, document: &Json) -> Self {
        let mut types = HashMap::<String, BTreeSet<String>>::new();
        let arrays = items(&document["arrays"]);
        let name = |array: &Json| array["name"].as_str().unwrap_or_default().to_owned();
        for (body, targets) in bodies.iter().zip(targets) {
            for (position, (target, _)) in targets.iter().enumerate().filter(|(_, (_, is_scalar))| !is_scalar) {
                let own = types.entry(target.clone()).or_default();
                if body.printed.accesses[position].is_scalar {
                    // Polly moves a scalar only into an array of its type.
                    let array = arrays.iter().find(|array| name(array) == *target);
                    own.extend(array.and_then(|array| array["type"].as_str()).map(str::to_owned));
                } else if let Some(instruction) = body.matched.get(&position) {
                    own.insert(instruction.accessed_type());
                } else {
                    let moves = body.instructions.iter().filter(|found| found.is_load_or_store());
                    own.extend(moves.map(|instruction| instruction.accessed_type()));
                    if body.has_effects {
                        own.insert("bytes".to_owned());
                    }
                }
            }
        }
        let sizes = arrays.iter().zip(&printed.arrays);
        let element_bytes = sizes.filter_map(|(array, printed)| Some((name(array), printed.element_bytes?))).collect();
        Self { types, element_bytes }
    }

    pub fn is_exact(&self, body: &Body<'_>, position: usize, (array, is_scalar): &(String, bool)) -> bool {
        if *is_scalar {
            return true;
        }
        let is_uniform = self.types[array].len() == 1;
        let Some(instruction) = body.matched.get(&position) else {
            return is_uniform && body.printed.accesses[position].is_scalar;
        };
        let bytes = bytes_without_padding(&instruction.accessed_type());
        is_uniform || bytes.is_some_and(|bytes| self.element_bytes.get(array) == Some(&bytes))
    }
}
