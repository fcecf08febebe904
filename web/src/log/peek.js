// A file's first lines, to choose its columns by.

const LINES = 4;
const BYTES = 4096;
const LINE_LENGTH = 300;

/**
 * It is empty for a file that is not text.
 * @param {File} file
 */
export async function firstLines(file) {
  try {
    const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
    const isGzip = first === 0x1f && second === 0x8b;
    const reader = (isGzip ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream()).getReader();
    const { value } = await reader.read();
    await reader.cancel();
    const text = new TextDecoder("utf-8", { fatal: true }).decode(value?.subarray(0, BYTES), { stream: true });
    const lines = text.split(/\r\n|[\r\n]/, LINES).map((line) => line.slice(0, LINE_LENGTH));
    return text.includes("\0") ? "" : lines.join("\n");
  } catch {
    // The library reads the file next, and says what is wrong with it.
    return "";
  }
}
