// Copies the database at the given URL into an empty PouchDB, and prints the documents written and the milliseconds.
const PouchDB = require('pouchdb-core')
  .plugin(require('pouchdb-adapter-http'))
  .plugin(require('pouchdb-adapter-memory'))
  .plugin(require('pouchdb-replication'));

const start = performance.now();
new PouchDB('copy', { adapter: 'memory' }).replicate
  .from(process.argv[2])
  .then((result) => console.log(JSON.stringify({ written: result.docs_written, millis: performance.now() - start })));
