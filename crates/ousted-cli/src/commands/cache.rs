//! `ousted cache`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand, ValueEnum};
use ousted::cache::ask::{self, Detail, Source};
use ousted::cache::solve;
use ousted_render::{Answer, Format, grid, lists, report};

use super::example;
use super::write::{DestinationArgs, Generate};
use crate::args::{Asked, HeaderArgs, PlotArgs, PrintArgs, SolveArgs, TraceArgs};
use crate::output_file::{Kind, OutputFile};
use crate::{console, failure};

#[derive(Subcommand)]
pub enum Command {
    #[command(after_help = example("cache simulate examples/web.csv --policy lru,sieve --capacity 100,10%,2MiB"))]
    Simulate(Asked<TraceArgs, PlotArgs, ask::Simulate>),
    #[command(after_help = example("cache curve examples/web.csv --policy lru,s3fifo --plot curve.svg"))]
    Curve(Asked<TraceArgs, PlotArgs, ask::Curve>),
    #[command(after_help = example("cache size examples/web.csv --hit-ratio 60% --policy lru,s3fifo --unit bytes"))]
    Size(Asked<TraceArgs, PrintArgs, ask::Size>),
    #[command(after_help = example("cache compare traces/* --policy lru,sieve --capacity 10%,0.1% --plot cuts.svg"))]
    Compare(Asked<ManyTraces, PlotArgs, ask::Compare>),
    #[command(after_help = example("cache explain --refs '7 0 1 2 0 3 0 4 2 3' --policy clock --capacity 3 --answer 7"))]
    Explain(Asked<TraceArgs, GridArgs, ask::Explain>),
    #[command(after_help = example("cache levels program.trace --level lru:capacity=32KiB:ways=8 --level lru:capacity=1MiB:ways=16"))]
    Levels(Asked<TraceArgs, PrintArgs, ask::Levels>),
    #[command(after_help = example("cache exercise --differ fifo,lru,opt --sheets 30 --format latex > sheets.tex"))]
    #[group(skip)]
    Exercise {
        #[command(flatten)]
        request: ask::Exercise,
        #[command(flatten)]
        to: SheetArgs,
    },
    #[command(after_help = example("cache report examples/web.csv --output report.html"))]
    Report(Asked<TraceArgs, PageArgs, ask::Report>),
    #[command(after_help = example("cache inspect examples/web.csv"))]
    Inspect(Asked<TraceArgs, PrintArgs, ask::Inspect>),
    #[command(after_help = example("cache convert examples/web.csv --output web.oracleGeneral.zst"))]
    #[command(mut_arg("output", |output| output.required(true).default_value(None)))]
    Convert(Asked<TraceArgs, DestinationArgs, ask::Convert>),
    /// Generate a synthetic trace
    #[command(after_help = example("cache generate zipf --requests 100000 --keys 10000 --alpha 0.9 --output zipf.txt"))]
    Generate(Generate),
    /// List the replacement policies and their options
    #[command(after_help = example("cache policies"))]
    Policies(PrintArgs),
    /// List the trace formats, each with a sample line
    #[command(after_help = example("cache formats"))]
    Formats(PrintArgs),
    /// Solve the contest problem: which pages are in the frames after LFU replacement?
    #[command(after_help = "Example:\n  echo '3 6  1 2 3 2 4 1' | ousted cache solve")]
    Solve(SolveArgs),
}

impl Command {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        match self {
            Self::Simulate(Asked { from, to, mut request }) => {
                request.draws_figure = to.plot.is_some();
                request.skips_unbounded = to.print.format != Format::Json;
                to.printer(&from.files, false)?.print(out, &request.run(from.source(), &console::host())?)
            }
            Self::Curve(Asked { from, to, mut request }) => {
                request.draws_figure = to.plot.is_some();
                to.printer(&from.files, true)?.print(out, &request.run(from.source(), &console::host())?)
            }
            Self::Size(Asked { from, to, request }) => {
                to.printer()?.print(out, &request.run(from.source(), &console::host())?)
            }
            Self::Compare(asked) => compare(out, asked),
            Self::Explain(asked) => explain(out, asked),
            Self::Levels(Asked { from, to, request }) => {
                to.printer()?.print(out, &request.run(from.source(), &console::host())?)
            }
            Self::Exercise { request, to } => exercise(out, &request, to),
            Self::Report(asked) => write_report(asked),
            Self::Inspect(Asked { from, to, request }) => {
                to.printer()?.print(out, &request.run(from.source(), &console::host())?)
            }
            Self::Convert(Asked { from, to, request }) => {
                let host = console::host();
                let read =
                    to.write(out, &from.files, |format, out| request.run(from.source(), &host, format, out))?;
                console::tell_read(&read);
                Ok(())
            }
            Self::Generate(command) => command.run(out),
            Self::Policies(to) => to.printer()?.print(out, &lists::Policies),
            Self::Formats(to) => to.printer()?.print(out, &lists::Formats),
            Self::Solve(args) => args.run(out, None, solve),
        }
    }
}

#[derive(Args)]
pub struct ManyTraces {
    /// The traces, plain or compressed
    #[arg(required = true, value_name = "TRACE")]
    files: Vec<PathBuf>,
}

fn compare(
    out: &mut dyn Write,
    Asked { from, to, request }: Asked<ManyTraces, PlotArgs, ask::Compare>,
) -> Result<()> {
    let printer = to.printer(&from.files, false)?;
    let sources = from.files.iter().map(|path| Source::Files(vec![path.clone()])).collect();
    let found = request.run(sources, &console::host())?;
    if !found.traces.is_empty() {
        printer.print(out, &found)?;
        out.flush()?;
    }
    if found.failures.is_empty() {
        return Ok(());
    }
    found.failures.iter().for_each(failure::print);
    let problem =
        format!("{} of {} left out", found.failures.len(), ousted::counted(from.files.len() as u64, "trace"));
    Err(ousted::Error::input(problem, "each is named above, and no result or summary includes it").into())
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum GridFormat {
    Table,
    Json,
    Csv,
    Markdown,
    Latex,
}

#[derive(Args)]
pub struct GridArgs {
    /// How to print the result
    #[arg(long, value_enum, default_value = "table")]
    format: GridFormat,
    #[command(flatten)]
    header: HeaderArgs,
}

fn explain(
    out: &mut dyn Write,
    Asked { from, to, request }: Asked<TraceArgs, GridArgs, ask::Explain>,
) -> Result<()> {
    let view = to.header.view(to.format == GridFormat::Csv)?;
    let found = request.run(from.source(), &console::host())?;
    let format = match to.format {
        GridFormat::Json => Format::Json,
        GridFormat::Csv => Format::Csv,
        _ => Format::Table,
    };
    console::tell(&found, format);
    if found.grid != Detail::Full && format != Format::Table {
        console::note("--grid has no effect on JSON or CSV, which always hold every detail");
    }
    Ok(match to.format {
        GridFormat::Markdown => grid::write_markdown(out, &found.explanations, found.grid),
        GridFormat::Latex => grid::write_latex(out, &found.explanations, found.grid),
        _ => found.write(out, format, view),
    }?)
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum SheetFormat {
    Table,
    Json,
    Csv,
    Latex,
}

#[derive(Args)]
pub struct SheetArgs {
    /// How to print the result; latex gives worksheets and their keys
    #[arg(long, value_enum, default_value = "table")]
    format: SheetFormat,
    /// The worksheets' title
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    #[command(flatten)]
    header: HeaderArgs,
}

fn exercise(out: &mut dyn Write, request: &ask::Exercise, to: SheetArgs) -> Result<()> {
    if to.title.is_some() && to.format != SheetFormat::Latex {
        return Err(failure::misuse(
            "--title is for worksheets, and none was asked for",
            "give --format latex too",
        ));
    }
    let view = to.header.view(to.format == SheetFormat::Csv)?;
    let found = request.run()?;
    Ok(match to.format {
        SheetFormat::Table => found.write(out, Format::Table, view),
        SheetFormat::Json => found.write(out, Format::Json, view),
        SheetFormat::Csv => found.write(out, Format::Csv, view),
        SheetFormat::Latex => grid::write_worksheets(out, &found, to.title.as_deref()),
    }?)
}

#[derive(Args)]
pub struct PageArgs {
    /// The HTML file to write
    #[arg(long, value_name = "F.html")]
    output: PathBuf,
    /// The title [default: made from the trace's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

fn write_report(Asked { from, to, request }: Asked<TraceArgs, PageArgs, ask::Report>) -> Result<()> {
    let file = OutputFile::create(&to.output, Kind::Html, &from.files)?;
    let found = request.run(from.source(), &console::host())?;
    let arguments: Vec<_> = crate::arguments().iter().skip(1).map(|it| it.to_string_lossy()).collect();
    let command = format!("ousted {}", shlex::try_join(arguments.iter().map(|it| &**it))?);
    file.write_text(&report::page(&found, to.title.as_deref(), &command))?;
    console::tell_read(&found.curves.trace);
    if let Some(config) = &found.findings.config {
        // The page itself may be going to standard output.
        writeln!(std::io::stderr(), "\nFor {}:\n\n{}", config.file, config.lines.join("\n"))?;
    }
    Ok(())
}
