//! From the user's bytes to the module in which Polly looks for SCoPs.

use super::ir::tokens::tokens;
use super::ir::{self, Function};
use super::opt::Opt;
use super::reshape::{join_subscripts, split_after_calls};
use crate::Error;

/// By its magic number, bare or in Apple's wrapper.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xC0\xDE") || bytes.starts_with(b"\xDE\xC0\x17\x0B")
}

/// By its first line that is no comment.
pub fn is_text(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    match text.lines().map(tokens).find(|line| !line.is_empty()).unwrap_or_default()[..] {
        ["define" | "declare", _, ..] | ["target", "datalayout" | "triple", ..] | ["module", "asm", ..] => true,
        [name, "=", ..] => name == "source_filename" || name.starts_with(['@', '%', '!', '$']),
        _ => text.starts_with("; ModuleID"),
    }
}

/// `input` as `opt` prints it.
pub fn printed(opt: &Opt<'_>, input: &[u8]) -> Result<String, Error> {
    let read = opt.run(&["-S"], input)?;
    read.syntax_error().map_or_else(|| read.text(), Err)
}

pub fn prepare(opt: &Opt<'_>, module: &str, canonicalizes: Option<bool>) -> Result<String, Error> {
    let functions = ir::functions(module);
    let prepare = |module: &str| opt.polly(opt.preparation(), &["-S".into()], module)?.text();
    if !canonicalizes.unwrap_or_else(|| functions.iter().any(keeps_variables_in_memory)) {
        return prepare(module);
    }
    let prepared = prepare(&canonicalize(opt, module, is_built_at_o0(&functions))?)?;
    opt.run(&["-S"], split_after_calls(&prepared).as_bytes())?.text()
}

/// Polly finds loops only in SSA form, and models them best when they are rotated.
fn canonicalize(opt: &Opt<'_>, module: &str, drops_optnone: bool) -> Result<String, Error> {
    let joined = opt.splits_subscripts().then(|| join_subscripts(module)).flatten();
    let fold = if joined.is_some() { "instsimplify" } else { "instcombine<no-verify-fixpoint>" };
    let passes = format!(
        "-passes=forceattrs,function(sroa,early-cse<memssa>,{fold},simplifycfg,loop(loop-rotate),{fold},\
         loop(indvars),dce)"
    );
    // A conditional store stays one, so that what is reported as waste is the program's own.
    let mut arguments = vec!["-S", "-simplifycfg-hoist-cond-stores=false", &passes];
    if drops_optnone {
        arguments.push("-force-remove-attribute=optnone");
    }
    opt.run(&arguments, joined.as_deref().unwrap_or(module).as_bytes())?.text()
}

/// The mark of a frontend's raw output: a stack slot that is only ever loaded and stored whole.
fn keeps_variables_in_memory(function: &Function<'_>) -> bool {
    let slots = function.blocks[0].instructions.iter().filter(|instruction| instruction.opcode() == "alloca");
    slots.filter_map(|slot| slot.result).any(|slot| {
        let mut users = function.users(slot).map(|(_, user)| user).filter(|user| !user.is_lifetime_marker());
        function.users(slot).any(|(_, user)| user.opcode() == "load")
            && users.all(|user| user.is_load_or_store() && !user.is_ordered())
    })
}

/// At `-O0`, clang puts `optnone` on all that it can. Where it is on only some, it is the user's wish.
pub fn is_built_at_o0(functions: &[Function<'_>]) -> bool {
    // The helpers that clang itself writes, such as `__clang_call_terminate`, never have it.
    let is_generated =
        |function: &Function<'_>| ["__", "_GLOBAL__", "_ZTW"].iter().any(|start| function.name.starts_with(start));
    let is_marked =
        |function: &Function<'_>| function.has_attribute("optnone") || function.has_attribute("alwaysinline");
    functions.iter().all(|function| is_marked(function) || is_generated(function))
}
