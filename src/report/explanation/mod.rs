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

use crate::input::decode;
use crate::{AccessId, Region, Simplified, StatementId};
use anyhow::Result;
use listing::Listing;
pub use question::Question;

use findings::{Findings, Place};
use question::Format;

const SCHEMA_VERSION: u32 = 1;

impl Region {
    fn line_of(&self, statement: StatementId) -> Option<usize> {
        self.origins.get(&statement).copied()
    }

    fn arrays(&self) -> impl Iterator<Item = &str> {
        self.original.accesses().map(|access| self.original.array_name(access.id()))
    }

    fn place(&self, statement: StatementId, access: Option<AccessId>) -> Place {
        Place {
            statement: self.original.statement(statement).name().to_owned(),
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
    pub fn new(simplified: Simplified, question: &Question) -> Result<Self> {
        let (regions, listing) = (
            &simplified.regions,
            Listing { source: simplified.source, result: decode(&simplified.output).into_owned() },
        );
        question.check_names(regions)?;
        let source = Vec::from_iter(listing.source.lines());
        let scops = regions.iter().map(|region| gather::findings(region, question, &source)).collect::<Result<_>>()?;
        Ok(Self { version: SCHEMA_VERSION, file: simplified.name, scops, listing })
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
