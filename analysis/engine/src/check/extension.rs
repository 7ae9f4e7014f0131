//! Enables an extension where the file's flags come from.

use spirv_lens_base::{Diagnostic, Edit, Fix};

use super::subject::Subject;
use crate::project::{CONFIG_FILE, FlagSource};

/// Adds the fix, or a note with the flag where no file can be changed to the purpose.
pub(super) fn offer_extension(subject: &Subject, diagnostic: &mut Diagnostic, extension: &str) {
    match fix(subject, extension) {
        Some(fix) => diagnostic.fixes.push(fix),
        None => diagnostic.notes.push(format!("enable it with --spirv-ext=+{extension}")),
    }
}

fn fix(subject: &Subject, extension: &str) -> Option<Fix> {
    let document = subject.document();
    let edit = match subject.resolution.flags {
        FlagSource::Options => return None,
        FlagSource::Configuration => {
            let rewrite = subject.config.enabling(extension)?;
            let fix = Fix::new(format!("Enable {extension} in {CONFIG_FILE}"), Vec::new(), true);
            return Some(Fix { configuration: Some(rewrite), ..fix });
        }
        // There is no text to put a RUN line in.
        _ if document.is_disassembly() => return None,
        FlagSource::List(span) => {
            Edit::replace(span, list_with(&document.text().slice(span), extension))
        }
        FlagSource::RunLine(llc) => Edit::insert(llc.end, format!(" --spirv-ext=+{extension}")),
        FlagSource::Nowhere => {
            // Without a level, the line would change the file's to llc's default.
            let level = subject.target().ok()?.opt_level;
            let line = format!("; RUN: llc -O{level} --spirv-ext=+{extension} %s -o -\n");
            Edit::insert(document.start(), line)
        }
    };
    Some(Fix::new(format!("Enable {extension} on the RUN line"), vec![edit], true))
}

fn list_with(list: &str, extension: &str) -> String {
    let enabled = format!("+{extension}");
    let disabled = format!("-{extension}");
    let mut entries: Vec<&str> = list.split(',').collect();
    // llc refuses a list that both enables and disables one extension.
    entries.retain(|entry| !entry.is_empty() && *entry != disabled);
    entries.push(&enabled);
    entries.join(",")
}
