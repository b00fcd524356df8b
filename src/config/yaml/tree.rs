//! Reads the tree with serde_yaml, within a budget.
//!
//! serde_yaml keeps the spelling of `1.10` or `007` only when asked for a string, so a first pass learns where
//! the scalars are and a second asks for them. It lends those strings out of the text, which gives their positions.

use std::cell::{Cell, RefCell};
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::node::{Node, Scalar, Value};
use super::{MAX_DEPTH, syntax, too_deep};
use crate::config::fault::Fault;

/// The most keys and values, with aliases expanded.
pub(super) const MAX_NODES: usize = 100_000;
/// The most text in them.
const MAX_TEXT_BYTES: usize = 4 << 20;

/// YAML forbids a bare `@alice`, so the parser sees this noncharacter in the place of each `@`.
pub const AT_SIGN: &str = "\u{fdd0}";

/// Every document in `text`.
pub(super) fn documents(text: &str) -> Result<Vec<Node>, Fault> {
    // The parser refuses these without saying where they are.
    let is_forbidden =
        |c: char| (c.is_control() && !"\t\n\u{85}".contains(c)) || "\u{fffe}\u{ffff}".contains(c);
    if let Some(at) = text.find(is_forbidden).or_else(|| text.find(AT_SIGN)) {
        return Err(Fault::new(at, "there is an invisible control character here.")
            .suggest("Delete it, or type the line again."));
    }
    let input = Input::new(text);
    let shapes = input.pass(&[])?;
    input.pass(&shapes)
}

/// Makes the fault for an offset.
type Refusal = fn(usize) -> Fault;

struct Input<'a> {
    original: &'a str,
    text: String,
    /// Where `text` has an [`AT_SIGN`].
    at_signs: Vec<usize>,
    /// What a number is charged in the first pass, which does not see its text.
    longest_digits: usize,
    /// The offset in `original` of the latest scalar that had one.
    latest: Cell<usize>,
    nodes: Cell<usize>,
    bytes: Cell<usize>,
    /// Why we stopped the parser, which knows where.
    refusal: RefCell<Option<Refusal>>,
}

impl<'a> Input<'a> {
    fn new(original: &'a str) -> Self {
        // The parser refuses a tab even on a line that holds nothing else.
        let blank = |line: &str| line.trim_ascii().is_empty();
        let text: String = original
            .split_inclusive('\n')
            .map(
                |line| {
                    if blank(line) { line.replace('\t', " ") } else { line.replace('@', AT_SIGN) }
                },
            )
            .collect();
        Self {
            original,
            at_signs: text.match_indices(AT_SIGN).map(|(at, _)| at).collect(),
            text,
            longest_digits: original
                .split(|c: char| !c.is_ascii_digit())
                .map(str::len)
                .max()
                .unwrap_or(0),
            latest: Cell::default(),
            nodes: Cell::default(),
            bytes: Cell::default(),
            refusal: RefCell::default(),
        }
    }

    fn pass(&self, shapes: &[Node]) -> Result<Vec<Node>, Fault> {
        for counter in [&self.latest, &self.nodes, &self.bytes] {
            counter.set(0);
        }
        serde_yaml::Deserializer::from_str(&self.text)
            .enumerate()
            .map(|(index, document)| {
                let seed = Seed { input: self, shape: shapes.get(index), depth: 0 };
                seed.deserialize(document).map_err(|error| self.fault(&error))
            })
            .collect()
    }

    fn fault(&self, error: &serde_yaml::Error) -> Fault {
        let at = error.location().map_or(self.latest.get(), |at| self.original_offset(at.index()));
        let message = error.to_string();
        match self.refusal.take() {
            Some(refusal) => refusal(at),
            None if message.contains("repetition limit") => too_large(at),
            None => syntax::explain(self.original, at, &message),
        }
    }

    fn original_offset(&self, offset: usize) -> usize {
        offset - self.at_signs.partition_point(|at| *at < offset) * (AT_SIGN.len() - 1)
    }

    fn refuse<E: de::Error>(&self, refusal: Refusal) -> E {
        self.refusal.replace(Some(refusal));
        E::custom("refused")
    }

    fn spend<E: de::Error>(&self, bytes: usize) -> Result<(), E> {
        self.nodes.update(|nodes| nodes + 1);
        self.bytes.update(|spent| spent + bytes);
        if self.nodes.get() > MAX_NODES || self.bytes.get() > MAX_TEXT_BYTES {
            return Err(self.refuse(too_large));
        }
        Ok(())
    }
}

pub(super) fn too_large(at: usize) -> Fault {
    let megabytes = MAX_TEXT_BYTES >> 20;
    Fault::new(
        at,
        format!(
            "with its aliases expanded, the file is larger than the limit of {MAX_NODES} values \
             or {megabytes} MiB."
        ),
    )
}

fn tagged(at: usize) -> Fault {
    Fault::new(at, "a value that starts with “!” is a YAML tag, which has no meaning here.")
        .suggest("Put the value in quotes.")
}

/// Reads one node.
#[derive(Clone, Copy)]
struct Seed<'a> {
    input: &'a Input<'a>,
    /// The same node as the first pass saw it.
    shape: Option<&'a Node>,
    depth: usize,
}

impl Seed<'_> {
    fn child(self, index: usize) -> Self {
        let shape = self.shape.and_then(|shape| match &shape.value {
            Value::List(items) => items.get(index),
            Value::Map(pairs) => pairs.get(index / 2).map(|pair| [&pair.0, &pair.1][index % 2]),
            Value::Scalar(_) => None,
        });
        Self { shape, depth: self.depth + 1, ..self }
    }

    fn enter<E: de::Error>(self) -> Result<usize, E> {
        if self.depth >= MAX_DEPTH {
            return Err(self.input.refuse(too_deep));
        }
        self.input.spend(0).map(|()| self.input.latest.get())
    }

    fn scalar<E: de::Error>(self, text: &str, is_null: bool) -> Result<Node, E> {
        self.input.spend(text.len())?;
        let is_null = is_null || self.shape.is_some_and(Node::is_absent);
        let mut scalar = Scalar { text: text.replace(AT_SIGN, "@"), is_null, meets_hash: false };
        // Text with escapes or over several lines is not lent out, and counts as being at its key.
        let offset = text.as_ptr().addr().wrapping_sub(self.input.text.as_ptr().addr());
        if let Some(rest) = self.input.text.get(offset..).and_then(|own| own.get(text.len()..)) {
            self.input.latest.set(self.input.original_offset(offset));
            let is_quoted = self.input.text[..offset].ends_with(['"', '\'']);
            let comment = rest.trim_start_matches([' ', '\t']).strip_prefix('#');
            scalar.meets_hash =
                !is_quoted && comment.is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        }
        Ok(Node { at: self.input.latest.get(), value: Value::Scalar(scalar) })
    }
}

impl<'de> DeserializeSeed<'de> for Seed<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        match self.shape {
            // A file without a document has no scalar to ask for.
            Some(shape) if self.depth == 0 && shape.is_absent() => {
                deserializer.deserialize_any(self)
            }
            Some(Node { value: Value::Scalar(_), .. }) => deserializer.deserialize_str(self),
            _ => deserializer.deserialize_any(self),
        }
    }
}

/// The first pass needs to know only that these are scalars.
macro_rules! visit_as_scalar {
    ($($method:ident($kind:ty)),*) => {
        $(fn $method<E: de::Error>(self, _: $kind) -> Result<Node, E> {
            self.input.bytes.update(|spent| spent + self.input.longest_digits);
            self.scalar("0", false)
        })*
    };
}

impl<'de> Visitor<'de> for Seed<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    visit_as_scalar!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_i128(i128),
        visit_u128(u128),
        visit_f64(f64)
    );

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        self.scalar(text, false)
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.scalar("", true)
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, _: A) -> Result<Node, A::Error> {
        Err(self.input.refuse(tagged))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let at = self.enter()?;
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(self.child(items.len()))? {
            items.push(item);
        }
        Ok(Node { at: items.first().map_or(at, |item| item.at), value: Value::List(items) })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let at = self.enter()?;
        let mut pairs = Vec::new();
        while let Some(key) = access.next_key_seed(self.child(pairs.len() * 2))? {
            let value = access.next_value_seed(self.child(pairs.len() * 2 + 1))?;
            pairs.push((key, value));
        }
        Ok(Node { at: pairs.first().map_or(at, |pair| pair.0.at), value: Value::Map(pairs) })
    }
}
