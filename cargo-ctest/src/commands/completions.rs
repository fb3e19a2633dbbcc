//! `cargo ctest completions`: a script that has a shell complete our arguments.

use anyhow::Result;
use clap::{Command, CommandFactory};
use clap_complete::Shell;

use crate::exit::Exit;
use crate::{cli, terminal};

/// Bash keeps one completer for `cargo`, so this one passes all other words on to the old one.
const BASH_HOOK: &str = r#"
declare -F _cargo >/dev/null || _completion_loader cargo 2>/dev/null
_cargo_or_ctest() {
    if [[ ${COMP_WORDS[1]} == ctest && $COMP_CWORD -gt 1 ]]; then
        local COMP_WORDS=(cargo_ctest "${COMP_WORDS[@]:2}") COMP_CWORD=$((COMP_CWORD - 1))
        _cargo_ctest cargo_ctest "$2" "$3"
    elif declare -F _cargo >/dev/null; then
        _cargo "$@"
    fi
}
complete -F _cargo_or_ctest -o bashdefault -o default cargo
"#;

#[derive(clap::Args)]
pub struct Arguments {
    shell: Shell,
}

pub fn run(&Arguments { shell }: &Arguments) -> Result<Exit> {
    let ctest = cli::Arguments::command().name("ctest").bin_name("ctest");
    let script = |mut command: Command, name: &str| {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command, name, &mut script);
        String::from_utf8(script)
    };
    terminal::print(&match shell {
        Shell::Bash => script(ctest, "cargo_ctest")? + BASH_HOOK,
        // Cargo's own completer calls the function of this name.
        Shell::Zsh => script(ctest, "cargo-ctest")?,
        _ => script(Command::new("cargo").subcommand(ctest), "cargo")?,
    })?;
    Ok(Exit::Success)
}
