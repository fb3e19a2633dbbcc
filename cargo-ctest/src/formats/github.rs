//! Annotations on GitHub Actions: lines on standard output, which the runner pins to the source.

use std::env;
use std::path::Path;

use anyhow::Result;

use super::text::{printable, shortened};
use super::triggers::{Trigger, headline};
use crate::report::Report;
use crate::terminal;

/// GitHub drops a step's errors past this many.
const SHOWN: usize = 10;

/// Characters of a cause, of a panic's message, and of a whole annotation. The runner cuts one at 4,096.
const VALUES: usize = 300;
const MESSAGE: usize = 2_000;
const WHOLE: usize = 4_000;

struct Annotation<'a> {
    /// `file:line`, from the workspace root.
    location: Option<&'a str>,
    title: String,
    lines: Vec<String>,
}

/// Prints a report so that the runner takes no command from users' text in it.
pub fn print(text: &str) -> Result<()> {
    terminal::print(&terminal::guarded(text))
}

/// Annotates each unmet gate and each cause of a fault, if this is a run on GitHub Actions.
pub fn annotate(report: &Report, root: &Path) -> Result<()> {
    if !terminal::is_on_actions() {
        return Ok(());
    }
    // GitHub wants paths from the root of the repository, which may lie above the workspace's.
    let checkout =
        env::var_os("GITHUB_WORKSPACE").and_then(|path| Path::new(&path).canonicalize().ok());
    let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let folder = checkout.and_then(|checkout| root.strip_prefix(checkout).ok());
    let folder = folder.unwrap_or(Path::new(""));
    let commands = errors(report).into_iter().take(SHOWN);
    let commands = commands.map(|annotation| annotation.command(folder));
    terminal::print(&commands.collect::<String>())
}

fn errors(report: &Report) -> Vec<Annotation<'_>> {
    let unmet = report.gates.iter().filter(|gate| !gate.met);
    let mut errors: Vec<_> = unmet
        .map(|gate| Annotation {
            location: None,
            title: format!("gate not met: {}", gate.title()),
            lines: gate.shortfalls.clone(),
        })
        .collect();
    for test in &report.tests {
        for fault in &test.faults {
            // A panic in a dependency has no place in the repository.
            let is_ours = Path::new(&fault.location).is_relative();
            for trigger in Trigger::all(test, fault) {
                let values = shortened(&trigger.values, VALUES);
                let mut lines = vec![format!("{}: {values}", trigger.heading)];
                lines.extend((!is_ours).then(|| format!("at {}", fault.location)));
                lines.push(shortened(trigger.message, MESSAGE));
                lines.extend(trigger.command.map(str::to_owned));
                errors.push(Annotation {
                    location: Some(if is_ours {
                        &fault.location
                    } else {
                        &test.location
                    }),
                    title: format!("{} {}", test.title(), headline(test, fault)),
                    lines,
                });
            }
        }
    }
    errors.extend(
        report
            .ordinary_failures()
            .map(|(case, failure)| Annotation {
                location: Some(&*failure.location).filter(|it| Path::new(it).is_relative()),
                title: format!("{} failed", case.name),
                lines: vec![shortened(&failure.message, MESSAGE)],
            }),
    );
    errors
}

impl Annotation<'_> {
    fn command(&self, folder: &Path) -> String {
        let place = self.location.and_then(|location| location.rsplit_once(':'));
        let place = place.map_or_else(String::new, |(file, line)| {
            let file = crate::files::with_slashes(&folder.join(file).to_string_lossy());
            format!("file={},line={},", property(&file), property(line))
        });
        let message = data(&shortened(&self.lines.join("\n"), WHOLE));
        format!(
            "::error {place}title={}::{message}\n",
            property(&self.title)
        )
    }
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
