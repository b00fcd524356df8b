//! What a draft needs of the runtime: copies of its attachments, saved prompts, and the names of files.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::Timestamp;

use super::{Channels, file_search};
use crate::api::{
    Attachment, AttachmentSource, Code, Image, MAX_NAME_CHARS, Part, Problem, Reply, SavedPrompt,
};
use crate::files;
use crate::store::{Write, read_attachable};
use crate::threads::blocking;

const MAX_PROMPT_BYTES: usize = 100_000;

impl Channels {
    /// Stores a copy of a file. One for a `draft` outlasts a restart before it is sent.
    pub async fn attach(&self, source: AttachmentSource, draft: bool) -> Result<Reply, Problem> {
        let store = self.store.clone();
        let attachment = blocking(move || {
            let (name, bytes) = read(source)?;
            store.add_attachment(&name, &bytes)
        });
        let attached = vec![attachment.await?];
        if draft { self.keep_attachments(attached).await } else { Ok(Reply::Attachments(attached)) }
    }

    /// Holds these copies for a draft, and answers with those that still exist.
    pub async fn keep_attachments(&self, mut kept: Vec<Attachment>) -> Result<Reply, Problem> {
        kept.retain(|attachment| self.store.has_attachment(attachment));
        let mut write = Write::default();
        kept.iter().for_each(|attachment| write.hold_attachment(attachment, Timestamp::now()));
        self.store.commit(write).await?;
        Ok(Reply::Attachments(kept))
    }

    /// Deletes these copies, but for those that a message has.
    pub async fn discard_attachments(&self, attachments: &[Attachment]) -> Result<(), Problem> {
        let mut write = Write::default();
        attachments.iter().for_each(|attachment| write.release_attachment(attachment));
        self.store.commit(write).await
    }

    /// An attached picture itself.
    pub async fn attached_picture(&self, attachment: Attachment) -> Result<Reply, Problem> {
        let store = self.store.clone();
        blocking(move || {
            let bytes = store.read_attachment(&attachment)?;
            let mime = files::image_type(&bytes)
                .ok_or_else(|| Problem::new(Code::BadRequest).because("it is not a picture"))?;
            Ok(Reply::Picture(Image { mime: mime.into(), data: STANDARD.encode(bytes) }))
        })
        .await
    }

    /// A message's parts for these attachments, if they exist and are within the limits.
    pub(super) fn attached_parts(&self, attachments: &[Attachment]) -> Result<Vec<Part>, Problem> {
        Attachment::check_limits(attachments.iter().map(|it| it.size))?;
        let part = |it: &Attachment| {
            let is_stored = self.store.has_attachment(it);
            is_stored.then(|| Part::Attachment(it.clone())).ok_or_else(|| it.missing())
        };
        attachments.iter().map(part).collect()
    }

    /// The files in a channel's folder that `query` may be the start or a piece of.
    pub async fn find_files(&self, channel: &str, query: String) -> Result<Reply, Problem> {
        let folder = self.venue(self.directory.lock().await.channel(channel)?).folder;
        let (paths, cut) = blocking(move || Ok(file_search::find(&folder, &query))).await?;
        Ok(Reply::Files { paths, cut })
    }

    /// Every saved prompt.
    pub fn saved_prompts(&self) -> Result<Reply, Problem> {
        self.store.saved_prompts().map(Reply::SavedPrompts)
    }

    /// Saves a new prompt, or one that `replaces` another. It never overwrites any other.
    pub async fn save_prompt(
        &self,
        SavedPrompt { name, text }: SavedPrompt,
        replaces: Option<&str>,
    ) -> Result<Reply, Problem> {
        let name = prompt_name(&name)?;
        if text.trim().is_empty() || text.len() > MAX_PROMPT_BYTES {
            return Err(Problem::new(Code::PromptText).with("limit", MAX_PROMPT_BYTES / 1000));
        }
        let is_own = replaces.is_some_and(|old| old.to_lowercase() == name.to_lowercase());
        if !is_own && self.store.saved_prompt(&name)?.is_some() {
            return Err(Problem::new(Code::PromptExists).with("name", name));
        }
        let mut write = Write::default();
        replaces.into_iter().for_each(|old| write.remove_saved_prompt(old));
        write.saved_prompt(&SavedPrompt { name, text });
        self.store.commit(write).await?;
        self.saved_prompts()
    }

    /// Deletes a prompt, if it exists.
    pub async fn delete_prompt(&self, name: &str) -> Result<Reply, Problem> {
        let mut write = Write::default();
        write.remove_saved_prompt(name);
        self.store.commit(write).await?;
        self.saved_prompts()
    }
}

fn read(source: AttachmentSource) -> Result<(String, Vec<u8>), Problem> {
    match source {
        AttachmentSource::File { path } => {
            let bytes = read_attachable(Path::new(&path))?;
            Ok((path, bytes))
        }
        AttachmentSource::Bytes { name, data } => {
            let bytes = STANDARD.decode(data);
            let bytes = bytes.map_err(|error| Problem::new(Code::BadRequest).because(error))?;
            Attachment::check_limits([bytes.len()].into_iter())?;
            Ok((name, bytes))
        }
    }
}

/// As it is typed after `/`, which a space would end.
fn prompt_name(written: &str) -> Result<String, Problem> {
    let words: Vec<_> = written.trim().trim_start_matches('/').split_whitespace().collect();
    let name = words.join("-");
    let fits = (1..=MAX_NAME_CHARS).contains(&name.chars().count());
    if fits && !name.contains(|c: char| c == '/' || c.is_control()) {
        return Ok(name);
    }
    Err(Problem::new(Code::PromptName).with("limit", MAX_NAME_CHARS))
}
