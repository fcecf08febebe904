// Runs the crate ousted-web, whose src/worker.rs declares these imports. It imports no other script.

/** A read of a file is a round trip to the browser, so each fetches this many bytes. */
const PIECE = 4 << 20;

/** @type {WebAssembly.Instance} */
let instance;
let request = new Uint8Array();
/** @type {{file: File, start: number, piece: Uint8Array}[]} */
let readers = [];

/**
 * An address past 2 GiB arrives as a negative number.
 * @param {number} address
 * @param {number} length
 */
function memory(address, length) {
  const { buffer } = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
  return new Uint8Array(buffer, address >>> 0, length);
}

const worker = {
  /** @param {number} to */
  copy_request: (to) => memory(to, request.length).set(request),

  /** @type {(index: number, offset: number, to: number, length: number) => number} */
  copy_file(index, offset, to, length) {
    const reader = readers[index];
    if (offset < reader.start || offset >= reader.start + reader.piece.length) {
      try {
        reader.piece = new Uint8Array(new FileReaderSync().readAsArrayBuffer(reader.file.slice(offset, offset + PIECE)));
      } catch {
        return -1;
      }
      reader.start = offset;
    }
    const bytes = reader.piece.subarray(offset - reader.start).subarray(0, length);
    memory(to, length).set(bytes);
    return bytes.length;
  },

  /** @type {(json: number, length: number) => void} */
  post: (json, length) => postMessage(JSON.parse(new TextDecoder().decode(memory(json, length).slice()))),
};

/** @param {MessageEvent<{program: WebAssembly.Module, question: Question}>} event */
onmessage = ({ data: { program, question } }) => {
  const files = question.files ?? [];
  const described = { ...question, files: files.map(({ name, size }) => ({ name, size })) };
  // Half of a surrogate pair would be written as an escape, which is no character to Rust.
  const wellFormed = (/** @type {string} */ _, /** @type {unknown} */ it) =>
    typeof it === "string" ? it.toWellFormed() : it;
  request = new TextEncoder().encode(JSON.stringify(described, wellFormed));
  readers = files.map((file) => ({ file, start: 0, piece: new Uint8Array() }));
  try {
    instance ??= new WebAssembly.Instance(program, { worker });
    /** @type {(length: number) => void} */ (instance.exports.answer)(request.length);
  } catch (error) {
    postMessage({ trap: String(error) });
  }
};
