// Sending the sheet's form. The next article is shown at once; if the save then fails, this one comes back.

import { forgetDraft, updateDraft } from "./drafts.js";
import { readChoices } from "./options.js";
import { note, pause, pulse, takeAhead } from "./pulse.js";
import { post } from "./server.js";
import { openSheet, parse, show } from "./sheet.js";

// Presses are sent one at a time, in order. `unanswered` counts those that the server has yet to answer.
let line = Promise.resolve();
let unanswered = 0;

export const afterSaves = (act) => (line = line.then(act).catch(reportError));
export const hasUnsaved = () => unanswered > 0;

export function press(button) {
  const sheet = button.form;
  if (sheet.ariaBusy) return;
  sheet.ariaBusy = "true";
  unanswered += 1;
  const fields = new FormData(sheet, button);
  afterSaves(async () => {
    // If the save before this one has failed, its article is back on the screen, and this one has to wait its turn.
    const then = sheet === openSheet() && (await send(button, fields));
    unanswered -= 1;
    if (then) await pulse(then);
  });
}

function leaves(button, fields) {
  if (!("leaves" in button.dataset) || (button.value === "confirm" && !fields.has("category"))) return false;
  return button.value === "leave" || fields.has("in_queue");
}

/** Resolves to what the pulse that follows should be told. */
async function send(button, fields) {
  const sheet = button.form;
  const leaving = leaves(button, fields);
  const ahead = leaving && takeAhead();
  pause();
  if (leaving) note("saving");
  if (ahead) show(ahead);
  try {
    const { status, text } = await post(sheet.dataset.url, fields);
    if (status === 204) {
      if (button.value === "skip") updateDraft(sheet, { text: null });
      else forgetDraft(sheet);
      return ahead ? { moved: true } : { next: true };
    }
    const answer = parse(text);
    if (answer?.id !== "sheet") throw new Error("The server’s answer could not be read.");
    if (fields.has("tidying") && !answer.elements.tidying) updateDraft(sheet, { text: null });
    // Or undoing this revision would bring back the very choices that were undone.
    if (answer.elements.decision.value !== sheet.elements.decision.value) forgetDraft(sheet);
    show(answer);
  } catch (failure) {
    sheet.ariaBusy = null;
    show(sheet);
    updateDraft(sheet, { choices: readChoices() });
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
