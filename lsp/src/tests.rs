//! What the user sees of a panic. No input is known to cause one, so these tests hand work that
//! panics to a server in this process. The tests of the built binary are in `tests/it/lsp`.

use std::sync::mpsc;
use std::time::Duration;

use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use spirv_lens_base::Cancel;
use spirv_lens_engine::Options;
use tower::Service;
use tower_lsp::ClientSocket;
use tower_lsp::jsonrpc::{ErrorCode, Request, Response};
use tower_lsp::lsp_types::TextDocumentItem;

use crate::progress::with_progress;
use crate::publish::Publisher;
use crate::session::Session;
use crate::snapshot::Snapshot;
use crate::{Launch, changes, server, transport};

/// Only keeps a broken server from hanging the tests.
const PATIENCE: Duration = Duration::from_secs(60);

/// The editor's end of the socket.
struct Editor(ClientSocket);

impl Editor {
    /// The parameters of the next message with this method. Requests are granted on the way.
    async fn receive(&mut self, method: &str) -> Value {
        loop {
            let message = tokio::time::timeout(PATIENCE, self.0.next()).await.unwrap().unwrap();
            if let Some(id) = message.id() {
                self.0.send(Response::from_ok(id.clone(), Value::Null)).await.unwrap();
            }
            if message.method() == method {
                return message.params().unwrap().clone();
            }
        }
    }

    async fn shown_message(&mut self) -> String {
        self.receive("window/showMessage").await["message"].as_str().unwrap().to_owned()
    }
}

async fn start() -> (Session, Editor) {
    let options = Options { no_backend: true, ..Options::default() };
    let (mut service, socket) = server::service(Launch::new(options));
    let params = json!({"capabilities": {"window": {"workDoneProgress": true}}});
    let session = service.inner().session.clone();
    let initialize = Request::build("initialize").id(1).params(params).finish();
    service.call(transport::admit(&session, initialize)).await.unwrap();
    (session, Editor(socket))
}

fn empty_document(session: &Session) -> Snapshot {
    let uri = "untitled:1".parse().unwrap();
    let item = TextDocumentItem::new(uri, "llvm".to_owned(), 1, String::new());
    Snapshot::open(&item, session.abilities(), &session.engine())
}

#[tokio::test]
async fn a_panic_costs_its_request_only() {
    let (session, mut editor) = start().await;
    let cancel = Cancel::default();
    let reply = session.background.run::<()>("counting", &cancel, |_| panic!("on purpose")).await;
    assert_eq!(reply.unwrap_err().code, ErrorCode::InternalError);
    assert_eq!(
        editor.shown_message().await,
        "spirv-lens: an internal error occurred while counting: on purpose"
    );
    assert_eq!(session.background.run("counting", &cancel, |_| 7).await, Ok(7));
}

#[tokio::test]
async fn a_panic_is_shown_though_nobody_waits_for_the_work() {
    let (session, mut editor) = start().await;
    session.background.spawn("running a task", async { panic!("on purpose") });
    assert!(editor.shown_message().await.ends_with("while running a task: on purpose"));
    session.background.spawn_thread::<()>("running a thread", || panic!("on purpose"));
    assert!(editor.shown_message().await.ends_with("while running a thread: on purpose"));
}

#[tokio::test]
async fn a_panic_that_comes_back_with_other_numbers_is_shown_once() {
    let (session, mut editor) = start().await;
    for index in [3, 4] {
        session.background.catch("counting", || panic!("no line {index}")).unwrap_err();
    }
    session.background.catch("counting", || panic!("another \x1b[2J bug")).unwrap_err();
    assert!(editor.shown_message().await.ends_with("no line 3"));
    assert!(editor.shown_message().await.ends_with("another \u{FFFD}[2J bug"));
}

#[tokio::test]
async fn a_panic_in_a_check_names_the_document() {
    let (session, mut editor) = start().await;
    Publisher::new(&session).run(&empty_document(&session), |_, _| panic!("on purpose")).await;
    assert!(editor.shown_message().await.ends_with("while checking untitled:1: on purpose"));
}

#[tokio::test]
async fn a_panic_in_an_edit_drops_the_document_and_says_so_each_time() {
    let (session, mut editor) = start().await;
    let doc = empty_document(&session);
    for _ in 0..2 {
        changes::update(&session, &doc.uri, |_| Some(doc.clone()));
        changes::update(&session, &doc.uri, |_| panic!("on purpose"));
        assert!(session.snapshot(&doc.uri).is_none());
        while !editor.shown_message().await.ends_with("on untitled:1; open it again") {}
    }
}

#[tokio::test]
async fn a_panic_ends_the_progress_report() {
    let (session, mut editor) = start().await;
    let (release, released) = mpsc::channel::<()>();
    let work = move |_: &Cancel| {
        let _ = released.recv();
        panic!("on purpose")
    };
    tokio::spawn(async move {
        let cancel = Cancel::default();
        let work = session.background.run::<()>("counting", &cancel, work);
        with_progress(&session, "Counting", work).await
    });
    assert_eq!(editor.receive("$/progress").await["value"]["kind"], "begin");
    drop(release);
    assert_eq!(editor.receive("$/progress").await["value"]["kind"], "end");
}
