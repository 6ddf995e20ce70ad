"""A category's rule tree ready for a page, with one article's way through it."""

from dataclasses import dataclass, replace

import classifier
from newsdesk.suggesting.advice import Adviser, Text


@dataclass(frozen=True, slots=True)
class Branch:
    """One of a run of "if, or else if, otherwise". Reading a tree as such runs keeps it shallow."""

    # Empty for "otherwise".
    test: str
    matched: int
    confirmed: int
    taken: bool
    branches: tuple["Branch", ...]

    @property
    def ends_path(self) -> bool:
        return self.taken and not any(branch.taken for branch in self.branches)

    @property
    def rate(self) -> float:
        return self.confirmed / self.matched if self.matched else 0


def branches_for(adviser: Adviser, article: Text, key: str) -> tuple[Branch, ...]:
    """Empty if the model has not learned the category, or its tree asks nothing."""
    explained = adviser.explain(article, key)
    root = adviser.version.model.tree(explained.category) if explained and adviser.version else None
    if not (explained and root):
        return ()
    path = _bare(explained.rule)

    def branch(test: str, node: classifier.TreeNode) -> Branch:
        below = run_from(node)
        taken = _bare(node.rule) == path or any(inner.taken for inner in below)
        return Branch(test, node.rule.matched, node.rule.confirmed, taken, below)

    def run_from(node: classifier.TreeNode) -> tuple[Branch, ...]:
        run = []
        while node.question and node.yes and node.no:
            test = classifier.Rule((node.question,), False, 0, 0).text(adviser.tree.paths)
            run.append(branch(test[0].lower() + test[1:], node.yes))
            node = node.no
        return (*run, branch("", node)) if run else ()

    return run_from(root)


def _bare(rule: classifier.Rule) -> set[object]:
    """The conditions without the spellings that one article happened to use."""
    return {replace(c, found="") if isinstance(c, classifier.WordCondition) else c for c in rule.conditions}
