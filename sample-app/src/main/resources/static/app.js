const SHOWN_FEED_ROWS = 50;
const RETRY_MILLIS = 2000;

const element = (id) => document.getElementById(id);
const form = element('form');

// Reading: the table is built from the feed and nothing else.

const dogs = new Map(); // id -> { doc, row }
let since = 0;
let feed;
let retry;

function connect() {
  showStatus('connecting');
  feed = new EventSource(`dogs/_changes?feed=eventsource&include_docs=true&heartbeat=10000&since=${since}`);
  feed.onopen = () => showStatus('live');
  feed.onmessage = (event) => {
    const change = JSON.parse(event.data);
    apply(change);
    showFeedRow(change, event.data);
    since = change.seq;
  };
  feed.onerror = () => {
    showStatus('connecting');
    // EventSource resumes by itself unless it is refused, as with the 410 after a restart on a new database.
    if (feed.readyState === EventSource.CLOSED) retry = setTimeout(startOver, RETRY_MILLIS);
  };
}

function disconnect() {
  clearTimeout(retry);
  feed.close();
  showStatus('offline');
}

function startOver() {
  since = 0;
  dogs.clear();
  element('dogs').replaceChildren();
  element('rows').replaceChildren();
  connect();
}

function apply({ id, deleted, doc }) {
  dogs.get(id)?.row.remove();
  dogs.delete(id);
  if (deleted) return;
  const row = rowOf(doc);
  const next = [...element('dogs').rows].find((other) => Number(other.cells[0].textContent) > doc.id);
  element('dogs').insertBefore(row, next ?? null);
  dogs.set(id, { doc, row });
}

function rowOf(dog) {
  const row = element('dog').content.firstElementChild.cloneNode(true);
  [dog.id, dog.name, dog.breed, dog.age].forEach((value, column) => (row.cells[column].textContent = value));
  row.querySelector('.edit').onclick = () => edit(dog);
  row.querySelector('.delete').onclick = () => send('DELETE', `dogs/${dog.id}`);
  return row;
}

function showFeedRow(change, text) {
  const item = document.createElement('li');
  item.textContent = text;
  item.classList.toggle('deleted', Boolean(change.deleted));
  element('rows').prepend(item);
  element('rows').children[SHOWN_FEED_ROWS]?.remove();
  element('cursor').textContent = `since=${change.seq}`;
}

function showStatus(status) {
  document.body.dataset.status = status;
  element('status').textContent = status;
}

// Writing: plain REST calls, whose answers never touch the table.

let editing = null;

function edit(dog) {
  editing = dog;
  for (const field of ['name', 'breed', 'age']) form.elements[field].value = dog?.[field] ?? '';
  element('save').textContent = dog ? 'Save' : 'Add';
  element('cancel').hidden = !dog;
  form.elements.name.focus();
}

function update(dog, fields) {
  const { name, breed, age, owner } = { ...dog, ...fields };
  return send('PUT', `dogs/${dog.id}`, { name, breed, age, ownerId: owner });
}

async function send(method, path, body) {
  let problem = '';
  try {
    const response = await fetch(path, {
      method,
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
    });
    if (!response.ok) problem = (await response.json()).detail ?? `The app answered ${response.status}.`;
  } catch {
    problem = 'The app does not answer.';
  }
  element('problem').textContent = problem;
  return !problem;
}

form.onsubmit = async (event) => {
  event.preventDefault();
  const { name, breed, age } = Object.fromEntries(new FormData(form));
  const fields = { name, breed, age: age === '' ? null : Number(age) };
  if (await (editing ? update(editing, fields) : send('POST', 'dogs', fields))) edit(null);
};
form.onreset = () => edit(null);

element('birthday').onclick = () => {
  const dog = [...dogs.values()][Math.floor(Math.random() * dogs.size)]?.doc;
  if (dog) update(dog, { age: dog.age + 1 });
};
element('offline').onchange = (event) => (event.target.checked ? disconnect() : connect());

connect();
