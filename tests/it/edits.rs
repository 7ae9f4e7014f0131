//! No fix and no rename turns a text that llvm-as or spirv-as accepts into one that it refuses.
//! The texts are the samples, the cases and the pages' examples, and seeded mutations of them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use spirv_lens_base::{Cancel, Edit};
use spirv_lens_engine::{Language, RenameError};

use crate::properties::{for_seeds, fresh, pick, random_edit, texts};
use crate::rules::examples::examples;
use crate::support::{Ran, assembler, llc};

const NAMES: &str = include_str!("../edits/names.ll");
const ACCESSES: &str = include_str!("../edits/accesses.ll");

/// Replacements that often leave a module well formed, and change what a rule makes of it.
const SWAPS: &[(&str, &str)] = &[
    ("i32", "float"),
    ("float", "i32"),
    ("float", "half"),
    ("i32", "i8"),
    ("i8", "i1"),
    ("i32 0", "i32 9"),
    ("i32 1", "i32 -1"),
    ("load ", "load volatile "),
    ("store ", "store volatile "),
    ("addrspace(1)", "addrspace(2)"),
    ("addrspace(4)", "addrspace(3)"),
    ("spir_func ", ""),
    ("\n  ", " "),
    ("\n", "\r\n"),
    ("%u32", "%f32"),
    ("OpCapability", "; OpCapability"),
    ("OpExtension", "; OpExtension"),
];

/// A count takes the place of the `?`.
const NEW_NAMES: &[&str] = &[
    "new?",
    "a b?",
    "é?",
    "?x",
    "900?",
    "-?",
    "$?",
    "llvm.?",
    "\"q\\22?\"",
    "\"?",
    "a\\?",
    "\"\\00?\"",
];

struct Sample {
    language: Language,
    text: String,
}

fn samples() -> Vec<Sample> {
    let mut ir = texts("ll");
    ir.extend([NAMES, ACCESSES].map(str::to_owned));
    let mut assembly = texts("spvasm");
    for example in examples("Bad") {
        let list = if example.file_name.ends_with(".ll") { &mut ir } else { &mut assembly };
        list.push(example.text.to_owned());
    }
    let ir = ir.into_iter().map(|text| Sample { language: Language::Ir, text });
    let assembly = assembly.into_iter().map(|text| Sample { language: Language::Assembly, text });
    ir.chain(assembly).collect()
}

fn mutated(rng: &mut Rng, sample: &Sample) -> Sample {
    let mut text = sample.text.clone();
    let swaps: Vec<_> = SWAPS.iter().filter(|(old, _)| text.contains(old)).collect();
    let (old, new) = **pick(rng, &swaps);
    match rng.u8(..3) {
        0 => text = text.replace(old, new),
        1 => {
            let places: Vec<usize> = text.match_indices(old).map(|(at, _)| at).collect();
            let at = *pick(rng, &places);
            text.replace_range(at..at + old.len(), new);
        }
        _ => {
            let (span, new) = random_edit(rng, &text);
            text.replace_range(span.range(), &new);
        }
    }
    Sample { language: sample.language, text }
}

/// What the assembler has against the text. A warning counts: llvm-as drops broken debug info.
fn complaint(language: Language, text: &str) -> Option<String> {
    static LLVM_AS: LazyLock<PathBuf> =
        LazyLock::new(|| llc(22).companion("llvm-as").unwrap().path);
    let output = tempfile::NamedTempFile::new().unwrap();
    let program = if language == Language::Ir { LLVM_AS.clone() } else { assembler().path };
    let ran = Ran::of(Command::new(program).args(["-", "-o"]).arg(output.path()), text);
    if ran.status == 0 && ran.stderr.is_empty() { None } else { Some(ran.stderr) }
}

fn applied(text: &str, edits: &[Edit]) -> String {
    let mut edits = edits.to_vec();
    edits.sort();
    let mut edited = text.to_owned();
    for edit in edits.iter().rev() {
        edited.replace_range(edit.span.range(), &edit.text);
    }
    edited
}

/// The text after each fix alone, guesses included, and after `--fix`.
fn fixed_versions(sample: &Sample) -> BTreeSet<String> {
    let analysis = fresh(sample.language, &sample.text);
    let mut versions = BTreeSet::new();
    for fix in analysis.built_in_diagnostics().into_iter().flat_map(|each| each.fixes) {
        versions.insert(applied(&sample.text, &fix.edits));
    }
    let fixed = analysis.fixed(&Cancel::default()).unwrap();
    versions.insert(fixed.analysis.document().text().to_string());
    versions.remove(&sample.text);
    versions
}

/// Gives the number of versions that were tried.
fn check_fixes(sample: &Sample) -> usize {
    let versions = fixed_versions(sample);
    if versions.is_empty() || complaint(sample.language, &sample.text).is_some() {
        return 0;
    }
    for version in &versions {
        if let Some(complaint) = complaint(sample.language, version) {
            panic!("{complaint}\nbefore:\n{}\nafter:\n{version}", sample.text);
        }
    }
    versions.len()
}

/// Renames every name, from one of its places and in a random order. Gives the text after each.
fn renamed_versions(rng: &mut Rng, sample: &Sample) -> Vec<String> {
    let mut text = sample.text.clone();
    let mut analysis = fresh(sample.language, &text);
    // A name starts with a sigil, and a label starts its line.
    let starts = text.match_indices(['%', '@', '$', '!', '#', '\n']);
    let mut places: Vec<u32> = starts.map(|(at, _)| at as u32 + 1).collect();
    rng.shuffle(&mut places);

    let mut versions = Vec::new();
    while let Some(place) = places.pop() {
        let count = versions.len().to_string();
        let patterns = [*pick(rng, NEW_NAMES), "new?", "900?"];
        let mut attempts =
            patterns.iter().map(|pattern| analysis.rename(place, &pattern.replace('?', &count)));
        let Some(edits) = attempts.find_map(Result::ok) else { continue };

        let done = analysis.occurrences(place);
        places.retain(|&other| !done.iter().any(|each| each.span.touches(other)));
        for other in &mut places {
            *other = place_after(&edits, *other);
        }
        text = applied(&text, &edits);
        analysis = fresh(sample.language, &text);
        versions.push(text.clone());
    }
    versions
}

fn place_after(edits: &[Edit], place: u32) -> u32 {
    let earlier = edits.iter().filter(|edit| edit.span.end < place);
    let added: usize = earlier.clone().map(|edit| edit.text.len()).sum();
    let removed: u32 = earlier.map(|edit| edit.span.len()).sum();
    place + added as u32 - removed
}

/// Gives the number of renames. Only a failure needs the assembler to see each version.
fn check_renames(rng: &mut Rng, sample: &Sample) -> usize {
    if complaint(sample.language, &sample.text).is_some() {
        return 0;
    }
    let versions = renamed_versions(rng, sample);
    if versions.last().is_none_or(|last| complaint(sample.language, last).is_none()) {
        return versions.len();
    }
    let mut before = &sample.text;
    for version in &versions {
        if let Some(complaint) = complaint(sample.language, version) {
            panic!("{complaint}\nbefore:\n{before}\nafter:\n{version}");
        }
        before = version;
    }
    unreachable!("the last version is refused")
}

#[test]
fn each_fix_keeps_a_text_well_formed() {
    assert_eq!(complaint(Language::Ir, ACCESSES), None);
    let mut samples = samples();
    samples.retain(|sample| !fixed_versions(sample).is_empty());
    assert!(samples.iter().map(check_fixes).sum::<usize>() > 50);

    let tried = AtomicUsize::new(0);
    for_seeds(300, |rng| {
        let sample = pick(rng, &samples);
        tried.fetch_add(check_fixes(&mutated(rng, sample)), Ordering::Relaxed);
    });
    assert!(tried.into_inner() > 100);
}

#[test]
fn each_rename_keeps_a_text_well_formed() {
    let samples = samples();
    let mut rng = Rng::with_seed(0);
    let renames: usize = samples.iter().map(|sample| check_renames(&mut rng, sample)).sum();
    assert!(renames > 1500, "{renames}");

    let names = Sample { language: Language::Ir, text: NAMES.to_owned() };
    for_seeds(60, |rng| {
        let sample = pick(rng, &samples);
        for mutant in [mutated(rng, sample), mutated(rng, &names)] {
            check_renames(rng, &mutant);
        }
    });
    for_seeds(20, |rng| assert!(check_renames(rng, &names) > 45));
}

/// Renames the name that `needle` starts with.
fn renamed(text: &str, needle: &str, name: &str) -> Result<String, RenameError> {
    let edits = fresh(Language::Ir, text).rename(text.find(needle).unwrap() as u32, name)?;
    Ok(applied(text, &edits))
}

#[test]
fn a_renamed_comdat_is_written_out_where_it_was_implied() {
    let text =
        "$k = comdat any\n@g = global i8 0, comdat($k)\ndefine void @k() comdat {\n  ret void\n}\n";
    assert_eq!(
        renamed(text, "$k", "z").unwrap(),
        "$z = comdat any\n@g = global i8 0, comdat($z)\ndefine void @k() comdat($z) {\n  ret void\n}\n"
    );
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    for (needle, name, cause) in [
        ("@llvm.ctlz", "count", "meaning of its own"),
        ("@jumps", "llvm.jumps", "meaning of its own"),
        ("!llvm.dbg.cu", "units", "meaning of its own"),
        ("#1 =", "7", "`#7` is taken"),
        ("!notes", "1st", "digit"),
        ("exit:", "end", "uselistorder"),
    ] {
        let error = renamed(NAMES, needle, name).unwrap_err().to_string();
        assert!(error.contains(cause), "{needle}: {error}");
    }
}
