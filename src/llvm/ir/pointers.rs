//! Where pointers come from, and which objects they may point into.

use std::collections::BTreeSet;

use super::tokens::{comma_separated, is_local, tokens};
use super::{BlockId, Function, Instruction, array_stem};

/// The arguments, globals, allocations and loaded pointers that an address may come from, as Polly spells them.
pub type Roots = BTreeSet<String>;

/// A place at a constant distance from a pointer argument.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Field<'a> {
    pub argument: &'a str,
    pub offset: u64,
}

/// No pointer is wider.
const POINTER_BYTES: usize = 8;

pub fn bytes_without_padding(name: &str) -> Option<usize> {
    match name {
        "i8" => Some(1),
        "i16" | "half" | "bfloat" => Some(2),
        "i32" | "float" => Some(4),
        "i64" | "double" => Some(8),
        _ => None,
    }
}

/// The size of such a type, or of an array of it.
pub fn bytes_of(ty: &[&str]) -> Option<u64> {
    match ty {
        [scalar] => bytes_without_padding(scalar).map(|bytes| bytes as u64),
        ["[", length, "x", element @ .., "]"] => bytes_of(element)?.checked_mul(length.parse().ok()?),
        _ => None,
    }
}

/// The tokens of the pointers that `instruction` derives its result from. `None` for a root.
fn sources<'a>(instruction: &Instruction<'a>) -> Option<Vec<&'a str>> {
    match instruction.opcode() {
        "getelementptr" => Some(instruction.field(1)),
        "select" => Some([instruction.field(1), instruction.field(2)].concat()),
        "phi" => Some(instruction.incoming().iter().flat_map(|(value, _)| value.to_vec()).collect()),
        "bitcast" | "addrspacecast" | "freeze" | "inttoptr" | "ptrtoint" => Some(instruction.field(0)),
        _ if instruction.calls_intrinsic("") || instruction.tokens.contains(&"returned") => {
            Some(instruction.arguments().concat())
        }
        _ => None,
    }
}

impl<'a> Function<'a> {
    /// The values that these tokens of pointers start from.
    pub fn root_values<'t>(&self, mut pending: Vec<&'t str>) -> BTreeSet<&'t str>
    where
        'a: 't,
    {
        let (mut seen, mut roots) = (BTreeSet::new(), BTreeSet::new());
        while let Some(value) = pending.pop() {
            if !value.starts_with(['%', '@']) || !seen.insert(value) {
                continue;
            }
            match self.definition(value).and_then(|(_, instruction)| sources(instruction)) {
                Some(sources) => pending.extend(sources),
                None => {
                    roots.insert(value);
                }
            }
        }
        roots
    }

    /// The `getelementptr`s that lead to the address of `access`, last first. In unreachable code an instruction may use
    /// itself, so there may be no end to them.
    pub fn address_steps(&self, access: &Instruction<'a>) -> impl Iterator<Item = &Instruction<'a>> + use<'_, 'a> {
        let step_before = |own: &Instruction<'a>| {
            let (_, definition) = self.definition(own.field(1).last()?)?;
            (definition.opcode() == "getelementptr").then_some(definition)
        };
        std::iter::successors(step_before(access), move |own| step_before(own))
    }

    /// Those values, and the other names of each.
    pub fn roots(&self, pointers: Vec<&str>) -> Roots {
        let mut roots = Roots::from_iter(self.root_values(pointers).into_iter().map(array_stem));
        let mut aliased = Vec::from_iter(roots.iter().cloned());
        while let Some(name) = aliased.pop() {
            aliased.extend(self.globals.aliases_of(&name).iter().filter(|&other| roots.insert(other.clone())).cloned());
        }
        roots
    }

    /// Whether `value` is computed without any PHI of the blocks in which things `vary`.
    pub fn is_fixed(&self, value: &str, vary: &dyn Fn(BlockId) -> bool) -> bool {
        let (mut pending, mut seen) = (vec![value], BTreeSet::new());
        while let Some(value) = pending.pop() {
            match self.definition(value).filter(|(block, _)| vary(*block) && seen.insert(value)) {
                Some((_, own)) if own.opcode() == "phi" => return false,
                Some((_, own)) => pending.extend(own.locals()),
                None => {}
            }
        }
        true
    }

    /// The type and attributes of an argument.
    pub fn argument(&self, name: &str) -> Option<Vec<&'a str>> {
        let all = tokens(self.header);
        let start = all.iter().position(|token| token.starts_with('@'))? + 2;
        let end = all.iter().rposition(|token| *token == name).filter(|&end| is_local(name) && end >= start)?;
        comma_separated(&all[start..end]).pop().map(<[_]>::to_vec)
    }

    /// The one that a plain `load` of an integer or pointer reads.
    pub fn field_read_by(&self, load: &Instruction<'a>) -> Option<Field<'a>> {
        let ["load", ty, ",", "ptr", address, ..] = load.tokens[..] else { return None };
        let (argument, offset) = match self.definition(address) {
            Some((_, step)) => step.constant_step()?,
            None => (address, 0),
        };
        let is_argument = is_local(argument) && self.definition(argument).is_none();
        (is_argument && (ty == "ptr" || ty.starts_with('i')))
            .then_some(Field { argument, offset: offset.try_into().ok()? })
    }

    /// The alignment with which what `load` reads can also be read where the function starts, if it can.
    pub fn alignment_at_entry(&self, load: &Instruction<'a>) -> Option<u64> {
        let (field, ty) = (self.field_read_by(load)?, load.accessed_type());
        let attributes = self.argument(field.argument)?;
        let bytes = if ty == "ptr" { POINTER_BYTES } else { bytes_without_padding(&ty)? } as u64;
        let is_inside = field.offset.checked_add(bytes)? <= number_after(&attributes, "dereferenceable")?;
        is_inside.then(|| 1 << (number_after(&attributes, "align").unwrap_or(1) | field.offset).trailing_zeros())
    }
}

/// The 8 of `align 8` or `dereferenceable(8)`.
pub fn number_after(words: &[&str], attribute: &str) -> Option<u64> {
    words.iter().skip_while(|word| **word != attribute).skip(1).find(|word| **word != "(")?.parse().ok()
}
