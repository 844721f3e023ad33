//! The flow graph: a node for each statement, input and live-out array, and an edge for each array
//! that carries values between two of them.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::dot::Dot;
use petgraph::graph::{EdgeReference, Graph};

use super::findings::{Fate, Findings, Place};
use super::{Explanation, printable};

struct Item {
    lines: Vec<String>,
    attributes: &'static str,
}

impl std::fmt::Display for Item {
    /// `Dot` escapes quotes and backslashes. Graphviz also reads entities in a label.
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let is_one_line = self.lines.len() == 1;
        self.lines.iter().try_for_each(|line| {
            write!(out, "{}{}", printable(line).replace('&', "&amp;"), if is_one_line { "" } else { "\n" })
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum End<'a> {
    Input(&'a str),
    Statement(usize),
    LiveOut(&'a str),
}

pub fn render(explanation: &Explanation) -> String {
    let mut graph = Graph::new();
    for scop in &explanation.scops {
        let end = |place: &Option<Place>| place.as_ref().map(|place| End::Statement(place.statement_index));
        let edges = BTreeSet::from_iter(scop.chains.iter().map(|chain| {
            let from = end(&chain.write).unwrap_or(End::Input(&chain.array));
            (from, end(&chain.read).unwrap_or(End::LiveOut(&chain.array)), &chain.array, chain.certain)
        }));
        let mut ends = BTreeSet::from_iter(edges.iter().flat_map(|&(from, to, ..)| [from, to]));
        ends.extend(scop.writes.iter().map(|write| End::Statement(write.place.statement_index)));
        let nodes = BTreeMap::from_iter(ends.into_iter().map(|end| (end, graph.add_node(node(scop, end)))));
        for (from, to, array, is_certain) in edges {
            let (label, attributes) =
                if is_certain { (array.clone(), "") } else { (format!("{array}?"), "style = dashed ") };
            graph.add_edge(nodes[&from], nodes[&to], Item { lines: vec![label], attributes });
        }
        for array in &scop.unknown_arrays {
            graph.add_node(Item { lines: vec![format!("{array}: flow unknown")], attributes: "shape = note " });
        }
    }
    let edge_attributes = |_, edge: EdgeReference<'_, Item>| edge.weight().attributes.to_owned();
    Dot::with_attr_getters(&graph, &[], &edge_attributes, &|_, (_, node)| node.attributes.to_owned()).to_string()
}

fn node(scop: &Findings, end: End<'_>) -> Item {
    let index = match end {
        End::Input(array) => return Item { lines: vec![format!("input {array}")], attributes: "shape = ellipse " },
        End::LiveOut(array) => {
            return Item { lines: vec![format!("live-out {array}")], attributes: "shape = ellipse peripheries = 2 " };
        }
        End::Statement(index) => index,
    };
    let statement = scop.statements.iter().filter(|statement| statement.place.statement_index == index);
    let mut lines =
        Vec::from_iter(statement.flat_map(|own| [Some(own.place.statement.clone()), own.source.clone()]).flatten());
    let mut loses_writes = false;
    for write in scop.writes.iter().filter(|write| write.place.statement_index == index) {
        let fates = BTreeSet::from_iter(write.parts.iter().map(|part| part.fate));
        loses_writes |= fates.iter().any(|&fate| fate != Fate::Kept);
        lines.push(format!("{}: {}", write.array, Vec::from_iter(fates.into_iter().map(Fate::name)).join(", ")));
    }
    Item {
        lines,
        attributes: if loses_writes {
            "shape = box style = \"filled,bold\" fillcolor = mistyrose "
        } else {
            "shape = box "
        },
    }
}
