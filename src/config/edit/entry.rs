//! An entry to add.

use super::Written;

/// A section that holds entries by name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Section {
    /// `agents`.
    Agents,
    /// `providers`.
    Providers,
}

/// A named entry of a section.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NewEntry {
    /// Where it goes, after those that are there.
    pub section: Section,
    /// A name that the section does not have yet.
    pub name: String,
    /// Keys and their values. A `${NAME}` in a value stays text.
    pub fields: Vec<(&'static str, String)>,
}

impl NewEntry {
    pub(super) fn path(&self) -> [&str; 2] {
        let section = match self.section {
            Section::Agents => "agents",
            Section::Providers => "providers",
        };
        [section, &self.name]
    }

    pub(super) fn value(&self) -> Written {
        let literal = |text: &str| Written::Text(text.replace("${", "$${"));
        Written::Section(self.fields.iter().map(|(key, it)| ((*key).into(), literal(it))).collect())
    }
}
