"""The shapes that the OpenAPI page shows. Answers are written straight as JSON, and tests hold them to these."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from newsdesk.articles.models import Status

MAX_PAGE = 500
MAX_SNIPPETS = 1000

# PostgreSQL cannot compare text that holds a NUL.
Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid")


class ArticleIn(BaseModel):
    """Only a title or a body is required."""

    model_config = ConfigDict(
        json_schema_extra={
            "example": {"id": "a-17", "title": "Oil climbs as output falls", "body": "Crude rose by $2 a barrel."}
        }
    )

    id: str = Field("", description="Your own id. The same id with a changed text is a revision.")
    title: str = ""
    body: str = Field("", description="Plain text.")
    body_html: str = Field("", description="In place of `body`; it is turned into paragraphs.")
    source: str = ""
    url: str = ""
    kind: Literal["news", "report", "event"] = "news"
    published: datetime | None = Field(None, description="Without a zone, it is read in the desk's.")
    updated: datetime | None = Field(None, description="This or `version` tells which of two versions is later.")
    version: int | None = None
    embargoed_until: datetime | None = Field(None, description="Null in a later version ends the embargo early.")
    urgent: bool = False
    categories: list[str] = Field([], description="Shown to the editor as hints. They never train the model.")
    status: Literal["withdrawn"] | None = Field(None, description="With `id` alone, withdraws the article.")


class Receipt(Shape):
    id: str
    key: str = Field(description="Empty for a skipped item, such as a picture in a wire message.")
    outcome: Literal["added", "revised", "unchanged", "withdrawn", "skipped"]


class Condition(BaseModel):
    kind: Literal["word", "source", "category"]
    present: bool
    word: str | None = None
    where: Literal["title", "lead", "text"] | None = None
    at_least: int | None = None
    found: str | None = Field(None, description="The article's own spelling of the word.")
    source: str | None = None
    category: str | None = None


class Rule(BaseModel):
    text: str
    supports: bool = Field(description="False when the wording, not this rule, carried the suggestion.")
    matched: int
    confirmed: int
    conditions: list[Condition]


class Suggestion(BaseModel):
    category: str
    confidence: float
    best_guess: bool = Field(description="The likeliest category, although none reached its threshold.")
    words: list[str]
    rule: Rule


class Suggested(Shape):
    id: str
    suggestions: list[Suggestion]
    alternatives: list[Suggestion]


class Article(Shape):
    """A withdrawn article is a notice, with no text, categories or suggestions."""

    id: str = Field(description="The id that its sender gave it.")
    key: str = Field(description="Newsdesk's own, unique on the desk.")
    status: Status
    title: str
    body: str
    source: str
    url: str
    kind: str
    published: datetime | None
    updated: datetime | None
    embargoed_until: datetime | None
    urgent: bool
    version: int | None = Field(description="The sender's version number.")
    article_version: int = Field(description="Rises with every decision and change of text.")
    categories: list[str] = Field(description="As decided, the primary one first.")
    category_codes: list[str]
    hints: list[str]
    suggestions: list[Suggestion]


class Paging(BaseModel):
    cursor: int = Field(0, ge=0, lt=2**63, description="The `cursor` of the last answer.")
    limit: int = Field(100, ge=1, le=MAX_PAGE)
    include_embargoed: bool = Field(False, description="For admin tokens.")


class ArticleFilter(Paging):
    status: Status | None = None
    category: Text = Field("", description="A code or a path. A parent includes its children.")
    id: Text = Field("", description="The id that the sender gave it.")
    url: Text = ""


class Page(Shape):
    cursor: int
    more: bool


class ArticlePage(Page):
    articles: list[Article]


class Change(Shape):
    sequence: int
    type: str
    at: datetime
    article: Article | None = Field(None, description="As it is now.")
    key: str | None = Field(None, description="Of an article that was deleted.")
    action: str | None = Field(None, description="What was done to the tree.")
    category_codes: list[str] | None = None


class ChangePage(Page):
    changes: list[Change]


class Category(Shape):
    key: str
    code: str
    name: str
    path: str
    parent: str | None = Field(description="The parent's code.")
    description: str
    uri: str
    retired: bool
    merged_into: str | None = Field(description="The code of the category that now answers for this one.")
    feed: str = Field(description="The address of its Atom feed.")


class DecisionIn(Shape):
    categories: list[str] | None = Field(
        None, max_length=200, description="Codes or paths, the primary one first. An empty list means that none fits."
    )
    rejected: bool = Field(False, description="Not for this desk.")
    article_version: int | None = Field(None, description="As you read it. Needed to replace a person's decision.")


class Snippet(BaseModel):
    """A plain string is taken for a title."""

    id: str | int | None = None
    title: str | None = Field(None, validation_alias=AliasChoices("title", "headline"))
    body: str | None = Field(
        None,
        validation_alias=AliasChoices("body", "text", "content", "description", "summary"),
        description="Also read as `text`, `content`, `description` or `summary`.",
    )
    snippet: str | None = Field(None, description="Used where there is no `body`.")
    source: str | None = None

    @model_validator(mode="before")
    @classmethod
    def from_string(cls, given: object) -> object:
        return {"title": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def has_text(self) -> Self:
        # Under a name that is not read, every snippet would end up in "Other" without a word.
        if not self.model_fields_set & {"title", "body", "snippet"}:
            raise PydanticCustomError("no_text", "A snippet needs a `title`, a `body` or a `snippet`")
        return self


class Member(Shape):
    position: int = Field(description="Its place in the request, from 1.")
    id: str | int | None
    title: str
    confidence: float | None


class Group(Shape):
    code: str | None = Field(description="Empty for “Other”.")
    name: str
    count: int = Field(description="The snippets here and in its children, each counted once.")
    items: list[Member]
    children: list["Group"]


class Groups(Shape):
    groups: list[Group]
