//! Counts, offsets, values and conditions.

use super::{Generator, LENGTH, MAX_SIZE};

/// An integer expression that is never negative. It can be an operand of `+` or of a comparison.
#[derive(Clone)]
pub struct Count {
    pub text: String,
    pub max: usize,
}

/// `N` and `M` stand for the sizes.
const COUNTS: [(&str, usize); 13] = [
    ("N", MAX_SIZE),
    ("N", MAX_SIZE),
    ("N", MAX_SIZE),
    ("M", MAX_SIZE),
    ("N + 1", MAX_SIZE + 1),
    ("N + 2", MAX_SIZE + 2),
    ("N + M", 2 * MAX_SIZE),
    ("2 * N", 2 * MAX_SIZE),
    ("N * M", MAX_SIZE * MAX_SIZE),
    ("4", 4),
    ("8", 8),
    ("(int)(sizeof table@ / sizeof *table@)", 8),
    ("48", LENGTH),
];

impl Count {
    pub fn constant(value: usize) -> Self {
        Self { text: value.to_string(), max: value }
    }

    /// `base` moved on by this many.
    pub fn after(&self, base: &str) -> String {
        if self.max == 0 { base.to_owned() } else { format!("{base} + {}", self.text) }
    }

    pub fn in_bytes(&self) -> String {
        if self.text.contains('+') {
            format!("({}) * sizeof($)", self.text)
        } else {
            format!("{} * sizeof($)", self.text)
        }
    }
}

impl Generator {
    pub(super) fn any_count(&mut self) -> Count {
        let (text, max) = self.pick(&COUNTS);
        Count { text: self.with_sizes(text), max }
    }

    pub(super) fn count(&mut self) -> Count {
        if self.chance(80) { self.pick(&self.usual_counts.clone()) } else { self.any_count() }
    }

    pub(super) fn with_sizes(&self, text: &str) -> String {
        text.replace('N', self.sizes[0]).replace('M', self.sizes[1])
    }

    /// Where a run of `reach` elements starts in a buffer.
    pub(super) fn offset(&mut self, reach: usize) -> Count {
        let offset = match self.rng.u32(..100) {
            0..70 => Count::constant(0),
            70..87 => Count::constant(1),
            87..94 => Count::constant(2),
            _ => Count { text: self.sizes[0].to_owned(), max: MAX_SIZE },
        };
        if offset.max + reach <= LENGTH { offset } else { Count::constant(0) }
    }

    /// An element of some buffer. Here and below, `index` lies in `0..reach`.
    pub(super) fn load(&mut self, index: &str, reach: usize) -> String {
        let source = self.source();
        if self.chance(10) {
            return format!("{}[{}]", source.name, self.rng.usize(..4));
        }
        format!("{}[{}]", source.name, self.offset(reach).after(index))
    }

    pub(super) fn constant(&mut self) -> String {
        self.pick(&["0", "0", "0", "1", "7"]).to_owned()
    }

    pub(super) fn value(&mut self, index: &str, reach: usize) -> String {
        let is_real = matches!(self.element, "float" | "double");
        match self.rng.u32(..100) {
            0..28 => self.constant(),
            28..36 => index.to_owned(),
            36..64 => self.load(index, reach),
            64..78 => format!("{} + 1", self.load(index, reach)),
            78..84 if is_real => {
                let special = self.pick(&["NAN", "NAN", "INFINITY", "-0.0"]);
                format!("{} > 9 ? {special} : {}", self.load(index, reach), self.load(index, reach))
            }
            84..88 if is_real => format!("__builtin_fabs({})", self.load(index, reach)),
            _ => format!("({} + {}) / 2", self.load(index, reach), self.load(index, reach)),
        }
    }

    /// A store to `place`, which it names once.
    pub(super) fn assignment(&mut self, place: &str, index: &str, reach: usize) -> String {
        if self.chance(8) { format!("{place} += 2;\n") } else { format!("{place} = {};\n", self.value(index, reach)) }
    }

    /// A test of `index`, which is affine or depends on data.
    pub(super) fn test_in_loop(&mut self, index: &str, reach: usize) -> String {
        if self.chance(35) {
            return format!("{} > {}", self.load(index, reach), self.pick(&[1, 4, 8]));
        }
        let test = self.pick(&["I < 1", "I >= 2", "I == 3", "I >= M", "I + 1 >= N", "(I) % 2 == 0", "I < 1 || I > 4"]);
        self.with_sizes(test).replace('I', index)
    }

    /// A test outside loops, which is affine or depends on data.
    pub(super) fn test(&mut self) -> String {
        if self.chance(50) {
            return format!("{} > {}", self.load("0", 1), self.pick(&[1, 4, 8]));
        }
        let test = self.pick(&["N == 0", "N < 2", "N > 3", "N > M", "M == 1", "N % 2", "N < 1 || M < 1"]);
        self.with_sizes(test)
    }
}
