//! The one list of toolkits. It is here because the configuration, far below them, must know their names.

/// Calls `$then!` with the name of each folder in `src/toolkits` that has a `Kit`.
macro_rules! with_toolkits {
    ($then:ident) => {
        $then! { data, memory, browser }
    };
}
pub(crate) use with_toolkits;

macro_rules! names {
    ($($name:ident),*) => {
        /// What an agent's `tools` may name, beside its MCP servers.
        pub const TOOLKITS: &[&str] = &[$(stringify!($name)),*];
    };
}
with_toolkits!(names);

/// Carries a session's token to its `sidekicks mcp`.
pub const TOKEN_VARIABLE: &str = "SIDEKICKS_TOOLKIT_TOKEN";
