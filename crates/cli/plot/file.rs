//! The file that a plot is written to.

use std::{
    fs::{self, OpenOptions},
    io,
    path::PathBuf,
    str::FromStr,
};

use crate::failure::Failure;

/// A path that ends in `.svg`, so that a mistyped command cannot overwrite the user's data.
#[derive(Clone)]
pub struct PlotFile(pub PathBuf);

impl FromStr for PlotFile {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let path = PathBuf::from(text);
        match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("svg") => Ok(Self(path)),
            _ => Err("the plot is written to this file, whose name must end in .svg"),
        }
    }
}

impl PlotFile {
    /// Checks that the file can be written, without changing it.
    pub fn check_access(&self) -> Result<(), Failure> {
        let result = match OpenOptions::new().write(true).create_new(true).open(&self.0) {
            Ok(_) => fs::remove_file(&self.0),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                OpenOptions::new().write(true).open(&self.0).map(drop)
            }
            Err(error) => Err(error),
        };
        result.map_err(|error| self.make_failure(&error))
    }

    pub fn save_svg(&self, svg: &str) -> Result<(), Failure> {
        fs::write(&self.0, svg).map_err(|error| self.make_failure(&error))
    }

    fn make_failure(&self, error: &io::Error) -> Failure {
        Failure::Usage(format!("cannot write the plot to {}: {error}", self.0.display()))
    }
}
