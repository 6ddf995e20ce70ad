"""People and programs that use a running site over HTTP."""

import requests
from lxml import html


class Browser:
    def __init__(self, site):
        self.site = site
        self.session = requests.Session()
        # Looking for a proxy in the environment takes longer than some pages do.
        self.session.trust_env = False

    def sign_in(self, username, password):
        self.get("/accounts/login/")
        assert self.post("/accounts/login/", {"username": username, "password": password}).is_redirect
        return self

    def get(self, path):
        answer = self.session.get(self.site + path, timeout=120)
        answer.raise_for_status()
        return answer

    def post(self, path, form=None, **headers):
        headers |= {"X-CSRFToken": self.session.cookies["csrftoken"]}
        answer = self.session.post(self.site + path, form, headers=headers, allow_redirects=False, timeout=120)
        answer.raise_for_status()
        return answer


class ReviewPage:
    """Asks the server what the review screen's script asks it."""

    def __init__(self, browser):
        self.browser = browser
        self.sheet = self.ahead = None

    def confirm(self, fallback_category):
        """Confirm what is ticked, or else the fallback. Returns the article's id and the categories' keys."""
        form = self.sheet.form_values()
        ticked = [value for name, value in form if name == "category"]
        form += [("action", "confirm")] + ([] if ticked else [("category", fallback_category)])
        answer = self.browser.post(self.sheet.action, form, **{"HX-Request": "true"})
        assert answer.status_code == 204, answer.text
        return int(self.sheet.get("data-article")), ticked or [fallback_category]

    def move_on(self):
        """Go to the article that was loaded ahead, or ask for one. Returns whether there is one."""
        self.sheet, self.ahead = self.ahead, None
        question = {"moved": "true"}
        if self.sheet is not None:
            question |= {"article": self.sheet.get("data-article"), "stamp": self.sheet.get("data-stamp")}
        answer = self.browser.post("/review/pulse/", question, **{"HX-Request": "true"}).json()
        if "sheet" in answer:
            self.sheet = _article_sheet(answer["sheet"])
        if answer.get("ahead"):
            self.ahead = _article_sheet(answer["ahead"])
        return self.sheet is not None


def _article_sheet(markup):
    return next(iter(html.fromstring(markup).xpath("//form[@data-article]")), None)


def submit(site, token, articles):
    answer = requests.post(
        f"{site}/api/v1/articles", json=articles, headers={"Authorization": f"Bearer {token}"}, timeout=120
    )
    answer.raise_for_status()
    return answer.json()
