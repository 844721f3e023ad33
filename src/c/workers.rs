//! Shares the functions of a file among threads.
//!
//! Functions of one size are often alike, so each batch of them works in one isl context, and finds much of its work
//! done. The batches do not depend on the number of threads, and so neither does the result.

use std::cmp::Reverse;

use super::input::Input;
use crate::Error;
use crate::limits::C_STACK_BYTES;
use crate::sets::{self, Context, map_in_threads};

/// A batch ends once its functions have this many tokens.
const TOKENS_PER_BATCH: usize = 6_000;

/// The result of `work` for each of the `functions`, in order. `tokens` gives the size of one.
pub fn map_functions<'a, Function: Sync, T>(
    input: Input<'a>,
    functions: &[Function],
    tokens: impl Fn(&Function) -> usize,
    new_context: fn() -> sets::Result<Context>,
    work: impl Fn(Input<'a>, &Context, &Function) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let mut order = Vec::from_iter(0..functions.len());
    order.sort_by_key(|&index| Reverse(tokens(&functions[index])));
    let mut size = 0;
    let ends_batch = |&index: &usize| {
        size = if size >= TOKENS_PER_BATCH { 0 } else { size } + tokens(&functions[index]);
        size >= TOKENS_PER_BATCH
    };
    let batches = Vec::from_iter(order.split_inclusive(ends_batch));
    let work_on = |input: Input<'a>, batch: &[usize]| {
        let isl = new_context()?;
        let results: Result<Vec<T>, Error> = batch.iter().map(|&index| work(input, &isl, &functions[index])).collect();
        isl.forget();
        results
    };
    let Input { source, tokens, program, marked, compiler, options, simplifier } = input;
    let results = match simplifier.shareable() {
        Some(settings) => map_in_threads(&batches, options.threads, C_STACK_BYTES, |batch| {
            work_on(Input { source, tokens, program, marked, compiler, options, simplifier: settings.driver() }, batch)
        }),
        None => batches.iter().map(|batch| work_on(input, batch)).collect(),
    };
    let results = results.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten();
    let mut placed = Vec::from_iter(order.iter().zip(results));
    placed.sort_by_key(|(index, _)| *index);
    Ok(placed.into_iter().map(|(_, result)| result).collect())
}
