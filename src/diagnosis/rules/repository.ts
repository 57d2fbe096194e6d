import type { Rule } from '../rule.js';

/** Faults in the model repository's layout and its config.pbtxt files. */
export const REPOSITORY_RULES = [
  {
    id: 'unfilled-template',
    variant: 'required',
    title: 'A `${…}` placeholder stops a model from loading',
    severity: 'error',
    pattern:
      /Expected [a-z ]{1,30}, got: \$|Invalid value for \w{1,20} field[^\n]{0,80}\$|\$\{(?:tokenizer_dir|tokenizer_type|engine_dir|triton_backend|batching_strategy)\}/,
    sample: 'Error parsing text-format inference.ModelConfig: 29:17: Expected integer, got: $',
    cause: 'config.pbtxt is still a template: a value that Triton needs is a `${…}` placeholder.',
    fix: 'Run `python3 tools/fill_template.py -i <model>/config.pbtxt NAME:VALUE,NAME:VALUE` for every model, the ensemble included. `breakwater doctor --model-repository DIR` lists the names that are left.',
  },
  {
    id: 'config-syntax-error',
    title: 'config.pbtxt does not parse',
    severity: 'error',
    pattern: /Error parsing text-format inference\.ModelConfig/,
    sample:
      'Error parsing text-format inference.ModelConfig: 12:3: Message type "inference.ModelConfig" has no field named "decoupled".',
    cause:
      'A config.pbtxt is not valid protobuf text, or uses a field that this Triton does not have.',
    fix: 'Correct the file at the position in the evidence. Save it as UTF-8 without a byte order mark, with straight quotes.',
  },
  {
    id: 'config-invalid',
    variant: 'python',
    title: 'config.pbtxt lacks something that model.py looks up',
    severity: 'error',
    pattern:
      /(?:'NoneType' object is not subscriptable|KeyError: '\w{1,80}')[\s|]{0,400}At:[\s|]{0,400}\S{0,300}model\.py\(\d+\): initialize/,
    sample:
      "TypeError: 'NoneType' object is not subscriptable\n\nAt:\n  /models/llama/1/model.py(40): initialize",
    cause:
      'While starting, model.py likely looked up an output or a parameter that config.pbtxt does not have. The two files are then from different releases, or a tensor was renamed.',
    fix: "Take <model>/config.pbtxt from the same release as model.py, and keep its names. vLLM's output is `text_output`.",
  },
  {
    id: 'config-invalid',
    title: 'config.pbtxt is incomplete or contradicts itself',
    severity: 'error',
    pattern:
      /unexpected directory name '|model name '[^'\n]{0,200}' [^\n]{0,80}directory name|must specify 'platform' or 'backend'|Could not determine backend for model|(?:input|output) must specify '(?:name|data_type|dims)'|preferred size must be <= max batch size|configuration specified max-batch \d/,
    sample:
      "Poll failed for model directory 'llama': unexpected directory name 'llama' for model 'tensorrt_llm', directory name must equal model name",
    cause: 'The configuration parses, and Triton refuses a value in it.',
    fix: "Correct the value that the evidence names in <model>/config.pbtxt. `name` must be the folder's name, and a model needs a `backend` or a `platform`.",
  },
  {
    id: 'repository-not-found',
    title: 'Triton cannot find the model repository',
    severity: 'error',
    pattern:
      /failed to stat file|failed to open directory|repository path is not a valid directory|--model-repository must be specified/,
    sample: 'error: creating server: Internal - failed to stat file /models',
    cause:
      'The model repository is missing or holds no models. In a container, the volume is likely mounted elsewhere.',
    fix: 'Give `--model-repository` the folder that holds one folder for each model, by its path inside the container (`docker run -v /host/models:/models …`).',
  },
  {
    id: 'model-version-missing',
    title: 'A model has no version folder',
    severity: 'error',
    pattern: /at least one version must be available under the version policy/,
    sample:
      "Invalid argument: at least one version must be available under the version policy of model 'ensemble'",
    cause:
      'Every model needs a numbered folder, even an ensemble, whose folder is empty. Git and object stores drop empty folders.',
    fix: 'Run `mkdir <model>/1`, and put a file in it if the repository is copied by git or to a bucket.',
  },
  {
    id: 'model-file-missing',
    title: "A model's own file is missing",
    severity: 'error',
    pattern:
      /model\.(?:py|json|yaml)\b[^\n]{0,40}(?:does not exist|not found)|(?:No such file or directory|[Ff]ailed to open text file for read|Python model file not found|unable to find '\/)[^\n]{0,300}(?:model\.(?:py|json|yaml)|config\.pbtxt)/,
    sample: "FileNotFoundError: [Errno 2] No such file or directory: '/models/llama/1/model.json'",
    cause:
      'A file that the backend reads is not there: config.pbtxt, or in the version folder model.py (Python), model.json (vLLM) or model.yaml (the LLM API).',
    fix: 'Put the file where the evidence looks for it. A folder in the repository that is not a model must move out of it.',
  },
  {
    id: 'model-file-invalid',
    title: 'model.json or model.yaml does not parse',
    severity: 'error',
    pattern: /JSONDecodeError|yaml\.(?:scanner|parser)\.\w{1,20}Error/,
    sample:
      'JSONDecodeError: Expecting property name enclosed in double quotes: line 4 column 1 (char 71)',
    cause:
      "A settings file that the model reads at start-up is malformed: likely vLLM's model.json or the LLM API's model.yaml.",
    fix: 'Correct it at the position in the evidence. JSON allows no comments, trailing commas or byte order mark, and both files need a `model`.',
  },
  {
    id: 'ensemble-wiring',
    title: "An ensemble's steps do not fit together",
    severity: 'error',
    pattern:
      /in ensemble [^\n]{1,200}(?:inconsistent (?:data type|shape)|is not (?:used|written|mapped)|to non-existing (?:input|output)|no source for|allows maximum batch size)|ensemble [^\n]{1,200} allows maximum batch size|ensemble (?:input|output) '[^'\n]{1,200}' is not used|unexpected deadlock, at least one output is not set/,
    sample:
      'Invalid argument: in ensemble ensemble, ensemble tensor max_tokens: inconsistent data type: TYPE_UINT32 is inferred from model ensemble while TYPE_INT32 is inferred from model preprocessing',
    cause:
      'The ensemble and its steps disagree on a model, a tensor, a type or the batch size. Their folders likely come from different releases.',
    fix: 'Take the ensemble and all its steps from one release, give them one `triton_max_batch_size` and `logits_datatype`, and rename a model in `ensemble_scheduling` too.',
  },
  {
    id: 'invalid-batching-strategy',
    title: 'gpt_model_type is not valid',
    severity: 'error',
    pattern: /Invalid gpt_model_type/,
    sample: 'Invalid gpt_model_type. Must be v1/inflight_batching/inflight_fused_batching.',
    cause: '`gpt_model_type` is misspelt, or `${batching_strategy}` was never filled.',
    fix: 'Set `gpt_model_type` to `inflight_fused_batching` in <model>/config.pbtxt (`batching_strategy:inflight_fused_batching`).',
  },
] as const satisfies readonly Rule[];
