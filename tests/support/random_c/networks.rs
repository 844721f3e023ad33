//! Seeded random files of several functions, which pass buffers to each other and share static scratch.
//!
//! Every program is defined and deterministic. A buffer has 64 elements and is filled where it is declared. A helper
//! touches at most `SPAN` elements from each pointer, and `STEP` more for each level of calls below it.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::functions::Program;
use super::{HASH, PRELUDE, braced};

const SPAN: usize = 16;
const STEP: usize = 8;
const MAX_DEPTH: usize = 2;
const STATICS: &str = "\
static $ scratch@[64];
static union { $ flat[64]; $ grid[8][8]; $ rows[4][16]; } arena@;
static struct { $ head[64]; int count; $ tail[64]; } state@;
$ shared@[64];
void outside@(void);
";
const STATIC_BUFFERS: [&str; 7] =
    ["scratch@", "scratch@", "arena@.flat", "($ *)arena@.grid", "state@.head", "state@.tail", "shared@"];
const SIGNATURE: &str = "int n, $ *out, const $ *in";

pub fn program(seed: u64) -> Program {
    let mut generator = Generator { rng: Rng::with_seed(seed), depths: Vec::new(), called: BTreeSet::new() };
    let element = generator.pick(&["double", "float", "unsigned"]);
    let helpers = String::from_iter((0..generator.rng.usize(2..6)).map(|_| generator.helper()));
    let entries = [generator.entry("second@", false), generator.entry("first@", true)].concat();
    let spell = |text: String| text.replace('$', element).replace('@', &format!("_{seed}"));
    let check = generator.check(seed);
    Program {
        kernel: spell(format!("{PRELUDE}{STATICS}{helpers}{entries}")),
        check: spell(check),
        flags: vec!["--autodetect".into()],
    }
}

struct Generator {
    rng: Rng,
    /// For each helper so far: how many levels of calls are below it.
    depths: Vec<usize>,
    called: BTreeSet<usize>,
}

impl Generator {
    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// Most are private. Some can be called from outside, or through a pointer.
    fn helper(&mut self) -> String {
        let (number, mut depth) = (self.depths.len(), 0);
        let mut body = "(void)n, (void)out, (void)in;\n$ sum = 0;\n".to_owned();
        for _ in 0..self.rng.usize(1..4) {
            let below = Vec::from_iter((0..number).filter(|&own| self.depths[own] < MAX_DEPTH));
            if !below.is_empty() && self.chance(20) {
                let callee = self.pick(&below);
                depth = depth.max(self.depths[callee] + 1);
                let (out, source) =
                    (self.pick(&["out", "out + 8", "scratch@"]), self.pick(&["in", "in + 3", "out", "scratch@"]));
                body += &format!("{};\n", self.call(callee, out, source));
            } else {
                let (out, source) = (self.mostly("out"), self.mostly("in"));
                body += &self.statement(out, source);
            }
        }
        self.depths.push(depth);
        let class = self.pick(&["static ", "static ", "static ", "static inline ", ""]);
        let hook = if self.chance(8) {
            format!("$ (*hook{number}@)({SIGNATURE}) = helper{number}@;\n")
        } else {
            String::new()
        };
        braced(&format!("{class}$ helper{number}@({SIGNATURE})"), &(body + "return sum;\n")) + &hook
    }

    fn mostly(&mut self, name: &'static str) -> &'static str {
        if self.chance(85) { name } else { self.pick(&STATIC_BUFFERS) }
    }

    /// It stays within `SPAN` elements of each buffer.
    fn statement(&mut self, out: &str, source: &str) -> String {
        let (out, source) = (format!("({out})"), format!("({source})"));
        let (from, to) = (self.pick(&[0, 0, 0, 1, 4]), self.pick(&["8", "12", "12", "5", "n", "n + 4", "2 * n"]));
        let (head, shift, constant) =
            (format!("for (int i = {from}; i < {to}; i++)"), self.rng.usize(..=SPAN - 12), self.rng.u32(..4));
        let (target, value) = (format!("{out}[i]"), format!("{source}[i + {shift}]"));
        match self.rng.u32(..100) {
            0..26 => format!("{head}\n  {target} = {value} / 2 + {constant};\n"),
            26..36 => format!("{head}\n  {target} = {constant};\n"),
            36..43 => format!("{head}\n  {target} = ({target} + {value}) / 2;\n"),
            43..50 => format!("{head}\n  sum = (sum + {value}) / 2;\n"),
            50..55 => braced(&head, &format!("if ({value} > 3)\n  {target} = {constant};\n")),
            55..60 => {
                braced(&head, &format!("if ({value} > 3)\n  {target} = {value};\nelse\n  {target} = {constant};\n"))
            }
            60..65 => format!(
                "for (int i = 0; i < 6; i++)\n  {target} = ({source}[2 * i] + {source}[2 * i + {constant}]) / 2;\n"
            ),
            65..71 => format!(
                "for (int i = 0; i < 3; i++)\n  for (int j = 0; j < {}; j++)\n    (($ (*)[4]){out})[i][j] = {source}[j * 3 + i];\n",
                self.pick(&["4", "3"])
            ),
            71..75 => format!(
                "for (int i = 0; i < 2; i++)\n  for (int j = 0; j < n; j++)\n    {out}[i * n + j] = {source}[j];\n"
            ),
            75..79 => format!("memset(&{out}[{from}], 0, ({to}) * sizeof($));\n"),
            79..83 => format!("{out}[{shift}] = {source}[{constant}];\n"),
            83..86 => format!("for (int i = 0; i < 4; i++)\n  {target} = {source}[(unsigned){source}[i] % 8];\n"),
            86..90 => format!("if ({source}[{shift}] > 4)\n  return sum;\n"),
            90..93 => "if (n < 3)\n  return sum;\n".to_owned(),
            93..95 => format!("state@.count = n;\nfor (int i = 0; i < state@.count; i++)\n  {target} = {value};\n"),
            95..97 => format!("for (int i = 0; i < state@.count; i++)\n  {target} = {constant};\n"),
            97..99 => "outside@();\n".to_owned(),
            _ => format!("{head}\n  {target} = {target} + 0 * {value};\n"),
        }
    }

    fn call(&mut self, callee: usize, out: &str, source: &str) -> String {
        self.called.insert(callee);
        format!("helper{callee}@({}, {out}, {source})", self.pick(&["n", "n", "4", "6", "n / 2"]))
    }

    /// The last one calls the helpers that nothing has called.
    fn entry(&mut self, name: &str, is_last: bool) -> String {
        let mut buffers = vec!["near", "near", "heap", self.pick(&STATIC_BUFFERS), self.pick(&STATIC_BUFFERS)];
        buffers.extend(self.chance(40).then_some("y"));
        let mut body = "(void)n, (void)scratch@, (void)arena@, (void)state@;\n$ sum = 0, near[64], *heap = calloc(64, sizeof *heap);\n\
            for (int i = 0; i < 64; i++)\n  near[i] = x[i];\n".to_owned();
        let (mut source, mut steps) = ("x", if is_last { self.rng.usize(2..6) } else { self.rng.usize(..3) });
        while let Some(callee) = self.next_callee(&mut steps, is_last) {
            let out = self.pick(&buffers);
            body += &self.step(callee, out, source);
            source = if self.chance(80) { out } else { self.pick(&buffers) };
        }
        let (count, offset) = (self.rng.usize(1..9), self.rng.usize(..8));
        body += &format!(
            "for (int i = 0; i < {count}; i++)\n  y[i] = ({source})[i + {offset}];\nfree(heap);\nreturn sum + near[63];\n"
        );
        braced(&format!("$ {name}(int n, $ *y, const $ *x)"), &body)
    }

    fn next_callee(&mut self, steps: &mut usize, is_last: bool) -> Option<usize> {
        let Some(left) = steps.checked_sub(1) else {
            return (0..self.depths.len()).find(|own| is_last && !self.called.contains(own));
        };
        *steps = left;
        Some(self.rng.usize(..self.depths.len()))
    }

    fn step(&mut self, callee: usize, out: &str, source: &str) -> String {
        let offset = self.pick(&["", "", "", " + 2", " + 8"]);
        let call = self.call(callee, &format!("{out}{offset}"), source);
        match self.rng.u32(..100) {
            0..55 => format!("{call};\n"),
            55..65 => format!("sum = sum / 2;\nsum = {call};\n"),
            65..70 => format!("({out})[1] = {call};\n"),
            70..75 => format!("if ({call} > 2)\n  sum = 1;\n"),
            75..80 => format!("if (x[1] > 3)\n  {call};\n"),
            80..88 => format!(
                "for (int k = 0; k < 3; k++)\n  {};\n",
                self.call(callee, &format!("{out} + {STEP} * k"), source)
            ),
            88..92 => format!("for (int k = 0; k < n; k++)\n  helper{callee}@(k, {out}, {source});\n"),
            _ => format!("{call};\n{}", self.statement(out, source).replace("return sum", "sum = 2")),
        }
    }

    /// Calls the entries in a random order, also with arguments that overlap, and from within each other.
    fn check(&mut self, seed: u64) -> String {
        let mut calls = String::new();
        for _ in 0..8 {
            let (entry, size) = (self.pick(&["first@", "first@", "second@"]), self.rng.usize(..=6));
            let (y, x) =
                self.pick(&[("y", "x"), ("y", "x"), ("x", "x"), ("x + 2", "x"), ("shared@", "x"), ("y", "shared@")]);
            calls += &format!("hash = hash@(hash, {entry}({size}, {y}, {x}));\n");
            calls += "for (int i = 0; i < 64; i++)\n  hash = hash@(hash@(hash@(hash, x[i]), y[i]), shared@[i]);\n";
        }
        let start = "unsigned long long hash = 0;\n$ x[80], y[80];\nfor (int i = 0; i < 80; i++)\n  x[i] = i * 5 % 9, y[i] = i % 4;\n";
        let again = "static int is_inside;\nstatic $ x[64] = {5, 1, 7, 2}, y[64];\nif (is_inside++ == 0)\n  shared@[0] = second@(5, y, x) / 2 + y[0] / 2;\nis_inside--;\n";
        let check = format!("{start}{calls}printf(\"{seed} %llx\\n\", hash);\n");
        format!("{HASH}{}{}", braced("void outside@(void)", again), braced("void check@(void)", &check))
    }
}
