// The dialog in which a change is filled in, previewed and confirmed.

const dialog = document.getElementById("change");
let allTargets = [];
let saving = false;
// What is typed while the dialog is on its way belongs in its first field, and is no shortcut. Otherwise null.
let typedAhead = null;

/** Takes the dialog's address, or a promise of it. */
export async function openDialog(address) {
  if (typedAhead !== null) return;
  typedAhead = "";
  try {
    const url = await address;
    dialog.replaceChildren();
    if (url) await htmx.ajax("GET", url, { source: dialog, target: dialog, swap: "innerHTML settle:0" });
    if (dialog.firstElementChild) show();
  } finally {
    typedAhead = null;
  }
}

function show() {
  allTargets = [...dialog.querySelectorAll("#target option")];
  dialog.showModal();
  dialog.querySelector("option:checked")?.scrollIntoView({ block: "nearest" });
  const field = dialog.querySelector("input[autofocus]");
  field?.select();
  if (field && typedAhead) {
    field.value = typedAhead;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

function keepTypedAhead(event) {
  if (typedAhead === null || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.key.length === 1) typedAhead += event.key;
}

export function whenSaved(callback) {
  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target.id !== "workspace") return;
    dialog.close();
    callback();
  });
}

export function plain(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

export function hasAll(text, typed) {
  return plain(typed).split(/\s+/).every((word) => text.includes(word));
}

function narrowTargets(typed) {
  const list = dialog.querySelector("#target");
  list.replaceChildren(...allTargets.filter((option) => hasAll(plain(option.text), typed)));
  list.selectedIndex = typed ? 0 : -1;
}

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-dialog]");
  if (opener) openDialog(opener.dataset.dialog);
  if (target.closest("[data-close]")) dialog.close();
});

document.addEventListener("keydown", keepTypedAhead, true);

// A second Enter must not send the change twice.
dialog.addEventListener("submit", (event) => {
  if (saving) {
    event.preventDefault();
    event.stopPropagation();
  }
  saving = true;
}, true);
dialog.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.requestConfig.elt.tagName === "FORM") saving = false;
});

// The page's own notice of a failure would be out of reach behind the dialog.
for (const name of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(name, () => {
    if (!dialog.open) return;
    const notice = document.getElementById("failure");
    dialog.querySelector("#preview .error")?.remove();
    dialog.querySelector("#preview").append(Object.assign(notice.cloneNode(true), { id: "" }));
    notice.hidden = true;
  });
}

dialog.addEventListener("input", ({ target }) => target.dataset.narrows && narrowTargets(target.value));
dialog.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const list = dialog.querySelector("#target");
  if (step && event.target.dataset.narrows) {
    event.preventDefault();
    list.selectedIndex = Math.min(Math.max(list.selectedIndex + step, 0), list.length - 1);
    list.dispatchEvent(new Event("input", { bubbles: true }));
  } else if (event.key === "Enter" && (event.target === list || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    dialog.querySelector("[name=save]")?.click();
  }
});
