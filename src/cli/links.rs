//! `kbcheck links`. Fields of its JSON are only ever added.

use clap::{Args, ValueEnum};
use serde::Serialize;

use super::repair::{self, Address};
use super::selection::working_directory;
use super::{Exit, output};
use crate::error::{Error, Result};
use crate::index::ReferenceKind;
use crate::page::LinkKind;
use crate::repair::{Connection, Status, incoming, outgoing};
use crate::report::json;
use crate::text::{printable, quoted, secret};
use crate::workspace::{Root, shown};

#[derive(Args)]
pub struct Arguments {
    /// A page, one of its headings, or any other file [default: every link of the knowledge base]
    #[arg(value_name = "PAGE[#ANCHOR]")]
    page: Option<String>,
    /// How to print the references
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(Serialize)]
struct Listing {
    version: u32,
    incoming: Vec<Row>,
    outgoing: Vec<Row>,
}

/// Paths are relative to the working directory.
#[derive(Serialize)]
struct Row {
    path: String,
    line: usize,
    column: usize,
    kind: &'static str,
    destination: String,
    target: Option<String>,
    status: &'static str,
}

fn kind_name(kind: &ReferenceKind) -> &'static str {
    match kind {
        ReferenceKind::Link(LinkKind::Image) => "image",
        ReferenceKind::Link(LinkKind::Import | LinkKind::AgentImport) => "import",
        ReferenceKind::Include => "include",
        ReferenceKind::Navigation => "navigation",
        _ => "link",
    }
}

fn status_name(status: Status) -> &'static str {
    match status {
        Status::Found => "found",
        Status::Broken => "broken",
        Status::Unverified => "unverified",
        Status::External => "external",
    }
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let cwd = working_directory()?;
    let address = arguments.page.as_deref().map(Address::parse).transpose()?;
    let analysis = repair::open(&Root::find(
        address.as_ref().map_or(&cwd, |it| &it.file),
        Some(&cwd),
        None,
    )?)?;
    let tree = &analysis.workspace().tree;
    let name = |file: &str| secret::mask(&shown(&tree.path(file), &cwd)).into_owned();
    let row = |connection: Connection| Row {
        path: name(&connection.reference.file),
        line: connection.line,
        column: connection.column,
        kind: kind_name(&connection.reference.kind),
        destination: secret::mask(&connection.reference.text).into_owned(),
        target: connection.target.as_deref().map(name),
        status: status_name(connection.status),
    };
    let rows = |connections: Vec<Connection>| connections.into_iter().map(row).collect();
    let listing = match &address {
        None => Listing {
            version: 1,
            incoming: Vec::new(),
            outgoing: rows(crate::repair::all_connections(&analysis)),
        },
        Some(address) => {
            let (file, anchor) = (address.name(&analysis), address.anchor.as_deref());
            Listing {
                version: 1,
                incoming: rows(incoming(&analysis, &file, anchor)?),
                outgoing: rows(outgoing(&analysis, &file, anchor)?),
            }
        }
    };
    output::print(&match arguments.format {
        Format::Text if address.is_none() => section("Outgoing", &listing.outgoing),
        Format::Text => {
            section("Incoming", &listing.incoming) + &section("Outgoing", &listing.outgoing)
        }
        Format::Json => {
            let text = serde_json::to_string_pretty(&listing);
            json::escaped(text.map_err(|error| Error::at("writing the output", error))?) + "\n"
        }
    })
}

fn section(title: &str, rows: &[Row]) -> String {
    let mut text = format!("{title}: {}\n", rows.len());
    for row in rows {
        let Row {
            path,
            line,
            column,
            kind,
            ..
        } = row;
        let mut line = format!(
            "  {path}:{line}:{column}: {kind} {}",
            quoted(&row.destination)
        );
        if let Some(target) = row.target.as_ref().filter(|_| title == "Outgoing") {
            line += &format!(" to {target}");
        }
        if row.status != "found" {
            line += &format!(" ({})", row.status);
        }
        text.extend([&printable(&line), "\n"]);
    }
    text
}
