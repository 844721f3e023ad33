//! Seeded random C kernels, to compile and run before and after simplification. Link them with `-lm`.
//!
//! Every program is defined and deterministic: each subscript carries an interval that must fit its array,
//! integers grow by at most a constant per statement, temporaries are filled before use, and all NaNs hash alike.
//!
//! The kernels here have marked regions. Those of `functions` are whole functions, those of `networks` call each other,
//! those of `tables` multiply by zeros and ones, and those of `images` have accessors and block writes.
//!
//! Templates write `@` for the seed suffix and `$` for the element type.

mod expressions;
pub mod functions;
pub mod images;
mod loops;
pub mod networks;
mod program;
mod statements;
pub mod tables;

use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;

/// A kernel and its `void check_<seed>(void)`, which prints `<seed> <hash>`. Kernels can be concatenated.
pub fn kernel(seed: u64) -> String {
    let mut generator = Generator::new(seed);
    let element = if generator.chance(20) { "real@" } else { generator.element };
    generator.program(seed).replace('$', element).replace('@', &format!("_{seed}"))
}

/// The `main` that runs the check of each seed.
pub fn main_for(seeds: Range<u64>) -> String {
    let declarations: String = seeds.clone().map(|seed| format!("void check_{seed}(void);\n")).collect();
    let calls: String = seeds.map(|seed| format!("  check_{seed}();\n")).collect();
    format!("{declarations}\nint main(void) {{\n{calls}  return 0;\n}}\n")
}

const PRELUDE: &str = "\
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

";

const HASH: &str = "
static unsigned long long hash@(unsigned long long hash, double value) {
  unsigned long long bits = 1;
  if (!isnan(value))
    memcpy(&bits, &value, sizeof bits);
  hash = (hash ^ bits) * 0x9e3779b97f4a7c15ull;
  return hash ^ (hash >> 29);
}
";

const ITERATORS: [&str; 3] = ["i", "j", "k"];

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Scalar,
    /// Points into the middle of a padded buffer, so it takes negative and flat subscripts.
    Pointer,
    /// Has 16 elements.
    Vector,
    /// Has at least 14 rows and 14 columns.
    Matrix,
}

#[derive(Clone, Copy)]
struct Variable {
    name: &'static str,
    shape: Shape,
}

const A: Variable = Variable { name: "a", shape: Shape::Pointer };
const B: Variable = Variable { name: "b", shape: Shape::Pointer };
const MATRIX: Variable = Variable { name: "C", shape: Shape::Matrix };
const TEMPORARY: Variable = Variable { name: "t", shape: Shape::Vector };
const LOCAL_SCALAR: Variable = Variable { name: "s", shape: Shape::Scalar };
const RARE_VARIABLES: [Variable; 5] = [
    Variable { name: "g@", shape: Shape::Scalar },
    Variable { name: "p[0]", shape: Shape::Scalar },
    Variable { name: "record@.x", shape: Shape::Scalar },
    Variable { name: "record@.v", shape: Shape::Vector },
    Variable { name: "G@", shape: Shape::Vector },
];

struct Generator {
    rng: Rng,
    element: &'static str,
    size_type: &'static str,
    iterator_types: [&'static str; 3],
    declares_iterators_first: bool,
    /// Few per kernel, so that statements meet on the same memory.
    variables: Vec<Variable>,
    /// A local missing here needs a cast to `void`, or compilers warn that it is only set.
    variables_read: BTreeSet<&'static str>,
    statement_count: usize,
}

impl Generator {
    fn new(seed: u64) -> Self {
        let mut generator = Self {
            rng: Rng::with_seed(seed),
            element: "double",
            size_type: "int",
            iterator_types: ["int"; 3],
            declares_iterators_first: false,
            variables: vec![A, A, B],
            variables_read: BTreeSet::new(),
            statement_count: 0,
        };
        generator.choose_types();
        generator.choose_variables();
        generator
    }

    fn choose_types(&mut self) {
        self.element = self.pick(&["double", "double", "float", "int"]);
        self.declares_iterators_first = self.chance(35);
        if self.chance(20) {
            self.size_type = self.pick(&["long", "unsigned", "size_t"]);
            self.iterator_types = [self.size_type; 3];
        }
        if self.chance(15) {
            self.iterator_types = ITERATORS.map(|_| self.pick(&["int", "long", "unsigned", "size_t", "short"]));
        }
    }

    fn choose_variables(&mut self) {
        let rare = self.pick(&RARE_VARIABLES);
        for (variable, percent) in [(MATRIX, 35), (TEMPORARY, 35), (LOCAL_SCALAR, 25), (rare, 40)] {
            if self.chance(percent) {
                self.variables.push(variable);
            }
        }
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn variable(&mut self) -> Variable {
        self.variables[self.rng.usize(..self.variables.len())]
    }
}

fn is_unsigned(integer_type: &str) -> bool {
    matches!(integer_type, "unsigned" | "size_t")
}

fn indent(code: &str) -> String {
    code.lines().map(|line| if line.starts_with('#') { format!("{line}\n") } else { format!("  {line}\n") }).collect()
}

fn braced(header: &str, body: &str) -> String {
    format!("{header} {{\n{}}}\n", indent(body))
}

fn mentions(code: &str, name: &str) -> bool {
    code.lines()
        .filter(|line| !line.trim_start().starts_with('/'))
        .flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && !"_@".contains(letter)))
        .any(|word| word == name)
}
