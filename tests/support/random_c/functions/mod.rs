//! Seeded random whole functions, in the styles of code generators.
//!
//! Every program is defined and deterministic. Each buffer has `LENGTH` elements and is filled where it is
//! declared, sizes lie in `0..=MAX_SIZE`, and values are averaged or grow by a constant. A jump skips only
//! declarations that nothing after its label uses.
//!
//! Waste comes from having few buffers and few counts in one function. Near misses come from offsets,
//! guards and exits.

mod blocks;
mod buffers;
mod control;
mod expressions;
mod frame;
mod loops;
mod nests;
mod records;

use std::collections::BTreeSet;

use fastrand::Rng;

use buffers::Buffer;
use expressions::Count;

const LENGTH: usize = 48;
const MAX_SIZE: usize = 6;

/// Programs can be concatenated, each as its kernel and then its check.
pub struct Program {
    /// The file to simplify.
    pub kernel: String,
    /// The functions that the kernel calls, and `void check_<seed>(void)`, which prints `<seed> <hash>`.
    pub check: String,
    /// The options that the kernel needs.
    pub flags: Vec<String>,
}

pub fn program(seed: u64) -> Program {
    let mut generator = Generator::new(seed);
    let Program { kernel, check, flags } = generator.program(seed);
    let spell = |text: &String| text.replace('$', generator.element).replace('@', &format!("_{seed}"));
    Program { kernel: spell(&kernel), check: spell(&check), flags: flags.iter().map(spell).collect() }
}

struct Generator {
    rng: Rng,
    element: &'static str,
    /// The signed type of sizes and counters.
    integer: &'static str,
    /// How the function spells its two sizes.
    sizes: [&'static str; 2],
    /// The counts that most statements use.
    usual_counts: Vec<Count>,
    /// Whether most loops count with the function's own `i`.
    shares_counter: bool,
    /// Those declared so far, which all later statements can use.
    buffers: Vec<Buffer>,
    last_target: Option<Buffer>,
    /// A local missing here needs a use, or compilers warn that it is only set.
    buffers_read: BTreeSet<String>,
    /// The statements that free what has been allocated so far.
    releases: String,
    names_made: usize,
}

impl Generator {
    fn new(seed: u64) -> Self {
        let mut generator = Self {
            rng: Rng::with_seed(seed),
            element: "double",
            integer: "int",
            sizes: ["n", "m"],
            usual_counts: Vec::new(),
            shares_counter: false,
            buffers: Vec::new(),
            last_target: None,
            buffers_read: BTreeSet::new(),
            releases: String::new(),
            names_made: 0,
        };
        generator.element = generator.pick(&["double", "double", "float", "float", "int", "int", "unsigned char"]);
        generator.integer = generator.pick(&["int", "int", "int", "long"]);
        generator.shares_counter = generator.chance(35);
        generator
    }

    /// A statement that can stand at the top level of the function.
    fn step(&mut self) -> String {
        match self.rng.u32(..100) {
            0..55 => self.store(),
            55..63 => self.record_statements(),
            63..67 => self.union_statements(),
            67..70 => self.packet_statements(),
            _ => self.control(),
        }
    }

    /// Statements that store to a buffer. They can stand anywhere.
    fn store(&mut self) -> String {
        match self.rng.u32(..100) {
            0..44 => self.sweep(),
            44..54 => self.pointer_range(),
            54..68 => self.nest(),
            68..73 => self.scratch_per_trip(),
            73..80 => self.single_stores(),
            _ => self.block_write(),
        }
    }

    /// A name that the function does not have yet.
    fn fresh(&mut self, stem: &str) -> String {
        self.names_made += 1;
        format!("{stem}{}", self.names_made)
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// `code` in `percent` of the cases, and else nothing.
    fn maybe(&mut self, percent: u32, code: &str) -> String {
        if self.chance(percent) { code.to_owned() } else { String::new() }
    }
}
