//! The opcodes, and the flags that the tree keeps.

use crate::flags::OperationFlags;

macro_rules! opcodes {
    ($($class:ident: $($variant:ident $keyword:literal),+;)+) => {
        /// What an instruction or a constant expression does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Opcode {
            $($($variant,)+)+
            /// An instruction that did not parse. Its operands are the names that stand in it.
            Invalid,
        }

        impl Opcode {
            pub const ALL: &[Self] = &[$($(Self::$variant,)+)+];

            pub fn from_keyword(word: &str) -> Option<Self> {
                match word {
                    $($($keyword => Some(Self::$variant),)+)+
                    _ => None,
                }
            }

            pub fn keyword(self) -> &'static str {
                match self {
                    $($(Self::$variant => $keyword,)+)+
                    Self::Invalid => "instruction",
                }
            }

            fn class(self) -> Class {
                match self {
                    $($(Self::$variant => Class::$class,)+)+
                    Self::Invalid => Class::Other,
                }
            }
        }
    };
}

opcodes! {
    Binary:
        Add "add", FAdd "fadd", Sub "sub", FSub "fsub", Mul "mul", FMul "fmul",
        UDiv "udiv", SDiv "sdiv", FDiv "fdiv", URem "urem", SRem "srem", FRem "frem",
        Shl "shl", LShr "lshr", AShr "ashr", And "and", Or "or", Xor "xor";
    Cast:
        Trunc "trunc", ZExt "zext", SExt "sext", FPTrunc "fptrunc", FPExt "fpext", FPToUI "fptoui",
        FPToSI "fptosi", UIToFP "uitofp", SIToFP "sitofp", PtrToInt "ptrtoint",
        PtrToAddr "ptrtoaddr", IntToPtr "inttoptr", BitCast "bitcast",
        AddrSpaceCast "addrspacecast";
    Terminator:
        Ret "ret", Br "br", Switch "switch", IndirectBr "indirectbr", Invoke "invoke",
        CallBr "callbr", Resume "resume", CatchSwitch "catchswitch", CatchRet "catchret",
        CleanupRet "cleanupret", Unreachable "unreachable";
    Other:
        FNeg "fneg", Freeze "freeze", ICmp "icmp", FCmp "fcmp", Select "select", Phi "phi",
        Call "call", VAArg "va_arg", Alloca "alloca", Load "load", Store "store", Fence "fence",
        CmpXchg "cmpxchg", AtomicRmw "atomicrmw", GetElementPtr "getelementptr",
        ExtractElement "extractelement", InsertElement "insertelement",
        ShuffleVector "shufflevector", ExtractValue "extractvalue", InsertValue "insertvalue",
        LandingPad "landingpad", CatchPad "catchpad", CleanupPad "cleanuppad";
}

#[derive(PartialEq, Eq)]
enum Class {
    Binary,
    Cast,
    Terminator,
    Other,
}

impl Opcode {
    pub fn is_binary(self) -> bool {
        self.class() == Class::Binary
    }

    pub fn is_cast(self) -> bool {
        self.class() == Class::Cast
    }

    pub fn is_terminator(self) -> bool {
        self.class() == Class::Terminator
    }
}

bitflags::bitflags! {
    /// The keywords after an opcode that change what the backend does with memory.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u8 {
        const INBOUNDS = 1;
        const VOLATILE = 1 << 1;
        const ATOMIC = 1 << 2;
    }
}

impl Flags {
    /// `None` for a word that is no flag, and the empty set for a flag that the tree does not keep.
    pub(crate) fn from_keyword(word: &str) -> Option<Self> {
        let written = OperationFlags::from_keyword(word)?;
        let mut kept = Self::empty();
        kept.set(Self::INBOUNDS, written.contains(OperationFlags::INBOUNDS));
        kept.set(Self::VOLATILE, written.contains(OperationFlags::VOLATILE));
        kept.set(Self::ATOMIC, written.contains(OperationFlags::ATOMIC));
        Some(kept)
    }
}
