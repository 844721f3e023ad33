//! `scoptrim explain`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use scoptrim::{CFile, COptions, LlvmFile, Simplifier};
use serde_json::value::RawValue;

use super::Status;
use super::assumptions::Assumptions;
use super::input::{Input, Language, decode};
use super::llvm_arguments::Llvm;
use super::output::Output;
use super::paths::is_standard_stream;
use crate::report::explanation::{Case, Explanation, Listing, Question};

pub const EXAMPLES: &str = "\
Examples:
  scoptrim explain kernel.c --param n=100
      Say why each write goes or stays, and count its stores before and after.
  scoptrim explain kernel.c --param n=100 --element 'out[2][3]'
      List the definitions and uses of one element.
  scoptrim explain kernel.jscop --array tmp --format dot | dot -Tsvg -o flow.svg
      Draw the flow of one array.
  scoptrim explain kernel.c --format html -o kernel.html
      Write a page with the source beside its result, and a plot of each write.

Exit status: 0 done, 2 bad input or usage.";

#[derive(clap::Args)]
pub struct Explain {
    /// A file in any format that `simplify` reads, or - for standard input
    #[arg(value_name = "INPUT")]
    input: PathBuf,

    /// Where the explanation goes [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    #[command(flatten)]
    question: Question,

    /// The passes whose removals are explained, as for `simplify`
    #[arg(long, value_name = "LIST", default_value = "all")]
    passes: String,

    /// Explain all removals that can be proved, whether or not they pay
    #[arg(long)]
    exact: bool,

    /// The work for the passes on one SCoP, as for `simplify`
    #[arg(long, value_name = "OPERATIONS")]
    budget: Option<u64>,

    #[command(flatten)]
    pub assumptions: Assumptions,

    #[command(flatten)]
    llvm: Llvm,
}

pub fn run(arguments: &Explain, c_options: &COptions) -> Result<Status> {
    let simplifier = super::simplifier(&arguments.passes, arguments.exact, arguments.budget)?;
    let (input, destination) = (&arguments.input, arguments.output.as_deref().unwrap_or(Path::new("-")));
    let is_to_file = !is_standard_stream(destination);
    if is_to_file && input.canonicalize().is_ok_and(|input| destination.canonicalize().is_ok_and(|to| to == input)) {
        bail!("{}: the explanation would replace its input", destination.display());
    }
    let output = Output::open(destination)?;
    let input = Input::read(input)?;
    let (listing, cases) = match input.language {
        Language::C => from_c(&input, &c_options.clone().explain(), &simplifier)?,
        Language::Jscop => from_jscop(&input, arguments, &simplifier)?,
        Language::Llvm => from_llvm(&input, arguments, &simplifier)?,
    };
    let explanation = Explanation::new(&input.name, listing, &cases, &arguments.question).context(input.name)?;
    let stdout = std::io::stdout();
    let is_coloured =
        !is_to_file && stdout.is_terminal() && anstream::AutoStream::choice(&stdout) != anstream::ColorChoice::Never;
    output.finish(explanation.render(arguments.question.format, is_coloured).as_bytes())?;
    Ok(Status::Done)
}

fn from_c(input: &Input, options: &COptions, simplifier: &Simplifier) -> Result<(Listing, Vec<Case>)> {
    let simplified = CFile::simplify(&input.bytes[..], Path::new(&input.name), options, simplifier)?;
    let listing = Listing { source: decode(&input.bytes), result: decode(&simplified.output) };
    let cases = simplified.regions.into_iter().map(|region| Case {
        statement_lines: region.original.statements().map(|own| (own.id(), region.line_of(own.id()))).collect(),
        lines: Some(region.line..=region.last_line),
        before: region.original,
        after: region.scop,
        outcome: region.outcome,
        stores: Some(region.stores),
        loads: region.loads,
        allocations: region.allocations,
        temporaries: region.temporaries,
    });
    Ok((listing, cases.collect()))
}

fn from_llvm(input: &Input, arguments: &Explain, simplifier: &Simplifier) -> Result<(Listing, Vec<Case>)> {
    let options = arguments.assumptions.llvm_options(&input.name, arguments.llvm.options()?.bitcode(false))?;
    let module = LlvmFile::simplify(&input.bytes[..], Path::new(&input.name), &options, simplifier)?;
    let allocations = module.allocations();
    let cases = module.scops.into_iter().map(|own| Case {
        loads: Some(own.safe_loads()),
        allocations: allocations.get(&own.function).cloned().unwrap_or_default(),
        ..Case::new(own.original, own.scop, own.outcome)
    });
    Ok((Listing { result: decode(&module.output), source: module.canonical }, cases.collect()))
}

fn from_jscop(input: &Input, arguments: &Explain, simplifier: &Simplifier) -> Result<(Listing, Vec<Case>)> {
    let before = arguments.assumptions.read_jscop(input)?;
    let mut after = before.clone();
    let outcome = simplifier.run(after.scop_mut());
    let listing = Listing { source: decode(&input.bytes), result: after.to_jscop().context(input.name.clone())? };
    let lines = statement_lines(&listing.source);
    let ids = before.scop().statements().map(|statement| statement.id());
    let case = Case {
        statement_lines: ids.filter_map(|id| Some((id, *lines.get(id.position())?))).collect(),
        loads: Some(before.safe_loads()),
        ..Case::new(before.scop().clone(), after.scop().clone(), outcome)
    };
    Ok((listing, vec![case]))
}

/// The line at which each statement of a JSCoP file starts.
fn statement_lines(text: &str) -> Vec<usize> {
    #[derive(serde::Deserialize)]
    struct File<'a> {
        #[serde(borrow)]
        statements: Vec<&'a RawValue>,
    }
    let statements = serde_json::from_str::<File<'_>>(text).map_or(Vec::new(), |file| file.statements);
    let line_ends = Vec::from_iter(text.match_indices('\n').map(|(offset, _)| offset));
    let offsets = statements.iter().map(|statement| statement.get().as_ptr().addr() - text.as_ptr().addr());
    offsets.map(|offset| line_ends.partition_point(|&end| end < offset) + 1).collect()
}
