// The files that web/assemble.py puts inside the page.

import { find } from "./dom.js";

/** @param {string} name */
export function embedded(name) {
  const text = atob(find(`script[data-file="${name}"]`).textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export function exampleNames() {
  const examples = document.querySelectorAll('script[data-file^="examples/"]');
  return Array.from(examples, (it) => it.getAttribute("data-file") ?? "");
}
