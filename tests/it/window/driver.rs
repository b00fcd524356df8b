//! Looks into the real page through WebKitWebDriver, which only a debug build lets in.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::Stdio;

use serde_json::{Value, json};

use super::app::App;
use super::desk::Owned;
use crate::sandbox::{eventually, wait_for};

/// A session on the popover's page.
pub struct Driver {
    address: SocketAddr,
    session: String,
    _process: Owned,
}

impl Driver {
    /// Launches `app`, and attaches to it.
    pub fn launch(app: &mut App) -> Self {
        let [inspector, address] = [(); 2]
            .map(|()| TcpListener::bind("127.0.0.1:0").unwrap())
            .map(|free| free.local_addr().unwrap());
        app.launch_with(app.command(&[]).env("WEBKIT_INSPECTOR_SERVER", inspector.to_string()));
        let mut command = app.desk.tool("WebKitWebDriver");
        command.arg(format!("--port={}", address.port())).arg(format!("--target={inspector}"));
        let process = Owned::spawn(command.stdout(Stdio::null()));
        eventually("the driver listens", || TcpStream::connect(address).is_ok());
        let opened = post(address, "/session", &json!({"capabilities": {}}));
        Self { address, session: opened["sessionId"].as_str().unwrap().into(), _process: process }
    }

    /// The value of a JavaScript expression, once it has settled.
    #[track_caller]
    pub fn read(&self, expression: &str) -> Value {
        let script = json!({"script": format!("return {expression}"), "args": []});
        post(self.address, &format!("/session/{}/execute/sync", self.session), &script)
    }

    /// Waits until `expression` is neither null nor false, and returns it.
    #[track_caller]
    pub fn until(&self, expression: &str) -> Value {
        wait_for(expression, || {
            Some(self.read(expression)).filter(|it| !it.is_null() && it != false)
        })
    }
}

#[track_caller]
fn post(address: SocketAddr, path: &str, body: &Value) -> Value {
    let (mut stream, body) = (TcpStream::connect(address).unwrap(), body.to_string());
    let head = format!("POST {path} HTTP/1.1\r\nHost: {address}\r\nContent-Length: {}", body.len());
    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();

    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map(|line| line.unwrap().to_lowercase());
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length:")).unwrap();
    let mut answer = vec![0; length.trim().parse().unwrap()];
    reader.read_exact(&mut answer).unwrap();
    let mut answer: Value = serde_json::from_slice(&answer).unwrap();
    assert!(head[0].contains("200"), "{body}: {answer}");
    answer["value"].take()
}
