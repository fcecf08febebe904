// A sheet that the student fills in, by predicting each step.

import { button, capitalised, fill, make } from "../dom.js";
import { Grid } from "./grid.js";

export class Practised {
  #sheet;
  #grid = new Grid();
  #heading = make("h2");
  #story = make("div", { className: "story", ariaLive: "polite" });
  #question = make("div", { className: "question", role: "group" });
  #printed = make("div", { className: "printed" });
  /** @type {{text: string, isRight: boolean}[]} */
  #guesses = [];

  /** @param {Sheet} sheet */
  constructor(sheet) {
    this.#sheet = sheet;
    this.#grid.load(sheet);
    this.element = make(
      "section",
      { className: "sheet card" },
      make("div", { className: "top" }, this.#heading, ...sheet.preamble.map((line) => make("p", { className: "soft" }, line))),
      this.#grid.element,
      this.#story,
      this.#question,
      this.#printed,
    );
  }

  show() {
    const done = this.#guesses.length;
    const step = this.#sheet.steps[done];
    fill(this.#heading, step ? this.#sheet.title : this.#sheet.heading);
    fill(this.#story, ...this.#verdict());
    const text = step ? `Step ${step.number}. ${step.question}` : `Finished, with ${this.#score()}.`;
    const guesses = (step ? choices(step, this.#sheet.miss) : []).map((guess) =>
      button(guess.text, () => this.#change([...this.#guesses, guess])),
    );
    const again = done > 0 && button("Start again", () => this.#change([]), { className: step ? "link" : "primary" });
    this.#question.ariaLabel = text;
    fill(this.#question, make("p", {}, text), make("div", { className: "actions" }, ...guesses, again));
    this.#grid.show(done, done + 1);
  }

  preparePrint() {
    fill(this.#printed, ...Grid.printed(this.#sheet, this.#guesses.length));
  }

  /** @param {{text: string, isRight: boolean}[]} guesses */
  #change(guesses) {
    this.#guesses = guesses;
    this.show();
    this.#question.querySelector("button")?.focus();
  }

  #score() {
    return `${this.#guesses.filter(({ isRight }) => isRight).length} of ${this.#guesses.length} right`;
  }

  #verdict() {
    const guess = this.#guesses.at(-1);
    if (!guess) return [make("p", {}, "Predict each step, and the grid fills in. To make a worksheet, print it now.")];
    const { story, tally } = this.#sheet.steps[this.#guesses.length - 1];
    const mark = guess.isRight
      ? make("b", { className: "right" }, "Right. ")
      : make("b", { className: "wrong" }, `Not “${guess.text}”. `);
    return [make("p", {}, mark, story.join(" ")), make("p", { className: "soft" }, `${tally} You have ${this.#score()}.`)];
  }
}

/**
 * @param {Step} step
 * @param {string} miss
 */
function choices({ isHit, rivals, evicted }, miss) {
  const word = capitalised(miss);
  return [
    { text: "Hit", isRight: isHit },
    { text: `${word}, no eviction`, isRight: !isHit && evicted.length === 0 },
    ...rivals.map((key) => ({ text: `${word}, evict ${key}`, isRight: !isHit && evicted.includes(key) })),
  ];
}
