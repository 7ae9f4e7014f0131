use serde::Serialize;

use super::diagnostic::Range;
use crate::document::Document;
use crate::ide;
use crate::origin::Origins;

#[derive(Debug, Serialize)]
pub struct Graph {
    function: String,
    blocks: Vec<Block>,
}

#[derive(Debug, Serialize)]
struct Block {
    name: String,
    #[serde(flatten)]
    range: Range,
    detail: String,
    successors: Vec<usize>,
}

impl Graph {
    pub fn new(document: &Document, graph: ide::Graph) -> Self {
        let mut origins = Origins::new(document);
        let mut blocks = Vec::new();
        for (block, successors) in graph.blocks.into_iter().zip(graph.successors) {
            let span = origins.shown_span(block.span).unwrap_or_default();
            let range = Range::new(document.shown_text(), span);
            blocks.push(Block { name: block.name, range, detail: block.detail, successors });
        }
        Self { function: graph.function, blocks }
    }
}
