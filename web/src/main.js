// Starts both jobs, and shows the one that the address names.

import { find } from "./dom.js";
import { Engine } from "./engine.js";
import { startExercise } from "./exercise/exercise.js";
import { startLog } from "./log/log.js";

const engine = new Engine();
const catalog = /** @type {Catalog} */ ((await engine.ask({ question: "form" }))?.answer);
const followLink = startExercise(engine, catalog);
startLog(catalog);

function route() {
  const shown = location.hash === "#log" ? "log" : "exercise";
  for (const job of ["exercise", "log"]) {
    find(`#${job}`).hidden = job !== shown;
    find(`#to-${job}`).ariaCurrent = job === shown ? "page" : null;
  }
  if (shown === "exercise") followLink();
}

addEventListener("hashchange", route);
find("#starting").remove();
route();
