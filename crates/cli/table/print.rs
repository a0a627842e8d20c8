//! A table as text, CSV or JSON.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use minimax_core::Score;
use serde::Serialize;
use tabwriter::{Alignment, TabWriter};

use super::{Row, Table, pattern::PatternFinder};
use crate::{
    coordinates::Coordinate,
    output::{Output, write_json},
    text::escape_controls,
};

/// How many rows are aligned together, which bounds the memory.
const PAGE_LENGTH: u64 = 1 << 12;

fn write_rows(
    table: &mut Table,
    with_moves: bool,
    mut write_row: impl FnMut(&Row) -> io::Result<()>,
) -> io::Result<()> {
    let mut result = Ok(());
    let mut visit = |row: &Row| {
        result = write_row(row);
        result.is_ok()
    };
    table.visit_rows(with_moves, &mut visit).map_err(io::Error::other)?;
    result
}

pub fn write_text(table: &mut Table, output: &mut Output) -> io::Result<()> {
    let mut pattern_finder = PatternFinder::default();
    let has_grundy_values = table.options.has_grundy_values;
    // Every page gets columns as wide as the widest coordinate.
    let bounds = table.extent.0.iter().flatten().flat_map(|(min, max)| [min, max]);
    let min_width = bounds.map(|bound| bound.to_string().len()).fold("value".len(), usize::max);
    let mut writer =
        TabWriter::new(&mut *output).alignment(Alignment::Right).minwidth(min_width).padding(2);
    table.names.iter().try_for_each(|name| write!(writer, "{}\t", escape_controls(name)))?;
    writeln!(writer, "value\t{}best move", if has_grundy_values { "grundy\t" } else { "" })?;
    let mut row_count = 0;
    write_rows(table, true, |row| {
        for coordinate in &row.coordinates {
            match coordinate {
                Coordinate::Integer(integer) => write!(writer, "{integer}\t"),
                Coordinate::Text(text) => write!(writer, "{}\t", escape_controls(text)),
            }?;
        }
        write!(writer, "{}\t", row.value)?;
        row.grundy_value.map_or(Ok(()), |value| write!(writer, "{value}\t"))?;
        writeln!(writer, "{}", escape_controls(row.best_move.as_deref().unwrap_or("-")))?;
        pattern_finder.add_row(&row.coordinates, row.principal_value());
        row_count += 1;
        if row_count % PAGE_LENGTH == 0 { writer.flush() } else { Ok(()) }
    })?;
    writer.flush()?;
    let subject = if has_grundy_values { "Grundy values" } else { "values" };
    let pattern = pattern_finder.describe_pattern(&table.names[0], subject);
    pattern.map_or(Ok(()), |pattern| writeln!(output, "\n{pattern}"))
}

/// `text`, with an apostrophe before it if a spreadsheet would evaluate it as a formula.
fn escape_formula(text: &str) -> Cow<'_, str> {
    let is_formula =
        text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}

pub fn write_csv(table: &mut Table, output: &mut Output) -> io::Result<()> {
    // The conversion that `csv` provides would hide a closed pipe.
    let convert_error = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        kind => io::Error::other(format!("{kind:?}")),
    };
    let mut writer = csv::Writer::from_writer(output);
    let names = table.names.iter().map(|name| escape_formula(name).into_owned());
    let grundy_name = table.options.has_grundy_values.then(|| "grundy".into());
    writer.write_record(names.chain(["value".into()]).chain(grundy_name)).map_err(convert_error)?;
    let mut digits = itoa::Buffer::new();
    write_rows(table, false, |row| {
        for coordinate in &row.coordinates {
            match coordinate {
                Coordinate::Integer(integer) => writer.write_field(digits.format(*integer)),
                Coordinate::Text(text) => writer.write_field(&*escape_formula(text)),
            }
            .map_err(convert_error)?;
        }
        writer.write_field(digits.format(row.value)).map_err(convert_error)?;
        let grundy_value = row.grundy_value.map(|value| digits.format(value));
        writer.write_record(grundy_value).map_err(convert_error)
    })?;
    writer.flush()
}

pub fn write_json_lines(table: &mut Table, output: &mut Output) -> io::Result<()> {
    #[derive(Serialize)]
    struct RowJson<'a> {
        state: &'a [Coordinate],
        value: Score,
        #[serde(skip_serializing_if = "Option::is_none")]
        grundy: Option<u64>,
        best_move: &'a Option<String>,
    }
    write_rows(table, true, |row| {
        let Row { coordinates: state, value, grundy_value, best_move } = row;
        write_json(output, &RowJson { state, value: *value, grundy: *grundy_value, best_move })
    })
}
