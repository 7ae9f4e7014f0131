//! A bug report in Markdown, around a reduced module.

use spirv_lens_base::markdown::{block, sentence};
use spirv_lens_engine::Reduction;

pub fn markdown(reduction: &Reduction) -> String {
    let outcome = match &reduction.words {
        Some(words) => block("text", words),
        None => "The tools report nothing, and the output is wrong.".to_owned(),
    };
    let notes = reduction
        .diagnostic
        .notes
        .iter()
        .filter(|&note| Some(note) != reduction.words.as_ref())
        .map(|note| format!("Note: {}.", sentence(note)));
    let parts = [
        format!("# \\[SPIR-V\\] {}", sentence(&reduction.diagnostic.message)),
        format!("Versions: {}.", sentence(&reduction.tools.join(", "))),
        "Save this as `test.ll`:".to_owned(),
        block("llvm", reduction.text.trim_end()),
        block("sh", &reduction.command),
        outcome,
    ];
    let pass =
        reduction.pass.iter().map(|pass| format!("It fails in the pass \"{}\".", sentence(pass)));
    parts.into_iter().chain(pass).chain(notes).collect::<Vec<_>>().join("\n\n") + "\n"
}
