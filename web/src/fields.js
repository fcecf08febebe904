// A form's fields: making them from the library's settings, and reading them.

import { capitalised, make } from "./dom.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

/**
 * The page's words, where a setting's name is not plain enough.
 * @type {Record<string, string>}
 */
const LABELS = {
  answer: "Faults in your answer key",
  delete_ops: "Operations that delete",
  last_used: "Their order of last use",
  op_column: "Operation column",
  policy: "Policies",
  resident: "Pages already in memory",
  trace_format: "Format",
  ttl: "TTL",
  ttl_column: "TTL column",
  unit: "Capacities in",
  where: "Filter",
  write_ops: "Operations that write",
};
/** A longer default would be cut off as a placeholder. */
const MAX_PLACEHOLDER = 22;

/** @param {string} setting */
export function labelOf(setting) {
  return LABELS[setting] ?? capitalised(setting.replaceAll("_", " "));
}

/**
 * Fills each `data-settings` element with the fields that it names. "rest" stands for all that the form still lacks.
 * @param {HTMLFormElement} form
 * @param {Declared[]} settings
 * @param {Record<string, string[]>} [choices] The values of settings whose help does not list them.
 */
export function addFields(form, settings, choices = {}) {
  const holders = [...form.querySelectorAll("[data-settings]")];
  const names = holders.map((holder) => holder.getAttribute("data-settings")?.split(" ") ?? []);
  const rest = settings.filter(({ name }) => !names.flat().includes(name));
  holders.forEach((holder, index) => {
    const named = names[index].flatMap((name) => (name === "rest" ? rest : settings.filter((it) => it.name === name)));
    holder.append(...named.map((setting) => field(`${form.id}-${setting.name}`, setting, choices[setting.name])));
  });
}

/**
 * @param {string} id
 * @param {Declared} setting
 * @param {string[] | undefined} choices
 */
function field(id, { name, takes, help, value_name: valueName }, choices) {
  const [, about = "", usual = ""] = /^(.*?)(?: \[default: (.*)\])?$/s.exec(help) ?? [];
  const placeholder = usual.length <= MAX_PLACEHOLDER ? usual : "automatic";
  const hint = about.replace(/[.;] `ousted [^`]*` lists them/, "") + (placeholder === usual ? "" : `. By default: ${usual}`);
  choices ??= /^[a-z\d]+(\|[a-z\d]+)+$/.test(valueName ?? "") ? valueName?.split("|") : undefined;
  /** @type {Control} */
  let control = make("input", { id, name, placeholder, type: takes === "switch" ? "checkbox" : "text" });
  if (choices) control = make("select", { id, name }, new Option(placeholder, ""), ...choices.map((it) => new Option(it)));
  const label = make("label", { htmlFor: id }, labelOf(name));
  const element = make("div", { className: "field" }, label, control, make("small", {}, hint));
  element.dataset.name = name;
  return element;
}

/** @param {HTMLFormElement} form */
export function controlsOf(form) {
  return /** @type {Control[]} */ ([...form.querySelectorAll("[name]")]);
}

/**
 * An empty field is left out, so that the library's default holds.
 * @param {HTMLFormElement[]} forms
 * @returns {Settings}
 */
export function settingsOf(...forms) {
  const typed = forms.flatMap((form) => [...new FormData(form)]).map(([name, value]) => [name, String(value).trim()]);
  return Object.fromEntries(typed.filter(([, text]) => text).map(([name, text]) => [name, [text]]));
}

/**
 * A list gains a value that it lacks, for the library to judge.
 * @param {Control} control
 * @param {string} value
 */
export function setValue(control, value) {
  control.value = value;
  if (control instanceof HTMLSelectElement && control.value !== value) control.add(new Option(value, value, false, true));
}

/** @param {Element} element */
export function unfold(element) {
  const details = element.closest("details");
  if (details) details.open = true;
}
