//! Routes each message of the protocol to its feature.

use serde_json::Value;
use spirv_lens_base::Cancel;
use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::request::{GotoTypeDefinitionParams, GotoTypeDefinitionResponse};
use tower_lsp::lsp_types::*;

use crate::abilities::Abilities;
use crate::features::{actions, editing, hover, navigation, symbols, tokens};
use crate::session::{Server, blocking};
use crate::snapshot::Snapshot;

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let abilities = Abilities::of(&params.capabilities);
        let folders = params.workspace_folders.map_or_else(
            || Vec::from_iter(params.root_uri),
            |folders| folders.into_iter().map(|folder| folder.uri).collect(),
        );
        self.state().abilities = abilities;
        self.state().folders = folders.iter().filter_map(|uri| uri.to_file_path().ok()).collect();
        self.configure(&params.initialization_options.unwrap_or_default());
        let server_info = Some(ServerInfo {
            name: "spirv-lens".to_owned(),
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        });
        Ok(InitializeResult { capabilities: abilities.of_server(), server_info })
    }

    async fn initialized(&self, _: InitializedParams) {
        tokio::spawn(self.clone().watch_files());
    }

    async fn shutdown(&self) -> Result<()> {
        self.cancel_everything();
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        // Some editors send no settings with this, which does not mean that the user has none.
        if params.settings.as_object().is_some_and(|settings| !settings.is_empty()) {
            self.configure(&params.settings);
        } else if self.abilities().gives_settings {
            tokio::spawn(self.clone().fetch_settings());
        }
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.refresh(Snapshot::is_outdated);
    }

    async fn did_open(
        &self,
        DidOpenTextDocumentParams { text_document: item }: DidOpenTextDocumentParams,
    ) {
        self.update(&item.uri.clone(), |state| {
            Some(Snapshot::open(item, state.abilities.unit(), &state.engine))
        });
    }

    async fn did_change(
        &self,
        DidChangeTextDocumentParams { text_document: new, content_changes }: DidChangeTextDocumentParams,
    ) {
        self.update(&new.uri, |state| {
            Some(state.documents.get(&new.uri)?.changed(new.version, content_changes))
        });
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.refresh(Snapshot::is_outdated);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.update(&params.text_document.uri, |_| None);
        self.client.publish_diagnostics(params.text_document.uri, Vec::new(), None).await;
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        hover::hover(self, params.text_document_position_params).await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        self.at(params.text_document_position_params, |doc, offset| {
            Some(doc.location(doc.analysis.definition(offset)?).into())
        })
        .await
    }

    async fn goto_type_definition(
        &self,
        params: GotoTypeDefinitionParams,
    ) -> Result<Option<GotoTypeDefinitionResponse>> {
        self.at(params.text_document_position_params, |doc, offset| {
            Some(doc.location(doc.analysis.type_definition(offset)?).into())
        })
        .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        self.at(params.text_document_position, move |doc, offset| {
            Some(navigation::references(doc, offset, params.context))
        })
        .await
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        self.at(params.text_document_position_params, |doc, offset| {
            Some(navigation::highlights(doc, offset))
        })
        .await
    }

    async fn prepare_call_hierarchy(
        &self,
        params: CallHierarchyPrepareParams,
    ) -> Result<Option<Vec<CallHierarchyItem>>> {
        self.at(params.text_document_position_params, navigation::call_item).await
    }

    async fn incoming_calls(
        &self,
        CallHierarchyIncomingCallsParams { item, .. }: CallHierarchyIncomingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
        self.about(&item.uri, move |doc| {
            Some(navigation::incoming(doc, doc.offset(item.selection_range.start)))
        })
        .await
    }

    async fn outgoing_calls(
        &self,
        CallHierarchyOutgoingCallsParams { item, .. }: CallHierarchyOutgoingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
        self.about(&item.uri, move |doc| {
            Some(navigation::outgoing(doc, doc.offset(item.selection_range.start)))
        })
        .await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.about(&params.text_document.uri, |doc| Some(navigation::folds(doc))).await
    }

    async fn selection_range(
        &self,
        params: SelectionRangeParams,
    ) -> Result<Option<Vec<SelectionRange>>> {
        self.about(&params.text_document.uri, move |doc| {
            params
                .positions
                .into_iter()
                .map(|position| navigation::selection(doc, position))
                .collect()
        })
        .await
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.about(&params.text_document.uri, |doc| Some(symbols::of_document(doc).into())).await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        let workspace = symbols::Workspace::of(&self.state());
        blocking(
            move |cancel| Ok(Some(workspace.search(&params.query, cancel))),
            &Cancel::default(),
        )
        .await
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        self.about(&params.text_document.uri, |doc| {
            Some(tokens::within(doc, doc.document().text().whole()).into())
        })
        .await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        self.about(&params.text_document.uri, move |doc| {
            Some(tokens::within(doc, doc.positions().span(params.range)).into())
        })
        .await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.about(&params.text_document.uri, move |doc| Some(hover::inlays(doc, params.range)))
            .await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.at(params.text_document_position, |doc, offset| {
            Some(editing::completions(doc, offset).into())
        })
        .await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        self.at(params.text_document_position_params, editing::signature).await
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.at(params, editing::name_to_rename).await
    }

    async fn rename(
        &self,
        RenameParams { text_document_position: place, new_name, .. }: RenameParams,
    ) -> Result<Option<WorkspaceEdit>> {
        self.answer(&place.text_document.uri, move |doc, _| {
            editing::rename(doc, doc.offset(place.position), &new_name).map(Some)
        })
        .await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.about(&params.text_document.uri, editing::format).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.about(&params.text_document.uri, move |doc| {
            Some(actions::within(doc, params.range, params.context.only))
        })
        .await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.about(&params.text_document.uri, |doc| Some(actions::lenses(doc))).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        self.run_command(params).await
    }
}
