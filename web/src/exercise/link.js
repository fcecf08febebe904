// The exercise in the address bar.

import { find } from "../dom.js";

/** Browsers refuse a page that rewrites its address many times a second. */
const PAUSE_MS = 300;

const tab = find("#to-exercise", HTMLAnchorElement);
let timer = 0;

/** What the address holds, or else the first example. */
export function readLink() {
  clearTimeout(timer);
  const example = find("#exercise-examples a", HTMLAnchorElement);
  return new URLSearchParams((location.hash.includes("=") ? location : example).hash.slice(1));
}

/** @param {Settings} settings */
export function writeLink(settings) {
  const pairs = Object.entries(settings).flatMap(([name, values]) => values.map((value) => [name, value]));
  tab.hash = String(new URLSearchParams(pairs)).replace(/%2C|%3A|%3D/g, decodeURIComponent);
  const before = location.hash;
  clearTimeout(timer);
  timer = setTimeout(() => location.hash === before && before !== "#log" && history.replaceState(null, "", tab.hash), PAUSE_MS);
}

export function currentLink() {
  return tab.href;
}
