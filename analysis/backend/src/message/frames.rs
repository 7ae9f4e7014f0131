//! Reads the stack that a build of LLVM with debug info prints when it crashes.

use spirv_lens_base::abbreviate;

use crate::patterns::patterns;

const MOST_FRAMES: usize = 4;
const LONGEST_NAME: usize = 120;

patterns! {
    /// `#7 0x000055d0 llvm::SPIRVGlobalRegistry::find(llvm::Register) /src/SPIRVGlobalRegistry.cpp:12:3`
    FRAME = concat!(
        r"(?m)^ *#[0-9]+ 0x[0-9a-fA-F]+ (?<function>.+?) (?<folder>(?:[A-Za-z]:|\.*)[/\\].*[/\\])?",
        r"(?<file>[^/\\ ]+):(?<line>[1-9][0-9]*):[0-9]+\r?$",
    );
}

/// The top frames that belong to the SPIR-V backend, as in ``"`select` at SPIRVUtils.cpp:12"``.
pub(crate) fn backend_frames(stderr: &str) -> Vec<String> {
    let mut frames = Vec::new();
    for frame in FRAME.captures_iter(stderr) {
        let folder = frame.name("folder").map_or("", |folder| folder.as_str()).replace('\\', "/");
        if !folder.contains("/Target/SPIRV/") && !frame["file"].starts_with("SPIRV") {
            continue;
        }
        let function = frame["function"].replace("(anonymous namespace)::", "");
        let name = function.split('(').next().unwrap_or_default().trim_start_matches("llvm::");
        let name = abbreviate(name, LONGEST_NAME);
        let described = format!("`{name}` at {}:{}", &frame["file"], &frame["line"]);
        // An endless recursion has the same frames over and over.
        if !frames.contains(&described) {
            frames.push(described);
        }
        if frames.len() == MOST_FRAMES {
            break;
        }
    }
    frames
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_frames_of_the_backend_that_have_a_line() {
        let stderr = "\
 #0 0x000055d0aa llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) /src/llvm/lib/Support/Unix/Signals.inc:804:11
 #3 0x00007f3a1c (/lib/x86_64-linux-gnu/libc.so.6+0x3c050)
 #4 0x000055d0ab llvm::MachineInstr::getOpcode() const /src/llvm/include/llvm/CodeGen/MachineInstr.h:587:39
 #5 0x000055d0ac llvm::getImm(llvm::MachineOperand const&) /my src/llvm/lib/Target/SPIRV/SPIRVUtils.cpp:91:7
 #6 0x000055d0ad (anonymous namespace)::SPIRVInstructionSelector::select(llvm::MachineInstr&) SPIRVInstructionSelector.cpp:0:0
 #7 0x000055d0ae (anonymous namespace)::SPIRVPreLegalizer::run(int) C:\\src\\SPIRVPreLegalizer.cpp:33:0
";
        assert_eq!(
            backend_frames(stderr),
            [
                "`getImm` at SPIRVUtils.cpp:91",
                "`SPIRVPreLegalizer::run` at SPIRVPreLegalizer.cpp:33"
            ]
        );
    }
}
