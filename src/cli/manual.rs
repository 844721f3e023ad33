//! `scoptrim completions` and `scoptrim man`

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::Status;
use super::commands::Cli;
use super::output::Output;

pub fn completions(shell: Shell) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "scoptrim", &mut script);
    Output::standard_output().finish(&script).map(|()| Status::Done)
}

/// One page, with a section for each command.
pub fn man_page() -> Result<Status> {
    let (mut page, mut command) = (Vec::new(), Cli::command().disable_help_subcommand(true));
    command.build();
    let whole = Man::new(command.clone());
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    for own in command.get_subcommands() {
        let (part, mut text) = (Man::new(own.clone()), Vec::new());
        part.render_synopsis_section(&mut text)?;
        part.render_description_section(&mut text)?;
        part.render_options_section(&mut text)?;
        writeln!(
            page,
            ".SH {}\n{}",
            own.get_name().to_uppercase(),
            String::from_utf8(text)?.replace("\n.SH", "\n.SS")
        )?;
    }
    whole.render_extra_section(&mut page)?;
    Output::standard_output().finish(&page).map(|()| Status::Done)
}
