//! The end of an agent's wire log, shortened for reading.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use serde_json::Value;

use crate::api::{LogLine, LogOrigin};
use crate::secrets::Secrets;

const MAX_READ_BYTES: u64 = 512 << 10;
const MAX_LINES: usize = 100;
const MAX_LINE_CHARS: usize = 400;

/// The last lines of the log at `path`. An agent that has never started has none.
pub(super) fn recent(path: &Path, secrets: &Secrets) -> Vec<LogLine> {
    // The file was masked as it was written, but a secret may have become known since.
    digest(&secrets.mask(&String::from_utf8_lossy(&tail(path).unwrap_or_default())))
}

fn tail(path: &Path) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(MAX_READ_BYTES)))?;
    let mut bytes = Vec::new();
    file.take(MAX_READ_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn digest(log: &str) -> Vec<LogLine> {
    let mut lines: Vec<LogLine> = Vec::new();
    let mut asked = HashMap::new();
    for (at, origin, text) in log.lines().filter_map(fields) {
        let is_protocol = matches!(origin, LogOrigin::Sent | LogOrigin::Received);
        let gist = is_protocol.then(|| gist(text, origin == LogOrigin::Sent, &mut asked)).flatten();
        let mut text = gist.unwrap_or_else(|| text.into());
        if let Some((cut, _)) = text.char_indices().nth(MAX_LINE_CHARS) {
            text.replace_range(cut.., "…");
        }
        match lines.last_mut() {
            Some(last) if last.origin == origin && last.text == text => last.count += 1,
            _ => lines.push(LogLine { at: at.into(), origin, text, count: 1 }),
        }
    }
    lines.split_off(lines.len().saturating_sub(MAX_LINES))
}

/// `None` for a blank line, and for the half of one with which the tail may begin.
fn fields(line: &str) -> Option<(&str, LogOrigin, &str)> {
    let (at, rest) = line.split_once(' ')?;
    let (tag, text) = rest.split_once(' ')?;
    let origin = match tag {
        "->" => LogOrigin::Sent,
        "<-" => LogOrigin::Received,
        "!!" => LogOrigin::Stderr,
        "**" => LogOrigin::Life,
        _ => return None,
    };
    (at.parse::<jiff::Timestamp>().is_ok() && !text.trim().is_empty()).then_some((at, origin, text))
}

/// The method and outcome of a JSON-RPC message. `asked` has the open requests, by sender and id.
fn gist(line: &str, is_ours: bool, asked: &mut HashMap<(bool, String), String>) -> Option<String> {
    let message: Value = serde_json::from_str(line).ok()?;
    let id = message.get("id").map(Value::to_string);
    if let Some(method) = message["method"].as_str() {
        asked.extend(id.map(|id| ((is_ours, id), method.to_owned())));
        let update = message["params"]["update"]["sessionUpdate"].as_str();
        return Some(update.map_or_else(|| method.into(), |update| format!("{method}: {update}")));
    }
    let id = id?;
    let method = asked.remove(&(!is_ours, id.clone())).unwrap_or(id);
    let outcome = message["error"]["message"].as_str().or(message["result"]["stopReason"].as_str());
    Some(format!("{method}: {}", outcome.unwrap_or("ok")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn digested(lines: &[&str]) -> Vec<String> {
        let log: String =
            lines.iter().map(|it| format!("2026-01-02T03:04:05.678Z {it}\n")).collect();
        let lines = digest(&format!("alf a -> line\n{log}"));
        lines.iter().map(|it| format!("{:?} {} x{}", it.origin, it.text, it.count)).collect()
    }

    #[test]
    fn messages_are_named_and_a_stream_is_one_line() {
        let chunk =
            r#"<- {"method":"session/update","params":{"update":{"sessionUpdate":"plan"}}}"#;
        let lines = [
            r#"-> {"id":0,"method":"session/prompt"}"#,
            r#"<- {"id":0,"method":"fs/read_text_file"}"#,
            r#"-> {"id":0,"error":{"message":"No such file"}}"#,
            chunk,
            chunk,
            "<- noise",
            r#"<- {"id":0,"result":{"stopReason":"end_turn"}}"#,
            "!! ",
            "** ended",
        ];
        let expected = [
            "Sent session/prompt x1",
            "Received fs/read_text_file x1",
            "Sent fs/read_text_file: No such file x1",
            "Received session/update: plan x2",
            "Received noise x1",
            "Received session/prompt: end_turn x1",
            "Life ended x1",
        ];
        assert_eq!(digested(&lines), expected);
    }

    #[test]
    fn only_the_end_of_a_long_log_is_shown() {
        let lines: Vec<_> =
            (0..150).map(|number| format!("!! {number}{}", "é".repeat(500))).collect();
        let shown = digested(&Vec::from_iter(lines.iter().map(String::as_str)));
        assert_eq!(shown.len(), MAX_LINES);
        assert_eq!(shown[0], format!("Stderr 50{}… x1", "é".repeat(MAX_LINE_CHARS - 2)));
    }
}
