import { askOnce, type Reply } from '../client.js';
import { checkedTokens, requests, times } from '../load.js';
import { atMost, type Measure } from '../measure.js';

const OPENED_AT_ONCE = 25;

export const startUp: Measure = {
  rows: { seconds: { label: 'Start to first answer, s' }, mb: { label: 'Idle size, MB' } },
  async run({ fresh }) {
    const gateway = await fresh();
    return { seconds: gateway.startMs / 1000, mb: gateway.residentBytes() / 1e6 };
  },
};

/** The growth in resident memory, with each stream held open after its first token. */
export const streamMemory: Measure = {
  rows: {
    at1000: { label: 'Memory a stream at 1,000, kB', goal: atMost('at1000', 64) },
    at10000: { label: 'Memory a stream at 10,000, kB', goal: atMost('at10000', 64) },
  },
  async run({ fresh, pacer }) {
    const gateway = await fresh();
    // A runtime sizes its heap by the traffic, which would otherwise be charged to the streams.
    await requests(gateway, { atOnce: 32, count: 3000, seconds: 3 });
    const before = gateway.residentBytes();
    const replies: Promise<Reply>[] = [];
    const open = () =>
      new Promise((onRead, onFailure) => {
        const reply = askOnce(gateway, { tokens: 2, onRead });
        reply.catch(onFailure);
        replies.push(reply);
      });
    const kilobytesAt = async (count: number) => {
      while (replies.length < count) await times(OPENED_AT_ONCE, open);
      return (gateway.residentBytes() - before) / 1000 / count;
    };

    pacer.gapMs = Infinity;
    const figures = { at1000: await kilobytesAt(1000), at10000: await kilobytesAt(10_000) };
    pacer.release();
    checkedTokens(await Promise.all(replies));
    return figures;
  },
};
