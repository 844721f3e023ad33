//! Finds scalars that are really several, because Polly spells both `%t.1` and `%t_1` `MemRef_t_1`.
//!
//! One LLVM value has one write, and one PHI has one read. More of them under a name that a dot
//! could have given is a sign of two values.

use std::collections::BTreeMap;

use crate::model::StatementSpec;

pub fn suspicious_scalars(statements: &[StatementSpec]) -> Vec<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for access in statements.iter().flat_map(|statement| &statement.accesses) {
        let Some((name, true)) = target(&access.relation) else { continue };
        let stem = name.strip_suffix("__phi").unwrap_or(name);
        let could_collide = stem.strip_prefix("MemRef_").is_some_and(|stem| stem.contains('_'));
        if could_collide && access.is_write == (stem == name) {
            *counts.entry(name).or_default() += 1;
        }
    }
    counts.into_iter().filter(|&(_, count)| count > 1).map(|(name, _)| name.to_owned()).collect()
}

/// The name of the array in the text of a relation, and whether it has no dimensions.
pub fn target(relation: &str) -> Option<(&str, bool)> {
    let (name, subscripts) = relation.rsplit_once("->")?.1.split_once('[')?;
    Some((name.trim(), subscripts.trim_start().starts_with(']')))
}
