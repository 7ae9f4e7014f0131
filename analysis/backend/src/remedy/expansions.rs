//! What an intrinsic or an `atomicrmw` that the backend lacks can be written as.

use spirv_lens_llvm::{Builtin, CType, Name, Type};

use super::formula::{Formula, Kind, Value, Writer, suffix};

/// The intrinsics that have a builtin of OpenCL C with the same meaning.
const BUILTINS: [(&str, &str); 6] = [
    ("ldexp", "ldexp"),
    ("exp10", "exp10"),
    ("minimumnum", "fmin"),
    ("maximumnum", "fmax"),
    ("powi", "pown"),
    ("copysign", "copysign"),
];

/// For each intrinsic, the bits of its first operand if only one width fits, and its instructions.
///
/// `$a`, `$b` and `$c` are the operands and `$1` the result of the first instruction. `$T` is the
/// first operand's type, `$S` that as a suffix, `$N` its bits, `$L` one less, and `$I` the integer of
/// that width. `$R` is the type of the result.
const INTRINSICS: &[(&str, Option<u32>, &str)] = &[
    ("canonicalize", None, "fmul $T $a, 1.0"),
    ("minimumnum", None, "call $T @llvm.minnum.$S($T $a, $T $b)"),
    ("maximumnum", None, "call $T @llvm.maxnum.$S($T $a, $T $b)"),
    ("exp10", None, "call $T @llvm.pow.$S($T 10.0, $T $a)"),
    ("lrint", None, "call $T @llvm.rint.$S($T $a); fptosi $T $1 to $R"),
    ("llrint", None, "call $T @llvm.rint.$S($T $a); fptosi $T $1 to $R"),
    (
        "sincos",
        None,
        "call $T @llvm.sin.$S($T $a); call $T @llvm.cos.$S($T $a); \
         insertvalue $R poison, $T $1, 0; insertvalue $R $3, $T $2, 1",
    ),
    (
        "copysign",
        None,
        "bitcast $T $b to $I; icmp slt $I $1, 0; call $T @llvm.fabs.$S($T $a); fneg $T $3; \
         select i1 $2, $T $4, $T $3",
    ),
    ("uadd.sat", None, "add $T $a, $b; icmp ult $T $1, $a; select i1 $2, $T -1, $T $1"),
    ("usub.sat", None, "sub $T $a, $b; icmp ult $T $a, $b; select i1 $2, $T 0, $T $1"),
    (
        "sadd.sat",
        None,
        "add $T $a, $b; xor $T $1, $a; xor $T $1, $b; and $T $2, $3; icmp slt $T $4, 0; \
         ashr $T $a, $L; lshr $T -1, 1; xor $T $6, $7; select i1 $5, $T $8, $T $1",
    ),
    (
        "ssub.sat",
        None,
        "sub $T $a, $b; xor $T $1, $a; xor $T $a, $b; and $T $2, $3; icmp slt $T $4, 0; \
         ashr $T $a, $L; lshr $T -1, 1; xor $T $6, $7; select i1 $5, $T $8, $T $1",
    ),
    (
        "ushl.sat",
        None,
        "shl $T $a, $b; lshr $T $1, $b; icmp eq $T $2, $a; select i1 $3, $T $1, $T -1",
    ),
    (
        "sshl.sat",
        None,
        "shl $T $a, $b; ashr $T $1, $b; icmp eq $T $2, $a; ashr $T $a, $L; lshr $T -1, 1; \
         xor $T $4, $5; select i1 $3, $T $1, $T $6",
    ),
    (
        "sadd.with.overflow",
        None,
        "add $T $a, $b; xor $T $1, $a; xor $T $1, $b; and $T $2, $3; icmp slt $T $4, 0; \
         insertvalue $R poison, $T $1, 0; insertvalue $R $6, i1 $5, 1",
    ),
    (
        "ssub.with.overflow",
        None,
        "sub $T $a, $b; xor $T $1, $a; xor $T $a, $b; and $T $2, $3; icmp slt $T $4, 0; \
         insertvalue $R poison, $T $1, 0; insertvalue $R $6, i1 $5, 1",
    ),
    (
        "fshl",
        None,
        "urem $T $c, $N; shl $T $a, $1; sub $T $L, $1; lshr $T $b, 1; lshr $T $4, $3; or $T $2, $5",
    ),
    (
        "fshr",
        None,
        "urem $T $c, $N; lshr $T $b, $1; sub $T $L, $1; shl $T $a, 1; shl $T $4, $3; or $T $2, $5",
    ),
    ("bswap", Some(16), "shl i16 $a, 8; lshr i16 $a, 8; or i16 $1, $2"),
    (
        "bswap",
        Some(32),
        "and i32 $a, 16711935; shl i32 $1, 8; lshr i32 $a, 8; and i32 $3, 16711935; or i32 $2, $4; \
         shl i32 $5, 16; lshr i32 $5, 16; or i32 $6, $7",
    ),
    ("cttz", None, "sub $T $a, 1; xor $T $a, -1; and $T $1, $2; call $T @llvm.ctpop.$S($T $3)"),
    (
        "ctlz",
        Some(32),
        "call i32 @llvm.bitreverse.i32(i32 $a); sub i32 $1, 1; xor i32 $1, -1; and i32 $2, $3; \
         call i32 @llvm.ctpop.i32(i32 $4)",
    ),
    (
        "ctpop",
        Some(64),
        "trunc i64 $a to i32; lshr i64 $a, 32; trunc i64 $2 to i32; \
         call i32 @llvm.ctpop.i32(i32 $1); call i32 @llvm.ctpop.i32(i32 $3); add i32 $4, $5; \
         zext i32 $6 to i64",
    ),
    ("ctpop", None, "zext $T $a to i32; call i32 @llvm.ctpop.i32(i32 $1); trunc i32 $2 to $T"),
    (
        "bitreverse",
        Some(64),
        "trunc i64 $a to i32; lshr i64 $a, 32; trunc i64 $2 to i32; \
         call i32 @llvm.bitreverse.i32(i32 $1); call i32 @llvm.bitreverse.i32(i32 $3); \
         zext i32 $4 to i64; shl i64 $6, 32; zext i32 $5 to i64; or i64 $7, $8",
    ),
    (
        "bitreverse",
        None,
        "zext $T $a to i32; call i32 @llvm.bitreverse.i32(i32 $1); sub i32 32, $N; \
         lshr i32 $2, $3; trunc i32 $4 to $T",
    ),
];

/// What each `atomicrmw` stores as `%new`, given `%old` and `%value`.
const ATOMICS: [(&str, &str); 5] = [
    ("nand", "%both = and $T %old, %value; %new = xor $T %both, -1"),
    (
        "uinc_wrap",
        "%next = add $T %old, 1; %wraps = icmp uge $T %old, %value; \
         %new = select i1 %wraps, $T 0, $T %next",
    ),
    (
        "udec_wrap",
        "%next = sub $T %old, 1; %wraps = icmp uge $T %next, %value; \
         %new = select i1 %wraps, $T %value, $T %next",
    ),
    (
        "usub_cond",
        "%rest = sub $T %old, %value; %fits = icmp uge $T %old, %value; \
         %new = select i1 %fits, $T %rest, $T %old",
    ),
    (
        "usub_sat",
        "%rest = sub $T %old, %value; %fits = icmp uge $T %old, %value; \
         %new = select i1 %fits, $T %rest, $T 0",
    ),
];

pub(super) fn as_builtin(writer: &mut Writer, formula: &Formula) -> Option<Value> {
    let Kind::Intrinsic(intrinsic) = &formula.kind else { return None };
    let (_, name) = BUILTINS.iter().find(|(stem, _)| has_stem(intrinsic, stem))?;
    let mut parameters = Vec::new();
    for operand in &formula.operands {
        // These builtins take an `int`, and not the `uint` that an `i32` is usually taken for.
        let is_int = operand.ty == Type::I32;
        parameters.push(if is_int { CType::scalar("int")? } else { CType::of(&operand.ty)? });
    }
    let builtin = Builtin { name: (*name).to_owned(), parameters: Some(parameters), result: None };
    let symbol = builtin.encode()?;

    let ty = &formula.ty;
    let types: Vec<_> = formula.operands.iter().map(|operand| operand.ty.to_string()).collect();
    append_once(writer, &symbol, format!("declare spir_func {ty} @{symbol}({})", types.join(", ")));
    let arguments: Vec<_> = formula.operands.iter().map(Value::to_string).collect();
    Some(writer.add(ty.clone(), format!("call spir_func {ty} @{symbol}({})", arguments.join(", "))))
}

pub(super) fn expand(writer: &mut Writer, formula: &Formula) -> Option<Value> {
    match &formula.kind {
        Kind::Intrinsic(name) => expand_intrinsic(writer, formula, name),
        Kind::Atomic { operation, ordering } => as_loop(writer, formula, operation, ordering),
        _ => None,
    }
}

fn expand_intrinsic(writer: &mut Writer, formula: &Formula, name: &str) -> Option<Value> {
    let ty = &formula.operands.first()?.ty;
    let bits = match ty {
        Type::Integer(bits) => *bits,
        Type::Float(kind) => kind.bits(),
        _ => return None,
    };
    let (_, _, template) = INTRINSICS
        .iter()
        .find(|(stem, width, _)| has_stem(name, stem) && width.is_none_or(|width| width == bits))?;

    let mut meanings = vec![
        ('T', ty.to_string()),
        ('S', suffix(ty)?),
        ('N', bits.to_string()),
        ('L', (bits - 1).to_string()),
        ('I', Type::Integer(bits).to_string()),
        ('R', formula.ty.to_string()),
    ];
    meanings.extend(('a'..).zip(formula.operands.iter().map(|operand| operand.text.clone())));
    let mut last = None;
    for (number, line) in ('1'..).zip(template.split("; ")) {
        let value = writer.add(formula.ty.clone(), fill(line, &meanings)?);
        meanings.push((number, value.text.clone()));
        last = Some(value);
    }
    last
}

/// Puts its meaning in place of each `$` and letter. The meanings are the user's text, which may have
/// a `$` of its own.
fn fill(template: &str, meanings: &[(char, String)]) -> Option<String> {
    let mut pieces = template.split('$');
    let mut filled = pieces.next()?.to_owned();
    for piece in pieces {
        let (_, meaning) = meanings.iter().find(|(letter, _)| piece.starts_with(*letter))?;
        filled += meaning;
        filled += &piece[1..];
    }
    Some(filled)
}

/// A loop would split the block and so change its successors' phis. It goes into a function.
fn as_loop(writer: &mut Writer, formula: &Formula, operation: &str, order: &str) -> Option<Value> {
    let (_, template) = ATOMICS.iter().find(|(name, _)| *name == operation)?;
    let ([pointer, value], ty) = (&formula.operands[..], &formula.ty) else { return None };
    let update = fill(template, &[('T', ty.to_string())])?.replace("; ", "\n  ");
    let pointer_type = &pointer.ty;
    let words: Vec<_> = order.split(|each: char| !each.is_ascii_alphanumeric()).collect();
    let space = pointer_type.address_space()?.0;
    let symbol = format!("atomic_{operation}.p{space}.{}.{}", suffix(ty)?, words.concat());
    let definition = format!(
        "define internal spir_func {ty} @{symbol}({pointer_type} %pointer, {ty} %value) {{
entry:
  br label %loop
loop:
  %old = phi {ty} [ 0, %entry ], [ %seen, %loop ]
  {update}
  %outcome = cmpxchg {pointer_type} %pointer, {ty} %old, {ty} %new {order} monotonic
  %seen = extractvalue {{ {ty}, i1 }} %outcome, 0
  %swapped = icmp eq {ty} %seen, %old
  br i1 %swapped, label %done, label %loop
done:
  ret {ty} %old
}}"
    );
    append_once(writer, &symbol, definition);
    Some(writer.add(ty.clone(), format!("call spir_func {ty} @{symbol}({pointer}, {value})")))
}

fn append_once(writer: &mut Writer, symbol: &str, item: String) {
    if writer.module.find_global(&Name::text(symbol)).is_none() {
        writer.appendix = format!("\n{item}\n");
    }
}

/// Whether `name` is `stem`, with or without the types that follow it.
fn has_stem(name: &str, stem: &str) -> bool {
    name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
