//! Writes facts as lines that compile only where they hold, in C89 to C23 and in C++.

use std::collections::BTreeSet;

use super::Fact;

const MESSAGE: &str = "simplified under other macros: run scoptrim again";
pub const TEXT_MACROS: &str = "#define SCOPTRIM_QUOTE(x) #x\n#define SCOPTRIM_TEXT(x) SCOPTRIM_QUOTE(x)\n";
/// Compilers leave attributes out when they compare types. A text with one is longer than this.
const LONGEST_TYPE: usize = "unsigned long long int".len();
/// Value, size and sign of an integer. `2 - 1` is not 1 in every place, and does not compile after a cast to `void`.
/// `1, 1` is too many arguments.
const SAME_MACRO: &str = "#define SCOPTRIM_INTEGER(a) ((a) | 0)\n\
    #define SCOPTRIM_SAME(a, b) (SCOPTRIM_INTEGER(a) == (b) && sizeof((void)+ a, +(a)) == sizeof(+ b) && \\\n  \
    (~+ a) == (~+ b) && (0 * + a - 1 > 0) == (0 * + b - 1 > 0))\n";

/// Each line has the message, since compilers show the line that fails.
pub fn lines(facts: &BTreeSet<Fact>, needs_block: bool, new_name: &mut dyn FnMut() -> String) -> String {
    let (mut excluded, mut helpers, mut declarations) = (Vec::new(), BTreeSet::new(), String::new());
    for fact in facts {
        let declaration = match fact {
            Fact::Excluded(test) => {
                excluded.push(test.as_str());
                continue;
            }
            Fact::Constant(text, literal) => {
                helpers.insert(SAME_MACRO);
                format!("enum {{ {} = 1 / SCOPTRIM_SAME({text}, {literal}) }};", new_name())
            }
            // Only pointers to one type have a difference.
            Fact::Type(text, spelling) => {
                helpers.insert(TEXT_MACROS);
                let is_short = format!("sizeof SCOPTRIM_TEXT({text}) <= {}", LONGEST_TYPE.max(spelling.len()) + 1);
                format!("enum {{ {} = sizeof(({text} **)8 - ({spelling} **)8) / ({is_short}) }};", new_name())
            }
            Fact::Text(text, expansion) => {
                helpers.insert(TEXT_MACROS);
                let is_same = format!("!__builtin_strcmp(SCOPTRIM_TEXT(({text})), {expansion})");
                format!("__extension__ enum {{ {} = 1 / {is_same} }};", new_name())
            }
        };
        declarations += &format!("{declaration} /* if this fails: {MESSAGE} */\n");
    }
    let mut lines = String::new();
    if !excluded.is_empty() {
        let rows = Vec::from_iter(excluded.chunks(3).map(|row| row.join(" || ")));
        lines += &format!("#if {}\n#error \"{MESSAGE}\"\n#endif\n", rows.join(" || \\\n    "));
    }
    lines.extend(helpers);
    if needs_block && !declarations.is_empty() {
        format!("{lines}{{\n{declarations}}}\n")
    } else {
        lines + &declarations
    }
}
