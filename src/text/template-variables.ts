import { createHash } from 'node:crypto';
import { invalidRequest, unsupported } from '../core/errors.js';
import type { ChatPrompt, JsonObject, Message, ToolCall } from '../core/request.js';
import type { CompiledTemplate } from './compiled-template.js';
import { isObject, tryParseJson } from './json.js';

const SET_TEMPLATE = "set 'chat_template' in the gateway's configuration to one that does";

/** A prompt as transformers hands it to a template. Refuses whatever the template would ignore. */
export function templateVariables(prompt: ChatPrompt, template: CompiledTemplate): JsonObject {
  for (const name of ['messages', 'tools']) {
    if (prompt.templateArguments && name in prompt.templateArguments) {
      throw invalidRequest(
        'chat_template_kwargs',
        `'chat_template_kwargs' cannot replace '${name}'. Send it as the request's own field.`,
      );
    }
  }
  // First, so that a model without tools is refused for that, and not for the calls in its history.
  const tools = toolVariables(prompt, template);
  return {
    messages: prompt.messages.map((message) => templateMessage(message, template)),
    ...reasoningVariables(prompt.reasoningEffort, template),
    ...prompt.templateArguments,
    ...tools,
  };
}

function reasoningVariables(effort: string | undefined, template: CompiledTemplate): JsonObject {
  if (effort === undefined) return {};
  if (template.reads('reasoning_effort')) return { reasoning_effort: effort };
  const hasSwitch = template.reads('enable_thinking');
  // `medium` is OpenAI's default, and `none` asks nothing of a model that never thinks.
  if (hasSwitch && (effort === 'none' || effort === 'medium')) {
    return { enable_thinking: effort !== 'none' };
  }
  if (effort === 'medium' || (effort === 'none' && !/think>/.test(template.source))) return {};
  throw unsupported(
    'reasoning_effort',
    hasSwitch
      ? "this model's chat template can only turn thinking on or off. Send 'medium' to think, or 'none'."
      : `this model's chat template does not read it. Leave it out, or ${SET_TEMPLATE}.`,
  );
}

function toolVariables({ tools }: ChatPrompt, template: CompiledTemplate): JsonObject {
  if (!tools?.length) return {};
  if (!template.reads('tools')) {
    throw unsupported(
      'tools',
      `this model's chat template does not show tools to the model. Use a model made for tools, or ${SET_TEMPLATE}.`,
    );
  }
  return { tools: tools.map((tool) => ({ type: 'function', function: withoutUndefined(tool) })) };
}

function templateMessage(message: Message, template: CompiledTemplate): JsonObject {
  const { name, reasoning, toolCalls, toolCallId } = message;
  const role =
    message.role === 'developer' && !template.mentions('developer') ? 'system' : message.role;
  const result: Record<string, unknown> = {
    role,
    content: templateContent(message, role, template),
  };
  if (name !== undefined) result.name = name;
  if (reasoning !== undefined) {
    for (const key of ['reasoning_content', 'reasoning', 'thinking']) {
      if (template.mentions(key)) result[key] = reasoning;
    }
  }
  if (toolCallId !== undefined) result.tool_call_id = callId(toolCallId, template);
  if (toolCalls?.length) result.tool_calls = toolCalls.map((call) => templateCall(call, template));
  return result;
}

function templateContent({ content }: Message, role: string, template: CompiledTemplate): unknown {
  const hasImages = content.some((part) => part.type === 'image');
  if (hasImages && !template.listRoles.has('user')) {
    throw unsupported(
      'messages',
      `this model's chat template does not take images. Send text only, or ${SET_TEMPLATE}.`,
    );
  }
  if (
    hasImages ||
    template.takesOnlyLists ||
    (content.length > 1 && template.listRoles.has(role))
  ) {
    return content.map((part) => (part.type === 'text' ? part : { type: 'image' }));
  }
  // A line apart, as vLLM joins them.
  return content.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
}

function templateCall(call: ToolCall, template: CompiledTemplate): JsonObject {
  if (!template.mentions('tool_calls')) {
    throw unsupported(
      'messages',
      `this model's chat template does not show 'tool_calls' to the model. Leave them out, or ${SET_TEMPLATE}.`,
    );
  }
  const parsed = call.arguments.trim() === '' ? {} : tryParseJson(call.arguments);
  return {
    id: callId(call.id, template),
    type: 'function',
    function: { name: call.name, arguments: isObject(parsed) ? parsed : call.arguments },
  };
}

/** Mistral's templates refuse any id but nine letters and digits, such as another model's. */
function callId(id: string, template: CompiledTemplate): string {
  if (!template.wantsShortCallIds || /^[a-z0-9]{9}$/i.test(id)) return id;
  return createHash('sha256').update(id).digest('hex').slice(0, 9);
}

function withoutUndefined(object: object): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));
}
