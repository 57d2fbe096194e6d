/* global SwaggerUIBundle */
const $ = (id) => document.getElementById(id);

/** The document needs a key like any other route, so it is fetched here and not by Swagger UI. */
async function load(key) {
  const headers = key ? { authorization: `Bearer ${key}` } : {};
  const response = await fetch('openapi.json', { headers });
  if (response.status === 401) {
    throw new Error(key ? 'That key is not valid.' : 'Enter an API key to read the reference.');
  }
  if (!response.ok) throw new Error(`The answer was HTTP ${response.status}.`);
  const spec = await response.json();
  spec.servers = [{ url: new URL('.', location.href).href.slice(0, -1) }];
  $('key-form').hidden = true;
  const ui = SwaggerUIBundle({
    spec,
    domNode: $('reference'),
    validatorUrl: null,
    onComplete: () => key && ui.preauthorizeApiKey('key', key),
  });
}

function askForKey(error) {
  $('notice').textContent = error.message;
  $('key-form').hidden = false;
}

$('key-form').addEventListener('submit', (event) => {
  event.preventDefault();
  load(
    $('key')
      .value.trim()
      .replace(/^bearer\s+/i, ''),
  ).catch(askForKey);
});

load('').catch(askForKey);
