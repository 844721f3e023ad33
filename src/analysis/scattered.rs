//! A set of many pieces, such as the scattered live-out elements of an array. Each access meets few of them.

use crate::sets::{Bounds, BoundsIndex, Result, Set};

/// With no more pieces than this, boxes cost more than they save.
pub const FEW_PIECES: usize = 24;

pub struct Scattered {
    whole: Set,
    pieces: Vec<Set>,
    index: BoundsIndex,
}

impl Scattered {
    pub fn of(whole: &Set, box_around: impl Fn(&Set) -> Bounds) -> Result<Self> {
        let pieces = whole.pieces()?;
        let boxes = Vec::from_iter(pieces.iter().map(box_around));
        Ok(Self { whole: whole.clone(), pieces, index: BoundsIndex::new(&Vec::from_iter(&boxes)) })
    }

    /// A part of the set that has every element within `bounds`, and may have others.
    pub fn near(&self, bounds: &Bounds) -> Result<Set> {
        let mut found = Vec::new();
        if !self.index.search(bounds, &(0..self.pieces.len()), FEW_PIECES, &mut found) {
            return Ok(self.whole.clone());
        }
        found.into_iter().try_fold(self.whole.emptied()?, |near, position| near.union(&self.pieces[position]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sets::Context;

    #[test]
    fn the_part_near_a_box_has_all_the_elements_in_it() {
        let (isl, parameters) = (Context::new().unwrap(), ["n".to_owned()]);
        let set = |text: &str| Set::from_notation(&isl, &format!("[n] -> {{ {text} }}")).unwrap();
        let points = (0..60).map(|index| format!("A[{}]", 5 * index));
        let pieces = points.chain(["A[n]".to_owned(), "A[i] : 400 <= i < n".to_owned()]);
        let whole = pieces.map(|text| set(&text)).reduce(|all, piece| all.union(&piece).unwrap()).unwrap();
        let scattered = Scattered::of(&whole, |piece| piece.bounds(&parameters).unwrap()).unwrap();
        let texts = (0..420).step_by(3).flat_map(|at| [format!("A[{at}]"), format!("A[i] : {at} <= i < {at} + 12")]);
        for wanted in texts.chain(["A[i] : 0 <= i < n".to_owned(), "A[n - 1]".to_owned()]).map(|text| set(&text)) {
            let near = scattered.near(&wanted.bounds(&parameters).unwrap()).unwrap();
            assert!(near.intersect(&wanted).unwrap().is_equal(&whole.intersect(&wanted).unwrap()).unwrap(), "{wanted}");
        }
        let near = scattered.near(&set("A[10]").bounds(&parameters).unwrap()).unwrap();
        assert!(near.piece_count().unwrap() <= FEW_PIECES);
    }
}
