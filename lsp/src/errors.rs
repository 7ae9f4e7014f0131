//! The replies to requests that fail.

use spirv_lens_engine::{Engine, SourceError};
use tower_lsp::jsonrpc::{Error, ErrorCode};

use crate::snapshot::Snapshot;
use crate::wrong_setting::{worded, worded_for_source};

/// The protocol's `RequestFailed`, which tower-lsp has no name for.
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

/// For a request that was understood and could not be done.
pub fn refusal(cause: impl ToString) -> Error {
    Error { code: REQUEST_FAILED, message: cause.to_string().into(), data: None }
}

/// For an error of the engine. Work that was cancelled has been overtaken by an edit.
pub fn failed(doc: &Snapshot, error: &spirv_lens_engine::Error) -> Error {
    if error.is_cancelled() {
        return Error::new(ErrorCode::ContentModified);
    }
    refusal(worded(doc.analysis.engine(), error))
}

/// For a bug of ours.
pub fn internal(cause: &str) -> Error {
    Error { message: format!("internal error: {cause}").into(), ..Error::internal_error() }
}

/// For a source file that gives no IR.
pub fn not_compiled(engine: &Engine, error: &SourceError) -> Error {
    if error.is_cancelled() {
        return Error::new(ErrorCode::ContentModified);
    }
    refusal(worded_for_source(engine, error))
}
