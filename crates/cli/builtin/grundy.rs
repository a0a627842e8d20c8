//! `stones grundy`.

use std::io::Write;

use minimax_core::{Error, Meter};
use serde_json::Value;
use stone_games::{Family, GrundyValues, HeapRule, Period};

use super::{args::GrundyArgs, heap::AnyHeapRule};
use crate::{
    coordinates::{Coordinate, Extent},
    failure::Failure,
    limits::{Limits, TimeoutScope},
    output::{Output, check_output_length},
    plot::{GrundyPlot, Projection},
    text::{LINE_WIDTH, format_count, truncate_text},
};

/// Returns the exit status.
pub fn run_grundy(args: &GrundyArgs) -> u8 {
    Limits::run_command(&args.limits, TimeoutScope::Command, &|limits, output| {
        print_values(args, limits, output)
    })
}

fn draw_values(
    args: &GrundyArgs,
    values: &GrundyValues<&AnyHeapRule>,
    meter: &mut Meter,
) -> Result<String, Error> {
    let extent = Extent(vec![Some((0, args.up_to.into()))]);
    let projection =
        Projection::new(&["heap".into()], &[0.into()], &extent, GrundyPlot::MAX_BIN_COUNT)?;
    let mut plot = GrundyPlot::new(projection);
    for (heap, value) in (0..).zip(values.iter()) {
        plot.add_state(&[Coordinate::from(heap)], value);
        meter.record_work(1, 0)?;
    }
    Ok(plot.draw_svg(&match &args.octal {
        Some(code) => format!("octal {code}"),
        None => format!("take {}", truncate_text(args.take.as_deref().unwrap_or_default(), 40)),
    }))
}

fn print_values(args: &GrundyArgs, limits: &Limits, output: &mut Output) -> Result<(), Failure> {
    let rule = AnyHeapRule::new(args.take.as_deref(), args.octal.as_ref())?;
    let job = format!("listing Grundy values up to {}", format_count(args.up_to));
    let make_failure = |error| limits.make_failure(&job, error);
    let count = args.up_to.saturating_add(1);
    check_output_length(&job, count)?;
    args.plot.iter().try_for_each(|file| file.check_access())?;
    let table =
        GrundyValues::up_to(&rule, args.up_to, &limits.create_budget()).map_err(make_failure)?;
    let (period, mut meter) =
        (table.period(), Meter::start(&limits.create_quiet_budget()).map_err(make_failure)?);
    if let Some(file) = &args.plot {
        file.save_svg(&draw_values(args, &table, &mut meter).map_err(make_failure)?)?;
        if !args.csv && !args.json {
            return Ok(writeln!(output, "Wrote {}.", file.0.display())?);
        }
    }
    let mut flush_text = |text: &mut Vec<u8>| {
        output.write_all(text)?;
        meter.record_work(0, text.drain(..).len() as u64).map_err(make_failure)
    };
    let (mut text, mut values) = (Vec::new(), table.iter());
    if args.csv {
        text.extend(b"heap,grundy\n");
        let mut digits = itoa::Buffer::new();
        for (heap, value) in (0_u64..).zip(values) {
            for (number, separator) in [(heap, b','), (value, b'\n')] {
                text.extend(digits.format(number).as_bytes());
                text.push(separator);
            }
            if text.len() >= 1 << 16 {
                flush_text(&mut text)?;
            }
        }
        return flush_text(&mut text);
    }
    if args.json {
        // A serializer would take longer than computing the values.
        // The empty heap has no move, so its value is 0.
        text.extend(b"{\"values\":[0");
        values.next();
        for value in values {
            match value {
                ..10 => text.extend_from_slice(&[b',', b'0' + value as u8]),
                _ => write!(text, ",{value}")?,
            }
            if text.len() >= 1 << 16 {
                flush_text(&mut text)?;
            }
        }
        let [preperiod, period] = period.map_or([Value::Null, Value::Null], |proof| {
            [proof.preperiod.into(), proof.period.into()]
        });
        writeln!(text, "],\"preperiod\":{preperiod},\"period\":{period}}}")?;
        return flush_text(&mut text);
    }
    match (period, rule.family()) {
        (Some(Period { preperiod, period }), _) => {
            writeln!(
                text,
                "Proved: from heap {preperiod} on, the values repeat with period {period}."
            )?;
        }
        (None, Family::Other | Family::UnboundedSubtraction) => {
            writeln!(text, "No theorem proves a period for this rule.")?
        }
        (None, _) => {
            writeln!(text, "The values up to {} do not prove a period.", format_count(args.up_to))?
        }
    }
    let count_digits = |number: u64| number.checked_ilog10().unwrap_or(0) as usize + 1;
    let (label_width, cell_width) =
        (count_digits(args.up_to), count_digits(table.iter().max().unwrap_or(0)) + 1);
    // With whole periods in each row, equal values form columns.
    let max_row_length = (LINE_WIDTH - label_width - 3) / cell_width;
    let unit = [period.map_or(10, |proof| proof.period as usize), 10, 1]
        .into_iter()
        .find(|&unit| unit <= max_row_length);
    let row_length = unit.map_or(1, |unit| max_row_length / unit * unit);
    writeln!(text)?;
    for first in (0..count).step_by(row_length) {
        write!(text, "  {first:>label_width$}:")?;
        values
            .by_ref()
            .take(row_length)
            .try_for_each(|value| write!(text, "{value:>cell_width$}"))?;
        writeln!(text)?;
        flush_text(&mut text)?;
    }
    Ok(())
}
