//! Which globals may have a second name, or another definition than the one that the unit shows.

use super::Builder;
use super::words::after_brackets;
use crate::assembly::{may_build_names, names_in};
use crate::c::source::{Kind, Span};
use crate::c::typed::{Storage, Symbol, TypeKind};

impl<'a> Builder<'a> {
    /// Goes by the tokens, so that it finds them in functions that are not read, too.
    fn note_second_names(&mut self) {
        let tokens = self.tokens;
        for index in 0..tokens.list.len() {
            let is_assembly = self.keyword_at(index) == Some("asm");
            if !is_assembly && !["alias", "weakref", "ifunc"].contains(&tokens.text(index).trim_matches('_')) {
                continue;
            }
            let before = if is_assembly { self.start_of_declarator(index)..index } else { 0..0 };
            let declared = Vec::from_iter(before.map(|at| tokens.text(at).to_owned()));
            let is_variant = || {
                !declared.is_empty() && self.is_variant_of_library(&declared, index..after_brackets(tokens, index + 1))
            };
            if tokens.list[index].is_from_standard_header && is_variant() {
                continue;
            }
            self.alias_targets.extend(declared);
            let Some(open) = (index + 1..index + 5).find(|&at| tokens.text(at) == "(") else { continue };
            let end = after_brackets(tokens, open);
            // After a colon, the strings are constraints, and the words may be put into the text.
            let colon = (open..end).find(|&at| tokens.text(at).starts_with(':')).unwrap_or(end);
            self.note_alias_targets(open..colon);
            self.alias_targets.extend((colon..end).map(|at| tokens.text(at).to_owned()));
        }
    }

    /// Whether the `declared` function gets an assembler name in `label` that is only the C library's own variant of it,
    /// as `__isoc99_scanf` is of `scanf`.
    fn is_variant_of_library(&self, declared: &[String], label: Span) -> bool {
        let new_name = String::from_iter(
            label.map(|at| self.tokens.text(at)).filter_map(|own| own.strip_prefix('"')?.strip_suffix('"')),
        );
        let global = |name: &str| self.globals.get(name).map(|&id| &self.program[id]);
        let is_function = |symbol: &&Symbol| matches!(symbol.ty.kind, TypeKind::Function(_));
        let functions = Vec::from_iter(declared.iter().filter_map(|word| global(word)).filter(is_function));
        let is_users = global(&new_name).is_some_and(|own| !self.tokens.list[own.position].is_from_standard_header);
        // The library may also give a function a second name for its own use, as `__open_alias`.
        let is_alike = |own: &&Symbol| new_name.contains(&own.name) || own.name.starts_with("__") || !own.is_library;
        !functions.is_empty() && !is_users && functions.iter().all(is_alike)
    }

    /// A token at or before the start of the declarator that `position` follows or stands in.
    fn start_of_declarator(&self, position: usize) -> usize {
        let mut depth = 0_usize;
        let is_before = |&at: &usize| {
            match self.tokens.text(at) {
                ")" | "]" => depth += 1,
                "(" | "[" => depth = depth.saturating_sub(1),
                other => return depth == 0 && [";", "{", "}"].contains(&other),
            }
            false
        };
        (0..position).rev().find(is_before).map_or(0, |before| before + 1)
    }

    /// Takes each word in the strings of `span` for the name of an object that has a second name.
    pub(super) fn note_alias_targets(&mut self, span: Span) {
        let tokens = self.tokens;
        let is_string = |index: &usize| tokens.list[*index].kind == Kind::String;
        // Adjacent strings are one.
        for start in span.clone().filter(|index| is_string(index) && !is_string(&(index - 1))) {
            let strings = start..start + (start..span.end).take_while(is_string).count();
            let units = self.program.target.string(tokens, &strings).and_then(|(_, units)| units);
            let text = units.map(|units| String::from_iter(units.into_iter().filter_map(char::from_u32)));
            let Some(text) = text.filter(|text| !may_build_names(text)) else {
                return self.alias_targets.extend(tokens.list.iter().map(|token| token.text().to_owned()));
            };
            for word in names_in(&text) {
                // Some systems put an underscore before each name.
                self.alias_targets.extend([word, word.strip_prefix('_').unwrap_or(word)].map(str::to_owned));
            }
        }
    }

    /// The words of each declaration with the attribute `weak`, also in functions that are not read.
    fn weak_words(&self) -> Vec<&'a str> {
        let tokens = self.tokens;
        let is_attribute = |&at: &usize| {
            tokens.text(at).trim_matches('_') == "weak" && matches!(tokens.text(at.wrapping_sub(1)), "(" | "," | "::")
        };
        let declaration = |at: usize| {
            let is_end = |own: &usize| match tokens.text(*own) {
                "{" => tokens.text(own - 1) == ")",
                other => other == ";" || other.is_empty(),
            };
            let end = std::iter::successors(Some(at), |&own| Some(after_brackets(tokens, own))).find(is_end);
            self.start_of_declarator(at)..end.unwrap_or(at)
        };
        (0..tokens.list.len()).filter(is_attribute).flat_map(declaration).map(|at| tokens.text(at)).collect()
    }

    /// Applies what may be said of a global anywhere in the unit, even after its uses.
    pub(super) fn settle_identities(&mut self) {
        self.note_second_names();

        let (mut weak, mut per_thread, mut has_variants) = (self.weak_words(), Vec::new(), false);
        for pragma in &self.tokens.pragmas {
            match Vec::from_iter(pragma.words.iter().map(String::as_str))[..] {
                // Clang expands their macros, and does not print what it gets.
                ["weak" | "redefine_extname", ref names @ ..]
                    if names.iter().any(|own| self.tokens.directives_on(own).next().is_some()) =>
                {
                    weak.extend(self.globals.keys().copied());
                    self.alias_targets.extend(self.globals.keys().map(|&name| name.to_owned()));
                }
                // After a warning, gcc ignores what follows the names.
                ["weak", ref words @ ..] => {
                    weak.extend(words);
                    if words.contains(&"=") {
                        self.alias_targets.extend(words.iter().map(|&own| own.to_owned()));
                    }
                }
                ["redefine_extname", ref words @ ..] => {
                    self.alias_targets.extend(words.iter().map(|&own| own.to_owned()))
                }
                ["omp", "threadprivate", ref names @ ..] => per_thread.extend(names.iter().copied()),
                ["omp", "declare", "variant", ..] | ["omp", "begin", "declare", "variant", ..] => has_variants = true,
                _ => {}
            }
        }
        // A name with other letters has several spellings.
        let is_unusual = |name: &str| !name.is_ascii() || name.contains('\\');
        let unusual =
            Vec::from_iter(self.program.symbols.iter().map(|own| &own.name).filter(|own| is_unusual(own)).cloned());
        if self.alias_targets.iter().any(|own| is_unusual(own)) {
            self.alias_targets.extend(unusual.iter().cloned());
        }
        if weak.iter().any(|own| is_unusual(own)) {
            weak.extend(unusual.iter().map(String::as_str));
        }
        for symbol in &mut self.program.symbols {
            // Assembly can reach it by the compiler's name for it, such as `f.x`.
            symbol.has_alias |= symbol.storage == Storage::StaticLocal && self.alias_targets.contains(&symbol.name);
            symbol.is_thread_local |= per_thread.contains(&symbol.name.as_str());
        }
        // The C library has two names for some objects, such as `environ` and `__environ`.
        for (name, id) in &self.globals {
            if let Some(plain) = name.strip_prefix("__").filter(|plain| self.globals.contains_key(plain))
                && !matches!(self.program[*id].ty.kind, TypeKind::Function(_))
            {
                self.alias_targets.extend([name, plain].map(str::to_owned));
            }
        }
        self.program.assembler_names = self.alias_targets.iter().cloned().collect();
        for (name, id) in &self.globals {
            let symbol = &mut self.program.symbols[id.0];
            symbol.has_alias |= self.alias_targets.contains(*name);
            symbol.is_library &= !self.defined.contains(id) && !symbol.has_alias && !has_variants;
            // A call may run another function than the one that is declared.
            if symbol.has_alias || has_variants {
                (symbol.purity, symbol.formula, symbol.has_plain_body) = (None, None, false);
            }
            let is_exported_constant =
                symbol.ty.innermost().is_const && symbol.initializer.is_some() && !symbol.has_internal_linkage;
            symbol.is_weak |= weak.contains(name) || is_exported_constant && self.program.target.is_interposable;
            if symbol.is_weak || symbol.ty.is_opaque() || self.replaceable.contains(id) {
                (symbol.formula, symbol.has_plain_body) = (None, false);
            }
        }
        // A builtin may call the function of its plain name.
        for (name, id) in &self.globals {
            if name.strip_prefix("__builtin_").is_some_and(|plain| self.program.redefines(plain)) {
                self.program.symbols[id.0].is_library = false;
            }
        }
    }
}
