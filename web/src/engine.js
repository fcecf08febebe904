// Asks the library a question in a worker, so that the page never freezes and any work can be stopped.

import { embedded } from "./embedded.js";

const unpacked = new Response(embedded("ousted.wasm.gz")).body?.pipeThrough(new DecompressionStream("gzip"));
const compiled = WebAssembly.compileStreaming(new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }));
const script = URL.createObjectURL(new Blob([embedded("worker.js")], { type: "text/javascript" }));

export class Engine {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {((reply: null) => void) | undefined} */
  #abandon;

  /**
   * A question that is still open is dropped, and its reply is null.
   * @template T
   * @param {Question} question
   * @param {(progress: Progress) => void} [onProgress]
   * @returns {Promise<Reply<T> | null>}
   */
  ask(question, onProgress) {
    if (this.#abandon) this.stop();
    const worker = (this.#worker ??= new Worker(script));
    return new Promise((resolve) => {
      let command = "";
      this.#abandon = resolve;
      worker.onmessage = ({ data }) => {
        if (data.progress) {
          onProgress?.(data.progress);
        } else if (data.command) {
          command = data.command;
        } else if (data.panic || data.trap) {
          resolve({ command, refusal: crash(data.panic) });
          this.stop();
        } else {
          this.#abandon = undefined;
          resolve({ command, ...data });
        }
      };
      compiled.then((program) => worker.postMessage({ program, question }));
    });
  }

  /** Also frees the worker's memory, which otherwise never shrinks. */
  stop() {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#abandon?.(null);
    this.#worker = this.#abandon = undefined;
  }
}

/**
 * Rust stops without a panic when an allocation fails.
 * @param {string | undefined} panic
 * @returns {Refusal}
 */
function crash(panic) {
  if (panic) return { field: null, cause: [panic], cure: ["this is a bug in ousted"], lacks: null };
  return { field: null, cause: ["the memory ran out"], cure: [], lacks: "memory" };
}
