//! The programs that a RUN line may start, and their flags. None of these loads code, starts another
//! program, or opens a file that its command line does not name.

/// A program's flags, without their dashes. One that ends in `*` stands for all that start so.
const FLAGS: [(&str, &str); 16] = [
    (
        "llc",
        "o O* mtriple march mcpu mattr filetype asm-verbose spirv-* spv-* avoid-spirv-capabilities \
         translator-compatibility-mode disable-cgp disable-lsr fp-contract global-isel* fast-isel* \
         verify-each verify-machineinstrs stop-after stop-before start-after start-before print-after print-before \
         print-after-all print-before-all print-after-isel filter-print-funcs simplify-mir debug \
         debug-only debug-pass stats run-pass regalloc pre-RA-sched frame-pointer function-sections \
         relocation-model dwarf-version dwarf-linkage-names split-dwarf-file accel-tables \
         debugger-tune generate-type-units generate-arange-section use-unknown-locations \
         experimental-debug-variable-locations",
    ),
    (
        "opt",
        "o S O* passes mtriple mcpu mattr spirv-* spv-* disable-output verify-each debug-pass-manager \
         print-after print-before print-after-all print-before-all debug debug-only stats",
    ),
    ("llvm-as", "o f disable-output disable-verify"),
    ("llvm-dis", "o f"),
    (
        "llvm-spirv",
        "o r s to-text to-binary spirv-* spec-const spec-const-info \
         preserve-ocl-kernel-arg-type-metadata-through-string",
    ),
    ("llvm-dwarfdump", "v a all verbose verify name debug-* show-form show-children"),
    ("llvm-objdump", "h r t section-headers"),
    ("llvm-readobj", "r S relocations sections symbols"),
    (
        "FileCheck",
        "D* v vv check-prefix check-prefixes comment-prefixes input-file implicit-check-not \
         match-full-lines strict-whitespace ignore-case enable-var-scope allow-* dump-input*",
    ),
    ("spirv-as", "o target-env preserve-numeric-ids"),
    ("spirv-dis", "o raw-id no-header no-indent no-color comment offsets nested-indent"),
    (
        "spirv-val",
        "target-env allow-* relax-* max-* before-hlsl-legalization skip-block-layout \
         scalar-block-layout workgroup-scalar-block-layout uniform-buffer-standard-layout",
    ),
    ("spirv-link", "o target-env create-library allow-* use-highest-version verify-ids"),
    ("grep", "E F c e i o q v w x"),
    ("diff", "b q u w strip-trailing-cr"),
    ("cmp", "s"),
];

/// Some of opt's other passes write files whose names come from the module.
const PASSES: &str = "spirv-* default O0 O1 O2 O3 Os Oz module function cgscc loop verify adce \
    always-inline dce early-cse fix-irreducible globaldce globalopt gvn infer-address-spaces inline \
    instcombine instnamer instsimplify lcssa loop-simplify lower-switch mem2reg reg2mem scalarizer \
    sccp simplifycfg sroa strip structurizecfg";

/// What an argument is to its program.
pub(super) enum Role {
    /// No file's name.
    Text,
    /// From this byte on it may be a file's name.
    Path(usize),
}

pub(super) fn is_program(name: &str) -> bool {
    FLAGS.iter().any(|(program, _)| *program == name)
}

/// The role of each argument, or why the command may not run.
pub(super) fn roles(program: &str, arguments: &[String]) -> Result<Vec<Role>, String> {
    let allowed = FLAGS.iter().find(|(name, _)| *name == program).map_or("", |(_, flags)| flags);
    let mut roles = Vec::new();
    let mut is_a_pattern = false;
    for argument in arguments {
        let refusal = || format!("`{argument}` is not among the arguments that {program} may get");
        // LLVM's programs read further arguments from the file that follows an `@`.
        if argument.starts_with('@') {
            return Err(refusal());
        }
        if std::mem::take(&mut is_a_pattern) || argument == "-" {
            roles.push(Role::Text);
            continue;
        }
        if !argument.starts_with('-') {
            roles.push(Role::Path(0));
            continue;
        }
        let flag = argument.trim_start_matches('-');
        let (name, value) =
            flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        if !is_listed(name, allowed) {
            return Err(refusal());
        }
        let takes_a_pattern =
            program == "FileCheck" && (name == "implicit-check-not" || name.starts_with('D'));
        is_a_pattern = program == "FileCheck" && name == "implicit-check-not" && value.is_none();
        roles.push(match (name, value) {
            _ if takes_a_pattern => Role::Text,
            ("o" | "input-file" | "split-dwarf-file", Some(path)) => {
                Role::Path(argument.len() - path.len())
            }
            ("passes", Some(passes)) if are_harmless(passes) => Role::Text,
            ("run-pass", Some(passes)) if passes == "none" || are_harmless(passes) => Role::Text,
            ("passes" | "run-pass", _) => return Err(refusal()),
            _ if flag.contains(['/', '\\']) => return Err(refusal()),
            _ => Role::Text,
        });
    }
    Ok(roles)
}

fn are_harmless(passes: &str) -> bool {
    let mut names = passes.split([',', '(', ')', '<', '>']).filter(|name| !name.is_empty());
    names.all(|name| is_listed(name, PASSES))
}

fn is_listed(name: &str, list: &str) -> bool {
    list.split_whitespace().any(|entry| match entry.strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => name == entry,
    })
}
