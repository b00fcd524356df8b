//! The file's text with the encoding, byte-order mark and line ends that it was saved with.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::layout::Way;
use crate::config::file;

pub(super) struct Saved {
    encoding: &'static Encoding,
    /// With its byte-order mark and its own line ends.
    raw: String,
}

impl Saved {
    /// `bytes` must have passed [`file::decode`], so that nothing is lost here.
    pub(super) fn decode(bytes: &[u8]) -> Self {
        let encoding = file::encoding(bytes);
        Self { encoding, raw: encoding.decode_without_bom_handling(bytes).0.into() }
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let units = self.raw.encode_utf16();
        if self.encoding == UTF_16LE {
            units.flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            units.flat_map(u16::to_be_bytes).collect()
        } else {
            self.raw.clone().into_bytes()
        }
    }

    /// As the parser sees it.
    pub(super) fn text(&self) -> String {
        file::normalise(&self.raw)
    }

    /// Applies splices of [`Self::text`]. New lines end as the first line does.
    pub(super) fn spliced(&self, mut way: Way) -> Self {
        let line_end = match self.raw.find(['\r', '\n']).map(|at| &self.raw[at..]) {
            Some(rest) if rest.starts_with("\r\n") => "\r\n",
            Some(rest) => &rest[..1],
            None => "\n",
        };
        let mut raw = self.raw.clone();
        way.sort_by_key(|splice| (splice.range.start, splice.range.end));
        let mut untouched = raw.len();
        for splice in way.iter().rev() {
            // Splices that overlap make nonsense, which the caller refuses, and no panic.
            let end = self.raw_offset(splice.range.end).min(untouched);
            untouched = self.raw_offset(splice.range.start).min(end);
            raw.replace_range(untouched..end, &splice.text.replace('\n', line_end));
        }
        Self { encoding: self.encoding, raw }
    }

    fn raw_offset(&self, offset: usize) -> usize {
        let start = self.raw.len() - self.raw.trim_start_matches('\u{feff}').len();
        let is_pair = |at: usize| self.raw.as_bytes()[at..].starts_with(b"\r\n");
        (0..offset).fold(start, |at, _| at + if is_pair(at) { 2 } else { 1 })
    }
}
