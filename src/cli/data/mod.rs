//! `sidekicks data`.

mod sources;

use clap::Subcommand;

use super::Outcome;
use crate::paths::Paths;

#[derive(Subcommand)]
pub(super) enum Data {
    /// Run one statement that only reads, and print its rows
    Query(sources::Query),
    /// Print a source's tables, views, columns, keys and comments
    Schema(sources::Schema),
    /// Print the queries that were asked for, oldest first
    Audit(sources::Audit),
    /// List the sources
    Sources {
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Connect to a source, and say what answered
    Test {
        /// A name from `data sources`
        source: String,
    },
    #[command(flatten)]
    Glossary(super::glossary::Action),
}

pub(super) fn run(paths: &Paths, action: Data) -> Outcome {
    match action {
        Data::Query(options) => sources::query(paths, options),
        Data::Schema(options) => sources::schema(paths, options),
        Data::Audit(options) => sources::audit(paths, &options),
        Data::Sources { json } => sources::list(paths, json),
        Data::Glossary(action) => super::glossary::run(paths, action),
        Data::Test { source } => sources::test(paths, source),
    }
}
