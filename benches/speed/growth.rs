//! Whether time and memory grow in step with a text of an extreme shape.

use serde_json::json;

use crate::editor::Editor;
use crate::measure;
use crate::modules::{Form, assembly, ir};
use crate::session::URI;

struct Shape {
    /// What it is at scale 1.
    name: &'static str,
    form: Form,
    text_at_scale: fn(usize) -> String,
}

const SHAPES: [Shape; 8] = [
    Shape { name: "100,000 lines", form: Form::Ir, text_at_scale: |scale| ir(1000 * scale, 100) },
    Shape {
        name: "one function of 10,000 lines",
        form: Form::Ir,
        text_at_scale: |scale| ir(1, 10_000 * scale),
    },
    Shape { name: "one line of 100,000 numbers", form: Form::Ir, text_at_scale: long_array },
    Shape { name: "1,000 undefined names", form: Form::Ir, text_at_scale: undefined_names },
    Shape {
        name: "1,000 syntax errors",
        form: Form::Ir,
        text_at_scale: |scale| ir(110 * scale, 100).replace("fmul float", "fmul ,"),
    },
    Shape {
        name: "1,000 errors on one line",
        form: Form::Ir,
        text_at_scale: |scale| undefined_names(scale).replace('\n', " "),
    },
    Shape {
        name: "assembly, one function of 10,000 lines",
        form: Form::Assembly,
        text_at_scale: |scale| assembly(1, 10_000 * scale),
    },
    Shape {
        name: "assembly, 1,000 undefined ids",
        form: Form::Assembly,
        text_at_scale: |scale| assembly(50 * scale, 100).replace("sqrt %v", "sqrt %missing"),
    },
];

pub fn print_table() {
    println!("\n| Shape | 1× | 10× |\n|---|--:|--:|");
    for shape in &SHAPES {
        println!("| {} | {} | {} |", shape.name, cost(shape, 1), cost(shape, 10));
    }
}

/// The time of `check`, and the memory of a server that has checked the text.
fn cost(shape: &Shape, scale: usize) -> String {
    let text = (shape.text_at_scale)(scale);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(format!("module.{}", shape.form.extension()));
    std::fs::write(&path, &text).unwrap();

    let mut editor = Editor::with_settings(json!({"noBackend": true}));
    editor.open(URI, shape.form.language_id(), &text);
    editor.diagnostics(|_| true);
    let time = measure::built_in_check_time(&path);
    format!("{time:.0} ms, {} MB", measure::peak_megabytes(&editor.server))
}

fn long_array(scale: usize) -> String {
    let count = 100_000 * scale;
    let numbers = ", i32 7".repeat(count);
    format!("@a = addrspace(1) global [{} x i32] [i32 0{numbers}]", count + 1)
}

fn undefined_names(scale: usize) -> String {
    ir(1, 10_000 * scale).replace("float %t", "float %missing")
}
