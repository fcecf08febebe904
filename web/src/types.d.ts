// What passes between the page, its worker and the crate ousted-web.

/** What was typed in each field, by the name of its setting. */
type Settings = Record<string, string[]>;

interface Question {
  question: "form" | "explain" | "curve" | "inspect" | "size" | "simulate" | "report";
  settings?: Settings;
  refs?: string;
  files?: File[];
  /** The columns that a table of text should fit. */
  width?: number;
}

/** A sentence that may mention settings. */
type Message = (string | { setting: string; value: string | null })[];

interface Refusal {
  field: string | null;
  cause: Message;
  cure: Message;
  lacks: "memory" | "compression" | "files" | null;
}

interface Answer<View> {
  read: string;
  notes: Message[];
  /** As the command prints it. */
  json: string;
  view: View;
}

type Reply<T> = { command: string } & ({ answer: T; refusal?: undefined } | { answer?: undefined; refusal: Refusal });

interface Progress {
  isReading: boolean;
  done: number;
  total: number | null;
}

interface Declared {
  name: string;
  takes: "switch" | "one" | "many" | "commas";
  help: string;
  value_name: string | null;
}

interface PolicyOption {
  name: string;
  usual: string;
  choices: string[];
  about: string;
  /** Whether it is this policy's alone. */
  isOwn: boolean;
}

interface Policy {
  name: string;
  aliases: string[];
  about: string;
  group: string;
  options: PolicyOption[];
}

interface Catalog {
  policies: Policy[];
  servers: Policy[];
  formats: string[];
  explain: Declared[];
  report: Declared[];
}

interface Cell {
  text: string;
  state?: string;
  hasHand?: boolean;
  mark?: "hit" | "miss" | null;
}

interface Step {
  number: number;
  question: string;
  isHit: boolean;
  /** The pages that could have been evicted, and those that were. */
  rivals: string[];
  evicted: string[];
  story: string[];
  /** The count of faults up to here. */
  tally: string;
}

/** One policy at one capacity. */
interface Sheet {
  /** `heading` has the counts, and `title` does not. */
  title: string;
  heading: string;
  preamble: string[];
  /** The word for a miss. */
  miss: string;
  /** Each row has a cell for each step, after one for the starting pages if there are any. */
  rows: { label: string; classes: string; cells: Cell[] }[];
  steps: Step[];
  reasons: string[];
  conclusions: string[];
}

interface CurveView {
  title: string;
  wide: string;
  narrow: string;
  anomalies: string[];
}

interface SizeView {
  table: string[][];
  legend: string;
  config: { file: string; lines: string[] } | null;
}

/** Only a worker has this. */
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}
