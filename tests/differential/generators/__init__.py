"""One file for each generator: its pinned version, and the settings that its sites vary."""

from generators import (
    docusaurus,
    hugo,
    jekyll,
    mdbook,
    mkdocs,
    starlight,
    vitepress,
    zensical,
)

GENERATORS = {
    module.GENERATOR.name: module.GENERATOR
    for module in (hugo, mdbook, mkdocs, zensical, jekyll, vitepress, starlight, docusaurus)
}
