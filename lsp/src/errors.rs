//! The replies to requests that fail.

use tower_lsp::jsonrpc::{Error, ErrorCode};

/// The protocol's `RequestFailed`, which tower-lsp has no name for.
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

/// For a request that was understood and could not be done.
pub fn refusal(cause: impl ToString) -> Error {
    Error { code: REQUEST_FAILED, message: cause.to_string().into(), data: None }
}

/// For an error of the engine. Work that was cancelled has been overtaken by an edit.
pub fn failed(error: spirv_lens_engine::Error) -> Error {
    if error.is_cancelled() { Error::new(ErrorCode::ContentModified) } else { refusal(error) }
}

/// For a bug of ours.
pub fn internal(cause: &str) -> Error {
    Error { message: format!("internal error: {cause}").into(), ..Error::internal_error() }
}

/// For a source file that gives no IR.
pub fn not_compiled(error: &spirv_lens_engine::SourceError) -> Error {
    if error.is_cancelled() { Error::new(ErrorCode::ContentModified) } else { refusal(error) }
}
