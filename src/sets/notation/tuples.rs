//! Lowers a relation's parameters, pieces and tuples.

use super::expression::Cases;
use super::formula::{Disjunction, Lowering, check_local_count, check_piece_count};
use super::linear::{Affine, Variable};
use super::syntax::{Node, Rule, error_at, name_of, parts, sole};
use super::{Notation, Parsed, Shape, Tuple};
use crate::limits::{MAX_NOTATION_DIMENSIONS, MAX_NOTATION_PARAMETERS};

pub fn lower_relation(root: Node<'_>) -> Parsed<Notation> {
    let mut lowering = Lowering::default();
    let mut notation =
        Notation { parameters: Vec::new(), shape: Shape::Unknown, tuple_variables: Vec::new(), pieces: Vec::new() };
    for child in parts(&root) {
        if child.as_rule() == Rule::parameters {
            notation.parameters = declare_parameters(&mut lowering, &child)?;
            continue;
        }
        lowering.scope.truncate(notation.parameters.len());
        let mut piece =
            Piece { lowering: &mut lowering, notation: &mut notation, dimensions: 0, conditions: Vec::new() };
        piece.lower(&child)?;
    }
    Ok(notation)
}

fn declare_parameters(lowering: &mut Lowering, list: &Node<'_>) -> Parsed<Vec<String>> {
    let mut names = Vec::new();
    for node in parts(list) {
        let name = name_of(&node);
        if names.contains(&name) {
            return error_at(&node, format!("parameter `{name}` is declared twice"));
        }
        if names.len() == MAX_NOTATION_PARAMETERS {
            return error_at(&node, format!("too many parameters: the limit is {MAX_NOTATION_PARAMETERS}"));
        }
        lowering.scope.push((name.clone(), Variable::Parameter(names.len())));
        names.push(name);
    }
    Ok(names)
}

/// One `;`-separated part of a relation, on its way into `notation`.
struct Piece<'a> {
    lowering: &'a mut Lowering,
    notation: &'a mut Notation,
    dimensions: usize,
    conditions: Vec<Disjunction>,
}

impl Piece<'_> {
    fn lower(&mut self, node: &Node<'_>) -> Parsed<()> {
        let mut tuples = Vec::new();
        for child in parts(node) {
            if child.as_rule() == Rule::tuple {
                tuples.push(self.tuple(&child)?);
            } else {
                self.conditions.push(self.lowering.formula(&child, true)?);
            }
        }
        let shape = match (tuples.pop(), tuples.pop()) {
            (Some(output), Some(input)) => Shape::Map(input, output),
            (Some(tuple), None) => Shape::Set(tuple),
            (None, _) => Shape::Parameters,
        };
        match (&self.notation.shape, &shape) {
            (Shape::Unknown, _) => self.notation.shape = shape,
            (Shape::Parameters, Shape::Parameters) => {}
            (Shape::Set(first), Shape::Set(this)) if agree(first, this) => {}
            (Shape::Map(first_in, first_out), Shape::Map(this_in, this_out))
                if agree(first_in, this_in) && agree(first_out, this_out) => {}
            _ => return error_at(node, "this piece has other tuple names or sizes than the first"),
        }
        for piece in self.lowering.combine(node, true, std::mem::take(&mut self.conditions))? {
            check_local_count(node, &piece)?;
            self.notation.pieces.push(piece);
        }
        check_piece_count(node, self.notation.pieces.len())
    }

    fn tuple(&mut self, node: &Node<'_>) -> Parsed<Tuple> {
        let mut tuple = Tuple { name: None, dimensions: Vec::new() };
        for child in parts(node) {
            if child.as_rule() == Rule::tuple_name {
                tuple.name = Some(name_of(&child));
            } else if tuple.dimensions.len() == MAX_NOTATION_DIMENSIONS {
                return error_at(
                    &child,
                    format!("too many dimensions: the limit is {MAX_NOTATION_DIMENSIONS} a tuple"),
                );
            } else {
                tuple.dimensions.push(self.entry(&child)?);
            }
        }
        Ok(tuple)
    }

    /// `i`, `i + 1`, `j = i + 1`, `0:9` or `j = 0:9`. Returns the name that it introduces.
    fn entry(&mut self, node: &Node<'_>) -> Parsed<Option<String>> {
        let variable = Variable::Dimension(self.dimensions);
        self.dimensions += 1;
        let dimension = Cases::of(Affine::variable(variable));
        let is_new = |name: &Node<'_>| self.lowering.lookup(&name_of(name)).is_none();
        let mut children = parts(node);
        let introduced = match sole(node, Rule::name).filter(is_new) {
            Some(name) => {
                children.clear();
                Some(name)
            }
            None => (children[0].as_rule() == Rule::name).then(|| children.remove(0)),
        };
        if let Some(name) = introduced.as_ref().filter(|name| !is_new(name)) {
            return error_at(name, format!("`{}` is already declared", name_of(name)));
        }
        for child in &children {
            let (comparator, bound) = match child.as_rule() {
                Rule::upper_bound => ("<=", parts(child).pop()),
                _ => (if children.len() == 2 { ">=" } else { "=" }, Some(child.clone())),
            };
            if let Some(bound) = bound {
                let bound = self.lowering.expression(&bound)?;
                self.conditions.push(self.lowering.compare(child, &dimension, comparator, &bound)?);
            }
        }
        Ok(introduced.map(|node| {
            let name = name_of(&node);
            self.lowering.scope.push((name.clone(), variable));
            self.notation.tuple_variables.push((name.clone(), node.as_span().start()));
            // Primes only tell equal names apart, and isl adds its own when it prints.
            name.trim_end_matches('\'').to_owned()
        }))
    }
}

fn agree(first: &Tuple, second: &Tuple) -> bool {
    first.name == second.name && first.dimensions.len() == second.dimensions.len()
}
