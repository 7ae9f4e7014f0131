//! What the server tells the editor that it can do.

use spirv_lens_engine::Unit;
use tower_lsp::lsp_types::*;

use crate::abilities::Abilities;
use crate::features::{commands, tokens};

pub fn offered_to(editor: &Abilities) -> ServerCapabilities {
    let encoding = if editor.unit == Unit::Byte {
        PositionEncodingKind::UTF8
    } else {
        PositionEncodingKind::UTF16
    };
    let semantic_tokens = SemanticTokensOptions {
        legend: tokens::legend(),
        range: Some(true),
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    ServerCapabilities {
        position_encoding: Some(encoding),
        text_document_sync: Some(TextDocumentSyncKind::INCREMENTAL.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        type_definition_provider: Some(true.into()),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        rename_provider: Some(rename(editor)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        call_hierarchy_provider: Some(true.into()),
        folding_range_provider: Some(true.into()),
        selection_range_provider: Some(true.into()),
        semantic_tokens_provider: Some(semantic_tokens.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(strings(&['%', '@', '!', '#'])),
            ..Default::default()
        }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: Some(strings(&['(', ' '])),
            retrigger_characters: Some(strings(&[','])),
            ..Default::default()
        }),
        inlay_hint_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(true.into()),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: commands_for(editor),
            ..Default::default()
        }),
        ..ServerCapabilities::default()
    }
}

fn rename(editor: &Abilities) -> OneOf<bool, RenameOptions> {
    if !editor.prepares_renames {
        return OneOf::Left(true);
    }
    OneOf::Right(RenameOptions {
        prepare_provider: Some(true),
        work_done_progress_options: Default::default(),
    })
}

fn commands_for(editor: &Abilities) -> Vec<String> {
    let mut names = vec![commands::REDUCE.to_owned(), commands::SHOW_RUN_LINE.to_owned()];
    if editor.applies_edits {
        names.push(commands::UPDATE_CHECKS.to_owned());
    }
    // Our plugins have this command themselves.
    if !editor.is_plugin {
        names.push(commands::SHOW_SPIRV.to_owned());
    }
    if !editor.takes_action_literals && editor.applies_edits {
        names.push(commands::APPLY_FIX.to_owned());
    }
    names
}

fn strings(characters: &[char]) -> Vec<String> {
    characters.iter().map(char::to_string).collect()
}
