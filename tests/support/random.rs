//! Seeded random SCoPs: nested loops with strides, triangles, partial writes and may-writes.

use fastrand::Rng;
use serde_json::{Value as Json, json};

const ITERATORS: [&str; 3] = ["i", "j", "k"];
const ARRAYS: [(&str, usize); 7] = [("A", 1), ("A", 1), ("B", 1), ("C", 2), ("s", 0), ("t__phi", 0), ("u__phi", 0)];

/// A plain file, as Polly could export it.
pub fn plain_scop(seed: u64) -> String {
    Generator::new(seed, &[], true).file()
}

/// A file that also uses values, orders, effects, live-out sets and tied times.
pub fn annotated_scop(seed: u64) -> String {
    Generator::new(seed, &[], false).file()
}

/// An annotated file whose choices are made by `script`, one a byte, so that a fuzzer can steer them.
pub fn scripted_scop(script: &[u8]) -> String {
    Generator::new(0, script, false).file()
}

/// An annotated file with two or three statements, which is several times quicker to check.
pub fn small_scop(seed: u64) -> String {
    Generator { max_statements: 2 + usize::from(seed.is_multiple_of(4)), ..Generator::new(seed, &[], false) }.file()
}

struct Dice {
    rng: Rng,
    script: std::vec::IntoIter<u8>,
}

impl Dice {
    fn new(seed: u64, script: &[u8]) -> Self {
        Self { rng: Rng::with_seed(seed), script: Vec::from(script).into_iter() }
    }

    /// The source of the next choice.
    fn roll(&mut self) -> &mut Rng {
        if let Some(byte) = self.script.next() {
            self.rng.seed(byte.into());
        }
        &mut self.rng
    }
}

struct Generator {
    dice: Dice,
    is_plain: bool,
    max_statements: usize,
    statements: Vec<Json>,
}

/// The loops around a statement.
#[derive(Clone, Default)]
struct Nest {
    depth: usize,
    constraints: Vec<String>,
    time: Vec<String>,
}

impl Generator {
    fn new(seed: u64, script: &[u8], is_plain: bool) -> Self {
        Self { dice: Dice::new(seed, script), is_plain, max_statements: usize::MAX, statements: Vec::new() }
    }

    fn file(mut self) -> String {
        self.block(&Nest::default());
        let mut file = json!({ "name": "random", "context": "[n, m] -> { : 0 <= n <= 2147483647 and m >= 0 }" });
        if !self.is_plain {
            file["scoptrim"] = json!({ "version": 1 });
            if self.chance(50) {
                file["arrays"] =
                    json!(["A", "B", "C", "s"].map(|name| json!({ "name": name, "sizes": [], "type": "i8" })));
                let parts = [
                    "A",
                    "B",
                    "s",
                    "[n] -> { A[i] : i = n - 1 }",
                    "[m] -> { B[i] : 0 <= i < m }",
                    "{ C[i, i] : 0 <= i < 9 }",
                ];
                file["scoptrim"]["live_out"] = parts.into_iter().filter(|_| self.chance(40)).collect();
            }
        }
        file["statements"] = self.statements.into();
        file.to_string()
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.dice.roll().u32(..100) < percent
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.dice.roll().usize(..choices.len())]
    }

    fn block(&mut self, outer: &Nest) {
        let items = if outer.depth == 0 { self.dice.roll().usize(2..=4) } else { self.dice.roll().usize(1..=2) };
        for position in 0..items {
            if self.statements.len() == self.max_statements {
                return;
            }
            let mut nest = outer.clone();
            let is_tied = !self.is_plain && self.chance(3);
            nest.time.push(if is_tied { 0 } else { position }.to_string());
            if self.statements.len() < 5 && self.chance([85, 40, 8, 0][outer.depth]) {
                self.enter_loop(&mut nest);
                self.block(&nest);
            } else {
                self.statement(nest);
            }
        }
    }

    fn enter_loop(&mut self, nest: &mut Nest) {
        let (iterator, outer) =
            (ITERATORS[nest.depth], nest.depth.checked_sub(1).map_or("0", |depth| ITERATORS[depth]));
        let lower = self.pick(&["0", "0", "0", "1", outer]);
        let upper = self.pick(&["n", "n", "n", "m", "n - 1", "4", if nest.depth > 0 { outer } else { "n" }]);
        nest.constraints.push(format!("{lower} <= {iterator} < {upper}"));
        if self.chance(10) {
            nest.constraints.push(format!("{iterator} % {} = {}", self.pick(&[2, 3]), self.pick(&[0, 1])));
        }
        let is_parallel = !self.is_plain && self.chance(3);
        let direction = if is_parallel { "0" } else { self.pick(&["", "", "", "", "-"]) };
        nest.time.push(format!("{direction}{iterator}"));
        nest.depth += 1;
    }

    fn statement(&mut self, mut nest: Nest) {
        let suffix = if self.chance(10) { "__TO__exit" } else { "" };
        let name = format!("S{}{suffix}", self.statements.len());
        let instance = format!("{name}[{}]", ITERATORS[..nest.depth].join(", "));
        if self.chance(10) {
            nest.constraints.push(self.condition(nest.depth));
        }
        nest.time.resize(7, "0".to_owned());
        let mut statement = json!({
            "name": name,
            "domain": format!("[n, m] -> {{ {instance} : {} }}", nest.constraints.join(" and ")),
            "schedule": format!("[n, m] -> {{ {instance} -> [{}] }}", nest.time.join(", ")),
        });
        let mut kinds = vec!["read"; self.dice.roll().usize(0..=2)];
        kinds.extend(vec!["write"; self.pick(&[1, 1, 1, 2, 2, 3])]);
        if self.chance(40) {
            self.dice.roll().shuffle(&mut kinds);
        }
        let mut elements: Vec<(String, String)> = Vec::new();
        let mut accesses = Vec::new();
        for kind in kinds {
            // Touching one element again is what the local passes are about.
            let repeated = self.chance(35).then(|| self.dice.roll().choice(&elements).cloned()).flatten();
            let (element, mut condition) = repeated.unwrap_or_else(|| self.element(nest.depth));
            elements.push((element.clone(), condition.clone()));
            if kind == "write" && self.chance(25) {
                condition = format!("{condition} and {}", self.condition(nest.depth));
            }
            accesses.push(
                json!({ "kind": kind, "relation": format!("[n, m] -> {{ {instance} -> {element} : {condition} }}") }),
            );
        }
        if !self.is_plain {
            self.annotate(&mut statement, &mut accesses, nest.depth);
        }
        statement["accesses"] = accesses.into();
        self.statements.push(statement);
    }

    /// An element and the constraint that it needs.
    fn element(&mut self, depth: usize) -> (String, String) {
        let (array, dimensions) = self.pick(&ARRAYS);
        let mut subscripts: Vec<String> = (0..dimensions).map(|_| self.subscript(depth)).collect();
        let mut condition = "true".to_owned();
        if dimensions > 0 && self.chance(6) {
            let first = std::mem::replace(&mut subscripts[0], "o".to_owned());
            condition = format!("{first} <= o <= {first} + 1");
        }
        (format!("{array}[{}]", subscripts.join(", ")), condition)
    }

    fn subscript(&mut self, depth: usize) -> String {
        if depth == 0 || self.chance(15) {
            return self.pick(&["0", "0", "1", "n - 1", "m"]).to_owned();
        }
        let form = self.pick(&["x", "x", "x", "x", "x", "x + 1", "x - 1", "x - 2", "2x", "n - 1 - x", "x + y"]);
        form.replace('x', self.pick(&ITERATORS[..depth])).replace('y', ITERATORS[depth - 1])
    }

    fn condition(&mut self, depth: usize) -> String {
        let subject = if depth == 0 { "n" } else { self.pick(&ITERATORS[..depth]) };
        format!("{subject} {}", self.pick(&["< 2", ">= 2", "% 2 = 0", "% 2 = 1", "< m", ">= m", "= 0"]))
    }

    fn annotate(&mut self, statement: &mut Json, accesses: &mut [Json], depth: usize) {
        let order = self.pick(&["listed", "exact", "exact", "unknown"]);
        let has_steps = order == "exact" && self.chance(30);
        statement["scoptrim"] = json!({ "order": order, "effects": self.chance(4) });
        let mut step = 0;
        let mut loaded: Vec<(String, u32)> = Vec::new();
        for (position, access) in accesses.iter_mut().enumerate() {
            step += u32::from(order != "unknown" && (!has_steps || self.chance(60)));
            let mut ours = if has_steps { json!({ "step": step }) } else { json!({}) };
            if access["kind"] == "read" && self.chance(80) {
                loaded.push((format!("v{position}"), step));
                ours["value"] = format!("v{position}").into();
            } else if access["kind"] == "write" {
                ours["may"] = self.chance(15).into();
                let mut leaves = vec!["0.0", "0.0", "-0.0", "1", "?x", if depth > 0 { "i" } else { "n" }];
                let earlier = loaded.iter().filter(|(_, at)| *at < step).map(|(label, _)| label.as_str());
                leaves.extend(earlier.flat_map(|label| [label; 4]));
                match self.dice.roll().u32(..10) {
                    0 => {}
                    1..=2 => ours["value"] = format!("add({}, {})", self.pick(&leaves), self.pick(&leaves)).into(),
                    _ => ours["value"] = self.pick(&leaves).into(),
                }
            }
            access["scoptrim"] = ours;
        }
    }
}
