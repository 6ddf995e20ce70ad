// The keyboard. Most keys press whichever control names them in `aria-keyshortcuts`.

import { isModified, keyOf } from "./layouts.js";
import { currentOption, nextPrimary, step, toggleNumber } from "./options.js";
import { afterSaves } from "./saving.js";
import { focusArticle, openSheet } from "./sheet.js";

// Nobody reads an article this quickly, so the same key again is a bounce and must not decide the next one.
const BOUNCE_MS = 200;
const DECIDING = ["Enter", "x", "d"];
const TYPING = "textarea, select, input:not([type=checkbox], [type=radio])";

let previous = { key: null, at: 0 };

const control = (scope, key) => scope.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);

function isBounce(key, { repeat, timeStamp }) {
  const again = repeat || (key === previous.key && timeStamp - previous.at < BOUNCE_MS);
  if (!again) previous = { key, at: timeStamp };
  return again && DECIDING.includes(key);
}

function inPrompt(dialog, event) {
  if (event.key === "Enter" && event.target.matches("select")) return () => dialog.querySelector(".primary").click();
  const named = !event.target.matches(TYPING) && control(dialog, event.key);
  return named && (() => named.click());
}

function whileTyping({ key, target, ctrlKey, metaKey }) {
  if (key === "Enter" && target.matches(".filters select")) return () => target.form.requestSubmit();
  if (key === "Escape" && target.closest(".filters")) return focusArticle;
  if (!target.closest(".tidying")) return null;
  if (key === "Escape") return focusArticle;
  const saves = key === "Enter" && (ctrlKey || metaKey || target.name === "title");
  return saves && (() => control(document, "Control+Enter").click());
}

/** While the bar shows a note it may be out of date, and name an earlier step. */
function undo() {
  if (!document.querySelector("dialog[open], #toolbar[data-note]")) document.getElementById("undo")?.requestSubmit();
}

function onPage({ key, target }) {
  if (target.closest(".menu[open]")) return key === "Escape" && focusArticle;
  if (openSheet().ariaBusy && key !== "u") return null;
  if (key === "Enter") return !target.matches("a, button, summary") && (() => document.getElementById("confirm")?.click());
  if (/^[1-9]$/.test(key)) return () => toggleNumber(key);
  const own = {
    j: () => step(1),
    k: () => step(-1),
    p: nextPrimary,
    w: () => currentOption()?.querySelector(".why").click(),
    // The step to undo is the one that is being saved, so the bar has to name it first.
    u: () => afterSaves(undo),
    "/": () => control(document, "/")?.focus(),
    f: () => {
      control(document, "f").click();
      document.querySelector(".queue-menu select").focus();
    },
    Escape: focusArticle,
  };
  const named = control(openSheet(), key) ?? control(document, key);
  return own[key] ?? (named && (() => named.click()));
}

export function watchKeys() {
  document.addEventListener("keydown", (event) => {
    // The finder's own Enter decides nothing, so the one that confirms may follow it at once.
    if (event.isComposing || event.defaultPrevented) return;
    const [key, dialog, typing] = [keyOf(event), event.target.closest("dialog"), event.target.matches(TYPING)];
    if (isBounce(key, event) && !typing) return event.preventDefault();
    const [modified, pressed] = [isModified(event), { key, target: event.target }];
    const act = dialog ? !modified && inPrompt(dialog, pressed) : typing ? whileTyping(event) : !modified && onPage(pressed);
    if (!act) return;
    event.preventDefault();
    if (!event.repeat || "jk".includes(key)) act();
  });
}
