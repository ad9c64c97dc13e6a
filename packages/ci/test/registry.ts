import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** As much of an npm registry as resolving and publishing need, on loopback. */
export async function mockRegistry() {
  const registry = { url: '', packages: {}, published: [], requests: 0, refused: new Set(), add };

  function add(name, version, fields = {}) {
    const packument = (registry.packages[name] ??= { name, versions: {}, 'dist-tags': {} });
    const dist = {
      tarball: `${registry.url}${name}/-/${name}-${version}.tgz`,
      integrity: `sha512-${'A'.repeat(86)}==`,
    };
    packument.versions[version] = { name, version, dist, ...fields };
    packument['dist-tags'].latest = version;
  }

  async function answer(request) {
    const name = decodeURIComponent(request.url.slice(1));
    if (request.method === 'GET') return name in registry.packages ? [200, registry.packages[name]] : [404, {}];
    const body = await json(request);
    if (request.headers.authorization !== 'Bearer secret' || registry.refused.has(name)) return [403, {}];
    const [[tag, version]] = Object.entries(body['dist-tags']);
    add(name, version);
    registry.published.push(`${name}@${version} ${tag}`);
    return [200, {}];
  }

  const server = createServer(async (request, response) => {
    registry.requests++;
    const [status, body] = await answer(request);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  registry.url = `http://127.0.0.1:${server.address().port}/`;
  return registry;
}
