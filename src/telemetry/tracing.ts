import { ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from '@opentelemetry/resources';
import {
  BasicTracerProvider,
  BatchSpanProcessor,
  type SpanExporter,
} from '@opentelemetry/sdk-trace-base';
import { messageOf } from '../core/errors.js';
import type { Logger } from '../core/logger.js';
import type { GenerationReport, GenerationStart } from '../core/observer.js';
import { endAttributes, startAttributes } from './span-attributes.js';
import type { TraceContext } from './trace-context.js';

/** Also the longest that a dead collector can delay the exit. */
const EXPORT_TIMEOUT_MS = 2000;
const TRACES_PATH = '/v1/traces';

export interface GenerationSpan {
  readonly context: TraceContext;
  end(report: GenerationReport): void;
}

export interface Tracing {
  start(start: GenerationStart, parent: TraceContext | undefined): GenerationSpan;
  close(): Promise<void>;
}

export function createTracing(endpoint: string, version: string, logger: Logger): Tracing {
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'breakwater', 'service.version': version }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(createExporter(endpoint, logger))],
  });
  const tracer = provider.getTracer('breakwater', version);

  return {
    start(start, parent) {
      const span = tracer.startSpan(
        `${start.operation} ${start.model}`,
        { kind: SpanKind.CLIENT, attributes: startAttributes(start) },
        parent ? trace.setSpanContext(ROOT_CONTEXT, { ...parent, isRemote: true }) : ROOT_CONTEXT,
      );
      return {
        context: span.spanContext(),
        end(report) {
          span.setAttributes(endAttributes(report));
          // Without a message, which could quote the prompt.
          if (report.error) span.setStatus({ code: SpanStatusCode.ERROR });
          span.end();
        },
      };
    },
    // The exporter has logged the failure.
    close: () => provider.shutdown().catch(() => undefined),
  };
}

/** The SDK drops a failed export in silence. This says so, once for each outage. */
function createExporter(endpoint: string, logger: Logger): SpanExporter {
  const url = new URL(endpoint);
  const base = url.pathname.replace(/\/+$/, '');
  url.pathname = base.endsWith(TRACES_PATH) ? base : base + TRACES_PATH;
  const exporter = new OTLPTraceExporter({ url: url.href, timeoutMillis: EXPORT_TIMEOUT_MS });
  let failing = false;
  return {
    export(spans, done) {
      exporter.export(spans, (result) => {
        if (result.error && !failing) {
          logger.warn(
            { collector: url.origin + url.pathname, reason: messageOf(result.error) },
            'traces are being dropped: check that the collector is up and speaks OTLP over HTTP',
          );
        }
        failing = result.error !== undefined;
        done(result);
      });
    },
    shutdown: () => exporter.shutdown(),
  };
}
