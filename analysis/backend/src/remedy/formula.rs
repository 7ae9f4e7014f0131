//! Writes an instruction that computes a value in another way: lane by lane, in a wider type, or as
//! other instructions.

use spirv_lens_base::{Edit, Span, last_line};
use spirv_lens_llvm::{FloatKind, Function, Instruction, ItemId, Module, Name, Opcode, Type};

use super::{Change, expansions};

const MOST_LANES: u64 = 16;

/// An operation on values, of which each lane depends only on the same lane of the operands.
#[derive(Clone)]
pub(super) struct Formula {
    pub kind: Kind,
    pub operands: Vec<Value>,
    pub ty: Type,
}

#[derive(Clone)]
pub(super) enum Kind {
    /// With its words up to the first type, as in `icmp slt `.
    Arithmetic(String),
    Cast(String),
    Select,
    /// By its name without `llvm.`, such as `ctpop.i64`.
    Intrinsic(String),
    /// An `atomicrmw`, with its operation and the words from its scope to its ordering.
    Atomic {
        operation: String,
        ordering: String,
    },
}

#[derive(Clone)]
pub(super) struct Value {
    pub ty: Type,
    pub text: String,
}

/// The instructions so far. The last one gives the result.
pub(super) struct Writer<'a> {
    pub module: &'a Module,
    function: &'a Function,
    /// Each result's name, and what follows its `=`.
    lines: Vec<(String, String)>,
    /// What goes at the end of the file.
    pub appendix: String,
    /// What the new names start with.
    stem: String,
    names_tried: u32,
}

/// Writes a formula on scalars, unless it does not apply.
type Way = fn(&mut Writer, &Formula) -> Option<Value>;

pub(super) fn rewrites(
    module: &Module,
    id: ItemId,
    instruction: &Instruction,
    is_shader: bool,
) -> Vec<Change> {
    let Some(formula) = Formula::read(module, id, instruction) else { return Vec::new() };
    let is_vector = matches!(formula.ty, Type::Vector(_));
    let mut ways: Vec<(&str, Way, bool)> = Vec::new();
    if is_vector {
        ways.push(("compute each lane on its own", |writer, it| it.write(writer), true));
    }
    if !is_shader {
        ways.push(("call OpenCL's builtin instead", expansions::as_builtin, true));
    }
    ways.push(("expand it into simpler instructions", expansions::expand, true));
    ways.push(("compute it in 32 bits", in_32_bits, false));

    let mut changes = Vec::new();
    for (what, way, is_meant_to_be_exact) in ways {
        if let Some(edits) = rewrite(module, id, instruction, &formula, way) {
            changes.push(Change { what: what.to_owned(), edits, is_meant_to_be_exact });
        }
    }
    changes
}

fn rewrite(
    module: &Module,
    id: ItemId,
    instruction: &Instruction,
    formula: &Formula,
    way: Way,
) -> Option<Vec<Edit>> {
    let item = &module[id];
    let function = item.function()?;
    let result = function.local(instruction.result?);
    let stem = match result.name.as_text() {
        Some(name) => name.to_owned(),
        None => format!("v{}", result.name),
    };
    let mut writer = Writer {
        module,
        function,
        lines: Vec::new(),
        appendix: String::new(),
        stem,
        names_tried: 0,
    };
    match &formula.ty {
        Type::Vector(vector) if vector.length > MOST_LANES => return None,
        Type::Vector(vector) => lane_by_lane(&mut writer, formula, vector.length, way)?,
        _ => way(&mut writer, formula)?,
    };
    writer.lines.last_mut()?.0 = format!("%{}", result.name);

    let line = last_line(&item.text[..instruction.span.start as usize]);
    let indentation = &line[..line.len() - line.trim_start().len()];
    let lines: Vec<_> =
        writer.lines.iter().map(|(name, rest)| format!("{name} = {rest}")).collect();
    let mut text = lines.join(&format!("\n{indentation}"));
    // Other metadata makes promises that the last instruction may not be able to take.
    if let Some(location) = instruction.attachments.iter().find(|each| each.name == "dbg") {
        text += &item.text[location.removal_span()];
    }
    let mut edits = vec![Edit::replace(module.absolute(id, instruction.full_span()), text)];
    if !writer.appendix.is_empty() {
        edits.push(Edit::insert(module.text().len() as u32, writer.appendix));
    }
    Some(edits)
}

fn lane_by_lane(writer: &mut Writer, formula: &Formula, lanes: u64, way: Way) -> Option<Value> {
    let mut whole = Value { ty: formula.ty.clone(), text: "poison".to_owned() };
    for lane in 0..lanes {
        let mut scalar = formula.clone();
        scalar.ty = formula.ty.scalar().clone();
        if let Kind::Intrinsic(name) = &mut scalar.kind {
            *name = name.replace(&format!(".v{lanes}"), ".");
        }
        for operand in &mut scalar.operands {
            if let Type::Vector(vector) = &operand.ty {
                let extraction = format!("extractelement {operand}, i32 {lane}");
                *operand = writer.add(vector.element.clone(), extraction);
            }
        }
        let value = way(writer, &scalar)?;
        whole = writer.add(whole.ty.clone(), format!("insertelement {whole}, {value}, i32 {lane}"));
    }
    Some(whole)
}

/// Converts each operand of the result's type to `i32` or `float`, and the result back.
fn in_32_bits(writer: &mut Writer, formula: &Formula) -> Option<Value> {
    let (usual, there, back) = match formula.ty {
        Type::Integer(2..=31) => (Type::I32, "zext", "trunc"),
        Type::Integer(33..) => (Type::I32, "trunc", "zext"),
        Type::Float(kind) if kind.bits() < 32 => (FLOAT, "fpext", "fptrunc"),
        Type::Float(kind) if kind.bits() > 32 => (FLOAT, "fptrunc", "fpext"),
        _ => return None,
    };
    let mut converted = Formula { ty: usual.clone(), ..formula.clone() };
    match &mut converted.kind {
        Kind::Intrinsic(name) => *name = name.replace(&suffix(&formula.ty)?, &suffix(&usual)?),
        Kind::Arithmetic(_) | Kind::Select => {}
        Kind::Cast(_) | Kind::Atomic { .. } => return None,
    }
    for operand in converted.operands.iter_mut().filter(|operand| operand.ty == formula.ty) {
        *operand = writer.add(usual.clone(), format!("{there} {operand} to {usual}"));
    }
    let value = converted.write(writer)?;
    Some(writer.add(formula.ty.clone(), format!("{back} {value} to {}", formula.ty)))
}

const FLOAT: Type = Type::Float(FloatKind::Float);

/// What stands for a scalar type in the name of an intrinsic.
pub(super) fn suffix(ty: &Type) -> Option<String> {
    match ty {
        Type::Integer(bits) => Some(format!("i{bits}")),
        Type::Float(FloatKind::BFloat) => Some("bf16".to_owned()),
        Type::Float(kind) => Some(format!("f{}", kind.bits())),
        _ => None,
    }
}

impl Formula {
    fn read(module: &Module, id: ItemId, instruction: &Instruction) -> Option<Self> {
        let (text, operation) = (&module[id].text, &instruction.operation);
        let view = module.view(id).instruction(instruction);
        let mut operands = &operation.operands[..];
        let head = || {
            let words = Span::new(view.opcode_span()?.start, operation.operands.first()?.start);
            Some(text[words].to_owned())
        };
        let kind = match operation.opcode {
            Opcode::Call => {
                operands = operation.arguments();
                Kind::Intrinsic(operation.callee()?.as_text()?.strip_prefix("llvm.")?.to_owned())
            }
            Opcode::Select => Kind::Select,
            Opcode::AtomicRmw => {
                let after_operands = Span::new(operands.last()?.span.end, instruction.span.end);
                let ordering = text[after_operands].split(',').next()?.trim().to_owned();
                let operation = head()?.split_whitespace().last()?.to_owned();
                Kind::Atomic { operation, ordering }
            }
            Opcode::BitCast => return None,
            opcode if opcode.is_cast() => Kind::Cast(head()?),
            Opcode::ICmp | Opcode::FCmp | Opcode::FNeg => Kind::Arithmetic(head()?),
            opcode if opcode.is_binary() => Kind::Arithmetic(head()?),
            _ => return None,
        };
        let value = |operand: &spirv_lens_llvm::Operand| Value {
            ty: operand.ty.clone(),
            text: text[operand.span].to_owned(),
        };
        Some(Self {
            kind,
            operands: operands.iter().map(value).collect(),
            ty: operation.ty.clone(),
        })
    }

    /// As the one instruction that it is.
    fn write(&self, writer: &mut Writer) -> Option<Value> {
        let typed: Vec<String> = self.operands.iter().map(Value::to_string).collect();
        let (ty, typed) = (&self.ty, typed.join(", "));
        let text = match (&self.kind, &self.operands[..]) {
            (Kind::Arithmetic(head), [only]) => format!("{head}{only}"),
            (Kind::Arithmetic(head), [left, right]) => format!("{head}{left}, {}", right.text),
            (Kind::Cast(head), [source]) => format!("{head}{source} to {ty}"),
            (Kind::Select, _) => format!("select {typed}"),
            (Kind::Intrinsic(name), _) => format!("call {ty} @llvm.{name}({typed})"),
            _ => return None,
        };
        Some(writer.add(ty.clone(), text))
    }
}

impl Writer<'_> {
    /// `instruction` is what follows the `=`.
    pub fn add(&mut self, ty: Type, instruction: String) -> Value {
        let name = self.fresh_name();
        self.lines.push((name.clone(), instruction));
        Value { ty, text: name }
    }

    /// It starts with the name of the result, so that two fixes in one function do not clash.
    fn fresh_name(&mut self) -> String {
        loop {
            self.names_tried += 1;
            let name = Name::text(&format!("{}.{}", self.stem, self.names_tried));
            if self.function.locals.iter().all(|local| local.name != name) {
                return format!("%{name}");
            }
        }
    }
}

/// With its type.
impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.ty, self.text)
    }
}
