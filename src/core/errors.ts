import type { Finding } from './finding.js';

/** Whose fault an error is. Only a backend's errors count towards ejecting a replica. */
export type Blame = 'client' | 'capacity' | 'backend' | 'gateway';

/** Every error code that a client can see. The codes are public: add to them, never rename. */
const BLAME = {
  invalid_request: 'client',
  unsupported_parameter: 'client',
  context_length_exceeded: 'client',
  request_too_large: 'client',
  request_timeout: 'client',
  invalid_api_key: 'client',
  origin_not_allowed: 'client',
  model_not_found: 'client',
  not_found: 'client',
  method_not_allowed: 'client',
  rate_limit_exceeded: 'client',
  queue_full: 'capacity',
  queue_timeout: 'capacity',
  shutting_down: 'capacity',
  total_timeout: 'capacity',
  model_unavailable: 'backend',
  backend_unavailable: 'backend',
  backend_error: 'backend',
  backend_connection_lost: 'backend',
  incomplete_generation: 'backend',
  first_token_timeout: 'backend',
  idle_timeout: 'backend',
  store_unavailable: 'gateway',
  internal_error: 'gateway',
} as const satisfies Record<string, Blame>;

export type ErrorCode = keyof typeof BLAME;

export interface ErrorDetails {
  /** The request field at fault, in OpenAI's spelling. */
  readonly param?: string;
  readonly retryAfterMs?: number;
  /** True only where no engine can have seen the request, so it is safe to send elsewhere. */
  readonly neverStarted?: boolean;
  /** Its stream was refused unread, by a connection that was closing in good order. */
  readonly crossedGoAway?: boolean;
  /** A known fault. Its id goes to the client; its cause and fix only to the operator. */
  readonly finding?: Finding;
  readonly cause?: unknown;
}

/** An error whose message is fit for a client: no stack trace and no server path. */
export class GatewayError extends Error {
  override readonly name = 'GatewayError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message, { cause: details.cause });
  }

  get blame(): Blame {
    return BLAME[this.code];
  }

  static from(thrown: unknown): GatewayError {
    if (thrown instanceof GatewayError) return thrown;
    return new GatewayError('internal_error', 'The gateway failed. Its log has the cause.', {
      cause: thrown,
    });
  }
}

export function invalidRequest(param: string, message: string): GatewayError {
  return new GatewayError('invalid_request', message, { param });
}

/** Refuses a field by name. `reason` says why, and what would make it work. */
export function unsupported(param: string, reason: string): GatewayError {
  return new GatewayError('unsupported_parameter', `'${param}' is not supported: ${reason}`, {
    param,
  });
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
