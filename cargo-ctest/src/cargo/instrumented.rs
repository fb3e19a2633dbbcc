//! Builds the test binaries with coverage counters, or without them where that can't be done.

use anyhow::Result;

use super::build::Built;
use super::{Build, Selection};
use crate::code_coverage::{Instrumentation, Litter, Measurement, Products, Reader};
use crate::exit::Exit;
use crate::terminal;

/// The binaries, and the start of their measurement or the reason why there can be none.
pub fn build_for_coverage(
    mut build: Build,
    selection: &Selection,
    reader: Reader,
) -> Result<(Built, Result<Measurement>)> {
    let instrumentation = match Instrumentation::new(&build.metadata) {
        Ok(instrumentation) => instrumentation,
        Err(obstacle) => return Ok((build.run()?, Err(obstacle))),
    };
    instrumentation.configure_build(&mut build.cargo);
    let mut built = match build.run_in(instrumentation.target_dir()) {
        Ok(built) => built,
        Err(error) if Exit::of_error(&error) == Exit::BuildFailed => {
            let Some(obstacle) = instrumentation.compiler_obstacle(&selection.target) else {
                return Err(error);
            };
            terminal::warning("building again without code coverage");
            return Ok((Build::new(selection)?.run()?, Err(obstacle)));
        }
        Err(error) => return Err(error),
    };
    built.litter = Litter::of(&built.artifacts);
    for binary in &mut built.binaries {
        binary.is_instrumented = true;
        built.litter.watch(binary.package_folder());
    }
    let products = Products {
        metadata: &build.metadata,
        artifacts: &built.artifacts,
        selected: &selection.packages(&build.metadata),
    };
    let measurement = Measurement::start(&instrumentation, products, reader);
    Ok((built, measurement))
}
