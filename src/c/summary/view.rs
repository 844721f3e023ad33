//! How the subscripts of a model's array lead to bytes of its root.

use std::collections::BTreeMap;

use crate::c::symbolic::Polynomial;
use crate::c::typed::{RecordId, Type};

const PREFIX: &str = "argument";

/// An integer argument or a product of such, as their positions in order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Argument(pub Vec<usize>);

impl Argument {
    /// As a parameter of a footprint's set.
    pub fn name(&self) -> String {
        format!("{PREFIX}{}", Vec::from_iter(self.0.iter().map(usize::to_string)).join("x"))
    }

    pub fn called(name: &str) -> Option<Self> {
        name.strip_prefix(PREFIX)?.split('x').map(|position| position.parse().ok()).collect::<Option<_>>().map(Self)
    }

    /// Its value, given those of the arguments.
    pub fn value(&self, arguments: &BTreeMap<usize, Polynomial>) -> Option<Polynomial> {
        self.0.iter().try_fold(Polynomial::constant(1), |product, position| product.multiply(arguments.get(position)?))
    }
}

/// A number of bytes: a factor for each product of arguments. The empty product is 1.
#[derive(Clone, PartialEq, Eq)]
pub struct Size(pub BTreeMap<Argument, i128>);

impl Size {
    pub fn value(&self, arguments: &BTreeMap<usize, Polynomial>) -> Option<Polynomial> {
        self.0.iter().try_fold(Polynomial::default(), |sum, (product, &factor)| {
            sum.plus(&product.value(arguments)?.times(factor)?)
        })
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.value(&BTreeMap::new())?.as_constant()
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct View {
    /// The bytes from the root to the element whose subscripts are all 0.
    pub offset: i128,
    /// For each subscript.
    pub strides: Vec<Size>,
    /// A scalar, or an array of bytes.
    pub element: Type,
    /// The way to an element, with a step for each subscript, if all its types have fixed sizes.
    pub path: Option<Vec<ViewStep>>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum ViewStep {
    /// A subscript, which gives this type.
    Element(Type),
    Field(RecordId, usize),
}
