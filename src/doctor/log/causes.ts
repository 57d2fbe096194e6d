import type { Evidence, Finding } from '../../core/finding.js';
import { findingFromRule } from '../../diagnosis/finding-of.js';
import type { Rule } from '../../diagnosis/rule.js';
import { nameOf } from '../../diagnosis/rules.js';
import { conflictBetween } from './conflicts.js';
import type { Failure } from './failure.js';

const MAX_UNKNOWN_CAUSES = 20;
const MAX_EVIDENCE = 6;
const MAX_MODELS = 100;
/** How far apart a cause and its effect can be, once Triton is serving. */
const NEARBY_LINES = 150;
const ABORT = /Signal \(6\)|terminate called|Aborted|signal 6\b|code 134|Process received signal/;

interface Cause {
  rule: Rule;
  readonly known: boolean;
  readonly name: string | undefined;
  readonly lead: string | undefined;
  stoppedALoad: boolean;
  wasUncaught: boolean;
  lastLine: number;
  readonly models: Set<string>;
  readonly gists: Set<string>;
  readonly evidence: Evidence[];
}

/** Gathers a log's failures into one finding for each cause, with their effects folded in. */
export class Causes {
  readonly #causes = new Map<Rule | string, Cause>();
  /** The latest known error, which later failures may follow from. */
  #root: Cause | undefined;
  #starting = false;
  #unknownCount = 0;
  #firstLeftOut: number | undefined;

  /** The first line with an unknown error for which there was no more room. */
  get firstLeftOut(): number | undefined {
    return this.#firstLeftOut;
  }

  /** Whether a rule knew any of the failures. */
  get sawKnown(): boolean {
    return this.#causes.size > this.#unknownCount;
  }

  enter(phase: 'starting' | 'serving'): void {
    this.#starting = phase === 'starting';
    if (phase === 'serving') this.#root = undefined;
  }

  add(failure: Failure): void {
    const [model] = failure.models;
    const told = failure.role === 'repeat' ? this.#loadFailureOf(model) : undefined;
    if (told) return addModels(told, failure.models);
    if (failure.role !== 'other') this.#starting = true;
    const cause = this.#rootOf(failure) ?? this.#causeFor(failure);
    if (!cause) return;
    record(cause, failure);
    const { followsOthers, leadsOthers } = cause.rule;
    if (cause.known && (!followsOthers || leadsOthers) && isError(cause)) this.#root = cause;
  }

  findings(): Finding[] {
    const all = [...this.#causes.values()];
    const roots = all.filter((it) => !all.some((other) => other !== it && explains(other, it)));
    return withConflictsJoined(roots).map((cause) => {
      const { rule, models, evidence, name, lead, stoppedALoad } = cause;
      const finding = findingFromRule(rule, { models: [...models], evidence, name, lead });
      return stoppedALoad || isError(cause) ? { ...finding, severity: 'error' } : finding;
    });
  }

  #loadFailureOf(model: string | undefined): Cause | undefined {
    return [...this.#causes.values()].findLast(
      (cause) => cause.stoppedALoad && model !== undefined && cause.models.has(model),
    );
  }

  #rootOf({ rule, line, models, evidence }: Failure): Cause | undefined {
    const root = this.#root;
    if (!root || yields(root.rule, rule)) return undefined;
    const nearby = line - root.lastLine <= NEARBY_LINES;
    if (rule.id === root.rule.id) {
      return nearby && (rule.variant === undefined || rule.followsOthers) ? root : undefined;
    }
    if (rule.id === 'server-crash') {
      // A failed request does not explain a segfault, but a failed start or an exception does.
      const aborted = evidence.some(({ text }) => ABORT.test(text));
      return nearby && (this.#starting || aborted) ? root : undefined;
    }
    const [model] = models;
    const related = model === undefined || root.models.size === 0 || root.models.has(model);
    return rule.followsOthers && related && (nearby || this.#starting) ? root : undefined;
  }

  #causeFor({ rule, known, name, lead, gist, line, role }: Failure): Cause | undefined {
    const key = known ? rule : gist;
    const existing = this.#causes.get(key);
    if (existing) {
      if (role !== 'other') existing.rule = rule;
      return existing;
    }
    // A flood of other errors must not crowd out the load failures.
    if (!known && this.#unknownCount >= MAX_UNKNOWN_CAUSES * (role === 'other' ? 1 : 2)) {
      this.#firstLeftOut ??= line;
      return undefined;
    }
    if (!known) this.#unknownCount++;
    const cause: Cause = {
      rule,
      known,
      name,
      lead: lead(),
      stoppedALoad: false,
      wasUncaught: false,
      lastLine: line,
      models: new Set(),
      gists: new Set(),
      evidence: [],
    };
    this.#causes.set(key, cause);
    return cause;
  }
}

function isError({ rule, wasUncaught }: Cause): boolean {
  return rule.severity === 'error' || wasUncaught;
}

/** Two models can each take their own fix, so only the causes of one model conflict. */
function withConflictsJoined(causes: readonly Cause[]): readonly Cause[] {
  for (const a of causes) {
    for (const b of causes) {
      const models = new Set([...a.models, ...b.models]);
      const apart =
        a.models.size > 0 && b.models.size > 0 && models.size === a.models.size + b.models.size;
      const rule = apart ? undefined : conflictBetween(a.rule, b.rule);
      if (!rule) continue;
      const both = { ...a, rule, models, evidence: [...a.evidence, ...b.evidence] };
      return withConflictsJoined([both, ...causes.filter((it) => it !== a && it !== b)]);
    }
  }
  return causes;
}

/** Keeps a failure's lines only where they add a model or a reason. */
function record(cause: Cause, failure: Failure): void {
  const modelCount = cause.models.size;
  addModels(cause, failure.models);
  cause.lastLine = failure.line;
  cause.stoppedALoad ||= failure.role !== 'other';
  cause.wasUncaught ||= failure.isUncaught;
  const isEffect = failure.rule !== cause.rule && failure.rule.followsOthers === true;
  const isNews = cause.models.size > modelCount || !(isEffect || cause.gists.has(failure.gist));
  if (!isNews || cause.evidence.length >= MAX_EVIDENCE) return;
  cause.gists.add(failure.gist);
  cause.evidence.push(...failure.evidence);
}

function addModels(cause: Cause, models: readonly string[]): void {
  for (const model of models) if (cause.models.size < MAX_MODELS) cause.models.add(model);
}

/** For effects that were logged before their cause, or whose cause no rule knows. */
function explains(cause: Cause, effect: Cause): boolean {
  if (effect.rule.id === 'startup-aborted') return isError(cause);
  if (effect.models.size > 0 || !isError(cause)) return false;
  if (cause.rule.id === effect.rule.id) {
    if (cause.rule.variant !== undefined && effect.rule.variant === undefined) {
      return !cause.rule.followsOthers || effect.rule.followsOthers === true;
    }
  }
  const nearby = Math.abs(cause.lastLine - effect.lastLine) <= NEARBY_LINES;
  const isAbort = effect.rule.id === 'server-crash' && ABORT.test(effect.evidence[0]?.text ?? '');
  const follows =
    effect.rule.followsOthers === true || (isAbort && cause.rule.id !== 'server-crash');
  const { followsOthers, leadsOthers } = cause.rule;
  // Two wrappers that both lead must not explain each other away.
  const wraps = effect.rule.leadsOthers
    ? yields(effect.rule, cause.rule)
    : effect.rule.wrapsOthers === true;
  const leads = !followsOthers || (leadsOthers === true && wraps);
  return nearby && follows && cause.known && leads;
}

/** Whether a guess says more than a rule that would otherwise lead it. */
function yields({ wrapsOthers, yieldsTo }: Rule, guess: Rule): boolean {
  if (wrapsOthers) return guess.leadsOthers === true && !guess.wrapsOthers;
  return yieldsTo?.includes(nameOf(guess)) ?? false;
}
