//! The iteration space of one write, as SVG. Each fate has a shape of its own as well as a colour.
//!
//! The last two dimensions are the rows and columns of a panel, and the others choose the panel.
//! Of a long dimension, both ends are drawn.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Set, SetError};
use maud::{Markup, html};

use super::findings::Fate;
use super::printable;

const MAX_PANELS: usize = 8;
const PANELS_PER_ROW: usize = 4;
/// A stride up to this is drawn to scale.
const MAX_BLANKS: i64 = 4;
const CELL: usize = 20;
const CHARACTER: usize = 7;
const LEGEND_WIDTH: usize = 390;
const INK: &str = "#333";

pub struct Plot {
    names: Vec<String>,
    fates: BTreeMap<Vec<i64>, Fate>,
    /// `n = 8, m = 8`
    pub sizes: String,
    /// Whether some instances are not drawn.
    pub is_cut: bool,
}

/// How many values are drawn at each end of a dimension.
fn reach(dimension: usize, dimensions: usize) -> u32 {
    match (dimensions, dimensions - dimension) {
        (1, _) => 16,
        (2, _) => 10,
        (_, ..=2) => 6,
        (3, _) => 4,
        (..=6, _) => 2,
        _ => 1,
    }
}

/// The outline around the origin, the colour, and whether it is filled.
fn mark(fate: Fate) -> (&'static str, &'static str, bool) {
    match fate {
        Fate::Kept => ("m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0", "#0060a8", true),
        Fate::Overwritten => ("m-5-5l10 10m0-10l-10 10", "#d55e00", false),
        Fate::Dead => ("m-5-5h10v10h-10z", "#8a4f9e", false),
        Fate::Redundant => ("m0-5l5.5 10h-11z", "#00845f", false),
    }
}

fn symbol(fate: Fate, (x, y): (usize, usize), title: Option<String>) -> Markup {
    let (outline, colour, is_filled) = mark(fate);
    html! {
        path class=[title.is_some().then(|| fate.name())] d={ "M" (x) " " (y) (outline) } stroke=(colour) stroke-width="2"
            fill=(if is_filled { colour } else { "transparent" }) {
            @if let Some(title) = title { title { (title) } }
        }
    }
}

/// The mark alone, to stand in a line of text.
pub fn icon(fate: Fate) -> Markup {
    html! { svg.icon viewBox="0 0 14 14" aria-hidden="true" { (symbol(fate, (7, 7), None)) } }
}

/// Cuts the panels down to `MAX_PANELS`, and keeps first those whose mix of fates is new. The first
/// `outer` coordinates choose the panel.
fn keep_telling_panels(fates: &mut BTreeMap<Vec<i64>, Fate>, outer: usize) {
    let mut panels: BTreeMap<Vec<i64>, BTreeSet<Fate>> = BTreeMap::new();
    for (point, fate) in fates.iter() {
        panels.entry(point[..outer].to_vec()).or_default().insert(*fate);
    }
    let mut seen = BTreeSet::new();
    let (new, repeated): (Vec<_>, Vec<_>) = panels.iter().partition(|(_, mix)| seen.insert(*mix));
    let kept = BTreeSet::from_iter(new.into_iter().chain(repeated).take(MAX_PANELS).map(|(panel, _)| &panel[..]));
    fates.retain(|point, _| kept.contains(&point[..outer]));
}

impl Plot {
    pub fn new(
        instances: &Set,
        removed: &[(Fate, &Set)],
        iterators: &[Option<String>],
        sample: &[(String, i64)],
    ) -> Result<Self, SetError> {
        let values = Vec::from_iter(sample.iter().map(|(name, value)| (name.as_str(), *value)));
        let drawn = instances.corners(&values, |dimension| reach(dimension, iterators.len()))?;
        let mut fates = BTreeMap::from_iter(drawn.points(&values)?.into_iter().map(|point| (point, Fate::Kept)));
        for (fate, part) in removed {
            let mut points = part.intersect(&drawn)?.points(&values)?;
            if points.is_empty() {
                // It lies in the middle, and must not go unseen.
                points = part.intersect(instances)?.corners(&values, |_| 1)?.points(&values)?;
            }
            fates.extend(points.into_iter().map(|point| (point, *fate)));
        }
        keep_telling_panels(&mut fates, iterators.len().saturating_sub(2));
        let name =
            |(position, name): (usize, &Option<String>)| name.as_deref().map_or(format!("i{position}"), printable);
        Ok(Self {
            names: iterators.iter().enumerate().map(name).collect(),
            is_cut: instances.count_at(&values) != Ok(fates.len() as u64),
            sizes: Vec::from_iter(values.iter().map(|(name, value)| format!("{} = {value}", printable(name))))
                .join(", "),
            fates,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.fates.is_empty()
    }

    /// The value in each cell along `dimension`; `None` stands for values that are left out.
    fn axis(&self, dimension: Option<usize>) -> Vec<Option<i64>> {
        let Some(dimension) = dimension else { return vec![Some(0)] };
        let values = BTreeSet::from_iter(self.fates.keys().map(|point| point[dimension]));
        let reach = i64::from(reach(dimension, self.names.len()));
        let (first, last) = (values.first().copied().unwrap_or(0), values.last().copied().unwrap_or(0));
        let is_left_out = |value: i64| value.saturating_sub(first) >= reach && last.saturating_sub(value) >= reach;
        let mut cells: Vec<Option<i64>> = Vec::new();
        for value in values {
            if let Some(&Some(previous)) = cells.last() {
                let is_long = value.saturating_sub(previous) > MAX_BLANKS || (previous + 1..value).any(is_left_out);
                if is_long { cells.push(None) } else { cells.extend((previous + 1..value).map(Some)) }
            }
            cells.push(Some(value));
        }
        cells
    }

    /// `title` says in words what it shows.
    pub fn svg(&self, title: &str) -> Markup {
        let dimensions = self.names.len();
        let (across, down) = (dimensions.checked_sub(1), dimensions.checked_sub(2));
        let (columns, rows, outer) = (self.axis(across), self.axis(down), down.unwrap_or(0));
        let digits =
            |axis: &[Option<i64>]| axis.iter().flatten().map(|value| value.to_string().len()).max().unwrap_or(1);
        let left = down.map_or(8, |down| 10 + CHARACTER * digits(&rows).max(self.names[down].chars().count() + 2));
        let top = 6 + if across.is_some() { 32 } else { 0 } + if outer > 0 { 16 } else { 0 };
        let (width, height) = (left + CELL * columns.len() + 14, top + CELL * rows.len() + 10);
        // Long numbers label only every few columns.
        let period = (CHARACTER * digits(&columns)).div_ceil(CELL);
        let points = Vec::from_iter(&self.fates);
        let panels = Vec::from_iter(points.chunk_by(|first, second| first.0[..outer] == second.0[..outer]));
        let centre = |axis: &[Option<i64>], value: i64| {
            CELL * axis.iter().position(|cell| *cell == Some(value)).unwrap_or(0) + CELL / 2
        };
        let named = |point: &[i64]| {
            Vec::from_iter(self.names.iter().zip(point).map(|(name, value)| format!("{name} = {value}"))).join(", ")
        };
        let label = |cell: &Option<i64>| cell.map_or("…".to_owned(), |value| value.to_string());
        let all_width = (width * panels.len().min(PANELS_PER_ROW)).max(LEGEND_WIDTH);
        let legend = height * panels.len().div_ceil(PANELS_PER_ROW) + 10;
        html! {
            svg.plot xmlns="http://www.w3.org/2000/svg" role="img" aria-label=(title) width=(all_width) height=(legend + 14)
                viewBox={ "0 0 " (all_width) " " (legend + 14) } font-family="sans-serif" font-size="11" fill=(INK) {
                rect width="100%" height="100%" fill="#fff" {}
                @for (index, panel) in panels.iter().enumerate() {
                    g transform={ "translate(" (width * (index % PANELS_PER_ROW)) " " (height * (index / PANELS_PER_ROW)) ")" } {
                        @if outer > 0 { text x=(left) y="14" font-weight="bold" { (named(&panel[0].0[..outer])) } }
                        rect x=(left) y=(top) width=(CELL * columns.len()) height=(CELL * rows.len()) fill="#f6f7f9" stroke="#c9ced6" {}
                        @if let Some(across) = across {
                            text x=(left) y=(top - 21) font-style="italic" { (self.names[across]) " →" }
                            @for (column, cell) in columns.iter().enumerate().filter(|(at, cell)| at % period == 0 || cell.is_none() && period == 1) {
                                text x=(left + CELL * column + CELL / 2) y=(top - 5) text-anchor="middle" { (label(cell)) }
                            }
                        }
                        @if let Some(down) = down {
                            text x=(left - 5) y=(top - 5) text-anchor="end" font-style="italic" { (self.names[down]) " ↓" }
                            @for (row, cell) in rows.iter().enumerate() {
                                text x=(left - 5) y=(top + CELL * row + CELL / 2 + 4) text-anchor="end" { (label(cell)) }
                            }
                        }
                        @for (point, fate) in *panel {
                            @let at = |axis: &[Option<i64>], dimension: Option<usize>| centre(axis, dimension.map_or(0, |own| point[own]));
                            (symbol(**fate, (left + at(&columns, across), top + at(&rows, down)), Some(format!("{} {}", fate.name(), named(point)))))
                        }
                    }
                }
                @for (fate, x) in Fate::ALL.into_iter().zip([16, 86, 200, 274]) {
                    (symbol(fate, (x, legend), None))
                    text x=(x + 11) y=(legend + 4) font-size="12" { (fate.name()) }
                }
            }
        }
    }
}
