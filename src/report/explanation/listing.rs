//! The source beside its result, line by line.

use std::ops::RangeInclusive;

use maud::{Markup, html};
use similar::{Algorithm, DiffTag};

use super::printable;
use crate::limits::MAX_LISTING_LINES;

/// Lines before a region that stay in view, for the head of its function.
const LEAD: usize = 4;
const SHORTEST_FOLD: usize = 4;

pub struct Listing {
    pub source: String,
    pub result: String,
}

struct Row<'a> {
    /// For the source and the result: a line's number and text.
    sides: [Option<(usize, &'a str)>; 2],
    is_changed: bool,
}

impl Listing {
    /// Whether the listing has an anchor for this line of the source.
    pub fn has_line(&self, line: usize) -> bool {
        line <= MAX_LISTING_LINES
    }

    fn rows(&self) -> Vec<Row<'_>> {
        let [old, new] = [&self.source, &self.result].map(|text| Vec::from_iter(text.lines().take(MAX_LISTING_LINES)));
        // A run-time test only indents the lines under it.
        let [bare_old, bare_new] =
            [&old, &new].map(|lines| Vec::from_iter(lines.iter().map(|line| line.trim().trim_end_matches(','))));
        let mut rows = Vec::new();
        for step in similar::capture_diff_slices(Algorithm::Patience, &bare_old, &bare_new) {
            let (tag, mut left, mut right) = step.as_tag_tuple();
            for _ in 0..left.len().max(right.len()) {
                let sides = [left.next().map(|at| (at + 1, old[at])), right.next().map(|at| (at + 1, new[at]))];
                rows.push(Row { sides, is_changed: tag != DiffTag::Equal });
            }
        }
        rows
    }

    /// Unchanged lines outside `regions` are folded away.
    pub fn html(&self, regions: &[RangeInclusive<usize>]) -> Markup {
        let is_folded = |row: &Row<'_>| {
            let is_near = |line: usize| {
                regions.iter().any(|own| (own.start().saturating_sub(LEAD)..=own.end() + 1).contains(&line))
            };
            !regions.is_empty() && !row.is_changed && row.sides[0].is_some_and(|(line, _)| !is_near(line))
        };
        let (rows, longest) = (self.rows(), self.source.lines().count().max(self.result.lines().count()));
        html! {
            div.row.head { span {} strong { "Source" } span {} strong { "Result" } }
            @for run in rows.chunk_by(|first, second| is_folded(first) == is_folded(second)) {
                @if is_folded(&run[0]) && run.len() >= SHORTEST_FOLD {
                    details { summary { (run.len()) " unchanged lines" } @for own in run { (row(own)) } }
                } @else {
                    @for own in run { (row(own)) }
                }
            }
            @if longest > MAX_LISTING_LINES { p { "Only the first " (MAX_LISTING_LINES) " lines are shown." } }
        }
    }
}

fn row(row: &Row<'_>) -> Markup {
    html! {
        div.row id=[row.sides[0].map(|(line, _)| format!("L{line}"))] {
            @for (side, (class, sign)) in row.sides.iter().zip([("old", "−"), ("new", "+")]) {
                @let is_marked = row.is_changed && side.is_some();
                span.number { @if let Some((line, _)) = side { (line) } @if is_marked { (sign) } @else { " " } }
                code class=[is_marked.then_some(class)] { @if let Some((_, text)) = side { (printable(text)) } }
            }
        }
    }
}
