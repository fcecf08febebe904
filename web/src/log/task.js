// One question about the files, in a card of its own: its progress, and then its answer or its error.

import { button, fill, find, make } from "../dom.js";
import { Engine } from "../engine.js";
import { settingsOf } from "../fields.js";
import { notes, showRefusal } from "../messages.js";
import { commandBox, saveButton } from "../takeaway.js";

/** About the pixels that a character of a table of text takes. */
const LETTER_WIDTH = 8.3;

/** @typedef {(...buttons: HTMLElement[]) => HTMLElement} Footer The command, and the ways to save the answer. */

/** @template View */
export class Task {
  #engine = new Engine();
  #question;
  #forms;
  #draw;
  #result;
  #clearError = () => {};

  /**
   * @param {Question["question"]} question Also the id of its card.
   * @param {HTMLFormElement[]} forms
   * @param {(answer: Answer<View>, footer: Footer, notes: HTMLElement[]) => import("../dom.js").Child[]} draw
   */
  constructor(question, forms, draw) {
    this.#question = question;
    this.#forms = forms;
    this.#draw = draw;
    this.#result = find(`#${question} .result`);
  }

  clear() {
    this.#engine.stop();
    this.#clearError();
    fill(this.#result);
  }

  /**
   * @param {File[]} files
   * @param {() => unknown} [again] What starts it again after it was cancelled.
   * @returns {Promise<boolean>} Whether there is an answer.
   */
  async run(files, again = () => this.run(files)) {
    this.clear();
    const [stage, bar] = [make("span", {}, "Starting"), make("progress", { ariaLabel: "Progress" })];
    const cancel = () => {
      this.clear();
      const restart = button("Run it again", again);
      fill(this.#result, make("p", {}, "Cancelled. ", restart));
      restart.focus();
    };
    fill(this.#result, make("div", { className: "progress" }, stage, bar, button("Cancel", cancel)));

    const width = Math.floor(this.#result.clientWidth / LETTER_WIDTH);
    const question = { question: this.#question, files, settings: settingsOf(...this.#forms), width };
    /** @type {Reply<Answer<View>> | null} */
    const reply = await this.#engine.ask(question, ({ isReading, done, total }) => {
      stage.textContent = isReading ? "Reading" : "Simulating";
      if (total) bar.value = done / total;
      else bar.removeAttribute("value");
    });
    if (!reply) return false;
    this.clear();
    if (reply.refusal) {
      this.#clearError = showRefusal(reply.refusal, reply.command, this.#forms, this.#result);
      return false;
    }
    const saveJson = saveButton("Save JSON", `${this.#question}.json`, reply.answer.json);
    /** @type {Footer} */
    const footer = (...buttons) =>
      make("div", {}, commandBox(reply.command), make("div", { className: "actions" }, ...buttons, saveJson));
    const said = Array.from(document.querySelectorAll("#inspect .note"), (it) => it.textContent);
    const news = notes(reply.answer.notes, this.#forms).filter((it) => !said.includes(it.textContent));
    fill(this.#result, ...this.#draw(reply.answer, footer, news));
    return true;
  }
}
