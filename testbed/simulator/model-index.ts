import { status } from '@grpc/grpc-js';
import { modelsOf, type Kind, type ModelPaths, type ModelSpec } from '../stand-ins/kinds.js';
import { configMessage } from '../stand-ins/model-config.js';

export interface ModelState {
  readonly state: 'READY' | 'UNAVAILABLE' | 'LOADING' | 'UNLOADING' | '';
  readonly reason?: string;
}

/** The simulator's models, and Triton's answers about them. */
export class ModelIndex {
  readonly #models = new Map<string, ModelState & { spec: ModelSpec }>();

  constructor(private readonly paths: ModelPaths) {}

  load(kind: Kind): void {
    for (const spec of modelsOf([kind], this.paths)) {
      this.#models.set(spec.name, { spec, state: 'READY' });
    }
  }

  setState(name: string, { state, reason }: ModelState): void {
    const model = this.#models.get(name);
    if (!model) throw new Error(`The simulator has no model '${name}'.`);
    this.#models.set(name, { spec: model.spec, state, reason });
  }

  /** Throws Triton's error unless the model is ready. */
  ready(name: string): ModelSpec {
    const model = this.#models.get(name);
    if (model?.state === 'READY') return model.spec;
    const problem = model ? 'has no available versions' : 'is not found';
    const error = new Error(`Request for unknown model: '${name}' ${problem}`);
    throw Object.assign(error, { code: model ? status.UNAVAILABLE : status.NOT_FOUND });
  }

  /** The unary calls, each with the group by which Triton can restrict it. */
  calls(
    version: string,
  ): Record<
    string,
    [group: string, answer: (request: { name: string; ready: boolean }) => object]
  > {
    const entries = (): (ModelState & { name: string; version: string })[] =>
      [...this.#models].map(([name, { state, reason }]) => ({ name, version: '1', state, reason }));
    const harmless = ({ state, reason }: ModelState): boolean =>
      state === 'READY' || reason === 'unloaded';
    return {
      ServerLive: ['health', () => ({ live: true })],
      ServerReady: ['health', () => ({ ready: entries().every(harmless) })],
      ModelReady: ['health', ({ name }) => ({ ready: this.#models.get(name)?.state === 'READY' })],
      ServerMetadata: ['metadata', () => ({ name: 'triton', version })],
      ModelConfig: ['model-config', ({ name }) => ({ config: configMessage(this.ready(name)) })],
      RepositoryIndex: [
        'model-repository',
        ({ ready }) => ({ models: entries().filter(({ state }) => !ready || state === 'READY') }),
      ],
    };
  }
}
