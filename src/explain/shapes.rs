//! The instances that a write loses, in words.

use crate::analysis::{Part, large_within};
use crate::model::Scop;
use crate::sets::{Function, Result, Set};

/// A set that restricts each iterator by itself.
struct Product {
    /// One for each iterator that it restricts.
    ranges: Vec<String>,
    has_stride: bool,
}

/// `None` unless what goes, or what stays, is a box or a stride. Sizes at which the loops are short do not count.
pub(super) fn shape_in_words(scop: &Scop, part: &Part, sizes: &[(String, i64)]) -> Result<Option<String>> {
    let large = large_within(&part.before, Set::always(scop.isl())?, &scop.context)?;
    let all = part.before.intersect_params(&large)?;
    let names = scop.statement(part.statement).input_domain.dimension_names()?;
    let names = Vec::from_iter((0..).zip(names).map(|(position, name)| name.unwrap_or(format!("i{position}"))));
    let sizes = Vec::from_iter(sizes.iter().map(|(name, value)| (name.as_str(), *value)));
    let product = |set: Set| Product::of(&set.coalesce()?, &all, &names, &sizes);
    if let Some(Product { ranges, has_stride }) = product(all.subtract(&part.after)?)? {
        return Ok(Some(format!("the {} {}", if has_stride { "stride" } else { "box" }, ranges.join(", "))));
    }
    Ok(product(all.intersect(&part.after)?)?.map(|Product { ranges, has_stride }| {
        format!("{} {}", if has_stride { "all but the stride" } else { "the border around" }, ranges.join(", "))
    }))
}

impl Product {
    fn of(set: &Set, all: &Set, names: &[String], sizes: &[(&str, i64)]) -> Result<Option<Self>> {
        if !all.params()?.is_subset(&set.params()?)? {
            return Ok(None);
        }
        let mut product = Self { ranges: Vec::new(), has_stride: false };
        for (position, name) in names.iter().enumerate() {
            let (own, whole) = (set.projection(position)?, all.projection(position)?);
            if whole.is_subset(&own)? {
                continue;
            }
            let Some(step) = step_of(&own, sizes)? else { return Ok(None) };
            let bound = |is_greatest: bool| {
                linear_text(
                    &own.extreme(0, is_greatest)?
                        .gist(&Set::always(all.context())?.intersect_params(&all.params()?)?)?,
                )
            };
            let (Some(first), Some(last)) = (bound(false)?, bound(true)?) else { return Ok(None) };
            product.ranges.push(match step {
                _ if first == last => format!("{name} = {first}"),
                1 => format!("{name} from {first} to {last}"),
                _ => format!("{name} from {first} to {last} in steps of {step}"),
            });
            product.has_stride |= step > 1;
        }
        Ok((!product.ranges.is_empty() && set.product_of_projections()?.intersect(all)?.is_subset(set)?)
            .then_some(product))
    }
}

/// The distance between the values of `line` at these sizes, if that is always the same.
fn step_of(line: &Set, sizes: &[(&str, i64)]) -> Result<Option<i64>> {
    let starts = line.run_starts()?.points(sizes)?;
    let [first, second, ..] = &starts[..] else { return Ok(Some(1)) };
    let step = second[0] - first[0];
    let is_even = starts.windows(2).all(|pair| pair[1][0] - pair[0][0] == step);
    Ok((is_even && starts.len() > 2 && line.count_at(sizes)? == starts.len() as u64).then_some(step))
}

/// `2 * n - 1`
fn linear_text(function: &Function) -> Result<Option<String>> {
    let Some((factors, constant)) = function.as_linear()? else { return Ok(None) };
    let named = factors.iter().map(|(name, factor)| match factor.abs() {
        1 => (*factor, name.clone()),
        size => (*factor, format!("{size} * {name}")),
    });
    let mut terms = Vec::from_iter(named);
    if constant != 0 || terms.is_empty() {
        terms.push((constant, constant.abs().to_string()));
    }
    let mut text = String::new();
    for (value, term) in terms {
        text += match (text.is_empty(), value < 0) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        text += &term;
    }
    Ok(Some(text))
}
