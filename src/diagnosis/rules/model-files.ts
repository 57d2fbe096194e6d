import type { Rule } from '../rule.js';

/** Tokenizers and weights that cannot be fetched or read. */
export const MODEL_FILE_RULES = [
  {
    id: 'hub-access-failed',
    title: 'The model cannot be fetched from the Hugging Face hub',
    severity: 'error',
    pattern:
      /GatedRepoError|trying to access a gated repo|Cannot access gated repo|RepositoryNotFoundError|is not a local folder and is not a valid model identifier|couldn't connect to 'https:|LocalEntryNotFoundError/,
    sample: 'OSError: You are trying to access a gated repo.',
    cause:
      'The name is not a local folder, so it was looked up on the hub, which refused it or could not be reached.',
    fix: "Accept the model's licence and pass `HF_TOKEN` into the container, or mount the files and give their path inside the container.",
  },
  {
    id: 'remote-code-required',
    title: 'The model needs trust_remote_code',
    severity: 'error',
    pattern:
      /trust_remote_code=True`? to (?:remove this error|allow)|requires you to execute the|contains custom code which must be executed/,
    sample:
      'ValueError: The repository contains custom code which must be executed to correctly load the model.',
    cause:
      'The model or its tokenizer ships its own Python code, which transformers runs only when told to.',
    fix: 'If you trust that code, set `"trust_remote_code": true` in model.json, or pass `trust_remote_code=True` where model.py loads the tokenizer.',
  },
  {
    id: 'tokenizer-load-failed',
    variant: 'unconverted',
    title: 'The tokenizer has no tokenizer.json',
    severity: 'warning',
    sample: 'tokenizer_dir: /models/llama has tokenizer.model and no tokenizer.json',
    cause:
      'transformers must convert the vocabulary at each start, which likely fails in an image without `sentencepiece`. The gateway reads only tokenizer.json.',
    fix: "Write it once: `python3 -c \"from transformers import AutoTokenizer as T; T.from_pretrained('DIR').save_pretrained('DIR')\"`.",
  },
  {
    id: 'tokenizer-load-failed',
    title: 'The tokenizer cannot be loaded',
    severity: 'error',
    pattern:
      /Couldn't instantiate the backend tokenizer|You need to have sentencepiece|requires the SentencePiece library|No module named 'sentencepiece'|Can't load tokenizer for|Tokenizer class \w{1,80} does not exist|did not match any variant of untagged enum|Unexpected tokenizer type/,
    sample: "ValueError: Couldn't instantiate the backend tokenizer from one of:",
    cause:
      'The folder likely has no tokenizer.json, and converting its other files needs `sentencepiece`; or its files are newer than the installed transformers.',
    fix: 'Run `pip install sentencepiece protobuf` in the container, and check that `tokenizer_dir` is the Hugging Face folder with tokenizer.json. For a new model, also `pip install -U transformers tokenizers`.',
  },
  {
    id: 'tokenizer-files-missing',
    variant: 'elsewhere',
    title: "The tokenizer's folder is not on this machine",
    severity: 'warning',
    sample: 'tokenizer_dir: /tokenizers/llama does not exist',
    cause:
      'The path is likely one inside the container, which the doctor cannot see from here. If it is missing there too, the model will not load.',
    fix: 'Run the doctor where Triton runs, or check the mount: `docker run -v HOST_DIR:THAT_PATH`.',
  },
  {
    id: 'tokenizer-files-missing',
    title: "The tokenizer's or model's folder is missing",
    severity: 'error',
    pattern:
      /Repo id must (?:be in the form|use alphanumeric)|Incorrect path_or_model_id|does not appear to have a file named|Invalid repository ID or local directory/,
    sample:
      "HFValidationError: Repo id must be in the form 'repo_name' or 'namespace/repo_name': '/data/llama/hf'.",
    cause:
      'The folder does not exist where Triton runs, or lacks the Hugging Face files. transformers takes a path that it cannot find for a hub id.',
    fix: 'Set `tokenizer_dir` in pre- and postprocessing (vLLM: `model` in model.json) to the Hugging Face folder, by its path inside the container, and mount it there.',
  },
  {
    id: 'weights-corrupt',
    title: 'A weights file is cut short',
    severity: 'error',
    pattern:
      /Error while deserializing header|PytorchStreamReader failed reading|invalid load key, 'v'/,
    sample: 'SafetensorError: Error while deserializing header: HeaderTooLarge',
    cause: 'The file is likely a Git LFS pointer or an unfinished download.',
    fix: "Run `git lfs pull` in the model's folder, or download it again.",
  },
] as const satisfies readonly Rule[];
