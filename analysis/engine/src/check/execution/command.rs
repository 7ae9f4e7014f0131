//! The command that repeats a run.

use spirv_lens_base::Cancel;
use spirv_lens_execute::{Finding, IrModule, Key, Launch, Limits, Pair, run, spell_values};
use spirv_lens_llvm::{ItemId, Name};

use super::sides::Sides;

const LONGEST: usize = 600;
const LIMITS: Limits = Limits { steps: 100_000_000, memory: 64 << 20 };

/// A note that tells how to see the finding again.
pub(super) fn command(
    sides: &Sides,
    id: ItemId,
    pair: &Pair,
    finding: &Finding,
    cancel: &Cancel,
) -> String {
    let mut words = file_and_options(sides, id);
    let with_input = input_flags(pair, finding, cancel)
        .filter(|flags| flags.iter().map(String::len).sum::<usize>() <= LONGEST);
    let (purpose, name) =
        if with_input.is_some() { ("to see it", "run") } else { ("to look further", "verify") };
    words.extend(with_input.unwrap_or_default());
    let words: Vec<String> = words.iter().map(|word| quoted(word)).collect();
    format!("{purpose}: spirv-lens {name} {}", words.join(" "))
}

fn quoted(word: &str) -> String {
    let is_plain =
        word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_=+,.:/".contains(&byte));
    if is_plain { word.to_owned() } else { shlex::try_quote(word).unwrap_or_default().into_owned() }
}

/// With those of the user's own options that change what is compiled.
fn file_and_options(sides: &Sides, id: ItemId) -> Vec<String> {
    let (ir, options) = (sides.ir, sides.ir.engine.options());
    let path = ir.document().path.as_deref();
    let mut words = vec![path.map_or("-".to_owned(), |path| path.display().to_string())];
    let mut add = |flag: &str, value: Option<String>| {
        words.extend(value.map(|value| format!("{flag}{value}")))
    };
    add("--triple=", options.target.triple.as_ref().map(ToString::to_string));
    add("-O", options.target.opt_level.map(|level| level.to_string()));
    add("--spirv-ext=", options.target.extensions.as_ref().map(ToString::to_string));
    add("--run-line=", options.run_line.map(|number| number.to_string()));
    add("--llc=", options.llc.as_ref().map(|path| path.display().to_string()));
    add("--backend=", options.backend.as_ref().map(|path| path.display().to_string()));
    for flag in &options.target.llc_flags {
        add("--llc-arg=", Some(flag.clone()));
    }
    if ir.document().compilation().is_some() {
        let extras = ir.engine.extras();
        add("--clang=", extras.clang.as_ref().map(|path| path.display().to_string()));
        add("--entry=", extras.entry.clone());
        add("--target-env=", options.target.environment.as_ref().map(ToString::to_string));
        for argument in &extras.clang_arguments {
            add("--clang-arg=", Some(argument.clone()));
        }
    }
    if IrModule::usual_root(ir.module) != Some(id) {
        add("--function=", ir.module[id].name().map(Name::bare));
    }
    words
}

/// `None` if the input has pointers or needs its padding, which a list cannot give.
fn input_flags(pair: &Pair, finding: &Finding, cancel: &Cancel) -> Option<Vec<String>> {
    let mut flags = Vec::new();
    let (launch, usual) = (finding.input.launch, Launch::default());
    let sizes =
        |[x, y, z]: [u32; 3]| if [y, z] == [1, 1] { x.to_string() } else { format!("{x},{y},{z}") };
    if launch.groups != usual.groups {
        flags.extend(["--groups".to_owned(), sizes(launch.groups)]);
    }
    if launch.group_size != pair.ir.group_size.unwrap_or(usual.group_size) {
        flags.extend(["--group-size".to_owned(), sizes(launch.group_size)]);
    }
    if launch.subgroup_size != usual.subgroup_size {
        flags.extend(["--subgroup-size".to_owned(), launch.subgroup_size.to_string()]);
    }

    // A buffer that is given has an end, so it has to reach as far as the run writes.
    let ran = run(pair, finding.input.clone(), LIMITS, cancel);
    for (buffer, contents) in ran.input.buffers().iter().zip(ran.ir?.buffers) {
        if !buffer.matters() || buffer.key == Key::Result {
            continue;
        }
        let port = pair
            .ir
            .port(&buffer.key)
            .filter(|_| !buffer.values().any(|(_, scalar, _)| scalar.is_pointer()))?;
        let bytes: Vec<u8> =
            (0..contents?.len() as u64).map(|offset| buffer.byte(offset).unwrap_or(0)).collect();
        let name = match (&buffer.key, pair.ir.unique_name(&buffer.key)) {
            (Key::Global(name), None) => format!("@{name}"),
            (Key::Binding { element: 1.., .. }, _) | (_, None) => buffer.key.to_string(),
            (_, Some(name)) => name.to_owned(),
        };
        let list = spell_values(&bytes, &port.element);
        flags.extend(["--arg".to_owned(), format!("{name}={list}")]);
    }
    Some(flags)
}
