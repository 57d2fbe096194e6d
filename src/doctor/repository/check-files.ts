import { isAbsolute, join } from 'node:path';
import { parseDocument } from 'yaml';
import { messageOf } from '../../core/errors.js';
import type { RuleName } from '../../diagnosis/rules.js';
import { locate, namesIn, readSmallFile } from './files.js';
import type { ModelFolder } from './model-folder.js';
import type { Problem } from './problem.js';
import { fieldsNamed, textAt } from './text-proto.js';

const HUB_ID = /^\w[\w.-]*(?:\/[\w.-]+)?$/;
const SENTENCEPIECE = /^(?:tokenizer|spiece|sentencepiece\.bpe)\.model$/;
const OTHER_VOCABULARY = /^vocab\.(?:json|txt)$|\.tiktoken$/;

/** The folder's layout, and the files that its backend reads. */
export function checkFiles(model: ModelFolder): Problem[] {
  const { versionPath, name, path } = model;
  const problems = [...checkIdentity(model), ...checkTokenizer(model)];
  if (versionPath !== undefined) return [...problems, ...checkVersionFolder(model, versionPath)];
  const text = `There is no numbered folder${model.hasConfigFile ? '' : ' and no config.pbtxt'}.`;
  const rule = model.hasConfigFile ? 'model-version-missing' : 'model-file-missing';
  return [...problems, { rule, model: name, text, file: path }];
}

function checkIdentity(model: ModelFolder): Problem[] {
  const name = textAt(model.config, 'name');
  if (!name || name === model.name || name.includes('${')) return [];
  const text = `The name is '${name}', and the folder is '${model.name}'.`;
  return [model.problem('config-invalid', text, model.lineOf('name'))];
}

function checkTokenizer(model: ModelFolder): Problem[] {
  const setting = model.runsEngine ? undefined : model.filledParameter('tokenizer_dir');
  if (!setting) return [];
  const problem = (rule: RuleName, text: string): Problem[] => [
    model.problem(rule, `tokenizer_dir: '${setting.value}' ${text}`, setting.line),
  ];
  const place = locate(setting.value, model.repository);
  if (typeof place === 'string') {
    if (HUB_ID.test(setting.value)) return [];
    const rule =
      place === 'missing' ? 'tokenizer-files-missing' : 'tokenizer-files-missing/elsewhere';
    return problem(rule, 'is not a folder.');
  }
  const names = namesIn(place.folder);
  if (names.some((name) => name === 'tokenizer.json' || OTHER_VOCABULARY.test(name))) return [];
  return names.some((name) => SENTENCEPIECE.test(name))
    ? problem('tokenizer-load-failed/unconverted', 'has no tokenizer.json.')
    : problem('tokenizer-files-missing', 'has no tokenizer.json or other vocabulary.');
}

function checkVersionFolder(model: ModelFolder, folder: string): Problem[] {
  const names = namesIn(folder);
  const backend = textAt(model.config, 'backend');
  const isLlmApi = fieldsNamed(model.config, 'input').some((input) =>
    textAt(input, 'name')?.startsWith('sampling_param_'),
  );
  const code = textAt(model.config, 'default_model_filename') ?? 'model.py';
  const settings = backend === 'vllm' ? 'model.json' : isLlmApi ? 'model.yaml' : undefined;
  const missing = [backend === 'python' ? code : undefined, settings].flatMap((name): Problem[] =>
    name === undefined || names.includes(name)
      ? []
      : [
          {
            rule: 'model-file-missing',
            model: model.name,
            text: `There is no ${name}.`,
            file: folder,
          },
        ],
  );
  const hasSettings = settings !== undefined && names.includes(settings);
  return hasSettings ? [...missing, ...checkSettings(model, join(folder, settings))] : missing;
}

/** vLLM's model.json or the LLM API's model.yaml. */
function checkSettings(model: ModelFolder, file: string): Problem[] {
  const source = readSmallFile(file).toString();
  const problem = (rule: RuleName, text: string, index?: number): Problem[] => {
    const line = index === undefined ? undefined : source.slice(0, index).split('\n').length;
    return [{ rule, model: model.name, text, file, line }];
  };
  try {
    if (file.endsWith('.json')) JSON.parse(source);
  } catch (error) {
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    return problem('model-file-invalid', messageOf(error), position ? Number(position) : undefined);
  }
  // JSON is YAML too. Python reads YAML 1.1, and lets a key be repeated.
  const document = parseDocument(source, {
    version: '1.1',
    uniqueKeys: false,
    prettyErrors: false,
  });
  const [error] = file.endsWith('.json') ? [] : document.errors;
  if (error) return problem('model-file-invalid', error.message, error.pos[0]);

  const weights = document.get('model');
  if (typeof weights !== 'string') return problem('model-file-invalid', "There is no 'model'.");
  const place = isAbsolute(weights) ? locate(weights, model.repository) : undefined;
  const problems: Problem[] = [];
  // A single GGUF file is a model too.
  if (typeof place === 'string' && !weights.endsWith('.gguf')) {
    const rule =
      place === 'missing' ? 'tokenizer-files-missing' : 'tokenizer-files-missing/elsewhere';
    problems.push(
      ...problem(rule, `model: '${weights}' is not a folder.`, source.indexOf(weights)),
    );
  }
  if (document.getIn(['triton_config', 'decoupled']) === false) {
    problems.push(...problem('not-decoupled', 'decoupled: False', source.search(/^ *decoupled:/m)));
  }
  return problems;
}
