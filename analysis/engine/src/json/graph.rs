use serde::Serialize;

use super::diagnostic::Range;
use crate::document::Document;
use crate::ide;
use crate::origin::Origins;
use crate::views::flow::Flow;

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
    #[serde(skip_serializing_if = "Option::is_none")]
    merge: Option<usize>,
    #[serde(rename = "continue", skip_serializing_if = "Option::is_none")]
    continue_target: Option<usize>,
}

impl Graph {
    pub fn new(document: &Document, graph: ide::Graph) -> Self {
        let mut origins = Origins::new(document);
        let mut blocks = Vec::new();
        for (block, successors) in graph.blocks.into_iter().zip(graph.successors) {
            let span = origins.shown_span(block.span).unwrap_or_default();
            let range = Range::new(document.shown_text(), span);
            blocks.push(Block {
                name: block.name,
                range,
                detail: block.detail,
                successors,
                merge: None,
                continue_target: None,
            });
        }
        Self { function: graph.function, blocks }
    }

    /// With the merge and continue blocks of the same function.
    #[doc(hidden)]
    pub fn structured(mut self, flow: &Flow) -> Self {
        for (block, structured) in self.blocks.iter_mut().zip(&flow.blocks) {
            (block.merge, block.continue_target) = (structured.merge, structured.continue_target);
        }
        self
    }
}
