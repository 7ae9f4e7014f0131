//! What may be typed next. The line is unfinished, so this goes by its tokens and not by its tree.

use spirv_lens_base::{AddressSpace, Span};
use spirv_lens_llvm::{
    Function, ItemId, Namespace, Opcode, Token, TokenKind, Type, is_type_keyword, tokenize,
};

use super::scope;
use crate::check::Ir;
use crate::ide::answers::{Completion, Completions, Kind};
use crate::ide::spans::line_before;
use crate::reference::{opcode_sentence, storage_class_sentence};

const TYPES: &str = "i1 i8 i16 i32 i64 half bfloat float double ptr void label target";
const CONSTANTS: &str = "null true false zeroinitializer poison undef";
const ENTITIES: &str = "define declare attributes target source_filename";
const OF_ENTITIES: &str = "spir_kernel spir_func internal private external linkonce_odr dso_local \
    global constant type addrspace triple datalayout";
const TARGET_TYPES: &str = "spirv.Image spirv.SignedImage spirv.Sampler spirv.SampledImage \
    spirv.Event spirv.DeviceEvent spirv.Queue spirv.Pipe spirv.ReserveId spirv.VulkanBuffer \
    spirv.Layout spirv.Type spirv.CooperativeMatrixKHR";
const ORDERINGS: &str = "monotonic acquire release acq_rel seq_cst";
/// How many tokens back the start of a type is looked for.
const LONGEST_TYPE: usize = 16;

pub fn completions(ir: Ir, offset: u32) -> Completions {
    let line = line_before(ir.document().text(), offset);
    let (before, typed) = split_last_word(&line);
    let cursor = Cursor::new(ir, offset, before, typed);
    Completions::new(Span::new(offset - typed.len() as u32, offset), typed, candidates(&cursor))
}

/// The word has its sigil, and may be empty.
fn split_last_word(line: &str) -> (&str, &str) {
    let is_in_word = |each: char| each.is_ascii_alphanumeric() || "-._$".contains(each);
    let rest = line.trim_end_matches(is_in_word);
    let rest = rest.strip_suffix(['%', '@', '!', '#']).unwrap_or(rest);
    line.split_at(rest.len())
}

fn candidates(cursor: &Cursor) -> Vec<Completion> {
    if cursor.before.ends_with("target(\"") {
        return words(TARGET_TYPES, Kind::Type);
    }
    if cursor.is_in_comment() || cursor.is_in_string() {
        return Vec::new();
    }
    if cursor.follows(&["addrspace", "("]) {
        return address_spaces();
    }
    if cursor.follows(&["label"]) {
        return cursor.labels();
    }
    match cursor.typed.chars().next() {
        Some('@') => globals(cursor),
        Some('!') => cursor.symbols(Namespace::Metadata),
        Some('#') => cursor.symbols(Namespace::Attributes),
        Some('%') if cursor.opcode == Some(Opcode::Phi) && cursor.follows(&[","]) => {
            cursor.labels()
        }
        Some('%') => [cursor.values(), cursor.symbols(Namespace::Type)].concat(),
        _ => match cursor.opcode {
            Some(opcode) => after_opcode(cursor, opcode),
            None => without_opcode(cursor),
        },
    }
}

fn globals(cursor: &Cursor) -> Vec<Completion> {
    let mut globals = cursor.symbols(Namespace::Global);
    let is_declaration = cursor.words().next() == Some("declare");
    if cursor.opcode == Some(Opcode::Call) || is_declaration {
        globals.extend(scope::undeclared(cursor.ir, cursor.item));
    }
    globals
}

fn without_opcode(cursor: &Cursor) -> Vec<Completion> {
    if cursor.function.is_some() {
        return opcodes();
    }
    if cursor.tokens.is_empty() {
        return words(ENTITIES, Kind::Keyword);
    }
    [words(OF_ENTITIES, Kind::Keyword), cursor.types(), words(CONSTANTS, Kind::Constant)].concat()
}

fn after_opcode(cursor: &Cursor, opcode: Opcode) -> Vec<Completion> {
    let is_comparison = matches!(opcode, Opcode::ICmp | Opcode::FCmp);
    if cursor.follows(&[opcode.keyword()]) {
        let needs_word = is_comparison || matches!(opcode, Opcode::AtomicRmw | Opcode::Fence);
        if needs_word {
            return words(leading_words(opcode), Kind::Enumerant);
        }
        return [cursor.types(), words(leading_words(opcode), Kind::Keyword)].concat();
    }
    if cursor.expected_type().is_some() {
        let mut operands = cursor.values();
        if cursor.follows(&["ptr"]) {
            operands.extend(words("addrspace", Kind::Keyword));
        }
        operands.extend(words(CONSTANTS, Kind::Constant));
        return operands;
    }
    // The second operand of these is written without its type.
    if cursor.follows(&[","]) && (opcode.is_binary() || is_comparison) {
        return cursor.values();
    }
    [cursor.types(), words(trailing_words(opcode), Kind::Keyword)].concat()
}

/// The words that follow an opcode at once.
fn leading_words(opcode: Opcode) -> &'static str {
    use Opcode::*;
    match opcode {
        ICmp => "eq ne ugt uge ult ule sgt sge slt sle",
        FCmp => "oeq one ogt oge olt ole ord ueq une ugt uge ult ule uno",
        AtomicRmw => "xchg add sub and nand or xor max min umax umin fadd fsub fmax fmin",
        CmpXchg => "weak volatile",
        Fence => ORDERINGS,
        Load | Store => "volatile atomic",
        GetElementPtr => "inbounds nuw",
        Add | Sub | Mul | Shl => "nsw nuw",
        FAdd | FSub | FMul | FDiv | FRem | FNeg => "fast nnan ninf nsz arcp contract afn reassoc",
        Call => "spir_func",
        _ => "",
    }
}

/// The words that follow its operands.
fn trailing_words(opcode: Opcode) -> &'static str {
    match opcode {
        Opcode::AtomicRmw | Opcode::CmpXchg => ORDERINGS,
        Opcode::Load | Opcode::Store => "align",
        Opcode::Alloca => "align addrspace",
        _ if opcode.is_cast() => "to",
        _ => "",
    }
}

fn words(list: &str, kind: Kind) -> Vec<Completion> {
    list.split_whitespace().map(|word| Completion::new(word, kind, "")).collect()
}

fn opcodes() -> Vec<Completion> {
    let keywords = Opcode::ALL.iter().map(|opcode| opcode.keyword());
    keywords
        .map(|word| Completion::new(word, Kind::Opcode, "").with_sentence(opcode_sentence(word)))
        .collect()
}

fn address_spaces() -> Vec<Completion> {
    let mut spaces = Vec::new();
    for number in 0.. {
        let Some(class) = AddressSpace(number).storage_class() else { break };
        let space = Completion::new(number.to_string(), Kind::Enumerant, class);
        spaces.push(space.with_sentence(storage_class_sentence(class)));
    }
    spaces
}

/// What is known of the place where the user types.
struct Cursor<'a> {
    ir: Ir<'a>,
    item: ItemId,
    /// The offset from the item's start.
    within: u32,
    /// The function whose body it is in.
    function: Option<&'a Function>,
    /// The line up to the word that is being typed.
    before: &'a str,
    typed: &'a str,
    /// The tokens of `before`, and the first opcode among them.
    tokens: Vec<Token>,
    opcode: Option<Opcode>,
}

impl<'a> Cursor<'a> {
    fn new(ir: Ir<'a>, offset: u32, before: &'a str, typed: &'a str) -> Self {
        let item = ir.item_around(offset).unwrap_or_else(|| ir.module.item_at(offset));
        let within = offset.saturating_sub(ir.module.start(item));
        let function = ir.module[item].function().filter(|function| match &function.body {
            Some(body) => body.span.start < within,
            None => false,
        });
        let tokens: Vec<Token> = tokenize(before).collect();
        let opcode = tokens.iter().find_map(|token| Opcode::from_keyword(&before[token.span]));
        Self { ir, item, within, function, before, typed, tokens, opcode }
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().map(|token| &self.before[token.span])
    }

    /// Whether these are the last tokens before it.
    fn follows(&self, last: &[&str]) -> bool {
        self.words().collect::<Vec<_>>().ends_with(last)
    }

    fn is_in_comment(&self) -> bool {
        let end_of_tokens = self.tokens.last().map_or(0, |last| last.span.end);
        self.before[end_of_tokens as usize..].contains(';')
    }

    fn is_in_string(&self) -> bool {
        self.before.matches('"').count() % 2 == 1
    }

    /// The type that stands just before it.
    fn expected_type(&self) -> Option<Type> {
        let before = self.before.trim_end();
        let may_start_type = |token: &Token| match token.kind {
            TokenKind::Local => false,
            TokenKind::Word => is_type_keyword(&before[token.span]),
            _ => true,
        };
        let starts: Vec<Token> = tokenize(before).filter(may_start_type).collect();
        for start in starts.iter().rev().take(LONGEST_TYPE) {
            let rest = &before[start.span.start as usize..];
            if let Some((ty, length)) = Type::parse_prefix(rest)
                && length as usize == rest.len()
            {
                return Some(ty);
            }
        }
        None
    }

    fn values(&self) -> Vec<Completion> {
        let Some(function) = self.function else { return Vec::new() };
        let wanted = self.expected_type();
        scope::values(self.ir.module, function, self.within, self.opcode, wanted.as_ref())
    }

    fn labels(&self) -> Vec<Completion> {
        self.function.map(scope::labels).unwrap_or_default()
    }

    fn symbols(&self, namespace: Namespace) -> Vec<Completion> {
        scope::symbols(self.ir.module, namespace, self.typed)
    }

    fn types(&self) -> Vec<Completion> {
        [words(TYPES, Kind::Type), self.symbols(Namespace::Type)].concat()
    }
}
