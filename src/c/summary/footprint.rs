//! Elements of the memory that a function shares with its caller.

use super::{Contents, View};
use crate::c::facts::Root;
use crate::limits::MAX_FOOTPRINT_PIECES;
use crate::sets::{Context, Result, Set};

#[derive(Clone, PartialEq, Eq)]
pub struct Footprint {
    pub root: Root,
    /// `None` is any part of the root. Otherwise a set of subscripts, whose parameters are `Argument`s.
    pub elements: Option<(View, String)>,
}

impl Footprint {
    pub fn anywhere(root: Root) -> Self {
        Self { root, elements: None }
    }

    /// At least `set`.
    pub fn around(root: Root, view: &View, set: &Set) -> Result<Self> {
        let set = set.coalesce()?;
        let set = if set.piece_count()? > MAX_FOOTPRINT_PIECES { set.convex_superset()? } else { set };
        Ok(Self::exactly(root, view, &set)?.unwrap_or(Self::anywhere(root)))
    }

    /// `None` if `set` is too large to pass on.
    pub fn exactly(root: Root, view: &View, set: &Set) -> Result<Option<Self>> {
        let set = set.coalesce()?.remove_redundancies()?.drop_unused_params()?;
        let text = set.text()?;
        let is_fit = set.piece_count()? <= MAX_FOOTPRINT_PIECES && Set::from_notation(set.context(), &text).is_ok();
        Ok(is_fit.then(|| Self { root, elements: Some((view.clone(), text)) }))
    }

    pub fn view(&self) -> Option<&View> {
        self.elements.as_ref().map(|(view, _)| view)
    }

    pub fn set(&self, isl: &Context) -> Result<Option<Set>> {
        self.elements.as_ref().map(|(_, text)| Set::from_notation(isl, text)).transpose()
    }

    /// At least what `change` makes of its set.
    pub fn map(&self, isl: &Context, change: impl Fn(Set) -> Result<Set>) -> Result<Self> {
        match self.view().zip(self.set(isl)?) {
            Some((view, set)) => Self::around(self.root, view, &change(set)?),
            None => Ok(self.clone()),
        }
    }
}

/// At least the same elements, with one footprint for each view.
pub fn merged(isl: &Context, footprints: impl IntoIterator<Item = Footprint>) -> Result<Vec<Footprint>> {
    let mut all: Vec<Footprint> = Vec::new();
    for footprint in footprints {
        let Some(set) = footprint.set(isl)? else {
            all.retain(|own| own.root != footprint.root);
            all.push(footprint);
            continue;
        };
        match all.iter_mut().find(|own| can_hold(own, &footprint)) {
            Some(known) if *known == footprint => {}
            Some(known) => *known = known.map(isl, |own| own.union(&set))?,
            None => all.push(footprint),
        }
    }
    Ok(all)
}

/// Whether each of `inner` plainly lies within one of `outer`.
pub fn covers(isl: &Context, outer: &[Footprint], inner: &[Footprint]) -> Result<bool> {
    for footprint in inner.iter().filter(|own| !outer.contains(own)) {
        let Some(holder) = outer.iter().find(|own| can_hold(own, footprint)) else { return Ok(false) };
        if let Some((all, part)) = holder.set(isl)?.zip(footprint.set(isl)?)
            && !part.is_subset(&all)?
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether `outer` says all that `inner` does.
pub fn covers_contents(isl: &Context, outer: &Contents, inner: &Contents) -> Result<bool> {
    for (constant, footprint) in inner {
        let alike = Vec::from_iter(outer.iter().filter(|(own, _)| own == constant).map(|(_, own)| own.clone()));
        if !covers(isl, &alike, std::slice::from_ref(footprint))? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// What both say.
pub fn common_contents(isl: &Context, first: &Contents, second: &Contents) -> Result<Contents> {
    let mut common = Contents::new();
    for (constant, own) in first {
        let other = second.iter().find(|(known, other)| known == constant && can_hold(other, own));
        if let (Some(view), Some(set), Some((_, other))) = (own.view(), own.set(isl)?, other)
            && let Some(other) = other.set(isl)?
            && !set.is_disjoint(&other)?
        {
            common.extend(Footprint::exactly(own.root, view, &set.intersect(&other)?)?.map(|own| (*constant, own)));
        }
    }
    Ok(common)
}

fn can_hold(outer: &Footprint, inner: &Footprint) -> bool {
    outer.root == inner.root && (outer.elements.is_none() || outer.view() == inner.view())
}
