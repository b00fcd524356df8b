//! Reading on from a message, sending it again, and deleting it.

use sidekicks::api::{
    AttachmentSource, Code, Command, Message, MessageId, NewMessage, Part, Reply,
};

use crate::person::snapshot;
use crate::sandbox::{ALICE, ALICE_AND_BOB, Sandbox, eventually};

fn stored(sandbox: &Sandbox) -> Vec<Message> {
    let command = Command::History { channel: "general".into(), before: None, limit: 100 };
    match sandbox.client().call(command) {
        Ok(Reply::History { messages, .. }) => messages,
        other => panic!("no history: {other:?}"),
    }
}

fn delete(sandbox: &Sandbox, id: MessageId) -> Result<(), Code> {
    let command = Command::DeleteMessage { channel: "general".into(), id };
    sandbox.client().call(command).map(drop).map_err(|problem| problem.code)
}

fn resend(sandbox: &Sandbox, id: MessageId, text: &str) -> Result<(), Code> {
    let command = Command::Resend { channel: "general".into(), id, text: text.into() };
    let outcome = sandbox.client().call(command).map(drop).map_err(|problem| problem.code);
    sandbox.settle();
    outcome
}

#[test]
fn history_is_read_forwards_and_stays_in_its_channel() {
    let sandbox = Sandbox::new(&format!("{ALICE}\nchannels: {{ general: {{}}, shop: {{}} }}"));
    sandbox.ask("say one");
    sandbox.ask("say two");
    sandbox.ok(&["ask", "-c", "shop", "say elsewhere"]);
    let all = stored(&sandbox);
    let read = |from: MessageId| {
        sandbox.client().call(Command::HistoryFrom { channel: "general".into(), from, limit: 2 })
    };
    let page = |messages: &[Message], next| Reply::HistoryFrom { messages: messages.into(), next };
    assert_eq!(read(all[1].id).unwrap(), page(&all[1..3], Some(all[3].id)));
    assert_eq!(read(all[2].id).unwrap(), page(&all[2..], None));

    assert_eq!(delete(&sandbox, all[2].id), Ok(()));
    assert_eq!(read(all[2].id).unwrap(), page(&all[3..], None));
}

#[test]
fn a_deleted_message_stays_gone_and_only_a_session_that_had_it_remembers() {
    let sandbox = Sandbox::new(ALICE_AND_BOB);
    sandbox.ask("say kept");
    let secret = sandbox.send("general", "think a secret; say noted");
    sandbox.settle();
    assert_eq!(delete(&sandbox, secret), Ok(()));
    assert_eq!(delete(&sandbox, secret), Err(Code::UnknownMessage));

    assert!(sandbox.ask("recall").contains("a secret"));
    assert_eq!(delete(&sandbox, stored(&sandbox).pop().unwrap().id), Ok(()));
    let told = sandbox.ask("@bob context");
    assert!(told.contains("kept") && !told.contains("a secret"), "{told}");
    sandbox.ok(&["quit"]);
    assert!(!sandbox.transcript("general").concat().contains("a secret"));
}

#[test]
fn what_a_turn_depends_on_and_a_divider_are_not_deleted() {
    let sandbox = Sandbox::new(ALICE);
    sandbox.ask("say earlier");
    let question = sandbox.send("general", "wait ROOT/go; say done");
    let turn = snapshot(&mut sandbox.client()).turns[0].id;
    assert_eq!(delete(&sandbox, question), Err(Code::MessageInUse));
    assert_eq!(delete(&sandbox, turn), Err(Code::MessageInUse));
    assert_eq!(delete(&sandbox, stored(&sandbox)[0].id), Ok(()));
    let gate = sandbox.write("go", "");
    sandbox.settle();

    std::fs::remove_file(gate).unwrap();
    sandbox.client().call(Command::Retry { channel: "general".into(), id: turn }).unwrap();
    assert_eq!(delete(&sandbox, question), Err(Code::MessageInUse));
    sandbox.write("go", "");
    sandbox.settle();
    assert_eq!(delete(&sandbox, question), Ok(()));

    sandbox.client().call(Command::NewTopic { channel: "general".into() }).unwrap();
    assert_eq!(delete(&sandbox, stored(&sandbox).pop().unwrap().id), Err(Code::DividerStays));
}

#[test]
fn an_edited_message_goes_to_whoever_answered_the_original_unless_it_names_another() {
    let sandbox = Sandbox::new(ALICE_AND_BOB);
    let original = sandbox.send("general", "say one");
    sandbox.settle();
    sandbox.ask("@bob say two");
    assert_eq!(resend(&sandbox, original, "say three"), Ok(()));
    assert_eq!(resend(&sandbox, original, "@bob say four"), Ok(()));

    let all = stored(&sandbox);
    let replies: Vec<_> =
        all.iter().skip(1).step_by(2).map(|it| format!("{}: {}", it.author, it.text())).collect();
    assert_eq!(replies, ["alice: one", "bob: two", "alice: three", "bob: four"]);
    assert_eq!(all[0].text(), "say one");
    assert_eq!(resend(&sandbox, original, " "), Err(Code::MessageEmpty));
    assert_eq!(resend(&sandbox, all[1].id, "say five"), Err(Code::MessageNotYours));
}

#[test]
fn an_edited_message_keeps_its_attachments_when_the_original_is_deleted() {
    let sandbox = Sandbox::new(ALICE);
    sandbox.ok(&["approvals"]);
    let source = AttachmentSource::Bytes { name: "tax.txt".into(), data: "MjAl".into() };
    let mut client = sandbox.client();
    let Ok(Reply::Attachments(attached)) = client.call(Command::Attach { source, draft: true })
    else {
        panic!("not attached")
    };
    let attachments = Some(attached.clone());
    let new = NewMessage { text: "say one".into(), attachments, ..Default::default() };
    client.call(Command::Send(new)).unwrap();
    sandbox.settle();

    let original = stored(&sandbox)[0].id;
    assert_eq!(resend(&sandbox, original, "say two"), Ok(()));
    assert_eq!(delete(&sandbox, original), Ok(()));
    let edited = stored(&sandbox).remove(1);
    assert_eq!(edited.parts[1..], [Part::Attachment(attached[0].clone())]);
    // It fails for a file that is gone.
    assert_eq!(resend(&sandbox, edited.id, "say three"), Ok(()));
}

#[test]
fn a_channel_names_its_first_unread_reply_until_it_is_read() {
    let sandbox = Sandbox::new(ALICE_AND_BOB);
    let channel = || snapshot(&mut sandbox.client()).channels.remove(0);
    sandbox.ask("say watched");
    assert_eq!(channel().first_unread, None);

    // The earlier reply ends last.
    sandbox.send("general", "@alice wait ROOT/go; say slow");
    sandbox.send("general", "@bob say quick");
    eventually("bob has answered", || channel().unread == 1);
    sandbox.write("go", "");
    sandbox.settle();
    let slow = stored(&sandbox).into_iter().find(|it| it.text() == "slow").unwrap();
    assert_eq!(channel().first_unread, Some(slow.id));

    sandbox.client().call(Command::MarkRead { channel: "general".into() }).unwrap();
    assert_eq!(channel().first_unread, None);
}
