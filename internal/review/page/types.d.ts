// What the review server sends; see views.go.

interface ValueLocation { index?: number; offset?: number; length?: number }

interface Sample extends ValueLocation { entry: number; place: string; name: string; before: string; text: string; after: string }

interface Group {
  kind: 'opaque' | 'personal' | 'header' | 'parameter' | 'uninspected' | 'withheld' | 'host' | 'removed';
  place?: string;
  name?: string;
  host?: string;
  names?: string[];
  reason: string;
  count: number;
  samples: Sample[];
}

interface Decision extends ValueLocation {
  action: 'redact' | 'keep' | 'drop';
  about: 'value' | 'name' | 'entry' | 'host' | 'body';
  name?: string;
  entry?: number;
  place?: string;
}

interface ReviewState {
  file: string;
  counts: { entries: number; findings: number; withheld: number };
  overruled: number;
  remaining: Group[];
  removed: Group[];
  more_groups: number;
  decisions: { decision: Decision; text: string; applies: boolean }[];
  hosts: string[];
  types: string[];
}

interface EntryRow { number: number; method: string; url: string; host: string; status: string; type: string; findings: number; dropped?: boolean }

interface ReviewRoutes {
  state: [object, ReviewState];
  decide: [Decision, ReviewState];
  undo: [Decision, ReviewState];
  entries: [{ text: string; host: string; type: string; show: string; from: number }, { rows: EntryRow[]; total: number }];
  entry: [{ entry: number }, { row: EntryRow; parts: { area: string; name: string; text: string }[] | null }];
  reveal: [{ entry: number } & ValueLocation, string];
  locate: [{ entry: number; text: string }, ValueLocation];
  export: [object, { files: string[]; sha256: string; sign: string }];
}

/** What the views can ask of the page. */
interface ReviewActions {
  decide(decision: Decision): Promise<void>;
  openEntry(entry: number): Promise<void>;
}
