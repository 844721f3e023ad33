//! Turns Polly's loops for a `memcpy` or `memmove` into calls again, which are faster.
//!
//! LLVM does that only if it sees that the two sides are apart, and it does not read that from Polly's test. So for one
//! pass, the source is a call's result that aliases nothing.
//!
//! Soundness: the loop writes nothing else, and its sides are two arrays of Polly's, so nothing in it changes the source.
//! The call stands just before that loop, so the copy cannot leave the loops around it.

use super::block_writes::COPIED;
use crate::Error;
use crate::limits::MAX_COPY_ADDRESS_STEPS;
use crate::llvm::ir::Writer;
use crate::llvm::ir::rename::renamed_line;
use crate::llvm::ir::{self, Function, Instruction, SimpleLoop};
use crate::llvm::opt::Opt;

/// The same pass may call these, and would get a function of the module that only has their name.
const OTHER_IDIOMS: [&str; 2] = ["strlen", "wcslen"];

pub fn as_calls(opt: &Opt<'_>, word: &str, module: String) -> Result<String, Error> {
    let (copied, source) = (format!("%{word}.{COPIED}."), format!("@{word}.source"));
    let has_copy = module.lines().any(|line| line.contains(&copied) && line.contains("_p_scalar_"));
    if !has_copy || module.lines().filter_map(ir::defined_function).any(|name| OTHER_IDIOMS.contains(&name.as_str())) {
        return Ok(module);
    }
    let run = |module: &str, passes: &str| {
        opt.run(
            &["-S", "-simplifycfg-hoist-cond-stores=false", &format!("-passes=function({passes})")],
            module.as_bytes(),
        )?
        .text()
    };
    let module = run(&module, "simplifycfg,dce,loop-simplify,instnamer")?;
    let mut writer = Writer::new(&format!("{word}.late"));
    for function in &ir::functions(&module) {
        for own in function.simple_loops() {
            hide_source(function, &mut writer, &own, (&copied, &source));
        }
    }
    let declaration = format!("declare noalias ptr {source}(ptr) nounwind willreturn memory(none)\n");
    let module = run(&(writer.edits.applied_to(&module) + &declaration), "loop(loop-idiom)")?;

    let revealed = |line: &str| {
        if !line.contains(&source) {
            return None;
        }
        let call = Instruction::parse(line);
        let result = call.result?;
        Some(format!("  {result} = getelementptr i8, {}, i64 0", call.arguments()[0].join(" ")))
    };
    let lines = module.lines().filter(|line| !(line.starts_with("declare ") && line.contains(&source)));
    Ok(lines.map(|line| revealed(line).unwrap_or_else(|| line.to_owned()) + "\n").collect())
}

fn hide_source<'a>(
    function: &Function<'a>,
    writer: &mut Writer,
    own: &SimpleLoop<'_, 'a>,
    (copied, source): (&str, &str),
) -> Option<()> {
    let body = own.blocks.iter().flat_map(|&block| &function.blocks[block].instructions);
    let accesses = Vec::from_iter(body.filter(|own| own.is_load_or_store() || own.is_impure_call()));
    let ([load, store], 1) = (&accesses[..], own.blocks.len()) else { return None };
    let [from, to] = [load, store].map(|access| function.roots(access.field(1)));
    if !load.result?.starts_with(copied) || store.opcode() != "store" || !from.is_disjoint(&to) {
        return None;
    }
    let mut steps = vec![*load];
    steps.extend(function.address_steps(load).take(MAX_COPY_ADDRESS_STEPS));
    let ["ptr", mut base] = steps.last()?.field(1)[..] else { return None };
    if !own.is_invariant(function, base) {
        return None;
    }
    let mut hidden = writer.value(&format!("call ptr {source}(ptr {base})"));
    writer.put_before(function.terminator(own.preheader));
    // The same steps lead from the call to the element.
    for step in steps.into_iter().rev() {
        let (old, new) =
            (step.result?, if step.opcode() == "load" { step.result?.to_owned() } else { writer.name("value") });
        let line = renamed_line(step.line, |name, around| (name == old && around[1] == "=").then(|| new.clone()));
        writer.line(&line.replacen(&format!(", ptr {base},"), &format!(", ptr {hidden},"), 1));
        (base, hidden) = (old, new);
    }
    writer.put_in_place_of(load);
    Some(())
}
