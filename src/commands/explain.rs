use std::io::Write;

use anyhow::Context;
use spirv_lens_base::closest;
use spirv_lens_engine::{PAGES, Page};

use crate::report::{self, style};
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// A diagnostic's code, such as cast/constant-to-generic
    code: Option<String>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let (mut out, heading) = (report::stdout(), style::HEADING);
    match &arguments.code {
        Some(code) => {
            let page = Page::find(code).with_context(|| {
                match closest(code, PAGES.iter().map(|page| page.code)) {
                    Some(similar) => {
                        format!("there is no rule `{code}`; did you mean `{similar}`?")
                    }
                    None => format!("there is no rule `{code}`; `spirv-lens explain` lists them"),
                }
            })?;
            for line in page.text.lines() {
                let style = if line.starts_with('#') { heading } else { anstyle::Style::new() };
                writeln!(out, "{style}{line}{style:#}")?;
            }
        }
        None => {
            let width = PAGES.iter().map(|page| page.code.len()).max().unwrap_or(0);
            PAGES.iter().try_for_each(|page| {
                writeln!(out, "{heading}{:width$}{heading:#}  {}", page.code, page.summary())
            })?;
        }
    }
    out.flush()?;
    Ok(Status::Clean)
}
