import { GatewayError, messageOf } from '../core/errors.js';
import type { ChatPrompt, JsonObject } from '../core/request.js';
import type { CompiledTemplate } from './compiled-template.js';
import { ControlTokenGuard, TEXT_MARK } from './control-tokens.js';
import { templateVariables } from './template-variables.js';
import type { EncodeOptions, Tokenizer } from './tokenizer.js';

export interface RenderedPrompt {
  readonly text: string;
  /** The ids of `text`, except that special tokens in what the client sent stay text. */
  encode(tokenizer: Tokenizer, options?: EncodeOptions): Promise<number[]>;
}

export interface ChatTemplate {
  /** Where a model has a second template for tools, that one. */
  readonly source: string;
  /** `suffix` is appended verbatim, such as the start of a forced tool call. */
  render(prompt: ChatPrompt, options?: { suffix?: string }): RenderedPrompt;
}

const guards = new WeakMap<Tokenizer, ControlTokenGuard>();

export function createChatTemplate(plain: CompiledTemplate, forTools = plain): ChatTemplate {
  return {
    source: forTools.source,
    render(prompt, options) {
      const suffix = options?.suffix ?? '';
      const usesTools = prompt.tools?.length || prompt.messages.some(({ role }) => role === 'tool');
      const template = usesTools ? forTools : plain;
      const variables = templateVariables(prompt, template);
      const text = renderForClient(template, variables) + suffix;
      return {
        text,
        async encode(tokenizer, encodeOptions) {
          const marked = guardFor(tokenizer).mark(variables);
          return tokenizer.encode(
            marked === variables ? text : renderForClient(template, marked) + suffix,
            encodeOptions,
          );
        },
      };
    },
  };
}

function renderForClient(template: CompiledTemplate, variables: JsonObject): string {
  try {
    return template.render(variables);
  } catch (cause) {
    const reason = messageOf(cause).replaceAll(TEXT_MARK, '');
    throw new GatewayError(
      'invalid_request',
      `The model's chat template refused the request: ${reason}`,
      {
        param: 'messages',
      },
    );
  }
}

function guardFor(tokenizer: Tokenizer): ControlTokenGuard {
  let guard = guards.get(tokenizer);
  if (!guard) guards.set(tokenizer, (guard = new ControlTokenGuard(tokenizer.specialTokens)));
  return guard;
}
