import { FRAME } from "../data/frame-facts";
import type { Analysis } from "./analysis";
import { endingIn, type Sums, sumStacks } from "./forest";
import { blamedLineTable, type ChargedRow, chargedTable, type LineRow } from "./line-tables";
import { type MethodRow, methodTable } from "./tables";

/** The wall time of application threads that waited for work. */
export interface IdleTime {
  /** Those that did nothing else. */
  threads: number;
  otherThreads: number;
  value: number;
}

/** The overview's tables. They are of the application's threads, unless those did nothing. */
export interface Hottest {
  isOfApplication: boolean;
  /** What the tables lack. */
  idle?: IdleTime;
  /** What shares refer to. */
  whole: number;
  methods: MethodRow[];
  mine: ChargedRow[];
  /** Only if `mine` is empty. */
  lines: LineRow[];
}

/** Keeps all where nothing would be left, as with the state "parked" on an idle service. */
function findWork(analysis: Analysis, own: number[]): { sums: Sums; idle: IdleTime } | undefined {
  const { byStack, listedByThread, idleByThread } = analysis.selectOn(own, true);
  if (own.every((thread) => listedByThread[thread] === 0)) return undefined;
  const idlers = own.filter((thread) => idleByThread[thread] > 0);
  const threads = idlers.filter((thread) => listedByThread[thread] === 0).length;
  const value = idlers.reduce((sum, thread) => sum + idleByThread[thread], 0);
  const idle = { threads, otherThreads: idlers.length - threads, value };
  return { sums: sumStacks(analysis.shape, byStack), idle };
}

/** The JVM's threads have few of the samples, so taking them away is quicker than adding the rest. */
function sumWithout(analysis: Analysis, threads: number[]): Sums {
  const all = analysis.selection.byStack;
  const { byStack } = analysis.selectOn(threads, false);
  for (let stack = 0; stack < all.length; stack++) byStack[stack] = all[stack] - byStack[stack];
  return sumStacks(analysis.shape, byStack);
}

function findHottest(analysis: Analysis): Hottest {
  const { report, event, selection } = analysis;
  const facts = report.frameFacts;
  const busy = analysis.threads.filter((thread) => selection.listedByThread[thread] > 0);
  const own = busy.filter((thread) => report.threads[thread].role === "application");
  const hasStates = event.states.length > 0;
  const work = hasStates ? findWork(analysis, own) : undefined;
  const isPart = own.length > 0 && own.length < busy.length;
  const others = busy.filter((thread) => report.threads[thread].role !== "application");
  const sums = work?.sums ?? (isPart ? sumWithout(analysis, others) : analysis.sums);

  // Each wait would end in the same system call.
  const shown = hasStates
    ? endingIn(sums, (at) => (facts.traits[at] & FRAME.runsJava) !== 0)
    : sums;
  const methods = !hasStates && !isPart ? analysis.methods : methodTable(shown);
  const hasLines = event.noun !== "call";
  const charged = hasLines ? chargedTable(sums, facts, sums.whole) : [];
  const mine = charged.filter((row) => row.method >= 0 && row.charged > 0);
  const lines = hasLines && mine.length === 0 ? blamedLineTable(sums, facts, event) : [];
  return {
    isOfApplication: own.length > 0,
    idle: work?.idle,
    whole: work ? sums.whole : selection.value,
    methods: methods.filter((row) => row.self > 0),
    mine,
    lines: lines.filter((row) => row.self > 0),
  };
}

const bySelection = new WeakMap<object, Hottest>();

export function hottestOf(analysis: Analysis): Hottest {
  const hottest = bySelection.get(analysis.selection) ?? findHottest(analysis);
  bySelection.set(analysis.selection, hottest);
  return hottest;
}
