//! The types and values of numbers, characters and strings.

use super::{ExprKind, FloatType, IntType, Rank, Target, Type, TypeKind};
use crate::c::source::{Span, Tokens, encode};

impl Target {
    /// A number or a character constant. `None` if its type or value is not certain.
    pub(super) fn literal(&self, text: &str) -> Option<(ExprKind, Type)> {
        if text.ends_with('\'') {
            return self.character_literal(text).map(|(value, ty)| (ExprKind::Integer(value), Type::int(ty)));
        }
        let written = text.replace('\'', "");
        let lower = written.to_ascii_lowercase();
        let marks: &[char] = if lower.starts_with("0x") { &['.', 'p'] } else { &['.', 'e'] };
        if lower.contains(marks) {
            return Some((ExprKind::Floating(written), Type::of(TypeKind::Float(self.floating_type(&lower)?))));
        }
        self.integer_literal(&lower).map(|(value, ty)| (ExprKind::Integer(value), Type::int(ty)))
    }

    fn floating_type(&self, text: &str) -> Option<FloatType> {
        let exponent = if text.starts_with("0x") { text.split_once('p')?.1 } else { text };
        match exponent.trim_start_matches(|sign: char| sign.is_ascii_digit() || ".e+-".contains(sign)) {
            "" if self.dialect.has_float_literals => Some(FloatType::Float),
            "" => Some(FloatType::Double),
            "f" => Some(FloatType::Float),
            "l" => Some(FloatType::LongDouble),
            _ => None,
        }
    }

    fn integer_literal(&self, text: &str) -> Option<(i128, IntType)> {
        let digits = text.trim_end_matches(['u', 'l']);
        let suffix = &text[digits.len()..];
        let (radix, digits) = match digits.as_bytes() {
            [b'0', b'x', ..] => (16, &digits[2..]),
            [b'0', b'b', ..] => (2, &digits[2..]),
            [b'0', ..] => (8, digits),
            _ => (10, digits),
        };
        let value = i128::from(u64::from_str_radix(digits, radix).ok()?);
        let least = *[Rank::Int, Rank::Long, Rank::LongLong].get(suffix.matches('l').count())?;
        let is_unsigned = suffix.contains('u');
        for signed in self.integers_from(least, true) {
            let unsigned = IntType { is_signed: false, ..signed };
            // C89 has no `long long` to go on to.
            let may_be_unsigned = is_unsigned || radix != 10 || signed.rank == Rank::Long && !self.dialect.is_c99;
            if !is_unsigned && signed.range().contains(&value) {
                return Some((value, signed));
            }
            if may_be_unsigned && unsigned.range().contains(&value) {
                return Some((value, unsigned));
            }
        }
        None
    }

    fn character_literal(&self, text: &str) -> Option<(i128, IntType)> {
        let (prefix, rest) = text.split_once('\'')?;
        let unit = if prefix == "u8" { self.integer(Rank::Char, false)? } else { self.unit_type(prefix)? };
        let [only] = self.units(rest.strip_suffix('\'')?, unit)?[..] else { return None };
        Some((unit.wrapped(only.into()), if prefix.is_empty() { self.int() } else { unit }))
    }

    fn unit_type(&self, prefix: &str) -> Option<IntType> {
        match prefix {
            "L" => self.wide_characters[0],
            "u" => self.wide_characters[1],
            "U" => self.wide_characters[2],
            "u8" if self.dialect.is_c23 => self.integer(Rank::Char, false),
            _ => Some(self.character()),
        }
    }

    /// The element type of the string that the literals in `span` make, and its elements with the final zero.
    pub fn string(&self, tokens: &Tokens, span: &Span) -> Option<(IntType, Option<Vec<u32>>)> {
        let pieces = Vec::from_iter(span.clone().filter_map(|index| tokens.text(index).split_once('"')));
        let unit = self.unit_type(pieces.iter().map(|(prefix, _)| *prefix).max()?)?;
        let units: Option<Vec<_>> = pieces.iter().map(|(_, rest)| self.units(rest.strip_suffix('"')?, unit)).collect();
        Some((unit, units.map(|units| units.into_iter().flatten().chain([0]).collect())))
    }

    /// The code units of what stands between the quotes.
    fn units(&self, text: &str, unit: IntType) -> Option<Vec<u32>> {
        if !self.dialect.has_unicode_text {
            return None;
        }
        // The source has one character for each byte, which is right for a narrow string.
        let decoded = if unit.bits == 8 { text.to_owned() } else { String::from_utf8(encode(text)).ok()? };
        let (mut units, mut rest) = (Vec::new(), decoded.chars().peekable());
        while let Some(first) = rest.next() {
            if first != '\\' {
                if unit.bits == 8 {
                    units.push(first.into())
                } else {
                    push_encoded(&mut units, first, unit)
                }
                continue;
            }
            let letter = rest.next_if(|next| !next.is_digit(8));
            let mut number = |radix: u32, most: usize| {
                let digits = std::iter::from_fn(|| rest.next_if(|next| next.is_digit(radix))).take(most);
                u32::from_str_radix(&String::from_iter(digits), radix).ok()
            };
            match letter {
                None => units.push(number(8, 3)?),
                Some('x') => units.push(number(16, usize::MAX)?),
                Some('u') => push_encoded(&mut units, char::from_u32(number(16, 4)?)?, unit),
                Some('U') => push_encoded(&mut units, char::from_u32(number(16, 8)?)?, unit),
                Some(letter) => units.push(escaped(letter)?),
            }
        }
        Some(units)
    }
}

fn push_encoded(units: &mut Vec<u32>, character: char, unit: IntType) {
    match unit.bits {
        8 => units.extend(character.encode_utf8(&mut [0; 4]).bytes().map(u32::from)),
        16 => units.extend(character.encode_utf16(&mut [0; 2]).iter().copied().map(u32::from)),
        _ => units.push(character.into()),
    }
}

fn escaped(letter: char) -> Option<u32> {
    Some(match letter {
        'a' => 7,
        'b' => 8,
        't' => 9,
        'n' => 10,
        'v' => 11,
        'f' => 12,
        'r' => 13,
        'e' | 'E' => 27,
        '\\' | '\'' | '"' | '?' => letter.into(),
        _ => return None,
    })
}
