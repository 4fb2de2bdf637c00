"""Follows the built links as a browser would on a static host. Knows nothing of any generator."""

from dataclasses import dataclass
from enum import Enum
from urllib.parse import quote, unquote, urljoin, urlsplit

from built import Built
from model import HOST


class State(Enum):
    LIVE = "live"
    NO_FILE = "no such file"
    NO_ANCHOR = "no such anchor"
    TEXT = "shown as text"
    # It leaves the site, or only some hosts or some copies of its page make it work.
    UNDECIDED = "undecided"

    @property
    def dead(self) -> bool:
        return self not in (State.LIVE, State.UNDECIDED)


@dataclass(frozen=True)
class Visit:
    state: State
    href: str | None
    # The page that was reached, the marker of the heading or else the id there, and the page's first such marker.
    marker: str | None = None
    place: str | None = None
    first_point: str | None = None


def url_of(path: str, base: str) -> str:
    """The URL path of a built file, not encoded."""
    if path == "index.html" or path.endswith("/index.html"):
        return base + path.removesuffix("index.html")
    return base + path


def visit_all(built: Built, base: str) -> dict[str, Visit]:
    """The outcome of each label that was published."""
    visits: dict[str, Visit] = {}
    for path, html in built.pages.items():
        addresses = [f"https://{HOST}{quote(url_of(path, base))}"]
        if html.canonical and unquote(html.canonical) + "/" == unquote(addresses[0]):
            addresses.insert(0, html.canonical)
        for label, href in html.links.items():
            for address in addresses:
                outcome = visit(built, base, address, href)
                if visits.setdefault(label, outcome).state.dead != outcome.state.dead:
                    visits[label] = Visit(State.UNDECIDED, href)
    return visits


def visit(built: Built, base: str, address: str, href: str | None, redirects_left: int = 5) -> Visit:
    if href is None:
        return Visit(State.TEXT, href)
    # Hugo empties a link to a page that it does not render. No link is written empty.
    if not href:
        return Visit(State.NO_FILE, href)
    if href.startswith("data:"):
        return Visit(State.LIVE, "data:")
    url = urlsplit(urljoin(address, href))
    if url.netloc != HOST or not (unquote(url.path) + "/").startswith(base):
        return Visit(State.UNDECIDED, href)

    path = unquote(url.path)[len(base) :]
    is_folder = not path or path.endswith("/")
    candidates = [path + "index.html"] if is_folder else [path, path + ".html", path + "/index.html"]
    found = next((candidate for candidate in candidates if candidate in built.files), None)
    if found is None:
        some_hosts_serve_it = is_folder and path[:-1] + ".html" in built.files
        return Visit(State.UNDECIDED if some_hosts_serve_it else State.NO_FILE, href)

    html = built.pages.get(found)
    if html is None:
        return Visit(State.LIVE, href)
    if html.redirect and redirects_left:
        address = f"https://{HOST}{quote(url_of(found, base))}"
        onward = visit(built, base, address, f"{html.redirect}#{url.fragment}", redirects_left - 1)
        return Visit(onward.state, href, onward.marker, onward.place, onward.first_point)
    anchor = url.fragment if url.fragment in html.ids else unquote(url.fragment)
    if anchor in html.ids or anchor.lower() in ("", "top"):
        place = html.points.get(anchor, anchor if anchor in html.own_ids else None) if anchor else None
        return Visit(State.LIVE, href, html.marker, place, html.points.get(""))
    return Visit(State.NO_ANCHOR, href)
