//! One pass over a buffer: each way to count, to address the element, and to skip it.

use super::expressions::Count;
use super::{Generator, LENGTH};
use crate::support::random_c::braced;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Up,
    Down,
    UntilEqual,
    /// From 1, to a copy of the bound, as f2c writes it.
    Fortran,
    While,
    WhileDecrementing,
    DoWhile,
    EndlessWithBreak,
    StoppedByData,
    SteppedByData,
}

impl Form {
    /// Whether `continue` still steps the counter.
    fn steps_in_header(self) -> bool {
        matches!(self, Self::Up | Self::Down | Self::UntilEqual | Self::Fortran | Self::WhileDecrementing)
    }
}

/// How a loop finds the element that it stores to.
#[derive(Default)]
struct Cursor {
    declaration: String,
    /// What it adds to the start and to the step of a `for` header.
    start: String,
    step: String,
    place: String,
    /// A use of its final value.
    afterwards: String,
}

impl Generator {
    pub(super) fn sweep(&mut self) -> String {
        use Form::*;
        let form = if self.chance(35) {
            Up
        } else {
            let counted = [Down, UntilEqual, Fortran, Fortran, While, While, WhileDecrementing, DoWhile];
            self.pick(&[&counted[..], &[EndlessWithBreak, StoppedByData, SteppedByData]].concat())
        };
        let count = self.count();
        let is_shared = self.shares_counter && self.chance(80);
        let counter = if is_shared { "i".to_owned() } else { self.fresh("k") };
        let index = if form == Fortran { format!("{counter} - 1") } else { counter.clone() };
        let cursor = self.cursor(form, &counter, &index, count.max);
        let store = self.assignment(&cursor.place, &index, count.max);
        let body = self.guarded(&store, &index, count.max, form.steps_in_header());

        let mut code = cursor.declaration.clone();
        let declares_in_header = !is_shared && matches!(form, Up | Down) && cursor.start.is_empty() && self.chance(75);
        if !is_shared && !declares_in_header {
            let storage = if form == Fortran { self.maybe(60, "static ") } else { String::new() };
            code += &format!("{storage}{} {counter};\n", self.integer);
        }
        let declaration = if declares_in_header { format!("{} ", self.integer) } else { String::new() };
        code += &self.counting(form, &declaration, &counter, &count, &cursor, &body);
        if !declares_in_header {
            code += &self.maybe(20, &format!("result += {counter};\n"));
        }
        code + &self.maybe(30, &cursor.afterwards)
    }

    /// The loop around `body`. A `do` loop may run once where `count` is 0.
    fn counting(
        &mut self,
        form: Form,
        declaration: &str,
        k: &str,
        count: &Count,
        cursor: &Cursor,
        body: &str,
    ) -> String {
        let (bound, Cursor { start, step, .. }) = (&count.text, cursor);
        let for_loop = |first: &str, test: String, next: String| {
            braced(&format!("for ({declaration}{k} = {first}{start}; {test}; {next}{step})"), body)
        };
        let from_zero = |header: &str, body: String| format!("{k} = 0;\n{}", braced(header, &body));
        match form {
            Form::Up => for_loop("0", format!("{k} < {bound}"), format!("{k}++")),
            Form::Down => for_loop(&format!("{bound} - 1"), format!("{k} > -1"), format!("--{k}")),
            Form::UntilEqual => for_loop("0", format!("{k} != {bound}"), format!("{k} += 1")),
            Form::Fortran => {
                let last = self.fresh("i__");
                let counted = for_loop("1", format!("{k} <= {last}"), format!("++{k}"));
                format!("{} {last};\n{last} = {bound};\n{counted}", self.integer)
            }
            Form::While => from_zero(&format!("while ({k} < {bound})"), format!("{body}{k}++;\n")),
            Form::WhileDecrementing => {
                let test = self.pick(&["--", "-- > 0"]);
                format!("{k} = {bound};\n{}", braced(&format!("while ({k}{test})"), body))
            }
            Form::DoWhile => {
                let repeated = format!("{} while (++{k} < {bound});\n", braced("do", body).trim_end());
                let guarded = braced(&format!("if ({bound} > 0)"), &repeated);
                format!("{k} = 0;\n{}", self.pick(&[repeated, guarded]))
            }
            Form::EndlessWithBreak => from_zero("for (;;)", format!("if ({k} >= {bound})\n  break;\n{body}++{k};\n")),
            Form::StoppedByData => {
                let header = format!("while ({k} < {bound} && {} < 9)", self.load(k, count.max));
                from_zero(&header, format!("{body}{k}++;\n"))
            }
            Form::SteppedByData => {
                let next = format!("{k} += 1 + ({} > 4);\n", self.load(k, count.max));
                from_zero(&format!("while ({k} < {bound})"), format!("{body}{next}"))
            }
        }
    }

    fn cursor(&mut self, form: Form, counter: &str, index: &str, reach: usize) -> Cursor {
        let (target, offset) = (self.target(), self.offset(reach));
        let (buffer, integer, first) = (&target.name, self.integer, &offset.text);
        let has_header = matches!(form, Form::Up | Form::Down | Form::UntilEqual | Form::Fortran);
        let has_room_after = offset.max + reach < LENGTH;
        match self.rng.u32(..100) {
            0..70 if form == Form::Fortran && target.has_margin => {
                let base = self.fresh("base");
                let declaration = format!("$ *{base} = {};\n--{base};\n", offset.after(buffer));
                Cursor { declaration, place: format!("{base}[{counter}]"), ..Cursor::default() }
            }
            0..14 => {
                let at = self.fresh("at");
                let stores_next = has_room_after && self.chance(50);
                Cursor {
                    declaration: format!("{integer} {at} = {first};\n"),
                    place: format!("{buffer}[{at}++]"),
                    afterwards: if stores_next {
                        format!("{buffer}[{at}] = 7;\n")
                    } else {
                        format!("result += {at};\n")
                    },
                    ..Cursor::default()
                }
            }
            14..28 => {
                let p = self.fresh("p");
                let stores_next = has_room_after && self.chance(50);
                Cursor {
                    declaration: format!("$ *{p} = {};\n", offset.after(buffer)),
                    place: format!("*{p}++"),
                    afterwards: if stores_next {
                        format!("*{p} = 7;\n")
                    } else {
                        format!("result += {p} - {buffer};\n")
                    },
                    ..Cursor::default()
                }
            }
            28..42 if has_header => {
                let second = self.fresh("j");
                let stride = if offset.max + 2 * reach <= LENGTH { self.pick(&[1, 2]) } else { 1 };
                Cursor {
                    declaration: format!("{integer} {second};\n"),
                    start: format!(", {second} = {first}"),
                    step: format!(", {second} += {stride}"),
                    place: format!("{buffer}[{second}]"),
                    afterwards: format!("result += {second};\n"),
                }
            }
            _ => Cursor { place: format!("{buffer}[{}]", offset.after(index)), ..Cursor::default() },
        }
    }

    /// A loop body that runs `store` at most once.
    pub(super) fn guarded(&mut self, store: &str, index: &str, reach: usize, may_continue: bool) -> String {
        if self.chance(55) {
            return store.to_owned();
        }
        let test = self.test_in_loop(index, reach);
        match self.rng.u32(..9) {
            0 | 1 if may_continue => format!("if ({test})\n  continue;\n{store}"),
            2 => self.pick(&[format!("if ({test})\n  break;\n{store}"), format!("{store}if ({test})\n  break;\n")]),
            3 => {
                let label = self.fresh("next");
                format!("if ({test})\n  goto {label};\n{store}{label}:;\n")
            }
            4 | 7 => {
                let flag = self.fresh("inside");
                let setting = self.pick(&[
                    format!("int {flag} = 1;\nif ({test})\n  {flag} = 0;\n"),
                    format!("const int {flag} = {test};\n"),
                ]);
                setting + &braced(&format!("if ({flag})"), store)
            }
            5 => braced(&format!("if ({test})"), &self.exit()) + store,
            6 => {
                let other = self.pick(&["result += 1;\n", store]);
                braced(&format!("if ({test})"), store) + &braced("else", other)
            }
            _ => braced(&format!("if ({test})"), store),
        }
    }

    /// A loop that counts with a pointer.
    pub(super) fn pointer_range(&mut self) -> String {
        let (count, target) = (self.count(), self.target());
        let (p, end, from) = (self.fresh("p"), self.fresh("end"), self.fresh("from"));
        let first = self.offset(count.max).after(&target.name);
        let mut code = format!("$ *{p} = {first}, *{end} = {};\n", count.after(&p));
        let value = if self.chance(50) {
            code += &format!("const $ *{from} = {};\n", self.source().name);
            format!("*{from}++")
        } else {
            self.constant()
        };
        code += &self.pick(&[
            format!("while ({p} != {end})\n  *{p}++ = {value};\n"),
            format!("for (; {p} < {end}; ++{p})\n  *{p} = {value};\n"),
            format!("while ({end} != {p})\n  *--{end} = {value};\n"),
        ]);
        code + &self.maybe(25, &format!("result += {p} - {};\n", target.name))
    }

    /// A few stores without a loop.
    pub(super) fn single_stores(&mut self) -> String {
        let buffer = self.target().name;
        let store = |_| {
            let index = self.pick(&["0", "0", "1", "3", self.sizes[0]]);
            self.assignment(&format!("{buffer}[{index}]"), index, super::MAX_SIZE + 1)
        };
        (0..3).map(store).collect()
    }
}
