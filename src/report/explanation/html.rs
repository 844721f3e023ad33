//! The explanation as one page, which has no script and loads nothing. `maud` escapes all text.

use std::collections::BTreeSet;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::findings::{Findings, Place, Safety, Write};
use super::plot::icon;
use super::{Explanation, Listing, NO_REGION, printable};

const STYLE: &str = include_str!("page.css");

pub fn render(explanation: &Explanation) -> String {
    let Explanation { file, scops, listing, .. } = explanation;
    let regions = Vec::from_iter(scops.iter().filter_map(|scop| Some(scop.line?..=scop.last_line?)));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (printable(file)) " · scoptrim explain" }
                style { (PreEscaped(STYLE)) }
            }
            body {
                header { h1 { (printable(file)) } span { "scoptrim explain" } }
                section #listing aria-label="The source beside its result" tabindex="0" { (listing.html(&regions)) }
                main tabindex="0" {
                    @if scops.is_empty() { p { (NO_REGION) } }
                    @for (index, scop) in scops.iter().enumerate() { (Section { listing, scop, index }.render()) }
                }
            }
        }
    };
    page.into_string() + "\n"
}

/// The findings on one SCoP.
struct Section<'a> {
    listing: &'a Listing,
    scop: &'a Findings,
    index: usize,
}

impl Section<'_> {
    fn line(&self, line: Option<usize>) -> Markup {
        html! {
            @if let Some(line) = line {
                " " @if self.listing.has_line(line) { a.line href={ "#L" (line) } { "line " (line) } } @else { "line " (line) }
            }
        }
    }

    fn source_of(&self, place: &Place) -> Option<&String> {
        let mut statements = self.scop.statements.iter();
        statements.find(|own| own.place.statement_index == place.statement_index)?.source.as_ref()
    }

    fn render(&self) -> Markup {
        let scop = self.scop;
        let parts = [
            ("Writes", !scop.writes.is_empty(), Self::writes as fn(&Self) -> Markup),
            ("Values", scop.covers_values(), Self::values),
            ("Allocations", !scop.allocations.is_empty(), Self::allocations),
            ("Loads", scop.covers_loads(), Self::loads),
            ("Notes", !scop.remarks.is_empty(), Self::notes),
        ];
        let parts = Vec::from_iter(parts.into_iter().filter(|&(_, has_content, _)| has_content));
        html! {
            article {
                div.title {
                    h2 { @if scop.name.is_empty() { "SCoP" } @else { (printable(&scop.name)) } }
                    @if let Some(element) = &scop.element {
                        code { (printable(&element.array)) (format!("{:?}", element.subscripts)) }
                    }
                    nav { @for (name, ..) in &parts { a href={ "#" (name) (self.index) } { (name) } } }
                    @if let Some(total) = scop.total() { span.faint { (printable(&total)) } }
                }
                @for (name, _, content) in &parts { h3 id={ (name) (self.index) } { (name) } (content(self)) }
            }
        }
    }

    fn writes(&self) -> Markup {
        html! { @for write in &self.scop.writes { (self.write(write)) } }
    }

    fn write(&self, write: &Write) -> Markup {
        let title = printable(&write.title());
        html! {
            section.write {
                div.words {
                    h4 { (title) (self.line(write.place.line)) }
                    @if let Some(source) = self.source_of(&write.place) { pre { (printable(source)) } }
                    @if let Some(stores) = write.stores { p { (stores.words(write.may)) } }
                    ul {
                        @for part in &write.parts {
                            @let lines = BTreeSet::from_iter(part.because_of.iter().map(|place| place.line));
                            li {
                                (icon(part.fate)) strong { (part.fate.name()) }
                                @if let Some(count) = part.count { " (" (count) ")" }
                                ": " (printable(part.words()))
                                @for line in lines { (self.line(line)) }
                                code.set { (printable(&part.instances)) }
                            }
                        }
                    }
                }
                figure {
                    @match &write.plot {
                        Some(Ok(plot)) => {
                            @if !plot.is_empty() { (plot.svg(&format!("The instances of {title}"))) }
                            figcaption {
                                (if plot.is_empty() { "No instance" } else if plot.is_cut { "Some of the instances" } else { "All instances" })
                                @if !plot.sizes.is_empty() { " at " (plot.sizes) }
                            }
                        }
                        Some(Err(cause)) => figcaption { "No plot: " (printable(cause)) },
                        None => {}
                    }
                }
            }
        }
    }

    fn values(&self) -> Markup {
        let line_of = |end: &Option<Place>| self.line(end.as_ref().and_then(|place| place.line));
        html! {
            table {
                tr { th { "Array" } th { "Certainty" } th { "From" } th { "To" } th { "Instances" } }
                @for chain in &self.scop.chains {
                    @let [from, to] = chain.ends();
                    tr {
                        td { code { (printable(&chain.array)) } }
                        td.short.unsure[!chain.certain] { (chain.certainty()) @if let Some(count) = chain.count { " (" (count) ")" } }
                        td.short { (printable(&from)) (line_of(&chain.write)) }
                        td.short { (printable(&to)) (line_of(&chain.read)) }
                        td { @for detail in chain.details() { code.set { (printable(&detail)) } } }
                    }
                }
            }
            @for array in &self.scop.approximate_arrays {
                p.unsure { code { (printable(array)) } " is too complex to follow exactly, so some possible chains may not occur." }
            }
            @for array in &self.scop.unknown_arrays {
                p.unsure { code { (printable(array)) } " is unknown, as following it would cost too much." }
            }
        }
    }

    fn allocations(&self) -> Markup {
        html! {
            table {
                tr { th { "Name" } th { "Made" } th { "What becomes of it" } }
                @for own in &self.scop.allocations {
                    tr {
                        td { code { (printable(&own.name)) } }
                        td.short { (own.kind) (self.line(own.line)) }
                        td { @for (at, (words, line)) in own.facts().iter().enumerate() { @if at > 0 { "; " } (printable(words)) (self.line(*line)) } }
                    }
                }
            }
        }
    }

    fn loads(&self) -> Markup {
        let Some(loads) = &self.scop.loads else {
            return html! { p.unsure { "Unknown, as the proofs would cost too much." } };
        };
        html! {
            table {
                tr { th { "Load" } th { "Safety" } @if loads.iter().any(|load| load.hoisting.is_some()) { th { "Hoisting" } } }
                @for load in loads {
                    tr {
                        td { code { (printable(&load.title())) } (self.line(load.place.line)) }
                        td.unsure[load.safety != Safety::Always] {
                            (load.message) @if let Some(safe) = load.partly_safe() { code.set { (printable(safe)) } }
                        }
                        @if let Some(words) = &load.hoisting_message { td { (printable(words)) } }
                    }
                }
            }
            @for barrier in &self.scop.barriers {
                p { "Barrier: " (printable(&barrier.statement)) " may not return, or may free memory" (self.line(barrier.line)) }
            }
        }
    }

    fn notes(&self) -> Markup {
        html! { ul { @for remark in &self.scop.remarks { li { strong { (remark.kind) } ": " (printable(&remark.message)) (self.line(remark.line)) } } } }
    }
}
