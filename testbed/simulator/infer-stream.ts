import type { ServerDuplexStream } from '@grpc/grpc-js';
import { readScript, type Script } from '../stand-ins/script.js';
import type { Backends } from './backends.js';
import type { Admitted } from './job.js';
import type { ModelIndex } from './model-index.js';
import { STREAM_INFER, type InferRequest } from './protocol.js';
import { Reply, type Outlet } from './reply.js';
import { readInputs } from './tensors.js';
import type { Vocabulary } from './vocabulary.js';

export interface StreamCounts {
  /** `ModelStreamInfer` streams, those of stop requests included. */
  open: number;
  total: number;
  /** Ended by the client or its connection, before the simulator had ended them. */
  cancelled: number;
}

export interface FrontEnd {
  readonly models: ModelIndex;
  readonly backends: Backends;
  readonly vocabulary: Vocabulary;
  readonly streams: StreamCounts;
  defaults: Script;
  /** Answers every request, before any backend sees it. */
  refusal?: string;
}

/** Serves one `ModelStreamInfer` stream: it ends once half-closed and all is answered. */
export function serveStream(call: ServerDuplexStream<InferRequest, Buffer>, front: FrontEnd): void {
  const onCancel: (() => void)[] = [];
  let pending = 1;
  let ended = false;
  const outlet = {
    write(message: Buffer): void {
      if (!ended) call.write(message);
    },
    release(): void {
      if (--pending > 0 || ended) return;
      ended = true;
      front.streams.open--;
      call.end();
    },
  };
  front.streams.open++;
  front.streams.total++;
  call.on('end', outlet.release);
  // grpc-js also reports a stream that ended well as cancelled.
  call.on('cancelled', () => {
    if (ended) return;
    ended = true;
    front.streams.open--;
    front.streams.cancelled++;
    for (const cancel of onCancel) cancel();
  });
  const metadata = call.metadata.getMap() as Record<string, string>;
  call.on('data', (request: InferRequest) => {
    let admitted: Admitted | undefined;
    try {
      admitted = { ...admit(request, outlet, front), metadata };
      pending++;
      const cancel = front.backends.take(admitted);
      if (cancel) onCancel.push(cancel);
    } catch (error) {
      const { message } = error as Error;
      // What Triton refuses itself has no final flag.
      const refusal = { error_message: message, infer_response: { id: request.id } };
      if (admitted) admitted.reply.fail(message);
      else outlet.write(STREAM_INFER.responseSerialize(refusal));
    }
  });
}

function admit(request: InferRequest, outlet: Outlet, front: FrontEnd): Admitted {
  if (front.refusal) throw new Error(front.refusal);
  const { vocabulary } = front;
  const model = front.models.ready(request.model_name);
  const reserved = Object.keys(request.parameters).find(
    (name) => name.startsWith('triton_') && name !== 'triton_enable_empty_final_response',
  );
  if (reserved) throw new Error(`parameter keys starting with 'triton_' are reserved: ${reserved}`);
  const inputs = readInputs(model, request.inputs, request.raw_input_contents);
  const text = (inputs.text_input ?? inputs.text)?.[0];
  const prompt = String(text ?? vocabulary.decode((inputs.input_ids ?? []) as number[]));
  const script = readScript(prompt, front.defaults);
  const reply = new Reply(model, request, outlet);
  return { model, requestId: request.id, inputs, prompt, script, reply, vocabulary };
}
