//! `explain`: a rule's page, or the list of rules.

use std::io::{self, Write};

use anyhow::bail;
use spirv_lens_base::closest;
use spirv_lens_engine::{PAGES, Page};

use crate::report;
use crate::report::style::HEADING;
use crate::status::Status;

#[derive(clap::Args)]
#[command(after_help = "Example: spirv-lens explain cast/constant-to-generic")]
pub struct Arguments {
    /// A diagnostic's code, such as cast/constant-to-generic
    code: Option<String>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    match &arguments.code {
        Some(code) => print_page(find_page(code)?)?,
        None => print_list()?,
    }
    Ok(Status::Clean)
}

fn find_page(code: &str) -> anyhow::Result<&'static Page> {
    if let Some(page) = Page::find(code) {
        return Ok(page);
    }
    match closest(code, PAGES.iter().map(|page| page.code)) {
        Some(similar) => bail!("there is no rule `{code}`; did you mean `{similar}`?"),
        None => bail!("there is no rule `{code}`; `spirv-lens explain` lists them"),
    }
}

fn print_page(page: &Page) -> io::Result<()> {
    let mut out = report::stdout();
    for line in page.text.lines() {
        let is_heading = line.starts_with('#');
        let style = if is_heading { HEADING } else { anstyle::Style::new() };
        writeln!(out, "{style}{line}{style:#}")?;
    }
    out.flush()
}

fn print_list() -> io::Result<()> {
    let mut out = report::stdout();
    let width = PAGES.iter().map(|page| page.code.len()).max().unwrap_or(0);
    for page in PAGES.iter() {
        writeln!(out, "{HEADING}{:width$}{HEADING:#}  {}", page.code, page.summary())?;
    }
    out.flush()
}
