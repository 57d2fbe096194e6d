import type { GatewayError } from '../core/errors.js';
import type { Logger } from '../core/logger.js';
import type { GenerationReport, GenerationStart } from '../core/observer.js';
import { outcomeOf } from './outcome.js';

/** The one line that each generation gets. Its field names are public. */
export function logSettled(
  logger: Logger,
  start: GenerationStart,
  report: GenerationReport,
  traceId: string | undefined,
): void {
  const { abandonment, error } = report;
  const finding = error?.details.finding;
  logger[levelOf(report)](
    {
      request_id: start.caller.requestId,
      trace_id: traceId,
      key: start.caller.keyName,
      model: start.model,
      operation: start.operation,
      replica: report.replica,
      outcome: outcomeOf(report),
      finish_reason: report.finishReason,
      prompt_tokens: report.promptTokens,
      completion_tokens: report.completionTokens,
      queue_ms: toTenths(report.queueMs),
      first_token_ms: toTenths(report.firstTokenMs),
      total_ms: toTenths(report.totalMs),
      failovers: report.failovers > 0 ? report.failovers : undefined,
      abandon_cause: abandonment?.cause,
      abandon_phase: abandonment?.phase,
      abandon_action: abandonment?.action,
      tokens_after: abandonment?.tokensAfter,
      stop_ms: toTenths(abandonment?.stopMs),
      stop_ignored: abandonment?.stopIgnored ? true : undefined,
      parked: report.parked ? true : undefined,
      error_code: error?.code,
      error_message: error && !mayQuotePrompt(error) ? error.message : undefined,
      finding: finding?.id,
      finding_cause: finding?.cause,
      finding_fix: finding?.fix,
      err: error?.blame === 'gateway' ? error.cause : undefined,
    },
    'generation settled',
  );
}

function levelOf({ error, abandonment, parked }: GenerationReport): keyof Logger {
  if (error?.blame === 'gateway') return 'error';
  return error?.blame === 'backend' || abandonment?.stopIgnored || parked ? 'warn' : 'info';
}

/** A refusal can quote the request, and so can a model's own exception. */
function mayQuotePrompt(error: GatewayError): boolean {
  return error.blame === 'client' || error.code === 'backend_error';
}

function toTenths(ms: number | undefined): number | undefined {
  return ms === undefined ? undefined : Math.round(ms * 10) / 10;
}
