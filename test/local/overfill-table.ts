// Run by full-disk.test.ts under a limit on file size. Writes until the table refuses, and prints what became of it.
import { once } from "node:events";
import { CreateTableCommand, DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { openTableServer } from "../../lib/local/table-server.ts";
import { createTable } from "../../lib/storage/table.ts";

let hasRoom = false;

async function withTable(work) {
  await using opened = await openTableServer(process.argv[2], () => hasRoom);
  await once(opened.server.listen(0, "127.0.0.1"), "listening");
  const client = new DynamoDBClient({
    endpoint: `http://127.0.0.1:${opened.server.address().port}`,
    region: "us-east-1",
    credentials: { accessKeyId: "test", secretAccessKey: "test" },
    maxAttempts: 1,
  });
  return await work(createTable(client, "items"), client);
}

const taken = [];
const refusals = [];
const readWhileFull = await withTable(async (table, client) => {
  await client.send(
    new CreateTableCommand({
      TableName: "items",
      BillingMode: "PAY_PER_REQUEST",
      AttributeDefinitions: ["pk", "sk"].map((AttributeName) => ({ AttributeName, AttributeType: "S" })),
      KeySchema: [
        { AttributeName: "pk", KeyType: "HASH" },
        { AttributeName: "sk", KeyType: "RANGE" },
      ],
    }),
  );
  const put = (sk) =>
    table.put({ pk: "a", sk }, { filler: "x".repeat(20_000) }).then(
      () => taken.push(sk),
      // The table takes a moment to become active.
      (error) => error.name === "ResourceNotFoundException" || refusals.push(error.message),
    );
  for (let count = 0; count < 200 && refusals.length < 2; count++) await put(`item-${count}`);
  const found = await table.get({ pk: "a", sk: taken[0] });
  hasRoom = true;
  await Promise.all([put("afterwards"), put("alongside")]);
  return found !== undefined;
});
const kept = await withTable(async (table) => (await table.list("a")).items.map(({ sk }) => sk));
console.log(JSON.stringify({ taken, refusals, readWhileFull, kept }));
