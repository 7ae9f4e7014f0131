//! Values in the user's own names. A pointer reads as what it points to, as in `&%out[3].x`.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use spirv_lens_execute::{
    Address, Datum, Film, Input, Key, Moment, Object, Outline, Place, Scalar, spell,
};
use spirv_lens_llvm::{
    DataLayout, ItemId, Layout, MemberNames, Module, Selection, Type, ValueNames,
};

const MOST_LANES: usize = 16;
const LANES: [&str; 4] = [".x", ".y", ".z", ".w"];

/// What is known of the module's names and types.
#[derive(Default)]
pub(super) struct Spelling {
    /// Assembly has none.
    pub types: Option<Types>,
    /// By their index in the input.
    pub buffers: Vec<Named>,
    pub variables: FxHashMap<Place, Named>,
    /// With their sigils. Of the function that is run, by their index too.
    pub parameters: FxHashMap<Place, String>,
    pub own_parameters: Vec<String>,
    /// What the result of each instruction points to.
    pub reaches: FxHashMap<Place, Reach>,
}

pub(super) struct Types {
    pub module: Module,
    pub layout: DataLayout,
    pub members: MemberNames,
    /// Its values' names give the names of members away.
    pub function: ItemId,
    pub value_names: ValueNames,
}

/// An object that pointers can point into.
#[derive(Clone)]
pub(super) struct Named {
    pub name: String,
    /// That of an element, if it has a `stride`.
    pub ty: Option<Type>,
    pub stride: Option<u64>,
    /// The same for what only the SPIR-V has.
    pub outline: Option<Arc<Outline>>,
}

impl Named {
    pub fn new(name: String, ty: Option<Type>) -> Self {
        Self { name, ty, stride: None, outline: None }
    }
}

/// A struct and its first member have one address. This tells which a pointer means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Scalar,
    Vector,
    Whole,
}

impl Spelling {
    /// What an instruction has computed, stored or decided on, and why that is not defined.
    pub fn of_moment(
        &self,
        film: &Film,
        input: &Input,
        moment: Moment,
    ) -> (String, Option<&'static str>) {
        let reach = self.reaches.get(&film.place(moment)).copied().unwrap_or(Reach::Whole);
        let (result, writes) = (film.result(moment), film.writes(moment));
        let stored: Vec<Datum> = writes.iter().map(|&(_, datum)| datum).collect();
        let mut parts = vec![self.data(&result, reach), self.data(&film.condition(moment), reach)];
        if let Some(&(address, _)) = writes.first() {
            let reach = if writes.len() == 1 { Reach::Scalar } else { Reach::Whole };
            let is_own_copy = matches!(film.place(moment), Place::Parameter(..));
            let is_result = matches!(address.object, Object::Buffer(index)
                if input.buffers().get(index as usize).is_some_and(|it| it.key == Key::Result));
            if !is_own_copy && !is_result {
                parts.push(format!(
                    "{} ← {}",
                    self.place(address, reach),
                    self.data(&stored, Reach::Whole)
                ));
            }
        }
        parts.retain(|part| !part.is_empty());
        let flaw = result.iter().chain(&stored).find_map(|datum| match datum {
            Datum::Undefined(kind) | Datum::Number { flaw: Some(kind), .. } => {
                Some(kind.description())
            }
            _ => None,
        });
        (parts.join(", and "), flaw)
    }

    pub fn of_result(&self, film: &Film, moment: Moment) -> String {
        let reach = self.reaches.get(&film.place(moment)).copied().unwrap_or(Reach::Whole);
        self.data(&film.result(moment), reach)
    }

    pub fn with_name(&self, parameter: Place, value: &str) -> String {
        match self.parameters.get(&parameter) {
            Some(name) => format!("{name} = {value}"),
            None => value.to_owned(),
        }
    }

    fn data(&self, data: &[Datum], reach: Reach) -> String {
        let mut parts: Vec<String> =
            data.iter().take(MOST_LANES).map(|&it| self.datum(it, reach)).collect();
        if data.len() > MOST_LANES {
            parts.push("…".to_owned());
        }
        if data.len() <= 1 { parts.concat() } else { format!("<{}>", parts.join(", ")) }
    }

    /// A `?` marks bits that a device need not have.
    fn datum(&self, datum: Datum, reach: Reach) -> String {
        match datum {
            Datum::Undefined(_) => "undefined".to_owned(),
            Datum::Pointer(Address { object: Object::None, offset }) => {
                spell(Scalar::Pointer(64), offset.cast_unsigned())
            }
            Datum::Pointer(address) => format!("&{}", self.place(address, reach)),
            Datum::Number { scalar, bits, flaw } => {
                let doubt = if flaw.is_some() { "?" } else { "" };
                if scalar.bits() > 64 {
                    format!("0x…{bits:016x}{doubt}")
                } else {
                    spell(scalar, bits) + doubt
                }
            }
        }
    }

    fn place(&self, Address { object, offset }: Address, reach: Reach) -> String {
        let local;
        let named = match object {
            Object::None => return format!("address {offset}"),
            Object::Buffer(index) => self.buffers.get(index as usize),
            Object::Variable(place) => self.variables.get(&place),
            Object::Earlier(place, number) => {
                let numbered =
                    |it: &Named| Named { name: format!("{}#{number}", it.name), ..it.clone() };
                local = self.variables.get(&place).map(numbered);
                local.as_ref()
            }
            Object::Local(index) => {
                let name = self.own_parameters.get(index as usize).cloned();
                local = name.map(|name| Named::new(name, None));
                local.as_ref()
            }
        };
        let Some(Named { name, ty, stride, outline }) = named else {
            return format!("byte {offset} of a variable");
        };
        let (element, rest) = match *stride {
            Some(stride @ 1..) => {
                let stride = stride.cast_signed();
                (format!("{name}[{}]", offset.div_euclid(stride)), offset.rem_euclid(stride))
            }
            _ => (name.clone(), offset),
        };
        let member = match (&self.types, ty, outline) {
            (Some(types), Some(ty), _) => types.member(ty, rest, reach),
            (_, _, Some(outline)) => {
                u64::try_from(rest).ok().and_then(|at| part_of(outline, at, reach))
            }
            _ => None,
        };
        match member {
            Some(member) => element + &member,
            None if rest == 0 => element,
            None => format!("{element} + {rest} bytes"),
        }
    }
}

impl Types {
    /// As in `.lights[2].x`. `None` if no member starts there.
    fn member(&self, ty: &Type, offset: i64, reach: Reach) -> Option<String> {
        let layout = Layout { module: &self.module, data: &self.layout };
        let mut path = if offset == 0 { Vec::new() } else { layout.path_to(ty, offset).ok()? };
        for _ in 0..spirv_lens_base::MAX_NESTING {
            let container = path.last().map_or(ty, |step: &Selection| &step.selected).clone();
            let resolved = self.module.resolve(&container);
            let Some(first) = resolved.member(0).cloned() else { break };
            if reach == Reach::Whole || Reach::of(resolved) == reach {
                break;
            }
            path.push(Selection { container, index: Some(0), selected: first });
        }
        let lane = path.last().and_then(|step| match self.module.resolve(&step.container) {
            Type::Vector(vector) if vector.length <= 4 => LANES.get(step.index? as usize),
            _ => None,
        });
        let outer = &path[..path.len() - usize::from(lane.is_some())];
        let function = self.module[self.function].function();
        Some(
            self.members.spell_with(layout, function, &self.value_names, outer)
                + lane.unwrap_or(&""),
        )
    }
}

/// As in `.lights[2].x`. `None` if no part starts there.
fn part_of(outline: &Outline, offset: u64, reach: Reach) -> Option<String> {
    let (step, inner, rest) = match outline {
        _ if offset == 0 && reach == Reach::Whole => return Some(String::new()),
        Outline::Vector(_) if offset == 0 && reach == Reach::Vector => return Some(String::new()),
        Outline::Scalar => return (offset == 0).then(String::new),
        Outline::Vector(size) => {
            let index = offset.checked_div(*size)?;
            let lane = LANES.get(index as usize).map_or(format!("[{index}]"), |&it| it.to_owned());
            (lane, &Outline::Scalar, offset % size)
        }
        Outline::Elements { element, stride } => {
            (format!("[{}]", offset.checked_div(*stride)?), &**element, offset % stride)
        }
        Outline::Members(members) => {
            let member = members.iter().rfind(|member| member.offset <= offset)?;
            (format!(".{}", member.name), &*member.outline, offset - member.offset)
        }
    };
    Some(step + &part_of(inner, rest, reach)?)
}

impl Reach {
    /// `pointee` is resolved.
    pub fn of(pointee: &Type) -> Self {
        match pointee {
            Type::Vector(_) => Self::Vector,
            // A pointer that nothing has typed points to bytes.
            _ if pointee.member(0).is_some() || *pointee == Type::I8 => Self::Whole,
            Type::Target(_) => Self::Whole,
            _ => Self::Scalar,
        }
    }
}
