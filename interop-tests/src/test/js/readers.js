import { once } from 'node:events';
import { createReadStream, createWriteStream } from 'node:fs';
import { finished } from 'node:stream/promises';
import { promisify } from 'node:util';
import couchbackup from '@cloudant/couchbackup';
import { EventSource } from 'eventsource';
import nano from 'nano';
import sleep from 'sleep-ref';
import { serve } from './serve.js';

/** What the emitter hands over until it ends. */
async function collect(emitter, event) {
  const items = [];
  emitter.on(event, (item) => items.push(item));
  await once(emitter, 'end');
  return items.flat();
}

const events = [];
const resumedFrom = [];

await serve({
  /** The mode is "get", which pages, or "spool", which parses one long answer line by line. */
  nano(app, feed, mode) {
    const reader = nano(app).use(feed).changesReader;
    return collect(reader[mode]({ since: 0, includeDocs: true, batchSize: 100, timeout: 100 }), 'batch');
  },

  sleepRef(url, style) {
    return collect(sleep.client(url, { style, since: 0, include_data: true }), 'data');
  },

  async backUpAndRestore(source, target, mode) {
    const file = createWriteStream(`${mode}.backup`);
    await promisify(couchbackup.backup)(source, file, { mode, bufferSize: 100 });
    await finished(file.end());
    await promisify(couchbackup.restore)(createReadStream(file.path), target, {});
  },

  async listen(url) {
    const source = new EventSource(url, {
      fetch(target, request) {
        resumedFrom.push(request.headers['Last-Event-ID'] ?? 'start');
        return fetch(target, request);
      },
    });
    source.onmessage = (event) => events.push(JSON.parse(event.data));
    await once(source, 'open');
  },

  heard: () => ({ events, resumedFrom }),
});
