//! All that the configuration says about one agent's process. When it changes, the agent restarts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use agent_client_protocol_schema::v1 as acp;

use super::quirks::Quirks;
use crate::api::{Code, Problem, TOKEN_VARIABLE, TOOLKITS};
use crate::config::{AgentConfig, AgentKind, Builtin, Config, Permissions, Program};
use crate::paths::{self, Paths};
use crate::shell_path::ShellEnvironment;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Profile {
    pub name: String,
    kind: AgentKind,
    builtin: Option<Builtin>,
    pub instructions: Option<String>,
    pub permissions: Permissions,
    /// Our variables, files and programs do not reach it.
    pub is_remote: bool,
    servers: BTreeMap<String, Program>,
    toolkits: Vec<String>,
}

/// The command that runs `agent` as the runtime does, to which a terminal login adds its arguments.
pub fn command_of(
    agent: &AgentConfig,
    paths: &Paths,
    shell: &ShellEnvironment,
) -> Result<Command, Problem> {
    Profile::new(agent, &Config::default()).command(paths, shell)
}

impl Profile {
    pub(super) fn new(agent: &AgentConfig, config: &Config) -> Self {
        let servers = config.mcp_servers.iter().filter(|(name, _)| agent.tools.contains(name));
        Self {
            name: agent.name.clone(),
            kind: agent.kind.clone(),
            builtin: config.builtin(agent),
            instructions: agent.instructions.clone(),
            permissions: agent.permissions,
            is_remote: agent.remote,
            servers: servers.map(|(name, server)| (name.clone(), server.clone())).collect(),
            toolkits: agent
                .tools
                .iter()
                .filter(|it| TOOLKITS.contains(&it.as_str()))
                .cloned()
                .collect(),
        }
    }

    pub(super) fn is_builtin(&self) -> bool {
        self.program().is_none()
    }

    fn program(&self) -> Option<&Program> {
        match &self.kind {
            AgentKind::Program(program) => Some(program),
            AgentKind::Builtin { .. } => None,
        }
    }

    /// The command as it was configured. It may hold secrets.
    pub(super) fn command_line(&self) -> String {
        if self.builtin.is_some() {
            return shell_words::join(["sidekicks", "agent", &self.name]);
        }
        let words =
            self.program().into_iter().flat_map(|it| [&it.command].into_iter().chain(&it.args));
        shell_words::join(words)
    }

    pub(super) fn command(
        &self,
        paths: &Paths,
        shell: &ShellEnvironment,
    ) -> Result<Command, Problem> {
        let program = match self.program() {
            Some(program) => program,
            None => &self.own_program(paths, shell)?,
        };
        let executable = find(shell, program).ok_or_else(|| {
            let missing = self.problem(Code::AgentNotInstalled).with("command", &program.command);
            missing.because(format!("PATH: {}", shell.path().display()))
        })?;
        // Relative paths among the arguments start from the configuration's folder, like all others in it.
        let folder =
            paths.config().parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new("/"));
        let mut command = Command::new(executable);
        command
            .args(&program.args)
            .current_dir(folder)
            .env("PWD", folder)
            .env("PATH", shell.path());
        if self.permissions != Permissions::Allow {
            command.envs(Quirks::all_asking_env().filter(|(name, _)| !self.sets(name)));
        }
        command.envs(&program.env);
        Ok(command)
    }

    /// `sidekicks agent NAME`, with its settings in its environment.
    fn own_program(&self, paths: &Paths, shell: &ShellEnvironment) -> Result<Program, Problem> {
        let executable = paths::sibling_executable("sidekicks")
            .map_err(|error| self.problem(Code::AgentStartFailed).because(error))?;
        let places =
            paths.environment().map(|(name, path)| (name, path.to_string_lossy().into_owned()));
        let settings = self.builtin.iter().flat_map(|builtin| builtin.environment(shell));
        Ok(Program {
            command: executable.to_string_lossy().into(),
            args: ["agent", "--", &self.name].map(String::from).into(),
            env: places
                .into_iter()
                .chain(settings)
                .map(|(name, value)| (name.into(), value))
                .collect(),
        })
    }

    /// Whether the variables that make such an agent ask are ours, and reach it.
    pub(super) fn passes_asking_env(&self, quirks: &Quirks) -> bool {
        !self.is_remote && !quirks.asking_env.keys().any(|it| self.sets(it))
    }

    /// A value of the person's own is never replaced, since it may hold their bans.
    fn sets(&self, variable: &str) -> bool {
        std::env::var_os(variable).is_some()
            || self.program().is_some_and(|it| it.env.contains_key(variable))
    }

    /// Its MCP servers with absolute commands, as the protocol wants them. A missing one is in `notes`.
    pub(super) fn servers(&self, shell: &ShellEnvironment) -> Vec<acp::McpServer> {
        let servers = self.servers.iter().filter_map(|(name, server)| {
            let mut env = server.env.clone();
            if !self.is_remote {
                env.entry("PATH".into()).or_insert_with(|| shell.path().to_string_lossy().into());
            }
            let env = env.into_iter().map(|(name, value)| acp::EnvVariable::new(name, value));
            let stdio = acp::McpServerStdio::new(name, self.find_server(shell, server)?);
            Some(acp::McpServer::Stdio(stdio.args(server.args.clone()).env(env.collect())))
        });
        servers.collect()
    }

    /// The toolkits that it is given. Their relay reaches the runtime's socket only on this machine.
    pub(super) fn toolkits(&self) -> &[String] {
        if self.is_remote { &[] } else { &self.toolkits }
    }

    /// `sidekicks mcp` for each of its toolkits, as the session with `token` is to start them.
    pub(super) fn relays(&self, paths: &Paths, token: &str) -> Vec<acp::McpServer> {
        let places = paths.environment().map(|(name, path)| (name, path.to_string_lossy()));
        let variables = places.into_iter().chain([(TOKEN_VARIABLE, token.into())]);
        let env: Vec<_> =
            variables.map(|(name, value)| acp::EnvVariable::new(name, value)).collect();
        let executable =
            paths::sibling_executable("sidekicks").unwrap_or_else(|_| "sidekicks".into());
        let relay = |name: &String| {
            let stdio = acp::McpServerStdio::new(name, &executable).env(env.clone());
            acp::McpServer::Stdio(stdio.args(vec!["mcp".into(), name.clone()]))
        };
        self.toolkits().iter().map(relay).collect()
    }

    fn find_server(&self, shell: &ShellEnvironment, server: &Program) -> Option<PathBuf> {
        if self.is_remote { Some(server.command.as_str().into()) } else { find(shell, server) }
    }

    /// What the person should know about how it is started.
    pub(super) fn notes(&self, shell: &ShellEnvironment) -> Vec<Problem> {
        if self.is_remote {
            let lost = self.problem(Code::ToolkitRemote).with_list("toolkits", &self.toolkits);
            return (!self.toolkits.is_empty()).then_some(lost).into_iter().collect();
        }
        let inherited = std::env::vars_os().filter(|(_, value)| !value.is_empty());
        let mut keys: Vec<_> = inherited.filter_map(|(name, _)| name.into_string().ok()).collect();
        keys.retain(|name| {
            name.ends_with("_API_KEY")
                && self.program().is_some_and(|it| !it.env.contains_key(name))
        });
        keys.sort();
        let passed = (!keys.is_empty())
            .then(|| self.problem(Code::ApiKeyPassed).with("variable", keys.join(", ")));

        let missing = self.servers.iter().filter(|(_, server)| find(shell, server).is_none());
        let missing = missing.map(|(name, server)| {
            self.problem(Code::McpServerMissing)
                .with("server", name)
                .with("command", &server.command)
        });
        passed.into_iter().chain(missing).collect()
    }

    pub(super) fn problem(&self, code: Code) -> Problem {
        Problem::new(code).with("agent", &self.name)
    }
}

/// A program's own `env.PATH` comes first, as it would in a shell.
fn find(shell: &ShellEnvironment, program: &Program) -> Option<PathBuf> {
    let own = program
        .env
        .get("PATH")
        .and_then(|path| which::which_in(&program.command, Some(path), "/").ok());
    own.or_else(|| shell.find_program(&program.command))
}
