//! What a connection from the browser may ask.

use crate::api::{AttachmentSource, BrowserRequest, Command, SourceRequest};

/// Whether `request` gives agents something, or speaks for a browser. Anyone may stop or look.
pub(super) fn is_for_the_person(request: &BrowserRequest) -> bool {
    !matches!(request, BrowserRequest::Status | BrowserRequest::Log { .. } | BrowserRequest::Stop)
}

/// Whether a side panel is refused `command`: it concerns keys, settings, files by their path, or the connection.
pub(super) fn is_kept_from_panels(command: &Command) -> bool {
    if let Command::Sources { request } = command {
        return !matches!(
            **request,
            SourceRequest::Query { .. }
                | SourceRequest::Schema { .. }
                | SourceRequest::Audit { .. }
        );
    }
    if let Command::Glossary { request } = command {
        return request.names_a_file();
    }
    matches!(
        command,
        Command::Settings { .. }
            | Command::TestKey { .. }
            | Command::AddAgent { .. }
            | Command::Survey
            | Command::Import { .. }
            | Command::Adopt { .. }
            | Command::ExportFile { .. }
            | Command::Attach { source: AttachmentSource::File { .. }, .. }
            | Command::Mcp { .. }
            | Command::Desktop { .. }
            | Command::Browser { request: BrowserRequest::Install | BrowserRequest::Link { .. } }
    )
}
