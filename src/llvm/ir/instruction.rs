//! One instruction, and what can be told about it without its function.

use super::pointers::bytes_of;
use super::tokens::{comma_separated, is_local, is_number, tokens, up_to_closing};

/// Instructions that give a result for any operands, and always the same one.
const PURE_OPCODES: &str = "add sub mul shl lshr ashr and or xor fneg fadd fsub fmul fdiv frem icmp fcmp select \
    trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint bitcast getelementptr \
    extractelement insertelement shufflevector";
/// The same, of the functions called `llvm.*`.
const PURE_INTRINSICS: &str = "abs smax smin umax umin ctpop ctlz cttz bswap bitreverse fshl fshr fabs copysign \
    sqrt fma fmuladd floor ceil trunc rint nearbyint round roundeven minimum maximum \
    sin cos tan exp exp2 exp10 log log2 log10 pow";
/// Instructions that are harmless on any operands, but are not taken for functions of them.
const HARMLESS_OPCODES: &str = "phi freeze extractvalue insertvalue inttoptr addrspacecast";
/// Tokens that let two evaluations of one instruction give different bits.
const LICENCES: &str = "undef poison fast reassoc contract afn arcp nsz";

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn is_plain_type(token: &str) -> bool {
    token == "ptr" || token.strip_prefix('i').is_some_and(is_number)
}

fn is_plain_value(token: &str) -> bool {
    is_local(token) || is_number(token)
}

#[derive(Clone, Debug)]
pub struct Instruction<'a> {
    /// Its first line in the module.
    pub line: &'a str,
    pub result: Option<&'a str>,
    /// From the opcode on, without metadata.
    pub tokens: Vec<&'a str>,
}

impl<'a> Instruction<'a> {
    pub fn parse(line: &'a str) -> Self {
        let all = tokens(line);
        let (result, rest) = match &all[..] {
            [result, "=", rest @ ..] => (Some(*result), rest),
            rest => (None, rest),
        };
        let start = usize::from(rest.first().is_some_and(|first| ["tail", "musttail", "notail"].contains(first)));
        let end = rest.windows(2).position(|pair| pair[0] == "," && pair[1].starts_with('!'));
        Self { line, result, tokens: rest[start..end.unwrap_or(rest.len())].to_vec() }
    }

    pub fn opcode(&self) -> &'a str {
        self.tokens.first().copied().unwrap_or_default()
    }

    /// What follows the opcode, cut at commas.
    pub fn fields(&self) -> Vec<&[&'a str]> {
        comma_separated(self.tokens.get(1..).unwrap_or_default())
    }

    /// One of the [`fields`](Self::fields), or no tokens if there are fewer.
    pub fn field(&self, position: usize) -> Vec<&'a str> {
        self.fields().get(position).map_or_else(Vec::new, |tokens| tokens.to_vec())
    }

    /// The values, blocks and named types that it mentions.
    pub fn locals(&self) -> impl Iterator<Item = &'a str> {
        self.tokens.iter().copied().filter(|token| is_local(token))
    }

    pub fn targets(&self) -> impl Iterator<Item = &'a str> {
        self.tokens.windows(2).filter(|pair| pair[0] == "label").map(|pair| pair[1])
    }

    /// The name of the function that it calls directly.
    pub fn callee(&self) -> Option<&'a str> {
        if !["call", "invoke"].contains(&self.opcode()) {
            return None;
        }
        let is_callee = |pair: &&[&str]| pair[0].starts_with(['@', '%']) && pair[1] == "(";
        self.tokens.windows(2).find(is_callee)?[0].strip_prefix('@')
    }

    /// Those of a call, each with its type and attributes.
    pub fn arguments(&self) -> Vec<&[&'a str]> {
        let callee = self.tokens.windows(2).rposition(|pair| pair[0].starts_with(['@', '%']) && pair[1] == "(");
        callee.map_or_else(Vec::new, |callee| comma_separated(up_to_closing(&self.tokens[callee + 2..])))
    }

    /// The node of its metadata of this kind, such as `!dbg`.
    pub fn attachment(&self, kind: &str) -> Option<&'a str> {
        tokens(self.line).into_iter().skip_while(|token| *token != kind).nth(1)
    }

    /// The type and the operands of arithmetic or a comparison, on plain integers or pointers.
    pub fn binary(&self) -> Option<(&'a str, [&'a str; 2])> {
        let [_, .., ty, first, ",", second] = self.tokens[..] else { return None };
        (is_plain_type(ty) && [first, second].into_iter().all(is_plain_value)).then_some((ty, [first, second]))
    }

    /// The type and the value that a `zext` or `sext` widens.
    pub fn extended(&self) -> Option<(&'a str, &'a str)> {
        let ["zext" | "sext", .., ty, value, "to", _] = self.tokens[..] else { return None };
        (is_plain_type(ty) && is_plain_value(value)).then_some((ty, value))
    }

    /// The type and the operands of a call of `llvm.NAME.*` on two plain integers.
    pub fn intrinsic_on_two(&self, name: &str) -> Option<(&'a str, [&'a str; 2])> {
        let arguments = self.calls_intrinsic(&format!("{name}.i")).then(|| self.arguments())?;
        let [&[ty, .., first], &[.., second]] = arguments[..] else { return None };
        [first, second].into_iter().all(is_plain_value).then_some((ty, [first, second]))
    }

    /// The base of a `getelementptr` with one constant index, and how many bytes it adds.
    pub fn constant_step(&self) -> Option<(&'a str, i64)> {
        let ["getelementptr", .., ",", "ptr", base, ",", _, index] = self.tokens[..] else { return None };
        let bytes = i64::try_from(bytes_of(self.stepped_type())?).ok()?;
        Some((base, bytes.checked_mul(index.parse().ok()?)?))
    }

    /// What the first index of a `getelementptr` counts.
    pub fn stepped_type(&self) -> &[&'a str] {
        let first = self.fields()[0];
        &first[first.iter().take_while(|token| lists("inbounds nuw nusw", token)).count()..]
    }

    /// The condition of a conditional branch, and the labels for true and false.
    pub fn branch(&self) -> Option<(&'a str, [&'a str; 2])> {
        let ["br", "i1", condition, ",", "label", taken, ",", "label", other] = self.tokens[..] else { return None };
        Some((condition, [taken, other]))
    }

    pub fn cannot_wrap(&self) -> bool {
        self.tokens.iter().any(|token| lists("nsw nuw", token))
    }

    /// Whether it calls something that may do more than give a value or a hint.
    pub fn is_impure_call(&self) -> bool {
        lists("call invoke callbr", self.opcode())
            && !(self.is_pure_call() || self.is_lifetime_marker() || self.calls_intrinsic("assume"))
    }

    /// The incoming values of a PHI, each with its block.
    pub fn incoming(&self) -> Vec<(&[&'a str], &'a str)> {
        let mut pairs = Vec::new();
        for field in self.fields() {
            let [head @ .., ",", block, "]"] = field else { continue };
            let start = head.iter().rposition(|token| *token == "[").map_or(0, |bracket| bracket + 1);
            pairs.push((&head[start..], *block));
        }
        pairs
    }

    /// The type that a load or store moves.
    pub fn accessed_type(&self) -> String {
        let first = self.fields()[0];
        first[..first.len().saturating_sub(usize::from(self.opcode() == "store"))].join(" ")
    }

    pub fn is_load_or_store(&self) -> bool {
        lists("load store", self.opcode())
    }

    pub fn is_lifetime_marker(&self) -> bool {
        self.calls_intrinsic("lifetime.")
    }

    /// Whether it calls a function whose name is `llvm.`, `start` and anything.
    pub fn calls_intrinsic(&self, start: &str) -> bool {
        self.callee().and_then(|name| name.strip_prefix("llvm.")).is_some_and(|name| name.starts_with(start))
    }

    /// Whether it is volatile or atomic, or the like.
    pub fn is_ordered(&self) -> bool {
        let is_plain_block = || self.arguments().last().is_some_and(|volatile| volatile.ends_with(&["false"]));
        self.tokens.iter().any(|token| lists("volatile atomic atomicrmw cmpxchg fence va_arg", token))
            || self.calls_intrinsic("mem") && !is_plain_block()
    }

    pub fn is_pure_call(&self) -> bool {
        let intrinsic = self.callee().and_then(|name| name.strip_prefix("llvm.")?.split('.').next());
        intrinsic.is_some_and(|name| lists(PURE_INTRINSICS, name))
    }

    fn is_division(&self) -> bool {
        lists("udiv sdiv urem srem", self.opcode())
    }

    /// Whether equal operands give equal bits.
    pub fn is_function_of_operands(&self) -> bool {
        (lists(PURE_OPCODES, self.opcode()) || self.is_division() || self.is_pure_call())
            && !self.tokens.iter().any(|token| lists(LICENCES, token))
    }

    /// The operands on which it may trap or do harm, if they are not what the program gives it.
    pub fn critical_operands(&self) -> Vec<&'a str> {
        let is_harmless = match self.opcode() {
            // Even where Polly calls an address affine, its code may compute it from scalars.
            "store" => return self.field(1),
            "call" => self.is_pure_call() && !self.tokens.contains(&"noundef"),
            _ if self.is_division() => {
                self.tokens.last().is_some_and(|divisor| is_number(divisor) && !["0", "-1"].contains(divisor))
            }
            opcode => lists(PURE_OPCODES, opcode) || lists(HARMLESS_OPCODES, opcode),
        };
        if is_harmless { Vec::new() } else { self.locals().collect() }
    }
}
