// A sheet with its answers, which follows the player.

import { fill, folded, make } from "../dom.js";
import { Grid } from "./grid.js";

export class Watched {
  #sheet;
  #grid;
  #top = make("div", { className: "top" });
  #story = make("div", { className: "story", ariaLive: "polite" });
  #reasons = make("ul", { className: "reasons" });
  #printed = make("div", { className: "printed" });
  #conclusions = make("ul", { className: "reasons" });

  /**
   * @param {Sheet} sheet
   * @param {(position: number) => void} onPick
   */
  constructor(sheet, onPick) {
    this.#sheet = sheet;
    this.#grid = new Grid(onPick);
    const parts = [this.#top, this.#grid.element, this.#story, folded("Every eviction", this.#reasons), this.#printed];
    this.element = make("section", { className: "sheet watching card" }, ...parts, this.#conclusions);
    this.load(sheet);
  }

  /** @param {Sheet} sheet */
  load(sheet) {
    this.#sheet = sheet;
    this.#grid.load(sheet);
    fill(this.#top, make("h2", {}, sheet.heading), ...sheet.preamble.map((line) => make("p", { className: "soft" }, line)));
    fill(this.#reasons, ...items(sheet.reasons.length > 0 ? sheet.reasons : ["There are none."]));
    fill(this.#conclusions, ...items(sheet.conclusions));
    return this;
  }

  /** @param {number} position How many steps are done. */
  show(position) {
    const { steps } = this.#sheet;
    const done = Math.min(position, steps.length);
    const step = steps[done - 1];
    const account = step
      ? make("p", {}, make("b", {}, `Step ${step.number}. `), step.story.join(" "))
      : make("p", {}, "Press Step, or the right arrow key, for the first request.");
    fill(this.#story, account, step && make("p", { className: "soft" }, step.tally));
    this.#grid.show(done, done);
  }

  preparePrint() {
    const reasons = make("ul", { className: "reasons" }, ...items(this.#sheet.reasons));
    fill(this.#printed, ...Grid.printed(this.#sheet, Infinity), reasons);
  }
}

/** @param {string[]} lines */
function items(lines) {
  return lines.map((line) => make("li", {}, line));
}
