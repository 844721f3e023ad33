//! Says why the loops of a function are not all in one SCoP.

use std::collections::HashMap;

use super::ir::{BlockId, Blocks, Function};
use super::polly::Found;
use super::unfold::WORD;

/// The most reasons that one note gives.
const MAX_REASONS: usize = 2;
/// These remarks only frame the others, or hold for every function.
const FRAMING: [&str; 4] = ["RejectionErrors", "InvalidScopEnd", "ValidRegion", "Entry"];
const DISMISSED: &str = "Polly dismissed a SCoP, as too complex or because its assumptions never hold";
/// By the name of a remark. Polly has no words for these, or names values that the user never saw.
const WORDS: [(&str, &str); 10] = [
    ("InvalidTerminator", "a block ends in an `invoke` or another jump that Polly does not model"),
    ("InvalidCond", "the condition of a branch is no comparison of integers"),
    ("NonAffBranch", "a branch depends on data, or is not affine"),
    ("UndefCond", "a branch depends on an undefined value"),
    ("NoBasePtr", "an address has no base"),
    ("IntToPtr", "an address is made from an integer"),
    ("Alloca", "it allocates on the stack"),
    ("UnknownInst", "Polly does not model one of its instructions"),
    ("NonAffineAccess", "a subscript is not affine"),
    ("Alias", "its arrays may overlap, and Polly cannot test that"),
];

/// Why the loops of a function are not one SCoP.
#[derive(Debug)]
pub struct Miss {
    pub function: String,
    pub note: String,
}

#[derive(Clone, PartialEq)]
enum Reason {
    /// Polly has built a SCoP and dropped it again. The text gives the place, or is empty.
    Dismissed(String),
    Other(String),
}

impl Reason {
    fn of_remark(name: &str, pass: &str, message: &str, place: String) -> Self {
        match WORDS.iter().find(|(known, _)| *known == name) {
            Some((_, words)) => Self::Other(format!("{words}{place}")),
            None if pass == "polly-scops" => Self::Dismissed(place),
            None => Self::Other(first_sentence(message) + &place),
        }
    }

    fn is_dismissal(&self) -> bool {
        matches!(self, Self::Dismissed(_))
    }

    fn into_words(self) -> String {
        match self {
            Self::Dismissed(place) => format!("{DISMISSED}{place}"),
            Self::Other(words) => words,
        }
    }
}

/// Polly's reasons against the regions of each function.
#[derive(Default)]
pub struct Rejections(HashMap<String, Vec<Reason>>);

impl Rejections {
    /// From LLVM's optimization record, which is a YAML document for each remark.
    pub fn parse(record: &str) -> Self {
        let mut all = Self::default();
        for remark in record.split("\n...") {
            let value = |line: &'_ str, key: &str| Some(unquoted(line.trim_start().strip_prefix(key)?));
            let field = |key: &str| remark.lines().find_map(|line| value(line, key)).unwrap_or_default();
            let message = String::from_iter(remark.lines().filter_map(|line| value(line, "- String:")));
            let (name, pass) = (field("Name:"), field("Pass:"));
            let is_rejection =
                pass == "polly-detect" && remark.contains("--- !Missed") || message.contains("dismissed");
            if is_rejection && !FRAMING.contains(&name.as_str()) {
                let reason = Reason::of_remark(&name, &pass, &message, place(remark).unwrap_or_default());
                let known = all.0.entry(field("Function:")).or_default();
                if !known.contains(&reason) {
                    known.push(reason);
                }
            }
        }
        all
    }
}

fn unquoted(scalar: &str) -> String {
    let scalar = scalar.trim();
    let single = scalar.strip_prefix('\'').and_then(|own| own.strip_suffix('\''));
    single.map_or_else(|| scalar.trim_matches('"').to_owned(), |own| own.replace("''", "'"))
}

fn first_sentence(message: &str) -> String {
    let mut letters = message.split(". ").next().unwrap_or_default().trim_end_matches('.').chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

fn place(remark: &str) -> Option<String> {
    let (file, rest) = remark.split_once("{ File:")?.1.split_once("Line: ")?;
    let file = unquoted(file.trim_end().trim_end_matches(','));
    Some(format!(" ({}:{})", file.rsplit('/').next()?, rest.split(',').next()?))
}

/// How the loops of a function lie in its SCoPs.
pub struct Coverage<'f, 'a> {
    function: &'f Function<'a>,
    /// The blocks of each SCoP that has a loop.
    scops: Vec<Blocks>,
    /// The headers of the loops in none.
    outside: Vec<BlockId>,
}

impl<'f, 'a> Coverage<'f, 'a> {
    /// Only the loops count whose header has a label that `is_own`.
    pub fn of<'s>(
        function: &'f Function<'a>,
        found: impl Iterator<Item = &'s Found>,
        is_own: &dyn Fn(&str) -> bool,
    ) -> Self {
        let region = |own: &Found| Some(function.region(function.block(&own.entry)?, function.block(&own.exit)));
        let mut loops = Vec::from_iter(&function.structure().loops);
        loops.retain(|own| is_own(function.blocks[own.header].label));
        let mut scops = Vec::from_iter(found.filter_map(region));
        scops.retain(|blocks| loops.iter().any(|own| own.blocks.is_subset(blocks)));
        loops.retain(|own| !scops.iter().any(|blocks| own.blocks.is_subset(blocks)));
        Self { function, scops, outside: loops.iter().map(|own| own.header).collect() }
    }

    pub fn is_whole(&self) -> bool {
        self.scops.len() <= 1 && self.outside.is_empty()
    }

    /// `None` if Polly gives no reason, and may not have looked because the user `is_selecting` functions.
    pub fn miss(&self, rejections: &Rejections, is_selecting: bool) -> Option<Miss> {
        let name = &self.function.name;
        let mut reasons = rejections.0.get(name).cloned().unwrap_or_default();
        if is_selecting && reasons.is_empty() && self.scops.is_empty() {
            return None;
        }
        reasons
            .extend(self.function.has_attribute("optnone").then(|| Reason::Other("it is marked `optnone`".to_owned())));
        if reasons.iter().all(Reason::is_dismissal) {
            reasons.extend(self.parting_call().map(Reason::Other));
        }
        if reasons.is_empty() {
            reasons.push(Reason::Other("Polly gives no reason".to_owned()));
        }
        // The parts of a region that Polly has refused are often too small to keep.
        if !reasons.iter().all(Reason::is_dismissal) {
            reasons.retain(|reason| !reason.is_dismissal());
        }
        let reasons = Vec::from_iter(reasons.into_iter().take(MAX_REASONS).map(Reason::into_words));
        let finding = match self.scops.len() {
            0 => format!("`{name}` has loops but no SCoP"),
            1 => format!("`{name}` has loops outside its SCoP"),
            several => format!("the loops of `{name}` fall into {several} SCoPs"),
        };
        Some(Miss { function: name.clone(), note: format!("{finding}: {}", reasons.join("; ")) })
    }

    /// Polly does not record why a SCoP could not grow.
    fn parting_call(&self) -> Option<String> {
        let function = self.function;
        let starts = Vec::from_iter(self.scops.iter().filter_map(|own| own.first()).chain(&self.outside));
        let after = Blocks::from_iter(starts.iter().flat_map(|&&start| function.region(start, None)));
        let is_between = |block: BlockId| {
            let ahead = function.region(block, None);
            after.contains(&block)
                && !self.scops.iter().any(|own| own.contains(&block))
                && starts.iter().any(|own| ahead.contains(own))
        };
        let (block, call) = function.placed_instructions().find(|(block, own)| {
            own.is_impure_call()
                && !own.calls_intrinsic("mem")
                && own.callee().is_none_or(|name| !name.starts_with(WORD))
                && is_between(*block)
        })?;
        let callee = call.callee().map_or("a call through a pointer".to_owned(), |name| format!("a call of {name}"));
        let line = function.globals.metadata.source_line(call).map(|line| format!(" (line {line})"));
        let place = if function.structure().is_in_loop(block) { "in a loop" } else { "between the loops" };
        Some(format!("{callee} stands {place}{}", line.unwrap_or_default()))
    }
}
