//! The pragmas in the preprocessor's output.

use std::ops::Range;

/// The clauses of OpenMP that mean the same on each part of a loop as on the whole.
const DIVISIBLE_CLAUSES: &str =
    "simd schedule num_threads if proc_bind shared private reduction simdlen aligned nontemporal ,";

pub struct Pragma {
    /// The index of the token after it.
    pub position: usize,
    pub words: Vec<String>,
    /// Its line in the source, unless a macro or a header made it.
    pub origin: Option<Range<usize>>,
}

impl Pragma {
    /// Whether it may run a statement in several threads or lanes, or wait for them.
    pub fn has_threads(&self) -> bool {
        self.words.first().is_some_and(|word| ["omp", "acc", "simd"].contains(&word.as_str()))
    }

    /// Whether it only advises on the loop after it, so that each part of that loop can have it.
    pub fn is_loop_hint(&self) -> bool {
        match Vec::from_iter(self.words.iter().map(String::as_str)).as_slice() {
            ["GCC", "ivdep" | "unroll" | "novector", ..] | ["clang", "loop", ..] => true,
            ["unroll" | "nounroll" | "ivdep" | "vector", ..] => true,
            ["omp", "parallel", "for", clauses @ ..] | ["omp", "simd", clauses @ ..] | ["simd", clauses @ ..] => {
                are_divisible(clauses)
            }
            _ => false,
        }
    }

    /// Whether a clause gives each thread a copy of `name`.
    pub fn privatizes(&self, name: &str) -> bool {
        let mut clauses = self.words.split(|word| word == ")");
        clauses.any(|clause| {
            clause.iter().any(|word| word == name) && clause.iter().any(|word| word == "private" || word == "reduction")
        })
    }
}

/// Their operands must have no effects, and name whole variables.
fn are_divisible(clauses: &[&str]) -> bool {
    let (mut depth, mut follows_name) = (0, false);
    clauses.iter().all(|&word| {
        let is_call =
            std::mem::replace(&mut follows_name, word.ends_with(|last: char| last.is_alphanumeric() || last == '_'));
        depth += i32::from(word == "(") - i32::from(word == ")");
        let assigns = word.ends_with('=') && !["==", "!=", "<=", ">="].contains(&word);
        match word {
            "(" => depth == 1 || !is_call,
            ")" => true,
            _ if depth == 0 => DIVISIBLE_CLAUSES.split_whitespace().any(|known| known == word),
            _ => !assigns && !["[", "++", "--", "inscan"].contains(&word),
        }
    })
}
