"""Times the search page on the desk that `benchmarks.newsroom` built."""

import requests

from benchmarks.site import milliseconds, serving, session_of, start_django, summary

SEARCHES = [
    "q=the",
    "q=said",
    "q=wheat",
    "q=oil+prices",
    "q=%22interest+rates%22",
    "q=%22of+the%22",
    "q=pre*",
    "q=model+-language",
    "q=said&group=other",
    "q=said&group={parent}",
    "q=said&group={child}",
    "q=said&since=2022-01-01&until=2022-01-31",
    "q=zeppelin",
]


def main() -> None:
    from newsdesk.core.desks import default_desk
    from newsdesk.taxonomy.tree import tree_of

    parent, child = tree_of(default_desk()).active[:2]
    with serving() as site, requests.Session() as editor:
        editor.cookies["sessionid"] = session_of("editor-0")
        for search in SEARCHES:
            url = f"{site}/search/?{search.format(parent=parent.key, child=child.key)}"
            durations = milliseconds(lambda url=url: editor.get(url).raise_for_status(), 21)[1:]
            print(f"{search:45} {summary(durations)}")


if __name__ == "__main__":
    start_django()
    main()
