import PouchDB from 'pouchdb';
import { serve } from './serve.js';

const copy = new PouchDB('copy');
let failure;

await serve({
  async pull(source) {
    const { docs_read, errors } = await PouchDB.replicate(source, copy);
    if (errors.length) throw new Error(JSON.stringify(errors));
    return docs_read;
  },

  follow(source) {
    PouchDB.replicate(source, copy, { live: true }).on('error', (error) => (failure = error));
  },

  allDocs() {
    if (failure) throw failure;
    return copy.allDocs({ include_docs: true, conflicts: true });
  },
});
