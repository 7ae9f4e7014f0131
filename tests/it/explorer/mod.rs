//! Whole screens of the explorer. `UPDATE_EXPECT=1` writes them anew.

mod driver;
mod stepping;
mod terminal;

use std::sync::Arc;

use expect_test::expect_file;
use spirv_lens_engine::{Engine, Extras, Options};
use spirv_lens_tui::{App, Message};

use self::driver::{Explorer, with_llc};
use crate::origins::ir_with_debug_info;
use crate::sources::KERNEL;
use crate::support::{Folder, MISCOMPILED, NOT_RUNNABLE, files_in, kernels, root};

#[test]
fn each_view() {
    for (name, file, size, keys) in [
        ("side-by-side", "tour/1-pointer-deduction.ll", (150, 34), "/store i32\n"),
        ("stacked", "saxpy.ll", (80, 24), "/%px =\n"),
        ("capability", "saxpy.ll", (150, 34), "l/Int64\n"),
        ("raw-ids", "saxpy.ll", (80, 24), "jjlr"),
        ("passes", "saxpy.ll", (150, 34), "/%px =\npl"),
        ("passes-narrow", "saxpy.ll", (80, 24), "/%px =\npllz"),
        ("passes-crash", "broken/shader-crash.ll", (150, 34), "p"),
        ("faults", "broken/three-faults.ll", (150, 34), "]"),
        ("problems", "broken/three-faults.ll", (80, 24), "dj"),
        ("functions", "broken/three-faults.ll", (80, 24), "f/as"),
        ("explain", "broken/constant-to-generic.ll", (80, 24), "E"),
        ("assembly", "broken/three-faults.spvasm", (100, 30), "]"),
        ("source", "source/mask.cl", (200, 40), "/masks[i]\n"),
        ("source-narrow", "source/lowest_bit.hlsl", (80, 24), "]"),
        ("triples", "saxpy.ll", (80, 24), "t"),
        ("help", "saxpy.ll", (100, 88), "?"),
        ("values", "saxpy.ll", (150, 34), "v)17GRW\n"),
        ("values-miscompile", "tour/7-wrong-code.ll", (80, 24), ""),
        ("values-assembly", "blur.spvasm", (100, 30), "v9s"),
        ("values-input", "saxpy.ll", (80, 24), "va"),
        ("graph", "tour/5-structured-control-flow.ll", (110, 30), "lC"),
        ("passes-search", "saxpy.ll", (100, 24), "p/EntryPoint\n"),
        ("passes-raw", "saxpy.ll", (100, 24), "p/EntryPoint\nr"),
        ("wrapped", "saxpy.ll", (120, 30), "\\13G"),
    ] {
        let screen = Explorer::sample(file, size).keys(keys).screen();
        expect_file![format!("screens/{name}.txt")].assert_eq(&screen);
    }
}

#[test]
fn without_a_backend_the_built_in_findings_show() {
    let explorer = Explorer::open(
        "samples/broken/constant-to-generic.ll",
        (150, 24),
        Options { no_backend: true, ..Options::default() },
    );
    expect_file!["screens/no-backend.txt"].assert_eq(&explorer.screen());
}

#[test]
fn a_folder_opens_a_picker() {
    let files = files_in("samples")
        .into_iter()
        .map(|path| path.strip_prefix(root()).unwrap().to_owned())
        .collect();
    let engine = Engine::new(with_llc());
    let mut explorer = Explorer::new(App::choosing(engine.clone(), files), &engine, (80, 12));
    expect_file!["screens/picker.txt"].assert_eq(&explorer.screen());
    explorer.keys("/sax\n").shows("OpFunction");
}

#[test]
fn backends_are_compared_and_chosen() {
    let mut explorer =
        Explorer::open("tests/cases/cast-llvm-used-constant.ll", (150, 30), with_llc());
    let screen = explorer.keys("c").screen();
    let is_cured = screen.lines().any(|line| line.contains("clang 23") && line.contains("valid"));
    assert!(is_cured, "{screen}");
    explorer.shows("fails");
    explorer.keys("\x1BB/clang 23\n").shows("OpFunction");
}

#[test]
fn the_target_changes_in_place_and_shows_in_the_command() {
    let mut explorer = Explorer::sample("tour/6-capabilities.ll", (200, 30));
    explorer.keys("x").shows("extensions: +SPV_EXT_shader_atomic_float_add");
    explorer.keys("\n").shows("✓ valid");
    explorer
        .keys("Ot/spirv32\n!")
        .shows("-mtriple=spirv32 -O1 --spirv-ext=+SPV_EXT_shader_atomic_float_add");
}

#[test]
fn a_reload_keeps_the_place_and_marks_only_what_changed() {
    let folder = Folder::new();
    let text = include_str!("../../../samples/saxpy.ll");
    let mut explorer = Explorer::open(folder.file("a.ll", text), (170, 50), with_llc());
    explorer.keys("/store\n");
    folder.file(
        "a.ll",
        text.replace("  %vy =", "  %extra = load volatile float, ptr addrspace(1) %px\n  %vy ="),
    );
    explorer.send(Message::CHANGED);
    explorer.shows("▶20    store");
    let screen = explorer.screen();
    let marked: Vec<&str> =
        screen.lines().filter(|line| line.contains("│ *") && !line.contains("names")).collect();
    assert_eq!(marked.len(), 1, "{screen}");
    assert!(marked[0].contains("%extra = OpLoad"), "{screen}");
}

#[test]
fn the_spirv_shows_before_the_runs_and_a_miscompile_does_not_blink() {
    let folder = Folder::new();
    let path = folder.file("a.ll", MISCOMPILED.replace("sitofp", "uitofp"));
    let mut explorer = Explorer::open(path, (170, 40), with_llc());
    explorer.shows("✓ valid · ran 1 function");

    folder.file("a.ll", MISCOMPILED.replace("slt", "sgt"));
    let [_, compiled, ran] = &explorer.screens_of_reloading()[..] else { panic!("not 3 results") };
    assert!(compiled.contains("OpSGreaterThan") && compiled.contains("running…"), "{compiled}");
    assert!(!compiled.contains("valid") && !compiled.contains("1 error"), "{compiled}");
    assert!(ran.contains("1 error"), "{ran}");
    explorer.keys("]").shows("error[miscompile/value]");

    folder.file("a.ll", MISCOMPILED);
    for screen in explorer.screens_of_reloading() {
        assert!(screen.contains("1 error"), "{screen}");
    }
}

#[test]
fn the_title_and_the_inspector_say_what_was_not_run() {
    let folder = Folder::new();
    let path = folder.file("a.ll", kernels(1) + NOT_RUNNABLE);
    let mut explorer = Explorer::open(&path, (170, 40), with_llc());
    explorer.shows("✓ valid · ran 1 of 2 functions");
    explorer.shows("reaching 6 of 6 instructions");
    explorer.keys("/@opaque\n").shows("It is not compared with its SPIR-V");

    let engine = Engine::new(with_llc()).with_extras(Extras { no_run: true, ..Extras::default() });
    let analysis = engine.analyze(Arc::new(engine.open(path.as_ref()).unwrap())).unwrap();
    Explorer::new(App::showing(Arc::new(analysis)), &engine, (170, 40)).shows("✓ valid · not run");
}

#[test]
fn definitions_and_the_way_back() {
    let mut explorer = Explorer::sample("saxpy.ll", (170, 50));
    explorer.keys("/fadd\nwww\n").shows("▶16");
    explorer.keys("\x08").shows("▶18");
    explorer.keys("l\n").shows("▶   %f32 = OpTypeFloat 32");
}

#[test]
fn the_mouse_picks_a_row_and_opens_a_fold() {
    let mut explorer = Explorer::sample("saxpy.ll", (170, 50));
    explorer.click_on("OpFMul").shows("▶17");
    explorer.click_on("capabilities and").shows("OpMemoryModel");
}

#[test]
fn no_size_and_no_key_panics() {
    let keys: Vec<char> =
        "jjkgGhllHLwb\n\n\x08/nN][}{dfpEzZriP?CM\\vssS.,uRD+-=()IaW3\x1B\x1B\x1B".chars().collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let folder = Folder::new();
    for path in [
        "samples/saxpy.ll",
        "samples/blur.spvasm",
        "samples/source/mask.cl",
        "samples/broken/shader-crash.ll",
        &folder.file("empty.ll", ""),
        &folder.file("odd.ll", "é😀\t\"\n\n@"),
    ] {
        let mut explorer = Explorer::open(path, (80, 24), with_llc());
        for _ in 0..400 {
            let is_tiny = rng.bool();
            let columns = rng.u16(..if is_tiny { 12 } else { 220 });
            let rows = rng.u16(..if is_tiny { 12 } else { 70 });
            explorer.resize((columns, rows));
            explorer.click_at(rng.u16(..200), rng.u16(..40));
            explorer.keys(&rng.choice(&keys).unwrap().to_string());
            assert!(explorer.screen().lines().count() <= rows.into());
        }
    }
}

#[test]
fn a_check_leads_to_its_match() {
    let mut explorer = Explorer::sample("lit/increment.ll", (150, 30));
    explorer.keys("gjjjjjjj").shows("matches %next = OpIAdd");
    explorer.keys("l").shows("Line 8 checks it");
}

#[test]
fn a_source_that_no_longer_compiles_keeps_its_last_output() {
    let folder = Folder::new();
    let mut explorer = Explorer::open(folder.file("a.cl", KERNEL), (200, 40), with_llc());
    folder.file("a.cl", KERNEL.replace("get_global_id", "nothing"));
    explorer.send(Message::CHANGED);
    explorer.keys("j").shows("line 7: use of undeclared identifier 'nothing'");
    explorer.shows("the last version that did");

    folder.file("a.cl", KERNEL.replace("return -", "return "));
    explorer.send(Message::CHANGED);
    explorer.shows("✓ valid");
}

#[test]
fn ir_with_debug_info_has_its_source_beside_it() {
    let folder = Folder::new();
    let mut explorer = Explorer::open(ir_with_debug_info(&folder), (200, 40), with_llc());
    explorer.keys("/sitofp\n").shows("▶3●   return -(value");
    explorer.keys("h/masks[i]\n").shows("Line 8 has become");
    assert!(!explorer.keys("P").screen().contains("static float mask"));
}

#[test]
fn debug_info_is_folded_until_it_is_asked_for() {
    let folder = Folder::new();
    let mut explorer = Explorer::open(ir_with_debug_info(&folder), (160, 60), with_llc());
    let screen = explorer.keys("PG").screen();
    assert!(screen.contains("▸ debug info") && !screen.contains("!DILocation"), "{screen}");
    explorer.keys("MG").shows("!DILocation");
    explorer.keys("M/DICompileUnit\n").shows("distinct !DICompileUnit");
}

#[test]
fn a_count_repeats_a_move_or_names_a_line() {
    let mut explorer = Explorer::sample("saxpy.ll", (170, 50));
    explorer.keys("17G").shows("▶17");
    explorer.keys("4k").shows("▶13");
    explorer.keys("9\x1Bj").shows("▶14");
    explorer.keys("99999999999999999999G").shows("▶24");
}

#[test]
fn a_block_of_the_graph_leads_to_its_line() {
    let mut explorer = Explorer::sample("saxpy.ll", (170, 50));
    explorer.keys("gCG\n").shows("▶22");
}
