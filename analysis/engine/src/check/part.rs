use super::asm::{self, Asm};
use super::cached::Cached;
use super::experiments::Experiment;
use super::ir::{self, Ir};
use super::subject::Subject;
use crate::document::Syntax;
use crate::error::Error;

/// One module of a file, with what has been worked out for this version of it.
#[derive(Debug)]
pub(crate) struct Part {
    pub subject: Subject,
    ir: ir::State,
    asm: asm::State,
    experiments: Cached<Vec<Experiment>>,
}

/// A part, as the language that it is in.
pub(crate) enum View<'a> {
    Ir(Ir<'a>),
    Asm(Asm<'a>),
}

impl Part {
    pub fn new(subject: Subject) -> Self {
        Self {
            subject,
            ir: ir::State::default(),
            asm: asm::State::default(),
            experiments: Cached::default(),
        }
    }

    /// A later version, which reuses what it can of this one.
    pub fn followed_by(&self, subject: Subject) -> Self {
        Self {
            subject,
            ir: ir::State::after(&self.ir),
            asm: asm::State::after(&self.asm),
            experiments: Cached::default(),
        }
    }

    pub fn view(&self) -> View<'_> {
        match &self.subject.document().syntax {
            Syntax::Ir(module) => View::Ir(Ir::new(&self.subject, module, &self.ir)),
            Syntax::Assembly(module) => View::Asm(Asm::new(&self.subject, module, &self.asm)),
        }
    }

    pub(super) fn experiments(&self) -> &Cached<Vec<Experiment>> {
        &self.experiments
    }

    pub fn ir(&self) -> Result<Ir<'_>, Error> {
        match self.view() {
            View::Ir(ir) => Ok(ir),
            View::Asm(_) => Err(Error::NotIr),
        }
    }
}
