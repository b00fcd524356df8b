//! Writes the store out, a page at a time.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use jiff::tz::TimeZone;
use ulid::Ulid;

use super::{Tracker, line, markdown};
use crate::api::{Code, ExportFormat, MessageId, Problem, Progress, name_key};
use crate::paths;
use crate::store::{ChannelId, ChannelRecord, MessageKey, Revised, SHAPES, Shape, Store};

/// A page ends with the line that takes it past this.
const PAGE_BYTES: usize = 256 << 10;

/// An export under way. What is stored meanwhile may or may not be in it.
pub struct Export {
    store: Store,
    format: ExportFormat,
    sections: VecDeque<Section>,
    messages: usize,
}

enum Section {
    Text(String),
    Messages { name: String, after: MessageKey },
    Records { shape: &'static Shape, name: String, channel: ChannelId, after: Option<String> },
    Revised { keys: BTreeSet<Vec<u8>>, names: HashMap<ChannelId, String> },
}

impl Export {
    /// The messages of one channel or, without one, all that is stored.
    pub fn new(store: &Store, only: Option<&str>, format: ExportFormat) -> Result<Self, Problem> {
        Self::of_channels(store, store.channels()?, only, format)
    }

    /// For a backup: every channel with its id, and then what the `revised` keys stand for, or else all the rest.
    pub(super) fn backup(
        store: &Store,
        revised: Option<BTreeSet<Vec<u8>>>,
    ) -> Result<Self, Problem> {
        let all = store.channels()?;
        let lines = all.iter().map(|it| format!("{}\n", line::of_backed_up_channel(it))).collect();
        let live = all.iter().filter(|it| !it.deleted);
        let names = live.map(|it| (it.id, it.name.clone())).collect();
        let mut export = Self::of_channels(store, all, None, ExportFormat::Jsonl)?;
        match revised {
            Some(keys) => export.sections = [Section::Revised { keys, names }].into(),
            None => export.sections.retain(|section| !matches!(section, Section::Text(_))),
        }
        export.sections.push_front(Section::Text(lines));
        Ok(export)
    }

    /// How many messages the pages so far have had.
    pub(super) fn messages(&self) -> usize {
        self.messages
    }

    fn of_channels(
        store: &Store,
        mut all: Vec<ChannelRecord>,
        only: Option<&str>,
        format: ExportFormat,
    ) -> Result<Self, Problem> {
        // Declared channels get their ids in whatever order each home first met them.
        all.sort_by_cached_key(|it| match &it.declared {
            Some(declared) => (0, name_key(&declared.name), it.name.clone()),
            None => (it.id, String::new(), String::new()),
        });
        let mut channels: Vec<_> = all.iter().filter(|it| !it.deleted).collect();
        if let Some(name) = only {
            let found = channels.iter().copied().find(|it| name_key(&it.name) == name_key(name));
            let unknown = || Problem::unknown_channel(name, channels.iter().map(|it| &it.name));
            channels = vec![found.ok_or_else(unknown)?];
        }

        let is_complete = only.is_none() && format == ExportFormat::Jsonl;
        let mut sections = VecDeque::new();
        if is_complete {
            // A deleted channel matters only while it keeps its declaration from bringing it back.
            let kept = all.iter().filter(|it| !it.deleted || it.declared.is_some());
            sections.extend(kept.map(|it| Section::Text(format!("{}\n", line::of_channel(it)))));
        }
        for channel in &channels {
            if format == ExportFormat::Markdown {
                sections.push_back(Section::Text(markdown::of_channel(&channel.name)));
            }
            let after = MessageKey { channel: channel.id, id: MessageId(Ulid::nil()) };
            sections.push_back(Section::Messages { name: channel.name.clone(), after });
        }
        if is_complete {
            sections.extend(SHAPES.iter().flat_map(|shape| record_sections(shape, &channels)));
        }
        Ok(Self { store: store.clone(), format, sections, messages: 0 })
    }

    /// The next whole lines. Empty at the end.
    pub fn page(&mut self) -> Result<String, Problem> {
        let mut page = String::new();
        while page.len() < PAGE_BYTES
            && let Some(section) = self.sections.pop_front()
        {
            if let Some(rest) = self.fill(&mut page, section)? {
                self.sections.push_front(rest);
            }
        }
        Ok(page)
    }

    /// Adds `section` to `page`, and returns what did not fit.
    fn fill(&mut self, page: &mut String, section: Section) -> Result<Option<Section>, Problem> {
        match section {
            Section::Text(text) => page.push_str(&text),
            Section::Messages { name, after } => {
                let zone = TimeZone::system();
                for entry in self.store.messages_after(after) {
                    let (key, mut message) = entry?;
                    if key.channel != after.channel {
                        break;
                    }
                    message.channel.clone_from(&name);
                    page.push_str(&match self.format {
                        ExportFormat::Jsonl => {
                            format!("{}\n", line::of_message(&message, &self.store))
                        }
                        ExportFormat::Markdown => markdown::of_message(&message, &zone),
                    });
                    self.messages += 1;
                    if page.len() >= PAGE_BYTES {
                        return Ok(Some(Section::Messages { name, after: key }));
                    }
                }
            }
            Section::Records { shape, name, channel, after } => {
                for record in self.store.records(shape, channel, after.as_deref()) {
                    let record = record?;
                    // Each turn stores its options, even if there are none.
                    if record.value.as_object().is_some_and(serde_json::Map::is_empty) {
                        continue;
                    }
                    let after = Some(record.key.clone());
                    page.push_str(&format!("{}\n", line::of_record(shape, &name, record)));
                    if page.len() >= PAGE_BYTES {
                        return Ok(Some(Section::Records { shape, name, channel, after }));
                    }
                }
            }
            Section::Revised { mut keys, names } => {
                while let Some(key) = keys.pop_first() {
                    page.extend(self.revised_line(&key, &names)?.map(|line| format!("{line}\n")));
                    if page.len() >= PAGE_BYTES {
                        return Ok(Some(Section::Revised { keys, names }));
                    }
                }
            }
        }
        Ok(None)
    }

    /// None for what is in a channel that is not among `names`.
    fn revised_line(
        &mut self,
        key: &[u8],
        names: &HashMap<ChannelId, String>,
    ) -> Result<Option<serde_json::Value>, Problem> {
        Ok(match self.store.revised(key)? {
            Revised::Message(channel, mut message) => names.get(&channel).map(|name| {
                message.channel.clone_from(name);
                self.messages += 1;
                line::of_message(&message, &self.store)
            }),
            Revised::Record(shape, channel, record) if shape.is_in_channel => {
                names.get(&channel).map(|name| line::of_record(shape, name, record))
            }
            Revised::Record(shape, _, record) => Some(line::of_record(shape, "", record)),
            Revised::Removed => Some(line::of_removal(key)),
        })
    }

    /// Writes all of it to `file`, which is replaced only once that has worked. Returns how many messages.
    pub fn save(mut self, file: &Path, tracker: &Tracker) -> Result<usize, Problem> {
        let draft = file.with_file_name(format!(".sidekicks-{}", Ulid::generate()));
        let unsaved = |error: io::Error| {
            Problem::new(Code::ExportFailed).with("file", paths::abbreviate(file)).because(error)
        };
        if file.metadata().is_ok_and(|old| !old.is_file()) {
            return Err(unsaved(io::Error::other("it is not a regular file")));
        }
        let mut out = paths::private_file().write(true).open(&draft).map_err(unsaved)?;
        let mut write = || loop {
            let page = self.page()?;
            if page.is_empty() {
                return out.sync_all().and_then(|()| fs::rename(&draft, file)).map_err(unsaved);
            }
            out.write_all(page.as_bytes()).map_err(unsaved)?;
            tracker.report(Progress { percent: None, messages: self.messages })?;
        };
        write().inspect_err(|_| drop(fs::remove_file(&draft)))?;
        Ok(self.messages)
    }
}

fn record_sections(shape: &'static Shape, channels: &[&ChannelRecord]) -> Vec<Section> {
    let section =
        |name: &str, channel| Section::Records { shape, name: name.into(), channel, after: None };
    match shape.is_in_channel {
        true => channels.iter().map(|it| section(&it.name, it.id)).collect(),
        false => vec![section("", 0)],
    }
}
