"""A browser tab without scripts: it reads the real page, and posts the real forms."""

from urllib.parse import urlencode

from lxml import html


class Tab:
    def __init__(self, client, address):
        self.client = client
        self._show(client.get(address, follow=True))

    def _show(self, response):
        self.response, self.page = response, html.fromstring(response.content.decode())
        self.address = response.request["PATH_INFO"]
        return self

    @property
    def text(self):
        return " ".join(self.page.text_content().split())

    def texts(self, path):
        return [" ".join(found.text_content().split()) for found in self.page.xpath(path)]

    @property
    def heading(self):
        return self.texts("//h1")[0]

    @property
    def ticked(self):
        return self.texts("//form//label[input[@name='category'][@checked]]//*[@class='name']")

    @property
    def titles(self):
        return self.texts("//*[@class='story']/a")

    def fields(self, label, **changes):
        """Where the button whose label starts so would post, and what. Changes replace the form's own values."""
        button = self.page.xpath("//form//button[starts-with(normalize-space(), $label)]", label=label)[0]
        form = next(button.iterancestors("form"))
        # A browser drops the line break that follows <textarea>.
        fields = [(name, value.removeprefix("\n")) for name, value in form.form_values() if name not in changes]
        fields += [(button.get("name"), button.get("value", ""))] if button.get("name") else []
        return button.get("formaction") or form.get("action"), urlencode([*fields, *changes.items()], doseq=True)

    def send(self, address, fields):
        return self._show(self.client.post(address, fields, "application/x-www-form-urlencoded", follow=True))

    def press(self, label, **changes):
        return self.send(*self.fields(label, **changes))

    def confirm(self, *categories):
        return self.press("Confirm", category=[category.key for category in categories])


def state_of(article):
    article.refresh_from_db()
    return article.status, [filing.category.name for filing in article.filings.order_by("position")]
