//! What refers to the labels of a function. It is found in the tokens, so that the parts that are not parsed count too.

use std::collections::{BTreeMap, BTreeSet};

use crate::c::source::{Span, Tokens};

#[derive(Default)]
pub struct LabelUses {
    /// For each name, the positions of the `goto` keywords that lead there.
    gotos: BTreeMap<String, Vec<usize>>,
    /// The words after a `&&` or in an `asm goto`, among which are all labels whose address is taken.
    addressed: BTreeSet<String>,
}

impl LabelUses {
    pub fn of(tokens: &Tokens, body: &Span) -> Self {
        let mut uses = Self::default();
        for position in body.clone() {
            let after = |distance: usize| tokens.text(position + distance);
            match tokens.text(position) {
                "&&" => uses.addressed.extend([after(1).to_owned()]),
                "goto" if after(2) == ";" => uses.gotos.entry(after(1).to_owned()).or_default().push(position),
                "goto" if after(1) != "*" => {
                    let operands = (position..body.end).map(|own| tokens.text(own)).take_while(|&word| word != ";");
                    uses.addressed.extend(operands.map(str::to_owned));
                }
                _ => {}
            }
        }
        uses
    }

    pub fn gotos_to(&self, label: &str) -> &[usize] {
        self.gotos.get(label).map_or(&[], Vec::as_slice)
    }

    pub fn may_be_addressed(&self, label: &str) -> bool {
        self.addressed.contains(label)
    }
}
