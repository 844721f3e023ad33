//! Subscripts that stay in bounds, values that cannot overflow, and conditions.

use crate::support::random_c::loops::{Bounded, Loop};
use crate::support::random_c::{Generator, Shape, Variable};

/// One element, as C text.
#[derive(Clone)]
pub struct Place {
    pub variable: Variable,
    pub text: String,
}

impl Generator {
    pub(super) fn place(&mut self, variable: Variable, nest: &[Loop]) -> Place {
        let subscripts = match variable.shape {
            Shape::Scalar => String::new(),
            Shape::Pointer if nest.len() > 1 && self.chance(55) => format!("[{}]", self.flat_subscript(nest)),
            Shape::Pointer => format!("[{}]", self.subscript(nest, -64, 255)),
            Shape::Vector => format!("[{}]", self.subscript(nest, 0, 15)),
            Shape::Matrix => {
                let outer = &nest[..nest.len().saturating_sub(1)];
                let (row, column) = (self.subscript(outer, 0, 13), self.subscript(nest, 0, 13));
                if self.chance(12) { format!("[{column}][{row}]") } else { format!("[{row}][{column}]") }
            }
        };
        Place { variable, text: format!("{}{subscripts}", variable.name) }
    }

    pub(super) fn any_place(&mut self, nest: &[Loop]) -> Place {
        let variable = self.variable();
        self.place(variable, nest)
    }

    pub(super) fn load(&mut self, place: &Place) -> String {
        self.variables_read.insert(place.variable.name);
        place.text.clone()
    }

    /// Iterators stay within -3..=12, so this stays within a pointer's padding.
    fn flat_subscript(&mut self, nest: &[Loop]) -> String {
        let (row, column) = (&nest[nest.len() - 2].iterator, &nest[nest.len() - 1].iterator);
        let width = if self.chance(55) { "16".to_string() } else { self.size().text };
        format!("{} * {width} + {}", row.text, column.text)
    }

    fn subscript(&mut self, nest: &[Loop], lowest: i32, highest: i32) -> String {
        let index = match nest.last() {
            Some(inner) if inner.iterator.low >= lowest && inner.iterator.high <= highest && self.chance(65) => {
                return inner.name.to_string();
            }
            Some(_) if self.chance(92) => self.index(nest),
            _ if self.chance(20) => self.size().plus(-1),
            _ => Bounded::constant(self.rng.i32(0..3)),
        };
        let index = index.plus((lowest - index.low).max(0));
        if index.high > highest {
            "0".to_string()
        } else if index.low >= 0 && index.high < 16 && self.chance(6) {
            format!("indices@[{}]", index.text)
        } else {
            index.text
        }
    }

    /// A quasi-affine function of an iterator of `nest`, which must not be empty.
    fn index(&mut self, nest: &[Loop]) -> Bounded {
        let iterator = self.pick(nest).iterator;
        let (i, low, high) = (&iterator.text, iterator.low, iterator.high);
        match self.rng.u32(..24) {
            0 | 1 => Bounded::new(format!("2 * {i}"), 2 * low, 2 * high),
            2 | 3 => {
                let size = self.size();
                Bounded::new(format!("{} - 1 - {i}", size.text), size.low - 1 - high, size.high - 1 - low)
            }
            4 => Bounded::new(format!("{i} / 2"), low / 2, high / 2),
            5 => Bounded::new(format!("({i} - 3) / 2"), (low - 3) / 2, (high - 3) / 2),
            6 => Bounded::new(format!("{i} % 2"), low.clamp(-1, 0), 1),
            7 => Bounded::new(format!("({i} - 2) % 3"), -2, 2),
            8 => Bounded::new(format!("(({i} - 1) >> 1)"), (low - 1) >> 1, (high - 1) >> 1),
            9 => Bounded::new(format!("({i} < 2 ? 0 : {i} - 2)"), 0, (high - 2).max(0)),
            10 => Bounded::new(format!("(unsigned char)({i} - 1) % 5"), 0, 4),
            _ => iterator.plus(self.pick(&[-1, -1, 0, 1, 1, 2])),
        }
    }

    pub(super) fn constant(&mut self) -> String {
        let choices = match self.element {
            "int" => ["0", "0", "0", "1", "1", "-1", "7", "scale@"],
            "float" => ["0", "0.0f", "0.0f", "1.0f", "1.0f", "-0.0f", "0.1f", "scale@"],
            _ => ["0", "0.0", "0.0", "1.0", "1.0", "-0.0", "0.1", "scale@"],
        };
        self.pick(&choices).to_string()
    }

    pub(super) fn read(&mut self, nest: &[Loop]) -> String {
        match self.rng.u32(..100) {
            0..2 if !nest.is_empty() => "CURRENT@".to_string(),
            2..4 => format!("AT@({})", self.subscript(nest, -64, 255)),
            4 => "FIRST_TEMPORARY@".to_string(),
            5 => format!("peek@({})", self.pick(&["a", "b"])),
            _ => {
                let place = self.any_place(nest);
                self.load(&place)
            }
        }
    }

    pub(super) fn value(&mut self, nest: &[Loop]) -> String {
        match self.rng.u32(..100) {
            0..15 => self.constant(),
            15..23 if !nest.is_empty() => format!("($)({})", self.index(nest).text),
            23..27 => format!("{} ? {} : {}", self.condition(nest), self.read(nest), self.constant()),
            27..50 => self.read(nest),
            _ => {
                let operand = self.read(nest);
                self.computed_from(&operand, nest)
            }
        }
    }

    pub(super) fn computed_from(&mut self, x: &str, nest: &[Loop]) -> String {
        let suffix = if self.element == "float" { "f" } else { "" };
        match (self.element, self.rng.u32(..12)) {
            (_, 0..3) => format!("{x} + 1"),
            (_, 3) => format!("-{x}"),
            ("int", 4) => format!("abs({x})"),
            ("int", 5) => format!("(signed char){x}"),
            ("int", 6 | 7) => format!("{x} * 3 % 101"),
            ("int", _) => format!("({x} + {}) / 2", self.read(nest)),
            (_, 4) => self.pick(&[format!("sqrt{suffix}(fabs{suffix}({x}))"), format!("floor{suffix}({x})")]),
            (_, 5) => format!("(float){x}"),
            (_, 6 | 7) => format!("{x} * 0.75{suffix}"),
            _ => format!("0.5{suffix} * ({x} {} {})", self.pick(&["+", "-"]), self.read(nest)),
        }
    }

    pub(super) fn condition(&mut self, nest: &[Loop]) -> String {
        match self.rng.u32(..10) {
            0..6 => self.affine_condition(nest),
            6..9 => self.data_condition(nest),
            _ => {
                let connective = self.pick(&["&&", "&&", "||"]);
                format!("{} {connective} {}", self.affine_condition(nest), self.data_condition(nest))
            }
        }
    }

    fn affine_condition(&mut self, nest: &[Loop]) -> String {
        let comparison = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
        let Some((inner, outer)) = nest.split_last() else {
            return format!("{} {comparison} {}", self.size().text, self.rng.i32(1..4));
        };
        let i = &inner.iterator.text;
        match (self.rng.u32(..8), outer.last()) {
            (0 | 1, _) => format!("{i} % 2 == {}", self.rng.i32(0..2)),
            (2, _) => format!("{} {comparison} {}", self.index(nest).text, self.rng.i32(1..4)),
            (3..6, Some(outer)) => format!("{i} {comparison} {}", outer.iterator.text),
            (3 | 6, _) => format!("{i} {comparison} {}", self.size().plus(-1).text),
            _ => format!("{i} {comparison} {}", self.rng.i32(1..4)),
        }
    }

    fn data_condition(&mut self, nest: &[Loop]) -> String {
        format!("{} {} {}", self.read(nest), self.pick(&["<", ">"]), self.rng.i32(0..3))
    }
}
