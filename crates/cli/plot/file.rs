//! The file that a plot is written to.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    str::FromStr,
};

use tempfile::NamedTempFile;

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
    /// Checks that the file can be replaced, without changing it.
    pub fn check_access(&self) -> Result<(), Failure> {
        self.create_replacement().map(drop).map_err(|error| self.make_failure(&error))
    }

    /// Writes `svg` beside the file and renames it, so that a failed write keeps the old file.
    pub fn save_svg(&self, svg: &str) -> Result<(), Failure> {
        let result = self.create_replacement().and_then(|(mut replacement, target)| {
            replacement.as_file_mut().write_all(svg.as_bytes())?;
            replacement.as_file().sync_all()?;
            Ok(replacement.persist(target).map(drop)?)
        });
        result.map_err(|error| self.make_failure(&error))
    }

    /// An empty temporary file, and the path to rename it to.
    fn create_replacement(&self) -> io::Result<(NamedTempFile, PathBuf)> {
        // A rename would replace a symbolic link or a device, and ignores the old permissions.
        let (target, permissions) = match fs::metadata(&self.0) {
            Ok(metadata) if metadata.is_file() => {
                File::options().write(true).open(&self.0)?;
                (fs::canonicalize(&self.0)?, Some(metadata.permissions()))
            }
            Ok(_) => return Err(io::Error::other("it is not a regular file")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => (self.0.clone(), None),
            Err(error) => return Err(error),
        };
        let directory = target.parent().unwrap_or(Path::new("."));
        // `tempfile_in` would make a new plot readable only by its owner.
        let file = tempfile::Builder::new().make_in(directory, |path| File::create_new(path))?;
        permissions.map(|permissions| file.as_file().set_permissions(permissions)).transpose()?;
        Ok((file, target))
    }

    fn make_failure(&self, error: &io::Error) -> Failure {
        Failure::Usage(format!("cannot write the plot to {}: {error}", self.0.display()))
    }
}
