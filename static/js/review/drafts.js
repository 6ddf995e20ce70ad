// What an editor has chosen or typed stays in the browser until the server has it.

const PREFIX = "draft:";
const KEPT_MS = 7 * 24 * 3600 * 1000;

const editor = document.getElementById("toolbar").dataset.editor;
const keyOf = (sheet) => `${PREFIX}${editor}:${sheet.dataset.permanentKey}`;

export function updateDraft(sheet, changes) {
  const draft = { ...draftFor(sheet), ...changes, decision: sheet.elements.decision.value, at: Date.now() };
  try {
    localStorage[keyOf(sheet)] = JSON.stringify(draft);
  } catch {
    // Storage is full. The choices are still on the page, and an older draft must not be laid over them.
    forgetDraft(sheet);
  }
}

/** A draft ends when someone decides the article. */
export function draftFor(sheet) {
  const draft = JSON.parse(localStorage[keyOf(sheet)] ?? "null");
  return draft && draft.decision === sheet.elements.decision.value ? draft : {};
}

export function forgetDraft(sheet) {
  localStorage.removeItem(keyOf(sheet));
}

export function forgetOldDrafts() {
  for (const [key, value] of Object.entries(localStorage)) {
    if (key.startsWith(PREFIX) && JSON.parse(value).at < Date.now() - KEPT_MS) localStorage.removeItem(key);
  }
}
