//! The names in a piece of assembly, any two of which it may make one.

/// With these, assembly can make names that its text does not spell.
const NAME_BUILDERS: [&str; 3] = [".macro", ".irp", ".include"];

pub fn may_build_names(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    NAME_BUILDERS.iter().any(|word| text.contains(word)) || joins_template_to_name(&text)
}

/// Whether an operand or a choice of dialect touches a part of a name, as in `table%c1` or `va{l|l}`. LLVM IR spells
/// them `${1:c}` and `$(l$|l$)`.
fn joins_template_to_name(text: &str) -> bool {
    let is_letter = |own: char| own.is_alphanumeric() || own == '_';
    let follows_name = |(at, _): (usize, &str)| text[..at].ends_with(is_letter) && !text[at..].starts_with("%=");
    // `mov{l|}` chooses an instruction, which starts its line.
    let is_operand = |&(at, _): &(usize, &str)| {
        text[..at].rsplit(['\n', ';']).next().is_some_and(|line| line.trim_start().contains(char::is_whitespace))
    };
    let opens = ["%", "{", "${", "$("].into_iter().flat_map(|sign| text.match_indices(sign));
    let precedes_name = |(at, sign): (usize, &str)| {
        let rest = &text[at + sign.len()..];
        let number = rest.strip_prefix(['c', 'p']).filter(|own| own.starts_with(|first: char| first.is_ascii_digit()));
        match sign {
            "%" => number
                .is_some_and(|own| own.trim_start_matches(|own: char| own.is_ascii_digit()).starts_with(is_letter)),
            _ => rest.starts_with(is_letter),
        }
    };
    let closes = ["%", "]", "}", "$)"].into_iter().flat_map(|sign| text.match_indices(sign));
    opens.filter(is_operand).any(follows_name) || closes.filter(is_operand).any(precedes_name)
}

/// Each word, and its parts between the signs that may be a part of a name or not.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|own: char| own.is_ascii() && !own.is_alphanumeric() && !"_.$".contains(own));
    words.flat_map(|word| word.split(['$', '.']).chain(word.split('.')).chain(word.split('$')).chain([word]))
}
