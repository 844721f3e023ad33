//! `scoptrim explain`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::Status;
use super::assumptions::Assumptions;
use super::input;
use super::llvm_arguments::Llvm;
use super::output::Output;
use super::paths::is_standard_stream;
use crate::report::explanation::{Explanation, Question};
use crate::{COptions, Frontends, Request};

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

pub fn run(arguments: &Explain, c_options: COptions) -> Result<Status> {
    let simplifier = super::simplifier(&arguments.passes, arguments.exact, arguments.budget)?;
    let (input, destination) = (&arguments.input, arguments.output.as_deref().unwrap_or(Path::new("-")));
    let is_to_file = !is_standard_stream(destination);
    if is_to_file && input.canonicalize().is_ok_and(|input| destination.canonicalize().is_ok_and(|to| to == input)) {
        bail!("{}: the explanation would replace its input", destination.display());
    }
    let output = Output::open(destination)?;
    let input = input::read(input)?;
    let frontends = Frontends::default().with(c_options).with(arguments.llvm.options()?);
    let request = Request { explains: true, ..arguments.assumptions.request() };
    let simplified = frontends.of(&input).simplify(&input, &request, &simplifier)?;
    let explanation = Explanation::new(simplified, &arguments.question).context(input.name())?;
    let stdout = std::io::stdout();
    let is_coloured =
        !is_to_file && stdout.is_terminal() && anstream::AutoStream::choice(&stdout) != anstream::ColorChoice::Never;
    output.finish(explanation.render(arguments.question.format, is_coloured).as_bytes())?;
    Ok(Status::Done)
}
