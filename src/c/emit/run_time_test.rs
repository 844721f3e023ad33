//! The run-time test for what an optimistic model takes for granted.

use std::collections::{BTreeMap, BTreeSet};

use super::formula::Binding;
use super::{Emitter, refusal};
use crate::c::escape::Root;
use crate::sets::{Function, Result, Set, SetError};

/// Address arithmetic is done in this type, where it wraps instead of being undefined.
const ADDRESS: &str = "(__UINTPTR_TYPE__)";

impl Emitter<'_> {
    /// Conditions that all hold if the model is right: the sizes are not excluded, and the roots
    /// of each pair are apart.
    pub(super) fn run_time_tests(&mut self, pairs: &BTreeSet<(Root, Root)>) -> Result<Vec<String>> {
        let known = self.known_at_entry()?;
        let mut tests = Vec::from_iter(self.test(&known.subtract(&self.lowered.excluded)?, &known)?);
        let mut extents = BTreeMap::new();
        for root in pairs.iter().flat_map(|&(first, second)| [first, second]).collect::<BTreeSet<Root>>() {
            extents.insert(root, self.extent(root, &known)?);
        }
        for (first, second) in pairs {
            if let (Some([first_start, first_end]), Some([second_start, second_end])) =
                (&extents[first], &extents[second])
            {
                tests.push(format!("{first_end} <= {second_start} ||\n {second_end} <= {first_start}"));
            }
        }
        Ok(tests)
    }

    /// The first address that the region touches in `root`, and the one past the last. Where it
    /// touches none, they are arbitrary.
    fn extent(&mut self, root: Root, known: &Set) -> Result<Option<[String; 2]>> {
        let name = &self.memory.names[root.symbol().ok_or_else(|| refusal("untraced memory has no extent"))?].name;
        if matches!(root, Root::Variable(_)) {
            return Ok(Some([format!("{ADDRESS}&{name}"), format!("{ADDRESS}&{name} + sizeof {name}")]));
        }
        let mut layouts =
            self.lowered.rows.iter().filter(|((flat, _), _)| *flat == root).map(|(_, rows)| rows.as_slice());
        let rows = layouts.next().unwrap_or(&[]);
        let mut touched: Option<Set> = None;
        for unit in &self.lowered.units {
            let iterators = unit.iterator_names();
            for touch in unit.touches.iter().filter(|touch| touch.place.root == root) {
                let is_same_layout =
                    self.lowered.rows.get(&(root, touch.place.path.clone())).map_or(0, Vec::len) == rows.len();
                let first =
                    touch.place.subscripts[0].as_ref().filter(|_| is_same_layout && layouts.clone().next().is_none());
                let first = first.ok_or_else(|| refusal("one array is indexed with rows of different lengths"))?;
                let values = first.sum.restrict(&touch.runs)?.to_map()?.range()?.exists_parameters(&iterators)?;
                touched = Some(touched.map_or(Ok(values.clone()), |so_far| so_far.union(&values)?.coalesce())?);
            }
        }
        let Some(touched) = touched.map(|touched| touched.intersect_params(&known.params()?)).transpose()? else {
            return Ok(None);
        };
        if touched.is_empty()? {
            return Ok(None);
        }
        let mut size = format!("sizeof *{name}");
        for row in rows {
            size = format!("{size} * {}", self.function(row, known)?.operand(Binding::Atom));
        }
        let mut address = |index: Function| {
            let index = self.function(&index, known)?;
            Ok::<_, SetError>(match index.text.as_str() {
                "0" => format!("{ADDRESS}{name}"),
                _ => format!("{ADDRESS}{name} + {size} * {}", index.operand(Binding::Atom)),
            })
        };
        let last = touched.extreme(0, true)?;
        Ok(Some([address(touched.extreme(0, false)?)?, address(last.add(&last.like(1)?)?)?]))
    }
}
