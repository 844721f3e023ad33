//! What the cost model knows of the code behind a SCoP, and what it has decided to keep.

use super::{Access, Scop, Statement, Value};
use crate::sets::{Result, Set};

/// The tokens that an access is taken to have, where the input has no text.
const TOKENS_PER_ACCESS: f64 = 8.0;
const USUAL_ELEMENT_BYTES: f64 = 4.0;

/// What one instance of a statement costs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Weight {
    /// Roughly its instructions.
    pub operations: f64,
    /// What other functions do only to give it its operands.
    pub upstream: f64,
    /// Its tokens.
    pub text: f64,
    pub element_bytes: f64,
    pub form: Form,
    /// Whether it only stores to scalars, though the model may give those dimensions.
    pub stores_scalars: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// Straight code, which a compiler may vectorize.
    Plain,
    /// It calls a function, or depends on a test on data.
    Serial,
    /// One call writes a whole run of its instances, as `memset` does.
    Block,
    /// It has no text that a cut would change.
    Unwritten,
}

impl Form {
    pub(crate) fn has_text(self) -> bool {
        self != Self::Unwritten
    }
}

/// The function around a SCoP, without that SCoP.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Surroundings {
    /// For each run of the SCoP.
    pub operations: f64,
    pub text: f64,
}

/// Instances that stay unless all of their write can go.
#[derive(Clone, Debug)]
pub(crate) struct Hold {
    pub instances: Set,
    pub cause: Unprofitable,
    /// Whether it also stands where several passes together seem to find all of the write removable.
    pub is_firm: bool,
}

impl Hold {
    pub fn new(instances: Set, cause: Unprofitable) -> Self {
        Self { instances, cause, is_firm: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unprofitable {
    DegenerateSizes,
    Scalar,
    Slower,
    TooLittle,
    SimplerShape,
}

impl Unprofitable {
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::DegenerateSizes => "it only matters at degenerate sizes",
            Self::Scalar => "it would split a loop or add a test for a scalar",
            Self::Slower => "the shorter loops could be slower",
            Self::TooLittle => "it saves too little for the code that it changes",
            Self::SimplerShape => "a simpler loop has most of the gain",
        }
    }
}

impl Scop {
    /// The part of the `removable` instances of `write` that its hold keeps, if there is any.
    pub(crate) fn held_back(&self, write: &Access, removable: &Set) -> Result<Option<Set>> {
        let Some(hold) = &write.hold else { return Ok(None) };
        let held = removable.intersect(&hold.instances)?;
        let goes_whole = self.is_void(&write.instances()?.subtract(removable)?)?;
        Ok((!goes_whole && !self.is_void(&held)?).then_some(held))
    }
}

impl Statement {
    /// As the frontend has said, or else judged by the accesses.
    pub(crate) fn weight(&self) -> Weight {
        self.stated_weight.unwrap_or_else(|| {
            let in_memory = self.slots.iter().filter(|access| !access.is_scalar()).count();
            let operands = self.slots.iter().filter(|access| !access.is_write()).count();
            let computed =
                |write: &Access| write.value.as_ref().map_or(operands.saturating_sub(1), Value::operation_count);
            let arithmetic: usize = self.slots.iter().filter(|access| access.is_write()).map(computed).sum();
            Weight {
                operations: (in_memory + arithmetic) as f64,
                upstream: 0.0,
                text: TOKENS_PER_ACCESS * self.slots.len() as f64,
                element_bytes: USUAL_ELEMENT_BYTES,
                stores_scalars: false,
                form: if self.has_effects { Form::Serial } else { Form::Plain },
            }
        })
    }
}
