import type { Attributes } from '@opentelemetry/api';
import type { GenerationReport, GenerationStart } from '../core/observer.js';
import { outcomeOf } from './outcome.js';

// `gen_ai.*`, `server.*` and `error.type` follow OpenTelemetry's conventions for GenAI spans.
// Stop sequences are left out, because they are the client's own text.

export function startAttributes(start: GenerationStart): Attributes {
  const { sampling, caller } = start;
  return {
    'gen_ai.operation.name': start.operation,
    'gen_ai.provider.name': 'triton',
    'gen_ai.request.model': start.model,
    'gen_ai.request.max_tokens': start.maxTokens,
    'gen_ai.request.temperature': sampling?.temperature,
    'gen_ai.request.top_p': sampling?.topP,
    'gen_ai.request.top_k': sampling?.topK,
    'gen_ai.request.presence_penalty': sampling?.presencePenalty,
    'gen_ai.request.frequency_penalty': sampling?.frequencyPenalty,
    'gen_ai.request.seed': sampling?.seed,
    'breakwater.request_id': caller.requestId,
    'breakwater.key': caller.keyName,
  };
}

export function endAttributes(report: GenerationReport): Attributes {
  const { abandonment } = report;
  const [, address, port] = /^\[?(.+?)\]?:(\d+)$/.exec(report.replica ?? '') ?? [];
  return {
    'gen_ai.usage.input_tokens': report.promptTokens,
    'gen_ai.usage.output_tokens': report.completionTokens,
    'gen_ai.response.finish_reasons': report.finishReason && [report.finishReason],
    'server.address': address,
    'server.port': port && Number(port),
    'error.type': report.error?.code,
    'breakwater.outcome': outcomeOf(report),
    'breakwater.queue_ms': report.queueMs,
    'breakwater.first_token_ms': report.firstTokenMs,
    'breakwater.failovers': report.failovers,
    'breakwater.abandon_cause': abandonment?.cause,
    'breakwater.abandon_phase': abandonment?.phase,
    'breakwater.abandon_action': abandonment?.action,
    'breakwater.tokens_after': abandonment?.tokensAfter,
    'breakwater.stop_ms': abandonment?.stopMs,
    'breakwater.finding': report.error?.details.finding?.id,
  };
}
