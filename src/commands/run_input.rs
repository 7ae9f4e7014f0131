//! The options that give a run its input.

use std::fs::File;
use std::io::Read;

use anyhow::{Context, ensure};
use spirv_lens_engine::replay::{InputChoice, ReplayRequest};
use spirv_lens_engine::run::{Argument, Values, parse_sizes};

const LARGEST_FILE: u64 = 64 << 20;

#[derive(clap::Args)]
pub struct RunInput {
    /// The values of a parameter, global or resource, as in a=1,2,0*100, or its bytes, as in
    /// a=@FILE. NAME may be a position from 1, or SET:BINDING. What is not given is zero
    #[arg(long = "arg", value_name = "NAME=VALUES", value_parser = assignment)]
    arguments: Vec<(String, String)>,
    /// How many groups to run [default: 1]
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = parse_sizes)]
    pub groups: Option<[u32; 3]>,
    /// How many invocations a group has [default: the module's own size, else 1]
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = parse_sizes)]
    pub group_size: Option<[u32; 3]>,
}

impl RunInput {
    pub fn is_given(&self) -> bool {
        !self.arguments.is_empty() || self.groups.or(self.group_size).is_some()
    }

    pub fn arguments(&self) -> anyhow::Result<Vec<Argument>> {
        self.arguments.iter().map(argument).collect()
    }

    /// With an argument, it is the run that `run` makes. Without one, the input is made up.
    pub fn replay(&self, function: Option<String>) -> anyhow::Result<ReplayRequest> {
        let input = InputChoice {
            starts_from_zeros: !self.arguments.is_empty(),
            groups: self.groups,
            group_size: self.group_size,
            arguments: self.arguments()?,
        };
        Ok(ReplayRequest { function, offset: 0, input })
    }
}

fn argument((name, values): &(String, String)) -> anyhow::Result<Argument> {
    let values = match values.strip_prefix('@') {
        Some(path) => {
            Values::Bytes(read(path).with_context(|| format!("--arg {name}: cannot read {path}"))?)
        }
        None => Values::List(values.clone()),
    };
    Ok(Argument { name: name.clone(), values })
}

fn read(path: &str) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= LARGEST_FILE,
        "it is larger than {} MiB, which is the limit",
        LARGEST_FILE >> 20
    );
    Ok(bytes)
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((name, values)) if !name.is_empty() => Ok((name.to_owned(), values.to_owned())),
        _ => Err("expected NAME=1,2,3 or NAME=@FILE"),
    }
}
