//! What passes between the models of a caller and its callee. Their isl contexts and threads may differ, so sets go as text.

mod footprint;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use footprint::{Footprint, common_contents, covers, covers_contents, merged};
pub use view::{Argument, Size, View, ViewStep};

use super::facts::{Interface, Root};
use super::symbolic::Constant;
use super::typed::{ExprId, SymbolId};
use crate::model;

/// What is known of the arguments, by their positions.
pub type Constants = BTreeMap<usize, Constant>;

/// Elements that are sure to hold a constant in a run of the input. The result need not store it there.
pub type Contents = Vec<(model::Constant, Footprint)>;

/// What a call does to its caller's memory, element by element.
#[derive(Clone, Default)]
pub struct Summary {
    /// It holds only for calls with these arguments.
    pub constants: Constants,
    /// All that it may read before it has written it.
    pub needs: Vec<Footprint>,
    /// What the function of the input needs, which no edit changes.
    pub reads: Vec<Footprint>,
    /// Elements in which the function of the input leaves a constant.
    pub leaves: Contents,
    /// All that it may write.
    pub writes: Vec<Footprint>,
    /// Elements that it is sure to write, and never needs.
    pub kills: Vec<Footprint>,
    /// The roots that it leaves filled with a constant integer.
    pub fills: BTreeSet<Root>,
    /// Whether it is sure to end, and does nothing but write its roots.
    pub can_go: bool,
    /// How many parts of the function were modelled conservatively.
    pub blurs: usize,
}

impl Summary {
    /// For a function without a model.
    pub fn rough(interface: &Interface) -> Self {
        let anywhere = |roots: &BTreeSet<Root>| roots.iter().copied().map(Footprint::anywhere).collect();
        Self {
            needs: anywhere(&interface.reads),
            writes: anywhere(&interface.writes),
            blurs: usize::MAX,
            ..Self::default()
        }
    }

    pub fn footprints(&self) -> impl Iterator<Item = &Footprint> {
        self.needs.iter().chain(&self.writes).chain(&self.kills)
    }
}

pub trait Summaries {
    /// For a call that has these `constants` among its arguments.
    fn of(&self, function: SymbolId, constants: &Constants) -> Arc<Summary>;
}

/// What the rest of the file grants a function, and asks of it.
#[derive(Clone, Default)]
pub struct Terms {
    /// What all its calls have as arguments.
    pub constants: Constants,
    /// What is needed after it has returned, of the roots whose readers are known. `None` is everything.
    pub demand: Option<Vec<Footprint>>,
    /// The private variables that no call from outside reads before it has written them.
    pub scratch: Arc<BTreeSet<SymbolId>>,
    /// What all its calls give it.
    pub contents: Contents,
    /// The set of the arguments that its calls may have, if all those are known.
    pub arguments: Option<String>,
    /// The roots whose elements a caller computes only if the function reads them.
    pub computed: BTreeSet<Root>,
}

/// All that a model takes from other functions. By default, that is nothing.
#[derive(Clone, Copy, Default)]
pub struct Ties<'t> {
    pub summaries: Option<&'t dyn Summaries>,
    pub terms: Option<&'t Terms>,
}

/// What one model asks of one call in it.
#[derive(Clone)]
pub struct Demand {
    pub call: ExprId,
    /// Those of the summary that it has gone by.
    pub constants: Constants,
    /// The set of the arguments that the call may still have. `None` if it no longer runs.
    pub arguments: Option<String>,
    /// The elements that it writes and that are needed.
    pub needed: Vec<Footprint>,
    /// For each root of which less than all is needed: the statement that reads it first, in words.
    pub readers: BTreeMap<Root, Option<String>>,
    /// What it gives the callee.
    pub contents: Contents,
    /// The roots that it reads, and that the caller has written before.
    pub computed: BTreeSet<Root>,
}

/// What the new text of a region relies on.
#[derive(Clone, Default)]
pub struct Reliance {
    /// All that it may read before it has written it. `None` if that is not known, or the region is not all of its function.
    pub needs: Option<Vec<Footprint>>,
    pub demands: Vec<Demand>,
    /// What it leaves, if it is all of its function.
    pub leaves: Contents,
}
