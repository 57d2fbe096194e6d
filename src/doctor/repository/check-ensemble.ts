import { type ModelFolder, PLACEHOLDER } from './model-folder.js';
import type { Problem } from './problem.js';
import { type Field, fieldsNamed, textAt } from './text-proto.js';

type Side = 'input' | 'output';

/** One end of an ensemble's tensor: a step's input or output, or the ensemble's own. */
interface Connection {
  readonly tensor: string;
  readonly writes: boolean;
  readonly owner: string;
  readonly type: string | undefined;
  readonly line: number;
}

/** The checks that Triton makes when it joins an ensemble's steps. */
export function checkEnsemble(
  ensemble: ModelFolder,
  models: ReadonlyMap<string, ModelFolder>,
): Problem[] {
  if (ensemble.steps.length === 0) return [];
  const problems: Problem[] = [];
  const report = (text: string, line: number | undefined): void => {
    problems.push(ensemble.problem('ensemble-wiring', text, line));
  };
  const connections = (['input', 'output'] as const).flatMap((side) =>
    fieldsNamed(ensemble.config, side).map((tensor): Connection => ({
      tensor: textAt(tensor, 'name') ?? '',
      writes: side === 'input',
      owner: ensemble.name,
      type: textAt(tensor, 'data_type'),
      line: tensor.line,
    })),
  );
  for (const step of ensemble.steps) {
    const name = textAt(step, 'model_name') ?? '';
    const model = models.get(name);
    if (!model && !PLACEHOLDER.test(name)) {
      report(`The step '${name}' is not in the repository.`, step.line);
    }
    if (model && model.maxBatchSize > 0 && model.maxBatchSize < ensemble.maxBatchSize) {
      const text = `max_batch_size is ${ensemble.maxBatchSize}, and '${name}' allows ${model.maxBatchSize}.`;
      report(text, ensemble.lineOf('max_batch_size'));
    }
    connections.push(
      ...connect(step, model, 'input', report),
      ...connect(step, model, 'output', report),
    );
  }
  checkConnections(connections, ensemble.name, report);
  return problems;
}

function connect(
  step: Field,
  model: ModelFolder | undefined,
  side: Side,
  report: (text: string, line: number) => void,
): Connection[] {
  const owner = textAt(step, 'model_name') ?? '';
  // A backend may add tensors that the file does not declare, as vLLM's does.
  const declared = fieldsNamed(
    textAt(model?.config, 'backend') === 'vllm' ? undefined : model?.config,
    side,
  );
  const entries = fieldsNamed(step, `${side}_map`);
  for (const tensor of side === 'input' ? declared : []) {
    const name = textAt(tensor, 'name') ?? '';
    const optional = /^[t1]/i.test(textAt(tensor, 'optional') ?? '');
    if (!optional && !entries.some((entry) => textAt(entry, 'key') === name)) {
      report(`'${owner}' needs the input '${name}', which no input_map gives it.`, step.line);
    }
  }
  return entries.map((entry) => {
    const key = textAt(entry, 'key') ?? '';
    const tensor = declared.find((candidate) => textAt(candidate, 'name') === key);
    if (!tensor && declared.length > 0) report(`'${owner}' has no ${side} '${key}'.`, entry.line);
    const type = textAt(tensor, 'data_type');
    return {
      tensor: textAt(entry, 'value') ?? '',
      writes: side === 'output',
      owner,
      type,
      line: entry.line,
    };
  });
}

function checkConnections(
  connections: readonly Connection[],
  ensemble: string,
  report: (text: string, line: number) => void,
): void {
  for (const { tensor, writes, owner, type, line } of connections) {
    const partner = connections.find((other) => other.tensor === tensor && other.writes !== writes);
    if (writes) {
      if (!partner && owner === ensemble) report(`No step reads the input '${tensor}'.`, line);
    } else if (!partner) {
      report(`'${owner}' needs '${tensor}', which no input or step provides.`, line);
    } else if (isSettled(type) && isSettled(partner.type) && type !== partner.type) {
      report(
        `'${tensor}' is ${partner.type} in '${partner.owner}' and ${type} in '${owner}'.`,
        line,
      );
    }
  }
}

function isSettled(type: string | undefined): type is string {
  return type !== undefined && !PLACEHOLDER.test(type);
}
