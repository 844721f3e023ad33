//! The unfolded form of a module, in which Polly sees through calls, block writes, fields and bounds checks.
//!
//! Each step keeps the meaning of the code, except that the loop for a `memmove` is right only in Polly's code for it.
//! [`Unfolding::folded`] takes all other new loops out of use again.

mod assumptions;
mod block_writes;
mod bounds;
mod copies;
mod fields;
mod flat_loops;
mod integers;
mod nest;
mod panics;
mod pointer_loops;
mod products;

use std::collections::BTreeSet;

use super::canonical::is_built_at_o0;
use super::ir::Writer;
use super::ir::rename::{shorten_labels, unused_word};
use super::ir::{self, Function};
use super::opt::Opt;
use super::reshape::split_after_calls;
use crate::Error;
pub use flat_loops::has_flat_loop;

const INLINING: &str = "-passes=forceattrs,function(lower-expect,sroa,early-cse,simplifycfg),\
    cgscc(inline,function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,jump-threading,\
    correlated-propagation,simplifycfg)),\
    function(sroa,instcombine<no-verify-fixpoint>,loop-mssa(loop-rotate),instcombine<no-verify-fixpoint>,simplifycfg,\
    jump-threading,simplifycfg,instnamer)";
/// `gvn` comes first, since `licm` drops the types of the loads that it moves. A size that is loaded before an inner
/// loop leaves the outer one only with the test of the inner.
const HOISTING: &str = "-passes=function(gvn<no-pre;no-load-pre>,instcombine<no-verify-fixpoint>,loop-mssa(licm),\
    loop-mssa(simple-loop-unswitch<nontrivial>),simplifycfg,adce,loop-mssa(loop-deletion,licm),\
    gvn<no-pre;no-load-pre>,instcombine<no-verify-fixpoint>,simplifycfg,loop-simplify,adce,instnamer)";
const MERGING: &str = "-passes=function(early-cse,instnamer)";
/// A conditional store stays one. An inlined `restrict` would leave a call that Polly does not know. A new
/// string or library call could get the name of a function that has been inlined away, and that the input still has.
const FLAGS: [&str; 4] = [
    "-S",
    "-disable-simplify-libcalls",
    "-simplifycfg-hoist-cond-stores=false",
    "-enable-noalias-to-md-conversion=false",
];

/// Every name that unfolding adds starts so.
pub const WORD: &str = "unfolded";

type Step = fn(&Function<'_>, &mut Writer);

pub struct Unfolding {
    /// Every new name starts with it, and no old one has it.
    word: String,
}

impl Unfolding {
    pub fn for_module(module: &str) -> Self {
        Self { word: unused_word(module, WORD, "") }
    }

    /// `module` with the `wanted` functions unfolded. None of those that are `kept_apart` is inlined.
    pub fn unfolded(
        &self,
        opt: &Opt<'_>,
        module: &str,
        wanted: &BTreeSet<String>,
        kept_apart: &BTreeSet<String>,
    ) -> Result<String, Error> {
        let (word, mut writer) = (&self.word, Writer::new(&self.word));
        let mut edited = |mut module: String, steps: &[Step]| {
            for step in steps {
                module = writer.edited(&module, wanted, step);
            }
            module
        };
        let run = |module: String, passes: &str| opt.run(&[&FLAGS[..], &[passes]].concat(), module.as_bytes())?.text();

        let module = edited(
            shorten_labels(&inlined(opt, module, kept_apart)?, word),
            &[fields::load_at_entry, pointer_loops::count_with_one_base],
        ) + &fields::declaration(word);
        let module = fields::without_keepers(word, &run(module, HOISTING)?);
        let counting: [Step; 7] = [
            integers::make_signed,
            flat_loops::nest,
            integers::make_signed,
            integers::limit_sizes,
            pointer_loops::count_with_two_bases,
            block_writes::expand,
            integers::hoist,
        ];
        let module = edited(module, &counting) + &assumptions::declaration(word);
        let splitting: [Step; 5] = [
            panics::rejoin,
            panics::empty_unused,
            panics::bar_allocations,
            fields::prepare_hoisting,
            fields::split_before_tests,
        ];
        let module = split_after_calls(&edited(run(module, MERGING)?, &splitting));
        opt.polly(opt.preparation(), &["-S".into()], &module)?.text()
    }

    /// Whether the block with this label is part of a loop that the program does not have.
    pub fn is_artificial(&self, label: &str) -> bool {
        let role = label.trim_start_matches('%').strip_prefix(&self.word).and_then(|rest| rest.split('.').nth(1));
        role.is_some_and(|role| [assumptions::LOOPS, panics::BARRIER].contains(&role))
    }

    /// `module` with each block write as it was, wherever Polly has not replaced the code. Where it has, the copies
    /// become calls again, unless its scheduler `may_have_fused` their loops with others.
    pub fn folded(&self, opt: &Opt<'_>, module: &str, may_have_fused: bool) -> Result<String, Error> {
        let module = assumptions::restore(&self.word, module);
        if may_have_fused { Ok(module) } else { copies::as_calls(opt, &self.word, module) }
    }
}

fn inlined(opt: &Opt<'_>, module: &str, kept_apart: &BTreeSet<String>) -> Result<String, Error> {
    let functions = ir::functions(module);
    let apart = functions.iter().filter(|own| kept_apart.contains(&own.name) && !own.has_attribute("alwaysinline"));
    let forced = Vec::from_iter(apart.map(|own| format!("-force-attribute={}:noinline", own.name)));
    let arguments = Vec::from_iter(FLAGS.into_iter().chain([INLINING]).chain(forced.iter().map(String::as_str)));
    let is_unoptimized = is_built_at_o0(&functions);
    let freed = |line: &str| match is_unoptimized && line.starts_with("attributes #") && line.contains(" optnone ") {
        true => line.replace(" noinline ", " ").replace(" optnone ", " ") + "\n",
        false => format!("{line}\n"),
    };
    opt.run(&arguments, String::from_iter(module.lines().map(freed)).as_bytes())?.text()
}
