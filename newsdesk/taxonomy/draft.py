"""A working copy of a desk's tree. Every change is made here first, so a preview shows just what would be saved."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import Any

from django.utils.text import slugify

from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk
from newsdesk.core.names import fold, tidy
from newsdesk.taxonomy.models import MAX_CODE_LENGTH, MAX_NAME_LENGTH, Category, Change
from newsdesk.taxonomy.tree import SEPARATOR, Tree, in_order, tree_from

MAX_CATEGORIES = 10_000
MAX_KEYWORDS = 200
# Room between neighbours, so that a category can be put between two others without touching either.
POSITION_STEP = 1024
RECORDED_FIELDS = (
    *("name", "code", "uri", "description", "aliases", "folded_codes", "keywords"),
    *("parent_id", "position", "retired", "merged_into_id"),
)
_KEPT_WHEN_DELETED = ("created", "threshold", "absences", "former_paths")

Values = dict[str, dict[str, Any]]
"""Category key -> field -> value."""

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def checked_name(name: str) -> str:
    name = tidy(name)
    if not name:
        raise Refusal("A category needs a name.")
    if len(name) > MAX_NAME_LENGTH:
        raise Refusal(f"The name “{name[:40]}…” is longer than {MAX_NAME_LENGTH} characters, which is the limit.")
    if _UNPRINTABLE.search(name):
        raise Refusal(f"The name “{_UNPRINTABLE.sub('?', name)}” has a character that cannot be shown.")
    if SEPARATOR in f" {name} ":
        raise Refusal(f"The name “{name}” has a “>” in it, which stands between a parent and its subcategory.")
    return name


def checked_code(code: str) -> str:
    code = tidy(code)
    if len(code) > MAX_CODE_LENGTH or _UNPRINTABLE.search(code):
        raise Refusal(f"A code is plain text of at most {MAX_CODE_LENGTH} characters.")
    return code


def checked_keywords(keywords: Iterable[str]) -> list[str]:
    keywords = distinct(keyword.strip().strip('"“”') for keyword in keywords)
    if len(keywords) > MAX_KEYWORDS or any(len(keyword) > MAX_NAME_LENGTH for keyword in keywords):
        raise Refusal(f"A category has at most {MAX_KEYWORDS} keywords, each of at most {MAX_NAME_LENGTH} characters.")
    return keywords


def is_uri(text: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z][\w+.-]*:\S+", text))


def distinct(names: Iterable[str]) -> list[str]:
    """Each name once, in its first spelling."""
    first: dict[str, str] = {}
    for name in filter(None, map(tidy, names)):
        first.setdefault(fold(name), name)
    return list(first.values())


class Draft:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.categories = {category.key: category for category in Category.objects.filter(desk=desk)}
        self.undoes: Change | None = None
        self.original = self.tree()
        self._stored = {key: (category, _values(category)) for key, category in self.categories.items()}
        self._codes = {fold(category.code) for category in self.categories.values()}
        # Each stem counts on from where it was, since thousands of long paths may share one.
        self._numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
        self._last_position = max((category.position for category in self.categories.values()), default=0)

    def __getitem__(self, key: str) -> Category:
        if key not in self.categories:
            raise Refusal("That category no longer exists.")
        return self.categories[key]

    def tree(self) -> Tree:
        return tree_from(self.categories.values())

    def path(self, category: Category) -> str:
        return f"{self[category.parent_id].name}{SEPARATOR}{category.name}" if category.parent_id else category.name

    def children(self, parent_key: str | None) -> list[Category]:
        """Those under this parent that are not merged away, in order."""
        return in_order(c for c in self.categories.values() if c.parent_id == parent_key and not c.merged_into_id)

    def add(self, name: str, parent_key: str | None = None, *, code: str = "") -> Category:
        """A new category after its siblings. Without a code it gets a readable one, such as `fuels-crude-oil`."""
        if len(self.categories) >= MAX_CATEGORIES:
            raise Refusal(f"A tree holds at most {MAX_CATEGORIES:,} categories.")
        category = Category(desk=self.desk, name=checked_name(name), parent_id=parent_key)
        category.position = self.next_position()
        category.code = checked_code(code) or self._free_code(self.path(category))
        self.reserve_codes([category.code])
        self.categories[category.key] = category
        return category

    def next_position(self) -> int:
        self._last_position += POSITION_STEP
        return self._last_position

    def reserve_codes(self, codes: Iterable[str]) -> None:
        """Keep these from being made up for a category that comes without one."""
        self._codes.update(map(fold, codes))

    def differences(self) -> tuple[Values, Values]:
        """The fields that differ, as they are stored and as they would be."""
        before: Values = {}
        after: Values = {}
        for key, (category, old) in self._stored.items():
            if key not in self.categories:
                before[key] = old | {field: getattr(category, field) for field in _KEPT_WHEN_DELETED}
        for key, category in self.categories.items():
            new = _values(category)
            if key not in self._stored:
                after[key] = new
            elif changed := [field for field in new if new[field] != self._stored[key][1][field]]:
                before[key] = {field: self._stored[key][1][field] for field in changed}
                after[key] = {field: new[field] for field in changed}
        return before, after

    def check(self) -> None:
        """Refuse a tree that is not sound, naming the cause."""
        codes: dict[str, Category] = {}
        names: dict[str | None, dict[str, Category]] = defaultdict(dict)
        for category in self.categories.values():
            self._rehome_if_merged(category)
            self._check_parent(category)
            self._check_merge(category)
        for category in self.categories.values():
            if (other := codes.setdefault(fold(category.code), category)) is not category:
                both = f"“{self.path(other)}” and “{self.path(category)}”"
                raise Refusal(f"{both} cannot both have the code “{category.code}”.")
            if category.merged_into_id:
                continue
            if (other := names[category.parent_id].setdefault(fold(category.name), category)) is not category:
                retired = " It is retired, and can be restored." if other.retired or category.retired else ""
                raise Refusal(f"There is already a category “{self.path(other)}”.{retired}")

    def _rehome_if_merged(self, category: Category) -> None:
        """A merged category is only a pointer, and must not hold its old parent in place."""
        if category.merged_into_id and category.parent_id:
            parent = self.categories.get(category.parent_id)
            category.parent_id = (parent.parent_id or parent.key) if parent else None

    def _check_parent(self, category: Category) -> None:
        if not category.parent_id:
            return
        parent = self.categories.get(category.parent_id)
        if parent is None:
            raise Refusal(f"“{category.name}” would be left without its parent.")
        if parent.parent_id:
            raise Refusal(f"“{category.name}” would be on a third level, under “{parent.name}”; the tree has two.")
        if parent.merged_into_id and not category.merged_into_id:
            raise Refusal(f"“{category.name}” would be under “{parent.name}”, which is merged into another category.")

    def _check_merge(self, category: Category) -> None:
        step, seen = category, {category.key}
        while step.merged_into_id:
            if step.merged_into_id not in self.categories:
                raise Refusal(f"“{step.name}” would be merged into a category that no longer exists.")
            if step.merged_into_id in seen:
                raise Refusal(f"“{step.name}” would be merged into itself, by way of a later merge.")
            seen.add(step.merged_into_id)
            step = self.categories[step.merged_into_id]

    def _free_code(self, path: str) -> str:
        stem = slugify(re.sub(r"[/>.,]", " ", path), allow_unicode=True)[:60].strip("-") or "category"
        candidates = chain([stem], (f"{stem}-{number}" for number in self._numbers[stem]))
        return next(code for code in candidates if fold(code) not in self._codes)


def _values(category: Category) -> dict[str, Any]:
    return {field: getattr(category, field) for field in RECORDED_FIELDS}
