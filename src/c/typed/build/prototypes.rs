//! The prototypes of the standard functions and builtins that a program may call without a header.

use super::Builder;
use crate::c::typed::{FloatType, Rank, Signature, Type, TypeKind};

#[derive(Clone, Copy)]
enum Part {
    Void,
    Bool,
    Signed(Rank),
    Unsigned(Rank),
    /// The unsigned type with this many bits.
    Bits(u32),
    Size,
    /// `double`, or what the suffix of the function's name says.
    Real,
    Pointer,
    ConstPointer,
    Text,
    ConstText,
    /// Any further arguments.
    More,
    /// Arguments of any type, which are not converted.
    Generic,
}

use Part::{Bits, Bool, ConstPointer, ConstText, Generic, More, Pointer, Real, Signed, Size, Text, Unsigned, Void};

const INT: Part = Signed(Rank::Int);
const LONG: Part = Signed(Rank::Long);
const LONG_LONG: Part = Signed(Rank::LongLong);

/// Names, and their result followed by their parameters.
type Table = &'static [(&'static str, &'static [Part])];

/// Each also exists with the suffixes `f` and `l`.
const MATH: Table = &[
    (
        "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs floor j0 j1 lgamma log \
         log10 log1p log2 logb nearbyint rint round roundeven sin sinh sqrt tan tanh tgamma trunc y0 y1",
        &[Real, Real],
    ),
    ("atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder", &[Real, Real, Real]),
    ("fma", &[Real, Real, Real, Real]),
    ("ldexp scalbn", &[Real, Real, INT]),
    ("ilogb", &[INT, Real]),
    ("lrint lround", &[LONG, Real]),
    ("llrint llround", &[LONG_LONG, Real]),
    ("nan", &[Real, ConstText]),
];
const BUILTIN_MATH: Table = &[("inf huge_val", &[Real]), ("nans", &[Real, ConstText]), ("powi", &[Real, Real, INT])];

const STANDARD: Table = &[
    ("memcpy memmove", &[Pointer, Pointer, ConstPointer, Size]),
    ("memset", &[Pointer, Pointer, INT, Size]),
    ("memcmp", &[INT, ConstPointer, ConstPointer, Size]),
    ("memchr", &[Pointer, ConstPointer, INT, Size]),
    ("malloc alloca", &[Pointer, Size]),
    ("calloc aligned_alloc", &[Pointer, Size, Size]),
    ("realloc", &[Pointer, Pointer, Size]),
    ("free", &[Void, Pointer]),
    ("strlen", &[Size, ConstText]),
    ("strcmp", &[INT, ConstText, ConstText]),
    ("strncmp", &[INT, ConstText, ConstText, Size]),
    ("strcpy strcat", &[Text, Text, ConstText]),
    ("strncpy strncat", &[Text, Text, ConstText, Size]),
    ("strchr strrchr", &[Text, ConstText, INT]),
    ("strstr", &[Text, ConstText, ConstText]),
    ("abs putchar", &[INT, INT]),
    ("labs", &[LONG, LONG]),
    ("llabs", &[LONG_LONG, LONG_LONG]),
    ("puts", &[INT, ConstText]),
    ("printf", &[INT, ConstText, More]),
    ("sprintf", &[INT, Text, ConstText, More]),
    ("snprintf", &[INT, Text, Size, ConstText, More]),
    ("abort", &[Void]),
    ("exit", &[Void, INT]),
];

const BUILTIN: Table = &[
    ("expect", &[LONG, LONG, LONG]),
    ("expect_with_probability", &[LONG, LONG, LONG, Real]),
    ("unreachable trap", &[Void]),
    ("prefetch", &[Void, ConstPointer, More]),
    ("assume_aligned", &[Pointer, ConstPointer, Size, More]),
    ("setjmp", &[INT, Pointer]),
    ("longjmp", &[Void, Pointer, INT]),
    ("bswap16", &[Bits(16), Bits(16)]),
    ("bswap32", &[Bits(32), Bits(32)]),
    ("bswap64", &[Bits(64), Bits(64)]),
    ("popcount parity clz ctz", &[INT, Unsigned(Rank::Int)]),
    ("popcountl parityl clzl ctzl", &[INT, Unsigned(Rank::Long)]),
    ("popcountll parityll clzll ctzll", &[INT, Unsigned(Rank::LongLong)]),
    ("ffs clrsb", &[INT, INT]),
    ("ffsl clrsbl", &[INT, LONG]),
    ("ffsll clrsbll", &[INT, LONG_LONG]),
    (
        "isnan isinf isinf_sign isfinite isnormal signbit signbitf signbitl fpclassify isgreater isgreaterequal isless \
         islessequal islessgreater isunordered",
        &[INT, Generic],
    ),
    ("add_overflow sub_overflow mul_overflow", &[Bool, Generic]),
];

fn find(table: Table, name: &str) -> Option<&'static [Part]> {
    table.iter().find(|(names, _)| names.split_ascii_whitespace().any(|known| known == name)).map(|(_, parts)| *parts)
}

fn find_math(table: Table, name: &str) -> Option<(&'static [Part], FloatType)> {
    let variants = [("", FloatType::Double), ("f", FloatType::Float), ("l", FloatType::LongDouble)];
    variants.into_iter().find_map(|(suffix, real)| Some((find(table, name.strip_suffix(suffix)?)?, real)))
}

impl Builder<'_> {
    /// The prototype that the compiler knows for `name`. A type-generic builtin has no parameters.
    pub(super) fn known_signature(&self, name: &str) -> Option<Signature> {
        let (plain, is_builtin) = name.strip_prefix("__builtin_").map_or((name, false), |plain| (plain, true));
        let find_in = |math, others| find_math(math, plain).or_else(|| Some((find(others, plain)?, FloatType::Double)));
        let (parts, real) = if is_builtin {
            find_in(MATH, STANDARD).or_else(|| find_in(BUILTIN_MATH, BUILTIN))?
        } else if self.program.target.dialect.reserves(name) {
            find_in(MATH, STANDARD)?
        } else {
            return None;
        };
        let result = self.part_type(parts[0], real)?;
        let (fixed, is_variadic) = match &parts[1..] {
            [Generic] => return Some(Signature { result, parameters: None, is_variadic: false }),
            [fixed @ .., More] => (fixed, true),
            fixed => (fixed, false),
        };
        let parameters = fixed.iter().map(|part| self.part_type(*part, real)).collect::<Option<_>>()?;
        Some(Signature { result, parameters: Some(parameters), is_variadic })
    }

    pub(super) fn has_standard_prototype(&self, name: &str, ty: &Type) -> bool {
        let TypeKind::Function(own) = &ty.kind else { return false };
        self.known_signature(name).is_some_and(|known| known == **own)
    }

    fn part_type(&self, part: Part, real: FloatType) -> Option<Type> {
        let target = &self.program.target;
        let pointer = |kind: TypeKind, is_const: bool| Type::pointer_to(Type { is_const, ..Type::of(kind) });
        Some(match part {
            Void => Type::of(TypeKind::Void),
            Bool => Type::of(TypeKind::Bool),
            Signed(rank) => Type::int(target.integer(rank, true)?),
            Unsigned(rank) => Type::int(target.integer(rank, false)?),
            Bits(bits) => Type::int(target.integers_from(Rank::Short, false).find(|ty| ty.bits == bits)?),
            Size => Type::int(target.size_type()),
            Real => Type::of(TypeKind::Float(real)),
            Pointer | ConstPointer => pointer(TypeKind::Void, matches!(part, ConstPointer)),
            Text | ConstText => pointer(TypeKind::Int(target.character()), matches!(part, ConstText)),
            More | Generic => return None,
        })
    }
}
