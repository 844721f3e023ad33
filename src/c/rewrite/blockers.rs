//! Says which one fact stands between a write and its removal, by trying without it.

use std::collections::BTreeSet;

use super::job::{Job, Model, Rewrite};
use crate::c::COptions;
use crate::c::escape::{Liveness, Root};

/// Each blocker, with the token that it is about.
pub fn blockers(job: &Job<'_>, rewrite: &Rewrite<'_>) -> Vec<(usize, String)> {
    let (memory, model, options) = (&job.memory, &rewrite.model, job.input.options);
    let name = |root: Root| root.symbol().map_or("", |symbol| memory.names[symbol].name.as_str());
    let touches =
        || model.lowered.units.iter().flat_map(|unit| unit.touches.iter().map(move |touch| (unit.span.start, touch)));
    let roots =
        BTreeSet::from_iter(touches().map(|(_, touch)| touch.place.root).filter(|root| *root != Root::Anywhere));
    let written = |root: Root| {
        touches().find(|(_, touch)| touch.site.is_some() && touch.place.root == root).map(|(position, _)| position)
    };
    // The roots that lose more stores under other options.
    let gains = |other: &COptions| {
        let Ok(other) = job.hopeful_model(model.scop.isl().clone(), other) else {
            return BTreeSet::new();
        };
        BTreeSet::from_iter(roots.iter().copied().filter(|&root| edit_count(&other, root) > edit_count(model, root)))
    };

    let mut found = Vec::new();
    let overlapping = roots.iter().filter(|&&root| written(root).is_some()).flat_map(|&root| {
        roots
            .iter()
            .filter(move |&&other| other != root && memory.may_overlap(root, other))
            .map(move |&other| (root, other))
    });
    let overlapping = Vec::from_iter(overlapping);
    let is_untested = |&(root, other): &(Root, Root)| {
        !model.assumed_apart.contains(&(root, other)) && !model.assumed_apart.contains(&(other, root))
    };
    let blocked =
        if overlapping.iter().any(is_untested) { gains(&options.clone().assume_no_alias()) } else { BTreeSet::new() };
    for &(root, other) in overlapping.iter().filter(|pair| !rewrite.text.tests.is_empty() || blocked.contains(&pair.0))
    {
        let consequence = if is_untested(&(root, other)) { "" } else { " to drop the run-time test" };
        if !blocked.contains(&root) && (is_untested(&(root, other)) || edit_count(model, root) == 0) {
            continue;
        }
        found.extend(written(root).map(|position| {
            (position, format!("`{}` may overlap `{}`: add restrict{consequence}", name(other), name(root)))
        }));
    }

    let escape = |&root: &Root| {
        if let Liveness::Escapes(at) = memory.liveness(root) { Some((root, at, written(root)?)) } else { None }
    };
    let escaping = Vec::from_iter(roots.iter().filter_map(escape));
    if !escaping.is_empty() {
        let blocked =
            gains(&escaping.iter().fold(options.clone(), |options, (root, ..)| options.temporary(name(*root))));
        for (root, at, position) in escaping.into_iter().filter(|(root, ..)| blocked.contains(root)) {
            found.push((
                position,
                format!("`{}` escapes at line {}, so its writes stay", name(root), job.input.line_of(at)),
            ));
        }
    }
    found
}

fn edit_count(model: &Model<'_>, root: Root) -> usize {
    let stores = model
        .outcome
        .edits
        .iter()
        .filter_map(|edit| Some((edit.access?, edit.is_whole)))
        .filter(|&(id, _)| model.lowered.is_written_in_source(id));
    let on_root = stores
        .filter(|(id, _)| model.lowered.units[id.statement().position()].touches[id.position()].place.root == root);
    on_root.map(|(_, is_whole)| 1 + usize::from(is_whole)).sum()
}
