//! Seeded random C kernels full of guarded and invariant loads, each with a twin that records the
//! elements that it touches. `tests/hoist/harness.h` runs them.
//!
//! Templates write an access as `a«subscript»`.

use fastrand::Rng;

pub struct Kernel {
    /// `void kernel_<seed>(...)`
    pub plain: String,
    /// `void traced_<seed>(...)`
    pub traced: String,
    /// Whether its pointers may be equal.
    pub may_overlap: bool,
    /// Whether it has jumps, and loops that data may skip or end.
    pub diverts: bool,
}

pub fn kernel(seed: u64) -> Kernel {
    let diverts = seed % 2 == 1;
    let mut generator =
        Generator { rng: Rng::with_seed(seed), calls: seed.is_multiple_of(4) || seed % 8 == 1, diverts };
    let body = String::from_iter((0..generator.rng.usize(2..=4)).map(|_| generator.item(0)));
    let may_overlap = seed.is_multiple_of(3);
    let restrict = if may_overlap { "" } else { "restrict " };
    let label = if body.contains("goto") { "done:;\n" } else { "" };
    let function = |name: &str, body: String| {
        format!(
            "void {name}_{seed}(int n, int m, long *{restrict}a, long *{restrict}b, long *{restrict}c)\n{{\n  \
             long s = n + m;\n  (void)a, (void)b, (void)c;\n#pragma scop\n{body}{label}#pragma endscop\n  result = s;\n}}\n"
        )
    };
    let traced = ["a", "b", "c"]
        .iter()
        .fold(body.clone(), |text, name| text.replace(&format!("{name}«"), &format!("{name}[touch({name}, ")));
    Kernel {
        plain: function("kernel", body.replace('«', "[").replace('»', "]")),
        traced: function("traced", traced.replace('»', ")]")),
        may_overlap,
        diverts,
    }
}

struct Generator {
    rng: Rng,
    calls: bool,
    diverts: bool,
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn item(&mut self, depth: usize) -> String {
        let margin = "  ".repeat(depth + 1);
        if self.diverts && self.rng.u32(..100) < 20 {
            return format!("{margin}{}\n", self.diversion(depth));
        }
        if self.rng.u32(..100) >= [90, 30, 0][depth] {
            return format!("{margin}{}\n", self.statement(depth, 2));
        }
        let header = self.pick(&[
            "int @ = 0; @ < n; @++",
            "int @ = 0; @ < n; @++",
            "int @ = 0; @ < n; @++",
            "int @ = 0; @ < m; @++",
            "int @ = 1; @ < n - 1; @++",
            "int @ = n - 1; @ >= 0; @--",
            "int @ = 0; @ <= n; @ += 2",
            "int @ = 0; @ < 3; @++",
        ]);
        let header = format!("{margin}for ({})", header.replace('@', ["i", "j"][depth]));
        match self.rng.usize(1..=3) {
            1 => format!("{header}\n{}", self.item(depth + 1)),
            items => {
                format!("{header} {{\n{}{margin}}}\n", String::from_iter((0..items).map(|_| self.item(depth + 1))))
            }
        }
    }

    fn diversion(&mut self, depth: usize) -> String {
        let (test, counter) = (self.test(depth), ["i", "j", ""][depth]);
        let jump = self.pick(&["return;", "goto done;", "break;", "continue;"][..if depth == 0 { 2 } else { 4 }]);
        match self.rng.usize(..if depth == 2 { 2 } else { 6 }) {
            0 => format!("{{ if ({test}) {jump} }}"),
            1 => format!("{{ if ({test}) {{ {} {jump} }} }}", self.statement(depth, 1)),
            2 => format!("{{ if ({test}) {{\n{}}} else {{\n{}}} }}", self.item(depth), self.item(depth)),
            3 => format!(
                "{{ switch ({} & 1) {{ case 0:;\n{}default:;\n{}}} }}",
                self.value(depth, 0),
                self.item(depth),
                self.item(depth)
            ),
            4 => format!("{{ int {counter} = -1; while (++{counter} < n) {{\n{}}} }}", self.item(depth + 1)),
            _ => format!("for (int {counter} = 0; {counter} < n && s % 5; {counter}++) {{\n{}}}", self.item(depth + 1)),
        }
    }

    fn access(&mut self, depth: usize, arrays: &[&'static str]) -> String {
        let subscript = match depth {
            0 => self.pick(&["0", "0", "1", "n", "m"]),
            1 => self.pick(&["i", "i", "i", "i", "i", "i + 1", "i - 1", "2 * i", "0", "m"]),
            _ => self.pick(&["i", "i", "j", "j", "j", "i + j", "j + 1", "0"]),
        };
        format!("{}«{subscript}»", self.pick(arrays))
    }

    fn value(&mut self, depth: usize, nesting: usize) -> String {
        match self.rng.usize(..if nesting == 0 { 3 } else { 6 }) {
            0..=2 => self.access(depth, &["a", "a", "b", "b", "c"]),
            3 => format!("({} ^ {})", self.value(depth, nesting - 1), self.value(depth, nesting - 1)),
            4 => format!("({} ? {} : 5)", self.test(depth), self.value(depth, nesting - 1)),
            _ => format!("({} ? {} : {})", self.test(depth), self.value(depth, 0), self.value(depth, nesting - 1)),
        }
    }

    fn test(&mut self, depth: usize) -> String {
        let (first, second) = (self.access(depth, &["a", "b", "c"]), self.access(depth, &["a", "b"]));
        match self.rng.usize(..6) {
            0 if depth > 0 => self.pick(&["i + 1 < n", "i > 0", "i % 2 == 0", "i < m"]).to_owned(),
            1 => format!("{first} > 0 {} {second} % 3 == 0", self.pick(&["&&", "||"])),
            2 if depth > 0 => format!("i + 1 < n && {first} > 0"),
            _ => format!("{first} > 0"),
        }
    }

    fn statement(&mut self, depth: usize, nesting: usize) -> String {
        let (target, test) = (self.access(depth, &["c", "c", "c", "a"]), self.test(depth));
        let inner = |this: &mut Self| this.statement(depth, nesting - 1);
        match self.rng.usize(..if nesting == 0 { 4 } else { 9 }) {
            0 if self.calls => "may_stop();".to_owned(),
            0 | 1 => format!("s = (s + {}) % 1000;", self.value(depth, nesting.min(1))),
            2 | 3 => format!("{target} = 1 ^ {};", self.value(depth, nesting.min(1))),
            4 => format!("if ({test}) {{ {} {} }}", inner(self), inner(self)),
            5 => format!("if ({test}) {{ {} }} else {{ {} }}", inner(self), inner(self)),
            6 => format!(
                "if ({test}) {target} = {}; else {target} = 2 ^ {};",
                self.value(depth, 0),
                self.value(depth, 0)
            ),
            7 => format!(
                "switch ({} & 3) {{ case 0: {} break; case 1: {} break; {}: {} }}",
                self.value(depth, 0),
                inner(self),
                inner(self),
                self.pick(&["default", "default", "case 2"]),
                inner(self)
            ),
            _ => format!("s ^= {} ^ {};", self.access(depth, &["a"]), self.access(depth, &["b"])),
        }
    }
}
