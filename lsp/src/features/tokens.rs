//! Semantic tokens: the colours that depend on what a name stands for.

use spirv_lens_base::Span;
use spirv_lens_engine::Highlight;
use tower_lsp::lsp_types::{
    SemanticToken, SemanticTokenModifier, SemanticTokenType, SemanticTokens, SemanticTokensLegend,
};

use crate::abilities::Abilities;
use crate::snapshot::Snapshot;
use crate::text::Positions;

/// A token names its type by an index into this list.
const TYPES: [&str; 12] = [
    "keyword",
    "type",
    "modifier",
    "enumMember",
    "variable",
    "parameter",
    "function",
    "label",
    "number",
    "string",
    "decorator",
    "comment",
];
/// The bit of the only modifier in the legend.
const STATIC: u32 = 1;

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TYPES.map(SemanticTokenType::new).into(),
        token_modifiers: vec![SemanticTokenModifier::STATIC],
    }
}

/// `None` if the editor does not know that type.
fn token_type(highlight: Highlight, editor: &Abilities) -> Option<u32> {
    let name = match highlight {
        Highlight::Opcode => "keyword",
        Highlight::Type => "type",
        Highlight::Keyword => "modifier",
        Highlight::Enumerant => "enumMember",
        Highlight::Local | Highlight::Global => "variable",
        Highlight::Parameter => "parameter",
        Highlight::Function => "function",
        Highlight::Label => "label",
        Highlight::Literal => "number",
        Highlight::String => "string",
        Highlight::Metadata => "decorator",
        Highlight::Comment => "comment",
    };
    if !is_among(name, editor.token_types.as_deref()) {
        return None;
    }
    Some(TYPES.iter().position(|&known| known == name).expect("each name is in the legend") as u32)
}

fn token_modifiers(highlight: Highlight, editor: &Abilities) -> u32 {
    let is_static = highlight == Highlight::Global;
    if is_static && is_among("static", editor.token_modifiers.as_deref()) { STATIC } else { 0 }
}

/// An editor that lists nothing takes what the legend has.
fn is_among(name: &str, listed: Option<&[String]>) -> bool {
    match listed {
        None | Some([]) => true,
        Some(listed) => listed.iter().any(|each| each == name),
    }
}

/// Walks the text once: looking up the position of each token would take seconds in a large file.
pub fn within(doc: &Snapshot, span: Span) -> SemanticTokens {
    let highlights = doc.analysis.highlights(span);
    let (Some(&(first, _)), Some(&(last, _))) = (highlights.first(), highlights.last()) else {
        return SemanticTokens::default();
    };
    let text = doc.text().slice(Span::new(first.start, last.end));
    let mut encoder = Encoder::starting_at(doc, first.start);
    // How much of `text` the encoder has seen. A part that two highlights share goes to the first.
    let mut done = 0;
    for (span, highlight) in highlights {
        let start = done.max((span.start - first.start) as usize);
        let end = start.max((span.end - first.start) as usize);
        encoder.advance(&text[done..start], None);
        encoder.advance(&text[start..end], Some(highlight));
        done = end;
    }
    SemanticTokens { result_id: None, data: encoder.tokens }
}

/// Writes tokens as the protocol wants them: each with its distance from the start of the last.
struct Encoder<'a> {
    positions: Positions<'a>,
    editor: &'a Abilities,
    tokens: Vec<SemanticToken>,
    /// Line breaks since the last token.
    delta_line: u32,
    /// Columns since the start of the last token, or since the start of the line after a break.
    delta_start: u32,
}

impl<'a> Encoder<'a> {
    fn starting_at(doc: &'a Snapshot, offset: u32) -> Self {
        let positions = doc.positions();
        let start = positions.position(offset);
        Self {
            positions,
            editor: &doc.editor,
            tokens: Vec::new(),
            delta_line: start.line,
            delta_start: start.character,
        }
    }

    /// Moves over `text`. With a highlight, each of its lines becomes a token, since a token may
    /// not span lines.
    fn advance(&mut self, text: &str, highlight: Option<Highlight>) {
        for (index, line) in lines(text).enumerate() {
            if index > 0 {
                self.delta_line += 1;
                self.delta_start = 0;
            }
            let length = self.positions.length(line);
            if let Some(highlight) = highlight
                && length > 0
            {
                self.push(highlight, length);
            }
            self.delta_start += length;
        }
    }

    fn push(&mut self, highlight: Highlight, length: u32) {
        let Some(token_type) = token_type(highlight, self.editor) else { return };
        self.tokens.push(SemanticToken {
            delta_line: self.delta_line,
            delta_start: self.delta_start,
            length,
            token_type,
            token_modifiers_bitset: token_modifiers(highlight, self.editor),
        });
        self.delta_line = 0;
        self.delta_start = 0;
    }
}

/// Splits at the protocol's three line ends: `\n`, `\r\n` and `\r`.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
}
