//! The tray icon's menu.

use std::path::{Path, PathBuf};

use sidekicks::api::label;
use sidekicks::autostart::{self, State};
use sidekicks::paths::{Paths, abbreviate};
use tray_icon::menu::{CheckMenuItem, Menu, MenuId, MenuItem, PredefinedMenuItem, Result, Submenu};

use crate::configurations;

/// What a menu item asks for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    Open,
    EditConfiguration,
    SwitchTo(PathBuf),
    ChooseFile,
    StartAtLogin(bool),
    OpenLogs,
    Quit,
}

/// What the menu shows of the world outside the app.
#[derive(Debug)]
pub struct MenuFacts {
    configurations: Vec<PathBuf>,
    starts_at_login: bool,
}

impl MenuFacts {
    /// Asks the disk and the system, so keep it off the window thread.
    pub fn gather(paths: &Paths) -> Self {
        let starts_at_login = matches!(autostart::status(paths), Ok(State::On));
        Self { configurations: configurations::known(paths), starts_at_login }
    }
}

/// The menu, and the items that change.
pub struct TrayMenu {
    pub root: Menu,
    /// An id is the key of the item's text.
    fixed: Vec<MenuItem>,
    switch: Submenu,
    files: Vec<(CheckMenuItem, PathBuf)>,
    login: CheckMenuItem,
    starts_at_login: bool,
}

impl TrayMenu {
    /// The menu, before any facts are known.
    pub fn new() -> Result<Self> {
        let mut fixed = Vec::new();
        let mut item = |key| {
            let item = MenuItem::with_id(key, label(key), true, None);
            fixed.push(item.clone());
            item
        };
        let switch = Submenu::with_items(
            label("menu.switch_configuration"),
            true,
            &[&PredefinedMenuItem::separator(), &item("menu.choose_file")],
        )?;
        let login = CheckMenuItem::new(label("menu.start_at_login"), true, false, None);
        let root = Menu::with_items(&[
            &item("menu.open"),
            &PredefinedMenuItem::separator(),
            &item("menu.edit_configuration"),
            &switch,
            &login,
            &item("menu.open_logs"),
            &PredefinedMenuItem::separator(),
            // The predefined Quit would end the process and leave the runtime running.
            &item("menu.quit"),
        ])?;
        Ok(Self { root, fixed, switch, files: Vec::new(), login, starts_at_login: false })
    }

    /// Words the items again, after a change of language.
    pub fn relabel(&self) {
        self.fixed.iter().for_each(|item| item.set_text(label(item.id().as_ref())));
        self.switch.set_text(label("menu.switch_configuration"));
        self.login.set_text(label("menu.start_at_login"));
    }

    /// Lists and ticks what is true, which also undoes the tick that a click sets by itself.
    pub fn update(&mut self, facts: MenuFacts, current: &Path) -> Result<()> {
        self.starts_at_login = facts.starts_at_login;
        self.login.set_checked(facts.starts_at_login);
        if !self.files.iter().map(|(_, file)| file).eq(&facts.configurations) {
            for (item, _) in self.files.drain(..) {
                self.switch.remove(&item)?;
            }
            for file in facts.configurations {
                let item = CheckMenuItem::new(title(&file), true, file == current, None);
                self.switch.insert(&item, self.files.len())?;
                self.files.push((item, file));
            }
        }
        self.files.iter().for_each(|(item, file)| item.set_checked(file == current));
        Ok(())
    }

    /// What choosing the item `id` asks for.
    pub fn action(&self, id: &MenuId) -> Option<Action> {
        Some(match id.as_ref() {
            "menu.open" => Action::Open,
            "menu.edit_configuration" => Action::EditConfiguration,
            "menu.choose_file" => Action::ChooseFile,
            "menu.open_logs" => Action::OpenLogs,
            "menu.quit" => Action::Quit,
            _ if id == self.login.id() => Action::StartAtLogin(!self.starts_at_login),
            _ => Action::SwitchTo(self.files.iter().find(|(item, _)| item.id() == id)?.1.clone()),
        })
    }
}

/// A single `&` would mark a mnemonic and vanish.
fn title(file: &Path) -> String {
    abbreviate(file).replace('&', "&&")
}
