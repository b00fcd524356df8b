//! A conversation as a Markdown document.

use jiff::tz::TimeZone;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::api::{Attachment, Message, MessageStatus, Part, QueryResult, Role};

pub(super) fn of_channel(name: &str) -> String {
    format!("# #{}\n\n", inline(name))
}

/// Its words and its queries, without thoughts and tool calls.
pub(super) fn of_message(message: &Message, zone: &TimeZone) -> String {
    let time = message.at.to_zoned_datetime(zone.clone()).strftime("%F %R %:z").to_string();
    if message.role == Role::Notice {
        return format!("> {} ({time})\n\n", inline(&message.text()));
    }
    let status = match message.status {
        MessageStatus::Done => "",
        MessageStatus::Cancelled => " (cancelled)",
        MessageStatus::Failed => " (failed)",
        MessageStatus::Interrupted => " (interrupted)",
    };
    let heading = format!("## {}, {time}{status}", inline(&message.author));
    let problem = message.problem.as_ref().map(|it| format!("> {}", inline(&it.title())));
    let files =
        Attachment::among(&message.parts).map(|it| format!("> Attached: {}", inline(&it.name)));
    let queries = message.parts.iter().filter_map(|part| match part {
        Part::Query(query) => Some(of_query(query)),
        _ => None,
    });
    let words = contained(message.text().trim_end());
    let blocks = [heading].into_iter().chain(queries).chain([words]).chain(files).chain(problem);
    blocks.filter(|block| !block.is_empty()).map(|block| block + "\n\n").collect()
}

/// In code blocks, where no value can be markup.
fn of_query(query: &QueryResult) -> String {
    let fenced = |language: &str, text: &str| {
        let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        format!("\n\n{fence}{language}\n{text}\n{fence}")
    };
    let rows = if query.problem.is_none() {
        fenced("text", &query.table.aligned())
    } else {
        String::new()
    };
    let notes = query
        .problem
        .iter()
        .chain(&query.table.cut)
        .map(|it| it.title())
        .chain(query.definitions.iter().map(|it| it.citation()))
        .map(|it| format!("\n\n> {}", inline(&it)));
    format!(
        "> {}{}{rows}{}",
        inline(&query.heading()),
        fenced("sql", query.sql.trim()),
        notes.collect::<String>()
    )
}

fn inline(text: &str) -> String {
    escaped(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// `text` such that a viewer runs and fetches nothing, and no open code block swallows the next message.
fn contained(text: &str) -> String {
    // What an HTML block hid shows only once that is escaped.
    let text = escaped(&escaped(text));
    match open_fence(&text) {
        Some(fence) => format!("{text}\n{fence}"),
        None => text,
    }
}

fn escaped(text: &str) -> String {
    if !text.contains(['<', '!']) {
        return text.into();
    }
    let mut places = Vec::new();
    for (event, range) in Parser::new(text).into_offset_iter() {
        match event {
            Event::Html(_) | Event::InlineHtml(_) => {
                places
                    .extend(text[range.clone()].match_indices('<').map(|(at, _)| range.start + at));
            }
            // Leaves the sign and a link.
            Event::Start(Tag::Image { .. }) => places.push(range.start),
            _ => {}
        }
    }
    places.sort_unstable();
    let (mut escaped, mut from) = (String::new(), 0);
    for at in places {
        escaped.extend([&text[from..at], "\\"]);
        from = at;
    }
    escaped + &text[from..]
}

/// The fence that would close the code block in which `text` ends.
fn open_fence(text: &str) -> Option<String> {
    if !text.contains("```") && !text.contains("~~~") {
        return None;
    }
    let probe = format!("{text}\n\nend");
    let (_, range) = Parser::new(&probe).into_offset_iter().find(|(event, range)| {
        matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))))
            && range.end == probe.len()
    })?;
    Some(probe[range].trim_start().chars().take_while(|c| matches!(c, '`' | '~')).collect())
}

#[cfg(test)]
mod tests {
    use super::contained;

    #[test]
    fn a_message_neither_runs_nor_spills() {
        for (text, wanted) in [
            ("a < b, `<i>` and **bold**!", "a < b, `<i>` and **bold**!"),
            (
                "<script>x</script>\n\n![a](https://b)",
                "\\<script>x\\</script>\n\n\\![a](https://b)",
            ),
            ("<div>\n![a](b)", "\\<div>\n\\![a](b)"),
            ("````rust\nlet a: Vec<u8>", "````rust\nlet a: Vec<u8>\n````"),
            ("```\ndone\n```", "```\ndone\n```"),
        ] {
            assert_eq!(contained(text), wanted);
        }
    }
}
