//! What `scoptrim explain` prints. The findings are gathered once, as plain data; each format only
//! lays them out.

mod dot;
mod findings;
mod gather;
mod html;
mod listing;
mod plot;
mod question;
mod text;
mod writes;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::Result;
pub use listing::Listing;
pub use question::Question;
use scoptrim::{AccessId, Allocation, Outcome, SafeLoads, Scop, StatementId};

use findings::{Findings, Place};
use question::Format;

const SCHEMA_VERSION: u32 = 1;

/// One SCoP of an input in any format.
pub struct Case {
    pub before: Scop,
    /// `before` after the edits of `outcome`.
    pub after: Scop,
    pub outcome: Outcome,
    /// The lines of the source that it spans, if it is code, and not a description of code.
    pub lines: Option<RangeInclusive<usize>>,
    pub statement_lines: BTreeMap<StatementId, usize>,
    /// The writes that are stores in the source, unless all are.
    pub stores: Option<Vec<AccessId>>,
    /// `None` if they are unknown.
    pub loads: Option<SafeLoads>,
    pub allocations: Vec<Allocation>,
    pub temporaries: Vec<String>,
}

impl Case {
    /// A SCoP of which only the models are known.
    pub fn new(before: Scop, after: Scop, outcome: Outcome) -> Self {
        Self {
            before,
            after,
            outcome,
            lines: None,
            statement_lines: BTreeMap::new(),
            stores: None,
            loads: None,
            allocations: Vec::new(),
            temporaries: Vec::new(),
        }
    }

    fn line_of(&self, statement: StatementId) -> Option<usize> {
        self.statement_lines.get(&statement).copied()
    }

    fn arrays(&self) -> impl Iterator<Item = &str> {
        self.before.accesses().map(|access| self.before.array_name(access.id()))
    }

    fn place(&self, statement: StatementId, access: Option<AccessId>) -> Place {
        Place {
            statement: self.before.statement(statement).name().to_owned(),
            statement_index: statement.position(),
            access_index: access.map(AccessId::position),
            line: self.line_of(statement),
        }
    }

    fn place_of(&self, access: AccessId) -> Place {
        self.place(access.statement(), Some(access))
    }
}

#[derive(serde::Serialize)]
pub struct Explanation {
    version: u32,
    file: String,
    scops: Vec<Findings>,
    #[serde(skip)]
    listing: Listing,
}

impl Explanation {
    pub fn new(file: &str, listing: Listing, cases: &[Case], question: &Question) -> Result<Self> {
        question.check_names(cases)?;
        let source = Vec::from_iter(listing.source.lines());
        let scops = cases.iter().map(|case| gather::findings(case, question, &source)).collect::<Result<_>>()?;
        Ok(Self { version: SCHEMA_VERSION, file: file.to_owned(), scops, listing })
    }

    pub fn render(&self, format: Format, is_coloured: bool) -> String {
        match format {
            Format::Text if is_coloured => text::render(self),
            Format::Text => anstream::adapter::strip_str(&text::render(self)).to_string(),
            Format::Json => format!("{:#}\n", serde_json::json!(self)),
            Format::Dot => dot::render(self),
            Format::Html => html::render(self),
        }
    }
}

const NO_REGION: &str = "no region found: in C, mark one with #pragma scop, or use --autodetect";

/// Text from the input, without the characters that steer a terminal or reorder a line.
fn printable(text: &str) -> String {
    let is_unsafe = |character: char| {
        character.is_control() && character != '\t'
            || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
    };
    text.replace(is_unsafe, "\u{FFFD}")
}
