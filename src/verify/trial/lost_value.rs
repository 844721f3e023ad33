//! Shows a difference at sizes that are too large to run.
//!
//! A write without a stated value stores a value of its own. If that can flow into a live-out element
//! in the first SCoP, and the second never computes it, the element differs.

use super::difference::{access_at, cell_name};
use super::{borrowed, sizes_near};
use crate::limits::MAX_LOST_VALUE_HOPS;
use crate::model::{Access, AccessId, Scop, Value};
use crate::sets::{Map, Result, Set};
use crate::verify::Counterexample;
use crate::verify::proof::{Observer, Stores, feeds, share_a_time};

pub fn follow(scop: &Scop, lost: AccessId, instances: Set) -> Result<Option<Counterexample>> {
    let Some(sizes) = sizes_near(scop, &instances, &vec![2; scop.parameters.len()])? else { return Ok(None) };
    // Among ties, the order that lets the value take one hop may rule out the next.
    for (index, statement) in scop.statements().enumerate() {
        for other in scop.statements().take(index + 1) {
            if share_a_time(statement, other)? {
                return Ok(None);
            }
        }
    }
    let start = instances.with_values(&borrowed(&sizes))?.identity()?;
    // { Lost[] -> Inst[] } whose stored value depends on a lost one.
    let mut carriers = vec![(scop.access(lost), start)];
    for _ in 0..MAX_LOST_VALUE_HOPS {
        let mut next: Vec<(&Access, Map)> = Vec::new();
        for (write, mut carried) in carriers {
            let writes = Vec::from_iter(scop.writes().filter(|other| other.array == write.array));
            let mut stores = Stores::new(scop, write, &write.instances()?, &writes)?;
            let mut hops = Vec::new();
            for read in scop.accesses().filter(|read| !read.is_write() && read.array == write.array) {
                let mut pairs = stores.seen_by(&Observer { read: read.id, instances: read.instances()? })?;
                // To feed all that it may, the read has to run as early as it can.
                if read.id.statement == write.id.statement && read.earliest_step() <= write.step {
                    pairs = pairs.subtract(&read.instances()?.identity()?)?;
                }
                for consumer in scop.statement(read.id.statement).writes().filter(|other| carries(scop, read, other)) {
                    hops.push((consumer, pairs.intersect_range(&consumer.instances()?)?));
                }
            }
            for (_, step) in hops.iter().filter(|(consumer, _)| consumer.id == write.id) {
                if let Some(steps) = step.exact_closure()? {
                    carried = carried.union(&carried.apply_range(&steps)?)?.coalesce()?;
                }
            }
            let ends = carried.apply_range(&stores.live_out()?)?;
            if let Some(point) = ends.wrap()?.first_point(&borrowed(&sizes))? {
                let (instance, element) = point.split_at(ends.input_dimensions()?);
                return Ok(Some(Counterexample {
                    element: cell_name(scop, &(write.array, element.to_vec())),
                    expected: access_at(scop, lost, instance),
                    found: "nothing: that instance is missing".to_owned(),
                    through: None,
                    parameters: sizes,
                }));
            }
            for (consumer, step) in hops {
                let further = carried.apply_range(&step)?.without_empty_pieces()?;
                match next.iter_mut().find(|(known, _)| known.id == consumer.id) {
                    Some((_, known)) => *known = known.union(&further)?.coalesce()?,
                    None => next.extend((further.piece_count()? > 0).then_some((consumer, further))),
                }
            }
        }
        carriers = next;
    }
    Ok(None)
}

/// Whether the value that `write` stores holds what `read` loaded.
fn carries(scop: &Scop, read: &Access, write: &Access) -> bool {
    let is_operand = |value: &Value| value.any_leaf(&|leaf| *leaf == Value::Loaded(read.id));
    feeds(scop.statement(write.id.statement), read, write) && write.value.as_ref().is_none_or(is_operand)
}
