//! Reads what one run of cargo printed.

use std::collections::BTreeSet;

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, CompilerMessage, Message, PackageId};

use crate::execute::{Failure, FailureKind};

/// How much of the end of the text a failure keeps.
const KEPT_LINES: usize = 60;

#[derive(Default)]
pub(super) struct Messages {
    /// Cargo got as far as building.
    pub(super) has_built: bool,
    artifacts: Vec<Artifact>,
    errors: Vec<CompilerMessage>,
    /// The lines that are not messages.
    text: Vec<String>,
}

impl Messages {
    pub(super) fn read(output: &str) -> Self {
        let mut all = Self::default();
        for message in Message::parse_stream(output.as_bytes()).flatten() {
            match message {
                Message::TextLine(line) => all.text.push(line),
                // What follows the build comes from the user's tests.
                _ if all.has_built => {}
                Message::BuildFinished(_) => all.has_built = true,
                Message::CompilerArtifact(artifact) => all.artifacts.push(artifact),
                Message::CompilerMessage(it) if it.message.level == DiagnosticLevel::Error => {
                    all.errors.push(it);
                }
                _ => {}
            }
        }
        all
    }

    /// The features with which `package` was compiled. A second copy of it, for the build script
    /// of a dev-dependency, may have others.
    pub(super) fn features(&self, package: &PackageId, asked: &[&str]) -> Option<BTreeSet<String>> {
        let has_all = |it: &Artifact| {
            asked
                .iter()
                .all(|&name| it.features.iter().any(|f| f == name))
        };
        let own = (self.artifacts.iter())
            .filter(|it| it.package_id == *package && !it.target.is_custom_build() && has_all(it));
        let artifact = own.max_by_key(|it| it.profile.test)?;
        Some(artifact.features.iter().cloned().collect())
    }

    /// The last lines of what is no message.
    pub(super) fn tail(&self) -> String {
        self.text[self.text.len().saturating_sub(KEPT_LINES)..].join("\n")
    }

    /// The compiler's first error, or else the first panic, or else cargo's own error. One with no
    /// place in the source is put at `manifest`.
    pub(super) fn failure(&self, manifest: &str) -> Option<Failure> {
        let (kind, location, message) = (self.compiler_error())
            .or_else(|| self.panic())
            .or_else(|| self.other_error())?;
        Some(Failure {
            kind,
            location: crate::files::with_slashes(location.as_deref().unwrap_or(manifest)),
            message: message.trim_end().to_owned(),
            output: self.tail(),
            in_set_up: false,
        })
    }

    fn compiler_error(&self) -> Option<Reason> {
        // Targets are compiled in parallel, so their order would differ from run to run.
        let first = (self.errors.iter()).min_by_key(|it| &it.target.src_path)?;
        let error = &first.message;
        let mut span = error.spans.iter().find(|span| span.is_primary);
        while let Some(expansion) = span.and_then(|span| span.expansion.as_ref()) {
            span = Some(&expansion.span);
        }
        let location = span.map(|span| format!("{}:{}", span.file_name, span.line_start));
        let message = error.rendered.as_ref().unwrap_or(&error.message);
        Some((FailureKind::Build, location, message.clone()))
    }

    fn panic(&self) -> Option<Reason> {
        let panics = self.text.iter().enumerate().filter_map(|(at, line)| {
            let (_, place) = line.split_once(" panicked at ")?;
            Some((place.strip_suffix(':')?.rsplit_once(':')?.0, at))
        });
        // Tests run in parallel too.
        let (location, at) = panics.min()?;
        let is_message = |line: &&str| !line.trim().is_empty() && !line.contains("RUST_BACKTRACE");
        let lines = self.text[at..].iter().map(String::as_str);
        let message = lines.take_while(is_message).collect::<Vec<_>>().join("\n");
        Some((FailureKind::Panic, Some(location.to_owned()), message))
    }

    fn other_error(&self) -> Option<Reason> {
        let at = (self.text.iter()).position(|line| line.starts_with("error"))?;
        let lines = &self.text[at..self.text.len().min(at + KEPT_LINES)];
        Some((FailureKind::Command, None, lines.join("\n")))
    }
}

/// A failure's kind, location and message.
type Reason = (FailureKind, Option<String>, String);
