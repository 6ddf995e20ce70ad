// Which key was meant, whatever the keyboard's layout.

/** On layouts where the digits need Shift, or the letters are not Latin, a key counts by its place. */
export function keyOf(event) {
  const { key, code, shiftKey } = event;
  const [, digit, letter] = code.match(/^(?:Digit(\d)|Key([A-Z]))$/) ?? [];
  if (digit && !shiftKey && !event.getModifierState("AltGraph")) return digit;
  const meant = letter && /^[^\P{L}\p{Script=Latin}]$/u.test(key) ? letter : key;
  return meant.length === 1 ? meant.toLowerCase() : meant;
}

/** AltGr, which some layouts need for "/" and "?", reports itself as Ctrl and Alt. */
export function isModified(event) {
  return (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
}
