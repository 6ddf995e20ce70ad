// The review page. Everything here makes quicker what its plain form already does.

import { forgetOldDrafts, updateDraft } from "./drafts.js";
import { loadCategories, watchFinder } from "./finder.js";
import { watchKeys } from "./keys.js";
import { listOption, makeCurrent, readChoices, setTicked, settlePrimary } from "./options.js";
import { pulse, watchActivity } from "./pulse.js";
import { hasUnsaved, press } from "./saving.js";
import { focusArticle, openSheet, reopenUnsavedText, show } from "./sheet.js";

document.addEventListener("sheet:shown", loadCategories);
document.addEventListener("submit", (event) => {
  const { target, submitter } = event;
  if (!target.dataset.article || "navigates" in submitter.dataset) return;
  event.preventDefault();
  if (submitter.name === "category") {
    submitter.closest("dialog")?.close();
    setTicked(listOption({ key: submitter.value, ...submitter.dataset }), true);
  } else if (submitter.value === "close") submitter.closest("dialog").close();
  else press(submitter);
});
document.addEventListener("input", ({ target }) => {
  const { title, body } = openSheet().elements;
  if (target.matches(".tidying textarea")) updateDraft(openSheet(), { text: { title: title.value, body: body.value } });
  if (!target.matches(".option input")) return;
  settlePrimary();
  updateDraft(openSheet(), { choices: readChoices() });
});
for (const name of ["focusin", "pointermove"]) {
  document.addEventListener(name, ({ target }) => {
    const option = target.closest(".option:not(.current)");
    if (option) makeCurrent(option);
  });
}
document.addEventListener("click", (event) => {
  const { target, detail: clicks } = event;
  // The second half of a double click would land on the next article's button.
  if (clicks > 1 && target.closest("[data-leaves]")) event.preventDefault();
  // A button that keeps the focus after a click would take the Enter that is meant to confirm.
  if (clicks && target.closest("#sheet button, #show-keys") && !target.closest("dialog, .found")) focusArticle();
  if (target.closest("#show-keys")) document.getElementById("keys").showModal();
  if (target.matches(".drawer, .keys") && isOutside(target, event)) target.close();
});

function isOutside(element, { clientX: x, clientY: y }) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return x < left || x > right || y < top || y > bottom;
}

addEventListener("popstate", () => location.hash || location.reload());
addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());

forgetOldDrafts();
watchFinder();
watchKeys();
watchActivity();
show(openSheet());
pulse();
reopenUnsavedText();
