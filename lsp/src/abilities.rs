//! What the editor has said that it can do.

use spirv_lens_engine::Unit;
use tower_lsp::lsp_types::{ClientCapabilities, PositionEncodingKind};

#[derive(Clone, Copy, Debug, Default)]
pub struct Abilities {
    /// It can count columns in UTF-8, and not only in UTF-16.
    pub counts_bytes: bool,
    pub shows_progress: bool,
    pub shows_documents: bool,
    pub refreshes_inlays: bool,
    pub gives_settings: bool,
    /// It has its own view of the SPIR-V, and wants `spirvLens/status`.
    pub is_plugin: bool,
}

impl Abilities {
    pub fn of(client: ClientCapabilities) -> Self {
        let window = client.window.unwrap_or_default();
        let workspace = client.workspace.unwrap_or_default();
        let inlays = workspace.inlay_hint.unwrap_or_default();
        let encodings = client.general.unwrap_or_default().position_encodings.unwrap_or_default();
        Self {
            counts_bytes: encodings.contains(&PositionEncodingKind::UTF8),
            shows_progress: window.work_done_progress == Some(true),
            shows_documents: window.show_document.is_some_and(|show| show.support),
            refreshes_inlays: inlays.refresh_support == Some(true),
            gives_settings: workspace.configuration == Some(true),
            is_plugin: client.experimental.is_some_and(|extra| extra["spirvLens"] == true),
        }
    }

    /// What columns are counted in.
    pub fn unit(self) -> Unit {
        if self.counts_bytes { Unit::Byte } else { Unit::Utf16 }
    }
}
