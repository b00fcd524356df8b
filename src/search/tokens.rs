//! Cuts text into what the index holds, so that spellings that differ in case, accents or width are equal.
//!
//! Scripts that are written without spaces give one token for each character, and are found as phrases.
//! So do emoji and punctuation, which is how `c++` differs from `c`.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The rest of a longer word, such as a run of base64, is not told apart.
const MAX_WORD_BYTES: usize = 128;
/// From ASCII to the full-width forms, which folding leaves unused and SQLite takes for letters.
const TO_FULL_WIDTH: u32 = 0xfee0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    /// One character that means something by itself.
    Glyph,
    Punctuation,
}

/// Gives `take` each token and its place in `text`, for as long as it returns true.
pub(super) fn scan(text: &str, mut take: impl FnMut(&str, Class, Range<usize>) -> bool) {
    let (mut word, mut span, mut folded) = (String::new(), 0..0, String::new());
    let mut chars = text.char_indices().peekable();
    while let Some((start, first)) = chars.next() {
        // A colour code in a pasted log would join the word after it.
        if first == '\x1b' && chars.next_if(|(_, c)| *c == '[').is_some() {
            while chars.next_if(|(_, c)| c.is_ascii_digit() || *c == ';').is_some() {}
            chars.next_if(|(_, c)| c.is_ascii_alphabetic());
            continue;
        }
        while chars.next_if(|(_, c)| !c.is_ascii() && joins_previous(*c)).is_some() {}
        let end = chars.peek().map_or(text.len(), |(next, _)| *next);
        fold(&text[start..end], &mut folded);
        for c in folded.chars() {
            let class = class(c);
            if class == Some(Class::Word) {
                span = if word.is_empty() { start } else { span.start }..end;
                word.extend((word.len() < MAX_WORD_BYTES).then_some(c));
                continue;
            }
            if !word.is_empty() && !take(&word, Class::Word, span.clone()) {
                return;
            }
            word.clear();
            if let Some(class) = class
                && !take(widened(c).encode_utf8(&mut [0; 4]), class, start..end)
            {
                return;
            }
        }
    }
    if !word.is_empty() {
        take(&word, Class::Word, span);
    }
}

/// The words of `text` without case or accents, in order. Where a script has no spaces, each character is one.
pub fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    scan(text, |token, class, _| {
        words.extend((class != Class::Punctuation).then(|| token.to_owned()));
        true
    });
    words
}

/// What the index holds for `text` in a channel: its tokens, between spaces.
pub(super) fn document(channel: u64, text: &str) -> String {
    let mut document = of_channel(channel);
    scan(text, |token, _, _| {
        document.push(' ');
        document.push_str(token);
        true
    });
    document
}

/// The token that marks a channel's messages. No text gives it.
pub(super) fn of_channel(channel: u64) -> String {
    format!("{}{channel}", widened('c'))
}

fn widened(c: char) -> char {
    char::from_u32(u32::from(c) + TO_FULL_WIDTH).filter(|_| c.is_ascii()).unwrap_or(c)
}

/// Marks, half-width voicing signs, and the vowels and endings of decomposed Hangul.
fn joins_previous(c: char) -> bool {
    matches!(c, '\u{ff9e}' | '\u{ff9f}' | '\u{1160}'..='\u{11ff}') || is_combining_mark(c)
}

/// Replaces `folded` with the plain form of one character and its marks.
fn fold(cluster: &str, folded: &mut String) {
    folded.clear();
    match cluster.as_bytes() {
        [ascii] => return folded.push(ascii.to_ascii_lowercase().into()),
        // Its letters would join the word before it.
        _ if cluster.starts_with('™') => return folded.push('™'),
        _ => {}
    }
    let plain = cluster.nfkd().flat_map(char::to_lowercase).filter(|c| !is_ignored(*c));
    // Composed again, so that a Hangul syllable or a voiced kana stays one character.
    for c in plain.nfc() {
        match spelled_out(c) {
            Some(letters) => folded.push_str(letters),
            None => folded.push(c),
        }
    }
}

/// Accents, optional vowel signs and invisible characters. The marks of other scripts change the word.
fn is_ignored(c: char) -> bool {
    matches!(c,
        '\u{300}'..='\u{36f}' | '\u{1ab0}'..='\u{1aff}' | '\u{1dc0}'..='\u{1dff}'
        | '\u{20d0}'..='\u{20ff}' | '\u{fe20}'..='\u{fe2f}'
        | '\u{591}'..='\u{5bd}' | '\u{5c1}' | '\u{5c2}' | '\u{640}' | '\u{64b}'..='\u{65f}'
        | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}'
        | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0100}'..='\u{e01ef}')
}

/// What people type for the characters that Unicode does not decompose.
fn spelled_out(c: char) -> Option<&'static str> {
    Some(match c {
        'ß' => "ss",
        'œ' => "oe",
        'æ' => "ae",
        'þ' => "th",
        'ø' => "o",
        'đ' | 'ð' => "d",
        'ł' => "l",
        'ħ' => "h",
        'ı' => "i",
        'ς' => "σ",
        '‘' | '’' | 'ʼ' => "'",
        '“' | '”' | '„' => "\"",
        '‐'..='―' | '−' => "-",
        _ => return None,
    })
}

/// `None` for what only separates.
fn class(c: char) -> Option<Class> {
    let is_letter = c.is_alphanumeric() || !c.is_ascii() && is_combining_mark(c);
    match c {
        _ if c.is_whitespace() || c.is_control() => None,
        _ if is_letter && is_unspaced(c) => Some(Class::Glyph),
        _ if is_letter => Some(Class::Word),
        ..'\u{2190}' | '\u{2e00}'..='\u{303f}' | '・' => Some(Class::Punctuation),
        _ => Some(Class::Glyph),
    }
}

/// Thai, Lao, Burmese, Khmer, Chinese and Japanese; and Korean, whose words carry their particles.
fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1100}'..='\u{11ff}'
        | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7ff}'
        | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_fold_to_one_form() {
        for (text, tokens) in [
            ("Été, CAFE\u{301}", "ete ， cafe"),
            ("Straße Œuvre ﬁn İzmir ΟΔΟΣ οδός", "strasse oeuvre fin izmir οδοσ οδοσ"),
            ("ＡＢＣ１２ l’été Acme™", "abc12 l ＇ ete acme ™"),
            ("Rust语言 ｶﾞｽ か\u{3099}", "rust 语 言 ガ ス が"),
            ("한글 \u{1112}\u{1161}\u{11ab}", "한 글 한"),
            ("\x1b[1;31mError\x1b[0m in", "error in"),
            ("c++\0👍🏽❤\u{fe0f} हिन्दी", "c ＋ ＋ 👍 🏽 ❤ हिन्दी"),
        ] {
            assert_eq!(document(7, text), format!("ｃ7 {tokens}"));
        }
    }
}
