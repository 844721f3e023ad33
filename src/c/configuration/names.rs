//! What the build at hand tells about the names that the user's files may define.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::traits::Traits;
use crate::c::input::Input;
use crate::c::source::{Kind, Tokens, plain_name};
use crate::c::typed::{Dialect, Storage, Symbol, TypeKind, after_brackets};

/// They only declare, so code that compiles with and without one means the same. `<tgmath.h>` is not such.
const STANDARD_HEADERS: &str = "assert.h complex.h ctype.h errno.h fenv.h float.h inttypes.h limits.h locale.h math.h \
    omp.h setjmp.h signal.h stdalign.h stdarg.h stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h \
    threads.h time.h unistd.h wchar.h";

pub fn is_standard_header(name: &str) -> bool {
    STANDARD_HEADERS.split_whitespace().any(|known| known == name)
}

pub struct Names<'a> {
    /// With the tags of types.
    pub globals: HashSet<Cow<'a, str>>,
    pub traits: Traits,
    tokens: &'a Tokens,
    dialect: Dialect,
    functions: HashSet<Cow<'a, str>>,
    /// The functions whose bodies a caller relies on: formulas, pure ones, and the library's, which a branch may define.
    pub known_functions: HashSet<Cow<'a, str>>,

    header_paths: &'a BTreeSet<String>,
    include_folders: Vec<PathBuf>,
}

impl<'a> Names<'a> {
    pub fn of(input: Input<'a>) -> Self {
        let Input { tokens, program, compiler, .. } = input;
        let named = |is_wanted: fn(&Symbol) -> bool| -> HashSet<Cow<'_, str>> {
            program.symbols.iter().filter(|symbol| is_wanted(symbol)).map(|symbol| plain_name(&symbol.name)).collect()
        };
        let mut globals = named(|own| matches!(own.storage, Storage::Global | Storage::Typedef | Storage::Enumerator));
        globals.extend((0..tokens.list.len()).filter_map(|index| tag_after(tokens, index)).map(plain_name));
        let flags = compiler.flags();
        let folders = flags.iter().enumerate().filter_map(|(index, flag)| match flag.strip_prefix("-I")? {
            "" => flags.get(index + 1).map(String::as_str),
            folder => Some(folder),
        });
        Self {
            globals,
            traits: Traits::of(input),
            tokens,
            dialect: program.target.dialect,

            functions: named(|own| matches!(own.ty.kind, TypeKind::Function(_))),
            known_functions: named(|own| own.formula.is_some() || own.purity.is_some() || own.is_library),
            header_paths: &tokens.user_headers,
            include_folders: folders.map(|folder| compiler.folder.join(folder)).collect(),
        }
    }

    /// Whether any build is known to have such a macro.
    pub fn is_macro(&self, word: &str) -> bool {
        self.traits.macros.contains(word) || self.tokens.directives_on(word).next().is_some()
    }

    pub fn is_systems_macro(&self, word: &str) -> bool {
        self.is_macro(word) && !self.traits.macros.contains(word)
    }

    /// Whether `word(...) {` at file scope is sure to start a function.
    pub fn is_function(&self, word: &str) -> bool {
        let is_plain_name = word.starts_with(char::is_alphabetic)
            && self.dialect.keyword(word).is_none()
            && !["alignas", "typeof", "typeof_unqual"].contains(&word);
        !self.is_macro(word) && (is_plain_name || self.functions.contains(word))
    }

    /// Whether `<name>` is none of the system's headers.
    pub fn is_users_header(&self, name: &str) -> bool {
        self.header_paths.iter().any(|path| Path::new(path).ends_with(name))
            || self.include_folders.iter().any(|folder| folder.join(name).exists())
    }
}

fn tag_after(tokens: &Tokens, keyword: usize) -> Option<&str> {
    let mut index = matches!(tokens.text(keyword), "struct" | "union" | "enum").then_some(keyword + 1)?;
    while tokens.text(index) == "[" || tokens.text(index + 1) == "(" && tokens.text(index).starts_with('_') {
        index = after_brackets(tokens, index + usize::from(tokens.text(index) != "["));
    }
    tokens.list.get(index).filter(|token| token.kind == Kind::Word).map(|token| token.text())
}
