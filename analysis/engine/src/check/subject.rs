use std::sync::Arc;

use spirv_lens_base::{Span, Target};
use spirv_lens_rules::platform::Platform;

use crate::document::Document;
use crate::error::Error;
use crate::project::{self, Config, Engine, Resolution};

/// What is checked: the text of one module, with the tools and the target that it is for.
#[derive(Debug)]
pub(crate) struct Subject {
    pub engine: Arc<Engine>,
    pub config: Arc<Config>,
    pub resolution: Resolution,
    document: Arc<Document>,
}

impl Subject {
    /// `name` is the one that the module has as a part of a `split-file` test.
    pub fn new(
        engine: Arc<Engine>,
        document: Arc<Document>,
        config: Arc<Config>,
        name: Option<&str>,
    ) -> Self {
        let resolution = project::resolve(&document, name, &engine, &config);
        Self { engine, config, resolution, document }
    }

    pub fn document(&self) -> &Arc<Document> {
        &self.document
    }

    pub fn target(&self) -> Result<&Target, Error> {
        match &self.resolution.target {
            Ok(target) => Ok(target),
            Err(foreign) => Err(Error::ForeignTarget(foreign.triple.clone())),
        }
    }

    /// Where the module is meant to run. A device that is asked for wins over the project's.
    pub fn platform(&self) -> Result<Platform<'_>, Error> {
        let asked_for = self.engine.extras().device.as_deref();
        Ok(Platform {
            environment: &self.target()?.environment,
            device: asked_for.or(self.config.device()),
            is_device_of_project: asked_for.is_none(),
            listed: self.config.capabilities(),
        })
    }

    /// The line that a span of the file starts on.
    pub fn line_of(&self, span: Span) -> u32 {
        self.document.text().line(span.start)
    }
}
