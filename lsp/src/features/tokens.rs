//! Semantic tokens.

use spirv_lens_base::Span;
use spirv_lens_engine::Highlight;
use tower_lsp::lsp_types::{
    SemanticToken, SemanticTokenModifier, SemanticTokenType, SemanticTokens, SemanticTokensLegend,
};

use crate::snapshot::Snapshot;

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

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TYPES.map(SemanticTokenType::new).into(),
        token_modifiers: vec![SemanticTokenModifier::STATIC],
    }
}

fn token_type(highlight: Highlight) -> u32 {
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
    TYPES.iter().take_while(|&&known| known != name).count() as u32
}

/// Walks the text once: looking up the position of each token would take seconds in a large file.
pub fn within(doc: &Snapshot, span: Span) -> SemanticTokens {
    let (highlights, positions) = (doc.analysis.highlights(span), doc.positions());
    let (Some(&(first, _)), Some(&(last, _))) = (highlights.first(), highlights.last()) else {
        return SemanticTokens::default();
    };
    let (text, start) = (
        doc.document().text().slice(Span::new(first.start, last.end)),
        positions.position(first.start),
    );
    let (mut data, mut at, mut delta) = (Vec::new(), 0, (start.line, start.character));
    for (span, highlight) in highlights {
        let (start, end) = ((span.start - first.start) as usize, (span.end - first.start) as usize);
        for (text, is_token) in
            [(&text[at.min(start)..start], false), (&text[at.max(start).min(end)..end], true)]
        {
            // A token may not span lines.
            for (index, piece) in text
                .split('\n')
                .flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
                .enumerate()
            {
                delta = if index > 0 { (delta.0 + 1, 0) } else { delta };
                let length = positions.length(piece);
                if is_token && length > 0 {
                    let (delta_line, delta_start) = std::mem::take(&mut delta);
                    data.push(SemanticToken {
                        delta_line,
                        delta_start,
                        length,
                        token_type: token_type(highlight),
                        token_modifiers_bitset: u32::from(highlight == Highlight::Global),
                    });
                }
                delta.1 += length;
            }
        }
        at = at.max(end);
    }
    SemanticTokens { result_id: None, data }
}
