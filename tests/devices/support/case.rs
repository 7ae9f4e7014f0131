//! The launch and the input of a whole program.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;
use spirv_lens_execute::{Key, Launch, Program, Scalar};

use super::ours;
use super::values::{Tolerance, Type};

#[derive(Deserialize)]
pub struct Case {
    pub groups: [u32; 3],
    /// A shader has its own.
    pub group_size: Option<[u32; 3]>,
    /// In hexadecimal, by the position of an argument from 1, or by `SET:BINDING`.
    inputs: BTreeMap<String, String>,
    /// The bindings of the constant buffers.
    #[serde(default)]
    pub uniform: Vec<String>,
    /// The type of each buffer that has rounded results.
    #[serde(default)]
    floats: BTreeMap<String, String>,
}

impl Case {
    /// The text of a source below `tests/devices`, and the `.json` beside it.
    pub fn read(source: &str) -> (String, Self) {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/devices").join(source);
        let case = fs::read_to_string(path.with_extension("json")).unwrap();
        (fs::read_to_string(path).unwrap(), serde_json::from_str(&case).unwrap())
    }

    pub fn buffers(&self, key: impl Fn(&str) -> Key) -> Vec<(Key, Vec<u8>)> {
        self.inputs.iter().map(|(name, bytes)| (key(name), hex::decode(bytes).unwrap())).collect()
    }

    pub fn assert_same(
        &self,
        name: &str,
        program: &Program,
        launch: Launch,
        buffers: &[(Key, Vec<u8>)],
        device: &[Vec<u8>],
    ) {
        assert!(buffers.iter().map(|(_, bytes)| bytes).ne(device), "{name} has written nothing");
        let results = ours::run(program, launch, buffers);
        for (((key, _), device), ours) in buffers.iter().zip(device).zip(results) {
            let float = self.floats.get(&key.to_string());
            let scalar = float.map_or(Scalar::I8, |ty| Type::parse(ty).scalar);
            let size = scalar.bytes() as usize;
            for (index, (device, ours)) in device.chunks(size).zip(ours.chunks(size)).enumerate() {
                let (ours, defined): (Vec<u8>, Vec<bool>) = ours.iter().copied().unzip();
                let is_same = Tolerance::Near(1e-4).accepts(scalar, device, &ours);
                assert!(
                    is_same && !defined.contains(&false),
                    "{name}, {key}[{index}]: {device:?} on the device, {ours:?} in {}",
                    program.side
                );
            }
        }
    }
}
