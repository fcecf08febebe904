// What a user takes out of the page: text to copy, and files to save.

import { button, make } from "./dom.js";

const THANKS_MS = 1500;

/**
 * @param {HTMLElement} trigger
 * @param {() => string} text
 */
export function copyOnClick(trigger, text) {
  const label = trigger.textContent;
  trigger.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text());
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      return void prompt("Copy this:", text());
    }
    trigger.textContent = "Copied";
    setTimeout(() => (trigger.textContent = label), THANKS_MS);
  };
}

/** @param {string} text */
export function copyable(text) {
  const copy = make("button", { type: "button" }, "Copy");
  copyOnClick(copy, () => text);
  return make("div", { className: "copyable" }, make("pre", {}, text), copy);
}

/** @param {string} command */
export function commandBox(command, caption = "The same from the command line:") {
  return make("div", { className: "command" }, make("small", {}, caption), copyable(command));
}

/**
 * @param {string} label
 * @param {string} name
 * @param {string} text
 */
export function saveButton(label, name, text) {
  return button(label, () => {
    const href = URL.createObjectURL(new Blob([text]));
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}
