// The conformance suite starts this with its server's URL, and it has Millrace run a workflow against that server.
const { RUNS_URL, API_KEY } = process.env;
const answer = await fetch(RUNS_URL, {
  method: 'POST',
  headers: { authorization: `Bearer ${API_KEY}` },
  body: JSON.stringify({ input: { url: process.argv.at(-1) } }),
});
const { status, error } = await answer.json();
if (status !== 'succeeded') throw new Error(JSON.stringify(error));
