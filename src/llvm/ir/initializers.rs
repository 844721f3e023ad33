//! The zeros and ones in the initializer of a constant global.

use super::tokens::{comma_separated, is_number, tokens};
use crate::limits::MAX_TABLE_ELEMENTS;
use crate::model::Constant;

/// With one of these, the program may run with other contents than the module shows.
const REPLACEABLE: [&str; 7] =
    ["weak", "linkonce", "common", "external", "extern_weak", "appending", "externally_initialized"];
/// With one of these, no other shared object can replace it.
const LOCAL: [&str; 5] = ["private", "internal", "dso_local", "hidden", "protected"];

/// The elements of the global that `line` defines, if it is constant and they all have the type `element`.
pub fn elements(line: &str, element: &str, has_interposition: bool) -> Option<Vec<Option<Constant>>> {
    let tokens = tokens(line);
    let (words, rest) = tokens.split_at(tokens.iter().position(|&word| word == "constant")?);
    let has = |list: &[&str]| words.iter().any(|word| list.contains(word));
    if has(&REPLACEABLE) || has_interposition && !has(&LOCAL) {
        return None;
    }
    let mut reader = Reader { element, found: Vec::new() };
    reader.typed_value(comma_separated(&rest[1..])[0])?;
    Some(reader.found)
}

/// With only one type of element, no structure has padding.
struct Reader<'a> {
    element: &'a str,
    found: Vec<Option<Constant>>,
}

impl Reader<'_> {
    fn typed_value(&mut self, tokens: &[&str]) -> Option<()> {
        let (ty, value) = tokens.split_at(type_length(tokens)?);
        let count = self.count(ty)?;
        let end = self.found.len().checked_add(count).filter(|&end| end as u64 <= MAX_TABLE_ELEMENTS)?;
        match value {
            ["zeroinitializer"] => self.found.resize(end, Some(Constant::NO_BITS)),
            ["c", string] => {
                self.found.extend(bytes_of(string)?.iter().map(|own| Constant::of_literal(&own.to_string())))
            }
            [number] if is_number(number) => self.found.push(Constant::of_literal(number)),
            ["[", items @ .., "]"] | ["{", items @ .., "}"] | ["<", "{", items @ .., "}", ">"] => {
                comma_separated(items).into_iter().try_for_each(|item| self.typed_value(item))?;
            }
            _ => self.found.resize(end, None),
        }
        (self.found.len() == end).then_some(())
    }

    /// How many elements the type has.
    fn count(&self, ty: &[&str]) -> Option<usize> {
        match ty {
            [scalar] if *scalar == self.element => Some(1),
            ["[", length, "x", inner @ .., "]"] => self.count(inner)?.checked_mul(length.parse().ok()?),
            ["{", fields @ .., "}"] | ["<", "{", fields @ .., "}", ">"] => {
                comma_separated(fields).into_iter().try_fold(0, |sum, field| self.count(field)?.checked_add(sum))
            }
            _ => None,
        }
    }
}

/// How many of the `tokens` spell the type that they start with.
fn type_length(tokens: &[&str]) -> Option<usize> {
    let mut depth = 0;
    let last = tokens.iter().position(|token| {
        depth += i32::from(["[", "{", "<"].contains(token)) - i32::from(["]", "}", ">"].contains(token));
        depth == 0
    });
    last.map(|last| last + 1)
}

/// LLVM prints a backslash twice, and each byte that is no plain character as two digits after one.
fn bytes_of(string: &str) -> Option<Vec<u8>> {
    let (mut rest, mut bytes) = (string.strip_prefix('"')?.strip_suffix('"')?.as_bytes(), Vec::new());
    loop {
        let (byte, length) = match rest {
            [] => return Some(bytes),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', ..] => (u8::from_str_radix(str::from_utf8(rest.get(1..3)?).ok()?, 16).ok()?, 3),
            [plain, ..] => (*plain, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
