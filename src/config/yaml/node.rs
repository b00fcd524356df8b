//! The tree, and forgiving ways to read text, lists and sections out of it.

use indexmap::IndexMap;

use crate::config::edit::Written;
use crate::config::fault::{Fault, quote, quote_key};

/// A key or a value, with aliases expanded.
#[derive(Clone, Default)]
pub struct Node {
    /// A byte offset into the file's text.
    pub at: usize,
    pub(super) value: Value,
}

#[derive(Clone)]
pub(super) enum Value {
    Scalar(Scalar),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Default for Value {
    fn default() -> Self {
        Self::Scalar(Scalar { text: String::new(), is_null: true, meets_hash: false })
    }
}

#[derive(Clone)]
pub(super) struct Scalar {
    /// As spelled, also for numbers, booleans and nulls.
    pub text: String,
    pub is_null: bool,
    /// A `#word` follows, which YAML takes for a comment and the person may not.
    pub meets_hash: bool,
}

impl Node {
    /// Whether nothing, `~` or `null` is written here.
    pub fn is_absent(&self) -> bool {
        matches!(&self.value, Value::Scalar(scalar) if scalar.is_null)
    }

    /// Its value without positions. What `<<` brings in follows a section's own keys.
    pub fn written(&self) -> Written {
        let pairs = match &self.value {
            Value::Scalar(it) if it.is_null => return Written::Nothing(it.text.clone()),
            Value::Scalar(it) => return Written::Text(it.text.clone()),
            Value::List(items) => return Written::List(items.iter().map(Self::written).collect()),
            Value::Map(pairs) => pairs,
        };
        let (mut own, mut merged) = (Vec::new(), Vec::new());
        for (key, value) in pairs {
            match (key.written().spelling().unwrap_or_default(), value.written()) {
                ("<<", Written::List(sources)) => merged.extend(sources),
                ("<<", source) => merged.push(source),
                (key, value) => own.push((key.to_owned(), value)),
            }
        }
        let mut taken: std::collections::HashSet<_> = own.iter().map(|it| it.0.clone()).collect();
        let inherited = merged.iter().flat_map(Written::pairs);
        own.extend(inherited.filter(|(key, _)| taken.insert(key.clone())).cloned());
        Written::Section(own)
    }
}

/// The form in which keys and choices are compared: `max_agents`, `Max-Agents` and `maxAgents` are one.
pub fn fold_key(key: &str) -> String {
    key.replace(['_', '-', ' '], "").to_lowercase()
}

/// A value with its key.
#[derive(Clone)]
pub struct Entry<'a> {
    /// As written.
    pub key: &'a str,
    /// The keys that lead here, such as `agents.alice.command`.
    pub path: String,
    key_at: usize,
    node: &'a Node,
}

impl<'a> Entry<'a> {
    /// The whole file.
    pub fn root(node: &'a Node) -> Self {
        Self { key: "", path: String::new(), key_at: node.at, node }
    }

    /// A mistake in the value.
    pub fn fault(&self, reason: impl Into<String>) -> Fault {
        Fault::new(self.node.at, reason)
    }

    /// A mistake in the key, or in the entry as a whole.
    pub fn key_fault(&self, reason: impl Into<String>) -> Fault {
        Fault::new(self.key_at, reason)
    }

    /// The entry's name in a sentence.
    pub fn title(&self) -> String {
        if self.path.is_empty() { "the file".into() } else { quote(&self.path) }
    }

    pub fn is_absent(&self) -> bool {
        self.node.is_absent()
    }

    pub fn is_list(&self) -> bool {
        matches!(self.node.value, Value::List(_))
    }

    pub fn is_section(&self) -> bool {
        matches!(self.node.value, Value::Map(_))
    }

    /// Whether the value is unquoted and ends at a `#word`.
    pub fn meets_hash(&self) -> bool {
        matches!(&self.node.value, Value::Scalar(scalar) if scalar.meets_hash)
    }

    /// The value exactly as spelled, even if that is `~` or `null`.
    pub fn spelling(&self) -> Result<&'a str, Fault> {
        match &self.node.value {
            Value::Scalar(scalar) if scalar.meets_hash && scalar.text.is_empty() => Err(self
                .fault(format!("{} has no value, because “#” starts a comment.", self.title()))
                .suggest(
                    "Put the value in quotes. If it is a comment, add a space after the “#”.",
                )),
            Value::Scalar(scalar) if scalar.text.contains('\0') => {
                Err(self.fault(format!("{} holds a NUL character.", self.title())))
            }
            Value::Scalar(scalar) => Ok(&scalar.text),
            Value::List(_) => Err(self.mismatch("one value")),
            Value::Map(_) => Err(self
                .mismatch("one value")
                .suggest("If the value holds “: ” or starts with “{”, put it in quotes.")),
        }
    }

    /// The value, trimmed. `None` if it is empty or null.
    pub fn prose(&self) -> Result<Option<&'a str>, Fault> {
        let text = self.spelling()?.trim();
        Ok((!self.is_absent() && !text.is_empty()).then_some(text))
    }

    /// As [`Self::prose`], for a value that a machine reads.
    pub fn text(&self) -> Result<Option<&'a str>, Fault> {
        self.literal()?;
        self.prose()
    }

    /// As [`Self::spelling`], for a value that a machine reads. Word processors curl the quotes around those.
    pub fn literal(&self) -> Result<&'a str, Fault> {
        let text = self.spelling()?;
        if text.starts_with(['“', '”', '‘', '„']) && text.ends_with(['“', '”', '’']) {
            return Err(self
                .fault(format!("{} is in curly quotes, which YAML doesn't know.", self.title()))
                .suggest("Use straight quotes (\"), and turn off your editor's smart quotes."));
        }
        Ok(text)
    }

    /// The items of a list, without the blank ones. A lone value is a list of one; `None` if there is no value.
    pub fn items(&self) -> Result<Option<Vec<Self>>, Fault> {
        let nodes = match &self.node.value {
            Value::List(nodes) => nodes,
            Value::Scalar(_) => return Ok(self.text()?.map(|_| vec![self.clone()])),
            Value::Map(pairs) if pairs.is_empty() => return Ok(Some(Vec::new())),
            Value::Map(_) => {
                return Err(self.mismatch("a list").suggest("Write it as [one, two]."));
            }
        };
        let mut items = Vec::new();
        for node in nodes {
            let item = Self { node, key_at: node.at, ..self.clone() };
            if !(item.is_absent() && item.spelling()?.is_empty()) {
                items.push(item);
            }
        }
        Ok(Some(items))
    }

    /// The entries of a section in order, with `<<` merged in. Keys that `fold` makes equal are one key.
    pub fn entries(&self, fold: fn(&str) -> String) -> Result<IndexMap<String, Self>, Fault> {
        let pairs = match &self.node.value {
            Value::Map(pairs) => pairs.as_slice(),
            Value::List(items) if items.is_empty() => &[],
            Value::Scalar(scalar) if scalar.is_null || scalar.text.is_empty() => &[],
            _ => {
                return Err(self.mismatch("keys with values").suggest(
                    "Write each as “key: value” on a line of its own, with a space after the colon \
                     and no dash in front.",
                ));
            }
        };
        let mut entries = IndexMap::new();
        let mut own = std::collections::HashSet::new();
        for (key, node) in pairs {
            let entry = self.child(key, node)?;
            if entry.key == "<<" {
                for (folded, merged) in self.merged(node, fold)? {
                    entries.entry(folded).or_insert(merged);
                }
            } else if own.insert(fold(entry.key)) {
                entries.insert(fold(entry.key), entry);
            } else {
                return Err(entry
                    .key_fault(format!(
                        "{} appears twice in {}.",
                        quote_key(entry.key),
                        self.title()
                    ))
                    .suggest("Remove or rename the duplicate."));
            }
        }
        Ok(entries)
    }

    /// A section that may hold only the `known` keys.
    pub fn fields(&self, known: &[&str]) -> Result<Fields<'a>, Fault> {
        let entries = self.entries(fold_key)?;
        for (folded, entry) in &entries {
            let holds_anchors = self.path.is_empty() && entry.key.to_lowercase().starts_with("x-");
            if !holds_anchors && !known.iter().any(|key| fold_key(key) == *folded) {
                return Err(self.unknown_key(entry, known));
            }
        }
        Ok(Fields { entries, parent: self.clone() })
    }

    fn unknown_key(&self, entry: &Self, known: &[&str]) -> Fault {
        let reason = format!("unknown key {} in {}.", quote_key(entry.key), self.title());
        let fault = entry.key_fault(reason);
        if entry.key.starts_with(char::is_whitespace) {
            fault.suggest("It starts with a non-breaking space. Indent with ordinary spaces.")
        } else if entry.key.contains(':') {
            fault.suggest("Put a space after the colon.")
        } else {
            fault.suggest_among(entry.key, known)
        }
    }

    fn child(&self, key: &'a Node, node: &'a Node) -> Result<Self, Fault> {
        let Value::Scalar(Scalar { text, .. }) = &key.value else {
            return Err(Fault::new(key.at, "a key must be a name, not a list or a section."));
        };
        let path =
            if self.path.is_empty() { text.clone() } else { format!("{}.{text}", self.path) };
        Ok(Self { key: text, path, key_at: key.at, node })
    }

    /// What `<<: node` brings in, the entries that win first.
    fn merged(
        &self,
        node: &'a Node,
        fold: fn(&str) -> String,
    ) -> Result<Vec<(String, Self)>, Fault> {
        let sources = match &node.value {
            Value::List(nodes) => nodes.as_slice(),
            _ => std::slice::from_ref(node),
        };
        let mut merged = Vec::new();
        for node in sources {
            let source = Self { node, ..self.clone() };
            if !source.is_section() && !source.is_absent() {
                return Err(source
                    .fault("“<<” can merge only sections.")
                    .suggest("Write “<<: *name”, where “&name” marks a section above."));
            }
            merged.extend(source.entries(fold)?);
        }
        Ok(merged)
    }

    fn mismatch(&self, wanted: &str) -> Fault {
        let found = match self.node.value {
            Value::Scalar(_) => "a single value",
            Value::List(_) => "a list",
            Value::Map(_) => "keys with values",
        };
        self.fault(format!("{} needs {wanted}, not {found}.", self.title()))
    }
}

/// A section with fixed keys.
pub struct Fields<'a> {
    entries: IndexMap<String, Entry<'a>>,
    parent: Entry<'a>,
}

impl<'a> Fields<'a> {
    /// The entry for `key`. A missing key reads as one with no value.
    pub fn get(&self, key: &'a str) -> Entry<'a> {
        static NOTHING: std::sync::LazyLock<Node> = std::sync::LazyLock::new(Node::default);
        let missing = || Entry { key, node: &NOTHING, ..self.parent.clone() };
        self.entries.get(&fold_key(key)).cloned().unwrap_or_else(missing)
    }
}
