const delimited = (fieldNumber: number): number => (fieldNumber << 3) | 2;

const STREAM_ERROR = delimited(1);
const STREAM_RESPONSE = delimited(2);
const RESPONSE_PARAMETER = delimited(4);
const RESPONSE_OUTPUT = delimited(5);
const RESPONSE_RAW_OUTPUT = delimited(6);
const TENSOR_NAME = delimited(1);
const ENTRY_KEY = delimited(1);
const ENTRY_VALUE = delimited(2);
const BOOL_PARAMETER = 1 << 3;

const FINAL_FLAG = Buffer.from('triton_final_response');

/**
 * Reads the few fields of a ModelStreamInferResponse that the gateway uses. It is on the path of
 * every token, so it only notes offsets, and each `decode` overwrites the one before.
 */
export class ResponseDecoder {
  bytes: Buffer = Buffer.alloc(0);
  error = '';
  /** Absent from a refusal, which no backend has seen. */
  final: boolean | undefined;
  tensorCount = 0;
  /** Where the contents lie that the last successful `select` found. */
  start = 0;
  end = 0;

  /** Start and end offsets, in pairs. */
  readonly #names: number[] = [];
  readonly #contents: number[] = [];
  #contentCount = 0;
  #at = 0;
  /** The field that `#next` passed last: a varint's value, or where a payload starts. */
  #value = 0;

  /** Throws on a malformed message. */
  decode(bytes: Buffer): void {
    this.bytes = bytes;
    this.error = '';
    this.final = undefined;
    this.tensorCount = this.#contentCount = this.#at = 0;
    while (this.#at < bytes.length) {
      const tag = this.#next(bytes.length);
      if (tag === STREAM_RESPONSE) this.#readResponse(this.#enter());
      else if (tag === STREAM_ERROR) this.error = bytes.toString('utf8', this.#value, this.#at);
    }
    if (this.#contentCount < this.tensorCount && this.error === '') {
      throw new Error('An output tensor has no raw contents.');
    }
  }

  /** Points `start` and `end` at an output's raw contents. False if the response lacks it. */
  select(name: Uint8Array): boolean {
    for (let pair = 0; pair < 2 * this.tensorCount; pair += 2) {
      if (!this.#equals(name, this.#names[pair] ?? 0, this.#names[pair + 1] ?? 0)) continue;
      this.start = this.#contents[pair] ?? 0;
      this.end = this.#contents[pair + 1] ?? 0;
      return true;
    }
    return false;
  }

  #readResponse(end: number): void {
    while (this.#at < end) {
      const tag = this.#next(end);
      if (tag === RESPONSE_PARAMETER) this.#readParameter(this.#enter());
      else if (tag === RESPONSE_OUTPUT) this.#readTensor(this.#enter());
      else if (tag === RESPONSE_RAW_OUTPUT) this.#note(this.#contents, this.#contentCount++);
    }
  }

  #readTensor(end: number): void {
    const index = this.tensorCount++;
    this.#names[2 * index] = this.#names[2 * index + 1] = 0;
    while (this.#at < end) {
      if (this.#next(end) === TENSOR_NAME) this.#note(this.#names, index);
    }
  }

  #readParameter(end: number): void {
    let isFinalFlag = false;
    let value = false;
    while (this.#at < end) {
      const tag = this.#next(end);
      if (tag === ENTRY_KEY) isFinalFlag = this.#equals(FINAL_FLAG, this.#value, this.#at);
      else if (tag === ENTRY_VALUE) value = this.#readBool(this.#enter());
    }
    if (isFinalFlag) this.final = value;
  }

  #readBool(end: number): boolean {
    let value = false;
    while (this.#at < end) value = this.#next(end) === BOOL_PARAMETER && this.#value !== 0;
    return value;
  }

  /** Passes one field, and returns its tag. */
  #next(limit: number): number {
    const tag = this.#varint();
    const wireType = tag & 7;
    if (wireType === 2) {
      const length = this.#varint();
      this.#value = this.#at;
      this.#at += length;
    } else if (wireType === 0) this.#value = this.#varint();
    else if (wireType === 1) this.#at += 8;
    else if (wireType === 5) this.#at += 4;
    else throw new Error(`A field has the unknown wire type ${wireType}.`);
    if (this.#at > limit) throw new Error('A field runs past the end of its message.');
    return tag;
  }

  /** Goes back to the start of the payload just passed, and returns its end. */
  #enter(): number {
    const end = this.#at;
    this.#at = this.#value;
    return end;
  }

  #varint(): number {
    let value = 0;
    for (let scale = 1; scale < 2 ** 70; scale *= 0x80) {
      const byte = this.bytes[this.#at++] ?? 0;
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    throw new Error('A varint is longer than ten bytes.');
  }

  #note(offsets: number[], index: number): void {
    offsets[2 * index] = this.#value;
    offsets[2 * index + 1] = this.#at;
  }

  // For a few bytes, a loop is several times cheaper than the call into Buffer.compare.
  #equals(expected: Uint8Array, start: number, end: number): boolean {
    if (end - start !== expected.length) return false;
    for (let index = 0; index < expected.length; index++) {
      if (this.bytes[start + index] !== expected[index]) return false;
    }
    return true;
  }
}
