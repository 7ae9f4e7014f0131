//! Routes each message of the protocol to its feature.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;
use spirv_lens_engine::json;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::request::{GotoTypeDefinitionParams, GotoTypeDefinitionResponse};
use tower_lsp::lsp_types::*;
use tower_lsp::{ClientSocket, LanguageServer, LspService};

use crate::abilities::{Abilities, read};
use crate::features::{actions, commands, editing, hover, navigation, requests, symbols, tokens};
use crate::session::Session;
use crate::snapshot::Snapshot;
use crate::{Launch, capabilities, changes, settings, wrong_setting};

pub struct Server {
    pub session: Session,
}

/// A server with our own requests added to the protocol's, and the socket on which it writes to
/// the editor.
pub fn service(launch: Launch) -> (LspService<Server>, ClientSocket) {
    LspService::build(|client| Server { session: Session::new(client, launch) })
        .custom_method("spirvLens/diff", Server::diff)
        .custom_method("spirvLens/passes", Server::passes)
        .custom_method("spirvLens/controlFlow", Server::control_flow)
        .custom_method("spirvLens/functions", Server::functions)
        .custom_method("spirvLens/checkSetting", Server::check_setting)
        .custom_method("spirvLens/explain", Server::explain)
        .custom_method("spirvLens/backends", Server::backends)
        .finish()
}

impl Server {
    async fn functions(&self, place: TextDocumentPositionParams) -> Result<Option<Vec<Value>>> {
        requests::functions(&self.session, place).await
    }

    async fn check_setting(&self, params: requests::SettingParams) -> Result<Value> {
        requests::check_setting(&self.session, params).await
    }

    async fn diff(&self, params: requests::DiffParams) -> Result<Option<json::Diff>> {
        requests::diff(&self.session, params).await
    }

    async fn passes(&self, place: TextDocumentPositionParams) -> Result<Option<json::Passes>> {
        requests::passes(&self.session, place).await
    }

    async fn control_flow(&self, place: TextDocumentPositionParams) -> Result<Option<json::Graph>> {
        requests::control_flow(&self.session, place).await
    }

    async fn explain(&self, params: requests::ExplainParams) -> Result<Value> {
        requests::explain(&params)
    }

    async fn backends(&self, _: Value) -> Result<Vec<Value>> {
        requests::backends(&self.session).await
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    /// `transport::admit` has wrapped the editor's own parameters.
    async fn initialize(&self, wrapper: InitializeParams) -> Result<InitializeResult> {
        let params = wrapper.initialization_options.unwrap_or_default();
        let abilities = Arc::new(Abilities::of(&params["capabilities"]));
        self.session.state().abilities = abilities.clone();
        self.session.state().folders = workspace_folders(&params);
        changes::configure(&self.session, &params["initializationOptions"]);
        if let Some(id) = read(&params["processId"]) {
            self.session.editor_process.watch(id);
        }
        Ok(InitializeResult {
            capabilities: capabilities::offered_to(&abilities),
            server_info: Some(ServerInfo {
                name: "spirv-lens".to_owned(),
                version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            }),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        wrong_setting::start_sending(&self.session);
        let watch = changes::watch_files(self.session.clone());
        self.session.background.spawn("watching files", watch);
    }

    async fn shutdown(&self) -> Result<()> {
        self.session.cancel_everything();
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        // Some editors send none of ours with this, which does not mean that the user has none.
        if settings::has_ours(&params.settings) {
            changes::configure(&self.session, &params.settings);
        } else if self.session.abilities().gives_settings {
            let fetch = changes::fetch_settings(self.session.clone());
            self.session.background.spawn("reading the settings", fetch);
        }
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        changes::refresh_outdated(&self.session);
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        changes::open(&self.session, params.text_document);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        changes::edit(&self.session, &uri, version, params.content_changes);
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        changes::refresh_outdated(&self.session);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        changes::close(&self.session, params.text_document.uri);
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        hover::hover(&self.session, params.text_document_position_params).await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        let place = params.text_document_position_params;
        self.session.at("finding a definition", place, navigation::definition).await
    }

    async fn goto_type_definition(
        &self,
        params: GotoTypeDefinitionParams,
    ) -> Result<Option<GotoTypeDefinitionResponse>> {
        let place = params.text_document_position_params;
        self.session.at("finding a type's definition", place, navigation::type_definition).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let place = params.text_document_position;
        let find = move |doc: &_, offset| Some(navigation::references(doc, offset, params.context));
        self.session.at("finding references", place, find).await
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        let place = params.text_document_position_params;
        let find = |doc: &_, offset| Some(navigation::highlights(doc, offset));
        self.session.at("highlighting a name", place, find).await
    }

    async fn prepare_call_hierarchy(
        &self,
        params: CallHierarchyPrepareParams,
    ) -> Result<Option<Vec<CallHierarchyItem>>> {
        let place = params.text_document_position_params;
        self.session.at("finding a function", place, navigation::call_item).await
    }

    async fn incoming_calls(
        &self,
        params: CallHierarchyIncomingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
        let find = |doc: &_, offset| Some(navigation::incoming(doc, offset));
        self.session.at("finding callers", navigation::place_of(params.item), find).await
    }

    async fn outgoing_calls(
        &self,
        params: CallHierarchyOutgoingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
        let find = |doc: &_, offset| Some(navigation::outgoing(doc, offset));
        self.session.at("finding callees", navigation::place_of(params.item), find).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        let uri = &params.text_document.uri;
        self.session.about("finding folds", uri, |doc| Some(navigation::folds(doc))).await
    }

    async fn selection_range(
        &self,
        params: SelectionRangeParams,
    ) -> Result<Option<Vec<SelectionRange>>> {
        let find = move |doc: &_| navigation::selections(doc, &params.positions);
        self.session.about("widening a selection", &params.text_document.uri, find).await
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        let outline = |doc: &_| Some(symbols::of_document(doc));
        self.session.about("making the outline", &params.text_document.uri, outline).await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        symbols::in_workspace(&self.session, params.query).await.map(Some)
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        let colour = |doc: &Snapshot| Some(tokens::within(doc, doc.text().whole()).into());
        self.session.about("colouring the text", &params.text_document.uri, colour).await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        let colour = move |doc: &Snapshot| Some(tokens::within(doc, doc.span(params.range)).into());
        self.session.about("colouring the text", &params.text_document.uri, colour).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let hints = move |doc: &_| Some(hover::inlays(doc, params.range));
        self.session.about("making inlay hints", &params.text_document.uri, hints).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let complete = |doc: &_, offset| Some(editing::completions(doc, offset).into());
        self.session.at("completing a word", params.text_document_position, complete).await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        let place = params.text_document_position_params;
        self.session.at("showing a signature", place, editing::signature).await
    }

    async fn prepare_rename(
        &self,
        place: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.session.at("renaming", place, editing::name_to_rename).await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let place = params.text_document_position;
        let rename = move |doc: &Snapshot, _: &_| {
            editing::rename(doc, doc.offset(place.position), &params.new_name).map(Some)
        };
        self.session.answer("renaming", &place.text_document.uri, rename).await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.session.about("formatting", &params.text_document.uri, editing::format).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let find = move |doc: &_| Some(actions::within(doc, params.range, params.context.only));
        self.session.about("finding quick fixes", &params.text_document.uri, find).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        let uri = &params.text_document.uri;
        self.session.about("making code lenses", uri, |doc| Some(actions::lenses(doc))).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        commands::run(&self.session, params).await
    }
}

/// An older editor names one root, and has no list of folders.
fn workspace_folders(params: &Value) -> Vec<PathBuf> {
    let uris = match params["workspaceFolders"].as_array() {
        Some(folders) => folders.iter().map(|folder| &folder["uri"]).collect(),
        None => vec![&params["rootUri"]],
    };
    uris.into_iter().filter_map(read::<Url>).filter_map(|uri| uri.to_file_path().ok()).collect()
}
