//! The least value that an integer can have, as a signed number.

use crate::limits::MAX_SIGN_DEPTH;
use crate::llvm::ir::{BlockId, Function};

/// Whether `value` is at least 0 wherever control is in `block`, unless it is poison.
pub fn is_non_negative(function: &Function<'_>, value: &str, block: BlockId) -> bool {
    minimum(function, value, block, MAX_SIGN_DEPTH) >= Some(0)
}

/// `None` unless it is known not to be negative.
fn minimum(function: &Function<'_>, value: &str, block: BlockId, depth: usize) -> Option<i64> {
    let mut least = value.parse().ok().or_else(|| by_definition(function, value, block, depth)).filter(|&own| own >= 0);
    let tests = function.structure().dominators(block).filter_map(|own| function.test_before(own));
    // Outermost first, since an unsigned test says something only once the sign is known.
    for (relation, [tested, constant]) in Vec::from_iter(tests).into_iter().rev() {
        if tested != value {
            continue;
        }
        let Ok(constant) = constant.parse::<i64>() else { continue };
        let implied = match relation {
            "sge" => Some(constant),
            "sgt" => constant.checked_add(1),
            "ugt" if least.is_some() => constant.checked_add(1),
            "ne" if least == Some(constant) => constant.checked_add(1),
            _ => None,
        };
        least = least.max(implied.filter(|&own| own >= 0));
    }
    least
}

fn by_definition(function: &Function<'_>, value: &str, block: BlockId, depth: usize) -> Option<i64> {
    let Some((_, own)) = function.definition(value) else { return by_range(&function.argument(value)?) };
    let depth = depth.checked_sub(1)?;
    let of = |operand| minimum(function, operand, block, depth);
    let of_both = |name| own.intrinsic_on_two(name).map(|(_, operands)| operands.map(of));
    if let Some([first, second]) = of_both("smax") {
        return first.max(second);
    }
    if let Some([first, second]) = of_both("umin") {
        return first.min(second).or(first.or(second).map(|_| 0));
    }
    if let Some([first, second]) = of_both("smin").or_else(|| of_both("umax")) {
        return first.min(second);
    }
    if let Some([first, _]) = of_both("usub.sat") {
        return first.map(|_| 0);
    }
    let is_signed = own.tokens.contains(&"nsw");
    match (own.opcode(), own.binary()) {
        ("zext", _) => of(own.extended()?.1).or(Some(0)),
        ("sext", _) => of(own.extended()?.1),
        ("add", Some((_, [first, second]))) if is_signed => {
            of(first)?.checked_add(second.parse().ok().or_else(|| of(second))?)
        }
        ("mul", Some((_, [first, second]))) if is_signed => of(first)?.checked_mul(of(second)?),
        ("shl", Some((_, [first, _]))) if is_signed => of(first),
        ("lshr", Some((_, [_, shift]))) => (of(shift)? > 0).then_some(0),
        _ => None,
    }
}

/// From an attribute such as `range(i64 0, 1024)`, unless that wraps around.
fn by_range(attributes: &[&str]) -> Option<i64> {
    let start = attributes.iter().position(|word| *word == "range")?;
    let ["(", _, low, ",", high, ..] = attributes[start + 1..] else { return None };
    let (low, high) = (low.parse::<i64>().ok()?, high.parse::<i64>().ok()?);
    (low < high).then_some(low)
}
