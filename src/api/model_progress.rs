//! What a local model is doing while it has no words to show.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

/// A step on the way to an answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum ModelProgress {
    /// `done` of `total` bytes are on the disk.
    Downloading {
        model: String,
        #[cfg_attr(test, ts(type = "number"))]
        done: u64,
        #[cfg_attr(test, ts(type = "number"))]
        total: u64,
    },
    /// What arrived is being compared with the hub's checksum.
    Verifying { model: String },
    /// The weights are being read into memory.
    Loading { model: String },
    /// The model process is answering another message.
    Queued,
    /// `done` of the prompt's `total` new tokens have been read.
    Reading { done: usize, total: usize },
    /// The model is writing a tool call, which shows only once it is whole.
    Calling,
}

impl ModelProgress {
    /// The key under which the built-in agent sends the step, in the `_meta` of the call that shows it.
    pub const ACP_KEY: &str = "sidekicks/progress";

    /// Whether it belongs to fetching the model, rather than to running it.
    pub fn is_download(&self) -> bool {
        matches!(self, Self::Downloading { .. } | Self::Verifying { .. })
    }

    /// The line for when this step has ended well.
    pub fn finished(&self) -> String {
        match self {
            Self::Downloading { model, .. } | Self::Verifying { model } => {
                format!("Downloaded {model}")
            }
            Self::Loading { model } => format!("Loaded {model}"),
            Self::Queued => "Waited for the model to finish another reply".into(),
            Self::Reading { .. } => "Read the conversation".into(),
            Self::Calling => "Wrote a tool call".into(),
        }
    }
}

/// One English line.
impl Display for ModelProgress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Downloading { model, done, total } => {
                write!(f, "Downloading {model} ({}): {}%", size(*total), percent(*done, *total))
            }
            Self::Verifying { model } => write!(f, "Verifying {model}"),
            Self::Loading { model } => write!(f, "Loading {model}"),
            Self::Calling => f.write_str("Writing a tool call"),
            Self::Queued => f.write_str("Waiting for the model to finish another reply"),
            Self::Reading { done, total } => {
                write!(f, "Reading the conversation: {}%", percent(*done as u64, *total as u64))
            }
        }
    }
}

/// Rounds down, so that 100 means finished.
fn percent(done: u64, total: u64) -> u128 {
    (u128::from(done) * 100).checked_div(total.into()).unwrap_or(100)
}

/// In decimal units, as Finder and the hub show sizes.
pub fn size(bytes: u64) -> String {
    match bytes {
        0..1_000 => format!("{bytes} B"),
        1_000..999_500 => format!("{:.0} kB", bytes as f64 / 1e3),
        999_500..999_500_000 => format!("{:.0} MB", bytes as f64 / 1e6),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_download_is_not_at_100_percent_before_its_last_byte() {
        let at =
            |done| ModelProgress::Downloading { model: "a/b".into(), done, total: 2_497_281_120 };
        assert_eq!(at(2_497_281_119).to_string(), "Downloading a/b (2.5 GB): 99%");
        assert_eq!(
            [999, 999_499, 999_500, 999_500_000].map(size),
            ["999 B", "999 kB", "1 MB", "1.0 GB"]
        );
    }
}
