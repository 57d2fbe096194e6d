import type { ToolParserName } from '../../core/settings.js';
import type { ToolFormat, ToolFormatFamily } from './call-syntax.js';
import { hermes } from './hermes.js';
import { llama3 } from './llama3.js';
import { mistral } from './mistral.js';
import { qwen3Coder } from './qwen3-coder.js';

export type { ToolFormat } from './call-syntax.js';
export { forcedCallSchema } from './guided.js';

/** The first that recognises a template is used. Qwen3-Coder's has Hermes's tags too. */
const FAMILIES: Record<ToolParserName, ToolFormatFamily> = {
  qwen3_coder: qwen3Coder,
  hermes,
  mistral,
  llama3,
};

export function toolFormatFor(
  templateSource: string,
  override?: ToolParserName,
): ToolFormat | undefined {
  const family = override
    ? FAMILIES[override]
    : Object.values(FAMILIES).find((candidate) => candidate.recognises(templateSource));
  return family?.formatFor(templateSource);
}
