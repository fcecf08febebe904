// The second job: choosing files, and asking about them.

import { button, find, make } from "../dom.js";
import { embedded, exampleNames } from "../embedded.js";
import { addFields, settingsOf } from "../fields.js";
import * as answers from "./answers.js";
import { firstLines } from "./peek.js";
import { Task } from "./task.js";

/** Settings that a question has in its own card, or that a browser decides. */
const NOT_SHARED = ["hit_ratio", "capacity", "points", "threads", "memory_limit"];

/** @param {Catalog} catalog */
export function startLog(catalog) {
  const form = find("#log-form", HTMLFormElement);
  const [sizeForm, simulateForm] = ["#size", "#simulate"].map((id) => find(id, HTMLFormElement));
  const inspect = new Task("inspect", [form], answers.inspection);
  const size = new Task("size", [sizeForm, form], answers.sizing);
  const simulate = new Task("simulate", [simulateForm, form], answers.simulation);
  const report = new Task("report", [form], answers.report);
  /** @type {File[]} */
  let files = [];
  let settingsInUse = "";

  async function read() {
    settingsInUse = JSON.stringify(settingsOf(form));
    for (const task of [size, simulate, report]) task.clear();
    if (await inspect.run(files, read)) await report.run(files);
  }

  /** @param {File[]} chosen */
  async function open(chosen) {
    if (chosen.length === 0) return;
    files = chosen;
    // Another file's columns and policies would be wrong for this one.
    form.reset();
    find("#log").classList.add("has-file");
    location.hash = "#log";
    read();
    const lines = await firstLines(chosen[0]);
    if (files === chosen) find("#peek").textContent = lines;
  }

  addFields(form, catalog.report.filter(({ name }) => !NOT_SHARED.includes(name)), { trace_format: catalog.formats });
  suggestPolicies(form, [...catalog.policies, ...catalog.servers]);
  form.onchange = () => JSON.stringify(settingsOf(form)) !== settingsInUse && files.length > 0 && read();
  sizeForm.onsubmit = () => void size.run(files);
  simulateForm.onsubmit = () => void simulate.run(files);
  find("#log").onsubmit = (event) => event.preventDefault();

  const examples = exampleNames().map((name) =>
    button(name.replace("examples/", ""), () => open([new File([embedded(name)], name)]), { className: "link" }),
  );
  find("#log-examples").append(...examples);
  acceptFiles(open);
}

/**
 * @param {HTMLFormElement} form
 * @param {Policy[]} policies
 */
function suggestPolicies(form, policies) {
  form.append(make("datalist", { id: "policy-names" }, ...policies.map(({ name, about }) => new Option(about, name))));
  find('#log [name="policy"]').setAttribute("list", "policy-names");
}

/**
 * A file may be dropped anywhere, or else the browser would leave the page to show it.
 * @param {(files: File[]) => void} open
 */
function acceptFiles(open) {
  const [picker, target] = [find("#files", HTMLInputElement), find("#drop")];
  find("#choose").onclick = () => picker.click();
  picker.onchange = () => {
    open([...(picker.files ?? [])]);
    picker.value = "";
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      target.classList.toggle("is-target", type === "dragover");
      if (type === "drop") open([...event.dataTransfer.files]);
    });
  }
}
