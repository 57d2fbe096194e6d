import type { Rule } from '../rule.js';

/** Backends, libraries and packages that are missing or do not belong together. */
export const INSTALLATION_RULES = [
  {
    id: 'undefined-symbol',
    variant: 'arm64',
    title: 'undefined symbol: __aarch64_…',
    severity: 'error',
    pattern: /undefined symbol: __aarch64_/,
    sample:
      'unable to load shared library: libtriton_tensorrtllm.so: undefined symbol: __aarch64_ldadd4_acq_rel',
    cause:
      "The symbol is one of GCC's helpers for atomics on arm64. Part of the backend was likely compiled with a newer toolchain than the one that linked it.",
    fix: 'Use an official arm64 image of `tritonserver:YY.MM-trtllm-python-py3`, or rebuild TensorRT-LLM and the backend with one toolchain.',
  },
  {
    id: 'undefined-symbol',
    title: 'A library lacks a symbol that another needs',
    severity: 'error',
    pattern: /undefined symbol: |version `(?:GLIBC|GLIBCXX|CXXABI)_[\d.]{1,12}' not found/,
    sample:
      'unable to load shared library: libtriton_tensorrtllm.so: undefined symbol: _ZNK12tensorrt_llm8executor8Response11getErrorMsgEv',
    cause:
      'Two libraries come from different builds. Usually a `pip install` or a copied backend has replaced the TensorRT-LLM or PyTorch that the image came with.',
    fix: 'Use the `tritonserver:YY.MM-trtllm-python-py3` (or `-vllm-python-py3`) image of the version that you need, and install no other tensorrt_llm, vllm or torch over it.',
  },
  {
    id: 'backend-missing',
    title: 'The image lacks the backend',
    severity: 'error',
    pattern:
      /unable to find backend library for backend|unable to find '(?:libtriton_\w{1,60}\.so|\w{1,60}\/model\.py)'/,
    sample:
      "Invalid argument: unable to find 'libtriton_tensorrtllm.so' or 'tensorrtllm/model.py' for model 'tensorrt_llm'",
    cause:
      'This Triton has no such backend. The plain `-py3` image has neither TensorRT-LLM nor vLLM.',
    fix: 'Use `tritonserver:YY.MM-trtllm-python-py3` with `backend: "tensorrtllm"`, or `tritonserver:YY.MM-vllm-python-py3` with `backend: "vllm"`.',
  },
  {
    id: 'backend-version-mismatch',
    title: 'The backend was built for another Triton',
    severity: 'error',
    pattern: /[Tt]riton backend API version does not support this backend/,
    sample: 'Unsupported: triton backend API version does not support this backend',
    cause: 'The backend needs a newer backend API than this Triton has.',
    fix: "Build the backend from the branch of this Triton's release (rYY.MM), or use the image that ships both.",
  },
  {
    id: 'library-missing',
    title: 'A shared library is missing',
    severity: 'error',
    pattern: /cannot open shared object file/,
    sample:
      'unable to load shared library: libtensorrt_llm.so: cannot open shared object file: No such file or directory',
    cause:
      "A library that the backend links to is not installed, is another version, or is not on the loader's path.",
    fix: 'Run `ldd` on the backend to see what is missing, then add its folder to `LD_LIBRARY_PATH` or use the matching official image.',
  },
  {
    id: 'python-package-missing',
    title: 'A Python package is missing or is another version',
    severity: 'error',
    pattern:
      /No module named '|ImportError: cannot import name|AttributeError: module '[\w.]{1,100}' has no attribute|compiled using NumPy 1\.x cannot be run/,
    sample: "ModuleNotFoundError: No module named 'transformers'",
    cause:
      "The model's Python code needs a package that Triton's Python lacks, or has in another version.",
    fix: "Run `pip install PACKAGE` in the image that runs Triton. If the package is tensorrt_llm, vllm or Triton's own utilities, take the model's files from the release that matches the image.",
  },
] as const satisfies readonly Rule[];
