//! Wrong results, made from right ones by the mistakes that an optimizer could make.

use fastrand::Rng;
use scoptrim::{Scop, ScopSpec, Set};
use serde_json::{Value as Json, json};

use super::{json, simplified};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mistake {
    DropsAnInstance,
    MovesABound,
    TakesMayForMust,
    RemovesBothEqualStores,
    ReversesALoop,
}

pub const MISTAKES: [Mistake; 5] = [
    Mistake::DropsAnInstance,
    Mistake::MovesABound,
    Mistake::TakesMayForMust,
    Mistake::RemovesBothEqualStores,
    Mistake::ReversesALoop,
];

/// An input like `text`, and a result with the mistake. That may happen to be harmless.
pub fn mutant(text: &str, result: &str, mistake: Mistake, rng: &mut Rng) -> Option<(String, String)> {
    let sets = ScopSpec::new("", "{ : }").build().unwrap();
    let (mut before, mut after) = (json(text), json(result));
    match mistake {
        Mistake::DropsAnInstance => narrow_a_write(&mut after, &sets, rng, |kept, rng| {
            let point = rng.choice(kept.points(&[("n", 3), ("m", 3)]).unwrap())?;
            kept.subtract(&sets.parse_set(&format!("{{ {}{point:?} }}", tuple_name(kept))).unwrap()).ok()
        })?,
        Mistake::MovesABound => narrow_a_write(&mut after, &sets, rng, |kept, rng| {
            let count = kept.points(&[("n", 5), ("m", 5)]).unwrap().first()?.len();
            let (from, moved) = (Vec::from_iter((0..count).map(|at| format!("x{at}"))), rng.choice(0..count)?);
            let mut to = from.clone();
            to[moved] += rng.choice([" + 1", " - 1"])?;
            let shift = format!("{{ {0}[{1}] -> {0}[{2}] }}", tuple_name(kept), from.join(", "), to.join(", "));
            kept.intersect(&kept.apply(&sets.parse_map(&shift).unwrap()).unwrap()).ok()
        })?,
        Mistake::TakesMayForMust => {
            let mut trusting = before.clone();
            trusting["scoptrim"]["version"] = 1.into();
            accesses(&mut trusting).for_each(|access| access["scoptrim"]["may"] = false.into());
            after = json(&simplified(&trusting.to_string(), true));
            // Half of them own up to the flags, and half keep their claim.
            for (access, original) in
                accesses(&mut after).zip(accesses(&mut before)).filter(|_| text.len().is_multiple_of(2))
            {
                access["scoptrim"]["may"] = original["scoptrim"]["may"].clone();
            }
        }
        Mistake::RemovesBothEqualStores => {
            before["scoptrim"]["version"] = 1.into();
            let statements = before["statements"].as_array_mut().unwrap();
            let chosen = rng.usize(..statements.len());
            let list = statements[chosen]["accesses"].as_array_mut().unwrap();
            let position = list.iter().rposition(|access| access["kind"] == "write")?;
            list[position]["scoptrim"]["value"] = "1.0".into();
            list.insert(position, list[position].clone());
            after = json(&simplified(&before.to_string(), true));
            for access in &mut after["statements"][chosen]["accesses"].as_array_mut().unwrap()[position..=position + 1]
            {
                let relation = sets.parse_map(access["relation"].as_str().unwrap()).unwrap();
                access["relation"] = relation.subtract(&relation).unwrap().to_string().into();
            }
        }
        Mistake::ReversesALoop => {
            let statement = rng.choice(after["statements"].as_array_mut().unwrap())?;
            let domain = sets.parse_set(statement["domain"].as_str().unwrap()).unwrap();
            let times = sets.parse_map(statement["schedule"].as_str().unwrap()).unwrap();
            let length = domain.apply(&times).unwrap().points(&[("n", 3), ("m", 3)]).unwrap().first()?.len();
            let rest = String::from_iter((2..length).map(|position| format!(", t{position}")));
            let reversal = sets.parse_map(&format!("{{ [a, b{rest}] -> [a, -b{rest}] }}")).unwrap();
            statement["schedule"] = json!(times.apply_range(&reversal).unwrap().to_string());
        }
    }
    Some((before.to_string(), after.to_string()))
}

fn tuple_name(set: &Set) -> String {
    set.to_string().split_once('{').unwrap().1.split('[').next().unwrap().trim().to_owned()
}

fn accesses(file: &mut Json) -> impl Iterator<Item = &mut Json> {
    file["statements"].as_array_mut().unwrap().iter_mut().flat_map(|own| own["accesses"].as_array_mut().unwrap())
}

fn narrow_a_write(
    file: &mut Json,
    sets: &Scop,
    rng: &mut Rng,
    narrow: impl Fn(&Set, &mut Rng) -> Option<Set>,
) -> Option<()> {
    let statement = rng.choice(file["statements"].as_array_mut().unwrap())?;
    let domain = sets.parse_set(statement["domain"].as_str().unwrap()).unwrap();
    let writes = statement["accesses"].as_array_mut().unwrap().iter_mut().filter(|access| access["kind"] == "write");
    let write = rng.choice(Vec::from_iter(writes))?;
    let relation = sets.parse_map(write["relation"].as_str().unwrap()).unwrap().intersect_domain(&domain).unwrap();
    let kept = narrow(&relation.domain().unwrap(), rng)?;
    write["relation"] = relation.intersect_domain(&kept).unwrap().to_string().into();
    Some(())
}
