//! Where a configuration, its database, its logs and its socket live.

use std::fs::{self, DirBuilder, File, OpenOptions, Permissions, TryLockError};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};

use sha2::{Digest, Sha256};

/// Names the configuration file.
pub const CONFIG_VARIABLE: &str = "SIDEKICKS_CONFIG";
/// Names the data folder.
pub const HOME_VARIABLE: &str = "SIDEKICKS_HOME";

/// The folder of attached files, inside that of the database.
pub const ATTACHMENTS: &str = "attachments";
/// The folder of the built-in agents' sessions, beside that of the database.
pub const SESSIONS: &str = "sessions";

/// The file of a built-in agent's session in that `folder`.
pub fn session_file(folder: &Path, id: ulid::Ulid) -> PathBuf {
    folder.join(format!("{id}.jsonl"))
}

/// macOS allows 104 bytes with the terminator, and Linux a few more.
const MAX_SOCKET_PATH: usize = 103;

/// The places of one instance, which is one configuration file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Paths {
    config: PathBuf,
    home: PathBuf,
    instance: PathBuf,
}

impl Paths {
    /// The places for `config`, or else the file that the environment names, or else the default one.
    pub fn resolve(config: Option<&Path>) -> io::Result<Self> {
        let config = match config.map(Path::to_owned).or_else(|| variable(CONFIG_VARIABLE)) {
            Some(path) => path,
            None => default_config()?,
        };
        let home = match variable(HOME_VARIABLE) {
            Some(path) => path,
            None => default_home()?,
        };
        Self::new(&config, &home)
    }

    /// The places for `config` inside the data folder `home`. Nothing is created.
    pub fn new(config: &Path, home: &Path) -> io::Result<Self> {
        let config = std::path::absolute(expand_home(config))?;
        // The file's own name is kept, so that retargeting a symlinked dotfile keeps the history.
        let config = match (config.parent(), config.file_name()) {
            (Some(folder), Some(name)) => real_folder(folder).join(name),
            _ => config,
        };
        let home = real_folder(&std::path::absolute(expand_home(home))?);
        let instance = home.join("instances").join(digest(&config));
        Ok(Self { config, home, instance })
    }

    /// The places of the instance in `folder`, which was made for `config`.
    pub fn of_instance(&self, config: &Path, folder: PathBuf) -> Self {
        Self { config: config.into(), home: self.home.clone(), instance: folder }
    }

    /// The configuration file: its real folder and its own name.
    pub fn config(&self) -> &Path {
        &self.config
    }

    /// The data folder, which all instances share.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// This instance's folder inside the data folder.
    pub fn instance(&self) -> &Path {
        &self.instance
    }

    /// The folder of the database.
    pub fn store(&self) -> PathBuf {
        self.instance.join("store")
    }

    /// The folder of the copies of attached files.
    pub fn attachments(&self) -> PathBuf {
        self.store().join(ATTACHMENTS)
    }

    /// The copy that `place` names, by its absolute path or its `file:` address. Never a folder of them.
    pub fn attached_file(&self, place: &Path) -> Option<PathBuf> {
        let address = place.to_str().and_then(|text| url::Url::parse(text).ok());
        let path = address.and_then(|it| it.to_file_path().ok()).unwrap_or_else(|| place.into());
        confine(&self.attachments(), &path).filter(|real| path.is_absolute() && real.is_file())
    }

    /// The search index.
    pub fn search_index(&self) -> PathBuf {
        self.instance.join("search/index.sqlite")
    }

    /// The folder for copies of what is being imported. The runtime empties it when it starts.
    pub fn copies(&self) -> PathBuf {
        self.instance.join("imports")
    }

    /// A free name in that folder, which is created if need be.
    pub fn new_copy(&self) -> io::Result<PathBuf> {
        create_private(&self.copies())?;
        Ok(self.copies().join(ulid::Ulid::generate().to_string()))
    }

    /// The folder of the tasks' worktrees.
    pub fn worktrees(&self) -> PathBuf {
        self.instance().join("worktrees")
    }

    /// The folder of the logs.
    pub fn logs(&self) -> PathBuf {
        self.instance.join("logs")
    }

    /// The folder of a channel that has no `cwd`.
    pub fn channel_folder(&self, channel_id: u64) -> PathBuf {
        self.instance.join("channels").join(channel_id.to_string())
    }

    /// The runtime's socket: in the instance's folder, or under `/tmp` when that path is too long.
    pub fn socket(&self) -> PathBuf {
        self.socket_named("socket", "")
    }

    /// The socket of the process that runs local models, placed like the runtime's.
    pub fn model_socket(&self) -> PathBuf {
        self.socket_named("model", "-model")
    }

    fn socket_named(&self, name: &str, suffix: &str) -> PathBuf {
        let near = self.instance.join(name);
        if near.as_os_str().len() <= MAX_SOCKET_PATH {
            return near;
        }
        // Not TMPDIR, which differs between a terminal and an app that the system launched.
        let user = rustix::process::geteuid().as_raw();
        PathBuf::from(format!("/tmp/sidekicks-{user}/{}{suffix}", digest(&self.instance)))
    }

    /// Creates the folders, private to the user, and notes which configuration they belong to.
    pub fn create(&self) -> io::Result<()> {
        create_private(&self.logs())?;
        tighten(&self.home)?;
        tighten(&self.instance)?;
        let origin = self.instance.join("origin");
        // A full disk may have left it empty.
        if !origin.metadata().is_ok_and(|file| file.len() > 0) {
            fs::write(origin, self.config.as_os_str().as_bytes())?;
        }
        Ok(())
    }

    /// Takes the lock `name` for as long as the returned file is open. `None` if another process has it.
    pub fn try_lock(&self, name: &str) -> io::Result<Option<File>> {
        let file = private_file().write(true).open(self.instance.join(format!("{name}.lock")))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// The variables that lead another Sidekicks process to these same places.
    pub fn environment(&self) -> [(&'static str, &Path); 2] {
        [(CONFIG_VARIABLE, &self.config), (HOME_VARIABLE, &self.home)]
    }
}

/// `~/.config/sidekicks/sidekicks.yaml`, on every platform.
pub fn default_config() -> io::Result<PathBuf> {
    let home = dirs::home_dir().ok_or_else(no_home)?;
    Ok(home.join(".config/sidekicks/sidekicks.yaml"))
}

fn default_home() -> io::Result<PathBuf> {
    let name = if cfg!(target_os = "macos") { "Sidekicks" } else { "sidekicks" };
    Ok(dirs::data_dir().ok_or_else(no_home)?.join(name))
}

fn no_home() -> io::Error {
    io::Error::other("the home folder is unknown; set HOME")
}

/// The executable `name` that was installed beside the running one.
pub fn sibling_executable(name: &str) -> io::Result<PathBuf> {
    let own = std::env::current_exe()?;
    Ok(fs::canonicalize(&own).unwrap_or(own).with_file_name(name))
}

/// Replaces a leading `~` with the home folder.
pub fn expand_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) if rest.as_os_str().is_empty() => home,
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}

/// A path for people to read, with `~` for the home folder.
pub fn abbreviate(path: &Path) -> String {
    match dirs::home_dir().and_then(|home| path.strip_prefix(home).ok()) {
        Some(rest) if rest.as_os_str().is_empty() => "~".into(),
        Some(rest) => format!("~/{}", rest.display()),
        None => path.display().to_string(),
    }
}

/// Where `path` really leads, if that is inside `folder`. The file and its last folders need not exist.
pub fn confine(folder: &Path, path: &Path) -> Option<PathBuf> {
    let path = folder.join(path);
    // A dangling symlink counts as existing, and then fails to resolve.
    let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
    let missing = path.strip_prefix(existing).ok()?.components();
    let mut real = fs::canonicalize(existing).ok()?;
    for component in missing {
        let Component::Normal(name) = component else { return None };
        real.push(name);
    }
    real.starts_with(fs::canonicalize(folder).ok()?).then_some(real)
}

/// `path` for people to read: relative to `folder` when it is written as inside it.
pub fn relative(folder: &Path, path: &Path) -> String {
    match path.strip_prefix(folder) {
        Ok(rest) if !rest.as_os_str().is_empty() => rest.display().to_string(),
        _ => abbreviate(path),
    }
}

/// Creates `folder` and its missing parents, readable by the user alone.
pub fn create_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Options that create a missing file readable by the user alone.
pub fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.create(true).mode(0o600);
    options
}

/// Fails unless `folder` is a real folder of the user's that nobody else may enter.
pub fn require_private(folder: &Path) -> io::Result<()> {
    let found = fs::symlink_metadata(folder)?;
    if found.is_dir() && is_ours(&found) && found.mode() & 0o077 == 0 {
        return Ok(());
    }
    let reason = format!("{} is not a private folder of this user", folder.display());
    Err(io::Error::new(io::ErrorKind::PermissionDenied, reason))
}

/// Closes a folder to other users, unless it is one that others rely on, such as `/tmp` or the home folder.
fn tighten(folder: &Path) -> io::Result<()> {
    let found = fs::metadata(folder)?;
    let sticky = found.mode() & 0o1000 != 0;
    let holds_home = dirs::home_dir().is_some_and(|home| home.starts_with(folder));
    if found.mode() & 0o077 == 0 || sticky || holds_home || !is_ours(&found) {
        return Ok(());
    }
    fs::set_permissions(folder, Permissions::from_mode(0o700))
}

fn is_ours(found: &fs::Metadata) -> bool {
    found.uid() == rustix::process::geteuid().as_raw()
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Resolves symlinks as far as `folder` exists, so that the result is the same once it is created.
fn real_folder(folder: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for component in folder.components() {
        if component == Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
        }
        real = fs::canonicalize(&real).unwrap_or(real);
    }
    real
}

fn digest(path: &Path) -> String {
    let hash = Sha256::digest(path.as_os_str().as_bytes());
    hash[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_file_is_known_by_its_real_folder_and_its_own_name() {
        let root = tempfile::tempdir().unwrap();
        let at = |path: &str| Paths::new(&root.path().join(path), root.path()).unwrap();
        fs::create_dir(root.path().join("real")).unwrap();
        symlink("real", root.path().join("alias")).unwrap();
        let before = at("real/new/a.yaml");

        fs::create_dir(root.path().join("real/new")).unwrap();
        symlink("b.yaml", root.path().join("real/new/a.yaml")).unwrap();
        fs::write(root.path().join("real/new/b.yaml"), "").unwrap();

        assert_eq!(before, at("alias/new/../new/a.yaml"));
        assert_ne!(before.instance(), at("real/new/b.yaml").instance());
    }

    #[test]
    fn a_confined_path_cannot_leave_by_dots_or_symlinks() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path().canonicalize().unwrap();
        let folder = root.join("work");
        fs::create_dir_all(folder.join("src")).unwrap();
        fs::create_dir(root.join("work-2")).unwrap();
        for (target, link) in [("..", "up"), ("../nowhere", "dangling"), ("src", "inner")] {
            symlink(target, folder.join(link)).unwrap();
        }
        let confined = |path: &str| confine(&folder, Path::new(path));

        assert_eq!(confined("inner/new/a.rs"), Some(folder.join("src/new/a.rs")));
        assert_eq!(confined("src/../a"), Some(folder.join("a")));
        for path in
            ["../a", "up/a", "dangling", "dangling/a", "new/../../a", "../work-2/a", "/etc/hosts"]
        {
            assert_eq!(confined(path), None, "{path}");
        }
    }

    #[test]
    fn the_folder_name_of_a_configuration_never_changes() {
        assert_eq!(digest(Path::new("abc")), "ba7816bf8f01cfea");
    }

    #[test]
    fn a_deep_data_folder_still_gets_a_usable_socket() {
        let paths =
            Paths::new(Path::new("/a.yaml"), &Path::new("/x").join("deep".repeat(40))).unwrap();
        assert!(paths.socket().as_os_str().len() <= MAX_SOCKET_PATH);
    }
}
