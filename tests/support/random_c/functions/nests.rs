//! Loops in loops: rows of a shaped or flat buffer, and scratch space for each trip.

use super::{Generator, LENGTH, MAX_SIZE};
use crate::support::random_c::braced;

impl Generator {
    pub(super) fn nest(&mut self) -> String {
        let target = self.target();
        let (buffer, [n, m], integer) = (&target.name, self.sizes, self.integer);
        if let Some(rows) = &target.rows {
            let (height, width) = (self.pick(&["6", "5", n]), self.pick(&["8", "8", "7", m]));
            let store = self.assignment(&format!("{rows}[r][c]"), "8 * r + c", LENGTH);
            return self.rows_of(height, width, &store);
        }
        let reach = MAX_SIZE * MAX_SIZE;
        match self.rng.u32(..4) {
            0 if target.has_margin => self.fortran_nest(buffer),
            1 => {
                let at = self.fresh("at");
                let store = self.assignment(&format!("{buffer}[{at}++]"), "c", MAX_SIZE);
                let width = self.pick(&[m, m, "4", "r"]);
                let nest = self.rows_of(n, width, &store);
                format!("{integer} {at} = 0;\n{nest}{}", self.maybe(30, &format!("result += {at};\n")))
            }
            _ => {
                // With a pitch below the width, rows run into each other.
                let (width, pitch) = self.pick(&[(m, m), (m, m), (m, n), ("4", "4"), ("4", "6"), ("4", "3")]);
                let index = format!("r * {pitch} + c");
                let store = self.assignment(&format!("{buffer}[{index}]"), &index, reach);
                self.rows_of(n, width, &store)
            }
        }
    }

    fn rows_of(&mut self, height: &str, width: &str, store: &str) -> String {
        let tested = self.pick(&["r", "c", "c"]);
        let body = self.guarded(store, tested, 8, true);
        let row = braced(&format!("for (int c = 0; c < {width}; c++)"), &body);
        braced(&format!("for (int r = 0; r < {height}; r++)"), &row)
    }

    /// Columns with a leading dimension, counted from 1 on a shifted base.
    fn fortran_nest(&mut self, buffer: &str) -> String {
        let [base, pitch, shift, last, row, column] =
            ["base", "dim", "offset", "i__", "r", "c"].map(|stem| self.fresh(stem));
        let ([n, m], integer) = (self.sizes, self.integer);
        let store = self.assignment(&format!("{base}[{row} + {column} * {pitch}]"), &row, MAX_SIZE + 1);
        let body = self.guarded(&store, &row, MAX_SIZE + 1, true);
        let inner = braced(&format!("{last} = {m};\nfor ({row} = 1; {row} <= {last}; ++{row})"), &body);
        format!(
            "static {integer} {row}, {column};\n{integer} {pitch}, {shift}, {last};\n$ *{base} = {buffer};\n\
             {pitch} = {};\n{shift} = 1 + {pitch};\n{base} -= {shift};\n{}",
            self.pick(&[m, m, n, "6"]),
            braced(&format!("for ({column} = 1; {column} <= {n}; ++{column})"), &inner),
        )
    }

    /// An array that each trip declares, initializes, more or less overwrites, and reads.
    pub(super) fn scratch_per_trip(&mut self) -> String {
        let (scratch, buffer) = (self.fresh("w"), self.target().name);
        let declaration = self.pick(&[
            format!("$ {scratch}[4] = {{0}};\n"),
            format!("$ {scratch}[4] = {{1, 7, r}};\n"),
            format!("$ {scratch}[4];\nmemset({scratch}, 0, sizeof {scratch});\n"),
            format!("static $ {scratch}[4] = {{0}};\n"),
        ]);
        let store = self.assignment(&format!("{scratch}[c]"), "4 * r + c", 4 * MAX_SIZE);
        let header = format!("for (int c = 0; c < {}; c++)", self.pick(&[4, 4, 3]));
        let fill = braced(&header, &self.guarded(&store, "c", 4, true));
        let (first, second) = (self.rng.usize(..4), self.rng.usize(..4));
        let consumer = format!("{buffer}[r] = ({scratch}[{first}] + {scratch}[{second}]) / 2;\n");
        braced(&format!("for (int r = 0; r < {}; r++)", self.sizes[0]), &(declaration + &fill + &consumer))
    }
}
