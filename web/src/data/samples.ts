import { readVarints } from "./sections";

/** The bits of a sample's traits. */
export const SAMPLE = { idle: 1, broken: 2, truncated: 4 };

/** The samples of one event, by thread and then by time. */
export interface Samples {
  /** Thread t has those from `starts[t]` up to `starts[t + 1]`. */
  starts: Int32Array;
  /** In whole milliseconds since the start. */
  time: Float64Array;
  stack: Int32Array;
  weight: Float64Array;
  /** How many recorded samples each stands for. */
  records: Float64Array;
  /** Counted from 1 across all listings. 0 for none. */
  instruction: Int32Array;
  /** An index into the report's `labelSets`. */
  labels: Int32Array;
  traits: Uint8Array;
  /** The innermost, among the report's `spans`. 0 for none. */
  span: Int32Array;
}

export async function loadSamples(event: number, threadCount: number): Promise<Samples> {
  const input = await readVarints(`samples-${event}`);
  const counts = input.fill(new Int32Array(input.next()));
  const starts = new Int32Array(threadCount + 1);
  for (let t = 0; t < threadCount; t++) starts[t + 1] = starts[t] + (counts[t] ?? 0);
  const size = starts[threadCount];
  const time = input.fill(new Float64Array(size));
  for (let t = 0; t < threadCount; t++) {
    for (let i = starts[t] + 1; i < starts[t + 1]; i++) time[i] += time[i - 1];
  }
  return {
    starts,
    time,
    stack: input.fill(new Int32Array(size)),
    instruction: input.fill(new Int32Array(size)),
    weight: input.fillRuns(new Float64Array(size)),
    records: input.fillRuns(new Float64Array(size)),
    labels: input.fillRuns(new Int32Array(size)),
    traits: input.fillRuns(new Uint8Array(size)),
    span: input.fillRuns(new Int32Array(size)),
  };
}

export function keepSamples(
  samples: Samples,
  keeps: (thread: number, sample: number) => boolean,
): Samples {
  const kept = new Uint8Array(samples.time.length);
  const starts = new Int32Array(samples.starts.length);
  for (let thread = 0; thread + 1 < starts.length; thread++) {
    starts[thread + 1] = starts[thread];
    for (let i = samples.starts[thread]; i < samples.starts[thread + 1]; i++) {
      kept[i] = keeps(thread, i) ? 1 : 0;
      starts[thread + 1] += kept[i];
    }
  }
  const isKept = (_: number, index: number): boolean => kept[index] === 1;
  return {
    starts,
    time: samples.time.filter(isKept),
    stack: samples.stack.filter(isKept),
    weight: samples.weight.filter(isKept),
    records: samples.records.filter(isKept),
    instruction: samples.instruction.filter(isKept),
    labels: samples.labels.filter(isKept),
    traits: samples.traits.filter(isKept),
    span: samples.span.filter(isKept),
  };
}
