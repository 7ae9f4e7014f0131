//! The samples, and what the docs show of them.

use crate::support::{files_in, marked_lines, root, run};

#[test]
fn the_good_samples_have_no_diagnostic() {
    for path in files_in("samples") {
        let ran = run(&["check", path.to_str().unwrap(), "--format", "json"], "");
        assert_eq!(ran.stdout, "[]\n", "{path:?}");
    }
}

#[test]
fn each_broken_sample_has_its_marked_faults() {
    for path in files_in("samples/broken").into_iter().chain(files_in("samples/tour")) {
        let ran = run(&["check", path.to_str().unwrap(), "--format", "json"], "");
        let text = std::fs::read_to_string(&path).unwrap();
        assert_eq!(ran.error_lines(), marked_lines(&text), "{path:?}");
        assert_eq!(ran.status == 0, ran.errors().is_empty());
    }
}

/// Each `console` block, where `…` stands for any text.
#[test]
fn the_docs_show_what_is_printed() {
    let text = docs().replace("$ scripts/run ", "$ spirv-lens ");
    let blocks: Vec<&str> = text.split("```console\n$ spirv-lens ").skip(1).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        let (block, _) = block.split_once("```").unwrap();
        let (command, shown) = block.split_once('\n').unwrap();
        let printed = run(&command.split(' ').collect::<Vec<_>>(), "").stdout;
        let mut rest = printed.as_str();
        for piece in shown.split(['…', '\n']).map(str::trim) {
            let Some((_, after)) = rest.split_once(piece) else {
                panic!("no `{piece}` in\n{printed}");
            };
            rest = after;
        }
    }
}

/// Every page, and the README.
fn docs() -> String {
    let mut pages = files_in("docs");
    pages.retain(|path| path.extension().unwrap() == "md");
    pages.push(root().join("README.md"));
    pages.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}
