//! What the editor has said that it can do.
//!
//! Each capability is read on its own. One that is missing or has an odd shape gets the protocol's
//! default, and a value that we do not know is passed over.
//!
//! Others need no entry, since we never send what they allow: snippets, location links,
//! `documentChanges`, folds within a line, and tokens that overlap or span lines.

use serde::de::DeserializeOwned;
use serde_json::Value;
use spirv_lens_engine::Unit;
use tower_lsp::lsp_types::{
    CompletionItemKind, DiagnosticTag, FoldingRangeKind, MarkupKind, PositionEncodingKind,
    SymbolKind,
};

use crate::markup::Markup;

/// An editor that lists no kinds of symbols or completions knows those of the protocol's first
/// version, which are numbered from 1 to this.
const FIRST_KINDS: u32 = 18;

#[derive(Debug)]
pub struct Abilities {
    /// What columns are counted in.
    pub unit: Unit,
    /// It has its own view of the SPIR-V, and wants `spirvLens/status`.
    pub is_plugin: bool,
    /// It wants `spirvLens/wrongSetting` in place of a message, and offers to open the setting.
    pub leads_to_settings: bool,

    pub shows_progress: bool,
    pub shows_documents: bool,
    pub refreshes_inlays: bool,
    pub refreshes_lenses: bool,
    pub gives_settings: bool,
    pub applies_edits: bool,

    pub shows_related_places: bool,
    pub links_codes: bool,
    pub fades_unused_code: bool,

    pub hover_markup: Markup,
    pub completion_markup: Markup,
    pub completion_kinds: Vec<CompletionItemKind>,
    pub signature_markup: Markup,
    pub finds_parameters_by_offset: bool,
    pub has_active_parameter_per_signature: bool,

    pub nests_symbols: bool,
    pub outline_kinds: Vec<SymbolKind>,
    pub search_kinds: Vec<SymbolKind>,

    /// It takes code actions with edits, and not only commands.
    pub takes_action_literals: bool,
    pub prefers_actions: bool,
    pub prepares_renames: bool,

    pub folds_comments: bool,
    pub most_folds: Option<usize>,
    /// `None` if it takes any.
    pub token_types: Option<Vec<String>>,
    pub token_modifiers: Option<Vec<String>>,
}

impl Abilities {
    pub fn of(capabilities: &Value) -> Self {
        let window = &capabilities["window"];
        let workspace = &capabilities["workspace"];
        let document = &capabilities["textDocument"];
        let diagnostics = &document["publishDiagnostics"];
        let completion = &document["completion"];
        let signature = &document["signatureHelp"]["signatureInformation"];
        let outline = &document["documentSymbol"];
        let actions = &document["codeAction"];
        let folds = &document["foldingRange"];

        let encodings = list(&capabilities["general"]["positionEncodings"]).unwrap_or_default();
        let counts_bytes = encodings.contains(&PositionEncodingKind::UTF8);
        let tags = list(&diagnostics["tagSupport"]["valueSet"]).unwrap_or_default();
        let fold_kinds = list(&folds["foldingRangeKind"]["valueSet"]);
        let is_plugin = capabilities["experimental"]["spirvLens"] == true;
        // The lists are those of the editor, and our plugins add to what it can colour.
        let tokens = if is_plugin { &Value::Null } else { &document["semanticTokens"] };

        Self {
            unit: if counts_bytes { Unit::Byte } else { Unit::Utf16 },
            is_plugin,
            leads_to_settings: capabilities["experimental"]["spirvLensSettings"] == true,

            shows_progress: window["workDoneProgress"] == true,
            shows_documents: window["showDocument"]["support"] == true,
            refreshes_inlays: workspace["inlayHint"]["refreshSupport"] == true,
            refreshes_lenses: workspace["codeLens"]["refreshSupport"] == true,
            gives_settings: workspace["configuration"] == true,
            applies_edits: workspace["applyEdit"] == true,

            shows_related_places: diagnostics["relatedInformation"] == true,
            links_codes: diagnostics["codeDescriptionSupport"] == true,
            fades_unused_code: tags.contains(&DiagnosticTag::UNNECESSARY),

            hover_markup: markup(&document["hover"]["contentFormat"]),
            completion_markup: markup(&completion["completionItem"]["documentationFormat"]),
            completion_kinds: kinds(&completion["completionItemKind"]),
            signature_markup: markup(&signature["documentationFormat"]),
            finds_parameters_by_offset: signature["parameterInformation"]["labelOffsetSupport"]
                == true,
            has_active_parameter_per_signature: signature["activeParameterSupport"] == true,

            nests_symbols: outline["hierarchicalDocumentSymbolSupport"] == true,
            outline_kinds: kinds(&outline["symbolKind"]),
            search_kinds: kinds(&workspace["symbol"]["symbolKind"]),

            takes_action_literals: actions["codeActionLiteralSupport"].is_object(),
            prefers_actions: actions["isPreferredSupport"] == true,
            prepares_renames: document["rename"]["prepareSupport"] == true,

            folds_comments: fold_kinds.is_none_or(|all| all.contains(&FoldingRangeKind::Comment)),
            most_folds: read(&folds["rangeLimit"]),
            token_types: list(&tokens["tokenTypes"]),
            token_modifiers: list(&tokens["tokenModifiers"]),
        }
    }
}

impl Default for Abilities {
    fn default() -> Self {
        Self::of(&Value::Null)
    }
}

/// The editor lists the format that it likes best first.
fn markup(formats: &Value) -> Markup {
    match list(formats).unwrap_or_default().first() {
        Some(MarkupKind::Markdown) => Markup::Markdown,
        Some(MarkupKind::PlainText) | None => Markup::Plain,
    }
}

fn kinds<Kind: DeserializeOwned>(capability: &Value) -> Vec<Kind> {
    match list(&capability["valueSet"]) {
        Some(listed) => listed,
        None => (1..=FIRST_KINDS).filter_map(|number| read(&number.into())).collect(),
    }
}

/// The elements that we know. `None` if `value` is no list.
fn list<T: DeserializeOwned>(value: &Value) -> Option<Vec<T>> {
    Some(value.as_array()?.iter().filter_map(read).collect())
}

/// `None` if `value` has another shape.
pub fn read<T: DeserializeOwned>(value: &Value) -> Option<T> {
    T::deserialize(value).ok()
}
