//! Asks the preprocessor how a condition comes out, and what a given macro stands for.

use std::collections::{BTreeSet, HashMap};

use super::constants::plain_fact;
use super::reach::Role;
use super::spelling::TEXT_MACROS;
use super::{Fact, GuardedFunction};
use crate::Error;
use crate::c::source::{Compiler, Kind, Macro, lexemes};

const PROBE: &str = "__scoptrim_probe";
/// They stand for something else at each place or time.
pub const UNSTEADY: [&str; 8] =
    ["__LINE__", "__FILE__", "__FILE_NAME__", "__BASE_FILE__", "__COUNTER__", "__DATE__", "__TIME__", "__TIMESTAMP__"];

impl GuardedFunction<'_> {
    /// The facts by which the same one of `tests` is the first to hold.
    pub(super) fn branch_taken(
        &self,
        tests: &[String],
        known: &mut HashMap<(String, usize), Option<bool>>,
    ) -> Vec<Fact> {
        let mut facts = Vec::new();
        for test in tests {
            let key = (test.clone(), self.input.tokens.macro_state(self.position));
            match *known.entry(key).or_insert_with(|| self.outcome(test)) {
                Some(false) => facts.push(Fact::Excluded(format!("({test})"))),
                Some(true) => {
                    facts.push(Fact::Excluded(format!("!({test})")));
                    break;
                }
                // Either this build has not reached it, or its macros have changed since. Both are guarded otherwise.
                None => break,
            }
        }
        facts
    }

    /// `None` if this compiler cannot read it.
    fn outcome(&self, test: &str) -> Option<bool> {
        let source = self.input.source;
        let (before, after) = (&source.text[source.start()..self.offset], &source.text[self.offset..]);
        let output = self.input.compiler.preprocess(&format!("{before}\n#if {test}\n{PROBE}\n#endif\n{after}"));
        output.ok().map(|text| text.contains(PROBE))
    }

    /// The facts by which a macro is, before the first line, as it is now.
    pub(super) fn state_at_start(&self, name: &str, role: Role) -> Result<Vec<Fact>, Error> {
        let Some(found) = self.input.tokens.macro_at_start(name).filter(|found| found.body.is_some()) else {
            return Ok(vec![Fact::Excluded(format!("defined({name})"))]);
        };
        let is_replaced = |word: &String| word == name || self.is_given(word) && self.is_changed_later(word);
        if role != Role::Defined && found.body.iter().flatten().any(is_replaced) {
            return Err(unguardable(name));
        }
        let mut facts = vec![Fact::Excluded(format!("!defined({name})"))];
        match (role, plain_fact(name, &found)) {
            (Role::Defined, _) => {}
            (Role::Computed, Some(fact)) => {
                // An `#if` computes in the widest types, where `~0u` is not `0xFFFFFFFF`.
                if let Fact::Constant(_, literal) = &fact {
                    facts.push(Fact::Excluded(format!("({name} + 0) != {literal}")));
                    facts.push(Fact::Excluded(format!("(({name} + 0) * 0 - 1 < 0) != ({literal} * 0 - 1 < 0)")));
                }
                facts.push(fact);
            }
            _ => {
                for arguments in sample_arguments(&found) {
                    facts.push(self.text_of(name, &arguments)?);
                }
            }
        }
        Ok(facts)
    }

    /// No header has been read at the start, so the text owes nothing to how a system spells its macros.
    fn text_of(&self, name: &str, arguments: &str) -> Result<Fact, Error> {
        let traps = String::from_iter(UNSTEADY.map(|own| format!("#undef {own}\n#define {own} {PROBE}\n")));
        let text = format!("{traps}{TEXT_MACROS}SCOPTRIM_TEXT(({name}{arguments}))\n");
        let output = self.input.compiler.preprocess(&text).unwrap_or_default();
        match lexemes(&output).filter(|lexeme| lexeme.kind != Kind::Directive).last() {
            Some(last) if last.kind == Kind::String && !last.text.contains(PROBE) => {
                Ok(Fact::Text(format!("{name}{arguments}"), last.text.to_owned()))
            }
            _ => Err(unguardable(name)),
        }
    }
}

/// The macros that there are after these system headers. `None` if the compiler cannot tell.
pub fn macros_of_headers(compiler: &Compiler, headers: &BTreeSet<String>) -> Option<BTreeSet<String>> {
    let include = |name: &String| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    let output = compiler.preprocess(&String::from_iter(headers.iter().map(include))).ok()?;
    let lines = lexemes(&output).filter(|lexeme| lexeme.kind == Kind::Directive);
    Some(lines.filter_map(|line| Some(line.directive_parts().get(1)?.text.to_owned())).collect())
}

fn unguardable(name: &str) -> Error {
    Error::new(format!("no guard can tell whether a later build sets the macro `{name}` alike"))
}

/// What follows a macro's name in uses that show all of its meaning. Another definition may call its parameters
/// otherwise, or take a part of `...`.
fn sample_arguments(found: &Macro) -> Vec<String> {
    let Some(parameters) = &found.parameters else { return vec![String::new()] };
    let count = parameters.split(|word| word == ",").filter(|words| !words.is_empty()).count();
    let list =
        |count: usize| format!("({})", Vec::from_iter((1..=count).map(|own| format!("scoptrim_{own}"))).join(","));
    let is_variadic = parameters.iter().any(|word| word == "...");
    if is_variadic { count - 1..=count + 2 } else { count..=count }.map(list).collect()
}
