//! The life of the server, and which message goes where.

use std::io;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Instant;

use gen_lsp_types::{
    CodeAction, CodeActionParams, DidChangeWatchedFilesParams, DidChangeWorkspaceFoldersParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, DidSaveTextDocumentParams, Hover, HoverParams,
    LspNotificationMethod as NotificationMethod, LspRequestMethod as RequestMethod, WorkspaceFolder,
};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, from_value, json};

use super::checker::{Checker, Unfinished, survive};
use super::client::{self, Client};
use super::interrupt::Interrupt;
use super::survey::Surveyed;
use super::workspace::Workspace;
use super::{actions, hover, transport, uri};
use crate::cli::Outcome;

pub enum Event {
    Message(Message),
    Surveyed(Box<Surveyed>),
    /// A check or a survey is due, and no other event waits.
    WorkDue,
    EndOfInput,
}

/// What a request is answered with in place of a result.
type Fault = (ErrorCode, String);

struct Server {
    checker: Arc<Checker>,
    interrupt: Interrupt,
    events: Sender<Event>,
    /// From `initialize` until `shutdown`.
    workspace: Option<Workspace>,
    is_shut_down: bool,
}

pub fn serve(checker: Checker) -> Outcome {
    let ((events, inbox), interrupt) = (mpsc::channel(), Interrupt::default());
    listen(events.clone(), interrupt.clone())?;
    let mut server = Server { checker: Arc::new(checker), interrupt, events, workspace: None, is_shut_down: false };
    loop {
        match server.next_event(&inbox) {
            Event::EndOfInput => break,
            Event::Message(message) if is_notification(&message, NotificationMethod::Exit) => break,
            Event::Message(Message::Request(request)) => server.answer(request),
            event => server.take(event),
        }
    }
    Ok(ExitCode::from(u8::from(!server.is_shut_down)))
}

fn listen(events: Sender<Event>, interrupt: Interrupt) -> io::Result<()> {
    let read = move || {
        while let Some(message) = transport::receive(&mut io::stdin().lock()) {
            if is_notification(&message, NotificationMethod::TextDocumentDidChange) {
                interrupt.edit_arrived();
            }
            events.send(Event::Message(message)).ok();
        }
        events.send(Event::EndOfInput).ok();
    };
    std::thread::Builder::new().spawn(read).map(drop)
}

fn is_notification(message: &Message, method: NotificationMethod) -> bool {
    matches!(message, Message::Notification(notification) if notification.method == method.as_str())
}

impl Server {
    fn next_event(&self, inbox: &Receiver<Event>) -> Event {
        let event = match self.workspace.as_ref().and_then(Workspace::next_work) {
            Some(due) => match inbox.recv_timeout(due.saturating_duration_since(Instant::now())) {
                Err(RecvTimeoutError::Timeout) => Event::WorkDue,
                received => received.unwrap_or(Event::EndOfInput),
            },
            None => inbox.recv().unwrap_or(Event::EndOfInput),
        };
        if let Event::Message(message) = &event
            && is_notification(message, NotificationMethod::TextDocumentDidChange)
        {
            self.interrupt.edit_taken();
        }
        event
    }

    /// All that needs no answer.
    fn take(&mut self, event: Event) {
        let Some(workspace) = &mut self.workspace else { return };
        let outcome = survive(|| {
            match event {
                Event::Message(Message::Notification(Notification { method, params })) => {
                    if take_notification(workspace, &method, params).is_err() {
                        transport::log(&format!("passed over a `{method}` with wrong parameters"));
                    }
                }
                Event::Surveyed(surveyed) => workspace.take_survey(*surveyed),
                Event::WorkDue => workspace.work(),
                Event::Message(_) | Event::EndOfInput => {}
            }
            Ok(())
        });
        if let Err(cause) = outcome {
            workspace.client.warn(&cause.to_string());
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let result = survive(|| Ok(self.result(&method, params))).unwrap_or_else(|bug| Err(fault(bug)));
        transport::send(match result {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn result(&mut self, method: &str, params: Value) -> Result<Value, Fault> {
        // The cause may quote a secret.
        let wrong = |_| (ErrorCode::InvalidParams, format!("these are not the parameters of `{method}`"));
        match (RequestMethod::from(method), &mut self.workspace) {
            _ if self.is_shut_down => Err((ErrorCode::InvalidRequest, "the server has been shut down".to_owned())),
            (RequestMethod::Initialize, None) => Ok(self.initialize(&params)),
            (_, None) => Err((ErrorCode::ServerNotInitialized, "`initialize` must come first".to_owned())),
            (RequestMethod::Initialize, _) => {
                Err((ErrorCode::InvalidRequest, "`initialize` may come only once".to_owned()))
            }
            (RequestMethod::Shutdown, _) => {
                (self.workspace, self.is_shut_down) = (None, true);
                Ok(Value::Null)
            }
            (RequestMethod::TextDocumentHover, Some(workspace)) => {
                Ok(json!(hover(workspace, from_value(params).map_err(wrong)?).map_err(fault)?))
            }
            (RequestMethod::TextDocumentCodeAction, Some(workspace)) => {
                Ok(json!(code_actions(workspace, &from_value(params).map_err(wrong)?).map_err(fault)?))
            }
            _ => Err((ErrorCode::MethodNotFound, format!("stackvet does not answer `{method}`"))),
        }
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let (client, folders) = (Client::new(params), client::folders(params));
        let greeting = client.greeting();
        self.workspace =
            Some(Workspace::new(client, folders, self.checker.clone(), self.interrupt.clone(), self.events.clone()));
        greeting
    }
}

fn take_notification(workspace: &mut Workspace, method: &str, params: Value) -> serde_json::Result<()> {
    match NotificationMethod::from(method) {
        NotificationMethod::Initialized => workspace.client.ask_to_watch_files(),
        NotificationMethod::TextDocumentDidOpen => {
            workspace.open(from_value::<DidOpenTextDocumentParams>(params)?.text_document)
        }
        NotificationMethod::TextDocumentDidChange => workspace.edit(from_value(params)?),
        NotificationMethod::TextDocumentDidSave => {
            let DidSaveTextDocumentParams { text_document, .. } = from_value(params)?;
            workspace.changed_on_disk(&uri::to_path(&text_document.uri));
        }
        NotificationMethod::TextDocumentDidClose => {
            let DidCloseTextDocumentParams { text_document } = from_value(params)?;
            workspace.close(&uri::to_path(&text_document.uri));
        }
        NotificationMethod::WorkspaceDidChangeWatchedFiles => {
            let DidChangeWatchedFilesParams { changes } = from_value(params)?;
            changes.iter().for_each(|change| workspace.reported_on_disk(&uri::to_path(&change.uri)));
        }
        NotificationMethod::WorkspaceDidChangeWorkspaceFolders => {
            let DidChangeWorkspaceFoldersParams { event } = from_value(params)?;
            let paths =
                |folders: &[WorkspaceFolder]| folders.iter().map(|it| uri::to_path(&it.uri)).collect::<Vec<_>>();
            workspace.change_folders(paths(&event.added), &paths(&event.removed));
        }
        _ => {}
    }
    Ok(())
}

fn hover(workspace: &mut Workspace, params: HoverParams) -> Result<Option<Hover>, Unfinished> {
    let place = params.text_document_position_params;
    let path = uri::to_path(&place.text_document.uri);
    workspace.check(&path)?;
    let entries = workspace.published.entries(&path);
    Ok(hover::at(place.position, entries, &workspace.checker.pack, workspace.client.shows_markdown))
}

fn code_actions(workspace: &mut Workspace, params: &CodeActionParams) -> Result<Vec<CodeAction>, Unfinished> {
    let path = uri::to_path(&params.text_document.uri);
    workspace.check(&path)?;
    let entries = workspace.published.entries(&path);
    let mut offered = actions::quick_fixes(params, entries, &workspace.buffers, &workspace.client);
    if actions::wants_fix_all(params, entries)
        && let Some(mending) = workspace.mend(&path)?
        && let Some(buffer) = workspace.buffers.get(&path)
    {
        offered.push(actions::fix_all(buffer, &mending, &workspace.client));
    }
    Ok(offered)
}

fn fault(unfinished: Unfinished) -> Fault {
    let code = if unfinished == Unfinished::Stopped { ErrorCode::ContentModified } else { ErrorCode::RequestFailed };
    (code, unfinished.to_string())
}
