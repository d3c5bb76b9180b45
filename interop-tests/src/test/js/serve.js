import { createInterface } from 'node:readline';
import { inspect } from 'node:util';

/** Lets a Java test call these functions: a JSON line [name, ...arguments] in, a line {result} or {error} out. */
export async function serve(functions) {
  for await (const line of createInterface({ input: process.stdin })) {
    const [name, ...parameters] = JSON.parse(line);
    try {
      console.log(JSON.stringify({ result: (await functions[name](...parameters)) ?? null }));
    } catch (error) {
      console.log(JSON.stringify({ error: inspect(error) }));
    }
  }
  process.exit();
}
