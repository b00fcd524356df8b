//! Finds and ends everything that a child started.

use std::collections::HashSet;
use std::os::unix::ffi::OsStrExt;
use std::time::{Duration, Instant};

use rustix::process::Signal;
use sysinfo::{
    Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind,
};

use super::MARK_VARIABLE;

/// How long a process has between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_millis(1500);
/// A process stuck in the kernel cannot be killed, and must not hold up the rest.
const GIVE_UP: Duration = Duration::from_secs(4);

/// Some children and their descendants.
///
/// A process group is not enough, since agents run their tools in sessions of their own. A member is in
/// the session of a child, or has the mark in its environment, or descends from a member.
pub(super) struct Family {
    sessions: Vec<u32>,
    mark: Vec<u8>,
    /// With start times, so that a member is still known once its parent has gone, and a reused pid is not.
    known: HashSet<(Pid, u64)>,
}

impl Family {
    /// The families of these session leaders, and of every process whose mark starts with `mark`.
    pub(super) fn new(sessions: Vec<u32>, mark: &str) -> Self {
        Self { sessions, mark: format!("{MARK_VARIABLE}={mark}").into(), known: HashSet::new() }
    }

    /// Asks the members to end, then kills those that remain. Blocks until none is left.
    pub(super) fn end(mut self) {
        let began = Instant::now();
        let mut asked = HashSet::new();
        let mut pause = Duration::from_millis(5);
        while began.elapsed() < GIVE_UP {
            let members = self.members();
            if members.is_empty() {
                return;
            }
            for pid in members {
                if began.elapsed() >= GRACE {
                    signal(pid, Signal::KILL);
                } else if asked.insert(pid) {
                    signal(pid, Signal::TERM);
                }
            }
            std::thread::sleep(pause);
            pause = (pause * 2).min(Duration::from_millis(100));
        }
    }

    /// Whether the process `pid` is a member.
    pub(super) fn has(mut self, pid: u32) -> bool {
        self.members().contains(&Pid::from_u32(pid))
    }

    fn members(&mut self) -> HashSet<Pid> {
        let mut system = System::new();
        let wanted = ProcessRefreshKind::nothing()
            .without_tasks()
            .with_environ(UpdateKind::Always)
            .with_exe(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let living = system.processes().values().filter(|it| it.status() != ProcessStatus::Zombie);
        let (mut members, mut others): (Vec<_>, Vec<_>) = living.partition(|it| self.claims(it));
        let mut next = 0;
        while let Some(parent) = members.get(next).map(|member| member.pid()) {
            members.extend(others.extract_if(.., |other| other.parent() == Some(parent)));
            next += 1;
        }
        self.known.extend(members.iter().map(|member| (member.pid(), member.start_time())));
        members.iter().map(|member| member.pid()).collect()
    }

    fn claims(&self, process: &Process) -> bool {
        let marked =
            || process.environ().iter().any(|pair| pair.as_bytes().starts_with(&self.mark));
        self.known.contains(&(process.pid(), process.start_time()))
            || process.session_id().is_some_and(|id| self.sessions.contains(&id.as_u32()))
            || (marked() && !is_application(process))
    }
}

/// The resident bytes of the child `leader`, and of each other process of its family. Blocks.
pub fn resident_sizes(leader: u32) -> Vec<u64> {
    let (mut system, pid) = (System::new(), Pid::from_u32(leader));
    let wanted = ProcessRefreshKind::nothing().without_tasks();
    let environ = wanted.with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, environ);
    let mut variables = system.process(pid).into_iter().flat_map(Process::environ);
    let mark =
        variables.find_map(|pair| pair.to_str()?.strip_prefix(MARK_VARIABLE)?.strip_prefix('='));
    // No variable holds a NUL, so a leader that has cleared its environment gets a mark that fits nobody.
    let members = Vec::from_iter(Family::new(vec![leader], mark.unwrap_or("\0")).members());
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&members),
        true,
        wanted.with_memory(),
    );
    members.iter().filter_map(|pid| system.process(*pid)).map(Process::memory).collect()
}

/// Whether the process exists and has not exited. One that nobody has reaped yet has exited.
pub fn is_running(pid: u32) -> bool {
    let (mut system, pid) = (System::new(), Pid::from_u32(pid));
    let wanted = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, wanted);
    system.process(pid).is_some_and(|process| process.status() != ProcessStatus::Zombie)
}

/// macOS's `open` hands its environment to the app that it launches, and that app is the person's.
fn is_application(process: &Process) -> bool {
    let exe = process.exe().map(|exe| exe.to_string_lossy()).unwrap_or_default();
    // Python, Xcode's tools and our own command line live inside bundles, yet are ordinary programs.
    let is_ordinary =
        exe.contains("Python.app") || exe.contains("/Developer/") || exe.ends_with("/sidekicks");
    exe.contains(".app/Contents/") && !is_ordinary
}

fn signal(pid: Pid, signal: Signal) {
    if let Some(pid) = i32::try_from(pid.as_u32()).ok().and_then(rustix::process::Pid::from_raw) {
        // It may have ended since the scan.
        let _ = rustix::process::kill_process(pid, signal);
    }
}
