//! One instruction, and what can be told about it without its function.

use super::tokens::{comma_separated, is_local, is_number, tokens};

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

#[derive(Clone, Debug)]
pub struct Instruction<'a> {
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
        Self { result, tokens: rest[start..end.unwrap_or(rest.len())].to_vec() }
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
        let is_callee = |pair: &&[&str]| pair[0].starts_with(['@', '%']) && pair[1] == "(";
        let pair = self.tokens.windows(2).find(is_callee).filter(|_| ["call", "invoke"].contains(&self.opcode()));
        pair?[0].strip_prefix('@')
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
        self.tokens.iter().any(|token| lists("volatile atomic atomicrmw cmpxchg fence va_arg", token))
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
        self.locals().filter(|_| !is_harmless).collect()
    }
}
