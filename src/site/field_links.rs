//! Links that a site reads from a page's frontmatter.

use crate::data::Node;
use crate::page::{Link, LinkKind, Page};

/// The texts at a path of keys, as links. Lists on the way are entered.
pub fn at<'a>(page: &Page<'a>, keys: &[&str], kind: LinkKind) -> Vec<Link<'a>> {
    let mut nodes = vec![page.frontmatter.fields()];
    for key in keys {
        if *key == "*" {
            // Lists have been entered already.
            let values = nodes
                .iter()
                .flat_map(|node| node.entries())
                .flat_map(|entry| entry.node.one_or_many());
            nodes = nodes.iter().copied().chain(values).collect();
        } else {
            nodes = nodes
                .iter()
                .flat_map(|node| node.get(key).one_or_many())
                .collect();
        }
    }
    let links = nodes.into_iter().filter_map(|node| of(page, node, kind));
    links.collect()
}

fn of<'a>(page: &Page<'a>, node: &Node, kind: LinkKind) -> Option<Link<'a>> {
    let target = node.text().filter(|text| !text.is_empty())?;
    let offset = page.source.get(node.span.clone())?.find(target);
    let start = offset.map(|offset| node.span.start + offset);
    Some(Link {
        kind,
        span: node.span.clone(),
        destination: start.map(|start| start..start + target.len()),
        target: target.to_owned().into(),
        doubtful: false,
    })
}
