//! What may go wrong around a run. Each gets the right result or a clear error, and leaves no
//! process or file behind.

#[cfg(unix)]
mod endings;
mod output;
mod surroundings;
#[cfg(unix)]
mod system_calls;
