//! A stranger's file runs nothing, and its text stays text.

use crate::support::editor::Editor;
use crate::support::{Folder, Ran, lens, run};

/// Markup of HTML, of Markdown, of a terminal and of GitHub's workflow commands.
const NAME: &str = "</div><script>alert(1)</script> [a](b) `c` \u{1B}]0;title\u{7} %0A::error::";

fn module() -> String {
    format!(
        r#"; {NAME}
define spir_kernel void @"{NAME}"(ptr addrspace(1) %"p{NAME}") {{
  %"v{NAME}" = load volatile i32, ptr addrspace(1) %"p{NAME}" ; {NAME}
  ret void
}}
"#
    )
}

fn faulty() -> String {
    module()
        .replace("load volatile i32, ptr", "atomicrmw nand ptr")
        .replace("\" ; ", "\", i32 1 monotonic ; ")
}

#[test]
fn no_command_prints_an_escape_sequence() {
    for text in [module(), faulty()] {
        for arguments in [
            "check",
            "check --format github",
            "diff",
            "diff --format html",
            "types",
            "passes",
            "compare --backend llvm-spirv",
        ] {
            let mut command = lens();
            command.env("CLICOLOR_FORCE", "1").args(arguments.split(' ')).arg("-");
            let ran = Ran::of(&mut command, &text);
            assert!(ran.status < 2, "{arguments}: {ran:?}");
            for printed in [&ran.stdout, &ran.stderr] {
                assert!(!printed.contains("\u{1B}]"), "{arguments}: {ran:?}");
            }
        }
    }
}

#[test]
fn html_has_only_its_own_script() {
    for text in [module(), faulty()] {
        let page = run(&["diff", "-", "--format", "html"], text).stdout;
        assert_eq!(page.matches("<script").count(), 1, "{page}");
        assert!(page.contains("&lt;script&gt;alert"), "{page}");
    }
}

#[test]
fn github_gets_no_second_command() {
    let printed = run(&["check", "-", "--format", "github"], faulty()).stdout;
    assert!(printed.lines().count() == 2 && printed.contains("%250A::error::"), "{printed}");
}

/// What is left of Markdown without its code.
fn prose(markdown: &str) -> String {
    let outside_blocks: String = markdown.split("```").step_by(2).collect();
    outside_blocks.split('`').step_by(2).collect()
}

#[test]
fn markdown_has_no_markup_of_the_file() {
    let folder = Folder::new();
    let report = format!("{}/report.md", folder.path());
    assert_eq!(run(&["reduce", "-", "--report", &report], faulty()).status, 0);
    let hover = Editor::editing(&module()).hover("(1) %|\"p");
    for markdown in [hover, std::fs::read_to_string(report).unwrap()] {
        let text = prose(&markdown).replace("\\<", "").replace("\\[", "");
        assert!(markdown.contains("alert") && !text.contains(['<', '[']), "{markdown}");
    }
}

#[test]
fn nothing_in_a_project_runs_a_program_or_writes_a_file() {
    let folder = Folder::new();
    let trap = folder.script("llc", "touch \"$(dirname \"$0\")/ran\"");
    let flags = format!(
        "-load={trap} -load-pass-plugin {trap} @{trap} -o written -time-trace \
         -time-trace-file=written -stats-file=written $(touch written) \
         --spirv-ext=`touch written`"
    );
    folder.file(
        "-o written.ll",
        format!("; RUN: {trap} -mtriple=spirv64 {flags} %s | {trap}; touch written\n{}", module()),
    );
    let file_count = || std::fs::read_dir(folder.path()).unwrap().count();
    for arguments in ["check .", "check . --link --round-trip", "compare ."] {
        let mut command = lens();
        command
            .env_remove("SPIRV_LENS_LLC")
            .env("PATH", format!(".:{}", std::env::var("PATH").unwrap()));
        let ran = Ran::of(command.current_dir(folder.path()).args(arguments.split(' ')), "");
        assert!(ran.status < 2 && file_count() == 2, "{ran:?}");
    }
    folder.file("spirv-lens.toml", format!("llc = '{trap}'"));
    run(&["check", folder.path()], "").assert_refused("unknown field `llc`");
    assert_eq!(file_count(), 3);
}
