//! Follows the names that a conditional tests, to the macros that decide which branch a build takes.

use std::collections::BTreeSet;

use super::{LANGUAGE_PREFIXES, Role, Scope, Walk};
use crate::c::configuration::GuardedFunction;
use crate::c::configuration::conditionals::ConditionalId;
use crate::c::configuration::definitions::words;
use crate::c::configuration::probe::UNSTEADY;
use crate::c::source::lex_code;

/// They decide what `__has_builtin` and its like answer.
const COMPILER_VERSION: [&str; 2] = ["__GNUC__", "__clang_major__"];
/// No user sets these, unlike `_DEBUG`.
const SYSTEM_PREFIXES: [&str; 8] = ["__", "_MSC_", "_MSVC_", "_WIN", "_M_", "_AIX", "_CRAY", "_ARCH_"];

impl Walk<'_> {
    /// One that holds the whole function goes the same way whenever the function is compiled.
    pub(super) fn can_choose(&self, id: ConditionalId) -> bool {
        !self.guarded.definitions.conditionals.encloses(id, &self.guarded.bytes)
    }

    pub(super) fn conditional(&mut self, id: ConditionalId, scope: Scope) {
        if self.can_choose(id) {
            self.own_conditional(id, scope);
        }
    }

    pub(super) fn own_conditional(&mut self, id: ConditionalId, scope: Scope) {
        if !self.conditionals.insert((id, scope)) {
            return;
        }
        let conditional = &self.guarded.definitions.conditionals[id];
        let is_macro = |name: &&String| self.guarded.is_given(name) || self.guarded.is_changed_by_files(name);
        let queried = BTreeSet::from_iter(conditional.queried.iter().filter(is_macro).cloned());
        let (names, expanded) = (&conditional.names | &queried, &conditional.expanded | &queried);
        let compilers = self.tested_names(&names, expanded, scope);
        let definitions = self.guarded.definitions;
        // Such a name is checked at the top of the file, before any header could define it.
        if names.iter().chain(&compilers).any(|name| self.guarded.is_changed_later(name)) && scope != Scope::None {
            definitions.around_standard_headers.iter().for_each(|&id| self.conditional(id, Scope::None));
        }
        // Its outcome may also rest on a name that `##` builds, or on an include guard.
        let mut read = names.iter().flat_map(|name| definitions.of_name(name));
        let is_unsure = scope != Scope::None && read.any(|own| !own.pasted.is_empty() || own.is_under_include_guard);
        self.needs.repeats_counter |= compilers.iter().any(|name| name == "__COUNTER__");
        if compilers.is_empty() && !is_unsure {
            return;
        }
        self.needs.conditionals.insert(conditional.tests.clone());
        // Where the guard may get another outcome than the conditional, the compiler's macros must be the same.
        if !self.is_settled(id, &names) {
            for name in compilers.iter().filter(|name| !UNSTEADY.contains(&name.as_str())) {
                let pinned = if name.starts_with("__has_") { &COMPILER_VERSION[..] } else { &[name.as_str()] };
                self.needs.outside.extend(pinned.iter().map(|&own| (own.to_owned(), Role::Computed)));
            }
        }
    }

    /// Whether `names`, and all that they expand to, mean the same anywhere after the conditional.
    fn is_settled(&self, id: ConditionalId, names: &BTreeSet<String>) -> bool {
        let GuardedFunction { input, definitions, .. } = *self.guarded;
        let (mut seen, mut pending) = (names.clone(), Vec::from_iter(names));
        while let Some(name) = pending.pop() {
            let is_set_by_system = !self.guarded.is_changed_by_files(name) && input.tokens.is_changed_after_start(name);
            if is_set_by_system || UNSTEADY.contains(&name.as_str()) || !definitions.is_settled_at(name, id) {
                return false;
            }
            let further = definitions.of_name(name).filter(|own| own.directive.is_some()).flat_map(|own| &own.uses);
            pending.extend(further.filter(|&own| seen.insert(own.clone())));
        }
        true
    }

    /// Follows the names of a condition. Returns those among them that are the compiler's, and matter.
    pub(super) fn tested_names(
        &mut self,
        names: &BTreeSet<String>,
        mut expanded: BTreeSet<String>,
        scope: Scope,
    ) -> Vec<String> {
        let (guarded, mut pending, mut compilers) = (self.guarded, Vec::from_iter(names.iter().cloned()), Vec::new());
        let (mut outside, mut pastes) = (Vec::new(), false);
        while let Some(name) = pending.pop() {
            if guarded.is_the_compilers(&name) {
                let is_language = LANGUAGE_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
                if scope == Scope::All || scope == Scope::ButTheLanguage && !is_language {
                    // A build may define it before the system header does.
                    if guarded.input.tokens.macro_at_start(&name).is_none() && guarded.is_changed_later(&name) {
                        outside.push(name.clone());
                    }
                    compilers.push(name);
                }
                continue;
            }
            let given = guarded.input.tokens.macro_at_start(&name).and_then(|found| found.body).unwrap_or_default();
            let mut further = Vec::from_iter(words(&lex_code(&given.join(" "))));
            for definition in guarded.definitions.of_name(&name).filter(|own| own.directive.is_some()) {
                pastes |= expanded.contains(&name) && !definition.pasted.is_empty();
                further.extend(definition.uses.iter().cloned().chain(self.pasted_names(definition)));
                definition.conditionals.iter().for_each(|&id| self.conditional(id, scope));
            }
            if expanded.contains(&name) {
                pastes |= given.iter().any(|word| word == "##");
                pending.extend(further.into_iter().filter(|own| expanded.insert(own.clone())));
            }
            if scope != Scope::None
                || !SYSTEM_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
                || guarded.is_given(&name)
            {
                outside.push(name);
            }
        }
        let role = |name: &String| match (expanded.contains(name), pastes) {
            (false, _) => Role::Defined,
            (true, false) => Role::Computed,
            (true, true) => Role::Code,
        };
        self.needs.outside.extend(outside.into_iter().map(|name| (name.clone(), role(&name))));
        compilers
    }
}
