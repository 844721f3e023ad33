//! Taking functions apart, and putting one into another.

use super::Function;
use crate::sets::{Context, Result, Set};

fn parameters() -> Result<(Function, Function)> {
    let context = Context::new()?;
    Ok((Function::parameter(&context, "n")?, Function::parameter(&context, "m")?))
}

#[test]
fn one_piece_of_integers_is_linear_wherever_it_is_defined() -> Result<()> {
    let (n, m) = parameters()?;
    let function = n.times(1 << 70)?.add(&n.like(-5)?)?.restrict(&n.lt(&m)?)?;
    assert_eq!(function.as_linear()?, Some((vec![("n".to_owned(), 1 << 70)], -5)));
    assert_eq!(n.like(7)?.as_linear()?, Some((Vec::new(), 7)));
    Ok(())
}

#[test]
fn divisions_fractions_and_other_numbers_of_pieces_are_not_linear() -> Result<()> {
    let (n, m) = parameters()?;
    let half_of_even = n.floor_div(2)?.gist(&n.floor_mod(2)?.eq(&n.like(0)?)?)?;
    for function in [n.floor_div(2)?, half_of_even, n.min(&m)?, n.restrict(&n.lt(&n)?)?] {
        assert_eq!(function.as_linear()?, None);
    }
    Ok(())
}

#[test]
fn each_piece_is_defined_everywhere() -> Result<()> {
    let (n, m) = parameters()?;
    let least = n.min(&m)?;
    let pieces = least.pieces()?;
    assert_eq!(pieces.len(), 2);
    for (condition, piece) in pieces {
        assert!(piece.domain()?.is_equal(&Set::always(n.context())?)?);
        assert!(condition.is_subset(&piece.eq(&least)?)?);
    }
    Ok(())
}

#[test]
fn a_substituted_parameter_is_gone() -> Result<()> {
    let (n, m) = parameters()?;
    let of = |x: &Function| x.floor_div(3)?.add(&m)?.max(&x.like(4)?)?.restrict(&x.like(0)?.le(x)?);
    let value = m.times(2)?.min(&m.like(9)?)?.add(&n.sub(&n)?)?;
    let result = of(&n)?.substitute("n", &value)?;
    assert!(result.to_map()?.is_equal(&of(&value)?.to_map()?)?);
    assert_eq!(result.domain()?.parameters()?, ["m"]);
    Ok(())
}

#[test]
fn substituting_an_absent_parameter_only_restricts() -> Result<()> {
    let (_, m) = parameters()?;
    let positive = m.like(0)?.lt(&m)?;
    let result = m.substitute("n", &m.like(1)?.restrict(&positive)?)?;
    assert!(result.to_map()?.is_equal(&m.restrict(&positive)?.to_map()?)?);
    Ok(())
}
