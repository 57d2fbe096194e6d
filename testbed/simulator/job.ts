import type { Inputs } from '../stand-ins/journal.js';
import type { ModelSpec } from '../stand-ins/kinds.js';
import type { Script } from '../stand-ins/script.js';
import type { Outputs, Reply } from './reply.js';
import type { Token, Vocabulary } from './vocabulary.js';

export const LOGPROB = -0.5;

export type Finish = 'stop' | 'length' | undefined;

/** A request that has passed Triton's checks. */
export interface Admitted {
  readonly model: ModelSpec;
  readonly requestId: string;
  readonly inputs: Inputs;
  readonly metadata?: Readonly<Record<string, string>>;
  readonly prompt: string;
  readonly script: Script & { say: string };
  readonly reply: Reply;
  readonly vocabulary: Vocabulary;
}

/** One generation. A backend's subclass turns its tokens into responses. */
export abstract class Job {
  abstract maxTokens: number;
  minTokens = 0;
  honoursCancel = false;
  endIds: readonly number[];
  promptIds: readonly number[] = [];
  readonly ids: number[] = [];
  protected separateFinal = false;
  protected errorPrefix = '';

  constructor(readonly request: Admitted) {
    this.endIds = [request.vocabulary.end.id];
  }

  /** Tokenizes the prompt, which is skipped where nothing would use the result. */
  async prepare(needsPromptIds: boolean): Promise<void> {
    const { vocabulary, prompt } = this.request;
    if (needsPromptIds || this.one('return_num_input_tokens')) {
      this.promptIds = await vocabulary.encode(prompt, true);
    }
  }

  /** Takes a token. Returns `finish`, or `stop` where the backend ends the request itself. */
  abstract accept(token: Token, finish: Finish): Finish;

  abstract respond(token: Token, finish: Finish): void;

  abstract abort(reason: 'stopped' | 'cancelled'): void;

  fail(message: string): void {
    this.request.reply.fail(this.errorPrefix + message, !this.separateFinal);
    if (this.separateFinal) this.request.reply.close();
  }

  protected send(outputs: Outputs, final: boolean): void {
    this.request.reply.send(outputs, final && !this.separateFinal);
    if (final && this.separateFinal) this.request.reply.close();
  }

  protected one(name: string): string | number | boolean | undefined {
    return this.request.inputs[name]?.[0];
  }
}
