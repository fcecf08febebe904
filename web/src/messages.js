// Notes and errors. Where the command would name a flag, these link to the field.

import { button, capitalised, make } from "./dom.js";
import { controlsOf, labelOf, setValue, unfold } from "./fields.js";
import { commandBox } from "./takeaway.js";

const BEYOND_A_BROWSER = {
  memory: "This is too large for a browser.",
  compression: "This page cannot unpack that kind of compression. It reads gzip and bzip2.",
  files: "This page cannot open a file that an option names, nor unpack zstd or xz.",
};

/**
 * @param {Message} message
 * @param {HTMLFormElement[]} forms
 */
function sentence(message, forms) {
  return message.map((part, index) => {
    if (typeof part !== "string") return mention(part.setting, part.value, forms);
    // A file's name keeps its case.
    return index === 0 && /^[a-z]+ /.test(part) && !/^[^:]*\.\w+[:,]/.test(part) ? capitalised(part) : part;
  });
}

/**
 * Following the link also enters the value that is advised.
 * @param {string} setting
 * @param {string | null} value
 * @param {HTMLFormElement[]} forms
 */
function mention(setting, value, forms) {
  const control = forms.flatMap(controlsOf).find(({ name }) => name === setting);
  const option = control instanceof HTMLSelectElement && [...control.options].find((it) => it.value === value);
  const label = control?.labels?.[0].textContent ?? labelOf(setting);
  const text = `“${value === null ? label : `${label}: ${option ? option.text : value}`}”`;
  if (!control) return `the command's ${text}`;
  const follow = () => {
    unfold(control);
    control.focus();
    if (control.type === "checkbox") return control.click();
    if (value === null) return;
    setValue(control, value);
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
  };
  return button(text, follow, { className: "link" });
}

/**
 * @param {Message[]} messages
 * @param {HTMLFormElement[]} forms
 */
export function notes(messages, forms) {
  return messages.map((message) => make("p", { className: "note" }, ...sentence(message, forms)));
}

/**
 * Shows an error beside its field, or else in `otherwise`, and returns what removes it.
 * @param {Refusal} refusal
 * @param {string} command
 * @param {HTMLFormElement[]} forms
 * @param {Element} otherwise
 */
export function showRefusal({ field, cause, cure, lacks }, command, forms, otherwise) {
  const lines = lacks
    ? [[BEYOND_A_BROWSER[lacks]], ...(lacks === "memory" ? [cause] : [])]
    : [cause, cure];
  const error = make(
    "div",
    { className: "error", role: "alert" },
    ...lines.map((line) => make("p", {}, ...sentence(line, forms))),
    lacks && commandBox(command, "The command can do it:"),
  );
  const fields = forms.flatMap((form) => [...form.querySelectorAll(".field")]);
  const home = fields.find((it) => it.getAttribute("data-name") === field) ?? otherwise;
  const control = home.querySelector("[name]");
  control?.setAttribute("aria-invalid", "true");
  home.append(error);
  unfold(home);
  return () => {
    control?.removeAttribute("aria-invalid");
    error.remove();
  };
}
