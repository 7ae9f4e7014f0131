//! Enables an extension where the file's flags come from.

use spirv_lens_base::{Diagnostic, Edit, Fix, Span};

use crate::{Analysis, CONFIG_FILE};

/// Where a file's list of extensions is, or would go.
#[derive(Clone, Copy, Debug)]
pub(crate) enum FlagSource {
    /// The command line, the editor's settings, or another place that no fix can change.
    Options,
    /// The value of `--spirv-ext` on the RUN line.
    List(Span),
    /// A RUN line without that flag. The span is its `llc`.
    RunLine(Span),
    Configuration,
    Nowhere,
}

impl Analysis {
    pub(crate) fn offer_extension(&self, diagnostic: &mut Diagnostic, extension: &str) {
        let on_run_line = |edit: Edit| {
            Some(Fix::new(format!("Enable {extension} on the RUN line"), vec![edit], true))
        };
        let flag = format!("--spirv-ext=+{extension}");
        let fix = match self.resolution.flags {
            FlagSource::Options => None,
            FlagSource::List(span) => {
                // llc refuses a list that both enables and disables one extension.
                let (list, disabled) =
                    (self.document().text().slice(span), format!("-{extension}"));
                let others =
                    list.split(',').filter(|entry| !entry.is_empty() && *entry != disabled);
                on_run_line(Edit::replace(
                    span,
                    others.chain([&*format!("+{extension}")]).collect::<Vec<_>>().join(","),
                ))
            }
            FlagSource::RunLine(llc) => on_run_line(Edit::insert(llc.end, format!(" {flag}"))),
            FlagSource::Nowhere => on_run_line(Edit::insert(
                self.document().start(),
                format!("; RUN: llc {flag} %s -o -\n"),
            )),
            FlagSource::Configuration => self.config.enabling(extension).map(|rewrite| Fix {
                configuration: Some(rewrite),
                ..Fix::new(format!("Enable {extension} in {CONFIG_FILE}"), Vec::new(), true)
            }),
        };
        diagnostic.notes.extend(fix.is_none().then(|| format!("enable it with {flag}")));
        diagnostic.fixes.extend(fix);
    }
}
