//! The machine and the modes that the user compiles for. All of it comes from their compiler.

use super::abi::Abi;
use super::dialect::Dialect;
use super::settings::Settings;
use super::{IntType, Layout, Rank, Type, TypeKind};
use crate::Error;
use crate::c::source::Tokens;

#[derive(Clone)]
pub struct Target {
    /// Whether signed overflow may be defined to wrap, anywhere in the unit.
    pub wraps_signed: bool,
    /// The same for pointers.
    pub wraps_pointers: bool,
    /// False also in a unit with `may_alias`, since compilers differ on which types that reaches.
    pub has_strict_aliasing: bool,
    /// Whether the rounding mode or the exception flags may matter.
    pub has_strict_floats: bool,
    /// Whether `float` and `double` are IEEE's, are computed in their own precision, and `1.0` is a `double`.
    pub has_plain_floats: bool,
    /// Whether the compiler says that it rules out NaNs, infinities and the sign of a zero, and no function may differ.
    pub has_fast_math: bool,
    pub is_little_endian: bool,
    /// Whether the code may go in a shared library, whose functions another module can replace.
    pub is_interposable: bool,
    pub(super) abi: Abi,
    pub dialect: Dialect,
    /// In bytes, by `Rank`.
    integer_sizes: [Option<u64>; 6],
    /// In bytes, by `FloatType`.
    float_sizes: [Option<u64>; 3],
    pointer_size: u64,
    has_signed_char: bool,
    size_type: IntType,
    difference_type: IntType,
    /// `wchar_t`, `char16_t` and `char32_t`.
    pub(super) wide_characters: [Option<IntType>; 3],
}

impl Target {
    /// Fails if the compiler's macros do not describe a machine with bytes of eight bits.
    pub fn of(tokens: &Tokens, flags: &[String]) -> Result<Self, Error> {
        let settings = Settings::new(tokens, flags);
        let missing =
            |name: &str| Error::new(format!("the C compiler does not describe its target: it lacks `{name}`"));
        let number = |name: &str| settings.number(name).ok_or_else(|| missing(name));
        if number("__CHAR_BIT__")? != 8 {
            return Err(Error::new("the C compiler's target does not have bytes of 8 bits"));
        }
        let integer_sizes = [
            Some(1),
            Some(number("__SIZEOF_SHORT__")?),
            Some(number("__SIZEOF_INT__")?),
            Some(number("__SIZEOF_LONG__")?),
            settings.number("__SIZEOF_LONG_LONG__"),
            settings.number("__SIZEOF_INT128__"),
        ];
        let named_type = |name: &str| {
            let words = settings.words(name)?;
            let words = Vec::from_iter(words.iter().map(String::as_str));
            sized(&integer_sizes, rank_of(&words)?, !words.contains(&"unsigned"))
        };
        let required_type = |name: &str| named_type(name).ok_or_else(|| missing(name));
        let dialect = Dialect::of(&settings);
        let has_may_alias = tokens.list.iter().any(|token| token.text().trim_matches('_') == "may_alias");
        Ok(Self {
            wraps_signed: settings.may_ask_for("wrapv") || settings.may_ask_for("no-strict-overflow"),
            wraps_pointers: ["wrapv-pointer", "no-strict-overflow"].iter().any(|option| settings.may_ask_for(option))
                || dialect.is_clang && settings.may_ask_for("wrapv"),
            has_strict_aliasing: !settings.may_ask_for("no-strict-aliasing") && !has_may_alias,
            has_strict_floats: has_strict_floats(&settings),
            has_plain_floats: has_plain_floats(&settings, dialect),
            has_fast_math: has_fast_math(&settings),
            is_little_endian: settings
                .words("__BYTE_ORDER__")
                .is_some_and(|order| order == ["__ORDER_LITTLE_ENDIAN__"]),
            is_interposable: settings.defines("__PIC__")
                && !settings.defines("__PIE__")
                && !settings.is_on("-fno-semantic-interposition", "-fsemantic-interposition"),
            abi: Abi::of(&settings),
            dialect,
            integer_sizes,
            float_sizes: ["__SIZEOF_FLOAT__", "__SIZEOF_DOUBLE__", "__SIZEOF_LONG_DOUBLE__"]
                .map(|name| settings.number(name)),
            pointer_size: number("__SIZEOF_POINTER__")?,
            has_signed_char: !settings.defines("__CHAR_UNSIGNED__"),
            size_type: required_type("__SIZE_TYPE__")?,
            difference_type: required_type("__PTRDIFF_TYPE__")?,
            wide_characters: ["__WCHAR_TYPE__", "__CHAR16_TYPE__", "__CHAR32_TYPE__"].map(named_type),
        })
    }

    pub fn int(&self) -> IntType {
        self.integer(Rank::Int, true).expect("every target has it")
    }

    /// Plain `char`.
    pub fn character(&self) -> IntType {
        IntType { rank: Rank::Char, bits: 8, is_signed: self.has_signed_char }
    }

    pub fn size_type(&self) -> IntType {
        self.size_type
    }

    /// `ptrdiff_t`
    pub fn difference_type(&self) -> IntType {
        self.difference_type
    }

    /// `None` if the target lacks it.
    pub fn integer(&self, rank: Rank, is_signed: bool) -> Option<IntType> {
        sized(&self.integer_sizes, rank, is_signed)
    }

    pub fn byte(&self) -> Type {
        Type::int(IntType { rank: Rank::Char, bits: 8, is_signed: false })
    }

    /// The standard integer types from rank `least` on, in order.
    pub(super) fn integers_from(&self, least: Rank, is_signed: bool) -> impl Iterator<Item = IntType> {
        let ranks = [Rank::Char, Rank::Short, Rank::Int, Rank::Long, Rank::LongLong];
        ranks.into_iter().filter(move |rank| *rank >= least).filter_map(move |rank| self.integer(rank, is_signed))
    }

    pub fn promoted(&self, ty: IntType) -> IntType {
        let int = self.int();
        if ty.rank >= Rank::Int { ty } else { IntType { is_signed: int.holds(ty), ..int } }
    }

    /// The type in which C computes with both.
    pub fn common(&self, first: IntType, second: IntType) -> IntType {
        let (first, second) = (self.promoted(first), self.promoted(second));
        if first.is_signed == second.is_signed {
            return first.max(second);
        }
        let (signed, unsigned) = if first.is_signed { (first, second) } else { (second, first) };
        if unsigned.rank >= signed.rank {
            unsigned
        } else {
            IntType { is_signed: signed.bits > unsigned.bits, ..signed }
        }
    }

    /// `None` for other types than `void`, numbers and pointers, or if it is not certain.
    pub fn scalar_layout(&self, ty: &Type) -> Option<Layout> {
        let size = match ty.kind {
            TypeKind::Void | TypeKind::Bool => 1,
            TypeKind::Int(int) => u64::from(int.bits / 8),
            TypeKind::Float(float) => self.float_sizes[float as usize]?,
            TypeKind::Pointer(_) => self.pointer_size,
            TypeKind::Number { layout, .. } => return layout,
            TypeKind::Array(..) | TypeKind::Record(_) | TypeKind::Function(_) | TypeKind::Opaque => return None,
        };
        let alignment = self.abi.alignment(size)?;
        // Compilers differ in how much more they align an atomic object.
        (!ty.is_atomic || alignment == size).then_some(Layout { size, alignment })
    }
}

fn sized(sizes: &[Option<u64>; 6], rank: Rank, is_signed: bool) -> Option<IntType> {
    let bits = u32::try_from(8 * sizes[rank as usize]?).ok()?;
    (8..=128).contains(&bits).then_some(IntType { rank, bits, is_signed })
}

/// The rank of the type that `keywords` name, if that is an integer type.
pub(super) fn rank_of(keywords: &[&str]) -> Option<Rank> {
    let mut rank = Rank::Int;
    for keyword in keywords {
        rank = match *keyword {
            "char" => Rank::Char,
            "short" => Rank::Short,
            "long" if rank == Rank::Long => Rank::LongLong,
            "long" => Rank::Long,
            "__int128" | "__int128_t" | "__uint128_t" => Rank::Int128,
            "int" | "signed" | "unsigned" => rank,
            _ => return None,
        };
    }
    Some(rank)
}

fn has_fast_math(settings: &Settings<'_>) -> bool {
    settings.number("__FINITE_MATH_ONLY__") == Some(1)
        && (settings.defines("__FAST_MATH__") || settings.defines("__NO_SIGNED_ZEROS__"))
        && !settings.has_any_local_option()
}

fn has_strict_floats(settings: &Settings<'_>) -> bool {
    let flags =
        ["-ffp-model=strict", "-ffp-exception-behavior=strict", "-ffp-exception-behavior=maytrap", "-ftrapping-math"];
    let pragmas: [&[&str]; 5] = [
        &["FENV_ACCESS", "ON"],
        &["FENV_ROUND"],
        &["FENV_DEC_ROUND"],
        &["float_control"],
        &["clang", "fp", "exceptions"],
    ];
    settings.may_ask_for("rounding-math")
        || settings.may_ask_for("signaling-nans")
        || settings.has_flag(&flags)
        || pragmas.iter().any(|words| settings.has_pragma(words))
}

fn has_plain_floats(settings: &Settings<'_>, dialect: Dialect) -> bool {
    let keeps_precision = if settings.defines("__FLT_EVAL_METHOD__") {
        // 16 differs from 0 only for `_Float16`.
        matches!(settings.number("__FLT_EVAL_METHOD__"), Some(0 | 16))
    } else {
        // Clang works that macro out where it is used. Only these processors compute with more digits.
        let is_x87 =
            (settings.defines("__i386__") || settings.defines("__x86_64__")) && !settings.defines("__SSE2_MATH__");
        dialect.is_clang && !is_x87 && !settings.defines("__m68k__") && !settings.defines("_AIX")
    };
    keeps_precision
        && !settings.may_narrow_target()
        && settings.number("__FLT_MANT_DIG__") == Some(24)
        && settings.number("__DBL_MANT_DIG__") == Some(53)
        && !settings.may_ask_for("single-precision-constant")
        && !settings.has_flag(&["-ffp-eval-method=double", "-ffp-eval-method=extended"])
        && !settings.has_pragma(&["fp", "eval_method"])
        && !settings.has_pragma(&["FLOAT_CONST_DECIMAL64"])
}
