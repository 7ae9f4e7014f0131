//! Vulkan's rules for where the members of a buffer lie, for both languages.

/// A type in a buffer. `Place` is what the language blames for an offset or a stride.
pub(crate) enum Shape<Place> {
    /// A scalar has one lane.
    Numbers { bytes: u64, lanes: u64 },
    /// A row-major one has its rows as its vectors.
    Matrix { bytes: u64, lanes: u64, vectors: u64, stride: u64, place: Place },
    /// `length` is `None` if it is known only at run time.
    Array { element: Box<Self>, length: Option<u64>, stride: u64, place: Place },
    /// In the order of their offsets.
    Struct(Vec<Member<Place>>),
}

pub(crate) struct Member<Place> {
    pub offset: u64,
    pub shape: Shape<Place>,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Packing {
    /// Everything is aligned as its scalars are.
    Scalar,
    /// std430.
    Base,
    /// std140: arrays, structs and matrices are aligned to 16.
    Extended,
}

#[derive(Clone, Copy)]
pub(crate) struct Rules {
    packing: Packing,
    /// A vector that is a member is aligned as its scalars are, but may not cross a multiple of 16.
    is_relaxed: bool,
}

pub(crate) struct Violation<'a, Place> {
    pub place: &'a Place,
    /// It goes on from the name of the member or the array.
    pub predicate: String,
    /// The offset or the stride that would do.
    pub wanted: u64,
}

impl Rules {
    /// Those for a constant buffer, or for any other. `None` if the `flags` of spirv-val waive them.
    pub fn new(is_constant_buffer: bool, environment: &str, flags: &[String]) -> Option<Self> {
        let has = |flag: &str| flags.iter().any(|given| given == flag);
        if !environment.starts_with("vulkan") || has("--skip-block-layout") {
            return None;
        }
        let packing = if has("--scalar-block-layout") {
            Packing::Scalar
        } else if is_constant_buffer && !has("--uniform-buffer-standard-layout") {
            Packing::Extended
        } else {
            Packing::Base
        };
        Some(Self {
            packing,
            is_relaxed: environment != "vulkan1.0" || has("--relax-block-layout"),
        })
    }

    /// The first thing in `shape` that breaks them. Mending it moves all that follows.
    pub fn violation<Place>(self, shape: &Shape<Place>) -> Option<Violation<'_, Place>> {
        self.check(shape, 0)
    }

    /// Which rules these are, and whether a device can do without them.
    pub fn note<Place>(self, shape: &Shape<Place>) -> String {
        let name = match self.packing {
            Packing::Scalar => return "that is so even in the scalar block layout".to_owned(),
            Packing::Base => "a storage buffer and push constants have the layout std430",
            Packing::Extended => "a constant buffer has the layout std140",
        };
        if (Self { packing: Packing::Scalar, ..self }).violation(shape).is_some() {
            return name.to_owned();
        }
        format!(
            "{name}; a device with scalarBlockLayout takes it as it is: \
             --validator-flag=--scalar-block-layout"
        )
    }

    /// `start` counts from the start of the buffer.
    fn check<Place>(self, shape: &Shape<Place>, start: u64) -> Option<Violation<'_, Place>> {
        match shape {
            Shape::Numbers { .. } => None,
            &Shape::Matrix { bytes, lanes, stride, ref place, .. } => {
                check_stride(stride, bytes * lanes, self.alignment(shape), place)
            }
            Shape::Array { element, length, stride, place } => {
                let own = check_stride(*stride, size(element), self.alignment(shape), place);
                // Only where an element starts within 16 bytes matters, and that soon repeats.
                let mut starts =
                    (0..length.unwrap_or(1).clamp(1, 4)).map(|index| start + index * stride);
                own.or_else(|| starts.find_map(|start| self.check(element, start)))
            }
            Shape::Struct(members) => self.check_members(members, start),
        }
    }

    fn check_members<Place>(
        self,
        members: &[Member<Place>],
        start: u64,
    ) -> Option<Violation<'_, Place>> {
        let mut free = 0;
        for Member { offset, shape, place } in members {
            let alignment = self.member_alignment(shape);
            let wanted = offset.max(&free).next_multiple_of(alignment);
            let moved = |why: String, wanted: u64| {
                let predicate =
                    format!("is at offset {offset}, but {why}: the next that fits is {wanted}");
                Some(Violation { place, predicate, wanted })
            };
            if offset % alignment != 0 {
                return moved(format!("has to be aligned to {alignment}"), wanted);
            }
            if *offset < free {
                return moved(format!("the member before it reaches to {free}"), wanted);
            }
            if self.straddles(shape, start + offset) {
                let wanted = (start + offset).next_multiple_of(16) - start;
                return moved("a vector may not cross a multiple of 16".to_owned(), wanted);
            }
            if let Some(inner) = self.check(shape, start + offset) {
                return Some(inner);
            }
            free = offset.saturating_add(size(shape));
            if self.packing != Packing::Scalar
                && matches!(shape, Shape::Array { .. } | Shape::Struct(_))
            {
                free = free.next_multiple_of(alignment);
            }
        }
        None
    }

    fn straddles<Place>(self, shape: &Shape<Place>, start: u64) -> bool {
        let &Shape::Numbers { bytes, lanes: lanes @ 2.. } = shape else { return false };
        if !self.is_relaxed || self.packing == Packing::Scalar {
            return false;
        }
        !start.is_multiple_of(16) && start % 16 + bytes * lanes > 16
    }

    fn member_alignment<Place>(self, shape: &Shape<Place>) -> u64 {
        match *shape {
            Shape::Numbers { bytes, .. } if self.is_relaxed => bytes,
            _ => self.alignment(shape),
        }
    }

    fn alignment<Place>(self, shape: &Shape<Place>) -> u64 {
        let of_vector = |bytes: u64, lanes: u64| match lanes {
            _ if self.packing == Packing::Scalar => bytes,
            1 | 2 => bytes * lanes,
            _ => bytes * 4,
        };
        let of_parts = match *shape {
            Shape::Numbers { bytes, lanes } => return of_vector(bytes, lanes),
            Shape::Matrix { bytes, lanes, .. } => of_vector(bytes, lanes),
            Shape::Array { ref element, .. } => self.alignment(element),
            Shape::Struct(ref members) => {
                let each = members.iter().map(|member| self.member_alignment(&member.shape));
                let Some(largest) = each.max() else { return 1 };
                largest
            }
        };
        if self.packing == Packing::Extended { of_parts.next_multiple_of(16) } else { of_parts }
    }
}

fn check_stride<Place>(
    stride: u64,
    element_size: u64,
    alignment: u64,
    place: &Place,
) -> Option<Violation<'_, Place>> {
    let wanted = stride.max(element_size).max(1).next_multiple_of(alignment);
    if stride == wanted {
        return None;
    }
    let why = if stride < element_size {
        format!("an element has {element_size} bytes")
    } else {
        format!("its elements have to be aligned to {alignment}")
    };
    let predicate = format!("has the stride {stride}, but {why}: the next that fits is {wanted}");
    Some(Violation { place, predicate, wanted })
}

/// Up to the end of its last scalar.
fn size<Place>(shape: &Shape<Place>) -> u64 {
    const LARGEST: u64 = u32::MAX as u64;
    let bytes = match shape {
        Shape::Numbers { bytes, lanes } => bytes * lanes,
        Shape::Matrix { bytes, lanes, vectors, stride, .. } => {
            (vectors - 1) * stride + bytes * lanes
        }
        Shape::Array { length: None | Some(0), .. } => 0,
        Shape::Array { element, length: Some(length), stride, .. } => {
            (length - 1).saturating_mul(*stride).saturating_add(size(element))
        }
        Shape::Struct(members) => members.last().map_or(0, |last| last.offset + size(&last.shape)),
    };
    bytes.min(LARGEST)
}
