//! Questions that one more run of the compiler answers.

use spirv_lens_base::Extensions;
use spirv_lens_llvm::Module;

use crate::backend::Backend;
use crate::compiler::BINARY;
use crate::error::Error;
use crate::runner::without_byte_order_mark;

impl Backend {
    /// Whether the compiler succeeds when it is told to stop by `flag`, such as
    /// `-stop-after=irtranslator`.
    #[doc(hidden)]
    pub fn gets_as_far_as(&self, module: &Module, flag: &str) -> Result<bool, Error> {
        let run = self.run_compiler(&without_byte_order_mark(module.text()), &[flag])?;
        Ok(run.has_succeeded())
    }

    /// The target's extensions, without those that this compiler does not know.
    #[doc(hidden)]
    pub fn known_extensions(&self) -> Result<Extensions, Error> {
        let wanted = &self.target.extensions;
        if wanted.is_empty() || self.knows(wanted.clone())? {
            return Ok(wanted.clone());
        }
        let mut known = Vec::new();
        for entry in wanted.entries() {
            if self.knows(entry.parse().unwrap_or_default())? {
                known.push(entry.clone());
            }
        }
        Ok(Extensions::try_from(known).unwrap_or_default())
    }

    fn knows(&self, extensions: Extensions) -> Result<bool, Error> {
        let mut trial = self.clone();
        trial.target.extensions = extensions;
        trial.target.llc_flags.clear();
        match trial.run_compiler("", &[BINARY]) {
            Ok(_) => Ok(true),
            Err(Error::Options(_)) => Ok(false),
            Err(error) => Err(error),
        }
    }
}
