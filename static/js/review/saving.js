// Sending the sheet's form. The next article is shown at once; if the save then fails, this one comes back.

import { forgetDraft, keepDraft } from "./drafts.js";
import { readChoices, ticked } from "./options.js";
import { note, pause, pulse, takeAhead } from "./pulse.js";
import { post } from "./server.js";
import { openSheet, parse, show } from "./sheet.js";

// One press is sent at a time, in order. `saving` counts those that the server has not yet answered.
let line = Promise.resolve();
let saving = 0;

export const afterSaves = (act) => (line = line.then(act).catch(reportError));
export const hasUnsaved = () => saving > 0;

export function press(button) {
  const sheet = button.form;
  // A sheet stays on the screen until its answer comes, and takes no second press meanwhile.
  if (sheet.ariaBusy) return;
  sheet.ariaBusy = "true";
  saving += 1;
  afterSaves(async () => {
    // If an earlier save has failed, its article is back, and this press is dropped in full view of the editor.
    const then = sheet.dataset.article === openSheet().dataset.article ? await send(sheet, button) : null;
    saving -= 1;
    if (then) await pulse(then);
    sheet.ariaBusy = null;
  });
}

function leaves(sheet, button) {
  if (!("leaves" in button.dataset)) return false;
  if (button.value === "confirm" && !ticked().length) return false;
  return button.value === "leave" || "in_queue" in sheet.elements;
}

/** Resolves to what the pulse that follows should be told. */
async function send(sheet, button) {
  const fields = new FormData(sheet, button);
  const leaving = leaves(sheet, button);
  const ahead = leaving && takeAhead();
  pause();
  if (leaving) note("saving");
  if (ahead) show(ahead);
  try {
    const { status, text } = await post(sheet.dataset.url, fields);
    if (status === 204) {
      if (button.value !== "skip") forgetDraft(sheet);
      return ahead ? { moved: true } : { next: true };
    }
    const answer = parse(text);
    if (answer?.id !== "sheet") throw new Error("The server's answer could not be read.");
    show(answer, { answered: true });
    if (sheet.elements.title && !answer.elements.title) keepDraft(answer, readChoices());
  } catch (failure) {
    sheet.ariaBusy = null;
    show(sheet, { answered: true });
    keepDraft(sheet, readChoices());
    warn(failure, button);
  }
  note("");
  return {};
}

function warn(failure, button) {
  const dialog = document.getElementById("not-saved");
  const offered = failure.signedOut ? "sign-in" : failure.status === 422 ? "" : "retry";
  const wasSave = "leaves" in button.dataset || button.value === "save-text";
  dialog.querySelector("h2").textContent = wasSave ? "That was not saved" : "That did not work";
  document.getElementById("not-saved-reason").textContent = failure.message;
  for (const choice of dialog.querySelectorAll(".primary")) choice.hidden = choice.value !== offered;
  document.title = `Not saved · ${button.form.dataset.heading}`;
  dialog.returnValue = "";
  dialog.onclose = () => {
    document.title = `${openSheet().dataset.heading} · Newsdesk`;
    if (dialog.returnValue === "retry") press(button);
    if (dialog.returnValue === "sign-in") location.reload();
  };
  dialog.showModal();
}
