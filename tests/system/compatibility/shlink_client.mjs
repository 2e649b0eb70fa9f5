// Prints the names of the calls that Shlink's client has. Then each line that it reads is a call to make,
// and each that it prints is what the call returned or threw.

import { createInterface } from "node:readline";

import { ShlinkApiClient } from "@shlinkio/shlink-js-sdk";
import { FetchHttpClient } from "@shlinkio/shlink-js-sdk/fetch";
import { NodeHttpClient } from "@shlinkio/shlink-js-sdk/node";

const transports = { fetch: new FetchHttpClient(), node: new NodeHttpClient() };
const print = (value) => console.log(JSON.stringify(value));

print(Object.getOwnPropertyNames(ShlinkApiClient.prototype).filter((name) => name !== "constructor"));
for await (const line of createInterface({ input: process.stdin })) {
  const { transport, baseUrl, apiKey, name, parameters } = JSON.parse(line);
  const client = new ShlinkApiClient(transports[transport], { baseUrl, apiKey });
  try {
    print({ result: (await client[name](...parameters)) ?? null });
  } catch (thrown) {
    print(thrown instanceof Error ? { failure: `${thrown} (${thrown.cause})` } : { problem: thrown });
  }
}
process.exit();
