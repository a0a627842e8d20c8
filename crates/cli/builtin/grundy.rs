//! `stones grundy`.

use std::io::Write;

use minimax_core::{Error, Meter};
use serde_json::json;
use stone_games::{Family, GrundyValues, HeapRule, Period};

use super::{args::GrundyArgs, heap::AnyHeapRule};
use crate::{
    coordinates::{Coordinate, Extent},
    failure::Failure,
    limits::Limits,
    output::{Output, check_output_length},
    plot::{MAX_BIN_COUNT, Projection, draw_grundy_values},
    text::{LINE_WIDTH, format_count, truncate_text},
};

fn draw_values(
    args: &GrundyArgs,
    values: &GrundyValues<&AnyHeapRule>,
    meter: &mut Meter,
) -> Result<String, Error> {
    let extent = Extent(vec![Some((0, args.up_to.into()))]);
    let projection = Projection::new(&["heap".into()], &[0.into()], &extent, MAX_BIN_COUNT)?;
    let title = match &args.octal {
        Some(code) => format!("octal {code}"),
        None => format!("take {}", truncate_text(args.take.as_deref().unwrap_or_default(), 40)),
    };
    draw_grundy_values(&title, projection, &mut |add_point| {
        (0..).zip(values.iter()).try_for_each(|(heap, value)| {
            add_point(&[Coordinate::from(heap)], value.into());
            meter.record_work(1, 0)
        })
    })
}

pub fn run_grundy(args: &GrundyArgs, limits: &Limits, output: &mut Output) -> Result<(), Failure> {
    let rule = AnyHeapRule::new(args.take.as_deref(), args.octal.as_ref())?;
    let job = format!("listing Grundy values up to {}", format_count(args.up_to));
    let make_failure = |error| limits.make_failure(&job, error);
    check_output_length(&job, args.up_to.saturating_add(1))?;
    args.plot.iter().try_for_each(|file| file.check_access())?;
    let table =
        GrundyValues::up_to(&rule, args.up_to, &limits.create_budget()).map_err(make_failure)?;
    let period = table.period();
    let mut meter = Meter::start(&limits.create_quiet_budget()).map_err(make_failure)?;
    if let Some(file) = &args.plot {
        file.save_svg(&draw_values(args, &table, &mut meter).map_err(make_failure)?)?;
        if !args.csv && !args.json {
            return Ok(writeln!(output, "Wrote {}.", file.0.display())?);
        }
    }
    let (mut text, mut digits) = (Vec::new(), itoa::Buffer::new());
    let label_width = args.up_to.to_string().len();
    let is_text = !args.csv && !args.json;
    let cell_width =
        if is_text { table.iter().max().unwrap_or(0).to_string().len() + 1 } else { 1 };
    // With whole periods in each row, equal values form columns.
    let max_row_length = ((LINE_WIDTH - label_width - 3) / cell_width) as u64;
    let units = [period.map_or(10, |proof| proof.period), 10, 1];
    let unit = units.into_iter().find(|&unit| unit <= max_row_length);
    let row_length = unit.map_or(1, |unit| max_row_length / unit * unit);
    match (period, rule.family()) {
        _ if args.csv => write!(text, "heap,grundy"),
        _ if args.json => write!(text, "{{\"values\":"),
        (Some(Period { preperiod, period }), _) => writeln!(
            text,
            "Proved: from heap {preperiod} on, the values repeat with period {period}."
        ),
        (None, Family::UnboundedSubtraction) => {
            writeln!(text, "No theorem proves a period for this rule.")
        }
        _ => writeln!(text, "The values up to {} do not prove a period.", format_count(args.up_to)),
    }?;
    // A serializer would take longer than computing the values.
    for (heap, value) in (0_u64..).zip(table.iter()) {
        if is_text {
            if heap % row_length == 0 {
                write!(text, "\n  {heap:>label_width$}:")?;
            }
            write!(text, "{value:>cell_width$}")?;
        } else {
            if args.csv {
                text.push(b'\n');
                text.extend(digits.format(heap).as_bytes());
            }
            text.push(if heap == 0 && args.json { b'[' } else { b',' });
            text.extend(digits.format(value).bytes());
        }
        if text.len() >= 1 << 16 {
            output.write_all(&text)?;
            meter.record_work(0, text.drain(..).len() as u64).map_err(make_failure)?;
        }
    }
    if args.json {
        let (preperiod, period) = period.map(|proof| (proof.preperiod, proof.period)).unzip();
        write!(text, "],\"preperiod\":{},\"period\":{}}}", json!(preperiod), json!(period))?;
    }
    text.push(b'\n');
    output.print_text(text)
}
