// The policies to compare, each with its options. One is written as the command takes it: `clock:load-bit=0`.

import { button, fill, find, folded, make } from "../dom.js";
import { setValue } from "../fields.js";

/** An option that has a field of its own in the form, for every policy at once. */
export const WAYS = "ways";

export class PolicyList {
  #holder = find("#policies");
  #known;

  /** @param {Policy[]} known */
  constructor(known) {
    this.#known = known;
    find("#add-policy").onclick = () => {
      const shown = this.specs().map((spec) => spec.split(":")[0]);
      const row = this.#row((known.find(({ name }) => !shown.includes(name)) ?? known[0]).name);
      this.#holder.append(row);
      row.querySelector("select")?.focus();
      this.#changed();
    };
  }

  /** @param {string[]} specs */
  show(specs) {
    fill(this.#holder, ...specs.map((spec) => this.#row(spec)));
  }

  specs() {
    return Array.from(this.#holder.children, (row) => {
      const [policy, ...options] = /** @type {NodeListOf<HTMLInputElement>} */ (row.querySelectorAll("select, input"));
      const given = options.filter(({ value }) => value.trim()).map((it) => `${it.dataset.option}=${it.value.trim()}`);
      return [policy.value, ...given].join(":");
    });
  }

  #changed() {
    this.#holder.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** @param {string} spec */
  #row(spec) {
    const [name, ...options] = spec.split(":");
    const groups = [...new Set(this.#known.map(({ group }) => group))].map((label) => {
      const members = this.#known.filter(({ group }) => group === label);
      return make("optgroup", { label }, ...members.map((it) => new Option(it.name)));
    });
    const choice = make("select", { ariaLabel: "Policy" }, ...groups);
    setValue(choice, this.#known.find(({ aliases }) => aliases.includes(name))?.name ?? name);

    const about = make("div");
    const describe = (/** @type {string[]} */ given) =>
      fill(about, ...description(this.#known.find((it) => it.name === choice.value), given));
    describe(options);
    choice.oninput = () => describe([]);
    const remove = () => {
      row.remove();
      find("#add-policy").focus();
      this.#changed();
    };
    const top = make("div", {}, choice, button("×", remove, { ariaLabel: "Remove this policy" }));
    const row = make("div", { className: "policy" }, top, about);
    return row;
  }
}

/**
 * An option that is given always gets a field in plain sight, even if the library will refuse it.
 * @param {Policy | undefined} policy
 * @param {string[]} given Each as `name=value`.
 */
function description(policy, given) {
  const values = new Map(given.map((text) => [text.split("=")[0], text.slice(text.indexOf("=") + 1)]));
  const known = policy?.options.filter(({ name }) => name !== WAYS) ?? [];
  const unknown = [...values.keys()].filter((name) => !known.some((it) => it.name === name));
  const options = [...known, ...unknown.map((name) => ({ name, usual: "", choices: [], about: "", isOwn: true }))];
  const isShown = (/** @type {PolicyOption} */ it) => it.isOwn || values.has(it.name);
  const field = (/** @type {PolicyOption} */ it) => optionField(it, values.get(it.name));
  const others = options.filter((it) => !isShown(it));
  return [
    policy && make("p", { className: "soft" }, `Evicts ${policy.about}`),
    ...options.filter(isShown).map(field),
    others.length > 0 && folded("More options", ...others.map(field)),
  ];
}

/**
 * @param {PolicyOption} option
 * @param {string | undefined} value
 */
function optionField({ name, usual, choices, about }, value = "") {
  const control = choices.length
    ? make("select", {}, ...choices.map((choice) => new Option(choice, choice === usual ? "" : choice)))
    : make("input", { placeholder: usual });
  control.dataset.option = name;
  setValue(control, value === usual ? "" : value);
  return make("label", { className: "option" }, make("span", {}, make("b", {}, name), about && `: ${about}`), control);
}
