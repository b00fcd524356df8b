//! Ranks a few thousand short texts by how much they have to do with a question. It needs no model and no index.

use std::collections::{HashMap, HashSet};

use crate::search;

/// English and French words that say nothing about a subject, as `search::words` spells them.
const FILLERS: &str = "a about am an and any are as at be been but by can could did do does for from had has have \
    how i if in into is it its me my no not of on or our please s should so t tell than that the their them then \
    there they this to us was we were what when where which who why will with would you your \
    au aux avec c ce ces cette d dans de des du elle en est et il j je l la le les ma mes mon n ne nos notre nous \
    ou par pas pour qu que quel quelle qui sa se ses sont sur un une vos votre vous y";
const ENDINGS: [&str; 9] = ["ments", "ment", "ings", "ing", "ies", "ed", "es", "s", "y"];
const SHORTEST_STEM: usize = 3;
/// The usual constants of BM25: how soon a repeated word stops counting, and how much length counts against.
const SATURATION: f32 = 1.2;
const LENGTH_WEIGHT: f32 = 0.75;
/// A message may be megabytes of pasted text, and its subject is at one end or the other.
const END_BYTES: usize = 8 << 10;

/// The indexes of the `texts` that share a term with `question`, the most relevant first. Ties keep their order.
pub fn rank(question: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<usize> {
    let head = question.floor_char_boundary(END_BYTES);
    let tail = question.ceil_char_boundary(question.len().saturating_sub(END_BYTES)).max(head);
    let wanted: HashSet<_> =
        [&question[..head], &question[tail..]].into_iter().flat_map(terms).collect();

    let count = |text: &str| {
        let (all, mut found) = (terms(text), std::collections::BTreeMap::<&String, f32>::new());
        all.iter()
            .filter_map(|it| wanted.get(it))
            .for_each(|it| *found.entry(it).or_default() += 1.0);
        (all.len() as f32, found)
    };
    let counted: Vec<_> = texts.into_iter().map(|text| count(text.as_ref())).collect();
    let total = counted.len() as f32;
    let usual_length = counted.iter().map(|(length, _)| length).sum::<f32>() / total;
    let mut spread = HashMap::<&String, f32>::new();
    for term in counted.iter().flat_map(|(_, found)| found.keys()) {
        *spread.entry(term).or_default() += 1.0;
    }

    let scored = counted.iter().enumerate().filter(|(_, (_, found))| !found.is_empty());
    let mut scored: Vec<(usize, f32)> = Vec::from_iter(scored.map(|(index, (length, found))| {
        let damping = SATURATION * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * length / usual_length);
        let rarity = |term| ((total + 1.0) / (spread[term] + 0.5)).ln();
        (index, found.iter().map(|(term, times)| rarity(term) * times / (times + damping)).sum())
    }));
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored.into_iter().map(|(index, _)| index).collect()
}

/// Stems, and in scripts without spaces each pair of neighbours, since one character there says little.
fn terms(text: &str) -> Vec<String> {
    let words = search::words(text);
    let is_glyph = |word: &String| word.chars().count() == 1 && word.len() > 2;
    let mut terms = Vec::new();
    for run in words.chunk_by(|a, b| is_glyph(a) && is_glyph(b)) {
        match run {
            [word] if FILLERS.split(' ').any(|filler| filler == word) => {}
            [word] => terms.push(stem(word).into()),
            glyphs => terms.extend(glyphs.windows(2).map(<[String]>::concat)),
        }
    }
    terms
}

/// Crude, but the same on both sides: "invoices" and "invoiced" meet at "invoic".
fn stem(word: &str) -> &str {
    fn without<'a>(word: &'a str, ending: &str) -> Option<&'a str> {
        let stem = word.strip_suffix(ending).filter(|stem| stem.len() >= SHORTEST_STEM)?;
        (ending != "s" || !stem.ends_with(['s', 'u'])).then_some(stem)
    }
    let stem = ENDINGS.iter().find_map(|ending| without(word, ending)).unwrap_or(word);
    without(stem, "e").or_else(|| without(stem, "y")).unwrap_or(stem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rare_words_count_most_and_fillers_not_at_all() {
        let texts = ["The team meets on Monday", "The team deploys on Friday", "It is what it is"];
        assert_eq!(rank("When is the team's deployment?", texts), [1, 0]);
        assert_eq!(rank("What is it?", texts), [0; 0]);
        assert_eq!(rank("anything", [""; 0]), [0; 0]);
    }

    #[test]
    fn forms_of_a_word_meet() {
        for (question, text) in [
            ("invoices", "invoiced"),
            ("countries", "Country"),
            ("addresses", "address"),
            ("statuses", "status"),
            ("cafe", "Le café"),
            ("net revenue", "net_revenue"),
            ("매출은 얼마", "순매출"),
            ("收入是多少", "净收入"),
        ] {
            assert_eq!(rank(question, ["nothing", text]), [1], "{question}");
        }
    }
}
