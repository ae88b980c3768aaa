import type { Label, LabelFilter, StateChoice } from "../data/payload";
import type { Report } from "../data/report";
import { keepSamples, type Samples } from "../data/samples";
import { passes, type SampleFilter } from "./selection";

/** A label as the URL holds it. JSON keeps a key apart from its value, whatever they contain. */
export function encodeLabel(label: Label): string {
  return JSON.stringify(label);
}

/** Undefined for text that encodeLabel() did not write. */
export function decodeLabel(text: string): Label | undefined {
  try {
    const parts: unknown = JSON.parse(text);
    const isPair = Array.isArray(parts) && parts.length === 2;
    return isPair && parts.every((part) => typeof part === "string") ? (parts as Label) : undefined;
  } catch {
    return undefined;
  }
}

type ValueOf = (thread: number, sample: number) => string | undefined;

function lookUp(report: Report, samples: Samples, key: string): ValueOf {
  const valueIn = (labels: Label[]): string | undefined => labels.find(([own]) => own === key)?.[1];
  const byThread = report.threads.map(({ labels }) => valueIn(labels));
  const bySet = report.labelSets.map(valueIn);
  return (thread, sample) => byThread[thread] ?? bySet[samples.labels[sample]];
}

function filtersOf(chosen: string[]): LabelFilter[] {
  const labels = chosen.map(decodeLabel).filter((label) => label !== undefined);
  return [...new Set(labels.map(([key]) => key))].map((key) => ({
    key,
    values: labels.filter(([own]) => own === key).map(([, value]) => value),
  }));
}

/** False if the labels of a thread rule out all of its samples. */
export function admitsThread(threadLabels: Label[], chosen: string[]): boolean {
  return filtersOf(chosen).every(({ key, values }) =>
    threadLabels.every(([own, value]) => own !== key || values.includes(value)),
  );
}

/** A sample must have one of the chosen values of each chosen key, and be in the chosen state. */
export function samplesWithLabels(
  report: Report,
  samples: Samples,
  chosen: string[],
  state: StateChoice | undefined,
): Samples {
  const filters = filtersOf(chosen);
  if (state) filters.push(state);
  if (filters.length === 0) return samples;

  const tests = filters.map(({ key, values }) => ({
    valueOf: lookUp(report, samples, key),
    wanted: new Set<string | undefined>(values),
  }));
  return keepSamples(samples, (thread, sample) =>
    tests.every(({ valueOf, wanted }) => wanted.has(valueOf(thread, sample))),
  );
}

function labelSetsOf(report: Report, { labels }: Samples): Label[][] {
  const isUsed = new Uint8Array(report.labelSets.length);
  for (let i = 0; i < labels.length; i++) isUsed[labels[i]] = 1;
  return report.labelSets.filter((_, set) => isUsed[set] === 1);
}

/** The keys that some of the samples have, in alphabetical order. */
export function labelKeys(report: Report, samples: Samples): string[] {
  const { starts } = samples;
  const sets = [
    ...report.threads.filter((_, t) => starts[t + 1] > starts[t]).map(({ labels }) => labels),
    ...labelSetsOf(report, samples),
  ];
  return [...new Set(sets.flat().map(([key]) => key))].sort();
}

export type FieldValues = [key: string, values: [value: string, weight: number][]];

/** As labelValues(), for each key that the samples have themselves and not from their threads. */
export function fieldValues(report: Report, filter: SampleFilter): FieldValues[] {
  const sets = labelSetsOf(report, filter.samples);
  return [...new Set(sets.flat().map(([key]) => key))]
    .sort()
    .map((key): FieldValues => [key, labelValues(report, filter, key)])
    .filter(([, values]) => values.length > 0);
}

/** Each value of the key with the weight of its samples that pass the filter, the largest first. */
export function labelValues(report: Report, filter: SampleFilter, key: string): [string, number][] {
  const { samples } = filter;
  const valueOf = lookUp(report, samples, key);
  const sums = new Map<string, number>();
  for (const thread of filter.threads) {
    for (let i = samples.starts[thread]; i < samples.starts[thread + 1]; i++) {
      const value = valueOf(thread, i);
      if (value === undefined || !passes(filter, i)) continue;
      sums.set(value, (sums.get(value) ?? 0) + samples.weight[i]);
    }
  }
  return [...sums].sort((a, b) => b[1] - a[1]);
}
