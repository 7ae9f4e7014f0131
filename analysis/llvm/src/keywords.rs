//! The small sets of keywords that choose what an instruction or a symbol means.

/// Defines an enum with one keyword for each variant, and the conversions between the two.
macro_rules! keywords {
    (
        $(#[$doc:meta])*
        $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $keyword:literal,)+ }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)+
        }

        impl $name {
            /// The variant that is written as `word`.
            pub fn from_keyword(word: &str) -> Option<Self> {
                match word {
                    $($keyword => Some(Self::$variant),)+
                    _ => None,
                }
            }

            /// How the variant is written.
            pub fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $keyword,)+
                }
            }
        }
    };
}

keywords! {
    /// How an `icmp` compares two integers or pointers.
    IntegerPredicate {
        /// The two are equal.
        Equal = "eq",
        /// The two differ.
        NotEqual = "ne",
        /// The first is greater, with both read as unsigned.
        UnsignedGreater = "ugt",
        /// The first is greater or equal, with both read as unsigned.
        UnsignedGreaterOrEqual = "uge",
        /// The first is less, with both read as unsigned.
        UnsignedLess = "ult",
        /// The first is less or equal, with both read as unsigned.
        UnsignedLessOrEqual = "ule",
        /// The first is greater, with both read as signed.
        SignedGreater = "sgt",
        /// The first is greater or equal, with both read as signed.
        SignedGreaterOrEqual = "sge",
        /// The first is less, with both read as signed.
        SignedLess = "slt",
        /// The first is less or equal, with both read as signed.
        SignedLessOrEqual = "sle",
    }
}

keywords! {
    /// How an `fcmp` compares two floats. They are "unordered" if either is a NaN.
    FloatPredicate {
        /// Never holds.
        False = "false",
        /// Neither is a NaN, and the two are equal.
        OrderedEqual = "oeq",
        /// Neither is a NaN, and the first is greater.
        OrderedGreater = "ogt",
        /// Neither is a NaN, and the first is greater or equal.
        OrderedGreaterOrEqual = "oge",
        /// Neither is a NaN, and the first is less.
        OrderedLess = "olt",
        /// Neither is a NaN, and the first is less or equal.
        OrderedLessOrEqual = "ole",
        /// Neither is a NaN, and the two differ.
        OrderedNotEqual = "one",
        /// Neither is a NaN.
        Ordered = "ord",
        /// Either is a NaN, or the two are equal.
        UnorderedEqual = "ueq",
        /// Either is a NaN, or the first is greater.
        UnorderedGreater = "ugt",
        /// Either is a NaN, or the first is greater or equal.
        UnorderedGreaterOrEqual = "uge",
        /// Either is a NaN, or the first is less.
        UnorderedLess = "ult",
        /// Either is a NaN, or the first is less or equal.
        UnorderedLessOrEqual = "ule",
        /// Either is a NaN, or the two differ.
        UnorderedNotEqual = "une",
        /// Either is a NaN.
        Unordered = "uno",
        /// Always holds.
        True = "true",
    }
}

keywords! {
    /// What an `atomicrmw` stores, given the `old` contents of memory and its operand `value`.
    AtomicOperation {
        /// `value`.
        Exchange = "xchg",
        /// `old + value`.
        Add = "add",
        /// `old - value`.
        Sub = "sub",
        /// `old & value`.
        And = "and",
        /// `!(old & value)`.
        Nand = "nand",
        /// `old | value`.
        Or = "or",
        /// `old ^ value`.
        Xor = "xor",
        /// The greater, with both read as signed.
        Max = "max",
        /// The lesser, with both read as signed.
        Min = "min",
        /// The greater, with both read as unsigned.
        UMax = "umax",
        /// The lesser, with both read as unsigned.
        UMin = "umin",
        /// `old + value`, for floats.
        FAdd = "fadd",
        /// `old - value`, for floats.
        FSub = "fsub",
        /// The greater float, as `llvm.maxnum` gives it.
        FMax = "fmax",
        /// The lesser float, as `llvm.minnum` gives it.
        FMin = "fmin",
        /// The greater float, as `llvm.maximum` gives it.
        FMaximum = "fmaximum",
        /// The lesser float, as `llvm.minimum` gives it.
        FMinimum = "fminimum",
        /// The greater float, as `llvm.maximumnum` gives it. From LLVM 23.
        FMaximumNum = "fmaximumnum",
        /// The lesser float, as `llvm.minimumnum` gives it. From LLVM 23.
        FMinimumNum = "fminimumnum",
        /// `old + 1`, or 0 if `old >= value`, unsigned.
        UIncWrap = "uinc_wrap",
        /// `old - 1`, or `value` if `old == 0` or `old > value`, unsigned.
        UDecWrap = "udec_wrap",
        /// `old - value`, or `old` if `old < value`, unsigned.
        USubCond = "usub_cond",
        /// `old - value`, or 0 if `old < value`, unsigned.
        USubSat = "usub_sat",
    }
}

keywords! {
    /// The word before `call` that says whether the callee may reuse the caller's stack frame.
    TailCall {
        /// It may: the callee uses none of the caller's `alloca`s.
        Tail = "tail",
        /// It must.
        MustTail = "musttail",
        /// It must not.
        NoTail = "notail",
    }
}

keywords! {
    /// How a function or a variable is joined with those of the same name in other modules.
    Linkage {
        /// Other modules can refer to it. This is the default.
        External = "external",
        /// Only this module can refer to it, and it is in no symbol table.
        Private = "private",
        /// Only this module can refer to it, as with `static` in C.
        Internal = "internal",
        /// A copy of a definition in another module, which is here only to be inlined.
        AvailableExternally = "available_externally",
        /// Another definition may replace it, and it may be dropped if unused.
        LinkOnce = "linkonce",
        /// As `linkonce`, and all definitions are equivalent.
        LinkOnceOdr = "linkonce_odr",
        /// Another definition may replace it, but it is kept even if unused.
        Weak = "weak",
        /// As `weak`, and all definitions are equivalent.
        WeakOdr = "weak_odr",
        /// As `weak`, for a variable that starts as zero.
        Common = "common",
        /// An array that is concatenated with those of the same name.
        Appending = "appending",
        /// A declaration whose address is null if nothing defines it.
        ExternWeak = "extern_weak",
    }
}

keywords! {
    /// What a debug record says about a variable or a label of the source program.
    DebugRecordKind {
        /// The variable has this value from here on.
        Value = "#dbg_value",
        /// The variable lives at this address.
        Declare = "#dbg_declare",
        /// The variable has this value wherever it is in scope.
        DeclareValue = "#dbg_declare_value",
        /// The variable is assigned here, by the store that has the same `!DIAssignID`.
        Assign = "#dbg_assign",
        /// The label stands here.
        Label = "#dbg_label",
    }
}
