//! The pragmas in the preprocessor's output.

use std::ops::Range;

use super::{Kind, Lexeme, lex_code, lexemes};

/// The clauses of OpenMP that mean the same on each part of a loop as on the whole, if their operands are constant.
const DIVISIBLE_CLAUSES: &str = "simd schedule num_threads if proc_bind simdlen ,";
/// Those that list variables, and do not read them.
const LISTING_CLAUSES: &str = "shared private aligned nontemporal";
/// The other directives and clauses under which a statement may hold any loops and names.
const OPEN_CONSTRUCTS: &str = "omp parallel for single master masked critical section sections task nowait firstprivate \
    lastprivate reduction safelen";
/// The words that choose among the ways of a clause.
const MODES: &str = "static dynamic guided auto runtime monotonic nonmonotonic simd parallel master primary close spread \
    enable disable full assume_safety fixed scalable";

/// The first words of those that change how the rest of the file is read, as a `#define` does.
const LASTING: &str = "pack ms_struct scalar_storage_order options align push_macro pop_macro weak redefine_extname \
    data_seg bss_seg const_seg code_seg section init_seg strict_gs_check function intrinsic alloc_text optimize";
/// The second words of such pragmas of gcc and clang.
const LASTING_IN_COMPILER: &str =
    "visibility optimize target push_options pop_options reset_options poison assume_nonnull";
/// The second words of clang's pragmas that put nothing on the declarations after them.
const PLAIN_IN_CLANG: &str = "loop fp diagnostic optimize system_header deprecated final restrict_expansion poison \
    assume_nonnull max_tokens_here max_tokens_total unsafe_buffer_usage dependency __debug";
/// The first words of those in which compilers expand macros.
const EXPANDED: &str = "omp acc simd unroll unroll_and_jam clang GCC pack options align weak redefine_extname";

/// `words` follow the `pragma`.
pub fn is_lasting_pragma(words: &[&str]) -> bool {
    match words {
        ["GCC" | "clang", second, ..] => is_in(LASTING_IN_COMPILER, second),
        [first, ..] => is_in(LASTING, first),
        [] => false,
    }
}

/// The tokens in a string that `_Pragma` could make a pragma of, with macros in it.
pub fn pragma_in_string<'a>(lexeme: &Lexeme<'a>) -> Vec<Lexeme<'a>> {
    let Some((_, inside)) = lexeme.text.split_once('"').filter(|_| lexeme.kind == Kind::String) else {
        return Vec::new();
    };
    let is_pragma = lexemes(inside).next().is_some_and(|first| is_in(EXPANDED, first.text));
    if is_pragma { lex_code(inside.trim_end_matches('"')) } else { Vec::new() }
}

pub struct Pragma {
    /// The index of the token after it.
    pub position: usize,
    pub words: Vec<String>,
    pub(super) is_from_standard_header: bool,
    /// Its line in the source, unless a macro or a header made it.
    pub origin: Option<Range<usize>>,
}

impl Pragma {
    /// Whether it changes the compiler's options, and with them its macros and builtins.
    pub(super) fn sets_options(&self) -> bool {
        matches!(&self.words[..], [first, second, ..] if first == "GCC" && ["target", "optimize"].contains(&second.as_str()))
    }

    /// Whether it is known to tell the preprocessor nothing, and to mean the same in its output.
    pub(super) fn is_apart_from_preprocessor(&self, is_macro: impl Fn(&str) -> bool) -> bool {
        match Vec::from_iter(self.words.iter().map(String::as_str))[..] {
            _ if self.has_threads() => true,
            ["scop" | "endscop" | "once" | "message" | "unroll" | "nounroll" | "ivdep", ..] => true,
            ["GCC" | "clang", "diagnostic", "push" | "pop" | "ignored" | "warning" | "error", ..] => true,
            ["GCC", "ivdep" | "unroll" | "novector" | "visibility", ..] | ["clang", "loop", ..] => true,
            // clang expands their words.
            ["pack" | "weak" | "STDC", ..] => !self.words.iter().any(|word| is_macro(word)),
            _ => false,
        }
    }

    /// Whether it makes an error of a warning.
    pub fn makes_warning_fatal(&self) -> bool {
        matches!(&self.words[..], [_, second, level, ..] if second == "diagnostic" && ["error", "fatal"].contains(&level.as_str()))
    }

    /// Whether it may give floating-point literals or operations another type.
    pub(super) fn may_change_floating_types(&self) -> bool {
        match Vec::from_iter(self.words.iter().map(String::as_str))[..] {
            ["STDC", name, ..] => !["FP_CONTRACT", "FENV_ACCESS", "FENV_ROUND", "CX_LIMITED_RANGE"].contains(&name),
            ["clang", "fp", ..] => self.words.iter().any(|word| word == "eval_method"),
            _ => false,
        }
    }

    /// Whether it may run a statement in several threads or lanes, or wait for them.
    pub fn has_threads(&self) -> bool {
        self.words.first().is_some_and(|word| ["omp", "acc", "simd"].contains(&word.as_str()))
    }

    pub fn lasts(&self) -> bool {
        is_lasting_pragma(&Vec::from_iter(self.words.iter().map(String::as_str)))
    }

    /// Whether it may give attributes to the declarations after it.
    pub(super) fn may_give_attributes(&self) -> bool {
        matches!(&self.words[..], [first, second, ..] if first == "clang" && !is_in(PLAIN_IN_CLANG, second))
    }

    /// Whether it may change the layout of a type, or the type of a literal.
    pub fn may_change_types(&self) -> bool {
        matches!(
            Vec::from_iter(self.words.iter().map(String::as_str))[..],
            ["pack" | "ms_struct" | "scalar_storage_order" | "options" | "align", ..]
                | ["GCC", "optimize" | "target" | "push_options" | "pop_options" | "reset_options", ..]
        )
    }

    /// Whether it may bind the loops inside its statement to their shape, or say which names may stand there.
    pub fn restricts_its_inside(&self) -> bool {
        let words = Vec::from_iter(self.words.iter().map(String::as_str));
        self.has_threads()
            && clauses(&words).any(|(name, _)| {
                ![OPEN_CONSTRUCTS, DIVISIBLE_CLAUSES, LISTING_CLAUSES].iter().any(|list| is_in(list, name))
            })
    }

    /// The words that may be the names of variables that it reads or copies.
    pub fn operands(&self) -> impl Iterator<Item = &String> {
        let is_about_linking =
            self.words.first().is_some_and(|first| ["weak", "redefine_extname"].contains(&first.as_str()));
        self.words.iter().skip(1).skip_while(move |word| is_about_linking || self.has_threads() && *word != "(")
    }

    /// Whether it may put runs of trips on one thread, counted from the first trip.
    pub fn has_chunks(&self) -> bool {
        let words = Vec::from_iter(self.words.iter().map(String::as_str));
        clauses(&words)
            .any(|(name, operands)| name == "schedule" && operands.iter().any(|word| [",", "runtime"].contains(word)))
    }

    /// Whether its statement may still be running when the next one starts.
    pub fn may_defer(&self) -> bool {
        let defers =
            |word: &String| ["task", "taskloop", "nowait", "async", "section", "sections"].contains(&word.as_str());
        self.has_threads() && self.words.iter().any(defers)
    }

    /// Whether it only advises on the loop after it, so that each part of that loop can have it.
    pub fn is_loop_hint(&self) -> bool {
        match Vec::from_iter(self.words.iter().map(String::as_str)).as_slice() {
            ["GCC", "ivdep" | "unroll" | "novector", rest @ ..] | ["unroll" | "nounroll" | "ivdep", rest @ ..] => {
                rest.iter().all(|word| is_constant(word))
            }
            ["clang", "loop", options @ ..] | ["vector", options @ ..] => {
                clauses(options).all(|(_, operands)| operands.iter().all(|word| is_constant(word)))
            }
            ["omp", "parallel", "for", rest @ ..] | ["omp", "simd", rest @ ..] | ["simd", rest @ ..] => {
                clauses(rest).all(is_divisible)
            }
            _ => false,
        }
    }

    /// Whether a clause gives each thread a copy of `name`.
    pub fn privatizes(&self, name: &str) -> bool {
        let mut clauses = self.words.split(|word| word == ")");
        clauses.any(|clause| {
            clause.iter().any(|word| word == name) && clause.iter().any(|word| word == "private" || word == "reduction")
        })
    }
}

fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

/// Each clause's name, and what stands in its brackets.
fn clauses<'w>(mut words: &'w [&'w str]) -> impl Iterator<Item = (&'w str, &'w [&'w str])> {
    std::iter::from_fn(move || {
        let (name, rest) = words.split_first()?;
        let mut depth = 0;
        let is_inside = |word: &&&str| {
            depth += i32::from(**word == "(") - i32::from(**word == ")");
            depth > 0
        };
        let length = rest.iter().take_while(is_inside).count();
        words = rest.get(length + usize::from(length > 0)..).unwrap_or_default();
        Some((*name, &rest[length.min(1)..length]))
    })
}

/// No stage follows what a hint reads, so it may read nothing.
fn is_constant(word: &str) -> bool {
    !word.starts_with(|first: char| first.is_alphabetic() || "_$\\".contains(first) || !first.is_ascii())
        || is_in(MODES, word)
}

fn is_divisible((name, operands): (&str, &[&str])) -> bool {
    let mut parts = operands.splitn(2, |word| *word == ":");
    let (list, rest) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let is_list = list.iter().skip(1).step_by(2).all(|word| *word == ",");
    is_in(DIVISIBLE_CLAUSES, name) && operands.iter().all(|word| is_constant(word))
        || is_in(LISTING_CLAUSES, name) && is_list && rest.iter().all(|word| is_constant(word))
}
