// How each answer about a log looks.

import { folded, make } from "../dom.js";
import { copyable, saveButton } from "../takeaway.js";

/** @typedef {import("./task.js").Footer} Footer */

/**
 * @param {Answer<string>} answer
 * @param {Footer} footer
 * @param {HTMLElement[]} notes
 */
export function inspection({ read, view }, footer, notes) {
  const facts = folded("Keys, sizes and the best possible hit ratio", textTable(view), footer());
  return [make("p", { role: "status" }, `Read ${read}.`), ...notes, facts];
}

/**
 * @param {Answer<SizeView>} answer
 * @param {Footer} footer
 * @param {HTMLElement[]} notes
 */
export function sizing({ view: { table, legend, config } }, footer, notes) {
  const row = (/** @type {string[]} */ cells, /** @type {number} */ index) =>
    make("tr", {}, ...cells.map((cell) => make(index === 0 ? "th" : "td", {}, cell)));
  return [
    make("div", { className: "scroll" }, make("table", {}, ...table.map(row))),
    legend && make("p", { className: "soft" }, legend),
    ...notes,
    config && make("div", { className: "config" }, make("p", {}, `For ${config.file}:`), copyable(config.lines.join("\n"))),
    footer(),
  ];
}

/**
 * @param {Answer<string>} answer
 * @param {Footer} footer
 * @param {HTMLElement[]} notes
 */
export function simulation({ view }, footer, notes) {
  return [textTable(view), ...notes, footer()];
}

/**
 * The report is the command's own page, which escapes all that it quotes.
 * @param {Answer<string>} answer
 * @param {Footer} footer
 */
export function report({ view }, footer) {
  const frame = make("iframe", { srcdoc: view, title: "The report" });
  frame.onload = () => {
    const page = frame.contentDocument?.documentElement;
    if (page) new ResizeObserver(() => (frame.style.height = `${page.offsetHeight + 1}px`)).observe(page);
  };
  return [footer(saveButton("Save the report", "report.html", view)), frame];
}

/** @param {string} text */
function textTable(text) {
  return make("pre", { tabIndex: 0 }, text);
}
