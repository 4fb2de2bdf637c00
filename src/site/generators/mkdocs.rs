//! MkDocs. What it shares with Zensical is in `site::mkdocs`.

use crate::site::kind::{Kind, Marker, by_name};
use crate::site::mkdocs::MkDocs;

pub(super) const KIND: Kind = Kind {
    name: "mkdocs",
    link_style: "relative paths to source files, as in `../guide/setup.md#install`",
    markers: &[Marker::File("mkdocs.yml"), Marker::File("mkdocs.yaml")],
    confirm: by_name,
    open: |setup| {
        let file = setup.find(["mkdocs.yml", "mkdocs.yaml"]);
        Box::new(MkDocs::open(setup, file))
    },
};
