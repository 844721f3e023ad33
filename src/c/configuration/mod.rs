//! Makes a changed function refuse to compile under macros that would have changed its input.
//!
//! Rule: the guard states facts about what the function reads. A constant keeps its value, size and sign, and a type
//! stays that type. For anything else, each conditional that chose it goes the same way.
//!
//! Soundness: the preprocessor's output follows from the files, the macros that are set from outside and the
//! compiler's own. `reach` follows the function's words through the definitions in every branch, until it meets a
//! fact or one of those.
//!
//! Not here: system headers, which belong to the target, and what `reach::Scope` takes to agree between compilers.

mod conditionals;
mod constants;
mod definitions;
mod hints;
mod items;
mod names;
mod pragmas;
mod probe;
mod reach;
mod scan;
mod spelling;
mod traits;

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::input::Input;
use super::region::directives;
use super::replacement::Replacement;
use super::source::{Kind, Source, code_lexemes, lex, lex_code};
use super::typed::Body;
use crate::Error;
use definitions::{Definitions, words};

/// One thing that the guard checks.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Fact {
    /// A condition of the preprocessor that is false.
    Excluded(String),
    /// A constant expression, and a literal of its value and type.
    Constant(String, String),
    /// A macro, and the type that it names.
    Type(String, String),
    /// A use of a macro, and the string of what it becomes.
    Text(String, String),
}

/// What the guards of one file share.
#[derive(Default)]
pub struct Guards {
    /// The facts that every build checks already.
    checked: BTreeSet<Fact>,
    checked_at_start: BTreeSet<Fact>,
    /// How many names the guards have declared.
    names: usize,
    /// Whether a function that needs a guard must stay as it is.
    is_impossible: bool,
    /// Whether any has been written.
    pub is_in_use: bool,
}

/// Writes the guards for one text of a file.
pub struct Writer<'a> {
    input: Input<'a>,
    guards: &'a mut Guards,
    definitions: Option<Definitions>,
    /// What holds before the first line. The files change these macros, so later lines cannot tell.
    at_start: BTreeSet<Fact>,
    /// Where the last guard stands.
    last_offset: usize,
    /// The outcome of each condition, in each state of the macros.
    outcomes: HashMap<(String, usize), Option<bool>>,
}

/// A changed function, and the place of its guard.
struct GuardedFunction<'a> {
    input: Input<'a>,
    definitions: &'a Definitions,
    body: &'a Body,
    bytes: Range<usize>,
    offset: usize,
    /// A token at which the macros are as at `offset`.
    position: usize,
    /// Whether each name that the guard can see means the same in the function.
    is_read_as_at_guard: bool,
}

impl<'a> Writer<'a> {
    pub fn new(input: Input<'a>, guards: &'a mut Guards) -> Self {
        Self { input, guards, definitions: None, at_start: BTreeSet::new(), last_offset: 0, outcomes: HashMap::new() }
    }

    /// The lines to follow a function that changes, or on which a change rests. Fails if a macro that it uses cannot be
    /// guarded. With the flag, they also stand for all code outside the file's functions.
    pub fn after(&mut self, body: &Body, covers_file_scope: bool) -> Result<Option<Replacement>, Error> {
        let input = self.input;
        if input.options.omits_macro_guard {
            return Ok(None);
        }
        let guarded = GuardedFunction::new(
            input,
            self.definitions.get_or_insert_with(|| Definitions::of(input)),
            body,
            covers_file_scope,
        );
        let needs = guarded.needs(covers_file_scope);
        if needs.repeats_counter {
            return Err(Error::new("a guard would repeat a condition that uses `__COUNTER__`"));
        }
        let mut facts = needs.facts;
        for tests in needs.conditionals {
            facts.extend(guarded.branch_taken(&tests, &mut self.outcomes));
        }
        let mut at_start = Vec::new();
        for (name, role) in needs.outside {
            for fact in guarded.state_at_start(&name, role)? {
                // A fragment has no file scope, so its declarations go in a block at its end.
                let is_early = match fact {
                    Fact::Excluded(_) => guarded.is_changed_later(&name),
                    _ => !body.is_fragment,
                };
                if is_early {
                    at_start.push(fact);
                } else {
                    facts.insert(fact);
                }
            }
        }
        if !facts.is_empty() || !at_start.is_empty() {
            if self.guards.is_impossible {
                return Err(Error::new("it needs a guard for its macros, and that does not compile in this file"));
            }
            self.guards.is_in_use = true;
        }
        self.at_start.extend(at_start);
        // After a `#define` or an `#undef`, the same words may check something else.
        let since_last = std::mem::replace(&mut self.last_offset, guarded.offset).min(guarded.offset)..guarded.offset;
        if !guarded.definitions.restored.is_empty() || directives::nesting(input.source, &since_last).has_others {
            let is_steady = |test: &str| words(&lex_code(test)).iter().all(|name| !guarded.is_changed_later(name));
            self.guards.checked.retain(|fact| matches!(fact, Fact::Excluded(test) if is_steady(test)));
        }
        facts.retain(|fact| !self.guards.checked.contains(fact));
        if !guarded.definitions.conditionals.is_inside_one(guarded.offset) {
            self.guards.checked.extend(facts.iter().cloned());
        }
        let lines = spelling::lines(&facts, body.is_fragment, &mut || self.guards.new_name(input));
        let line_break = if input.source.text[..guarded.offset].ends_with('\n') { "" } else { "\n" };
        Ok((!facts.is_empty()).then(|| Replacement::insertion(guarded.offset, format!("{line_break}{lines}"))))
    }

    /// The lines for the start of the file.
    pub fn finish(mut self) -> Option<Replacement> {
        let input = self.input;
        self.at_start.retain(|fact| self.guards.checked_at_start.insert(fact.clone()));
        if self.at_start.is_empty() {
            return None;
        }
        let lines = spelling::lines(&self.at_start, false, &mut || self.guards.new_name(input));
        Some(Replacement::insertion(top_of_file(input.source), lines))
    }
}

/// Where lines go that must come before all others.
pub fn top_of_file(source: &Source) -> usize {
    let first = code_lexemes(&source.text[source.start()..]).next();
    // A comment before a directive is about the file. One before code may be about that code.
    let directive = first.filter(|first| first.kind == Kind::Directive).and_then(|first| {
        let start = source.start() + first.range.start;
        source.bare_line_ends(&(start..start)).0
    });
    directive.unwrap_or(source.start())
}

impl Guards {
    /// For a file in which they do not compile.
    pub fn impossible() -> Self {
        Self { is_impossible: true, ..Self::default() }
    }

    fn new_name(&mut self, input: Input<'_>) -> String {
        loop {
            self.names += 1;
            let name = format!("scoptrim_guard_{}", self.names);
            if !input.source.text.contains(&name) && !input.tokens.is_taken(&name) {
                return name;
            }
        }
    }
}

impl<'a> GuardedFunction<'a> {
    /// The guard follows the function. It ends the file if a macro or an `#if` reaches across the function's end, or
    /// if it `covers_file_scope` and a build could skip the function.
    fn new(input: Input<'a>, definitions: &'a Definitions, body: &'a Body, covers_file_scope: bool) -> Self {
        let Input { source, tokens, .. } = input;
        let whole = source.start()..source.text.len();
        let extent = match tokens.extent(&body.span) {
            Some(extent) if !body.is_fragment => extent,
            _ => whole.clone(),
        };
        let nesting = directives::nesting(source, &extent);
        let ends_plainly = tokens.is_boundary(body.span.end) && nesting.open == 0 && !nesting.leaves_branch;
        let may_be_missed = covers_file_scope && definitions.conditionals.is_inside_one(extent.end);
        let (offset, position) = if ends_plainly && !may_be_missed && extent != whole {
            (past_comments(&source.text, extent.end, source.line_around(extent.end).end), body.span.end - 1)
        } else {
            (whole.end, tokens.list.len())
        };
        // A macro before the first token may be empty in this build only.
        let line = source.line_around(extent.start).start;
        let is_prefix =
            source.text[line..extent.start].chars().all(|own| own.is_alphanumeric() || "_ \t".contains(own));
        let guarded = Self {
            is_read_as_at_guard: false,
            input,
            definitions,
            body,
            bytes: if is_prefix { line } else { extent.start }..extent.end,
            offset,
            position,
        };
        let first_token = tokens.extent(&body.span).map_or(whole.start, |own| own.start);
        let may_redefine =
            !definitions.restored.is_empty() || directives::nesting(source, &(first_token..offset)).has_others;
        Self { is_read_as_at_guard: !may_redefine && !guarded.hides_outer_name(), ..guarded }
    }
}

/// `line_end` if only whole comments stand between `offset` and it. Otherwise `offset`.
fn past_comments(text: &str, offset: usize, line_end: usize) -> usize {
    let rest = text[offset..line_end].trim_end();
    let is_whole = |comment: &str| comment.starts_with("//") || comment.len() >= 4 && comment.ends_with("*/");
    let is_bare = lex(rest).iter().all(|lexeme| lexeme.kind == Kind::Comment && is_whole(lexeme.text));
    if is_bare && !rest.ends_with('\\') { line_end } else { offset }
}
