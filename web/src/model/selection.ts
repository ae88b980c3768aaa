import { SAMPLE, type Samples } from "../data/samples";
import type { Shape } from "./forest";

export interface Tally {
  value: number;
  count: number;
}

/** The sums of the samples that pass all filters. Those by stack lack the unlisted threads. */
export interface Selection extends Tally {
  byStack: Float64Array;
  recordsByStack: Float64Array;
  /** 1 for each stack that has a sample. Only if a sample has no weight. */
  presenceByStack?: Uint8Array;
  byInstruction: Float64Array;
  byThread: Float64Array;
  /** By thread, how many samples are in the sums by stack. */
  listedByThread: Int32Array;
  /** By thread, the part of `byThread` in which it only waited for work. */
  idleByThread: Float64Array;
  broken: Tally;
  truncated: Tally;
}

export interface SampleFilter {
  samples: Samples;
  shape: Shape;
  threads: number[];
  /** In milliseconds. `to` is not included. */
  from: number;
  to: number;
}

/** What counts in the totals, but is in no table or tree of methods. */
export interface Unlisted {
  threads: Set<number>;
  isIdleTime: boolean;
}

/** For a sample of one of the filter's threads. */
export function passes({ samples, shape, from, to }: SampleFilter, sample: number): boolean {
  const time = samples.time[sample];
  return time >= from && time < to && shape.nodeOf[samples.stack[sample]] >= 0;
}

export function select(
  filter: SampleFilter,
  unlisted: Unlisted,
  instructionCount: number,
): Selection {
  const { samples, shape } = filter;
  const { starts, stack, weight, records, instruction, traits } = samples;
  const byStack = new Float64Array(shape.nodeOf.length);
  const recordsByStack = new Float64Array(byStack.length);
  const byInstruction = new Float64Array(instructionCount + 1);
  const byThread = new Float64Array(starts.length - 1);
  const listedByThread = new Int32Array(byThread.length);
  const idleByThread = new Float64Array(byThread.length);
  const [broken, truncated] = [0, 1].map(() => ({ value: 0, count: 0 }));
  const countByThread = new Float64Array(byThread.length);
  let presenceByStack: Uint8Array | undefined;
  // A function of its own is compiled once, where a loop in here would be again at each new branch.
  const add = (thread: number, isUnlisted: boolean, i: number): void => {
    const own = shape.uncounted?.[stack[i]] ? 0 : records[i];
    byThread[thread] += weight[i];
    countByThread[thread] += own;
    if (traits[i] & (SAMPLE.broken | SAMPLE.truncated)) {
      const faulty = traits[i] & SAMPLE.broken ? broken : truncated;
      faulty.value += weight[i];
      faulty.count += own;
    }
    if (traits[i] & SAMPLE.idle) idleByThread[thread] += weight[i];
    if (isUnlisted || (unlisted.isIdleTime && traits[i] & SAMPLE.idle)) return;
    listedByThread[thread]++;
    byStack[stack[i]] += weight[i];
    recordsByStack[stack[i]] += own;
    byInstruction[instruction[i]] += weight[i];
    if (weight[i] === 0) (presenceByStack ??= new Uint8Array(byStack.length))[stack[i]] = 1;
  };
  for (const thread of filter.threads) {
    const isUnlisted = unlisted.threads.has(thread);
    for (let i = starts[thread]; i < starts[thread + 1]; i++) {
      if (passes(filter, i)) add(thread, isUnlisted, i);
    }
  }
  return {
    value: byThread.reduce((sum, part) => sum + part, 0),
    count: countByThread.reduce((sum, part) => sum + part, 0),
    byStack,
    recordsByStack,
    presenceByStack: presenceByStack?.map((flag, at) => (byStack[at] > 0 ? 1 : flag)),
    byInstruction,
    byThread,
    listedByThread,
    idleByThread,
    broken,
    truncated,
  };
}
