//! What the user's files define, in any branch of their conditionals, and from which names.

use std::collections::{BTreeSet, HashMap};

use super::conditionals::{ConditionalId, Conditionals};
use super::constants::asks_for_type_of_constant;
use super::names::Names;
use super::probe::macros_of_headers;
use super::scan::Scan;
use crate::c::input::Input;
use crate::c::source::{Kind, Lexeme, Macro, lex_code, plain_name, pragma_in_string};

/// Stands for the declarations that have a file included in their middle. What that file declares depends on them.
pub const INCLUDER: &str = "#include";

/// A `#define`, an `#undef` or a file-scope declaration.
#[derive(Default)]
pub struct Definition {
    pub defines: BTreeSet<String>,
    pub uses: BTreeSet<String>,
    pub conditionals: BTreeSet<ConditionalId>,
    /// `None` for a declaration.
    pub directive: Option<Macro>,
    /// The fixed parts of the names that it builds with `##`. An empty part fits every name.
    pub pasted: Vec<String>,
    /// Whether a file is included in the middle of it.
    pub has_include: bool,
    /// Whether it makes a string of an argument.
    pub quotes: bool,
    /// Whether a build can skip it by setting the include guard of its file.
    pub is_under_include_guard: bool,
}

#[derive(Default)]
pub struct Definitions {
    pub list: Vec<Definition>,
    by_name: HashMap<String, Vec<usize>>,
    pub conditionals: Conditionals,
    /// The names that a condition tests.
    pub tested: BTreeSet<String>,
    /// The macros that a `pop_macro` restores, which the preprocessor's output does not show.
    pub restored: BTreeSet<String>,
    /// What chooses a user's header or a far-reaching setting, or could not be followed.
    pub bearing_on_all: Definition,
    /// What chooses a header that is neither standard nor known to be the user's. Only switches matter in them.
    pub around_other_headers: BTreeSet<ConditionalId>,
    /// What chooses a standard header, which may define a name that the files test.
    pub around_standard_headers: BTreeSet<ConditionalId>,
    /// The headers that those choose.
    pub optional_headers: BTreeSet<String>,
    /// The names that the files define, and that one of these headers makes a macro.
    pub taken_by_optional_headers: BTreeSet<String>,
    /// The names that any build may have at file scope.
    pub outer_names: BTreeSet<String>,
    pub header_words: BTreeSet<String>,
    /// Whether more may matter of a constant than its value, and its size and sign after promotion.
    pub sees_types_of_constants: bool,
    /// Whether a typedef may have an attribute that compilers leave out when they compare types.
    pub has_disguised_type: bool,
}

impl Definition {
    /// A `#define` or `#undef`, wherever it stands.
    pub fn of_macro(line: &str) -> Option<Self> {
        let (parts, directive) = (lex_code(&line[1..]), Macro::parse(line)?);
        let (parameters, body) =
            (directive.parameters.as_deref().unwrap_or(&[]), directive.body.as_deref().unwrap_or(&[]));
        let is_fixed = |word: &String| !parameters.contains(word) && word != "__VA_ARGS__";
        let is_name_part = |word: &String| {
            is_fixed(word)
                && word != "__VA_OPT__"
                && !word.starts_with(|sign: char| sign.is_ascii_punctuation() && sign != '_')
        };
        // `, ## __VA_ARGS__` only drops a comma.
        let pastes = body.windows(3).filter(|three| three[1] == "##" && three[0] != ",");
        let pasted = pastes.map(|three| [&three[0], &three[2]].into_iter().find(|side| is_name_part(side)));
        Some(Self {
            defines: [parts[1].text.to_owned()].into(),
            uses: words(&parts[2..]).into_iter().filter(is_fixed).collect(),
            pasted: pasted.map(|part| part.cloned().unwrap_or_default()).collect(),
            quotes: body.iter().any(|word| word == "#"),
            directive: Some(directive),
            ..Self::default()
        })
    }

    /// Whether its `##` may give `name`.
    pub fn may_build(&self, name: &str) -> bool {
        self.pasted.iter().any(|part| name.contains(part))
    }
}

impl Definitions {
    pub fn of(input: Input<'_>) -> Self {
        let (mut all, names) = (Self::default(), &Names::of(input));
        for header in &input.tokens.header_sources {
            all.header_words.extend(words(&lex_code(&header.text[header.start()..])));
            Scan::new(&mut all, names).file(header);
        }
        all.outer_names.extend(names.globals.iter().map(ToString::to_string));
        all.conditionals.start_main_file();
        Scan::new(&mut all, names).file(input.source);
        all.index();
        all.add_names_from_macros(names);
        all.index();
        all.taken_by_optional_headers = all.names_taken_by_optional_headers(input);
        all.has_disguised_type = all.finds_disguised_type();
        all.sees_types_of_constants = asks_for_type_of_constant(input.tokens);
        all
    }

    fn names_taken_by_optional_headers(&self, input: Input<'_>) -> BTreeSet<String> {
        if self.optional_headers.is_empty() {
            return BTreeSet::new();
        }
        let macros = macros_of_headers(input.compiler, &self.optional_headers);
        let is_own = |name: &str| self.of_name(name).any(|own| own.directive.is_some() || input.tokens.is_token(name));
        let is_taken = |name: &&String| macros.as_ref().is_none_or(|macros| macros.contains(*name)) && is_own(name);
        self.by_name.keys().filter(is_taken).cloned().collect()
    }

    fn index(&mut self) {
        self.by_name.clear();
        for (index, definition) in self.list.iter().enumerate() {
            definition.defines.iter().for_each(|name| self.by_name.entry(name.clone()).or_default().push(index));
        }
    }

    /// A declaration may declare every name that its macros spell or build.
    fn add_names_from_macros(&mut self, names: &Names<'_>) {
        let mut known = HashMap::new();
        for index in 0..self.list.len() {
            let declaration = Some(&self.list[index]).filter(|own| own.directive.is_none());
            let mut spelt = BTreeSet::new();
            for name in
                declaration.iter().flat_map(|own| &own.uses).filter(|name| self.directives_on(name).next().is_some())
            {
                spelt.extend(
                    known.entry(name.clone()).or_insert_with(|| self.globals_from(name, names)).iter().cloned(),
                );
            }
            self.list[index].defines.extend(spelt);
        }
    }

    fn globals_from(&self, start: &str, names: &Names<'_>) -> Vec<String> {
        let (mut seen, mut pending) = (BTreeSet::from([start]), vec![start]);
        while let Some(name) = pending.pop() {
            for definition in self.of_name(name).filter(|own| own.directive.is_some()) {
                let candidates = names.globals.iter().map(|own| &**own).chain(self.by_name.keys().map(String::as_str));
                let built =
                    candidates.take_while(|_| !definition.pasted.is_empty()).filter(|own| definition.may_build(own));
                pending.extend(definition.uses.iter().map(String::as_str).chain(built).filter(|&own| seen.insert(own)));
            }
        }
        seen.into_iter().filter(|name| names.globals.contains(*name)).map(str::to_owned).collect()
    }

    pub fn of_name(&self, name: &str) -> impl Iterator<Item = &Definition> + Clone {
        self.by_name.get(name).into_iter().flatten().map(|&index| &self.list[index])
    }

    /// Each `#define` and `#undef` of `name`.
    pub fn directives_on(&self, name: &str) -> impl Iterator<Item = &Macro> {
        self.of_name(name).filter_map(|definition| definition.directive.as_ref())
    }

    /// Whether a build may end one definition of `name`, and so give it another.
    pub fn may_end(&self, name: &str) -> bool {
        self.restored.contains(name) || self.directives_on(name).any(|directive| directive.body.is_none())
    }

    /// Whether the files leave the macro as it is from the start of a conditional on.
    pub fn is_settled_at(&self, name: &str, id: ConditionalId) -> bool {
        let mut directives =
            self.by_name.get(name).into_iter().flatten().filter(|&&own| self.list[own].directive.is_some());
        !self.may_end(name) && directives.all(|own| self.conditionals[id].earlier_definitions.contains(own))
    }

    fn finds_disguised_type(&self) -> bool {
        self.list.iter().any(|own| {
            self.may_bring(own, "may_alias") || self.may_bring(own, "typedef") && self.may_bring(own, "aligned")
        })
    }

    /// Whether `definition` or one of its macros has this keyword or attribute.
    fn may_bring(&self, definition: &Definition, wanted: &str) -> bool {
        let (mut seen, mut pending) = (BTreeSet::new(), Vec::from_iter(&definition.uses));
        while let Some(word) = pending.pop() {
            if seen.insert(word) {
                pending.extend(self.of_name(word).filter(|own| own.directive.is_some()).flat_map(|own| &own.uses));
            }
        }
        seen.iter().any(|word| word.trim_matches('_') == wanted)
    }

    /// Whether `name` may stand in the definition of a type.
    pub fn is_used_by_a_type(&self, name: &str) -> bool {
        let declares_type =
            |own: &Definition| ["struct", "union", "typedef"].iter().any(|word| own.uses.contains(*word));
        self.list.iter().any(|own| own.uses.contains(name) && declares_type(own))
    }

    pub fn is_used_by_a_macro(&self, name: &str) -> bool {
        self.list.iter().any(|definition| definition.directive.is_some() && definition.uses.contains(name))
    }

    /// All names that are defined or tested.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.by_name.keys().chain(&self.tested)
    }
}

pub fn words(parts: &[Lexeme<'_>]) -> BTreeSet<String> {
    let all = parts.iter().cloned().chain(parts.iter().flat_map(pragma_in_string));
    let words = all.filter(|part| part.kind == Kind::Word && part.text != "defined");
    words.map(|part| plain_name(part.text).into_owned()).collect()
}
