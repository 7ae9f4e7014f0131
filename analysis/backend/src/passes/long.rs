//! Has a long function printed only where it changes. llc takes a second to print 10,000 lines, and
//! has some fifty passes.

use std::sync::Arc;

use super::BEFORE_FIRST_PASS;
use super::read::sections;
use crate::backend::Backend;
use crate::compiler::BINARY;
use crate::error::Error;
use crate::mir::PRINT_CHANGED;
use crate::process::Finished;

const EMPTY_FUNCTION: &str = "define void @f() {\n  ret void\n}\n";

impl Backend {
    /// `run` compiles the function with further flags. `None` if it fails.
    ///
    /// llc compares machine IR by itself. For IR we go by what each pass reports of itself.
    pub(super) fn print_only_changes(
        &self,
        run: impl Fn(&[&str]) -> Result<Arc<Finished>, Error>,
    ) -> Result<Option<String>, Error> {
        // A report has the title of its pass, and a flag needs the name. A heading has both.
        let headings = self.run_compiler(EMPTY_FUNCTION, &[BINARY, "-print-after-all"])?;
        let of_machine_ir = run(&[PRINT_CHANGED, "-debug-pass=Executions"])?;
        if !headings.has_succeeded() || !of_machine_ir.has_succeeded() {
            return Ok(None);
        }
        let mut flags = vec![BEFORE_FIRST_PASS.to_owned()];
        for section in sections(&headings.stderr).filter(|section| !section.is_machine_ir) {
            if of_machine_ir.stderr.contains(&format!("Made Modification '{}'", section.title)) {
                flags.push(format!("-print-after={}", section.pass));
            }
        }
        let of_ir = run(&Vec::from_iter(flags.iter().map(String::as_str)))?;
        Ok(of_ir.has_succeeded().then(|| format!("{}{}", of_ir.stderr, of_machine_ir.stderr)))
    }
}
