//! Finds the SCoPs whose relations do not tell which accesses touch the same bytes.
//!
//! Polly fits all accesses to an array with several dimensions to one element size, without scaling
//! their subscripts. Its relations are right only if each access is one aligned element.
//!
//! Polly tests only those accesses for overlap that LLVM says may alias. LLVM compares them in one
//! iteration, so it takes `p[i]` and `q[i]` to be apart when `p` and `q` are chosen from `a` and
//! `a + 1`. An alias group with both arrays does not help: its test may leave out those accesses.
//!
//! Nor does it test two arrays whose base pointers it has hoisted from one array, as with `s->a` and `s->b`.

use std::collections::BTreeSet;

use super::body::Body;
use super::hoisting::EARLY_LOAD;

use super::{ScopInFunction, value_of};

use crate::limits::MAX_ALIGNED_ADDRESS_STEPS;
use crate::llvm::ir::pointers::{Roots, bytes_without_padding};
use crate::llvm::ir::{Function, Instruction};
use crate::llvm::printed::PrintedArray;
use crate::model::AccessKind;

const SHARED_OBJECT: &str = "two of its arrays may be parts of one object, which Polly does not always test";
const SHARED_ORIGIN: &str = "it loads two pointers from one object, and Polly does not test those for overlap";
const PARTIAL_ELEMENT: &str = "an array with several dimensions has an access that is not one aligned element";

/// Why the relations cannot be trusted, if they cannot.
pub fn check(scop: &ScopInFunction<'_>, bodies: &[Body<'_>]) -> Result<(), &'static str> {
    let accesses = || scop.printed.statements.iter().flat_map(|statement| &statement.accesses);
    let is_written = |array: &PrintedArray<'_>| {
        accesses().any(|access| access.array == array.name && access.kind != AccessKind::Read)
    };
    // Where Polly finds that two loaded bases are one, the second array is left without accesses.
    let is_merged = |array: &PrintedArray<'_>| {
        array.base_origin.is_some()
            && !scop.printed.hoisted.contains(&array.name)
            && accesses().all(|access| access.array != array.name)
    };
    let arrays = scop.printed.arrays.iter().filter(|array| !is_merged(array));
    let arrays = Vec::from_iter(arrays.map(|array| (array, array_roots(scop, bodies, array))));
    for (position, (array, own)) in arrays.iter().enumerate() {
        for (other, roots) in arrays[..position].iter().filter(|(other, _)| is_written(array) || is_written(other)) {
            if !roots.is_disjoint(own) {
                return Err(SHARED_OBJECT);
            }
            if array.base_origin.is_some() && array.base_origin == other.base_origin {
                return Err(SHARED_ORIGIN);
            }
        }
        if array.dimensions > 1 && !has_whole_elements(scop, bodies, array, own) {
            return Err(PARTIAL_ELEMENT);
        }
    }
    Ok(())
}

/// Whether `cause`, which says why a SCoP has no facts, also misleads Polly's own passes.
pub fn misleads_polly(cause: &str) -> bool {
    [SHARED_OBJECT, SHARED_ORIGIN, PARTIAL_ELEMENT, EARLY_LOAD].contains(&cause)
}

/// The name alone misses unnamed globals, and hoisted loads that Polly merges into one base.
pub fn array_roots(scop: &ScopInFunction<'_>, bodies: &[Body<'_>], array: &PrintedArray<'_>) -> Roots {
    let base = value_of(array.name).0;
    let mut pointers = vec![base.as_str()];
    for body in bodies {
        let own = body.matched.iter().filter(|&(&position, _)| body.printed.accesses[position].array == array.name);
        pointers.extend(own.flat_map(|(_, instruction)| instruction.field(1)));
    }
    scop.function.roots(pointers)
}

fn has_whole_elements(scop: &ScopInFunction<'_>, bodies: &[Body<'_>], array: &PrintedArray<'_>, own: &Roots) -> bool {
    let function = scop.function;
    let Some(bytes) = array.element_bytes else { return false };
    let reaches = |pointers| !function.roots(pointers).is_disjoint(own);
    let mut types = BTreeSet::new();
    for instruction in scop.blocks.iter().flat_map(|&block| &function.blocks[block].instructions) {
        if instruction.is_load_or_store() && reaches(instruction.field(1)) {
            if !is_aligned_element(function, instruction, bytes) {
                return false;
            }
            types.insert(instruction.accessed_type());
        }
    }
    // A block write outside all statements is on a path that Polly's code never takes.
    let mut executed = bodies.iter().flat_map(|body| &body.instructions);
    if executed.any(|own| own.calls_intrinsic("mem") && reaches(own.arguments().concat())) {
        return false;
    }
    types.len() == 1 || types.iter().all(|name| bytes_without_padding(name) == Some(bytes))
}

fn is_aligned_element<'a>(function: &Function<'a>, access: &Instruction<'a>, bytes: usize) -> bool {
    let is_multiple = |token: Option<&&str>| {
        token.and_then(|number| number.trim_start_matches('-').parse::<usize>().ok()?.checked_rem(bytes)) == Some(0)
    };
    // Polly takes the subscripts of an array type for those of its own array, whatever they count.
    let counts_elements = function
        .address_steps(access)
        .next()
        .and_then(innermost_element)
        .is_none_or(|element| element == access.accessed_type() || bytes_without_padding(&element) == Some(bytes));
    let mut offsets = function.address_steps(access).take(MAX_ALIGNED_ADDRESS_STEPS);
    let splits_element = |offset: &Instruction<'_>| {
        let is_constant = offset.tokens.last().is_some_and(|last| last.parse::<i64>().is_ok());
        offset.field(0).last() == Some(&"i8") && is_constant && !is_multiple(offset.tokens.last())
    };
    let alignment = access.tokens.iter().skip_while(|token| **token != "align").nth(1);
    is_multiple(alignment) && counts_elements && !offsets.any(splits_element)
}

/// `T`, if `offset` is a `getelementptr` on `[8 x [4 x T]]` or the like.
fn innermost_element(offset: &Instruction<'_>) -> Option<String> {
    let tokens = offset.field(0);
    let mut element = &tokens[tokens.iter().position(|token| *token == "[")?..];
    while let ["[", _, "x", inner @ .., "]"] = element {
        element = inner;
    }
    Some(element.join(" "))
}
