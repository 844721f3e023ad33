//! The memory that statements work on: where it comes from, how it starts, and what else points into it.

use super::expressions::Count;
use super::{Generator, LENGTH};
use crate::support::random_c::braced;

/// The zone of all memory that the caller may pass twice.
pub const SHARED_ZONE: &str = "shared";

#[derive(Clone)]
pub struct Buffer {
    /// An array or a pointer with `LENGTH` elements.
    pub name: String,
    /// Buffers of different zones do not overlap. `None` may overlap any.
    zone: Option<String>,
    /// The same memory, as 6 rows of 8.
    pub rows: Option<String>,
    /// Whether a pointer to 8 elements before its start is valid.
    pub has_margin: bool,
    pub is_local: bool,
}

impl Buffer {
    pub fn of_caller(name: &str, zone: &str) -> Self {
        Self { has_margin: true, is_local: false, ..Self::local(name, zone) }
    }

    fn local(name: &str, zone: &str) -> Self {
        Self { name: name.to_owned(), zone: Some(zone.to_owned()), rows: None, has_margin: false, is_local: true }
    }

    pub fn is_apart_from(&self, other: &Self) -> bool {
        self.zone.is_some() && other.zone.is_some() && self.zone != other.zone
    }
}

impl Generator {
    /// Often the last one again, so that stores meet.
    pub(super) fn target(&mut self) -> Buffer {
        let target = match self.last_target.clone() {
            Some(last) if self.chance(55) => last,
            _ => self.pick(&self.buffers.clone()),
        };
        self.last_target = Some(target.clone());
        target
    }

    pub(super) fn source(&mut self) -> Buffer {
        let source = self.pick(&self.buffers.clone());
        self.buffers_read.insert(source.name.clone());
        source
    }

    /// Declares one or two more buffers, with a value in each element.
    pub(super) fn declare_buffers(&mut self) -> String {
        let name = self.fresh("t");
        let code = match self.rng.u32(..100) {
            0..22 => self.array(&name),
            22..29 => self.static_array(&name),
            29..57 => self.allocation(&name),
            57..69 => self.shaped_array(&name),
            69..81 => self.two_views(&name),
            81..93 => self.arena_views(&name),
            _ => self.chosen_pointer(&name),
        };
        self.last_target = self.buffers.last().cloned();
        code
    }

    fn array(&mut self, name: &str) -> String {
        self.buffers.push(Buffer::local(name, name));
        if self.chance(55) {
            let initializer = self.pick(&["{0}", "{0}", "{0}", "{1, 1, 7}", "{[2] = 7, [5] = 1}", "{b[0], 1}"]);
            return format!("$ {name}[{LENGTH}] = {initializer};\n");
        }
        let fill = self.pick(&[
            format!("memset({name}, 0, sizeof {name});\n"),
            format!("for (size_t x = 0; x < sizeof {name} / sizeof {name}[0]; x++)\n  {name}[x] = 1;\n"),
        ]);
        format!("$ {name}[{LENGTH}];\n{fill}")
    }

    fn static_array(&mut self, name: &str) -> String {
        self.buffers.push(Buffer::local(name, name));
        let fill = if self.chance(40) { self.fill(name, &Count::constant(LENGTH)) } else { String::new() };
        format!("static $ {name}[{LENGTH}]{};\n{fill}", self.pick(&["", " = {0}", " = {7, 1}"]))
    }

    fn allocation(&mut self, name: &str) -> String {
        let mut length = Count::constant(LENGTH);
        if self.chance(25) {
            length.text += &self.with_sizes(" + N");
        }
        self.buffers.push(Buffer::local(name, name));
        self.allocate(name, &length)
    }

    fn allocate(&mut self, name: &str, length: &Count) -> String {
        let bytes = length.in_bytes();
        let (call, release) = self.pick(&[
            (format!("malloc({bytes})"), format!("free({name});\n")),
            (format!("calloc({}, sizeof *{name})", length.text), format!("free({name});\n")),
            (format!("take@(0, {bytes})"), format!("give@(0, {name});\n")),
        ]);
        let mut code = format!("$ *{name} = {}{call};\n", self.maybe(50, "($ *)"));
        code += &self.null_test(name);
        self.releases.insert_str(0, &release);
        if !call.starts_with("calloc") {
            code += &self.fill(name, length);
        }
        code
    }

    fn null_test(&mut self, name: &str) -> String {
        match self.rng.u32(..4) {
            0 => String::new(),
            1 => format!("if (!{name})\n  abort();\n"),
            _ => braced(&format!("if ({name} == NULL)"), &self.exit()),
        }
    }

    fn fill(&mut self, name: &str, length: &Count) -> String {
        if self.chance(40) {
            return format!("memset({name}, 0, {});\n", length.in_bytes());
        }
        format!("for (int x = 0; x < {}; x++)\n  {name}[x] = {};\n", length.text, self.pick(&["0", "0", "7", "x"]))
    }

    fn shaped_array(&mut self, name: &str) -> String {
        let rows = self.fresh("rows");
        self.buffers.push(Buffer { rows: Some(rows.clone()), ..Buffer::local(name, name) });
        let view = self.pick(&[format!("$ *{name} = ($ *){rows};\n"), format!("$ *const {name} = ($ *)&{rows};\n")]);
        if self.chance(50) {
            return format!("$ {rows}[6][8] = {};\n{view}", self.pick(&["{{0}}", "{{1, 7}, {7}}"]));
        }
        format!("$ {rows}[6][8];\n{view}{}", self.fill(name, &Count::constant(LENGTH)))
    }

    /// Two pointers into one object, which overlap or just do not.
    fn two_views(&mut self, name: &str) -> String {
        let (whole, other) = (self.fresh("g"), self.fresh("t"));
        let code = if self.chance(50) {
            format!("$ {whole}[{}] = {{0}};\n", 2 * LENGTH)
        } else {
            self.allocate(&whole, &Count::constant(2 * LENGTH))
        };
        self.buffers.extend([name, &other].map(|view| Buffer::local(view, &whole)));
        let second = self.pick(&["G + 8", "G + 1", "&G[N]", "&G[N]", "G + 48", "&G[47]"]);
        format!("{code}$ *{name} = &{whole}[0];\n$ *{other} = {};\n", self.with_sizes(second).replace('G', &whole))
    }

    /// Two casts into the bytes that the caller lends.
    fn arena_views(&mut self, name: &str) -> String {
        let (untyped, other) = (self.fresh("raw"), self.fresh("t"));
        self.buffers.extend([name, &other].map(|view| Buffer::local(view, "arena")));
        let start = self.pick(&["64", "72", "64 + 4 * sizeof($)", "64 + 48 * sizeof($)", "512"]);
        format!("void *{untyped} = &arena[64];\n$ *{name} = ($ *){untyped};\n$ *{other} = ($ *)(arena + {start});\n")
    }

    fn chosen_pointer(&mut self, name: &str) -> String {
        let (test, first, second) = (self.test(), self.source().name, self.source().name);
        self.buffers.push(Buffer { zone: None, ..Buffer::local(name, name) });
        self.pick(&[
            format!("$ *{name} = ({test}) ? {first} : {second};\n"),
            format!("$ *{name} = {first};\nif ({test})\n  {name} = {second};\n"),
        ])
    }

    /// Lets a part of each local buffer reach the caller, but for a few that stay unread.
    pub(super) fn use_locals(&mut self) -> String {
        let mut code = String::new();
        for Buffer { name, .. } in self.buffers.clone().into_iter().filter(|buffer| buffer.is_local) {
            let is_read = self.buffers_read.contains(&name);
            if self.chance(if is_read { 50 } else { 85 }) {
                let count = self.count();
                let element = format!("{name}[{}]", self.offset(count.max).after("x"));
                let statement = self.pick(&[format!("out[x] = {element}"), format!("result = result / 2 + {element}")]);
                code += &format!("for (int x = 0; x < {}; x++)\n  {statement};\n", count.text);
            } else if !is_read {
                code += &format!("(void){name};\n");
            }
        }
        code
    }
}
