//! Checks that schedules give each instance one time, and brings them to one length.

use super::relations::Relations;
use crate::Error;
use crate::model::Statement;
use crate::sets::{Map, Set};

/// The instances of `domain`, all of which `schedule` must place once.
pub fn check(schedule: &Map, domain: &Set, relations: &Relations) -> Result<Set, Error> {
    let scheduled = schedule.domain()?;
    let timed = schedule.intersect_domain(domain)?;
    if !(schedule.is_single_valued()? || relations.holds(&timed, Map::is_single_valued)?) {
        return Err(Error::new("the schedule gives an instance several times"));
    }
    if domain.is_subset(&scheduled)? {
        return Ok(domain.clone());
    }
    let missing = domain.subtract(&scheduled)?;
    if !missing.intersect_params(&relations.context)?.is_empty()? {
        return Err(Error::new(format!("the schedule gives no time to {missing}")));
    }
    Ok(domain.intersect(&scheduled)?)
}

/// Pads the shorter schedules with zeros, as isl does.
pub fn pad(statements: &mut [Statement], relations: &Relations) -> Result<(), Error> {
    let lengths = statements.iter().map(|statement| statement.schedule.output_dimensions());
    let lengths = lengths.collect::<Result<Vec<usize>, _>>()?;
    let longest = lengths.iter().copied().max().unwrap_or(0);
    let isl = relations.context.context();
    for (statement, &length) in statements.iter_mut().zip(&lengths) {
        for _ in length..longest {
            statement.schedule = statement.schedule.append_output(0)?;
        }
        statement.time_constants =
            statement.time_constants.iter().copied().chain(vec![Some(0); longest - length]).collect();
    }
    for (short, &length) in statements.iter().zip(&lengths).filter(|&(_, &length)| length < longest) {
        isl.charge(statements.len() as u64 / 16)?;
        for (long, _) in statements.iter().zip(&lengths).filter(|&(_, &other)| other > length) {
            if padding_decides(short, long, length)? {
                let message = format!(
                    "the schedule is shorter than that of {}, and their order is unclear: give both one length",
                    long.name
                );
                return Err(Error::new(message).under("schedule").under_item("statements", short.id.0));
            }
        }
    }
    Ok(())
}

/// Whether zeros put `short` after an instance of `long` that extends its time. Other readers put
/// a time before all that extend it.
fn padding_decides(short: &Statement, long: &Statement, length: usize) -> crate::sets::Result<bool> {
    let mut constants = short.time_constants[..length].iter().zip(long.time_constants.iter());
    if constants.any(|pair| matches!(pair, (Some(first), Some(second)) if first != second)) {
        return Ok(false);
    }
    let [short, long] = [short, long].map(|statement| statement.schedule.intersect_domain(&statement.domain));
    let (short, long) = (short?, long?);
    let same_start = long.select_outputs(0..length)?.apply_range(&short.select_outputs(0..length)?.reverse()?)?;
    Ok(!long.lex_lt(&short)?.is_disjoint(&same_start)?)
}
