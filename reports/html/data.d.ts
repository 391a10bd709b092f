// What reports/html_data.c writes into the page.

type Verdict = 'pass'|'inconclusive'|'fail';

/** A position in Report.shared, where each value that repeats stands once. 0 stands for none. */
type Shared = number;

interface Report {
    verdict: Verdict;
    /** It is one shard of a run. */
    partial: boolean;
    totals: string;
    /** The order of the map's columns. */
    faults: string[];
    scenarios: Scenario[];
    shared: any[];
}

interface Scenario {
    name: string;
    file: string;
    verdict: Verdict;
    headline: string;
    effort: string;
    /** The command that a schedule completes. */
    replay: string;
    reasons: string[];
    notes: string[];
    counts: Record<string, Counts>;
    oldestPendingMs: number;
    tables: Table[];
    clean: Sequence|null;
    violations: Violation[];
    windows: Names;
    trials: TrialRow[];
}

type Counts = Record<string, number>;

interface Table {
    title: string;
    columns: string[];
    rows: string[][];
}

interface Violation {
    check: string;
    kind: string;
    message: string;
    schedule: string;
    replay: string;
    reproduced: boolean;
    trials: number;
    cause: string;
    remedy: string;
    witnesses: string[];
    tables: Table[];
    logs: [name: string, text: Shared][];
    sequence: Sequence;
    clean: Sequence|null;
}

/** Its lifelines, then each of its strokes. */
type Sequence = Shared[];
type Lifeline = [name: string, role: number];
type Stroke = [
    kind: string, from: string, to: string, verb: string, text: string, outcome: string,
    mark: string
];

/** Two members for each window or fault: its name up to the last colon, and the number after it. */
type Names = number[];

type TrialRow = [
    state: number, faults: Names, ms: number, attempts: number, duplicateAttempts: number,
    duplicateEffects: number, lost: number, oldestPendingMs: number, problem: Shared,
    story?: Sequence
];

interface Trial {
    state: Verdict|'unreached';
    faults: string[];
    ms: number;
    counts: Counts;
    oldestPendingMs: number;
    problem: string;
    story: Sequence|undefined;
}
