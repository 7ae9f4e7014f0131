//! What the two sides tell each other that they can do.

use spirv_lens_engine::Unit;
use tower_lsp::lsp_types::*;

use crate::features::{commands, tokens};

/// What the editor can do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Abilities {
    counts_bytes: bool,
    pub shows_progress: bool,
    pub shows_documents: bool,
    pub refreshes_inlays: bool,
    pub gives_settings: bool,
    /// It has its own view of the SPIR-V, and wants `spirvLens/status`.
    pub is_plugin: bool,
}

impl Abilities {
    pub fn of(client: &ClientCapabilities) -> Self {
        let (window, workspace) = (
            client.window.clone().unwrap_or_default(),
            client.workspace.clone().unwrap_or_default(),
        );
        let encodings =
            client.general.as_ref().and_then(|general| general.position_encodings.as_ref());
        Self {
            counts_bytes: encodings
                .is_some_and(|offered| offered.contains(&PositionEncodingKind::UTF8)),
            shows_progress: window.work_done_progress == Some(true),
            shows_documents: window.show_document.is_some_and(|show| show.support),
            refreshes_inlays: workspace
                .inlay_hint
                .is_some_and(|inlays| inlays.refresh_support == Some(true)),
            gives_settings: workspace.configuration == Some(true),
            is_plugin: client.experimental.as_ref().is_some_and(|extra| extra["spirvLens"] == true),
        }
    }

    pub fn unit(self) -> Unit {
        if self.counts_bytes { Unit::Byte } else { Unit::Utf16 }
    }

    pub fn of_server(self) -> ServerCapabilities {
        let characters = |list: &str| Some(list.chars().map(String::from).collect());
        let (legend, full) = (tokens::legend(), Some(SemanticTokensFullOptions::Bool(true)));
        let commands = [commands::REDUCE]
            .into_iter()
            .chain((!self.is_plugin).then_some(commands::SHOW_SPIRV))
            .map(str::to_owned)
            .collect();
        ServerCapabilities {
            position_encoding: Some(if self.counts_bytes {
                PositionEncodingKind::UTF8
            } else {
                PositionEncodingKind::UTF16
            }),
            text_document_sync: Some(TextDocumentSyncKind::INCREMENTAL.into()),
            hover_provider: Some(true.into()),
            definition_provider: Some(OneOf::Left(true)),
            type_definition_provider: Some(true.into()),
            references_provider: Some(OneOf::Left(true)),
            document_highlight_provider: Some(OneOf::Left(true)),
            rename_provider: Some(OneOf::Right(RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options: Default::default(),
            })),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            call_hierarchy_provider: Some(true.into()),
            folding_range_provider: Some(true.into()),
            selection_range_provider: Some(true.into()),
            semantic_tokens_provider: Some(
                SemanticTokensOptions { legend, range: Some(true), full, ..Default::default() }
                    .into(),
            ),
            completion_provider: Some(CompletionOptions {
                trigger_characters: characters("%@!#"),
                ..Default::default()
            }),
            signature_help_provider: Some(SignatureHelpOptions {
                trigger_characters: characters("( "),
                retrigger_characters: characters(","),
                ..Default::default()
            }),
            inlay_hint_provider: Some(OneOf::Left(true)),
            document_formatting_provider: Some(OneOf::Left(true)),
            code_action_provider: Some(true.into()),
            code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
            execute_command_provider: Some(ExecuteCommandOptions {
                commands,
                ..Default::default()
            }),
            ..ServerCapabilities::default()
        }
    }
}
