//! Which words are keywords, and where compilers read C differently.

use super::settings::Settings;

/// Of those whose effects are known.
const C89_FUNCTIONS: &str = "abs acos asin atan atan2 calloc ceil cos cosh exp fabs floor fmod free labs ldexp log log10 \
    malloc memcmp memcpy memmove memset pow printf puts sin sinh sqrt strcmp strlen strncmp tan tanh";

#[derive(Clone, Copy, Default)]
pub struct Dialect {
    pub is_clang: bool,
    pub is_c23: bool,
    pub is_c99: bool,
    is_c11: bool,
    /// Whether only the names of its standard are reserved.
    is_strict: bool,
    has_gnu_keywords: bool,
    /// Elsewhere `_Float32` and its like are typedefs.
    has_float_keywords: bool,
    /// Whether the names of the standard library mean its functions without a header.
    is_hosted: bool,
    /// Whether the program may be linked without a C library.
    pub is_freestanding: bool,
    /// Whether one enumerator too large for `int` changes the type of the others too.
    pub widens_all_enumerators: bool,
    pub has_float_literals: bool,
    /// Whether literals are in UTF-8, and wide ones in UTF-16 or UTF-32.
    pub has_unicode_text: bool,
}

impl Dialect {
    pub fn of(settings: &Settings<'_>) -> Self {
        let version = settings.number("__STDC_VERSION__").unwrap_or(0);
        let clang = settings.number("__clang_major__");
        let gcc = if clang.is_none() { settings.number("__GNUC__") } else { None };
        Self {
            is_clang: clang.is_some(),
            // Earlier compilers accept drafts of C23 without its keywords.
            is_c23: version >= 202311 || version > 201710 && (gcc >= Some(13) || clang >= Some(15)),
            is_c99: version >= 199901,
            is_c11: version >= 201112,
            is_strict: settings.defines("__STRICT_ANSI__"),
            has_gnu_keywords: settings.is_on("-fasm", "-fno-asm")
                || settings.is_on("-fgnu-keywords", "-fno-gnu-keywords")
                || !settings.defines("__STRICT_ANSI__") && !settings.has_flag(&["-fno-asm", "-fno-gnu-keywords"]),
            has_float_keywords: gcc >= Some(7),
            is_freestanding: settings.number("__STDC_HOSTED__") == Some(0),
            is_hosted: settings.number("__STDC_HOSTED__") == Some(1) && !settings.has_flag(&["-fno-builtin"]),
            widens_all_enumerators: gcc >= Some(13) || clang >= Some(20),
            has_float_literals: gcc.is_some()
                && settings.is_on("-fsingle-precision-constant", "-fno-single-precision-constant"),
            has_unicode_text: !settings.has_flag(&["-fexec-charset", "-fwide-exec-charset", "-finput-charset"])
                && !settings.defines("__MVS__"),
        }
    }

    /// Whether this name, which some version of the library has, is the library's without a header.
    pub fn reserves(self, name: &str) -> bool {
        self.is_hosted
            && match name {
                _ if !self.is_strict => true,
                "alloca" => false,
                "aligned_alloc" => self.is_c11,
                _ => self.is_c99 || C89_FUNCTIONS.split_whitespace().any(|known| known == name),
            }
    }

    /// The main spelling of `text`, if it is a keyword.
    pub fn keyword(self, text: &str) -> Option<&str> {
        Some(match text {
            "void" | "char" | "short" | "int" | "long" | "signed" | "unsigned" | "float" | "double" => text,
            "struct" | "union" | "enum" | "if" | "else" | "for" | "while" | "do" | "switch" | "case" => text,
            "default" | "goto" | "break" | "continue" | "return" | "sizeof" | "const" | "volatile" => text,
            "typedef" | "extern" | "static" | "auto" | "register" => text,
            "restrict" if self.is_c99 => text,
            "inline" if self.is_c99 || self.has_gnu_keywords => text,
            "asm" if self.has_gnu_keywords => text,
            "typeof" if self.is_c23 || self.has_gnu_keywords => text,
            "true" | "false" | "nullptr" | "constexpr" | "typeof_unqual" if self.is_c23 => text,
            "bool" if self.is_c23 => "_Bool",
            "alignas" if self.is_c23 => "_Alignas",
            "alignof" if self.is_c23 => "_Alignof",
            "static_assert" if self.is_c23 => "_Static_assert",
            "thread_local" if self.is_c23 => "_Thread_local",
            _ if text.starts_with('_') => return self.reserved_keyword(text),
            _ => return None,
        })
    }

    fn reserved_keyword(self, text: &str) -> Option<&str> {
        Some(match text {
            "__const" | "__const__" => "const",
            "__volatile" | "__volatile__" => "volatile",
            "__restrict" | "__restrict__" => "restrict",
            "__inline" | "__inline__" => "inline",
            "__signed" | "__signed__" => "signed",
            "__complex" | "__complex__" => "_Complex",
            "__thread" => "_Thread_local",
            "__asm" | "__asm__" => "asm",
            "__typeof" | "__typeof__" => "typeof",
            "__typeof_unqual" | "__typeof_unqual__" => "typeof_unqual",
            "__attribute" => "__attribute__",
            "__alignof" => "__alignof__",
            "__real" => "__real__",
            "__imag" => "__imag__",
            "_Nonnull" | "_Nullable" | "_Null_unspecified" if self.is_clang => "_Nullable",
            "_Float32" | "_Float64" | "_Float128" | "_Float32x" | "_Float64x" if self.has_float_keywords => text,
            "_Bool" | "_Complex" | "_Atomic" | "_Alignas" | "_Alignof" | "_Generic" | "_Noreturn" => text,
            "_Static_assert" | "_Thread_local" | "_BitInt" | "_Decimal32" | "_Decimal64" | "_Decimal128" => text,
            "_Float16" | "__bf16" | "__fp16" | "__float80" | "__float128" | "__ibm128" => text,
            "__int128" | "__int128_t" | "__uint128_t" | "__auto_type" | "__builtin_va_list" => text,
            "__attribute__" | "__declspec" | "__alignof__" | "__extension__" | "__real__" | "__imag__" => text,
            "__builtin_va_arg" | "__builtin_offsetof" | "__builtin_types_compatible_p" => text,
            "__builtin_choose_expr" | "__builtin_convertvector" | "__builtin_bit_cast" => text,
            "__builtin_has_attribute" => text,
            _ => return None,
        })
    }
}
