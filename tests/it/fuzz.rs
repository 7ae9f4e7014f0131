//! Mangled tests, profiles, arguments and programs. Each gives an answer or names its fault: none
//! may panic, hang or take all memory. See `properties` for how to go on for longer.

use std::cell::Cell;
use std::sync::Arc;

use fastrand::Rng;
use serde_json::{Value, json};
use spirv_lens_base::{Cancel, Span};
use spirv_lens_device::{Device, ways_to_capability};
use spirv_lens_engine::run::{Argument, Request, Values};
use spirv_lens_engine::{Analysis, Document, Effort, Engine, Language, Options, SourceLanguage};
use spirv_lens_lit::{Checks, Features, Script, Test};

use crate::properties::{for_seeds, fresh, pick, random_edit, texts};
use crate::support::{Folder, files_in, llc, output_of};

const STEPS: u64 = 200_000;

/// The numbers at which arithmetic on sizes goes wrong, separated by spaces.
const NUMBERS: &str = "0 1 2 3 7 8 24 31 32 33 63 64 65 128 255 256 65536 -1 -2 2147483647 \
    -2147483648 4294967295 4294967296 9223372036854775807 -9223372036854775808 \
    18446744073709551615";

fn one_of<'a>(rng: &mut Rng, words: &'a str) -> &'a str {
    let words: Vec<&str> = words.split(' ').collect();
    words[rng.usize(..words.len())]
}

fn mangled(rng: &mut Rng, text: &str) -> String {
    let (span, new) = random_edit(rng, text);
    let mut text = text.to_owned();
    text.replace_range(span.range(), &new);
    text
}

const TEST: &str = r#"; REQUIRES: asserts || target={{.*}}
; DEFINE: %{flags} = -O0 -mtriple=spirv64
; RUN: %if spirv-tools %{ llc %{flags} %s -o - -filetype=obj | spirv-val %} %else %{ true %}
; RUN: not --crash llc %{flags} < %s 2>&1 > %t.out \
; RUN:   | FileCheck %s --check-prefixes=CHECK,"B" -DN=3 && echo 'done' || true
; XFAIL: !(asserts && b)
; CHECK-DAG: %[[#Int:]] = OpTypeInt [[#%x,WIDTH:N+1]] {{[0-9]+}}
; B-COUNT-2: [[NAME:%[a-z]+]] [[#@LINE-1]] [[NAME]]
; CHECK-NEXT{LITERAL}: [[x]]
define void @f() {
  ret void
}
"#;

const LIT_SCRAPS: &str = r#"RUN: DEFINE: REDEFINE: %{flags} %if %else %{ %} %(line+9) %% \ | && || ; ' " < >> 2>&1 ( ) ! [[ ]] [[# {{ }} : -NOT: -COUNT-0: END. --check-prefix= -D é"#;

#[test]
fn mangled_run_and_check_lines_are_read() {
    let mut tests = texts("ll");
    tests.retain(|text| text.contains("RUN:"));
    tests.extend(files_in("tests/lit").iter().map(|it| std::fs::read_to_string(it).unwrap()));
    let features = Features(["asserts".to_owned(), "spirv-tools".to_owned()].into());
    for_seeds(600, |rng| {
        let mut text = if rng.bool() { TEST.to_owned() } else { pick(rng, &tests).clone() };
        for _ in 0..rng.u8(1..8) {
            let at = text.floor_char_boundary(rng.usize(..=text.len()));
            match rng.u8(..4) {
                0 => text = mangled(rng, &text),
                1 => text.insert_str(at, one_of(rng, NUMBERS)),
                _ => text.insert_str(at, one_of(rng, LIT_SCRAPS)),
            }
        }
        let mut spans: Vec<Span> = match Test::read(&text, &features) {
            Ok(test) => test.run_lines.iter().map(|line| line.span).collect(),
            Err(malformed) => vec![malformed.span],
        };
        let checks = Checks::read(&text, &Script::new([(0, text.as_str())].into_iter()));
        spans.extend(checks.dead_directives().iter().map(|found| found.span));
        let analysis = fresh(Language::Ir, &text);
        for check in Vec::from_iter(analysis.checks()) {
            let inside = text.floor_char_boundary(rng.u32(check.start..=check.end) as usize);
            spans.extend(analysis.occurrences(inside as u32).iter().map(|each| each.span));
            spans.extend(analysis.hover(inside as u32).map(|hover| hover.span));
        }
        spans.extend(analysis.known_diagnostics().iter().map(|found| found.span));
        for span in spans {
            assert!(text.get(span.range()).is_some(), "{span:?} is not in\n{text}");
        }
    });
}

/// Replaces one value somewhere inside `value`.
fn mangle_json(rng: &mut Rng, value: &mut Value, names: &[Value]) {
    let mut children: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    if !children.is_empty() && rng.u8(..6) > 0 {
        let child = children.swap_remove(rng.usize(..children.len()));
        return mangle_json(rng, child, names);
    }
    *value = match rng.u8(..7) {
        0 => serde_json::from_str(one_of(rng, NUMBERS)).unwrap(),
        1 => serde_json::from_str(one_of(rng, "null true 0.5 1e300 [] {} [[]]")).unwrap(),
        2 => json!(format!("{}.{}.0", one_of(rng, NUMBERS), one_of(rng, NUMBERS))),
        3 => json!([value, pick(rng, names)]),
        4 => json!([[pick(rng, names), pick(rng, names)]]),
        _ => pick(rng, names).clone(),
    };
}

#[test]
fn a_mangled_profile_is_loaded_or_refused_by_name() {
    let text = include_str!("../../analysis/device/src/profile/roadmap.json");
    let original: Value = serde_json::from_str(text).unwrap();
    let keys = |field: &str| original[field].as_object().unwrap().keys();
    let names: Vec<Value> =
        keys("profiles").chain(keys("capabilities")).map(|it| json!(it)).collect();
    let profiles: Vec<&String> = keys("profiles").collect();
    let folder = Folder::new();
    let loaded = Cell::new(0);
    for_seeds(600, |rng| {
        let mut file = original.clone();
        for _ in 0..rng.u8(1..4) {
            mangle_json(rng, &mut file, &names);
        }
        let text = format!("{file:#}");
        folder.file("device.json", if rng.u8(..4) == 0 { mangled(rng, &text) } else { text });
        let name = format!("device.json#{}", pick(rng, &profiles));
        match Device::load(&name, folder.path().as_ref()) {
            Ok(device) => {
                device.has_any(ways_to_capability("Int64"));
                loaded.set(loaded.get() + 1);
            }
            Err(error) => assert!(error.to_string().contains("device.json"), "{error}"),
        }
    });
    assert!(loaded.get() > 50);
}

fn request(rng: &mut Rng, arguments: Vec<Argument>) -> Request {
    Request {
        function: None,
        groups: [rng.u32(1..3), 1, 1],
        group_size: None,
        subgroup_size: *pick(rng, &[1, 4, 32]),
        flushes_denormals: rng.bool(),
        steps: STEPS,
        arguments,
    }
}

const PARAMETERS: &str = "
%S = type { i8, <3 x half>, [2 x double], i1 }
@g = addrspace(1) global [4 x i16] zeroinitializer
define spir_kernel void @k(ptr addrspace(1) %s, ptr addrspace(3) %l, <2 x float> %v, i24 %n) {
  %whole = load %S, ptr addrspace(1) %s
  store %S %whole, ptr addrspace(3) %l
  %at = getelementptr i16, ptr addrspace(1) @g, i24 %n
  store <2 x float> %v, ptr addrspace(1) %at
  ret void
}";

const VALUE_SCRAPS: &str = ", , , * * : . - + e 0x p nan inf true i8: u64: f16: f64: i0: _ é  ";

#[test]
fn any_argument_is_taken_or_refused_by_name() {
    let analysis = fresh(Language::Ir, PARAMETERS);
    let taken = Cell::new(0);
    for_seeds(1000, |rng| {
        let mut list = String::new();
        for _ in 0..rng.u8(..7) {
            let words = if rng.bool() { NUMBERS } else { VALUE_SCRAPS };
            list += one_of(rng, words);
        }
        let name = one_of(rng, "s s l v n g @g %s 1 4 0 9 0:0 4294967296:1 :").to_owned();
        let bytes = Values::Bytes(list.clone().into_bytes());
        let values = if rng.u8(..8) == 0 { bytes } else { Values::List(list) };
        let arguments = vec![Argument { name: name.clone(), values }];
        match analysis.run(&request(rng, arguments), &Cancel::default()) {
            Ok(_) => taken.set(taken.get() + 1),
            Err(error) => assert!(error.to_string().contains(&name), "{name}: {error}"),
        }
    });
    assert!(taken.get() > 50);
}

/// The known miscompiles, and the kernels and shaders that are tried on devices.
fn programs() -> Vec<String> {
    let mut paths = files_in("tests/miscompiles");
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "ll"));
    paths.extend(files_in("tests/devices/pocl/programs"));
    paths.extend(files_in("tests/devices/lavapipe/programs"));
    paths.retain(|path| path.extension().is_some_and(|extension| extension != "json"));
    let engine = Engine::new(Options { llc: Some(llc(22).path), ..Options::default() });
    let mut programs = Vec::new();
    for path in &paths {
        let text = std::fs::read_to_string(path).unwrap();
        programs.push(match SourceLanguage::of_path(path) {
            Some(language) => {
                let compiled = engine.compile_source(path, language, &text, &Cancel::default());
                compiled.unwrap().text().to_string()
            }
            None => text,
        });
    }
    programs
}

/// Words of one kind, any of which may stand for another.
const ALIKE: [&str; 6] = [
    NUMBERS,
    "i1 i8 i16 i24 i32 i64 i128",
    "half float double",
    "add sub mul udiv sdiv urem srem shl lshr ashr and or xor",
    "zext sext trunc bitcast",
    "eq ne ult sgt sle",
];

/// A change that often leaves the IR valid, and so reaches the interpreter.
fn mutant(rng: &mut Rng, text: &str) -> String {
    let is_in_word = |each: char| each.is_alphanumeric() || "%.-_!".contains(each);
    let code = &text[..text.find("\n!").unwrap_or(text.len())];
    let words: Vec<&str> = code.split(|each| !is_in_word(each)).collect();
    for _ in 0..100 {
        let word = *pick(rng, &words);
        let new = match ALIKE.iter().find(|kind| kind.split(' ').any(|each| each == word)) {
            Some(kind) => one_of(rng, kind),
            None if word.starts_with('%') => pick(rng, &words),
            None => continue,
        };
        if word.starts_with('%') != new.starts_with('%') {
            continue;
        }
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        let is_type = word.starts_with(['i', 'h', 'f', 'd']);
        return if is_type && rng.bool() {
            text.replace(word, new)
        } else {
            format!("{}{new}{}", &text[..start], &text[start + word.len()..])
        };
    }
    mangled(rng, text)
}

/// Whether it has been run at all.
fn run_in_bounds(rng: &mut Rng, analysis: &Analysis) -> bool {
    let Ok(outcome) = analysis.run(&request(rng, Vec::new()), &Cancel::default()) else {
        return false;
    };
    let endings = Vec::from_iter(outcome.ir.into_iter().chain(outcome.spirv));
    for ending in &endings {
        assert!(ending.steps <= STEPS || ending.stop.is_some(), "{ending:?}");
    }
    !endings.is_empty()
}

#[test]
fn mutated_ir_runs_within_its_steps() {
    let programs = programs();
    let ran = Cell::new(0);
    for_seeds(400, |rng| {
        let mut text = pick(rng, &programs).clone();
        for _ in 0..rng.u8(1..4) {
            text = mutant(rng, &text);
        }
        ran.set(ran.get() + u32::from(run_in_bounds(rng, &fresh(Language::Ir, &text))));
    });
    assert!(ran.get() > 50);
}

#[test]
fn mutated_spirv_runs_within_its_steps() {
    let compile = |text: &String| output_of(llc(22).path, &["-O0", "-filetype=obj"], text);
    let binaries: Vec<Vec<u8>> = programs().iter().map(compile).collect();
    let engine = Engine::new(Options { no_backend: true, ..Options::default() });
    let ran = Cell::new(0);
    for_seeds(400, |rng| {
        let mut bytes = pick(rng, &binaries).clone();
        let words = bytes.len() / 4;
        for _ in 0..rng.u8(1..4) {
            let at = 4 * rng.usize(5..words);
            match rng.u8(..4) {
                0 => bytes[at..at + 4].fill(*pick(rng, &[0, 0x7f, 0xff])),
                1 => bytes[at] = bytes[at].wrapping_add_signed(rng.i8(-3..=3)),
                _ => bytes[at] = rng.u8(..70),
            }
        }
        if let Ok(document) = Document::read(Some("a.spv".as_ref()), &bytes[..]) {
            let analysis = engine.analyze(Arc::new(document)).unwrap();
            ran.set(ran.get() + u32::from(run_in_bounds(rng, &analysis)));
        }
    });
    assert!(ran.get() > 50);
}

#[test]
fn both_sides_of_a_mutant_are_compared() {
    let programs = programs();
    let engine = Engine::new(Options { llc: Some(llc(22).path), ..Options::default() });
    let mut effort = Effort::of_checking();
    effort.runs = 20;
    let compared = Cell::new(0);
    for_seeds(25, |rng| {
        let original = pick(rng, &programs);
        let document = Document::new(None, Language::Ir, &mutant(rng, original));
        if let Ok(analysis) = engine.analyze(Arc::new(document))
            && let Ok(verdicts) = analysis.verify(&effort, &Cancel::default())
        {
            compared.set(compared.get() + verdicts.len());
        }
    });
    assert!(compared.get() > 5);
}
