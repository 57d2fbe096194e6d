import { GatewayError, type ErrorCode, type FieldId } from '../core/errors.js';
import { diagnoseMessage, summarizeError } from '../diagnosis/diagnose.js';
import type { StreamStatus } from './connection.js';
import { withoutPromptText } from './redaction.js';

/** The request that an error is about. */
export interface ErrorContext {
  readonly model: string;
  /** Never repeated in an error, whatever the backend echoes. */
  readonly prompt: string | readonly number[];
  /** The field that asked for the output format, where that is not `response_format`. */
  readonly formatParam?: FieldId;
}

interface Rule {
  readonly pattern: RegExp;
  readonly code: ErrorCode;
  readonly lead: string;
  readonly param?: FieldId;
  /** Triton's core says this before it hands a request to a backend. */
  readonly refusal?: true;
  /** Its words can quote another client's request. */
  readonly withholdsReason?: true;
}

const NOT_LOADED = /Request for unknown model|is not at ready state|has no available versions/;
const STOPPING = /Server is stopping|Server not ready|Server exiting|server is shutting down/;
const RESTRICTED = /This protocol is restricted/;

/**
 * TensorRT-LLM gives an exception in one step to every active request, whichever one caused it.
 * https://github.com/NVIDIA/TensorRT-LLM/blob/c80e0bbfa95776279c10adcd1db23b8f7cd1114d/cpp/tensorrt_llm/executor/executorImpl.cpp
 */
const FAILED_STEP = /Encountered an error in \w{1,20} function/;
const FAILED_STEP_LEAD =
  'The engine failed a step, which ends every request in its batch. Send the request again';

/** How a Breakwater between this one and Triton ends an error of its own. */
const fromGateway = (codes: string): RegExp => new RegExp(`\\(breakwater: (${codes})\\)$`);
const INNER_LEAD = 'The gateway in front of Triton could not take the request';

/** The first match wins. Triton drops the status code of an error, so only its text is left. */
const RULES: readonly Rule[] = [
  {
    pattern: fromGateway('queue_full|overloaded|rate_limit_exceeded'),
    code: 'queue_full',
    lead: INNER_LEAD,
    refusal: true,
  },
  { pattern: fromGateway('queue_timeout'), code: 'queue_timeout', lead: INNER_LEAD, refusal: true },
  {
    pattern: fromGateway('model_unavailable'),
    code: 'model_unavailable',
    lead: INNER_LEAD,
    refusal: true,
  },
  {
    pattern: fromGateway('shutting_down|backend_unavailable'),
    code: 'backend_unavailable',
    lead: INNER_LEAD,
    refusal: true,
  },
  {
    pattern: fromGateway('invalid_request|request_too_large'),
    code: 'invalid_request',
    lead: INNER_LEAD,
  },
  {
    pattern: new RegExp(`${FAILED_STEP.source}[^]{0,400}(grammar|schema|regex|EBNF)`, 'i'),
    code: 'backend_error',
    lead: FAILED_STEP_LEAD,
    withholdsReason: true,
  },
  { pattern: FAILED_STEP, code: 'backend_error', lead: FAILED_STEP_LEAD },
  {
    pattern: NOT_LOADED,
    code: 'model_unavailable',
    lead: 'The model is not loaded',
    refusal: true,
  },
  { pattern: STOPPING, code: 'backend_unavailable', lead: 'Triton is stopping', refusal: true },
  {
    pattern: /Exceeds maximum queue size|Maximum queue size of/,
    code: 'queue_full',
    lead: "Triton's queue is full",
    refusal: true,
  },
  {
    pattern: /Request timeout expired/,
    code: 'queue_timeout',
    lead: "The request waited too long in Triton's queue",
  },
  {
    pattern:
      /unexpected inference (in|out)put|unexpected shape for input|data-type is|inputs but got|expected number of inputs|batch-size must be/,
    code: 'backend_error',
    lead: "The request does not fit the model's configuration",
    refusal: true,
  },
  {
    pattern:
      /exceeds maximum (input|sequence) length|maximum (model|context) length|is too long and exceeds|should not exceed max_(num_tokens|seq_len|input_len)|exceeds max_seq_len|default_max_tokens`? \(-?\d+\) must be greater than 0/i,
    code: 'context_length_exceeded',
    lead: 'The prompt is too long for this model',
  },
  {
    pattern: /sequence length is potentially greater than max input length/,
    code: 'context_length_exceeded',
    lead: 'The prompt and the token limit together are too long for this model',
    param: 'max_tokens',
  },
  {
    pattern: /GuidedDecoder is not setup/,
    code: 'unsupported_parameter',
    lead: 'The engine has no guided decoding',
    param: 'response_format',
  },
  {
    pattern:
      /LoRA feature is not enabled|LoRA \S+ is not supported|LoRA task \d+ not found|does not support '\w+' request/,
    code: 'invalid_request',
    lead: 'The model cannot serve this request',
    param: 'model',
  },
  {
    pattern:
      /invalid (json )?(schema|grammar|structural tag)|(json )?schema (is invalid|contains features)|grammar error|failed to (compile|convert|transform) (the )?(json |schema|grammar|regex|choices)|unsupported json schema|unsatisfiable schema/i,
    code: 'invalid_request',
    lead: 'The backend rejected the schema',
    param: 'response_format',
  },
  {
    pattern:
      /cannot identify image|image file is truncated|Incorrect padding|Invalid base64|At most \d+ image|prompt (placeholders|updates)|does not support (multimodal|image)/i,
    code: 'invalid_request',
    lead: 'The backend rejected an image',
  },
  {
    // vLLM's backend says the first when SamplingParams refuses a value, and only logs the reason.
    pattern:
      /'NoneType' object has no attribute 'lora_name'|\b(temperature|top_?[pk]|\w*penalty|m(in|ax)_?tokens|logprobs|seed)\b[^\n]{0,30}\b(must|should) be|logprobs of \d+, which is greater|out of vocabulary|token id out of range|prompt cannot be empty|embedding ?bias/i,
    code: 'invalid_request',
    lead: 'The backend rejected a value in the request',
  },
];

const REFUSALS = new Set<ErrorCode>([
  'context_length_exceeded',
  'invalid_request',
  'unsupported_parameter',
]);

const BACKEND_FAILURE: Omit<Rule, 'pattern'> = {
  code: 'backend_error',
  lead: 'The backend failed',
};

/** grpc-js's words for a call that never left this process, and for one that crossed a GOAWAY. */
const NEVER_SENT =
  /^(No connection established|Channel closed before call started|Name resolution failed)/;
const REFUSED_UNREAD = /^(Stream refused by server|Failed to start HTTP\/2 stream)/;

const BROKEN_OFF =
  /^(Connection dropped|Call cancelled|Received RST_STREAM|Write error|(read|write) E[A-Z]+|Bandwidth exhausted)/;

/** For an `error_message`. `beforeBackend` is true if Triton's frontend wrote it, not a backend. */
export function errorFromMessage(
  message: string,
  { model, prompt, formatParam }: ErrorContext,
  beforeBackend: boolean,
): GatewayError {
  const rule = RULES.find(({ pattern }) => pattern.test(message)) ?? BACKEND_FAILURE;
  const summary = withoutPromptText(summarizeError(message), prompt);
  // An error that blames a request can quote it, and a client could write a fault's words there.
  const refused = rule.withholdsReason ?? REFUSALS.has(rule.code);
  const known = diagnoseMessage(message, model, { prompt, refused });
  const finding = known && { ...known, evidence: [{ text: summary }] };
  const suffix = finding ? ` (known fault: ${finding.id})` : '';
  const reason = rule.withholdsReason ? 'a schema could not be compiled' : summary;
  return new GatewayError(rule.code, `${rule.lead}: ${reason}${suffix}`, {
    param: rule.param === 'response_format' ? (formatParam ?? rule.param) : rule.param,
    neverStarted: beforeBackend && rule.refusal === true,
    finding,
  });
}

/** For a stream that ended with a status other than OK. Addresses stay in the cause. */
export function errorFromStatus(
  { code, details }: StreamStatus,
  context: ErrorContext,
  hadResponse: boolean,
): GatewayError {
  const cause = new Error(
    `gRPC status ${code}: ${withoutPromptText(summarizeError(details), context.prompt)}`,
  );
  const crossedGoAway = REFUSED_UNREAD.test(details);
  if (!hadResponse && (crossedGoAway || NEVER_SENT.test(details))) {
    const message = 'Triton could not be reached.';
    return new GatewayError('backend_unavailable', message, {
      neverStarted: true,
      crossedGoAway,
      cause,
    });
  }
  if (!hadResponse && isRestricted(details)) {
    const message =
      "Triton restricts inference, and the gateway's triton_headers do not unlock it.";
    return new GatewayError('backend_unavailable', message, { neverStarted: true, cause });
  }
  if (isNotLoaded(details) || isStopping(details)) {
    return errorFromMessage(details, context, !hadResponse);
  }
  const message = 'The connection to Triton was lost during the request. Triton may have crashed.';
  return new GatewayError('backend_connection_lost', message, { cause });
}

export function errorFromSilence(): GatewayError {
  const message = 'The connection to Triton went silent during the request.';
  return new GatewayError('backend_connection_lost', message);
}

/** True for a status that grpc-js made up, and that Triton did not send. */
export function isLocalStatus(details: string): boolean {
  return [NEVER_SENT, REFUSED_UNREAD, BROKEN_OFF].some((pattern) => pattern.test(details));
}

export function isNotLoaded(message: string): boolean {
  return NOT_LOADED.test(message);
}

export function isStopping(message: string): boolean {
  return STOPPING.test(message);
}

export function isRestricted(message: string): boolean {
  return RESTRICTED.test(message);
}
