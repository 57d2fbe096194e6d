/** `npm run lint:python`: ruff on all Python, and mypy on the demo's. */
import { pythonWith, runPython } from '../testbed/python.js';

const TOOLS = ['ruff>=0.14,<0.15', 'mypy>=1.18,<2'];
/** What the demo imports, for its types. */
const LIBRARIES = ['numpy<2', 'tokenizers<1', 'llguidance>=1.9,<2'];

const python = await pythonWith([...TOOLS, ...LIBRARIES]);
await runPython(python, ['-m', 'ruff', 'check', '.']);
await runPython(python, ['-m', 'ruff', 'format', '--check', '.']);
await runPython(python, ['-m', 'mypy']);
