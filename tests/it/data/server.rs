//! A throwaway PostgreSQL or MariaDB on loopback, with a certificate of its own.

use std::fs;
use std::io::Write;
use std::net::TcpListener;
use std::os::unix::fs::chown;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

use rustix::process::Signal;

use crate::installed::installed;
use crate::sandbox::{eventually, signal};

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;
/// The administrator's and the reader's. In an address, it must be escaped.
pub const PASSWORD: &str = "s3cret/p@ss+w0rd";
pub const ESCAPED: &str = "s3cret%2Fp%40ss+w0rd";

const CERTIFICATES: &str = "
    key='-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes'
    printf '[req]\\ndistinguished_name=name\\n[name]\\n[ca]\\nbasicConstraints=critical,CA:true\\n' >openssl.cnf
    printf '[server]\\nsubjectAltName=IP:127.0.0.1\\n' >>openssl.cnf
    for name in ca stranger; do
      openssl req -config openssl.cnf -x509 -sha256 -extensions ca $key -subj /CN=$name -keyout $name.key -out $name.pem
    done
    openssl req -config openssl.cnf $key -subj /CN=server -keyout server.key -out server.csr
    openssl x509 -req -sha256 -in server.csr -CA ca.pem -CAkey ca.key -set_serial 1 -extfile openssl.cnf \
      -extensions server -out server.pem
    chmod 600 server.key";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Postgres,
    Mariadb,
}

/// Has the database `shop`, and the accounts `boss`, who may do anything, and `reader`. Stops when dropped.
pub struct Server {
    kind: Kind,
    port: u16,
    process: Option<Child>,
    folder: tempfile::TempDir,
}

impl Server {
    pub fn start(kind: Kind) -> Self {
        // Not under TMPDIR, which only its owner may enter, and which on a Mac is too long for a socket's path.
        let folder = tempfile::tempdir_in("/tmp").unwrap();
        if rustix::process::geteuid().is_root() {
            chown(folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut server = Self { kind, port, process: None, folder };
        succeed(server.command("/bin/sh".into()).args(["-ec", CERTIFICATES]), "");
        match kind {
            Kind::Postgres => server.set_up_postgres(),
            Kind::Mariadb => server.set_up_mariadb(),
        }
        server
    }

    fn set_up_postgres(&mut self) {
        let arguments = "-D data -U admin -E UTF8 --no-locale --no-sync --auth-local trust --auth-host scram-sha-256";
        succeed(self.program("initdb").args(arguments.split(' ')), "");
        self.resume();
        let accounts = format!(
            "CREATE USER boss SUPERUSER PASSWORD '{PASSWORD}'; CREATE USER reader PASSWORD '{PASSWORD}';
             CREATE DATABASE shop;\n\\c shop\n{} GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader;",
            include_str!("cases/postgres.sql")
        );
        succeed(&mut self.client("postgres"), &accounts);
    }

    fn set_up_mariadb(&mut self) {
        let mut install = self.program("mariadb-install-db");
        install.args(self.mariadb_options()).arg(format!("--basedir={}", self.prefix().display()));
        succeed(
            install.args(["--auth-root-authentication-method=normal", "--skip-test-db", "--force"]),
            "",
        );
        self.resume();
        let accounts = format!(
            "CREATE USER boss IDENTIFIED BY '{PASSWORD}', reader IDENTIFIED BY '{PASSWORD}'; CREATE DATABASE shop;
             GRANT ALL ON *.* TO boss; GRANT SELECT ON shop.* TO reader; USE shop;\n{}",
            include_str!("cases/mysql.sql")
        );
        succeed(&mut self.client("mysql"), &accounts);
    }

    fn mariadb_options(&self) -> Vec<String> {
        let options = "--no-defaults --datadir=HERE/data --innodb-log-file-size=4M --innodb-buffer-pool-size=16M \
                       --innodb-flush-method=nosync --debug-no-sync --character-set-server=utf8mb4";
        self.words(options)
    }

    /// Starts the process, and waits until it answers.
    pub fn resume(&mut self) {
        let (mut command, database) = match self.kind {
            Kind::Postgres => {
                let options = "-D data -h 127.0.0.1 -p PORT -k HERE -F -c ssl=on -c ssl_cert_file=HERE/server.pem \
                               -c ssl_key_file=HERE/server.key -c shared_buffers=16MB";
                let mut command = self.program("postgres");
                command.args(self.words(options));
                (command, "postgres")
            }
            Kind::Mariadb => {
                let options = "--bind-address=127.0.0.1 --port=PORT --socket=HERE/socket --ssl-cert=HERE/server.pem \
                               --ssl-key=HERE/server.key";
                let mut command = self.program("mariadbd");
                command.args(self.mariadb_options()).args(self.words(options));
                (command, "mysql")
            }
        };
        let log = fs::File::create(self.path("log")).unwrap();
        let mut process =
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log).spawn().unwrap();
        eventually("the server answers", || {
            assert!(
                process.try_wait().unwrap().is_none(),
                "{:?}",
                fs::read_to_string(self.path("log"))
            );
            finish(&mut self.client(database), "").status.success()
        });
        self.process = Some(process);
    }

    pub fn stop(&mut self) {
        if let Some(mut process) = self.process.take() {
            signal(
                process.id(),
                if self.kind == Kind::Postgres { Signal::QUIT } else { Signal::KILL },
            );
            process.wait().unwrap();
        }
    }

    /// The address of `shop`, for `account`: a user, and perhaps a password.
    pub fn url(&self, account: &str) -> String {
        let scheme = if self.kind == Kind::Postgres { "postgres" } else { "mysql" };
        format!("{scheme}://{account}@127.0.0.1:{}/shop", self.port)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// What the server's own client prints for `sql`, with every right.
    #[track_caller]
    pub fn run(&self, sql: &str) -> String {
        succeed(&mut self.client("shop"), sql)
    }

    fn client(&self, database: &str) -> Command {
        let (name, options) = match self.kind {
            Kind::Postgres => ("psql", "-XAtq -v ON_ERROR_STOP=1 -h HERE -p PORT -U admin"),
            Kind::Mariadb => ("mariadb", "--no-defaults -N -u root -S HERE/socket"),
        };
        let mut command = self.program(name);
        command.args(self.words(options)).arg(database);
        command
    }

    fn words(&self, options: &str) -> Vec<String> {
        let (port, here) = (self.port.to_string(), self.folder.path().to_str().unwrap());
        options
            .split_whitespace()
            .map(|it| it.replace("PORT", &port).replace("HERE", here))
            .collect()
    }

    fn prefix(&self) -> PathBuf {
        installed(if self.kind == Kind::Postgres {
            "SIDEKICKS_TEST_POSTGRES"
        } else {
            "SIDEKICKS_TEST_MARIADB"
        })
    }

    fn program(&self, name: &str) -> Command {
        let places = ["bin", "sbin"].map(|folder| self.prefix().join(folder).join(name));
        self.command(
            places
                .into_iter()
                .find(|it| it.exists())
                .unwrap_or_else(|| panic!("there is no {name}")),
        )
    }

    fn command(&self, program: PathBuf) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("PATH", "/usr/bin:/bin")
            .env("LC_ALL", "C")
            .current_dir(self.folder.path());
        if rustix::process::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }
}

fn finish(command: &mut Command, input: &str) -> Output {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

#[track_caller]
fn succeed(command: &mut Command, input: &str) -> String {
    let output = finish(command, input);
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap().trim().into()
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}
