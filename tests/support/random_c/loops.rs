//! Loop headers, and integer expressions with the values they can take.

use crate::support::random_c::{Generator, ITERATORS, braced, indent, is_unsigned};

/// The checks keep `n` and `m` within these.
const SMALLEST_SIZE: i32 = -3;
const LARGEST_SIZE: i32 = 9;

/// An expression of signed type whose value lies in `low..=high`.
#[derive(Clone)]
pub struct Bounded {
    pub text: String,
    pub low: i32,
    pub high: i32,
}

impl Bounded {
    pub fn new(text: impl Into<String>, low: i32, high: i32) -> Self {
        Self { text: text.into(), low, high }
    }

    pub fn constant(value: i32) -> Self {
        Self::new(value.to_string(), value, value)
    }

    pub fn plus(&self, offset: i32) -> Self {
        let text = match offset {
            0 => self.text.clone(),
            1.. => format!("{} + {offset}", self.text),
            _ => format!("{} - {}", self.text, -offset),
        };
        Self::new(text, self.low + offset, self.high + offset)
    }
}

#[derive(Clone)]
pub struct Loop {
    header: String,
    pub name: &'static str,
    pub iterator: Bounded,
}

impl Generator {
    pub(super) fn size(&mut self) -> Bounded {
        let name = self.pick(&["n", "n", "n", "m"]);
        Bounded::new(as_signed(name, self.size_type), SMALLEST_SIZE, LARGEST_SIZE)
    }

    /// Returns `outer` with `count` more loops inside it, as far as iterators last.
    pub(super) fn deepen(&mut self, outer: &[Loop], count: usize) -> Vec<Loop> {
        let mut nest = outer.to_vec();
        for depth in (outer.len()..ITERATORS.len()).take(count) {
            let (name, iterator_type) = (ITERATORS[depth], self.iterator_types[depth]);
            let (control, low, high) = if is_unsigned(iterator_type) {
                self.unsigned_control(name, iterator_type)
            } else {
                self.signed_control(name, nest.last())
            };
            let declaration = if self.declares_iterators_first { String::new() } else { format!("{iterator_type} ") };
            let iterator = Bounded::new(as_signed(name, iterator_type), low, high.max(low));
            nest.push(Loop { header: format!("for ({declaration}{control})"), name, iterator });
        }
        nest
    }

    /// Puts `body` in the loops of `nest` from `depth` on.
    pub(super) fn wrap(&mut self, nest: &[Loop], depth: usize, mut body: String) -> String {
        let mut is_one_statement = body.lines().count() == 1;
        for level in (depth..nest.len()).rev() {
            if self.chance(1) {
                let (condition, jump) = (self.condition(&nest[..=level]), self.pick(&["break", "continue"]));
                body = format!("if ({condition})\n  {jump};\n{body}");
                is_one_statement = false;
            }
            let header = &nest[level].header;
            body = if is_one_statement { format!("{header}\n{}", indent(&body)) } else { braced(header, &body) };
            is_one_statement = true;
        }
        body
    }

    /// The three clauses of a `for`, with the least and greatest value of the iterator.
    fn signed_control(&mut self, i: &str, outer: Option<&Loop>) -> (String, i32, i32) {
        let (lower, upper) = (self.lower_bound(outer), self.upper_bound(outer));
        let (first, end, last) = (&lower.text, &upper.text, upper.plus(-1).text);
        let stride = self.pick(&[2, 2, 3]);
        let control = match self.rng.u32(..100) {
            0..10 => format!("{i} = {last}; {i} >= {first}; {i}--"),
            10..18 => format!("{i} = {first}; {i} < {end}; {i} += {stride}"),
            18..21 => format!("{i} = {last}; {i} >= {first}; {i} -= {stride}"),
            21..24 => format!("{i} = {first}; {i} != max@({first}, {end}); ++{i}"),
            24..32 => format!("{i} = {first}; {i} <= {last}; ++{i}"),
            32..34 => format!("{i} = {first}; {end} > {i}; {i} = {i} + 1"),
            34..36 => format!("{i} = {first}; {i} < {end} && {i} < 6; {i}++"),
            _ => format!("{i} = {first}; {i} < {end}; {i}++"),
        };
        (control, lower.low, upper.high - 1)
    }

    fn unsigned_control(&mut self, i: &str, iterator_type: &str) -> (String, i32, i32) {
        let size = self.pick(&["n", "n", "m"]);
        let end =
            if is_unsigned(self.size_type) { size.to_string() } else { format!("({iterator_type})max@({size}, 0)") };
        let control = match self.rng.u32(..16) {
            0 => return (format!("{i} = {end}; {i} > 0; {i}--"), 1, LARGEST_SIZE),
            1 => format!("{i} = {end}; {i}-- > 0;"),
            // Ends by wrapping around.
            2 => format!("{i} = {end} - 1; {i} < {end}; {i}--"),
            3 => format!("{i} = 0; {i} != {end}; {i}++"),
            4 => format!("{i} = 1; {i} < {end}; {i} += 2"),
            5 | 6 => format!("{i} = 1; {i} + 1 < {end}; {i}++"),
            _ => format!("{i} = 0; {i} < {end}; {i}++"),
        };
        (control, 0, LARGEST_SIZE - 1)
    }

    fn lower_bound(&mut self, outer: Option<&Loop>) -> Bounded {
        let n = self.size().text;
        match (self.rng.u32(..100), outer) {
            (0..14, _) => Bounded::constant(self.pick(&[1, 1, 2])),
            (14..18, _) => Bounded::constant(-2),
            (18..21, _) => Bounded::new(format!("max@(0, {n} - 3)"), 0, LARGEST_SIZE - 3),
            (21..24, _) => Bounded::new(format!("{n} / 2"), SMALLEST_SIZE / 2, LARGEST_SIZE / 2),
            (24..36, Some(outer)) => outer.iterator.plus(self.rng.i32(0..=1)),
            _ => Bounded::constant(0),
        }
    }

    fn upper_bound(&mut self, outer: Option<&Loop>) -> Bounded {
        let size = self.size();
        let n = &size.text;
        let at_most_size = |text: String| Bounded::new(text, SMALLEST_SIZE, LARGEST_SIZE);
        match (self.rng.u32(..100), outer) {
            (0..10, _) => size.plus(self.pick(&[-1, -1, 1])),
            (10..17, _) => Bounded::new(self.pick(&["4", "4", "FOUR@", "four@"]), 4, 4),
            (17..21, _) => at_most_size(format!("min@({n}, {})", as_signed("m", self.size_type) + " + 1")),
            (21..24, _) => at_most_size(format!("floord@({n}, 2) + 1")),
            (24..29, _) => at_most_size(self.pick(&[
                format!("{n} / 2 + 1"),
                format!("({n} >> 1) + 2"),
                format!("{n} % 3 + 2"),
                format!("({n} > 3 ? 3 : {n})"),
            ])),
            (29..41, Some(outer)) => outer.iterator.plus(self.rng.i32(0..=1)),
            _ => size,
        }
    }
}

fn as_signed(name: &str, integer_type: &str) -> String {
    if is_unsigned(integer_type) { format!("(int){name}") } else { name.to_string() }
}
