//! Grids, worksheets and their keys as a LaTeX document, which compiles with a basic installation.

use std::io::{self, Write};

use ousted::cache::Explanation;
use ousted::cache::ask::Exercises;

use super::{Detail, Sheet};
use crate::escape::latex;

const OPENING: &str = r"\documentclass{article}
\usepackage[hmargin=2cm,top=2.2cm,bottom=1.5cm,headsep=4mm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}
\renewcommand{\arraystretch}{1.25}
\raggedright
\interlinepenalty=10000
\pagestyle{myheadings}
\begin{document}";
const CLOSING: &str = "\n\\end{document}";
const NAME_LINE: &str = r"\medskip Name: \rule{9cm}{0.4pt}\par\medskip";
const GAP: &str = r"\rule{0pt}{6mm}\rule{1.5cm}{0.4pt}";

/// What some pages are for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Worksheet,
    Key,
    Explanation,
}

pub fn write_latex(out: &mut dyn Write, explanations: &[Explanation], detail: Detail) -> io::Result<()> {
    let purpose = match detail {
        Detail::Blank => Purpose::Worksheet,
        Detail::Plain => Purpose::Key,
        Detail::Full => Purpose::Explanation,
    };
    writeln!(out, "{OPENING}")?;
    write_pages(out, explanations, usual_title(explanations), purpose, detail)?;
    writeln!(out, "{CLOSING}")
}

/// Every worksheet and then every key, each from a new page, so that the keys can be left unprinted.
pub fn write_worksheets(out: &mut dyn Write, found: &Exercises, title: Option<&str>) -> io::Result<()> {
    let title = title.unwrap_or(usual_title(&found.sheets[0].explanations));
    writeln!(out, "{OPENING}")?;
    for (purpose, detail) in [(Purpose::Worksheet, Detail::Blank), (Purpose::Key, Detail::Full)] {
        for (sheet, number) in found.sheets.iter().zip(1..) {
            let title =
                if found.sheets.len() > 1 { format!("{title}, sheet {number}") } else { title.into() };
            write_pages(out, &sheet.explanations, &title, purpose, detail)?;
        }
    }
    writeln!(out, "{CLOSING}")
}

fn usual_title(explanations: &[Explanation]) -> &'static str {
    if explanations.iter().any(|it| it.sets.is_some()) { "Caches and sets" } else { "Page replacement" }
}

fn write_pages(
    out: &mut dyn Write,
    all: &[Explanation],
    title: &str,
    purpose: Purpose,
    detail: Detail,
) -> io::Result<()> {
    let title = latex(&if purpose == Purpose::Key { format!("Answer key: {title}") } else { title.into() });
    writeln!(out, "\n\\clearpage\\setcounter{{page}}{{1}}\\thispagestyle{{empty}}\\markright{{{title}}}")?;
    writeln!(out, "\\section*{{{title}}}")?;
    if purpose == Purpose::Worksheet {
        writeln!(out, "{NAME_LINE}")?;
    }
    let mut stated = String::new();
    for shown in all {
        let sheet = Sheet { shown, detail };
        if purpose == Purpose::Worksheet && stated != sheet.common_rules() {
            stated = sheet.common_rules();
            writeln!(out, "\n{}\\par", latex(&stated))?;
        }
        let heading = format!("{} with {}", shown.outcome.policy.title(), sheet.capacity());
        writeln!(out, "\n\\subsection*{{{}}}", latex(&heading))?;
        let paragraphs = [sheet.policy_rules()].into_iter().chain(sheet.preamble().into_iter().map(in_print));
        writeln!(out, "{}\\par\\nopagebreak", latex(Vec::from_iter(paragraphs).join(" ").trim()))?;
        sheet.write_tabulars(out)?;
        let reasons = sheet.reasons().filter(|_| purpose == Purpose::Explanation);
        writeln!(out, "\\nopagebreak")?;
        for line in
            [format!("Total: {}.", sheet.totals())].into_iter().chain(reasons).chain(sheet.conclusions())
        {
            let parts: Vec<String> = line.split("____").map(latex).collect();
            writeln!(
                out,
                "{}\\par",
                if purpose == Purpose::Worksheet { parts.join(GAP) } else { latex(&line) }
            )?;
        }
    }
    Ok(())
}

/// The legend of a terminal's grid, for the marks that print has in their place.
fn in_print(paragraph: String) -> String {
    match paragraph.strip_prefix("[ ]") {
        Some(legend) => {
            format!("Bold{}", legend.replace("After each", "Below each").replace("> the", "▷ the"))
        }
        None => paragraph,
    }
}
