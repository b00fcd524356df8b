//! Channels: which exist, who is in them, and who answers a message.

mod chains;
mod conversation;
mod declared;
mod directory;
mod file_search;
mod imports;
mod mentions;
mod messages;
mod writing;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio::sync::Mutex;

use crate::api::{Code, Event, Message, MessageId, OptionValue, Problem, Reply, SessionInfo};
use crate::config::Config;
use crate::events::Hub;
use crate::paths::{self, Paths};
use crate::store::{ChannelId, ChannelRecord, Store, Write};
use crate::turns::{Turns, Venue};
use chains::Chains;
use directory::Directory;

/// Every channel of one configuration.
pub struct Channels {
    paths: Paths,
    store: Store,
    hub: Hub,
    turns: Turns,
    chains: Chains,
    /// Held across a flush, so that messages are stored, shown and answered in one order.
    directory: Mutex<Directory>,
}

impl Channels {
    /// Reads the stored channels. They have no agents until [`Channels::configure`].
    pub fn open(paths: Paths, store: Store, hub: Hub, turns: Turns) -> Result<Arc<Self>, Problem> {
        let directory = Directory::new(store.channels()?);
        hub.publish(directory.event());
        Ok(Arc::new(Self {
            paths,
            store,
            hub,
            turns,
            chains: Chains::default(),
            directory: Mutex::new(directory),
        }))
    }

    /// Creates the channels that `config` declares and applies their changed keys. It deletes nothing.
    pub async fn configure(&self, config: Arc<Config>) -> Result<(), Problem> {
        let mut directory = self.directory.lock().await;
        directory.config = config;
        let changed = directory.declared_changes();
        self.save(&mut directory, changed, Write::default()).await
    }

    /// Creates a channel, and returns its name as stored.
    pub async fn create(&self, name: &str, agents: &[String]) -> Result<String, Problem> {
        let mut directory = self.directory.lock().await;
        let channel = directory.draft(name, agents)?;
        self.save(&mut directory, vec![channel.clone()], Write::default()).await?;
        Ok(channel.name)
    }

    /// Replaces a channel's members.
    pub async fn set_members(&self, channel: &str, agents: &[String]) -> Result<(), Problem> {
        let change = |directory: &Directory, old| {
            Ok(ChannelRecord { members: Some(directory.agents(agents)?), ..old })
        };
        self.edit(channel, change).await.map(drop)
    }

    /// Makes `agent` a member of `channel` and the one who answers there, and returns the channel's name.
    ///
    /// If that channel takes no messages the default one does, and failing that a new one.
    pub async fn address(&self, channel: Option<&str>, agent: &str) -> Result<String, Problem> {
        let mut directory = self.directory.lock().await;
        let agent = directory.known_agent(agent)?;
        let open = directory.writable(channel).or_else(|_| directory.writable(None)).cloned();
        let mut channel = open.or_else(|_| directory.draft(&agent, &[]))?;
        if !directory.members(&channel).contains(&agent) {
            channel.members.get_or_insert_default().push(agent.clone());
        }
        channel.addressed = vec![agent];
        self.save(&mut directory, vec![channel.clone()], Write::default()).await?;
        Ok(channel.name)
    }

    /// Renames a channel, and returns the name as stored.
    pub async fn rename(&self, channel: &str, name: &str) -> Result<String, Problem> {
        let change = |directory: &Directory, old: ChannelRecord| {
            self.chains.require_idle(&old)?;
            Ok(ChannelRecord { name: directory.free_name(name, Some(old.id))?, ..old })
        };
        Ok(self.edit(channel, change).await?.name)
    }

    /// Gives a channel a folder, or its own back. Turns under way stay in the one that they began in.
    pub async fn set_folder(&self, channel: &str, folder: Option<&str>) -> Result<(), Problem> {
        let cwd = folder.map(existing_folder).transpose()?;
        self.edit(channel, |_, old| Ok(ChannelRecord { cwd, ..old })).await.map(drop)
    }

    /// Puts a channel away, or brings it back.
    pub async fn archive(&self, channel: &str, archived: bool) -> Result<(), Problem> {
        let change = |_: &Directory, old: ChannelRecord| {
            self.chains.require_idle(&old)?;
            Ok(ChannelRecord { archived, unread: 0, first_unread: None, ..old })
        };
        self.edit(channel, change).await.map(drop)
    }

    /// Deletes a channel and its messages. Its folder may hold the person's work, and stays.
    pub async fn delete(&self, channel: &str) -> Result<(), Problem> {
        let mut directory = self.directory.lock().await;
        let old = directory.channel(channel)?;
        self.chains.require_idle(old)?;
        let (id, declared) = (old.id, old.declared.clone());
        let tombstone = ChannelRecord { id, declared, deleted: true, ..Default::default() };
        self.save(&mut directory, vec![tombstone], self.store.emptying(id)?).await?;
        self.turns.close_sessions(id);
        Ok(())
    }

    /// Stores a divider, after which every member starts a fresh session.
    pub async fn new_topic(&self, channel: &str) -> Result<(), Problem> {
        let mut directory = self.directory.lock().await;
        let old = directory.writable(Some(channel))?;
        let divider = Message::notice(self.store.next_id(), &old.name, Code::NewTopic.into());
        let (id, mut write) = (old.id, Write::default());
        write.message(id, &divider);
        let channel = ChannelRecord { topic: Some(divider.id), ..old.clone() };
        self.save(&mut directory, vec![channel], write).await?;
        self.hub.publish(Event::Message(Box::new(divider)));
        self.turns.close_sessions(id);
        Ok(())
    }

    /// Opens a member's session, and sets one of its options if `choice` says so.
    pub async fn session(
        &self,
        channel: &str,
        agent: &str,
        choice: Option<(String, OptionValue)>,
    ) -> Result<SessionInfo, Problem> {
        let (venue, agent) = {
            let directory = self.directory.lock().await;
            let channel = directory.writable(Some(channel))?;
            (self.venue(channel), directory.member(channel, agent)?)
        };
        self.turns.session(&venue, &agent, choice).await
    }

    /// The person has seen the channel's replies.
    pub async fn mark_read(&self, channel: &str) -> Result<(), Problem> {
        let id = self.directory.lock().await.channel(channel)?.id;
        self.note_unread(id, None).await
    }

    /// The latest `limit` messages older than `before`.
    pub async fn history(
        &self,
        channel: &str,
        before: Option<MessageId>,
        limit: u32,
    ) -> Result<Reply, Problem> {
        let directory = self.directory.lock().await;
        let (messages, more) =
            self.store.history(directory.channel(channel)?, before, limit as usize)?;
        Ok(Reply::History { messages, more })
    }

    /// A folder that cannot be made is reported by the turn that finds it missing.
    fn venue(&self, channel: &ChannelRecord) -> Venue {
        let folder = channel.cwd.clone().unwrap_or_else(|| {
            let own = self.paths.channel_folder(channel.id);
            if let Err(error) = paths::create_private(&own) {
                tracing::warn!(%error, folder = %own.display(), "a channel's folder could not be made");
            }
            own
        });
        Venue { channel: channel.id, topic: channel.topic, folder }
    }

    /// Counts `reply` as unread or, without one, everything as read.
    ///
    /// Not flushed by itself: a count that a crash forgets is not worth a second flush for each turn.
    async fn note_unread(&self, id: ChannelId, reply: Option<MessageId>) -> Result<(), Problem> {
        let mut directory = self.directory.lock().await;
        let Some(old) = directory.by_id(id) else { return Ok(()) };
        let channel = ChannelRecord {
            unread: reply.map_or(0, |_| old.unread.saturating_add(1)),
            first_unread: reply.map(|reply| reply.min(old.first_unread.unwrap_or(reply))),
            ..old.clone()
        };
        if channel == *old {
            return Ok(());
        }
        let mut write = Write::default();
        write.channel(&channel);
        directory.put(channel);
        self.hub.publish(directory.event());
        self.store.stage(write)
    }

    async fn edit(
        &self,
        channel: &str,
        change: impl FnOnce(&Directory, ChannelRecord) -> Result<ChannelRecord, Problem>,
    ) -> Result<ChannelRecord, Problem> {
        let mut directory = self.directory.lock().await;
        let channel = change(&directory, directory.channel(channel)?.clone())?;
        self.save(&mut directory, vec![channel.clone()], Write::default()).await?;
        Ok(channel)
    }

    /// Flushes `channels` together with `write`, and only then makes them current.
    async fn save(
        &self,
        directory: &mut Directory,
        channels: Vec<ChannelRecord>,
        mut write: Write,
    ) -> Result<(), Problem> {
        channels.iter().for_each(|channel| write.channel(channel));
        self.store.commit(write).await?;
        channels.into_iter().for_each(|channel| directory.put(channel));
        self.hub.publish(directory.event());
        Ok(())
    }
}

fn existing_folder(written: &str) -> Result<PathBuf, Problem> {
    let folder = paths::expand_home(Path::new(written));
    if folder.is_absolute() && folder.is_dir() {
        return Ok(folder.components().collect());
    }
    Err(Problem::new(Code::FolderMissing).with("folder", written))
}
